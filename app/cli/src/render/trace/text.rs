//! A trace for reading: a line for each step, indented by the calls and the turns that it is in.

use passlab_model::trace::{Action, Step, Trace};
use passlab_renderer::plan::StepId;
use passlab_renderer::trace::{Comparison, Traced, place};

use super::lines::{Line, Lines};
use super::texel_text;
use crate::console;

pub fn print(Traced { trace, surfaces, comparisons, .. }: &Traced, lines: &Lines, pass: &StepId, at: [u32; 3]) {
    let among = surfaces.filter(|count| *count > 1).map(|count| format!(", the top one of {count} surfaces"));
    console::print(format_args!("trace {pass} at {}{}", place(at), among.unwrap_or_default()));
    let width = lines.all().map(|line| spell(line).chars().count()).max().unwrap_or(0);
    // The indentation shows where a call ends.
    for step in trace.steps.iter().filter(|step| !matches!(step.action, Action::Leave { .. })) {
        let indent = 2 * trace.enclosing(step).count();
        console::print(format_args!("{:width$}  {:indent$}{}", spell(lines.at(&step.location)), "", step.action));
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
    console::print(format_args!("first NaN or infinity at {}: {}", spell(lines.at(&step.location)), step.action));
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
