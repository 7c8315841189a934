//! Binds a pipeline against the project, or reuses the result if nothing that it depends on has changed.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use passlab_dsp::{Bound, Defines, Layers, MaterialLookup, ProjectFacts};
use passlab_model::order::Gather;
use passlab_model::source::{FileKind, FilePath, Sources, stem};
use rustc_hash::FxHashMap;

use super::report::{Report, breaks_file};
use crate::material::{Library, PipelineSource};
use crate::reads::{Reads, Recorder, is_same_text};
use crate::versions::Versions;

/// All that a pipeline may refer to.
pub(super) struct Environment<'a> {
    pub sources: &'a dyn Sources,
    pub defines: &'a Defines,
    /// Absent if references are not checked.
    pub materials: Option<&'a Library<'a>>,
    pub layers: Layers,
}

pub(super) struct BoundFile {
    pub path: FilePath,
    pub text: Arc<str>,
    pub bound: Bound,
    defines: Vec<(String, String)>,
    dependencies: Option<Dependencies>,
}

/// What the binder looked up in the project. The binding is reused while these are unchanged.
struct Dependencies {
    materials: Vec<(String, MaterialLookup)>,
    files: Reads,
    layers: Layers,
}

struct Facts<'a> {
    library: &'a Library<'a>,
    materials: RefCell<Vec<(String, MaterialLookup)>>,
    files: Recorder<'a>,
    layers: &'a Layers,
}

impl ProjectFacts for Facts<'_> {
    fn material(&self, written: &str) -> MaterialLookup {
        let found = self.library.lookup(written);
        self.materials.borrow_mut().push((written.to_owned(), found.clone()));
        found
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        self.files.read(path)
    }

    fn read_error(&self, path: &str) -> Option<String> {
        self.files.read_error(path)
    }

    fn has_folder(&self, folder: &str) -> bool {
        self.files.paths().iter().any(|path| path.starts_with(folder))
    }

    fn layers(&self) -> Layers {
        self.layers.clone()
    }
}

impl BoundFile {
    fn new(path: &FilePath, text: Arc<str>, environment: &Environment<'_>) -> Self {
        let facts = environment.materials.map(|library| Facts {
            library,
            materials: RefCell::default(),
            files: Recorder::new(environment.sources),
            layers: &environment.layers,
        });
        let bound = passlab_dsp::bind(path, &text, environment.defines, facts.as_ref().map(|facts| facts as _));
        let dependencies = facts.map(|facts| Dependencies {
            materials: facts.materials.into_inner(),
            files: facts.files.take(),
            layers: environment.layers.clone(),
        });
        Self { path: path.clone(), text, bound, defines: environment.defines.to_vec(), dependencies }
    }

    fn is_current(&self, text: &Arc<str>, environment: &Environment<'_>) -> bool {
        let dependencies_hold = || match (&self.dependencies, environment.materials) {
            (Some(dependencies), Some(library)) => {
                dependencies.layers == environment.layers
                    && dependencies.files.still_hold(environment.sources)
                    && dependencies.materials.iter().all(|(written, found)| library.lookup(written) == *found)
            }
            (dependencies, library) => dependencies.is_none() && library.is_none(),
        };
        is_same_text(&self.text, text) && self.defines == environment.defines && dependencies_hold()
    }
}

#[derive(Default)]
pub(super) struct Bindings(FxHashMap<FilePath, Versions<Arc<BoundFile>>>);

impl Bindings {
    fn bind(&mut self, path: &FilePath, text: &Arc<str>, environment: &Environment<'_>) -> Arc<BoundFile> {
        let versions = self.0.entry(path.clone()).or_default();
        versions.find_or_insert(
            |file| file.is_current(text, environment),
            || Arc::new(BoundFile::new(path, text.clone(), environment)),
        )
    }

    /// `paths` is sorted.
    pub fn keep_only(&mut self, paths: &[FilePath]) {
        self.0.retain(|path, _| paths.binary_search(path).is_ok());
    }
}

pub(super) fn is_pipeline(path: &str) -> bool {
    FileKind::of(path) == Some(FileKind::Pipeline)
}

/// The project's pipelines, bound as one run needs them.
pub(super) struct Pipelines<'a> {
    bindings: &'a mut Bindings,
    pub environment: Environment<'a>,
    paths: &'a [FilePath],
    bound: BTreeMap<FilePath, Arc<BoundFile>>,
}

impl<'a> Pipelines<'a> {
    pub fn new(bindings: &'a mut Bindings, environment: Environment<'a>, paths: &'a [FilePath]) -> Self {
        Self { bindings, environment, paths, bound: BTreeMap::new() }
    }

    pub fn named<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<FilePath> {
        let names: BTreeSet<&str> = names.gather();
        self.paths.iter().filter(|path| names.contains(stem(path))).cloned().collect()
    }

    pub fn bind(&mut self, path: &FilePath, report: &mut Report) -> Option<Arc<BoundFile>> {
        if !self.bound.contains_key(path) {
            let text = report.read(self.environment.sources, path)?;
            self.bound.insert(path.clone(), self.bindings.bind(path, &text, &self.environment));
        }
        self.bound.get(path).cloned()
    }

    /// Every pipeline, with its description if it is bound and has no errors.
    pub fn sources(&self) -> Vec<PipelineSource<'_>> {
        let paths: BTreeSet<&FilePath> = self.paths.iter().chain(self.bound.keys()).gather();
        let description = |path| {
            let bound = &self.bound.get::<FilePath>(path)?.bound;
            (!bound.diagnostics.iter().any(breaks_file)).then_some(&bound.pipeline)
        };
        paths.into_iter().map(|path| PipelineSource { path, description: description(path) }).collect()
    }
}
