//! The two layouts: the whole playground, and the inside of an embed.

mod embed;
mod header;
mod menus;
mod parts;
mod playground;
mod status;

use leptos::prelude::*;
use wasm_bindgen::prelude::Closure;

use crate::bridge;
use crate::notices::{Notice, NoticeStack, Topic};
use crate::projects::{Address, has_switch, site_address};
use crate::state::App;
use crate::ui::Prose;
use crate::viewer::Viewer;

#[component]
pub fn Page() -> impl IntoView {
    let app = App::new(has_switch("embed"));
    provide_context(app);
    let viewer = Viewer::provide(app);
    leptos::task::spawn_local(parts::load(viewer, Owner::current().unwrap_or_default()));
    app.projects.start(viewer);
    if !app.embedded {
        status::guard_unsaved_work(app);
    }
    let download_failed = move |message: Option<String>| match message {
        Some(message) => app.notices.show(Notice::error(message).on(Topic::Download)),
        None => app.notices.withdraw(Topic::Download),
    };
    bridge::watch_failures(Closure::<dyn Fn(Option<String>)>::new(download_failed).into_js_value());
    let undo_keys = move |is_redo, in_editor| if is_redo { app.documents.redo() } else { app.edits.undo(in_editor) };
    bridge::watch_undo_keys(Closure::<dyn Fn(bool, bool)>::new(undo_keys).into_js_value());
    Effect::new(move || {
        document().set_title(&match &*app.documents.name() {
            "" => "Passlab".to_owned(),
            name => format!("{name} · Passlab"),
        })
    });
    let layout = match app.embedded {
        true => view! { <embed::Embed /> }.into_any(),
        false => view! { <playground::Playground /> }.into_any(),
    };
    view! { {layout} <NoticeStack notices=app.notices /> }
}

/// Stands in for a project that could not be opened.
#[component]
fn Refusal() -> impl IntoView {
    let app = App::get();
    move || {
        let way_on = match app.embedded {
            true => {
                view! { <a class="button" href=site_address() target="_blank">"Go to the playground"</a> }.into_any()
            }
            false => {
                view! { <button on:click=move |_| app.projects.navigate(Address::Home)>"Go to the playground"</button> }
                    .into_any()
            }
        };
        app.projects.refusal().map(|reason| {
            view! {
                <main class="refusal">
                    <h2>"Nothing was opened"</h2>
                    <p class="sentence" role="alert"><Prose text=reason /> "."</p>
                    {way_on}
                </main>
            }
        })
    }
}
