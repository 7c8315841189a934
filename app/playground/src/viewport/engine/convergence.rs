//! Tells whether the history of a paused picture has caught up with the last change, and paces its settling.

use std::sync::Arc;

use leptos::prelude::*;
use passlab_model::compiled::CompiledProject;
use passlab_model::scene::Camera;
use passlab_renderer::plan::Plan;

use super::Engine;
use crate::viewer::Convergence;

/// History that keeps 95% in each frame is then within 5% of its end.
const FRAMES_TO_CONVERGE: u32 = 60;

/// The most milliseconds of settling between two frames on the canvas.
const BATCH_TIME: f32 = 120.0;

/// What history depends on, apart from time.
pub struct Look {
    project: Arc<CompiledProject>,
    plan: Arc<Plan>,
    camera: Option<Camera>,
}

impl Look {
    /// A comment, a watch or another inspected buffer changes nothing.
    fn is_like(&self, other: &Self) -> bool {
        let (a, b) = (&self.project, &other.project);
        let programs =
            |project: &CompiledProject| Vec::from_iter(project.pipelines.iter().map(|it| it.programs.clone()));
        let passes = |plan: &Plan| {
            Vec::from_iter(plan.steps.iter().filter(|it| it.id.trace_target().is_some()).map(|it| it.skipped.is_some()))
        };
        let is_same_code =
            Arc::ptr_eq(a, b) || (programs(a) == programs(b) && a.materials == b.materials && a.scene == b.scene);
        let (a, b) = (&self.plan, &other.plan);
        let is_same_plan = Arc::ptr_eq(a, b)
            || (a.pipelines == b.pipelines && a.output_size == b.output_size && passes(a) == passes(b));
        is_same_code && is_same_plan && self.camera == other.camera
    }
}

impl Engine {
    /// Draws frames that are not shown, so that a fast adapter settles in less than two seconds of animation frames.
    pub(super) fn settle_ahead(&mut self) {
        // The last hold is left to a frame of its own, since a frame knows whether it is at rest before it is drawn.
        for _ in 1..self.settling_batch.min(self.timeline.holds()) {
            if self.left_settings.is_some() {
                return;
            }
            _ = self.renderer.borrow_mut().draw(&mut self.timeline.view, &self.settings);
            self.timeline.tick(None);
        }
    }

    /// `cost` is in milliseconds, for the last batch.
    pub(super) fn pace_settling(&mut self, cost: f32) {
        self.settling_batch = match self.timeline.is_settling() {
            true if cost < BATCH_TIME / 2.0 => self.settling_batch * 2,
            true if cost < BATCH_TIME => self.settling_batch,
            true => self.settling_batch.div_ceil(2),
            false => 1,
        };
    }

    /// Call it after a draw.
    pub(super) fn publish_convergence(&mut self) {
        let (viewer, Some(drawn)) = (self.viewer, &self.drawn) else { return };
        let (project, plan) = (self.renderer.borrow().project().clone(), drawn.frame.plan.clone());
        let has_history = plan.has_history();
        let look = Look { project, plan, camera: viewer.present_camera() };
        if self.look.as_ref().is_none_or(|before| !before.is_like(&look)) {
            self.timeline.frames_unchanged = 0;
        }
        self.look = Some(look);
        if !has_history {
            self.timeline.stop_settling();
        }
        let is_behind = has_history && !viewer.playing.get() && self.timeline.frames_unchanged < FRAMES_TO_CONVERGE;
        let convergence = match self.timeline.is_settling() {
            true => Convergence::Settling,
            false if is_behind => Convergence::Behind,
            false => Convergence::Settled,
        };
        self.reporter.publish(viewer.seen.convergence, convergence);
    }
}
