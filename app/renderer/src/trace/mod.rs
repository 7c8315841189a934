//! Records one pixel or one thread of the pass that the project was compiled to trace.

mod compare;

use std::sync::Arc;

use futures::future::join;
use passlab_model::compiled::CompiledProject;
use passlab_model::trace::record::{FIRST_EVENT_WORD, MAX_SLOT_WORDS, Record, Request};
use passlab_model::trace::{Action, Role, Step, Trace, TracedPass, TracedShaders, Tracepoint};

pub use self::compare::{Comparison, MAX_COMPARED_TEXELS};
use crate::execute::{Domain, Experiment, Question, TracedOutput, TracedRun};
use crate::gpu::{Device, read_texel};
use crate::plan::{BufferId, Plan, Skip, StepId};
use crate::{DrawError, DrawSettings, GpuError, Lender, View};

/// Most traces fit in this, and so take one draw.
const FIRST_SLOT_WORDS: u32 = 1 << 14;
/// The same for the surfaces that cover one pixel of a mesh pass.
const FIRST_SURFACES: u32 = 8;
/// The words of all slots together: 64 MiB, which is half of what every device can bind.
const MAX_RECORD_WORDS: u32 = 1 << 24;
const MAX_SURFACES: u32 = MAX_RECORD_WORDS / FIRST_SLOT_WORDS;
/// The surfaces claim their slots in no fixed order, but every draw needs as many, and as long. So the second has enough.
const DRAWS: usize = 2;

/// A trace, and how it was checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Traced {
    pub trace: Trace,
    /// Those of the program that ran, reached or not.
    pub tracepoints: Arc<[Tracepoint]>,
    /// How many surfaces of a mesh pass cover the pixel, hidden ones too. The trace is of the last that was drawn there.
    pub surfaces: Option<u32>,
    /// The pixel in each target, or the last texels that the thread wrote.
    pub comparisons: Vec<Comparison>,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum TraceError {
    #[error(transparent)]
    Draw(#[from] DrawError),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("the project was not compiled to trace a pass")]
    NoTarget,
    #[error("{0} did not run: {1}")]
    DidNotRun(StepId, String),
    #[error("{0} has no code to trace")]
    NoCode(StepId),
    #[error("{0} cannot be traced: {1}")]
    NotInstrumented(StepId, String),
    #[error("{} is outside {step}, which {extent}", place(*at))]
    Outside { step: StepId, at: [u32; 3], extent: String },
    #[error("{step} draws nothing at {}{}", place(*at), hidden(*surfaces))]
    NothingDrawn { step: StepId, at: [u32; 3], surfaces: u32 },
    #[error("{surfaces} surfaces of {step} cover {}, but the limit is {MAX_SURFACES}", place(*at))]
    TooManySurfaces { step: StepId, at: [u32; 3], surfaces: u32 },
}

/// Spells a pixel or a thread as `X,Y`, or `X,Y,Z`.
pub fn place([x, y, z]: [u32; 3]) -> String {
    if z == 0 { format!("{x},{y}") } else { format!("{x},{y},{z}") }
}

fn hidden(surfaces: u32) -> &'static str {
    if surfaces == 0 { "" } else { ": each surface there fails the depth test or is masked out" }
}

/// The step that the renderer's project was compiled to trace, in one frame of one view.
struct Subject<'a, L> {
    lender: &'a mut L,
    view: &'a mut View,
    settings: DrawSettings,
    project: Arc<CompiledProject>,
    device: Device,
}

impl<'a, L: Lender> Subject<'a, L> {
    async fn new(lender: &'a mut L, view: &'a mut View, settings: &DrawSettings) -> Result<Self, TraceError> {
        let lent = lender.lend(|renderer| (renderer.project().clone(), renderer.device().clone())).await;
        let (project, device) = lent.ok_or(TraceError::NoTarget)?;
        // A watch would add work to the step. Other captures may be all that makes a stage run.
        let mut settings = DrawSettings { measure: false, ..settings.clone() };
        settings.captures.retain(|capture| capture.buffer != BufferId::WATCH);
        Ok(Self { lender, view, settings, project, device })
    }

    async fn draw(&mut self, question: Question) -> Result<(Vec<u32>, Domain, Vec<TracedOutput>), TraceError> {
        let pass = self.project.traced.as_ref().ok_or(TraceError::NoTarget)?;
        let step = StepId::from(&pass.target);
        let experiment = Experiment { trace: Some((step.clone(), question)), ..Experiment::default() };
        let drawn = self.lender.lend(|renderer| renderer.draw_experiment(self.view, &self.settings, &experiment));
        let (frame, results) = drawn.await.ok_or(TraceError::NoTarget)??;
        let TracedRun { record, domain, outputs } = results.traced.ok_or_else(|| why_not(&step, pass, &frame.plan))?;
        // Awaiting these keeps their buffers until the GPU is done with them.
        let (observations, words) = join(results.observations, record).await;
        observations?;
        Ok((words?, domain, outputs))
    }
}

/// Draws the view's current frame again, and finds a thread of the traced compute pass that stores to this texel.
pub async fn find_writer(
    lender: &mut impl Lender,
    view: &mut View,
    settings: &DrawSettings,
    buffer: &BufferId,
    [x, y]: [u32; 2],
) -> Result<Option<[u32; 3]>, TraceError> {
    let request = Request { at: [x, y, 0], slot_words: FIRST_EVENT_WORD, ..Request::default() };
    let question = Question { request, stored: Some(buffer.clone()) };
    let (words, ..) = Subject::new(lender, view, settings).await?.draw(question).await?;
    Ok(Record(&words).writer())
}

/// Draws the view's current frame again, and traces the pixel or the thread `at`. A pixel counts from the view's corner
/// in the pass's first target. The frame itself is drawn as ever.
pub async fn trace(
    lender: &mut impl Lender,
    view: &mut View,
    settings: &DrawSettings,
    at: [u32; 3],
) -> Result<Traced, TraceError> {
    let mut subject = Subject::new(lender, view, settings).await?;
    let (project, device) = (subject.project.clone(), subject.device.clone());
    let pass = project.traced.as_ref().ok_or(TraceError::NoTarget)?;
    let step = StepId::from(&pass.target);
    let is_mesh = pass.programs.iter().any(|program| matches!(program.shaders, TracedShaders::Mesh { .. }));
    let slots = if is_mesh { FIRST_SURFACES } else { 1 };
    let mut request = Request { at, slots, slot_words: FIRST_SLOT_WORDS, ..Request::default() };
    let mut draws = 0;
    loop {
        let (words, domain, outputs) = subject.draw(Question { request, stored: None }).await?;
        let record = Record(&words);
        let surfaces = record.invocations();
        let index = match &domain {
            Domain::Threads(_) if surfaces == 0 => return Err(outside(step, at, &domain)),
            Domain::Threads(_) => Some(0),
            Domain::Pixels(size) if is_inside(at, [size[0], size[1], 1]) => Some(0),
            Domain::Surfaces { tags } if is_inside(at, [tags.kind.size[0], tags.kind.size[1], 1]) => {
                (read_texel(&device, tags, [at[0], at[1]]).await?[0] as u32).checked_sub(1)
            }
            Domain::Pixels(_) | Domain::Surfaces { .. } => return Err(outside(step, at, &domain)),
        };
        let nothing_drawn = || TraceError::NothingDrawn { step: step.clone(), at, surfaces };
        let index = index.ok_or_else(nothing_drawn)?;
        if is_mesh && surfaces > MAX_SURFACES {
            return Err(TraceError::TooManySurfaces { step, at, surfaces });
        }
        draws += 1;
        let slot = record.slot(index);
        if draws < DRAWS && slot.is_none_or(|slot| slot.is_cut) {
            request.slots = if is_mesh { surfaces.max(1) } else { 1 };
            let needed = slot.map_or(MAX_SLOT_WORDS, |slot| slot.needed_words);
            request.slot_words = needed.min(MAX_SLOT_WORDS).min(MAX_RECORD_WORDS / request.slots);
            continue;
        }
        let (slot, program) =
            slot.and_then(|slot| Some((slot, pass.programs.get(slot.program)?))).ok_or_else(nothing_drawn)?;
        let trace = Trace::replay(&program.tracepoints, slot);
        // A thread that only fills its group may still work, as in a reduction. In a pass's body it returns at once.
        if matches!(domain, Domain::Threads(size) if !is_inside(at, size)) && trace.steps.iter().all(is_input) {
            return Err(outside(step, at, &domain));
        }
        let comparisons = compare::compare(&device, &trace, &domain, &outputs, at).await?;
        return Ok(Traced {
            trace,
            tracepoints: program.tracepoints.clone(),
            surfaces: is_mesh.then_some(surfaces),
            comparisons,
        });
    }
}

fn is_inside(at: [u32; 3], size: [u32; 3]) -> bool {
    at.into_iter().zip(size).all(|(at, size)| at < size)
}

fn is_input(step: &Step) -> bool {
    matches!(step.action, Action::Variable { role: Role::Input, .. })
}

fn outside(step: StepId, at: [u32; 3], domain: &Domain) -> TraceError {
    let pixels = |[width, height]: [u32; 2]| format!("draws {width}x{height} pixels");
    let extent = match domain {
        Domain::Pixels(size) => pixels(*size),
        Domain::Surfaces { tags } => pixels(tags.kind.size),
        Domain::Threads([x, y, 1]) => format!("has {x}x{y} threads"),
        Domain::Threads([x, y, z]) => format!("has {x}x{y}x{z} threads"),
    };
    TraceError::Outside { step, at, extent }
}

/// Says why a frame had no traced run.
fn why_not(step: &StepId, pass: &TracedPass, plan: &Plan) -> TraceError {
    let pipeline =
        plan.pipelines.iter().find(|run| matches!(step, StepId::Pass { pipeline, .. } if *pipeline == run.path));
    let skipped = plan.step(step).and_then(|step| step.skipped.clone());
    match (skipped.or_else(|| pipeline?.off.clone().map(Skip::PipelineOff)), pass.failures.first()) {
        (Some(why), _) => TraceError::DidNotRun(step.clone(), why.to_string()),
        (None, Some(why)) => TraceError::NotInstrumented(step.clone(), why.clone()),
        (None, None) => TraceError::NoCode(step.clone()),
    }
}
