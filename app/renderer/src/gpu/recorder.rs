//! Records one submission.

use std::rc::Rc;

use passlab_model::frame::Format;
use passlab_model::pipeline::MAX_WRITES;

use super::{Bound, DepthState, Module, RenderState, Resources, Texture, formats};
use crate::plan::work::Blending;

#[derive(Clone)]
pub(crate) struct Attachment {
    pub texture: Rc<Texture>,
    /// The value to clear it to, or `None` to keep its content.
    pub clear: Option<[f64; 4]>,
}

impl Attachment {
    pub fn kept(texture: &Rc<Texture>) -> Self {
        Self { texture: texture.clone(), clear: None }
    }

    pub fn cleared(texture: &Rc<Texture>, value: [f64; 4]) -> Self {
        Self { texture: texture.clone(), clear: Some(value) }
    }

    /// A browser refuses a clear value that is not finite, or a depth outside 0 to 1.
    fn clear_value(&self) -> Option<[f64; 4]> {
        let format = self.texture.kind.format;
        let (low, high) = if format == Format::Depth32 { (0.0, 1.0) } else { (f32::MIN.into(), f32::MAX.into()) };
        let finite = |channel: f64| if channel.is_nan() { 0.0 } else { channel.clamp(low, high) };
        let legal = |channel: f64| f64::from(formats::within_range(finite(channel) as f32, format));
        Some(formats::narrowed(self.clear?.map(legal), format))
    }
}

/// Colour attachments, indexed by `@location`.
pub(crate) type Attachments = [Option<Attachment>; MAX_WRITES];

/// What a render pass draws on.
#[derive(Clone)]
pub(crate) struct Targets {
    pub colors: Attachments,
    pub blending: Blending,
    /// If the pass does not write depth, its shaders may also read that texture.
    pub depth: Option<(Attachment, DepthState)>,
}

impl Targets {
    pub fn colors(colors: Attachments) -> Self {
        Self { colors, blending: Blending::REPLACE, depth: None }
    }

    /// A colour or a depth target, to be overwritten.
    pub fn only(attachment: Attachment) -> Self {
        if attachment.texture.kind.format != Format::Depth32 {
            return Self::colors([Some(attachment), None, None, None]);
        }
        let state = DepthState { compare: wgpu::CompareFunction::Always, write: true };
        Self { depth: Some((attachment, state)), ..Self::colors(Default::default()) }
    }

    pub fn size(&self) -> [u32; 2] {
        let mut all = self.colors.iter().flatten().chain(self.depth.as_ref().map(|(depth, _)| depth));
        all.next().map_or([1, 1], |attachment| attachment.texture.kind.size)
    }

    /// Bit n is set if target n holds 16-bit floats.
    pub fn halves(&self) -> u32 {
        let is_half = |color: &Option<Attachment>| color.as_ref().is_some_and(|it| it.texture.kind.format.is_half());
        self.colors.iter().rev().fold(0, |bits, color| bits << 1 | u32::from(is_half(color)))
    }

    pub fn state(&self) -> RenderState {
        let target = |Attachment { texture, .. }: &Attachment| {
            (texture.kind.backing, formats::channel_mask(texture.kind.format))
        };
        let targets = self.colors.each_ref().map(|color| color.as_ref().map(target));
        let depth = self.depth.as_ref().map(|(_, state)| *state);
        RenderState { targets, blending: self.blending, depth, cull: None, vertices: None }
    }
}

pub(crate) struct Recorder<'a> {
    pub resources: &'a mut Resources,
    pub encoder: wgpu::CommandEncoder,
    /// Names the passes that follow, in the device's messages and in GPU debuggers.
    pub label: Option<String>,
    /// Keeps temporary textures alive until the submission.
    pub borrowed: Vec<Rc<Texture>>,
}

/// Recorded commands. Submit them before the next recording is finished, because that overwrites their uniforms.
pub(crate) struct Recording {
    pub encoder: wgpu::CommandEncoder,
    _borrowed: Vec<Rc<Texture>>,
}

impl Recording {
    pub fn submit(self, queue: &wgpu::Queue) {
        queue.submit([self.encoder.finish()]);
    }
}

impl<'a> Recorder<'a> {
    pub fn new(resources: &'a mut Resources) -> Self {
        let encoder = resources.device.create_command_encoder(&Default::default());
        Self { resources, encoder, label: None, borrowed: Vec::new() }
    }

    pub fn finish(self) -> Recording {
        let Resources { device, uniforms, .. } = self.resources;
        uniforms.upload(device);
        Recording { encoder: self.encoder, _borrowed: self.borrowed }
    }

    pub fn render_pass(&mut self, targets: &Targets) -> wgpu::RenderPass<'_> {
        let store = wgpu::StoreOp::Store;
        let colors = targets.colors.each_ref().map(|color| {
            let color = color.as_ref()?;
            let clear = color.clear_value().map(|[r, g, b, a]| wgpu::Color { r, g, b, a });
            let ops = wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), store };
            Some(wgpu::RenderPassColorAttachment {
                view: &color.texture.view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })
        });
        let depth = targets.depth.as_ref().map(|(depth, state)| {
            let load = depth.clear_value().map_or(wgpu::LoadOp::Load, |value| wgpu::LoadOp::Clear(value[0] as f32));
            let depth_ops = state.write.then_some(wgpu::Operations { load, store });
            wgpu::RenderPassDepthStencilAttachment { view: &depth.texture.view, depth_ops, stencil_ops: None }
        });
        let timestamp_writes =
            self.resources.profiler.next_pass().map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            });
        self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: self.label.as_deref(),
            color_attachments: formats::up_to_last(&colors),
            depth_stencil_attachment: depth,
            timestamp_writes,
            ..Default::default()
        })
    }

    pub fn dispatch(&mut self, module: &Module, bound: &[Bound], [x, y, z]: [u32; 3]) {
        let group = self.resources.group(module, bound);
        let Resources { device, programs, profiler, .. } = &mut *self.resources;
        let pipeline = programs.compute(device, module);
        device.count(|counters| counters.draw_calls += 1);
        let timestamp_writes = profiler.next_pass().map(|(query_set, first)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        let descriptor = wgpu::ComputePassDescriptor { label: self.label.as_deref(), timestamp_writes };
        let mut pass = self.encoder.begin_compute_pass(&descriptor);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(x, y, z);
    }

    /// Runs a pixel shader once for each texel of the targets.
    pub fn draw_fullscreen(&mut self, pixel: &Module, bound: &[Bound], targets: &Targets) {
        self.draw_fullscreen_from([0, 0], pixel, bound, targets);
    }

    /// The same, for the texels from `corner` on.
    pub fn draw_fullscreen_from(&mut self, [x, y]: [u32; 2], pixel: &Module, bound: &[Bound], targets: &Targets) {
        let (vertex, group) = (self.triangle(), self.resources.group(pixel, bound));
        let Resources { device, programs, .. } = &mut *self.resources;
        let pipeline = programs.render(device, &vertex, Some(pixel), targets.state());
        device.count(|counters| counters.draw_calls += 1);
        let mut pass = self.render_pass(targets);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        if let Some(target) = targets.colors.iter().flatten().next()
            && [x, y] != [0, 0]
        {
            let [width, height] = target.texture.kind.size;
            pass.set_scissor_rect(x, y, width - x, height - y);
        }
        pass.draw(0..3, 0..1);
    }

    pub fn clear(&mut self, texture: &Rc<Texture>, value: [f64; 4]) {
        self.render_pass(&Targets::only(Attachment::cleared(texture, value)));
    }

    /// Fills `to` with the part of `from` that starts at a corner. The two have the same format.
    pub fn crop(&mut self, from: &Texture, [x, y]: [u32; 2], to: &Texture) {
        let part = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..from.raw.as_image_copy() };
        self.encoder.copy_texture_to_texture(part, to.raw.as_image_copy(), to.kind.extent());
    }

    /// Copies a texture, and rescales or converts it if the two differ in size or format.
    pub fn copy(&mut self, from: &Rc<Texture>, to: &Rc<Texture>) {
        let layout = |texture: &Texture| (texture.kind.format, texture.kind.backing, texture.kind.size);
        if layout(from) == layout(to) {
            self.encoder.copy_texture_to_texture(from.raw.as_image_copy(), to.raw.as_image_copy(), from.kind.extent());
        } else {
            self.blit(from, to);
        }
    }
}
