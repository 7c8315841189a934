//! The data flow of a frame: what each step reads and writes, which stages are needed, and when exports are published.
//!
//! The steps are already in their final order, and [`connect`] goes over them three times. Forwards, it collects each
//! step's reads and writes from its work and from its shaders' resources. Backwards, it skips each stage whose writes
//! no later step reads. Forwards again, it numbers the versions of each buffer: version 0 is the clear value, and every
//! write that runs adds one.
//!
//! For example, with TAA and motion blur off, and one pass that reads `SceneDepth` and `SceneColor`:
//!
//! ```text
//! Depth prepass   writes SceneDepth#1
//! Base pass       reads SceneDepth#1; writes SceneColor#1 and the G-buffer
//! Velocity pass   skipped: nothing reads what it writes
//! Lighting        reads SceneColor#1 and more; writes SceneColor#2
//! the pass        reads SceneDepth#1, SceneColor#2; writes SceneColor#3
//! ```
//!
//! If the pass also read `Velocity`, or the user inspected that buffer, the velocity pass would run.

use passlab_model::frame::{BuiltIn, Injection};
use passlab_model::shader::{ShaderId, ShadingSource, Source, Stage as ShaderStage};
use rustc_hash::{FxHashMap, FxHashSet};

use super::buffers::Buffers;
use super::build::Task;
use super::effect::Input;
use super::work::{BEFORE_TONEMAP, BufferSpec, DepthUse, Export, MeshJob, MeshJobKind, Op, Read};
use super::{Access, BufferId, Note, Request, Skip, Stage, Step, StepId};

pub(super) fn written(buffer: BufferId) -> Access {
    Access { buffer, previous: false, version: 0 }
}

/// Completes the steps, and returns the work that follows the last one.
pub(super) fn connect(request: &Request, tasks: &mut [Task], buffers: &mut Buffers) -> Vec<Op> {
    replace_tonemapper(tasks);
    let final_ops = publish(tasks, &buffers.exports);
    let mut tracer = Tracer { request, exports: &buffers.exports, published: Vec::new(), before_prepass: 0 };
    tasks.iter_mut().for_each(|task| tracer.trace(task));

    let translucency = BufferId::from(BuiltIn::Translucency);
    if !tasks.iter().any(|task| task.runs() && task.step.writes_to(&translucency)) {
        skip_stage(tasks, Stage::Composite, Skip::NothingToDraw);
    }
    let needed = cull(request, tasks);
    if let (true, Some(task)) = (needed.contains(&BEFORE_TONEMAP), stage(tasks, Stage::Tonemap)) {
        let spec = BufferSpec::new(BuiltIn::SceneColor.format(), request.context.output_size);
        let keep = [Op::Define(BEFORE_TONEMAP, spec), Op::Copy(Read::now(BuiltIn::SceneColor), BEFORE_TONEMAP)];
        task.ops.splice(0..0, keep);
    }
    number_versions(tasks);
    list_internal_buffers(tasks, buffers);
    final_ops
}

fn stage(tasks: &mut [Task], stage: Stage) -> Option<&mut Task> {
    tasks.iter_mut().find(|task| task.step.id == StepId::Stage(stage))
}

fn skip_stage(tasks: &mut [Task], which: Stage, why: Skip) {
    if let Some(task) = stage(tasks, which).filter(|task| task.runs()) {
        task.skip(why);
    }
}

fn replace_tonemapper(tasks: &mut [Task]) {
    let mut passes = tasks.iter_mut().filter(|task| {
        task.runs() && task.step.point == Injection::ReplaceTonemapper && matches!(task.step.id, StepId::Pass { .. })
    });
    let Some(first) = passes.next().map(|task| task.step.id.clone()) else { return };
    for task in passes {
        task.warn(format!("{first} has already replaced the tonemapper, so this pass reads display values"));
    }
    skip_stage(tasks, Stage::Tonemap, Skip::Replaced);
}

/// An export is published right after its last writer. If that one is skipped, what an earlier one wrote is published
/// at the end of the frame.
fn publish(tasks: &mut [Task], exports: &[Export]) -> Vec<Op> {
    let mut final_ops = Vec::new();
    for export in exports.iter().filter(|export| export.running) {
        let mut writers = tasks.iter_mut().rev().filter(|task| task.step.writes_to(&export.id));
        match writers.next() {
            Some(last) if last.runs() => last.ops.push(Op::Publish(export.id.clone())),
            _ if writers.any(|task| task.runs()) => final_ops.push(Op::Publish(export.id.clone())),
            _ => {}
        }
    }
    final_ops
}

impl Step {
    pub fn writes_to(&self, buffer: &BufferId) -> bool {
        self.writes.iter().any(|write| write.buffer == *buffer)
    }

    /// A step's reads of the internal buffers that it wrote itself are not listed, since no other step is involved.
    fn note_read(&mut self, Read { buffer, previous }: Read) {
        let own = !previous && matches!(buffer, BufferId::Internal(_)) && self.writes_to(&buffer);
        let access = Access { buffer, previous, version: 0 };
        if !own && !self.reads.contains(&access) {
            self.reads.push(access);
        }
    }

    fn note_write(&mut self, buffer: &BufferId) {
        if !self.writes_to(buffer) {
            self.writes.push(written(buffer.clone()));
        }
    }
}

/// Walks the frame in order, and fills in each step's reads and writes.
struct Tracer<'t> {
    request: &'t Request<'t>,
    exports: &'t [Export],
    published: Vec<BufferId>,
    /// How many exports were published before the depth prepass. Vertex stages see only those.
    before_prepass: usize,
}

impl Tracer<'_> {
    fn trace(&mut self, task: &mut Task) {
        let step = &mut task.step;
        if step.id == StepId::Stage(Stage::DepthPrepass) {
            self.before_prepass = self.published.len();
        }
        task.bound.drain(..).for_each(|read| step.note_read(read));
        for op in &task.ops {
            match op {
                Op::Effect(draw) => {
                    for input in &draw.inputs {
                        let (Input::Buffer(buffer) | Input::Previous(buffer)) = input;
                        step.note_read(Read { buffer: buffer.clone(), previous: matches!(input, Input::Previous(_)) });
                    }
                    draw.targets.iter().for_each(|target| step.note_write(&target.buffer));
                }
                Op::Lighting(shader) => {
                    self.trace_shader(*shader, step);
                    step.note_write(&BufferId::SCENE_COLOR);
                }
                Op::Shader(job) => self.trace_shader(job.id, step),
                Op::Meshes(job) => self.trace_meshes(job, step),
                Op::Stamp { test_scene: true, .. } => step.note_read(Read::now(BuiltIn::SceneDepth)),
                Op::Publish(id) => self.published.push(id.clone()),
                Op::Define(..) | Op::Clear(..) | Op::Copy(..) | Op::Stamp { .. } => {}
            }
        }
    }

    fn trace_meshes(&self, job: &MeshJob, step: &mut Step) {
        match &job.depth {
            DepthUse::None => {}
            DepthUse::Write(buffer) => step.note_write(buffer),
            DepthUse::Match(buffer) => step.note_read(Read::now(buffer.clone())),
            DepthUse::TestScene => step.note_read(Read::now(BuiltIn::SceneDepth)),
        }
        if job.kind != MeshJobKind::Silhouette {
            job.targets.iter().flatten().for_each(|target| step.note_write(target));
        }
        let mut seen = FxHashSet::default();
        for program in job.draws.chunk_by(|a, b| a.program == b.program).map(|run| run[0].program) {
            for id in [Some(program.vertex), program.pixel].into_iter().flatten().filter(|&id| seen.insert(id)) {
                self.trace_shader(id, step);
            }
        }
        // A mesh pass's shader binds the scene's depth whether or not the pass tests it.
        if matches!(job.depth, DepthUse::None | DepthUse::Write(_)) {
            step.reads.retain(|read| read.buffer != BuiltIn::SceneDepth.into());
        }
    }

    fn trace_shader(&self, id: ShaderId, step: &mut Step) {
        let Some(shader) = self.request.project.shaders.get(&id) else { return };
        let visible = if shader.stage == ShaderStage::Vertex { self.before_prepass } else { self.published.len() };
        for resource in &shader.resources {
            match &resource.source {
                Source::Scene(built_in) => step.note_read(Read::now(*built_in)),
                Source::Bloom => step.note_read(Read::now(BufferId::BLOOM)),
                Source::Shading(ShadingSource::SunShadowMap) => step.note_read(Read::now(BufferId::SHADOW_MAP)),
                Source::Shading(ShadingSource::LightShadowMap) => step.note_read(Read::now(BufferId::LIGHT_SHADOW_MAP)),
                Source::ColorBeforeTonemap => step.note_read(Read::now(BEFORE_TONEMAP)),
                Source::Export { pipeline, buffer, previous } => {
                    if let Some(Export { id, .. }) = self.exports.iter().find(|export| export.is(pipeline, buffer)) {
                        let previous = *previous || !self.published[..visible].contains(id);
                        step.note_read(Read { buffer: id.clone(), previous });
                    }
                }
                // The step has already listed its own reads and writes.
                Source::Input(_) | Source::Output(_) | Source::OutputBuffer(_) => {}
                // These are not buffers of the frame.
                Source::View
                | Source::Pass
                | Source::Mesh
                | Source::DrawRange
                | Source::Records
                | Source::Palette
                | Source::PreviousPalette
                | Source::Morphs
                | Source::MaterialParameters
                | Source::MaterialSampler { .. }
                | Source::MaterialTexture { .. }
                | Source::Black
                | Source::Sampler { .. }
                | Source::Tables(_)
                | Source::Trace
                | Source::Shading(_)
                | Source::LoopFlag => {}
            }
        }
    }
}

/// Skips the stages whose results nobody reads, and returns the buffers that are read. A pass always runs: its author
/// may write a buffer only to look at it.
fn cull(request: &Request, tasks: &mut [Task]) -> FxHashSet<BufferId> {
    let captured = request.settings.captures.iter().map(|capture| capture.buffer.clone());
    let mut needed: FxHashSet<_> = captured.chain([BufferId::SCENE_COLOR]).collect();
    for task in tasks.iter_mut().rev() {
        let is_stage = matches!(task.step.id, StepId::Stage(_));
        if is_stage && !task.step.writes.iter().any(|write| needed.contains(&write.buffer)) {
            task.step.warnings.clear();
            if task.runs() {
                task.skip(Skip::Unused);
            }
        } else if task.runs() {
            needed.extend(task.step.reads.iter().map(|read| read.buffer.clone()));
        }
    }
    needed
}

fn number_versions(tasks: &mut [Task]) {
    let mut versions: FxHashMap<BufferId, u32> = FxHashMap::default();
    for task in tasks {
        let runs = task.runs();
        for read in task.step.reads.iter_mut().filter(|read| !read.previous) {
            read.version = versions.get(&read.buffer).copied().unwrap_or(0);
        }
        for write in &mut task.step.writes {
            let version = versions.entry(write.buffer.clone()).or_default();
            *version += u32::from(runs);
            write.version = *version;
        }
    }
}

fn list_internal_buffers(tasks: &[Task], buffers: &mut Buffers) {
    let mut internal: Vec<(&BufferId, BufferSpec)> = Vec::new();
    for op in tasks.iter().flat_map(|task| &task.ops) {
        match op {
            Op::Define(id, spec) => internal.push((id, *spec)),
            Op::Effect(draw) => internal.extend(draw.targets.iter().map(|target| (&target.buffer, target.spec()))),
            Op::Lighting(_)
            | Op::Shader(_)
            | Op::Meshes(_)
            | Op::Clear(..)
            | Op::Copy(..)
            | Op::Stamp { .. }
            | Op::Publish(_) => {}
        }
    }
    for (index, (id, spec)) in internal.iter().enumerate() {
        if matches!(id, BufferId::Internal(_)) && internal[index + 1..].iter().all(|(later, _)| later != id) {
            buffers.list((*id).clone(), spec, false);
        }
    }
}

pub(super) fn unread_exports(request: &Request, tasks: &[Task], exports: &[Export]) -> Vec<Note> {
    let unread = exports.iter().filter(|export| export.running).filter_map(|export| {
        let BufferId::Declared { pipeline, name } = &export.id else { return None };
        let in_scene = request.draw_list.exports_read.iter().any(|(pipeline, buffer)| export.is(pipeline, buffer));
        let in_other_pipeline = tasks.iter().any(|Task { step, .. }| {
            matches!(&step.id, StepId::Pass { pipeline: reader, .. } if reader != pipeline)
                && step.reads.iter().any(|read| read.buffer == export.id)
        });
        (!in_scene && !in_other_pipeline)
            .then(|| Note::UnreadExport { pipeline: pipeline.clone(), buffer: name.clone() })
    });
    unread.collect()
}
