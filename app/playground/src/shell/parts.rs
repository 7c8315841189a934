//! Downloads and starts the parts of the page that the picture does not need.

use futures::future::{OptionFuture, join3};
use leptos::prelude::*;
use wasm_split_helpers::wasm_split;

use super::embed::OpenInPlayground;
use super::header::Header;
use crate::editor::{self, EditorBody, EditorCommands, FileTabs};
use crate::files::{AddMenu, FileTree, import_drops};
use crate::late::{Filler, Slot, nothing};
use crate::panels::{Panels, Sliders};
use crate::problems::Problems;
use crate::viewer::Viewer;
use crate::viewport::{self, StageTools, Transport};
use crate::{bridge, embedding, tracer};

/// Starts a part, and gives its views.
type Start = fn(Viewer) -> Filler;

/// `owner` is the page's, which the parts' state and effects then belong to.
pub async fn load(viewer: Viewer, owner: Owner) {
    let (app, late) = (viewer.app, viewer.app.late);
    bridge::picture_downloaded().await;
    let script = OptionFuture::from(embedding::may_show_code().then(bridge::load_editor));
    let (_, controls, workbench) = join3(script, controls(), OptionFuture::from((!app.embedded).then(workbench))).await;
    bridge::leave_plain_code().await;
    owner.with(|| {
        late.controls.set(Some(controls(viewer)));
        late.workbench.set(workbench.map(|start| start(viewer)));
    });
    bridge::report_parts_loaded();
    // The browser reports the picture's new size during the first of these frames.
    viewport::animation_frame().await;
    viewport::animation_frame().await;
    late.is_whole.set(true);
}

#[wasm_split(controls)]
fn controls() -> Start {
    |viewer| {
        if embedding::may_show_code() {
            editor::provide(viewer);
        }
        |slot| match slot {
            Slot::StageTools => view! { <StageTools /> }.into_any(),
            Slot::Transport => view! { <Transport /> }.into_any(),
            Slot::FileTabs => view! { <FileTabs /> }.into_any(),
            Slot::EditorBody => view! { <EditorBody /> }.into_any(),
            Slot::Problems => view! { <Problems /> }.into_any(),
            Slot::Sliders => view! { <Sliders /> }.into_any(),
            Slot::OpenInPlayground => view! { <OpenInPlayground /> }.into_any(),
            _ => nothing(),
        }
    }
}

#[wasm_split(workbench)]
fn workbench() -> Start {
    |viewer| {
        import_drops(viewer.app);
        viewer.app.folders.start();
        tracer::start(viewer, &editor::code());
        viewport::install_tools(viewer);
        |slot| match slot {
            Slot::Header => view! { <Header /> }.into_any(),
            Slot::FileTree => view! { <FileTree tree=expect_context() /> }.into_any(),
            Slot::EditorMenus => view! { <AddMenu tree=expect_context() /> <EditorCommands /> }.into_any(),
            Slot::Panels => view! { <Panels /> }.into_any(),
            _ => nothing(),
        }
    }
}
