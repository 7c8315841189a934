//! Describes a texture to inspect, and how its values become colours.

use glam::{Mat4, UVec2, UVec4, Vec2, Vec4};
use passlab_model::abi::NEAR_PLANE;
use passlab_model::watch::UNREACHED;

/// A texture, and what its values stand for.
#[derive(Clone, Debug)]
pub struct InspectedTexture {
    pub view: wgpu::TextureView,
    /// How many channels its declared format has. The others read as (0, 0, 1), whatever the texture holds.
    pub channels: u8,
    pub encoding: Encoding,
}

impl InspectedTexture {
    pub fn size(&self) -> [u32; 2] {
        let texture = self.view.texture();
        [texture.width(), texture.height()]
    }
}

#[derive(Clone, Debug)]
pub enum Encoding {
    /// The values as they are stored.
    Plain,
    /// Device Z, decoded to centimetres along the view direction. The sky is left out of ranges.
    Depth,
    /// A stencil value over 255, decoded to the whole number. Each has a colour of its own.
    Stencil,
    /// Encoded motion, decoded to texels since last frame: right, down and the length of the two.
    /// Where nothing was written, it is the camera's motion, as for any reader.
    Velocity(Reprojection),
    /// Decoded like `Velocity`, but as if no object had moved.
    CameraMotion(Reprojection),
    /// A watch's values. Texels that were not reached are hatched, and left out of ranges.
    Watch,
    /// How far each channel is from that of this other texture, which has the same size.
    Difference(wgpu::TextureView),
}

/// The inputs from which the camera's share of the motion is computed.
#[derive(Clone, Debug)]
pub struct Reprojection {
    /// `SceneDepth`, at the size of the inspected texture.
    pub depth: wgpu::TextureView,
    pub clip_to_prev_clip: Mat4,
    /// In screen-position units.
    pub jitter: Vec2,
}

impl Encoding {
    pub(super) fn reprojection(&self) -> Option<&Reprojection> {
        match self {
            Self::Velocity(reprojection) | Self::CameraMotion(reprojection) => Some(reprojection),
            Self::Plain | Self::Depth | Self::Stencil | Self::Watch | Self::Difference(_) => None,
        }
    }

    pub(super) fn second_texture(&self) -> Option<&wgpu::TextureView> {
        match self {
            Self::Difference(other) => Some(other),
            _ => Some(&self.reprojection()?.depth),
        }
    }

    /// Returns the matching constant of `texel.wgsl`.
    fn code(&self) -> u32 {
        match self {
            Self::Plain => 0,
            Self::Depth => 1,
            Self::Stencil => 2,
            Self::Velocity(_) => 3,
            Self::CameraMotion(_) => 4,
            Self::Watch => 5,
            Self::Difference(_) => 6,
        }
    }
}

/// How decoded values become colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColorMapping {
    /// One channel alone is shown in grey.
    pub channels: [bool; 4],
    /// The values shown as black and as white; for motion, the speeds. They must differ.
    pub range: [f32; 2],
    /// Encode as sRGB, which suits linear colour.
    pub gamma: bool,
    /// Show NaN in magenta and infinity in cyan.
    pub marks: bool,
    /// For motion: the distance between arrows, in pixels of the target.
    pub arrows: Option<f32>,
}

impl ColorMapping {
    /// Display values, unchanged.
    pub const PICTURE: Self =
        Self { channels: [true, true, true, false], range: [0.0, 1.0], gamma: false, marks: false, arrows: None };
}

/// A rectangle in pixels of a target, measured from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub origin: Vec2,
    pub size: Vec2,
}

impl Rect {
    pub fn of_size(size: [u32; 2]) -> Self {
        Self { origin: Vec2::ZERO, size: UVec2::from(size).as_vec2() }
    }

    fn contains(self, other: Self) -> bool {
        self.origin.cmple(other.origin).all() && (self.origin + self.size).cmpge(other.origin + other.size).all()
    }

    fn packed(self) -> Vec4 {
        Vec4::new(self.origin.x, self.origin.y, self.size.x, self.size.y)
    }
}

#[derive(Clone, Debug)]
pub struct Layer {
    pub source: InspectedTexture,
    pub mapping: ColorMapping,
    /// Where the whole texture lies. When zoomed in, this reaches past the target.
    pub area: Rect,
    /// The part of the target to draw: whole pixels, inside the target.
    pub clip: Rect,
}

impl Layer {
    /// Returns a layer that shows the whole texture, with one pixel for each texel.
    pub fn whole(source: InspectedTexture, mapping: ColorMapping) -> Self {
        let area = Rect::of_size(source.size());
        Self { source, mapping, area, clip: area }
    }

    /// Whether every pixel is just the colour of the texel under it.
    pub(super) fn is_copy(&self) -> bool {
        let unscaled = self.area.size == Rect::of_size(self.source.size()).size;
        let plain = matches!(self.source.encoding, Encoding::Plain) && self.source.channels == 4;
        plain && unscaled && self.mapping == ColorMapping::PICTURE && self.area.contains(self.clip)
    }

    pub(super) fn uniforms(&self) -> LayerUniforms {
        let reprojection = self.source.encoding.reprojection();
        LayerUniforms {
            clip_to_prev_clip: reprojection.map_or(Mat4::IDENTITY, |camera| camera.clip_to_prev_clip),
            area: self.area.packed(),
            clip: self.clip.packed(),
            channels: self.mapping.channels.map(u32::from).into(),
            range: self.mapping.range.into(),
            jitter: reprojection.map_or(Vec2::ZERO, |camera| camera.jitter),
            probe: UVec2::ZERO,
            encoding: self.source.encoding.code(),
            stored_channels: self.source.channels.into(),
            gamma: self.mapping.gamma.into(),
            marks: self.mapping.marks.into(),
            arrow_spacing: self.mapping.arrows.unwrap_or_default(),
            near_plane: NEAR_PLANE,
            unreached: UNREACHED,
            padding: [0.0; 3],
        }
    }
}

/// `Layer` in `texel.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct LayerUniforms {
    clip_to_prev_clip: Mat4,
    area: Vec4,
    clip: Vec4,
    channels: UVec4,
    range: Vec2,
    jitter: Vec2,
    pub probe: UVec2,
    encoding: u32,
    stored_channels: u32,
    gamma: u32,
    marks: u32,
    arrow_spacing: f32,
    near_plane: f32,
    unreached: f32,
    padding: [f32; 3],
}
