//! Short messages in a corner of the page.

use std::time::Duration;

use leptos::prelude::*;

use crate::ui::{Action, IconButton, Prose, icons};

const LIFETIME: Duration = Duration::from_secs(5);
/// For a notice with a button, or with more text than can be read at a glance.
const LONG_LIFETIME: Duration = Duration::from_secs(20);
const BRIEF_TEXT: usize = 100;
const MOST_SHOWN: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Notices {
    shown: RwSignal<Vec<(u32, Notice)>>,
    next_id: StoredValue<u32>,
}

#[derive(Clone, Default)]
pub struct Notice {
    is_error: bool,
    text: String,
    actions: Vec<Action>,
    topic: Option<Topic>,
}

/// A notice takes the place of the last one on its topic, and its owner removes it when it no longer holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// The latest change to the project, or why one was refused.
    Step,
    Storage,
    DeletedProject,
    Recovery,
    Download,
}

impl Notice {
    /// Goes away by itself.
    pub fn info(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Stays until it is dismissed.
    pub fn error(text: impl Into<String>) -> Self {
        Self { is_error: true, ..Self::info(text) }
    }

    pub fn with(mut self, action: Action) -> Self {
        self.actions.push(action);
        self
    }

    pub fn on(self, topic: Topic) -> Self {
        Self { topic: Some(topic), ..self }
    }
}

impl Notices {
    pub fn info(self, text: impl Into<String>) {
        self.show(Notice::info(text));
    }

    pub fn error(self, text: impl Into<String>) {
        self.show(Notice::error(text));
    }

    pub fn show(self, notice: Notice) {
        let id = self.next_id.get_value();
        self.next_id.set_value(id + 1);
        if !notice.is_error {
            let is_brief = notice.actions.is_empty() && notice.text.len() <= BRIEF_TEXT;
            let lifetime = if is_brief { LIFETIME } else { LONG_LIFETIME };
            set_timeout(move || self.dismiss(id), lifetime);
        }
        let mut shown = self.shown.write();
        shown.retain(|(_, old)| old.text != notice.text && (old.topic.is_none() || old.topic != notice.topic));
        if shown.len() >= MOST_SHOWN
            && let Some(oldest) = shown.iter().position(|(_, old)| old.topic != Some(Topic::Storage))
        {
            shown.remove(oldest);
        }
        shown.push((id, notice));
    }

    pub fn withdraw(self, topic: Topic) {
        self.remove(|_, notice| notice.topic == Some(topic));
    }

    /// Removes what was said about the project that is being closed.
    pub fn clear(self) {
        self.remove(|_, notice| matches!(notice.topic, None | Some(Topic::Step)));
    }

    fn dismiss(self, id: u32) {
        self.remove(|other, _| other == id);
    }

    fn remove(self, test: impl Fn(u32, &Notice) -> bool) {
        self.shown.maybe_update(|shown| shown.extract_if(.., |(id, notice)| test(*id, notice)).count() > 0);
    }
}

#[component]
pub fn NoticeStack(notices: Notices) -> impl IntoView {
    let row = move |(id, Notice { is_error, text, actions, topic })| {
        let button = move |Action { label, run }| {
            let act = move |_| {
                if topic != Some(Topic::Storage) {
                    notices.dismiss(id);
                }
                run();
            };
            view! { <button on:click=act>{label}</button> }
        };
        view! {
            <div class="notice" class:error=is_error role=is_error.then_some("alert")>
                <p><Prose text /></p>
                {actions.into_iter().map(button).collect_view()}
                <IconButton icon=icons::CLOSE label="Dismiss" on_click=move || notices.dismiss(id) />
            </div>
        }
    };
    view! {
        <div class="notices" role="log" aria-label="Notices">
            <For each=move || notices.shown.get() key=|(id, _)| *id children=row />
        </div>
    }
}
