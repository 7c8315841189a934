//! The field for a `uniform`, wherever its value is set.

use leptos::prelude::*;
use passlab_model::pipeline::{Parameter, Value, ValueType};

use super::form::{Field, Lanes, Numbers};
use super::meaning::is_color;
use crate::documents::convert;
use crate::files::asset_path;
use crate::viewer::Viewer;

const NO_TEXTURE: &str = "None";

/// The project's images, as the asset paths that name them.
pub fn images(viewer: Viewer) -> Vec<String> {
    viewer.app.assets.read().images.keys().map(|path| asset_path(path)).collect()
}

/// What the user did to a parameter's field.
#[derive(Clone)]
pub struct ValueInput {
    /// With the input, if that replaces all of it.
    value: Value,
    lanes: Option<Lanes>,
}

impl ValueInput {
    /// The new value, where `present` is the one that is set by now, if any.
    pub fn over(&self, present: Option<&Value>) -> Value {
        let present = present.filter(|_| self.lanes.is_some()).and_then(|value| convert(value, self.value.ty()));
        let mut value = present.unwrap_or_else(|| self.value.clone());
        if let (Value::Float(numbers), Some(lanes)) = (&mut value, &self.lanes) {
            lanes.write(numbers);
        }
        value
    }
}

/// A material's numbers are all floats, so a number may be written for its `bool`, and a `bool` for its number.
pub fn material_value(written: Option<&Value>, parameter: &Parameter) -> Value {
    let value = match written {
        Some(Value::Bool(flag)) => Some(Value::Int((*flag).into())),
        _ => written.cloned(),
    };
    let value = value.and_then(|value| match parameter.default {
        Value::Bool(_) => Some(Value::Bool(convert(&value, ValueType::Float)? != Value::Float(vec![0.0]))),
        _ => convert(&value, parameter.default.ty()),
    });
    value.unwrap_or_else(|| parameter.default.clone())
}

pub fn parameter_field(
    parameter: &Parameter,
    value: &Value,
    images: &[String],
    send: impl Fn(ValueInput) + Send + Sync + 'static,
) -> Field {
    let name = &parameter.name;
    let whole = |value| ValueInput { value, lanes: None };
    let field = match value {
        Value::Bool(flag) => Field::toggle(name, *flag, move |flag| send(whole(Value::Bool(flag)))),
        Value::Int(number) => {
            let style = Numbers { slider: slider(parameter), ..Numbers::WHOLE };
            Field::number(name, *number as f64, style, move |number| send(whole(Value::Int(number as i64))))
        }
        Value::Float(numbers) => {
            let style = Numbers { slider: slider(parameter), color: is_color(parameter), ..Numbers::ANY };
            let shown = value.clone();
            Field::numbers(name, numbers, style, move |lanes| {
                send(ValueInput { value: shown.clone(), lanes: Some(lanes) })
            })
        }
        Value::Texture(asset) => {
            let options = std::iter::once(NO_TEXTURE.to_owned()).chain(images.iter().cloned()).collect();
            let set = move |asset: String| send(whole(Value::Texture((asset != NO_TEXTURE).then_some(asset))));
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
