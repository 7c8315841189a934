//! Textures, samplers and buffers.

use naga::ImageDimension;

use super::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub class: Class,
    /// `Void` for samplers and byte buffers.
    pub element: Type,
    /// How a buffer's element is stored, if it is a matrix.
    pub row_major: bool,
    /// A writable texture's element is `unorm`.
    pub normalized: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Texture(Texture),
    Sampler {
        comparison: bool,
    },
    Structured {
        writable: bool,
    },
    /// A structured buffer that is only appended to, or only consumed.
    Stack {
        appends: bool,
    },
    Bytes {
        writable: bool,
    },
    Constants,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub dimension: ImageDimension,
    pub arrayed: bool,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Sampled,
    Multisampled,
    Writable,
}

impl Texture {
    /// The coordinates of a place in one layer.
    pub fn axes(self) -> u8 {
        match self.dimension {
            ImageDimension::D1 => 1,
            ImageDimension::D2 => 2,
            ImageDimension::D3 | ImageDimension::Cube => 3,
        }
    }

    /// The coordinates of a place, with its layer.
    pub fn coordinates(self) -> u8 {
        self.axes() + u8::from(self.arrayed)
    }

    /// The numbers that say how large it is, with the count of layers.
    pub fn sizes(self) -> u8 {
        self.coordinates() - u8::from(self.is_cube())
    }

    pub fn is_cube(self) -> bool {
        self.dimension == ImageDimension::Cube
    }
}

const fn texture(dimension: ImageDimension, arrayed: bool, access: Access) -> Class {
    Class::Texture(Texture { dimension, arrayed, access })
}

/// Where two names share a class, the first is the one shown.
const CLASSES: &[(&str, Class)] = {
    use Access::{Multisampled, Sampled, Writable};
    use ImageDimension::{Cube, D1, D2, D3};
    &[
        ("Texture1D", texture(D1, false, Sampled)),
        ("Texture1DArray", texture(D1, true, Sampled)),
        ("Texture2D", texture(D2, false, Sampled)),
        ("Texture2DArray", texture(D2, true, Sampled)),
        ("Texture2DMS", texture(D2, false, Multisampled)),
        ("Texture3D", texture(D3, false, Sampled)),
        ("TextureCube", texture(Cube, false, Sampled)),
        ("TextureCubeArray", texture(Cube, true, Sampled)),
        ("RWTexture1D", texture(D1, false, Writable)),
        ("RWTexture1DArray", texture(D1, true, Writable)),
        ("RWTexture2D", texture(D2, false, Writable)),
        ("RWTexture2DArray", texture(D2, true, Writable)),
        ("RWTexture3D", texture(D3, false, Writable)),
        ("SamplerState", Class::Sampler { comparison: false }),
        ("sampler", Class::Sampler { comparison: false }),
        ("SamplerComparisonState", Class::Sampler { comparison: true }),
        ("StructuredBuffer", Class::Structured { writable: false }),
        ("RWStructuredBuffer", Class::Structured { writable: true }),
        ("AppendStructuredBuffer", Class::Stack { appends: true }),
        ("ConsumeStructuredBuffer", Class::Stack { appends: false }),
        ("Buffer", Class::Structured { writable: false }),
        ("RWBuffer", Class::Structured { writable: true }),
        ("ByteAddressBuffer", Class::Bytes { writable: false }),
        ("RWByteAddressBuffer", Class::Bytes { writable: true }),
        ("ConstantBuffer", Class::Constants),
    ]
};

impl Class {
    pub fn named(name: &str) -> Option<Self> {
        CLASSES.iter().find(|(spelling, _)| *spelling == name).map(|&(_, class)| class)
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        CLASSES.iter().map(|&(name, _)| name)
    }

    pub fn name(self) -> &'static str {
        CLASSES.iter().find(|(_, class)| *class == self).map_or("", |(name, _)| name)
    }

    pub fn is_writable(self) -> bool {
        match self {
            Self::Texture(texture) => texture.access == Access::Writable,
            Self::Structured { writable } | Self::Bytes { writable } => writable,
            Self::Stack { .. } => true,
            Self::Sampler { .. } | Self::Constants => false,
        }
    }
}
