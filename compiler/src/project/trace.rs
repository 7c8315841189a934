//! The instrumented programs of the pass that is traced.

use std::sync::Arc;

use passlab_model::Word;
use passlab_model::compiled::{CompiledProject, MeshProgram, MeshPurpose, PassProgram};
use passlab_model::pipeline::{Parameter, Pass};
use passlab_model::shader::{ShaderId, Source};
use passlab_model::source::FilePath;
use passlab_model::trace::{Event, TraceTarget, TracedPass, TracedProgram, TracedShaders, Tracepoint};

use super::binding::BoundFile;
use super::build::Build;
use crate::material::{Instrumentation, Material};
use crate::shader::Request;
use crate::shader::pass::PipelineCode;

/// Call this once the plain programs are in the project.
pub(super) fn compile(files: &[Arc<BoundFile>], build: &mut Build, project: &CompiledProject) -> Option<TracedPass> {
    let target = build.options.trace.clone()?;
    let mut programs = Programs { build, pass: None, built: Vec::new() };
    let results = match &target {
        TraceTarget::BasePass => programs.meshes(project, MeshPurpose::GBuffer),
        TraceTarget::Translucency => programs.meshes(project, MeshPurpose::Translucent),
        TraceTarget::Pass { pipeline, pass: name } => {
            let (file, pipeline) = (files.iter().find(|file| file.path == *pipeline)?, project.pipeline(pipeline)?);
            let mut passes = pipeline.description.passes.iter().zip(&pipeline.programs);
            let (pass, program) = passes.find(|(pass, _)| pass.name == *name)?;
            programs.pass = Some(pass);
            match program {
                PassProgram::Hlsl(_) => vec![programs.hlsl(file, pass)],
                PassProgram::PostProcess { material, .. } => {
                    vec![programs.post_process(file, pass, &project.materials.get(material)?.path)]
                }
                PassProgram::Mesh { .. } => programs.meshes(project, MeshPurpose::PassOutput),
                PassProgram::Fixed | PassProgram::Unavailable { .. } => Vec::new(),
            }
        }
    };
    let failures = results.into_iter().filter_map(Result::err).collect();
    Some(TracedPass { target, programs: programs.built, failures })
}

struct Programs<'a, 'b> {
    build: &'a mut Build<'b>,
    /// Absent in a stage of the renderer.
    pass: Option<&'a Pass>,
    built: Vec<TracedProgram>,
}

impl Programs<'_, '_> {
    fn hlsl(&mut self, file: &BoundFile, pass: &Pass) -> Result<(), String> {
        let code = PipelineCode::new(&file.path, &file.text, &file.bound.pipeline);
        let request = code.request(pass, self.build.builder.sources)?;
        self.add(&request, &[], TracedShaders::Pass)
    }

    fn post_process(&mut self, file: &BoundFile, pass: &Pass, path: &FilePath) -> Result<(), String> {
        let material = self.material(path)?;
        let request = material.post_process_request(&file.bound.pipeline, pass, self.build.pipelines);
        self.add(&request, &material.description().parameters, TracedShaders::Pass)
    }

    /// Which materials a step draws with is known only once a frame is planned, so all are built.
    fn meshes(&mut self, project: &CompiledProject, purpose: MeshPurpose) -> Vec<Result<(), String>> {
        let mut results = Vec::new();
        for material in project.materials.values() {
            let plain = material.programs.iter().filter(|program| program.purpose == purpose);
            results.extend(plain.map(|program| self.mesh(&material.path, *program)));
        }
        results
    }

    /// The varyings are packed in the order of their use, which tracing changes, so the vertex stage is built too.
    fn mesh(&mut self, path: &FilePath, plain: MeshProgram) -> Result<(), String> {
        let material = self.material(path)?;
        let requests =
            material.mesh_requests(plain.purpose, plain.vertices, self.build.pipelines, self.build.builder.shading);
        let [vertex, pixel] = &requests[..] else { return Err(format!("{path} has no pixel stage")) };
        let vertex = self.build.builder.build(vertex).shader;
        let (vertex, _) = vertex.ok_or_else(|| format!("the vertex stage of {path} has errors"))?;
        self.add(pixel, &material.description().parameters, |pixel| TracedShaders::Mesh {
            material: path.clone(),
            program: MeshProgram { vertex, pixel: Some(pixel), ..plain },
        })
    }

    fn material(&self, path: &FilePath) -> Result<Arc<Material>, String> {
        let plain = self.build.library.check(path).material.clone();
        plain
            .and_then(|material| material.instrumented(Instrumentation::Trace))
            .ok_or_else(|| format!("{path} is too large"))
    }

    fn add(
        &mut self,
        request: &Request,
        parameters: &[Parameter],
        shaders: impl FnOnce(ShaderId) -> TracedShaders,
    ) -> Result<(), String> {
        // A material logs its own uniforms, which the params set.
        let params = self.pass.filter(|pass| pass.code().is_some()).map_or(&[][..], |pass| &pass.params);
        let (shader, mut tracepoints) = self.build.builder.build_traced(request, params, self.built.len())?;
        for Tracepoint { event, .. } in &mut tracepoints {
            if let Event::Sample { texture, .. } | Event::Load { texture, .. } = event
                && let Some(name) = texture.source.as_ref().and_then(|source| self.name_of(source, parameters))
            {
                texture.name = name;
            }
        }
        self.built.push(TracedProgram { shaders: shaders(shader), tracepoints: tracepoints.into() });
        Ok(())
    }

    /// What a read is of, as the pipeline or the material names it.
    fn name_of(&self, source: &Source, parameters: &[Parameter]) -> Option<String> {
        Some(match source {
            Source::Input(index) => {
                let read = self.pass?.reads.get(usize::from(*index))?;
                format!("{}{}", read.buffer, if read.previous { ".Previous" } else { "" })
            }
            Source::Output(index) => self.pass?.writes.get(usize::from(*index))?.buffer.clone(),
            Source::Scene(buffer) => buffer.name().to_owned(),
            Source::Export { pipeline, buffer, .. } => format!("{pipeline}.{buffer}"),
            Source::MaterialTexture { parameter, .. } => parameters.get(*parameter as usize)?.name.clone(),
            Source::ColorBeforeTonemap => "ColorBeforeTonemap".to_owned(),
            Source::Bloom => "Bloom".to_owned(),
            Source::Black => "Black".to_owned(),
            _ => return None,
        })
    }
}
