//! `fmt`: one layout for every DreamShader file.

mod declarations;
mod expressions;
mod printer;
mod statements;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::order::Order;
use passlab_model::source::{FilePath, Span};

use crate::codes;
use crate::syntax::lexer::{BYTE_ORDER_MARK, is_blank, line_length, unescape};
use crate::syntax::{SourceFile, TokenKind, opens_conditional, parse};
pub(crate) use declarations::doc_line;
use printer::Printer;

/// Lays out a `.dsp`, `.dss`, `.dsi` or `.dsh` file. The error says why it must stay as it is: an info if it uses
/// `#if` or the 1.x language, else errors.
pub fn format(path: &FilePath, text: &str) -> Result<String, Vec<Diagnostic>> {
    let file = parse(path, text, &[]);
    if file.is_legacy {
        let message = "this file is in the 1.x language, so `fmt` leaves it as it is";
        return Err(vec![codes::FORMAT_SKIPPED.at(file.locate(Span::default()), message)]);
    }
    if let Some(&line) = file.preprocessor_lines.iter().find(|line| opens_conditional(file.slice(**line))) {
        let message = "this file uses `#if`, so `fmt` sees only one of its variants and leaves it as it is";
        return Err(vec![codes::FORMAT_SKIPPED.at(file.locate(line), message)]);
    }
    if file.has_errors() {
        return Err(file.diagnostics.into_iter().filter(Diagnostic::is_error).collect());
    }
    let formatted = print(&file);
    let again = parse(path, &formatted, &[]);
    let fault = match () {
        _ if again.has_errors() || significant_tokens(&again) != significant_tokens(&file) => {
            "would change what it means"
        }
        _ if comments(&again) != comments(&file) => "would lose a comment",
        _ if print(&again) != formatted => "would not give a stable layout",
        _ => return Ok(formatted),
    };
    let message = format!("formatting this file {fault}, so it is left as it is");
    Err(vec![codes::FORMAT_UNSAFE.at(file.locate(Span::default()), message)])
}

/// The comments in order, and among them the `#define` and `#undef` lines, which mean nothing without an `#if`.
fn comment_spans(file: &SourceFile) -> Vec<Span> {
    let is_in_comment = |line: &Span| {
        let next = file.comments.partition_point(|comment| comment.end <= line.start);
        file.comments.get(next).is_some_and(|comment| comment.start < line.start)
    };
    let unindented = |line: &Span| {
        let indent = file.slice(*line).bytes().take_while(|byte| is_blank(*byte)).count();
        Span { start: line.start + indent as u32, ..*line }
    };
    let directives = file.preprocessor_lines.iter().filter(|line| !is_in_comment(line)).map(unindented);
    let mut spans: Vec<Span> = file.comments.iter().copied().chain(directives).collect();
    spans.order();
    spans
}

fn print(file: &SourceFile) -> String {
    let comments = comment_spans(file);
    let mut printer = Printer::new(file, &comments);
    printer.file(false);
    if comments.is_empty() && !printer.has_blank_line {
        printer = Printer::new(file, &comments);
        printer.file(true);
    }
    let mark = if file.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.to_string() } else { String::new() };
    mark + &with_terminator(&printer.text, terminator(&file.text))
}

/// The line terminator of the first line.
pub(crate) fn terminator(text: &str) -> &'static str {
    match text.as_bytes()[line_length(text)..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    }
}

pub(crate) fn with_terminator(text: &str, terminator: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', terminator)
}

/// The tokens without anything that formatting may change. This does not use the printer, so it can catch the printer's
/// bugs.
fn significant_tokens(file: &SourceFile) -> Vec<String> {
    let squeezed = |text: &str| text.replace(|character: char| character.is_whitespace() || character == '\\', "");
    let tokens = file.tokens.iter().filter_map(|token| match (token.kind, file.slice(token.span)) {
        (_, ";") => None,
        (_, "static" | "const") => Some("static or const".to_owned()),
        (TokenKind::String, text) => Some(unescape(text)),
        (TokenKind::Directive, text) => Some(squeezed(text)),
        (TokenKind::Doc, _) if file.comments.binary_search(&token.span).is_ok() => None,
        (TokenKind::Doc, text) => Some(squeezed(text).to_lowercase()),
        (_, text) => Some(text.to_owned()),
    });
    tokens.collect()
}

fn comments(file: &SourceFile) -> Vec<String> {
    let mut comments: Vec<String> =
        comment_spans(file).iter().map(|span| with_terminator(file.slice(*span), "\n")).collect();
    comments.order();
    comments
}
