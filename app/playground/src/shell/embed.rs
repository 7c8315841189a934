//! The inside of an embed: code, picture and sliders. It stores nothing.

use leptos::ev;
use leptos::html::A;
use leptos::prelude::*;

use super::Refusal;
use crate::late::{EditorBody, FileTabs, Problems, Sliders};
use crate::projects::Address;
use crate::share::link;
use crate::state::App;
use crate::ui::{Icon, IconButton, icons};
use crate::viewer::Viewer;
use crate::viewport::Viewport;

#[component]
pub fn Embed() -> impl IntoView {
    let (app, viewer) = (App::get(), Viewer::get());
    window_event_listener(ev::blur, move |_| viewer.engage(false));
    let key = move |event: ev::KeyboardEvent| {
        if !matches!(event.key().as_str(), "Tab" | "Shift") {
            viewer.engage(true);
        }
    };
    // The frame's name, unlike its address, cannot be set by a link, so no link can make the page fetch a picture.
    let poster = window().name().ok().and_then(|name| Some(name.strip_prefix("poster:")?.to_owned()));
    view! {
        <Refusal />
        <main
            class="embed"
            class:engaged=*viewer.engaged
            hidden=move || app.projects.refusal().is_some()
            on:pointerdown:capture=move |_| viewer.engage(true)
            on:keydown:capture=key
        >
            <div class="bar">
                <FileTabs />
                <IconButton icon=icons::RESET label="Reset the example" on_click=move || app.projects.reset() />
                <OpenInPlayground />
            </div>
            <div class="desk">
                <EditorBody />
                <Problems />
            </div>
            <div class="output">
                <div class="cell picture">
                    <Viewport />
                    {poster.map(|poster| view! { <img class="poster" loading="lazy" src=poster alt="A still picture of the effect" /> })}
                </div>
                <div class="cell inspectors"><Sliders /></div>
            </div>
        </main>
    }
}

/// Its address is brought up to date with the reader's edits just before it can be used.
#[component]
fn OpenInPlayground() -> impl IntoView {
    let app = App::get();
    let anchor = NodeRef::<A>::new();
    let refresh = move || match (link(app), anchor.get_untracked()) {
        (Ok(link), Some(anchor)) => anchor.set_href(&link),
        (Err(error), _) => app.notices.error(format!("Your edits cannot go with you: {error}.")),
        _ => {}
    };
    view! {
        <a
            node_ref=anchor
            class="button quiet"
            aria-label="Open in playground"
            href=format!("./{}", Address::current().fragment())
            target="_blank"
            on:pointerdown=move |_| refresh()
            on:click=move |_| refresh()
        >
            <span>"Open in playground"</span>
            <Icon icon=icons::EXTERNAL />
        </a>
    }
}
