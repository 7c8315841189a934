//! What the page asks the compiler's worker.

use std::sync::Arc;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::editor::{self, Completions, DocumentSymbol, FileEdits, SignatureHelp};
use passlab_model::pipeline::Pipeline;
use passlab_model::scene::Scene;
use passlab_model::source::{FilePath, Location, TextEdit};
use passlab_model::trace::TraceTarget;
use passlab_model::verify::Finding;
use passlab_model::watch::WatchChoice;
use serde::{Deserialize, Serialize};

use crate::calls::calls;
use crate::{FileChanges, ProjectUpdate};

/// The worker keeps a copy of the project's text, which each request brings up to date first.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// Forget every file and last good version first.
    pub reset: bool,
    pub changes: FileChanges,
    pub query: Query,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cursor {
    pub path: FilePath,
    pub offset: u32,
}

/// What the text of a broken file says. The compiled project has its last good version, or nothing.
#[derive(Default, Serialize, Deserialize)]
pub struct Written {
    /// Of the pipeline that runs.
    pub pipeline: Option<(FilePath, Pipeline)>,
    pub scene: Option<Scene>,
}

/// What the debugger needs compiled beside the project.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Probes {
    pub watch: Option<Location>,
    pub watch_choice: WatchChoice,
    pub trace: Option<TraceTarget>,
}

/// Edits to one file, or why there can be none.
pub type Edits = Result<Vec<TextEdit>, String>;

calls! {
    enum Query;
    trait CompilerService;

    /// Without `only`, of the whole project.
    compile: Compile { only: Option<Vec<FilePath>>, probes: Probes, models: Option<Vec<FilePath>>, running: Option<FilePath>, scene: Option<FilePath> } -> (ProjectUpdate, Written);
    /// The diagnostics of the whole project.
    check: Check { models: Vec<FilePath>, scene: Option<FilePath> } -> Vec<Diagnostic>;
    vocabulary: Vocabulary {} -> editor::Vocabulary;
    complete: Complete { at: Cursor } -> Option<Completions>;
    hover: Hover { at: Cursor } -> Option<editor::Hover>;
    signature: Signature { at: Cursor } -> Option<SignatureHelp>;
    definition: Definition { at: Cursor } -> Option<Location>;
    references: References { at: Cursor } -> Vec<Location>;
    symbols: Symbols { path: FilePath } -> Vec<DocumentSymbol>;
    rename: Rename { at: Cursor, name: String } -> Result<Vec<FileEdits>, String>;
    /// Puts a finding of the check under Unreal's conditions into words.
    explain: Explain { finding: Finding } -> Diagnostic;
    format: Format { path: FilePath } -> Edits;
    fix_all: FixAll { path: FilePath } -> Vec<TextEdit>;
    /// The edits that keep every reference right when files move from and to these paths.
    move_files: MoveFiles { assets: Vec<FilePath>, moves: Vec<(FilePath, FilePath)> } -> Vec<FileEdits>;
    /// An error that these edits would bring, unless they also take one away.
    error_after: ErrorAfter { path: FilePath, edits: Vec<TextEdit> } -> Option<String>;
    /// What can be made of this `.dsp`, errors and all.
    describe_pipeline: DescribePipeline { path: FilePath } -> Pipeline;
    /// The same for this text of a scene file.
    describe_scene: DescribeScene { text: Arc<str> } -> Scene;
    /// The edits that make this `.dsp` describe `wanted`.
    adopt: Adopt { path: FilePath, wanted: Box<Pipeline> } -> Edits;
    write_filter: WriteFilter { path: FilePath, pass: String, filter: String } -> Edits;
    /// The edits that make this text of a scene file describe `wanted`.
    edit_scene: EditScene { text: Arc<str>, wanted: Box<Scene> } -> Edits;
}
