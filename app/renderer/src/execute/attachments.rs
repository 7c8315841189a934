//! Splits a pass's writes into groups that WebGPU can draw in one render pass.

use passlab_model::compiled::BlendMode;
use passlab_model::frame::Format;
use passlab_model::pipeline::{Blend, MAX_WRITES};

use super::Executor;
use crate::gpu::{Attachment, Attachments, Targets, TextureKind, formats};
use crate::plan::BufferId;
use crate::plan::work::{Blending, MeshDraw};

/// Targets that one render pass can have.
pub(super) struct TargetGroup {
    /// The buffers, indexed by `@location`.
    pub buffers: [Option<BufferId>; MAX_WRITES],
    pub size: [u32; 2],
    blending: Blending,
    /// For each buffer that is blended in a copy, the format of that copy.
    stand_ins: [Option<Format>; MAX_WRITES],
    bytes: u32,
}

impl TargetGroup {
    pub fn empty(size: [u32; 2], blending: Blending) -> Self {
        Self { buffers: Default::default(), size, blending, stand_ins: Default::default(), bytes: 0 }
    }
}

/// Whether the blend of these draws can be larger than both of the values that go into it.
fn can_overflow(blending: Blending, draws: &[MeshDraw]) -> bool {
    use BlendMode::{Additive, AlphaComposite, Modulate};
    match blending {
        Blending::Pass(blend) => matches!(blend, Blend::Add | Blend::AlphaBlend),
        Blending::Layer | Blending::Over | Blending::Modulate => {
            draws.iter().any(|draw| matches!(draw.material.compiled.blend_mode, Additive | AlphaComposite | Modulate))
        }
    }
}

impl Executor<'_> {
    /// Targets share a group if they are distinct, have one size, and stay within the device's bytes for a pixel.
    /// `draws` is empty unless meshes are drawn.
    pub(super) fn group(
        &self,
        targets: &[Option<BufferId>],
        blending: Blending,
        draws: &[MeshDraw],
    ) -> Vec<TargetGroup> {
        let limit = self.inputs.limits.limits.max_color_attachment_bytes_per_sample;
        let mut groups: Vec<TargetGroup> = Vec::new();
        for (location, target) in targets.iter().enumerate() {
            let Some(id) = target else { continue };
            let TextureKind { format, backing, size, .. } = self.specs[id].kind();
            let stand_in = self.stand_in(format, blending, draws);
            let backing = stand_in.map_or(backing, |format| formats::backing(format, false));
            let bytes = |group: &TargetGroup| formats::attachment_bytes(group.bytes, backing);
            let fits =
                |group: &TargetGroup| group.size == size && bytes(group) <= limit && !group.buffers.contains(target);
            let index = groups.iter().position(fits).unwrap_or_else(|| {
                groups.push(TargetGroup::empty(size, blending));
                groups.len() - 1
            });
            groups[index].bytes = bytes(&groups[index]);
            (groups[index].buffers[location], groups[index].stand_ins[location]) = (Some(id.clone()), stand_in);
        }
        groups
    }

    /// A device that cannot blend 32-bit floats blends them in 16 bits. One that can takes 32 bits for 16-bit floats
    /// that may overflow, since only the copy back can hold a sum at 65504.
    fn stand_in(&self, format: Format, blending: Blending, draws: &[MeshDraw]) -> Option<Format> {
        if self.inputs.limits.blends_float32 {
            (format.is_half() && can_overflow(blending, draws)).then_some(Format::Rgba32F)
        } else {
            (!format.is_filterable() && blending != Blending::REPLACE).then_some(Format::Rgba16F)
        }
    }

    /// `draw` must begin one render pass on the targets that it is given. Stand-ins among them are then copied back.
    pub(super) fn draw_on(&mut self, group: &TargetGroup, draw: impl FnOnce(&mut Self, Targets)) {
        let mut stand_ins = Vec::new();
        let colors: Attachments = std::array::from_fn(|location| {
            let id = group.buffers[location].as_ref()?;
            let Some(format) = group.stand_ins[location] else { return Some(self.attach(id)) };
            let (real, stand_in) = (self.content(id), self.acquire(TextureKind::new(format, group.size)));
            self.recorder.copy(&real, &stand_in);
            stand_ins.push((stand_in.clone(), real));
            Some(Attachment::kept(&stand_in))
        });
        draw(self, Targets { colors, blending: group.blending, depth: None });
        for (stand_in, real) in stand_ins {
            self.recorder.copy(&stand_in, &real);
            self.release(stand_in);
        }
    }
}
