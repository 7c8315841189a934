//! The elements of each kind of control.

use leptos::ev::Event;
use leptos::prelude::*;

use super::color;
use super::field::{Control, Input, Lanes, Numbers};
use super::handle::Handle;
use crate::ui::{NumberInput, Scrub, dropdown};

pub fn inputs(control: Control, handle: Handle) -> AnyView {
    let text = move || handle.value().text;
    match control {
        Control::Toggle => {
            let set = move |event| handle.change(Input::Flag(event_target_checked(&event)));
            let checked = move || handle.value().flag;
            view! { <input type="checkbox" aria-label=handle.label() prop:checked=checked on:change=set /> }.into_any()
        }
        Control::Numbers(style) => numbers(handle, style),
        Control::Choice(names) => {
            let options = move || names.iter().map(|name| (name.clone(), name.clone())).collect();
            dropdown(&handle.label(), options, text, move |name| handle.change(Input::Text(name)))
        }
        Control::Several { known, open } => several(handle, known, open),
        Control::Text => {
            let set = move |event| handle.change(Input::Text(event_target_value(&event)));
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
        let input = move |number: f64| {
            Input::Lanes(Lanes { first: lane, numbers: vec![if style.whole { number.round() } else { number }] })
        };
        let scrub = Scrub {
            step: Signal::derive(move || style.step.unwrap_or_else(|| drag_step(&handle.value().numbers, style.whole))),
            drag: Callback::new(move |number| handle.drag(input(number))),
            release: Callback::new(move |()| handle.release()),
        };
        view! {
            <span class="lane" class:with-slider=style.slider.is_some()>
                {style.slider.map(|range| slider(label.clone(), range, style.whole, value, scrub))}
                <NumberInput label value set=Callback::new(move |number| handle.change(input(number))) scrub />
            </span>
        }
    });
    view! { {style.color.then(|| swatch(handle))} {lanes.collect_view()} }.into_any()
}

/// A power of ten near a hundredth of `size`, so that the values that a drag gives are round.
fn hundredth(size: f64) -> f64 {
    10f64.powi((size / 100.0).log10().floor() as i32)
}

fn drag_step(numbers: &[f64], whole: bool) -> f64 {
    let size = numbers.iter().fold(0.0, |size: f64, number| size.max(number.abs()));
    // Numbers a little below 1, such as those of a direction, go by hundredths too.
    let step = if size == 0.0 { 0.01 } else { hundredth(if size < 1.0 { size * 10.0 } else { size }) };
    if whole { step.max(0.1) } else { step }
}

fn slider(label: String, (min, max): (f64, f64), whole: bool, value: Signal<f64>, scrub: Scrub) -> AnyView {
    let step = if whole { 1.0 } else { hundredth(max - min) };
    let slide = move |event: Event| event_target_value(&event).parse().into_iter().for_each(|to| scrub.drag.run(to));
    view! {
        <input
            type="range"
            aria-label=label
            min=min
            max=max
            step=(step as f32).to_string()
            prop:value=value
            on:input=slide
            on:change=move |_| scrub.release.run(())
        />
    }
    .into_any()
}

fn swatch(handle: Handle) -> AnyView {
    let hex = move || handle.value().numbers.get(..3).map(color::to_hex);
    let pick = move |event: Event| {
        if let Some(numbers) = color::from_hex(&event_target_value(&event), &untrack(|| handle.value()).numbers) {
            handle.drag(Input::Lanes(Lanes { first: 0, numbers }));
        }
    };
    view! { <input type="color" aria-label=handle.label() prop:value=hex on:input=pick on:change=move |_| handle.release() /> }.into_any()
}

fn several(handle: Handle, known: Vec<String>, open: bool) -> AnyView {
    let put = move |word: &str, on: bool| handle.change(Input::Word(word.to_owned(), on));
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
