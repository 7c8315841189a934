//! Materials: `.dss`, `.dsi` and `.dsh` files, from source text to shaders.
#![allow(unused)]

use std::sync::Arc;

use passlab_dsp::{Defines, MaterialLookup};
use passlab_model::compiled::{CompiledMaterial, MeshPurpose, VertexKind};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::{Pass, Pipeline};
use passlab_model::source::{FilePath, Location, Sources};

/// What one compile leaves for the next.
#[derive(Default)]
pub(crate) struct Cache {}

/// The materials of a project, checked on demand.
pub(crate) struct Library<'a> {
    sources: &'a dyn Sources,
}

pub(crate) enum Unresolved {
    Missing,
    Ambiguous(Vec<Location>),
}

/// The outcome of checking one file.
pub(crate) struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// Absent if the file has errors, or declares no material.
    pub material: Option<Arc<Material>>,
}

/// A pipeline of the project. One that does not compile has no description.
pub(crate) struct PipelineSource<'a> {
    pub path: &'a FilePath,
    pub description: Option<&'a Pipeline>,
}

impl<'a> Library<'a> {
    /// `built_in` holds the paths and texts of materials that resolve wherever the project has none of that name.
    pub fn new(
        sources: &'a dyn Sources,
        defines: &'a Defines,
        built_in: &[(&'static str, &'static str)],
        cache: &'a mut Cache,
    ) -> Self {
        todo!()
    }

    /// The file of the material or instance with this bare name or object path. It knows `DEFAULT_MATERIAL`.
    pub fn find(&self, written: &str) -> Result<FilePath, Unresolved> {
        todo!()
    }

    pub fn names(&self) -> Vec<String> {
        todo!()
    }

    /// Checks a `.dss`, `.dsi` or `.dsh`. While nothing that it read has changed, the same `Arc` comes back.
    pub fn check(&self, path: &FilePath) -> Arc<Checked> {
        todo!()
    }

    /// The answer to `ProjectFacts::material`.
    pub fn lookup(&self, written: &str) -> MaterialLookup {
        todo!()
    }

    /// Checks a material's `UE.DreamPassBuffer` nodes against the project's pipelines.
    pub fn check_exports(&self, material: &Material, pipelines: &[PipelineSource]) -> Vec<Diagnostic> {
        todo!()
    }
}

pub(crate) struct Material {}

impl Material {
    /// With no programs yet.
    pub fn description(&self) -> CompiledMaterial {
        todo!()
    }

    pub fn is_surface(&self) -> bool {
        todo!()
    }

    /// The names of the pipelines whose exports it reads.
    pub fn pipelines_read(&self) -> Vec<&str> {
        todo!()
    }
}

impl Material {
    pub fn mesh_program(
        &self,
        purpose: MeshPurpose,
        vertices: VertexKind,
        pipelines: &[PipelineSource],
        builder: &mut crate::shader::Builder,
    ) -> Result<passlab_model::compiled::MeshProgram, Vec<Diagnostic>> {
        todo!()
    }
    pub fn post_process(
        &self,
        pipeline: &Pipeline,
        pass: &Pass,
        pipelines: &[PipelineSource],
        builder: &mut crate::shader::Builder,
    ) -> Result<passlab_model::shader::ShaderId, Vec<Diagnostic>> {
        todo!()
    }
    pub fn check_shaders(&self, pipelines: &[PipelineSource], builder: &mut crate::shader::Builder) -> Vec<Diagnostic> {
        todo!()
    }
}
