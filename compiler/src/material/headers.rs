//! Checks the headers of a unit once for all the files that include just those.
//!
//! A file and its headers share one namespace, so a header may use a name that only the including file declares. The
//! check therefore notes each name that it looked for in vain. For the rare file that declares one of them, the shared
//! result does not hold, and the headers are checked again together with that file.

use std::sync::Arc;

use passlab_dsp::syntax::SourceFile;
use passlab_model::diagnostic::Diagnostic;
use rustc_hash::FxHashMap;

use super::build::{References, check_declarations};
use super::report::Report;
use super::scope::{HeaderScope, Scope};
use super::uniforms::Uniform;
use super::unit::Unit;

/// The result of checking some headers. The default value stands for none.
#[derive(Default)]
pub(super) struct Headers {
    pub scope: HeaderScope,
    pub diagnostics: Vec<Diagnostic>,
    pub uniforms: Vec<Uniform>,
    pub references: References,
}

impl Headers {
    fn check(files: &[Arc<SourceFile>], incomplete: bool) -> Self {
        let Some(last) = files.last() else { return Self::default() };
        if files.iter().any(|file| file.uncertain) {
            return Self::default();
        }
        let mut report = Report::default();
        let scope = Scope::of_headers(files, incomplete, &mut report);
        let (uniforms, references) = check_declarations(&scope, last, &mut report);
        Self { scope: scope.detach(files), diagnostics: report.finish(), uniforms, references }
    }
}

/// The addresses of the headers' syntax trees, and whether a header is missing.
type Key = (Vec<usize>, bool);

/// Each entry keeps its syntax trees alive, so that no other gets their addresses.
#[derive(Default)]
pub(super) struct HeaderCache(FxHashMap<Key, (Vec<Arc<SourceFile>>, Arc<Headers>)>);

impl HeaderCache {
    pub fn of(&mut self, unit: &Unit) -> Arc<Headers> {
        let (files, incomplete) = (&unit.files[..unit.files.len() - 1], !unit.errors.is_empty());
        let key = (files.iter().map(|file| Arc::as_ptr(file).addr()).collect(), incomplete);
        let check = || (files.to_vec(), Arc::new(Headers::check(files, incomplete)));
        self.0.entry(key).or_insert_with(check).1.clone()
    }

    /// Drops the entries that no cached file depends on.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (_, headers)| Arc::strong_count(headers) > 1);
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.0.len()
    }
}
