//! Syntax that only GLSL has. It is an error with a fix, and the tree is built as if it had been fixed.

use passlab_model::source::{self, TextEdit};

use super::Parser;
use crate::builtins::foreign;
use crate::codes;
use crate::syntax::ast::{Declarator, ExprId, ExprKind};
use crate::syntax::token::Kind;
use crate::syntax::{Parsed, TokenSpan};

const PRECISIONS: [&str; 3] = ["highp", "mediump", "lowp"];
/// How far an array's size is looked through.
const SIZE_TOKENS: usize = 32;

/// Reports and drops the precision qualifiers and `precision` statements from the token `start` on.
pub(super) fn drop_precisions(out: &mut Parsed, start: usize) {
    let symbols = PRECISIONS.map(|word| out.names.find(word));
    if symbols.iter().all(Option::is_none) {
        return;
    }
    let (mut kept, mut index) = (Vec::new(), start);
    while let Some(&token) = out.map.tokens.get(index) {
        let kind = |ahead: usize| out.map.tokens.get(index + ahead).map_or(Kind::End, |token| token.kind);
        let qualifies = |ahead: usize| {
            [kind(ahead), kind(ahead + 1)] == [Kind::Word; 2]
                && symbols.contains(&Some(out.map.tokens[index + ahead].symbol))
        };
        let length = match kind(3) {
            Kind::Semicolon if qualifies(1) && token.spelling(&out.names) == "precision" => 4,
            _ if qualifies(0) && matches!(kind(2), Kind::Word | Kind::OpenBracket) => 1,
            _ => {
                kept.push(token);
                index += 1;
                continue;
            }
        };
        let span = TokenSpan { start: index as u32, end: (index + length) as u32 };
        let mut error =
            out.map.diagnostic(codes::HLSL_ERROR, span, format!("`{}` is GLSL", token.spelling(&out.names)));
        if out.map.written(span).is_some() {
            let with_next = TokenSpan { end: span.end + 1, ..span };
            let is_followed = length == 1 && out.map.written(with_next).is_some();
            let mut removed = error.location.span;
            if is_followed {
                removed.end = out.map.location(TokenSpan { start: span.end, ..with_next }).span.start;
            }
            error = error.with_fix("Remove it", vec![TextEdit { span: removed, text: String::new() }]);
        }
        out.report(error.with_help("HLSL needs nothing in its place"));
        index += length;
        out.map.tokens[index].starts_line |= token.starts_line;
    }
    out.map.tokens.truncate(start);
    out.map.tokens.append(&mut kept);
}

impl Parser<'_> {
    /// The token after the `[...]` that opens at `open`.
    fn past_size(&self, open: usize) -> Option<usize> {
        (self.kind_at(open) == Kind::OpenBracket).then_some(())?;
        (open..open + SIZE_TOKENS).find(|at| self.kind_at(*at) == Kind::CloseBracket).map(|close| close + 1)
    }

    /// The name in `[3] weights`, if that starts at `open`.
    pub(super) fn name_after_size(&self, open: usize) -> Option<usize> {
        self.past_size(open).filter(|name| self.is_name(*name) && !self.token(*name).starts_line)
    }

    /// The `(` of a constructor such as `float[3](1, 2, 1)`, if one starts at `start`.
    pub(super) fn array_constructor_at(&self, start: usize) -> Option<usize> {
        let open = self.past_size(start + 1).filter(|open| self.kind_at(*open) == Kind::OpenParen)?;
        (self.is_type(start) || foreign::twin(self.word_at(start)).is_some()).then_some(open)
    }

    fn written_edit(&self, start: usize, end: usize, text: &str) -> Option<TextEdit> {
        let (map, span) = (&self.out.map, TokenSpan { start: start as u32, end: end as u32 });
        let ends = [start, end - 1].map(|at| TokenSpan { start: at as u32, end: at as u32 + 1 });
        ends.iter()
            .all(|end| map.written(*end).is_some())
            .then(|| TextEdit { span: map.location(span).span, text: text.into() })
    }

    /// The edits that turn the array constructor at `start` into a list.
    fn list_edits(&self, start: usize) -> Option<Vec<TextEdit>> {
        let (open, mut depth) = (self.array_constructor_at(start).filter(|_| self.is_under_error_limit())?, 0);
        let close = (open..).take_while(|at| !matches!(self.kind_at(*at), Kind::End | Kind::Semicolon)).find(|at| {
            depth += i32::from(self.kind_at(*at) == Kind::OpenParen) - i32::from(self.kind_at(*at) == Kind::CloseParen);
            depth == 0
        })?;
        Some(vec![self.written_edit(start, open + 1, "{")?, self.written_edit(close, close + 1, "}")?])
    }

    /// Reads `[3] weights`, whose name is at `name`.
    pub(super) fn size_before_name(&mut self, name: usize) -> Declarator {
        let open = self.next;
        self.report_and_recover(|parser| {
            let error = parser.diagnostic(parser.here(), "an array's size goes after its name");
            let error = error.with_help("write it as in `float weights[3] = { 1, 2, 1 };`");
            match parser.size_edits(open, name) {
                Some(edits) => error.with_fix("Put the size after the name", edits),
                None => error,
            }
        });
        let dimensions = self.dimensions();
        Declarator { dimensions, ..Declarator::named(self.optional_name()) }
    }

    fn size_edits(&self, open: usize, name: usize) -> Option<Vec<TextEdit>> {
        // A function cannot return an array, and `float[2] a, b;` makes both arrays.
        let is_listed = self.kind_at(name + 1) == Kind::Comma && self.kind_at(name + 3) != Kind::Word;
        (self.kind_at(name + 1) != Kind::OpenParen && !is_listed).then_some(())?;
        let size = self.out.map.visible_text(TokenSpan { start: open as u32, end: name as u32 });
        let end = self.written_edit(name, name + 1, "")?.span.end;
        let mut edits = vec![
            self.written_edit(open, name, "")?,
            TextEdit { span: source::Span { start: end, end }, text: size.to_owned() },
        ];
        edits.extend(self.list_edits(name + 2).filter(|_| self.kind_at(name + 1) == Kind::Assign).unwrap_or_default());
        Some(edits)
    }

    /// Reads the constructor whose `(` is at `open` as a list.
    pub(super) fn array_constructor(&mut self, open: usize) -> ExprId {
        let start = self.next;
        let error =
            self.diagnostic(TokenSpan { start: start as u32, end: open as u32 }, "HLSL has no array constructors");
        let error = error.with_help("give the elements in braces, as in `{ 1, 2, 1 }`");
        self.report(match self.list_edits(start) {
            Some(edits) => error.with_fix("Change to a list in braces", edits),
            None => error,
        });
        self.next = open;
        let elements = self.arguments();
        self.add(start, ExprKind::List(elements))
    }
}
