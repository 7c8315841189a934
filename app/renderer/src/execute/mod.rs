//! Runs a schedule on the GPU.

mod attachments;
mod batching;
mod bindings;
mod buffers;
mod memory;
mod meshes;
mod padding;
mod shaders;
mod shading;
mod tracing;
mod trials;

use std::rc::Rc;

use glam::Vec4;
use passlab_model::abi::ViewUniforms;
use passlab_model::compiled::CompiledProject;
use passlab_model::frame::{BuiltIn, Injection, ViewKind};
use passlab_model::pipeline::MAX_WRITES;
use passlab_model::scene::Condition;
use rustc_hash::FxHashMap;

pub(crate) use memory::{Inheritance, ViewMemory};
pub(crate) use tracing::{Domain, Question, TracedOutput, TracedRun};
pub(crate) use trials::{Experiment, Observation, Results, Trial};

use crate::conditions::{Conditions, JUNK_TEXEL};
use crate::draw_list::DrawList;
use crate::gpu::{Buffer, Recorder, Recording, Resources, STAMP, Slice, Stamp, Targets, Texture, formats};
use crate::lighting::Lighting;
use crate::material_instance::MaterialInstance;
use crate::plan::effect::{Draw, Input, Params};
use crate::plan::work::{Blending, BufferSpec, BufferSpecs, Export, NANITE_MASK, Op, Read, Schedule};
use crate::plan::{BufferId, Stage, Step, StepId};
use crate::prepared::{FrameInputs, PreparedProject};
use crate::view::FramePair;
use crate::world::Pose;
use crate::{DeviceLimits, DrawSettings, Frame, Image};

/// The read-only inputs of one draw of a frame.
#[derive(Clone, Copy)]
struct DrawInputs<'a> {
    project: &'a CompiledProject,
    draw_list: &'a Rc<DrawList>,
    pose: &'a Pose,
    settings: &'a DrawSettings,
    frames: &'a FramePair,
    view: &'a ViewUniforms,
    limits: &'a DeviceLimits,
}

struct Executor<'a> {
    recorder: Recorder<'a>,
    memory: &'a mut ViewMemory,
    inputs: DrawInputs<'a>,
    specs: BufferSpecs,
    exports: &'a [Export],
    lighting: &'a Lighting,
    shading: shading::Shading,
    geometry: meshes::Geometry,
    /// The `View` block at `BeginView`, and the one for every later point.
    view_blocks: [ViewUniforms; 2],
    /// The same two, uploaded.
    views: [Slice; 2],
    conditions: Conditions,
    padded: padding::PaddedReads,
    step: &'a Step,
    /// The buffers that have been used in this frame.
    contents: FxHashMap<BufferId, Rc<Texture>>,
    /// The built-in buffers whose stages the frame has passed so far.
    existing: Vec<BuiltIn>,
    /// Copies of the buffers that the current step both reads and writes.
    snapshots: Vec<(BufferId, Rc<Texture>)>,
    /// A texel of the `Clear` value for each export that was read before it was published.
    unpublished: FxHashMap<BufferId, Rc<Texture>>,
    /// The material parameters that have been uploaded, by material instance and block size.
    parameters: FxHashMap<(*const MaterialInstance, u32), Slice>,
    /// The buffer that an instrumented shader writes, while one runs.
    trace_record: Option<Rc<Buffer>>,
}

pub(crate) fn record(
    resources: &mut Resources,
    memory: &mut ViewMemory,
    prepared: &PreparedProject,
    frame_inputs: &FrameInputs,
    schedule: &Rc<Schedule>,
    settings: &DrawSettings,
    experiment: Option<&Experiment>,
) -> (Frame, Recording, Option<Results>) {
    let Schedule { plan, ops, final_ops, specs, exports, stencils, lighting } = &**schedule;
    let (PreparedProject { project, draw_list, limits, .. }, FrameInputs { frames, view, pose }) =
        (prepared, frame_inputs);
    let inputs = DrawInputs { project, draw_list, pose, settings, frames, view, limits };
    memory.begin_draw();
    // Trials add render passes, so the batches of such a draw fit no other.
    memory.batchings.begin_draw(experiment.is_none().then_some(schedule));
    let conditions = settings.conditions_in(&project.scene);
    let mut specs = specs.clone();
    for (id, spec) in specs.iter_mut().filter(|(_, spec)| spec.is_uncleared) {
        if conditions.contains(&Condition::Garbage) || experiment.is_some_and(|it| it.junk_buffers.contains(id)) {
            spec.clear = JUNK_TEXEL;
        }
    }
    let mut running = experiment.map(|experiment| trials::Running::new(experiment, plan, &resources.device));
    for export in exports.iter().filter(|export| export.running) {
        memory.exports.entry(export.id.clone()).or_default().running = true;
    }
    let early_view = frames.now.early_uniforms(frames.cut);
    let mut executor = Executor {
        geometry: meshes::prepare(resources, memory, inputs, stencils),
        shading: shading::prepare(resources, memory, inputs, lighting),
        views: [resources.uniform(&early_view), resources.uniform(view)],
        view_blocks: [early_view, *view],
        conditions: Conditions::new(conditions),
        padded: Default::default(),
        recorder: Recorder::new(resources),
        memory,
        inputs,
        specs,
        exports,
        lighting,
        step: &plan.steps[0],
        contents: FxHashMap::default(),
        existing: Vec::new(),
        snapshots: Vec::new(),
        unpublished: FxHashMap::default(),
        parameters: FxHashMap::default(),
        trace_record: None,
    };
    let Recorder { resources: Resources { profiler, device, .. }, encoder, .. } = &mut executor.recorder;
    profiler.begin(device, encoder, plan.steps.len(), settings.measure);

    let mut captures = vec![None; settings.captures.len()];
    for (index, (step, ops)) in plan.steps.iter().zip(ops).enumerate() {
        executor.step(index, step, ops, running.as_mut());
        executor.capture(Some(&step.id), &mut captures);
    }
    final_ops.iter().for_each(|op| executor.op(op));
    executor.complete_histories();
    executor.capture(None, &mut captures);
    let picture = Image::new(executor.content(&BufferId::SCENE_COLOR), &BufferId::SCENE_COLOR);

    let Recorder { resources: Resources { profiler, device, .. }, encoder, .. } = &mut executor.recorder;
    let feedback = profiler.end(device, encoder, &plan.steps);
    let results = running.map(|running| running.finish(&mut executor));
    let recording = executor.recorder.finish();
    memory.end_draw(draw_list);
    resources.groups.end_draw(&resources.device);
    (Frame { plan: plan.clone(), picture, captures, view: *view, feedback }, recording, results)
}

impl<'a> Executor<'a> {
    fn step(&mut self, index: usize, step: &'a Step, ops: &[Op], running: Option<&mut trials::Running>) {
        self.step = step;
        self.recorder.resources.profiler.step = step.skipped.is_none().then_some(index);
        if step.id == StepId::Stage(Stage::DepthPrepass) {
            self.memory.exports.values_mut().for_each(|export| export.at_prepass = export.latest());
        }
        // Labels are left out in a browser, which would decode each of them in every frame.
        if !ops.is_empty() && cfg!(not(target_family = "wasm")) {
            self.recorder.label = Some(step.id.to_string());
        }
        match running {
            Some(running) if step.skipped.is_none() => self.try_step(ops, running),
            _ => self.run(ops.iter()),
        }
        if let StepId::Stage(stage) = step.id {
            self.existing.extend(stage.creates());
        }
        self.recorder.resources.profiler.step = None;
        let DrawSettings { measure, scan, .. } = *self.inputs.settings;
        if measure && scan && step.skipped.is_none() && step.id.trace_target().is_some() {
            self.scan(index);
        }
    }

    /// A step's targets come first among its writes. Only floats can hold a NaN.
    fn scan(&mut self, index: usize) {
        for (position, write) in self.step.writes.iter().enumerate().take(MAX_WRITES) {
            let is_users = !matches!(write.buffer, BufferId::Internal(_));
            let holds_floats = |texture: &&Rc<Texture>| !formats::has_byte_channels(texture.kind.backing);
            if let (true, Some(texture)) = (is_users, self.contents.get(&write.buffer).filter(holds_floats)) {
                self.recorder.scan(index, position, texture);
            }
        }
    }

    fn run<'o>(&mut self, ops: impl Iterator<Item = &'o Op>) {
        ops.for_each(|op| self.op(op));
        self.drop_snapshots();
        self.drop_padded_reads();
    }

    fn op(&mut self, op: &Op) {
        match op {
            Op::Define(id, spec) => self.define(id, *spec),
            Op::Effect(draw) => self.effect(draw),
            Op::Lighting(shader) => self.light_scene(*shader),
            Op::Shader(job) => self.shader(job),
            Op::Meshes(job) => self.meshes(job),
            Op::Clear(id, value) => {
                let texture = self.attach(id).texture;
                self.recorder.clear(&texture, *value);
            }
            Op::Copy(from, to) => {
                self.snapshot_if_read(to, false);
                let (from, to) = (self.read(from), self.attach(to).texture);
                self.recorder.copy(&from, &to);
            }
            Op::Stamp { target, blending, value, test_scene } => self.stamp(target, *blending, *value, *test_scene),
            Op::Publish(id) => self.publish(id),
        }
    }

    fn view_index(&self) -> usize {
        usize::from(self.step.point != Injection::BeginView)
    }

    fn view(&self) -> Slice {
        self.views[self.view_index()].clone()
    }

    fn has_history(&self) -> bool {
        self.inputs.project.scene.view.kind != ViewKind::Thumbnail
    }

    fn effect(&mut self, draw: &Draw) {
        for target in &draw.targets {
            if draw.inputs.iter().any(|input| matches!(input, Input::Buffer(id) if *id == target.buffer)) {
                self.snapshot(&target.buffer, true);
            }
            let storage = draw.program.is_compute() || self.specs.get(&target.buffer).is_some_and(|spec| spec.storage);
            self.define(&target.buffer, BufferSpec { storage, ..target.spec() });
        }
        let inputs: Vec<_> = (draw.inputs.iter())
            .map(|input| match input {
                Input::Buffer(id) => self.read(&Read::now(id.clone())),
                Input::Previous(id) => self.previous(id, self.inputs.frames.cut),
            })
            .collect();
        let colors = std::array::from_fn(|location| Some(self.attach(&draw.targets.get(location)?.buffer)));
        let view = self.view();
        self.recorder.program(draw.program, &inputs, &draw.params, Some(&view), &Targets::colors(colors));
        self.drop_snapshots();
    }

    fn stamp(&mut self, target: &BufferId, blending: Blending, value: Vec4, test_scene: bool) {
        let inputs = [NANITE_MASK, BuiltIn::CustomDepth.into(), BuiltIn::SceneDepth.into()].map(|id| self.content(&id));
        for group in self.group(&[Some(target.clone())], blending, &[]) {
            self.draw_on(&group, |this, targets| {
                let formats = targets.colors.iter().flatten().map(|color| color.texture.kind.format);
                let value = formats.fold(value, |value, format| value.map(|it| formats::within_range(it, format)));
                let params = Params::of(Stamp { value: value.into(), test_scene: test_scene.into() });
                this.recorder.program(&STAMP, &inputs, &params, None, &targets)
            });
        }
    }

    fn capture(&mut self, after: Option<&StepId>, images: &mut [Option<Image>]) {
        for (capture, image) in self.inputs.settings.captures.iter().zip(images) {
            if capture.after.as_ref() != after {
                continue;
            }
            if let BufferId::Previous { .. } = capture.buffer {
                let buffer = capture.buffer.present();
                let has_history = self.specs.get(&buffer).is_some_and(|spec| spec.history);
                *image = has_history.then(|| Image::new(self.previous(&buffer, false), &buffer));
            } else if self.exists(&capture.buffer) {
                let texture = self.content(&capture.buffer);
                let texture = if after.is_some() { self.duplicate(&texture) } else { texture };
                *image = Some(Image::new(texture, &capture.buffer));
            }
        }
    }
}
