//! `dsc render`.

mod media;
mod options;
mod output;
mod values;
pub mod verify;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use passlab_compiler::Compiler;
use passlab_model::assets::Texels;
use passlab_model::compiled::CompiledPipeline;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::number::nine_digits;
use passlab_renderer::plan::BufferId;
use passlab_renderer::{Capture, DrawSettings, Frame, Gpu, Measurements, Renderer, View};

use crate::arguments::ProjectOptions;
use crate::report::Report;
use crate::workspace::Workspace;
use options::FrameOptions;
use output::Output;
use values::Probe;

#[derive(Args)]
pub struct Arguments {
    /// The pipeline
    #[arg(value_name = "FILE.dsp")]
    file: PathBuf,
    #[command(flatten)]
    frames: FrameOptions,
    /// Save this buffer in place of the picture
    #[arg(long, value_name = "NAME")]
    buffer: Option<String>,
    /// Save the last frame as .png or .exr; with #### or %04d in the name, every frame
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print a texel as it is at the end of the last frame
    #[arg(long, value_name = "NAME:X,Y", value_parser = values::probe)]
    probe: Vec<Probe>,
    /// List what ran in the last frame, and why the rest did not
    #[arg(long)]
    dump: bool,
    /// Print each step's median GPU time
    #[arg(long)]
    timings: bool,
    #[command(flatten)]
    project: ProjectOptions,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let workspace = Workspace::around(Some(&arguments.file), &arguments.project)?;
    let mut report = Report::to_stderr(&workspace);
    let path = workspace.locate(&arguments.file);
    let mut project = arguments.frames.compile(&workspace, &mut Compiler::new(), &path);
    project.diagnostics.iter_mut().for_each(Diagnostic::tolerate);
    let project = Arc::new(project);
    if !report.accept(&project.diagnostics) {
        return Ok(false);
    }
    let Some(pipeline) = project.pipeline(&path) else { return Ok(false) };

    let output = output_of(arguments, pipeline)?;
    let settings = settings_of(arguments, pipeline)?;
    let mut renderer = Renderer::new(&pollster::block_on(Gpu::new())?);
    renderer.set_project(project.clone());
    renderer.set_assets(media::load(&workspace, &project, &settings, &mut report));
    Run { arguments, renderer, settings, output, warnings: BTreeSet::new(), measurements: Vec::new() }.all_frames()?;
    Ok(report.succeeded())
}

/// A run that is asked for nothing else saves a picture.
fn output_of(arguments: &Arguments, pipeline: &CompiledPipeline) -> anyhow::Result<Option<Output>> {
    let prints = !arguments.probe.is_empty() || arguments.dump || arguments.timings;
    let default = (!prints).then(|| format!("{}.png", pipeline.description.name).into());
    arguments.out.clone().or(default).map(Output::new).transpose()
}

/// The captures are those of the probes, then that of `--buffer`.
fn settings_of(arguments: &Arguments, pipeline: &CompiledPipeline) -> anyhow::Result<DrawSettings> {
    let names = arguments.probe.iter().map(|probe| &probe.buffer).chain(&arguments.buffer);
    Ok(DrawSettings {
        captures: names
            .map(|name| values::buffer(name, pipeline).map(|buffer| Capture { buffer, after: None }))
            .collect::<Result<_, _>>()?,
        ..arguments.frames.settings(pipeline)?
    })
}

struct Run<'a> {
    arguments: &'a Arguments,
    renderer: Renderer,
    settings: DrawSettings,
    output: Option<Output>,
    warnings: BTreeSet<String>,
    measurements: Vec<Measurements>,
}

impl Run<'_> {
    fn all_frames(mut self) -> anyhow::Result<()> {
        let FrameOptions { frames, fps, size, .. } = self.arguments.frames;
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")?;
        let progress =
            if frames > 1 { ProgressBar::new(frames.into()).with_style(style) } else { ProgressBar::hidden() };
        let mut view = View::new(size);
        view.set_delta(1.0 / fps);
        for index in 0..frames {
            if index > 0 {
                view.advance_to(f64::from(index) / fps);
            }
            let frame = self.draw(&mut view, &progress)?;
            let is_last = index + 1 == frames;
            self.save(&frame, index, is_last)?;
            progress.inc(1);
            if is_last {
                progress.finish_and_clear();
                self.print_results(&frame)?;
            }
        }
        Ok(())
    }

    /// Waits for the frame, so that a long sequence never piles up on the GPU.
    fn draw(&mut self, view: &mut View, progress: &ProgressBar) -> anyhow::Result<Frame> {
        let mut frame = self.renderer.draw(view, &self.settings)?;
        let measurements = frame.feedback.take().map(pollster::block_on).transpose()?.unwrap_or_default();
        let errors = [frame.plan.errors(), self.renderer.gpu().take_errors()].concat();
        if !errors.is_empty() {
            bail!("{}", errors.join("\n"));
        }
        let cut_short = measurements.out_of_budget.iter().map(|step| {
            format!("{step}: its loops ran out of their budget and were cut short; raise `loop_budget` under [view] in scene.toml")
        });
        for warning in frame.plan.all_warnings().into_iter().chain(cut_short) {
            if self.warnings.insert(warning.clone()) {
                progress.suspend(|| eprintln!("dsc: warning: {warning}"));
            }
        }
        if self.arguments.timings {
            self.measurements.push(measurements);
        }
        Ok(frame)
    }

    fn save(&mut self, frame: &Frame, index: u32, is_last: bool) -> anyhow::Result<()> {
        let Some(output) = self.output.clone().filter(|output| is_last || output.is_sequence()) else { return Ok(()) };
        let capture = self.arguments.probe.len();
        let (texels, is_picture) = match self.settings.captures.get(capture) {
            Some(Capture { buffer, .. }) if *buffer != BufferId::SCENE_COLOR => (self.captured(frame, capture)?, false),
            _ => (pollster::block_on(self.renderer.read_back(&frame.picture))?, true),
        };
        output.save(index, &texels, is_picture)
    }

    fn captured(&mut self, frame: &Frame, capture: usize) -> anyhow::Result<Texels> {
        let name = self.settings.captures[capture].buffer.name();
        let image = frame.captures[capture].as_ref();
        let image = image.with_context(|| format!("the frame has no buffer {name}; --dump tells what ran and why"))?;
        Ok(pollster::block_on(self.renderer.read_back(image))?)
    }

    fn print_results(&mut self, frame: &Frame) -> anyhow::Result<()> {
        let mut stdout = std::io::stdout();
        if self.arguments.dump {
            writeln!(stdout, "{}", frame.plan.to_string().trim_end())?;
        }
        for (capture, Probe { buffer, x, y }) in self.arguments.probe.iter().enumerate() {
            let texels = self.captured(frame, capture)?;
            let [width, height] = texels.size;
            let texel = texels
                .get(*x, *y)
                .with_context(|| format!("{x},{y} is outside {buffer}, which is {width}x{height}"))?;
            writeln!(stdout, "probe {buffer} {x} {y} {}", texel.map(|value| nine_digits(value.into())).join(" "))?;
        }
        for (step, _) in self.measurements.last().iter().flat_map(|last| &last.milliseconds) {
            let all = self.measurements.iter().flat_map(|measurements| &measurements.milliseconds);
            let mut times: Vec<f32> = all.filter(|(other, _)| other == step).map(|(_, time)| *time).collect();
            times.sort_by(f32::total_cmp);
            writeln!(stdout, "time {:9.4} ms  {step}", times[times.len() / 2])?;
        }
        Ok(())
    }
}
