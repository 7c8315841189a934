//! Controls that know nothing of the product.
//!
//! A control takes its handler as a property. Leptos adds an `on:click` that is written on a component again each time
//! that a list reuses the element, and keeps the old ones too.

mod dropdown;
pub mod icons;
mod menu;
mod number;
mod splitter;

use std::sync::Arc;

use leptos::prelude::*;

pub use dropdown::dropdown;
pub use menu::{Item, Menu};
pub use number::{NumberInput, Scrub};
pub use splitter::{Edge, Splitter};

/// A button's label, and what it does.
#[derive(Clone)]
pub struct Action {
    pub label: String,
    pub run: Arc<dyn Fn() + Send + Sync>,
}

impl Action {
    pub fn new(label: impl Into<String>, run: impl Fn() + Send + Sync + 'static) -> Self {
        Self { label: label.into(), run: Arc::new(run) }
    }
}

/// Draws one of [`icons`], or any other outline on a grid of 16 by 16.
#[component]
pub fn Icon(#[prop(into)] icon: Signal<&'static str>) -> impl IntoView {
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=icon />
        </svg>
    }
}

/// The second click of a double click lands on whatever has slid under the pointer, so it must remove nothing.
pub fn is_repeat(click: &leptos::ev::MouseEvent) -> bool {
    click.detail() > 1
}

#[component]
pub fn IconButton(
    #[prop(into)] icon: Signal<&'static str>,
    #[prop(into)] label: Signal<String>,
    #[prop(into)] on_click: Callback<()>,
    /// It takes its row out of a list.
    #[prop(optional)]
    removes: bool,
) -> impl IntoView {
    let click = move |event| {
        if !(removes && is_repeat(&event)) {
            on_click.run(());
        }
    };
    view! {
        <button type="button" class="icon-button" aria-label=label title=label on:click=click>
            <Icon icon />
        </button>
    }
}

/// A message of the compiler's, with what it quotes between backticks set as code.
#[component]
pub fn Prose(#[prop(into)] text: String) -> impl IntoView {
    let is_paired = text.matches('`').count().is_multiple_of(2);
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.to_owned().into_any(),
        _ => view! { <code>{piece.to_owned()}</code> }.into_any(),
    };
    text.splitn(if is_paired { usize::MAX } else { 1 }, '`').enumerate().map(piece).collect_view()
}
