//! Collects diagnostics.

use passlab_model::diagnostic::{Code, Diagnostic, Rule};
use passlab_model::order::Order;
use passlab_model::source::Location;
use rustc_hash::FxHashSet;

use super::codes;

/// Keeps one diagnostic for each code and place, however often the place is inlined or unrolled.
#[derive(Default)]
pub(crate) struct Report {
    diagnostics: Vec<Diagnostic>,
    seen: FxHashSet<(Code, Location)>,
    errors: usize,
}

impl Report {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        if self.seen.insert((diagnostic.code, diagnostic.location.clone())) {
            self.errors += usize::from(diagnostic.is_error() || diagnostic.code == codes::UNREAL_ONLY.code);
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        diagnostics.into_iter().for_each(|diagnostic| self.add(diagnostic));
    }

    /// Counts what leaves no material: errors, and uses of what only Unreal has.
    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.diagnostics.iter().any(|found| found.code == rule.code)
    }

    /// Returns the diagnostics in source order.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.order_by(|a, b| a.location.cmp(&b.location));
        self.diagnostics
    }
}
