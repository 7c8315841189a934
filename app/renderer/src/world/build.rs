//! Turns a scene's objects into primitives.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::Mat4;
use passlab_model::assets::{Assets, Model, Part};
use passlab_model::compiled::DEFAULT_MATERIAL;
use passlab_model::mesh::{Bounds, Mesh};
use passlab_model::scene::{Clip, MeshSource, Object, Scene};
use rustc_hash::FxHashMap;

use super::{Actor, Instance, Primitive, PrimitiveId, PrimitiveKind, World, animation, instances, shapes};

/// The most instances in all primitives together. The scene file's own limits cannot count the parts of a model.
const MAX_INSTANCES: usize = 250_000;
/// The most nodes and joints. Each costs a matrix product in every frame.
const MAX_NODES: usize = 250_000;

pub(super) fn build(scene: &Arc<Scene>, assets: &Assets) -> World {
    let mut builder = Builder { world: World { scene: scene.clone(), ..World::default() }, ..Builder::default() };
    for (index, object) in scene.objects.iter().enumerate() {
        let model = match &object.mesh {
            MeshSource::Shape(shape) => Some(builder.shapes.get(*shape, object)),
            MeshSource::Model(path) => builder.load(assets, path),
        };
        if let Some(model) = model {
            builder.add(index, object, model);
        }
    }
    builder.world.warnings.sort();
    builder.world.warnings.dedup();
    builder.world
}

#[derive(Default)]
struct Builder<'a> {
    world: World,
    shapes: shapes::Library,
    reversed_meshes: FxHashMap<u64, Arc<Mesh>>,
    name_counts: FxHashMap<&'a str, u32>,
    instance_count: usize,
    node_count: usize,
}

impl<'a> Builder<'a> {
    fn load(&mut self, assets: &Assets, path: &str) -> Option<Arc<Model>> {
        let model = assets.models.get(path).cloned();
        match &model {
            Some(model) => {
                self.world.warnings.extend(model.warnings.iter().map(|warning| format!("{path}: {warning}")))
            }
            None => self.world.warnings.push(format!("{path} is not drawn: the file is missing or could not be read")),
        }
        model
    }

    fn add(&mut self, index: usize, object: &'a Object, model: Arc<Model>) {
        if !self.reserve(object, &model) {
            return;
        }
        let same_names = *self.name_counts.entry(&object.name).and_modify(|count| *count += 1).or_default();
        let copies = object.instances.map(|pattern| instances::lay_out(&pattern, object.scale));
        let mut rest_pose = Vec::new();
        animation::pose_nodes(&model, None, 0.0, &mut rest_pose);

        let first = self.world.primitives.len();
        let mut skins = BTreeMap::new();
        for (number, part) in model.parts.iter().enumerate() {
            let mut hasher = DefaultHasher::new();
            (&object.name, same_names, number, model.meshes[part.mesh].id).hash(&mut hasher);
            let rest = if part.skin.is_some() { Mat4::IDENTITY } else { rest_pose[part.node] };
            let mut primitive = self.primitive(PrimitiveId(hasher.finish()), index, &model, part, rest);
            if let Some(copies) = &copies {
                instantiate(&mut primitive, copies, rest);
            }
            if let Some(skin) = part.skin {
                let length = model.skins[skin].joints.len();
                let start = *skins.entry(skin).or_insert(self.world.palette_length);
                self.world.palette_length = self.world.palette_length.max(start + length);
                (primitive.kind, primitive.palette, primitive.node) =
                    (PrimitiveKind::Skinned, start..start + length, None);
            }
            self.world.primitives.push(primitive);
        }
        let animation = self.choose_animation(object, &model);
        let primitives = first..self.world.primitives.len();
        self.world.actors.push(Actor {
            object: index,
            model,
            animation,
            primitives,
            skins: skins.into_iter().collect(),
        });
    }

    /// Whether the world has room for the object.
    fn reserve(&mut self, object: &Object, model: &Model) -> bool {
        let copies = object.instances.map_or(1, |pattern| pattern.count());
        let instances = copies.saturating_mul(model.parts.len() as u64).saturating_add(self.instance_count as u64);
        let nodes =
            self.node_count + model.nodes.len() + model.skins.iter().map(|skin| skin.joints.len()).sum::<usize>();
        let fits = instances <= MAX_INSTANCES as u64 && nodes <= MAX_NODES;
        if fits {
            (self.instance_count, self.node_count) = (instances as usize, nodes);
        } else {
            let limits = format!("{MAX_INSTANCES} mesh instances or {MAX_NODES} nodes and joints");
            self.world.warnings.push(format!("`{}` is not drawn: the scene would have over {limits}", object.name));
        }
        fits
    }

    /// A part as a static primitive.
    fn primitive(&mut self, id: PrimitiveId, index: usize, model: &Model, part: &Part, rest: Mat4) -> Primitive {
        let object = &self.world.scene.objects[index];
        let own =
            if object.material.is_none() { part.material.map(|material| &model.materials[material]) } else { None };
        let mut parameters = own.map(|material| material.parameters.clone()).unwrap_or_default();
        parameters.extend(object.parameters.clone());
        let textures = own.iter().flat_map(|material| &material.textures);

        let mut mesh = model.meshes[part.mesh].clone();
        if object.scale.element_product() * rest.determinant() < 0.0 {
            mesh = self.reversed_meshes.entry(mesh.id).or_insert_with(|| Arc::new(reversed(&mesh))).clone();
        }
        Primitive {
            id,
            object: index,
            kind: PrimitiveKind::Static,
            material: object
                .material
                .as_deref()
                .or(own.map(|own| own.name.as_str()))
                .unwrap_or(DEFAULT_MATERIAL)
                .to_owned(),
            parameters,
            textures: textures.map(|(name, &image)| (name.clone(), model.images[image].clone())).collect(),
            instances: vec![Instance { object_from_mesh: Mat4::IDENTITY, random: 0.0 }],
            bounds: mesh.bounds,
            mesh,
            palette: 0..0,
            node: Some(part.node),
        }
    }

    fn choose_animation(&mut self, object: &Object, model: &Model) -> Option<usize> {
        match &object.animation {
            Clip::RestPose => None,
            Clip::First => (!model.animations.is_empty()).then_some(0),
            Clip::Named(name) => {
                let found = model.animations.iter().position(|animation| animation.name == *name);
                if found.is_none() {
                    let known: Vec<_> =
                        model.animations.iter().map(|animation| format!("`{}`", animation.name)).collect();
                    let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                    self.world.warnings.push(format!("`{}` has no animation `{name}`; it has {known}", object.name));
                }
                found
            }
        }
    }
}

/// An instance's matrix never changes, so the part stays where the rest pose has it.
fn instantiate(primitive: &mut Primitive, copies: &[Instance], rest: Mat4) {
    primitive.kind = PrimitiveKind::Instanced;
    primitive.node = None;
    primitive.instances =
        copies.iter().map(|copy| Instance { object_from_mesh: copy.object_from_mesh * rest, ..*copy }).collect();
    let boxes =
        primitive.instances.iter().map(|instance| primitive.mesh.bounds.transformed(&instance.object_from_mesh));
    primitive.bounds = Bounds::around(boxes.flat_map(Bounds::corners)).unwrap_or_default();
}

/// Reverses the winding of every triangle, to make up for a transform that mirrors the mesh.
fn reversed(mesh: &Mesh) -> Mesh {
    Mesh::new(mesh.vertices.clone(), mesh.influences.clone(), mesh.indices.iter().rev().copied().collect())
}
