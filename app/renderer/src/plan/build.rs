//! Lays out a frame: the renderer's stages, with the passes of each injection point between them.

use std::sync::Arc;

use passlab_model::compiled::{CompiledProject, PassProgram};
use passlab_model::frame::Injection;
use passlab_model::pipeline::Pass;
use passlab_model::scene::ViewSettings;

use super::activation::{ActivatedPipeline, activate};
use super::buffers::Buffers;
use super::effect::Context;
use super::work::{Op, Read, Schedule};
use super::{Note, Off, Plan, Skip, Stage, Step, StepId, flow};
use crate::draw_list::DrawList;
use crate::lighting::Lighting;
use crate::material_instance::ImageLibrary;
use crate::{DeviceLimits, DrawSettings};

/// Each injection point in the order that it runs, with the renderer's own work before it.
const FRAME: [(&[Stage], Injection); 13] = {
    use Injection::*;
    use Stage::*;
    [
        (&[], BeginView),
        (&[DepthPrepass], BeforeBasePass),
        (&[CustomDepth, BasePass, Tangents, Velocity], AfterBasePass),
        (&[Shadows, LightShadows, Stage::Lighting], AfterOpaque),
        (&[Translucency], BeforePostProcess),
        (&[], BeforeDof),
        (&[DepthOfField], AfterDof),
        (&[], TranslucencyAfterDof),
        (&[Composite, TemporalAa, MotionBlur], AfterMotionBlur),
        (&[Bloom, Tonemap], ReplaceTonemapper),
        (&[], AfterTonemap),
        (&[Fxaa], AfterFxaa),
        (&[], EndOfView),
    ]
};

/// Every input of a plan.
pub(crate) struct Request<'a> {
    pub project: &'a CompiledProject,
    pub draw_list: &'a DrawList,
    pub images: &'a ImageLibrary,
    pub present: &'a [bool],
    pub blended: &'a [usize],
    pub settings: &'a DrawSettings,
    pub limits: &'a DeviceLimits,
    pub context: Context<'a>,
}

/// A step, with the work that it stands for.
pub(super) struct Task {
    pub step: Step,
    pub ops: Vec<Op>,
    /// The buffers that a pass binds, whether or not its code reads them.
    pub bound: Vec<Read>,
    pub notes: Vec<Note>,
}

impl Task {
    fn new(id: StepId, point: Injection) -> Self {
        let (reads, writes, warnings) = Default::default();
        let step =
            Step { id, point, reads, writes, skipped: None, warnings, selected: None, draws_watched_material: false };
        Self { step, ops: Vec::new(), bound: Vec::new(), notes: Vec::new() }
    }

    pub fn runs(&self) -> bool {
        self.step.skipped.is_none()
    }

    pub fn skip(&mut self, why: Skip) {
        self.step.skipped = Some(why);
        self.ops.clear();
    }

    pub fn warn(&mut self, warning: String) {
        if !self.step.warnings.contains(&warning) {
            self.step.warnings.push(warning);
        }
    }
}

/// One pass of one pipeline.
#[derive(Clone, Copy)]
pub(super) struct ActivePass<'a, 'p> {
    pub activated: &'p ActivatedPipeline<'a>,
    pub index: usize,
    pub pass: &'a Pass,
    pub program: &'a PassProgram,
}

impl ActivePass<'_, '_> {
    fn id(&self) -> StepId {
        StepId::pass(&self.activated.pipeline.path, &self.pass.name)
    }

    pub fn skip(&self, request: &Request) -> Option<Skip> {
        if let Some(off) = &self.activated.run.off {
            Some(Skip::PipelineOff(off.clone()))
        } else if let Some(why) = unreached(self.pass.injection, &request.context.scene.view) {
            Some(Skip::NotReached(why))
        } else if let Some(switch) = self.activated.disabling_uniform(self.pass.enabled.as_deref()) {
            Some(Skip::Disabled(switch))
        } else if request.settings.passes_off.contains(&self.id()) {
            Some(Skip::SwitchedOff)
        } else if let PassProgram::Unavailable { reason } = self.program {
            Some(Skip::Unavailable(reason.clone()))
        } else {
            None
        }
    }
}

fn unreached(point: Injection, view: &ViewSettings) -> Option<&'static str> {
    let post_process = (Injection::BeforeDof..=Injection::AfterFxaa).contains(&point);
    match point {
        _ if post_process && !view.post_process => Some("post processing is off for the view"),
        Injection::BeforePostProcess if !view.scene_resolve => Some("the view does not resolve the scene"),
        Injection::TranslucencyAfterDof if !view.separate_translucency => Some("the view has no separate translucency"),
        Injection::AfterBasePass if view.path_traced => Some("the view is path traced"),
        _ => None,
    }
}

/// Plans single steps, from what was decided for the frame as a whole.
pub(super) struct Planner<'a, 'p> {
    pub request: &'p Request<'a>,
    pub buffers: &'p Buffers,
    pub stencils: &'p [Option<u8>],
    pub lighting: &'p Lighting,
}

pub(crate) fn schedule(request: &Request) -> Schedule {
    let mut warnings: Vec<String> = request.draw_list.warnings.iter().cloned().collect();
    let mut pipelines = activate(request, &mut warnings);
    let mut buffers = Buffers::new(request, &mut pipelines);
    let active_passes = active_passes(&pipelines);
    let stencils = super::mesh_pass::stencils(request, &active_passes);
    let lighting = Lighting::new(&request.context, &request.images.assets, &mut warnings);

    let planner = Planner { request, buffers: &buffers, stencils: &stencils, lighting: &lighting };
    let mut tasks = Vec::new();
    for (stages, point) in FRAME {
        for &stage in stages {
            let mut task = Task::new(StepId::Stage(stage), point);
            planner.stage(stage, &mut task);
            tasks.push(task);
        }
        for &active in active_passes.iter().filter(|active| active.pass.injection == point) {
            let mut task = Task::new(active.id(), point);
            if let Err(why) = planner.pass(active, &mut task) {
                task.skip(why);
            }
            tasks.push(task);
        }
    }
    tasks.iter_mut().for_each(|task| planner.watch_meshes(task));
    let final_ops = flow::connect(request, &mut tasks, &mut buffers);
    let mut notes = flow::unread_exports(request, &tasks, &buffers.exports);
    notes.extend(tasks.iter_mut().flat_map(|task| task.notes.drain(..)));

    let (steps, ops) = tasks.into_iter().map(|task| (task.step, task.ops)).unzip();
    let plan = Plan {
        render_size: request.context.render_size,
        output_size: request.context.output_size,
        pipelines: pipelines.into_iter().map(|activated| activated.run).collect(),
        steps,
        buffers: buffers.listed,
        scene_errors: request.draw_list.errors.iter().cloned().collect(),
        warnings,
        notes,
    };
    Schedule {
        plan: Arc::new(plan),
        ops,
        final_ops,
        specs: buffers.specs,
        exports: buffers.exports,
        stencils,
        lighting,
    }
}

fn active_passes<'a, 'p>(pipelines: &'p [ActivatedPipeline<'a>]) -> Vec<ActivePass<'a, 'p>> {
    let activated = pipelines.iter().filter(|activated| activated.run.off != Some(Off::NotActivated));
    activated
        .flat_map(|activated| {
            let passes = activated.pipeline.description.passes.iter().zip(&activated.pipeline.programs);
            passes.enumerate().map(move |(index, (pass, program))| ActivePass { activated, index, pass, program })
        })
        .collect()
}
