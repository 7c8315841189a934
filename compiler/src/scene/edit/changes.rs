//! The keys in which two scenes differ, and their values as TOML.

use passlab_model::scene::Scene;
use toml_edit::Value;

use crate::scene::keys::{self, Key};

/// A table of the scene. The indices are the scene's, not the file's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Table {
    Top,
    View,
    Camera,
    Sun,
    Object(usize),
    Light(usize),
    Activation(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Change {
    pub table: Table,
    pub key: &'static str,
}

impl Change {
    /// `None` if the scene has no such value.
    pub fn value(self, scene: &Scene) -> Option<Value> {
        fn of<T>(keys: &[Key<T>], name: &str, table: &T) -> Option<Value> {
            keys.iter().find(|key| key.name == name)?.write.map(|write| write(table))
        }
        match self.table {
            Table::Top => scene.layers.as_ref().map(|layers| layers.iter().collect()),
            Table::View => of(keys::VIEW, self.key, &scene.view),
            Table::Camera => of(keys::CAMERA, self.key, &scene.camera),
            Table::Sun => of(keys::SUN, self.key, &scene.sun),
            Table::Object(index) => of(keys::OBJECT, self.key, scene.objects.get(index)?),
            Table::Light(index) => of(keys::LIGHT, self.key, scene.lights.get(index)?),
            Table::Activation(index) => of(keys::ACTIVATION, self.key, scene.activations.get(index)?),
        }
    }

    /// Whether the key's default depends on other keys.
    pub fn is_dependent(self) -> bool {
        matches!(self.key, "jitter" | "parameters" | "kind")
    }
}

/// Lists the keys that differ. Both scenes must have the same numbers of objects, lights and activations.
pub(super) fn changes(old: &Scene, new: &Scene) -> Result<Vec<Change>, String> {
    let in_table =
        |table, keys: Vec<(&'static str, Value)>| keys.into_iter().map(move |(key, _)| Change { table, key });
    let mut changes = Vec::new();
    if old.layers != new.layers {
        changes.push(Change { table: Table::Top, key: "layers" });
    }
    changes.extend(in_table(Table::View, differences(keys::VIEW, &old.view, &new.view)?));
    changes.extend(in_table(Table::Camera, differences(keys::CAMERA, &old.camera, &new.camera)?));
    changes.extend(in_table(Table::Sun, differences(keys::SUN, &old.sun, &new.sun)?));
    for (index, (old, new)) in old.objects.iter().zip(&new.objects).enumerate().filter(|(_, (old, new))| old != new) {
        changes.extend(in_table(Table::Object(index), differences(keys::OBJECT, old, new)?));
        // Assigning another material drops the parameters that came from the base, so any that should stay must be
        // written.
        if old.material != new.material && old.parameters == new.parameters {
            changes.push(Change { table: Table::Object(index), key: "parameters" });
        }
    }
    for (index, (old, new)) in old.lights.iter().zip(&new.lights).enumerate() {
        let keys = differences(keys::LIGHT, old, new)?;
        // A light that states no kind takes it from its other keys, so the kind may have to be written with them.
        if old.kind == new.kind && (old.cone, old.direction) != (new.cone, new.direction) {
            changes.push(Change { table: Table::Light(index), key: "kind" });
        }
        changes.extend(in_table(Table::Light(index), keys));
    }
    for (index, (old, new)) in old.activations.iter().zip(&new.activations).enumerate() {
        changes.extend(in_table(Table::Activation(index), differences(keys::ACTIVATION, old, new)?));
    }
    Ok(changes)
}

/// The keys that differ, with their new values.
pub(super) fn differences<T>(keys: &[Key<T>], old: &T, new: &T) -> Result<Vec<(&'static str, Value)>, String> {
    let entry = |key: &Key<T>| match key.write {
        Some(write) => Ok((key.name, write(new))),
        None => Err(format!("`{}` can only be changed in the text", key.name)),
    };
    keys.iter().filter(|key| (key.differs)(old, new)).map(entry).collect()
}

/// Floats are compared as `f32`, which is the precision that the renderer uses.
pub(super) fn is_same(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(Value::Float(a)), Some(Value::Float(b))) => *a.value() as f32 == *b.value() as f32,
        (Some(Value::Array(a)), Some(Value::Array(b))) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(Some(a), Some(b)))
        }
        (Some(Value::InlineTable(a)), Some(Value::InlineTable(b))) => {
            a.len() == b.len() && a.iter().all(|(key, a)| is_same(Some(a), b.get(key)))
        }
        _ => a.map(Value::to_string) == b.map(Value::to_string),
    }
}
