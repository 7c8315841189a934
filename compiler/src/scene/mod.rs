//! `scene.toml`: reading it, checking what it names, and editing it.

mod built_in;
mod check;
pub(crate) mod codes;
mod edit;
mod field;
mod keys;
mod lights;
mod limits;
mod read;
mod size;
mod strings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use passlab_model::assets::MaterialVariant;
use passlab_model::compiled::{DEFAULT_MATERIAL, VertexKind};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::scene::{MeshSource, Object, Scene, Shape, is_scene_file, scene_file};
use passlab_model::source::{FilePath, Location, Span};

use crate::material::collections::Collections;

pub(crate) use built_in::{MATERIALS, sample};
pub use codes::MISSING_FILE;
pub use edit::{describe, edit};
pub use read::may_be_scene;
pub(crate) use strings::strings;

/// A scene file. Where it has errors, the scene holds what could be read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parsed {
    pub scene: Arc<Scene>,
    pub diagnostics: Vec<Diagnostic>,
    pub collections: Arc<Collections>,
    references: Vec<Reference>,
    /// The path of each model and of the panorama, and the value that names it.
    models: Vec<(String, Location)>,
    /// The `name` of each `[[image]]`, and where it is written.
    images: Vec<(String, Location)>,
    tables: Tables,
}

/// Which of the file's tables each part of the scene was read from. A table with an error may have given no part.
#[derive(Clone, Debug, Default)]
struct Tables {
    /// Pairs of an object's index and a table's. An object of the base has any number of tables.
    objects: Vec<(usize, usize)>,
    /// The same for lights.
    lights: Vec<(usize, usize)>,
    /// How many of the scene's first lights are the base's.
    lights_in_base: usize,
    /// For each activation, its table's index.
    activations: Vec<usize>,
}

/// What an object or an activation names elsewhere in the project.
#[derive(Clone, Debug)]
struct Reference {
    owner: Owner,
    /// The location of its `material` or `pipeline` value, if the file has one.
    name: Option<Location>,
    parameters: Vec<(String, Location)>,
}

/// An index into the scene.
#[derive(Clone, Copy, Debug)]
enum Owner {
    Object(usize),
    Activation(usize),
}

pub(crate) fn parse(path: &FilePath, text: &str) -> Parsed {
    read::read(path, text)
}

/// Warns about each scene file in `asked` that is ignored because `all` has a preferred spelling of `scene.toml`.
pub(crate) fn ignored_files(all: &[FilePath], asked: &[FilePath]) -> Vec<Diagnostic> {
    let used = scene_file(all);
    let warn = |path: &FilePath| {
        let message = format!("this file is ignored, because the project's scene is `{used}`");
        codes::IGNORED_SCENE.at(Span::default().in_file(path), message).with_help("rename or delete one of the two")
    };
    let is_ignored = |path: &&FilePath| is_scene_file(path) && **path != used && all.contains(path);
    asked.iter().filter(is_ignored).map(warn).collect()
}

/// Parses a scene file as TOML, keeping the file's offsets. Returns `None` if it is invalid or past a limit.
pub(crate) fn document(text: &str) -> Option<toml_edit::Document<String>> {
    let text = read::without_lone_returns(text);
    size::excess(&text).is_none().then(|| toml_edit::Document::parse(text.into_owned()).ok())?
}

/// The materials that an object may be drawn with, and with which vertices. Models are not read here, so one may
/// need any of the materials for models.
pub(crate) fn materials_of(object: &Object) -> Vec<(&str, VertexKind)> {
    let kinds: &[VertexKind] = match object.mesh {
        MeshSource::Shape(Shape::Figure) => &[VertexKind::Skinned],
        MeshSource::Shape(_) => &[VertexKind::Rigid],
        MeshSource::Model(_) => &[VertexKind::Rigid, VertexKind::Skinned],
    };
    let mut names = vec![object.material.as_deref().unwrap_or(DEFAULT_MATERIAL)];
    if object.material.is_none() && matches!(object.mesh, MeshSource::Model(_)) {
        names.extend(MaterialVariant::all().map(|(name, _)| name));
    }
    names.into_iter().flat_map(|name| kinds.iter().map(move |&kind| (name, kind))).collect()
}
