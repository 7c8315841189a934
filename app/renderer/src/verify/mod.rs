//! The check under Unreal's conditions: a sound pipeline gives the same buffers under each of them.
//!
//! It draws a few plain frames, in which it looks for NaN and for loops that were cut short. In the first two and the
//! last it tries each pass under each condition, with the inputs of the plain frame. The GPU says which trials differ,
//! and only those are read back and looked into.

mod compare;
mod displacement;
mod marks;
mod nan;
mod noise;
mod passes;

use std::rc::Rc;

use passlab_model::assets::Texels;
use passlab_model::scene::{Camera, Condition};
use passlab_model::verify::{Fault, Finding};

use self::compare::{Difference, Kind, Samples, Tolerance};
use self::marks::Mark;
pub use self::nan::{Nans, draw_finding_nans};
use self::passes::{CheckedPass, checked_passes};
use crate::conditions::{Conditions, Fill, Layout, Padding};
use crate::execute::{Experiment, Observation, Trial};
use crate::gpu::{self, Device, Texture, formats};
use crate::plan::{BufferId, Plan, Skip, StepId};
use crate::{Capture, DrawError, DrawSettings, Frame, GpuError, Lender, View};

/// The search for the unset variable that a result depends on builds one pipeline for each that it tries.
const MAX_VARIABLES_TRIED: usize = 16;

/// The first frame has no history, and the second takes the other branch of code that alternates.
const EARLY_FRAMES_TRIED: u32 = 2;

/// These move a rebuilt position by more than its rounding, and by far less than a pixel.
const STRETCHES: [f32; 2] = [0.9999, 1.0001];

const LAYOUTS: [(Condition, Layout); 2] = [(Condition::Padded, Layout::Exact), (Condition::Offset, Layout::Offset)];

/// The frames to check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frames {
    pub size: [u32; 2],
    /// History and motion need at least two.
    pub count: u32,
    /// How many more times the last one is drawn, with time held.
    pub settle: u32,
    pub fps: f64,
    /// The time of the first.
    pub time: f64,
    /// Replaces the scene's camera.
    pub camera: Option<Camera>,
}

impl Frames {
    /// Counts those that settle too.
    pub fn total(&self) -> u32 {
        self.count.saturating_add(self.settle)
    }

    /// A view that is at the first frame.
    pub fn view(&self) -> View {
        let mut view = View::new(self.size);
        view.set_camera(self.camera);
        view.set_delta(1.0 / self.fps);
        view.seek(self.time);
        view
    }

    /// Takes the view on to the frame with this index.
    pub fn advance(&self, view: &mut View, index: u32) {
        match index < self.count {
            true => view.advance_to(self.time + f64::from(index) / self.fps),
            false => view.hold(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// In the order of the frame.
    pub findings: Vec<Finding>,
    /// How many passes ran, and so were checked.
    pub checked: usize,
    /// The passes that did not run.
    pub skipped: Vec<(StepId, Skip)>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum VerifyError {
    #[error(transparent)]
    Draw(#[from] DrawError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("{}", .0.join("\n"))]
    BeyondDevice(Vec<String>),
    #[error("the check was cancelled")]
    Cancelled,
}

/// Checks the pipeline that `settings` names, with its values. The scene's own conditions are set aside.
pub async fn verify(lender: &mut impl Lender, settings: &DrawSettings, frames: Frames) -> Result<Verdict, VerifyError> {
    let settings =
        DrawSettings { conditions: Some(Vec::new()), captures: Vec::new(), measure: true, ..settings.clone() };
    let found = lender.lend(|renderer| (renderer.device().clone(), checked_passes(renderer.project(), &settings)));
    let (device, passes) = found.await.ok_or(VerifyError::Cancelled)?;
    let mut check = Check { lender, device, settings, view: frames.view(), faults: Vec::new() };

    let mut frame = check.plain_frame(&passes, 0).await?;
    for index in 1..frames.total() {
        if index <= EARLY_FRAMES_TRIED {
            check.try_passes(&running_passes(&passes, &frame.plan), &frame.plan).await?;
        }
        frames.advance(&mut check.view, index);
        frame = check.plain_frame(&passes, index).await?;
    }
    let plan = frame.plan;
    let skip_of = |pass: &CheckedPass| Some((pass.step.clone(), plan.step(&pass.step)?.skipped.clone()?));
    let skipped: Vec<_> = passes.iter().filter_map(skip_of).collect();
    let running = running_passes(&passes, &plan);
    check.try_passes(&running, &plan).await?;
    check.try_uncleared_buffers(&plan).await?;

    let faults = &check.faults;
    let findings = plan.steps.iter().flat_map(|step| {
        let pass = passes.iter().find(|pass| pass.step == step.id);
        faults.iter().filter(|(id, _)| *id == step.id).filter_map(move |(_, fault)| Some(pass?.finding(fault.clone())))
    });
    Ok(Verdict { findings: findings.collect(), checked: running.len(), skipped })
}

/// In the order of the frame.
fn running_passes<'p>(passes: &'p [CheckedPass], plan: &Plan) -> Vec<&'p CheckedPass> {
    let steps = plan.steps.iter().filter(|step| step.skipped.is_none());
    steps.filter_map(|step| passes.iter().find(|pass| pass.step == step.id)).collect()
}

fn placement_kind(fault: &Fault) -> Option<Kind> {
    match fault {
        Fault::Misplaced { .. } => Some(Kind::Misplaced),
        Fault::ReadsOutside { far: true, .. } => Some(Kind::ReadsFarOutside),
        Fault::ReadsOutside { far: false, .. } => Some(Kind::ReadsJustOutside),
        _ => None,
    }
}

struct Check<'l, L> {
    lender: &'l mut L,
    device: Device,
    settings: DrawSettings,
    view: View,
    faults: Vec<(StepId, Fault)>,
}

/// One draw of the current frame, once the GPU has finished it.
struct Outcome {
    frame: Frame,
    kept: Vec<Vec<Rc<Texture>>>,
    observations: Vec<Observation>,
}

impl Outcome {
    /// The first buffer in which this trial differs.
    fn difference(&self, trial: usize) -> Option<String> {
        self.observations.iter().find_map(|observation| match observation {
            Observation::Differs(index, buffer) if *index == trial => Some(buffer.name().to_owned()),
            _ => None,
        })
    }
}

/// A small mark that the write at `position` has only in the plain frame.
struct LostMark {
    mark: Mark,
    position: usize,
    buffer: String,
    plain: Texels,
    tolerance: Tolerance,
}

fn padded(layout: Layout, fill: Fill) -> Conditions {
    Conditions { padding: Some(Padding::new(layout, fill)), ..Conditions::default() }
}

fn stretched(layout: Layout, stretch: f32) -> Conditions {
    Conditions { padding: Some(Padding { layout, fill: Fill::Edge, stretch }), ..Conditions::default() }
}

fn junk(variables: usize) -> Conditions {
    Conditions { junk_variables: variables.try_into().unwrap_or(u32::MAX), ..Conditions::default() }
}

impl<L: Lender> Check<'_, L> {
    async fn draw(&mut self, experiment: Experiment) -> Result<Outcome, VerifyError> {
        let drawn = self.lender.lend(|renderer| renderer.draw_experiment(&mut self.view, &self.settings, &experiment));
        let (frame, results) = drawn.await.ok_or(VerifyError::Cancelled)??;
        Ok(Outcome { frame, kept: results.kept, observations: results.observations.await? })
    }

    async fn draw_trials(&mut self, trials: Vec<Trial>) -> Result<Outcome, VerifyError> {
        self.draw(Experiment { trials, ..Experiment::default() }).await
    }

    async fn read(&self, texture: &Texture) -> Result<Texels, VerifyError> {
        Ok(gpu::read_back(&self.device, texture).await?)
    }

    async fn plain_frame(&mut self, passes: &[CheckedPass], index: u32) -> Result<Frame, VerifyError> {
        let nan_checks = passes.iter().filter(|pass| pass.has_code).map(|pass| pass.step.clone()).collect();
        let Outcome { mut frame, observations, .. } =
            self.draw(Experiment { nan_checks, ..Default::default() }).await?;
        let errors = frame.plan.errors();
        if !errors.is_empty() {
            return Err(VerifyError::BeyondDevice(errors));
        }
        nan::sources(&observations, index).for_each(|(step, fault)| self.note_once(step, fault));
        if let Some(feedback) = frame.feedback.take() {
            feedback.await?.out_of_budget.iter().for_each(|step| self.note_once(step, Fault::LoopCutShort));
        }
        Ok(frame)
    }

    /// Keeps only the first fault of each kind for a pass.
    fn note_once(&mut self, step: &StepId, fault: Fault) {
        let kind = std::mem::discriminant(&fault);
        if !self.faults.iter().any(|(other, known)| other == step && std::mem::discriminant(known) == kind) {
            self.faults.push((step.clone(), fault));
        }
    }

    /// The most serious kind of difference that an earlier frame has shown.
    fn known_placement(&self, step: &StepId) -> Option<Kind> {
        self.faults.iter().filter(|(other, _)| other == step).find_map(|(_, fault)| placement_kind(fault))
    }

    async fn try_passes(&mut self, passes: &[&CheckedPass], plan: &Plan) -> Result<(), VerifyError> {
        let (mut trials, mut tried) = (Vec::new(), Vec::new());
        for &pass in passes {
            let is_settled = self.known_placement(&pass.step) == Some(Kind::Misplaced);
            let layouts = if pass.sees_view(plan) && !is_settled { &LAYOUTS[..] } else { &[] };
            let conditions = layouts.iter().map(|&(_, layout)| padded(layout, Fill::Loud));
            let conditions: Vec<_> =
                conditions.chain(pass.may_have_unset_variables().then(|| junk(usize::MAX))).collect();
            if !conditions.is_empty() {
                let first = trials.len();
                trials.extend([Conditions::default()].into_iter().chain(conditions).map(|it| pass.trial(it, false)));
                tried.push((pass, first..trials.len()));
            }
        }
        if trials.is_empty() {
            return Ok(());
        }
        let outcome = self.draw_trials(trials.clone()).await?;
        for (pass, range) in tried {
            if let Some(buffer) = outcome.difference(range.start) {
                self.note_once(&pass.step, Fault::Unstable { buffer });
                continue;
            }
            let differing =
                |conditions| outcome.difference(range.clone().find(|&it| trials[it].conditions == conditions)?);
            let layouts = LAYOUTS.into_iter().filter(|&(_, layout)| differing(padded(layout, Fill::Loud)).is_some());
            self.examine_placement(pass, layouts.collect()).await?;
            if let Some(buffer) = differing(junk(usize::MAX)) {
                let name = self.find_unset_variable(pass).await?;
                self.note_once(&pass.step, Fault::UnsetVariable { name, buffer });
            }
        }
        Ok(())
    }

    /// Notes the most serious difference, under the first condition that has one so serious.
    async fn examine_placement(
        &mut self,
        pass: &CheckedPass,
        layouts: Vec<(Condition, Layout)>,
    ) -> Result<(), VerifyError> {
        let mut worst: Option<(Difference, Condition, String)> = None;
        for (condition, layout) in layouts {
            let fills = [Fill::Edge, Fill::Zero, Fill::Loud, Fill::LoudFarOut].map(|fill| padded(layout, fill));
            let stretches = if layout == Layout::Offset { &STRETCHES[..] } else { &[] };
            let stretches = stretches.iter().map(|&stretch| stretched(layout, stretch));
            let nudge = (layout == Layout::Offset).then(|| padded(Layout::Nudged, Fill::Edge));
            let trials = [Conditions::default()]
                .into_iter()
                .chain(fills)
                .chain(nudge)
                .chain(stretches)
                .map(|it| pass.trial(it, true));
            let Outcome { frame, kept, .. } = self.draw_trials(trials.collect()).await?;
            let is_exact = layout.is_exact(frame.plan.output_size, self.device.limits().max_texture_dimension_2d);
            let writes = frame.plan.step(&pass.step).iter().flat_map(|step| step.writes.clone()).collect::<Vec<_>>();
            let mut lost = Vec::new();
            for (position, write) in writes.iter().enumerate() {
                let read = async |trial: usize| self.read(&kept[trial][position]).await;
                let (plain, edge, zero) = (read(0).await?, read(1).await?, read(2).await?);
                let (loud, loud_far_out, mut stretched) = (read(3).await?, read(4).await?, Vec::new());
                let nudged = if nudge.is_some() { Some(read(5).await?) } else { None };
                for trial in 1 + fills.len() + nudged.iter().len()..kept.len() {
                    stretched.push(read(trial).await?);
                }
                let samples = Samples { plain, edge, zero, loud, loud_far_out, nudged, stretched };
                let tolerance = tolerance_of(&samples.plain, &kept[0][position]);
                let judged = self.lender.lend(|_| {
                    let mark = Mark::only_in(&samples.plain, &samples.edge, tolerance.times(2.0));
                    (compare::classify(&samples, tolerance, is_exact), mark)
                });
                let (difference, mark) = judged.await.ok_or(VerifyError::Cancelled)?;
                let buffer = write.buffer.name().to_owned();
                lost.extend(mark.map(|mark| LostMark {
                    mark,
                    position,
                    buffer,
                    plain: samples.plain,
                    tolerance: tolerance.times(2.0),
                }));
                let Some(difference) = difference else { continue };
                if worst.as_ref().is_none_or(|(known, ..)| difference.kind > known.kind) {
                    worst = Some((difference, condition, write.buffer.name().to_owned()));
                }
            }
            if worst.as_ref().is_some_and(|(difference, ..)| difference.kind == Kind::Misplaced) {
                break;
            }
            if let Some(buffer) = self.find_moved_mark(pass, lost, layout).await? {
                worst = Some((Difference { kind: Kind::Misplaced, percent: 1 }, condition, buffer));
                break;
            }
        }
        if let Some((Difference { kind, percent }, condition, buffer)) = worst
            && Some(kind) > self.known_placement(&pass.step)
        {
            self.faults.retain(|(step, fault)| *step != pass.step || placement_kind(fault).is_none());
            let fault = match kind {
                Kind::Misplaced => Fault::Misplaced { condition, buffer, percent },
                _ => Fault::ReadsOutside { condition, buffer, percent, far: kind == Kind::ReadsFarOutside },
            };
            self.note_once(&pass.step, fault);
        }
        Ok(())
    }

    /// Returns the buffer of the first of these marks that is only displaced.
    async fn find_moved_mark(
        &mut self,
        pass: &CheckedPass,
        lost: Vec<LostMark>,
        layout: Layout,
    ) -> Result<Option<String>, VerifyError> {
        if lost.is_empty() {
            return Ok(None);
        }
        let Outcome { kept, .. } = self.draw_trials(vec![pass.trial(padded(Layout::Nudged, Fill::Edge), true)]).await?;
        for LostMark { mark, position, buffer, plain, tolerance } in lost {
            if mark.has_moved(&plain, &self.read(&kept[0][position]).await?, tolerance, layout == Layout::Offset) {
                return Ok(Some(buffer));
            }
        }
        Ok(None)
    }

    /// Fills one more variable in each trial. The first trial that differs has filled one that matters.
    async fn find_unset_variable(&mut self, pass: &CheckedPass) -> Result<Option<String>, VerifyError> {
        let names = pass.unset_variables();
        if names.len() <= 1 {
            return Ok(names.first().cloned());
        }
        let counts = 1..=names.len().min(MAX_VARIABLES_TRIED);
        let outcome = self.draw_trials(counts.map(|count| pass.trial(junk(count), false)).collect()).await?;
        Ok((0..names.len()).find(|&trial| outcome.difference(trial).is_some()).map(|index| names[index].clone()))
    }

    /// A buffer's first content passes from one pass to the next, so these trials are of the whole frame.
    async fn try_uncleared_buffers(&mut self, plan: &Plan) -> Result<(), VerifyError> {
        let is_own = |id: &&BufferId| matches!(id, BufferId::Declared { pipeline, .. } if Some(pipeline) == self.settings.pipeline.as_ref());
        let own: Vec<_> = plan.buffers.iter().map(|buffer| &buffer.id).filter(is_own).cloned().collect();
        let uncleared = plan.buffers.iter().filter(|buffer| buffer.is_uncleared && own.contains(&buffer.id));
        let first_users = uncleared.filter_map(|buffer| {
            let mut steps = plan.steps.iter().filter(|step| step.skipped.is_none());
            let uses = |access: &crate::plan::Access| access.buffer == buffer.id && !access.previous;
            Some((buffer.id.clone(), steps.find(|step| step.reads.iter().chain(&step.writes).any(uses))?.id.clone()))
        });
        let first_users: Vec<_> = first_users.collect();
        if first_users.is_empty() {
            return Ok(());
        }
        let compared = own.into_iter().chain([BufferId::SCENE_COLOR]);
        self.settings.captures = compared.map(|buffer| Capture { buffer, after: None }).collect();
        let mut plain = Vec::new();
        for image in self.draw(Experiment::default()).await?.frame.captures.iter().flatten() {
            plain.push(self.read(&image.texture).await?);
        }
        let all: Vec<_> = first_users.iter().map(|(buffer, _)| buffer.clone()).collect();
        if all.len() > 1 && !self.differs_with_junk(all, &plain).await? {
            return Ok(());
        }
        for (buffer, step) in first_users {
            if self.differs_with_junk(vec![buffer.clone()], &plain).await? {
                self.faults.push((step, Fault::UnclearedBuffer { buffer: buffer.name().to_owned() }));
            }
        }
        Ok(())
    }

    async fn differs_with_junk(&mut self, junk_buffers: Vec<BufferId>, plain: &[Texels]) -> Result<bool, VerifyError> {
        let Outcome { frame, .. } = self.draw(Experiment { junk_buffers, ..Experiment::default() }).await?;
        for (image, plain) in frame.captures.iter().flatten().zip(plain) {
            let texels = self.read(&image.texture).await?;
            if tolerance_of(plain, &image.texture).differences(plain, &texels).any(|differs| differs) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn tolerance_of(plain: &Texels, texture: &Texture) -> Tolerance {
    Tolerance::new(plain, formats::has_byte_channels(texture.kind.backing))
}
