//! Binds a pipeline against the project, unless nothing that it asked about has changed.

use std::cell::RefCell;
use std::sync::Arc;

use passlab_dsp::{Bound, Defines, Layers, MaterialLookup, ProjectFacts};
use passlab_model::scene::Scene;
use passlab_model::source::{FilePath, Sources};
use rustc_hash::FxHashMap;

use crate::material::Library;
use crate::reads::{Reads, Recorder};

/// All that a pipeline may refer to.
pub(super) struct Surroundings<'a> {
    pub sources: &'a dyn Sources,
    pub defines: &'a Defines,
    /// Absent if references are not checked.
    pub materials: Option<&'a Library<'a>>,
    pub layers: Layers,
}

pub(super) fn layers_of(scene: &Scene) -> Layers {
    if let Some(names) = &scene.layers {
        return Layers { names: names.clone(), declared: true };
    }
    let mut names: Vec<String> = scene.objects.iter().flat_map(|object| &object.layers).cloned().collect();
    names.sort();
    names.dedup();
    Layers { names, declared: false }
}

pub(super) struct BoundFile {
    pub path: FilePath,
    pub text: Arc<str>,
    pub bound: Bound,
    defines: Vec<(String, String)>,
    answers: Option<Answers>,
}

/// What the project told the binder.
struct Answers {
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

    fn layers(&self) -> Layers {
        self.layers.clone()
    }
}

impl BoundFile {
    fn new(path: &FilePath, text: Arc<str>, around: &Surroundings<'_>) -> Self {
        let facts = around.materials.map(|library| Facts {
            library,
            materials: RefCell::default(),
            files: Recorder::new(around.sources),
            layers: &around.layers,
        });
        let bound = passlab_dsp::bind(path, &text, around.defines, facts.as_ref().map(|facts| facts as _));
        let answers = facts.map(|facts| Answers {
            materials: facts.materials.into_inner(),
            files: facts.files.take(),
            layers: around.layers.clone(),
        });
        Self { path: path.clone(), text, bound, defines: around.defines.to_vec(), answers }
    }

    fn is_current(&self, text: &str, around: &Surroundings<'_>) -> bool {
        let answers_hold = || match (&self.answers, around.materials) {
            (Some(answers), Some(library)) => {
                answers.layers == around.layers
                    && answers.files.still_hold(around.sources)
                    && answers.materials.iter().all(|(written, found)| library.lookup(written) == *found)
            }
            (answers, library) => answers.is_none() && library.is_none(),
        };
        *self.text == *text && self.defines == around.defines && answers_hold()
    }
}

#[derive(Default)]
pub(super) struct Bindings(FxHashMap<FilePath, Arc<BoundFile>>);

impl Bindings {
    pub fn bind(&mut self, path: &FilePath, text: Arc<str>, around: &Surroundings<'_>) -> Arc<BoundFile> {
        if let Some(file) = self.0.get(path).filter(|file| file.is_current(&text, around)) {
            return file.clone();
        }
        let file = Arc::new(BoundFile::new(path, text, around));
        self.0.insert(path.clone(), file.clone());
        file
    }

    pub fn keep_only(&mut self, paths: &[FilePath]) {
        self.0.retain(|path, _| paths.contains(path));
    }
}
