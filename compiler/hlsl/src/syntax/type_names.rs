//! The types that HLSL names without a declaration. They are ordinary names, not keywords.

/// A scalar type as it is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarName {
    Bool,
    /// Also the 16-bit and `min` kinds, as for `Uint` and `Float`.
    Int,
    Uint,
    Float,
    Double,
    Int64,
    Uint64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    Matrix { rows: u8, columns: u8 },
}

pub const SCALARS: &[(&str, ScalarName)] = &[
    ("float", ScalarName::Float),
    ("int", ScalarName::Int),
    ("uint", ScalarName::Uint),
    ("bool", ScalarName::Bool),
    ("half", ScalarName::Float),
    ("dword", ScalarName::Uint),
    ("double", ScalarName::Double),
    ("min16float", ScalarName::Float),
    ("min10float", ScalarName::Float),
    ("min16int", ScalarName::Int),
    ("min12int", ScalarName::Int),
    ("min16uint", ScalarName::Uint),
    ("float16_t", ScalarName::Float),
    ("float32_t", ScalarName::Float),
    ("float64_t", ScalarName::Double),
    ("int16_t", ScalarName::Int),
    ("int32_t", ScalarName::Int),
    ("int64_t", ScalarName::Int64),
    ("uint16_t", ScalarName::Uint),
    ("uint32_t", ScalarName::Uint),
    ("uint64_t", ScalarName::Uint64),
    ("int8_t4_packed", ScalarName::Uint),
    ("uint8_t4_packed", ScalarName::Uint),
];

/// The built-in types that may take arguments in `<>`.
pub const TEMPLATES: &[&str] = &[
    "vector",
    "matrix",
    "Texture1D",
    "Texture1DArray",
    "Texture2D",
    "Texture2DArray",
    "Texture2DMS",
    "Texture2DMSArray",
    "Texture3D",
    "TextureCube",
    "TextureCubeArray",
    "RWTexture1D",
    "RWTexture1DArray",
    "RWTexture2D",
    "RWTexture2DArray",
    "RWTexture3D",
    "Buffer",
    "RWBuffer",
    "StructuredBuffer",
    "RWStructuredBuffer",
    "AppendStructuredBuffer",
    "ConsumeStructuredBuffer",
    "ConstantBuffer",
    "TextureBuffer",
    "RasterizerOrderedTexture2D",
    "InputPatch",
    "OutputPatch",
    "PointStream",
    "LineStream",
    "TriangleStream",
    "RayQuery",
];

/// The other built-in types that are not numbers.
pub const PLAIN: &[&str] = &[
    "void",
    "SamplerState",
    "SamplerComparisonState",
    "sampler",
    "sampler1D",
    "sampler2D",
    "sampler3D",
    "samplerCUBE",
    "ByteAddressBuffer",
    "RWByteAddressBuffer",
    "RaytracingAccelerationStructure",
];

/// Reads a name such as `float`, `min16uint3` or `half4x4`.
pub fn numeric(name: &str) -> Option<(ScalarName, Shape)> {
    let (scalar, shape) = match *name.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (&name[..name.len() - 3], Shape::Matrix { rows: rows - b'0', columns: columns - b'0' })
        }
        [.., size @ b'1'..=b'4'] => (&name[..name.len() - 1], Shape::Vector(size - b'0')),
        _ => (name, Shape::Scalar),
    };
    SCALARS.iter().find(|(spelling, _)| *spelling == scalar).map(|&(_, scalar)| (scalar, shape))
}
