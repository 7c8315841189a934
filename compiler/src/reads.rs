//! Remembers which files a piece of work read, to tell later whether its result still stands.

use std::cell::RefCell;
use std::sync::Arc;

use passlab_model::source::{FilePath, Sources};
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub(crate) struct Reads {
    /// Each file that was asked for, and what it held.
    texts: FxHashMap<FilePath, Option<Arc<str>>>,
    /// Each file whose read error was asked for, and the answer.
    errors: FxHashMap<FilePath, Option<String>>,
    /// The project's paths, if they were asked for.
    paths: Option<Vec<FilePath>>,
}

impl Reads {
    pub fn still_hold(&self, sources: &dyn Sources) -> bool {
        let holds = |(path, old): (&FilePath, &Option<Arc<str>>)| match (old, sources.read(path)) {
            (Some(old), Some(new)) => is_same_text(old, &new),
            (old, new) => old.is_none() && new.is_none(),
        };
        self.texts.iter().all(holds)
            && self.errors.iter().all(|(path, old)| *old == sources.read_error(path))
            && self.paths.as_ref().is_none_or(|paths| *paths == sources.paths())
    }

    /// Whether the file was asked for, and was there.
    pub fn found(&self, path: &str) -> bool {
        self.texts.get(path).is_some_and(Option::is_some)
    }

    pub fn texts(&self) -> impl Iterator<Item = (&FilePath, &Arc<str>)> {
        self.texts.iter().filter_map(|(path, text)| Some((path, text.as_ref()?)))
    }
}

/// An unchanged file is usually the same allocation, which saves comparing its bytes.
pub(crate) fn is_same_text(a: &Arc<str>, b: &Arc<str>) -> bool {
    Arc::ptr_eq(a, b) || a == b
}

/// Reads each file once, so all who ask see one version of it.
pub(crate) struct Recorder<'a> {
    sources: &'a dyn Sources,
    reads: RefCell<Reads>,
}

impl<'a> Recorder<'a> {
    pub fn new(sources: &'a dyn Sources) -> Self {
        Self { sources, reads: RefCell::default() }
    }

    pub fn take(&self) -> Reads {
        self.reads.take()
    }
}

impl Sources for Recorder<'_> {
    fn paths(&self) -> Vec<FilePath> {
        self.reads.borrow_mut().paths.get_or_insert_with(|| self.sources.paths()).clone()
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        let texts = &mut self.reads.borrow_mut().texts;
        if let Some(text) = texts.get(path) {
            return text.clone();
        }
        let text = self.sources.read(path);
        texts.insert(path.into(), text.clone());
        text
    }

    fn read_error(&self, path: &str) -> Option<String> {
        self.reads.borrow_mut().errors.entry(path.into()).or_insert_with(|| self.sources.read_error(path)).clone()
    }
}
