//! What a frame does and why, worked out without a GPU.

mod activation;
mod buffers;
mod build;
mod dump;
pub(crate) mod effect;
pub(crate) mod fit;
mod flow;
mod ids;
mod key;
mod mesh_pass;
mod passes;
mod reasons;
pub mod saved_names;
mod stages;
#[cfg(test)]
mod tests;
mod values;
mod watch;
pub(crate) mod work;

use passlab_model::frame::{Format, Injection, Resolution};
use passlab_model::pipeline::Value;
use passlab_model::source::FilePath;

pub(crate) use buffers::scaled;
pub(crate) use build::{Request, schedule};
pub use ids::{BufferId, Stage, StepId};
pub(crate) use key::PlanKey;
pub use reasons::{Note, Off, Skip};

/// The steps of one frame. Its `Display` lists every pipeline and step as run or skipped, with the reason.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub render_size: [u32; 2],
    pub output_size: [u32; 2],
    /// Every pipeline of the project, by `Order` and then by path.
    pub pipelines: Vec<PipelineRun>,
    /// The renderer's stages, and the passes of every activated pipeline, in the order that they run.
    pub steps: Vec<Step>,
    /// The built-in buffers, the buffers of the pipelines that run, and the renderer's own that this frame uses.
    pub buffers: Vec<PlannedBuffer>,
    /// Errors for the parts of the scene that exceed the device's limits.
    pub scene_errors: Vec<String>,
    /// Faults that belong to no one step, such as an override of an unknown parameter.
    pub warnings: Vec<String>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PipelineRun {
    pub path: FilePath,
    pub name: String,
    pub weight: f32,
    /// The value of each `uniform` in this view, in declaration order.
    pub parameters: Vec<(String, Value)>,
    pub off: Option<Off>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub id: StepId,
    /// A pass's injection point. For a stage, the first point that follows it.
    pub point: Injection,
    /// All that it reads, also through helpers and materials.
    pub reads: Vec<Access>,
    pub writes: Vec<Access>,
    pub skipped: Option<Skip>,
    pub warnings: Vec<String>,
    /// For a mesh pass, how many primitives its filter selects.
    pub selected: Option<usize>,
    /// Whether it draws meshes with a material that has the watched expression.
    pub draws_watched_material: bool,
}

/// One version of a buffer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub buffer: BufferId,
    /// Last frame's content: `.Previous`, or an export that this frame has not published yet.
    pub previous: bool,
    /// How many of this frame's steps have written it; a write counts itself. 0 is its clear value.
    pub version: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlannedBuffer {
    pub id: BufferId,
    pub format: Format,
    /// The size at the end of the frame. `SceneColor` has the render size until it is upscaled.
    pub size: [u32; 2],
    pub history: bool,
    pub export: bool,
    /// It has `Clear = None`.
    pub is_uncleared: bool,
}

impl Plan {
    pub fn step(&self, id: &StepId) -> Option<&Step> {
        self.steps.iter().find(|step| step.id == *id)
    }

    /// The steps that ran and wrote the buffer.
    pub fn writers<'a>(&'a self, buffer: &'a BufferId) -> impl DoubleEndedIterator<Item = &'a Step> {
        self.steps.iter().filter(move |step| step.skipped.is_none() && step.writes_to(buffer))
    }

    pub fn size_after(&self, buffer: &BufferId, step: &Step) -> Option<[u32; 2]> {
        let is_upscaled = match step.id {
            StepId::Stage(stage) => stage >= Stage::TemporalAa,
            StepId::Pass { .. } => step.point.resolution() == Resolution::Output,
        };
        match *buffer == BufferId::SCENE_COLOR && !is_upscaled {
            true => Some(self.render_size),
            false => Some(self.buffers.iter().find(|planned| planned.id == *buffer)?.size),
        }
    }

    /// Whether a step that runs reads an earlier frame's result.
    pub fn has_history(&self) -> bool {
        self.steps.iter().any(|step| step.skipped.is_none() && step.reads.iter().any(|read| read.previous))
    }

    /// What could not run because it needs more than this device has.
    pub fn errors(&self) -> Vec<String> {
        let pipelines = self.pipelines.iter().filter_map(|run| match &run.off {
            Some(Off::BeyondDevice(why)) => Some(format!("pipeline {}: {why}", run.name)),
            _ => None,
        });
        let steps = self.steps.iter().filter_map(|step| match &step.skipped {
            Some(Skip::BeyondDevice(why)) => Some(format!("{}: {why}", step.id)),
            _ => None,
        });
        self.scene_errors.iter().cloned().chain(pipelines).chain(steps).collect()
    }

    /// Returns the plan's own warnings, and then those of the steps, each prefixed with the step's name.
    pub fn all_warnings(&self) -> Vec<String> {
        let steps = self.steps.iter().flat_map(|step| step.warnings.iter().map(|text| format!("{}: {text}", step.id)));
        self.warnings.iter().cloned().chain(steps).collect()
    }
}
