//! The debugger's marks on the canvas: the pinned pixel, a NaN, and history that is behind.

use leptos::prelude::*;
use passlab_renderer::plan::BufferId;

use super::overlays::texel_place;
use crate::ui::{Icon, icons};
use crate::viewer::{Convergence, Request, Viewer};

#[component]
pub fn PinMark() -> impl IntoView {
    let viewer = Viewer::get();
    move || {
        let (pin, size) = (viewer.pin.get()?, viewer.shown_size());
        let shown = viewer.inspected_buffer().unwrap_or(BufferId::SCENE_COLOR);
        // Another buffer of the view's shape shows the same place.
        let is_same_place = shown.present() == pin.buffer || size == pin.view;
        is_same_place
            .then(|| view! { <div class="pin-mark" style=texel_place(viewer, pin.texel_in(size), size)></div> })
    }
}

#[component]
pub fn NonFiniteBadge() -> impl IntoView {
    let viewer = Viewer::get();
    let text = Memo::new(move |_| {
        let found = viewer.seen.non_finite.get().filter(|_| viewer.inspection.read().is_none())?;
        let what = if found.is_nan { "NaN" } else { "Infinity" };
        Some(format!("{what} in {}, from {}", viewer.buffer_label(&found.buffer), viewer.step_label(&found.step)))
    });
    let find = move |_| _ = untrack(|| viewer.pin_non_finite(viewer.seen.non_finite.get()?));
    move || {
        text.get().filter(|_| !viewer.app.embedded).map(|text| {
            view! {
                <button class="badge stale" title="Trace a pixel that has it" on:click=find>
                    <Icon icon=icons::WARNING />
                    {text}
                </button>
            }
        })
    }
}

#[component]
pub fn SettleBadge() -> impl IntoView {
    let viewer = Viewer::get();
    let title = "History has not caught up with the last change. Draw frames with time held until it has";
    move || match viewer.seen.convergence.get() {
        Convergence::Settled => ().into_any(),
        Convergence::Settling => view! {
            <button class="badge" on:click=move |_| viewer.request(Request::StopSettling)>
                <span class="muted">"Settling…"</span>
                " Stop"
            </button>
        }
        .into_any(),
        // An embed that waits for its reader has not been changed.
        Convergence::Behind if !viewer.engaged.get() => ().into_any(),
        Convergence::Behind => view! {
            <button class="badge" title=title on:click=move |_| viewer.move_time(Request::Settle)>
                <span class="muted">"Not converged"</span>
                " Settle"
            </button>
        }
        .into_any(),
    }
}
