//! The elements of each kind of control.

use leptos::ev::Event;
use leptos::prelude::*;

use super::color;
use super::field::{Control, Numbers};
use super::handle::Handle;
use crate::panels::dropdown;

pub fn inputs(control: Control, handle: Handle) -> AnyView {
    let text = move || handle.value().text;
    match control {
        Control::Toggle => {
            let set = move |event| handle.change(|value| value.flag = event_target_checked(&event));
            let checked = move || handle.value().flag;
            view! { <input type="checkbox" aria-label=handle.label() prop:checked=checked on:change=set /> }.into_any()
        }
        Control::Numbers(style) => numbers(handle, style),
        Control::Choice(names) => {
            let options = move || names.iter().map(|name| (name.clone(), name.clone())).collect();
            dropdown(&handle.label(), options, text, move |name| handle.change(|value| value.text = name))
        }
        Control::Several { known, open } => several(handle, known, open),
        Control::Text => {
            let set = move |event| handle.change(|value| value.text = event_target_value(&event));
            view! { <input type="text" spellcheck="false" aria-label=handle.label() prop:value=text on:change=set /> }
                .into_any()
        }
    }
}

fn numbers(handle: Handle, style: Numbers) -> AnyView {
    let lanes = (0..style.count).map(|lane| {
        let suffix = if style.color { ["R", "G", "B", "A"] } else { ["X", "Y", "Z", "W"] }[lane];
        let label = if style.count == 1 { handle.label() } else { format!("{} {suffix}", handle.label()) };
        let value = Signal::derive(move || handle.value().numbers.get(lane).copied().unwrap_or_default());
        let set = Callback::new(move |number: f64| {
            handle.change(|value| value.numbers[lane] = if style.whole { number.round() } else { number });
        });
        view! {
            <span class="lane" class:with-slider=style.slider.is_some()>
                {style.slider.map(|range| slider(label.clone(), range, style, value, set))}
                <NumberInput label value set />
            </span>
        }
    });
    view! { {style.color.then(|| swatch(handle, style.live))} {lanes.collect_view()} }.into_any()
}

fn slider(label: String, (min, max): (f64, f64), style: Numbers, value: Signal<f64>, set: Callback<f64>) -> AnyView {
    // A power of ten, so that the values that a drag gives are round.
    let step = if style.whole { 1.0 } else { 10f64.powi(((max - min) / 100.0).log10().floor() as i32) };
    let report = move |event: Event| {
        if let (true, Ok(number)) = (style.live == (event.type_() == "input"), event_target_value(&event).parse()) {
            set.run(number);
        }
    };
    view! {
        <input
            type="range"
            aria-label=label
            min=min
            max=max
            step=(step as f32).to_string()
            prop:value=value
            on:input=report
            on:change=report
        />
    }
    .into_any()
}

/// Text that is no finite number, and a number that its owner refuses, give way to the value as it was.
#[component]
pub fn NumberInput(#[prop(into)] label: String, value: Signal<f64>, set: Callback<f64>) -> impl IntoView {
    let text = Memo::new(move |_| (value.get() as f32).to_string());
    let commit = move |event: Event| {
        let input: web_sys::HtmlInputElement = event_target(&event);
        if (input.value_as_number() as f32).is_finite() {
            set.run(input.value_as_number());
        } else {
            input.set_value(&text.get_untracked());
        }
    };
    let restore = move |event: leptos::ev::FocusEvent| {
        event_target::<web_sys::HtmlInputElement>(&event).set_value(&text.get_untracked());
    };
    view! { <input type="number" step="any" aria-label=label prop:value=text on:change=commit on:blur=restore /> }
}

fn swatch(handle: Handle, live: bool) -> AnyView {
    let hex = move || handle.value().numbers.get(..3).map(color::to_hex);
    let pick = move |event: Event| {
        if live != (event.type_() == "input") {
            return;
        }
        handle.change(|value| {
            if let Some(picked) = color::from_hex(&event_target_value(&event), &value.numbers) {
                value.numbers = picked;
            }
        });
    };
    view! { <input type="color" aria-label=handle.label() prop:value=hex on:input=pick on:change=pick /> }.into_any()
}

fn several(handle: Handle, known: Vec<String>, open: bool) -> AnyView {
    let put = move |word: &str, on: bool| {
        handle.change(|value| {
            value.words.retain(|other| other != word);
            value.words.extend(on.then(|| word.to_owned()));
        });
    };
    let chip = |word: String| {
        let name = StoredValue::new(word.clone());
        let checked = move || handle.value().words.contains(&name.read_value());
        let set = move |event| put(&name.get_value(), event_target_checked(&event));
        view! { <label class="chip"><input type="checkbox" prop:checked=checked on:change=set />{word}</label> }
    };
    let add = move |event: Event| {
        let input: web_sys::HtmlInputElement = event_target(&event);
        let word = input.value();
        input.set_value("");
        if !word.trim().is_empty() {
            put(word.trim(), true);
        }
    };
    let label = format!("Add to {}", handle.label());
    view! {
        <span class="chips" role="group" aria-label=handle.label()>
            {known.into_iter().map(chip).collect_view()}
            {open.then(|| view! { <input type="text" placeholder="Add…" aria-label=label on:change=add /> })}
        </span>
    }
    .into_any()
}
