//! Splits a pass's writes into groups that WebGPU can draw in one render pass.

use passlab_model::frame::Format;
use passlab_model::pipeline::MAX_WRITES;

use super::Executor;
use crate::gpu::{Attachment, Attachments, Targets, TextureKind, formats};
use crate::plan::BufferId;
use crate::plan::work::Blending;

/// Targets that one render pass can have.
pub(super) struct TargetGroup {
    /// The buffers, indexed by `@location`.
    pub buffers: [Option<BufferId>; MAX_WRITES],
    pub size: [u32; 2],
    bytes: u32,
}

impl TargetGroup {
    pub fn empty(size: [u32; 2]) -> Self {
        Self { buffers: Default::default(), size, bytes: 0 }
    }
}

impl Executor<'_> {
    /// Targets share a group if they are distinct, have one size, and stay within the device's bytes for a pixel.
    pub(super) fn group(&self, targets: &[Option<BufferId>]) -> Vec<TargetGroup> {
        let limit = self.inputs.limits.limits.max_color_attachment_bytes_per_sample;
        let mut groups: Vec<TargetGroup> = Vec::new();
        for (location, target) in targets.iter().enumerate() {
            let Some(id) = target else { continue };
            let TextureKind { backing, size, .. } = self.specs[id].kind();
            // A 16-bit copy for blending may take more bytes than its target, but never more than 8.
            let bytes = |group: &TargetGroup| formats::attachment_bytes(group.bytes, backing).max(group.bytes + 8);
            let fits =
                |group: &TargetGroup| group.size == size && bytes(group) <= limit && !group.buffers.contains(target);
            let index = groups.iter().position(fits).unwrap_or_else(|| {
                groups.push(TargetGroup::empty(size));
                groups.len() - 1
            });
            groups[index].bytes = bytes(&groups[index]);
            groups[index].buffers[location] = Some(id.clone());
        }
        groups
    }

    /// `draw` must begin one render pass on the targets that it is given. If the device cannot blend 32-bit floats, it
    /// is given 16-bit copies of such targets, which are copied back afterwards.
    pub(super) fn draw_on(&mut self, group: &TargetGroup, blending: Blending, draw: impl FnOnce(&mut Self, Targets)) {
        let blendable = |format: Format| format.is_filterable() || self.inputs.limits.blends_float32;
        let direct = group
            .buffers
            .each_ref()
            .map(|id| id.as_ref().is_none_or(|id| blending == Blending::REPLACE || blendable(self.specs[id].format)));
        let mut stand_ins = Vec::new();
        let colors: Attachments = std::array::from_fn(|location| {
            let id = group.buffers[location].as_ref()?;
            if direct[location] {
                return Some(self.attach(id));
            }
            let (real, stand_in) = (self.content(id), self.acquire(TextureKind::new(Format::Rgba16F, group.size)));
            self.recorder.copy(&real, &stand_in);
            stand_ins.push((stand_in.clone(), real));
            Some(Attachment::kept(&stand_in))
        });
        draw(self, Targets { colors, blending, depth: None });
        for (stand_in, real) in stand_ins {
            self.recorder.copy(&stand_in, &real);
            self.release(stand_in);
        }
    }
}
