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

/// An RGBA image with 8 or 16 bits a channel. The top row comes first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub size: [u32; 2],
    /// The most significant byte of each channel.
    pub rgba: Vec<u8>,
    /// The other byte of each channel of a 16-bit image. It is empty for an 8-bit one.
    pub low_bytes: Vec<u8>,
}

impl Image {
    /// Makes an image with eight bits a channel.
    pub fn new(size: [u32; 2], rgba: Vec<u8>) -> Self {
        Self { size, rgba, low_bytes: Vec::new() }
    }

    /// Returns one channel of one pixel, from 0 to 65535. `index` counts as in `rgba`.
    pub fn level(&self, index: usize) -> u16 {
        let high = self.rgba[index];
        u16::from_be_bytes([high, self.low_bytes.get(index).copied().unwrap_or(high)])
    }
}

/// How a material's texture is read through its own sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sampling {
    /// Along U and along V.
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    /// The filter between mips. Without one, the image has no mips.
    pub mips: Option<Filter>,
}

impl Default for Sampling {
    fn default() -> Self {
        Self { wrap: [Wrap::Repeat; 2], magnify: Filter::Linear, minify: Filter::Linear, mips: Some(Filter::Linear) }
    }
}

words! {
    pub enum Wrap {
        Repeat = "repeat", "The image tiles.";
        Clamp = "clamp", "The texels at the edge go on for ever.";
        Mirror = "mirror", "Every other tile is flipped.";
    }
}

words! {
    pub enum Filter {
        Linear = "linear", "Blends the texels around a point.";
        Nearest = "nearest", "Takes the one texel that a point lies in.";
    }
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
    /// By node, the weights that its morph targets have at rest. Its parts' meshes have no target past these.
    pub morph_weights: BTreeMap<usize, Vec<f32>>,
    pub animations: Vec<Animation>,
    pub cameras: Vec<ModelCamera>,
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

/// A perspective camera, which looks along its node's -Y.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelCamera {
    pub name: String,
    pub node: usize,
    /// Horizontal, in degrees.
    pub fov: f32,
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
    /// The weights of four morph targets in a row.
    Weights {
        first: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}

/// The built-in material of a [`MaterialVariant`], with values for its parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelMaterial {
    pub name: String,
    pub parameters: BTreeMap<String, Value>,
    /// By parameter: an index into the model's images, and how that is sampled.
    pub textures: BTreeMap<String, (usize, Sampling)>,
}

/// What a model's material cannot set through a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaterialVariant {
    pub blend_mode: BlendMode,
    pub two_sided: bool,
    pub unlit: bool,
}

impl MaterialVariant {
    /// Lists the built-in materials that stand in for a model's own. The last is lit, so it has every parameter.
    pub fn all() -> impl Iterator<Item = (&'static str, Self)> {
        const NAMES: [(BlendMode, bool, [&str; 2]); 6] = [
            (BlendMode::Opaque, true, ["MI_GltfUnlit", "MI_GltfUnlitTwoSided"]),
            (BlendMode::Masked, true, ["MI_GltfUnlitMasked", "MI_GltfUnlitMaskedTwoSided"]),
            (BlendMode::Translucent, true, ["MI_GltfUnlitTranslucent", "MI_GltfUnlitTranslucentTwoSided"]),
            (BlendMode::Opaque, false, ["M_Gltf", "MI_GltfTwoSided"]),
            (BlendMode::Masked, false, ["MI_GltfMasked", "MI_GltfMaskedTwoSided"]),
            (BlendMode::Translucent, false, ["MI_GltfTranslucent", "MI_GltfTranslucentTwoSided"]),
        ];
        NAMES.into_iter().flat_map(|(blend_mode, unlit, names)| {
            names.into_iter().zip([false, true].map(|two_sided| Self { blend_mode, two_sided, unlit }))
        })
    }
}
