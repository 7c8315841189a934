//! `dsc render`.

mod compare;
mod image_file;
mod link;
pub mod media;
mod options;
mod posters;
mod run;
mod subject;
pub mod trace;
pub mod values;
pub mod verify;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use clap::Args;
use passlab_compiler::Compiler;
use passlab_compiler::scene::MISSING_FILE;
use passlab_model::diagnostic::{Diagnostic, Severity};

use crate::arguments::ProjectOptions;
use crate::markdown;
use crate::report::Report;
use crate::workspace::Workspace;
use link::SharedView;
use options::{FrameOptions, OutputOptions};
use run::Run;
use trace::TraceOptions;

#[derive(Args)]
pub struct Arguments {
    /// The pipeline, a Markdown page for its posters, a playground link, or - to read a link from standard input
    #[arg(value_name = "FILE.dsp|LINK")]
    file: PathBuf,
    #[command(flatten)]
    frames: FrameOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let is_link = arguments.file.to_str().is_some_and(link::is_link);
    if markdown::is_page(&arguments.file) && !is_link { posters::run(arguments) } else { render(arguments, None) }
}

fn render(arguments: &Arguments, trace: Option<&TraceOptions>) -> anyhow::Result<bool> {
    let (workspace, shared) = open(arguments)?;
    let mut report = Report::to_stderr(&workspace);
    draw(&workspace, &shared, &arguments.frames, arguments.output.clone(), trace, &mut report)?;
    Ok(report.succeeded())
}

fn draw(
    workspace: &Workspace,
    shared: &SharedView,
    frames: &FrameOptions,
    mut output: OutputOptions,
    trace: Option<&TraceOptions>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let (path, options) = (&shared.pipeline, shared.frame_options(frames.clone())?);
    let mut compiler = Compiler::new();
    let mut project = options.compile(workspace, &mut compiler, path, trace.map(|trace| trace.target(path)));
    project.diagnostics.iter_mut().for_each(Diagnostic::tolerate);
    report.accept(&project.diagnostics);
    let project = Arc::new(project);
    // A missing model or image fails the run, but the rest of the scene is still drawn.
    let can_draw = project.diagnostics.iter().all(|found| !found.is_error() || found.code == MISSING_FILE.code);
    let (Some(pipeline), true) = (project.pipeline(path), can_draw) else {
        ensure!(!report.succeeded(), "`{path}` has no pipeline to draw");
        return Ok(());
    };
    trace.map(|trace| trace.check(pipeline)).transpose()?;

    let mut settings = options.settings(pipeline)?;
    shared.apply(&mut settings, &project, pipeline)?;
    let assets = media::load(workspace, &project, &settings, report);
    // A run that is asked for nothing else saves a picture.
    if !output.asks_for_a_result() && trace.is_none() {
        output.out = Some(format!("{}.png", pipeline.description.name).into());
    }
    let mut run = Run::new(&output, pipeline, options.frames(&project.scene), settings.clone(), shared.subject()?)?;
    run.settles_first = shared.is_paused()? && !frames.counts_frames();
    let mut renderer = options.renderer()?;
    renderer.set_project(project.clone());
    renderer.set_assets(assets);
    let mut view = run.all_frames(&mut renderer, report)?;
    if let Some(trace) = trace {
        trace.print(&mut renderer, &mut view, &settings, workspace, path)?;
    }
    for finding in run.sources_of_nan(&mut renderer)? {
        let diagnostic = compiler.editor(workspace).explain(&finding, workspace.defines());
        report.add(&Diagnostic { severity: Severity::Warning, ..diagnostic });
    }
    Ok(())
}

fn open(arguments: &Arguments) -> anyhow::Result<(Workspace, SharedView)> {
    if let Some(address) = arguments.file.to_str().filter(|text| link::is_link(text)) {
        return link::open(address, &arguments.project);
    }
    let workspace = Workspace::around(Some(&arguments.file), &arguments.project)?;
    let shared = SharedView::of_file(workspace.locate(&arguments.file));
    Ok((workspace, shared))
}
