//! The whole page.

use leptos::prelude::*;

use super::Refusal;
use crate::editor::{EditorBody, EditorCommands, FileTabs};
use crate::files::FileTree;
use crate::panels::Panels;
use crate::problems::Problems;
use crate::projects::{ExamplesMenu, NewMenu, ProjectName, ProjectsMenu};
use crate::share::ShareMenu;
use crate::state::App;
use crate::ui::{Edge, Icon, IconButton, Splitter, icons};
use crate::viewport::Viewport;

/// A window narrower than this starts without the tree of files, since the tabs show a small project whole.
const WIDTH_FOR_TREE: i32 = 1200;
const TREE_PIXELS: f64 = 176.0;
/// The editor's share of the width at first, which leaves the viewport the largest pane.
const EDITOR_PERCENT: f64 = 36.0;

#[component]
pub fn Playground() -> impl IntoView {
    let app = App::get();
    app.import_drops();
    let width = document().body().map_or(WIDTH_FOR_TREE, |body| body.client_width());
    let shows_tree = RwSignal::new(width >= WIDTH_FOR_TREE);
    let tree = RwSignal::new((100.0 * TREE_PIXELS / f64::from(width)).min(30.0));
    let output = if shows_tree.get_untracked() { 100.0 - EDITOR_PERCENT - tree.get_untracked() } else { 56.0 };
    let [output, problems, panels] = [output, 17.0, 36.0].map(RwSignal::new);
    let sizes = move || {
        let [tree, output, problems, panels] = [tree, output, problems, panels].map(|size| size.get());
        format!("--tree: {tree}%; --output: {output}%; --problems: {problems}%; --panels: {panels}%")
    };
    view! {
        <div class="playground">
            <Header />
            <Refusal />
            <main class="workbench" style=sizes hidden=move || app.session.refusal.read().is_some()>
                <div class="sidebar" hidden=move || !shows_tree.get()>
                    <FileTree />
                </div>
                <Show when=move || shows_tree.get()>
                    <Splitter label="Sidebar width" edge=Edge::Left percent=tree min=5.0 max=30.0 />
                </Show>
                <div class="desk">
                    <div class="editor">
                        <div class="bar">
                            <IconButton
                                icon=icons::SIDEBAR
                                label="Sidebar"
                                attr:aria-expanded=move || shows_tree.get().to_string()
                                on:click=move |_| shows_tree.update(|shown| *shown = !*shown)
                            />
                            <FileTabs />
                            <EditorCommands />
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
                    <div class="cell inspectors"><Panels /></div>
                </div>
            </main>
        </div>
    }
}

#[component]
fn Header() -> impl IntoView {
    let app = App::get();
    let is_refused = move || app.session.refusal.read().is_some();
    view! {
        <header>
            <h1><Icon icon=icons::PASSES /> "Passlab"</h1>
            <div class="menus">
                <ExamplesMenu />
                <NewMenu />
                <ProjectsMenu />
            </div>
            <div class="identity" hidden=is_refused><ProjectName /></div>
            <div class="exits">
                <a class="button quiet" href="docs/index.html" target="_blank" aria-label="Docs">
                    <Icon icon=icons::BOOK />
                    <span>"Docs"</span>
                </a>
                <Show when=move || !is_refused()>
                    <button class="quiet" aria-label="Export" title="Download a zip for an Unreal project" on:click=move |_| app.export()>
                        <Icon icon=icons::DOWNLOAD />
                        <span>"Export"</span>
                    </button>
                    <ShareMenu />
                </Show>
            </div>
        </header>
    }
}
