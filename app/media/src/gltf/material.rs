//! Turns a glTF material into values for the parameters of the built-in `M_Gltf`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use gltf::json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf::json::{self, Index};
use passlab_model::assets::{MaterialVariant, Model, ModelMaterial};
use passlab_model::compiled::BlendMode;
use passlab_model::pipeline::Value;

use super::data::Data;
use super::tangents::NormalMapUvs;
use super::textures::{TRANSFORM, TextureUse, Textures};
use super::{get, known};
use crate::Result;

#[derive(Default)]
pub(super) struct Materials {
    /// Maps the index of a material in the file to its index in the model.
    materials: BTreeMap<Option<usize>, usize>,
    textures: Textures,
}

impl Materials {
    /// A material that cannot be read is glTF's default one, with a warning.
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
        let source = index.map_or(Ok(&default), |index| get(data.root, index, "material"));
        let material = source.and_then(|source| self.read(data, source, model)).or_else(|cause| {
            model.warnings.push(format!("a primitive has the default material: {cause}"));
            self.read(data, &default, model)
        })?;
        self.materials.insert(key, model.materials.len());
        model.materials.push(material);
        Ok(model.materials.len() - 1)
    }

    fn read(&mut self, data: &mut Data, source: &json::Material, model: &mut Model) -> Result<ModelMaterial> {
        let source = as_metallic_roughness(source);
        let mut material = factors(&source)?;
        for (slot, used) in texture_uses(&source) {
            let texture = used.as_ref().and_then(|used| self.textures.get(data, used.texture, model));
            match (&used, texture) {
                (Some(used), Some(_)) => set_uvs(&mut material, slot, used, model),
                (Some(_), None) => do_without(&mut material, slot),
                (None, _) => {}
            }
            material.textures.insert(format!("{slot}Texture"), texture.unwrap_or_else(|| self.textures.white(model)));
        }
        Ok(material)
    }
}

pub(super) fn normal_map_uvs(root: &json::Root, index: Option<Index<json::Material>>) -> Option<NormalMapUvs> {
    let used = normal_map(root.get(index?)?)?;
    Some(NormalMapUvs { set: used.uv_set.min(1) as usize, transform: used.transform.matrix2 })
}

fn set_uvs(material: &mut ModelMaterial, slot: &str, used: &TextureUse, model: &mut Model) {
    for (row, axis) in ["U", "V"].into_iter().enumerate() {
        set(material, &format!("{slot}{axis}"), &used.transform.to_cols_array_2d().map(|column| column[row]));
    }
    set(material, &format!("{slot}Set"), &[used.uv_set.min(1) as f32]);
    if used.uv_set > 1 {
        model.warnings.push("only two UV sets are read".to_owned());
    }
}

/// Factors are usually 1 beside a map, so white in its place would make the whole surface glow, or turn to metal.
fn do_without(material: &mut ModelMaterial, slot: &str) {
    match slot {
        "Normal" => set(material, "NormalScale", &[0.0]),
        "Emissive" => set(material, "Emissive", &[0.0; 3]),
        "MetallicRoughness" => set(material, "Metallic", &[0.0]),
        _ => {}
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
    let blend_mode = match known(source.alpha_mode, "a material's alpha mode")? {
        AlphaMode::Opaque => BlendMode::Opaque,
        AlphaMode::Mask => BlendMode::Masked,
        AlphaMode::Blend => BlendMode::Translucent,
    };
    let (pbr, extensions) = (&source.pbr_metallic_roughness, source.extensions.as_ref());
    let unlit = extensions.is_some_and(|all| all.unlit.is_some());
    let variant = MaterialVariant { blend_mode, two_sided: source.double_sided, unlit };
    let (name, _) = MaterialVariant::all().find(|(_, known)| *known == variant).expect("every variant is built in");
    let strength = extensions.and_then(|all| all.emissive_strength.as_ref()).map_or(1.0, |own| own.emissive_strength.0);

    let mut material = ModelMaterial { name: name.to_owned(), parameters: BTreeMap::new(), textures: BTreeMap::new() };
    let values: [(&str, &[f32]); 8] = [
        ("BaseColor", &pbr.base_color_factor.0),
        ("Metallic", &[pbr.metallic_factor.0]),
        ("Roughness", &[pbr.roughness_factor.0]),
        ("Emissive", &source.emissive_factor.0.map(|channel| channel * strength)),
        ("NormalScale", &[source.normal_texture.as_ref().map_or(0.0, |texture| texture.scale)]),
        ("OcclusionStrength", &[source.occlusion_texture.as_ref().map_or(0.0, |texture| texture.strength.0)]),
        ("AlphaCutoff", &[source.alpha_cutoff.unwrap_or_default().0]),
        ("Unlit", &[unlit.into()]),
    ];
    values.into_iter().for_each(|(name, components)| set(&mut material, name, components));
    Ok(material)
}

fn normal_map(source: &json::Material) -> Option<TextureUse> {
    let map = source.normal_texture.as_ref()?;
    let transform = map.extensions.as_ref().and_then(|all| all.others.get(TRANSFORM));
    Some(TextureUse::untyped(map.index, map.tex_coord, transform))
}

fn occlusion_map(source: &json::Material) -> Option<TextureUse> {
    let map = source.occlusion_texture.as_ref()?;
    let transform = map.extensions.as_ref().and_then(|all| all.others.get(TRANSFORM));
    Some(TextureUse::untyped(map.index, map.tex_coord, transform))
}

fn texture_uses(source: &json::Material) -> [(&'static str, Option<TextureUse>); 5] {
    let pbr = &source.pbr_metallic_roughness;
    [
        ("BaseColor", pbr.base_color_texture.as_ref().map(TextureUse::of)),
        ("MetallicRoughness", pbr.metallic_roughness_texture.as_ref().map(TextureUse::of)),
        ("Normal", normal_map(source)),
        ("Occlusion", occlusion_map(source)),
        ("Emissive", source.emissive_texture.as_ref().map(TextureUse::of)),
    ]
}
