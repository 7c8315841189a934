//! Checks the materials, models, images, pipelines and parameters that a scene names against the project.

use std::collections::BTreeMap;

use passlab_model::assets::{image_name, names_image};
use passlab_model::diagnostic::{Diagnostic, closest};
use passlab_model::pipeline::{Parameter, Value};
use passlab_model::scene::{Activation, Object};
use passlab_model::source::{FileKind, FilePath, Location, relative, stem};

use super::{Owner, Parsed, Reference, codes, materials_of};
use crate::material::{Checked, Library, PipelineSource, Unchecked, Unresolved};

impl Parsed {
    /// `pipelines` must list every pipeline of the project; only those that activations name need a description.
    pub(crate) fn check(&self, materials: &Library, pipelines: &[PipelineSource]) -> Vec<Diagnostic> {
        let check = |reference: &Reference| match reference.owner {
            Owner::Object(index) => check_object(&self.scene.objects[index], reference, materials),
            Owner::Activation(index) => check_activation(&self.scene.activations[index], reference, pipelines),
        };
        self.references.iter().flat_map(check).collect()
    }

    /// Reports the models and the panorama that are not in `known`. A file above the source root cannot be listed
    /// there, so it is accepted.
    pub(crate) fn check_models(&self, known: &[FilePath]) -> Vec<Diagnostic> {
        let paths = || known.iter().map(|path| &**path);
        let is_missing = |path: &str| !path.starts_with("../") && paths().all(|known| known != path);
        let report = |(path, location): &(String, Location)| {
            let kind = FileKind::of(path);
            let what = if kind == Some(FileKind::Panorama) { "panorama" } else { "model" };
            let error = codes::MISSING_FILE.at(location.clone(), format!("the project has no {what} `{path}`"));
            match closest(path, paths().filter(|other| FileKind::of(other) == kind)) {
                Some(other) => {
                    let written = toml_edit::Value::from(relative(&location.path, other)).to_string();
                    error.with_help(format!("it has `{other}`")).with_replacement(&written)
                }
                None => error,
            }
        };
        self.models.iter().filter(|(path, _)| is_missing(path)).map(report).collect()
    }

    /// Reports images that are not in `known`. An asset path, such as `/Game/T_Noise`, may exist in Unreal alone.
    pub(crate) fn check_images(&self, known: &[FilePath]) -> Vec<Diagnostic> {
        let values = self.references.iter().flat_map(|reference| {
            let values = match reference.owner {
                Owner::Object(index) => &self.scene.objects[index].parameters,
                Owner::Activation(index) => &self.scene.activations[index].overrides,
            };
            reference.parameters.iter().filter_map(|(name, location)| Some((values.get(name)?, location)))
        });
        let textures = values.filter_map(|(value, location)| match value {
            Value::Texture(Some(image)) => Some((image, location)),
            _ => None,
        });
        let report = |(image, location): (&String, &Location)| {
            let is_asset = image.starts_with('/') || image.contains("'/") || image.contains("\"/");
            if is_asset || known.iter().any(|path| names_image(image, path)) {
                return None;
            }
            let error = codes::MISSING_FILE.at(location.clone(), format!("the project has no image `{image}`"));
            Some(match closest(image_name(image), known.iter().map(|path| stem(path))) {
                Some(other) => error.with_help(format!("it has `{other}`")),
                None => error,
            })
        };
        textures.chain(self.images.iter().map(|(name, location)| (name, location))).filter_map(report).collect()
    }
}

fn check_object(object: &Object, reference: &Reference, materials: &Library) -> Vec<Diagnostic> {
    // The last is the object's only material, or one of those for models, which all have the same parameters.
    let Some((name, _)) = materials_of(object).pop() else { return Vec::new() };
    let material = match (materials.find(name), &reference.name) {
        (Ok(path), _) => match (&*materials.check(&path), &reference.name) {
            (Checked { unchecked: Some(Unchecked { cause, place }), .. }, Some(location)) => {
                let message = format!("this object needs `{name}`, which only Unreal can build: {cause}");
                return vec![
                    codes::UNREAL_ONLY_MATERIAL.at(location.clone(), message).with_label(place.clone(), "the cause"),
                ];
            }
            (checked, _) => checked.material.clone(),
        },
        (Err(unresolved), Some(location)) => {
            return vec![unresolved_material(name, location.clone(), unresolved, materials)];
        }
        (Err(_), None) => None,
    };
    match (material, &reference.name) {
        (Some(material), Some(location)) if !material.is_surface() => {
            vec![codes::NOT_A_SURFACE.at(
                location.clone(),
                format!("`{name}` is a post-process material, so it cannot be assigned to an object"),
            )]
        }
        (Some(material), _) if !reference.parameters.is_empty() => {
            check_parameters(name, &material.description().parameters, &object.parameters, reference)
        }
        _ => Vec::new(),
    }
}

fn unresolved_material(name: &str, location: Location, why: Unresolved, materials: &Library) -> Diagnostic {
    match why {
        Unresolved::Missing if name.starts_with('/') => codes::MATERIAL_WITHOUT_SOURCE
            .at(location, format!("`{name}` has no source in this project, so it is drawn grey")),
        Unresolved::Missing => codes::UNKNOWN_MATERIAL
            .at(location, format!("there is no material `{name}`"))
            .with_suggestion(name, materials.names().iter().map(String::as_str)),
        Unresolved::Ambiguous(places) => {
            let diagnostic = codes::UNKNOWN_MATERIAL.at(location, format!("several materials are named `{name}`"));
            places.into_iter().fold(diagnostic, |diagnostic, place| diagnostic.with_label(place, "one of them"))
        }
    }
}

fn check_activation(activation: &Activation, reference: &Reference, pipelines: &[PipelineSource]) -> Vec<Diagnostic> {
    let name = &activation.pipeline;
    match pipelines.iter().find(|pipeline| stem(pipeline.path) == name) {
        Some(PipelineSource { description: Some(pipeline), .. }) => {
            check_parameters(name, &pipeline.parameters, &activation.overrides, reference)
        }
        Some(_) => Vec::new(),
        None => Vec::from_iter(reference.name.clone().map(|location| {
            codes::UNKNOWN_PIPELINE
                .at(location, format!("there is no pipeline `{name}`"))
                .with_suggestion(name, pipelines.iter().map(|pipeline| stem(pipeline.path)))
        })),
    }
}

fn check_parameters(
    owner: &str,
    known: &[Parameter],
    values: &BTreeMap<String, Value>,
    reference: &Reference,
) -> Vec<Diagnostic> {
    let check = |(name, location): &(String, Location)| {
        let Some(parameter) = known.iter().find(|parameter| parameter.name == *name) else {
            let diagnostic =
                codes::UNKNOWN_PARAMETER.at(location.clone(), format!("`{owner}` has no parameter `{name}`"));
            let unset =
                known.iter().map(|parameter| parameter.name.as_str()).filter(|name| !values.contains_key(*name));
            return Some(match closest(name, unset) {
                Some(meant) => diagnostic
                    .with_help(format!("did you mean `{meant}`?"))
                    .with_replacement(&toml_edit::Key::new(meant).to_string()),
                None => diagnostic,
            });
        };
        let (wanted, given) = (parameter.default.ty(), values.get(name)?.ty());
        let fits = (wanted.lanes() == 0) == (given.lanes() == 0) && (wanted.lanes() > 1 || given.lanes() <= 1);
        (!fits).then(|| {
            codes::PARAMETER_MISMATCH.at(location.clone(), format!("`{name}` is of type {wanted}, not {given}"))
        })
    };
    reference.parameters.iter().filter_map(check).collect()
}
