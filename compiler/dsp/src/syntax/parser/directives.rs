//! `#pragma` and `#include`. Each is one token, which is lexed again to see inside it.

use passlab_model::diagnostic::ascii_lookalike;
use passlab_model::source::{Span, TextEdit};

use super::Parser;
use crate::codes;
use crate::syntax::lexer::{TokenKind, identifier_length, lex, lookalike_message, trim_blanks, unescape};
use crate::syntax::{DeclarationKind, Include, Name, PRAGMAS_WITH_KEYS, Pragma, PragmaArgument};

/// The error describes what should have come next.
type Expected<T> = Result<T, &'static str>;

impl<'a> Parser<'a> {
    /// The word after the `#` of the current token, and the rest of its line.
    pub(super) fn directive_parts(&self) -> (&'a str, &'a str) {
        let line = trim_blanks(&self.word(0)[1..]);
        let (word, rest) = line.split_at(identifier_length(line));
        (word, trim_blanks(rest))
    }

    pub(super) fn directive(&mut self) -> DeclarationKind {
        let (line, (word, rest)) = (self.found(), self.directive_parts());
        let end = self.bump().end;
        let operand = Span { start: end - rest.len() as u32, end };
        let kind = match word {
            "pragma" => self.pragma(line, operand).map(DeclarationKind::Pragma),
            "include" => self.include(line, operand).map(DeclarationKind::Include),
            _ => {
                self.fail(codes::STRAY_DIRECTIVE, line, format!("`#{word}` cannot stand between declarations"));
                None
            }
        };
        kind.unwrap_or(DeclarationKind::Broken(Vec::new()))
    }

    fn include(&mut self, line: Span, operand: Span) -> Option<Include> {
        let written = &self.text[operand.range()];
        let path = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|path| !path.contains('"'));
        if path.is_none() {
            let message = "`#include` takes one path in double quotes: `\"`";
            self.fail(codes::UNQUOTED_INCLUDE, line, message);
        }
        Some(Include { path: path?.to_owned(), path_span: operand, is_import: false })
    }

    fn pragma(&mut self, line: Span, operand: Span) -> Option<Pragma> {
        let mut inner = Parser::new(self.path, self.text, lex(self.path, self.text, operand));
        if inner.is("pipeline") && !self.is_pipeline {
            self.fail(codes::PIPELINE_PRAGMA_ELSEWHERE, line, "`#pragma pipeline` belongs in a `.dsp` file");
            return None;
        }
        let what = match inner.pragma_content() {
            Ok(pragma) => return Some(pragma),
            Err(what) => what,
        };
        let lookalike = inner.word(0).chars().next().and_then(|first| Some((first, ascii_lookalike(first)?)));
        let message = match (inner.word(0), lookalike) {
            (_, Some((character, lookalike))) => lookalike_message(character, lookalike),
            ("", _) => format!("this pragma needs {what}"),
            (found, _) => format!("expected {what} in this pragma, found `{found}`"),
        };
        let mut diagnostic = codes::BAD_PRAGMA.at(line.in_file(self.path), message);
        if let Some((_, lookalike)) = lookalike {
            let edit = TextEdit { span: inner.peek().span, text: lookalike.into() };
            diagnostic = diagnostic.with_fix(format!("Change to `{lookalike}`"), vec![edit]);
        } else if inner.at_end() && what.ends_with("or `)`") {
            let end = inner.since(inner.lexed.tokens[0].span).end;
            diagnostic =
                diagnostic.with_fix("Add `)`", vec![TextEdit { span: Span { start: end, end }, text: ")".into() }]);
        }
        self.report(diagnostic);
        None
    }

    fn pragma_content(&mut self) -> Expected<Pragma> {
        let name = self.pragma_word("a name")?;
        let mut arguments = Vec::new();
        if PRAGMAS_WITH_KEYS.contains(&name.text.as_str()) {
            self.pragma_symbol("(", "`(`")?;
            while if arguments.is_empty() { !self.is(")") } else { self.eat(",") } {
                arguments.push(self.pragma_argument()?);
            }
            self.pragma_symbol(")", "`,` or `)`")?;
            if !self.at_end() {
                return Err("nothing after `)`");
            }
            if !self.lexed.comments.is_empty() {
                return Err("`//` for its comment");
            }
        }
        Ok(Pragma { name, arguments })
    }

    fn pragma_symbol(&mut self, symbol: &str, what: &'static str) -> Expected<()> {
        if self.eat(symbol) { Ok(()) } else { Err(what) }
    }

    fn pragma_word(&mut self, what: &'static str) -> Expected<Name> {
        match self.peek().kind {
            TokenKind::Identifier | TokenKind::Reserved => Ok(self.take_name()),
            _ => Err(what),
        }
    }

    fn pragma_argument(&mut self) -> Expected<PragmaArgument> {
        let key = self.pragma_word("a key")?;
        self.pragma_symbol("=", "`=` and a value")?;
        let first = self.peek();
        let is_signed = matches!(self.word(0), "+" | "-") && first.span.end == self.nth(1).span.start;
        let value = if first.kind == TokenKind::String {
            unescape(&self.take_name().text)
        } else if self.nth(is_signed.into()).kind == TokenKind::Number {
            self.at += 1 + usize::from(is_signed);
            self.text[self.since(first.span).range()].to_owned()
        } else {
            let mut members = vec![self.dotted_word()?];
            while self.eat("|") {
                members.push(self.dotted_word()?);
            }
            members.join(" | ")
        };
        Ok(PragmaArgument { key, value, quoted: first.kind == TokenKind::String, value_span: self.since(first.span) })
    }

    fn dotted_word(&mut self) -> Expected<&'a str> {
        let mut span = self.pragma_word("a value")?.span;
        while self.is(".") && self.peek().span.start == span.end {
            let what = "a word right after `.`";
            if self.bump().end != self.peek().span.start {
                return Err(what);
            }
            span = span.to(self.pragma_word(what)?.span);
        }
        Ok(&self.text[span.range()])
    }
}
