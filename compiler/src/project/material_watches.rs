//! The programs that show an expression of a material.

use std::sync::Arc;

use passlab_model::compiled::{CompiledProject, MeshProgram, MeshPurpose, PassProgram};
use passlab_model::shader::ShaderId;
use passlab_model::source::{FileKind, FilePath, Location};
use passlab_model::watch::{Watch, WatchShaders, WatchedValue};

use super::binding::BoundFile;
use super::build::Build;
use crate::material::{Instrumentation, Material};
use crate::shader::{Request, is_engine};

/// The draws that compute a material's colours. The others compute only a part of it.
const PURPOSES: [MeshPurpose; 3] = [MeshPurpose::GBuffer, MeshPurpose::Translucent, MeshPurpose::PassOutput];

/// Call this once the plain programs are in the project.
pub(super) fn compile(files: &[Arc<BoundFile>], build: &mut Build, project: &CompiledProject) -> Vec<Watch> {
    let (options, pipelines, mut watches) = (build.options, build.pipelines, Vec::new());
    let Some(location) = options.watch.as_ref().filter(|it| FileKind::of(&it.path) != Some(FileKind::Pipeline)) else {
        return watches;
    };
    for (file, pipeline) in files.iter().filter_map(|file| Some((file, project.pipeline(&file.path)?))) {
        for (index, (pass, program)) in pipeline.description.passes.iter().zip(&pipeline.programs).enumerate() {
            let PassProgram::PostProcess { material, .. } = program else { continue };
            let Some(material) = project.materials.get(material) else { continue };
            let requests = |it: &Material| vec![it.post_process_request(&file.bound.pipeline, pass, pipelines)];
            watches.extend(stages(build, &material.path, location, &requests).map(|(stages, value)| Watch {
                shaders: WatchShaders::Pass { pipeline: file.path.clone(), pass: index, shader: stages[0] },
                value,
            }));
        }
    }
    let features = build.builder.shading;
    for material in project.materials.values().filter(|material| !is_engine(&material.path)) {
        for &plain in material.programs.iter().filter(|program| PURPOSES.contains(&program.purpose)) {
            let requests = |it: &Material| it.mesh_requests(plain.purpose, plain.vertices, pipelines, features);
            watches.extend(stages(build, &material.path, location, &requests).map(|(stages, value)| {
                let program = MeshProgram { vertex: stages[0], pixel: stages.get(1).copied(), ..plain };
                Watch { shaders: WatchShaders::Mesh { material: material.path.clone(), program }, value }
            }));
        }
    }
    watches
}

/// Graph code is watched by the material's evaluator, and a `@custom` body by the HLSL front end. The pixel stage is the
/// last of the `requests`.
fn stages(
    build: &mut Build,
    path: &FilePath,
    location: &Location,
    requests: &dyn Fn(&Material) -> Vec<Request>,
) -> Option<(Vec<ShaderId>, WatchedValue)> {
    let (plain, choice) = (build.library.check(path).material.clone()?, build.options.watch_choice);
    let logged = plain.instrumented(Instrumentation::Watch(location.clone(), choice))?;
    let mut value = logged.watched_value();
    let mut requests = requests(if value.is_some() { &logged } else { &plain });
    let pixel = requests.last_mut()?;
    if value.is_some() {
        pixel.half_targets = 0;
    } else if build.builder.build(pixel).files.contains(&location.path) {
        pixel.watch = Some((location.clone(), choice));
    } else {
        return None;
    }
    let mut stages = Vec::new();
    for request in &requests {
        let built = build.builder.build(request);
        stages.push(built.shader?.0);
        value = value.or(built.watched);
    }
    Some((stages, value?))
}
