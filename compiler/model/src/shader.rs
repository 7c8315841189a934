//! A compiled shader stage, and what must be bound to run it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::frame::{BuiltIn, Format};

/// The id of the override constant that says how many of a shader's `unset_variables` start as junk, and not as 0.
/// A shader that lists none does not have it.
pub const JUNK: u16 = 0;

/// A hash of a shader's content: equal ids share one GPU module. It is stored as text, because a JSON number has too
/// few bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ShaderId(pub u64);

impl From<ShaderId> for String {
    fn from(id: ShaderId) -> Self {
        format!("{:016x}", id.0)
    }
}

impl TryFrom<String> for ShaderId {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stage {
    Vertex,
    Pixel,
    Compute,
}

/// The bytes that WGSL promises to a shader's statics, and to the local variables of each function.
pub const VARIABLE_BYTES: u32 = 8_192;

/// One entry point in a WGSL module of its own.
///
/// Its resources are all in one bind group: 1 for the pixel stage of a mesh draw, else 0. A fullscreen pixel
/// shader takes nothing but its position, so any vertex stage that covers the target will do.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Shader {
    pub stage: Stage,
    pub wgsl: String,
    pub entry: String,
    pub group: u32,
    /// Only the resources that the entry point reaches are listed.
    pub resources: Vec<Resource>,
    /// The size in the WGSL, which is smaller than the pass's `Threads` if a large group was split.
    /// Dispatch enough of these to cover the threads asked for, rounded up to whole `Threads`.
    pub workgroup_size: [u32; 3],
    pub workgroup_bytes: u32,
    /// The bytes of the statics, or of the local variables of one function, whichever is most.
    #[serde(default)]
    pub variable_bytes: u32,
    /// Bit n is set if a pixel shader writes `@location(n)`, which is always a `vec4<f32>`.
    pub targets: u8,
    /// Whether a pixel shader may discard a pixel, and so leave its targets as they were.
    pub discards: bool,
    /// The names of the variables that the code may read before it sets them. See [`JUNK`].
    #[serde(default)]
    pub unset_variables: Vec<String>,
}

impl Shader {
    pub fn id(&self) -> ShaderId {
        use std::hash::{Hash, Hasher};
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        self.hash(&mut hasher);
        ShaderId(hasher.finish())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Resource {
    pub binding: u32,
    pub source: Source,
    pub layout: Layout,
}

/// What the renderer binds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Source {
    /// [`ViewUniforms`](crate::abi::ViewUniforms).
    View,
    /// [`PassUniforms`](crate::abi::PassUniforms), for HLSL passes and post-process materials.
    Pass,
    /// [`MeshUniforms`](crate::abi::MeshUniforms).
    Mesh,
    /// The per-draw range, of the size in its layout: [`DrawRange`](crate::abi::DrawRange) or its first half.
    DrawRange,
    /// An array of [`PrimitiveRecord`](crate::abi::PrimitiveRecord).
    Records,
    /// An array of matrices from a skinned mesh's bind space to its local space. The matrices before a morphed mesh's
    /// first joint each start with the weight of a target, the first target's being nearest.
    Palette,
    /// Last frame's palette, with the same indices.
    PreviousPalette,
    /// The words of all morph targets. A mesh has the offset of each vertex's first
    /// [`MorphDelta`](crate::mesh::MorphDelta), and one more offset that ends the last vertex's.
    Morphs,
    /// One `float4` for each of the material's `parameters`; a texture's is unused.
    MaterialParameters,
    /// The image of the material's parameter with this index.
    MaterialTexture {
        parameter: u32,
        srgb: bool,
    },
    /// The sampler that goes with that image.
    MaterialSampler {
        parameter: u32,
    },
    /// The pass's read with this index.
    Input(u8),
    /// The pass's write with this index, as a storage texture.
    Output(u8),
    /// A write that the code also reads: a `uint4` with the width and height, then a `float4` for each texel, row
    /// by row. The renderer fills it before the pass and resolves it after.
    OutputBuffer(u8),
    /// A built-in buffer as it stood before the pass; a placeholder where it does not exist yet.
    Scene(BuiltIn),
    /// HDR colour as the tonemapper received it.
    ColorBeforeTonemap,
    /// The bloom that the tonemapper adds.
    Bloom,
    /// A pipeline's exported buffer. `previous` asks for the export that last frame's vertex stages saw.
    Export {
        pipeline: String,
        buffer: String,
        previous: bool,
    },
    /// One texel of zeros.
    Black,
    Sampler {
        linear: bool,
        wrap: bool,
    },
    /// A `u32` that the shader sets to 1 when its loops run out of their budget.
    LoopFlag,
    /// The words of the shader's large constant tables, in a read-only storage buffer.
    Tables(Arc<[u32]>),
    /// The [record](crate::trace::record) of an instrumented shader.
    Trace,
    /// Only the lighting stage and lit translucent surfaces have these.
    Shading(ShadingSource),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ShadingSource {
    /// [`ShadingUniforms`](crate::abi::ShadingUniforms).
    Uniforms,
    /// An array of [`LightRecord`](crate::abi::LightRecord).
    Lights,
    /// [`LIGHT_BINS`](crate::abi::LIGHT_BINS) masks for X, then as many for Y and for Z.
    LightBins,
    /// For each view of the lights' shadow map, the matrix from translated world space to its clip space.
    ShadowViews,
    SunShadowMap,
    LightShadowMap,
    /// [`Panorama::sharp`](crate::assets::Panorama::sharp).
    Panorama,
    /// [`Panorama::blurred`](crate::assets::Panorama::blurred).
    BlurredPanorama,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Layout {
    Uniform {
        size: u32,
    },
    Storage {
        writable: bool,
    },
    /// Always a `texture_2d<f32>`, also for depth.
    Texture {
        filterable: bool,
    },
    /// Write-only.
    StorageTexture(Format),
    Sampler {
        filtering: bool,
    },
}
