//! One run over a project's files: the scene, then pipelines, then materials, then shaders.

use std::collections::BTreeSet;
use std::sync::Arc;

use passlab_model::compiled::{CompiledProject, PassProgram};
use passlab_model::order::Gather;
use passlab_model::shader::ShaderId;
use passlab_model::source::{FilePath, Sources};

use super::binding::{Bindings, BoundFile, Environment, Pipelines, is_pipeline};
use super::materials::{self, Materials};
use super::report::Report;
use super::scenes::{ChosenScene, SceneCache};
use super::{Options, material_watches, pipelines, trace};
use crate::material::{self, Library, PipelineSource};
use crate::scene;
use crate::shader::{self, Builder};
use crate::shading::Features;

/// The caches that last from one compile to the next.
#[derive(Default)]
pub(super) struct Caches {
    pub scenes: SceneCache,
    bindings: Bindings,
    pub materials: material::Cache,
    pub shaders: shader::Cache,
}

/// Compiles parts of a project whose files do not change meanwhile. The project is listed, and its materials are
/// indexed by name, once for all parts.
pub struct Batch<'a> {
    sources: &'a dyn Sources,
    options: &'a Options,
    pub(super) library: Library<'a>,
    scenes: &'a mut SceneCache,
    bindings: &'a mut Bindings,
    shaders: &'a mut shader::Cache,
}

pub(super) struct Outcome {
    pub project: CompiledProject,
    /// Files with errors of their own.
    pub broken: BTreeSet<FilePath>,
    /// The pipelines that are left out for errors, in whichever file those are.
    pub failed_pipelines: Vec<FilePath>,
    /// The materials that are left out for errors, by name and file.
    pub failed_materials: Vec<(String, FilePath)>,
}

/// What a run takes in: the files that were asked for, and what they and the scene need.
struct Selection {
    scene: ChosenScene,
    pipelines: Vec<Arc<BoundFile>>,
    materials: Materials,
    /// Pipelines that are not compiled, but whose exports a material reads.
    exporters: Vec<FilePath>,
}

/// The state of one run, once its pipelines are bound.
pub(super) struct Build<'a> {
    pub options: &'a Options,
    pub library: &'a Library<'a>,
    /// Every pipeline of the project.
    pub pipelines: &'a [PipelineSource<'a>],
    pub builder: Builder<'a>,
    pub report: Report,
}

impl<'a> Batch<'a> {
    pub(super) fn new(caches: &'a mut Caches, sources: &'a dyn Sources, options: &'a Options) -> Self {
        let Caches { scenes, bindings, materials, shaders } = caches;
        let library = Library::new(sources, &options.defines, scene::MATERIALS, materials);
        bindings.keep_only(&library.listing().pipelines);
        Self { sources, options, library, scenes, bindings, shaders }
    }

    /// Gives what a compile gives whose [`Options::only`] lists these files. No last good version stands in.
    pub fn compile(&mut self, only: &[FilePath]) -> CompiledProject {
        let project = self.build(Some(only)).project;
        self.shaders.sweep();
        project
    }

    pub(super) fn build(&mut self, only: Option<&[FilePath]>) -> Outcome {
        let (sources, options, library) = (self.sources, self.options, &self.library);
        let asked = only.unwrap_or(library.paths());
        let mut report = Report::default();
        let scene = self.scenes.load(sources, &options.scene, &library.listing().scenes, only, &mut report);
        library.use_collections(&scene.file.parsed.collections);

        let environment = Environment {
            sources,
            defines: &options.defines,
            materials: options.references.then_some(library),
            layers: scene.file.layers.clone(),
        };
        let mut files = Pipelines::new(self.bindings, environment, &library.listing().pipelines);
        let selection = select(asked, scene, &mut files, library, options, &mut report);

        let mut builder = Builder::new(sources, self.shaders, selection.scene.scene().view.loop_budget);
        builder.shading = selection.scene.drawn().map(Features::of).unwrap_or_default();
        let pipelines = files.sources();
        let mut build = Build { options, library, pipelines: &pipelines, builder, report };
        build.check_scene(&selection.scene);
        selection.materials.check(&mut build);
        build.compile(&selection)
    }
}

/// Binds the pipelines and checks the materials that the run takes in.
fn select(
    asked: &[FilePath],
    scene: ChosenScene,
    files: &mut Pipelines<'_>,
    library: &Library<'_>,
    options: &Options,
    report: &mut Report,
) -> Selection {
    let activations = if scene.is_checked { &scene.scene().activations[..] } else { &[] };
    let activated = files.named(activations.iter().map(|activation| activation.pipeline.as_str()));
    let mut wanted: BTreeSet<&FilePath> = asked.iter().filter(|path| is_pipeline(path)).gather();
    if scene.is_drawn {
        wanted.extend(&activated);
    }
    let pipelines: Vec<Arc<BoundFile>> = wanted.into_iter().filter_map(|path| files.bind(path, report)).collect();
    for file in &pipelines {
        report.add_all(&file.bound.diagnostics);
    }

    let materials =
        Materials::gather(library, asked, &pipelines, scene.drawn(), options, files.environment.sources, report);
    let mut exporters = files.named(materials.pipelines_read());
    // Only the descriptions of these are needed, so their diagnostics are not reported.
    for path in activated.iter().chain(&exporters) {
        files.bind(path, &mut Report::default());
    }
    exporters.retain(|path| pipelines.iter().all(|file| file.path != *path));
    Selection { scene, pipelines, materials, exporters }
}

impl Build<'_> {
    fn check_scene(&mut self, scene: &ChosenScene) {
        if !scene.is_checked {
            return;
        }
        self.report.add_harmless(scene.file.parsed.check(self.library, self.pipelines));
        if let Some(models) = &self.options.models {
            self.report.add_harmless(scene.file.parsed.check_models(models));
        }
        if let Some(images) = &self.options.images {
            self.report.add_harmless(scene.file.parsed.check_images(images));
        }
    }

    /// Builds the programs of the passes, then those of the materials that the scene and the passes use.
    fn compile(mut self, selection: &Selection) -> Outcome {
        let Selection { scene, pipelines, exporters, .. } = selection;
        let mut project = CompiledProject { scene: scene.scene().clone(), ..CompiledProject::default() };
        let failed_pipelines = pipelines::compile(pipelines, &mut self, &mut project);
        if scene.is_drawn {
            pipelines::describe(self.pipelines.iter().filter(|source| exporters.contains(source.path)), &mut project);
        }
        let failed_materials = materials::compile(scene.drawn(), &mut self, &mut project);
        if scene.is_drawn && self.options.shaders {
            let built = self.builder.build(&self.builder.shading.lighting());
            self.report.add_new(built.diagnostics);
            project.lighting = built.shader.map(|(id, _)| id);
        }
        let watches = material_watches::compile(pipelines, &mut self, &project);
        project.watches.extend(watches);
        project.traced = trace::compile(pipelines, &mut self, &project);
        project.shaders = shader_ids(&project).filter_map(|id| Some((id, self.builder.shader(id)?))).gather();
        let broken;
        (project.diagnostics, broken) = self.report.finish();
        material::restore_lifted_calls(self.library, &mut project.diagnostics);
        Outcome { project, broken, failed_pipelines, failed_materials }
    }
}

/// Every shader that the project refers to.
pub(super) fn shader_ids(project: &CompiledProject) -> impl Iterator<Item = ShaderId> {
    let passes = project.pipelines.iter().flat_map(|pipeline| &pipeline.programs).filter_map(|program| match program {
        PassProgram::Hlsl(shader) | PassProgram::PostProcess { shader, .. } => Some(*shader),
        _ => None,
    });
    let meshes = project.materials.values().flat_map(|material| &material.programs);
    let meshes = meshes.flat_map(|program| [Some(program.vertex), program.pixel]).flatten();
    let traced = project.traced.iter().flat_map(|traced| traced.shader_ids());
    passes
        .chain(meshes)
        .chain(project.watches.iter().flat_map(|watch| watch.shaders.ids()))
        .chain(traced)
        .chain(project.lighting)
}
