use passlab_model::diagnostic::Diagnostic;

/// The `disable_warning` and `disable_error` pragmas and comments of one file.
#[derive(Clone, Debug, Default)]
pub struct Suppressions {}

impl Suppressions {
    /// Whether the file silences this diagnostic. One that lies in another file is never silenced.
    pub fn covers(&self, _diagnostic: &Diagnostic) -> bool {
        false
    }
}
