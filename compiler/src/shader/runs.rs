//! Runs the front end on a slice, unless it has run on the same tokens before.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use passlab_hlsl::syntax::NameHash;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::places::{Anchored, Place};
use super::recent::Recent;
use super::slice::{self, Slice};
use super::{Built, Request, build};

#[derive(Default)]
pub(crate) struct Runs {
    pub(super) entries: Recent<Option<Arc<Run>>>,
    /// How often the front end has run for a shader, and how often for a check of shared code.
    #[cfg(test)]
    pub counts: [usize; 2],
}

pub(super) struct Run {
    pub key: u64,
    /// Its diagnostics are those of `anchored`.
    built: Built,
    anchored: Anchored,
    context: u64,
    /// The functions that a slice must keep though nothing spells their names: those that `##` names, or in a check
    /// of shared code, those that macros make more of.
    pub needed: Vec<NameHash>,
    /// An include is missing or a limit was reached.
    pub is_incomplete: bool,
}

impl Runs {
    pub(super) fn run(&mut self, request: &Request, slice: &Slice<'_>, loop_budget: u32) -> (Built, Arc<Run>) {
        let mut hasher = Xxh3Default::new();
        request.hash_settings(loop_budget, &mut hasher);
        slice.hash_tokens(&mut hasher);
        // A watch picks by offset.
        if request.watch.is_some() {
            places(request, slice).iter().for_each(|place| (&place.location, place.text_hash).hash(&mut hasher));
        }
        let key = hasher.finish();
        let entry = self.entries.get_or_insert_with(key, || None);
        if let Some(run) = entry
            && (run.anchored.is_empty() || run.context == context(&run.built, slice))
            && let Some(diagnostics) = run.anchored.moved_to(|| places(request, slice))
        {
            return (Built { diagnostics, ..run.built.clone() }, run.clone());
        }
        #[cfg(test)]
        (self.counts[usize::from(request.is_unreached)] += 1);
        let (built, run) = Run::new(key, request, slice, loop_budget);
        (built, entry.insert(Arc::new(run)).clone())
    }
}

/// Hashes what diagnostics may depend on besides the tokens. One may suggest a function that was left out, and a fix
/// for GLSL may look at any text.
fn context(built: &Built, slice: &Slice<'_>) -> u64 {
    let mut hasher = Xxh3Default::new();
    slice.omitted_names_hash().hash(&mut hasher);
    if built.has_glsl {
        slice.places().iter().for_each(|place| place.text_hash.hash(&mut hasher));
    }
    hasher.finish()
}

fn places(request: &Request, slice: &Slice<'_>) -> Vec<Place> {
    let mut places = slice.places();
    places.extend(request.blamed_places());
    places
}

impl Run {
    fn new(key: u64, request: &Request, slice: &Slice<'_>, loop_budget: u32) -> (Built, Self) {
        let parsed = slice.parse(request.stage);
        let built = build::build(request, &parsed, loop_budget);

        let mut needed = if request.is_unreached {
            let sections: FxHashMap<_, _> =
                slice.code.texts.iter().map(|text| (text.chunk.text.as_ptr(), &*text.sections)).collect();
            parsed.misread_functions(|chunk| sections.get(&chunk.text.as_ptr()).copied())
        } else {
            slice::pasted_names(&parsed)
        };
        needed.sort_unstable();
        needed.dedup();
        let run = Self {
            key,
            built: Built { diagnostics: Vec::new(), ..built.clone() },
            anchored: Anchored::new(built.diagnostics.clone(), || places(request, slice)),
            context: context(&built, slice),
            needed,
            is_incomplete: parsed.incomplete,
        };
        (built, run)
    }
}
