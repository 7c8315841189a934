//! Remembers which files a piece of work read, to tell later whether its result still stands.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use passlab_model::source::{FilePath, Sources};

/// Each file that was asked for, and what it held.
#[derive(Debug, Default)]
pub(crate) struct Reads(BTreeMap<FilePath, Option<Arc<str>>>);

impl Reads {
    pub fn still_hold(&self, sources: &dyn Sources) -> bool {
        self.0.iter().all(|(path, text)| sources.read(path) == *text)
    }

    pub fn texts(&self) -> impl Iterator<Item = (&FilePath, &Arc<str>)> {
        self.0.iter().filter_map(|(path, text)| Some((path, text.as_ref()?)))
    }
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
        self.sources.paths()
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        self.reads.borrow_mut().0.entry(path.into()).or_insert_with(|| self.sources.read(path)).clone()
    }
}
