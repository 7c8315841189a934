//! Reads TOML that has syntax errors, by turning the faulty lines into comments of the same length.

use std::ops::Range;

use toml_edit::Document;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::lines::{line_end, line_start};
use crate::scene::read::without_lone_returns;
use crate::scene::size;

/// Each error costs a parse of the whole file.
const MAX_ERRORS: usize = 50;

/// The document, and the spans that were left out of it, in order. Each is whole lines, without the last line end.
pub(super) fn recover(text: &str) -> Result<(Document<String>, Vec<Range<usize>>), String> {
    let mut broken: Vec<Range<usize>> = Vec::new();
    for _ in 0..=MAX_ERRORS {
        let toml = masked(text, &broken);
        if let Some(excess) = size::excess(&toml) {
            return Err(excess);
        }
        let error = match Document::parse(toml.clone()) {
            Ok(document) => return Ok((document, broken)),
            Err(error) => error,
        };
        let span = error.span().map(|span| broken_lines(&toml, toml.floor_char_boundary(span.start)));
        let span = span.filter(|span| !span.is_empty() && !broken.contains(span));
        let span = span.ok_or_else(|| error.message().replace('\n', "; "))?;
        broken.retain(|old| old.end <= span.start || span.end <= old.start);
        broken.insert(broken.partition_point(|old| old.start < span.start), span);
    }
    Err(format!("it has more than {MAX_ERRORS} syntax errors"))
}

/// `text` as the TOML parser is to see it, with the same offsets.
pub(super) fn masked(text: &str, broken: &[Range<usize>]) -> String {
    let mut toml = without_lone_returns(text).into_owned();
    for span in broken {
        let mask = |byte| if matches!(byte, b'\r' | b'\n') { char::from(byte) } else { '#' };
        let comments: String = toml[span.clone()].bytes().map(mask).collect();
        toml.replace_range(span.clone(), &comments);
    }
    toml
}

fn broken_lines(toml: &str, error: usize) -> Range<usize> {
    let (statement, is_closed) = statement_at(toml, error);
    let first = statement.start..line_end(toml, statement.start);
    let line = line_start(toml, error)..line_end(toml, error);
    let is_inner_line = first.end < line.start && line.end < statement.end;
    if is_header(&toml[first.clone()]) {
        // Its keys and its sub-tables would otherwise join the table before it.
        extend(toml, first, |line| is_header(line) && !is_sub_table(line))
    } else if !is_closed {
        extend(toml, first, |line| is_header(line) || is_key(line))
    } else if is_inner_line && !is_blank(&toml[line.clone()]) {
        line
    } else {
        statement
    }
}

/// The lines of the header or the key that holds `offset`, and whether its brackets and quotes are closed.
fn statement_at(toml: &str, offset: usize) -> (Range<usize>, bool) {
    let (mut start, mut depth, mut in_string) = (line_start(toml, 0), 0_usize, false);
    for token in Source::new(toml).lex() {
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth = depth.saturating_sub(1),
            TokenKind::Newline if depth == 0 && offset < token.span().end() => {
                return (start..token.span().start(), true);
            }
            TokenKind::Newline if depth == 0 => start = token.span().end(),
            TokenKind::Eof => break,
            _ => {}
        }
        in_string = matches!(token.kind(), TokenKind::MlBasicString | TokenKind::MlLiteralString);
    }
    (start..toml.len(), depth == 0 && !in_string)
}

/// Extends `span` up to the first line for which `resumes` is true. The comments just before that line are left out.
fn extend(toml: &str, mut span: Range<usize>, resumes: impl Fn(&str) -> bool) -> Range<usize> {
    let mut start = span.end;
    for line in toml[span.end..].split_inclusive('\n').take_while(|line| !resumes(line)) {
        if !is_blank(line) {
            span.end = line_end(toml, start);
        }
        start += line.len();
    }
    span
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// Whether the line is a table header, or one that lacks its opening bracket.
pub(super) fn is_header(line: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default().trim();
    let is_bare_word = |word: &str| word.chars().all(|character| character.is_ascii_alphabetic() || character == '.');
    code.starts_with('[')
        || (code.starts_with(char::is_alphabetic) && code.ends_with(']') && is_bare_word(code.trim_end_matches(']')))
}

fn is_sub_table(header: &str) -> bool {
    header.split([']', '#']).next().is_some_and(|path| path.contains('.'))
}

fn is_key(line: &str) -> bool {
    line.split_once('=').is_some_and(|(key, _)| !key.contains(['{', '[', ',', '#']))
}
