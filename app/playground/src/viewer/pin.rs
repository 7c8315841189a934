//! The pinned pixel: which step of the frame is traced there, and what the engine found.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use leptos::prelude::*;
use passlab_model::compiled::PassProgram;
use passlab_model::pipeline::{Pass, PassKind};
use passlab_model::shader::Source;
use passlab_model::source::{Files, stem};
use passlab_renderer::inspect::Rect;
use passlab_renderer::plan::{BufferId, Plan, Step, StepId};
use passlab_renderer::trace::Traced;
use passlab_renderer::{Capture, NonFinite};

use super::{Tab, Viewer};

/// A pixel's history has the last of its steps, as each costs a copy of the buffer.
const MAX_HISTORY: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    pub buffer: BufferId,
    /// In the buffer's UV, since `SceneColor` changes its size during a frame.
    pub point: Vec2,
    /// The view keeps this size while the pin lasts, so that the pixel stays the same in any window.
    pub view: [u32; 2],
    /// The step that is traced.
    pub step: Option<StepId>,
    /// For a compute pass, in place of the thread that stored to the texel.
    pub thread: Option<[u32; 3]>,
}

impl Pin {
    pub fn texel_in(&self, size: [u32; 2]) -> [u32; 2] {
        let size = UVec2::from(size);
        (self.point * size.as_vec2()).as_uvec2().min(size - 1).into()
    }
}

pub fn middle_of(texel: [u32; 2], size: [u32; 2]) -> Vec2 {
    (UVec2::from(texel).as_vec2() + 0.5) / UVec2::from(size).as_vec2()
}

/// What to trace.
#[derive(Clone, Debug, PartialEq)]
pub enum Invocation {
    Pixel([u32; 2]),
    Thread([u32; 3]),
    /// The thread that stores to this texel.
    WriterOf(BufferId, [u32; 2]),
}

/// The last trace, or why there is none.
pub struct Recording {
    pub step: StepId,
    pub invocation: Invocation,
    pub at: [u32; 3],
    pub outcome: Result<Traced, String>,
    /// The text that its places refer to.
    pub files: Arc<Files>,
}

/// The pinned texel after a step that writes its buffer.
#[derive(Clone, Debug)]
pub struct Written {
    pub step: StepId,
    pub texel: [u32; 2],
    pub values: Vec<f32>,
}

impl Viewer {
    /// The buffer that is shown, and the last code that wrote it.
    fn shown_code(self) -> Option<(BufferId, Option<StepId>)> {
        let plan = self.seen.plan.get();
        let Capture { mut buffer, after } =
            self.inspection.get().map_or(Capture { buffer: BufferId::SCENE_COLOR, after: None }, |it| it.capture);
        if buffer == BufferId::WATCH {
            buffer = plan.step(after.as_ref()?)?.writes.first()?.buffer.clone();
        }
        let buffer = buffer.present();
        // Another click in the same buffer stays in the pass that the user chose.
        let chosen = self.pin.get().filter(|pin| pin.buffer == buffer && after.is_none()).and_then(|pin| pin.step);
        let chosen = chosen.filter(|step| plan.step(step).is_some_and(|step| writes(step, &buffer)));
        let end = after.and_then(|after| plan.steps.iter().position(|step| step.id == after)).map(|index| index + 1);
        let step = chosen.or_else(|| self.last_code(&plan, &buffer, end));
        Some((buffer, step))
    }

    /// Call it when the user may be about to pin a pixel.
    pub fn expect_pin(self) {
        if !self.app.embedded && self.pin.read_untracked().is_none() && self.seen.stall.read_untracked().is_none() {
            self.likely_pin.set(untrack(|| self.shown_code()).and_then(|(_, step)| step));
        }
    }

    /// Pins what is shown at this viewport UV, and traces the last code that wrote it.
    pub fn pin_at(self, point: Vec2) -> Option<()> {
        let ((buffer, step), size) = (self.shown_code()?, self.shown_size());
        let texel = self.style().lens.texel_at(Rect { origin: Vec2::ZERO, size: self.size.get() }, size, point)?;
        if self.pin.read().as_ref().is_some_and(|pin| pin.step != step) {
            self.forget_trace_step();
        }
        self.set_pin(buffer, middle_of(texel, size), step);
        Some(())
    }

    pub fn pin_non_finite(self, NonFinite { step, buffer, texel, .. }: NonFinite) -> Option<()> {
        let plan = self.seen.plan.get();
        let size = plan.size_after(&buffer, plan.step(&step)?)?;
        self.inspect(buffer.clone(), Some(step.clone()));
        self.forget_trace_step();
        self.set_pin(buffer, middle_of(texel, size), Some(step));
        Some(())
    }

    /// Goes on from a texel that the traced step read to the code that wrote it.
    pub fn pin_read(self, buffer: BufferId, point: Vec2) -> Option<()> {
        let (plan, reader) = (self.seen.plan.get(), self.pin.get()?.step?);
        let is_old_export = plan.step(&reader)?.reads.iter().any(|read| read.buffer == buffer && read.previous)
            && !plan.step(&reader)?.reads.iter().any(|read| read.buffer == buffer && !read.previous);
        let is_previous = is_old_export || matches!(buffer, BufferId::Previous { .. });
        if is_previous {
            self.app.notices.info(
                "That texel is from the last frame, and this trace is of the present one. Step back to see it written.",
            );
        }
        let end = plan.steps.iter().position(|step| step.id == reader).filter(|_| !is_previous);
        let after = end.and_then(|end| plan.steps[..end].iter().rfind(|step| writes(step, &buffer)));
        let buffer = buffer.present();
        self.inspect(buffer.clone(), after.map(|step| step.id.clone()));
        let step = self.last_code(&plan, &buffer, end);
        self.forget_trace_step();
        self.set_pin(buffer, point, step);
        Some(())
    }

    fn set_pin(self, buffer: BufferId, point: Vec2, step: Option<StepId>) {
        self.play(false);
        self.likely_pin.set(None);
        self.show_tab(Tab::Trace);
        self.pin.set(Some(Pin { buffer, point, view: self.seen.plan.read().output_size, step, thread: None }));
    }

    pub fn trace_in(self, step: StepId) {
        self.forget_trace_step();
        self.pin.set(self.pin.get_untracked().map(|pin| Pin { step: Some(step), thread: None, ..pin }));
    }

    /// After a rename, the pin goes on with what is left of its pass and its buffer.
    pub(super) fn mend_pin(self) -> Option<()> {
        let (pin, plan) = (self.pin.get_untracked()?, self.seen.plan.get());
        let has_buffer = plan.buffers.iter().any(|buffer| buffer.id == pin.buffer);
        self.pin.set(Some(match pin.step.as_ref().and_then(|step| plan.step(step)) {
            None if has_buffer && pin.step.is_some() => {
                Pin { step: untrack(|| self.last_code(&plan, &pin.buffer, None)).or(pin.step), ..pin }
            }
            Some(step) if !has_buffer && step.skipped.is_none() => {
                Pin { buffer: step.writes.first()?.buffer.clone(), ..pin }
            }
            _ => pin,
        }));
        Some(())
    }

    pub fn trace_thread(self, thread: [u32; 3]) {
        self.pin.set(self.pin.get_untracked().map(|pin| Pin { thread: Some(thread), ..pin }));
    }

    /// The next trace opens on its first NaN, or else at its end.
    pub fn forget_trace_step(self) {
        self.trace_step.set(None);
    }

    pub fn unpin(self) {
        self.pin.set(None);
        self.forget_trace_step();
    }

    pub fn report_trace_step(self, step: u32) {
        self.trace_step.set(Some(step));
    }

    /// In texels, of the inspected buffer or else of the picture.
    pub fn shown_size(self) -> [u32; 2] {
        self.seen.shown.get().map_or(self.seen.plan.read().output_size, |shown| shown.size).map(|side| side.max(1))
    }

    /// The last step before the index `end` that writes the buffer with code of the user's.
    fn last_code(self, plan: &Plan, buffer: &BufferId, end: Option<usize>) -> Option<StepId> {
        let steps = &plan.steps[..end.unwrap_or(plan.steps.len())];
        steps.iter().rfind(|step| writes(step, buffer) && self.has_code(&step.id)).map(|step| step.id.clone())
    }

    pub fn has_code(self, step: &StepId) -> bool {
        let is_fixed = self.with_pass(step, |_, program| *program == PassProgram::Fixed);
        step.trace_target().is_some() && is_fixed != Some(true)
    }

    pub fn with_pass<T>(self, step: &StepId, read: impl FnOnce(&Pass, &PassProgram) -> T) -> Option<T> {
        let (StepId::Pass { pipeline, name }, project) = (step, self.project()?) else { return None };
        let pipeline = project.pipeline(pipeline)?;
        let mut passes = pipeline.description.passes.iter().zip(&pipeline.programs);
        passes.find(|(pass, _)| pass.name == *name).map(|(pass, program)| read(pass, program))
    }

    pub fn is_compute(self, step: &StepId) -> bool {
        self.with_pass(step, |pass, _| matches!(pass.kind, PassKind::Compute(_))) == Some(true)
    }

    /// The pinned buffer after each step that writes it.
    pub fn history_captures(self) -> Vec<Capture> {
        let (Some(Pin { buffer, .. }), plan) = (self.pin.get(), self.seen.plan.get()) else { return Vec::new() };
        let capture = |step: &Step| Capture { buffer: buffer.clone(), after: Some(step.id.clone()) };
        let mut captures: Vec<_> = plan.writers(&buffer).rev().take(MAX_HISTORY).map(capture).collect();
        captures.reverse();
        captures
    }

    /// `None` until a frame has been planned that has the pinned step.
    pub fn invocation(self) -> Option<(StepId, Invocation)> {
        let (pin, plan) = (self.pin.get()?, self.seen.plan.get());
        let step = plan.step(pin.step.as_ref()?)?;
        // A step that does not run has no buffers, and its trace says why it did not.
        let texel =
            |buffer: Option<&BufferId>| pin.texel_in(buffer.and_then(|it| plan.size_after(it, step)).unwrap_or([1; 2]));
        let invocation = match pin.thread {
            _ if !self.is_compute(&step.id) => {
                let first =
                    step.writes.iter().map(|write| &write.buffer).find(|it| !matches!(it, BufferId::Internal(_)));
                Invocation::Pixel(texel(first))
            }
            Some(thread) => Invocation::Thread(thread),
            None => Invocation::WriterOf(pin.buffer.clone(), texel(Some(&pin.buffer))),
        };
        Some((step.id.clone(), invocation))
    }

    /// The buffer that a texture of this step's shader holds.
    pub fn buffer_behind(self, step: &StepId, source: &Source) -> Option<BufferId> {
        let own = |name: &str, previous: bool| {
            let StepId::Pass { pipeline, .. } = step else { return None };
            let buffer = BufferId::named(pipeline, name);
            if previous { buffer.previous() } else { Some(buffer) }
        };
        match source {
            Source::Scene(built_in) => Some((*built_in).into()),
            Source::Input(index) => self.with_pass(step, |pass, _| {
                pass.reads.get(usize::from(*index)).and_then(|read| own(&read.buffer, read.previous))
            })?,
            Source::Output(index) => {
                self.with_pass(step, |pass, _| own(&pass.writes.get(usize::from(*index))?.buffer, false))?
            }
            Source::Export { pipeline, buffer, .. } => {
                let project = self.project()?;
                Some(BufferId::named(&project.pipelines.iter().find(|it| stem(&it.path) == pipeline)?.path, buffer))
            }
            _ => None,
        }
    }
}

fn writes(step: &Step, buffer: &BufferId) -> bool {
    step.skipped.is_none() && step.writes_to(buffer)
}
