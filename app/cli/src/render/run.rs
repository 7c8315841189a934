//! Draws the frames of a run, and saves, compares and prints what was asked for.

use std::collections::BTreeSet;

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};
use passlab_model::compiled::CompiledPipeline;
use passlab_model::number::nine_digits;
use passlab_model::verify::Finding;
use passlab_renderer::inspect::Inspector;
use passlab_renderer::plan::{Plan, Skip, StepId};
use passlab_renderer::verify::{Frames, Nans, draw_finding_nans};
use passlab_renderer::{Capture, DrawSettings, Frame, Measurements, Renderer, SETTLING_FRAMES, View};

use super::compare::{self, Comparison};
use super::image_file::ImageFile;
use super::options::OutputOptions;
use super::subject::{Subject, captured};
use super::values::{self, Probe};
use crate::console;
use crate::report::Report;

pub struct Run<'a> {
    options: &'a OutputOptions,
    frames: Frames,
    /// Whether history converges in the first frame, as it does when the playground opens a paused link.
    pub settles_first: bool,
    settings: DrawSettings,
    subject: Subject,
    out: Option<ImageFile>,
    comparison: Option<Comparison>,
    /// One for each probe.
    probed: Vec<Capture>,
    inspector: Option<Inspector>,
    warnings: BTreeSet<String>,
    measurements: Vec<Measurements>,
    /// Those of the last frame.
    nans: Nans,
    /// Whether anything that was saved, compared or printed has a NaN.
    result_has_nan: bool,
}

impl<'a> Run<'a> {
    /// Checks the options, and draws nothing yet. `subject` holds unless they ask for another.
    pub fn new(
        options: &'a OutputOptions,
        pipeline: &CompiledPipeline,
        frames: Frames,
        mut settings: DrawSettings,
        subject: Subject,
    ) -> anyhow::Result<Self> {
        let subject = Subject::asked_for(options, pipeline)?.unwrap_or(subject);
        let out = options.out.clone().map(|path| ImageFile::new("--out", path)).transpose()?;
        let comparison = Comparison::new(options, out.as_ref(), frames.count - 1)?;
        let probed = options.probe.iter().map(|probe| values::buffer(&probe.buffer, pipeline));
        let probed: Vec<_> =
            probed.map(|buffer| Ok(Capture { buffer: buffer?, after: None })).collect::<anyhow::Result<_>>()?;
        settings.captures = [probed.clone(), subject.captures()].concat();
        let (inspector, warnings, measurements, nans, result_has_nan) = Default::default();
        Ok(Self {
            options,
            frames,
            settles_first: false,
            settings,
            subject,
            out,
            comparison,
            probed,
            inspector,
            warnings,
            measurements,
            nans,
            result_has_nan,
        })
    }

    /// Returns the view, which is at the last frame.
    pub fn all_frames(&mut self, renderer: &mut Renderer, report: &mut Report) -> anyhow::Result<View> {
        let (count, total) = (self.frames.count, self.frames.total());
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left")?;
        let progress = if total > 1 { ProgressBar::new(total.into()).with_style(style) } else { ProgressBar::hidden() };
        let mut view = self.frames.view();
        if self.settles_first {
            for _ in 0..SETTLING_FRAMES {
                let frame = renderer.draw(&mut view, &self.settings)?;
                if !self.wait_for(renderer, frame, &progress)?.plan.has_history() {
                    break;
                }
                view.hold();
            }
        }
        for index in 0..total - 1 {
            let frame = renderer.draw(&mut view, &self.settings)?;
            let frame = self.wait_for(renderer, frame, &progress)?;
            if index < count - 1 {
                self.save_and_compare(renderer, &frame, index, &progress, report)?;
            }
            self.frames.advance(&mut view, index + 1);
            progress.inc(1);
        }
        let frame = self.draw_last(renderer, &mut view)?;
        let frame = self.wait_for(renderer, frame, &progress)?;
        progress.finish_and_clear();
        self.print_results(renderer, &frame)?;
        self.save_and_compare(renderer, &frame, count - 1, &progress, report)?;
        Ok(view)
    }

    /// Only the last frame is searched for NaN, so that the search adds little to a run.
    fn draw_last(&mut self, renderer: &mut Renderer, view: &mut View) -> anyhow::Result<Frame> {
        let frame;
        (frame, self.nans) = pollster::block_on(draw_finding_nans(renderer, view, &self.settings))?;
        // The search would count toward the passes' times.
        Ok(if self.options.timings { renderer.draw(view, &self.settings)? } else { frame })
    }

    /// Returns the passes that made a NaN. If the last frame only inherited one, the run is repeated up to the frame
    /// that made it.
    pub fn sources_of_nan(self, renderer: &mut Renderer) -> anyhow::Result<Vec<Finding>> {
        let Nans { mut made, are_written } = self.nans;
        if made.is_empty() && (are_written || self.result_has_nan) {
            let mut view = self.frames.view();
            while made.is_empty() && view.frame() + 1 < self.frames.total() {
                made = pollster::block_on(draw_finding_nans(renderer, &mut view, &self.settings))?.1.made;
                let next = view.frame() + 1;
                self.frames.advance(&mut view, next);
            }
            if made.is_empty() {
                console::warn("the frame has a NaN that no pass made; look at the materials of the scene");
            }
        }
        made.dedup_by(|a, b| (&a.pipeline, &a.pass) == (&b.pipeline, &b.pass));
        Ok(made)
    }

    /// Waits for the frame, so that a long sequence never piles up on the GPU.
    fn wait_for(&mut self, renderer: &Renderer, mut frame: Frame, progress: &ProgressBar) -> anyhow::Result<Frame> {
        let measurements = frame.feedback.take().map(pollster::block_on).transpose()?.unwrap_or_default();
        let errors = [frame.plan.errors(), renderer.gpu().take_errors()].concat();
        if !errors.is_empty() {
            bail!("{}", errors.join("\n"));
        }
        let cut_short = measurements.out_of_budget.iter().map(|step| {
            format!("{step}: its loops ran out of their budget and were cut short; raise `loop_budget` under [view] in scene.toml")
        });
        for warning in frame.plan.all_warnings().into_iter().chain(cut_short) {
            if self.warnings.insert(warning.clone()) {
                progress.suspend(|| console::warn(warning));
            }
        }
        if self.options.timings {
            self.measurements.push(measurements);
        }
        Ok(frame)
    }

    fn save_and_compare(
        &mut self,
        renderer: &mut Renderer,
        frame: &Frame,
        index: u32,
        progress: &ProgressBar,
        report: &mut Report,
    ) -> anyhow::Result<()> {
        let is_due = |file: &ImageFile| index + 1 == self.frames.count || file.is_sequence();
        let out = self.out.as_ref().filter(|out| is_due(out));
        let comparison = self.comparison.as_ref().filter(|comparison| is_due(&comparison.reference));
        if out.is_none() && comparison.is_none() {
            return Ok(());
        }
        let exact = self.subject.exact(renderer, frame, &self.settings)?;
        self.result_has_nan |= has_nan(exact.values.as_flattened());
        let mut texels_for = |file: &ImageFile| {
            if file.is_exr || self.subject.is_finished_picture() {
                return Ok(exact.clone());
            }
            let inspector = self.inspector.get_or_insert_with(|| Inspector::new(&renderer.gpu().device));
            self.subject.visible(inspector, frame, &self.settings)
        };
        if let Some(out) = out {
            out.save(index, &texels_for(out)?)?;
        }
        if let Some(comparison) = comparison {
            let mut texels = texels_for(&comparison.reference)?;
            if !comparison.reference.is_exr {
                texels = compare::as_png(&texels, &exact);
            }
            let channels = self.subject.channels(comparison.reference.is_exr);
            progress.suspend(|| comparison.run(index, texels, channels, report))?;
        }
        Ok(())
    }

    fn print_results(&mut self, renderer: &mut Renderer, frame: &Frame) -> anyhow::Result<()> {
        if self.options.dump {
            console::print(frame.plan.to_string().trim_end());
        } else {
            idle_work(&frame.plan, &self.settings).into_iter().for_each(console::note);
        }
        for (Probe { buffer, x, y }, capture) in self.options.probe.iter().zip(&self.probed) {
            let texels = pollster::block_on(renderer.read_back(captured(frame, &self.settings, capture)?))?;
            let [width, height] = texels.size;
            let texel = texels
                .get(*x, *y)
                .with_context(|| format!("{x},{y} is outside {buffer}, which is {width}x{height}"))?;
            self.result_has_nan |= has_nan(&texel);
            console::print(format!("probe {buffer} {x} {y} {}", texel.map(|it| nine_digits(it.into())).join(" ")));
        }
        for (step, _) in self.measurements.last().iter().flat_map(|last| &last.milliseconds) {
            let all = self.measurements.iter().flat_map(|measurements| &measurements.milliseconds);
            let mut times: Vec<f32> = all.filter(|(other, _)| other == step).map(|(_, time)| *time).collect();
            times.sort_by(f32::total_cmp);
            console::print(format!("time {:9.4} ms  {step}", times[times.len() / 2]));
        }
        Ok(())
    }
}

fn has_nan(values: &[f32]) -> bool {
    values.iter().any(|value| value.is_nan())
}

/// The reasons why the pipeline may have left the picture as it was.
fn idle_work(plan: &Plan, settings: &DrawSettings) -> Vec<String> {
    let is_rendered = |path| Some(path) == settings.pipeline.as_ref();
    let runs = plan.pipelines.iter().filter(|run| is_rendered(&run.path));
    let off = runs.filter_map(|run| Some(format!("{} did not run: {}", run.name, run.off.as_ref()?)));
    let skipped = plan.steps.iter().filter_map(|step| match (&step.id, step.skipped.as_ref()?) {
        (_, Skip::PipelineOff(_)) | (StepId::Stage(_), _) => None,
        (StepId::Pass { pipeline, .. }, why) => {
            is_rendered(pipeline).then(|| format!("{} did not run: {why}", step.id))
        }
    });
    off.chain(skipped).chain(plan.notes.iter().map(ToString::to_string)).collect()
}
