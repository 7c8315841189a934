//! Answers inside HLSL: `hlsl` blocks, shader files and the bodies of `@custom` functions.

use passlab_model::editor::{Completions, FileEdits, Hover, SignatureHelp};
use passlab_model::source::{FilePath, Location, Sources};

pub(super) fn complete(_sources: &dyn Sources, _path: &FilePath, _offset: u32) -> Option<Completions> {
    todo!()
}

pub(super) fn hover(_sources: &dyn Sources, _path: &FilePath, _offset: u32) -> Option<Hover> {
    todo!()
}

pub(super) fn signature_help(_sources: &dyn Sources, _path: &FilePath, _offset: u32) -> Option<SignatureHelp> {
    todo!()
}

pub(super) fn definition(_sources: &dyn Sources, _path: &FilePath, _offset: u32) -> Option<Location> {
    todo!()
}

/// The error says why the name cannot be changed.
pub(super) fn rename(
    _sources: &dyn Sources,
    _path: &FilePath,
    _offset: u32,
    _new_name: &str,
) -> Result<Vec<FileEdits>, String> {
    todo!()
}
