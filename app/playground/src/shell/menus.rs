//! The header's ways to another project.

use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::source::Files;

use super::status::EVICTION;
use crate::bridge;
use crate::catalog::{CATALOG, Example, Template};
use crate::documents::Contents;
use crate::files::pick_and_import;
use crate::projects::{Address, Project};
use crate::saving::Listed;
use crate::state::App;
use crate::ui::{IconButton, Item, Menu, icons};

#[component]
pub fn ExamplesMenu() -> impl IntoView {
    let app = App::get();
    let card = move |example: &'static Example| {
        view! {
            <button class="item" on:click=move |_| app.projects.navigate(Address::Example(example.id.clone()))>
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
    let create = move |name: &str, files: Files| {
        app.projects.create(Project::new(Contents {
            name: name.to_owned(),
            files: files.into(),
            ..Contents::default()
        }));
    };
    let item = move |template: &'static Template| {
        let choose = move || create(&template.title, template.instantiate(|_| false));
        view! { <Item label=&*template.title detail=&*template.summary on_click=choose /> }
    };
    let empty = move || create("Untitled", [("CP_Untitled.dsp".into(), "".into())].into());
    view! {
        <Menu id="new" label="New">
            {CATALOG.templates.iter().map(item).collect_view()}
            <hr />
            <Item label="Empty project" on_click=empty />
        </Menu>
    }
}

#[component]
pub fn ProjectsMenu() -> impl IntoView {
    let app = App::get();
    let duplicate = move || app.projects.create(app.projects.project());
    view! {
        <Menu id="projects" label="Projects">
            <SavedList />
            <hr />
            <Show when=move || app.projects.refusal().is_none()>
                <Item icon=icons::COPY label="Duplicate this project" on_click=duplicate />
            </Show>
            <Item icon=icons::UPLOAD label="Open a zip or files…" on_click=move || pick_and_import(app, false) />
            <Item icon=icons::UPLOAD label="Open a folder…" on_click=move || pick_and_import(app, true) />
        </Menu>
    }
}

#[component]
fn SavedList() -> impl IntoView {
    let App { documents, saved, projects, .. } = App::get();
    spawn_local(saved.refresh());
    let listed = Memo::new(move |_| saved.list());
    let row = move |Listed { id, name, modified, failure }| {
        let id = StoredValue::new(id);
        let is_open = move || saved.id_of(&documents.document()).as_ref() == Some(&id.read_value());
        let detail = if failure.is_some() { "Not saved".to_owned() } else { bridge::format_time(modified) };
        view! {
            <li class:current=is_open>
                <Item label=name.clone() detail on_click=move || projects.navigate(Address::Saved(id.get_value())) />
                <IconButton icon=icons::TRASH removes=true label=format!("Delete {name}") on_click=move || projects.delete(id.get_value()) />
            </li>
        }
    };
    let deleted_row = move |(id, name): (String, String)| {
        let id = StoredValue::new(id);
        let (restore, erase) = (format!("Restore {name}"), format!("Erase {name} for good"));
        view! {
            <li>
                <span class="muted">{name}</span>
                <IconButton icon=icons::UNDO removes=true label=restore on_click=move || spawn_local(saved.restore(id.get_value())) />
                <IconButton icon=icons::CLOSE removes=true label=erase on_click=move || spawn_local(saved.delete_for_good(id.get_value())) />
            </li>
        }
    };
    let hint = move || match saved.is_persistent() {
        _ if listed.read().is_empty() => "What you edit is saved in this browser, and listed here.",
        Some(true) => "This browser keeps saved projects until you clear the site's data.",
        _ => EVICTION,
    };
    view! {
        <ul class="drafts" aria-label="Saved projects">
            <For each=move || listed.get() key=|it| (it.id.clone(), it.name.clone(), it.failure.is_some()) children=row />
        </ul>
        <p class="hint">{hint}</p>
        <Show when=move || !saved.deleted().is_empty()>
            <hr />
            <p class="hint">"Deleted, and kept for a week unless storage runs out:"</p>
            <ul class="drafts deleted" aria-label="Deleted projects">
                <For each=move || saved.deleted() key=|(id, _)| id.clone() children=deleted_row />
            </ul>
        </Show>
    }
}
