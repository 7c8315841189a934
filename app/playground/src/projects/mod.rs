//! Opening and saving projects. A link or an example becomes a draft of its own at its first edit.

mod address;
mod menu;
mod open;
mod project;
mod save;
mod store;

use leptos::prelude::*;
use passlab_protocol::Blobs;

pub use address::{Address, has_switch, site_address};
pub use menu::{ExamplesMenu, NewMenu, ProjectName, ProjectsMenu};
pub use project::{Project, is_pipeline};

use crate::state::App;

#[derive(Clone, Copy, Default)]
pub struct Session {
    pub name: RwSignal<String>,
    /// Why the address could not be opened. The page then shows this in place of a project.
    pub refusal: RwSignal<Option<String>>,
    status: RwSignal<SaveStatus>,
    draft: StoredValue<Option<store::Draft>>,
    /// The models and images that the draft holds, or is being given.
    stored_blobs: StoredValue<Blobs>,
    blob_writes: RwSignal<u32>,
    /// Counts the attempts to open something, so that a slow one does not replace a later one.
    attempts: StoredValue<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum SaveStatus {
    /// A link or an example as it came.
    #[default]
    Unedited,
    Saved,
    Failed,
}

impl App {
    pub fn project(self) -> Project {
        Project {
            name: self.session.name.get_untracked(),
            files: self.files.get_untracked(),
            blobs: self.blobs.get_untracked(),
            open: self.open.get_untracked(),
            pipeline: self.pipeline.get_untracked(),
            view: untrack(|| self.view_snapshot.with_value(|snapshot| snapshot())),
        }
    }

    /// Opens what the address names, now and whenever it changes.
    pub fn start_session(self) {
        self.open_address(Address::current());
        window_event_listener(leptos::ev::hashchange, move |_| self.open_address(Address::current()));
        window_event_listener(leptos::ev::pagehide, move |_| self.save_look());
        window_event_listener(leptos::ev::beforeunload, move |event| {
            if self.session.status.get_untracked() == SaveStatus::Failed || self.session.blob_writes.get_untracked() > 0
            {
                event.prevent_default();
            }
        });
        Effect::new(move || {
            document().set_title(&match &*self.session.name.get() {
                "" => "Passlab".to_owned(),
                name => format!("{name} · Passlab"),
            })
        });
    }
}
