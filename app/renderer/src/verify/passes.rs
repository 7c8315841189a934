//! What the check needs to know of each pass.

use std::sync::Arc;

use passlab_model::compiled::{CompiledProject, MeshPurpose, PassProgram};
use passlab_model::shader::{Shader, Source};
use passlab_model::source::FilePath;
use passlab_model::verify::{Fault, Finding};

use crate::DrawSettings;
use crate::conditions::Conditions;
use crate::execute::Trial;
use crate::plan::{BufferId, Plan, StepId};

pub(super) struct CheckedPass {
    pub step: StepId,
    /// It is neither a clear nor a copy.
    pub has_code: bool,
    /// It draws meshes, which may have any number of shaders.
    is_mesh: bool,
    /// For a mesh pass, the pixel shader of its own material.
    shader: Option<Arc<Shader>>,
    pipeline: FilePath,
    name: String,
    material: Option<FilePath>,
}

pub(super) fn checked_passes(project: &CompiledProject, settings: &DrawSettings) -> Vec<CheckedPass> {
    let Some(pipeline) = settings.pipeline.as_ref().and_then(|path| project.pipeline(path)) else { return Vec::new() };
    let passes = pipeline.description.passes.iter().zip(&pipeline.programs).map(|(pass, program)| {
        let (shader, material) = match program {
            PassProgram::Hlsl(shader) => (Some(*shader), None),
            PassProgram::PostProcess { material, shader } => (Some(*shader), project.materials.get(material)),
            PassProgram::Mesh { override_material } => {
                let material = override_material.as_ref().and_then(|name| project.materials.get(name));
                let mut programs = material.into_iter().flat_map(|material| &material.programs);
                (programs.find(|it| it.purpose == MeshPurpose::PassOutput).and_then(|it| it.pixel), material)
            }
            PassProgram::Fixed | PassProgram::Unavailable { .. } => (None, None),
        };
        let is_mesh = matches!(program, PassProgram::Mesh { .. });
        CheckedPass {
            step: StepId::pass(&pipeline.path, &pass.name),
            has_code: is_mesh || shader.is_some(),
            is_mesh,
            shader: shader.and_then(|id| project.shaders.get(&id).cloned()),
            pipeline: pipeline.path.clone(),
            name: pass.name.clone(),
            material: material.map(|material| material.path.clone()),
        }
    });
    passes.collect()
}

impl CheckedPass {
    /// Whether its code can tell where the view lies in the scene's textures.
    pub fn sees_view(&self, plan: &Plan) -> bool {
        let mut accesses = plan.step(&self.step).into_iter().flat_map(|step| step.reads.iter().chain(&step.writes));
        let mut resources = self.shader.iter().flat_map(|shader| &shader.resources);
        self.is_mesh
            || resources.any(|resource| resource.source == Source::View)
            || (self.has_code && accesses.any(|access| matches!(access.buffer, BufferId::BuiltIn(_))))
    }

    pub fn unset_variables(&self) -> &[String] {
        self.shader.as_ref().map_or(&[], |shader| &shader.unset_variables)
    }

    pub fn may_have_unset_variables(&self) -> bool {
        self.is_mesh || !self.unset_variables().is_empty()
    }

    pub fn trial(&self, conditions: Conditions, keep: bool) -> Trial {
        Trial { step: self.step.clone(), conditions, keep }
    }

    pub fn finding(&self, fault: Fault) -> Finding {
        Finding { pipeline: self.pipeline.clone(), pass: self.name.clone(), material: self.material.clone(), fault }
    }
}
