//! A list to choose one thing from.

use leptos::ev::Event;
use leptos::prelude::*;

/// `options` gives each value with its text. The elements stay while the texts do, so an open list stays open.
pub fn dropdown<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &str,
    options: impl Fn() -> Vec<(T, String)> + Send + Sync + 'static,
    chosen: impl Fn() -> T + Send + Sync + 'static,
    choose: impl Fn(T) + Send + Sync + 'static,
) -> AnyView {
    let options = Memo::new(move |_| options());
    let texts = Memo::new(move |_| options.read().iter().map(|(_, text)| text.clone()).collect());
    let position = Memo::new(move |_| {
        let chosen = chosen();
        options.read().iter().position(|(value, _)| *value == chosen)
    });
    let pick = move |index: usize| {
        if let Some((value, _)) = options.get_untracked().into_iter().nth(index) {
            choose(value);
        }
    };
    select(label.to_owned(), texts, position, Callback::new(pick))
}

fn select(label: String, texts: Memo<Vec<String>>, chosen: Memo<Option<usize>>, pick: Callback<usize>) -> AnyView {
    let option = move |(index, text): (usize, String)| {
        view! { <option prop:selected=move || chosen.get() == Some(index)>{text}</option> }
    };
    let change = move |event: Event| {
        pick.run(event_target::<web_sys::HtmlSelectElement>(&event).selected_index() as usize);
    };
    view! {
        <select aria-label=label.clone() title=label on:change=change>
            {move || texts.get().into_iter().enumerate().map(option).collect_view()}
        </select>
    }
    .into_any()
}
