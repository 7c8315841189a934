//! The project's files: the tree, and what can be done to them.

mod change;
mod import;
mod model_links;
mod names;
mod placing;
mod preview;
mod tree;

use leptos::prelude::*;
use passlab_model::source::{FileKind, FilePath};

pub use import::{import_drops, pick_and_import};
pub use names::TakenNames;
pub use preview::Preview;
pub use tree::{AddMenu, FileTree, Tree};

use crate::state::App;
use crate::ui::{Icon, icons};
use crate::viewer::Viewer;

/// What a texture parameter calls an image of the project.
pub fn asset_path(image: &str) -> String {
    format!("/Game/{}", image.rsplit_once('.').map_or(image, |(name, _)| name))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether a project has use for such a file. A `.gltf` keeps its vertices in a `.bin`.
pub fn is_file_of_project(path: &str) -> bool {
    FileKind::of(path).is_some() || path.to_ascii_lowercase().ends_with(".bin")
}

pub fn is_text(path: &str) -> bool {
    FileKind::of(path).is_some_and(|kind| !matches!(kind, FileKind::Model | FileKind::Image | FileKind::Panorama))
}

/// A file's icon and name, marked if it has errors or is the pipeline that runs.
#[component]
pub fn FileLabel(path: FilePath) -> impl IntoView {
    let (app, viewer) = (App::get(), Viewer::get());
    let icon = match FileKind::of(&path) {
        Some(FileKind::Pipeline) => icons::PASSES,
        Some(FileKind::Material | FileKind::Instance | FileKind::Legacy) => icons::MATERIAL,
        Some(FileKind::Header | FileKind::Hlsl) => icons::CODE,
        Some(FileKind::Scene | FileKind::Model) => icons::CUBE,
        Some(FileKind::Image | FileKind::Panorama) => icons::IMAGE,
        None => icons::FILE,
    };
    let name = file_name(&path).to_owned();
    let own = path.clone();
    let is_broken =
        Memo::new(move |_| viewer.count_problems(|problem| problem.is_error() && problem.location.path == own) > 0);
    let is_running = move || app.workspace.pipeline().as_ref() == Some(&path);
    view! {
        <span class="file-label" class:broken=is_broken class:running=is_running>
            <Icon icon=Signal::derive(move || if is_broken.get() { icons::ERROR } else { icon }) />
            <span>{name}</span>
        </span>
    }
}
