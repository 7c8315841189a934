use std::path::PathBuf;

use clap::Args;
use passlab_compiler::{Batch, Compiler, Options, SceneChoice};
use passlab_model::diagnostic::{Code, Diagnostic, Severity};
use passlab_model::pipeline::Pipeline;
use passlab_model::source::{FileKind, FilePath, Span};

use super::{DREAMSHADER_FILES, SOURCES};
use crate::arguments::{AssetFolder, Inputs};
use crate::registry::{Slot, SlotKind, reserve};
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

/// Scripts written for the engine pass these options. They have no effect, since a check writes nothing and has one
/// shader platform.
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
    let projects = Workspace::open_each(&arguments.inputs, SOURCES)?;
    let sources: usize = projects.iter().map(|(_, paths)| paths.len()).sum();
    let mut report = Report::to_stdout(&projects[0].0);
    for (workspace, paths) in &projects {
        report.enter(workspace);
        let (shaders, references) = (arguments.shaders, !arguments.inputs.no_references);
        let options = &Options { shaders, references, ..workspace.options() };
        let mut compiler = Compiler::new();
        let mut checker = Checker { workspace, options, batch: compiler.batch(workspace, options), slots: Vec::new() };
        for path in paths {
            let diagnostics = checker.check(path);
            report.accept(&diagnostics);
            if let Some(out) = &arguments.diagnostics_out {
                let is_folder = sources > 1 || out.is_dir();
                let file =
                    if is_folder { workspace.mirrored(out, &format!("{path}.diagnostics.json")) } else { out.clone() };
                let json = diagnostics_file::to_json(workspace, path, &diagnostics);
                report.write(codes::DIAGNOSTICS_UNWRITABLE, &file, json);
            }
        }
    }
    let errors = report.count(Diagnostic::is_error);
    let warnings = report.count(|diagnostic| diagnostic.severity == Severity::Warning);
    let mut counts = format!("{sources} source(s), {errors} error(s), {warnings} warning(s)");
    if arguments.shaders {
        let shader_errors = report.count(|it| it.is_error() && (it.code == SHADER_ERROR || it.is_still_drawn));
        counts += &format!(", {shader_errors} shader error(s)");
    }
    Ok(report.finish("check", counts))
}

struct Checker<'a> {
    workspace: &'a Workspace,
    options: &'a Options,
    batch: Batch<'a>,
    /// The slots that the pipelines checked so far would take in an empty registry.
    slots: Vec<Slot>,
}

impl Checker<'_> {
    fn check(&mut self, path: &FilePath) -> Vec<Diagnostic> {
        if FileKind::of(path) == Some(FileKind::Scene) {
            let options = Options { scene: SceneChoice::File(path.clone()), ..self.options.clone() };
            return self.workspace.compile_alone(path, &[FileKind::Scene], &options).diagnostics;
        }
        let mut project = self.workspace.compile(&mut self.batch, path, DREAMSHADER_FILES);
        let pipeline = if self.options.shaders { project.pipeline(path) } else { None };
        let about_slots = pipeline.and_then(|pipeline| self.take_slots(path, &pipeline.description));
        project.diagnostics.extend(about_slots);
        project.diagnostics
    }

    fn take_slots(&mut self, path: &FilePath, pipeline: &Pipeline) -> Option<Diagnostic> {
        if pipeline.passes.iter().all(|pass| SlotKind::of(pass).is_none()) {
            return Some(codes::NO_HLSL_PASS.at(Span::default().in_file(path), "this pipeline has no HLSL pass"));
        }
        reserve(&mut self.slots, path, pipeline).err().map(|refusal| *refusal)
    }
}
