//! Where imported files go: their paths from the source root, and their places in the open project.

use std::collections::BTreeMap;

use passlab_model::source::FilePath;

use super::names::{TakenNames, is_same_name};
use crate::documents::is_pipeline;
use crate::export::SOURCE_ROOT;

/// The paths that count, by index, as seen from the source root: the `DShader` folder if there is one, else the
/// folder that holds a whole project.
pub fn rooted(paths: &[String]) -> Vec<(usize, &str)> {
    let is_litter =
        |path: &str| path.split('/').any(|part| part == "__MACOSX" || (part.starts_with('.') && part != ".."));
    let kept: Vec<String> = paths.iter().filter(|path| !is_litter(path)).cloned().collect();
    let source_root = |path: &String| {
        let at = format!("/{path}").find(&format!("/{SOURCE_ROOT}"))?;
        Some(path[..at + SOURCE_ROOT.len()].to_owned())
    };
    let project_folder =
        || common_folder(&kept).filter(|_| kept.iter().any(|path| is_pipeline(path))).map(str::to_owned);
    let root = kept.iter().filter_map(source_root).min_by_key(String::len).or_else(project_folder).unwrap_or_default();
    let counted = paths.iter().enumerate().filter(|(_, path)| !is_litter(path));
    counted.filter_map(|(index, path)| Some((index, path.strip_prefix(&root)?))).collect()
}

/// The first folder of every path, with its slash.
pub fn common_folder(paths: &[String]) -> Option<&str> {
    let first = paths.first()?;
    Some(&first[..=first.find('/')?]).filter(|folder| paths.iter().all(|path| path.starts_with(folder)))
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
        rooted(&paths).into_iter().map(|(_, path)| path.to_owned()).collect()
    }

    #[test]
    fn an_import_starts_at_the_source_root() {
        assert_eq!(from_root(&["Game/Source/A.h", "Game/DShader/Fx/A.dsp"]), ["Fx/A.dsp"]);
        assert_eq!(from_root(&["DShader/A.dsp", "DShader/.DS_Store"]), ["A.dsp"]);
        assert_eq!(from_root(&["Mine/A.dsp", "Mine/scene.toml", "__MACOSX/Mine/A.dsp"]), ["A.dsp", "scene.toml"]);
        assert_eq!(from_root(&["MyDShader/A.png"]), ["MyDShader/A.png"]);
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
