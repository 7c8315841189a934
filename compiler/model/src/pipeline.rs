//! A bound `.dsp` file, with every default filled in and every constant folded. A span covers the declared name.
//!
//! `Default` gives a struct blank fields. [`Key::with_defaults`](crate::keys::Key::with_defaults) then gives its plain
//! keys the defaults of the language.

use serde::{Deserialize, Serialize};

use crate::Word;
use crate::frame::{BuiltIn, Format, Injection, Requirement, Resolution, ViewKind};
use crate::source::Span;

pub const MAX_READS: usize = 8;
pub const MAX_WRITES: usize = 4;
/// The slots that a mesh pass can write, in the order of their colour targets.
pub const MESH_OUTPUTS: [&str; MAX_WRITES] = ["Output0", "Output1", "Output2", "Output3"];
pub const PARAM_VECTORS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pipeline {
    /// The file's stem.
    pub name: String,
    pub order: i32,
    pub injection: Injection,
    pub views: Vec<ViewKind>,
    pub requires: Vec<Requirement>,
    /// The `uniform bool` that switches it.
    pub enabled: Option<String>,
    pub parameters: Vec<Parameter>,
    pub buffers: Vec<Buffer>,
    /// In declaration order.
    pub passes: Vec<Pass>,
    pub shared_hlsl: Option<HlslBlock>,
}

impl Pipeline {
    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.name == name)
    }

    pub fn buffer(&self, name: &str) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.name == name)
    }

    /// The format of a declared or built-in buffer.
    pub fn format_of(&self, name: &str) -> Option<Format> {
        BuiltIn::parse(name).map(BuiltIn::format).or_else(|| Some(self.buffer(name)?.format))
    }

    /// The type of the value that `param` gives its pass.
    pub fn type_of(&self, param: &Param) -> Option<ValueType> {
        match &param.source {
            ParamSource::Constant(value) => Some(value.ty()),
            ParamSource::Weight { .. } => Some(ValueType::Float),
            ParamSource::Parameter { name, .. } => Some(self.parameter(name)?.default.ty()),
        }
    }
}

/// The text between the braces of an `hlsl` block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HlslBlock {
    pub text: String,
    /// Where `text` stands in the `.dsp`.
    pub span: Span,
}

words! {
    pub enum ValueType {
        Float = "float", "A number.";
        Float2 = "float2", "Two numbers.";
        Float3 = "float3", "Three numbers, or a colour.";
        Float4 = "float4", "Four numbers, or a colour with alpha.";
        Int = "int", "A whole number.";
        Bool = "bool", "true or false.";
        Texture2D = "Texture2D", "An image, for a material's texture parameter.";
    }
}

impl ValueType {
    pub fn lanes(self) -> usize {
        match self {
            Self::Float2 => 2,
            Self::Float3 => 3,
            Self::Float4 => 4,
            Self::Float | Self::Int | Self::Bool => 1,
            Self::Texture2D => 0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// One to four components.
    Float(Vec<f64>),
    Int(i64),
    Bool(bool),
    /// An asset path. It means the project's image with the last segment as its stem.
    Texture(Option<String>),
}

impl Value {
    pub fn ty(&self) -> ValueType {
        match self {
            Self::Float(components) => match components.len() {
                2 => ValueType::Float2,
                3 => ValueType::Float3,
                4 => ValueType::Float4,
                _ => ValueType::Float,
            },
            Self::Int(_) => ValueType::Int,
            Self::Bool(_) => ValueType::Bool,
            Self::Texture(_) => ValueType::Texture2D,
        }
    }
}

/// A `uniform` of a pipeline or a material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub default: Value,
    pub group: String,
    pub description: String,
    pub slider: Option<(f64, f64)>,
    pub sort: i32,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Buffer {
    pub name: String,
    pub format: Format,
    pub size: BufferSize,
    /// Neither `Resolution` nor `Size` is written.
    pub resolution_inferred: bool,
    pub clear: Option<[f64; 4]>,
    pub history: bool,
    pub export: bool,
    pub description: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BufferSize {
    Scaled { resolution: Resolution, scale: f64 },
    Fixed([u32; 2]),
}

impl Default for BufferSize {
    fn default() -> Self {
        Self::Scaled { resolution: Resolution::Render, scale: 1.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    pub name: String,
    pub kind: PassKind,
    pub injection: Injection,
    pub injection_written: bool,
    /// The `uniform bool` that switches it.
    pub enabled: Option<String>,
    pub reads: Vec<Binding>,
    pub writes: Vec<Binding>,
    pub params: Vec<Param>,
    pub description: String,
    pub span: Span,
}

impl Pass {
    pub fn material(&self) -> Option<&MaterialReference> {
        match &self.kind {
            PassKind::FullscreenMaterial(material) => Some(material),
            PassKind::Mesh(mesh) => mesh.material.as_ref(),
            PassKind::Fullscreen(_) | PassKind::Compute(_) | PassKind::Clear(_) | PassKind::Copy => None,
        }
    }

    pub fn mesh(&self) -> Option<&MeshPass> {
        if let PassKind::Mesh(mesh) = &self.kind { Some(mesh) } else { None }
    }

    pub fn compute(&self) -> Option<&ComputePass> {
        if let PassKind::Compute(compute) = &self.kind { Some(compute) } else { None }
    }

    pub fn code(&self) -> Option<&PassCode> {
        match &self.kind {
            PassKind::Fullscreen(code) | PassKind::Compute(ComputePass { code, .. }) => Some(code),
            PassKind::FullscreenMaterial(_) | PassKind::Mesh(_) | PassKind::Clear(_) | PassKind::Copy => None,
        }
    }

    pub fn code_mut(&mut self) -> Option<&mut PassCode> {
        match &mut self.kind {
            PassKind::Fullscreen(code) | PassKind::Compute(ComputePass { code, .. }) => Some(code),
            PassKind::FullscreenMaterial(_) | PassKind::Mesh(_) | PassKind::Clear(_) | PassKind::Copy => None,
        }
    }

    /// The pass's own `hlsl` block.
    pub fn block(&self) -> Option<&HlslBlock> {
        match self.code()? {
            PassCode::Block { block, .. } | PassCode::Body(block) => Some(block),
            PassCode::File { .. } | PassCode::Shared { .. } => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum PassKind {
    FullscreenMaterial(MaterialReference),
    Fullscreen(PassCode),
    Compute(ComputePass),
    Mesh(MeshPass),
    Clear([f64; 4]),
    #[default]
    Copy,
}

words! {
    /// The word after the colon of a `pass` declaration.
    pub enum KindWord {
        Fullscreen = "fullscreen", "Runs a post-process material or a pixel shader once for each texel.";
        Compute = "compute", "Runs a compute shader.";
        Mesh = "mesh", "Draws selected primitives of the scene again, into buffers.";
        Clear = "clear", "Fills a buffer with one value.";
        Copy = "copy", "Copies one buffer to another, converting its size and format.";
    }
}

impl PassKind {
    pub fn word(&self) -> KindWord {
        match self {
            Self::FullscreenMaterial(_) | Self::Fullscreen(_) => KindWord::Fullscreen,
            Self::Compute(_) => KindWord::Compute,
            Self::Mesh(_) => KindWord::Mesh,
            Self::Clear(_) => KindWord::Clear,
            Self::Copy => KindWord::Copy,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MaterialReference {
    pub written: String,
    /// Unreal's object path; empty if the reference was not resolved.
    pub object: String,
    /// The `Material` statement.
    pub span: Span,
}

/// The four places that a pass's HLSL can be in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PassCode {
    /// `virtual_path` is empty if the reference was not resolved.
    File {
        written: String,
        virtual_path: String,
        entry: String,
    },
    Block {
        block: HlslBlock,
        entry: String,
    },
    Body(HlslBlock),
    Shared {
        entry: String,
    },
}

impl Default for PassCode {
    fn default() -> Self {
        Self::Shared { entry: String::new() }
    }
}

impl PassCode {
    /// Returns `None` for a block of statements, whose entry is generated.
    pub fn entry(&self) -> Option<&str> {
        match self {
            Self::File { entry, .. } | Self::Block { entry, .. } | Self::Shared { entry } => Some(entry),
            Self::Body(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ComputePass {
    pub code: PassCode,
    pub threads: [u32; 3],
    pub threads_written: bool,
    pub dispatch: Dispatch,
}

/// The size of a dispatch, counted in threads and not in groups.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dispatch {
    Buffer { name: String, scale: f64 },
    Fixed([u32; 3]),
}

impl Default for Dispatch {
    fn default() -> Self {
        Self::Fixed([1; 3])
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MeshPass {
    /// A primitive is selected if it meets every term of some clause.
    pub filter: Vec<Vec<FilterTerm>>,
    pub material: Option<MaterialReference>,
    pub mode: MeshMode,
    pub depth: MeshDepth,
    pub cull: Cull,
    pub blend: Blend,
    pub usage: Vec<Usage>,
    pub nanite: Nanite,
    pub nanite_value: [f64; 4],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FilterTerm {
    Stencil {
        value: u8,
        mask: u8,
    },
    /// Any of these layers.
    Layer(Vec<String>),
    List(String),
}

words! {
    #[derive(Default)]
    pub enum MeshMode {
        #[default]
        Override = "Override", "Draw every primitive with the pass's material.";
        Own = "Own", "Draw each primitive with its own material, if that has a DreamPassOutput.";
        OwnOrOverride = "OwnOrOverride", "Its own material if that has a DreamPassOutput, else the pass's.";
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum MeshDepth {
    #[default]
    TestScene,
    None,
    Own(String),
}

words! {
    #[derive(Default)]
    pub enum Cull {
        #[default]
        Auto = "Auto", "Cull back faces, unless the primitive's own material is two-sided.";
        Back = "Back", "Draw front faces only.";
        Front = "Front", "Draw back faces only.";
        None = "None", "Draw both sides.";
    }
}

words! {
    #[derive(Default)]
    pub enum Blend {
        #[default]
        Replace = "Replace", "Store the new value.";
        Add = "Add", "Add the new value to the old.";
        Max = "Max", "Keep the larger value.";
        Min = "Min", "Keep the smaller value.";
        AlphaBlend = "AlphaBlend", "Mix the new value in by its alpha.";
    }
}

words! {
    pub enum Usage {
        StaticMesh = "StaticMesh", "Ordinary rigid meshes.";
        InstancedStaticMeshes = "InstancedStaticMeshes", "Instanced meshes, such as grass.";
        SkeletalMesh = "SkeletalMesh", "Skinned meshes.";
        Landscape = "Landscape", "Landscapes; Passlab's scenes have none.";
        SplineMesh = "SplineMesh", "Spline meshes; Passlab's scenes have none.";
        GeometryCache = "GeometryCache", "Geometry caches; Passlab's scenes have none.";
    }
}

impl Usage {
    pub const DEFAULT: [Self; 3] = [Self::StaticMesh, Self::InstancedStaticMeshes, Self::SkeletalMesh];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Nanite {
    #[default]
    Skip,
    StencilMask,
    AssignStencil(u8),
}

/// A `read` or a `write`. Its span is the statement's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub slot: String,
    pub buffer: String,
    pub previous: bool,
    pub span: Span,
}

impl Binding {
    /// Returns the colour target that a write of a mesh pass draws to.
    pub fn mesh_output(&self) -> Option<usize> {
        MESH_OUTPUTS.iter().position(|output| *output == self.slot)
    }
}

/// A `param` statement. Its span covers the whole statement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    pub name: String,
    pub source: ParamSource,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ParamSource {
    Constant(Value),
    Parameter { name: String, multiplier: f64, offset: f64 },
    Weight { multiplier: f64, offset: f64 },
}

/// Where each param of an HLSL pass starts in `DP_Params`, counted in floats; `None` if they do not fit.
/// Ints and bools are stored as floats of the same value.
pub fn pack_params(types: impl IntoIterator<Item = ValueType>) -> Option<Vec<usize>> {
    let mut taken = [false; PARAM_VECTORS * 4];
    types
        .into_iter()
        .map(|ty| {
            let alignment = ty.lanes().next_power_of_two();
            let start = taken.chunks(alignment).position(|lanes| !lanes.contains(&true))? * alignment;
            taken[start..start + ty.lanes()].fill(true);
            Some(start)
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::ValueType::*;
    use super::*;

    #[test]
    fn params_take_the_first_place_that_fits() {
        assert_eq!(pack_params([Float, Float3, Float2, Int, Bool, Float]), Some(vec![0, 4, 2, 1, 7, 8]));
        assert!(pack_params([Float3; 16]).is_some());
        assert_eq!(pack_params([Float3; 17]), None);
    }
}
