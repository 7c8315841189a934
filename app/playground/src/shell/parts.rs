//! Downloads and starts the parts of the page that the picture does not need.

use futures::future::{OptionFuture, join3};
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use super::embed::OpenInPlayground;
use super::header::Header;
use super::status::guard_unsaved_work;
use crate::editor::{self, EditorBody, EditorCommands, FileTabs};
use crate::files::{AddMenu, FileTree, import_drops};
use crate::late::{Filler, Slot, nothing};
use crate::notices::{Notice, Topic};
use crate::panels::{Panels, Sliders};
use crate::problems::Problems;
use crate::viewer::Viewer;
use crate::viewport::{self, StageTools, Transport};
use crate::{bridge, tracer};

/// In milliseconds.
const RETRY_DELAY: u32 = 3000;

/// Starts a part, and gives its views.
type Start = fn(Viewer) -> Filler;

/// `owner` is the page's, which the parts' state and effects then belong to.
pub async fn load(viewer: Viewer, owner: Owner) {
    let (app, late) = (viewer.app, viewer.app.late);
    bridge::picture_downloaded().await;
    let (controls, workbench) = loop {
        let workbench = OptionFuture::from((!app.embedded).then(workbench));
        let (script, controls, workbench) = join3(bridge::load_editor(), controls(), workbench).await;
        if let (Ok(_), Ok(controls), Ok(workbench)) = (script, controls, workbench.transpose()) {
            break (controls, workbench);
        }
        let message =
            "The editor could not be downloaded. Passlab keeps trying; if that does not help, reload the page.";
        app.notices.show(Notice::error(message).on(Topic::Download));
        TimeoutFuture::new(RETRY_DELAY).await;
    };
    app.notices.withdraw(Topic::Download);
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

#[wasm_split(controls, fallible)]
fn controls() -> Result<Start, SplitLoaderError> {
    Ok(|viewer| {
        editor::provide(viewer);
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
    })
}

#[wasm_split(workbench, fallible)]
fn workbench() -> Result<Start, SplitLoaderError> {
    Ok(|viewer| {
        guard_unsaved_work(viewer.app);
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
    })
}
