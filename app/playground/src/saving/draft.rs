//! A document, and how far its record is behind it.

use super::journal::{self, Journal, Unsaved};
use super::local;
use super::record::{Head, Revision, Write, random_id};
use super::recovery::Leftover;
use crate::documents::{Applied, Document};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Saved,
    Saving,
    Failed,
}

pub struct Draft {
    pub id: String,
    pub document: Document,
    /// In milliseconds since 1970.
    pub modified: f64,
    /// Why the last write failed.
    pub failure: Option<String>,
    /// A task is writing it, or waits to try again.
    pub has_task: bool,
    /// Its address has led to it at some time, also from a new page.
    pub was_stored: bool,
    /// Of the record, when this tab last read or wrote it.
    stored: Option<Revision>,
    revision: Revision,
    /// Its revisions carry this name from its first edit on.
    writer: String,
    /// The mark of the latest edit that it has.
    last_edit: Option<String>,
    /// What the write that is under way has.
    writing: Unsaved,
    /// What has changed since that began.
    waiting: Unsaved,
    /// The journal has every change that the record lacks.
    is_journaled: bool,
    /// Where it was recovered from. That stays until this draft is as safe.
    source: Option<Leftover>,
}

impl Draft {
    /// Of a document that its record has.
    pub fn saved(id: String, document: Document, head: Head) -> Self {
        let stored = Some(head.revision.clone());
        let waiting = Unsaved::default();
        Self {
            was_stored: true,
            stored,
            modified: head.modified,
            revision: head.revision,
            waiting,
            ..Self::new(id, document)
        }
    }

    /// Of a document that has no record yet.
    pub fn new(id: String, document: Document) -> Self {
        let revision = Revision::first();
        Self {
            last_edit: local::last_edit(&id),
            id,
            waiting: Unsaved::whole(&document.contents()),
            document,
            modified: js_sys::Date::now(),
            failure: None,
            has_task: false,
            was_stored: false,
            stored: None,
            writer: revision.writer.clone(),
            revision,
            writing: Unsaved::default(),
            is_journaled: false,
            source: None,
        }
    }

    /// Of what another page left behind. `stored` is the revision of the record that it goes on from.
    pub fn recovered(id: String, document: Document, head: Head, stored: Option<Revision>, source: Leftover) -> Self {
        let Head { modified, revision, .. } = head;
        Self { was_stored: true, stored, modified, revision, source: Some(source), ..Self::new(id, document) }
    }

    pub fn is_written(&self) -> bool {
        self.stored.as_ref() == Some(&self.revision)
    }

    pub fn status(&self) -> Status {
        let is_as_recovered = self.source.is_some() && self.revision.writer != self.writer;
        match self.failure {
            _ if self.is_written() || is_as_recovered => Status::Saved,
            Some(_) => Status::Failed,
            None if self.is_journaled => Status::Saved,
            None => Status::Saving,
        }
    }

    /// Whether this key of `localStorage` is in its care.
    pub fn owns(&self, key: &str) -> bool {
        key == self.journal_key() || self.source.as_ref().is_some_and(|source| source.key == key)
    }

    pub fn note(&mut self, Applied { transaction, before, after, .. }: &Applied) {
        for path in transaction.changes.iter().flat_map(|change| change.paths()) {
            self.waiting.note(path, before, after);
        }
        let count = if self.revision.writer == self.writer { self.revision.count + 1 } else { 0 };
        self.revision = Revision { writer: self.writer.clone(), count };
        self.modified = js_sys::Date::now();
    }

    /// Tells other tabs of an edit. Returns false instead if one of them has edited the project since this one did.
    pub fn claim(&mut self) -> bool {
        if local::last_edit(&self.id).is_some_and(|mark| self.last_edit.as_ref() != Some(&mark)) {
            return false;
        }
        local::mark_edit(&self.id, &self.revision);
        self.last_edit = local::last_edit(&self.id);
        true
    }

    pub fn has_revision(&self, revision: &Revision) -> bool {
        self.revision == *revision && self.is_latest()
    }

    /// Whether no other tab has edited the project since this one read or edited it.
    pub fn is_latest(&self) -> bool {
        self.last_edit == local::last_edit(&self.id)
    }

    /// If the files do not fit, the journal at least names them.
    pub fn write_journal(&mut self) {
        let (contents, unsaved) = (self.document.contents(), self.waiting.clone().merged(&self.writing));
        let write = |room| {
            let journal = Journal::new(self.head(), self.stored.clone(), &unsaved, &contents, room);
            local::write(&self.journal_key(), &journal).then(|| journal.missing().is_empty())
        };
        self.is_journaled =
            [journal::MOST_BYTES, journal::MOST_BYTES / 20, 0].into_iter().find_map(write) == Some(true);
        if self.is_journaled {
            self.become_safe();
        }
    }

    pub fn start_write(&mut self) -> Write {
        self.writing = std::mem::take(&mut self.waiting).merged(&self.writing);
        let contents = self.document.contents();
        let files = self.writing.files.keys().map(|path| (path.clone(), contents.content(path))).collect();
        Write {
            id: self.id.clone(),
            head: self.head(),
            base: self.stored.clone(),
            is_whole: self.writing.is_whole,
            files,
        }
    }

    pub fn finish_write(&mut self, revision: Revision) {
        (self.stored, self.writing, self.failure) = (Some(revision), Unsaved::default(), None);
        self.become_safe();
        if self.is_written() {
            local::remove(&self.journal_key());
        } else {
            self.write_journal();
        }
    }

    /// Its record has gone, so the next write must bring everything.
    pub fn lose_record(&mut self) {
        (self.stored, self.waiting) = (None, Unsaved::whole(&self.document.contents()));
    }

    /// Leaves the record to the tab that changed it, and goes on as a new project.
    pub fn fork(&mut self) {
        let journal = self.journal_key();
        let source = self.source.take().or_else(|| Some(Leftover { text: local::read(&journal)?, key: journal }));
        let (was_stored, has_task) = (self.was_stored, self.has_task);
        *self = Self { was_stored, has_task, source, ..Self::new(random_id(), self.document.clone()) };
        self.write_journal();
    }

    fn become_safe(&mut self) {
        self.was_stored = true;
        if let Some(source) = self.source.take() {
            source.remove();
        }
    }

    fn head(&self) -> Head {
        Head::new(&self.document.contents(), self.modified, self.revision.clone())
    }

    fn journal_key(&self) -> String {
        journal::key(&self.id, &self.writer)
    }
}
