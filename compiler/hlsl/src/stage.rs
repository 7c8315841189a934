//! Tells the preprocessor which stage it is compiling for.
//!
//! Unless the options name the stage, the entry's attributes and semantics decide it. Those are known only after
//! preprocessing, so the code is read as a pixel shader first, and read again if its entry says otherwise.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::shader::Stage;

use crate::check::{self, Checked};
use crate::syntax::{self, Input, Parsed};
use crate::{Options, lower};

pub const STAGE_MACRO: &str = "__SHADER_TARGET_STAGE";

/// The code, parsed and checked with one value of the stage macro.
pub struct Analysis {
    pub parsed: Parsed,
    pub checked: Checked,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn analyze(input: &Input<'_>, options: &Options) -> Analysis {
    let analyze = |stage| analyze_as(stage, input, options);
    if let Some(stage) = options.stage {
        return analyze(stage);
    }
    let first = analyze(Stage::Pixel);
    if options.entry.is_none() || defines_stage(input) || !may_read_stage(&first.parsed) {
        return first;
    }
    match first.checked.entry.map(|entry| lower::stage_of(&first.checked.program, entry, options)) {
        Some(Stage::Pixel) => first,
        Some(stage @ (Stage::Compute | Stage::Vertex)) => analyze(stage),
        // The entry may be under an `#if` that tests the macro.
        None => {
            let mut others = [Stage::Compute, Stage::Vertex].into_iter().map(analyze);
            others.find(|other| other.checked.entry.is_some()).unwrap_or(first)
        }
    }
}

/// Most code never spells the macro outside its definition, so reading it again would change nothing.
fn may_read_stage(parsed: &Parsed) -> bool {
    parsed.map.chunks().iter().flat_map(|chunk| chunk.text.matches(STAGE_MACRO)).nth(1).is_some()
}

fn defines_stage(input: &Input<'_>) -> bool {
    input.defines.iter().any(|(name, _)| name == STAGE_MACRO)
}

/// The caller's own definition of the macro wins over `stage`.
fn analyze_as(stage: Stage, input: &Input<'_>, options: &Options) -> Analysis {
    let value = match stage {
        Stage::Vertex => "__SHADER_STAGE_VERTEX",
        Stage::Pixel => "__SHADER_STAGE_PIXEL",
        Stage::Compute => "__SHADER_STAGE_COMPUTE",
    };
    let mut defines = input.defines.to_vec();
    if !defines_stage(input) {
        defines.insert(0, (STAGE_MACRO.to_owned(), value.to_owned()));
    }
    let parsed = syntax::parse(&Input { defines: &defines, ..*input });
    let (checked, diagnostics) = check::check(&parsed, options);
    Analysis { parsed, checked, diagnostics }
}
