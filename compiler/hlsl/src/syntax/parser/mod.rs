//! A recursive-descent parser that never gives up.
//!
//! After an error it is *recovering*: it goes on building what it can, for an editor's sake, but reports nothing more
//! until the next statement or declaration begins.

mod declarators;
mod expressions;
mod glsl;
mod items;
mod meanings;
mod records;
mod recovery;
mod statements;
mod types;

pub use meanings::KEYWORDS;

use self::meanings::Meaning;
pub(super) use self::meanings::Meanings;
use super::ast::Ident;
use super::token::{Kind, Token};
use super::{Parsed, Symbol, TokenSpan};

struct Parser<'a> {
    out: &'a mut Parsed,
    next: usize,
    meanings: Meanings,
    /// The height of each expression.
    heights: Vec<u16>,
    depth: usize,
    recovering: bool,
    /// How many errors there have been, reported or not.
    error_count: usize,
    /// A `>` ends the expression being read, as that is a template's argument.
    in_template: bool,
    /// How many more `{` than `}` there are, less those that have been reported.
    unclosed_braces: isize,
}

/// Parses the tokens from `start` on, and returns what the words mean after them.
pub(super) fn parse(out: &mut Parsed, start: usize, mut meanings: Meanings) -> Meanings {
    meanings.add_new_names(&out.names);
    glsl::drop_precisions(out, start);
    // Typical code has an expression for every second token, and a statement for every twelfth.
    let token_count = out.map.tokens.len() - start;
    out.ast.exprs.reserve(token_count / 2);
    out.ast.stmts.reserve(token_count / 12);
    let brace =
        |token: &Token| isize::from(token.kind == Kind::OpenBrace) - isize::from(token.kind == Kind::CloseBrace);
    let mut parser = Parser {
        meanings,
        unclosed_braces: out.map.tokens[start..].iter().map(brace).sum(),
        heights: vec![0; out.ast.exprs.len()],
        out,
        next: start,
        depth: 0,
        recovering: false,
        error_count: 0,
        in_template: false,
    };
    let mut items = parser.file();
    parser.out.ast.items.append(&mut items);
    parser.meanings
}

impl Parser<'_> {
    fn token(&self, index: usize) -> &Token {
        let tokens = &self.out.map.tokens;
        &tokens[index.min(tokens.len() - 1)]
    }

    fn kind_at(&self, index: usize) -> Kind {
        self.token(index).kind
    }

    fn kind(&self) -> Kind {
        self.kind_at(self.next)
    }

    /// The word at `index`, or "" for any other token.
    fn word_at(&self, index: usize) -> &str {
        let token = self.token(index);
        if token.kind == Kind::Word { &self.out.names[token.symbol] } else { "" }
    }

    /// The keyword at `index`, or "" for any other token. This is quicker than reading the word.
    fn keyword_at(&self, index: usize) -> &str {
        if self.meaning_at(index) == Some(Meaning::Keyword) { self.word_at(index) } else { "" }
    }

    fn word(&self) -> &str {
        self.word_at(self.next)
    }

    fn at(&self, kind: Kind) -> bool {
        self.kind() == kind
    }

    fn bump(&mut self) {
        self.next += usize::from(!self.at(Kind::End));
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        self.next += usize::from(found);
        found
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, kind: Kind) -> bool {
        let found = self.eat(kind);
        if !found {
            self.expected(&format!("`{}`", kind.punctuation().unwrap_or_default()));
        }
        found
    }

    fn here(&self) -> TokenSpan {
        self.span_from(self.next)
    }

    /// From the token `start` to the last one read, and never empty.
    fn span_from(&self, start: usize) -> TokenSpan {
        TokenSpan { start: start as u32, end: self.next.max(start + 1) as u32 }
    }

    /// Takes the next token as a name, whatever it is.
    fn take_ident(&mut self) -> Ident {
        let ident = Ident { symbol: self.token(self.next).symbol, span: self.here() };
        self.bump();
        ident
    }

    /// A name, or an error and the empty name.
    fn ident(&mut self, wanted: &str) -> Ident {
        if self.is_name(self.next) {
            return self.take_ident();
        }
        self.expected(wanted);
        self.no_name()
    }

    /// The empty name, at the last token read.
    fn no_name(&self) -> Ident {
        Ident { symbol: Symbol::EMPTY, span: self.span_from(self.next.saturating_sub(1)) }
    }

    /// Items separated by commas, up to a token that the caller takes.
    fn separated<T>(&mut self, close: Kind, item: fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        if !self.at(close) {
            items.push(item(self));
            while self.eat(Kind::Comma) && !(close == Kind::CloseBrace && self.at(close)) {
                items.push(item(self));
            }
        }
        items
    }
}
