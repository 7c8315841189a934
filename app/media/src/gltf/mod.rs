//! glTF 2.0 models.
//!
//! This reads the `gltf` crate's JSON types and checks each index as it follows it: the crate's own accessors and
//! its validator panic on some broken files, and a panic in wasm ends the worker.

mod animation;
mod cameras;
mod data;
mod draco;
mod geometry;
mod lights;
mod material;
mod meshopt;
mod morphs;
mod nodes;
mod parts;
mod tangents;
mod textures;

use glam::{Quat, Vec3, Vec3Swizzles};
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use passlab_model::assets::Model;

use crate::{Result, ensure, error, limits};
use data::Data;
use nodes::Hierarchy;

const EXTENSIONS: &[&str] = &[
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    draco::EXTENSION,
    lights::EXTENSION,
    meshopt::EXTENSIONS[0],
    meshopt::EXTENSIONS[1],
    nodes::VISIBILITY,
    textures::TRANSFORM,
    textures::WEBP,
];
const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
const CENTIMETRES: f32 = 100.0;

/// Reads a `.glb` or `.gltf`. `read` gives the files that it names, by their path from the source root, as `path` is.
pub fn decode_model(path: &str, bytes: &[u8], read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Model> {
    ensure!(bytes.len() <= limits::MODEL_BYTES, "the model is larger than {} MB", limits::MODEL_BYTES >> 20);
    let container = bytes.starts_with(b"glTF").then(|| split(bytes)).transpose()?;
    let root = parse(container.as_ref().map_or(bytes, |container| &container.json))?;
    let embedded = container.as_ref().and_then(|container| container.bin.as_deref());
    let mut importer = Importer { data: Data::new(&root, path, embedded, read)?, model: Model::default() };

    let hierarchy = Hierarchy::new(&root)?;
    importer.model.nodes = hierarchy.nodes(&root)?;
    for (index, skin) in root.skins.iter().enumerate() {
        let skin =
            animation::skin(&mut importer.data, skin, &hierarchy).map_err(|cause| error!("skin {index}: {cause}"))?;
        importer.model.skins.push(skin);
    }
    parts::add(&mut importer.data, &hierarchy, &mut importer.model)?;
    cameras::add(&root, &hierarchy, &mut importer.model);
    lights::add(container.as_ref().map_or(bytes, |container| &container.json), &root, &hierarchy, &mut importer.model);
    for (index, clip) in root.animations.iter().enumerate() {
        let name = clip.name.clone().unwrap_or_else(|| index.to_string());
        let clip = animation::clip(&mut importer.data, clip, &name, &hierarchy, &mut importer.model);
        importer.model.animations.push(clip.map_err(|cause| error!("animation `{name}`: {cause}"))?);
    }
    importer.model.warnings.extend(root.extensions_used.iter().filter_map(|name| shortfall(name)));
    importer.model.warnings.sort();
    importer.model.warnings.dedup();
    if let more @ 1.. = importer.model.warnings.len().saturating_sub(limits::MODEL_WARNINGS) {
        importer.model.warnings.truncate(limits::MODEL_WARNINGS);
        importer.model.warnings.push(format!("there are {more} more warnings"));
    }
    Ok(importer.model)
}

fn split(bytes: &[u8]) -> Result<gltf::Glb<'_>> {
    let word = |index: usize| bytes.as_chunks::<4>().0.get(index).map(|word| u32::from_le_bytes(*word) as usize);
    let (version, length) = word(1).zip(word(2)).ok_or_else(|| error!("the file is cut off in its header"))?;
    ensure!(version == 2, "it is glTF version {version}, and only version 2 can be read");
    ensure!(length <= bytes.len(), "the file is cut off: it has {} of its {length} bytes", bytes.len());
    ensure!(length >= 20, "its header gives an impossible length");
    gltf::Glb::from_slice(&bytes[..length]).map_err(|cause| error!("its chunks are damaged: {cause}"))
}

fn parse(text: &[u8]) -> Result<Root> {
    ensure!(text.len() <= limits::MODEL_JSON_BYTES, "its JSON is larger than {} MB", limits::MODEL_JSON_BYTES >> 20);
    ensure!(
        !text.starts_with(b"version https://git-lfs"),
        "it is a Git LFS pointer, not the model: run `git lfs pull`"
    );
    for (marks, limit, what) in
        [(&b"{"[..], limits::MODEL_JSON_OBJECTS, "objects"), (&b",["[..], limits::MODEL_JSON_VALUES, "values")]
    {
        ensure!(text.iter().filter(|byte| marks.contains(byte)).count() <= limit, "its JSON has over {limit} {what}");
    }
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    let root = Root::from_slice(text).or_else(|cause| parse_amended(text).ok_or(cause));
    let root = root.map_err(|cause| error!("it is not valid glTF 2: {cause}"))?;
    let version = &root.asset.version;
    ensure!(version.starts_with("2."), "it is glTF version {version}, and only version 2 can be read");
    let can_load = |name: &str| EXTENSIONS.contains(&name) || textures::UNREADABLE.contains(&name) || is_cosmetic(name);
    match root.extensions_required.iter().find(|name| !can_load(name)) {
        Some(name) => Err(error!("it needs the extension {name}, which is not supported: export it without that")),
        None => Ok(root),
    }
}

/// The JSON types demand a scene's nodes and a channel's node, which valid files may leave out.
fn parse_amended(text: &[u8]) -> Option<Root> {
    fn list<'a>(parent: &'a mut json::Value, key: &str) -> Option<&'a mut Vec<json::Value>> {
        parent.get_mut(key)?.as_array_mut()
    }
    let mut root: json::Value = json::deserialize::from_slice(text).ok()?;
    for scene in list(&mut root, "scenes").into_iter().flatten() {
        scene.as_object_mut()?.entry("nodes").or_insert(json::Value::Array(Vec::new()));
    }
    for channels in list(&mut root, "animations").into_iter().flatten().filter_map(|clip| list(clip, "channels")) {
        channels.retain(|channel| channel.pointer("/target/node").is_some());
    }
    Root::from_slice(&json::serialize::to_vec(&root).ok()?).ok()
}

/// Whether a model keeps its shape without the extension. Some exporters mark even these as required.
fn is_cosmetic(extension: &str) -> bool {
    extension.starts_with("KHR_materials_")
}

/// The warning for an extension that changes how a model looks elsewhere.
fn shortfall(extension: &str) -> Option<String> {
    let fate = if extension == SPECULAR_GLOSSINESS { "approximated" } else { "ignored" };
    let is_visible =
        is_cosmetic(extension) || ["EXT_mesh_gpu_instancing", "KHR_animation_pointer"].contains(&extension);
    (is_visible && !EXTENSIONS.contains(&extension)).then(|| format!("the extension {extension} is {fate}"))
}

struct Importer<'a> {
    data: Data<'a>,
    model: Model,
}

fn get<'a, T>(root: &'a Root, index: Index<T>, what: &str) -> Result<&'a T>
where
    Root: Get<T>,
{
    root.get(index).ok_or_else(|| error!("{what} {index} does not exist"))
}

fn known<T: Copy>(value: Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(error!("{what} is not one that glTF defines")),
    }
}

/// glTF is right-handed with Y up. Swapping Y and Z, as Unreal's importer does, makes it left-handed with Z up.
fn direction(vector: [f32; 3]) -> Vec3 {
    Vec3::from(vector).xzy()
}

fn position(metres: [f32; 3]) -> Vec3 {
    direction(metres) * CENTIMETRES
}

/// In a mirror, a rotation turns the other way.
fn rotation([x, y, z, w]: [f32; 4]) -> Quat {
    Quat::from_xyzw(-x, -z, -y, w)
}
