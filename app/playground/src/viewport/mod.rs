//! The running picture, with the tools that look into it.

mod advice;
mod arrival;
mod camera_menu;
mod canvas;
mod debug_marks;
mod engine;
mod flight;
mod input;
mod inspect_bar;
mod overlays;
mod pace;
mod transport;
mod versions;

use glam::Vec2;
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;

use crate::late::{Slot, fill, nothing};
use crate::viewer::{Status, Tab, Viewer};
pub use engine::{animation_frame, install_tools};
use input::Input;
pub use transport::Transport;

const KEYS: &str = "Arrows orbit, Shift and arrows pan, plus and minus zoom, Home resets. Space plays and pauses, full \
                    stop steps and comma steps back. Enter selects the object in the middle, or under Trace pins its pixel. \
                    F frames the selection, or else the scene. A digit goes to a bookmark, and with Shift sets it.";

#[component]
pub fn Viewport() -> impl IntoView {
    let viewer = Viewer::get();
    let has_gpu = Memo::new(move |_| !matches!(*viewer.seen.status.read(), Status::NoWebGpu(_)));
    let transport =
        move || has_gpu.get().then(|| fill(Slot::Transport, || view! { <div class="bar transport"></div> }.into_any()));
    view! {
        <div class="viewport">
            <div class="stage">
                <Canvas />
                {fill(Slot::StageTools, nothing)}
                <arrival::Arrival />
            </div>
            {transport}
        </div>
    }
}

/// All that lies over the canvas.
#[component]
pub fn StageTools() -> impl IntoView {
    view! {
        <overlays::Divider />
        <overlays::TexelMark />
        <overlays::SelectionMark />
        <debug_marks::PinMark />
        <overlays::EmptyState />
        <div class="stage-top">
            <inspect_bar::InspectBar />
            <versions::VersionBar />
            <overlays::Badges />
        </div>
        <div class="stage-bottom">
            <overlays::Readout />
            <advice::Advice />
        </div>
    }
}

#[component]
fn Canvas() -> impl IntoView {
    let viewer = Viewer::get();
    let (app, seen, input) = (viewer.app, viewer.seen, Input::new(viewer));
    let element = NodeRef::<leptos::html::Canvas>::new();
    element.on_load(move |canvas| {
        let resized = Closure::<dyn Fn(f32, f32)>::new(move |width, height| viewer.resize(Vec2::new(width, height)));
        canvas::observe_size(&canvas, resized.into_js_value());
        if let Some((requests, reporter)) = viewer.connect() {
            leptos::task::spawn_local(engine::run(viewer, reporter, canvas, requests));
        }
    });
    let busy =
        move || seen.busy.get() || app.compiler.is_busy() || app.edits.under_way() > 0 || !app.late.is_whole.get();
    view! {
        <canvas
            node_ref=element
            role="application"
            tabindex="0"
            aria-label="Viewport"
            aria-description=KEYS
            class:engaged=*viewer.engaged
            class:inspecting=move || viewer.inspection.read().is_some() || viewer.tab.get() == Tab::Trace
            class:letterboxed=move || viewer.is_letterboxed()
            data-frame=*seen.frame
            data-busy=move || busy().to_string()
            on:pointerdown=move |event| input.press(event)
            on:pointermove=move |event| input.move_pointer(event)
            on:pointerup=move |event| input.release(event)
            on:pointercancel=move |event| input.release(event)
            on:pointerleave=move |event| input.leave(event)
            on:wheel=move |event| input.wheel(event)
            on:keydown=move |event| input.key(event)
            on:keyup=move |event| input.release_key(event)
            on:blur=move |_| input.lose_focus()
            on:contextmenu=|event| event.prevent_default()
        ></canvas>
    }
}
