//! A field for one number, which can also be dragged.

use leptos::ev::{Event, FocusEvent, MouseEvent, PointerEvent};
use leptos::prelude::*;
use web_sys::HtmlInputElement;

/// In CSS pixels: a press that moves less is a click.
const CLICK_REACH: i32 = 4;

/// What a sideways drag on the field does.
#[derive(Clone, Copy)]
pub struct Scrub {
    /// How much one pixel adds: a power of ten. It is read when the drag begins.
    pub step: Signal<f64>,
    pub drag: Callback<f64>,
    pub release: Callback<()>,
}

#[derive(Clone, Copy)]
struct Press {
    x: i32,
    value: f64,
    step: f64,
    has_moved: bool,
}

/// A number has the digits of a float, unless those would drop the millimetres of a place far from the origin.
fn shown(value: f64) -> String {
    if (1e5..=1e9).contains(&value.abs()) {
        ((value * 1e3).round() / 1e3).to_string()
    } else {
        (value as f32).to_string()
    }
}

/// Text that is no finite number, and a number that its owner refuses, give way to the value as it was.
#[component]
pub fn NumberInput(
    #[prop(into)] label: String,
    value: Signal<f64>,
    set: Callback<f64>,
    #[prop(optional)] scrub: Option<Scrub>,
) -> impl IntoView {
    let text = Memo::new(move |_| shown(value.get()));
    let commit = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        if (input.value_as_number() as f32).is_finite() {
            set.run(input.value_as_number());
        } else {
            input.set_value(&text.get_untracked());
        }
    };
    let restore = move |event: FocusEvent| {
        if let Some(text) = text.try_get_untracked() {
            event_target::<HtmlInputElement>(&event).set_value(&text);
        }
    };
    let press = StoredValue::new(None::<Press>);
    let grab = move |event: PointerEvent| {
        let input: HtmlInputElement = event_target(&event);
        if let Some(scrub) = scrub.filter(|_| event.button() == 0 && !input.matches(":focus").unwrap_or(false)) {
            let (value, step) = (value.get_untracked(), scrub.step.get_untracked());
            press.set_value(Some(Press { x: event.client_x(), value, step, has_moved: false }));
            _ = input.set_pointer_capture(event.pointer_id());
        }
    };
    // The field takes the focus only once the press has turned out to be a click.
    let hold_focus = move |event: MouseEvent| {
        if press.read_value().is_some() {
            event.prevent_default();
        }
    };
    let drag = move |event: PointerEvent| {
        let (Some(scrub), Some(start)) = (scrub, press.get_value()) else { return };
        let pixels = event.client_x() - start.x;
        if start.has_moved || pixels.abs() >= CLICK_REACH {
            press.set_value(Some(Press { has_moved: true, ..start }));
            scrub.drag.run(dragged(start.value, start.step, pixels));
        }
    };
    let release = move |event: PointerEvent| {
        let ended = press.write_value().take();
        match scrub.zip(ended) {
            Some((scrub, Press { has_moved: true, .. })) => scrub.release.run(()),
            Some(_) if event.type_() == "pointerup" => {
                let input: HtmlInputElement = event_target(&event);
                _ = input.focus();
                input.select();
            }
            _ => {}
        }
    };
    view! {
        <input
            type="number"
            class="number"
            class:draggable=scrub.is_some()
            style=move || format!("--digits: {}", text.read().len())
            step="any"
            aria-label=label
            prop:value=text
            on:change=commit
            on:blur=restore
            on:pointerdown=grab
            on:mousedown=hold_focus
            on:pointermove=drag
            on:pointerup=release
            on:pointercancel=release
        />
    }
}

/// A whole number of steps, with no more digits than the step has.
fn dragged(value: f64, step: f64, pixels: i32) -> f64 {
    let steps = (value / step).round() + f64::from(pixels);
    // Adding 0 turns -0 into 0.
    0.0 + if step < 1.0 { steps / step.recip().round() } else { steps * step }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_gives_round_numbers() {
        assert_eq!([dragged(0.1, 0.01, 20), dragged(0.00068, 1e-5, 2), dragged(-203.7, 1.0, 4)], [0.3, 0.0007, -200.0]);
    }
}
