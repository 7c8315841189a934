//! Fullscreen and compute passes.

use glam::{UVec2, Vec4, Vec4Swizzles};
use passlab_model::abi::PassUniforms;
use passlab_model::frame::Format;
use passlab_model::shader::Source;

use super::Executor;
use super::bindings::Bindings;
use crate::gpu::{Module, Resources, Slice, TextureKind, formats};
use crate::plan::work::{Blending, ShaderJob};

impl Executor<'_> {
    pub(super) fn shader(&mut self, job: &ShaderJob) {
        let Resources { programs, device, .. } = &mut *self.recorder.resources;
        let Some(module) = programs.compiled(device, self.inputs.project, job.id) else { return };
        let bindings = Bindings { material: job.material.as_deref(), reads: &job.reads, ..Bindings::default() };
        match job.groups() {
            Some(groups) => self.compute(job, &module, bindings, groups),
            None => self.fullscreen(job, &module, bindings),
        }
    }

    fn pass_uniforms(&self, job: &ShaderJob) -> PassUniforms {
        let view = self.inputs.view;
        let time = Vec4::new(view.game_time, view.delta_time, view.real_time, view.frame_number as f32);
        PassUniforms { time, ..job.uniforms }
    }

    /// A write that the shader has no output for is left as it is.
    fn fullscreen(&mut self, job: &ShaderJob, module: &Module, bindings: Bindings) {
        let targets: Vec<_> = (job.writes.iter().enumerate())
            .map(|(location, id)| (module.targets >> location & 1 == 1).then(|| id.clone()))
            .collect();
        targets.iter().flatten().for_each(|id| self.snapshot_if_read(id, !module.discards));
        let uniforms = self.pass_uniforms(job);
        for group in self.group(&targets) {
            let pixel_scale = job.uniforms.output_size[0].xy() / UVec2::from(group.size).as_vec2();
            let block = self.recorder.resources.uniform(&PassUniforms { pixel_scale, ..uniforms });
            let bound = self.bind(module, Bindings { block: Some(&block), ..bindings });
            self.draw_on(&group, Blending::REPLACE, |this, targets| {
                this.recorder.draw_fullscreen(module, &bound, &targets)
            });
        }
    }

    /// WebGPU forbids two outputs on one texture. A pass that writes a buffer twice therefore runs once for each of
    /// those outputs, with the others bound to copies.
    fn compute(&mut self, job: &ShaderJob, module: &Module, bindings: Bindings, groups: [u32; 3]) {
        job.writes.iter().for_each(|id| self.snapshot_if_read(id, false));
        let block = self.recorder.resources.uniform(&self.pass_uniforms(job));
        let earlier_writes = |index: usize| job.writes[..index].iter().filter(|id| **id == job.writes[index]).count();
        let rounds: Vec<usize> = (0..job.writes.len()).map(earlier_writes).collect();
        for round in 0..=rounds.iter().copied().max().unwrap_or(0) {
            let mut outputs: Vec<_> = (job.writes.iter().zip(&rounds))
                .map(|(id, &own_round)| {
                    let texture = self.content(id);
                    if own_round == round { texture } else { self.duplicate(&texture) }
                })
                .collect();
            while outputs.len() < outputs_used(module) {
                outputs.push(self.filled(TextureKind::with_storage(Format::Rgba32F, [1, 1], true), [0.0; 4]));
            }
            self.with_storable(&outputs, |this, outputs| {
                this.dispatch(module, Bindings { block: Some(&block), outputs, ..bindings }, groups)
            });
        }
    }

    fn dispatch(&mut self, module: &Module, bindings: Bindings, groups: [u32; 3]) {
        let mut output_buffers = Vec::new();
        for resource in &module.resources {
            if let Source::OutputBuffer(index) = resource.source {
                let texture = &bindings.outputs[usize::from(index)];
                let (size, device) = (formats::output_buffer_bytes(texture.kind.size), &self.recorder.resources.device);
                let make = || device.buffer("Output", size, wgpu::BufferUsages::STORAGE);
                let slice = Slice::whole(&self.memory.output_buffers.take(size, make));
                self.recorder.fill_output(texture, &slice);
                output_buffers.push((index, slice));
            }
        }
        let bound = self.bind(module, Bindings { output_buffers: &output_buffers, ..bindings });
        self.recorder.dispatch(module, &bound, groups);
        for (index, slice) in output_buffers {
            self.recorder.resolve_output(&slice, &bindings.outputs[usize::from(index)]);
            self.memory.output_buffers.release(&slice.size, slice.buffer);
        }
    }
}

/// Code may name more outputs than its pass has writes.
fn outputs_used(module: &Module) -> usize {
    let counts = module.resources.iter().map(|resource| match resource.source {
        Source::Output(index) | Source::OutputBuffer(index) => usize::from(index) + 1,
        _ => 0,
    });
    counts.max().unwrap_or(0)
}
