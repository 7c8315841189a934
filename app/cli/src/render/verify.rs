//! `dsc verify`.

use std::sync::Arc;

use anyhow::{Context, bail};
use clap::Args;
use passlab_compiler::Compiler;
use passlab_compiler::editor::NOT_RUN;
use passlab_model::diagnostic::{Diagnostic, Severity};
use passlab_model::source::{FilePath, Span};
use passlab_renderer::plan::StepId;
use passlab_renderer::verify::{Frames, verify};
use passlab_renderer::{Gpu, Renderer};

use super::{FrameOptions, media};
use crate::arguments::Inputs;
use crate::report::Report;
use crate::verbs::PIPELINES;
use crate::workspace::Workspace;

#[derive(Args)]
#[command(mut_arg("size", |size| size.default_value("320x180")), mut_arg("frames", |frames| frames.default_value("3")))]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    frames: FrameOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let projects = Workspace::open_each(&arguments.inputs, PIPELINES)?;
    let pipelines: usize = projects.iter().map(|(_, paths)| paths.len()).sum();
    if pipelines == 0 {
        bail!("there is no .dsp file under {}", projects[0].0.root().display());
    }
    let renderer = Renderer::new(&pollster::block_on(Gpu::new())?);
    let mut verifier = Verifier { options: &arguments.frames, compiler: Compiler::new(), renderer, checked: 0 };
    let mut report = Report::to_stdout(&projects[0].0);
    for (workspace, paths) in &projects {
        report.enter(workspace);
        for path in paths {
            verifier.verify(workspace, path, &mut report).with_context(|| workspace.shown(path))?;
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
    compiler: Compiler,
    renderer: Renderer,
    /// How many passes have been checked.
    checked: usize,
}

impl Verifier<'_> {
    fn verify(&mut self, workspace: &Workspace, path: &FilePath, report: &mut Report) -> anyhow::Result<()> {
        let project = Arc::new(self.options.compile(workspace, &mut self.compiler, path));
        report.accept(&project.diagnostics);
        let can_draw = !project.diagnostics.iter().any(Diagnostic::stops_drawing);
        let (Some(pipeline), true) = (project.pipeline(path), can_draw) else { return Ok(()) };

        let settings = self.options.settings(pipeline)?;
        self.renderer.set_project(project.clone());
        self.renderer.set_assets(media::load(workspace, &project, &settings, report));
        let FrameOptions { size, frames: count, fps, .. } = *self.options;
        let frames = Frames { size, count, fps, time: 0.0, camera: None };
        let verdict = pollster::block_on(verify(&mut self.renderer, &settings, frames))?;
        let errors = self.renderer.gpu().take_errors();
        if !errors.is_empty() {
            bail!("{}", errors.join("\n"));
        }

        self.checked += verdict.checked;
        let editor = self.compiler.editor(workspace);
        verdict.findings.iter().for_each(|finding| report.add(&editor.explain(finding, workspace.defines())));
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
