//! Short messages in a corner of the page.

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
    is_error: bool,
    text: String,
    action: Option<Action>,
}

/// A button on a notice.
#[derive(Clone)]
pub struct Action {
    label: &'static str,
    run: std::sync::Arc<dyn Fn() + Send + Sync>,
}

impl Action {
    pub fn new(label: &'static str, run: impl Fn() + Send + Sync + 'static) -> Self {
        Self { label, run: std::sync::Arc::new(run) }
    }
}

impl Notices {
    /// Goes away by itself.
    pub fn info(self, text: impl Into<String>) {
        self.show(false, text.into(), None);
    }

    pub fn info_with(self, text: impl Into<String>, action: Action) {
        self.show(false, text.into(), Some(action));
    }

    /// Stays until it is dismissed.
    pub fn error(self, text: impl Into<String>) {
        self.show(true, text.into(), None);
    }

    pub fn error_with(self, text: impl Into<String>, action: Action) {
        self.show(true, text.into(), Some(action));
    }

    pub fn clear(self) {
        self.shown.write().clear();
    }

    fn show(self, is_error: bool, text: String, action: Option<Action>) {
        let id = self.next_id.get_value();
        self.next_id.set_value(id + 1);
        if !is_error {
            set_timeout(move || self.dismiss(id), if action.is_some() { LIFETIME_WITH_ACTION } else { LIFETIME });
        }
        let mut shown = self.shown.write();
        shown.retain(|notice| notice.text != text);
        if shown.len() == MOST_SHOWN {
            shown.remove(0);
        }
        shown.push(Notice { id, is_error, text, action });
    }

    fn dismiss(self, id: u32) {
        self.shown.write().retain(|notice| notice.id != id);
    }
}

#[component]
pub fn NoticeStack() -> impl IntoView {
    let notices = App::get().notices;
    let row = move |Notice { id, is_error, text, action }| {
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
