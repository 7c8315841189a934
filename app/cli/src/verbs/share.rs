//! `dsc share`: a link with a folder's files, and with what they need from the rest of their project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use passlab_compiler::{Compiler, Options, SceneChoice};
use passlab_link::{Link, TunedValues, VALUES_FILE, read_values_file};
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::roots::{Rooted, is_built};
use passlab_model::scene::{SCENE_FILE, is_scene_file, scene_file};
use passlab_model::source::{FileKind, FilePath, is_project_path};
use passlab_renderer::DrawSettings;

use super::SOURCES;
use crate::arguments::ProjectOptions;
use crate::render::media;
use crate::roots::Roots;
use crate::workspace::{Workspace, is_one_of, is_source, root_of};
use crate::{console, disk};

#[derive(Args)]
pub struct Arguments {
    /// A project's folder, or a folder inside one
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The file that the link opens on, from DIR [default: the first .dsp]
    #[arg(long, value_name = "PATH")]
    open: Option<String>,
    /// The address of the playground
    #[arg(long, value_name = "URL", default_value = "http://localhost:8080/")]
    site: String,
    /// The source root, or a project's folder [default: the one that holds DIR, else DIR]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    ensure!(arguments.folder.is_dir(), "{} is not a folder", arguments.folder.display());
    let given = disk::absolute(&arguments.folder);
    // A `--root` that is no project's says that the files are to be taken as they lie.
    let project = Roots::project_over(&given);
    let project = project.filter(|project| arguments.root.as_ref().is_none_or(|root| disk::absolute(root) == *project));
    let root = arguments.root.clone().or(project.clone()).unwrap_or_else(|| root_of(&given.join(SCENE_FILE)));
    let mut workspace = Workspace::around(None, &ProjectOptions { root: Some(root), ..Default::default() })?;
    let (folder, found) = if project.is_some() {
        workspace = workspace.searched();
        (workspace.root().to_owned(), files_in_roots(&workspace, &given)?)
    } else {
        (given.clone(), files_under(&given)?)
    };
    let own = shareable(found, &folder);

    let mut sources = own.iter().filter(|file| is_source(&file.to_string_lossy()));
    let open = match arguments.open.as_ref().map(|open| open.replace('\\', "/")) {
        Some(open) => sources.find(|file| **file == given.join(&open) || **file == folder.join(&open)),
        None => sources.min_by_key(|file| (!is_of_kind(file, super::PIPELINES), !file.starts_with(&folder))),
    };
    let named = arguments.open.as_ref().map(|open| format!(" named {open}")).unwrap_or_default();
    let open = open.with_context(|| format!("{} holds no source{named}", arguments.folder.display()))?;

    let selection = Selection::new(&workspace, &folder, &own);
    let (base, mut link) = selection.link(&workspace, &folder)?;
    link.open = selection.name(&base, open).to_string();
    if base == workspace.root() {
        workspace.note_places(&mut link);
    }
    link.set_tuned_values(tuned_values(&[workspace.root(), &folder], &base, &link)?);
    let fragment = link.to_fragment()?;
    for file in selection.files.iter().filter(|file| !file.starts_with(&given)) {
        console::note(format!("the link also holds {}, which is needed", disk::shown(file).display()));
    }
    if let Some(error) = selection.errors.first() {
        let file = workspace.shown(&error.location.path);
        console::warn(format!("the link opens with an error in {file}: {}", error.message));
    }
    console::print(format!("{}{fragment}", arguments.site));
    Ok(true)
}

fn files_under(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let (paths, gaps) = disk::survey(folder);
    if let Some(gap) = gaps.first() {
        bail!("{}: {}", disk::shown(&folder.join(&*gap.path)).display(), gap.cause);
    }
    Ok(paths.iter().map(|path| folder.join(&**path)).collect())
}

/// Of a project, only the source roots count. The workspace must have been searched.
fn files_in_roots(workspace: &Workspace, folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if let Some(error) = workspace.search_errors().first() {
        bail!("{}: {}", workspace.shown(&error.location.path), error.message);
    }
    // A package's examples are no part of the project.
    let paths = workspace.listing().iter().filter(|path| is_built(path) || !is_one_of(path, SOURCES));
    let files = paths.map(|path| disk::absolute(&workspace.file(path)));
    Ok(files.filter(|file| file.starts_with(folder)).collect())
}

/// Keeps the files that a link can hold.
fn shareable(files: Vec<PathBuf>, folder: &Path) -> Vec<PathBuf> {
    let fits = |path: &str| FileKind::of(path).is_some() || path.ends_with(".bin");
    let (kept, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| fits(&file.to_string_lossy()));
    for file in others.iter().filter(|file| **file != folder.join(VALUES_FILE)) {
        console::warn(format!("{} is no source, model or image, so it is left out", disk::shown(file).display()));
    }
    kept
}

fn is_of_kind(file: &Path, kinds: &[FileKind]) -> bool {
    is_one_of(&file.to_string_lossy(), kinds)
}

/// What goes into the link. The paths are absolute.
struct Selection {
    files: BTreeSet<PathBuf>,
    /// The files that a compile read as text, whatever they are called.
    texts: BTreeSet<PathBuf>,
    /// The folder's own sources, from which the rest was found.
    sources: Vec<PathBuf>,
    /// The folder's own scene, else the root's.
    scene: Option<PathBuf>,
    /// The files that the scene's models are made of.
    models: BTreeSet<PathBuf>,
    /// Those that the sources have where they are.
    errors: Vec<Diagnostic>,
    /// The files of plugins, which keep their names in a link.
    of_plugins: BTreeMap<PathBuf, FilePath>,
}

impl Selection {
    fn new(workspace: &Workspace, folder: &Path, own: &[PathBuf]) -> Self {
        let on_disk = |path: &FilePath| disk::absolute(&workspace.file(path));
        let existing = |paths: BTreeSet<FilePath>| -> BTreeSet<PathBuf> {
            paths.iter().filter(|path| workspace.bytes(path).is_ok()).map(on_disk).collect()
        };
        let scene_of = |folder: &Path, paths: &[FilePath]| {
            paths.iter().any(|path| is_scene_file(path)).then(|| folder.join(&*scene_file(paths)))
        };
        let from_folder: Vec<_> = own.iter().map(|file| disk::relative(folder, file)).collect();
        let scene = scene_of(folder, &from_folder).or_else(|| scene_of(workspace.root(), workspace.listing()));
        let sources: Vec<_> = own.iter().filter(|file| is_of_kind(file, SOURCES)).cloned().collect();

        let choice = scene.as_ref().map(|scene| SceneChoice::File(disk::relative(workspace.root(), scene)));
        let names: Vec<_> = sources.iter().map(|file| workspace.name(file)).collect();
        let project = compile(workspace, &names, choice.unwrap_or(SceneChoice::Project));
        let texts = existing(workspace.used());
        media::mark_used(workspace, &project);
        let models = &existing(workspace.used()) - &texts;
        let images = media::images(workspace, &project, &DrawSettings::default()).into_iter().map(on_disk);
        let files: BTreeSet<_> = own.iter().chain(&texts).chain(&models).cloned().chain(images).collect();
        let named = files.iter().map(|file| (file.clone(), workspace.name(file)));
        let is_moved =
            |file: &Path, name: &str| Rooted::of(name).plugin.is_some() && file != workspace.root().join(name);
        let of_plugins = named.filter(|(file, name)| is_moved(file, name)).collect();
        Self { files, texts, sources, scene, models, errors: errors_of(project), of_plugins }
    }

    /// A file's name in a link whose paths start from `base`.
    fn name(&self, base: &Path, file: &Path) -> FilePath {
        self.of_plugins.get(file).cloned().unwrap_or_else(|| disk::relative(base, file))
    }

    /// Returns the link, and the folder that its paths start from: the innermost in which the sources still compile.
    fn link(&self, workspace: &Workspace, folder: &Path) -> anyhow::Result<(PathBuf, Link)> {
        let root = workspace.root();
        let holds_all =
            |base: &&Path| self.files.iter().all(|file| file.starts_with(base) || self.of_plugins.contains_key(file));
        let outer = root.ancestors().find(holds_all).context("the files that are needed lie on different drives")?;
        let mut lost = None;
        for base in [folder, outer].into_iter().filter(holds_all) {
            let link = self.link_from(workspace, base)?;
            if base == root && self.scene.as_ref().is_none_or(|scene| scene.parent() == Some(root)) {
                return Ok((base.to_owned(), link));
            }
            let workspace = Workspace::in_memory("", files_in(&link), &ProjectOptions::default());
            let names: Vec<_> = self.sources.iter().map(|file| self.name(base, file)).collect();
            let errors = errors_of(compile(&workspace, &names, SceneChoice::Project));
            let is_new = |error: &Diagnostic| self.errors.iter().all(|known| known.code != error.code);
            match errors.into_iter().find(is_new) {
                Some(error) => lost = Some(format!("{}: {}", error.location.path, error.message)),
                None => return Ok((base.to_owned(), link)),
            }
        }
        bail!("a link cannot hold these files so that they still compile. {}", lost.unwrap_or_default())
    }

    fn link_from(&self, workspace: &Workspace, base: &Path) -> anyhow::Result<Link> {
        let scene_folder = self.scene.as_deref().and_then(Path::parent).unwrap_or(base);
        let mut link = Link::default();
        for file in &self.files {
            // A link's scene lies in its root, so the models that it names move with it.
            let moves = Some(file) == self.scene.as_ref() || self.models.contains(file);
            let moved = Some(disk::relative(scene_folder, file)).filter(|path| moves && is_project_path(path));
            let path =
                self.of_plugins.get(file).cloned().or(moved).unwrap_or_else(|| disk::relative(base, file)).to_string();
            let name = workspace.name(file);
            let unreadable = || format!("cannot read {}", workspace.shown(&name));
            if is_source(&path) || self.texts.contains(file) {
                let text = workspace.input(&name, &[]).map_err(|error| anyhow::Error::msg(error.message));
                link.files.insert(path, text.with_context(|| workspace.shown(&name))?.to_string());
            } else {
                link.assets.insert(path, workspace.bytes(&name).with_context(unreadable)?);
            }
        }
        Ok(link)
    }
}

fn compile(workspace: &Workspace, only: &[FilePath], scene: SceneChoice) -> CompiledProject {
    Compiler::new().batch(workspace, &Options { scene, ..workspace.options() }).compile(only)
}

fn errors_of(project: CompiledProject) -> Vec<Diagnostic> {
    project.diagnostics.into_iter().filter(Diagnostic::is_error).collect()
}

pub fn files_in(link: &Link) -> BTreeMap<FilePath, Vec<u8>> {
    let texts = link.files.iter().map(|(path, text)| (path.as_str().into(), text.clone().into_bytes()));
    texts.chain(link.assets.iter().map(|(path, bytes)| (path.as_str().into(), bytes.clone()))).collect()
}

/// Reads the values that each of `folders` keeps for the link's pipelines. The later folder wins.
fn tuned_values(folders: &[&Path], base: &Path, link: &Link) -> anyhow::Result<TunedValues> {
    let mut tuned = TunedValues::new();
    for folder in folders.iter().filter(|folder| folder.join(VALUES_FILE).exists()) {
        let file = folder.join(VALUES_FILE);
        let values = disk::read_source(&file).and_then(|text| read_values_file(&text).map_err(anyhow::Error::msg));
        let values = values.with_context(|| format!("cannot read {}", disk::shown(&file).display()))?;
        tuned.extend(values.into_iter().map(|(path, it)| (disk::relative(base, &folder.join(path)).to_string(), it)));
    }
    tuned.retain(|path, _| link.files.contains_key(path));
    Ok(tuned)
}
