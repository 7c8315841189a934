//! The lines of TOML text in which every line ends with LF or CRLF.

use std::ops::Range;

const BYTE_ORDER_MARK: char = '\u{FEFF}';
pub(super) const BLANKS: [char; 2] = [' ', '\t'];

/// A byte order mark is not part of the first line.
pub(super) fn line_start(text: &str, offset: usize) -> usize {
    let first = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 };
    text[..offset].rfind('\n').map_or(first, |end| end + 1)
}

/// Returns the offset of the line ending.
pub(super) fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\r', '\n']).map_or(text.len(), |length| offset + length)
}

/// Returns the offset just after the line ending.
pub(super) fn next_line(text: &str, offset: usize) -> usize {
    text[offset..].find('\n').map_or(text.len(), |length| offset + length + 1)
}

pub(super) fn previous_line(text: &str, offset: usize) -> Option<Range<usize>> {
    let start = line_start(text, text[..offset].rfind('\n')?);
    Some(start..line_end(text, start))
}

/// The blanks that the line starts with.
pub(super) fn indent(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

pub(super) fn starts_line(text: &str, offset: usize) -> bool {
    line_start(text, offset) + indent(text, offset).len() >= offset
}

/// What follows on the line, from its first character that is not a blank.
pub(super) fn rest_of_line(text: &str, offset: usize) -> &str {
    text[offset..line_end(text, offset)].trim_start_matches(BLANKS)
}

/// `span` and the blanks that would be left over without it, or its whole lines if nothing else is on them.
pub(super) fn with_blanks(text: &str, span: Range<usize>) -> Range<usize> {
    let (rest, end) = (rest_of_line(text, span.end), line_end(text, span.end));
    match (starts_line(text, span.start), rest.is_empty()) {
        // A file that has no final line end goes on without one.
        (true, true) if end == text.len() => {
            previous_line(text, span.start).map_or(line_start(text, span.start), |line| line.end)..end
        }
        (true, true) => line_start(text, span.start)..next_line(text, end),
        (false, true) => text[..span.start].trim_end_matches(BLANKS).len()..end,
        (_, false) => span.start..end - rest.len(),
    }
}
