//! The bar under the canvas: time, Unreal's conditions, and what is shown.

use leptos::ev::Event;
use leptos::prelude::*;
use passlab_model::Word;
use passlab_model::scene::Condition;
use passlab_renderer::plan::BufferId;

use super::camera_menu::CameraMenu;
use crate::ui::{IconButton, Item, Menu, dropdown, icons};
use crate::viewer::{LATEST_TIME, Request, Tab, Viewer, condition_label};

/// How many seconds the scrubber spans. It moves on as time passes its end.
const SCRUB_SPAN: f64 = 20.0;
const RESOLUTIONS: [f32; 4] = [1.0, 0.75, 0.5, 0.25];

#[component]
pub fn Transport() -> impl IntoView {
    let viewer = Viewer::get();
    let (playing, embedded) = (viewer.playing, viewer.app.embedded);
    let icon = Signal::derive(move || if playing.get() { icons::PAUSE } else { icons::PLAY });
    let label = Signal::derive(move || if playing.get() { "Pause" } else { "Play" }.to_owned());
    let reset = view! {
        <IconButton
            icon=icons::CAMERA
            label="Reset the camera"
            prop:disabled=move || viewer.camera.read().is_none()
            on_click=move || viewer.reset_camera()
        />
    };
    view! {
        <div class="bar transport" role="group" aria-label="Playback and view">
            <IconButton icon=icons::TO_START label="Restart" on_click=move || viewer.request(Request::Restart(0.0)) />
            {(!embedded).then(|| view! {
                <IconButton icon=icons::STEP_BACK label="Step back" on_click=move || viewer.move_time(Request::StepBack) />
            })}
            <IconButton icon label on_click=move || viewer.play(!playing.get_untracked()) />
            <IconButton icon=icons::STEP label="Step one frame" on_click=move || viewer.move_time(Request::Step) />
            {(!embedded).then(|| view! { <Clock /> })}
            {move || viewer.offers_conditions.get().then(|| view! { <ConditionSwitches /> })}
            <span class="transport-view">
                {if embedded { reset.into_any() } else { view! { <CameraMenu /> }.into_any() }}
                <IconButton
                    icon=icons::WIPE
                    label="Compare with and without the pipeline"
                    attr:aria-pressed=move || viewer.is_wiping().to_string()
                    prop:disabled=move || !viewer.can_wipe()
                    on_click=move || viewer.toggle_wipe()
                />
                {(!embedded).then(|| view! { <DebugMenu /> })}
                <ViewSwitch />
                {(!embedded).then(|| view! { <Resolution /> })}
            </span>
        </div>
    }
}

#[component]
fn DebugMenu() -> impl IntoView {
    let viewer = Viewer::get();
    let item = |label: &str, detail: &str, run: Box<dyn Fn() + Send + Sync>| {
        view! { <Item label=label.to_owned() detail=detail.to_owned() on_click=Callback::new(move |()| run()) /> }
    };
    view! {
        <Menu id="debug" label="Debug" icon=icons::BUG>
            {item("Trace a pixel", "Or Alt+click the picture", Box::new(move || viewer.show_tab(Tab::Trace)))}
            {item("Pin this version", "Go on editing, and compare the two", Box::new(move || viewer.pin_version()))}
            {item("Settle", "Let history converge, with time held", Box::new(move || viewer.move_time(Request::Settle)))}
            {item("Clear history", "Without moving time", Box::new(move || viewer.request(Request::ClearHistory)))}
            {item("Step with the camera", "Repeat its last move, as motion", Box::new(move || viewer.step_with_camera()))}
        </Menu>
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
    let [dragging, typing, focused] = [false; 3].map(RwSignal::new);
    let position = held_while(move || dragging.get(), move || time.get());
    // Each new text would end the selection.
    let is_in_use = move || typing.get() || (focused.get() && viewer.playing.get());
    let text = held_while(is_in_use, move || format!("{:.*}", if viewer.playing.get() { 1 } else { 3 }, time.get()));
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
            prop:value=text
            on:pointerdown=move |_| viewer.play(false)
            on:beforeinput=move |_| {
                typing.set(true);
                viewer.play(false);
            }
            on:change=move |event| {
                typing.set(false);
                seek(event);
            }
            on:focus=move |_| focused.set(true)
            on:blur=move |_| {
                typing.set(false);
                focused.set(false);
            }
        />
    }
}

/// Freezes an input's value while the user edits it, so that a frame which arrives late does not overwrite it.
fn held_while<T: Clone + PartialEq + Send + Sync + 'static>(
    in_use: impl Fn() -> bool + Send + Sync + 'static,
    value: impl Fn() -> T + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new(move |before: Option<&T>| match before {
        Some(before) if in_use() => before.clone(),
        _ => value(),
    })
}

#[component]
fn ConditionSwitches() -> impl IntoView {
    let viewer = Viewer::get();
    let switch = move |&condition: &Condition| {
        let is_in_scene = Memo::new(move |_| viewer.scene_has(condition));
        let is_on = move || is_in_scene.get() || viewer.conditions.read().contains(&condition);
        let title = move || {
            let note = if is_in_scene.get() { "scene.toml has it on." } else { "A sound pipeline looks the same." };
            format!("{condition}: {} {note}", condition.doc())
        };
        let flip = move |_| {
            if !is_in_scene.get_untracked() {
                viewer.switch_condition(condition, !untrack(is_on));
            }
        };
        view! {
            <button
                class="quiet"
                data-condition=condition.name()
                title=title
                aria-pressed=move || is_on().to_string()
                aria-disabled=move || is_in_scene.get().then_some("true")
                on:click=flip
            >
                {condition_label(condition)}
            </button>
        }
    };
    view! {
        <span class="conditions" role="group" aria-label="Unreal's conditions">
            {Condition::ALL.iter().map(switch).collect_view()}
        </span>
    }
}

#[component]
fn ViewSwitch() -> impl IntoView {
    let viewer = Viewer::get();
    let options = move || {
        let listed = viewer.viewable_buffers();
        let unlisted = viewer.inspected_buffer().filter(|buffer| !listed.contains(buffer));
        let buffers = unlisted.into_iter().chain(listed).map(|id| (Some(id.clone()), viewer.buffer_label(&id)));
        std::iter::once((None, "Final".to_owned())).chain(buffers).collect()
    };
    let choose = move |buffer: Option<BufferId>| match buffer {
        Some(buffer) => viewer.inspect(buffer, None),
        None => viewer.show_picture(),
    };
    dropdown("View", options, move || viewer.inspected_buffer(), choose)
}

#[component]
fn Resolution() -> impl IntoView {
    let viewer = Viewer::get();
    let percent = |scale: f32| format!("{:.0}%", scale * 100.0);
    let options = move || {
        let automatic = match (viewer.resolution.get(), viewer.seen.scale.get()) {
            (None, scale) if 0.0 < scale && scale < 1.0 => format!("Auto {}", percent(scale)),
            _ => "Auto".to_owned(),
        };
        std::iter::once((None, automatic)).chain(RESOLUTIONS.map(|scale| (Some(scale), percent(scale)))).collect()
    };
    dropdown("Resolution", options, move || viewer.resolution.get(), move |scale| viewer.choose_resolution(scale))
}
