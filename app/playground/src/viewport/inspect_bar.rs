//! The tools for an inspected buffer. They float over the canvas, because a change of its size would drop history.

use glam::Vec2;
use leptos::prelude::*;
use passlab_model::watch::Turn;
use passlab_renderer::plan::{BufferId, StepId};

use crate::ui::{IconButton, NumberInput, dropdown, icons};
use crate::viewer::inspection::{Kind, Style};
use crate::viewer::{Request, Viewer};

#[component]
pub fn InspectBar() -> impl IntoView {
    let viewer = Viewer::get();
    let buffer = Memo::new(move |_| viewer.inspected_buffer());
    let kind = Memo::new(move |_| viewer.seen.shown.get().map(|shown| shown.kind));
    let shown_kind = Memo::new(move |_| kind.get().map(|kind| viewer.style().shown_kind(kind)));
    let title = move || match buffer.get() {
        Some(BufferId::WATCH) => viewer.watched_text(),
        other => other.map(|buffer| viewer.buffer_label(&buffer)),
    };
    let of_kind = move || match shown_kind.get() {
        Some(Kind::Plain | Kind::LinearColor) => view! { <Channels /> <Range /> }.into_any(),
        Some(Kind::Depth) => view! { <Range /> }.into_any(),
        Some(Kind::Motion) => view! { <Range /> <MotionSwitches /> }.into_any(),
        Some(Kind::Stencil) | None => ().into_any(),
    };
    let raw = move || {
        let title = "Show the values as they are stored";
        kind.get().is_some_and(Kind::is_encoded).then(|| switch("Raw", title, |style| &mut style.raw))
    };
    let close = move || viewer.show_picture();
    view! {
        <Show when=move || buffer.read().is_some()>
            <div class="inspect-bar floating" role="group" aria-label="Inspected buffer">
                <strong title=title>{title}</strong>
                <Moment />
                <Show when=move || buffer.get() == Some(BufferId::WATCH)><WatchChoices /></Show>
                {of_kind}
                {raw}
                <Zoom />
                <IconButton icon=icons::CLOSE label="Back to the picture" on_click=close />
            </div>
        </Show>
    }
}

pub fn toggle(label: &'static str, title: &'static str, on: Signal<bool>, flip: Callback<()>) -> AnyView {
    view! {
        <button class="quiet" title=title aria-pressed=move || on.get().to_string() on:click=move |_| flip.run(())>
            {label}
        </button>
    }
    .into_any()
}

fn switch(label: &'static str, title: &'static str, flag: fn(&mut Style) -> &mut bool) -> AnyView {
    let viewer = Viewer::get();
    let flip = Callback::new(move |()| viewer.restyle(|style| *flag(style) ^= true));
    toggle(label, title, Signal::derive(move || *flag(&mut viewer.style())), flip)
}

/// After which step the buffer is taken.
#[component]
fn Moment() -> impl IntoView {
    let viewer = Viewer::get();
    let chosen = move || viewer.inspection.get().and_then(|inspection| inspection.capture.after);
    let options = move || {
        let (word, mut moments): (_, Vec<_>) = if viewer.inspected_buffer() == Some(BufferId::WATCH) {
            ("in", viewer.watched_passes().into_iter().map(Some).collect())
        } else {
            let plan = viewer.seen.plan.get();
            let steps =
                plan.steps.iter().filter(|step| step.skipped.is_none() || matches!(step.id, StepId::Pass { .. }));
            ("after", steps.map(|step| Some(step.id.clone())).chain([None]).collect())
        };
        moments.extend(Some(chosen()).filter(|chosen| !moments.contains(chosen)));
        let text = |step: &StepId| format!("{word} {}", viewer.step_label(step));
        moments.iter().map(|moment| (moment.clone(), moment.as_ref().map_or("at the end".to_owned(), text))).collect()
    };
    let choose = move |after| {
        if let Some(buffer) = untrack(|| viewer.inspected_buffer()) {
            viewer.inspect(buffer, after);
        }
    };
    dropdown("Moment in the frame", options, chosen, choose)
}

/// Which turn of a loop, and which row of a matrix.
#[component]
fn WatchChoices() -> impl IntoView {
    let viewer = Viewer::get();
    let workspace = viewer.app.workspace;
    let turn = move || workspace.watch_choice().turn;
    let number = Memo::new(move |_| if let Turn::Nth(number) = turn() { Some(number) } else { None });
    let is_in_loop =
        Memo::new(move |_| viewer.watched_value().is_some_and(|it| it.is_in_loop) || turn() != Turn::default());
    let rows = Memo::new(move |_| viewer.watched_value().map_or(1, |it| it.rows));
    let turns = move || {
        let options = move || {
            let nth = Turn::Nth(number.get().unwrap_or(0));
            let named = [
                (Turn::FirstNonFinite, "first NaN, else last turn"),
                (Turn::First, "first turn"),
                (Turn::Last, "last turn"),
                (nth, "turn"),
            ];
            named.map(|(turn, text)| (turn, text.to_owned())).into()
        };
        dropdown("Turn of the loop", options, turn, move |turn| workspace.choose_watched(|it| it.turn = turn))
    };
    let set = Callback::new(move |number: f64| workspace.choose_watched(|it| it.turn = Turn::Nth(number as u32)));
    let row_list = move || {
        let options = move || (0..rows.get()).map(|row| (row, format!("row {row}"))).collect();
        let chosen = move || workspace.watch_choice().row.min(rows.get() - 1);
        dropdown("Row of the matrix", options, chosen, move |row| workspace.choose_watched(|it| it.row = row))
    };
    view! {
        {move || is_in_loop.get().then(turns)}
        <Show when=move || number.read().is_some()>
            <NumberInput label="Turn" value=Signal::derive(move || number.get().unwrap_or(0).into()) set />
        </Show>
        {move || (rows.get() > 1).then(row_list)}
    }
}

#[component]
fn Channels() -> impl IntoView {
    let viewer = Viewer::get();
    let count = Memo::new(move |_| viewer.seen.shown.get().map_or(0, |shown| usize::from(shown.channels)));
    let shown = move || viewer.color_mapping().map_or([false; 4], |mapping| mapping.channels);
    let button = move |channel: usize| {
        let choose = Callback::new(move |()| {
            let channels = after_click(untrack(shown), channel);
            viewer.restyle(|style| style.channels = Some(channels));
        });
        let title = "Show this channel alone, or add it to one that is alone";
        toggle(["R", "G", "B", "A"][channel], title, Signal::derive(move || shown()[channel]), choose)
    };
    let button_count = move || if count.get() > 1 { count.get() } else { 0 };
    let gamma = move || viewer.color_mapping().is_some_and(|mapping| mapping.gamma);
    let flip_gamma = Callback::new(move |()| {
        let gamma = !untrack(gamma);
        viewer.restyle(|style| style.gamma = Some(gamma));
    });
    view! {
        <span class="channels">{move || (0..button_count()).map(button).collect_view()}</span>
        {toggle("sRGB", "Encode linear values for the screen", Signal::derive(gamma), flip_gamma)}
    }
}

/// Returns the channels to show after a click. A channel that is shown with others becomes the only one, a channel that
/// is alone brings back RGB, and a hidden one is added. Alpha has no colour, so it is only shown alone.
fn after_click(shown: [bool; 4], channel: usize) -> [bool; 4] {
    let alone = std::array::from_fn(|other| other == channel);
    match shown {
        _ if shown == alone => [true, true, true, false],
        _ if shown[channel] || shown[3] || channel == 3 => alone,
        _ => std::array::from_fn(|other| shown[other] || alone[other]),
    }
}

#[component]
fn Range() -> impl IntoView {
    let viewer = Viewer::get();
    let range = move || viewer.color_mapping().map_or([0.0, 1.0], |mapping| mapping.range);
    let end = move |end: usize, label: &'static str| {
        let set = Callback::new(move |value: f64| {
            let range = with_end(untrack(range), end, value as f32);
            viewer.restyle(|style| style.range = Some(range));
        });
        view! { <NumberInput label value=Signal::derive(move || range()[end].into()) set /> }
    };
    let unit = move || viewer.seen.shown.get().map(|shown| viewer.style().shown_kind(shown.kind).unit());
    let fit = move |_| viewer.request(Request::FitRange);
    view! {
        <span class="range">
            {end(0, "Range from")} "to" {end(1, "Range to")} {unit}
            <button class="quiet" title="Fit the range to the values" on:click=fit>"Fit"</button>
        </span>
    }
}

/// Sets one end of the range. If that passes the other end, the other moves too.
fn with_end([low, high]: [f32; 2], end: usize, value: f32) -> [f32; 2] {
    let width = (high - low).max(value.abs() * 1e-3);
    match end {
        0 => [value, if value < high { high } else { value + width }],
        _ => [if low < value { low } else { value - width }, value],
    }
}

#[component]
fn MotionSwitches() -> impl IntoView {
    let viewer = Viewer::get();
    let arrows = Signal::derive(move || !viewer.style().hide_arrows);
    let flip = Callback::new(move |()| viewer.restyle(|style| style.hide_arrows ^= true));
    let title = "Show depth reprojection, which knows only the camera's motion, beside the true vectors";
    view! {
        <span class="motion-legend" role="img" aria-label="Hue is direction: red is rightward"></span>
        {toggle("Arrows", "Show which way surfaces move", arrows, flip)}
        {switch("Camera only", title, |style| &mut style.camera_only)}
    }
}

#[component]
fn Zoom() -> impl IntoView {
    let viewer = Viewer::get();
    let zoom = move |factor: f32| viewer.restyle(|style| style.lens = style.lens.zoomed(factor, Vec2::splat(0.5)));
    view! {
        <span class="zoom">
            <IconButton icon=icons::MINUS label="Zoom out" on_click=move || zoom(0.5) />
            <button class="quiet" title="Show the whole buffer" on:click=move |_| zoom(0.0)>
                {move || format!("{}×", (viewer.style().lens.zoom * 10.0).round() / 10.0)}
            </button>
            <IconButton icon=icons::PLUS label="Zoom in" on_click=move || zoom(2.0) />
        </span>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clicks_reach_every_useful_set_of_channels() {
        let after = |clicks: &[usize]| {
            let shown = clicks.iter().fold([true, true, true, false], |shown, &channel| after_click(shown, channel));
            "RGBA".chars().zip(shown).filter_map(|(name, on)| on.then_some(name)).collect::<String>()
        };
        assert_eq!([&[1][..], &[1, 1], &[0, 2], &[3], &[3, 0]].map(after), ["G", "RGB", "RB", "A", "R"]);
    }

    #[test]
    fn a_range_never_turns_over() {
        assert_eq!(with_end([0.0, 1.0], 0, 0.5), [0.5, 1.0]);
        assert_eq!(with_end([0.0, 1.0], 0, 5.0), [5.0, 6.0]);
        assert_eq!(with_end([0.0, 1.0], 1, 0.0), [-1.0, 0.0]);
    }
}
