//! Keeps built shaders by the text that they came from, wherever in its file that text stands.
//!
//! This lookup is cheap, so it comes first. After an edit, [`Job`] may still find that no token has changed.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use passlab_hlsl::{Chunk, Origin};
use passlab_model::source::Sources;
use xxhash_rust::xxh3::Xxh3Default;

use super::code::{Code, SectionCache};
use super::places::{Anchored, Place};
use super::recent::Recent;
use super::runs::{Run, Runs};
use super::sliced::Job;
use super::{Built, Request};
use crate::reads::{Reads, Recorder};
use crate::versions::Versions;

/// The shaders that were built lately.
#[derive(Default)]
pub(crate) struct Cache {
    entries: Recent<Versions<Entry>>,
    pub sections: SectionCache,
    pub runs: Runs,
}

struct Entry {
    /// Its diagnostics are kept in `anchored` instead.
    built: Built,
    anchored: Anchored,
    includes: Reads,
    /// The lines that the chunks began on, if the code may ask for `__LINE__`.
    lines: Option<Vec<u32>>,
    /// Holding the runs keeps them cached for the next edit of an include.
    _runs: Vec<Arc<Run>>,
}

/// A request that is made at every compile. Its text is hashed only once.
pub(crate) struct HashedRequest {
    request: Request,
    text_hash: TextHash,
}

#[derive(Clone, Copy, Hash)]
pub(super) struct TextHash(u64);

impl HashedRequest {
    pub fn new(request: Request) -> Self {
        Self { text_hash: TextHash::of(&request), request }
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    pub(super) fn text_hash(&self) -> TextHash {
        self.text_hash
    }
}

impl Cache {
    pub(super) fn build(
        &mut self,
        request: &Request,
        text: TextHash,
        sources: &dyn Sources,
        loop_budget: u32,
    ) -> Built {
        let versions = self.entries.get_or_insert_with(key(request, text, loop_budget), Versions::default);
        let is_current = |entry: &Entry| {
            entry.includes.still_hold(sources) && entry.lines.as_ref().is_none_or(|old| *old == lines(request))
        };
        if let Some(entry) = versions.find(is_current)
            && let Some(diagnostics) = entry.anchored.moved_to(|| places(request))
        {
            return Built { diagnostics, ..entry.built.clone() };
        }
        let recorder = Recorder::new(sources);
        let code = Code::gather(request, &recorder, &mut self.sections);
        let (built, runs) = Job::new(request, &recorder, loop_budget, &mut self.sections, &mut self.runs).build(&code);
        versions.insert(Entry {
            built: Built { diagnostics: Vec::new(), ..built.clone() },
            anchored: Anchored::new(built.diagnostics.clone(), || places(request)),
            includes: recorder.take(),
            lines: code.is_opaque().then(|| lines(request)),
            _runs: runs,
        });
        built
    }

    /// Ends a compile.
    pub fn sweep(&mut self) {
        self.entries.sweep(|_| false);
        self.sections.0.sweep(|_| false);
        self.runs.entries.sweep(|run| Arc::strong_count(run) > 1);
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.entries.len() + self.sections.0.len() + self.runs.entries.len()
    }
}

/// The key covers the text of the chunks, so they need no hashes of their own.
fn places(request: &Request) -> Vec<Place> {
    let texts = request.chunks.iter().filter_map(Chunk::extent).map(|location| Place { location, text_hash: Some(0) });
    texts.chain(request.blamed_places()).collect()
}

fn lines(request: &Request) -> Vec<u32> {
    let line = |chunk: &Chunk| if let Origin::User { line, .. } = chunk.origin { line } else { 1 };
    request.chunks.iter().map(line).collect()
}

/// Hashes every input that affects the shader. Offsets are left out, so that moving code keeps its entry.
fn key(request: &Request, text: TextHash, loop_budget: u32) -> u64 {
    let mut hasher = Xxh3Default::new();
    request.hash_settings(loop_budget, &mut hasher);
    text.hash(&mut hasher);
    hasher.finish()
}

impl TextHash {
    pub fn of(request: &Request) -> Self {
        let mut hasher = Xxh3Default::new();
        request.shared.hash(&mut hasher);
        for chunk in &request.chunks {
            (&chunk.text, chunk.path(), std::mem::discriminant(&chunk.origin)).hash(&mut hasher);
            request.watch.as_ref().map(|_| &chunk.origin).hash(&mut hasher);
        }
        Self(hasher.finish())
    }
}
