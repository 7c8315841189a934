//! The owners of the page's state. Each keeps its own private, and none of them knows this module.

use leptos::prelude::*;
use passlab_model::assets::Assets;

use crate::compiler::CompilerClient;
use crate::documents::Documents;
use crate::edits::Edits;
use crate::folder::Folders;
use crate::late::Late;
use crate::notices::Notices;
use crate::projects::Projects;
use crate::saving::SavedProjects;
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct App {
    /// The page is the inside of an embed, which stores nothing.
    pub embedded: bool,
    pub late: Late,
    pub notices: Notices,
    pub documents: Documents,
    pub workspace: Workspace,
    pub compiler: CompilerClient,
    /// The project's models and images, decoded.
    pub assets: ReadSignal<Assets>,
    pub edits: Edits,
    pub saved: SavedProjects,
    pub projects: Projects,
    pub folders: Folders,
}

impl App {
    pub fn new(embedded: bool) -> Self {
        let (notices, documents) = (Notices::default(), Documents::default());
        let workspace = Workspace::new(documents, notices);
        let compiler = CompilerClient::new(documents, workspace);
        let assets = crate::assets::decoded(documents, notices);
        let edits = Edits::new(documents, workspace, compiler, notices);
        let saved = SavedProjects::new(documents, notices);
        if !embedded {
            saved.start();
        }
        let projects = Projects::new(embedded, documents, workspace, compiler, saved, notices);
        let folders = Folders::new(documents, saved, projects, notices);
        Self {
            embedded,
            late: Late::default(),
            notices,
            documents,
            workspace,
            compiler,
            assets,
            edits,
            saved,
            projects,
            folders,
        }
    }

    /// The page's one instance, from any component.
    pub fn get() -> Self {
        expect_context()
    }
}
