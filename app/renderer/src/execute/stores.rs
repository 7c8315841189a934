//! Stores that WebGPU does not make as Direct3D does: blending past the range of 16-bit floats, and compute writes to
//! an sRGB texture.

use std::rc::Rc;

use passlab_model::compiled::BlendMode;
use passlab_model::frame::SRGB_STAND_IN;
use passlab_model::pipeline::Blend;

use super::Executor;
use crate::gpu::{Targets, Texture, TextureKind};
use crate::plan::work::{Blending, MeshDraw};

/// Whether the blend of these draws can be larger than both of the values that go into it.
pub(super) fn can_overflow(blending: Blending, draws: &[MeshDraw]) -> bool {
    use BlendMode::{Additive, AlphaComposite, Modulate};
    match blending {
        Blending::Pass(blend) => matches!(blend, Blend::Add | Blend::AlphaBlend),
        Blending::Layer | Blending::Over | Blending::Modulate => {
            draws.iter().any(|draw| matches!(draw.material.compiled.blend_mode, Additive | AlphaComposite | Modulate))
        }
    }
}

impl Executor<'_> {
    /// Calls `draw`. If its blending `can_overflow`, what it made infinite in 16-bit floats then becomes 65504.
    pub(super) fn blend_within_range(
        &mut self,
        can_overflow: bool,
        mut targets: Targets,
        draw: impl FnOnce(&mut Self, &Targets),
    ) {
        let mut originals = Vec::new();
        for color in targets.colors.iter_mut().flatten() {
            if can_overflow && color.texture.kind.format.is_half() {
                if let Some(value) = color.clear.take() {
                    self.recorder.clear(&color.texture, value);
                }
                originals.push((color.texture.clone(), self.duplicate(&color.texture)));
            }
        }
        draw(self, &targets);
        for (target, before) in originals {
            let copies = [before, self.duplicate(&target)];
            self.recorder.undo_overflow(&copies, &target);
            copies.into_iter().for_each(|copy| self.release(copy));
        }
    }

    /// Calls `dispatch` with the outputs, but with a copy in place of an sRGB one, which is copied back afterwards.
    pub(super) fn with_storable(&mut self, outputs: &[Rc<Texture>], dispatch: impl FnOnce(&mut Self, &[Rc<Texture>])) {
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
}
