//! Turns the text that the user has typed into a change of the project.

use std::cell::Cell;

use passlab_model::source::{FilePath, difference};

use super::positions::with_line_ending_of;
use crate::documents::{Change, Documents, Gesture, Transaction};

pub struct Typing {
    documents: Documents,
    run: Cell<Gesture>,
}

impl Typing {
    pub fn new(documents: Documents) -> Self {
        Self { documents, run: Cell::new(Gesture::begin()) }
    }

    /// `continues` is whether it belongs to the same undo step as the change before it.
    pub fn apply(&self, path: &str, edited: &str, continues: bool) {
        if !continues {
            self.run.set(Gesture::begin());
        }
        let (path, old) = (FilePath::from(path), self.documents.contents().text(path).unwrap_or_default());
        let change = Change::Edit(path.clone(), vec![difference(&old, &with_line_ending_of(&old, edited))]);
        let transaction = Transaction::new(format!("typing in {path}"), vec![change]);
        self.documents.apply(Transaction { typed_in: Some(path), gesture: Some(self.run.get()), ..transaction });
    }
}
