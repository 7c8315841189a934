//! The draw calls of one render pass.
//!
//! In a browser each call crosses into JavaScript. So state that is already set is not set again, and calls that are
//! the same as in the last frame are replayed from a render bundle.

use std::ops::Range;
use std::rc::Rc;

use wgpu::util::RenderEncoder;

use super::{Buffer, Counted, Device, MeshBuffers, Recorder, Targets, formats};
use crate::plan::work::Blending;

/// A bundle of fewer batches is not worth making.
const MIN_BUNDLED_BATCHES: usize = 8;

#[derive(PartialEq)]
pub(crate) struct DrawCalls {
    pub record_indices: Rc<Buffer>,
    pub batches: Rc<Vec<Batch>>,
    pub groups: Vec<wgpu::BindGroup>,
}

/// Draw calls that differ in nothing but their records and their range.
#[derive(PartialEq, Eq)]
pub(crate) struct Batch {
    pub pipeline: wgpu::RenderPipeline,
    /// For each stage: its bind group as an index into `DrawCalls::groups`, and whether that takes the range's offset.
    pub groups: [Option<(usize, bool)>; 2],
    pub mesh: Rc<MeshBuffers>,
    /// For each call: its records, and the offset of its push range.
    pub calls: Vec<(Range<u32>, u32)>,
}

/// The draw calls of a view's last draw and of the current one, with their bundles.
#[derive(Default)]
pub(crate) struct Bundles {
    last: Vec<Kept>,
    current: Vec<Kept>,
}

type Kept = (DrawCalls, Option<Counted<wgpu::RenderBundle>>);

impl Bundles {
    pub fn end_draw(&mut self) {
        self.last = std::mem::take(&mut self.current);
    }

    /// Returns `Some` if the last draw made the same calls. The inner value is their bundle, if they have one yet.
    fn take(&mut self, list: &DrawCalls) -> Option<Option<Counted<wgpu::RenderBundle>>> {
        let index = self.last.iter().position(|(last, _)| last == list)?;
        Some(self.last.swap_remove(index).1)
    }
}

impl Recorder<'_> {
    /// `viewport` is the corner and the size of the part of the targets to draw on, if that is not all of them.
    pub fn draw_calls(
        &mut self,
        list: DrawCalls,
        targets: &Targets,
        viewport: Option<[u32; 4]>,
        bundles: &mut Bundles,
    ) {
        let device = &self.resources.device;
        let calls: usize = list.batches.iter().map(|batch| batch.calls.len()).sum();
        device.count(|counters| counters.draw_calls += calls as u64);
        let only_reads_depth = targets.depth.as_ref().is_some_and(|(_, state)| !state.write);
        let can_bundle = device.gpu.has_read_only_bundles || !only_reads_depth;
        // Blended surfaces change their order as they move, and each order would make a new bundle.
        if !can_bundle || list.batches.len() < MIN_BUNDLED_BATCHES || targets.blending != Blending::REPLACE {
            return list.encode(&mut self.mesh_pass(targets, viewport));
        }
        let bundle = bundles.take(&list).map(|bundle| bundle.unwrap_or_else(|| list.bundle(device, targets)));
        match &bundle {
            Some(bundle) => self.mesh_pass(targets, viewport).execute_bundles([&**bundle]),
            None => list.encode(&mut self.mesh_pass(targets, viewport)),
        }
        bundles.current.push((list, bundle));
    }

    fn mesh_pass(&mut self, targets: &Targets, viewport: Option<[u32; 4]>) -> wgpu::RenderPass<'_> {
        let mut pass = self.render_pass(targets);
        if let Some([x, y, width, height]) = viewport {
            pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        }
        pass
    }
}

impl DrawCalls {
    fn bundle(&self, device: &Device, targets: &Targets) -> Counted<wgpu::RenderBundle> {
        let colors = targets.colors.each_ref().map(|color| Some(color.as_ref()?.texture.kind.backing));
        let mut encoder = device.create_render_bundle_encoder(&wgpu::RenderBundleEncoderDescriptor {
            color_formats: formats::up_to_last(&colors),
            depth_stencil: targets.depth.as_ref().map(|(depth, state)| wgpu::RenderBundleDepthStencil {
                format: depth.texture.kind.backing,
                depth_read_only: !state.write,
                stencil_read_only: true,
            }),
            sample_count: 1,
            ..Default::default()
        });
        self.encode(&mut encoder);
        device.counted(encoder.finish(&Default::default()))
    }

    fn encode<'a>(&'a self, encoder: &mut dyn RenderEncoder<'a>) {
        encoder.set_vertex_buffer(1, Some(self.record_indices.raw.slice(..)));
        let mut last: Option<&Batch> = None;
        for batch in self.batches.iter() {
            if last.is_none_or(|last| last.pipeline != batch.pipeline) {
                encoder.set_pipeline(&batch.pipeline);
            }
            if last.is_none_or(|last| last.mesh != batch.mesh) {
                encoder.set_vertex_buffer(0, Some(batch.mesh.vertices.raw.slice(..)));
                encoder.set_index_buffer(batch.mesh.indices.raw.slice(..), wgpu::IndexFormat::Uint32);
                if let Some(influences) = &batch.mesh.influences {
                    encoder.set_vertex_buffer(2, Some(influences.raw.slice(..)));
                }
            }
            for (index, stage) in batch.groups.iter().enumerate() {
                if let (Some((group, false)), true) = (stage, last.is_none_or(|last| last.groups[index] != *stage)) {
                    encoder.set_bind_group(index as u32, Some(&self.groups[*group]), &[]);
                }
            }
            for (records, offset) in &batch.calls {
                for (index, stage) in (0..).zip(&batch.groups) {
                    if let Some((group, true)) = stage {
                        encoder.set_bind_group(index, Some(&self.groups[*group]), &[*offset]);
                    }
                }
                encoder.draw_indexed(0..batch.mesh.index_count, 0, records.clone());
            }
            last = Some(batch);
        }
    }
}
