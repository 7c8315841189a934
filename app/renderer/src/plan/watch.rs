//! The work that fills [`BufferId::WATCH`]. It comes just before its step's own, and changes none of that step's buffers.

use passlab_model::frame::Format;
use passlab_model::pipeline::MAX_WRITES;
use passlab_model::shader::Source;
use passlab_model::watch::{UNREACHED, WatchShaders};

use super::build::{ActivePass, Planner, Task};
use super::work::{BufferSpec, DepthUse, MeshDraw, MeshJob, MeshJobKind, Op, Read, ShaderJob};
use super::{BufferId, Skip, fit};

/// The buffers that a watch writes in place of its pass's outputs.
const WATCH_OUTPUTS: [BufferId; MAX_WRITES] = [
    BufferId::WATCH,
    BufferId::Internal("WatchOutput1"),
    BufferId::Internal("WatchOutput2"),
    BufferId::Internal("WatchOutput3"),
];

const WATCH_DEPTH: BufferId = BufferId::Internal("WatchDepth");

fn watch_spec(size: [u32; 2]) -> BufferSpec {
    BufferSpec { clear: [UNREACHED.into(); 4], ..BufferSpec::new(Format::Rgba32F, size) }
}

impl Planner<'_, '_> {
    fn is_watch_captured(&self) -> bool {
        self.request.settings.captures.iter().any(|capture| capture.buffer == BufferId::WATCH)
    }

    /// Runs the watch's version of the shader on copies of the outputs.
    pub(super) fn watch_shader(&self, active: ActivePass, job: &ShaderJob, task: &mut Task) -> Result<(), Skip> {
        let (request, path) = (self.request, &active.activated.pipeline.path);
        let id = request.project.watches.iter().find_map(|watch| match &watch.shaders {
            WatchShaders::Pass { pipeline, pass, shader } if pipeline == path && *pass == active.index => Some(*shader),
            _ => None,
        });
        let (Some(id), true) = (id, self.is_watch_captured()) else { return Ok(()) };

        let writes = WATCH_OUTPUTS.into_iter().take(job.writes.len()).collect();
        let watched = ShaderJob { id, shader: self.shader(id)?, writes, ..job.clone() };
        fit::job(&watched, request).map_err(Skip::BeyondDevice)?;
        for (index, (real, copy)) in (0..).zip(job.writes.iter().zip(&watched.writes)) {
            let Some(BufferSpec { format, size, storage, srgb, .. }) =
                self.buffers.spec_at(real, active.pass.injection)
            else {
                continue;
            };
            let spec = if index == 0 { watch_spec(size) } else { BufferSpec { srgb, ..BufferSpec::new(format, size) } };
            task.ops.push(Op::Define(copy.clone(), BufferSpec { storage, ..spec }));
            if watched.shader.resources.iter().any(|resource| resource.source == Source::OutputBuffer(index)) {
                task.ops.push(Op::Copy(Read::now(real.clone()), copy.clone()));
            }
        }
        task.ops.push(Op::Shader(Box::new(watched)));
        Ok(())
    }

    /// Draws the step's surfaces that have a watched material, with the step's own depth test.
    pub(super) fn watch_meshes(&self, task: &mut Task) {
        if self.request.project.watches.is_empty() {
            return;
        }
        let jobs = || task.ops.iter().filter_map(Op::meshes).filter(|job| job.kind == MeshJobKind::Camera);
        let draws: Vec<_> = jobs().flat_map(|job| &job.draws).filter_map(|draw| self.watched_draw(draw)).collect();
        let (Some(job), false) = (jobs().next(), draws.is_empty()) else { return };
        let Some(target) = job.targets.iter().flatten().next() else { return };
        let size = self.buffers.size_at(target, task.step.point);
        let (mut ops, mut depth) = (vec![Op::Define(BufferId::WATCH, watch_spec(size))], job.depth.clone());
        if let DepthUse::Write(real) = &job.depth {
            let spec = BufferSpec::new(Format::Depth32, self.buffers.size_at(real, task.step.point));
            ops.extend([Op::Define(WATCH_DEPTH, spec), Op::Copy(Read::now(real.clone()), WATCH_DEPTH)]);
            depth = DepthUse::Write(WATCH_DEPTH);
        }
        ops.push(Op::Meshes(MeshJob::new(draws, &[BufferId::WATCH], depth)));
        task.step.draws_watched_material = true;
        if self.is_watch_captured() {
            task.ops.splice(0..0, ops);
        }
    }

    fn watched_draw(&self, draw: &MeshDraw) -> Option<MeshDraw> {
        self.request.project.watches.iter().find_map(|watch| match &watch.shaders {
            WatchShaders::Mesh { material, program } => draw.with_variant(material, *program),
            WatchShaders::Pass { .. } => None,
        })
    }
}
