//! A project on disk, as the compiler sees it.

use std::cell::{OnceCell, RefCell};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use passlab_compiler::{Batch, Compiler, Options, SceneChoice};
use passlab_link::{Link, PLUGINS_KEY, ROOT_KEY};
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::{Diagnostic, Severity};
use passlab_model::roots::{PluginPlaces, ROOT_NAMES};
use passlab_model::source::{FileKind, FilePath, Sources, Span, decode, is_project_path};

use crate::arguments::{AssetFolder, Inputs, ProjectOptions};
use crate::markdown::Origin;
use crate::roots::Roots;
pub use crate::roots::root_of;
use crate::{codes, console, disk};

pub struct Workspace {
    roots: Roots,
    /// The subfolder of an output folder that keeps this root's files apart from those of the command's other roots.
    branch: PathBuf,
    defines: Vec<(String, String)>,
    listing: OnceCell<Vec<FilePath>>,
    /// Each file is read once, so a diagnostic's offsets fit its text even if the file changes on disk.
    texts: RefCell<BTreeMap<FilePath, Result<Arc<str>, String>>>,
    /// The files that could not be read since the last compile, each with the cause.
    failures: RefCell<Vec<(FilePath, String)>>,
    /// The warnings about files that earlier compiles could not read.
    warnings: RefCell<BTreeMap<FilePath, Diagnostic>>,
    /// Why a search for every source may have missed some, or found none.
    search_errors: Vec<Diagnostic>,
    /// The files that compiles have read, but for those that were only searched for a material's name.
    used: RefCell<BTreeSet<FilePath>>,
    /// The files of a project that is not on disk.
    in_memory: Option<BTreeMap<FilePath, Vec<u8>>>,
    origin: Option<Origin>,
}

impl Workspace {
    /// Finds the source root for `file`, or for the current folder.
    pub fn around(file: Option<&Path>, options: &ProjectOptions) -> anyhow::Result<Self> {
        Ok(Self { defines: parse_defines(&options.define), ..Self::of(Roots::find(options.root.as_deref(), file)?) })
    }

    fn of(roots: Roots) -> Self {
        Self {
            roots,
            branch: PathBuf::new(),
            defines: Vec::new(),
            listing: OnceCell::new(),
            texts: RefCell::default(),
            failures: RefCell::default(),
            warnings: RefCell::default(),
            search_errors: Vec::new(),
            used: RefCell::default(),
            in_memory: None,
            origin: None,
        }
    }

    /// Opens a project whose files the caller has listed already. `listing` must be sorted.
    pub fn listed(roots: Roots, listing: Vec<FilePath>) -> Self {
        Self { listing: listing.into(), ..Self::of(roots) }
    }

    /// A project that has these files, and reads nothing from the disk. Messages show `name` as its folder.
    pub fn in_memory(name: &str, files: BTreeMap<FilePath, Vec<u8>>, options: &ProjectOptions) -> Self {
        let (listing, defines) = (files.keys().cloned().collect(), parse_defines(&options.define));
        Self { in_memory: Some(files), defines, ..Self::listed(Roots::at(name.as_ref()), listing) }
    }

    /// A project whose files are blocks of a page. `branch` keeps its output apart from that of the page's others.
    pub fn of_page(origin: Origin, branch: &str, files: BTreeMap<FilePath, Vec<u8>>, options: &ProjectOptions) -> Self {
        let shown = disk::shown(&origin.file);
        let mut folder: PathBuf = shown.components().filter(|part| matches!(part, Component::Normal(_))).collect();
        folder.push(branch);
        let workspace = Self::in_memory(&origin.file.to_string_lossy(), files, options);
        Self { branch: folder, origin: Some(origin), ..workspace }
    }

    /// The page that has this file as a block.
    pub fn origin(&self, path: &str) -> Option<&Origin> {
        self.origin.as_ref().filter(|origin| origin.fences.contains_key(path))
    }

    /// Moves what is about a whole block to its fence, since the file's start is the top of the page.
    pub fn placed(&self, diagnostic: &Diagnostic) -> Diagnostic {
        let mut placed = diagnostic.clone();
        let location = &mut placed.location;
        if let Some(origin) = self.origin(&location.path).filter(|_| location.span.start == 0) {
            location.span = origin.fences[&location.path];
        }
        placed
    }

    pub fn with_search_errors(self, search_errors: Vec<Diagnostic>) -> Self {
        Self { search_errors, ..self }
    }

    /// Lists the project for a command that must see all of it.
    pub fn searched(mut self) -> Self {
        let (listing, gaps) = self.roots.survey();
        self.listing = listing.into();
        let report = |gap: disk::Gap| codes::NOT_SEARCHED.at(Span::default().in_file(&gap.path), gap.cause);
        self.search_errors = gaps.into_iter().map(report).collect();
        self
    }

    pub fn search_errors(&self) -> &[Diagnostic] {
        &self.search_errors
    }

    /// Finds the files that `inputs` name, each in its own project. `--all` takes those of `kinds`.
    /// There is at least one project.
    pub fn open_each(inputs: &Inputs, kinds: &[FileKind]) -> anyhow::Result<Vec<(Self, Vec<FilePath>)>> {
        let named: Vec<&PathBuf> = inputs.source.iter().chain(&inputs.files).collect();
        let first = Self::around(named.first().map(|file| file.as_path()), &inputs.project)?;
        if named.is_empty() {
            ensure!(inputs.all, "no input: name a file, or pass --all");
            let mut workspace = first.searched();
            let paths = workspace.all(kinds);
            if paths.is_empty() {
                let message = format!("no file under this folder ends in {}", extensions_of(kinds));
                let error = codes::NO_SOURCES.at(Span::default().in_file(&"".into()), message);
                workspace.search_errors.push(error.with_help("run dsc in the project's folder, or pass --root DIR"));
            }
            return Ok(vec![(workspace, paths)]);
        }
        ensure!(
            !inputs.all,
            "both --all and {} were given, so nothing was run; name files, or pass --all, with --root DIR for a folder",
            named[0].display()
        );
        let (defines, mut common) = (first.defines.clone(), first.root().to_owned());
        let mut projects = vec![(first, Vec::new())];
        let mut by_folder = BTreeMap::new();
        for file in named {
            let index = match by_folder.entry(file.parent()) {
                _ if !file.exists() => 0,
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let roots = Roots::find(inputs.project.root.as_deref(), Some(file))?;
                    let known = projects.iter().position(|(workspace, _)| workspace.root() == roots.root());
                    *new.insert(known.unwrap_or_else(|| {
                        while !roots.root().starts_with(&common) && common.pop() {}
                        projects.push((Self { defines: defines.clone(), ..Self::of(roots) }, Vec::new()));
                        projects.len() - 1
                    }))
                }
            };
            let (workspace, paths) = &mut projects[index];
            paths.push(workspace.locate(file));
        }
        for (workspace, _) in &mut projects {
            workspace.branch = workspace.root().strip_prefix(&common).unwrap_or(Path::new("")).to_owned();
        }
        Ok(projects)
    }

    /// Like [`Self::open_each`], for a command whose output belongs to one project.
    pub fn open(inputs: &Inputs, kinds: &[FileKind]) -> anyhow::Result<(Self, Vec<FilePath>)> {
        let mut projects = Self::open_each(inputs, kinds)?;
        if let [(first, _), (second, _), ..] = &projects[..] {
            let [first, second] = [first, second].map(|workspace| workspace.root().display());
            bail!("these files have different source roots, {first} and {second}; pass --root to give them one");
        }
        Ok(projects.remove(0))
    }

    pub fn all(&self, kinds: &[FileKind]) -> Vec<FilePath> {
        let mut paths = self.paths();
        paths.retain(|path| self.roots.covers(path) && is_one_of(path, kinds));
        paths.sort_by_cached_key(|path| path.to_lowercase());
        paths
    }

    /// Tries a relative path in the current folder, the source root and the project, in that order.
    pub fn locate(&self, file: &Path) -> FilePath {
        let slashed = PathBuf::from(file.to_string_lossy().replace('\\', "/"));
        if self.in_memory.is_some() {
            return slashed.to_string_lossy().into();
        }
        let places = [file.to_owned(), self.root().join(&slashed), self.project_folder().join(&slashed)];
        let found = places.iter().find(|place| place.exists()).unwrap_or(&places[0]);
        self.name(found)
    }

    pub fn root(&self) -> &Path {
        self.roots.root()
    }

    /// Where the file of this name lies. One of a plugin does not lie under the root.
    pub fn file(&self, name: &str) -> PathBuf {
        self.origin(name).map_or_else(|| self.roots.file(name), |origin| origin.file.clone())
    }

    /// Undoes [`Self::file`].
    pub fn name(&self, file: &Path) -> FilePath {
        self.roots.name(&disk::absolute(file))
    }

    /// Returns the folder that holds `Saved/`: the project's, or else the current folder.
    pub fn project_folder(&self) -> &Path {
        self.roots.project_folder()
    }

    /// Notes where the root and the plugins lie, so that an export of the link fits this project.
    pub fn note_places(&self, link: &mut Link) {
        let layout = self.roots.layout();
        if is_project_path(&layout.root) && layout.root != ROOT_NAMES[1] {
            link.view.insert(ROOT_KEY.to_owned(), layout.root.clone().into());
        }
        let plugins = PluginPlaces::of(layout).among(link.files.keys().chain(link.assets.keys()).map(String::as_str));
        if !plugins.is_empty() {
            link.view.insert(PLUGINS_KEY.to_owned(), serde_json::json!(plugins));
        }
    }

    pub fn asset_folder(&self, folder: &AssetFolder) -> PathBuf {
        disk::absolute(&folder.assets.clone().unwrap_or_else(|| self.project_folder().join("Saved/Passlab")))
    }

    /// Returns a file's place under `out`, a folder that mirrors the layout of the sources.
    pub fn mirrored(&self, out: &Path, path: &str) -> PathBuf {
        out.join(&self.branch).join(path.trim_start_matches("../"))
    }

    /// Returns the path as messages show it.
    pub fn shown(&self, path: &str) -> String {
        disk::shown(&self.file(path)).display().to_string()
    }

    /// Returns the text of the file that [`Self::shown`] names.
    pub fn shown_text(&self, path: &str) -> Option<Arc<str>> {
        self.origin(path).map(|origin| origin.text.clone()).or_else(|| self.read(path))
    }

    /// Every file under the roots, of any kind.
    pub fn listing(&self) -> &[FilePath] {
        self.listing.get_or_init(|| self.roots.survey().0)
    }

    /// Makes an editor's unsaved text stand in for a file.
    pub fn overlay(&mut self, path: FilePath, text: Arc<str>) {
        let mut listing = self.listing.take().unwrap_or_else(|| self.roots.survey().0);
        if let Err(place) = listing.binary_search(&path) {
            listing.insert(place, path.clone());
        }
        self.listing = listing.into();
        self.texts.get_mut().insert(path, Ok(text));
    }

    /// The text of a file that the user named, which must be one of `kinds`.
    pub fn input(&self, path: &FilePath, kinds: &[FileKind]) -> Result<Arc<str>, Box<Diagnostic>> {
        if !kinds.is_empty() && !is_one_of(path, kinds) {
            let refusal = wrong_kind(path, kinds);
            let is_folder = self.file(path).is_dir();
            return Err(if is_folder {
                refusal.with_help("for a whole folder, pass --all --root DIR")
            } else {
                refusal
            }
            .into());
        }
        self.text(path).map_err(|cause| unreadable(path, &cause).into())
    }

    /// The content of a model or an image.
    pub fn bytes(&self, path: &str) -> anyhow::Result<Vec<u8>> {
        self.note_use(path);
        match &self.in_memory {
            Some(files) => files.get(path).cloned().context("the project has no such file"),
            None => disk::read(&self.file(path)),
        }
    }

    fn note_use(&self, path: &str) {
        if !self.used.borrow().contains(path) {
            self.used.borrow_mut().insert(path.into());
        }
    }

    /// The paths that have been asked for so far. Some may not exist.
    pub fn used(&self) -> BTreeSet<FilePath> {
        self.used.borrow().clone()
    }

    fn text(&self, path: &str) -> Result<Arc<str>, String> {
        let load = || {
            if let Some(files) = &self.in_memory {
                let bytes = files.get(path).ok_or("the project has no such file")?;
                return Ok(String::from_utf8_lossy(bytes).into());
            }
            let text = disk::read_source(&self.file(path)).map(Arc::from).map_err(|error| error.to_string());
            text.inspect_err(|cause| self.failures.borrow_mut().push((path.into(), cause.clone())))
        };
        self.texts.borrow_mut().entry(path.into()).or_insert_with(load).clone()
    }

    /// Returns the options for a compile that draws no scene.
    pub fn options(&self) -> Options {
        Options {
            defines: self.defines.clone(),
            scene: SceneChoice::NotDrawn,
            models: Some(self.models()),
            images: Some(self.listing().iter().filter(|path| is_one_of(path, &[FileKind::Image])).cloned().collect()),
            ..Options::default()
        }
    }

    /// The files that a scene can name by their paths: models and panoramas.
    pub fn models(&self) -> Vec<FilePath> {
        self.listing().iter().filter(|path| is_one_of(path, &[FileKind::Model, FileKind::Panorama])).cloned().collect()
    }

    /// Compiles a file that the user named, and what it needs. The diagnostics include warnings about files that
    /// could not be read. `batch` must have been made from this workspace.
    pub fn compile(&self, batch: &mut Batch<'_>, path: &FilePath, kinds: &[FileKind]) -> CompiledProject {
        if let Err(diagnostic) = self.input(path, kinds) {
            return CompiledProject { diagnostics: vec![*diagnostic], ..CompiledProject::default() };
        }
        let mut project = batch.compile(std::slice::from_ref(path));
        let mut warnings = self.warnings.borrow_mut();
        for (path, cause) in self.failures.take() {
            if let Some(reason) = self.explain(&path, &cause) {
                warnings.insert(path, Diagnostic { severity: Severity::Warning, ..reason });
            }
        }
        project.diagnostics.extend(warnings.values().cloned());
        project
    }

    /// Like [`Self::compile`], for a command that compiles nothing else.
    pub fn compile_alone(&self, path: &FilePath, kinds: &[FileKind], options: &Options) -> CompiledProject {
        self.compile(&mut Compiler::new().batch(self, options), path, kinds)
    }

    /// A folder that cannot be entered hides whether the file exists.
    fn may_be_file(&self, path: &str) -> bool {
        let is_denied = |error: std::io::Error| error.kind() == ErrorKind::PermissionDenied;
        self.in_memory.is_none() && self.file(path).metadata().map_or_else(is_denied, |it| it.is_file())
    }

    /// Refuses to change a file if its text lacks some of its bytes.
    pub fn check_rewritable(&self, path: &str) -> Result<(), String> {
        let has_replacement = self.read(path).is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER));
        if has_replacement && disk::read(&self.file(path)).is_ok_and(|bytes| decode(&bytes).is_lossy) {
            return Err(format!(
                "`{path}` has bytes that are not UTF-8, which a change would lose; save it as UTF-8 first"
            ));
        }
        Ok(())
    }

    /// Explains why a file could not be read, where the compiler may have gone on without it.
    fn explain(&self, path: &FilePath, cause: &str) -> Option<Diagnostic> {
        if self.may_be_file(path) {
            return Some(unreadable(path, cause));
        }
        let twin = self.listing().iter().find(|listed| listed.eq_ignore_ascii_case(path))?;
        Some(unreadable(twin, &format!("it is asked for as `{path}`, and only Windows and macOS ignore case")))
    }

    pub fn defines(&self) -> &[(String, String)] {
        &self.defines
    }
}

impl Sources for Workspace {
    fn paths(&self) -> Vec<FilePath> {
        self.listing().iter().filter(|path| is_source(path)).cloned().collect()
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        self.note_use(path);
        self.text(path).ok()
    }

    /// Only the index of material names reads files together, which is no use of them.
    fn read_each(&self, paths: &[FilePath]) -> Vec<Option<Arc<str>>> {
        paths.iter().map(|path| self.text(path).ok()).collect()
    }

    fn read_error(&self, path: &str) -> Option<String> {
        let cause = self.text(path).err().filter(|_| self.may_be_file(path))?;
        Some(format!("cannot read `{path}`: {cause}"))
    }
}

pub fn is_source(path: &str) -> bool {
    !matches!(FileKind::of(path), None | Some(FileKind::Model | FileKind::Image | FileKind::Panorama))
}

pub fn is_one_of(path: &str, kinds: &[FileKind]) -> bool {
    FileKind::of(path).is_some_and(|kind| kinds.contains(&kind))
}

fn unreadable(path: &FilePath, cause: &str) -> Diagnostic {
    codes::FILE_UNREADABLE.at(Span::default().in_file(path), format!("cannot read this file: {cause}"))
}

fn extensions_of(kinds: &[FileKind]) -> String {
    let extensions = ["dsp", "dss", "dsi", "dsh"].map(|extension| format!(".{extension}"));
    let wanted: Vec<String> = extensions.into_iter().filter(|end| is_one_of(&format!("A{end}"), kinds)).collect();
    wanted.join(", ")
}

fn wrong_kind(path: &FilePath, kinds: &[FileKind]) -> Diagnostic {
    let message = format!("this command takes only files that end in {}", extensions_of(kinds));
    codes::WRONG_KIND_OF_FILE.at(Span::default().in_file(path), message)
}

fn parse_defines(arguments: &[String]) -> Vec<(String, String)> {
    let mut defines = Vec::new();
    for argument in arguments {
        let (name, value) = argument.split_once('=').unwrap_or((argument, ""));
        if name.starts_with("DS_") {
            console::warn(format!("names that start with DS_ are read-only, so the define {name} is ignored"));
        } else {
            defines.push((name.to_owned(), value.to_owned()));
        }
    }
    defines
}
