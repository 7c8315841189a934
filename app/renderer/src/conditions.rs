//! Unreal's conditions: where a view lies in its textures, and what the uniforms say of that.
//!
//! The renderer's own stages always work on textures of exactly the view's size. Under a condition, each of the user's
//! shaders is given padded copies of the built-in buffers, and the view's part of what it wrote is copied back.

use glam::{IVec4, Mat4, UVec2, Vec3, Vec4, Vec4Swizzles};
use passlab_model::abi::{PassUniforms, ViewUniforms};
use passlab_model::scene::Condition;

use crate::camera::size_and_inverse;
use crate::plan::BufferId;
use crate::plan::work::ShaderJob;

/// What a buffer with `Clear = None` starts with under `garbage`.
pub(crate) const JUNK_TEXEL: [f64; 4] = [123.0, 0.4, 77.0, 0.6];

/// A corner is a multiple of this, so that scan lines and ordered dithers that follow `SV_Position` keep their phase.
const CORNER_STEP: u32 = 48;

/// The corner of the nudged layout. It keeps the phase of an 8 by 8 dither.
pub(crate) const NUDGE: u32 = 8;

const EXACT_FACTORS: UVec2 = UVec2::new(2, 4);

/// The most texels in a texture of the exact layout. A compute pass that reads its output needs 16 bytes for each.
const MAX_EXACT_TEXELS: u32 = 8_000_000;

/// The surroundings of the user's shaders. The default is a full-screen game on WebGPU.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Conditions {
    pub padding: Option<Padding>,
    /// How many of a shader's unset variables start as junk.
    pub junk_variables: u32,
    /// A compute shader's 8-bit outputs are bound as 16-bit floats, which can hold a NaN.
    pub has_wide_outputs: bool,
}

impl Conditions {
    pub fn new(listed: &[Condition]) -> Self {
        let layouts = [(Condition::Offset, Layout::Offset), (Condition::Padded, Layout::Padded)];
        let layout = layouts.into_iter().find(|(condition, _)| listed.contains(condition));
        Self {
            padding: layout.map(|(_, layout)| Padding::new(layout, Fill::Loud)),
            junk_variables: if listed.contains(&Condition::Garbage) { u32::MAX } else { 0 },
            has_wide_outputs: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Padding {
    pub layout: Layout,
    pub fill: Fill,
    /// Positions that are rebuilt from depth are this many times as far from the eye. A value next to 1 shows which
    /// results hang on the rounding of those positions.
    pub stretch: f32,
}

impl Padding {
    pub fn new(layout: Layout, fill: Fill) -> Self {
        Self { layout, fill, stretch: 1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    Padded,
    /// It is padded too.
    Offset,
    /// Padded by powers of two. Converting a UV then rounds nothing, so sound code gives the very same bits.
    Exact,
    /// Offset and padded by a few texels only, so that a mark which moves stays in the view.
    Nudged,
}

/// What lies outside the view. `pad.wgsl` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fill {
    /// Stripes that are high and low in every channel.
    Loud = 0,
    /// What a load outside a texture gives.
    Zero = 1,
    /// What a clamped sample outside a texture gives.
    Edge = 2,
    /// `Edge` within [`ViewRect::margin`], and `Loud` beyond it.
    LoudFarOut = 3,
}

impl Layout {
    /// A view that is too large for the exact layout is only padded.
    pub fn is_exact(self, size: [u32; 2], max_side: u32) -> bool {
        let texture = UVec2::from(size) * EXACT_FACTORS;
        self == Self::Exact && texture.max_element() <= max_side && texture.element_product() <= MAX_EXACT_TEXELS
    }

    /// Places a view of `size` in a texture of at most `max_side` texels on a side.
    pub fn place(self, size: [u32; 2], max_side: u32) -> ViewRect {
        let (size, max) = (UVec2::from(size), UVec2::splat(max_side));
        let (corner, texture) = match self {
            Self::Exact if self.is_exact(size.into(), max_side) => (UVec2::ZERO, size * EXACT_FACTORS),
            Self::Exact | Self::Padded => (UVec2::ZERO, size + size * UVec2::new(5, 8) / 20 + UVec2::new(1, 3)),
            Self::Nudged => (UVec2::splat(NUDGE).min(max.saturating_sub(size)), size + NUDGE * UVec2::new(4, 3)),
            Self::Offset => {
                let [x, y] = (size / 3 + 1).to_array().map(|side| side.next_multiple_of(CORNER_STEP));
                let corner = UVec2::new(if x == y { x + CORNER_STEP } else { x }, y).min(max.saturating_sub(size));
                (corner, corner + size + size / 8 + 2)
            }
        };
        ViewRect { corner, size, texture: texture.min(max).max(size) }
    }
}

/// A view inside a texture, in texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ViewRect {
    pub corner: UVec2,
    pub size: UVec2,
    pub texture: UVec2,
}

impl ViewRect {
    /// How far from the view a read still counts as just outside it.
    pub fn margin(&self) -> UVec2 {
        (self.size / 4).max(UVec2::splat(32))
    }

    pub fn uv_rect(&self) -> Vec4 {
        let texture = self.texture.as_vec2();
        Vec4::from((self.corner.as_vec2() / texture, (self.corner + self.size).as_vec2() / texture))
    }

    /// Returns `View` as a shader sees it, when this is the place of the render resolution.
    pub fn view_uniforms(&self, plain: &ViewUniforms, stretch: f32) -> ViewUniforms {
        let (corner, buffer, rect) = (self.corner.as_vec2(), size_and_inverse(self.texture.into()), self.uv_rect());
        let (half_texel, half_view) = (buffer.zw() / 2.0, (rect.zw() - rect.xy()) / 2.0);
        let center = rect.xy() + half_view;
        let stretch = Mat4::from_scale(Vec3::splat(stretch));
        ViewUniforms {
            view_rect_min: Vec4::new(corner.x, corner.y, 0.0, 0.0),
            view_rect_min_and_size: (self.corner, self.size).into(),
            buffer_size_and_inv_size: buffer,
            buffer_bilinear_uv_min_max: rect + Vec4::from((half_texel, -half_texel)),
            screen_position_scale_bias: Vec4::new(half_view.x, -half_view.y, center.y, center.x),
            clip_to_translated_world: stretch * plain.clip_to_translated_world,
            screen_to_translated_world: stretch * plain.screen_to_translated_world,
            sv_position_to_translated_world: stretch
                * plain.sv_position_to_translated_world
                * Mat4::from_translation(-corner.extend(0.0)),
            ..*plain
        }
    }
}

impl ShaderJob {
    /// Returns the pass's uniforms when each built-in buffer is padded.
    pub fn placed_uniforms(&self, layout: Layout, max_side: u32) -> PassUniforms {
        let place = |size: Vec4| layout.place(size.xy().as_uvec2().into(), max_side);
        let mut uniforms = self.uniforms;
        for (index, read) in self.reads.iter().enumerate().take(uniforms.input_size.len()) {
            if matches!(read.buffer, BufferId::BuiltIn(_)) {
                let rect = place(self.uniforms.input_size[index]);
                uniforms.input_size[index] = size_and_inverse(rect.texture.into());
                uniforms.input_uv_rect[index] = rect.uv_rect();
            }
        }
        for index in (0..self.writes.len()).filter(|&index| self.writes_built_in[index]) {
            let rect = place(self.uniforms.output_size[index]);
            uniforms.output_size[index] = size_and_inverse(rect.texture.into());
            if index == 0 {
                uniforms.view_rect = IVec4::from((rect.corner.as_ivec2(), (rect.corner + rect.size).as_ivec2()));
            }
        }
        uniforms.color_uv_rect = layout.place(self.color_size, max_side).uv_rect();
        uniforms
    }
}
