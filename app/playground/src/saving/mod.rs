//! The owner of the saved projects. It saves every change to any document without being asked, and keeps trying for as
//! long as that fails. `docs/formats.md` describes what it stores.

mod draft;
mod journal;
mod local;
mod record;
mod recovery;
mod trash;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use futures::lock::Mutex;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use draft::Draft;
pub use draft::Status;
pub use local::{SavedView, last_opened, set_last_opened, set_stall, stall};
use record::{Outcome, Revision, Summary, random_id};
use recovery::{Leftover, Recovered};
use trash::Deleted;

use passlab_model::order::{Gather, Order};

use crate::bridge;
use crate::catalog::numbered;
use crate::documents::{Applied, Cause, Change, Document, Documents, Transaction};
use crate::notices::{Notice, Notices, Topic};

/// After a failed write, in milliseconds. A slow one waits longer, so that trying again never fills the page's time.
const RETRY_DELAY: f64 = 1000.0;
/// So many closed projects stay in memory, so that their undo history is still there when they are opened again.
const CLOSED_KEPT: usize = 4;
const DELETED: &str = "this project was deleted. The Projects menu can restore it";
const NO_SUCH_PROJECT: &str = "this browser has no such project. An address with `#project=` works only where the \
                               project was made; Share makes a link that works anywhere";

type Shared = Rc<RefCell<Draft>>;

#[derive(Clone, Copy)]
pub struct SavedProjects {
    documents: Documents,
    notices: Notices,
    /// The drafts of the open project, of closed projects that are not yet written, and of the last [`CLOSED_KEPT`]
    /// closed projects that are.
    drafts: RwSignal<Vec<Shared>, LocalStorage>,
    /// The records by id, as they were last listed or written.
    records: RwSignal<BTreeMap<String, Summary>>,
    /// What this tab has deleted. With storage full, that is the only copy.
    deleted: RwSignal<Vec<Deleted>, LocalStorage>,
    /// Makes recoveries run one at a time.
    recovery: StoredValue<Arc<Mutex<()>>>,
    is_persistent: RwSignal<Option<bool>>,
}

/// A row of the list of projects.
#[derive(Clone, PartialEq)]
pub struct Listed {
    pub id: String,
    pub name: String,
    /// In milliseconds since 1970.
    pub modified: f64,
    /// Why it is not saved.
    pub failure: Option<String>,
}

impl SavedProjects {
    pub fn new(documents: Documents, notices: Notices) -> Self {
        let (drafts, deleted) = (RwSignal::new_local(Vec::new()), RwSignal::new_local(Vec::new()));
        let (records, recovery, is_persistent) = Default::default();
        Self { documents, notices, drafts, records, deleted, recovery, is_persistent }
    }

    /// Nothing is stored before this.
    pub fn start(self) {
        self.documents.listen(move |applied| self.save(applied));
        spawn_local(self.refresh());
        window_event_listener(leptos::ev::focus, move |_| spawn_local(self.list_records()));
    }

    /// The worst of any project's. `None` while the open one is a link or an example as it came, and all is well.
    pub fn status(self) -> Option<Status> {
        let drafts = self.drafts.read();
        let any = |status| drafts.iter().any(|draft| draft.borrow().status() == status).then_some(status);
        let open = self.documents.document();
        any(Status::Failed).or_else(|| any(Status::Saving)).or_else(|| self.id_of(&open).map(|_| Status::Saved))
    }

    pub fn id_of(self, document: &Document) -> Option<String> {
        self.drafts.track();
        Some(self.draft_of(document)?.borrow().id.clone())
    }

    /// As [`Self::id_of`], but only once a new page would find the project under it.
    pub fn stored_id_of(self, document: &Document) -> Option<String> {
        self.id_of(document).filter(|_| self.draft_of(document).is_some_and(|draft| draft.borrow().was_stored))
    }

    /// Whether no other tab has edited its project since this one read or edited it.
    pub fn is_latest(self, document: &Document) -> bool {
        self.draft_of(document).is_some_and(|draft| draft.borrow().is_latest())
    }

    /// As [`Self::id_of`], but only while the record holds exactly what the document does. It does not subscribe.
    pub fn written_id_of(self, document: &Document) -> Option<String> {
        let draft = self.draft_of(document)?;
        let draft = draft.borrow();
        (draft.is_written() && draft.is_latest()).then(|| draft.id.clone())
    }

    /// The newest first. [`Self::refresh`] brings in what other tabs have done.
    pub fn list(self) -> Vec<Listed> {
        let mut rows = BTreeMap::new();
        for (id, Summary { name, modified, .. }) in
            self.records.get().into_iter().filter(|(_, it)| it.deleted.is_none())
        {
            rows.insert(id.clone(), Listed { id, name, modified, failure: None });
        }
        for draft in self.drafts.read().iter().map(|draft| draft.borrow()).filter(|draft| !draft.is_written()) {
            let (id, name, modified) = (draft.id.clone(), draft.document.contents().name, draft.modified);
            let failure = draft.failure.clone().filter(|_| draft.status() == Status::Failed);
            rows.insert(id.clone(), Listed { id, name, modified, failure });
        }
        let mut rows: Vec<Listed> = rows.into_values().collect();
        rows.order_by(|a, b| b.modified.total_cmp(&a.modified));
        rows
    }

    /// Whether the browser has promised not to evict the projects. `None` until it has been asked.
    pub fn is_persistent(self) -> Option<bool> {
        self.is_persistent.get()
    }

    pub async fn refresh(self) {
        _ = self.recover(None).await;
        self.list_records().await;
        self.empty_trash(js_sys::Date::now() - trash::LIFETIME).await;
        if bridge::is_storage_persistent(false).await.is_truthy() {
            self.is_persistent.set(Some(true));
        }
    }

    /// A project is taken from memory if it has changes that are not yet written, or if its record has no newer ones.
    pub async fn open(self, id: &str) -> Result<Document, String> {
        let recovered = self.recover(Some(id)).await;
        if self.find(|draft| draft.id == id && draft.is_written()).is_some()
            && let Some(revision) = record::read_revision(id).await
            && let Some(document) = self.document_at(id, &revision)
        {
            return Ok(document);
        }
        let unwritten = || self.find(|draft| draft.id == id && !draft.is_written());
        let record = if unwritten().is_some() { None } else { record::read(id).await? };
        if let Some(draft) = unwritten() {
            return Ok(draft.borrow().document.clone());
        }
        let (head, contents) = record.ok_or_else(|| recovered.err().unwrap_or_else(|| NO_SUCH_PROJECT.to_owned()))?;
        if head.deleted.is_some() {
            return Err(DELETED.to_owned());
        }
        // Another call may have opened the project while its files were read.
        if let Some(document) = self.document_at(id, &head.revision) {
            return Ok(document);
        }
        let document = Document::new(contents);
        self.keep(Draft::saved(id.to_owned(), document.clone(), head));
        Ok(document)
    }

    /// Saves a document as a new project, under a name that no other has. Returns its id.
    pub fn add(self, document: &Document) -> String {
        let id = random_id();
        self.store(Draft::new(id.clone(), document.clone()), true);
        id
    }

    fn save(self, applied: &Applied) {
        let Some(draft) = self.draft_of(applied.document) else { return drop(self.add(applied.document)) };
        draft.borrow_mut().note(applied);
        if draft.borrow_mut().claim() {
            draft.borrow_mut().write_journal()
        } else {
            self.go_on_in_a_copy(&draft)
        }
        self.start_writing(draft);
    }

    fn go_on_in_a_copy(self, draft: &Shared) {
        draft.borrow_mut().fork();
        let name = self.give_free_name(draft);
        self.notices.info(format!("Another tab changed this project, so this tab goes on in a copy: “{name}”."));
    }

    fn store(self, mut draft: Draft, needs_name: bool) {
        draft.write_journal();
        let draft = self.keep(draft);
        if needs_name {
            self.give_free_name(&draft);
        }
        self.start_writing(draft);
        if self.is_persistent.get_untracked().is_none() {
            self.is_persistent.set(Some(false));
            spawn_local(
                async move { self.is_persistent.set(Some(bridge::is_storage_persistent(true).await.is_truthy())) },
            );
        }
    }

    /// Also lets go of the oldest drafts that are closed and written.
    fn keep(self, draft: Draft) -> Shared {
        let draft = Rc::new(RefCell::new(draft));
        let mut drafts = self.drafts.write();
        let is_idle = |other: &Shared| other.borrow().is_written() && !other.borrow().document.is_held_elsewhere();
        let excess = drafts.iter().filter(|other| is_idle(other)).count().saturating_sub(CLOSED_KEPT);
        drafts.extract_if(.., |other| is_idle(other)).take(excess).for_each(drop);
        drafts.push(draft.clone());
        draft
    }

    fn give_free_name(self, draft: &Shared) -> String {
        let (id, document) = (draft.borrow().id.clone(), draft.borrow().document.clone());
        let others = untrack(|| self.list());
        let is_free = |name: &String| others.iter().all(|other| other.id == id || other.name != *name);
        let name = numbered(&document.contents().name, " ").find(is_free).expect("the names are endless");
        self.documents.apply_to(&document, Transaction::new("", vec![Change::Name(name.clone())]), Cause::Housekeeping);
        name
    }

    fn start_writing(self, draft: Shared) {
        self.drafts.notify();
        if !std::mem::replace(&mut draft.borrow_mut().has_task, true) {
            spawn_local(async move {
                while self.is_kept(&draft) && !draft.borrow().is_written() {
                    self.write(&draft).await;
                }
                draft.borrow_mut().has_task = false;
            });
        }
    }

    async fn write(self, draft: &Shared) {
        let (write, started) = (draft.borrow_mut().start_write(), js_sys::Date::now());
        let outcome = record::write(&write).await;
        if !self.is_kept(draft) || draft.borrow().id != write.id {
            return;
        }
        match outcome {
            Ok(Outcome::Written) => {
                let record::Head { version, name, modified, revision, .. } = write.head;
                self.records.write().insert(write.id, Summary { version, name, modified, deleted: None });
                draft.borrow_mut().finish_write(revision);
            }
            Ok(Outcome::Missing) => draft.borrow_mut().lose_record(),
            Ok(Outcome::Conflict) => {
                self.list_records().await;
                if draft.borrow().id == write.id {
                    self.go_on_in_a_copy(draft);
                }
            }
            Err(error) if error.is_full && self.empty_trash(f64::INFINITY).await => {}
            Err(error) => {
                draft.borrow_mut().failure = Some(error.message);
                self.drafts.notify();
                TimeoutFuture::new((RETRY_DELAY + 10.0 * (js_sys::Date::now() - started).min(RETRY_DELAY)) as u32)
                    .await;
            }
        }
        self.drafts.notify();
    }

    async fn list_records(self) {
        if let Ok(records) = record::list().await {
            self.records.set(records.into_iter().gather());
        }
    }

    /// Takes up what closed pages left of one project, or of all. One that cannot be read is left as it is.
    async fn recover(self, only: Option<&str>) -> Result<(), String> {
        let turn = self.recovery.get_value();
        let (_turn, mut result) = (turn.lock().await, Ok(()));
        for key in local::keys() {
            let Some(id) = recovery::project_of(&key).filter(|id| only.is_none_or(|only| only == *id)) else {
                continue;
            };
            let Some(text) = local::read(&key).filter(|_| self.find(|draft| draft.owns(&key)).is_none()) else {
                continue;
            };
            let leftover = Leftover { key: key.clone(), text };
            match leftover.recover(id).await {
                Ok(Some(recovered)) => self.take_up(id, recovered, leftover).await,
                Ok(None) => leftover.remove(),
                Err(cause) => result = Err(cause),
            }
        }
        result
    }

    async fn take_up(self, origin: &str, recovered: Recovered, source: Leftover) {
        let Recovered { id, head, contents, stored, is_copy, missing } = recovered;
        let mut news = Vec::from_iter(missing.map(|missing| {
            format!(
                "“{}” lacks {missing}, which was still being saved when its page closed. Import it again.",
                head.name
            )
        }));
        if is_copy {
            SavedView::read(origin).write(&id);
            self.list_records().await;
        }
        let draft = self.keep(Draft::recovered(id, Document::new(contents), head, stored, source));
        if is_copy {
            let name = self.give_free_name(&draft);
            news.push(format!("Two tabs changed one project. The edits of the second are under Projects as “{name}”."));
        }
        if !news.is_empty() {
            self.notices.show(Notice::error(news.join(" ")).on(Topic::Recovery));
        }
        self.start_writing(draft);
    }

    fn draft_of(self, document: &Document) -> Option<Shared> {
        self.find(|draft| draft.document == *document)
    }

    fn document_at(self, id: &str, revision: &Revision) -> Option<Document> {
        Some(self.find(|draft| draft.id == id && draft.has_revision(revision))?.borrow().document.clone())
    }

    fn is_kept(self, draft: &Shared) -> bool {
        self.drafts.read_untracked().iter().any(|other| Rc::ptr_eq(other, draft))
    }

    fn find(self, test: impl Fn(&Draft) -> bool) -> Option<Shared> {
        self.drafts.read_untracked().iter().find(|draft| test(&draft.borrow())).cloned()
    }
}
