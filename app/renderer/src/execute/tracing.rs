//! Runs the instrumented programs of a pass just before the pass itself, on scratch copies of its writes.

use std::pin::Pin;
use std::rc::Rc;

use passlab_model::frame::Format;
use passlab_model::trace::record::Request;
use passlab_model::trace::{TracedPass, TracedShaders};
use wgpu::BufferUsages;

use super::Executor;
use crate::GpuError;
use crate::gpu::{Buffer, Texture, read_words};
use crate::plan::BufferId;
use crate::plan::work::{BufferSpec, DepthUse, MeshDraw, MeshJob, Op, ShaderJob};

/// Holds the number of the slot whose surface is on top.
const TAGS: BufferId = BufferId::Internal("TraceTags");

pub(crate) struct Question {
    pub request: Request,
    /// With one, the request's place is a texel of this buffer, and the question is which thread stores to it.
    pub stored: Option<BufferId>,
}

/// What the traced run of a pass left behind. Its textures are valid until the view is drawn again.
pub(crate) struct TracedRun {
    /// Resolves after the submission.
    pub record: Pin<Box<dyn Future<Output = Result<Vec<u32>, GpuError>>>>,
    pub domain: Domain,
    /// In the order of the job's writes.
    pub outputs: Vec<TracedOutput>,
}

/// The invocations of a pass.
pub(crate) enum Domain {
    Pixels([u32; 2]),
    Surfaces {
        tags: Rc<Texture>,
    },
    /// The threads that the pass asks for. More may run, to fill the last groups.
    Threads([u32; 3]),
}

pub(crate) struct TracedOutput {
    pub buffer: BufferId,
    /// Where the view starts in the texture that a compute shader stores to.
    pub corner: [u32; 2],
    pub traced: Rc<Texture>,
    /// Absent until the pass itself has run.
    pub real: Option<Rc<Texture>>,
}

impl Executor<'_> {
    /// Returns `None` if a program that the step needs was not instrumented.
    pub(super) fn trace_step(&mut self, ops: &[Op], question: &Question) -> Option<TracedRun> {
        let traced = self.inputs.project.traced.as_ref()?;
        // The Nanite mask comes after the pass's own meshes.
        let own = ops.iter().position(|op| matches!(op, Op::Shader(_) | Op::Meshes(_)))?;
        let around = [&ops[..own], &ops[own + 1..]];
        match &ops[own] {
            Op::Shader(job) => self.trace_shader(job, traced, around, question),
            Op::Meshes(job) => self.trace_meshes(job, traced, around, question.request),
            _ => None,
        }
    }

    /// Call this after the pass itself.
    pub(super) fn keep_real_outputs(&mut self, run: &mut TracedRun) {
        for output in &mut run.outputs {
            let texture = self.content(&output.buffer);
            output.real = Some(self.duplicate(&texture));
        }
    }

    fn trace_shader(
        &mut self,
        job: &ShaderJob,
        traced: &TracedPass,
        around: [&[Op]; 2],
        question: &Question,
    ) -> Option<TracedRun> {
        let (program, mut request) = (traced.programs.first()?, question.request);
        let TracedShaders::Pass(id) = program.shaders else { return None };
        let shader = self.inputs.project.shaders.get(&id)?.clone();
        let first_target = job.writes.get(shader.targets.trailing_zeros() as usize).or(job.writes.first());
        let op = Op::Shader(Box::new(ShaderJob { id, shader, ..job.clone() }));
        let buffer = self.record_buffer(request);
        let mut outputs = self.run_on_copies(&op, around, &job.writes, &buffer);
        let domain = if job.threads.is_some() {
            for (output, _) in outputs.iter_mut().zip(job.writes_built_in).filter(|(_, is_built_in)| *is_built_in) {
                output.corner = self.view_rect(output.traced.kind.size).map_or([0; 2], |rect| rect.corner.into());
            }
            if let Some(index) = outputs.iter().position(|output| Some(&output.buffer) == question.stored.as_ref()) {
                let ([x, y, _], [left, top]) = (request.at, outputs[index].corner);
                request.at = [x + left, y + top, 0];
                request.store = program.first_store_to(index as u8).unwrap_or(0);
            }
            Domain::Threads(job.uniforms.dispatch_size.truncate().into())
        } else {
            let size = outputs.iter().find(|output| Some(&output.buffer) == first_target)?.traced.kind.size;
            let ([x, y, z], corner) = (request.at, self.drawn_corner(job, size));
            request.at = [x.saturating_add(corner.x), y.saturating_add(corner.y), z];
            Domain::Pixels(size)
        };
        Some(self.finish_run(buffer, request, domain, outputs))
    }

    /// One run finds the surface on top and records it. Another, which records nothing, blends as the pass does.
    fn trace_meshes(
        &mut self,
        job: &MeshJob,
        traced: &TracedPass,
        around: [&[Op]; 2],
        request: Request,
    ) -> Option<TracedRun> {
        let instrumented =
            |job: &MeshJob| job.draws.iter().map(|draw| traced_draw(draw, traced)).collect::<Option<Vec<_>>>();
        let draws = instrumented(job)?;
        // Blended surfaces are drawn by several jobs.
        let later = around[1].iter().filter_map(Op::meshes).filter(|later| later.kind == job.kind);
        let all = draws.iter().cloned().chain(later.filter_map(instrumented).flatten()).collect();
        let targets: Vec<_> = job.targets.iter().flatten().cloned().collect();
        let own_depth = if let DepthUse::Write(depth) = &job.depth { Some(depth) } else { None };
        let size = self.specs.get(targets.first().or(own_depth)?)?.size;
        self.define(&TAGS, BufferSpec::new(Format::R32F, size));
        let tagging = MeshJob::new(all, &[TAGS], job.depth.clone());
        let buffer = self.record_buffer(request);
        self.run_on_copies(&Op::Meshes(tagging), [&[], &[]], &[], &buffer);
        let domain = Domain::Surfaces { tags: self.content(&TAGS) };

        let blended = MeshJob { draws, targets: job.targets.clone(), depth: job.depth.clone(), ..*job };
        // A header of zeros asks for no slots and no tags.
        let unused = self.record_buffer(Request { slots: 0, ..request });
        let outputs = self.run_on_copies(&Op::Meshes(blended), around, &targets, &unused);
        let mut run = self.finish_run(buffer, Request { tags: true, ..request }, domain, outputs);
        // Both buffers must outlive the submission.
        run.record = Box::pin(async move { (run.record.await, unused).0 });
        Some(run)
    }

    fn record_buffer(&self, request: Request) -> Rc<Buffer> {
        let bytes = request.words() * size_of::<u32>();
        self.recorder.resources.device.buffer("Trace", bytes as u64, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    }

    /// Runs the step with `op` between its other ops, and returns what that made of the `wanted` buffers.
    fn run_on_copies(
        &mut self,
        op: &Op,
        [before, after]: [&[Op]; 2],
        wanted: &[BufferId],
        record: &Rc<Buffer>,
    ) -> Vec<TracedOutput> {
        let writes: Vec<_> = self.step.writes.iter().map(|write| write.buffer.clone()).collect();
        self.trace_record = Some(record.clone());
        let copies = self.trial(before.iter().chain([op]).chain(after), &writes, self.conditions);
        self.trace_record = None;
        let output = |buffer: &BufferId| {
            let traced = copies[writes.iter().position(|write| write == buffer)?].clone();
            Some(TracedOutput { buffer: buffer.clone(), corner: [0; 2], traced, real: None })
        };
        wanted.iter().filter_map(output).collect()
    }

    /// The header is uploaded before the submission, so it can be written after the runs were recorded.
    fn finish_run(
        &mut self,
        buffer: Rc<Buffer>,
        request: Request,
        domain: Domain,
        outputs: Vec<TracedOutput>,
    ) -> TracedRun {
        self.recorder.resources.device.write(&buffer, 0, &request.header());
        TracedRun { record: Box::pin(read_words(&mut self.recorder, buffer)), domain, outputs }
    }
}

fn traced_draw(draw: &MeshDraw, traced: &TracedPass) -> Option<MeshDraw> {
    traced.programs.iter().find_map(|traced| match &traced.shaders {
        TracedShaders::Mesh { material, program } => draw.with_variant(material, *program),
        TracedShaders::Pass(_) => None,
    })
}
