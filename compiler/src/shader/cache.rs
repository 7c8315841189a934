//! Keeps built shaders by the text that they came from, wherever in its file that text stands.

use std::hash::{Hash, Hasher};

use passlab_hlsl::{Chunk, Origin};
use passlab_model::source::{FilePath, Location, Sources, Span};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::{Built, Request, build};
use crate::reads::{Reads, Recorder};
use crate::versions::Versions;

/// How many compiles an unused shader is kept for, so that an undo finds it.
const LIFETIME: u64 = 16;

/// The shaders that were built lately.
#[derive(Default)]
pub(crate) struct Cache {
    /// With the age at which each key was last used.
    entries: FxHashMap<u64, (Versions<Entry>, u64)>,
    age: u64,
    /// How often the front end has run.
    #[cfg(test)]
    pub misses: usize,
}

struct Entry {
    built: Built,
    /// Where the parts of the request stood.
    places: Vec<Place>,
    includes: Reads,
    /// The lines that the chunks began on, if the code asks for `__LINE__`.
    lines: Option<Vec<u32>>,
}

/// A user's text, within which places keep their offset, or a place that is blamed as a whole.
#[derive(Clone)]
struct Place {
    location: Location,
    is_text: bool,
}

impl Cache {
    pub(super) fn build(&mut self, request: &Request, sources: &dyn Sources, loop_budget: u32) -> Built {
        let key = key(request, loop_budget);
        let is_current = |entry: &Entry| {
            entry.includes.still_hold(sources) && entry.lines.as_ref().is_none_or(|old| *old == lines(request))
        };
        let (versions, used) = self.entries.entry(key).or_default();
        *used = self.age;
        if let Some(entry) = versions.find(is_current) {
            return entry.moved_to(request);
        }
        #[cfg(test)]
        (self.misses += 1);
        versions.insert(Entry::new(request, sources, loop_budget)).built.clone()
    }

    /// Ends a compile.
    pub fn sweep(&mut self) {
        self.age += 1;
        self.entries.retain(|_, (_, used)| *used + LIFETIME >= self.age);
    }
}

impl Entry {
    fn new(request: &Request, sources: &dyn Sources, loop_budget: u32) -> Self {
        let recorder = Recorder::new(sources);
        let built = build::build(request, &recorder, loop_budget);
        let includes = recorder.take();
        let texts = request.chunks.iter().map(|chunk| &chunk.text).chain(includes.texts().map(|(_, text)| text));
        let counts_lines = texts.into_iter().any(|text| text.contains("__LINE__"));
        Self { built, places: places(request), lines: counts_lines.then(|| lines(request)), includes }
    }

    fn moved_to(&self, request: &Request) -> Built {
        let mut built = self.built.clone();
        if built.diagnostics.is_empty() {
            return built;
        }
        let moves: Vec<(&Place, Place)> = self.places.iter().zip(places(request)).collect();
        for diagnostic in &mut built.diagnostics {
            let path = &diagnostic.location.path;
            let edits = diagnostic.fix.iter_mut().flat_map(|fix| &mut fix.edits);
            edits.for_each(|edit| follow(path, &mut edit.span, &moves));
            diagnostic
                .labels
                .iter_mut()
                .for_each(|label| follow(&label.location.path, &mut label.location.span, &moves));
            follow(path, &mut diagnostic.location.span, &moves);
        }
        built
    }
}

fn follow(path: &FilePath, span: &mut Span, moves: &[(&Place, Place)]) {
    let mut in_file = moves.iter().filter(|(old, _)| old.location.path == *path);
    if let Some((_, new)) = in_file.clone().find(|(old, _)| !old.is_text && old.location.span == *span) {
        *span = new.location.span;
    } else if let Some((old, new)) =
        in_file.find(|(old, _)| old.is_text && old.location.span.to(*span) == old.location.span)
    {
        let moved = |offset: u32| offset - old.location.span.start + new.location.span.start;
        *span = Span { start: moved(span.start), end: moved(span.end) };
    }
}

fn places(request: &Request) -> Vec<Place> {
    let place = |chunk: &Chunk| match &chunk.origin {
        Origin::Generated { blame } => Some(Place { location: blame.clone(), is_text: false }),
        _ => chunk.extent().map(|location| Place { location, is_text: true }),
    };
    request.chunks.iter().filter_map(place).chain([Place { location: request.blame.clone(), is_text: false }]).collect()
}

fn lines(request: &Request) -> Vec<u32> {
    let line = |chunk: &Chunk| if let Origin::User { line, .. } = chunk.origin { line } else { 1 };
    request.chunks.iter().map(line).collect()
}

/// Of all that decides the outcome but offsets. The reserved names follow from the chunks.
fn key(request: &Request, loop_budget: u32) -> u64 {
    let Request { chunks, entry, blame, stage, group, threads, slots, watch, is_pass, reserved: _ } = request;
    let mut hasher = Xxh3Default::new();
    (entry, &blame.path, stage, group, threads, slots, watch, is_pass, loop_budget).hash(&mut hasher);
    for chunk in chunks {
        (&chunk.text, chunk.path(), std::mem::discriminant(&chunk.origin)).hash(&mut hasher);
        watch.as_ref().map(|_| &chunk.origin).hash(&mut hasher);
    }
    hasher.finish()
}
