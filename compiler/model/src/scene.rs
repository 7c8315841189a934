//! A `scene.toml` with its base merged in and every default filled.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::frame::ViewKind;
use crate::pipeline::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// Set only if the project's own file lists them.
    pub layers: Option<Vec<String>>,
    pub view: ViewSettings,
    pub camera: Camera,
    pub sun: Sun,
    pub objects: Vec<Object>,
    pub activations: Vec<Activation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViewSettings {
    pub kind: ViewKind,
    /// 25 to 100.
    pub screen_percentage: f32,
    pub post_process: bool,
    pub scene_resolve: bool,
    pub custom_stencil: bool,
    pub separate_translucency: bool,
    pub path_traced: bool,
    pub effects: Vec<Effect>,
    pub jitter: bool,
    /// How many iterations the loops of one thread may run, unless they are provably short.
    pub loop_budget: u32,
}

impl Default for ViewSettings {
    fn default() -> Self {
        Self {
            kind: ViewKind::Game,
            screen_percentage: 100.0,
            post_process: true,
            scene_resolve: true,
            custom_stencil: true,
            separate_translucency: true,
            path_traced: false,
            effects: vec![Effect::Taa, Effect::Bloom],
            jitter: true,
            loop_budget: 16_384,
        }
    }
}

words! {
    pub enum Effect {
        Taa = "taa", "Temporal anti-aliasing.";
        MotionBlur = "motion_blur", "Blur along the motion vectors.";
        Dof = "dof", "Depth of field.";
        Bloom = "bloom", "Glow around bright pixels.";
        Fxaa = "fxaa", "Edge smoothing on the finished picture.";
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub position: Vec3,
    pub target: Vec3,
    /// Horizontal, in degrees.
    pub fov: f32,
    /// Moves position and target, in cm/s.
    pub velocity: Vec3,
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: Vec3::new(-500.0, 0.0, 0.0), target: Vec3::ZERO, fov: 90.0, velocity: Vec3::ZERO }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sun {
    /// Toward the sun; of unit length.
    pub direction: Vec3,
    /// What a white surface facing the sun reflects.
    pub color: Vec3,
}

impl Default for Sun {
    fn default() -> Self {
        Self { direction: Vec3::new(-0.6, -0.48, 0.64), color: Vec3::splat(3.0) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub name: String,
    pub mesh: MeshSource,
    pub position: Vec3,
    /// Roll, pitch and yaw in degrees, applied in that order.
    pub rotation: Vec3,
    pub scale: Vec3,
    /// In cm/s.
    pub velocity: Vec3,
    /// In degrees per second.
    pub spin: Vec3,
    /// It exists while `from <= time < to`.
    pub alive: Option<[f64; 2]>,
    pub material: Option<String>,
    pub layers: Vec<String>,
    pub lists: Vec<String>,
    pub stencil: Option<u8>,
    pub nanite: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum MeshSource {
    Shape(Shape),
    /// The path of a `.glb` or `.gltf` file.
    Model(String),
}

words! {
    pub enum Shape {
        Cube = "cube", "100 cm on a side.";
        Sphere = "sphere", "100 cm across.";
        Cylinder = "cylinder", "100 cm across and tall, along Z.";
        Cone = "cone", "100 cm across and tall, pointing up.";
        Plane = "plane", "A 100 cm square that faces up.";
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Activation {
    /// A pipeline's name.
    pub pipeline: String,
    pub weight: f32,
    pub priority: i32,
    /// As written: the renderer converts each to its parameter's type.
    pub overrides: BTreeMap<String, Value>,
    /// Without one, the activation is global.
    pub volume: Option<Volume>,
}

/// A box along the world's axes. Weight fades to 0 over `blend_radius` outside it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Volume {
    pub center: Vec3,
    /// Half its size.
    pub extent: Vec3,
    pub blend_radius: f32,
}
