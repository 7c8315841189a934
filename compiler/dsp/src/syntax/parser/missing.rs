//! A `;`, a `)` or a `]` that was left out. It is reported where it belongs, and parsing goes on as if it were there.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{Span, TextEdit};

use super::Parser;
use crate::syntax::lexer::TokenKind;

/// How many tokens are searched for a matching bracket.
const LOOKAHEAD: usize = 256;

impl Parser<'_> {
    /// Whether `closer` is evidently all that is missing before the current token.
    pub(super) fn is_only_missing(&self, closer: &str) -> bool {
        use TokenKind::*;
        let next = self.peek();
        let could_start = matches!(next.kind, Identifier | Reserved | Doc | Directive)
            || matches!(self.word(0), "{" | "[" | "++" | "--");
        let is_boundary = self.at_end() || self.is("}") || (next.starts_line && could_start);
        match closer {
            _ if self.at == 0 => false,
            ";" => is_boundary,
            "]" if matches!(self.word(0), ")" | "=") => true,
            ")" | "]" => (is_boundary || matches!(self.word(0), ";" | "{")) && !self.is_closed_later(),
            _ => false,
        }
    }

    /// Whether the rest of the statement closes a bracket that it does not open. A `,` is then missing, and not the
    /// bracket.
    fn is_closed_later(&self) -> bool {
        let mut depth = 0;
        let words = (0..LOOKAHEAD).map(|ahead| self.word(ahead));
        words.take_while(|word| !matches!(*word, ";" | "{" | "}" | "")).any(|word| {
            depth += i32::from(matches!(word, "(" | "[")) - i32::from(matches!(word, ")" | "]"));
            depth < 0
        })
    }

    /// Reports `error`, which is at the current token, and returns the place of the missing `closer`.
    pub(super) fn insert_missing(&mut self, closer: &str, mut error: Diagnostic) -> Span {
        let last = self.lexed.tokens[self.at - 1];
        let gap = Span { start: last.span.end, ..last.span };
        self.has_unknown_value = true;
        // An unclosed string has taken the rest of its line, and has been reported.
        if last.malformed && last.kind == TokenKind::String {
            return gap;
        }
        // Several tokens that are missing at one place, as in `);`, make one error.
        let earlier = self.diagnostics.last_mut().and_then(|earlier| earlier.fix.as_mut());
        if let Some(fix) = earlier.filter(|fix| fix.edits.first().is_some_and(|edit| edit.span == gap)) {
            fix.edits[0].text += closer;
            fix.title = format!("Add `{}`", fix.edits[0].text);
            return gap;
        }
        if self.peek().starts_line || self.at_end() {
            error.location.span = last.span;
        }
        self.report(error.with_fix(format!("Add `{closer}`"), vec![TextEdit { span: gap, text: closer.into() }]));
        gap
    }

    /// Whether this line starts a statement, such as `++i;` or `[unroll] for`, that could also continue the expression
    /// above.
    pub(super) fn at_line_of_statement(&self) -> bool {
        self.peek().starts_line
            && match self.word(0) {
                "++" | "--" => self.is_name(1),
                "[" => matches!(self.word(1), "unroll" | "loop" | "branch" | "flatten"),
                _ => false,
            }
    }
}
