//! Keeps edits away from the preprocessor. It expands no macros, so text outside every conditional is the same in all
//! variants of a file, and is safe to change.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{Span, TextEdit};

use super::with_doc;
use crate::codes;
use crate::syntax::lexer::{identifier_length, trim_blanks};
use crate::syntax::{SourceFile, opens_conditional};

/// An empty span overlaps another only if it lies strictly inside it.
fn overlaps(a: Span, b: Span) -> bool {
    a.start < b.end && b.start < a.end
}

/// The outermost conditionals, each from its `#if` through its `#endif`.
fn conditionals(file: &SourceFile) -> Vec<Span> {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for &line in &file.preprocessor_lines {
        let directive = trim_blanks(trim_blanks(file.slice(line)).trim_start_matches('#'));
        if opens_conditional(file.slice(line)) {
            open.push(line);
        } else if &directive[..identifier_length(directive)] == "endif"
            && let Some(start) = open.pop()
            && open.is_empty()
        {
            found.push(start.to(line));
        }
    }
    found.extend(open.first().map(|start| Span { end: u32::MAX, ..*start }));
    found
}

/// The first of `spans`, which are in order, that overlaps `span`.
fn first_overlap(spans: &[Span], span: Span) -> Option<Span> {
    spans.get(spans.partition_point(|each| each.end <= span.start)).copied().filter(|each| overlaps(*each, span))
}

pub(super) fn check(file: &SourceFile, edits: &[TextEdit]) -> Result<(), Box<Diagnostic>> {
    let conditionals = conditionals(file);
    let declarations: Vec<Span> = file.declarations.iter().map(with_doc).collect();
    for edit in edits {
        let changed = first_overlap(&declarations, edit.span).unwrap_or(edit.span);
        let message = if first_overlap(&conditionals, changed).is_some() {
            "this declaration is inside an `#if` or holds one, so the value may belong to only some variants of the file"
        } else if first_overlap(&file.preprocessor_lines, edit.span).is_some() {
            "a preprocessor directive stands inside the text that would change"
        } else {
            continue;
        };
        return Err(Box::new(codes::ADOPT_PREPROCESSED.at(file.locate(changed), message)));
    }
    Ok(())
}
