//! Runs the front end on a slice, unless it has run on the same tokens before.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use passlab_hlsl::limits;
use passlab_hlsl::syntax::NameHash;
use passlab_model::order::Order;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use super::code::Code;
use super::groups;
use super::places::{Anchored, Place};
use super::recent::Recent;
use super::slice::{self, Slice};
use super::{Built, Request, build};

/// The budget of loops does not matter to a check.
const NO_LOOP_BUDGET: u32 = 0;

#[derive(Default)]
pub(crate) struct Runs {
    pub(super) entries: Recent<Arc<Run>>,
    /// How often the front end has run for a shader, and how often for a check of shared code.
    #[cfg(test)]
    pub counts: [usize; 2],
}

pub(super) struct Run {
    pub key: u64,
    /// Its diagnostics are kept in `anchored` instead.
    built: Built,
    anchored: Anchored,
    context: u64,
    /// The names that `##` made. A slice must keep their functions, though no text spells them.
    pub pasted: Vec<NameHash>,
    /// In a check of shared code, the functions that macros turn into something else. Every slice must keep them.
    pub misread: Vec<NameHash>,
    /// An include is missing or a limit was reached.
    pub is_incomplete: bool,
    /// The checks that this one was merged from. Holding them keeps them cached for the next edit.
    groups: Vec<Arc<Run>>,
}

impl Runs {
    pub(super) fn run(&mut self, request: &Request, slice: &Slice<'_>, loop_budget: u32) -> (Built, Arc<Run>) {
        let key = key(request, slice, loop_budget);
        self.find(key, request, slice).unwrap_or_else(|| self.run_front_end(key, request, slice, loop_budget))
    }

    /// Checks all of the shared code, in [groups] if that gives the same result.
    pub(super) fn check(&mut self, request: &Request, code: &Code) -> (Built, Arc<Run>) {
        let whole = Slice::whole(code);
        let key = key(request, &whole, NO_LOOP_BUDGET);
        self.find(key, request, &whole)
            .or_else(|| self.check_groups(key, request, &whole))
            .unwrap_or_else(|| self.run_front_end(key, request, &whole, NO_LOOP_BUDGET))
    }

    fn find(&mut self, key: u64, request: &Request, slice: &Slice<'_>) -> Option<(Built, Arc<Run>)> {
        let run = self.entries.get(key)?;
        if !run.anchored.is_empty() && run.context != context(&run.built, slice) {
            return None;
        }
        let diagnostics = run.anchored.moved_to(|| places(request, slice))?;
        Some((Built { diagnostics, ..run.built.clone() }, run.clone()))
    }

    fn run_front_end(&mut self, key: u64, request: &Request, slice: &Slice<'_>, loop_budget: u32) -> (Built, Arc<Run>) {
        #[cfg(test)]
        (self.counts[usize::from(request.is_unreached)] += 1);
        let parsed = slice.parse(request.stage);
        let built = build::build(request, &parsed, loop_budget);
        let mut run = Run::new(key, &built, request, slice);
        run.is_incomplete = parsed.incomplete;
        run.pasted = slice::pasted_names(&parsed);
        if request.is_unreached {
            let sections: FxHashMap<_, _> =
                slice.code.texts.iter().map(|text| (text.chunk.text.as_ptr(), &*text.sections)).collect();
            run.misread = parsed.misread_functions(|chunk| sections.get(&chunk.text.as_ptr()).copied());
        }
        (built, self.insert(run))
    }

    /// `None` if the code is not worth splitting, or a group may mean something else apart from the others.
    fn check_groups(&mut self, key: u64, request: &Request, whole: &Slice<'_>) -> Option<(Built, Arc<Run>)> {
        let groups = groups::split(whole.code)?;
        let (mut merged, mut runs) = (Built::default(), Vec::new());
        for slice in &groups.slices {
            let (built, run) = self.run(request, slice, NO_LOOP_BUDGET);
            merged.work += built.work;
            for found in built.diagnostics {
                if merged.diagnostics.iter().all(|it| (&it.location, &it.message) != (&found.location, &found.message))
                {
                    merged.diagnostics.push(found);
                }
            }
            let needs_others = built.has_glsl || slice.omits_any(&run.pasted) || groups.common.omits_any(&run.misread);
            // The limits are those of one run, so only one run can apply them.
            let nears_limit = merged.work > limits::TOKENS / 2 || merged.diagnostics.len() >= limits::SYNTAX_ERRORS;
            if needs_others || nears_limit || run.is_incomplete {
                return None;
            }
            runs.push(run);
        }
        let mut run = Run::new(key, &merged, request, whole);
        run.misread = runs.iter().flat_map(|group| &group.misread).copied().collect();
        run.groups = runs;
        Some((merged, self.insert(run)))
    }

    fn insert(&mut self, mut run: Run) -> Arc<Run> {
        for names in [&mut run.pasted, &mut run.misread] {
            names.order();
            names.dedup();
        }
        let run = Arc::new(run);
        self.entries.insert(run.key, run.clone());
        run
    }
}

fn key(request: &Request, slice: &Slice<'_>, loop_budget: u32) -> u64 {
    let mut hasher = Xxh3Default::new();
    request.hash_settings(loop_budget, &mut hasher);
    slice.hash_tokens(&mut hasher);
    // A watch picks by offset.
    if request.watch.is_some() {
        places(request, slice).iter().for_each(|place| (&place.location, place.text_hash).hash(&mut hasher));
    }
    hasher.finish()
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
    fn new(key: u64, built: &Built, request: &Request, slice: &Slice<'_>) -> Self {
        Self {
            key,
            built: Built { diagnostics: Vec::new(), ..built.clone() },
            anchored: Anchored::new(built.diagnostics.clone(), || places(request, slice)),
            context: context(built, slice),
            pasted: Vec::new(),
            misread: Vec::new(),
            is_incomplete: false,
            groups: Vec::new(),
        }
    }
}
