//! Turns a glTF material into values for the parameters of the built-in `M_Gltf`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf::json::texture::{Info, WrappingMode};
use gltf::json::{self, Index};
use passlab_model::assets::{Image, MODEL_MATERIALS, Model, ModelMaterial};
use passlab_model::compiled::BlendMode;
use passlab_model::pipeline::Value;

use super::data::Data;
use super::{get, known};
use crate::{Result, error, images};

/// Maps the index of a material or an image in the file to its index in the model.
#[derive(Default)]
pub(super) struct Materials {
    materials: BTreeMap<Option<usize>, usize>,
    /// `None` for one that could not be read.
    images: BTreeMap<usize, Option<usize>>,
    white: Option<usize>,
    pixels: usize,
}

struct TextureUse<'a> {
    texture: Index<json::Texture>,
    uv_set: u32,
    transform: Option<&'a TextureTransform>,
}

impl<'a> TextureUse<'a> {
    fn of(info: &'a Option<Info>) -> Option<Self> {
        let info = info.as_ref()?;
        let transform = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref());
        Some(Self {
            texture: info.index,
            uv_set: transform.and_then(|own| own.tex_coord).unwrap_or(info.tex_coord),
            transform,
        })
    }
}

impl Materials {
    pub fn convert(
        &mut self,
        data: &mut Data,
        index: Option<Index<json::Material>>,
        model: &mut Model,
    ) -> Result<usize> {
        let key = index.map(|index| index.value());
        if let Some(&place) = self.materials.get(&key) {
            return Ok(place);
        }
        let default = json::Material::default();
        let source = index.map_or(Ok(&default), |index| get(data.root, index, "material"))?;
        let source = as_metallic_roughness(source);
        let mut material = factors(&source)?;
        for (slot, used) in texture_uses(&source) {
            let image = match &used {
                Some(used) => self.texture(data, slot, used, &mut material, model)?,
                None => None,
            };
            if slot == "Normal" && image.is_none() {
                set(&mut material, "NormalScale", &[0.0]);
            }
            material.textures.insert(format!("{slot}Texture"), image.unwrap_or_else(|| self.white(model)));
        }
        self.materials.insert(key, model.materials.len());
        model.materials.push(material);
        Ok(model.materials.len() - 1)
    }

    /// Sets how the slot is addressed, and gives its image. A model with a broken image is still worth seeing.
    fn texture(
        &mut self,
        data: &mut Data,
        slot: &str,
        used: &TextureUse,
        material: &mut ModelMaterial,
        model: &mut Model,
    ) -> Result<Option<usize>> {
        let texture = get(data.root, used.texture, "texture")?;
        let sampler = texture.sampler.map(|sampler| get(data.root, sampler, "sampler")).transpose()?;
        let wraps = sampler.map_or([Default::default(); 2], |sampler| [sampler.wrap_s, sampler.wrap_t]);
        let transform = used.transform.map_or(Affine2::IDENTITY, |transform| {
            Affine2::from_scale_angle_translation(
                transform.scale.0.into(),
                -transform.rotation.0,
                Vec2::from(transform.offset.0),
            )
        });
        for (row, axis) in ["U", "V"].into_iter().enumerate() {
            let wrap = match known(wraps[row], "a sampler's wrap mode")? {
                WrappingMode::Repeat => 0.0,
                WrappingMode::ClampToEdge => 1.0,
                WrappingMode::MirroredRepeat => 2.0,
            };
            let [u, v, offset] = transform.to_cols_array_2d().map(|column| column[row]);
            set(material, &format!("{slot}{axis}"), &[u, v, offset, wrap]);
        }
        set(material, &format!("{slot}Set"), &[used.uv_set.min(1) as f32]);
        if used.uv_set > 1 {
            model.warnings.push("only two UV sets are read".to_owned());
        }
        Ok(self.image(data, texture.source, model))
    }

    fn image(&mut self, data: &mut Data, index: Index<json::Image>, model: &mut Model) -> Option<usize> {
        *self.images.entry(index.value()).or_insert_with(|| match decode(data, index, &mut self.pixels) {
            Ok(image) => Some(add_image(model, image)),
            Err(cause) => {
                model.warnings.push(format!("image {index} is left out: {cause}"));
                None
            }
        })
    }

    fn white(&mut self, model: &mut Model) -> usize {
        *self.white.get_or_insert_with(|| add_image(model, Image { size: [1, 1], rgba: vec![255; 4] }))
    }
}

fn add_image(model: &mut Model, image: Image) -> usize {
    model.images.push(Arc::new(image));
    model.images.len() - 1
}

fn decode(data: &mut Data, index: Index<json::Image>, pixels: &mut usize) -> Result<Image> {
    let image = get(data.root, index, "image")?;
    match (&image.uri, image.buffer_view) {
        (Some(uri), _) => images::decode_counting(&data.fetch(uri)?, pixels),
        (None, Some(view)) => images::decode_counting(data.view(view)?, pixels),
        (None, None) => Err(error!("it has no data")),
    }
}

fn set(material: &mut ModelMaterial, name: &str, components: &[f32]) {
    material.parameters.insert(name.to_owned(), Value::Float(components.iter().copied().map(f64::from).collect()));
}

/// Treats a specular-glossiness material as a dielectric, unless it also has metallic-roughness values with a map.
fn as_metallic_roughness(source: &json::Material) -> Cow<'_, json::Material> {
    let glossy = source.extensions.as_ref().and_then(|all| all.pbr_specular_glossiness.as_ref());
    let (Some(glossy), None) = (glossy, &source.pbr_metallic_roughness.base_color_texture) else {
        return Cow::Borrowed(source);
    };
    // The glossiness map is not read, so its middle value stands in for it.
    let map = if glossy.specular_glossiness_texture.is_some() { 0.5 } else { 1.0 };
    let pbr_metallic_roughness = PbrMetallicRoughness {
        base_color_factor: PbrBaseColorFactor(glossy.diffuse_factor.0),
        base_color_texture: glossy.diffuse_texture.clone(),
        metallic_factor: StrengthFactor(0.0),
        roughness_factor: StrengthFactor(1.0 - glossy.glossiness_factor.0 * map),
        ..PbrMetallicRoughness::default()
    };
    Cow::Owned(json::Material { pbr_metallic_roughness, ..source.clone() })
}

fn factors(source: &json::Material) -> Result<ModelMaterial> {
    let blend = match known(source.alpha_mode, "a material's alpha mode")? {
        AlphaMode::Opaque => BlendMode::Opaque,
        AlphaMode::Mask => BlendMode::Masked,
        AlphaMode::Blend => BlendMode::Translucent,
    };
    let variant =
        MODEL_MATERIALS.iter().find(|(_, mode, two_sided)| (*mode, *two_sided) == (blend, source.double_sided));
    let name = variant.unwrap_or(&MODEL_MATERIALS[0]).0.to_owned();
    let (pbr, extensions) = (&source.pbr_metallic_roughness, source.extensions.as_ref());
    let strength = extensions.and_then(|all| all.emissive_strength.as_ref()).map_or(1.0, |own| own.emissive_strength.0);

    let mut material = ModelMaterial { name, parameters: BTreeMap::new(), textures: BTreeMap::new() };
    let values: [(&str, &[f32]); 8] = [
        ("BaseColor", &pbr.base_color_factor.0),
        ("Metallic", &[pbr.metallic_factor.0]),
        ("Roughness", &[pbr.roughness_factor.0]),
        ("Emissive", &source.emissive_factor.0.map(|channel| channel * strength)),
        ("NormalScale", &[source.normal_texture.as_ref().map_or(0.0, |texture| texture.scale)]),
        ("OcclusionStrength", &[source.occlusion_texture.as_ref().map_or(0.0, |texture| texture.strength.0)]),
        ("AlphaCutoff", &[source.alpha_cutoff.unwrap_or_default().0]),
        ("Unlit", &[extensions.is_some_and(|all| all.unlit.is_some()).into()]),
    ];
    values.into_iter().for_each(|(name, components)| set(&mut material, name, components));
    Ok(material)
}

fn texture_uses(source: &json::Material) -> [(&'static str, Option<TextureUse<'_>>); 5] {
    let pbr = &source.pbr_metallic_roughness;
    // The JSON types drop the transforms of these two maps. Exporters give a UV set's maps the same one.
    let like_base_color = |texture, uv_set| {
        let base = TextureUse::of(&pbr.base_color_texture).filter(|base| base.uv_set == uv_set);
        TextureUse { texture, uv_set, transform: base.and_then(|base| base.transform) }
    };
    [
        ("BaseColor", TextureUse::of(&pbr.base_color_texture)),
        ("MetallicRoughness", TextureUse::of(&pbr.metallic_roughness_texture)),
        ("Normal", source.normal_texture.as_ref().map(|map| like_base_color(map.index, map.tex_coord))),
        ("Occlusion", source.occlusion_texture.as_ref().map(|map| like_base_color(map.index, map.tex_coord))),
        ("Emissive", TextureUse::of(&source.emissive_texture)),
    ]
}
