//! Decoded models and images, in our units and axes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::compiled::BlendMode;
use crate::mesh::Mesh;
use crate::pipeline::Value;
use crate::scene::Light;
use crate::source::stem;

/// The project's decoded models and images, by their paths from the source root.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    pub images: BTreeMap<String, Arc<Image>>,
    pub models: BTreeMap<String, Arc<Model>>,
    pub panoramas: BTreeMap<String, Arc<Panorama>>,
}

/// Whether a texture's asset path, such as `/Game/Fx/T_Noise.T_Noise`, means the image file at `path`.
pub fn names_image(asset: &str, path: &str) -> bool {
    image_name(asset) == stem(path)
}

/// The stem of the image file that a texture's asset path means.
pub fn image_name(asset: &str) -> &str {
    stem(asset.trim_end_matches(['\'', '"', ')']))
}

/// An RGBA image with eight bits a channel. The top row comes first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
}

/// An image with four 16-bit floats a texel, as little-endian bytes. The top row comes first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HalfImage {
    pub size: [u32; 2],
    pub bytes: Vec<u8>,
}

/// The light from every direction, by longitude and latitude. The middle is +X, with +Y to its right and +Z at the top.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panorama {
    /// The picture, and then each of its mips.
    pub sharp: Vec<HalfImage>,
    /// [`Self::BLURS`] pictures below each other. They show what a surface reflects at even steps of roughness, up to 1.
    /// The last is also what a white matte surface reflects, by its normal.
    pub blurred: HalfImage,
}

impl Panorama {
    pub const BLURS: u32 = 4;
}

/// A buffer read back from the GPU, as HLSL would load it. Top row first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Texels {
    pub size: [u32; 2],
    pub values: Vec<[f32; 4]>,
}

impl Texels {
    pub fn get(&self, x: u32, y: u32) -> Option<[f32; 4]> {
        let [width, height] = self.size;
        (x < width && y < height).then(|| self.values[(y * width + x) as usize])
    }
}

/// A decoded model. Every index in it is in range.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// A parent comes before its children.
    pub nodes: Vec<Node>,
    pub parts: Vec<Part>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    pub meshes: Vec<Arc<Mesh>>,
    pub materials: Vec<ModelMaterial>,
    pub images: Vec<Arc<Image>>,
    /// Each has the index of its node, and is placed in that node's space.
    pub lights: Vec<(usize, Light)>,
    /// They describe the parts of the file that are not drawn.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub parent: Option<usize>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// A mesh with one material, at a node.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub node: usize,
    pub mesh: usize,
    pub material: Option<usize>,
    /// A skinned part follows its joints alone, not its node.
    pub skin: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skin {
    /// Each joint's node, and the matrix from the mesh's space to that node's.
    pub joints: Vec<(usize, Mat4)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    pub name: String,
    /// It loops after this many seconds.
    pub duration: f32,
    pub channels: Vec<Channel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// The times of the keyframes. They ascend, and there is at least one.
    pub times: Vec<f32>,
    /// There is one value for each time. A cubic spline has three: the incoming tangent, the value and the outgoing
    /// tangent.
    pub values: Vec<Vec4>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

/// One of [`MODEL_MATERIALS`], with values for its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelMaterial {
    pub name: String,
    pub parameters: BTreeMap<String, Value>,
    /// Indices into the model's images, by parameter.
    pub textures: BTreeMap<String, usize>,
}

/// The built-in materials that stand in for a model's own. Each has a name, a blend mode, and whether it is two-sided.
pub const MODEL_MATERIALS: [(&str, BlendMode, bool); 6] = [
    ("M_Gltf", BlendMode::Opaque, false),
    ("MI_GltfTwoSided", BlendMode::Opaque, true),
    ("MI_GltfMasked", BlendMode::Masked, false),
    ("MI_GltfMaskedTwoSided", BlendMode::Masked, true),
    ("MI_GltfTranslucent", BlendMode::Translucent, false),
    ("MI_GltfTranslucentTwoSided", BlendMode::Translucent, true),
];
