//! Works out the cursor's context from the tokens to its left, so that the statement need not parse.

use passlab_dsp::syntax::{self, DeclarationKind, PassStatementKind, SourceFile, Token, TokenKind};
use passlab_model::source::Span;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Area {
    TopLevel,
    Pass,
    /// A `#` line. The words start after the `#`.
    Directive,
    Doc,
}

pub(super) struct CursorContext<'a> {
    pub area: Area,
    /// The tokens of the statement up to the cursor, without the half-typed word.
    pub words: Vec<&'a str>,
    /// The half-typed word, or the content of a string.
    pub replace: Span,
    pub in_string: bool,
    /// The statement, as far as it goes on the cursor's line.
    pub statement: Span,
}

impl<'a> CursorContext<'a> {
    /// Returns `None` in a comment or in HLSL.
    pub fn new(file: &'a SourceFile, offset: u32) -> Option<Self> {
        let text = &*file.text;
        let in_comment = |comment: &Span| {
            comment.start < offset
                && (offset < comment.end || (offset == comment.end && file.slice(*comment).starts_with("//")))
        };
        if file.comments.iter().any(in_comment) || file.raw_blocks.iter().any(|block| block.touches(offset)) {
            return None;
        }
        let line_start = text[..offset as usize].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let line = file.to_line_end(Span { start: line_start as u32, end: offset });
        let hash = file
            .slice(line)
            .trim_start()
            .strip_prefix('#')
            .map(|rest| line.end - rest.len() as u32)
            .filter(|hash| *hash <= offset);
        let (area, tokens) = match hash {
            Some(start) => (Area::Directive, syntax::tokenize(&file.path, text, Span { start, ..line })),
            None => (if is_in_pass(file, offset) { Area::Pass } else { Area::TopLevel }, file.tokens.clone()),
        };
        let around = tokens.iter().find(|token| token.span.start < offset && offset <= token.span.end);
        let string = around
            .filter(|token| token.kind == TokenKind::String)
            .and_then(|token| string_content(file, token, offset));
        let replace = string.unwrap_or_else(|| word_around(text, offset));
        let area = if around.is_some_and(|token| token.kind == TokenKind::Doc) { Area::Doc } else { area };

        let before =
            &tokens[..tokens.partition_point(|token| token.span.end <= replace.start && token.kind != TokenKind::End)];
        let own = &before[statement_start(file, before)..];
        let rest = &text[replace.end as usize..line.end as usize];
        let end = rest.find([';', '}']).map_or(rest.len(), |at| at + usize::from(rest[at..].starts_with(';')));
        let start = own.first().map_or(replace.start - u32::from(string.is_some()), |first| first.span.start);
        let words = own.iter().map(|token| file.slice(token.span)).collect();
        Some(Self {
            area,
            words,
            replace,
            in_string: string.is_some(),
            statement: Span { start, end: replace.end + end as u32 },
        })
    }

    /// The name of the innermost call that is still open, and how many arguments it has had.
    pub fn open_call(&self) -> Option<(&'a str, usize)> {
        let mut open = Vec::new();
        for (index, word) in self.words.iter().enumerate() {
            match (*word, open.last_mut()) {
                ("(", _) => open.push((index.checked_sub(1).map_or("", |callee| self.words[callee]), 0)),
                (",", Some((_, count))) => *count += 1,
                (")", _) => drop(open.pop()),
                _ => {}
            }
        }
        open.into_iter().rfind(|(callee, _)| syntax::is_identifier(callee))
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
        start.filter(|_| depth > 0).map(|start| &self.words[start..])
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

pub(super) fn word_around(text: &str, offset: u32) -> Span {
    let is_part = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let (before, after) = text.split_at(offset as usize);
    Span::new(before.trim_end_matches(is_part).len(), text.len() - after.trim_start_matches(is_part).len())
}

/// The span of a string's content. It is `None` if the cursor is past the closing quote.
fn string_content(file: &SourceFile, token: &Token, offset: u32) -> Option<Span> {
    let is_closed = file.slice(token.span)[1..].ends_with('"');
    let end = if is_closed { token.span.end - 1 } else { offset };
    (offset <= end).then_some(Span { start: token.span.start + 1, end })
}

/// Finds the last statement's first token. A word that starts a line starts a statement too, if the one above only
/// lacks its `;`.
fn statement_start(file: &SourceFile, tokens: &[Token]) -> usize {
    let ends = |token: &Token| {
        matches!(token.kind, TokenKind::Doc | TokenKind::Directive) || matches!(file.slice(token.span), ";" | "{" | "}")
    };
    let start = tokens.iter().rposition(ends).map_or(0, |end| end + 1);
    let restarts = |index: &usize| {
        let (previous, token) = (tokens[index - 1], tokens[*index]);
        token.starts_line
            && token.kind != TokenKind::Symbol
            && (previous.kind != TokenKind::Symbol || file.slice(previous.span) == ")")
    };
    (start + 1..tokens.len()).rfind(restarts).unwrap_or(start)
}
