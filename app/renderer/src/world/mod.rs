//! What there is to draw, and where it is at a given time. No GPU.

mod animation;
mod build;
mod cameras;
mod instances;
mod lights;
mod morphs;
mod motion;
mod palette;
mod pick;
mod shapes;
#[cfg(test)]
mod tests;
mod winding;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DMat4, Mat4};
use passlab_model::assets::{Assets, Image, Model, Sampling};
use passlab_model::compiled::VertexKind;
use passlab_model::mesh::{Bounds, Mesh};
use passlab_model::pipeline::Value;
use passlab_model::scene::{Object, Scene};

pub use cameras::model_cameras;
pub use lights::PosedLight;
pub(crate) use morphs::MorphTable;
pub use motion::camera_at;
pub use pick::{Hit, Ray};

/// A scene with its meshes. Build one when the scene or the assets change, and pose it each frame.
#[derive(Debug, Default)]
pub struct World {
    scene: Arc<Scene>,
    primitives: Vec<Primitive>,
    actors: Vec<Actor>,
    palette_length: usize,
    pub(crate) morphs: MorphTable,
    warnings: Vec<String>,
}

/// Identifies a primitive across edits. It changes only with its object's name or mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PrimitiveId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PrimitiveKind {
    Static,
    Instanced,
    Skinned,
}

impl PrimitiveKind {
    pub fn vertices(self) -> VertexKind {
        if self == Self::Skinned { VertexKind::Skinned } else { VertexKind::Rigid }
    }
}

/// One mesh with one material. A shape is one primitive; a model has one for each part.
#[derive(Clone, Debug)]
pub struct Primitive {
    pub id: PrimitiveId,
    /// An index into the scene's objects, which has its layers, lists, stencil and flags.
    pub object: usize,
    pub kind: PrimitiveKind,
    /// Its front faces are clockwise on screen, even if its matrices mirror it.
    pub mesh: Arc<Mesh>,
    /// A key of the compiled project's materials.
    pub material: String,
    /// Replace the defaults of the material's parameters, by name.
    pub parameters: BTreeMap<String, Value>,
    /// The images of texture parameters, by name.
    pub textures: BTreeMap<String, (Arc<Image>, Sampling)>,
    /// There is always at least one.
    pub instances: Vec<Instance>,
    /// The box around all instances, before the world matrix. A skinned mesh counts in its bind pose.
    pub bounds: Bounds,
    /// Its matrices in [`Pose::palette`]; empty unless it is skinned. A morphed mesh counts as skinned.
    pub palette: Range<usize>,
    /// How many of those matrices come before its joints, and hold the weights of morph targets.
    pub morph_targets: usize,
    /// Where its targets start in the buffer of all morph targets, or 0 if it has none.
    pub(crate) morph_start: u32,
    /// The model's node that it moves with. An instanced primitive has none, nor has one with a skin.
    node: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    pub object_from_mesh: Mat4,
    /// 0 to 1 if the primitive is instanced, else 0.
    pub random: f32,
}

/// Where everything is at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// The world matrix of each primitive; `None` while it does not exist.
    pub worlds: Vec<Option<DMat4>>,
    /// The joints of all skinned primitives. Its length and order never change in one world.
    pub palette: Vec<Mat4>,
    /// The lights that exist: those of the scene, then those of its models.
    pub lights: Vec<PosedLight>,
}

/// An object whose mesh was found.
#[derive(Debug)]
struct Actor {
    object: usize,
    model: Arc<Model>,
    /// The indices of the animations that play.
    clips: Vec<usize>,
    primitives: Range<usize>,
    /// Each rig that it uses, and where its matrices start in the palette.
    rigs: Vec<(palette::Rig, usize)>,
}

impl World {
    pub fn new(scene: &Arc<Scene>, assets: &Assets) -> Self {
        let mut world = build::build(scene, assets);
        world.warnings.extend(lights::warnings(&world));
        world
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// In the order of the scene's objects.
    pub fn primitives(&self) -> &[Primitive] {
        &self.primitives
    }

    pub fn object(&self, primitive: &Primitive) -> &Object {
        &self.scene.objects[primitive.object]
    }

    /// Why something that the scene lists is not drawn as written.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn pose(&self, time: f64) -> Pose {
        let mut pose = Pose {
            worlds: vec![None; self.primitives.len()],
            palette: vec![Mat4::IDENTITY; self.palette_length],
            lights: lights::of_scene(&self.scene.lights, time),
        };
        let mut model_from_node = Vec::new();
        for actor in &self.actors {
            let object = &self.scene.objects[actor.object];
            let clips = || actor.clips.iter().map(|&index| &actor.model.animations[index]);
            let clip_time = time * f64::from(object.animation_speed);
            animation::pose_nodes(&actor.model, clips(), clip_time, &mut model_from_node);
            let weights = animation::morph_weights(&actor.model, clips(), clip_time);
            for (rig, start) in &actor.rigs {
                let weights = rig.morphed_node.map_or(&[][..], |node| &weights[&node]);
                rig.fill(&mut pose.palette[rig.range(*start)], &actor.model, &model_from_node, weights);
            }
            if motion::is_alive(object, time) {
                let world = motion::world_from_object(object, time);
                lights::add_model(&mut pose.lights, object, &actor.model, world, &model_from_node);
                for index in actor.primitives.clone() {
                    pose.worlds[index] = Some(
                        self.primitives[index].node.map_or(world, |node| world * model_from_node[node].as_dmat4()),
                    );
                }
            }
        }
        pose
    }

    /// The nearest surface along a ray. It knows nothing of materials: holes and vertex offsets do not count.
    pub fn pick(&self, time: f64, ray: Ray) -> Option<Hit> {
        pick::nearest(self, &self.pose(time), ray)
    }
}
