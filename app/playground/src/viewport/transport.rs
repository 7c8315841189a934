//! The bar under the canvas: time, and what is shown.

use leptos::ev::Event;
use leptos::prelude::*;
use passlab_renderer::plan::BufferId;

use super::saved::LATEST_TIME;
use super::viewer::{Request, Viewer};
use crate::ui::{IconButton, icons};

/// How many seconds the scrubber spans. It moves on as time passes its end.
const SCRUB_SPAN: f64 = 20.0;
const RESOLUTIONS: [f32; 4] = [1.0, 0.75, 0.5, 0.25];

#[component]
pub fn Transport() -> impl IntoView {
    let viewer = Viewer::get();
    let (playing, embedded) = (viewer.playing, viewer.app.embedded);
    let icon = Signal::derive(move || if playing.get() { icons::PAUSE } else { icons::PLAY });
    let label = Signal::derive(move || if playing.get() { "Pause" } else { "Play" }.to_owned());
    let wiping = move || viewer.wipe.get() && viewer.can_wipe();
    view! {
        <div class="bar transport" role="group" aria-label="Playback and view">
            <IconButton icon=icons::TO_START label="Restart" on:click=move |_| viewer.request(Request::Restart(0.0)) />
            <IconButton icon label on:click=move |_| viewer.play(!playing.get_untracked()) />
            <IconButton icon=icons::STEP label="Step one frame" on:click=move |_| viewer.step() />
            {(!embedded).then(|| view! { <Clock /> })}
            <span class="transport-view">
                <IconButton
                    icon=icons::CAMERA
                    label="Reset the camera"
                    prop:disabled=move || viewer.camera.read().is_none()
                    on:click=move |_| viewer.camera.set(None)
                />
                <IconButton
                    icon=icons::WIPE
                    label="Compare with and without the pipeline"
                    attr:aria-pressed=move || wiping().to_string()
                    prop:disabled=move || !viewer.can_wipe()
                    on:click=move |_| viewer.wipe.update(|wipe| *wipe = !*wipe)
                />
                <ViewSwitch />
                {(!embedded).then(|| view! { <Resolution /> })}
            </span>
        </div>
    }
}

#[component]
fn Clock() -> impl IntoView {
    let viewer = Viewer::get();
    let time = viewer.seen.time;
    let start = Memo::new(move |_| (time.get() / SCRUB_SPAN).floor() * SCRUB_SPAN);
    let seek = move |event: Event| {
        viewer.play(false);
        if let Ok(time) = event_target_value(&event).parse::<f64>() {
            viewer.request(Request::Seek(time.clamp(0.0, LATEST_TIME)));
        }
    };
    // The slider keeps to the hand that drags it, and not to frames that arrive late.
    let dragging = RwSignal::new(false);
    let position = Memo::new(move |before: Option<&f64>| match before {
        Some(before) if dragging.get() => *before,
        _ => time.get(),
    });
    view! {
        <input
            type="range"
            class="scrubber"
            aria-label="Scrub time"
            step="0.01"
            min=start
            max=move || start.get() + SCRUB_SPAN - 0.01
            prop:value=position
            on:input=seek
            on:pointerdown=move |_| dragging.set(true)
            on:pointerup=move |_| dragging.set(false)
            on:pointercancel=move |_| dragging.set(false)
        />
        <input
            type="number"
            class="clock"
            aria-label="Time in seconds"
            title="Time in seconds"
            step="any"
            prop:value=move || format!("{:.3}", time.get())
            on:pointerdown=move |_| viewer.play(false)
            on:beforeinput=move |_| viewer.play(false)
            on:change=seek
        />
    }
}

#[component]
fn ViewSwitch() -> impl IntoView {
    let viewer = Viewer::get();
    let inspected = Memo::new(move |_| viewer.inspected_buffer());
    let buffers = Memo::new(move |_| {
        let mut buffers = viewer.buffers();
        let unlisted = inspected.get().filter(|buffer| !buffers.contains(buffer));
        buffers.splice(..0, unlisted);
        buffers
    });
    let choose = move |event: Event| {
        let index = event_target::<web_sys::HtmlSelectElement>(&event).selected_index() as usize;
        match index.checked_sub(1).and_then(|index| buffers.get_untracked().get(index).cloned()) {
            Some(buffer) => viewer.inspect(buffer, None),
            None => viewer.inspection.set(None),
        }
    };
    let option = move |buffer: BufferId| {
        let label = viewer.buffer_label(&buffer);
        view! { <option prop:selected=move || inspected.read().as_ref() == Some(&buffer)>{label}</option> }
    };
    view! {
        <select aria-label="View" title="What the viewport shows" on:change=choose>
            <option prop:selected=move || inspected.read().is_none()>"Final"</option>
            {move || buffers.get().into_iter().map(option).collect_view()}
        </select>
    }
}

#[component]
fn Resolution() -> impl IntoView {
    let viewer = Viewer::get();
    let percent = |scale: f32| format!("{:.0}%", scale * 100.0);
    let automatic = move || match (viewer.resolution.get(), viewer.seen.scale.get()) {
        (None, scale) if 0.0 < scale && scale < 1.0 => format!("Auto {}", percent(scale)),
        _ => "Auto".to_owned(),
    };
    view! {
        <select
            aria-label="Resolution"
            title="Resolution. Auto lowers it when frames are slow."
            on:change=move |event| viewer.resolution.set(event_target_value(&event).parse().ok())
        >
            <option value="auto">{automatic}</option>
            {RESOLUTIONS.map(|scale| view! { <option value=scale>{percent(scale)}</option> })}
        </select>
    }
}
