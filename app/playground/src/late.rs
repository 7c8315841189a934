//! The owner of the views that are downloaded after the picture. `shell/parts.rs` brings them.
//!
//! The build moves all code that only a part reaches into that part's file. So the first download must show these
//! views through the components here, and never name the real ones.

use leptos::prelude::*;

use crate::editor::PlainCode;
use crate::state::App;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    // The controls, which an embed has too.
    StageTools,
    Transport,
    FileTabs,
    EditorBody,
    Problems,
    Sliders,
    OpenInPlayground,
    // The workbench.
    Header,
    FileTree,
    EditorMenus,
    Panels,
}

pub type Filler = fn(Slot) -> AnyView;

#[derive(Clone, Copy, Default)]
pub struct Late {
    pub controls: RwSignal<Option<Filler>>,
    pub workbench: RwSignal<Option<Filler>>,
    /// Whether every part that this page has is there, so that the picture has its final size.
    pub is_whole: RwSignal<bool>,
}

pub fn fill(slot: Slot, stand_in: fn() -> AnyView) -> AnyView {
    let late = App::get().late;
    let is_of_workbench = matches!(slot, Slot::Header | Slot::FileTree | Slot::EditorMenus | Slot::Panels);
    let part = if is_of_workbench { late.workbench } else { late.controls };
    let view = move || {
        let filler = part.get();
        untrack(|| filler.map_or_else(stand_in, |filler| filler(slot)))
    };
    view.into_any()
}

pub fn nothing() -> AnyView {
    ().into_any()
}

#[component]
pub fn FileTabs() -> impl IntoView {
    fill(Slot::FileTabs, nothing)
}

#[component]
pub fn EditorBody() -> impl IntoView {
    fill(Slot::EditorBody, || view! { <PlainCode /> }.into_any())
}

#[component]
pub fn Problems() -> impl IntoView {
    fill(Slot::Problems, nothing)
}

#[component]
pub fn Sliders() -> impl IntoView {
    fill(Slot::Sliders, nothing)
}
