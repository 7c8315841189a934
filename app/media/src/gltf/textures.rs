//! A model's textures: their images, samplers and UV transforms.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use passlab_model::assets::{Filter, Image, Model, Sampling, Wrap};
use serde::Deserialize;

use super::data::Data;
use super::get;
use crate::{Result, ensure, error, images, limits};

pub(super) const TRANSFORM: &str = "KHR_texture_transform";
pub(super) const WEBP: &str = "EXT_texture_webp";
/// Extensions for formats that cannot be read. The texture may still have a plain image.
pub(super) const UNREADABLE: [&str; 3] = ["KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds"];

/// How one map of a material uses a texture.
pub(super) struct TextureUse {
    pub texture: Index<json::Texture>,
    pub uv_set: u32,
    pub transform: Affine2,
}

impl TextureUse {
    pub fn of(info: &Info) -> Self {
        Self::new(info.index, info.tex_coord, info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref()))
    }

    /// For normal and occlusion maps, whose transform the JSON types leave as it was written.
    pub fn untyped(texture: Index<json::Texture>, uv_set: u32, transform: Option<&json::Value>) -> Self {
        Self::new(texture, uv_set, transform.and_then(|value| TextureTransform::deserialize(value).ok()).as_ref())
    }

    fn new(texture: Index<json::Texture>, uv_set: u32, transform: Option<&TextureTransform>) -> Self {
        let Some(TextureTransform { scale, rotation, offset, tex_coord, .. }) = transform else {
            return Self { texture, uv_set, transform: Affine2::IDENTITY };
        };
        let transform = Affine2::from_scale_angle_translation(scale.0.into(), -rotation.0, Vec2::from(offset.0));
        Self { texture, uv_set: tex_coord.unwrap_or(uv_set), transform }
    }
}

/// Maps the index of an image in the file to its index in the model.
#[derive(Default)]
pub(super) struct Textures {
    /// `None` for one that could not be read.
    images: BTreeMap<usize, Option<usize>>,
    white: Option<usize>,
    pixels: usize,
    pixels_of_16_bits: usize,
}

impl Textures {
    /// Returns `None`, with a warning, if it cannot be read. A model with a broken map is still worth seeing.
    pub fn get(
        &mut self,
        data: &mut Data,
        index: Index<json::Texture>,
        model: &mut Model,
    ) -> Option<(usize, Sampling)> {
        let (image, sampling) = resolve(data.root, index)
            .inspect_err(|cause| model.warnings.push(format!("texture {index} is left out: {cause}")))
            .ok()?;
        if !self.images.contains_key(&image.value()) {
            let place = self.add(data, image, model);
            let place = place.inspect_err(|cause| model.warnings.push(format!("image {image} is left out: {cause}")));
            self.images.insert(image.value(), place.ok());
        }
        Some((self.images[&image.value()]?, sampling))
    }

    pub fn white(&mut self, model: &mut Model) -> (usize, Sampling) {
        (*self.white.get_or_insert_with(|| push(model, Image::new([1, 1], vec![255; 4]))), Sampling::default())
    }

    fn add(&mut self, data: &mut Data, index: Index<json::Image>, model: &mut Model) -> Result<usize> {
        let source = get(data.root, index, "image")?;
        let mut image = match (&source.uri, source.buffer_view) {
            (Some(uri), _) => images::decode_counting(&data.fetch(uri)?, &mut self.pixels),
            (None, Some(view)) => images::decode_counting(data.view(view)?, &mut self.pixels),
            (None, None) => Err(error!("it has no data")),
        }?;
        let (total, limit) = (self.pixels_of_16_bits + image.low_bytes.len() / 4, limits::MODEL_16_BIT_PIXELS);
        if total <= limit {
            self.pixels_of_16_bits = total;
        } else {
            image.low_bytes = Vec::new();
            model.warnings.push(format!("image {index} keeps 8 of its 16 bits: only {limit} pixels keep all"));
        }
        Ok(push(model, image))
    }
}

fn push(model: &mut Model, image: Image) -> usize {
    model.images.push(Arc::new(image));
    model.images.len() - 1
}

fn resolve(root: &json::Root, index: Index<json::Texture>) -> Result<(Index<json::Image>, Sampling)> {
    let texture = get(root, index, "texture")?;
    let extension = |name: &str| texture.extensions.as_ref()?.others.get(name);
    let webp = extension(WEBP).and_then(|own| Index::deserialize(&own["source"]).ok());
    let image = webp.unwrap_or(texture.source);
    if let Some(name) = UNREADABLE.into_iter().find(|name| extension(name).is_some()) {
        ensure!(root.get(image).is_some(), "it needs {name}, and only PNG, JPEG and WebP can be read");
    }
    // This is what the JSON types give for a source that is left out.
    ensure!(image.value() != u32::MAX as usize, "it has no image");
    let sampler = texture.sampler.map(|sampler| get(root, sampler, "sampler")).transpose()?;
    Ok((image, sampler.map(sampling).unwrap_or_default()))
}

/// A value that glTF does not define counts as left out.
fn sampling(sampler: &Sampler) -> Sampling {
    use Filter::{Linear, Nearest};
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        Checked::Valid(WrappingMode::Repeat) | Checked::Invalid => Wrap::Repeat,
    });
    let magnify = if sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)) { Nearest } else { Linear };
    let (minify, mips) = match sampler.min_filter {
        Some(Checked::Valid(MinFilter::Nearest)) => (Nearest, None),
        Some(Checked::Valid(MinFilter::Linear)) => (Linear, None),
        Some(Checked::Valid(MinFilter::NearestMipmapNearest)) => (Nearest, Some(Nearest)),
        Some(Checked::Valid(MinFilter::LinearMipmapNearest)) => (Linear, Some(Nearest)),
        Some(Checked::Valid(MinFilter::NearestMipmapLinear)) => (Nearest, Some(Linear)),
        Some(Checked::Valid(MinFilter::LinearMipmapLinear) | Checked::Invalid) | None => (Linear, Some(Linear)),
    };
    Sampling { wrap, magnify, minify, mips }
}
