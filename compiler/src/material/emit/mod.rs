//! The HLSL of one use of a material.

mod expression;
mod lookups;
mod mesh;
mod module;
mod parameters;
mod post_process;
mod trace;

use std::sync::{Mutex, PoisonError};

use passlab_model::compiled::{MeshProgram, MeshPurpose, VertexKind};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::frame::Injection;
use passlab_model::pipeline::{BufferSize, Pass, Pipeline};
use passlab_model::shader::{ShaderId, Source, Stage};
use rustc_hash::FxHashMap;

use super::graph::Texture;
use super::report::Report;
use super::{Material, PipelineSource, codes};
use crate::shader::pass::half_targets;
use crate::shader::{Builder, Built, HashedRequest, Request};
use crate::shading::Features;
use module::TextureBinding;

/// Caches a material's shader requests for mesh draws, because a scene asks for them at every compile.
#[derive(Default)]
pub(super) struct RequestCache(Mutex<FxHashMap<(MeshPurpose, VertexKind), CachedRequests>>);

/// A draw's requests, and the bindings and the shading that they were written for.
type CachedRequests = ((Bindings, Option<Features>), Vec<HashedRequest>);

/// The bindings of the textures that depend on the rest of the project. Such a texture is black if it is not listed.
type Bindings = Vec<(Texture, TextureBinding)>;

impl Material {
    fn bind_exports(&self, pipelines: &[PipelineSource]) -> Bindings {
        let bindings = self.exports().filter_map(|export| {
            let buffer = export.resolve(pipelines, None).ok()?;
            let source =
                Source::Export { pipeline: export.pipeline.to_owned(), buffer: buffer.name.clone(), previous: false };
            let wraps = matches!(buffer.size, BufferSize::Fixed(_));
            Some((export.texture.clone(), TextureBinding { source, format: Some(buffer.format), wraps }))
        });
        bindings.collect()
    }

    /// Only translucent surfaces are lit as they are drawn.
    fn shading(&self, purpose: MeshPurpose, features: Features) -> Option<Features> {
        (purpose == MeshPurpose::Translucent && mesh::is_shaded(self)).then_some(features)
    }

    /// The vertex stage, then the pixel stage if there is one.
    fn build_mesh(
        &self,
        purpose: MeshPurpose,
        vertices: VertexKind,
        pipelines: &[PipelineSource],
        builder: &mut Builder,
    ) -> Vec<Built> {
        let inputs = (self.bind_exports(pipelines), self.shading(purpose, builder.shading));
        let mut cache = self.emitted.0.lock().unwrap_or_else(PoisonError::into_inner);
        if cache.get(&(purpose, vertices)).is_none_or(|(old, _)| *old != inputs) {
            let requests = mesh::requests(self, purpose, vertices, &inputs.0, inputs.1)
                .into_iter()
                .map(HashedRequest::new)
                .collect();
            cache.insert((purpose, vertices), (inputs, requests));
        }
        let stages = cache[&(purpose, vertices)].1.iter().map(|hashed| {
            let may_read_scene = hashed.request().stage == Stage::Pixel
                && matches!(purpose, MeshPurpose::Translucent | MeshPurpose::PassOutput);
            let built = builder.build_hashed(hashed);
            if may_read_scene { built } else { self.refuse_scene_textures(built) }
        });
        stages.collect()
    }

    /// Refuses a shader that reads the scene's textures. Graph code was checked earlier, but a `@custom` body can reach
    /// them through the engine's helpers.
    fn refuse_scene_textures(&self, mut built: Built) -> Built {
        let mut resources = built.shader.iter().flat_map(|(_, shader)| &shader.resources);
        if resources.any(|resource| matches!(resource.source, Source::Scene(_))) {
            let message = "a `@custom` body reads the scene's textures, which vertices and opaque surfaces cannot";
            built.diagnostics.push(codes::WRONG_DOMAIN.at(self.location.clone(), message));
            built.shader = None;
        }
        built
    }

    pub fn mesh_program(
        &self,
        purpose: MeshPurpose,
        vertices: VertexKind,
        pipelines: &[PipelineSource],
        builder: &mut Builder,
    ) -> Result<MeshProgram, Vec<Diagnostic>> {
        let stages: Result<Vec<ShaderId>, _> =
            self.build_mesh(purpose, vertices, pipelines, builder).into_iter().map(id_of).collect();
        stages.map(|stages| MeshProgram { purpose, vertices, vertex: stages[0], pixel: stages.get(1).copied() })
    }

    /// The requests behind [`Self::mesh_program`], written anew.
    pub fn mesh_requests(
        &self,
        purpose: MeshPurpose,
        vertices: VertexKind,
        pipelines: &[PipelineSource],
        features: Features,
    ) -> Vec<Request> {
        mesh::requests(self, purpose, vertices, &self.bind_exports(pipelines), self.shading(purpose, features))
    }

    /// The pixel shader of a fullscreen pass.
    pub fn post_process(
        &self,
        pipeline: &Pipeline,
        pass: &Pass,
        pipelines: &[PipelineSource],
        builder: &mut Builder,
    ) -> Result<ShaderId, Vec<Diagnostic>> {
        id_of(builder.build(&self.post_process_request(pipeline, pass, pipelines)))
    }

    pub fn post_process_request(&self, pipeline: &Pipeline, pass: &Pass, pipelines: &[PipelineSource]) -> Request {
        let mut bindings = self.bind_exports(pipelines);
        for (index, read) in (0..).zip(&pass.reads) {
            let bound =
                TextureBinding { source: Source::Input(index), format: pipeline.format_of(&read.buffer), wraps: false };
            bindings.push((Texture::User(read.slot.as_str().into()), bound));
        }
        Request { half_targets: half_targets(pipeline, pass), ..post_process::request(self, pass.injection, bindings) }
    }

    /// The errors and warnings of its `@custom` bodies, whether or not anything draws it.
    pub fn check_shaders(&self, pipelines: &[PipelineSource], builder: &mut Builder) -> Vec<Diagnostic> {
        if self.functions.is_empty() {
            return Vec::new();
        }
        let mut stages = Vec::new();
        if self.is_surface() {
            let surface =
                if self.settings.blend_mode.is_blended() { MeshPurpose::Translucent } else { MeshPurpose::GBuffer };
            for purpose in [surface].into_iter().chain(self.roots.pass_output.map(|_| MeshPurpose::PassOutput)) {
                stages.extend(self.build_mesh(purpose, VertexKind::Rigid, pipelines, builder));
            }
        } else {
            stages.push(builder.build(&post_process::request(
                self,
                Injection::default(),
                self.bind_exports(pipelines),
            )));
        }
        let mut report = Report::default();
        report.extend(stages.into_iter().flat_map(|built| built.diagnostics));
        report.finish()
    }
}

fn id_of(built: Built) -> Result<ShaderId, Vec<Diagnostic>> {
    built.shader.map(|(id, _)| id).ok_or(built.diagnostics)
}
