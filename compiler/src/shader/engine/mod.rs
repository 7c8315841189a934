//! The engine's side of a shader: its files, and what its resources are bound to.

use std::fmt::Write;
use std::sync::{LazyLock, OnceLock};

use passlab_hlsl::syntax::{Parsed, Prelude};
use passlab_hlsl::{Chunk, Includes, Input, NoIncludes};
use passlab_model::Word;
use passlab_model::abi::{PassUniforms, ViewUniforms};
use passlab_model::frame::BuiltIn;
use passlab_model::shader::{Source, Stage};

use super::headers::HEADERS;
use super::{Slot, declare_members};
use crate::material::nodes::scene_texture_names;

/// The names of the compiler's own that start with this are hidden from the user's code.
pub(crate) const INTERNAL_PREFIX: &str = "PL_";

/// The files that a shader starts with. Including one again does nothing.
const STANDARD_INCLUDES: [&str; 4] = [
    "/Engine/Public/Platform.ush",
    "/Engine/Private/Common.ush",
    "/Engine/Private/SceneTexturesCommon.ush",
    "/Plugin/DreamShader/Pass/DreamPass.ush",
];

/// The files that a shader may include, though it has all that they declare already.
pub(crate) fn includes() -> impl Iterator<Item = &'static str> + Clone {
    STANDARD_INCLUDES.into_iter().chain(HEADERS.iter().map(|header| header.path))
}

const SCENE_TEXTURES: [(&str, BuiltIn); 10] = [
    ("SceneColorTexture", BuiltIn::SceneColor),
    ("SceneDepthTexture", BuiltIn::SceneDepth),
    ("CustomDepthTexture", BuiltIn::CustomDepth),
    ("GBufferATexture", BuiltIn::GBufferA),
    ("GBufferBTexture", BuiltIn::GBufferB),
    ("GBufferCTexture", BuiltIn::GBufferC),
    ("GBufferDTexture", BuiltIn::GBufferD),
    ("GBufferETexture", BuiltIn::GBufferE),
    ("GBufferFTexture", BuiltIn::GBufferF),
    ("GBufferVelocityTexture", BuiltIn::Velocity),
];

/// Parses the engine's declarations and then `chunks`. The engine's part is parsed only once for each stage.
pub(super) fn parse(stage: Stage, chunks: &[Chunk], includes: &dyn Includes) -> Parsed {
    static PRELUDES: [[OnceLock<Prelude>; 3]; 3] = [const { [const { OnceLock::new() }; 3] }; 3];
    let (kind, start): (usize, &[Chunk]) = match chunks {
        _ if chunks.starts_with(&*PASS) => (0, &*PASS),
        _ if chunks.starts_with(&*CUSTOM) => (1, &*CUSTOM),
        _ => (2, &[]),
    };
    PRELUDES[kind][stage as usize].get_or_init(|| prelude(stage, start)).parse(&chunks[start.len()..], includes)
}

/// Parses what comes before every shader, and then `more`.
fn prelude(stage: Stage, more: &[Chunk]) -> Prelude {
    let common = [
        Chunk::library("/Engine/Generated/Uniforms.ush", uniforms()),
        Chunk::library("/Engine/Private/Common.ush", include_str!("Common.ush")),
        Chunk::library("/Engine/Private/LargeWorld.ush", include_str!("LargeWorld.ush")),
        Chunk::library("/Engine/Private/SceneTextures.ush", include_str!("SceneTextures.ush")),
    ];
    Prelude::new(&Input { chunks: &[&common, more].concat(), defines: &defines(stage), includes: &NoIncludes })
}

/// The first chunks of every pass.
pub(super) static PASS: LazyLock<[Chunk; 2]> = LazyLock::new(|| {
    let uniforms = format!("cbuffer PL_Pass\n{{\n{}}}\n", declare_members(PassUniforms::MEMBERS));
    [
        Chunk::library("/Plugin/DreamShader/Generated/Uniforms.ush", uniforms),
        Chunk::library("/Plugin/DreamShader/Pass/DreamPass.ush", include_str!("DreamPass.ush")),
    ]
});

/// The first chunks of every material's shader that has a `@custom` body.
pub(crate) static CUSTOM: LazyLock<[Chunk; 2]> = LazyLock::new(|| {
    let mut ids = String::new();
    for (id, name) in scene_texture_names().iter().enumerate() {
        _ = writeln!(ids, "// The id of the scene texture {name}.\n#define PPI_{name} {id}");
    }
    [
        Chunk::library("/Engine/Generated/SceneTextureIds.ush", ids),
        Chunk::library("/Engine/Generated/Material.ush", include_str!("Material.ush")),
    ]
});

fn uniforms() -> String {
    let mut textures = String::new();
    for (name, buffer) in SCENE_TEXTURES {
        _ = writeln!(textures, "    // {}\n    Texture2D {name};", buffer.doc());
    }
    format!(
        "struct FViewUniforms\n{{\n{}}};\n\
         // The camera, the view's size, the time and the sun.\n\
         ConstantBuffer<FViewUniforms> View;\n\
         struct FSceneTextures\n{{\n{textures}\
         // The custom stencil value in y. It can be loaded, but not sampled.\n\
         Texture2D<uint2> CustomStencilTexture;\n\
         // Takes the nearest texel, and clamps at the edges.\n\
         SamplerState PointClampSampler;\n}};\n\
         // The built-in buffers, as they were before this pass.\n\
         FSceneTextures SceneTexturesStruct;\n",
        declare_members(ViewUniforms::MEMBERS)
    )
}

pub(super) fn sampler(name: &str, linear: bool, wrap: bool) -> Slot {
    Slot::new(name, Source::Sampler { linear, wrap })
}

pub(super) const STENCIL_TEXTURE: &str = "SceneTexturesStruct.CustomStencilTexture";

/// The resources of the prelude.
pub(super) static SLOTS: LazyLock<Vec<Slot>> = LazyLock::new(|| {
    let texture = |(name, buffer)| Slot::new(format!("SceneTexturesStruct.{name}"), Source::Scene(buffer));
    let others = [
        Slot::new("View", Source::View),
        Slot::new("PL_CustomStencil", Source::Scene(BuiltIn::CustomStencil)),
        Slot::new(STENCIL_TEXTURE, Source::Scene(BuiltIn::CustomStencil)),
        Slot::new(passlab_hlsl::LOOP_FLAG, Source::LoopFlag),
        sampler("SceneTexturesStruct.PointClampSampler", false, false),
        sampler("PL_PointClamp", false, false),
        sampler("PL_LinearClamp", true, false),
        sampler("PL_PointWrap", false, true),
        sampler("PL_LinearWrap", true, true),
        sampler("GlobalPointClampedSampler", false, false),
        sampler("GlobalBilinearClampedSampler", true, false),
        sampler("GlobalPointWrappedSampler", false, true),
        sampler("GlobalBilinearWrappedSampler", true, true),
    ];
    SCENE_TEXTURES.into_iter().map(texture).chain(others).collect()
});

/// The prelude's own `Texture2D` for a built-in buffer. Code that uses it, and not one of its own, binds that buffer once.
pub(crate) fn texture_of(source: &Source) -> Option<&'static str> {
    SLOTS.iter().find(|slot| slot.source == *source && slot.name != STENCIL_TEXTURE).map(|slot| slot.name.as_str())
}

/// The macros by which code tells its stage.
fn defines(stage: Stage) -> Vec<(String, String)> {
    let stages = [(Stage::Vertex, "VERTEX"), (Stage::Pixel, "PIXEL"), (Stage::Compute, "COMPUTE")];
    let mut defines = Vec::new();
    for (other, word) in stages {
        defines.push((format!("{word}SHADER"), u8::from(other == stage).to_string()));
        defines
            .extend((other == stage).then(|| ("__SHADER_TARGET_STAGE".to_owned(), format!("__SHADER_STAGE_{word}"))));
    }
    defines
}
