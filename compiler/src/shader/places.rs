//! Moves cached diagnostics along with the text that they point into.

use passlab_hlsl::{Chunk, Origin};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FilePath, Location, Span};

use super::Request;

/// Where one part of a shader stands. Shaders with the same cache key list the same parts in the same order.
#[derive(Clone)]
pub(super) struct Place {
    pub location: Location,
    /// This is set for a user's text, in which diagnostics keep their relative offsets. Otherwise a diagnostic
    /// covers the whole place.
    pub text_hash: Option<u64>,
}

impl Request {
    /// The places that are blamed for what the compiler wrote.
    pub(super) fn blamed_places(&self) -> impl Iterator<Item = Place> {
        let blame =
            |chunk: &Chunk| if let Origin::Generated { blame } = &chunk.origin { Some(blame.clone()) } else { None };
        let statements = self.reserved.iter().map(|reserved| reserved.location.clone());
        let locations = self.chunks.iter().filter_map(blame).chain(statements).chain([self.blame.clone()]);
        locations.map(|location| Place { location, text_hash: None })
    }
}

/// Diagnostics, and the places that they were found in.
pub(super) struct Anchored {
    diagnostics: Vec<Diagnostic>,
    /// Each with its index among all places.
    anchors: Vec<(usize, Place)>,
}

impl Anchored {
    pub fn new(mut diagnostics: Vec<Diagnostic>, places: impl FnOnce() -> Vec<Place>) -> Self {
        let mut spans = Vec::new();
        visit_spans(&mut diagnostics, &mut |path, span| spans.push(span.in_file(path)));
        let is_anchor = |(_, Place { location, .. }): &(usize, Place)| {
            let touches = |span: Span| location.span.touches(span.start) || location.span.touches(span.end);
            spans.iter().any(|found| touches(found.span) && found.path == location.path)
        };
        let places = if spans.is_empty() { Vec::new() } else { places() };
        Self { diagnostics, anchors: places.into_iter().enumerate().filter(is_anchor).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    /// `None` if a text that holds a diagnostic has changed, even if only in a comment.
    pub fn moved_to(&self, places: impl FnOnce() -> Vec<Place>) -> Option<Vec<Diagnostic>> {
        let places = if self.anchors.is_empty() { Vec::new() } else { places() };
        let pair = |(index, _): &(usize, Place)| places.get(*index);
        let moves: Vec<(&Place, &Place)> =
            self.anchors.iter().map(|anchor| Some((&anchor.1, pair(anchor)?))).collect::<Option<_>>()?;
        let (mut diagnostics, mut is_moved) = (self.diagnostics.clone(), true);
        visit_spans(&mut diagnostics, &mut |path, span| match follow(path, *span, &moves) {
            Some(moved) => *span = moved,
            None => is_moved = false,
        });
        is_moved.then_some(diagnostics)
    }
}

fn visit_spans(diagnostics: &mut [Diagnostic], visit: &mut dyn FnMut(&FilePath, &mut Span)) {
    for Diagnostic { location, labels, fix, .. } in diagnostics {
        visit(&location.path, &mut location.span);
        for label in labels {
            visit(&label.location.path, &mut label.location.span);
        }
        for edit in fix.iter_mut().flat_map(|fix| &mut fix.edits) {
            visit(&location.path, &mut edit.span);
        }
    }
}

fn follow(path: &FilePath, span: Span, moves: &[(&Place, &Place)]) -> Option<Span> {
    let in_file = || moves.iter().filter(|(old, _)| old.location.path == *path);
    if let Some((_, new)) = in_file().find(|(old, _)| old.text_hash.is_none() && old.location.span == span) {
        return Some(new.location.span);
    }
    // An offset on the border of two texts can be followed only if they are still neighbours.
    let follow_offset = |offset: u32| {
        let texts = in_file().filter(|(old, _)| old.text_hash.is_some() && old.location.span.touches(offset));
        let mut moved = texts.map(|(old, new)| {
            (old.text_hash == new.text_hash).then(|| offset - old.location.span.start + new.location.span.start)
        });
        let first = moved.next().unwrap_or(Some(offset))?;
        moved.all(|other| other == Some(first)).then_some(first)
    };
    Some(Span { start: follow_offset(span.start)?, end: follow_offset(span.end)? })
}
