//! Sections of labelled inputs.

mod color;
mod field;
mod handle;
mod inputs;

use leptos::prelude::*;

pub use field::{Field, Lanes, Numbers, Section, tick};

use crate::state::App;
use crate::ui::{IconButton, icons, is_repeat};
use crate::viewer::Viewer;

/// A memo that passes on every run: fields hold closures, which cannot be compared.
fn derived<T: Send + Sync + 'static>(compute: impl Fn() -> T + Send + Sync + 'static) -> Memo<T> {
    Memo::new_with_compare(move |_| compute(), |_, _| true)
}

/// Sections and fields keep their elements for as long as they keep their names.
pub fn form(sections: impl Fn() -> Vec<Section> + Send + Sync + 'static) -> AnyView {
    form_of(derived(sections))
}

fn form_of(sections: Memo<Vec<Section>>) -> AnyView {
    let titles = move || sections.read().iter().map(|section| section.title.clone()).collect::<Vec<_>>();
    let child = move |title: String| {
        section(derived(move || sections.read().iter().find(|other| other.title == title).cloned().unwrap_or_default()))
    };
    view! { <For each=titles key=String::clone children=child /> }.into_any()
}

fn section(section: Memo<Section>) -> AnyView {
    let app = App::get();
    let (title, folded) = section.with_untracked(|section| (section.title.clone(), section.folded));
    let reveal = move |_| section.get_untracked().source.iter().for_each(|source| app.workspace.reveal(source));
    let has_source = Memo::new(move |_| section.read().source.is_some());
    let labels =
        Memo::new(move |_| section.read().actions.iter().map(|action| action.label.clone()).collect::<Vec<_>>());
    let action = move |(index, label): (usize, String)| {
        let run = move |click| {
            if let Some(action) = section.get_untracked().actions.get(index).filter(|_| !is_repeat(&click)) {
                (action.run)();
            }
        };
        view! { <button on:click=run>{label}</button> }
    };
    let is_open = RwSignal::new(!folded);
    let toggle = move |event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    view! {
        <details class="section" open=!folded aria-label=title.clone() on:toggle=toggle>
            <summary>{title.clone()} <span class="section-note">{move || section.read().note.clone()}</span></summary>
            {fields(derived(move || if is_open.get() { section.get().fields() } else { Vec::new() }))}
            <div class="section-actions">
                {move || has_source.get().then(|| view! { <button on:click=reveal>"Go to source"</button> })}
                {move || labels.get().into_iter().enumerate().map(action).collect_view()}
            </div>
        </details>
    }
    .into_any()
}

/// Fields with no section round them.
pub fn bare_form(list: impl Fn() -> Vec<Field> + Send + Sync + 'static) -> AnyView {
    fields(derived(list))
}

fn fields(fields: Memo<Vec<Field>>) -> AnyView {
    let labels = move || fields.read().iter().map(|field| field.label.clone()).collect::<Vec<_>>();
    let child = move |label: String| {
        // A field that has just gone may be read once more before its row is removed.
        let find = move || fields.read().iter().find(|field| field.label == label).cloned();
        row(derived(move || find().unwrap_or_else(|| Field::text("", "", drop))))
    };
    view! {
        <div class="fields">
            <For each=labels key=String::clone children=child />
        </div>
    }
    .into_any()
}

fn row(field: Memo<Field>) -> AnyView {
    let label = field.read_untracked().label.clone();
    let control = Memo::new(move |_| field.read().control.clone());
    let handle = handle::Handle::new(Viewer::get(), field);
    let inputs = move || inputs::inputs(control.get(), handle);
    let revert = move || field.get_untracked().revert.iter().for_each(|action| (action.run)());
    view! {
        <div class="field" class:changed=move || field.read().revert.is_some() title=move || field.read().hint.clone()>
            <span class="field-label">{label.clone()}</span>
            <div class="field-inputs">{inputs}</div>
            <IconButton icon=icons::RESET label=format!("Revert {label}") class:field-revert=true on_click=revert />
        </div>
    }
    .into_any()
}
