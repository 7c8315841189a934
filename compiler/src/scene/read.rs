//! Reads a scene file, and applies it on top of its base scene.

use std::borrow::Cow;
use std::sync::Arc;

use passlab_model::assets::image_name;
use passlab_model::diagnostic::{Diagnostic, ascii_lookalike};
use passlab_model::order::Order;
use passlab_model::scene::{Effect, MeshSource, Object, Scene, Shape};
use passlab_model::source::{FilePath, Location, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use toml_edit::{Document, TomlError};

use super::field::{Field, File, inside_quotes};
use super::keys::{self, Key};
use super::{Owner, Parsed, Reference, Tables, built_in, codes, lights, limits, size};
use crate::material::collections::Collections;

const ROOT_KEYS: &[&str] = &[
    "version",
    "base",
    "layers",
    "remove",
    "view",
    "camera",
    "sun",
    "object",
    "light",
    "activation",
    "collection",
    "image",
];

pub(super) fn read(path: &FilePath, text: &str) -> Parsed {
    let file = File { path, diagnostics: Default::default(), errors: Default::default() };
    let mut reader = Reader::default();
    let toml = without_lone_returns(text);
    if let Some(message) = size::excess(&toml) {
        file.report(codes::TOO_LARGE.at(file.locate(None), message));
    } else {
        match Document::parse(toml) {
            Ok(document) => reader.root(Field::root(&file, document.as_table())),
            Err(error) => file.report(syntax_error(&file, text, &error)),
        }
    }
    reader.finish(file)
}

pub(super) fn read_document(path: &FilePath, document: &Document<String>) -> Parsed {
    let file = File { path, diagnostics: Default::default(), errors: Default::default() };
    let mut reader = Reader::default();
    reader.root(Field::root(&file, document.as_table()));
    reader.finish(file)
}

/// Replaces each lone CR, which TOML refuses, with LF. Offsets stay as they are.
pub(super) fn without_lone_returns(text: &str) -> Cow<'_, str> {
    let mut fixed = Cow::Borrowed(text);
    for (offset, _) in text.match_indices('\r').filter(|(offset, _)| !text[offset + 1..].starts_with('\n')) {
        fixed.to_mut().replace_range(offset..=offset, "\n");
    }
    fixed
}

fn syntax_error(file: &File, text: &str, error: &TomlError) -> Diagnostic {
    let location = file.locate(error.span());
    let line_start =
        text[..text.floor_char_boundary(location.span.start as usize)].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    let mut code = text[line_start..].char_indices().take_while(|(_, character)| !"#\r\n".contains(*character));
    match code.find_map(|(offset, character)| Some((line_start + offset, character, ascii_lookalike(character)?))) {
        Some((offset, character, twin)) => {
            let location = Span::new(offset, offset + character.len_utf8()).in_file(file.path);
            let message = format!("TOML does not take `{character}`: write `{twin}`");
            codes::SYNTAX.at(location, message).with_replacement(&twin.to_string())
        }
        None => codes::SYNTAX.at(location, error.message().replace('\n', "; ")),
    }
}

/// The name of the object in a file's `index`th `[[object]]`, if it writes none.
fn default_name(index: usize) -> String {
    format!("Object {}", index + 1)
}

pub(super) fn apply<T>(table: Field, keys: &[Key<T>], target: &mut T) {
    if table.table(&keys.iter().map(|key| key.name).collect::<Vec<_>>()).is_some() {
        for (key, field) in keys.iter().filter_map(|key| Some((key, table.get(key.name)?))) {
            (key.read)(target, field);
        }
    }
}

#[derive(Default)]
struct Reader {
    scene: Scene,
    collections: Collections,
    references: Vec<Reference>,
    models: Vec<(String, Location)>,
    images: Vec<(String, Location)>,
    tables: Tables,
}

impl Reader {
    fn finish(self, file: File) -> Parsed {
        let Self { scene, collections, references, models, images, tables } = self;
        let mut diagnostics = file.diagnostics.into_inner();
        diagnostics.order_by_key(|diagnostic| diagnostic.location.span);
        let (scene, collections) = (Arc::new(scene), Arc::new(collections));
        Parsed { scene, diagnostics, collections, references, models, images, tables }
    }

    fn root(&mut self, root: Field) {
        if let Some(version) =
            root.get("version").filter(|version| version.number().is_some_and(|number| number != 1.0))
        {
            let message = "this version of Passlab reads scene files of version 1".to_owned();
            return version.file.report(codes::UNKNOWN_VERSION.at(version.location(), message));
        }
        root.table(ROOT_KEYS);
        if let Some(base) = root.get("base") {
            // Reading on without the base would add an error for each object that modifies one of the base's.
            let Some(scene) = base.word().map(built_in::scene) else { return };
            self.scene = Scene::clone(&scene);
        }
        self.scene.layers = root.get("layers").and_then(|layers| layers.list(Field::string));
        self.settings(root);
        for table in root.get("collection").and_then(Field::entries).unwrap_or_default() {
            for entry in table.entries().unwrap_or_default() {
                if let Some(value) = entry.components() {
                    self.collections.insert(table.name, entry.name, value);
                }
            }
        }
        for table in root.get("image").map(Field::tables).unwrap_or_default() {
            self.image(table);
        }
        if let Some(names) = root.get("remove") {
            self.remove(names);
        }
        self.objects(&root.get("object").map(Field::tables).unwrap_or_default());
        self.tables.lights_in_base = self.scene.lights.len();
        self.tables.lights =
            lights::read(&root.get("light").map(Field::tables).unwrap_or_default(), &mut self.scene.lights);
        for (number, table) in root.get("activation").map(Field::tables).unwrap_or_default().into_iter().enumerate() {
            self.activation(table, number);
        }
    }

    fn settings(&mut self, root: Field) {
        let Scene { view, camera, sun, .. } = &mut self.scene;
        if let Some(table) = root.get("view") {
            apply(table, keys::VIEW, view);
            if table.get("jitter").is_none() {
                view.jitter = view.post_process && view.effects.contains(&Effect::Taa);
            }
        }
        if let Some(table) = root.get("camera") {
            let before = *camera;
            apply(table, keys::CAMERA, camera);
            if (camera.target - camera.position).try_normalize().is_none() {
                let at_fault = table.get("target").or(table.get("position")).unwrap_or(table);
                at_fault.fail::<()>(
                    codes::OUT_OF_RANGE,
                    "the camera's `position` and `target` are the same point".to_owned(),
                );
                *camera = before;
            }
        }
        if let Some(table) = root.get("sun") {
            apply(table, keys::SUN, sun);
            if let (Some(path), Some(field)) = (&sun.panorama, table.get("panorama")) {
                self.models.push((path.clone(), field.location()));
            }
        }
    }

    fn image(&mut self, table: Field) -> Option<()> {
        let (field, sampling) = (table.table(keys::IMAGE)?.require("name")?, keys::sampling(table));
        let name = field.string()?;
        if self.scene.images.insert(image_name(&name).to_owned(), sampling?).is_some() {
            let message = format!("an earlier `[[image]]` also names `{name}`, and only this one counts");
            field.file.report(codes::REPEATED_NAME.at(field.location(), message));
        }
        self.images.push((name, field.location()));
        Some(())
    }

    fn remove(&mut self, names: Field) {
        let Some(removed) = names.list(Field::string) else { return };
        let objects = self.scene.objects.iter().map(|object| object.name.as_str());
        let known: Vec<&str> = objects.chain(self.scene.lights.iter().map(|light| light.name.as_str())).collect();
        for (name, field) in removed.iter().zip(names.elements().unwrap_or_default()) {
            if !known.contains(&name.as_str()) {
                let message = format!("the base has no object `{name}` to remove");
                let diagnostic = codes::UNKNOWN_WORD.at(inside_quotes(field.location(), name), message);
                field.file.report(diagnostic.with_suggestion(name, known.iter().copied()));
            }
        }
        self.scene.objects.retain(|object| !removed.contains(&object.name));
        self.scene.lights.retain(|light| !removed.contains(&light.name));
    }

    fn objects(&mut self, tables: &[Field]) {
        let base: FxHashMap<String, usize> =
            self.scene.objects.iter().map(|object| object.name.clone()).zip(0..).collect();
        let layers: Option<FxHashSet<String>> =
            self.scene.layers.as_ref().map(|layers| layers.iter().cloned().collect());
        let mut seen: FxHashMap<String, Location> = FxHashMap::default();
        for (number, &table) in tables.iter().enumerate() {
            if number == limits::OBJECTS {
                table.fail::<()>(codes::TOO_LARGE, format!("a scene can have {} objects at most", limits::OBJECTS));
                return;
            }
            let name = table.get("name").and_then(Field::as_str).map_or_else(|| default_name(number), str::to_owned);
            let location = table.get("name").unwrap_or(table).location();
            if let Some(first) = seen.insert(name.clone(), location.clone()) {
                let diagnostic = codes::REPEATED_NAME.at(location, format!("another object is already named `{name}`"));
                table.file.report(diagnostic.with_label(first, "the other one"));
            }
            let index = base.get(&name).copied().unwrap_or(self.scene.objects.len());
            if index < self.scene.objects.len() {
                self.change_object(table, index);
            } else {
                self.add_object(table, name, &base);
            }
            if index < self.scene.objects.len() {
                self.tables.objects.push((index, number));
            }
            if let Some(listed) = &layers {
                check_layers(table, listed);
            }
        }
    }

    fn change_object(&mut self, table: Field, index: usize) {
        let object = &mut self.scene.objects[index];
        // The base's values were chosen for the base's material.
        if table.get("material").is_some_and(|material| material.as_str() != object.material.as_deref()) {
            object.parameters.clear();
        }
        apply(table, keys::OBJECT, object);
        self.refer_from_object(table, index);
    }

    fn add_object(&mut self, table: Field, name: String, base: &FxHashMap<String, usize>) {
        let mut object = Object::new(name, MeshSource::Shape(Shape::Cube));
        apply(table, keys::OBJECT, &mut object);
        if table.get("mesh").is_some() {
            self.scene.objects.push(object);
            return self.refer_from_object(table, self.scene.objects.len() - 1);
        }
        let message = format!("`{}` is a new object, so it needs a `mesh`", object.name);
        table.file.report(match table.get("name").filter(|name| name.as_str().is_some()) {
            Some(name) => codes::MISSING_KEY
                .at(inside_quotes(name.location(), &object.name), message)
                .with_suggestion(&object.name, base.keys().map(String::as_str)),
            None => codes::MISSING_KEY.at(table.location(), message),
        });
    }

    fn activation(&mut self, table: Field, number: usize) {
        let mut activation = keys::new_activation();
        apply(table, keys::ACTIVATION, &mut activation);
        if table.require("pipeline").and_then(Field::as_str).is_some() {
            self.refer(Owner::Activation(self.scene.activations.len()), table.get("pipeline"), table.get("overrides"));
            self.scene.activations.push(activation);
            self.tables.activations.push(number);
        }
    }

    fn refer_from_object(&mut self, table: Field, index: usize) {
        self.refer(Owner::Object(index), table.get("material"), table.get("parameters"));
        if let (MeshSource::Model(path), Some(mesh)) = (&self.scene.objects[index].mesh, table.get("mesh")) {
            self.models.push((path.clone(), mesh.location()));
        }
    }

    fn refer(&mut self, owner: Owner, name: Option<Field>, parameters: Option<Field>) {
        let name = name.and_then(|name| Some(inside_quotes(name.location(), name.as_str()?)));
        let entries = parameters.map(Field::quiet_entries).unwrap_or_default();
        let parameters: Vec<_> =
            entries.into_iter().map(|entry| (entry.name.to_owned(), entry.key_location())).collect();
        if name.is_some() || !parameters.is_empty() {
            self.references.push(Reference { owner, name, parameters });
        }
    }
}

fn check_layers(table: Field, listed: &FxHashSet<String>) {
    for field in table.get("layers").and_then(Field::elements).unwrap_or_default() {
        if let Some(layer) = field.as_str().filter(|layer| !listed.contains(*layer)) {
            let message = format!("the scene's `layers` does not list `{layer}`");
            field.file.report(codes::UNLISTED_LAYER.at(field.location(), message));
        }
    }
}

/// Tells a scene from the other TOML files of a project. A scene has one of a scene's keys, or a table whose name is
/// close to one. A file that does not parse cannot be told from a scene, so it counts as one.
pub fn may_be_scene(text: &str) -> bool {
    let keys = || ROOT_KEYS.iter().copied().filter(|key| *key != "version");
    let is_of_scene = |(name, item): (&str, &toml_edit::Item)| {
        let is_table = item.is_table() || item.is_array_of_tables();
        keys().any(|key| key == name) || (is_table && passlab_model::diagnostic::closest(name, keys()).is_some())
    };
    super::document(text).is_none_or(|document| document.iter().any(is_of_scene))
}
