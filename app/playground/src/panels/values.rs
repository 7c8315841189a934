//! The field for a `uniform`, wherever its value is set.

use leptos::prelude::*;
use passlab_model::pipeline::{Parameter, Value};

use super::form::{Field, Numbers};
use crate::viewport::Viewer;

const NO_TEXTURE: &str = "None";

/// The project's images, as the asset paths that name them.
pub fn images(viewer: Viewer) -> Vec<String> {
    let assets = viewer.app.assets.read();
    assets
        .images
        .keys()
        .map(|path| format!("/Game/{}", path.rsplit_once('.').map_or(&**path, |split| split.0)))
        .collect()
}

/// A `live` slider reports while it is dragged.
pub fn parameter_field(
    parameter: &Parameter,
    value: &Value,
    images: &[String],
    live: bool,
    set: impl Fn(Value) + Send + Sync + 'static,
) -> Field {
    let name = &parameter.name;
    let field = match value {
        Value::Bool(flag) => Field::toggle(name, *flag, move |flag| set(Value::Bool(flag))),
        Value::Int(whole) => {
            let style = Numbers { slider: slider(parameter), live, ..Numbers::of(1).whole() };
            Field::numbers(name, &[*whole as f64], style, move |numbers| set(Value::Int(numbers[0] as i64)))
        }
        Value::Float(numbers) => {
            let color =
                numbers.len() >= 3 && parameter.slider.is_none() && numbers_of(parameter).iter().all(|n| *n >= 0.0);
            let style = Numbers { slider: slider(parameter), color, live, ..Numbers::of(numbers.len()) };
            Field::numbers(name, numbers, style, move |numbers| set(Value::Float(numbers)))
        }
        Value::Texture(asset) => {
            let options = std::iter::once(NO_TEXTURE.to_owned()).chain(images.iter().cloned()).collect();
            let set = move |asset: String| set(Value::Texture((asset != NO_TEXTURE).then_some(asset)));
            Field::choice(name, asset.as_deref().unwrap_or(NO_TEXTURE), options, set)
        }
    };
    field.hint(&parameter.description)
}

fn numbers_of(parameter: &Parameter) -> Vec<f64> {
    match &parameter.default {
        Value::Float(numbers) => numbers.clone(),
        Value::Int(whole) => vec![*whole as f64],
        Value::Bool(_) | Value::Texture(_) => Vec::new(),
    }
}

/// A single number with no `@slider` gets one up to the next power of ten.
fn slider(parameter: &Parameter) -> Option<(f64, f64)> {
    parameter.slider.or_else(|| {
        let [default] = numbers_of(parameter)[..] else { return None };
        let least = if matches!(parameter.default, Value::Int(_)) { 1.0 } else { 0.1 };
        let size = if default == 0.0 { least } else { default.abs() };
        let reach = 10f64.powi(size.log10().floor() as i32 + 1);
        Some((if default < 0.0 { -reach } else { 0.0 }, reach))
    })
}

pub fn group_of(parameter: &Parameter) -> &str {
    if parameter.group.is_empty() { "Uniforms" } else { &parameter.group }
}

/// In groups, as they first appear; inside each, by `@sort` and then as declared.
pub fn grouped(parameters: &[Parameter]) -> Vec<Vec<&Parameter>> {
    let mut groups: Vec<Vec<&Parameter>> = Vec::new();
    for parameter in parameters {
        match groups.iter_mut().find(|group| group_of(group[0]) == group_of(parameter)) {
            Some(group) => group.push(parameter),
            None => groups.push(vec![parameter]),
        }
    }
    groups.iter_mut().for_each(|group| group.sort_by_key(|parameter| parameter.sort));
    groups
}
