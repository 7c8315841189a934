//! The way back from the preprocessed tokens to the text that the user wrote.

use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::source::Location;

use super::{Chunk, Origin};

/// A run of preprocessed tokens, `start..end`. Spans are ordered as the compiler reads them, across chunks and includes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    chunks: Vec<Chunk>,
}

impl SourceMap {
    /// Where the span was written. A macro's argument is found where it stands, and its body at the macro's use.
    pub fn location(&self, _span: Span) -> Location {
        todo!()
    }

    /// The kind of text that the span begins in.
    pub fn origin(&self, _span: Span) -> &Origin {
        &self.chunks[0].origin
    }

    pub fn is_library(&self, span: Span) -> bool {
        matches!(self.origin(span), Origin::Library { .. })
    }

    /// The text at [`location`](Self::location), unless a macro's body or the compiler supplied some of the span.
    /// Only such a span can be given a fix.
    pub fn written(&self, _span: Span) -> Option<&str> {
        todo!()
    }

    /// A diagnostic at the span, with a label in the macro that it came out of, if any.
    pub fn diagnostic(&self, rule: Rule, span: Span, message: impl Into<String>) -> Diagnostic {
        rule.at(self.location(span), message)
    }
}
