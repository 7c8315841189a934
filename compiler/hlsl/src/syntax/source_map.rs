//! Maps preprocessed tokens back to the text that the user wrote.

use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::source::{self, Location};

use super::token::{ChunkSpan, Token};
use super::{Chunk, Names, Origin, Symbol};

/// A run of preprocessed tokens, `start..end`. Spans are ordered as the compiler reads them, across chunks and includes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TokenSpan {
    pub start: u32,
    pub end: u32,
}

impl TokenSpan {
    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// A use of a macro that is written in a file, and not in the body of another macro.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Call {
    /// From the name to the closing parenthesis.
    pub site: ChunkSpan,
    /// The call in whose arguments it stands. That one is always older, and call 0 is the file itself.
    pub parent: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct MacroRecord {
    pub symbol: Symbol,
    pub name: ChunkSpan,
    /// From the name to the end of the body.
    pub whole: ChunkSpan,
}

/// A `#define`, for an editor.
#[derive(Clone, Debug)]
pub struct MacroDefinition<'a> {
    pub symbol: Symbol,
    /// Of the name.
    pub location: Location,
    pub origin: &'a Origin,
    /// From the name to the end of the body.
    pub text: &'a str,
}

#[derive(Clone, Debug)]
pub struct SourceMap {
    pub(super) chunks: Vec<Chunk>,
    /// What the preprocessor gave. The last is always `End`.
    pub(super) tokens: Vec<Token>,
    pub(super) calls: Vec<Call>,
    pub(super) macros: Vec<MacroRecord>,
}

impl SourceMap {
    pub(super) fn new() -> Self {
        Self { chunks: Vec::new(), tokens: Vec::new(), calls: vec![Call::default()], macros: Vec::new() }
    }

    /// Where the span was written. A macro's argument is found where it stands, and its body at the macro's use.
    pub fn location(&self, span: TokenSpan) -> Location {
        self.locate(self.site(span))
    }

    /// Where the first token of the span is spelled, even if that is in the body of a macro.
    pub fn spelled(&self, span: TokenSpan) -> Location {
        self.locate(self.tokens_of(span)[0].site)
    }

    /// The same, if that is in a user's text.
    pub(crate) fn spelled_by_user(&self, span: TokenSpan) -> Option<Location> {
        let site = self.tokens_of(span)[0].site;
        let is_word = !self.text(site).contains(['#', '(']);
        (is_word && self.is_users(site)).then(|| self.locate(site))
    }

    /// Lists the chunk and offset where the span's first token is spelled, then those of the macro call that it came
    /// from. Places outside the user's text are left out.
    pub(crate) fn user_sites(&self, span: TokenSpan) -> impl Iterator<Item = (usize, u32)> {
        let token = &self.tokens_of(span)[0];
        let sites = [token.site, self.visible(token)].into_iter().filter(|site| self.is_users(*site));
        sites.map(|site| (site.chunk as usize, site.start))
    }

    fn is_users(&self, site: ChunkSpan) -> bool {
        matches!(self.chunks[site.chunk as usize].origin, Origin::User { .. })
    }

    /// Returns the spelling of the span's first token.
    pub fn spelling<'a>(&'a self, span: TokenSpan, names: &'a Names) -> &'a str {
        self.tokens_of(span)[0].spelling(names)
    }

    /// The text at [`location`](Self::location).
    pub(crate) fn visible_text(&self, span: TokenSpan) -> &str {
        self.text(self.site(span))
    }

    /// Where to write what must come between the token at `index` and the next. `None` inside a macro's expansion.
    pub(crate) fn gap_after(&self, index: usize) -> Option<Location> {
        let outermost = |token: &Token| {
            let calls = std::iter::successors(Some(token.call), |call| Some(self.calls[*call as usize].parent));
            calls.take_while(|call| *call != 0).last()
        };
        let (token, next) = (self.tokens.get(index)?, self.tokens.get(index + 1)?);
        let site = match outermost(token) {
            Some(call) if outermost(next) == Some(call) => return None,
            Some(call) => self.calls[call as usize].site,
            None => token.site,
        };
        self.is_users(site).then(|| self.locate(ChunkSpan { start: site.end, ..site }))
    }

    /// The kind of text that the span begins in.
    pub fn origin(&self, span: TokenSpan) -> &Origin {
        &self.chunks[self.visible(&self.tokens_of(span)[0]).chunk as usize].origin
    }

    pub fn is_library(&self, span: TokenSpan) -> bool {
        matches!(self.origin(span), Origin::Library { .. })
    }

    /// The text at [`location`](Self::location), unless a macro's body or the compiler supplied some of the span.
    /// Only such a span can be given a fix.
    pub fn written(&self, span: TokenSpan) -> Option<&str> {
        let site = self.site(span);
        let is_plain = |token: &Token| !token.from_macro && token.site.chunk == site.chunk;
        let is_user = matches!(self.chunks[site.chunk as usize].origin, Origin::User { .. });
        (is_user && self.tokens_of(span).iter().all(is_plain)).then(|| self.text(site))
    }

    /// A diagnostic at the span, with a label in the macro that it came out of, if any.
    pub fn diagnostic(&self, rule: Rule, span: TokenSpan, message: impl Into<String>) -> Diagnostic {
        let diagnostic = rule.at(self.location(span), message);
        let tokens = self.tokens_of(span);
        let call = tokens[0].call;
        match tokens.iter().find(|token| token.from_macro) {
            Some(token) if tokens.iter().all(|token| token.call >= call && call != 0) => {
                self.with_macro_label(diagnostic, token)
            }
            _ => diagnostic,
        }
    }

    /// Every `#define` that was in force at some point, in order.
    pub fn macros(&self) -> impl Iterator<Item = MacroDefinition<'_>> {
        self.macros.iter().map(|record| MacroDefinition {
            symbol: record.symbol,
            location: self.locate(record.name),
            origin: &self.chunks[record.name.chunk as usize].origin,
            text: self.text(record.whole),
        })
    }

    /// Every chunk that was read, included files too.
    pub(crate) fn has_word(&self, word: super::Symbol) -> bool {
        self.tokens.iter().any(|token| token.symbol == word)
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    pub(super) fn diagnostic_at(&self, rule: Rule, token: &Token, message: String) -> Diagnostic {
        self.with_macro_label(rule.at(self.locate(self.visible(token)), message), token)
    }

    fn with_macro_label(&self, diagnostic: Diagnostic, token: &Token) -> Diagnostic {
        match self.chunks[token.site.chunk as usize].origin {
            Origin::User { .. } if token.from_macro => diagnostic.with_label(self.locate(token.site), "in this macro"),
            _ => diagnostic,
        }
    }

    pub(super) fn locate(&self, site: ChunkSpan) -> Location {
        let (path, offset) = match &self.chunks[site.chunk as usize].origin {
            Origin::User { path, offset, .. } => (path, *offset),
            Origin::Library { path } => (path, 0),
            Origin::Generated { blame } => return blame.clone(),
        };
        source::Span { start: offset + site.start, end: offset + site.end }.in_file(path)
    }

    pub(super) fn text(&self, site: ChunkSpan) -> &str {
        &self.chunks[site.chunk as usize].text[site.start as usize..site.end as usize]
    }

    /// What a reader of the file sees of a token: itself, or the macro call that it came out of.
    pub(super) fn visible(&self, token: &Token) -> ChunkSpan {
        if token.from_macro { self.calls[token.call as usize].site } else { token.site }
    }

    /// The result is never empty.
    fn tokens_of(&self, span: TokenSpan) -> &[Token] {
        let start = (span.start as usize).min(self.tokens.len() - 1);
        &self.tokens[start..(span.end as usize).clamp(start + 1, self.tokens.len())]
    }

    /// A span that starts or ends inside a macro call takes in the whole call, unless it lies within one argument.
    fn site(&self, span: TokenSpan) -> ChunkSpan {
        let tokens = self.tokens_of(span);
        let mut ends = [&tokens[0], &tokens[tokens.len() - 1]].map(|token| (token.call, self.visible(token)));
        while ends[0].0 != ends[1].0 {
            let inner = &mut ends[usize::from(ends[1].0 > ends[0].0)];
            let call = self.calls[inner.0 as usize];
            *inner = (call.parent, call.site);
        }
        let site = ends[0].1.to(ends[1].1);
        match ends[0].0 {
            0 => site,
            _ => tokens.iter().fold(site, |site, token| site.to(self.visible(token))),
        }
    }
}
