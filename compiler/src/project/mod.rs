//! The compile of a whole project.

mod options;

use passlab_model::compiled::CompiledProject;
use passlab_model::source::Sources;

pub use options::{Options, SceneChoice};

/// Keep one for as long as the project is open: it compiles only what has changed.
#[derive(Default)]
pub struct Compiler {}

impl Compiler {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn compile(&mut self, _sources: &dyn Sources, _options: &Options) -> CompiledProject {
        todo!()
    }
}
