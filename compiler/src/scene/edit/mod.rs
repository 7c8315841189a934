//! Writes changed settings into a scene file, leaving the rest of its text alone.
//!
//! The result is a list of small text edits. The file may have errors, so the work has four steps:
//!
//! 1. `recovery` masks the lines that have syntax errors, and the rest is read as a scene.
//! 2. `changes` lists the keys in which the wanted scene differs from that one.
//! 3. `editor` sets or removes each key. `tree` finds where it is written, and `layout` fits the new text in.
//! 4. The new text is read again. Unless it has the wanted values and no more errors, the edit is refused.
//!
//! For example, to raise the camera to 250 in
//!
//! ```toml
//! [camera]
//! position = [0, -400, 120]  # From the gate.
//! ```
//!
//! the one change is `position` of the camera. Only its last element differs, so the one edit replaces `120`, and the
//! other numbers and the comment stay as they were written.

mod changes;
mod editor;
mod layout;
mod lines;
mod recovery;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use passlab_model::Word;
use passlab_model::scene::{Light, Object, Scene};
use passlab_model::source::TextEdit;
use toml_edit::Value;

use super::{Parsed, keys, read};
use changes::{Change, Table, changes, differences, is_same};
use editor::TomlEditor;
use tree::Step;

/// What can be read of a scene file. Unlike a compile, it goes on past lines with syntax errors.
pub fn describe(text: &str) -> Scene {
    read_past_errors(text).map(|(parsed, _)| Arc::unwrap_or_clone(parsed.scene)).unwrap_or_default()
}

/// The edits, in order, that make the scene file `text` mean `wanted`, which is `describe(text)` with a change. They
/// write only the keys and elements that differ. Objects can be appended, and lights and activations
/// appended or removed.
///
/// A value that follows from others, as `jitter` does, goes on following them unless it is changed too. A parameter
/// that is removed from an object of the base goes back to the base's value, if there is one.
pub fn edit(text: &str, wanted: &Scene) -> Result<Vec<TextEdit>, String> {
    write(text, wanted).map_err(|reason| format!("scene.toml cannot be changed: {reason}"))
}

/// Also returns the lines that have syntax errors.
fn read_past_errors(text: &str) -> Result<(Parsed, Vec<Range<usize>>), String> {
    let (document, broken) = recovery::recover(text)?;
    Ok((read::read_document(&"scene.toml".into(), &document), broken))
}

fn errors(parsed: &Parsed) -> Vec<String> {
    parsed.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(|error| error.message.clone()).collect()
}

fn write(text: &str, wanted: &Scene) -> Result<Vec<TextEdit>, String> {
    let (now, broken) = read_past_errors(text)?;
    let (mut old, old_errors) = (Scene::clone(&now.scene), errors(&now));
    let mut writer = Writer { editor: TomlEditor::new(text, broken), now, wanted };
    if old.base != wanted.base {
        return writer.change_base(&old_errors);
    }
    if writer.resize_lists(&mut old)? {
        writer.read_again()?;
    }
    let refusal = |now: &Parsed, key: &str| {
        let errors = errors(now);
        let new = errors.iter().find(|error| !old_errors.contains(error));
        let cause = new.or(errors.iter().find(|error| error.contains(&format!("`{key}`")))).or(errors.first());
        cause.cloned().unwrap_or(format!("`{key}` cannot be written that way"))
    };
    let Scene { objects, lights, activations, .. } = &*writer.now.scene;
    if objects.len() != wanted.objects.len() {
        return Err(refusal(&writer.now, "object"));
    }
    if lights.len() != wanted.lights.len() {
        return Err(refusal(&writer.now, "light"));
    }
    if activations.len() != wanted.activations.len() {
        return Err(refusal(&writer.now, "activation"));
    }

    let changes = changes(&old, wanted)?;
    for is_dependent in [false, true] {
        let is_due = |change: &Change| change.is_dependent() == is_dependent && !writer.is_exact(*change);
        let due: Vec<Change> = changes.iter().copied().filter(is_due).collect();
        for &change in &due {
            let changes_material = changes.contains(&Change { key: "material", ..change });
            writer.write(change, changes_material)?;
        }
        if !due.is_empty() {
            writer.read_again()?;
        }
    }
    match changes.iter().find(|change| !writer.is_written(**change)) {
        Some(change) => Err(refusal(&writer.now, change.key)),
        None if errors(&writer.now).len() > old_errors.len() => Err(refusal(&writer.now, "scene.toml")),
        None => Ok(writer.editor.edits()),
    }
}

struct Writer<'a> {
    editor: TomlEditor,
    /// The scene that the edited text described when it was last parsed.
    now: Parsed,
    wanted: &'a Scene,
}

impl Writer<'_> {
    fn read_again(&mut self) -> Result<(), String> {
        let (now, broken) = read_past_errors(self.editor.text())?;
        if broken != self.editor.broken() {
            return Err("the change would not fit the lines around it; fix their errors first".to_owned());
        }
        self.now = now;
        Ok(())
    }

    /// Another base brings its own objects and settings, so nothing else is written with it.
    fn change_base(mut self, old_errors: &[String]) -> Result<Vec<TextEdit>, String> {
        match self.wanted.base {
            Some(base) => self.editor.set(&["base".into()], &base.name().into())?,
            None => self.editor.remove(&["base".into()])?,
        }
        let in_base = |parsed: &Parsed| {
            let own = parsed.tables.lights.iter().filter(|(light, _)| *light < parsed.tables.lights_in_base);
            Vec::from_iter(own.map(|&(light, _)| parsed.scene.lights[light].name.clone()))
        };
        let changed = in_base(&self.now);
        self.read_again()?;
        // Such a table would still read well, as a new light at the origin.
        if let Some(name) = changed.iter().find(|name| !in_base(&self.now).contains(name)) {
            return Err(format!("it changes `{name}`, a light of its present base"));
        }
        match errors(&self.now).into_iter().find(|error| !old_errors.contains(error)) {
            Some(error) => Err(format!("it builds on its present base, without which {error}")),
            None => Ok(self.editor.edits()),
        }
    }

    /// Removes and appends tables until the lists are as long as those that are wanted, and says whether it did.
    /// `old` is resized alike, with defaults for what is new.
    fn resize_lists(&mut self, old: &mut Scene) -> Result<bool, String> {
        let Scene { objects, activations, .. } = self.wanted;
        let lengths = |scene: &Scene| [scene.objects.len(), scene.lights.len(), scene.activations.len()];
        let is_resized = lengths(old) != lengths(self.wanted);
        self.resize_lights(&mut old.lights)?;
        for object in objects.get(old.objects.len()..).ok_or("an object can only be removed in the text")? {
            if old.objects.iter().any(|other| other.name == object.name) {
                return Err(format!("another object is already named `{}`", object.name));
            }
            let plain = Object::new(&object.name, object.mesh.clone());
            let mut entries = vec![("name", object.name.as_str().into()), ("mesh", keys::write_mesh(&object.mesh))];
            entries.extend(differences(keys::OBJECT, &plain, object)?);
            self.editor.push_table("object", entries)?;
            old.objects.push(plain);
        }
        for index in removed(&old.activations, activations).into_iter().rev() {
            self.editor.remove_table("activation", self.now.tables.activations[index])?;
            old.activations.remove(index);
        }
        for activation in activations.iter().skip(old.activations.len()) {
            self.editor
                .push_table("activation", differences(keys::ACTIVATION, &keys::new_activation(), activation)?)?;
            old.activations.push(keys::new_activation());
        }
        Ok(is_resized)
    }

    fn resize_lights(&mut self, old: &mut Vec<Light>) -> Result<(), String> {
        for index in removed(old, &self.wanted.lights).into_iter().rev() {
            let name = old.remove(index).name;
            let Some(&(_, table)) = self
                .now
                .tables
                .lights
                .iter()
                .find(|(light, _)| *light == index)
                .filter(|_| index >= self.now.tables.lights_in_base)
            else {
                return Err(format!("`{name}` is a light of the base: list it under `remove`"));
            };
            self.editor.remove_table("light", table)?;
        }
        for light in self.wanted.lights.iter().skip(old.len()) {
            if old.iter().any(|other| other.name == light.name) {
                return Err(format!("another light is already named `{}`", light.name));
            }
            let plain = Light::new(&light.name);
            let mut entries = vec![("name", light.name.as_str().into())];
            entries.extend(differences(keys::LIGHT, &plain, light)?);
            self.editor.push_table("light", entries)?;
            old.push(plain);
        }
        Ok(())
    }

    fn is_exact(&self, change: Change) -> bool {
        is_same(change.value(&self.now.scene).as_ref(), change.value(self.wanted).as_ref())
    }

    fn is_written(&self, change: Change) -> bool {
        match (change.key, change.value(&self.now.scene), change.value(self.wanted)) {
            // The object may also have parameters from the base scene.
            ("parameters", Some(Value::InlineTable(now)), Some(Value::InlineTable(wanted))) => {
                wanted.iter().all(|(name, value)| is_same(now.get(name), Some(value)))
            }
            ("direction", ..) if change.table == Table::Sun => {
                self.now.scene.sun.direction.abs_diff_eq(self.wanted.sun.direction.normalize(), 1e-6)
            }
            _ => self.is_exact(change),
        }
    }

    /// Returns the paths of the TOML tables that contribute to this part of the scene, in order.
    fn paths(&self, table: Table) -> Vec<Vec<Step>> {
        let tables = &self.now.tables;
        match table {
            Table::Top => vec![Vec::new()],
            Table::View => vec![vec!["view".into()]],
            Table::Camera => vec![vec!["camera".into()]],
            Table::Sun => vec![vec!["sun".into()]],
            Table::Object(index) => {
                let own = tables.objects.iter().filter(|(object, _)| *object == index);
                own.map(|&(_, table)| vec!["object".into(), Step::Index(table)]).collect()
            }
            Table::Light(index) => {
                let own = tables.lights.iter().filter(|(light, _)| *light == index);
                own.map(|&(_, table)| vec!["light".into(), Step::Index(table)]).collect()
            }
            Table::Activation(index) => {
                let own = tables.activations.get(index).into_iter();
                own.map(|&table| vec!["activation".into(), Step::Index(table)]).collect()
            }
        }
    }

    fn write(&mut self, change: Change, changes_material: bool) -> Result<(), String> {
        let (old, new) = (change.value(&self.now.scene), change.value(self.wanted));
        let (table, key) = (change.table, Step::from(change.key));
        let is_table =
            self.paths(table).iter().any(|path| self.editor.has_table(&[&path[..], &[change.key.into()]].concat()));
        match new {
            Some(Value::InlineTable(new)) if is_table || old.as_ref().is_some_and(Value::is_inline_table) => {
                let old = old.as_ref().and_then(Value::as_inline_table).cloned().unwrap_or_default();
                for (name, _) in old.iter().filter(|(name, _)| !new.contains_key(name)) {
                    if !self.remove(table, &[key.clone(), name.into()])? && !changes_material {
                        return Err(format!(
                            "`{name}` has its value from the base scene, which can be changed but not removed"
                        ));
                    }
                }
                let mut differing = new.iter().filter(|(name, value)| !is_same(old.get(name), Some(value)));
                differing.try_for_each(|(name, value)| self.set(table, &[key.clone(), name.into()], value))
            }
            Some(new) if !(change.key == "volume" && new.is_bool()) => self.set(table, &[key], &new),
            _ => self.remove(table, &[key]).map(drop),
        }
    }

    /// Where several tables change one object of the base, the last to write a key counts.
    fn set(&mut self, table: Table, keys: &[Step], value: &Value) -> Result<(), String> {
        if let Table::Object(index) = table
            && self.paths(table).is_empty()
        {
            let added = self.push_named("object", &self.wanted.objects[index].name)?;
            self.now.tables.objects.push((index, added));
        }
        if let Table::Light(index) = table
            && self.paths(table).is_empty()
        {
            let added = self.push_named("light", &self.wanted.lights[index].name)?;
            self.now.tables.lights.push((index, added));
        }
        let paths: Vec<Vec<Step>> = self.paths(table).iter().map(|path| [path, keys].concat()).collect();
        let path = paths.iter().rfind(|path| self.editor.has(path)).or(paths.last());
        self.editor.set(path.ok_or("its table could not be read")?, value)
    }

    /// Appends a table that changes something of the base, and returns the table's index.
    fn push_named(&mut self, list: &str, name: &str) -> Result<usize, String> {
        self.editor.check_text_is_not_broken(name)?;
        self.editor.push_table(list, vec![("name", name.into())])
    }

    /// Removes a key, and returns whether the file had it.
    fn remove(&mut self, table: Table, keys: &[Step]) -> Result<bool, String> {
        let mut paths: Vec<Vec<Step>> = self.paths(table).iter().map(|path| [path, keys].concat()).collect();
        paths.retain(|path| self.editor.has(path));
        paths.iter().try_for_each(|path| self.editor.remove(path))?;
        Ok(!paths.is_empty())
    }
}

/// The indices to remove from `old` to make it as short as `new`, chosen so that the others keep their text.
fn removed<T: PartialEq>(old: &[T], new: &[T]) -> Vec<usize> {
    let mut removed = Vec::new();
    for (index, element) in old.iter().enumerate() {
        if old.len() - removed.len() > new.len() && new.get(index - removed.len()) != Some(element) {
            removed.push(index);
        }
    }
    removed
}
