//! The compiler counts UTF-8 bytes; CodeMirror counts UTF-16 units and sees every line ending as one LF.

use std::borrow::Cow;

use passlab_model::source::{LineColumn, LineIndex, Span, TextEdit, difference};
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

/// Gives the editor's text the line endings that the file had. Those inside the change become that of its first line.
pub fn with_line_ending_of<'a>(file: &str, edited: &'a str) -> Cow<'a, str> {
    if !file.contains('\r') {
        return edited.into();
    }
    let ending = match file.find(['\r', '\n']).map(|at| &file[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    };
    let as_shown = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
    let TextEdit { span, text } = difference(&as_shown(file), edited);
    let in_file = |offset: u32| {
        file.match_indices("\r\n").fold(offset as usize, |offset, (pair, _)| offset + usize::from(pair < offset))
    };
    let kept = [&file[..in_file(span.start)], &text.replace('\n', ending), &file[in_file(span.end)..]].concat();
    // An edit can bring a lone CR and an LF together, which would then end one line instead of two.
    if as_shown(&kept) == edited { kept.into() } else { edited.replace('\n', ending).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_keeps_its_line_ending() {
        assert_eq!(with_line_ending_of("a\r\nb", "a\nb\nc"), "a\r\nb\r\nc");
        assert_eq!(with_line_ending_of("a\rb", "a\nb\nc"), "a\rb\rc");
        assert_eq!(with_line_ending_of("a", "a\nb"), "a\nb");
        assert_eq!(with_line_ending_of("a\r\nb\nc\r\nd\n", "a\nb\nc!\n\nd\n"), "a\r\nb\nc!\r\n\r\nd\n");
        assert_eq!(with_line_ending_of("a\rb\nc", "a\n\nc"), "a\r\rc");
    }
}
