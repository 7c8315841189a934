//! One module for each verb. A verb's `run` returns whether it succeeded.

pub mod check;
mod check_media;
pub mod compile;
pub mod decompile;
pub mod dump;
pub mod format;
pub mod hlsl;
pub mod list_generated;
pub mod new;
pub mod pass_registry;
pub mod share;
pub mod unpack;

use passlab_compiler::{Compiler, Options};
use passlab_model::diagnostic::Code;
use passlab_model::pipeline::Pipeline;
use passlab_model::source::{FileKind, FilePath};

use crate::arguments::Inputs;
use crate::report::Report;
use crate::workspace::Workspace;

/// The note on a source that only Unreal can check. A source has one at most.
const NOT_CHECKED: Code = Code::Pl(3001);

pub const PIPELINES: &[FileKind] = &[FileKind::Pipeline];
/// The files that Unreal builds an asset from.
const SOURCES: &[FileKind] = &[FileKind::Pipeline, FileKind::Material, FileKind::Instance];
const DREAMSHADER_FILES: &[FileKind] = &[FileKind::Pipeline, FileKind::Material, FileKind::Instance, FileKind::Header];

/// Checks each pipeline, without its HLSL, and returns those that have no error.
fn bind_all(
    workspace: &Workspace,
    paths: &[FilePath],
    inputs: &Inputs,
    report: &mut Report,
) -> Vec<(FilePath, Pipeline)> {
    let options = Options { shaders: false, references: !inputs.no_references, ..workspace.options() };
    let mut compiler = Compiler::new();
    let mut batch = compiler.batch(workspace, &options);
    let bind = |path: &FilePath| {
        let project = workspace.compile(&mut batch, path, PIPELINES);
        if !report.accept(&project.diagnostics) {
            return None;
        }
        Some((path.clone(), project.pipeline(path)?.description.clone()))
    };
    paths.iter().filter_map(bind).collect()
}
