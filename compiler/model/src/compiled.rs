//! What one compile of a project returns, and all that the renderer needs from it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::pipeline::{Parameter, Pipeline};
use crate::scene::Scene;
use crate::shader::{Shader, ShaderId};
use crate::source::FilePath;
use crate::trace::TracedPass;
use crate::watch::Watch;

/// The name of the plain grey material. It is the default, and it replaces a broken material.
pub const DEFAULT_MATERIAL: &str = "/Passlab/Default";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CompiledProject {
    /// Sorted by path.
    pub pipelines: Vec<CompiledPipeline>,
    /// The key is the name by which `scene.toml` or a [`PassProgram`] refers to the material.
    pub materials: BTreeMap<String, Arc<CompiledMaterial>>,
    pub shaders: BTreeMap<ShaderId, Arc<Shader>>,
    pub scene: Arc<Scene>,
    /// The pixel shader of the lighting stage, with only what this scene needs. It is absent if no scene is drawn.
    pub lighting: Option<ShaderId>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that have errors, and whose last good version is used instead.
    pub stale: Vec<FilePath>,
    /// One for each pass and each mesh program that reaches the watched expression.
    pub watches: Vec<Watch>,
    /// Present if the compile was asked to trace a pass, and the project has that pass.
    pub traced: Option<TracedPass>,
}

impl CompiledProject {
    pub fn pipeline(&self, path: &FilePath) -> Option<&CompiledPipeline> {
        self.pipelines.iter().find(|pipeline| pipeline.path == *path)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompiledPipeline {
    pub path: FilePath,
    pub description: Pipeline,
    /// One for each pass of the description.
    pub programs: Vec<PassProgram>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PassProgram {
    /// A clear or a copy, which the renderer does by itself.
    Fixed,
    Hlsl(ShaderId),
    /// A post-process material, compiled for this pass's reads.
    PostProcess {
        material: String,
        shader: ShaderId,
    },
    Mesh {
        override_material: Option<String>,
    },
    /// The pass is skipped.
    Unavailable {
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompiledMaterial {
    pub path: FilePath,
    pub blend_mode: BlendMode,
    pub two_sided: bool,
    pub moves_vertices: bool,
    /// It has a `UE.DreamPassOutput`.
    pub has_pass_output: bool,
    /// They have the names that passes and the scene set them by, and the order of the material's parameter block.
    pub parameters: Vec<Parameter>,
    /// Only the programs that the scene and the pipelines need are compiled.
    pub programs: Vec<MeshProgram>,
}

impl CompiledMaterial {
    pub fn program(&self, purpose: MeshPurpose, vertices: VertexKind) -> Option<&MeshProgram> {
        self.programs.iter().find(|program| program.purpose == purpose && program.vertices == vertices)
    }
}

words! {
    #[derive(Default)]
    pub enum BlendMode {
        #[default]
        Opaque = "Opaque", "Covers what is behind it.";
        Masked = "Masked", "Opaque, with holes where OpacityMask is below the clip value.";
        Translucent = "Translucent", "Mixed over the background by Opacity.";
        Additive = "Additive", "Added to the background, times Opacity.";
        Modulate = "Modulate", "Multiplies the background.";
        AlphaComposite = "AlphaComposite", "Premultiplied: added to what Opacity leaves of the background.";
        AlphaHoldout = "AlphaHoldout", "Removes the background by Opacity.";
    }
}

impl BlendMode {
    /// A blended surface is drawn after the opaque ones, and writes no depth.
    pub fn is_blended(self) -> bool {
        !matches!(self, Self::Opaque | Self::Masked)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeshProgram {
    pub purpose: MeshPurpose,
    pub vertices: VertexKind,
    pub vertex: ShaderId,
    /// A depth draw of an unmasked material needs no pixel shader.
    pub pixel: Option<ShaderId>,
}

/// What a draw of a mesh is for, and so what its pixel stage writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum MeshPurpose {
    /// Draws the prepass and the shadow map, which have no colour target.
    Depth,
    /// Writes `CustomStencil`.
    CustomDepth,
    /// Writes the emissive colour to `SceneColor`, and then `GBufferA`, `B` and `C`.
    GBuffer,
    /// Writes `GBufferF`.
    Tangent,
    /// Writes the encoded `Velocity`. Only this purpose takes its matrices from the draw range and not from the
    /// records.
    Velocity,
    /// Premultiplied colour, with coverage in alpha. For `Modulate`, the factor in rgb and 0 in alpha.
    Translucent,
    /// The four pins of `UE.DreamPassOutput`, at locations 0 to 3.
    PassOutput,
}

/// Static and instanced meshes are both rigid: each instance has a record of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum VertexKind {
    Rigid,
    Skinned,
}
