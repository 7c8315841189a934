//! A field's name and value, as its elements see them.

use leptos::prelude::*;

use super::field::{Entry, Field};
use crate::viewport::Viewer;

#[derive(Clone, Copy)]
pub struct Handle {
    field: Memo<Field>,
    /// What the user entered, until the source has it. The next change builds on it.
    entered: RwSignal<Option<Entry>>,
    edits_under_way: RwSignal<u32>,
}

impl Handle {
    pub fn new(viewer: Viewer, field: Memo<Field>) -> Self {
        let (entered, edits_under_way) = (RwSignal::new(None), viewer.edits_under_way);
        // A row stays when another object or pipeline takes its place.
        let subject = Memo::new(move |_| (viewer.selected.get(), viewer.app.pipeline.get()));
        Effect::new(move |before: Option<_>| {
            let subject = subject.get();
            if edits_under_way.get() == 0 || before.is_some_and(|before| before != subject) {
                entered.maybe_update(|entered| entered.take().is_some());
            }
            subject
        });
        Self { field, entered, edits_under_way }
    }

    pub fn label(self) -> String {
        self.field.read_untracked().label.clone()
    }

    pub fn value(self) -> Entry {
        self.entered.get().unwrap_or_else(|| self.field.read().value.clone())
    }

    pub fn change(self, change: impl FnOnce(&mut Entry)) {
        let mut value = untrack(|| self.value());
        change(&mut value);
        let earlier = self.edits_under_way.get_untracked();
        (self.field.get_untracked().set)(value.clone());
        // A value that is only tried out takes effect at once.
        if self.edits_under_way.get_untracked() > earlier {
            self.entered.set(Some(value));
        }
    }
}
