//! Deleted projects. A record stays for a week to be restored, unless its room is needed sooner.

use leptos::prelude::*;

use super::draft::{Draft, Status};
use super::recovery::{self, Leftover};
use super::{SavedProjects, local, record};
use crate::documents::Document;

/// In milliseconds.
pub const LIFETIME: f64 = 7.0 * 24.0 * 3_600_000.0;

pub struct Deleted {
    id: String,
    document: Document,
}

impl SavedProjects {
    /// The id and the name of each project that can be restored.
    pub fn deleted(self) -> Vec<(String, String)> {
        let mut rows: Vec<_> =
            self.deleted.read().iter().rev().map(|it| (it.id.clone(), it.document.contents().name)).collect();
        let is_restored =
            |id: &str| self.drafts.read().iter().any(|draft| draft.borrow().id == id && !draft.borrow().is_written());
        for (id, summary) in self.records.get() {
            if summary.deleted.is_some() && !is_restored(&id) && rows.iter().all(|(other, _)| *other != id) {
                rows.push((id, summary.name));
            }
        }
        rows
    }

    /// Returns the project's name, if it can be restored.
    pub async fn delete(self, id: &str) -> Result<Option<String>, String> {
        let document = self.open(id).await.ok();
        let needs_room = untrack(|| self.status()) == Some(Status::Failed);
        // What the record lacks so far is written first, so that a later page restores all of the project.
        if let Some(draft) = self.find(|draft| draft.id == id && !draft.is_written()).filter(|_| !needs_room) {
            let write = draft.borrow_mut().start_write();
            _ = record::write(&write).await;
        }
        self.drafts.write().retain(|draft| draft.borrow().id != id);
        for key in local::keys().into_iter().filter(|key| recovery::project_of(key) == Some(id)) {
            Leftover { text: local::read(&key).unwrap_or_default(), key }.remove();
        }
        let name = document.as_ref().map(|document| document.contents().name);
        self.deleted.write().extend(document.map(|document| Deleted { id: id.to_owned(), document }));
        if needs_room || record::mark_deleted(id).await.is_err() {
            let is_stored = self.records.read_untracked().contains_key(id);
            self.erase(id).await.or_else(|cause| if is_stored { Err(cause) } else { Ok(()) })?;
        }
        self.list_records().await;
        Ok(name)
    }

    /// Brings a deleted project back under its address.
    pub async fn restore(self, id: String) {
        let kept = self.deleted.write().extract_if(.., |deleted| deleted.id == id).last();
        let document = match (kept, record::read(&id).await) {
            // Another tab has gone on with it, or restored it.
            (_, Ok(Some((head, _)))) if head.deleted.is_none() => return self.list_records().await,
            (Some(Deleted { document, .. }), _) => document,
            (None, Ok(Some((_, contents)))) => Document::new(contents),
            (None, read) => {
                let cause = read.err().unwrap_or_else(|| "it has been deleted for good".to_owned());
                return self.notices.error(format!("The project was not restored: {cause}."));
            }
        };
        self.store(Draft::new(id, document), false);
    }

    pub async fn delete_for_good(self, id: String) {
        self.deleted.write().retain(|deleted| deleted.id != id);
        self.list_records().await;
        if self.records.read_untracked().get(&id).is_some_and(|summary| summary.deleted.is_some())
            && let Err(cause) = self.erase(&id).await
        {
            self.notices.error(format!("The project was not deleted: {cause}."));
        }
    }

    /// Erases the records that were deleted before `time`. Returns whether there were any.
    pub(super) async fn empty_trash(self, time: f64) -> bool {
        let is_due = |(id, summary): (String, record::Summary)| summary.deleted.filter(|when| *when < time).map(|_| id);
        if !self.records.get_untracked().into_iter().any(|record| is_due(record).is_some()) {
            return false;
        }
        // Another tab may have restored one since they were listed.
        self.list_records().await;
        let mut has_erased = false;
        for id in self.records.get_untracked().into_iter().filter_map(is_due) {
            has_erased |= self.erase(&id).await.is_ok();
        }
        has_erased
    }

    async fn erase(self, id: &str) -> Result<(), String> {
        record::delete(id).await?;
        local::forget(id);
        self.records.write().remove(id);
        Ok(())
    }
}
