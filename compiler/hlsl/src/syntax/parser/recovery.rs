//! Reports syntax errors, and recovers from them.

use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::source::TextEdit;

use super::Parser;
use crate::syntax::token::Kind;
use crate::syntax::{GrammarError, Origin, TokenSpan};
use crate::{codes, limits};

impl Parser<'_> {
    pub(super) fn diagnostic(&self, span: TokenSpan, message: impl Into<String>) -> Diagnostic {
        self.out.map.diagnostic(codes::HLSL_ERROR, span, message)
    }

    /// Reports an error, and suppresses further ones until the next statement or declaration.
    pub(super) fn report_and_recover(&mut self, diagnostic: impl FnOnce(&Self) -> Diagnostic) {
        let is_explained = |index: usize| self.token(index).foreign || self.kind_at(index) == Kind::Error;
        if !self.recovering && !is_explained(self.next) && !is_explained(self.next.saturating_sub(1)) {
            let diagnostic = diagnostic(self);
            // A `{` may start C++'s `float x { 1 }`, which DXC takes.
            if self.is_under_error_limit() && !self.at(Kind::OpenBrace) {
                let (location, token) = (diagnostic.location.clone(), self.next as u32);
                self.out.grammar_errors.push(GrammarError { location, token, is_unclosed_block: false });
            }
            self.out.report(diagnostic);
        }
        self.recovering = true;
        self.error_count += 1;
    }

    /// Reports an error that needs no recovery.
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        if !self.recovering {
            self.out.report(diagnostic);
        }
        self.error_count += 1;
    }

    pub(super) fn warn(&mut self, rule: Rule, span: TokenSpan, message: String) {
        if !self.out.map.is_library(span) {
            self.out.report(self.out.map.diagnostic(rule, span, message));
        }
    }

    /// Reports syntax that is read here. `replacement` is for the whole span.
    pub(super) fn dxc_refuses(&mut self, span: TokenSpan, what: &str, help: &str, replacement: Option<&str>) {
        let map = &self.out.map;
        if matches!(map.origin(span), Origin::User { .. }) {
            let error = map.diagnostic(codes::NOT_PORTABLE_SYNTAX, span, format!("DXC refuses {what}")).with_help(help);
            self.out.report(match replacement.filter(|_| map.written(span).is_some()) {
                Some(text) => error.with_replacement(text),
                None => error,
            });
        }
    }

    /// Skips a word of C++ that means nothing in HLSL.
    pub(super) fn skip_refused_word(&mut self, word: &str, place: &str) {
        if self.word() == word {
            self.dxc_refuses(self.here(), &format!("`{word}` {place}"), "remove it", None);
            self.bump();
        }
    }

    pub(super) fn expected(&mut self, wanted: &str) {
        self.report_and_recover(|parser| {
            let error = parser.expectation(wanted);
            let [name, open] = [2, 1].map(|back| parser.next.wrapping_sub(back));
            let is_empty_list = parser.is_name(name)
                && parser.kind_at(open) == Kind::OpenParen
                && matches!(parser.kind(), Kind::Semicolon | Kind::OpenBrace);
            match [")", "]"].into_iter().find(|close| is_empty_list || wanted.ends_with(&format!("`{close}`"))) {
                Some(close) if parser.is_under_error_limit() => {
                    parser.with_insertion(error, parser.missing_closers(close))
                }
                _ => error,
            }
        });
    }

    /// Whether another error is sure to be shown. A fix that looks through the whole statement is made only then.
    pub(super) fn is_under_error_limit(&self) -> bool {
        self.out.diagnostics.len() < limits::SYNTAX_ERRORS
    }

    /// Offers to write `text` after the last token.
    fn with_insertion(&self, error: Diagnostic, text: Option<String>) -> Diagnostic {
        let gap = self.out.map.gap_after(self.next.wrapping_sub(1)).filter(|gap| gap.path == error.location.path);
        match gap.zip(text) {
            Some((gap, text)) => error.with_fix(format!("Add `{text}`"), vec![TextEdit { span: gap.span, text }]),
            None => error,
        }
    }

    /// The brackets that are open here and that nothing further on closes, and the `;` if that is missing too. `close`
    /// is the one that the parser wants. `None` if this is no place for them.
    fn missing_closers(&self, close: &str) -> Option<String> {
        use Kind::*;
        let step = |index: usize| match self.kind_at(index) {
            OpenParen | OpenBracket => 1,
            CloseParen | CloseBracket => -1,
            _ => 0,
        };
        let is_inside = |index: &usize| !matches!(self.kind_at(*index), Semicolon | OpenBrace | CloseBrace | End);
        let found = self.token(self.next);
        if close == "]" && matches!(found.kind, CloseParen | Assign) {
            return Some(close.to_owned());
        }
        let mut depth = 0;
        let is_closed_later = (self.next..).take_while(is_inside).any(|index| {
            depth += step(index);
            depth < 0
        });
        if is_closed_later || (is_inside(&self.next) && !found.starts_line) {
            return None;
        }
        let (mut closers, mut depth, mut needs_end) = (std::string::String::new(), 0, false);
        for index in (0..self.next).rev().take_while(is_inside) {
            depth += step(index);
            if depth > 0 {
                let (before, is_paren) = (index.wrapping_sub(1), self.kind_at(index) == OpenParen);
                if self.word_at(before) == "for" && found.kind == Semicolon {
                    break;
                }
                let is_head = matches!(self.word_at(before), "if" | "for" | "while" | "switch");
                let is_attribute = !is_paren && self.token(index).starts_line;
                closers.push(if is_paren { ')' } else { ']' });
                (depth, needs_end) = (0, !is_head && !is_attribute);
            }
        }
        if closers.is_empty() {
            return (found.kind != Semicolon).then(|| close.to_owned());
        }
        Some(if needs_end && !matches!(found.kind, Semicolon | OpenBrace) { closers + ";" } else { closers })
    }

    /// What is missing at the end of a line, or of the user's text, is reported there and not at what comes next.
    fn expectation(&self, wanted: &str) -> Diagnostic {
        let found = self.token(self.next);
        let is_beyond = found.kind == Kind::End || matches!(self.out.map.origin(self.here()), Origin::Generated { .. });
        let starts_statement =
            matches!(self.kind_at(self.next.wrapping_sub(1)), Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace);
        if self.next > 0 && (is_beyond || (found.starts_line && !starts_statement)) {
            let previous = self.token(self.next - 1).spelling(&self.out.names);
            return self.diagnostic(self.span_from(self.next - 1), format!("expected {wanted} after `{previous}`"));
        }
        let spelling = found.spelling(&self.out.names);
        let reserved = if found.kind == Kind::Word && wanted.contains("name") { "the reserved word " } else { "" };
        self.diagnostic(self.here(), format!("expected {wanted}, found {reserved}`{spelling}`"))
    }

    /// Takes the `;` that ends a statement or a declaration, or finds where the next one starts.
    pub(super) fn end_statement(&mut self) {
        if self.eat(Kind::Semicolon) {
            return;
        }
        let is_just_missing = self.token(self.next).starts_line || matches!(self.kind(), Kind::CloseBrace | Kind::End);
        if !self.recovering && is_just_missing {
            return self.report_and_recover(Self::missing_semicolon);
        }
        self.expected("`;`");
        self.skip_statement();
    }

    fn missing_semicolon(&self) -> Diagnostic {
        let previous = self.span_from(self.next.saturating_sub(1));
        let spelling = self.token(previous.start as usize).spelling(&self.out.names);
        let error = codes::HLSL_ERROR.at(self.out.map.location(previous), format!("expected `;` after `{spelling}`"));
        self.with_insertion(error, Some(";".to_owned()))
    }

    /// Skips through a `;` or a block, or up to a `}` or a line that clearly starts something new.
    pub(super) fn skip_statement(&mut self) {
        loop {
            match self.kind() {
                Kind::End | Kind::CloseBrace => return,
                Kind::Semicolon => return self.bump(),
                Kind::OpenBrace => {
                    self.skip_group();
                    if self.token(self.next).starts_line {
                        return;
                    }
                }
                _ if self.at_fresh_line() => return,
                _ => self.bump(),
            }
        }
    }

    pub(super) fn at_fresh_line(&self) -> bool {
        let is_statement = |word| matches!(word, "if" | "for" | "while" | "do" | "switch" | "return" | "case");
        self.token(self.next).starts_line && (is_statement(self.word()) || self.at_declaration())
    }

    /// Takes the closing bracket. After an error, it is looked for in the rest of the statement.
    pub(super) fn close(&mut self, close: Kind) -> bool {
        if self.expect(close) {
            return true;
        }
        loop {
            match self.kind() {
                kind if kind == close => {
                    self.bump();
                    return false;
                }
                Kind::End | Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::CloseParen => return false,
                Kind::OpenParen | Kind::OpenBracket => self.skip_group(),
                _ if self.at_fresh_line() => return false,
                _ => self.bump(),
            }
        }
    }

    /// Skips an opening bracket, through its partner. Only braces reach beyond a statement.
    pub(super) fn skip_group(&mut self) {
        let in_braces = self.at(Kind::OpenBrace);
        let mut depth = 0;
        loop {
            match (self.kind(), in_braces) {
                (Kind::End, _) | (Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace, false) => return,
                (Kind::OpenBrace, true) | (Kind::OpenParen | Kind::OpenBracket, false) => depth += 1,
                (Kind::CloseBrace, true) | (Kind::CloseParen | Kind::CloseBracket, false) => depth -= 1,
                _ => {}
            }
            self.bump();
            if depth <= 0 {
                return;
            }
        }
    }

    /// Takes the `}` of the `{` at `open`.
    pub(super) fn close_brace(&mut self, open: usize) {
        if !self.eat(Kind::CloseBrace) {
            self.unclosed_braces -= 1;
            let span = TokenSpan { start: open as u32, end: open as u32 + 1 };
            let known = self.out.grammar_errors.len();
            self.report_and_recover(|parser| parser.diagnostic(span, "this `{` is never closed"));
            self.out.grammar_errors[known..].iter_mut().for_each(|error| error.is_unclosed_block = true);
        }
    }

    /// Parses a recursive construct, within the limit of nesting.
    pub(super) fn nested<T>(&mut self, read: fn(&mut Self) -> T) -> T {
        self.within(limits::NESTING, read)
    }

    /// Parses an operand, within the higher limit of nesting that expressions have.
    pub(super) fn operand<T>(&mut self, read: fn(&mut Self) -> T) -> T {
        self.within(limits::EXPRESSION_NESTING, read)
    }

    /// Past the limit, the rest of the shader is dropped.
    fn within<T>(&mut self, limit: usize, read: fn(&mut Self) -> T) -> T {
        if self.depth >= limit && !self.at(Kind::End) {
            self.report_and_recover(|parser| {
                parser.diagnostic(parser.here(), format!("the code nests more than {limit} deep"))
            });
            self.next = self.out.map.tokens.len() - 1;
            self.out.incomplete = true;
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Lets errors be reported again, unless the input has ended.
    pub(super) fn end_recovery(&mut self) {
        self.recovering &= self.at(Kind::End);
    }
}
