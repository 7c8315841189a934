//! The tabs under the viewport.

mod buffers;
mod details;
mod form;
mod frame;
mod meaning;
mod part;
mod scene;
mod values;
mod wgsl;
mod wgsl_place;

use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use passlab_model::Word;
use wasm_bindgen::JsCast;

pub use details::Sliders;

use crate::viewer::{Tab, Viewer};

#[component]
pub fn Panels() -> impl IntoView {
    let viewer = Viewer::get();
    let open = Memo::new(move |_| viewer.tab.get());
    let id = |tab: Tab| format!("tab-{tab}");
    let warnings = Memo::new(move |_| viewer.seen.plan.read().all_warnings().len());
    let frame = NodeRef::<leptos::html::Div>::new();
    let choose = move |tab: Tab| {
        viewer.show_tab(tab);
        // On a phone the panel lies below the edge of the screen.
        frame.get_untracked().iter().for_each(|frame| frame.scroll_into_view_with_bool(false));
    };
    let button = move |tab: Tab| {
        let count = move || {
            (tab == Tab::Frame && warnings.get() > 0)
                .then(|| view! { <span class="count" title="Warnings">{warnings}</span> })
        };
        view! {
            <button
                class="tab"
                role="tab"
                id=id(tab)
                title=tab.doc()
                aria-controls="panel"
                aria-selected=move || (open.get() == tab).to_string()
                tabindex=move || if open.get() == tab { 0 } else { -1 }
                on:click=move |_| choose(tab)
            >
                {tab.name()}
                {count}
            </button>
        }
    };
    let key = move |event: KeyboardEvent| {
        let (index, count) = (open.get_untracked() as usize, Tab::ALL.len());
        let tab = Tab::ALL[match event.key().as_str() {
            "ArrowRight" => (index + 1) % count,
            "ArrowLeft" => (index + count - 1) % count,
            "Home" => 0,
            "End" => count - 1,
            _ => return,
        }];
        event.prevent_default();
        viewer.show_tab(tab);
        if let Some(button) = document().get_element_by_id(&id(tab)) {
            _ = button.unchecked_into::<web_sys::HtmlElement>().focus();
        }
    };
    let content = move || match open.get() {
        Tab::Details => view! { <details::Details /> }.into_any(),
        Tab::Frame => view! { <frame::FramePanel /> }.into_any(),
        Tab::Buffers => view! { <buffers::Buffers /> }.into_any(),
        Tab::Trace => view! { <crate::tracer::TracePanel /> }.into_any(),
        Tab::Scene => view! { <scene::ScenePanel /> }.into_any(),
        Tab::Wgsl => view! { <wgsl::Wgsl /> }.into_any(),
    };
    view! {
        <div class="panels" node_ref=frame>
            <div class="bar" role="tablist" aria-label="Panels" on:keydown=key>
                {Tab::ALL.iter().copied().map(button).collect_view()}
            </div>
            <div class="panel" id="panel" role="tabpanel" aria-labelledby=move || id(open.get())>{content}</div>
        </div>
    }
}

/// What a panel shows when it has nothing else.
fn empty(text: &'static str) -> AnyView {
    view! { <p class="panel-empty muted">{text}</p> }.into_any()
}
