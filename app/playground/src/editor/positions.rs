//! The compiler counts UTF-8 bytes; CodeMirror counts UTF-16 units and sees every line ending as one LF.

use std::borrow::Cow;

use passlab_model::source::{LineColumn, LineIndex, Span, TextEdit};
use serde::Serialize;

#[derive(Serialize)]
pub struct Range {
    from: LineColumn,
    to: LineColumn,
}

impl Range {
    pub fn new(index: &LineIndex, span: Span) -> Self {
        Self { from: index.position(span.start), to: index.position(span.end) }
    }
}

#[derive(Serialize)]
pub struct Edit<'a> {
    range: Range,
    text: &'a str,
}

pub fn edits_for_editor<'a>(index: &LineIndex, edits: &'a [TextEdit]) -> Vec<Edit<'a>> {
    edits.iter().map(|edit| Edit { range: Range::new(index, edit.span), text: &edit.text }).collect()
}

/// Gives the editor's text the line ending that the file had.
pub fn with_line_ending_of<'a>(file: &str, edited: &'a str) -> Cow<'a, str> {
    match file.find(['\r', '\n']).map(|at| &file[at..]) {
        Some(rest) if rest.starts_with("\r\n") => edited.replace('\n', "\r\n").into(),
        Some(rest) if rest.starts_with('\r') => edited.replace('\n', "\r").into(),
        _ => edited.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_keeps_its_line_ending() {
        assert_eq!(with_line_ending_of("a\r\nb", "a\nb\nc"), "a\r\nb\r\nc");
        assert_eq!(with_line_ending_of("a\rb", "a\nb\nc"), "a\rb\rc");
        assert_eq!(with_line_ending_of("a", "a\nb"), "a\nb");
    }
}
