//! A project as it would be after some edits.

use std::sync::Arc;

use passlab_model::source::{FilePath, Files, Sources};

pub(super) struct Overlay<'a> {
    pub base: &'a dyn Sources,
    /// The new texts of some of its files.
    pub changed: Files,
}

impl Sources for Overlay<'_> {
    fn paths(&self) -> Vec<FilePath> {
        self.base.paths()
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        self.changed.read(path).or_else(|| self.base.read(path))
    }

    fn read_error(&self, path: &str) -> Option<String> {
        self.base.read_error(path)
    }
}
