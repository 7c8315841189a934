//! The inside of an embed: code, picture and sliders. It stores nothing.

use leptos::ev;
use leptos::html::A;
use leptos::prelude::*;
use wasm_bindgen::prelude::{Closure, JsValue};

use super::Refusal;
use crate::late::{EditorBody, FileTabs, Problems, Sliders, Slot, fill, nothing};
use crate::projects::{Address, Project};
use crate::share::link;
use crate::state::App;
use crate::ui::{Icon, IconButton, icons};
use crate::viewer::Viewer;
use crate::viewport::Viewport;
use crate::{bridge, embedding};

#[component]
pub fn Embed() -> impl IntoView {
    let (app, viewer) = (App::get(), Viewer::get());
    window_event_listener(ev::blur, move |_| viewer.engage(false));
    Effect::new(move || {
        if !viewer.is_on_screen() {
            viewer.engage(false);
        }
    });
    // A finger may be starting to scroll the page, so it takes a tap to engage, and until then it moves nothing.
    let press = move |event: ev::PointerEvent| match event.pointer_type().as_str() {
        "mouse" => viewer.engage(true),
        _ if !viewer.engaged.get_untracked() && event_target::<web_sys::Element>(&event).tag_name() == "CANVAS" => {
            event.stop_propagation()
        }
        _ => {}
    };
    keep_edits_in_element(app);
    Effect::new(move || {
        app.documents.document();
        let paths = untrack(|| app.documents.paths());
        if let Some(path) = embedding::unknown_file(&paths).filter(|_| !paths.is_empty()) {
            app.notices.error(format!("This example has no file named {path}."));
        }
    });
    let key = move |event: ev::KeyboardEvent| {
        if !matches!(event.key().as_str(), "Tab" | "Shift") {
            viewer.engage(true);
        }
    };
    // The frame's name, unlike its address, cannot be set by a link, so no link can make the page fetch a picture.
    let poster = window().name().ok().and_then(|name| Some(name.strip_prefix("poster:")?.to_owned()));
    let remove = |event: ev::ErrorEvent| event_target::<web_sys::Element>(&event).remove();
    view! {
        <Refusal />
        <main
            class="embed"
            class:engaged=*viewer.engaged
            hidden=move || app.projects.refusal().is_some()
            data-layout=move || embedding::layout(&app.documents.paths())
            on:pointerdown:capture=press
            on:click:capture=move |_| viewer.engage(true)
            on:keydown:capture=key
        >
            <div class="bar">
                <FileTabs />
                <IconButton icon=icons::RESET label="Reset the example" on_click=move || app.projects.reset() />
                {fill(Slot::OpenInPlayground, nothing)}
            </div>
            <div class="desk">
                {embedding::may_show_code().then(|| view! { <EditorBody /> })}
                <Problems />
            </div>
            <div class="output">
                <div class="cell picture">
                    <Viewport />
                    {poster.map(|poster| view! { <img class="poster" loading="lazy" src=poster alt="A still picture of the effect" on:error=remove /> })}
                </div>
                <div class="cell inspectors"><Sliders /></div>
            </div>
        </main>
    }
}

/// A frame loads again when its element moves, so the element holds what the reader has done.
fn keep_edits_in_element(app: App) {
    app.documents.listen(|_| bridge::report_to_element());
    let snapshot = move || {
        let mut project = app.projects.project();
        project.contents.blobs = Default::default();
        bridge::to_js(&project.into_link())
    };
    let resume = move |link, with_view| {
        if let Ok(link) = bridge::from_js(&link) {
            app.projects.resume(Project::from_link(link, &mut Vec::new()), with_view);
        }
    };
    Effect::new(move || {
        let is_open = app.documents.document().contents().paths().next().is_some();
        // A saved project is the reader's own, and no business of the page round the frame.
        if is_open && !matches!(Address::current(), Address::Saved(_)) {
            let snapshot = Closure::<dyn Fn() -> JsValue>::new(snapshot).into_js_value();
            bridge::greet_element(snapshot, Closure::<dyn Fn(JsValue, bool)>::new(resume).into_js_value());
        }
    });
}

/// Its address is brought up to date with the reader's edits just before it can be used.
#[component]
pub fn OpenInPlayground() -> impl IntoView {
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
