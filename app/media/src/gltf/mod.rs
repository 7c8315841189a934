//! glTF 2.0 models.
//!
//! This reads the `gltf` crate's JSON types and checks each index as it follows it: the crate's own accessors and
//! its validator panic on some broken files, and a panic in wasm ends the worker.

mod animation;
mod data;
mod geometry;
mod lights;
mod material;
mod nodes;

use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::Arc;

use glam::{Quat, Vec3, Vec3Swizzles};
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use passlab_model::assets::{Model, Part};

use crate::{Result, ensure, error, limits};
use data::Data;
use geometry::Geometry;
use material::Materials;
use nodes::Hierarchy;

const EXTENSIONS: [&str; 5] = [
    lights::EXTENSION,
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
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
    importer.add_parts(&hierarchy)?;
    lights::add(container.as_ref().map_or(bytes, |container| &container.json), &root, &hierarchy, &mut importer.model);
    for (index, clip) in root.animations.iter().enumerate() {
        let name = clip.name.clone().unwrap_or_else(|| index.to_string());
        let clip = animation::clip(&mut importer.data, clip, &name, &hierarchy);
        importer.model.animations.push(clip.map_err(|cause| error!("animation `{name}`: {cause}"))?);
    }
    importer.model.warnings.extend(root.extensions_used.iter().filter_map(|name| shortfall(name)));
    importer.model.warnings.sort();
    importer.model.warnings.dedup();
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
    match root.extensions_required.iter().find(|name| !EXTENSIONS.contains(&name.as_str()) && !is_cosmetic(name)) {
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

/// A primitive of a glTF mesh, which several nodes may show.
struct Surface {
    mesh: usize,
    material: usize,
    /// How many joints a skin must have to move it; 0 if it has no weights.
    joints: usize,
}

impl Importer<'_> {
    fn add_parts(&mut self, hierarchy: &Hierarchy) -> Result<()> {
        let root = self.data.root;
        let (mut geometry, mut materials) = (Geometry::default(), Materials::default());
        let mut converted = BTreeMap::new();
        for (node, source) in hierarchy.shown(root) {
            let Some(index) = source.mesh else { continue };
            if let Entry::Vacant(entry) = converted.entry(index.value()) {
                let mesh = get(root, index, "mesh")?;
                let name = mesh.name.clone().unwrap_or_else(|| index.to_string());
                let surfaces = self.surfaces(mesh, &mut geometry, &mut materials);
                entry.insert(surfaces.map_err(|cause| error!("mesh `{name}`: {cause}"))?);
            }
            for surface in &converted[&index.value()] {
                let skin = if surface.joints > 0 { source.skin } else { None };
                if let Some(skin) = skin {
                    let (has, needs) = (get(root, skin, "skin")?.joints.len(), surface.joints);
                    ensure!(
                        needs <= has,
                        "mesh {index} is bound to joint {}, but skin {skin} has {has} joints",
                        needs - 1
                    );
                }
                ensure!(self.model.parts.len() < limits::MODEL_PARTS, "it has over {} parts", limits::MODEL_PARTS);
                let (mesh, material) = (surface.mesh, Some(surface.material));
                self.model.parts.push(Part { node, mesh, material, skin: skin.map(|skin| skin.value()) });
            }
        }
        ensure!(!self.model.parts.is_empty(), "its scene has no triangles");
        Ok(())
    }

    fn surfaces(
        &mut self,
        mesh: &json::Mesh,
        geometry: &mut Geometry,
        materials: &mut Materials,
    ) -> Result<Vec<Surface>> {
        let mut surfaces = Vec::new();
        for primitive in &mesh.primitives {
            let Some(mesh) = geometry.convert(&mut self.data, primitive, &mut self.model.warnings)? else { continue };
            let joints =
                mesh.influences.iter().flat_map(|vertex| vertex.joints).max().map_or(0, |last| last as usize + 1);
            let material = materials.convert(&mut self.data, primitive.material, &mut self.model)?;
            surfaces.push(Surface { mesh: self.model.meshes.len(), material, joints });
            self.model.meshes.push(Arc::new(mesh));
        }
        Ok(surfaces)
    }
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
