//! The cursor, as all three languages see it. It is worked out from tokens, so the code around it need not parse.
//!
//! For `Out = lerp(A, (B + Ga|in), 1);` the word is `Gain`, the tokens before it end with `+`, and the enclosing call
//! is `lerp`, at argument 1.

use passlab_dsp::syntax::{self, SourceFile, TokenKind};
use passlab_hlsl::syntax::{LexemeKind, lexemes};
use passlab_model::source::{FilePath, Span};

/// A token of DreamShader or of HLSL. In HLSL, keywords are identifiers too.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// It counts from the start of the file.
    pub span: Span,
    pub starts_line: bool,
}

pub(super) struct Cursor<'a> {
    pub path: &'a FilePath,
    /// The text of the whole file.
    pub text: &'a str,
    pub offset: u32,
    /// The word that touches the offset. It is empty if there is none.
    pub word: Span,
    /// The tokens of the region that holds the cursor: a file, a block of HLSL or a directive.
    pub tokens: Vec<Token<'a>>,
    /// The content of the string that the cursor is in. An unclosed string ends at the cursor.
    pub string: Option<Span>,
    pub is_in_comment: bool,
    /// How many tokens come before the word or the string.
    preceding: usize,
}

/// A call whose `)` has not come yet. Its numbers are indices into [`Cursor::tokens`], except for `argument`.
#[derive(Clone, Copy)]
pub(super) struct Call {
    /// The name before the `(`.
    pub callee: usize,
    /// How many arguments come before the current one.
    pub argument: usize,
    /// The first token of the current argument.
    pub argument_start: usize,
}

impl<'a> Cursor<'a> {
    /// A cursor in a `.dsp`, `.dss`, `.dsi` or `.dsh` file. In a block of HLSL, it has only the block's tokens.
    pub fn in_dream_shader(file: &'a SourceFile, offset: u32) -> Self {
        let (path, text) = (&file.path, &*file.text);
        match file.raw_blocks.iter().find(|block| block.touches(offset)) {
            Some(block) => Self::tokenized(path, text, offset, *block),
            None => Self::new(path, text, offset, 0, with_texts(text, &file.tokens)),
        }
    }

    /// A cursor in the HLSL that fills `region` of a file.
    pub fn in_hlsl(path: &'a FilePath, text: &'a str, offset: u32, region: Span) -> Self {
        let tokens = lexemes(&text[region.range()]).into_iter().map(|lexeme| Token {
            kind: match lexeme.kind {
                LexemeKind::Word => TokenKind::Identifier,
                LexemeKind::Number => TokenKind::Number,
                LexemeKind::String => TokenKind::String,
                LexemeKind::Other => TokenKind::Symbol,
            },
            text: lexeme.text,
            span: Span { start: region.start + lexeme.span.start, end: region.start + lexeme.span.end },
            starts_line: lexeme.starts_line,
        });
        Self::new(path, text, offset, region.start, tokens.collect())
    }

    /// DreamShader lexes a `#` line as one token. On such a line, this gives a cursor among the tokens after the `#`.
    pub fn in_directive(&self) -> Option<Self> {
        let after_hash = self.line_before(self.offset).trim_start().strip_prefix('#')?;
        let region = Span { start: self.offset - after_hash.len() as u32, end: self.line_end() };
        Some(Self::tokenized(self.path, self.text, self.offset, region))
    }

    fn tokenized(path: &'a FilePath, text: &'a str, offset: u32, region: Span) -> Self {
        Self::new(path, text, offset, region.start, with_texts(text, &syntax::tokenize(path, text, region)))
    }

    fn new(path: &'a FilePath, text: &'a str, offset: u32, region_start: u32, tokens: Vec<Token<'a>>) -> Self {
        let identifier = tokens.iter().find(|token| token.kind == TokenKind::Identifier && token.span.touches(offset));
        let word = identifier.map_or_else(|| word_around(text, offset), |token| token.span);
        let last = tokens[..tokens.partition_point(|token| token.span.start < offset)].last();
        let string = last.and_then(|token| string_content(token, offset));
        let gap = text.get(last.map_or(region_start, |last| last.span.end) as usize..offset as usize);
        let start = string.map_or(word.start, |content| content.start - 1);
        let preceding = tokens.partition_point(|token| token.span.end <= start);
        Self { path, text, offset, word, tokens, string, is_in_comment: gap.is_some_and(ends_in_comment), preceding }
    }

    /// The tokens before the word or the string at the cursor.
    pub fn before(&self) -> &[Token<'a>] {
        &self.tokens[..self.preceding]
    }

    /// The text of a token, or `""` if there is none at that index.
    pub fn token_text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The word at the cursor, if it is an identifier.
    pub fn identifier(&self) -> Option<&Token<'a>> {
        self.tokens.get(self.preceding).filter(|token| token.kind == TokenKind::Identifier && token.span == self.word)
    }

    /// The token that the cursor is inside, or at the end of.
    pub fn touched(&self) -> Option<&Token<'a>> {
        self.tokens.iter().find(|token| token.span.start < self.offset && self.offset <= token.span.end)
    }

    /// The text from the start of the line that holds `offset` up to it.
    pub fn line_before(&self, offset: u32) -> &'a str {
        self.text[..offset as usize].rsplit(['\n', '\r']).next().unwrap_or_default()
    }

    pub fn line_end(&self) -> u32 {
        let rest = &self.text[self.offset as usize..];
        self.offset + rest.find(['\n', '\r']).unwrap_or(rest.len()) as u32
    }

    /// The innermost call around the cursor.
    pub fn call(&self) -> Option<Call> {
        self.call_before(self.preceding)
    }

    /// Every call around the cursor, the innermost first.
    pub fn calls(&self) -> impl Iterator<Item = Call> {
        std::iter::successors(self.call(), |inner| self.call_before(inner.callee))
    }

    /// Brackets that only group or index are passed over.
    fn call_before(&self, mut end: usize) -> Option<Call> {
        loop {
            let (open, commas) = self.open_bracket(end)?;
            if self.token_text(open) == "(" && self.is_identifier(open.wrapping_sub(1)) {
                let argument_start = commas.first().unwrap_or(&open) + 1;
                return Some(Call { callee: open - 1, argument: commas.len(), argument_start });
            }
            end = open;
        }
    }

    /// The index of the bracket that is open before the token `end`, and those of the commas directly inside it, the
    /// last first.
    pub fn open_bracket(&self, end: usize) -> Option<(usize, Vec<usize>)> {
        let (mut depth, mut commas) = (0, Vec::new());
        for index in (0..end).rev() {
            match self.token_text(index) {
                ";" | "{" | "}" => break,
                "(" | "[" if depth == 0 => return Some((index, commas)),
                "(" | "[" => depth -= 1,
                ")" | "]" => depth += 1,
                "," if depth == 0 => commas.push(index),
                _ => {}
            }
        }
        None
    }

    pub fn is_identifier(&self, index: usize) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == TokenKind::Identifier)
    }
}

pub(super) fn texts<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    tokens.iter().map(|token| token.text).collect()
}

/// The run of letters, digits and `_` that touches `offset`. It may be empty.
pub(super) fn word_around(text: &str, offset: u32) -> Span {
    let is_part = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let (before, after) = text.split_at(offset as usize);
    Span::new(before.trim_end_matches(is_part).len(), text.len() - after.trim_start_matches(is_part).len())
}

fn with_texts<'a>(text: &'a str, tokens: &[syntax::Token]) -> Vec<Token<'a>> {
    let written = tokens.iter().filter(|token| token.kind != TokenKind::End);
    let with_text = |&syntax::Token { kind, span, starts_line, .. }: &syntax::Token| Token {
        kind,
        text: &text[span.range()],
        span,
        starts_line,
    };
    written.map(with_text).collect()
}

/// `token` starts before `offset`. Returns `None` if it is no string, or if the offset is past its closing quote.
fn string_content(token: &Token<'_>, offset: u32) -> Option<Span> {
    if token.kind != TokenKind::String || token.span.end < offset {
        return None;
    }
    let is_closed = token.text.strip_prefix('"')?.ends_with('"');
    let end = if is_closed { token.span.end - 1 } else { offset };
    (offset <= end).then_some(Span { start: token.span.start + 1, end })
}

/// Whether a comment is still open at the end of `gap`, which is text between two tokens.
fn ends_in_comment(mut gap: &str) -> bool {
    while let Some((_, rest)) = gap.split_once('/') {
        let closed = match rest.as_bytes().first() {
            Some(b'/') => rest.split_once(['\n', '\r']),
            Some(b'*') => rest[1..].split_once("*/"),
            _ => Some(("", rest)),
        };
        let Some((_, after)) = closed else { return true };
        gap = after;
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks what both lexers make of the place of the `|` in `marked`.
    #[track_caller]
    fn check(marked: &str, expected: &str) {
        let (path, text, offset) = ("A.dss".into(), marked.replace('|', ""), marked.find('|').unwrap() as u32);
        let file = passlab_dsp::parse(&path, &text, &[]);
        let whole = Span::new(0, text.len());
        for cursor in [Cursor::in_dream_shader(&file, offset), Cursor::in_hlsl(&path, &text, offset, whole)] {
            let mut facts = vec![format!("`{}`", &text[cursor.word.range()])];
            facts.extend(cursor.calls().map(|call| format!("{}:{}", cursor.token_text(call.callee), call.argument)));
            facts.extend(cursor.string.map(|content| format!("string {}", &text[content.range()])));
            if cursor.is_in_comment {
                facts.push("comment".to_owned());
            }
            assert_eq!(facts.join(" "), expected);
        }
    }

    #[test]
    fn both_lexers_give_the_same_cursor() {
        check("float X = lerp(A, (B + Ga|in), 1);", "`Gain` lerp:1");
        check("float X = F(G(1, 2), T[H(|", "`` H:0 F:1");
        check("float X = F(1);\nfloat |", "``");
        check("float X = F(\"a, b|\", 2);", "`b` F:0 string a, b");
        check("float X = F(\"a\"|", "`` F:0");
        check("float X; /* a */ // b|", "`b` comment");
        check("float X; /* a\n|*/", "`` comment");
        check("float X; // a /* b\n|", "``");
        check("float X; /* // */|", "``");
    }
}
