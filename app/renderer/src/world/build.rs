//! Turns a scene's objects into primitives.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::Mat4;
use passlab_model::assets::{Assets, Model, Part};
use passlab_model::compiled::DEFAULT_MATERIAL;
use passlab_model::mesh::{Bounds, Mesh};
use passlab_model::order::{Gather, Order};
use passlab_model::scene::{Clips, MeshSource, Object, Scene};
use rustc_hash::FxHashMap;

use super::palette::Rig;
use super::winding::Windings;
use super::{Actor, Instance, Primitive, PrimitiveId, PrimitiveKind, World, animation, instances, morphs, shapes};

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
    builder.world.warnings.order();
    builder.world.warnings.dedup();
    builder.world
}

#[derive(Default)]
struct Builder<'a> {
    world: World,
    shapes: shapes::Library,
    windings: Windings,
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
        let mut rigs = BTreeMap::new();
        for (number, part) in model.parts.iter().enumerate() {
            let mut hasher = DefaultHasher::new();
            (&object.name, same_names, number, model.meshes[part.mesh].id).hash(&mut hasher);
            let rest = if part.skin.is_some() { Mat4::IDENTITY } else { rest_pose[part.node] };
            let mesh = self.windings.mesh(&model, part, &rest_pose, object.scale.element_product() < 0.0);
            let mut primitive = self.primitive(PrimitiveId(hasher.finish()), index, &model, part, mesh);
            if let Some(copies) = &copies {
                instantiate(&mut primitive, copies, rest);
            }
            if let Some(rig) = Rig::of(&model, part) {
                let start = *rigs.entry(rig).or_insert(self.world.palette_length);
                self.deform(&mut primitive, &rig, start);
            }
            self.world.primitives.push(primitive);
        }
        let clips = choose_clips(object, &model, &mut self.world.warnings);
        let primitives = first..self.world.primitives.len();
        self.world.actors.push(Actor { object: index, model, clips, primitives, rigs: rigs.into_iter().collect() });
    }

    /// Makes a primitive skinned. Its matrices start at `start` in the palette.
    fn deform(&mut self, primitive: &mut Primitive, rig: &Rig, start: usize) {
        primitive.kind = PrimitiveKind::Skinned;
        primitive.palette = rig.range(start);
        primitive.morph_targets = rig.targets;
        self.world.palette_length = self.world.palette_length.max(primitive.palette.end);
        if rig.skin.is_some() {
            primitive.node = None;
        }
        if rig.targets > 0 {
            primitive.morph_start = self.world.morphs.add(&primitive.mesh).unwrap_or_else(|| {
                let (name, limit) = (&self.world.scene.objects[primitive.object].name, morphs::MAX_BYTES >> 20);
                self.world.warnings.push(format!("`{name}` does not morph: the scene's targets take over {limit} MB"));
                0
            });
        }
    }

    /// Whether the world has room for the object.
    fn reserve(&mut self, object: &Object, model: &Model) -> bool {
        let copies = object.instances.map_or(1, |pattern| pattern.count());
        let instances = copies.saturating_mul(model.parts.len() as u64).saturating_add(self.instance_count as u64);
        let mut nodes = self.node_count + model.nodes.len();
        if instances <= MAX_INSTANCES as u64 && nodes <= MAX_NODES {
            let rigs: BTreeSet<_> = model.parts.iter().filter_map(|part| Rig::of(model, part)).gather();
            nodes = rigs.iter().map(|rig| rig.range(0).len()).fold(nodes, usize::saturating_add);
        }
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
    fn primitive(&self, id: PrimitiveId, index: usize, model: &Model, part: &Part, mesh: Arc<Mesh>) -> Primitive {
        let object = &self.world.scene.objects[index];
        let own =
            if object.material.is_none() { part.material.map(|material| &model.materials[material]) } else { None };
        let mut parameters = own.map(|material| material.parameters.clone()).unwrap_or_default();
        parameters.extend(object.parameters.clone());
        let textures = own.iter().flat_map(|material| &material.textures);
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
            textures: textures
                .map(|(name, &(image, sampling))| (name.clone(), (model.images[image].clone(), sampling)))
                .collect(),
            instances: vec![Instance { object_from_mesh: Mat4::IDENTITY, random: 0.0 }],
            bounds: mesh.bounds,
            mesh,
            palette: 0..0,
            morph_targets: 0,
            morph_start: 0,
            node: Some(part.node),
        }
    }
}

pub(super) fn choose_clips(object: &Object, model: &Model, warnings: &mut Vec<String>) -> Vec<usize> {
    let Clips::Named(names) = &object.animation else { return animation::default_clips(model) };
    let find = |name: &String| {
        let found = model.animations.iter().position(|animation| animation.name == *name);
        if found.is_none() {
            let known: Vec<_> = model.animations.iter().map(|animation| format!("`{}`", animation.name)).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            warnings.push(format!("`{}` has no animation `{name}`; it has {known}", object.name));
        }
        found
    };
    names.iter().filter_map(find).collect()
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
