//! A project on disk, as the compiler sees it.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::bail;
use passlab_compiler::{Compiler, Options, SceneChoice};
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::{Diagnostic, Severity};
use passlab_model::source::{FileKind, FilePath, Sources, Span};

use crate::arguments::{AssetFolder, Inputs, ProjectOptions};
use crate::{codes, disk};

const ROOT_NAME: &str = "DShader";

pub struct Workspace {
    root: PathBuf,
    defines: Vec<(String, String)>,
    listing: OnceCell<Vec<FilePath>>,
    /// Each file is read once, so a diagnostic is placed in the text that it was found in.
    texts: RefCell<BTreeMap<FilePath, Result<Arc<str>, String>>>,
}

impl Workspace {
    /// Finds the source root for `file`, or for the current folder.
    pub fn around(file: Option<&Path>, options: &ProjectOptions) -> anyhow::Result<Self> {
        let root = match (&options.root, file.filter(|file| file.exists())) {
            (Some(root), _) if !root.is_dir() => bail!("the source root {} is not a folder", root.display()),
            (Some(root), _) => root.clone(),
            (None, Some(file)) => root_of(file),
            (None, None) if Path::new(ROOT_NAME).is_dir() => ROOT_NAME.into(),
            (None, None) => ".".into(),
        };
        Ok(Self { defines: parse_defines(&options.define), ..Self::at(&root) })
    }

    pub fn at(root: &Path) -> Self {
        Self { root: disk::absolute(root), defines: Vec::new(), listing: OnceCell::new(), texts: RefCell::default() }
    }

    /// Opens the project of `inputs`, and finds the files that they name. `--all` takes those of `kinds`.
    pub fn open(inputs: &Inputs, kinds: &[FileKind]) -> anyhow::Result<(Self, Vec<FilePath>)> {
        let named: Vec<&PathBuf> = inputs.source.iter().chain(&inputs.files).collect();
        let workspace = Self::around(named.first().map(|file| file.as_path()), &inputs.project)?;
        let paths = match (named.is_empty(), inputs.all) {
            (false, _) => named.iter().map(|file| workspace.locate(file)).collect(),
            (true, true) => workspace.all(kinds),
            (true, false) => bail!("no input: name a file, or pass --all"),
        };
        Ok((workspace, paths))
    }

    pub fn all(&self, kinds: &[FileKind]) -> Vec<FilePath> {
        let mut paths = self.paths();
        paths.retain(|path| !path.starts_with("Packages/") && is_one_of(path, kinds));
        paths.sort_by_cached_key(|path| path.to_lowercase());
        paths
    }

    /// Tries a relative path in the current folder, the source root and the project, in that order.
    pub fn locate(&self, file: &Path) -> FilePath {
        let slashed = PathBuf::from(file.to_string_lossy().replace('\\', "/"));
        let places = [file.to_owned(), self.root.join(&slashed), self.project_folder().join(&slashed)];
        let found = places.iter().find(|place| place.exists()).unwrap_or(&places[0]);
        disk::relative(&self.root, &disk::absolute(found))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where `Saved/` goes: beside `DShader/`, or else in the current folder.
    pub fn project_folder(&self) -> &Path {
        self.root.parent().filter(|_| self.root.ends_with(ROOT_NAME)).unwrap_or(Path::new("."))
    }

    pub fn asset_folder(&self, folder: &AssetFolder) -> PathBuf {
        disk::absolute(&folder.assets.clone().unwrap_or_else(|| self.project_folder().join("Saved/Passlab")))
    }

    /// The path for messages.
    pub fn shown(&self, path: &str) -> String {
        disk::shown(&self.root.join(path)).display().to_string()
    }

    /// Every file under the root, of any kind.
    pub fn listing(&self) -> &[FilePath] {
        self.listing.get_or_init(|| disk::list(&self.root))
    }

    /// Makes an editor's unsaved text stand in for a file.
    pub fn overlay(&mut self, path: FilePath, text: Arc<str>) {
        let mut listing = self.listing().to_vec();
        if let Err(place) = listing.binary_search(&path) {
            listing.insert(place, path.clone());
        }
        self.listing = listing.into();
        self.texts.get_mut().insert(path, Ok(text));
    }

    /// The text of a file that the user named, which must be one of `kinds`.
    pub fn input(&self, path: &FilePath, kinds: &[FileKind]) -> Result<Arc<str>, Box<Diagnostic>> {
        if !kinds.is_empty() && !is_one_of(path, kinds) {
            let wanted = if kinds == [FileKind::Pipeline] { ".dsp files" } else { ".dsp, .dss, .dsi and .dsh files" };
            let message = format!("this command takes only {wanted}");
            return Err(codes::WRONG_KIND_OF_FILE.at(Span::default().in_file(path), message).into());
        }
        self.text(path).map_err(|cause| unreadable(path, &cause).into())
    }

    fn text(&self, path: &str) -> Result<Arc<str>, String> {
        let load = || disk::read_text(&self.root.join(path)).map(Arc::from).map_err(|error| error.to_string());
        self.texts.borrow_mut().entry(path.into()).or_insert_with(load).clone()
    }

    /// Options that check `path` and what it needs, with no scene to draw.
    pub fn options_for(&self, path: &FilePath) -> Options {
        let (defines, only) = (self.defines.clone(), Some(vec![path.clone()]));
        Options { defines, only, scene: SceneChoice::NotDrawn, ..Options::default() }
    }

    /// Compiles a file that the user named. The diagnostics also tell of files that could not be read.
    pub fn compile(
        &self,
        compiler: &mut Compiler,
        path: &FilePath,
        kinds: &[FileKind],
        options: &Options,
    ) -> CompiledProject {
        if let Err(diagnostic) = self.input(path, kinds) {
            return CompiledProject { diagnostics: vec![*diagnostic], ..CompiledProject::default() };
        }
        let mut project = compiler.compile(self, options);
        for (path, text) in self.texts.borrow().iter() {
            // The compiler itself reports a file that it needs and does not find. This adds the reason.
            if let (Err(cause), true) = (text, self.root.join(&**path).is_file()) {
                project.diagnostics.push(Diagnostic { severity: Severity::Warning, ..unreadable(path, cause) });
            }
        }
        project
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
        self.text(path).ok()
    }
}

pub fn is_source(path: &str) -> bool {
    !matches!(FileKind::of(path), None | Some(FileKind::Model | FileKind::Image))
}

pub fn is_one_of(path: &str, kinds: &[FileKind]) -> bool {
    FileKind::of(path).is_some_and(|kind| kinds.contains(&kind))
}

fn unreadable(path: &FilePath, cause: &str) -> Diagnostic {
    codes::FILE_UNREADABLE.at(Span::default().in_file(path), format!("cannot read this file: {cause}"))
}

/// The nearest folder above `file` that is named `DShader`, else its own.
pub fn root_of(file: &Path) -> PathBuf {
    let file = disk::absolute(file);
    let folder = file.parent().unwrap_or(&file);
    folder.ancestors().find(|folder| folder.ends_with(ROOT_NAME)).unwrap_or(folder).to_owned()
}

fn parse_defines(arguments: &[String]) -> Vec<(String, String)> {
    let mut defines = Vec::new();
    for argument in arguments {
        let (name, value) = argument.split_once('=').unwrap_or((argument, ""));
        if name.starts_with("DS_") {
            eprintln!("dsc: warning: names that start with DS_ are read-only, so the define {name} is ignored");
        } else {
            defines.push((name.to_owned(), value.to_owned()));
        }
    }
    defines
}
