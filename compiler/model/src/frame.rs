//! The fixed facts of a frame: injection points, built-in buffers and formats.

words! {
    /// The variants are in the checker's frame order. At run time `AfterMotionBlur` comes before `ReplaceTonemapper`.
    #[derive(Default)]
    pub enum Injection {
        BeginView = "BeginView", "Before anything is drawn. No scene texture exists yet.";
        BeforeBasePass = "BeforeBasePass", "After the depth prepass. Only SceneDepth exists.";
        AfterBasePass = "AfterBasePass", "After the G-buffer and velocity, before lighting. G-buffer writes change the lighting.";
        AfterOpaque = "AfterOpaque", "After lighting and the sky, before translucent surfaces.";
        #[default]
        BeforePostProcess = "BeforePostProcess", "After translucent surfaces are drawn, before any post processing.";
        BeforeDof = "PostProcess.BeforeDOF", "Before depth of field.";
        AfterDof = "PostProcess.AfterDOF", "After depth of field, before temporal AA.";
        TranslucencyAfterDof = "PostProcess.TranslucencyAfterDOF", "Where Translucency can be written, before it is composited.";
        ReplaceTonemapper = "PostProcess.ReplaceTonemapper", "In place of the tonemapper: reads HDR and writes display values.";
        AfterMotionBlur = "PostProcess.AfterMotionBlur", "After upscaling and motion blur, still in HDR.";
        AfterTonemap = "PostProcess.AfterTonemap", "After the tonemapper, in display values.";
        AfterFxaa = "PostProcess.AfterFXAA", "After FXAA, in display values.";
        EndOfView = "EndOfView", "On the finished picture.";
    }
}

impl Injection {
    /// The resolution of `SceneColor` at this point.
    pub fn resolution(self) -> Resolution {
        if self >= Self::ReplaceTonemapper { Resolution::Output } else { Resolution::Render }
    }

    pub fn is_tonemapped(self) -> bool {
        self == Self::ReplaceTonemapper || self >= Self::AfterTonemap
    }
}

words! {
    pub enum Resolution {
        Render = "Render", "The size that the scene is drawn at, before upscaling.";
        Output = "Output", "The size of the finished picture.";
    }
}

words! {
    pub enum BuiltIn {
        SceneColor = "SceneColor", "The picture so far: linear HDR before the tonemapper, display values after it.";
        SceneDepth = "SceneDepth", "Device Z in r: 10 cm over the view depth, and 0 for the sky.";
        CustomDepth = "CustomDepth", "Device Z in r, of the primitives that have a stencil value.";
        CustomStencil = "CustomStencil", "Stencil values 0 to 255. It cannot be bound: use CalcSceneCustomStencil.";
        GBufferA = "GBufferA", "The world normal, times 0.5 plus 0.5.";
        GBufferB = "GBufferB", "Metallic, specular, roughness, and the shading model over 255.";
        GBufferC = "GBufferC", "Base colour, stored with the sRGB curve, and ambient occlusion in alpha.";
        GBufferD = "GBufferD", "Custom data; 0 here.";
        GBufferE = "GBufferE", "Precomputed shadow factors; 1 here.";
        GBufferF = "GBufferF", "The world tangent, times 0.5 plus 0.5, and anisotropy.";
        Velocity = "Velocity", "Encoded screen motion: use DecodeVelocityFromTexture. 0 for the sky and for what stands still.";
        Translucency = "Translucency", "Premultiplied translucent colour; alpha is how much background still shows.";
    }
}

impl BuiltIn {
    /// `CustomStencil` holds its value over 255.
    pub fn format(self) -> Format {
        match self {
            Self::SceneColor | Self::GBufferA | Self::GBufferF | Self::Translucency => Format::Rgba16F,
            Self::SceneDepth | Self::CustomDepth => Format::Depth32,
            Self::CustomStencil => Format::R8,
            Self::GBufferB | Self::GBufferC | Self::GBufferD | Self::GBufferE => Format::Rgba8,
            Self::Velocity => Format::Rg32F,
        }
    }

    /// Whether its colour is stored with the sRGB curve. Shaders read and write linear values all the same.
    pub fn is_srgb(self) -> bool {
        self == Self::GBufferC
    }
}

words! {
    #[derive(Default)]
    pub enum Format {
        R8 = "R8", "One channel of 0 to 1, in 8 bits.";
        Rg8 = "RG8", "Two channels of 0 to 1, in 8 bits each.";
        Rgba8 = "RGBA8", "Four channels of 0 to 1, in 8 bits each.";
        R16F = "R16F", "One 16-bit float.";
        Rg16F = "RG16F", "Two 16-bit floats.";
        #[default]
        Rgba16F = "RGBA16F", "Four 16-bit floats.";
        R32F = "R32F", "One 32-bit float. It holds whole numbers exactly up to 16,777,216.";
        Rg32F = "RG32F", "Two 32-bit floats.";
        Rgba32F = "RGBA32F", "Four 32-bit floats.";
        R32U = "R32U", "Reserved: no pass can use an integer buffer.";
        Rg32U = "RG32U", "Reserved: no pass can use an integer buffer.";
        Depth32 = "Depth32", "A depth buffer, for a mesh pass with Depth = Own(...).";
    }
}

pub const LARGEST_HALF: f32 = 65504.0;

/// The format of the texture that a compute pass writes in place of an sRGB one, which WebGPU cannot store to.
pub const SRGB_STAND_IN: Format = Format::Rgba16F;

impl Format {
    pub fn channels(self) -> u8 {
        match self {
            Self::R8 | Self::R16F | Self::R32F | Self::R32U | Self::Depth32 => 1,
            Self::Rg8 | Self::Rg16F | Self::Rg32F | Self::Rg32U => 2,
            Self::Rgba8 | Self::Rgba16F | Self::Rgba32F => 4,
        }
    }

    /// The format that backs this one when a compute pass writes it: WebGPU cannot store to the narrow ones.
    pub fn storable(self) -> Self {
        match self {
            Self::R8 | Self::Rg8 => Self::Rgba8,
            Self::R16F | Self::Rg16F => Self::Rgba16F,
            other => other,
        }
    }

    /// Whether every WebGPU device can filter it. Shaders filter the others themselves.
    pub fn is_filterable(self) -> bool {
        matches!(self.storable(), Self::Rgba8 | Self::Rgba16F)
    }

    /// Whether it holds 16-bit floats, where a finite value past [`LARGEST_HALF`] is stored as that.
    pub fn is_half(self) -> bool {
        self.storable() == Self::Rgba16F
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::R32U | Self::Rg32U)
    }
}

words! {
    #[derive(Default)]
    pub enum ViewKind {
        #[default]
        Game = "Game", "A player's view.";
        Editor = "Editor", "An editor viewport.";
        SceneCapture = "SceneCapture", "A scene capture component.";
        PlanarReflection = "PlanarReflection", "The mirrored view of a planar reflection.";
        ReflectionCapture = "ReflectionCapture", "A face of a reflection capture.";
        Thumbnail = "Thumbnail", "An asset thumbnail. It keeps no history.";
    }
}

words! {
    pub enum Requirement {
        PostProcess = "PostProcess", "The view has post processing.";
        SceneResolve = "SceneResolve", "The view resolves the scene.";
        CustomStencil = "CustomStencil", "The view has custom depth with stencil.";
    }
}
