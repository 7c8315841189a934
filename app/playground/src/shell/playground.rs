//! The whole page.

use leptos::prelude::*;

use super::Refusal;
use crate::files::Tree;
use crate::late::{EditorBody, FileTabs, Problems, Slot, fill, nothing};
use crate::state::App;
use crate::ui::{Edge, Icon, IconButton, Splitter, icons};
use crate::viewer::Viewer;
use crate::viewport::Viewport;

const TREE_PIXELS: f64 = 176.0;
/// The editor starts this wide, within these shares of the window. The upper one leaves the viewport the largest pane.
const EDITOR_PIXELS: f64 = 690.0;
const EDITOR_PERCENT: (f64, f64) = (36.0, 42.5);
/// The same for the height of the panels.
const PANELS_PERCENT: (f64, f64) = (28.0, 36.0);
const TRACE_PERCENT: f64 = 46.0;
const VIEWPORT_PIXELS: f64 = 530.0;

#[component]
pub fn Playground() -> impl IntoView {
    let app = App::get();
    let files = Tree::new(app);
    provide_context(files);
    let [width, height] = [window().inner_width(), window().inner_height()]
        .map(|size| size.ok().and_then(|size| size.as_f64()).unwrap_or_default().max(1.0));
    let tree = (100.0 * TREE_PIXELS / width).min(30.0);
    let editor = (100.0 * EDITOR_PIXELS / width).clamp(EDITOR_PERCENT.0, EDITOR_PERCENT.1);
    let panels = (100.0 - 100.0 * VIEWPORT_PIXELS / height).clamp(PANELS_PERCENT.0, PANELS_PERCENT.1);
    let output = 100.0 - editor - if untrack(|| files.is_shown()) { tree } else { 0.0 };
    let [tree, output, problems, panels] = [tree, output, 25.0, panels].map(RwSignal::new);
    // The tree takes its room from the picture, so that the code keeps its lines.
    let at_first = untrack(|| files.is_shown());
    Effect::new(move |was_shown: Option<bool>| {
        let is_shown = files.is_shown();
        if was_shown.unwrap_or(at_first) != is_shown {
            let room = if is_shown { -tree.get_untracked() } else { tree.get_untracked() };
            output.set((output.get_untracked() + room).clamp(20.0, 80.0));
        }
        is_shown
    });
    // A pinned view keeps its size, so a trace can take room from it without dropping history.
    let viewer = Viewer::get();
    let is_pinned = Memo::new(move |_| viewer.pin.read().is_some());
    Effect::new(move |before: Option<Option<f64>>| {
        let share = before.flatten().unwrap_or(panels.get_untracked());
        panels.set(if is_pinned.get() { share.max(TRACE_PERCENT) } else { share });
        is_pinned.get().then_some(share)
    });
    let sizes = move || {
        let [tree, output, problems, panels] = [tree, output, problems, panels].map(|size| size.get());
        format!("--tree: {tree}%; --output: {output}%; --problems: {problems}%; --panels: {panels}%")
    };
    view! {
        <div class="playground">
            {fill(Slot::Header, title)}
            // `www/src/folder/view.ts` fills this, and the mark in the header.
            <div id="folder-bar"></div>
            <Refusal />
            <main class="workbench" style=sizes hidden=move || app.projects.refusal().is_some()>
                <div class="sidebar" hidden=move || !files.is_shown()>
                    {fill(Slot::FileTree, nothing)}
                </div>
                <Show when=move || files.is_shown()>
                    <Splitter label="Sidebar width" edge=Edge::Left percent=tree min=5.0 max=30.0 />
                </Show>
                <div class="desk">
                    <div class="editor">
                        <div class="bar">
                            <IconButton
                                icon=icons::SIDEBAR
                                label="Sidebar"
                                attr:aria-expanded=move || files.is_shown().to_string()
                                on_click=move || files.toggle()
                            />
                            <FileTabs />
                            {fill(Slot::EditorMenus, nothing)}
                        </div>
                        <EditorBody />
                    </div>
                    <Splitter label="List height" edge=Edge::Bottom percent=problems min=5.0 max=70.0 />
                    <Problems />
                </div>
                <Splitter label="Picture width" edge=Edge::Right percent=output min=20.0 max=80.0 />
                <div class="output">
                    <div class="cell picture"><Viewport /></div>
                    <Splitter label="Panel height" edge=Edge::Bottom percent=panels min=5.0 max=80.0 />
                    <div class="cell inspectors">{fill(Slot::Panels, nothing)}</div>
                </div>
            </main>
        </div>
    }
}

fn title() -> AnyView {
    view! { <header><h1><Icon icon=icons::PASSES /> "Passlab"</h1></header> }.into_any()
}
