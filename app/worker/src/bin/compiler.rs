//! The compiler as a Web Worker.

use std::cell::{Cell, RefCell};

use passlab_compiler::{Compiler, Options, SceneChoice, editor, scene};
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::editor::{Completions, DocumentSymbol, FileEdits, Hover, SignatureHelp, Vocabulary};
use passlab_model::pipeline::Pipeline;
use passlab_model::scene::{Scene, is_scene_file, scene_file};
use passlab_model::source::{FilePath, Files, Location, TextEdit, apply_edits};
use passlab_protocol::query::{self, CompilerService, Edits, Probes, Query, Request, Written};
use passlab_protocol::{Precompiled, ProjectUpdate, decode, encode};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};
use wasm_split_helpers::{SplitLoaderError, wasm_split};

#[derive(Default)]
struct Workspace {
    files: Files,
    compiler: Compiler,
    /// The files that the last compile was limited to, if it was limited.
    only: Option<Vec<FilePath>>,
    /// The scene file of the last compile, if the page chose one.
    scene: Option<FilePath>,
    /// The project as the page last received it. Only differences from it are sent.
    sent: CompiledProject,
}

type Answerer = fn(&mut Workspace, Query) -> Vec<u8>;

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
    /// It answers every query, once `load_rest` has ended.
    static ANSWERER: Cell<Option<Answerer>> = const { Cell::new(None) };
}

/// Gives nothing, and changes nothing, if the message needs `load_rest` first.
#[wasm_bindgen]
pub fn answer(message: &[u8]) -> Result<Option<Vec<u8>>, JsError> {
    let Request { reset, changes, query } = decode(message).map_err(|cause| JsError::new(&cause))?;
    let answerer = ANSWERER.get();
    if answerer.is_none() && !matches!(query, Query::Compile(_) | Query::Check(_)) {
        return Ok(None);
    }
    Ok(WORKSPACE.with_borrow_mut(|workspace| {
        if reset {
            *workspace = Workspace::default();
        }
        changes.apply(&mut workspace.files);
        match query {
            Query::Compile(query) => Some(encode(&workspace.compile(query))),
            Query::Check(query) => Some(encode(&workspace.check(query))),
            other => answerer.map(|answerer| answerer(workspace, other)),
        }
    }))
}

/// Downloads the editor's answers and the edits of the panels, which no picture needs.
#[wasm_bindgen(js_name = loadRest)]
pub async fn load_rest() -> Result<(), JsError> {
    ANSWERER.set(Some(answerer().await?));
    Ok(())
}

#[wasm_split(answers, fallible)]
fn answerer() -> Result<Answerer, SplitLoaderError> {
    Ok(Workspace::answer)
}

/// Compiles a gallery example ahead of time, for `www/build/site.ts`.
#[wasm_bindgen]
pub fn precompile(paths: Vec<String>, texts: Vec<String>) -> Vec<u8> {
    let mut files = Files::new();
    for (path, text) in paths.into_iter().zip(texts) {
        files.insert(path.into(), text.into());
    }
    let project = Compiler::new().compile(&files, &Options::default());
    encode(&Precompiled { files, project, vocabulary: editor::vocabulary() })
}

impl CompilerService for Workspace {
    fn compile(&mut self, query: query::Compile) -> (ProjectUpdate, Written) {
        let query::Compile { only, probes: Probes { watch, watch_choice, trace }, models, running, scene } = query;
        self.scene = scene;
        self.only.clone_from(&only);
        let options = Options { keep_last_good: true, only, watch, watch_choice, trace, models, ..self.options() };
        let compiled = self.compiler.compile(&self.files, &options);
        let update = ProjectUpdate::between(&self.sent, &compiled);
        self.sent = compiled;
        (update, self.written(running))
    }

    fn check(&mut self, query::Check { models, scene }: query::Check) -> Vec<Diagnostic> {
        self.scene = scene;
        let options = Options { keep_last_good: true, models: Some(models), ..self.options() };
        self.compiler.compile(&self.files, &options).diagnostics
    }

    fn vocabulary(&mut self, _: query::Vocabulary) -> Vocabulary {
        editor::vocabulary()
    }

    fn complete(&mut self, query::Complete { at }: query::Complete) -> Option<Completions> {
        self.compiler.editor(&self.files).complete(&at.path, at.offset)
    }

    fn hover(&mut self, query::Hover { at }: query::Hover) -> Option<Hover> {
        self.compiler.editor(&self.files).hover(&at.path, at.offset)
    }

    fn signature(&mut self, query::Signature { at }: query::Signature) -> Option<SignatureHelp> {
        self.compiler.editor(&self.files).signature_help(&at.path, at.offset)
    }

    fn definition(&mut self, query::Definition { at }: query::Definition) -> Option<Location> {
        self.compiler.editor(&self.files).definition(&at.path, at.offset)
    }

    fn references(&mut self, query::References { at }: query::References) -> Vec<Location> {
        self.compiler.editor(&self.files).references(&at.path, at.offset)
    }

    fn symbols(&mut self, query::Symbols { path }: query::Symbols) -> Vec<DocumentSymbol> {
        self.compiler.editor(&self.files).document_symbols(&path)
    }

    fn rename(&mut self, query::Rename { at, name }: query::Rename) -> Result<Vec<FileEdits>, String> {
        self.compiler.editor(&self.files).rename(&at.path, at.offset, &name)
    }

    fn explain(&mut self, query::Explain { finding }: query::Explain) -> Diagnostic {
        self.compiler.editor(&self.files).explain(&finding, &[])
    }

    fn format(&mut self, query::Format { path }: query::Format) -> Edits {
        editor::format(&self.files, &path)
    }

    fn fix_all(&mut self, query::FixAll { path }: query::FixAll) -> Vec<TextEdit> {
        self.compiler.editor(&self.files).fix_all(&path)
    }

    fn move_files(&mut self, query::MoveFiles { assets, moves }: query::MoveFiles) -> Vec<FileEdits> {
        self.compiler.editor(&self.files).move_files(&assets, &moves)
    }

    /// Fixing one error may uncover others, so those do not count against an edit.
    fn error_after(&mut self, query::ErrorAfter { path, edits }: query::ErrorAfter) -> Option<String> {
        let mut edited = self.files.clone();
        edited.insert(path.clone(), apply_edits(self.text(&path), &edits).into());
        let only = self.only.as_ref().map(|only| [only, std::slice::from_ref(&path)].concat());
        let options = Options { only, ..self.options() };
        let [before, after] = [&self.files, &edited].map(|files| {
            let diagnostics = self.compiler.compile(files, &options).diagnostics;
            diagnostics.into_iter().filter(Diagnostic::is_error).map(|error| error.message).collect::<Vec<_>>()
        });
        let fixes_one = before.iter().any(|error| !after.contains(error));
        after.into_iter().find(|error| !fixes_one && !before.contains(error))
    }

    fn describe_pipeline(&mut self, query::DescribePipeline { path }: query::DescribePipeline) -> Pipeline {
        self.describe(&path)
    }

    fn describe_scene(&mut self, query::DescribeScene { text }: query::DescribeScene) -> Scene {
        scene::describe(&text)
    }

    fn adopt(&mut self, query::Adopt { path, wanted }: query::Adopt) -> Edits {
        let edits = passlab_dsp::adopt(&path, self.text(&path), &wanted);
        edits.map_err(|refusals| refusals.into_iter().map(|it| it.message).collect::<Vec<_>>().join("; "))
    }

    fn write_filter(&mut self, query::WriteFilter { path, pass, filter }: query::WriteFilter) -> Edits {
        passlab_dsp::write_filter(&path, self.text(&path), &pass, &filter)
    }

    fn edit_scene(&mut self, query::EditScene { text, wanted }: query::EditScene) -> Edits {
        scene::edit(&text, &wanted)
    }
}

impl Workspace {
    fn options(&self) -> Options {
        Options { scene: self.scene.clone().map_or(SceneChoice::Project, SceneChoice::File), ..Options::default() }
    }

    fn text(&self, path: &str) -> &str {
        self.files.get(path).map_or("", |text| text)
    }

    fn describe(&self, path: &FilePath) -> Pipeline {
        passlab_dsp::bind(path, self.text(path), &[], None).pipeline
    }

    fn written(&self, running: Option<FilePath>) -> Written {
        let is_stale = |path: &FilePath| self.sent.stale.contains(path);
        let broken = running.filter(|path| is_stale(path) || self.sent.pipeline(path).is_none());
        // Finding the scene takes a walk over all paths, so that is done only if it may be stale.
        let may_be_stale = self.sent.stale.iter().any(|path| is_scene_file(path));
        let scene = self.scene.clone().or_else(|| may_be_stale.then(|| scene_file(self.files.keys()))).filter(is_stale);
        Written {
            pipeline: broken.map(|path| (path.clone(), self.describe(&path))),
            scene: scene.map(|path| scene::describe(self.text(&path))),
        }
    }
}

fn main() {
    passlab_worker::throw_on_panic();
}
