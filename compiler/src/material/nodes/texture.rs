//! Sampling a material's own textures.

use std::f64::consts::{PI, TAU};

use passlab_model::Word;

use super::{Call, choices};
use crate::material::graph::{Addressing, Mip, Op, Term, Texture, math};

passlab_model::words! {
    /// The value of `@sampler`.
    #[derive(Default)]
    pub(crate) enum Decoding {
        #[default]
        Color = "Color", "sRGB colour.";
        LinearColor = "LinearColor", "The stored values.";
        Normal = "Normal", "A tangent-space normal: xy from red and green, z rebuilt.";
        Masks = "Masks", "The stored values.";
        Data = "Data", "The stored values.";
        Grayscale = "Grayscale", "Red, as sRGB, in all four channels.";
        LinearGrayscale = "LinearGrayscale", "Red in all four channels.";
        Alpha = "Alpha", "Red in all four channels.";
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    Flat,
    Cube,
    /// An array or a volume.
    Layered,
}

impl Dimension {
    pub fn of(type_name: &str) -> Self {
        match type_name {
            "Texture2D" => Self::Flat,
            "TextureCube" => Self::Cube,
            _ => Self::Layered,
        }
    }

    pub fn coordinates(self) -> usize {
        if self == Self::Flat { 2 } else { 3 }
    }
}

/// A texture that the material declares.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Image {
    pub parameter: usize,
    pub dimension: Dimension,
    pub decoding: Decoding,
}

impl Image {
    pub fn texture(self) -> Texture {
        let srgb = matches!(self.decoding, Decoding::Color | Decoding::Grayscale);
        Texture::Parameter { index: self.parameter, srgb }
    }

    /// `level` is a `Mip::Level` or a `Mip::Bias` with its value.
    pub fn sample<'g>(self, at: Term<'g>, addressing: Addressing, level: Option<(Mip, Term<'g>)>) -> Term<'g> {
        let graph = at.graph;
        let uv = match self.dimension {
            Dimension::Cube => panorama(at),
            Dimension::Flat | Dimension::Layered => at.xy(),
        };
        let (mip, arguments) = match level {
            Some((mip, value)) => (mip, vec![uv, value]),
            // The panorama's seam would pick the smallest mip.
            None if self.dimension == Dimension::Cube => (Mip::First, vec![uv]),
            None => (Mip::Computed, vec![uv]),
        };
        let texel = graph.node(Op::Sample { texture: self.texture(), linear: true, addressing, mip }, 4, &arguments);
        match self.decoding {
            Decoding::Normal => graph.join(&[with_normal_z(texel.xy() * 2.0 - 1.0), graph.scalar(1.0)]),
            Decoding::Grayscale | Decoding::LinearGrayscale | Decoding::Alpha => texel.component(0).widen(4),
            Decoding::Color | Decoding::LinearColor | Decoding::Masks | Decoding::Data => texel,
        }
    }
}

/// Where a direction lies on an image of longitude and latitude.
fn panorama(direction: Term<'_>) -> Term<'_> {
    let direction = direction.normalize();
    let longitude = direction.component(1).zip(&math::ATAN2, direction.component(0)) / TAU + 0.5;
    direction.graph.join(&[longitude, direction.component(2).map(&math::ACOS) / PI])
}

pub(super) fn with_normal_z(xy: Term<'_>) -> Term<'_> {
    xy.graph.join(&[xy, (1.0 - xy.dot(xy)).saturate().map(&math::SQRT)])
}

choices! {
    #[allow(non_camel_case_types)]
    pub(super) enum SamplerSource { FromTextureAsset, Wrap_WorldGroupSettings, Clamp_WorldGroupSettings }
    pub(super) enum MipValueMode { None, MipLevel, MipBias }
}

pub(super) fn addressing(call: &Call) -> Addressing {
    match call.choice("SamplerSource") {
        SamplerSource::FromTextureAsset => Addressing::OfTexture,
        SamplerSource::Wrap_WorldGroupSettings => Addressing::Wrap,
        SamplerSource::Clamp_WorldGroupSettings => Addressing::Clamp,
    }
}

pub(super) fn sample<'g>(call: &Call<'g>) -> Term<'g> {
    let Some(mut image) = call.image("TextureObject") else { return call.graph.vector(&[0.0; 4]) };
    if call.is_given("SamplerType") {
        image.decoding = Decoding::parse(call.word("SamplerType")).unwrap_or_default();
    }
    let level = match call.choice("MipValueMode") {
        MipValueMode::MipLevel => Some((Mip::Level, call.get("MipValue"))),
        MipValueMode::MipBias => Some((Mip::Bias, call.get("MipValue"))),
        MipValueMode::None => None,
    };
    image.sample(call.mesh_uv("Coordinates").widen(3), addressing(call), level)
}
