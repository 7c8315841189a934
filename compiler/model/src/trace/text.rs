//! A step in words.

use std::fmt;

use super::{Action, Number, Operator, Role};

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Variable { role, name, value, .. } => match role {
                Role::Declaration | Role::Parameter => format!("{} {name} = {value}", value.ty.name),
                Role::Unset => format!("{} {name}, not set yet", value.ty.name),
                Role::Assignment => format!("{name} = {value}"),
                Role::Input => format!("input {name} = {value}"),
            },
            Self::Call { function } => format!("call {function}"),
            Self::Return(value) => format!("return {value}"),
            Self::Leave { function } => format!("back from {function}"),
            Self::Turn(turn) => format!("turn {turn}"),
            Self::Read { texture, uv, texel: [x, y], size: [width, height], value } => {
                let is_inside = x.cast_unsigned() < *width && y.cast_unsigned() < *height;
                let uv =
                    uv.map(|[u, v]| format!(" (UV {}, {})", Number::Float(u), Number::Float(v))).unwrap_or_default();
                let relation = if is_inside { "of" } else { "outside" };
                format!("read {} at {x},{y} {relation} {width}x{height}{uv}: {value}", texture.name)
            }
            Self::Write { texture, texel: [x, y], value } => format!("{}[{x},{y}] = {value}", texture.name),
            Self::NonFinite { operator, operands, value } => {
                let operands: Vec<_> = operands.iter().map(ToString::to_string).collect();
                let operation = match operator {
                    Operator::Divide | Operator::Remainder => operands.join(&format!(" {operator} ")),
                    _ => format!("{operator}({})", operands.join(", ")),
                };
                match value.is_finite() {
                    true => format!("{operation} has no finite result, though this adapter gives {value}"),
                    false => format!("{operation} gives {value}"),
                }
            }
            Self::Discard => "discard".to_owned(),
        })
    }
}
