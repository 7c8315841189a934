//! `dsc verify`.

use std::sync::Arc;

use anyhow::{bail, ensure};
use clap::Args;
use passlab_compiler::Compiler;
use passlab_compiler::editor::NOT_RUN;
use passlab_model::diagnostic::{Diagnostic, Severity};
use passlab_model::source::{FilePath, Span};
use passlab_renderer::Renderer;
use passlab_renderer::plan::StepId;
use passlab_renderer::verify::verify;

use super::media;
use super::options::{FrameOptions, OutputOptions};
use super::run::Run;
use super::subject::Subject;
use crate::arguments::Inputs;
use crate::report::Report;
use crate::verbs::PIPELINES;
use crate::workspace::Workspace;
use crate::{codes, markdown};

#[derive(Args)]
#[command(mut_arg("size", |size| size.default_value("320x180")))]
#[command(mut_arg("frames", |frames| frames.default_value("3").help("Draw this many frames")))]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    frames: FrameOptions,
    #[command(flatten, next_help_heading = "For one pipeline, as in `render`")]
    output: OutputOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let projects = markdown::open_each(&arguments.inputs, PIPELINES, PIPELINES)?;
    let pipelines: usize = projects.iter().map(|(_, paths)| paths.len()).sum();
    let Arguments { frames: options, output, .. } = arguments;
    if *output != OutputOptions::default() {
        ensure!(output.asks_for_a_result(), "--buffer and --hdr choose what --out saves or --compare compares");
        ensure!(
            pipelines <= 1,
            "--out, --compare, --probe, --dump and --timings are about one pipeline, and there are {pipelines}; name one"
        );
    }
    let renderer = options.renderer()?;
    let mut verifier = Verifier { options, output, compiler: Compiler::new(), renderer, checked: 0 };
    let mut report = Report::to_stdout(&projects[0].0);
    for (workspace, paths) in &projects {
        report.enter(workspace);
        for path in paths {
            if let Err(error) = verifier.verify(workspace, path, &mut report) {
                report.add_for_file(codes::NOT_VERIFIED, &**path, error);
            }
        }
    }
    let errors = report.count(Diagnostic::is_error);
    let warnings = report.count(|diagnostic| diagnostic.severity == Severity::Warning);
    let counts =
        format!("{pipelines} source(s), {} pass(es), {errors} error(s), {warnings} warning(s)", verifier.checked);
    Ok(report.finish("verify", counts))
}

struct Verifier<'a> {
    options: &'a FrameOptions,
    output: &'a OutputOptions,
    compiler: Compiler,
    renderer: Renderer,
    /// How many passes have been checked.
    checked: usize,
}

impl Verifier<'_> {
    fn verify(&mut self, workspace: &Workspace, path: &FilePath, report: &mut Report) -> anyhow::Result<()> {
        let project = Arc::new(self.options.compile(workspace, &mut self.compiler, path, None));
        report.accept(&project.diagnostics);
        let can_draw = !project.diagnostics.iter().any(Diagnostic::stops_drawing);
        let (Some(pipeline), true) = (project.pipeline(path), can_draw) else { return Ok(()) };

        let settings = self.options.settings(pipeline)?;
        self.renderer.set_project(project.clone());
        self.renderer.set_assets(media::load(workspace, &project, &settings, report));
        let frames = self.options.frames(&project.scene);
        if self.output.asks_for_a_result() {
            let mut run = Run::new(self.output, pipeline, frames, settings.clone(), Subject::default())?;
            run.all_frames(&mut self.renderer, report)?;
        }
        let verdict = pollster::block_on(verify(&mut self.renderer, &settings, frames))?;
        let errors = self.renderer.gpu().take_errors();
        if !errors.is_empty() {
            bail!("{}", errors.join("\n"));
        }

        self.checked += verdict.checked;
        let editor = self.compiler.editor(workspace);
        if !workspace.origin(path).is_some_and(|origin| origin.is_faulty) {
            verdict.findings.iter().for_each(|finding| report.add(&editor.explain(finding, workspace.defines())));
        } else if verdict.findings.is_empty() {
            report.add_for_file(codes::FAULT_NOT_FOUND, &**path, "this example is marked `faulty`, but has no fault");
        }
        for (step, why) in &verdict.skipped {
            let pass = pipeline.description.passes.iter().find(|pass| StepId::pass(path, &pass.name) == *step);
            let (name, span) = pass.map_or(("", Span::default()), |pass| (&*pass.name, pass.span));
            report.add(
                &NOT_RUN.at(span.in_file(path), format!("pass `{name}` was not checked, as it did not run: {why}")),
            );
        }
        Ok(())
    }
}
