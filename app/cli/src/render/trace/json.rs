//! A trace as JSON, with one step on each line. docs/command-line.md lists the keys.

use passlab_model::Word;
use passlab_model::trace::{Action, Number, Role, Step, Value};
use passlab_renderer::trace::{Comparison, Traced};
use serde_json::{Value as Json, json};

use super::lines::Lines;
use crate::console;

/// The steps are printed one by one, since there may be hundreds of thousands.
pub fn print(Traced { trace, surfaces, comparisons, .. }: &Traced, lines: &Lines) {
    console::print("{\"steps\": [");
    for (index, step) in trace.steps.iter().enumerate() {
        let comma = if index + 1 < trace.steps.len() { "," } else { "" };
        console::print(format_args!("{}{comma}", describe(step, lines)));
    }
    let first_non_finite = trace.first_non_finite.map(|index| {
        let step = &trace.steps[index];
        let turns = trace.enclosing(step).filter_map(|outer| match outer.action {
            Action::Turn(turn) => Some(turn),
            _ => None,
        });
        let (line, mut turns) = (lines.at(&step.location), turns.collect::<Vec<_>>());
        turns.reverse();
        json!({ "file": line.file, "line": line.number, "step": index, "turns": turns })
    });
    console::print(format_args!("], \"first_non_finite\": {},", json!(first_non_finite)));
    console::print(format_args!("\"cut\": {}, \"surfaces\": {},", trace.is_cut, json!(surfaces)));
    console::print(format_args!("\"texels\": {}}}", comparisons.iter().map(comparison).collect::<Json>()));
}

fn describe(step: &Step, lines: &Lines) -> Json {
    let line = lines.at(&step.location);
    let own = match &step.action {
        Action::Variable { role, name, .. } => match role {
            Role::Declaration => json!({ "kind": "declaration", "name": name }),
            Role::Unset => json!({ "kind": "declaration", "name": name, "unset": true }),
            Role::Assignment => json!({ "kind": "assignment", "name": name }),
            Role::Parameter => json!({ "kind": "parameter", "name": name }),
            // Only what the user's text declares or assigns has a `name`.
            Role::Input => json!({ "kind": "input", "input": name }),
        },
        Action::Call { function } => json!({ "kind": "call", "function": function }),
        Action::Return(_) => json!({ "kind": "return" }),
        Action::Leave { function } => json!({ "kind": "leave", "function": function }),
        Action::Turn(turn) => json!({ "kind": "turn", "turn": turn }),
        Action::Read { texture, uv, texel, size, .. } => {
            let uv = uv.map(|uv| floats(&uv));
            json!({ "kind": "read", "texture": texture.name, "uv": uv, "texel": texel, "size": size })
        }
        Action::Write { texture, texel, .. } => json!({ "kind": "write", "name": texture.name, "texel": texel }),
        Action::NonFinite { operator, operands, .. } => {
            let operands: Json = operands.iter().map(components).collect();
            json!({ "kind": "non_finite", "operator": operator.name(), "operands": operands })
        }
        Action::Discard => json!({ "kind": "discard" }),
    };
    let place = json!({ "file": line.file, "line": line.number, "column": line.column });
    let value = step.action.value().map(|value| json!({ "type": value.ty.name, "value": components(value) }));
    let parts = [place, own, json!(value), json!({ "parent": step.parent })];
    Json::Object(parts.iter().filter_map(Json::as_object).flat_map(Clone::clone).collect())
}

fn comparison(Comparison { buffer, texel, traced, real, agrees }: &Comparison) -> Json {
    json!({ "buffer": buffer.name(), "texel": texel, "traced": floats(traced), "real": floats(real), "agrees": agrees })
}

fn components(value: &Value) -> Json {
    value.components.iter().copied().map(number).collect()
}

fn floats(values: &[f32]) -> Json {
    values.iter().map(|&value| number(Number::Float(value))).collect()
}

fn number(number: Number) -> Json {
    match number {
        Number::Bool(value) => u8::from(value).into(),
        Number::Int(value) => value.into(),
        Number::Uint(value) => value.into(),
        // Going by way of the text keeps 0.1 from becoming 0.10000000149011612.
        Number::Float(value) => match number.to_string() {
            text if value.is_finite() => text.parse::<f64>().unwrap_or(value.into()).into(),
            text => text.into(),
        },
    }
}
