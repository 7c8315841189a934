use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::Pipeline;
use passlab_model::source::FilePath;

use crate::facts::ProjectFacts;
use crate::syntax::{Defines, SourceFile};

/// A checked `.dsp` file.
#[derive(Clone, Debug)]
pub struct Bound {
    pub file: SourceFile,
    /// Of every stage, less those that the file suppresses.
    pub diagnostics: Vec<Diagnostic>,
    /// While there are errors, this is only what could be made of the file: fit for an editor, not to be run.
    pub pipeline: Pipeline,
    /// For each pass of `pipeline`, why it can be neither compiled nor run, if so.
    pub pass_faults: Vec<Option<String>>,
}

impl Bound {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Parses and checks a `.dsp` file. Without `facts`, references to materials, shader files and layers are not checked.
pub fn bind(_path: &FilePath, _text: &str, _defines: &Defines, _facts: Option<&dyn ProjectFacts>) -> Bound {
    todo!()
}
