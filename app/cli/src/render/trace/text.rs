//! A trace for reading: a line for each step, indented by the calls and the turns that it is in.

use passlab_model::trace::{Action, Number, Operator, Role, Step, Trace};
use passlab_renderer::plan::StepId;
use passlab_renderer::trace::{Comparison, Traced, place};

use super::lines::{Line, Lines};
use super::texel_text;
use crate::console;

pub fn print(Traced { trace, surfaces, comparisons }: &Traced, lines: &Lines, pass: &StepId, at: [u32; 3]) {
    let among = surfaces.filter(|count| *count > 1).map(|count| format!(", the top one of {count} surfaces"));
    console::print(format_args!("trace {pass} at {}{}", place(at), among.unwrap_or_default()));
    let width = lines.all().map(|line| spell(line).chars().count()).max().unwrap_or(0);
    for step in &trace.steps {
        if let Some(text) = describe(&step.action) {
            let indent = 2 * trace.enclosing(step).count();
            console::print(format_args!("{:width$}  {:indent$}{text}", spell(lines.at(&step.location)), ""));
        }
    }
    if trace.is_cut {
        console::print("cut: the later steps were not recorded");
    }
    for Comparison { buffer, texel: [x, y], traced, real, agrees } in comparisons {
        let verdict =
            if *agrees { "as in the frame".to_owned() } else { format!("but the frame has {}", texel_text(*real)) };
        console::print(format_args!("result {} {x},{y} = {}, {verdict}", buffer.name(), texel_text(*traced)));
    }
    if let Some(step) = trace.first_non_finite.map(|index| &trace.steps[index]) {
        print_non_finite(trace, step, lines);
    }
}

fn print_non_finite(trace: &Trace, step: &Step, lines: &Lines) {
    let text = describe(&step.action).unwrap_or_default();
    console::print(format_args!("first NaN or infinity at {}: {text}", spell(lines.at(&step.location))));
    for outer in trace.enclosing(step) {
        let line = spell(lines.at(&outer.location));
        match &outer.action {
            Action::Turn(turn) => console::print(format_args!("  in turn {turn} of the loop at {line}")),
            Action::Call { function } => console::print(format_args!("  in {function}, called at {line}")),
            _ => {}
        }
    }
}

fn spell(line: &Line) -> String {
    format!("{}:{}", line.file, line.number)
}

/// The end of a call has no line, since the indentation shows it.
fn describe(action: &Action) -> Option<String> {
    Some(match action {
        Action::Variable { role, name, value } => match role {
            Role::Declaration | Role::Parameter => format!("{} {name} = {value}", value.ty.name),
            Role::Unset => format!("{} {name}, not set yet", value.ty.name),
            Role::Assignment => format!("{name} = {value}"),
            Role::Input => format!("input {name} = {value}"),
        },
        Action::Call { function } => format!("call {function}"),
        Action::Return(value) => format!("return {value}"),
        Action::Leave { .. } => return None,
        Action::Turn(turn) => format!("turn {turn}"),
        Action::Read { texture, uv, texel: [x, y], size: [width, height], value } => {
            let is_inside = x.cast_unsigned() < *width && y.cast_unsigned() < *height;
            let uv = uv.map(|[u, v]| format!(" (UV {}, {})", Number::Float(u), Number::Float(v))).unwrap_or_default();
            let relation = if is_inside { "of" } else { "outside" };
            format!("read {} at {x},{y} {relation} {width}x{height}{uv}: {value}", texture.name)
        }
        Action::Write { texture, texel: [x, y], value } => format!("{}[{x},{y}] = {value}", texture.name),
        Action::NonFinite { operator, operands, value } => {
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
        Action::Discard => "discard".to_owned(),
    })
}
