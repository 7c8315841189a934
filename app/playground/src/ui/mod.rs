//! Controls that know nothing of the product.

pub mod icons;
mod menu;
mod splitter;

use leptos::prelude::*;

pub use menu::Menu;
pub use splitter::{Edge, Splitter};

/// Draws one of [`icons`], or any other outline on a grid of 16 by 16.
#[component]
pub fn Icon(#[prop(into)] icon: Signal<&'static str>) -> impl IntoView {
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=icon />
        </svg>
    }
}

#[component]
pub fn IconButton(#[prop(into)] icon: Signal<&'static str>, #[prop(into)] label: Signal<String>) -> impl IntoView {
    view! {
        <button type="button" class="icon-button" aria-label=label title=label>
            <Icon icon />
        </button>
    }
}
