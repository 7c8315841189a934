//! The handle between two panes.

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;
use web_sys::Element;

const KEY_STEP: f64 = 2.0;

/// The side of the splitter's parent that the sized pane lies along.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Left,
    Right,
    Bottom,
}

/// Sets `percent` to the pane's share of the splitter's parent. A double click puts back the first value.
#[component]
pub fn Splitter(label: &'static str, edge: Edge, percent: RwSignal<f64>, min: f64, max: f64) -> impl IntoView {
    let initial = percent.get_untracked();
    let set = move |value: f64| percent.set(value.clamp(min, max));
    let grab = |event: PointerEvent| {
        event.prevent_default();
        _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
    };
    let drag = move |event: PointerEvent| {
        let handle = event_target::<Element>(&event);
        if let Some(parent) = handle.parent_element().filter(|_| handle.has_pointer_capture(event.pointer_id())) {
            let (distance, whole) = match edge {
                Edge::Left => (event.offset_x(), parent.client_width()),
                Edge::Right => (-event.offset_x(), parent.client_width()),
                Edge::Bottom => (-event.offset_y(), parent.client_height()),
            };
            set(percent.get_untracked() + 100.0 * f64::from(distance) / f64::from(whole));
        }
    };
    let key = move |event: KeyboardEvent| {
        let step = match (edge, event.key().as_str()) {
            (Edge::Left, "ArrowRight") | (Edge::Right, "ArrowLeft") | (Edge::Bottom, "ArrowUp") => KEY_STEP,
            (Edge::Left, "ArrowLeft") | (Edge::Right, "ArrowRight") | (Edge::Bottom, "ArrowDown") => -KEY_STEP,
            _ => return,
        };
        event.prevent_default();
        set(percent.get_untracked() + step);
    };
    view! {
        <div
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label=label
            aria-orientation=if edge == Edge::Bottom { "horizontal" } else { "vertical" }
            aria-valuemin=min
            aria-valuemax=max
            aria-valuenow=move || percent.get().round()
            on:pointerdown=grab
            on:pointermove=drag
            on:keydown=key
            on:dblclick=move |_| set(initial)
        ></div>
    }
}
