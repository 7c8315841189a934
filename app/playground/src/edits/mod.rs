//! The owner of changes that need the compiler's help, such as a panel's or a rename.
//!
//! They run one at a time. Each is worked out for the project's text as it is when its turn comes, and again if that
//! text changes meanwhile. It goes to the project that it was made for, also if another has been opened since.
//! Undo and Redo never wait for them, as they would then act on work that came later.

mod code;
mod panels;
mod values;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::pipeline::Value;
use passlab_model::source::FilePath;
use passlab_protocol::Call;
use passlab_protocol::query::Query;

pub use panels::{Mutation, add_missing};

use crate::compiler::CompilerClient;
use crate::documents::{Applied, Cause, Change, Contents, Document, Documents, Gesture, Moment, Transaction};
use crate::embedding::is_read_only;
use crate::notices::{Notice, Notices, Topic};
use crate::ui::Action;
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Edits {
    documents: Documents,
    workspace: Workspace,
    compiler: CompilerClient,
    notices: Notices,
    /// Makes them run one at a time.
    turn: StoredValue<Arc<Mutex<()>>>,
    /// The latest is last. One that is taken out of here is cancelled.
    waiting: RwSignal<Vec<Waiting>, LocalStorage>,
    /// How many changes take long by themselves.
    expected: RwSignal<u32>,
    /// How many changes are applied, but not yet compiled.
    compiling: RwSignal<u32>,
    /// By pipeline and uniform, the default that stood in the text when its value was last tuned.
    tuned_over: StoredValue<BTreeMap<(FilePath, String), Value>>,
}

struct Waiting {
    document: Document,
    asked_at: Moment,
    gesture: Option<Gesture>,
}

/// A project as it is at the start of a change's turn.
pub struct Snapshot {
    pub contents: Contents,
    /// The scene file that the user chose, if any.
    scene: Option<FilePath>,
    document: Document,
    compiler: CompilerClient,
}

impl Snapshot {
    pub async fn ask<Q: Call<Query>>(&self, query: Q) -> Result<Q::Answer, Notice> {
        self.compiler.ask_about(&self.document, &self.contents.files, query).await.map_err(Notice::error)
    }
}

/// The transaction, or why there is none.
type Outcome = Result<Transaction, Notice>;
type Preparation = Box<dyn Fn(Snapshot) -> LocalBoxFuture<'static, Outcome>>;

/// Counts a change as not yet applied for as long as it lives.
pub struct Unapplied(RwSignal<u32>);

impl Drop for Unapplied {
    fn drop(&mut self) {
        *self.0.write() -= 1;
    }
}

impl Edits {
    pub fn new(documents: Documents, workspace: Workspace, compiler: CompilerClient, notices: Notices) -> Self {
        let (turn, expected, compiling, tuned_over) = Default::default();
        let waiting = RwSignal::new_local(Vec::new());
        let edits = Self { documents, workspace, compiler, notices, turn, waiting, expected, compiling, tuned_over };
        documents.listen(move |applied| edits.announce(applied));
        edits.let_defaults_win();
        edits
    }

    /// Whether the user has asked for a change that the project does not have yet.
    pub fn has_unapplied(self) -> bool {
        self.has_waiting() || self.expected.get() > 0
    }

    /// Whether a change waits for the compiler.
    pub fn has_waiting(self) -> bool {
        !self.waiting.read().is_empty()
    }

    /// Waits for the changes that have been asked for, unless they wait for a download, which may never end.
    pub async fn catch_up(self) {
        while untrack(|| self.has_waiting() && self.compiler.has_answers()) {
            drop(self.turn.get_value().lock().await);
            // A change that was only just asked for has yet to take its turn.
            leptos::task::tick().await;
        }
    }

    /// How many changes are not yet both applied and compiled.
    pub fn under_way(self) -> u32 {
        self.waiting.read().len() as u32 + self.compiling.get()
    }

    /// For a change that takes long by itself, such as reading files.
    pub fn expect_change(self) -> Unapplied {
        *self.expected.write() += 1;
        Unapplied(self.expected)
    }

    /// Whether the user's last action in the open project is a change that still waits.
    pub fn undo_cancels(self) -> bool {
        self.last_waiting().is_some()
    }

    fn last_waiting(self) -> Option<(Moment, Option<Gesture>)> {
        let (document, (last_step, _)) = (self.documents.document(), self.documents.last_step());
        let waiting = self.waiting.read();
        let last = waiting.iter().rfind(|change| change.document == document)?;
        (Some(last.asked_at) > last_step).then_some((last.asked_at, last.gesture))
    }

    /// Takes back the user's last action: a step of the history, or a change that still waits.
    pub fn undo(self, in_editor: bool) {
        if let Some((asked_at, gesture)) = untrack(|| self.last_waiting()) {
            let is_same_drag = |other| gesture.is_some() && other == gesture;
            self.waiting.write().retain(|change| change.asked_at != asked_at && !is_same_drag(change.gesture));
            // The start of a drag may be a step already, which then goes too.
            if !is_same_drag(untrack(|| self.documents.last_step()).1) {
                return self.notices.show(Notice::info("Cancelled the change that was waiting.").on(Topic::Step));
            }
        }
        let editing = if in_editor { untrack(|| self.workspace.open()) } else { None };
        self.documents.undo(editing.as_ref());
    }

    pub fn submit(self, prepare: impl AsyncFn(&Snapshot) -> Outcome + 'static) {
        let prepare = Rc::new(prepare);
        self.run(Box::new(move |snapshot| {
            let prepare = prepare.clone();
            async move { prepare(&snapshot).await }.boxed_local()
        }));
    }

    fn run(self, prepare: Preparation) {
        let (document, gesture) = (untrack(|| self.documents.document()), self.documents.gesture());
        let scene = untrack(|| self.workspace.scene());
        let (asked_at, turn) = (Moment::now(), self.turn.get_value());
        self.waiting.write().push(Waiting { document: document.clone(), asked_at, gesture });
        spawn_local(async move {
            let turn = turn.lock().await;
            let outcome = loop {
                let contents = document.contents();
                let snapshot = Snapshot {
                    contents: contents.clone(),
                    scene: scene.clone(),
                    document: document.clone(),
                    compiler: self.compiler,
                };
                let outcome = prepare(snapshot).await;
                if !self.waiting.read_untracked().iter().any(|change| change.asked_at == asked_at) {
                    return;
                }
                if contents.is_same_version(&document.contents()) {
                    break outcome;
                }
            };
            *self.compiling.write() += 1;
            self.waiting.write().retain(|change| change.asked_at != asked_at);
            match outcome.and_then(spare_read_only_files) {
                Ok(made) => {
                    let made = Transaction { gesture, asked_at: Some(asked_at), ..made };
                    self.documents.apply_to(&document, made, Cause::User);
                }
                Err(refusal) => self.notices.show(refusal.on(Topic::Step)),
            }
            drop(turn);
            self.compiler.settled().await;
            *self.compiling.write() -= 1;
        });
    }

    /// The notice of a step goes with the next one, so its Undo never takes back anything else.
    fn announce(self, &Applied { is_open, transaction, cause, .. }: &Applied) {
        let is_in_sight = transaction.typed_in.is_some();
        let notice = match (cause, &transaction.announcement) {
            _ if !is_open => return,
            (Cause::Consequence | Cause::Housekeeping, _) => return,
            (Cause::User, Some(text)) => {
                Notice::info(text).with(Action::new("Undo", move || self.documents.undo(None)))
            }
            (Cause::Undo, _) if !is_in_sight => Notice::info(format!("Undone: {}.", transaction.label)),
            (Cause::Redo, _) if !is_in_sight => Notice::info(format!("Redone: {}.", transaction.label)),
            _ => return self.notices.withdraw(Topic::Step),
        };
        self.notices.show(notice.on(Topic::Step));
    }
}

/// Refuses all of a change that would edit such a file, since half a rename would break the project.
fn spare_read_only_files(made: Transaction) -> Outcome {
    match made.changes.iter().flat_map(Change::paths).find(|path| is_read_only(path)) {
        Some(path) => Err(Notice::info(format!("Nothing was changed: {path} is read-only."))),
        None => Ok(made),
    }
}
