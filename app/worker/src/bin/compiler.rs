//! The compiler as a Web Worker.

use std::cell::RefCell;

use passlab_compiler::{Compiler, Options, editor, scene};
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::Pipeline;
use passlab_model::scene::scene_file;
use passlab_model::source::{FilePath, Files, TextEdit, apply_edits};
use passlab_protocol::{Cursor, Precompiled, ProjectUpdate, Query, Request, Written, decode, encode};
use wasm_bindgen::prelude::wasm_bindgen;

#[derive(Default)]
struct Workspace {
    files: Files,
    compiler: Compiler,
    /// What the page has.
    sent: CompiledProject,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

#[wasm_bindgen]
pub fn answer(message: &[u8]) -> Result<Vec<u8>, wasm_bindgen::JsError> {
    let Request { reset, changes, query } = decode(message).map_err(|cause| wasm_bindgen::JsError::new(&cause))?;
    Ok(WORKSPACE.with_borrow_mut(|workspace| {
        if reset {
            *workspace = Workspace::default();
        }
        changes.apply(&mut workspace.files);
        workspace.answer(query)
    }))
}

/// For `www/build/site.ts`.
#[wasm_bindgen]
pub fn precompile(paths: Vec<String>, texts: Vec<String>) -> Vec<u8> {
    let mut files = Files::new();
    for (path, text) in paths.into_iter().zip(texts) {
        files.insert(path.into(), text.into());
    }
    let project = Compiler::new().compile(&files, &Options::default());
    encode(&Precompiled { files, project, vocabulary: editor::vocabulary() })
}

impl Workspace {
    fn answer(&mut self, query: Query) -> Vec<u8> {
        let files = &self.files;
        match query {
            Query::Compile { watch, models, running } => {
                let compiled = self
                    .compiler
                    .compile(files, &Options { keep_last_good: true, watch, models, ..Options::default() });
                let update = ProjectUpdate::between(&self.sent, &compiled);
                self.sent = compiled;
                encode(&(update, self.written(running)))
            }
            Query::Vocabulary => encode(&editor::vocabulary()),
            Query::Complete(Cursor { path, offset }) => encode(&editor::complete(files, &path, offset)),
            Query::Hover(Cursor { path, offset }) => encode(&editor::hover(files, &path, offset)),
            Query::Signature(Cursor { path, offset }) => encode(&editor::signature_help(files, &path, offset)),
            Query::Definition(Cursor { path, offset }) => encode(&editor::definition(files, &path, offset)),
            Query::Rename(Cursor { path, offset }, name) => encode(&editor::rename(files, &path, offset, &name)),
            Query::Format(path) => encode(&editor::format(files, &path)),
            Query::FixAll(path) => encode(&editor::fix_all(files, &path)),
            Query::MoveFiles { assets, moves } => encode(&editor::move_files(files, &assets, &moves)),
            Query::ErrorAfter(path, edits) => encode(&self.error_after(&path, &edits)),
            Query::DescribePipeline(path) => encode(&self.describe(&path)),
            Query::DescribeScene(text) => encode(&scene::describe(&text)),
            Query::Adopt(path, wanted) => {
                let edits = passlab_dsp::adopt(&path, self.text(&path), &wanted);
                encode(
                    &edits.map_err(|refusals| refusals.into_iter().map(|it| it.message).collect::<Vec<_>>().join("; ")),
                )
            }
            Query::WriteFilter { path, pass, filter } => {
                encode(&passlab_dsp::write_filter(&path, self.text(&path), &pass, &filter))
            }
            Query::EditScene(text, wanted) => encode(&scene::edit(&text, &wanted)),
        }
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
        let scene = Some(scene_file(self.files.keys())).filter(is_stale);
        Written {
            pipeline: broken.map(|path| (path.clone(), self.describe(&path))),
            scene: scene.map(|path| scene::describe(self.text(&path))),
        }
    }

    /// Fixing one error may uncover others, so those do not count against an edit.
    fn error_after(&mut self, path: &FilePath, edits: &[TextEdit]) -> Option<String> {
        let mut edited = self.files.clone();
        edited.insert(path.clone(), apply_edits(self.text(path), edits).into());
        let [before, after] = [&self.files, &edited].map(|files| {
            let diagnostics = self.compiler.compile(files, &Options::default()).diagnostics;
            diagnostics.into_iter().filter(Diagnostic::is_error).map(|error| error.message).collect::<Vec<_>>()
        });
        let fixes_one = before.iter().any(|error| !after.contains(error));
        after.into_iter().find(|error| !fixes_one && !before.contains(error))
    }
}

fn main() {
    passlab_worker::throw_on_panic();
}
