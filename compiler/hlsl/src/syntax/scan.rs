//! Looks at text as it is written, with no directive obeyed and no macro expanded.

use passlab_model::source::Span;

use super::Names;
use super::lexer::lex;
use super::token::Kind;

/// A token of the written text. Comments and blanks leave none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lexeme<'a> {
    pub kind: LexemeKind,
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexemeKind {
    Word,
    Number,
    /// It may lack its closing quote.
    String,
    Other,
}

pub fn lexemes(text: &str) -> Vec<Lexeme<'_>> {
    let tokens = lex(text, 0, &mut Names::default());
    let lexemes = tokens.iter().filter_map(|token| {
        let span = Span { start: token.site.start, end: token.site.end };
        let text = &text[span.range()];
        let kind = match token.kind {
            Kind::Word => LexemeKind::Word,
            Kind::Number => LexemeKind::Number,
            Kind::Unclosed if text.starts_with('/') => return None,
            Kind::String | Kind::Unclosed => LexemeKind::String,
            _ => LexemeKind::Other,
        };
        Some(Lexeme { kind, text, span, starts_line: token.starts_line })
    });
    lexemes.collect()
}
