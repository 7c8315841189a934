//! A button that opens a list of actions. The browser's popover gives it dismissal and the return of focus.

use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::{Icon, icons};
use crate::bridge;

/// `children` are built when the menu opens. A click on one of class `item` closes it.
#[component]
pub fn Menu(
    /// Unique on the page.
    id: &'static str,
    label: &'static str,
    /// Shown in place of the label.
    #[prop(optional)]
    icon: Option<&'static str>,
    /// Drawn as the page's main button, with both its icon and its label.
    #[prop(optional)]
    primary: bool,
    children: ChildrenFn,
) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let button = NodeRef::<leptos::html::Button>::new();
    let popover = NodeRef::<leptos::html::Div>::new();
    let before_toggle = move |_: web_sys::Event| {
        if let (Some(button), Some(popover)) = (button.get_untracked(), popover.get_untracked()) {
            is_open.set(!popover.matches(":popover-open").unwrap_or(false));
            bridge::place_popover(&popover, &button);
        }
    };
    let click = move |event: MouseEvent| {
        if let (Ok(Some(_)), Some(popover)) =
            (event_target::<Element>(&event).closest(".item"), popover.get_untracked())
        {
            _ = popover.hide_popover();
        }
    };
    let key = move |event: KeyboardEvent| {
        if let Some(popover) = popover.get_untracked().filter(|_| is_open.get_untracked()) {
            move_focus(&popover, &event);
        }
    };
    let (class, face) = match icon {
        Some(icon) if primary => ("primary", view! { <Icon icon /> {label} }.into_any()),
        Some(icon) => ("icon-button", view! { <Icon icon /> }.into_any()),
        None => ("quiet", view! { {label} <Icon icon=icons::CHEVRON_DOWN /> }.into_any()),
    };
    view! {
        <div class="menu" on:keydown=key>
            <button node_ref=button class=class popovertarget=id aria-label=label title=icon.map(|_| label)>
                {face}
            </button>
            <div node_ref=popover id=id class="popover" popover="auto" on:beforetoggle=before_toggle on:click=click>
                {move || is_open.get().then(|| children())}
            </div>
        </div>
    }
}

fn move_focus(popover: &Element, event: &KeyboardEvent) {
    let Ok(items) = popover.query_selector_all(".item") else { return };
    let count = items.length();
    let focused = (0..count).find(|&index| items.get(index) == document().active_element().map(Into::into));
    let next = match (event.key().as_str(), focused) {
        _ if count == 0 => return,
        ("ArrowDown", Some(index)) => (index + 1) % count,
        ("ArrowUp", Some(index)) => (index + count - 1) % count,
        ("ArrowDown" | "Home", _) => 0,
        ("ArrowUp" | "End", _) => count - 1,
        _ => return,
    };
    event.prevent_default();
    if let Some(item) = items.get(next) {
        _ = item.unchecked_into::<HtmlElement>().focus();
    }
}

/// A row of a [`Menu`].
#[component]
pub fn Item(
    #[prop(into)] label: String,
    #[prop(optional)] icon: Option<&'static str>,
    /// A second line.
    #[prop(optional, into)]
    detail: Option<String>,
    #[prop(optional)] keys: Option<&'static str>,
    #[prop(into)] on_click: Callback<()>,
) -> impl IntoView {
    view! {
        <button class="item" on:click=move |_| on_click.run(())>
            {icon.map(|icon| view! { <Icon icon /> })}
            <span>{label} {detail.map(|detail| view! { <small>{detail}</small> })}</span>
            {keys.map(|keys| view! { <kbd>{keys}</kbd> })}
        </button>
    }
}
