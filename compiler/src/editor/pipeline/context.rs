//! The statement of a pipeline that the cursor is in. It is found from the tokens to the left, so it need not parse.

use passlab_dsp::syntax::{DeclarationKind, PassStatementKind, SourceFile, TokenKind};
use passlab_model::source::Span;

use crate::editor::cursor::{Cursor, Token, texts};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Area {
    TopLevel,
    Pass,
    /// A `#` line. The words start after the `#`.
    Directive,
    Doc,
}

pub(super) struct Context<'a> {
    pub cursor: Cursor<'a>,
    pub area: Area,
    /// The tokens of the statement up to the cursor, without the half-typed word.
    pub words: Vec<&'a str>,
    /// The half-typed word, or the content of a string.
    pub replace: Span,
    /// The statement, as far as it goes on the cursor's line.
    pub statement: Span,
}

impl<'a> Context<'a> {
    /// Returns `None` in a comment or in HLSL.
    pub fn new(file: &'a SourceFile, offset: u32) -> Option<Self> {
        let cursor = Cursor::in_dream_shader(file, offset);
        if cursor.is_in_comment || file.raw_blocks.iter().any(|block| block.touches(offset)) {
            return None;
        }
        let (area, cursor) = match cursor.in_directive() {
            Some(directive) => (Area::Directive, directive),
            None => (if is_in_pass(file, offset) { Area::Pass } else { Area::TopLevel }, cursor),
        };
        let area = if cursor.touched().is_some_and(|token| token.kind == TokenKind::Doc) { Area::Doc } else { area };
        let replace = cursor.string.unwrap_or(cursor.word);
        let own = &cursor.before()[statement_start(cursor.before())..];
        let rest = file.slice(Span { start: replace.end, end: cursor.line_end().max(replace.end) });
        let end = rest.find([';', '}']).map_or(rest.len(), |at| at + usize::from(rest[at..].starts_with(';')));
        let start = own.first().map_or(replace.start - u32::from(cursor.string.is_some()), |first| first.span.start);
        let (words, statement) = (texts(own), Span { start, end: replace.end + end as u32 });
        Some(Self { cursor, area, words, replace, statement })
    }

    /// The name of the statement's innermost open call, and how many arguments come before the cursor's.
    pub fn open_call(&self) -> Option<(&'a str, usize)> {
        let first = self.cursor.before().len() - self.words.len();
        let call = self.cursor.call().filter(|call| call.callee >= first)?;
        Some((self.cursor.token_text(call.callee), call.argument))
    }

    /// Inside a parenthesised list of `Key = Value`, returns the words of the last item.
    pub fn argument(&self) -> Option<&[&'a str]> {
        let (mut depth, mut start) = (0, None);
        for (index, word) in self.words.iter().enumerate() {
            depth += i32::from(*word == "(") - i32::from(*word == ")");
            if depth == 1 && (*word == "," || start.is_none()) {
                start = Some(index + 1);
            }
        }
        if depth > 0 { Some(&self.words[start?..]) } else { None }
    }
}

fn is_in_pass(file: &SourceFile, offset: u32) -> bool {
    let declaration = file.declarations.iter().rfind(|declaration| declaration.span.start < offset);
    let Some(DeclarationKind::Pass(pass)) = declaration.map(|declaration| &declaration.kind) else { return false };
    // A pass that lacks its `}` ends in an empty broken statement.
    let last = pass.statements.last();
    let is_open =
        last.is_some_and(|last| matches!(last.kind, PassStatementKind::Broken) && last.span.start == last.span.end);
    pass.body.start < offset && (offset < pass.body.end || is_open)
}

/// Finds the last statement's first token. A word that starts a line starts a statement too, if the one above only
/// lacks its `;`.
fn statement_start(tokens: &[Token]) -> usize {
    let ends = |token: &Token| {
        matches!(token.kind, TokenKind::Doc | TokenKind::Directive) || matches!(token.text, ";" | "{" | "}")
    };
    let start = tokens.iter().rposition(ends).map_or(0, |end| end + 1);
    let restarts = |index: &usize| {
        let (previous, token) = (tokens[index - 1], tokens[*index]);
        token.starts_line
            && token.kind != TokenKind::Symbol
            && (previous.kind != TokenKind::Symbol || previous.text == ")")
    };
    (start + 1..tokens.len()).rfind(restarts).unwrap_or(start)
}
