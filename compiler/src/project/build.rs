//! One run over a project's files: the scene, then pipelines, then materials, then shaders.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use passlab_model::compiled::{CompiledProject, PassProgram};
use passlab_model::scene::scene_file;
use passlab_model::shader::ShaderId;
use passlab_model::source::{FileKind, FilePath, Sources, stem};

use super::binding::{self, Bindings, BoundFile, Surroundings};
use super::materials::{self, Materials};
use super::report::{Report, breaks_file};
use super::{Options, SceneChoice, pipelines};
use crate::material::{self, Library, PipelineSource};
use crate::reads::{Reads, Recorder};
use crate::scene;
use crate::shader::{self, Builder};

/// What one compile leaves for the next.
#[derive(Default)]
pub(super) struct Caches {
    scene: SceneCache,
    bindings: Bindings,
    materials: material::Cache,
    pub shaders: shader::Cache,
}

pub(super) struct Outcome {
    pub project: CompiledProject,
    pub reads: Reads,
    /// Files with errors of their own.
    pub broken: BTreeSet<FilePath>,
    /// The pipelines that are left out for errors, in whichever file those are.
    pub failed_pipelines: Vec<FilePath>,
    /// The same for materials, by name and file.
    pub failed_materials: Vec<(String, FilePath)>,
}

/// The state of one run.
pub(super) struct Build<'a> {
    pub options: &'a Options,
    pub library: &'a Library<'a>,
    /// Every pipeline of the project.
    pub pipelines: &'a [PipelineSource<'a>],
    pub builder: Builder<'a>,
    pub report: Report,
}

impl Caches {
    pub fn build(&mut self, sources: &dyn Sources, options: &Options) -> Outcome {
        let sources = Recorder::new(sources);
        let mut report = Report::default();
        let all = sources.paths();
        let asked = options.only.as_ref().unwrap_or(&all);
        let is_drawn = options.scene != SceneChoice::NotDrawn;
        let (scene, checks_scene) = self.scene.load(&sources, options, scene_file(&all), asked, &mut report);
        report
            .add_harmless(scene::ignored_files(&all, if options.scene == SceneChoice::Project { &all } else { asked }));
        let library = Library::new(&sources, &options.defines, scene::MATERIALS, &mut self.materials);
        let around = Surroundings {
            sources: &sources,
            defines: &options.defines,
            materials: options.references.then_some(&library),
            layers: binding::layers_of(&scene.scene),
        };
        let mut files = Pipelines { bindings: &mut self.bindings, around, all: &all, bound: BTreeMap::new() };

        let activated = scene.scene.activations.iter().filter(|_| checks_scene);
        let activated = files.named(activated.map(|activation| activation.pipeline.as_str()));
        let mut wanted: BTreeSet<&FilePath> = asked.iter().filter(|path| is_pipeline(path)).collect();
        wanted.extend(activated.iter().filter(|_| is_drawn));
        let compiled: Vec<Arc<BoundFile>> =
            wanted.into_iter().filter_map(|path| files.bind(path, &mut report)).collect();
        compiled.iter().for_each(|file| report.add_all(&file.bound.diagnostics));

        let worn = is_drawn.then_some(&*scene.scene);
        let materials = Materials::gather(&library, asked, &compiled, worn, options, &sources, &mut report);
        let exporters = files.named(materials.pipelines_read());
        for path in activated.iter().chain(&exporters) {
            files.bind(path, &mut Report::default());
        }
        let pipelines = files.sources();
        let loop_budget = scene.scene.view.loop_budget;
        let builder = Builder { sources: &sources, cache: &mut self.shaders, loop_budget, work: 0 };
        let mut build = Build { options, library: &library, pipelines: &pipelines, builder, report };
        if checks_scene {
            build.report.add_harmless(scene.check(&library, &pipelines));
            build.report.add_harmless(options.models.as_ref().map_or_else(Vec::new, |known| scene.check_models(known)));
        }
        materials.check(&mut build);
        let mut project = CompiledProject { scene: scene.scene.clone(), ..CompiledProject::default() };
        let failed_pipelines = pipelines::compile(&compiled, &mut build, &mut project);
        if is_drawn {
            let is_idle = |path| exporters.contains(path) && compiled.iter().all(|file| file.path != *path);
            pipelines::describe(pipelines.iter().filter(|source| is_idle(source.path)), &mut project);
        }
        let failed_materials = materials::compile(worn, &mut build, &mut project);
        project.shaders = shader_ids(&project).filter_map(|id| Some((id, build.builder.cache.shader(id)?))).collect();
        let broken;
        (project.diagnostics, broken) = build.report.finish();
        material::restore_lifted_calls(&library, &mut project.diagnostics);
        Outcome { project, reads: sources.take(), broken, failed_pipelines, failed_materials }
    }

    pub fn sweep(&mut self, sources: &dyn Sources, options: &Options) {
        self.shaders.sweep();
        if options.only.is_none() {
            self.bindings.keep_only(&sources.paths());
        }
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
    passes.chain(meshes).chain(project.watches.iter().map(|watch| watch.shader))
}

fn is_pipeline(path: &str) -> bool {
    FileKind::of(path) == Some(FileKind::Pipeline)
}

/// The project's pipelines, bound as they are needed.
struct Pipelines<'a> {
    bindings: &'a mut Bindings,
    around: Surroundings<'a>,
    all: &'a [FilePath],
    bound: BTreeMap<FilePath, Arc<BoundFile>>,
}

impl Pipelines<'_> {
    fn named<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<FilePath> {
        let names: BTreeSet<&str> = names.collect();
        self.all.iter().filter(|path| is_pipeline(path) && names.contains(stem(path))).cloned().collect()
    }

    fn bind(&mut self, path: &FilePath, report: &mut Report) -> Option<Arc<BoundFile>> {
        if !self.bound.contains_key(path) {
            let text = report.read(self.around.sources, path)?;
            self.bound.insert(path.clone(), self.bindings.bind(path, text, &self.around));
        }
        self.bound.get(path).cloned()
    }

    fn sources(&self) -> Vec<PipelineSource<'_>> {
        let paths: BTreeSet<&FilePath> =
            self.all.iter().filter(|path| is_pipeline(path)).chain(self.bound.keys()).collect();
        let description = |path| {
            let bound = &self.bound.get::<FilePath>(path)?.bound;
            (!bound.diagnostics.iter().any(breaks_file)).then_some(&bound.pipeline)
        };
        paths.into_iter().map(|path| PipelineSource { path, description: description(path) }).collect()
    }
}

/// The scene file that was read last.
#[derive(Default)]
struct SceneCache(Option<(FilePath, Arc<str>, Arc<scene::Parsed>)>);

impl SceneCache {
    /// The scene, and whether its diagnostics are wanted.
    fn load(
        &mut self,
        sources: &dyn Sources,
        options: &Options,
        root: FilePath,
        asked: &[FilePath],
        report: &mut Report,
    ) -> (Arc<scene::Parsed>, bool) {
        let named = asked.iter().find(|path| options.only.is_some() && FileKind::of(path) == Some(FileKind::Scene));
        let path = match (&options.scene, named) {
            (SceneChoice::File(path), _) | (_, Some(path)) => path.clone(),
            _ => root,
        };
        let is_named = matches!(options.scene, SceneChoice::File(_)) || asked.contains(&path);
        let is_wanted = is_named || options.scene != SceneChoice::NotDrawn;
        let Some(text) = (if is_named { report.read(sources, &path) } else { sources.read(&path) }) else {
            return (Arc::new(scene::sample()), is_wanted);
        };
        self.0.take_if(|(old_path, old_text, _)| (&*old_path, &*old_text) != (&path, &text));
        let (.., parsed) = self.0.get_or_insert_with(|| {
            let parsed = Arc::new(scene::parse(&path, &text));
            (path, text, parsed)
        });
        if is_wanted {
            report.add_all(&parsed.diagnostics);
        }
        (parsed.clone(), is_wanted)
    }
}
