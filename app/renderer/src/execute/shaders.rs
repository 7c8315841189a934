//! Fullscreen and compute passes.

use std::rc::Rc;

use glam::{UVec2, Vec4, Vec4Swizzles};
use passlab_model::abi::PassUniforms;
use passlab_model::frame::{Format, SRGB_STAND_IN};
use passlab_model::shader::Source;

use super::Executor;
use super::attachments::TargetGroup;
use super::bindings::Bindings;
use crate::conditions::ViewRect;
use crate::gpu::{Attachment, Bound, Module, Resources, Slice, Targets, Texture, TextureKind, formats};
use crate::plan::work::{Blending, ShaderJob};

impl Executor<'_> {
    pub(super) fn shader(&mut self, job: &ShaderJob) {
        let Resources { programs, device, .. } = &mut *self.recorder.resources;
        let Some(module) = programs.compiled(device, self.inputs.project, job.id, self.conditions) else {
            return;
        };
        let bindings = Bindings { material: job.material.as_deref(), reads: &job.reads, ..Bindings::default() };
        match job.groups() {
            Some(groups) => self.compute(job, &module, bindings, groups),
            None => self.fullscreen(job, &module, bindings),
        }
    }

    fn pass_uniforms(&self, job: &ShaderJob) -> PassUniforms {
        let view = self.inputs.view;
        let time = Vec4::new(view.game_time, view.delta_time, view.real_time, view.frame_number as f32);
        let placed = self.conditions.padding.map(|padding| job.placed_uniforms(padding.layout, self.max_side()));
        PassUniforms { time, ..placed.unwrap_or(job.uniforms) }
    }

    /// A write that the shader has no output for is left as it is.
    fn fullscreen(&mut self, job: &ShaderJob, module: &Module, bindings: Bindings) {
        let targets: Vec<_> = (job.writes.iter().enumerate())
            .map(|(location, id)| (module.targets >> location & 1 == 1).then(|| id.clone()))
            .collect();
        targets.iter().flatten().for_each(|id| self.snapshot_if_read(id, !module.discards));
        let uniforms = self.pass_uniforms(job);
        for group in self.group(&targets, Blending::REPLACE, &[]) {
            let pixel_scale = job.uniforms.output_size[0].xy() / UVec2::from(group.size).as_vec2();
            let block = self.recorder.resources.uniform(&PassUniforms { pixel_scale, ..uniforms });
            let bound = self.bind(module, Bindings { block: Some(&block), ..bindings });
            match self.drawn_corner(job, group.size) {
                UVec2::ZERO => {
                    self.draw_on(&group, |this, targets| this.recorder.draw_fullscreen(module, &bound, &targets))
                }
                corner => self.draw_at_corner(&group, corner, module, &bound),
            }
        }
    }

    /// The `SV_Position` at which the view starts, in a draw on targets of this size.
    pub(super) fn drawn_corner(&self, job: &ShaderJob, size: [u32; 2]) -> UVec2 {
        let size = UVec2::from(size);
        let pixel_scale = job.uniforms.output_size[0].xy() / size.as_vec2();
        let corner = (self.pass_uniforms(job).view_rect.xy().as_vec2() / pixel_scale).round().as_uvec2();
        corner.min(UVec2::splat(self.max_side()).saturating_sub(size))
    }

    /// `SV_Position` includes the view's corner only if the view is drawn there, so all of the group's targets are padded.
    fn draw_at_corner(&mut self, group: &TargetGroup, corner: UVec2, module: &Module, bound: &[Bound]) {
        let size = UVec2::from(group.size);
        let rect = ViewRect { corner, size, texture: corner + size };
        let targets = group.buffers.each_ref().map(|id| {
            let texture = self.content(id.as_ref()?);
            Some((self.pad(&texture, rect), texture))
        });
        let colors = targets.each_ref().map(|target| Some(Attachment::kept(&target.as_ref()?.0)));
        self.recorder.draw_fullscreen_from(corner.into(), module, bound, &Targets::colors(colors));
        targets.into_iter().flatten().for_each(|(copy, texture)| self.unpad(copy, rect, &texture));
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
            let mut padded = Vec::new();
            for (index, output) in outputs.iter_mut().enumerate().filter(|(index, _)| job.writes_built_in[*index]) {
                if let Some(rect) = self.view_rect(output.kind.size) {
                    let copy = self.pad(output, rect);
                    padded.push((index, rect, std::mem::replace(output, copy)));
                }
            }
            while outputs.len() < outputs_used(module) {
                outputs.push(self.filled(TextureKind::with_storage(Format::Rgba32F, [1, 1], true), [0.0; 4]));
            }
            self.with_storable(&outputs, |this, outputs| {
                this.dispatch(module, Bindings { block: Some(&block), outputs, ..bindings }, groups)
            });
            padded.into_iter().for_each(|(index, rect, texture)| self.unpad(outputs[index].clone(), rect, &texture));
        }
    }

    /// Calls `dispatch` with the outputs. WebGPU cannot store to an sRGB one, so a copy takes its place meanwhile.
    fn with_storable(&mut self, outputs: &[Rc<Texture>], dispatch: impl FnOnce(&mut Self, &[Rc<Texture>])) {
        let mut storable = outputs.to_vec();
        for output in storable.iter_mut().filter(|output| output.kind.backing.has_srgb_suffix()) {
            let stand_in = self.acquire(TextureKind::with_storage(SRGB_STAND_IN, output.kind.size, true));
            self.recorder.copy(output, &stand_in);
            *output = stand_in;
        }
        dispatch(self, &storable);
        for (stand_in, output) in storable.into_iter().zip(outputs).filter(|(used, output)| !Rc::ptr_eq(used, output)) {
            self.recorder.copy(&stand_in, output);
            self.release(stand_in);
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
