//! The compile of a whole project.

mod binding;
mod build;
pub(crate) mod codes;
mod last_good;
mod material_watches;
mod materials;
mod options;
mod pipelines;
mod report;
mod scenes;
#[cfg(test)]
mod tests;
mod trace;

use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::Sources;

pub use self::build::Batch;
use self::build::{Caches, Outcome};
use self::last_good::LastGood;
pub use self::options::{Options, SceneChoice};
pub(crate) use self::scenes::SceneCache;
use crate::editor::{self, Editor};
use crate::material;
use crate::reads::{Reads, Recorder};

/// Keep one for as long as a project is open: it compiles only what has changed.
#[derive(Default)]
pub struct Compiler {
    caches: Caches,
    last_good: LastGood,
    queries: editor::Cache,
}

impl Compiler {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn compile(&mut self, sources: &dyn Sources, options: &Options) -> CompiledProject {
        let (mut outcome, reads) = self.caches.build(sources, options);
        if options.keep_last_good {
            self.last_good.substitute(&mut outcome, reads, sources, options, &mut self.caches);
        }
        self.caches.shaders.sweep();
        outcome.project
    }

    /// Answers an editor's queries about the project. They reuse what compiles have cached, and evict none of it.
    pub fn editor<'a>(&'a mut self, sources: &'a dyn Sources) -> Editor<'a> {
        let Caches { materials, scenes, shaders, .. } = &mut self.caches;
        Editor::new(sources, &mut self.queries, materials, scenes, &mut shaders.sections)
    }

    /// Checks a project with some trial edits, reusing the materials that another compiler has checked.
    pub(crate) fn check_trial(
        &mut self,
        sources: &dyn Sources,
        options: &Options,
        materials: &material::Cache,
    ) -> Vec<Diagnostic> {
        let mut batch = self.batch(sources, options);
        batch.library = batch.library.also_reading(materials);
        let diagnostics = batch.build(options.only.as_deref()).project.diagnostics;
        self.caches.shaders.sweep();
        diagnostics
    }

    /// For a caller that compiles many files one by one, in a time that does not grow with the rest of the project.
    pub fn batch<'a>(&'a mut self, sources: &'a dyn Sources, options: &'a Options) -> Batch<'a> {
        Batch::new(&mut self.caches, sources, options)
    }
}

impl Caches {
    /// Builds the project once, and also returns the files that it used.
    fn build(&mut self, sources: &dyn Sources, options: &Options) -> (Outcome, Reads) {
        let recorder = Recorder::new(sources);
        let mut batch = Batch::new(self, &recorder, options);
        batch.library = batch.library.indexing(sources);
        (batch.build(options.only.as_deref()), recorder.take())
    }
}
