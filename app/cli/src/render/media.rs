//! Loads the models, images and panorama that a render can use.

use std::collections::BTreeSet;
use std::sync::Arc;

use passlab_compiler::scene::MISSING_FILE;
use passlab_model::assets::{Assets, Model, names_image};
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::Value;
use passlab_model::scene::MeshSource;
use passlab_model::source::{FileKind, FilePath, Span};
use passlab_renderer::DrawSettings;

use crate::codes;
use crate::report::Report;
use crate::workspace::Workspace;

/// What cannot be loaded is reported and left out.
pub fn load(workspace: &Workspace, project: &CompiledProject, settings: &DrawSettings, report: &mut Report) -> Assets {
    let mut assets = Assets::default();
    // The compile has reported a file that the root lacks.
    let is_reported = |path: &str| !path.starts_with("../") && workspace.listing().binary_search(&path.into()).is_err();
    for path in models(project) {
        // An empty model takes a broken one's place, so that the renderer does not report it again.
        let model = read_model(workspace, path).unwrap_or_else(|error| {
            if !is_reported(path) {
                report.add_for_file(codes::BROKEN_MEDIA, path, error);
            }
            Model::default()
        });
        assets.models.insert(path.to_owned(), Arc::new(model));
    }
    for path in images(workspace, project, settings) {
        match workspace.bytes(path).and_then(|bytes| Ok(passlab_media::decode_image(&bytes)?)) {
            Ok(image) => drop(assets.images.insert(path.to_string(), Arc::new(image))),
            Err(error) => report.add_for_file(codes::BROKEN_MEDIA, &**path, error),
        }
    }
    if let Some(path) = project.scene.sun.panorama.as_deref().filter(|path| !is_reported(path)) {
        match workspace.bytes(path).and_then(|bytes| Ok(passlab_media::decode_panorama(&bytes)?)) {
            Ok(panorama) => drop(assets.panoramas.insert(path.to_owned(), Arc::new(panorama))),
            Err(error) => report.add_for_file(codes::BROKEN_MEDIA, path, error),
        }
    }
    assets
}

/// Reads the files that the scene names by their paths, so that the workspace lists them as used. Only a model knows
/// its buffers and images. A broken file counts too.
pub fn mark_used(workspace: &Workspace, project: &CompiledProject) {
    for path in models(project) {
        _ = read_model(workspace, path);
    }
    if let Some(path) = &project.scene.sun.panorama {
        _ = workspace.bytes(path);
    }
}

pub fn read_model(workspace: &Workspace, path: &str) -> anyhow::Result<Model> {
    Ok(passlab_media::decode_model(path, &workspace.bytes(path)?, &|part| workspace.bytes(part).ok())?)
}

/// The image files that a texture of the project or of the settings names.
pub fn images<'w>(workspace: &'w Workspace, project: &CompiledProject, settings: &DrawSettings) -> Vec<&'w FilePath> {
    let textures = textures(project, settings);
    let images = workspace.listing().iter().filter(|path| FileKind::of(path) == Some(FileKind::Image));
    images.filter(|path| textures.iter().any(|asset| names_image(asset, path))).collect()
}

/// Reports the missing models and panorama above the source root, which the compiler cannot list.
pub fn missing_outside_root(workspace: &Workspace, project: &CompiledProject) -> Vec<Diagnostic> {
    let is_missing = |path: &&str| path.starts_with("../") && !workspace.root().join(path).is_file();
    let report = |path: &str| {
        MISSING_FILE.at(Span::default().in_file(&path.into()), "the scene names this file, which does not exist")
    };
    models(project).into_iter().chain(project.scene.sun.panorama.as_deref()).filter(is_missing).map(report).collect()
}

pub fn models(project: &CompiledProject) -> BTreeSet<&str> {
    let paths = project.scene.objects.iter().filter_map(|object| match &object.mesh {
        MeshSource::Model(path) => Some(path.as_str()),
        _ => None,
    });
    paths.collect()
}

pub fn textures<'a>(project: &'a CompiledProject, settings: &'a DrawSettings) -> BTreeSet<&'a str> {
    let of_pipelines = project.pipelines.iter().flat_map(|pipeline| &pipeline.description.parameters);
    let of_materials = project.materials.values().flat_map(|material| &material.parameters);
    let defaults = of_pipelines.chain(of_materials).map(|parameter| &parameter.default);
    let of_objects = project.scene.objects.iter().map(|object| &object.parameters);
    let of_activations = project.scene.activations.iter().map(|activation| &activation.overrides);
    let overrides = of_objects.chain(of_activations).chain([&settings.overrides]);
    let assets = defaults.chain(overrides.flat_map(|values| values.values())).filter_map(|value| match value {
        Value::Texture(asset) => asset.as_deref(),
        _ => None,
    });
    assets.collect()
}
