//! The bar at the top of the whole page.

use leptos::prelude::*;

use super::menus::{ExamplesMenu, NewMenu, ProjectsMenu};
use super::status::{ProjectName, UndoButtons};
use crate::export::{ExportMenu, export};
use crate::share::ShareMenu;
use crate::state::App;
use crate::ui::{Icon, icons};

#[component]
pub fn Header() -> impl IntoView {
    let app = App::get();
    let is_refused = move || app.projects.refusal().is_some();
    view! {
        <header>
            <h1><Icon icon=icons::PASSES /> "Passlab"</h1>
            <div class="menus">
                <ExamplesMenu />
                <NewMenu />
                <ProjectsMenu />
            </div>
            <div class="identity" hidden=is_refused><ProjectName /><div id="folder-mark"></div></div>
            <div class="exits">
                <Show when=move || !is_refused()><UndoButtons /></Show>
                <a class="button quiet" href="docs/index.html" target="_blank" aria-label="Docs">
                    <Icon icon=icons::BOOK />
                    <span>"Docs"</span>
                </a>
                <Show when=move || !is_refused()>
                    <button class="quiet" aria-label="Export" title="Download a zip for an Unreal project" on:click=move |_| export(app)>
                        <Icon icon=icons::DOWNLOAD />
                        <span>"Export"</span>
                    </button>
                    <ExportMenu />
                    <ShareMenu />
                </Show>
            </div>
        </header>
    }
}
