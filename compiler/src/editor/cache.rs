//! What editor queries reuse of the compiler's caches, and what they keep for themselves.
//!
//! The compiler keeps two versions of each file, and needs both while a file is broken. A query often sees a third
//! text, so it only reads those caches, and stores what it had to work out in a [`Cache`] of its own. The sections of
//! HLSL are shared both ways, because they are keyed by content and only a compile drops any.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use passlab_dsp::Bound;
use passlab_model::scene::{Scene, scene_file};
use passlab_model::source::{FilePath, Sources};
use rustc_hash::FxHashMap;

use super::Editor;
use crate::material::{self, Library};
use crate::project::SceneCache;
use crate::scene;
use crate::shader::SectionCache;

/// What one query leaves for the next.
#[derive(Default)]
pub(crate) struct Cache {
    materials: material::Cache,
    pipelines: BoundPipelines,
}

#[cfg(test)]
impl Cache {
    pub fn material_checks(&self) -> usize {
        self.materials.counts().0
    }
}

/// Queries bind a pipeline without checking its references, so they cannot use the compiler's binding of it.
pub(super) type BoundPipelines = RefCell<FxHashMap<FilePath, Arc<Bound>>>;

impl<'a> Editor<'a> {
    pub(crate) fn new(
        sources: &'a dyn Sources,
        cache: &'a mut Cache,
        materials: &'a material::Cache,
        scenes: &'a SceneCache,
        sections: &'a mut SectionCache,
    ) -> Self {
        let library = Library::new(sources, &[], scene::MATERIALS, &mut cache.materials).also_reading(materials);
        cache.pipelines.get_mut().retain(|path, _| library.paths().binary_search(path).is_ok());
        Self { sources, library, materials, pipelines: &cache.pipelines, scenes, sections: Cell::from_mut(sections) }
    }

    pub(super) fn pipeline_paths(&self) -> impl Iterator<Item = &FilePath> {
        self.library.listing().pipelines.iter()
    }

    /// A pipeline file, bound as far as its errors allow.
    pub(super) fn pipeline(&self, path: &FilePath) -> Option<Arc<Bound>> {
        let (text, mut pipelines) = (self.sources.read(path)?, self.pipelines.borrow_mut());
        if pipelines.get(path).is_none_or(|bound| *bound.file.text != *text) {
            pipelines.insert(path.clone(), Arc::new(passlab_dsp::bind(path, &text, &[], None)));
        }
        pipelines.get(path).cloned()
    }

    /// The project's scene, or the sample scene if it has none.
    pub(super) fn scene(&self) -> Arc<Scene> {
        let path = scene_file(&self.library.listing().scenes);
        let Some(text) = self.sources.read(&path) else { return scene::sample().scene };
        self.scenes.peek(&path, &text).unwrap_or_else(|| scene::parse(&path, &text).scene)
    }

    pub(super) fn with_sections<T>(&self, work: impl FnOnce(&mut SectionCache) -> T) -> T {
        let mut sections = self.sections.take();
        let result = work(&mut sections);
        self.sections.set(sections);
        result
    }
}
