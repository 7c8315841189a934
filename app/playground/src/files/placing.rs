//! Where imported files go: their paths from the source root, and their places in the open project.

use std::collections::BTreeMap;

use passlab_model::roots::{Layout, PLUGIN_MARK, PluginPlaces, ROOT_NAMES, Rooted, SETTINGS_FILE};
use passlab_model::source::{FilePath, is_project_path};

use super::names::{TakenNames, is_same_name, is_within};
use crate::documents::is_pipeline;

/// The files of a drop or a zip that count.
pub struct Sources {
    /// The index of each among all paths, and its name in the project.
    pub files: Vec<(usize, FilePath)>,
    /// The source root, from the folder of the Unreal project, if they came with one.
    pub root: Option<String>,
    pub plugins: PluginPlaces,
}

fn is_litter(path: &str) -> bool {
    path.split('/').any(|part| part == "__MACOSX" || (part.starts_with('.') && part != ".."))
}

/// The folder of the project that the files are, with its slash. It is the outermost that looks like an Unreal project,
/// else the one that holds them all if there is a pipeline among them.
fn project_folder(paths: &[String]) -> Option<&str> {
    let is_sign = |rest: &str| {
        let is_descriptor = [".uproject", ".uplugin", PLUGIN_MARK].iter().any(|ending| rest.ends_with(ending));
        (is_descriptor && !rest.contains('/'))
            || rest == SETTINGS_FILE
            || ROOT_NAMES.iter().any(|root| is_within(rest, root))
            || Rooted::of(rest).plugin.is_some()
    };
    let kept = || paths.iter().filter(|path| !is_litter(path));
    let unreal = kept().filter_map(|path| {
        let mut starts = std::iter::once(0).chain(path.match_indices('/').map(|(slash, _)| slash + 1));
        Some(&path[..starts.find(|&start| is_sign(&path[start..]))?])
    });
    let plain = || common_folder(kept()).filter(|_| kept().any(|path| is_pipeline(path)));
    unreal.min_by_key(|folder| folder.len()).or_else(plain)
}

/// The index of the file that may move the source root.
pub fn settings_file(paths: &[String]) -> Option<usize> {
    let folder = project_folder(paths)?;
    paths.iter().position(|path| path.strip_prefix(folder) == Some(SETTINGS_FILE))
}

/// `settings` is the text of [`settings_file`]. Files that are no project keep their paths.
pub fn rooted(paths: &[String], settings: &str) -> Sources {
    let kept = paths.iter().enumerate().filter(|(_, path)| !is_litter(path));
    let Some(folder) = project_folder(paths) else {
        let files = kept.map(|(index, path)| (index, path.as_str().into())).collect();
        return Sources { files, root: None, plugins: PluginPlaces::default() };
    };
    let inside: Vec<_> = kept.filter_map(|(index, path)| Some((index, path.strip_prefix(folder)?))).collect();
    let layout = Layout::of_files(settings, inside.iter().map(|&(_, path)| path));
    let named = inside.into_iter().filter_map(|(index, path)| match is_project_path(path) {
        true => layout.holds(path).then(|| (index, layout.name_of(path))),
        // It stays in the list, so that the import reports it.
        false => Some((index, path.into())),
    });
    let root = Some(layout.root.clone()).filter(|root| !root.is_empty());
    Sources { files: named.collect(), root, plugins: PluginPlaces::of(&layout) }
}

/// The first folder of every path, with its slash.
pub fn common_folder<'a>(mut paths: impl Iterator<Item = &'a String>) -> Option<&'a str> {
    let first = paths.next()?;
    Some(&first[..=first.find('/')?]).filter(|folder| paths.all(|path| path.starts_with(folder)))
}

/// The place in a project that has `existing` for each of `paths`, or why it has none.
///
/// A browser tells only the name of a dropped file, so one takes the place of the project's file whose path ends in its
/// own. Of several such files, the one that is `open` counts. A new file joins those of its folder that were known.
pub fn places(paths: &[FilePath], existing: &[FilePath], open: Option<&FilePath>) -> Vec<Result<FilePath, String>> {
    let mut by_name = BTreeMap::<String, Vec<&FilePath>>::new();
    existing.iter().for_each(|path| by_name.entry(name_of(path)).or_default().push(path));
    let original = |path: &FilePath| {
        let ends_in_it = |other: &&FilePath| {
            other.split('/').count() >= path.split('/').count()
                && other.rsplit('/').zip(path.rsplit('/')).all(|(a, b)| is_same_name(a, b))
        };
        let found: Vec<&FilePath> =
            by_name.get(&name_of(path)).into_iter().flatten().copied().filter(ends_in_it).collect();
        let exact = || {
            found.iter().find(|other| **other == path).or_else(|| found.iter().find(|other| is_same_name(other, path)))
        };
        match (exact().or_else(|| found.iter().find(|other| Some(**other) == open)), &found[..]) {
            (Some(chosen), _) | (None, [chosen]) => Some(Ok((*chosen).clone())),
            (None, [first, second, ..]) => {
                Some(Err(format!("it could be {first} or {second}: open the one to replace, and import it again")))
            }
            (None, []) => None,
        }
    };
    let originals: Vec<_> = paths.iter().map(original).collect();
    let mut folders = BTreeMap::new();
    for (path, original) in paths.iter().zip(&originals) {
        if let (Some((folder, rest)), Some(Ok(original))) = (path.split_once('/'), original) {
            folders.extend(original.rsplitn(rest.split('/').count() + 1, '/').last().map(|place| (folder, place)));
        }
    }
    let mut taken = TakenNames::of(existing);
    let place = |(path, original): (&FilePath, &Option<Result<FilePath, String>>)| {
        original.clone().unwrap_or_else(|| {
            let joined =
                path.split_once('/').and_then(|(folder, rest)| Some(format!("{}/{rest}", folders.get(folder)?)));
            let path = joined.map_or_else(|| path.clone(), FilePath::from);
            taken.check_free(&path).map_err(|reason| reason.trim_end_matches('.').to_owned())?;
            taken.add(&path);
            Ok(path)
        })
    };
    paths.iter().zip(&originals).map(place).collect()
}

fn name_of(path: &str) -> String {
    super::file_name(path).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_root(paths: &[&str]) -> Vec<String> {
        let paths: Vec<String> = paths.iter().map(ToString::to_string).collect();
        rooted(&paths, "").files.into_iter().map(|(_, path)| path.to_string()).collect()
    }

    #[test]
    fn an_import_starts_at_the_source_root() {
        assert_eq!(from_root(&["Game/Source/A.h", "Game/DShader/Fx/A.dsp"]), ["Fx/A.dsp"]);
        assert_eq!(from_root(&["DShader/A.dsp", "DShader/.DS_Store"]), ["A.dsp"]);
        assert_eq!(from_root(&["Mine/A.dsp", "Mine/scene.toml", "__MACOSX/Mine/A.dsp"]), ["A.dsp", "scene.toml"]);
        assert_eq!(from_root(&["MyDShader/A.png"]), ["MyDShader/A.png"]);
        assert_eq!(from_root(&["Game/DShader/Old.dsp", "Game/DreamSource/Shader/New.dsp"]), ["New.dsp"]);
        let plugin = ["G/Plugins/Art/Kit/Toon.uplugin", "G/Plugins/Art/Kit/Shaders/A.ush", "G/G.uproject", "G/B.png"];
        assert_eq!(from_root(&plugin), ["Plugins/Toon/Shaders/A.ush"]);
    }

    fn placed(paths: &[&str], open: &str) -> Vec<String> {
        let existing = ["Fx/A.dsp", "Fx/Lib/B.ush", "One/C.ush", "Two/C.ush", "Two/D.ush", "D.ush"].map(FilePath::from);
        let paths: Vec<FilePath> = paths.iter().map(|&path| path.into()).collect();
        let text = |place: Result<FilePath, String>| place.map_or_else(|reason| reason, |path| path.to_string());
        places(&paths, &existing, Some(&open.into())).into_iter().map(text).collect()
    }

    #[test]
    fn a_file_that_comes_again_takes_the_place_of_its_original() {
        assert_eq!(placed(&["a.DSP", "New.ush", "D.ush"], "Two/D.ush"), ["Fx/A.dsp", "New.ush", "D.ush"]);
        assert_eq!(placed(&["lib/New.ush", "lib/B.ush"], ""), ["Fx/Lib/New.ush", "Fx/Lib/B.ush"]);
        assert_eq!(placed(&["C.ush"], "Two/C.ush"), ["Two/C.ush"]);
        assert!(placed(&["C.ush"], "Fx/A.dsp")[0].contains("One/C.ush or Two/C.ush"));
        assert_eq!(placed(&["E.ush", "e.ush"], ""), ["E.ush", "E.ush already exists"]);
    }
}
