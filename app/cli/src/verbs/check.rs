use std::path::PathBuf;

use clap::Args;
use passlab_compiler::{Compiler, Options, SceneChoice};
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::{Code, Diagnostic, Severity};
use passlab_model::source::{FileKind, FilePath, Span};

use super::{DREAMSHADER_FILES, SOURCES, pipeline_at};
use crate::arguments::{AssetFolder, Inputs};
use crate::registry::SlotKind;
use crate::report::Report;
use crate::workspace::Workspace;
use crate::{codes, diagnostics_file};

const SHADER_ERROR: Code = Code::Dsh(8322);

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Compile the HLSL too
    #[arg(long)]
    shaders: bool,
    /// Also write the diagnostics as JSON: a file for one source, a folder for several
    #[arg(long, value_name = "PATH")]
    diagnostics_out: Option<PathBuf>,
    #[command(flatten)]
    _unused: EngineOptions,
}

/// Scripts pass these for the engine's sake. A check writes nothing, and has one shader platform.
#[derive(Args)]
struct EngineOptions {
    #[arg(long, hide = true)]
    platform: Option<String>,
    #[arg(long, hide = true)]
    quality: Option<String>,
    #[arg(long, hide = true)]
    timeout: Option<String>,
    #[command(flatten)]
    assets: AssetFolder,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let (workspace, paths) = Workspace::open(&arguments.inputs, SOURCES)?;
    let mut report = Report::to_stdout(&workspace);
    let mut compiler = Compiler::new();
    for path in &paths {
        let diagnostics = check(&workspace, &mut compiler, path, arguments);
        report.accept(&diagnostics);
        if let Some(out) = &arguments.diagnostics_out {
            let is_folder = paths.len() > 1 || out.is_dir();
            let name = format!("{}.diagnostics.json", path.trim_start_matches("../"));
            let file = if is_folder { out.join(name) } else { out.clone() };
            report.write(
                codes::DIAGNOSTICS_UNWRITABLE,
                &file,
                diagnostics_file::to_json(&workspace, path, &diagnostics),
            );
        }
    }
    let errors = report.count(Diagnostic::is_error);
    let warnings = report.count(|diagnostic| diagnostic.severity == Severity::Warning);
    let mut counts = format!("{} source(s), {errors} error(s), {warnings} warning(s)", paths.len());
    if arguments.shaders {
        let shader_errors = report.count(|diagnostic| diagnostic.is_error() && diagnostic.code == SHADER_ERROR);
        counts += &format!(", {shader_errors} shader error(s)");
    }
    Ok(report.finish("check", counts))
}

fn check(workspace: &Workspace, compiler: &mut Compiler, path: &FilePath, arguments: &Arguments) -> Vec<Diagnostic> {
    let (shaders, references) = (arguments.shaders, !arguments.inputs.no_references);
    let options = Options { shaders, references, ..workspace.options_for(path) };
    if FileKind::of(path) == Some(FileKind::Scene) {
        let options = Options { scene: SceneChoice::File(path.clone()), ..options };
        return workspace.compile(compiler, path, &[FileKind::Scene], &options).diagnostics;
    }
    let mut project = workspace.compile(compiler, path, DREAMSHADER_FILES, &options);
    if shaders && has_no_hlsl(&project, path) {
        project
            .diagnostics
            .push(codes::NO_HLSL_PASS.at(Span::default().in_file(path), "this pipeline has no HLSL pass"));
    }
    project.diagnostics
}

fn has_no_hlsl(project: &CompiledProject, path: &FilePath) -> bool {
    pipeline_at(project, path)
        .is_some_and(|pipeline| pipeline.description.passes.iter().all(|pass| SlotKind::of(pass).is_none()))
}
