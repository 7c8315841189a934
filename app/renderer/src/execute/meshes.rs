//! Draws of meshes: the renderer's own stages, and mesh passes.

use std::rc::Rc;

use glam::{UVec2, Vec4};
use passlab_model::abi::{MeshUniforms, split_translation};
use passlab_model::frame::{BuiltIn, Format};
use wgpu::{BufferUsages, CompareFunction};

use super::attachments::TargetGroup;
use super::bindings::Bindings;
use super::{DrawInputs, Executor, ViewMemory};
use crate::features::{Placement, PushRange};
use crate::gpu::{
    Attachment, Buffer, DepthState, DrawCalls, RenderState, Resources, Slice, Targets, TextureKind, UNIFORM_ALIGNMENT,
};
use crate::plan::BufferId;
use crate::plan::work::{DepthUse, MeshJob, MeshJobKind};
use crate::world::PrimitiveId;

/// What all mesh draws of a frame share.
pub(super) struct Geometry {
    pub records: Slice,
    pub palette: Slice,
    pub previous_palette: Slice,
    record_indices: Rc<Buffer>,
}

/// Extracts this frame's matrices, lets the motion vector feature record them, and uploads what changed.
pub(super) fn prepare(
    resources: &mut Resources,
    memory: &mut ViewMemory,
    inputs: DrawInputs,
    stencils: &[Option<u8>],
) -> Geometry {
    let DrawInputs { draw_list, pose, frames, .. } = inputs;
    let placements = draw_list.items.iter().filter_map(|item| {
        let primitive = draw_list.primitive(item);
        let world = split_translation(pose.worlds[item.primitive]?);
        Some(Placement { id: primitive.id, world, joints: primitive.palette.clone() })
    });
    memory.transform.extract(placements, pose.palette.clone());
    memory.motion.transforms = Some(memory.transform.transforms().clone());
    memory.motion.prepare(memory.frame, frames.still);

    let device = &resources.device;
    let changed = memory.transform.update_records(draw_list, stencils, &memory.motion);
    let all = memory.transform.records();
    let (records, _) = device.reserve(&mut memory.records, "Records", size_of_val(all), BufferUsages::STORAGE);
    changed.into_iter().for_each(|range| device.write(&records, range.start, &all[range]));

    let mut upload = |index: usize, joints: &[glam::Mat4]| {
        let (buffer, _) =
            device.reserve(&mut memory.palettes[index], "Palette", size_of_val(joints), BufferUsages::STORAGE);
        device.write(&buffer, 0, joints);
        Slice::whole(&buffer)
    };
    Geometry {
        records: Slice::whole(&records),
        palette: upload(0, &pose.palette),
        previous_palette: upload(1, memory.motion.previous_palette()),
        record_indices: resources.content.record_indices(device, draw_list.record_count),
    }
}

impl Executor<'_> {
    pub(super) fn meshes(&mut self, job: &MeshJob) {
        if job.draws.is_empty() {
            return;
        }
        job.targets.iter().flatten().for_each(|id| self.snapshot_if_read(id, false));
        let mut groups = self.group(&job.targets, job.blending, &job.draws);
        if let (true, DepthUse::Write(depth)) = (groups.is_empty(), &job.depth) {
            groups.push(TargetGroup::empty(self.specs[depth].size, job.blending));
        }
        for (index, group) in groups.iter().enumerate() {
            self.mesh_group(job, group, index + 1 == groups.len());
        }
    }

    /// Every group must test against the depth that the pass began with, so only the `last` one writes the real buffer.
    fn mesh_group(&mut self, job: &MeshJob, group: &TargetGroup, last: bool) {
        let state = |compare, write| DepthState { compare, write };
        let mut stand_in = None;
        let depth = match &job.depth {
            DepthUse::None => None,
            DepthUse::Match(id) => Some((Attachment::kept(&self.content(id)), state(CompareFunction::Equal, false))),
            DepthUse::TestScene => Some(self.content(&BuiltIn::SceneDepth.into()))
                .filter(|depth| depth.kind.size == group.size)
                .map(|depth| (Attachment::kept(&depth), state(CompareFunction::GreaterEqual, false))),
            DepthUse::Write(id) if last && self.specs[id].size == group.size => {
                Some((self.attach(id), state(CompareFunction::GreaterEqual, true)))
            }
            DepthUse::Write(id) => {
                let (real, copy) = (self.content(id), self.acquire(TextureKind::new(Format::Depth32, group.size)));
                self.recorder.copy_depth(&real, Attachment::cleared(&copy, [0.0; 4]));
                stand_in = Some((copy.clone(), real));
                Some((Attachment::kept(&copy), state(CompareFunction::GreaterEqual, true)))
            }
        };
        let test_in_shader = job.depth == DepthUse::TestScene && depth.is_none();
        let viewport = match job.kind {
            MeshJobKind::Light(view) => Some(self.lighting.light_shadows.tile(view)),
            _ => None,
        };
        self.draw_on(group, |this, targets| {
            let targets = Targets { depth, ..targets };
            let block = this.mesh_uniforms(job.kind, group.size, test_in_shader, targets.halves());
            let list = this.draw_calls(job, targets.state(), &block);
            this.recorder.draw_calls(list, &targets, viewport, &mut this.memory.bundles);
        });
        if let Some((copy, real)) = stand_in {
            if last {
                self.recorder.copy_depth(&copy, Attachment::kept(&real));
            }
            self.release(copy);
        }
    }

    fn mesh_uniforms(&mut self, kind: MeshJobKind, size: [u32; 2], test_in_shader: bool, half_targets: u32) -> Slice {
        let DrawInputs { frames, view, .. } = self.inputs;
        let color_rect = self.specs.get(&BufferId::SCENE_COLOR).and_then(|spec| self.view_rect(spec.size));
        self.recorder.resources.uniform(&MeshUniforms {
            color_uv_rect: color_rect.map_or(Vec4::new(0.0, 0.0, 1.0, 1.0), |rect| rect.uv_rect()),
            translated_world_to_clip: match kind {
                MeshJobKind::Sun => self.lighting.sun_shadow.clip_from_translated_world,
                MeshJobKind::Light(view) => self.shading.shadow_matrices[view as usize],
                MeshJobKind::Camera | MeshJobKind::Silhouette => view.translated_world_to_clip,
            },
            unjittered_to_clip: frames.now.unjittered_clip_from_translated(),
            prev_unjittered_to_clip: frames.previous.unjittered_clip_from_translated(),
            target_inv_size: UVec2::from(size).as_vec2().recip(),
            test_scene_depth: test_in_shader.into(),
            half_targets,
        })
    }

    fn draw_calls(&mut self, job: &MeshJob, state: RenderState, block: &Slice) -> DrawCalls {
        let batching = self.batching(job, state);
        let ranges = (!batching.ranges.is_empty()).then(|| self.push_ranges(&batching.ranges));
        let bindings = Bindings { block: Some(block), ranges: ranges.as_ref(), ..Bindings::default() };
        let groups = batching.groups.iter().map(|(module, draw)| {
            let bound =
                self.bind(module, Bindings { material: draw.map(|draw| &*job.draws[draw].material), ..bindings });
            self.recorder.resources.group(module, &bound)
        });
        let groups = groups.collect();
        DrawCalls { record_indices: self.geometry.record_indices.clone(), batches: batching.batches.clone(), groups }
    }

    /// The buffer has room for every item, so that it stays the same while objects come and go.
    fn push_ranges(&mut self, blanks: &[(PrimitiveId, PushRange)]) -> Rc<Buffer> {
        let ViewMemory { transform, motion, range_buffers, .. } = &mut *self.memory;
        let mut bytes = vec![0; blanks.len() * UNIFORM_ALIGNMENT];
        for ((id, blank), place) in blanks.iter().zip(bytes.chunks_mut(UNIFORM_ALIGNMENT)) {
            let mut range = blank.clone();
            if let Some(slot) = transform.slot(*id) {
                motion.draw(slot, &mut range);
            }
            place[..range.bytes().len()].copy_from_slice(range.bytes());
        }
        let (device, size) = (&self.recorder.resources.device, self.inputs.draw_list.items.len() * UNIFORM_ALIGNMENT);
        let buffer = range_buffers.take(size, || device.buffer("Ranges", size as u64, BufferUsages::UNIFORM));
        device.write(&buffer, 0, &bytes);
        buffer
    }
}
