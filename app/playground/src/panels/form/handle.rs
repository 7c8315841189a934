//! A field's name and value, as its elements see them.

use leptos::prelude::*;

use super::field::{Entry, Field, Input};
use crate::documents::Gesture;
use crate::state::App;
use crate::viewer::Viewer;

#[derive(Clone, Copy)]
pub struct Handle {
    app: App,
    field: Memo<Field>,
    /// What the user entered, until the source has it or has refused it.
    entered: RwSignal<Option<Entry>>,
    drag: StoredValue<Option<Drag>>,
}

struct Drag {
    gesture: Gesture,
    /// The latest input, while an earlier one is still being written.
    unsent: Option<Input>,
}

impl Handle {
    pub fn new(viewer: Viewer, field: Memo<Field>) -> Self {
        let app = viewer.app;
        let handle = Self { app, field, entered: RwSignal::new(None), drag: StoredValue::new(None) };
        // A row stays when another object or pipeline takes its place.
        let subject = Memo::new(move |_| (viewer.selected.get(), app.workspace.pipeline()));
        Effect::new(move |before: Option<_>| {
            let subject = subject.get();
            let is_other = before.is_some_and(|before| before != subject);
            if is_other {
                handle.drag.set_value(None);
            }
            if app.edits.under_way() == 0 || is_other {
                handle.entered.maybe_update(|entered| entered.take().is_some());
                untrack(|| handle.send_unsent());
            }
            subject
        });
        handle
    }

    pub fn label(self) -> String {
        self.field.read_untracked().label.clone()
    }

    pub fn value(self) -> Entry {
        self.entered.get().unwrap_or_else(|| self.field.read().value.clone())
    }

    pub fn change(self, input: Input) {
        let under_way = || untrack(|| self.app.edits.under_way());
        let earlier = under_way();
        (self.field.get_untracked().set)(input.clone());
        // A value that is only tried out takes effect at once.
        if under_way() > earlier {
            self.show(&input);
        }
    }

    /// One of the many inputs of a drag, which are undone together. Those that come faster than the compiler are skipped.
    pub fn drag(self, input: Input) {
        let gesture = self.drag.read_value().as_ref().map_or_else(Gesture::begin, |drag| drag.gesture);
        self.drag.set_value(Some(Drag { gesture, unsent: Some(input.clone()) }));
        if self.entered.read_untracked().is_some() { self.show(&input) } else { self.send_unsent() }
    }

    pub fn release(self) {
        self.send_unsent();
        self.drag.set_value(None);
    }

    fn send_unsent(self) {
        let unsent = self.drag.write_value().as_mut().and_then(|drag| Some((drag.gesture, drag.unsent.take()?)));
        if let Some((gesture, input)) = unsent {
            self.app.documents.within(gesture, || self.change(input));
        }
    }

    fn show(self, input: &Input) {
        self.entered.set(Some(untrack(|| self.value()).after(input)));
    }
}
