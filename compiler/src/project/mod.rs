//! The compile of a whole project.

mod binding;
mod build;
pub(crate) mod codes;
mod last_good;
mod materials;
mod options;
mod pipelines;
mod report;
mod scenes;
#[cfg(test)]
mod tests;

use passlab_model::compiled::CompiledProject;
use passlab_model::source::Sources;

pub use self::build::Batch;
use self::build::{Caches, Outcome};
use self::last_good::LastGood;
pub use self::options::{Options, SceneChoice};
use crate::reads::{Reads, Recorder};

/// Keep one for as long as a project is open: it compiles only what has changed.
#[derive(Default)]
pub struct Compiler {
    caches: Caches,
    last_good: LastGood,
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

    /// For a caller that compiles many files one by one, in a time that does not grow with the rest of the project.
    pub fn batch<'a>(&'a mut self, sources: &'a dyn Sources, options: &'a Options) -> Batch<'a> {
        Batch::new(&mut self.caches, sources, options)
    }
}

impl Caches {
    /// Builds the project once, and returns the files that it read too.
    fn build(&mut self, sources: &dyn Sources, options: &Options) -> (Outcome, Reads) {
        let sources = Recorder::new(sources);
        let outcome = Batch::new(self, &sources, options).build(options.only.as_deref());
        (outcome, sources.take())
    }
}
