//! The owner of a project's contents. Every change is a [`Transaction`], and comes in through [`Documents::apply_to`].
//! Saving, compiling and the editor listen there, so no caller has to remember them.

mod contents;
mod history;
mod tuning;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use passlab_model::source::{FileKind, FilePath, Files};
use passlab_protocol::Blobs;

pub use contents::{Change, Content, Contents};
pub use history::{Gesture, Moment, Transaction};
use history::{History, apply_all};
pub use tuning::{Tuning, Tunings, convert, read_tunings, write_tunings};

/// A project that was opened in this tab. It lives on after it is closed while a change or a save of it is under way.
#[derive(Clone, Default)]
pub struct Document(Rc<RefCell<(Contents, History)>>);

impl Document {
    pub fn new(contents: Contents) -> Self {
        Self(Rc::new(RefCell::new((contents, History::default()))))
    }

    pub fn contents(&self) -> Contents {
        self.0.borrow().0.clone()
    }

    pub fn is_held_elsewhere(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// What listeners hear of a transaction, straight after it.
pub struct Applied<'a> {
    pub document: &'a Document,
    pub is_open: bool,
    pub transaction: &'a Transaction,
    pub cause: Cause,
    pub before: &'a Contents,
    pub after: &'a Contents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    User,
    Undo,
    Redo,
    /// It follows from the last step, and is undone with it.
    Consequence,
    /// The page made it, and it cannot be undone.
    Housekeeping,
}

type Listener = Box<dyn Fn(&Applied)>;

#[derive(Clone, Copy, Default)]
pub struct Documents {
    open: StoredValue<Document, LocalStorage>,
    listeners: StoredValue<Vec<Listener>, LocalStorage>,
    gesture: StoredValue<Option<Gesture>>,
    changed: Changed,
}

/// Each part wakes only its own readers.
#[derive(Clone, Copy, Default)]
struct Changed {
    document: Trigger,
    name: Trigger,
    paths: Trigger,
    files: Trigger,
    blobs: Trigger,
    tunings: Trigger,
    history: Trigger,
}

impl Documents {
    /// Subscribes to the opening of another.
    pub fn document(self) -> Document {
        self.changed.document.track();
        self.open.get_value()
    }

    pub fn is_open(self, document: &Document) -> bool {
        *self.open.read_value() == *document
    }

    /// Of the open project. It does not subscribe; the readers of single parts below do.
    pub fn contents(self) -> Contents {
        self.open.read_value().contents()
    }

    pub fn name(self) -> String {
        self.changed.name.track();
        self.contents().name
    }

    /// Of text files, models and images. Typing does not wake its readers.
    pub fn paths(self) -> Vec<FilePath> {
        self.changed.paths.track();
        self.contents().paths().cloned().collect()
    }

    /// Typing does not wake its readers.
    pub fn has_text(self, path: &str) -> bool {
        self.changed.paths.track();
        self.contents().files.contains_key(path)
    }

    pub fn files(self) -> Arc<Files> {
        self.changed.files.track();
        self.contents().files
    }

    pub fn blobs(self) -> Arc<Blobs> {
        self.changed.blobs.track();
        self.contents().blobs
    }

    pub fn tunings(self) -> Arc<Tunings> {
        self.changed.tunings.track();
        self.contents().tunings
    }

    /// The labels of the steps that would be undone and redone.
    pub fn next_steps(self) -> [Option<String>; 2] {
        self.changed.history.track();
        let document = self.open.get_value();
        let history = &document.0.borrow().1;
        [history.next_undo(), history.next_redo()].map(|label| label.map(str::to_owned))
    }

    /// When the latest step to undo was asked for, and the gesture that it is.
    pub fn last_step(self) -> (Option<Moment>, Option<Gesture>) {
        self.changed.history.track();
        let document = self.open.get_value();
        let history = &document.0.borrow().1;
        history.last_step().map_or((None, None), |step| (step.asked_at, step.gesture))
    }

    /// Listeners are called in the order in which they were added.
    pub fn listen(self, listener: impl Fn(&Applied) + 'static) {
        self.listeners.write_value().push(Box::new(listener));
    }

    pub fn open(self, document: Document) {
        self.open.set_value(document);
        let Changed { document, name, paths, files, blobs, tunings, history } = self.changed;
        [document, name, paths, files, blobs, tunings, history].iter().for_each(Trigger::notify);
    }

    pub fn apply(self, transaction: Transaction) {
        let gesture = transaction.gesture.or(self.gesture());
        self.apply_to(&self.open.get_value(), Transaction { gesture, ..transaction }, Cause::User);
    }

    pub fn apply_to(self, document: &Document, transaction: Transaction, cause: Cause) {
        self.change(document, cause, |contents, history| {
            let inverse = Some(apply_all(contents, &transaction.changes)).filter(|inverse| !inverse.is_empty())?;
            match cause {
                Cause::User | Cause::Undo | Cause::Redo => history.record(&transaction, inverse),
                Cause::Consequence => history.extend_last(inverse),
                Cause::Housekeeping => {}
            }
            Some(transaction)
        });
    }

    /// `editing` is the file whose editor has the focus.
    pub fn undo(self, editing: Option<&FilePath>) {
        self.change(&self.open.get_value(), Cause::Undo, |contents, history| history.undo(contents, editing));
    }

    pub fn redo(self) {
        self.change(&self.open.get_value(), Cause::Redo, |contents, history| history.redo(contents));
    }

    /// Makes the transactions that `act` asks for a part of `gesture`.
    pub fn within(self, gesture: Gesture, act: impl FnOnce()) {
        self.gesture.set_value(Some(gesture));
        act();
        self.gesture.set_value(None);
    }

    pub fn gesture(self) -> Option<Gesture> {
        self.gesture.get_value()
    }

    fn change(
        self,
        document: &Document,
        cause: Cause,
        change: impl FnOnce(&mut Contents, &mut History) -> Option<Transaction>,
    ) {
        let before = document.contents();
        let made = {
            let (contents, history) = &mut *document.0.borrow_mut();
            change(contents, history)
        };
        if let Some(transaction) = &made {
            let (after, is_open) = (&document.contents(), self.is_open(document));
            self.announce(&Applied { document, is_open, transaction, cause, before: &before, after });
        }
    }

    fn announce(self, applied: &Applied) {
        let Applied { before, after, .. } = applied;
        let parts = [
            (self.changed.name, before.name == after.name),
            (
                self.changed.paths,
                !applied.transaction.changes.iter().any(|it| matches!(it, Change::Put(..) | Change::Move(_))),
            ),
            (self.changed.files, Arc::ptr_eq(&before.files, &after.files)),
            (self.changed.blobs, Arc::ptr_eq(&before.blobs, &after.blobs)),
            (self.changed.tunings, Arc::ptr_eq(&before.tunings, &after.tunings)),
            (self.changed.history, false),
        ];
        for (part, is_same) in parts {
            if applied.is_open && !is_same {
                part.notify();
            }
        }
        untrack(|| self.listeners.read_value().iter().for_each(|listener| listener(applied)));
    }
}

pub fn is_pipeline(path: &str) -> bool {
    FileKind::of(path) == Some(FileKind::Pipeline)
}
