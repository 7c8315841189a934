//! Short messages in a corner of the page.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;

use crate::state::App;
use crate::ui::{IconButton, icons};

const LIFETIME: Duration = Duration::from_secs(5);
const LIFETIME_WITH_ACTION: Duration = Duration::from_secs(20);
const MOST_SHOWN: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Notices {
    shown: RwSignal<Vec<Notice>>,
    next_id: StoredValue<u32>,
}

#[derive(Clone)]
struct Notice {
    id: u32,
    kind: Kind,
    text: String,
    action: Option<Action>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Info,
    Error,
    Kept,
}

/// A button on a notice.
#[derive(Clone)]
pub struct Action {
    label: &'static str,
    run: Arc<dyn Fn() + Send + Sync>,
}

impl Action {
    pub fn new(label: &'static str, run: impl Fn() + Send + Sync + 'static) -> Self {
        Self { label, run: Arc::new(run) }
    }
}

impl Notices {
    /// Goes away by itself.
    pub fn info(self, text: impl Into<String>) {
        self.show(Kind::Info, text.into(), None);
    }

    pub fn info_with(self, text: impl Into<String>, action: Action) {
        self.show(Kind::Info, text.into(), Some(action));
    }

    /// Stays until it is dismissed.
    pub fn error(self, text: impl Into<String>) {
        self.show(Kind::Error, text.into(), None);
    }

    pub fn error_with(self, text: impl Into<String>, action: Action) {
        self.show(Kind::Error, text.into(), Some(action));
    }

    /// For an action that holds the only copy of something. It stays until it is dismissed, also in another project.
    pub fn keep(self, text: String, action: Action) {
        self.show(Kind::Kept, text, Some(action));
    }

    /// Removes what was said about the project that is being closed.
    pub fn clear(self) {
        self.shown.write().retain(|notice| notice.kind == Kind::Kept);
    }

    fn show(self, kind: Kind, text: String, action: Option<Action>) {
        let id = self.next_id.get_value();
        self.next_id.set_value(id + 1);
        if kind == Kind::Info {
            set_timeout(move || self.dismiss(id), if action.is_some() { LIFETIME_WITH_ACTION } else { LIFETIME });
        }
        let mut shown = self.shown.write();
        shown.retain(|notice| notice.kind == Kind::Kept || notice.text != text);
        if shown.len() >= MOST_SHOWN
            && let Some(oldest) = shown.iter().position(|notice| notice.kind != Kind::Kept)
        {
            shown.remove(oldest);
        }
        shown.push(Notice { id, kind, text, action });
    }

    fn dismiss(self, id: u32) {
        self.shown.write().retain(|notice| notice.id != id);
    }
}

#[component]
pub fn NoticeStack() -> impl IntoView {
    let notices = App::get().notices;
    let row = move |Notice { id, kind, text, action }| {
        let is_error = kind == Kind::Error;
        let button = action.map(|Action { label, run }| {
            let act = move |_| {
                notices.dismiss(id);
                run();
            };
            view! { <button on:click=act>{label}</button> }
        });
        view! {
            <div class="notice" class:error=is_error role=is_error.then_some("alert")>
                <p>{text}</p>
                {button}
                <IconButton icon=icons::CLOSE label="Dismiss" on:click=move |_| notices.dismiss(id) />
            </div>
        }
    };
    view! {
        <div class="notices" role="log" aria-label="Notices">
            <For each=move || notices.shown.get() key=|notice| notice.id children=row />
        </div>
    }
}
