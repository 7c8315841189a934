//! Gathers the diagnostics of one compile.

use std::collections::BTreeSet;

use passlab_dsp::codes::{BROKEN_MATERIAL, UNREAL_ONLY_MATERIAL};
use passlab_model::diagnostic::{Code, Diagnostic, Fix};
use passlab_model::order::Order;
use passlab_model::source::{FilePath, Location, Sources, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::codes;

#[derive(Default)]
pub(super) struct Report {
    diagnostics: Vec<Diagnostic>,
    /// The identities of the first `indexed` diagnostics, by which [`add_new`](Self::add_new) finds repeats.
    seen: FxHashSet<(Location, Code, String)>,
    indexed: usize,
    /// Files with errors of their own.
    pub broken: BTreeSet<FilePath>,
}

/// Returns whether the diagnostic makes its file broken. A reference to a broken material does not, and neither does
/// code that only Unreal refuses.
pub(super) fn breaks_file(diagnostic: &Diagnostic) -> bool {
    diagnostic.stops_drawing() && ![BROKEN_MATERIAL.code, UNREAL_ONLY_MATERIAL.code].contains(&diagnostic.code)
}

/// Each shader that finds a fault in shared code has a fix for its own part of the file. The fault's fix is all of
/// them, or none if they disagree.
pub(super) fn with_joint_fixes<'a>(
    shown: impl Iterator<Item = &'a Diagnostic>,
    all: impl Iterator<Item = &'a Diagnostic>,
) -> Vec<Diagnostic> {
    let identity = |found: &'a Diagnostic| (&found.location, &found.message, &found.help);
    let mut fixes = FxHashMap::<_, Option<Fix>>::default();
    for found in all {
        let join = |joint: &mut Option<Fix>| *joint = joint.take().zip(found.fix.as_ref()).and_then(joined);
        fixes.entry(identity(found)).and_modify(join).or_insert_with(|| found.fix.clone());
    }
    shown.map(|found| Diagnostic { fix: fixes.get(&identity(found)).cloned().flatten(), ..found.clone() }).collect()
}

fn joined((mut fix, other): (Fix, &Fix)) -> Option<Fix> {
    if other.edits.len() > fix.edits.len() {
        fix.title.clone_from(&other.title);
    }
    fix.edits.extend_from_slice(&other.edits);
    fix.edits.order_by_key(|edit| edit.span);
    fix.edits.dedup();
    fix.edits.array_windows().all(|[a, b]| !a.span.collides(b.span)).then_some(fix)
}

impl Report {
    /// Adds diagnostics without removing repeats, which the binder may report on purpose.
    pub fn add_all(&mut self, diagnostics: &[Diagnostic]) {
        self.broken
            .extend(diagnostics.iter().filter(|found| breaks_file(found)).map(|error| error.location.path.clone()));
        self.diagnostics.extend_from_slice(diagnostics);
    }

    /// Adds diagnostics and skips repeats, because each user of shared code finds the same errors in it.
    pub fn add_new(&mut self, mut diagnostics: Vec<Diagnostic>) {
        if diagnostics.is_empty() {
            return;
        }
        let identity = |found: &Diagnostic| (found.location.clone(), found.code, found.message.clone());
        self.seen.extend(self.diagnostics[self.indexed..].iter().map(identity));
        diagnostics.retain(|found| self.seen.insert(identity(found)));
        self.add_all(&diagnostics);
        self.indexed = self.diagnostics.len();
    }

    /// Adds diagnostics that do not make their file broken, even if they are errors.
    pub fn add_harmless(&mut self, diagnostics: Vec<Diagnostic>) {
        self.diagnostics.extend(diagnostics);
    }

    pub fn read(&mut self, sources: &dyn Sources, path: &FilePath) -> Option<std::sync::Arc<str>> {
        let text = sources.read(path);
        if text.is_none() {
            let message = sources.why_absent(path);
            self.add_new(vec![codes::UNREADABLE_FILE.at(Span::default().in_file(path), message)]);
        }
        text
    }

    pub fn finish(self) -> (Vec<Diagnostic>, BTreeSet<FilePath>) {
        (self.diagnostics, self.broken)
    }
}
