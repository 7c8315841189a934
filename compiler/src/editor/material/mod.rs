//! Answers inside materials.

use passlab_model::editor::{Completions, FileEdits, Hover, SignatureHelp};
use passlab_model::source::{FilePath, Location, Sources};

pub(super) fn complete(_sources: &dyn Sources, _path: &FilePath, _offset: u32) -> Option<Completions> {
    None
}

pub(super) fn hover(_sources: &dyn Sources, _path: &FilePath, _offset: u32) -> Option<Hover> {
    None
}

pub(super) fn signature_help(_sources: &dyn Sources, _path: &FilePath, _offset: u32) -> Option<SignatureHelp> {
    None
}

pub(super) fn definition(_sources: &dyn Sources, _path: &FilePath, _offset: u32) -> Option<Location> {
    None
}

/// The error says why the name cannot be changed.
pub(super) fn rename(
    _sources: &dyn Sources,
    _path: &FilePath,
    _offset: u32,
    _new_name: &str,
) -> Result<Vec<FileEdits>, String> {
    Err("there is nothing to rename here".into())
}
