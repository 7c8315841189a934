//! `dsc render`.

mod compare;
mod image_file;
mod link;
pub mod media;
mod options;
mod run;
mod subject;
pub mod trace;
mod values;
pub mod verify;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use passlab_compiler::Compiler;
use passlab_compiler::scene::MISSING_FILE;
use passlab_model::diagnostic::{Diagnostic, Severity};

use crate::arguments::ProjectOptions;
use crate::report::Report;
use crate::workspace::Workspace;
use link::SharedView;
use options::{FrameOptions, OutputOptions};
use run::Run;
use trace::TraceOptions;

#[derive(Args)]
pub struct Arguments {
    /// The pipeline, a playground link, or - to read a link from standard input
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
    render(arguments, None)
}

fn render(arguments: &Arguments, trace: Option<&TraceOptions>) -> anyhow::Result<bool> {
    let (workspace, shared) = open(arguments)?;
    let (path, options) = (&shared.pipeline, shared.frame_options(arguments.frames.clone())?);
    let mut report = Report::to_stderr(&workspace);
    let mut compiler = Compiler::new();
    let mut project = options.compile(&workspace, &mut compiler, path, trace.map(|trace| trace.target(path)));
    project.diagnostics.iter_mut().for_each(Diagnostic::tolerate);
    report.accept(&project.diagnostics);
    let project = Arc::new(project);
    // A missing model or image fails the run, but the rest of the scene is still drawn.
    let can_draw = project.diagnostics.iter().all(|found| !found.is_error() || found.code == MISSING_FILE.code);
    let (Some(pipeline), true) = (project.pipeline(path), can_draw) else { return Ok(false) };
    trace.map(|trace| trace.check(pipeline)).transpose()?;

    let mut settings = options.settings(pipeline)?;
    shared.apply(&mut settings, &project, pipeline)?;
    let assets = media::load(&workspace, &project, &settings, &mut report);
    let mut output = arguments.output.clone();
    // A run that is asked for nothing else saves a picture.
    if !output.asks_for_a_result() && trace.is_none() {
        output.out = Some(format!("{}.png", pipeline.description.name).into());
    }
    let mut run = Run::new(&output, pipeline, options.frames(&project.scene), settings.clone(), shared.subject()?)?;
    run.settles_first = shared.is_paused()? && !arguments.frames.counts_frames();
    let mut renderer = options.renderer()?;
    renderer.set_project(project.clone());
    renderer.set_assets(assets);
    let mut view = run.all_frames(&mut renderer, &mut report)?;
    if let Some(trace) = trace {
        trace.print(&mut renderer, &mut view, &settings, &workspace, path)?;
    }
    for finding in run.sources_of_nan(&mut renderer)? {
        let diagnostic = compiler.editor(&workspace).explain(&finding, workspace.defines());
        report.add(&Diagnostic { severity: Severity::Warning, ..diagnostic });
    }
    Ok(report.succeeded())
}

fn open(arguments: &Arguments) -> anyhow::Result<(Workspace, SharedView)> {
    if let Some(address) = arguments.file.to_str().filter(|text| link::is_link(text)) {
        return link::open(address, &arguments.project);
    }
    let workspace = Workspace::around(Some(&arguments.file), &arguments.project)?;
    let shared = SharedView::of_file(workspace.locate(&arguments.file));
    Ok((workspace, shared))
}
