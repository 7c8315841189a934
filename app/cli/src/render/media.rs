//! Loads the models and images that a render can use.

use std::collections::BTreeSet;
use std::sync::Arc;

use passlab_model::assets::{Assets, names_image};
use passlab_model::compiled::CompiledProject;
use passlab_model::pipeline::Value;
use passlab_model::scene::MeshSource;
use passlab_model::source::FileKind;
use passlab_renderer::DrawSettings;

use crate::report::Report;
use crate::workspace::Workspace;
use crate::{codes, disk};

/// What cannot be loaded is reported and left out.
pub fn load(workspace: &Workspace, project: &CompiledProject, settings: &DrawSettings, report: &mut Report) -> Assets {
    let read = |path: &str| disk::read(&workspace.root().join(path));
    let mut assets = Assets::default();
    for path in models(project) {
        let model =
            read(path).and_then(|bytes| Ok(passlab_media::decode_model(path, &bytes, &|part| read(part).ok())?));
        // An empty model takes a broken one's place, so that the renderer does not report it again.
        let model = model.map_err(|error| report.add_for_file(codes::BROKEN_MEDIA, path, error)).unwrap_or_default();
        assets.models.insert(path.to_owned(), Arc::new(model));
    }
    let textures = textures(project, settings);
    let images = workspace.listing().iter().filter(|path| FileKind::of(path) == Some(FileKind::Image));
    for path in images.filter(|path| textures.iter().any(|asset| names_image(asset, path))) {
        match read(path).and_then(|bytes| Ok(passlab_media::decode_image(&bytes)?)) {
            Ok(image) => drop(assets.images.insert(path.to_string(), Arc::new(image))),
            Err(error) => report.add_for_file(codes::BROKEN_MEDIA, &**path, error),
        }
    }
    assets
}

fn models(project: &CompiledProject) -> BTreeSet<&str> {
    let paths = project.scene.objects.iter().filter_map(|object| match &object.mesh {
        MeshSource::Model(path) => Some(path.as_str()),
        _ => None,
    });
    paths.collect()
}

fn textures<'a>(project: &'a CompiledProject, settings: &'a DrawSettings) -> BTreeSet<&'a str> {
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
