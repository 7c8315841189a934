//! A `scene.toml` with its base merged in and every default filled.
//!
//! Places in the world have 64 bits, because floats are 8 cm apart at 1,000 km from the origin.

use std::collections::BTreeMap;

use glam::{DVec3, UVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::assets::Sampling;
use crate::frame::ViewKind;
use crate::pipeline::Value;
use crate::source::FilePath;

pub const SCENE_FILE: &str = "scene.toml";

/// Whether `path` is `scene.toml` at the source root, in any case.
pub fn is_scene_file(path: &str) -> bool {
    path.eq_ignore_ascii_case(SCENE_FILE)
}

/// The project's scene: `scene.toml`, or where that is missing, the root's file of that name in another case.
pub fn scene_file<'a>(paths: impl IntoIterator<Item = &'a FilePath>) -> FilePath {
    let found = paths.into_iter().filter(|path| is_scene_file(path)).min_by_key(|path| (&***path != SCENE_FILE, *path));
    found.cloned().unwrap_or_else(|| SCENE_FILE.into())
}

/// A `scene.toml` that means the same as having none: where the first edit of the scene starts.
pub const SAMPLE_SCENE_FILE: &str = "version = 1\nbase = \"courtyard-1\"\n";

words! {
    /// A built-in scene that a file can start from.
    pub enum Base {
        Courtyard = "courtyard-1", "A courtyard under a low sun.";
        Night = "night-1", "A wet street at night, with lamps and neon.";
        Range = "range-1", "A test range for temporal work, with charts, wires and movers.";
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub base: Option<Base>,
    /// Set only if the project's own file lists them.
    pub layers: Option<Vec<String>>,
    pub view: ViewSettings,
    pub camera: Camera,
    pub sun: Sun,
    pub objects: Vec<Object>,
    pub lights: Vec<Light>,
    pub activations: Vec<Activation>,
    /// How the project's images are sampled, by the stem of the file. One that is not listed has the default.
    pub images: BTreeMap<String, Sampling>,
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
    pub conditions: Vec<Condition>,
    pub velocity: VelocityMode,
    /// Both the exposure and the pre-exposure that scene colour is stored with.
    pub exposure: f32,
    /// How many iterations the loops of one thread may run, unless they are provably short.
    pub loop_budget: u32,
    /// The view depth that depth of field keeps sharp, in cm. Without it, the distance to the camera's target.
    pub focus_distance: Option<f32>,
    /// The radius of the blur at infinity, in percent of the view's width.
    pub aperture: f32,
    /// The part of a frame that motion blur spans.
    pub shutter: f32,
    /// The part of bright light that bloom adds around it.
    pub bloom_intensity: f32,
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
            conditions: Vec::new(),
            velocity: VelocityMode::Movers,
            exposure: 1.0,
            loop_budget: 16_384,
            focus_distance: None,
            aperture: 0.6,
            shutter: 0.5,
            bloom_intensity: 0.2,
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

words! {
    /// Something that a pass may meet in Unreal, and that must not change its result.
    pub enum Condition {
        Padded = "padded", "The scene's textures are larger than the view, as in the editor.";
        Offset = "offset", "The view starts at a corner other than 0 of the scene's textures, as in split screen.";
        Garbage = "garbage", "Memory that Direct3D leaves undefined starts as junk, not as 0.";
    }
}

words! {
    pub enum VelocityMode {
        Movers = "movers", "Only what moves or deforms writes Velocity, as in Unreal by default.";
        All = "all", "Every opaque surface writes Velocity.";
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub position: DVec3,
    pub target: DVec3,
    /// Horizontal, in degrees.
    pub fov: f32,
    /// Moves position and target, in cm/s.
    pub velocity: Vec3,
    /// Its offset moves position and target, and its rotation turns the position about the target.
    pub swing: Option<Swing>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: DVec3::new(-500.0, 0.0, 0.0),
            target: DVec3::ZERO,
            fov: 90.0,
            velocity: Vec3::ZERO,
            swing: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sun {
    /// Toward the sun; of unit length.
    pub direction: Vec3,
    /// What a white surface facing the sun reflects.
    pub color: Vec3,
    pub shadows: bool,
    /// Scales the sky, and the light that comes from it.
    pub sky: f32,
    /// How much of a surface 100 m away the air hides, 0 to 1.
    pub haze: f32,
    /// The path of an `.hdr` or `.exr` file that takes the place of the analytic sky.
    pub panorama: Option<String>,
    /// Turns the panorama from +X toward +Y, in degrees.
    pub panorama_yaw: f32,
}

impl Default for Sun {
    fn default() -> Self {
        Self {
            direction: Vec3::new(-0.48, -0.36, 0.8),
            color: Vec3::splat(3.0),
            shadows: true,
            sky: 1.0,
            haze: 0.0,
            panorama: None,
            panorama_yaw: 0.0,
        }
    }
}

impl Sun {
    /// Its colour as it reaches the scene. That fades out while the sun sinks a degree below the horizon.
    pub fn light(&self) -> Vec3 {
        self.color * (1.0 + self.direction.z / 1_f32.to_radians()).clamp(0.0, 1.0)
    }
}

/// The most point and spot lights that shine at once. Each has one bit of a `uint4`.
pub const MAX_LIGHTS: usize = 128;
/// The most of them that cast shadows. Each draws the scene up to six more times.
pub const MAX_SHADOWED_LIGHTS: usize = 4;

words! {
    pub enum LightKind {
        Point = "point", "Shines in every direction.";
        Spot = "spot", "Shines in a cone.";
    }
}

/// The fields that it shares with [`Object`] mean the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub name: String,
    pub kind: LightKind,
    pub position: DVec3,
    /// What a white surface that faces it reflects at 100 cm.
    pub color: Vec3,
    /// The distance at which it has faded to nothing.
    pub radius: f32,
    /// The axis of a spot's cone, before `spin` and `swing` turn it. It is not zero, and has any length.
    pub direction: Vec3,
    /// Half angles in degrees. There is full light inside the first, and none outside the second.
    pub cone: Vec2,
    pub shadows: bool,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub alive: Option<[f64; 2]>,
    pub alive_every: Option<f64>,
    pub orbit: Option<Orbit>,
    pub swing: Option<Swing>,
}

impl Light {
    /// A white point light, at rest at the origin.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            kind: LightKind::Point,
            position: DVec3::ZERO,
            color: Vec3::splat(4.0),
            radius: 2000.0,
            direction: Vec3::NEG_Z,
            cone: Vec2::new(20.0, 30.0),
            shadows: false,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            alive: None,
            alive_every: None,
            orbit: None,
            swing: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub name: String,
    pub mesh: MeshSource,
    pub position: DVec3,
    /// Roll, pitch and yaw in degrees, applied in that order.
    pub rotation: Vec3,
    pub scale: Vec3,
    /// In cm/s.
    pub velocity: Vec3,
    /// In degrees per second.
    pub spin: Vec3,
    /// It exists while `from <= time < to`.
    pub alive: Option<[f64; 2]>,
    /// `alive` starts again after this many seconds.
    pub alive_every: Option<f64>,
    pub orbit: Option<Orbit>,
    pub swing: Option<Swing>,
    pub instances: Option<Instances>,
    /// The radius of a cube's edges in cm, after scaling.
    pub bevel: f32,
    pub animation: Clips,
    pub animation_speed: f32,
    /// Without one, a model has its own materials and a shape is plain grey.
    pub material: Option<String>,
    /// Values for the material's parameters, as written.
    pub parameters: BTreeMap<String, Value>,
    pub layers: Vec<String>,
    pub lists: Vec<String>,
    pub stencil: Option<u8>,
    pub nanite: bool,
    /// It is drawn into the shadow maps.
    pub shadow: bool,
    /// Multiplies the colours of a model's own lights.
    pub light_scale: f32,
}

impl Object {
    /// At rest at the origin.
    pub fn new(name: impl Into<String>, mesh: MeshSource) -> Self {
        Self {
            name: name.into(),
            mesh,
            position: DVec3::ZERO,
            rotation: Vec3::ZERO,
            scale: Vec3::ONE,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            alive: None,
            alive_every: None,
            orbit: None,
            swing: None,
            instances: None,
            bevel: 0.0,
            animation: Clips::Default,
            animation_speed: 1.0,
            material: None,
            parameters: BTreeMap::new(),
            layers: Vec::new(),
            lists: Vec::new(),
            stencil: None,
            nanite: false,
            shadow: true,
            light_scale: 1.0,
        }
    }
}

/// A level circle around the object's position, from +X toward +Y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orbit {
    pub radius: f32,
    /// Seconds for one turn. Negative goes the other way.
    pub period: f64,
    /// In turns.
    pub phase: f64,
}

/// Adds `offset` and `rotation`, times the sine of the time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swing {
    pub offset: Vec3,
    pub rotation: Vec3,
    pub period: f64,
    /// In turns.
    pub phase: f64,
}

/// Copies of the mesh, placed in cm along the object's axes. The object's scale sizes each copy, not the pattern.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Instances {
    /// The first copy is at the object's position.
    Grid { count: UVec3, step: Vec3 },
    /// Each copy's X axis points outward.
    Ring { count: u32, radius: f32 },
    /// A random place in a box of `size`, plus one between two radii, with a random yaw and a scale within `scale`.
    Scatter { count: u32, size: Vec3, radii: Vec2, scale: Vec2, seed: u32 },
}

impl Instances {
    pub fn count(&self) -> u64 {
        match *self {
            Self::Grid { count, .. } => count.to_array().into_iter().map(u64::from).fold(1, u64::saturating_mul),
            Self::Ring { count, .. } | Self::Scatter { count, .. } => count.into(),
        }
    }
}

/// Which of a model's animations play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Clips {
    /// The first, and each later one that moves nothing which those before it move.
    Default,
    /// Where two move the same thing, the later one wins. With none, the model is in its rest pose.
    Named(Vec<String>),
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
        Torus = "torus", "A ring that lies flat, 100 cm across and 20 cm thick.";
        Knot = "knot", "A trefoil knot that faces X.";
        Gem = "gem", "A cut stone with flat facets.";
        Rock = "rock", "An uneven boulder.";
        Wedge = "wedge", "Half a cube: a ramp that rises toward +X.";
        Arch = "arch", "A cube with a vault through it along X, round when twice as wide as tall.";
        Column = "column", "A column with a base and a capital.";
        Vase = "vase", "An open jar.";
        Basin = "basin", "A wide bowl on a foot.";
        Grass = "grass", "A tuft of blades that stands on its origin. Vertex colour red is the height along a blade.";
        Foliage = "foliage", "A ball of leaves. Vertex colour red is how far out a leaf is.";
        Figure = "figure", "A skinned figure, 180 cm tall, that stands on its origin and walks on the spot toward +X.";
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
    pub center: DVec3,
    /// Half its size.
    pub extent: Vec3,
    pub blend_radius: f32,
}
