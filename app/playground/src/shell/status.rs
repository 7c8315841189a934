//! The project's name, whether all is saved, and the way back from any change.

use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement};

use crate::documents::{Change, Transaction};
use crate::export::export;
use crate::notices::{Notice, Topic};
use crate::projects::Address;
use crate::saving::Status;
use crate::state::App;
use crate::ui::{Action, Icon, icons};

pub const EVICTION: &str = "This browser may delete saved projects when its disk runs short, or after some time \
                            without a visit. Export what must last.";

/// A change that is still on its way to the project counts as being saved.
fn status(app: App) -> Option<Status> {
    match app.saved.status() {
        None | Some(Status::Saved) if app.edits.has_unapplied() => Some(Status::Saving),
        status => status,
    }
}

/// Makes the page ask before it closes with anything unsaved, and say why for as long as a save fails.
pub fn guard_unsaved_work(app: App) {
    window_event_listener(ev::beforeunload, move |event| {
        // A field hands over what was typed into it when it loses the focus.
        if let Some(field) = document().active_element().filter(|element| element.is_instance_of::<HtmlInputElement>())
        {
            _ = field.unchecked_into::<HtmlElement>().blur();
        }
        if matches!(untrack(|| status(app)), Some(Status::Saving | Status::Failed)) {
            event.prevent_default();
        }
    });
    let failed = Memo::new(move |_| {
        let open = app.saved.id_of(&app.documents.document());
        let failures = app
            .saved
            .list()
            .into_iter()
            .filter_map(|it| Some((Some(&it.id) == open.as_ref(), it.id, it.name, it.failure?)));
        failures.max()
    });
    Effect::new(move || {
        let Some((is_open, id, name, cause)) = failed.get() else { return app.notices.withdraw(Topic::Storage) };
        let notice = if is_open {
            Notice::error(format!("Your edits are not being saved: {cause}. Export the project to keep them."))
                .with(Action::new("Download zip", move || export(app)))
        } else {
            Notice::error(format!("“{name}” is not saved: {cause}. This tab still has it."))
                .with(Action::new("Open it again", move || app.projects.navigate(Address::Saved(id.clone()))))
        };
        app.notices.show(notice.on(Topic::Storage));
    });
}

#[component]
pub fn ProjectName() -> impl IntoView {
    let app = App::get();
    let rename = move |event| {
        let name = event_target_value(&event).trim().to_owned();
        if !name.is_empty() {
            app.documents.apply(Transaction::new("renaming the project", vec![Change::Name(name)]));
        }
        event_target::<HtmlInputElement>(&event).set_value(&app.documents.contents().name);
    };
    let status = Memo::new(move |_| status(app));
    let label = move || {
        let (icon, text) = match status.get()? {
            Status::Failed => (icons::WARNING, "Not saved"),
            Status::Saving => (icons::MORE, "Saving"),
            Status::Saved => (icons::CHECK, "Saved"),
        };
        Some(view! { <Icon icon /> {text} })
    };
    let hint = move || (app.saved.is_persistent() != Some(true)).then_some(EVICTION);
    view! {
        <div class="project-name">
            <input aria-label="Project name" maxlength="80" spellcheck="false" prop:value=move || app.documents.name() on:change=rename />
            <span role="status" title=hint class:failed=move || status.get() == Some(Status::Failed)>{label}</span>
        </div>
    }
}

/// They stay enabled while there is nothing to do, so that they keep the focus.
#[component]
pub fn UndoButtons() -> impl IntoView {
    let app = App::get();
    let steps = Memo::new(move |_| {
        let [undo, redo] = app.documents.next_steps();
        [if app.edits.undo_cancels() { Some("the change that is waiting".to_owned()) } else { undo }, redo]
    });
    let button = move |index: usize, label: &'static str, icon: &'static str| {
        let act = move |_| if index == 0 { app.edits.undo(false) } else { app.documents.redo() };
        let title = move || steps.read()[index].as_ref().map_or(label.to_owned(), |step| format!("{label} {step}"));
        let is_idle = move || steps.read()[index].is_none().to_string();
        view! {
            <button class="icon-button" aria-label=label title=title aria-disabled=is_idle on:click=act>
                <Icon icon />
            </button>
        }
    };
    view! { <div class="history">{button(0, "Undo", icons::UNDO)} {button(1, "Redo", icons::REDO)}</div> }
}
