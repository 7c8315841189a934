//! Tokens to a tree, by recursive descent. A rule that fails reports why, and its caller skips to a safe place.

mod declarations;
mod directives;
mod expressions;
mod missing;
mod pipeline;
mod recovery;
mod statements;

use passlab_model::diagnostic::{Diagnostic, Fix, Rule, closest};
use passlab_model::order::Order;
use passlab_model::source::{FileKind, FilePath, Span, TextEdit};

use super::Name;
use super::lexer::{Lexed, Token, TokenKind, closing_brace, line_length};
use crate::{codes, limits};

/// Marks a rule that failed and has already reported its error.
pub(super) struct Failed;
type Parsed<T> = Result<T, Failed>;

pub(super) struct Parser<'a> {
    path: &'a FilePath,
    text: &'a str,
    is_pipeline: bool,
    lexed: Lexed,
    at: usize,
    depth: usize,
    /// The node being parsed holds a malformed number or string, or lacks a `;` or a bracket, so it must not be
    /// evaluated.
    has_unknown_value: bool,
    pub raw_blocks: Vec<Span>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    pub fn new(path: &'a FilePath, text: &'a str, lexed: Lexed) -> Self {
        let is_pipeline = FileKind::of(path) == Some(FileKind::Pipeline);
        Self {
            path,
            text,
            is_pipeline,
            lexed,
            at: 0,
            depth: 0,
            has_unknown_value: false,
            raw_blocks: vec![],
            diagnostics: vec![],
        }
    }

    /// Merges the diagnostics of the lexer and the parser. Comments and lexer errors inside HLSL blocks are dropped.
    pub fn finish(self) -> Lexed {
        let Self { mut lexed, raw_blocks, diagnostics, .. } = self;
        let is_raw = |span: Span| {
            let block = raw_blocks.get(raw_blocks.partition_point(|block| block.end <= span.start));
            block.is_some_and(|block| block.start <= span.start)
        };
        lexed.comments.retain(|comment| !is_raw(*comment));
        lexed.comments.order();
        lexed.diagnostics.retain(|diagnostic| !is_raw(diagnostic.location.span));
        lexed.diagnostics.extend(diagnostics);
        lexed.diagnostics.order_by_key(|diagnostic| diagnostic.location.span.start);
        lexed
    }

    pub fn peek(&self) -> Token {
        self.nth(0)
    }

    fn nth(&self, ahead: usize) -> Token {
        self.lexed.tokens[(self.at + ahead).min(self.lexed.tokens.len() - 1)]
    }

    fn word(&self, ahead: usize) -> &'a str {
        &self.text[self.nth(ahead).span.range()]
    }

    fn is(&self, text: &str) -> bool {
        self.word(0) == text
    }

    fn is_name(&self, ahead: usize) -> bool {
        self.nth(ahead).kind == TokenKind::Identifier
    }

    fn at_end(&self) -> bool {
        self.peek().kind == TokenKind::End
    }

    fn bump(&mut self) -> Span {
        let span = self.peek().span;
        self.at += usize::from(!self.at_end());
        span
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        self.at += usize::from(found);
        found
    }

    fn take_name(&mut self) -> Name {
        Name { text: self.word(0).to_owned(), span: self.bump() }
    }

    /// The span from `start` through the last token that was consumed.
    fn since(&self, start: Span) -> Span {
        self.at.checked_sub(1).map_or(start, |last| start.to(self.lexed.tokens[last].span))
    }

    /// The current token, and for a directive the comment on its line too.
    fn found(&self) -> Span {
        let Token { kind, span, .. } = self.peek();
        match kind {
            TokenKind::Directive => {
                Span { end: span.end + line_length(&self.text[span.end as usize..]) as u32, ..span }
            }
            _ => span,
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Failed {
        // Each construct that is open at the end of the file would report the same error.
        let repeats = |last: &Diagnostic| last.code == diagnostic.code && last.location == diagnostic.location;
        if !self.diagnostics.last().is_some_and(repeats) {
            self.diagnostics.push(diagnostic);
        }
        Failed
    }

    fn fail(&mut self, rule: Rule, span: Span, message: impl Into<String>) -> Failed {
        self.report(rule.at(span.in_file(self.path), message))
    }

    fn expectation(&self, rule: Rule, what: &str) -> Diagnostic {
        let found = match self.peek().kind {
            TokenKind::End => "the end of the file".to_owned(),
            TokenKind::Doc => "a `///` doc line".to_owned(),
            TokenKind::Reserved => format!("the reserved word `{}`", self.word(0)),
            _ => format!("`{}`", self.word(0).replace(char::is_control, " ")),
        };
        rule.at(self.found().in_file(self.path), format!("expected {what}, found {found}"))
    }

    /// If `word` looks like a typo for one of `keywords`, adds that suggestion to the error that was just reported.
    fn suggest_keyword(&mut self, word: Span, keywords: &[&str]) {
        let keyword = closest(&self.text[word.range()], keywords.iter().copied());
        if let Some((keyword, error)) = keyword.zip(self.diagnostics.last_mut()) {
            error.help = Some(format!("did you mean `{keyword}`?"));
            error.fix = Some(Fix {
                title: format!("Change to `{keyword}`"),
                edits: vec![TextEdit { span: word, text: keyword.into() }],
            });
        }
    }

    fn expected(&mut self, rule: Rule, what: &str) -> Failed {
        self.report(self.expectation(rule, what))
    }

    /// `place` completes "expected `;` ...".
    fn expect(&mut self, text: &str, rule: Rule, place: &str) -> Parsed<Span> {
        if self.is(text) {
            return Ok(self.bump());
        }
        let diagnostic = self.expectation(rule, &format!("`{text}` {place}"));
        if self.is_only_missing(text) {
            Ok(self.insert_missing(text, diagnostic))
        } else {
            Err(self.report(diagnostic))
        }
    }

    fn name(&mut self, rule: Rule, what: &str) -> Parsed<Name> {
        if self.is_name(0) { Ok(self.take_name()) } else { Err(self.expected(rule, what)) }
    }

    /// Fails if the file ends before the bracket at `open` is closed.
    fn not_at_end(&mut self, open: Span, inside: &str) -> Parsed<()> {
        if !self.at_end() {
            return Ok(());
        }
        let diagnostic =
            codes::UNEXPECTED_END.at(self.found().in_file(self.path), format!("the file ends inside {inside}"));
        Err(self.report(diagnostic.with_label(open.in_file(self.path), "opened here")))
    }

    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::NESTING {
            let message = format!("this nests more than {} deep", limits::NESTING);
            return Err(self.fail(codes::TOO_COMPLEX, self.found(), message));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// Runs a rule. `Ok(None)` means that it reached the node's end, but passed an error that makes the node unusable.
    fn if_value_known<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        let outer = std::mem::take(&mut self.has_unknown_value);
        let result = rule(self);
        let has_unknown_value = std::mem::replace(&mut self.has_unknown_value, outer);
        result.map(|node| (!has_unknown_value).then_some(node))
    }

    /// At a `{`, takes a block of HLSL and returns the text between its braces.
    fn raw_block(&mut self) -> Parsed<Span> {
        let open = self.peek().span;
        let close = closing_brace(self.text, &self.lexed.tokens, self.at);
        self.at = close.unwrap_or(self.lexed.tokens.len() - 1);
        self.not_at_end(open, "a block of HLSL")?;
        let code = Span { start: open.end, end: self.bump().start };
        self.raw_blocks.push(code);
        Ok(code)
    }

    /// Inside a body, doc lines are plain comments.
    fn skip_docs(&mut self) {
        while self.peek().kind == TokenKind::Doc {
            let line = self.bump();
            self.lexed.comments.push(line);
        }
    }
}
