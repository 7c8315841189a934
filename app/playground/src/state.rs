//! What every part of the page shares.

use std::sync::Arc;

use leptos::prelude::*;
use passlab_model::assets::Assets;
use passlab_model::compiled::CompiledProject;
use passlab_model::source::{FileKind, FilePath, Files, Location};
use passlab_protocol::Blobs;

use crate::compiler::CompilerLink;
use crate::editor::Editor;
use crate::notices::Notices;
use crate::projects::Session;

/// The keys of a link that say what the viewport shows: camera, time, parameter values, the inspected buffer.
pub type ViewState = serde_json::Map<String, serde_json::Value>;

/// Other modules add the commands: see [`crate::editor`], [`crate::compiler`] and [`crate::projects`].
#[derive(Clone, Copy)]
pub struct App {
    /// The project's text. Change it with [`App::apply_edits`], so that the editor can undo it.
    pub files: RwSignal<Files>,
    /// The project's models and images, as they were imported.
    pub blobs: RwSignal<Blobs>,
    /// `blobs`, decoded.
    pub assets: RwSignal<Assets>,
    /// `None` until the open project's first compile.
    pub compiled: RwSignal<Option<Arc<CompiledProject>>>,
    /// The text that the spans of `compiled` refer to. `files` may be a keystroke ahead.
    pub compiled_files: RwSignal<Files>,
    /// The file in the editor.
    pub open: RwSignal<Option<FilePath>>,
    pub tabs: RwSignal<Vec<FilePath>>,
    /// The `.dsp` that runs: the one opened last.
    pub pipeline: RwSignal<Option<FilePath>>,
    /// The editor's selection, which is empty at a bare cursor.
    pub selection: RwSignal<Option<Location>>,
    /// The expression that the compiler is to watch. It moves with the text as that is edited.
    pub watch: RwSignal<Option<Location>>,
    /// Set each time a project is opened.
    pub opening: RwSignal<Opening>,
    /// Reads the viewport's present state, for links and drafts.
    pub view_snapshot: StoredValue<Box<dyn Fn() -> ViewState>, LocalStorage>,
    /// The page is the inside of an embed.
    pub embedded: bool,
    /// The page takes the wheel and the keyboard. An embed does not until it is clicked.
    pub engaged: RwSignal<bool>,
    /// False while the tab is hidden or the embed is scrolled out of sight.
    pub visible: RwSignal<bool>,
    pub notices: Notices,
    pub editor: Editor,
    pub compiler: CompilerLink,
    pub session: Session,
}

#[derive(Clone, Debug, Default)]
pub struct Opening {
    /// It comes from a link or from storage, so any key may be absent or of the wrong type.
    pub view: ViewState,
    pub start: Start,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Start {
    #[default]
    Playing,
    /// Draws one frame.
    Paused,
    /// Draws nothing until the user presses Play, because the project took the tab down the last time.
    Held,
}

impl App {
    pub fn new(embedded: bool) -> Self {
        Self {
            files: RwSignal::default(),
            blobs: RwSignal::default(),
            assets: RwSignal::default(),
            compiled: RwSignal::default(),
            compiled_files: RwSignal::default(),
            open: RwSignal::default(),
            tabs: RwSignal::default(),
            pipeline: RwSignal::default(),
            selection: RwSignal::default(),
            watch: RwSignal::default(),
            opening: RwSignal::default(),
            view_snapshot: StoredValue::new_local(Box::new(ViewState::new)),
            embedded,
            engaged: RwSignal::new(!embedded),
            visible: RwSignal::new(true),
            notices: Notices::default(),
            editor: Editor::default(),
            compiler: CompilerLink::default(),
            session: Session::default(),
        }
    }

    /// The page's one instance, from any component.
    pub fn get() -> Self {
        expect_context()
    }

    /// A file's present text. It does not subscribe.
    pub fn text(self, path: &str) -> Option<Arc<str>> {
        self.files.read_untracked().get(path).cloned()
    }

    /// Whether the project has this text file, model or image. It does not subscribe.
    pub fn has_file(self, path: &str) -> bool {
        self.files.read_untracked().contains_key(path) || self.blobs.read_untracked().contains_key(path)
    }

    /// Shows a file in the editor. A pipeline also starts to run.
    pub fn open_file(self, path: &FilePath) {
        if !self.tabs.read_untracked().contains(path) {
            self.tabs.write().push(path.clone());
        }
        let is_running = self.pipeline.read_untracked().as_ref() == Some(path);
        if FileKind::of(path) == Some(FileKind::Pipeline) && !is_running {
            self.pipeline.set(Some(path.clone()));
        }
        self.open.set(Some(path.clone()));
        self.show_in_editor(path);
    }
}
