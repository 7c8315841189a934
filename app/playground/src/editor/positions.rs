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

/// Where `span` is after `old` became `new`; `None` if the change crosses one of its ends or leaves nothing of it.
pub fn follow(span: Span, old: &str, new: &str) -> Option<Span> {
    let same = |(a, b): &(u8, u8)| a == b;
    let prefix = old.bytes().zip(new.bytes()).take_while(same).count();
    let suffix = old.bytes().rev().zip(new.bytes().rev()).take_while(same).count();
    let std::ops::Range { start, end } = span.range();
    let moved = |offset: usize| (offset + new.len()).checked_sub(old.len());
    let (start, end) = if end <= prefix {
        (start, end)
    } else if start >= old.len() - suffix {
        (moved(start)?, moved(end)?)
    } else if start <= prefix && end >= old.len() - suffix {
        (start, moved(end)?)
    } else {
        return None;
    };
    (start < end && new.get(start..end).is_some()).then(|| Span::new(start, end))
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

    #[test]
    fn a_span_follows_its_text() {
        let old = "x = Sum * 2;";
        let after = |new: &'static str| follow(Span::new(4, 11), old, new).map(|span| &new[span.range()]);
        assert_eq!(after("// 中\nx = Sum * 2;"), Some("Sum * 2"));
        assert_eq!(after("x = Sum * 2; y"), Some("Sum * 2"));
        assert_eq!(after("x = Sum * 0.2;"), Some("Sum * 0.2"));
        assert_eq!(after("x = ;"), None);
        assert_eq!(after("x * 2;"), None);
    }
}
