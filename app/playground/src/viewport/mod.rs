//! The running picture, with the tools that look into it.

mod advice;
mod canvas;
mod edits;
mod engine;
mod follow;
mod input;
mod inspect_bar;
mod inspection;
mod lens;
mod orbit;
mod overlays;
mod pace;
mod saved;
mod transport;
mod tuning;
mod viewer;

use futures::channel::mpsc::{self, UnboundedReceiver};
use glam::Vec2;
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;

pub use advice::add_missing;
pub use canvas::put_pixels;
pub use edits::{Change, SCENE_FILE};
pub use inspection::{Kind, rounded};
pub use tuning::convert;
pub use viewer::{Request, THUMBNAIL_SIZE, Tab, Viewer};

use crate::state::App;
use input::Input;
use viewer::{Status, publish};

const KEYS: &str = "Arrows orbit, Shift and arrows pan, plus and minus zoom, Home resets. Space plays and pauses, full \
                    stop steps, and Enter selects the object in the middle.";

/// The engine's end of the requests, until there is a canvas to start it on.
#[derive(Clone, Copy)]
struct Inbox(StoredValue<Option<UnboundedReceiver<Request>>>);

/// Sets up what [`Viewport`] and the panels share. Call it once, above them.
pub fn provide() {
    let (sender, receiver) = mpsc::unbounded();
    let viewer = Viewer::new(App::get(), sender);
    provide_context(viewer);
    provide_context(Inbox(StoredValue::new(Some(receiver))));
    viewer.app.view_snapshot.set_value(Box::new(move || untrack(|| saved::snapshot(viewer))));
    follow::start(viewer);
}

#[component]
pub fn Viewport() -> impl IntoView {
    let viewer = Viewer::get();
    let has_gpu = move || !matches!(*viewer.seen.status.read(), Status::NoWebGpu(_));
    view! {
        <div class="viewport">
            <div class="stage">
                <Canvas />
                <overlays::Divider />
                <overlays::TexelMark />
                <overlays::Absence />
                <div class="stage-top">
                    <inspect_bar::InspectBar />
                    <overlays::Badges />
                </div>
                <div class="stage-bottom">
                    <overlays::Readout />
                    <advice::Advice />
                </div>
            </div>
            <Show when=has_gpu>
                <transport::Transport />
            </Show>
        </div>
    }
}

#[component]
fn Canvas() -> impl IntoView {
    let (viewer, Inbox(inbox)) = (Viewer::get(), expect_context());
    let (app, seen, input) = (viewer.app, viewer.seen, Input::new(viewer));
    let element = NodeRef::<leptos::html::Canvas>::new();
    element.on_load(move |canvas| {
        let resized =
            Closure::<dyn Fn(f32, f32)>::new(move |width, height| publish(viewer.size, Vec2::new(width, height)));
        canvas::observe_size(&canvas, resized.into_js_value());
        if let Some(requests) = inbox.write_value().take() {
            leptos::task::spawn_local(engine::run(viewer, canvas, requests));
        }
    });
    let busy = move || seen.busy.get() || app.compiler.busy.get() || viewer.edits_under_way.get() > 0;
    view! {
        <canvas
            node_ref=element
            role="application"
            tabindex="0"
            aria-label="Viewport"
            aria-description=KEYS
            class:engaged=app.engaged
            class:inspecting=move || viewer.inspection.read().is_some()
            data-frame=seen.frame
            data-busy=move || busy().to_string()
            on:pointerdown=move |event| input.press(event)
            on:pointermove=move |event| input.travel(event)
            on:pointerup=move |event| input.release(event)
            on:pointercancel=move |event| input.release(event)
            on:pointerleave=move |event| input.leave(event)
            on:wheel=move |event| input.wheel(event)
            on:keydown=move |event| input.key(event)
            on:contextmenu=|event| event.prevent_default()
        ></canvas>
    }
}
