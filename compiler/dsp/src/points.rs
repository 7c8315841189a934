//! What each injection point allows.

use passlab_model::frame::{BuiltIn, Injection};

/// What a pass can do with a built-in buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Absent,
    Read,
    ReadWrite,
}

pub fn access(point: Injection, buffer: BuiltIn) -> Access {
    use Injection::*;
    let (exists, writable) = match buffer {
        BuiltIn::CustomStencil => (false, false),
        BuiltIn::SceneDepth => (point >= BeforeBasePass, false),
        BuiltIn::CustomDepth | BuiltIn::Velocity => (point >= AfterBasePass, false),
        BuiltIn::SceneColor => (point >= AfterBasePass, point != TranslucencyAfterDof),
        BuiltIn::Translucency => ((BeforeDof..=AfterFxaa).contains(&point), point == TranslucencyAfterDof),
        BuiltIn::GBufferA
        | BuiltIn::GBufferB
        | BuiltIn::GBufferC
        | BuiltIn::GBufferD
        | BuiltIn::GBufferE
        | BuiltIn::GBufferF => (point >= AfterBasePass, point == AfterBasePass),
    };
    match (exists, writable) {
        (false, _) => Access::Absent,
        (true, false) => Access::Read,
        (true, true) => Access::ReadWrite,
    }
}

/// The sorts of pass that only some points allow. Clears and copies run anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workload {
    Material,
    Hlsl,
    Mesh { tests_scene_depth: bool },
}

/// Whether a pass can run at a point. The text is the caveat, or the reason for refusing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Good,
    Caveat(&'static str),
    Refused(&'static str),
}

pub fn support(point: Injection, work: Workload) -> Support {
    use Injection::*;
    match (work, point) {
        (Workload::Material, BeginView | BeforeBasePass) => {
            Support::Refused("a material needs the scene's colour, which is not drawn yet")
        }
        (Workload::Material, AfterBasePass | AfterOpaque) => {
            Support::Caveat("the material sees a scene that is only partly drawn")
        }
        (Workload::Hlsl, BeginView) => Support::Caveat("the scene's textures are only placeholders"),
        (Workload::Hlsl, BeforeBasePass) => Support::Caveat("of the scene's textures only its depth exists"),
        (Workload::Mesh { .. }, BeginView) => Support::Refused("the view does not know its primitives yet"),
        (Workload::Mesh { .. }, EndOfView) => Support::Refused("the view has finished drawing primitives"),
        (Workload::Mesh { tests_scene_depth: true }, BeforeBasePass) => {
            Support::Caveat("only what the prepass drew can hide a primitive")
        }
        (
            Workload::Mesh { tests_scene_depth: true },
            ReplaceTonemapper | AfterMotionBlur | AfterTonemap | AfterFxaa,
        ) => Support::Caveat("the scene's depth is jittered and not upscaled, so tested edges can flicker"),
        _ => Support::Good,
    }
}
