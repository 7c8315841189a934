//! Drawing layers to a target.

use passlab_model::assets::Image;
use rustc_hash::FxHashMap;
use wgpu::TextureFormat;

use super::Layer;
use super::bindings::{LayerBindings, SLOTS};
use super::staging::Staging;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum PaintMode {
    Copy,
    Paint,
    Arrows,
}

pub(super) struct Painter {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    /// Each is built when it is first used, so that the first picture waits for one only.
    pipelines: FxHashMap<(PaintMode, TextureFormat), wgpu::RenderPipeline>,
    snapshot_target: Option<wgpu::TextureView>,
    staging: Staging,
}

impl Painter {
    pub fn new(bindings: &LayerBindings) -> Self {
        let layout = bindings.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("Present"),
            bind_group_layouts: &[Some(&bindings.layout)],
            immediate_size: 0,
        });
        let module = bindings.module("Present", include_str!("present.wgsl"));
        Self { module, layout, pipelines: Default::default(), snapshot_target: None, staging: Staging::default() }
    }

    pub fn paint(
        &mut self,
        bindings: &mut LayerBindings,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        layers: &[Layer],
    ) {
        for start in (0..layers.len().max(1)).step_by(SLOTS) {
            if start > 0 {
                let full = std::mem::replace(encoder, bindings.device.create_command_encoder(&Default::default()));
                bindings.queue.submit([full.finish()]);
            }
            let load = if start == 0 { wgpu::LoadOp::Clear(wgpu::Color::BLACK) } else { wgpu::LoadOp::Load };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: target,
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
                })],
                ..Default::default()
            });
            for (slot, layer) in layers[start..].iter().take(SLOTS).enumerate() {
                self.draw(bindings, &mut pass, target.texture().format(), slot, layer);
            }
        }
    }

    fn draw(
        &mut self,
        bindings: &mut LayerBindings,
        pass: &mut wgpu::RenderPass,
        format: TextureFormat,
        slot: usize,
        layer: &Layer,
    ) {
        let (origin, size) = (layer.clip.origin, layer.clip.size);
        if size.min_element() < 1.0 {
            return;
        }
        let bound = bindings.bind(slot, &layer.source, &layer.uniforms());
        pass.set_viewport(origin.x, origin.y, size.x, size.y, 0.0, 1.0);
        pass.set_bind_group(0, &bound.group, &[bound.offset]);
        pass.set_pipeline(self.pipeline(
            bindings,
            format,
            if layer.is_copy() { PaintMode::Copy } else { PaintMode::Paint },
        ));
        pass.draw(0..3, 0..1);
        if let (Some(spacing), Some(_)) = (layer.mapping.arrows, layer.source.encoding.reprojection()) {
            let cells = (size / spacing).ceil().as_uvec2() + 1;
            pass.set_pipeline(self.pipeline(bindings, format, PaintMode::Arrows));
            pass.draw(0..4, 0..cells.element_product());
        }
    }

    fn pipeline(&mut self, bindings: &LayerBindings, format: TextureFormat, mode: PaintMode) -> &wgpu::RenderPipeline {
        let (vertex, fragment, blend) = match mode {
            PaintMode::Copy => ("cover", "copy", None),
            PaintMode::Paint => ("cover", "paint", None),
            PaintMode::Arrows => ("place_arrow", "paint_arrow", Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
        };
        self.pipelines.entry((mode, format)).or_insert_with(|| {
            bindings.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&self.layout),
                vertex: wgpu::VertexState {
                    module: &self.module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module: &self.module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }

    pub fn snapshot(
        &mut self,
        bindings: &mut LayerBindings,
        size: [u32; 2],
        layers: &[Layer],
    ) -> impl Future<Output = Option<Image>> + use<> {
        let extent = wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 };
        let snapshot_target = self.snapshot_target(&bindings.device, extent);
        let mut encoder = bindings.device.create_command_encoder(&Default::default());
        self.paint(bindings, &mut encoder, &snapshot_target, layers);

        let row_bytes = extent.width * 4;
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.staging.take(&bindings.device, u64::from(stride) * u64::from(extent.height));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(snapshot_target.texture().as_image_copy(), destination, extent);
        bindings.queue.submit([encoder.finish()]);

        let bytes = self.staging.read(&bindings.device, buffer);
        async move {
            let bytes = bytes.await?;
            let rows: Vec<&[u8]> = bytes.chunks(stride as usize).map(|row| &row[..row_bytes as usize]).collect();
            Some(Image::new(size, rows.concat()))
        }
    }

    fn snapshot_target(&mut self, device: &wgpu::Device, size: wgpu::Extent3d) -> wgpu::TextureView {
        self.snapshot_target.take_if(|snapshot_target| snapshot_target.texture().size() != size);
        let create = || {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("Snapshot"),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                texture_binding_view_dimension: None,
                format: TextureFormat::Rgba8Unorm,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
            });
            texture.create_view(&Default::default())
        };
        self.snapshot_target.get_or_insert_with(create).clone()
    }
}
