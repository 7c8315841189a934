//! The header's ways to another project, and the name of this one.

use leptos::prelude::*;

use super::{Address, Project, SaveStatus, store};
use crate::bridge;
use crate::catalog::{CATALOG, Example, Template};
use crate::state::App;
use crate::ui::{Icon, IconButton, Item, Menu, icons};

#[component]
pub fn ExamplesMenu() -> impl IntoView {
    let app = App::get();
    let card = move |example: &'static Example| {
        view! {
            <button class="item" on:click=move |_| app.navigate(Address::Example(example.id.clone()))>
                <img src=example.thumbnail.as_deref() alt="" />
                <strong>{example.title.as_str()}</strong>
                <small>{example.summary.as_str()}</small>
            </button>
        }
    };
    view! {
        <Menu id="examples" label="Examples">
            <div class="gallery">{CATALOG.examples.iter().map(card).collect_view()}</div>
        </Menu>
    }
}

#[component]
pub fn NewMenu() -> impl IntoView {
    let app = App::get();
    let create =
        move |name: &str, files| app.create_project(Project { name: name.to_owned(), files, ..Project::default() });
    let item = move |template: &'static Template| {
        let choose = move |_| create(&template.title, template.instantiate(|_| false));
        view! { <Item label=&*template.title detail=&*template.summary on:click=choose /> }
    };
    let empty = move |_| create("Untitled", [("CP_Untitled.dsp".into(), "".into())].into());
    view! {
        <Menu id="new" label="New">
            {CATALOG.templates.iter().map(item).collect_view()}
            <hr />
            <Item label="Empty project" on:click=empty />
        </Menu>
    }
}

#[component]
pub fn ProjectsMenu() -> impl IntoView {
    let app = App::get();
    let duplicate = move |_| app.create_project(app.project());
    view! {
        <Menu id="projects" label="Projects">
            <DraftList />
            <hr />
            <Item icon=icons::COPY label="Duplicate this project" on:click=duplicate />
            <Item icon=icons::UPLOAD label="Open a zip or files…" on:click=move |_| app.pick_and_import(false) />
            <Item icon=icons::UPLOAD label="Open a folder…" on:click=move |_| app.pick_and_import(true) />
        </Menu>
    }
}

#[component]
fn DraftList() -> impl IntoView {
    let app = App::get();
    let changed = ArcTrigger::new();
    move || {
        changed.track();
        let row = |(id, summary): (String, store::Summary)| {
            let is_open = app.session.draft.read_value().as_ref().is_some_and(|draft| draft.id == id);
            let (address, changed) = (Address::Draft(id.clone()), changed.clone());
            let delete = move |_| {
                let changed = changed.clone();
                app.delete_draft(id.clone(), move || changed.notify());
            };
            view! {
                <li class:current=is_open>
                    <Item
                        label=summary.name.clone()
                        detail=bridge::format_time(summary.modified)
                        on:click=move |_| app.navigate(address.clone())
                    />
                    <IconButton icon=icons::TRASH label=format!("Delete {}", summary.name) on:click=delete />
                </li>
            }
        };
        match store::list() {
            drafts if drafts.is_empty() => {
                view! { <p class="hint">"What you edit is saved in this browser, and listed here."</p> }.into_any()
            }
            drafts => {
                view! { <ul class="drafts" aria-label="Saved projects">{drafts.into_iter().map(row).collect_view()}</ul> }
                    .into_any()
            }
        }
    }
}

#[component]
pub fn ProjectName() -> impl IntoView {
    let app = App::get();
    let session = app.session;
    let rename = move |event| match event_target_value(&event).trim() {
        "" => session.name.notify(),
        name => {
            session.name.set(name.to_owned());
            app.save();
        }
    };
    let status = Memo::new(move |_| match session.status.get() {
        SaveStatus::Failed => Some((icons::WARNING, "Not saved")),
        _ if session.blob_writes.get() > 0 => Some((icons::MORE, "Saving")),
        SaveStatus::Saved => Some((icons::CHECK, "Saved")),
        SaveStatus::Unedited => None,
    });
    view! {
        <div class="project-name">
            <input aria-label="Project name" maxlength="80" spellcheck="false" prop:value=session.name on:change=rename />
            <span role="status" class:failed=move || session.status.get() == SaveStatus::Failed>
                {move || status.get().map(|(icon, text)| view! { <Icon icon /> {text} })}
            </span>
        </div>
    }
}
