//! The compile of a whole project.

mod binding;
mod build;
pub(crate) mod codes;
mod last_good;
mod materials;
mod options;
mod pipelines;
mod report;
#[cfg(test)]
mod tests;

use passlab_model::compiled::CompiledProject;
use passlab_model::source::Sources;

use self::build::Caches;
use self::last_good::LastGood;
pub use self::options::{Options, SceneChoice};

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
        let mut outcome = self.caches.build(sources, options);
        if options.keep_last_good {
            self.last_good.mend(&mut outcome, sources, options, &mut self.caches);
        }
        self.caches.sweep(sources, options);
        outcome.project
    }
}
