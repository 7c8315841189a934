//! Writes changed settings into a scene file, leaving the rest of its text alone.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::scene::{Activation, Object, Scene};
use passlab_model::source::{Span, TextEdit};
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::keys::{self, Key};
use super::read::{default_name, without_lone_returns};

/// The edits that make the scene file `text` mean `wanted`. They write only the keys that differ: those of the view,
/// the camera, the sun and the activations, the list of layers, and each object's placement, material and flags.
/// A file that has errors is refused, with the reason.
pub fn edit(text: &str, wanted: &Scene) -> Result<Vec<TextEdit>, String> {
    let refusal = |error: &Diagnostic| format!("scene.toml cannot be changed: {}", error.message);
    let read = |text: &str| {
        let parsed = super::parse(&"scene.toml".into(), text);
        parsed.diagnostics.iter().find(|diagnostic| diagnostic.is_error()).map(refusal).map_or(Ok(parsed.scene), Err)
    };
    let current = read(text)?;
    let body = text.trim_start_matches('\u{FEFF}');
    let mut document: DocumentMut = without_lone_returns(body).parse().map_err(|error| format!("{error}"))?;
    let before = document.to_string();
    write_scene(document.as_table_mut(), &current, wanted);
    let mut changed = document.to_string();
    if changed == before {
        return Ok(Vec::new());
    }
    if let Some(ending) = ["\r\n", "\r"].into_iter().find(|ending| body.contains(ending)) {
        changed = changed.replace("\r\n", "\n").replace('\n', ending);
    }
    changed.insert_str(0, &text[..text.len() - body.len()]);
    read(&changed)?;
    Ok(vec![difference(text, &changed)])
}

fn write_scene(root: &mut Table, current: &Scene, wanted: &Scene) {
    match &wanted.layers {
        layers if *layers == current.layers => {}
        Some(layers) => set(root, "layers", layers.iter().collect()),
        None => drop(root.remove("layers")),
    }
    write_section(root, "view", changes(keys::VIEW, &current.view, &wanted.view));
    write_section(root, "camera", changes(keys::CAMERA, &current.camera, &wanted.camera));
    write_section(root, "sun", changes(keys::SUN, &current.sun, &wanted.sun));
    for (before, after) in current.objects.iter().zip(&wanted.objects) {
        if before != after && before.name == after.name {
            write_object(root, before, after);
        }
    }
    write_activations(root, &current.activations, &wanted.activations);
}

type Changes = Vec<(&'static str, Value)>;

fn changes<T>(keys: &[Key<T>], current: &T, wanted: &T) -> Changes {
    let change = |key: &Key<T>| {
        let (before, after) = (key.write?(current), key.write?(wanted));
        (before.to_string() != after.to_string()).then_some((key.name, after))
    };
    keys.iter().filter_map(change).collect()
}

/// Keeps the comment after the old value.
fn set(table: &mut dyn TableLike, name: &str, mut value: Value) {
    match table.get_mut(name) {
        Some(Item::Value(old)) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        _ => drop(table.insert(name, Item::Value(value))),
    }
}

fn set_all(table: Option<&mut Item>, changes: Changes) {
    if let Some(table) = table.and_then(Item::as_table_like_mut) {
        changes.into_iter().for_each(|(name, value)| set(table, name, value));
    }
}

fn write_section(root: &mut Table, name: &str, changes: Changes) {
    if !changes.is_empty() {
        set_all(Some(root.entry(name).or_insert_with(toml_edit::table)), changes);
    }
}

fn write_object(root: &mut Table, current: &Object, wanted: &Object) {
    let mut changes = changes(keys::OBJECT, current, wanted);
    if changes.is_empty() {
        return;
    }
    let list = root.entry("object").or_insert_with(toml_edit::array);
    let name_of = |index: usize, table: &Item| {
        table.get("name").and_then(Item::as_str).map_or_else(|| default_name(index), str::to_owned)
    };
    let found = (0..).map_while(|index| Some(name_of(index, list.get(index)?))).position(|name| name == wanted.name);
    let Some(index) = found else {
        changes.insert(0, ("name", wanted.name.as_str().into()));
        return push(list, changes);
    };
    // They were values for the old material.
    if let Some(table) = list[index].as_table_like_mut().filter(|_| current.material != wanted.material) {
        table.remove("parameters");
    }
    set_all(list.get_mut(index), changes);
}

fn write_activations(root: &mut Table, current: &[Activation], wanted: &[Activation]) {
    if current == wanted {
        return;
    }
    let list = root.entry("activation").or_insert_with(toml_edit::array);
    // Tables are removed where the lists first differ, so that the others keep their comments.
    let first_change = current.iter().zip(wanted).take_while(|(before, after)| before == after).count();
    let mut current = current.to_vec();
    while current.len() > wanted.len() {
        current.remove(first_change);
        match list {
            Item::Value(Value::Array(array)) => drop(array.remove(first_change)),
            Item::ArrayOfTables(tables) => drop(tables.remove(first_change)),
            _ => {}
        }
    }
    for (index, activation) in wanted.iter().enumerate() {
        match current.get(index) {
            Some(before) => set_all(list.get_mut(index), changes(keys::ACTIVATION, before, activation)),
            None => push(list, changes(keys::ACTIVATION, &keys::new_activation(), activation)),
        }
    }
}

fn push(list: &mut Item, entries: Changes) {
    match list {
        Item::Value(Value::Array(array)) => array.push(InlineTable::from_iter(entries)),
        Item::ArrayOfTables(tables) => tables.push(Table::from_iter(entries)),
        _ => {}
    }
}

/// One edit over what lies between the common start and the common end.
fn difference(old: &str, new: &str) -> TextEdit {
    let length = |(character, _): (char, char)| character.len_utf8();
    let start: usize = old.chars().zip(new.chars()).take_while(|(a, b)| a == b).map(length).sum();
    let tails = old[start..].chars().rev().zip(new[start..].chars().rev());
    let end: usize = tails.take_while(|(a, b)| a == b).map(length).sum();
    TextEdit { span: Span::new(start, old.len() - end), text: new[start..new.len() - end].to_owned() }
}
