//! The compiler as a Web Worker.

use std::cell::RefCell;

use passlab_compiler::{Compiler, Options, editor, scene};
use passlab_model::compiled::CompiledProject;
use passlab_model::source::Files;
use passlab_protocol::{Cursor, Precompiled, ProjectUpdate, Query, Request, decode, encode};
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
            Query::Compile { watch, models } => {
                let compiled = self
                    .compiler
                    .compile(files, &Options { keep_last_good: true, watch, models, ..Options::default() });
                let update = ProjectUpdate::between(&self.sent, &compiled);
                self.sent = compiled;
                encode(&update)
            }
            Query::Vocabulary => encode(&editor::vocabulary()),
            Query::Complete(Cursor { path, offset }) => encode(&editor::complete(files, &path, offset)),
            Query::Hover(Cursor { path, offset }) => encode(&editor::hover(files, &path, offset)),
            Query::Signature(Cursor { path, offset }) => encode(&editor::signature_help(files, &path, offset)),
            Query::Definition(Cursor { path, offset }) => encode(&editor::definition(files, &path, offset)),
            Query::Rename(Cursor { path, offset }, name) => encode(&editor::rename(files, &path, offset, &name)),
            Query::Format(path) => encode(&editor::format(files, &path)),
            Query::Adopt(path, wanted) => {
                let edits = passlab_dsp::adopt(&path, files.get(&path).map_or("", |text| text), &wanted);
                encode(
                    &edits.map_err(|refusals| refusals.into_iter().map(|it| it.message).collect::<Vec<_>>().join("; ")),
                )
            }
            Query::WriteFilter { path, pass, filter } => {
                encode(&passlab_dsp::write_filter(&path, files.get(&path).map_or("", |text| text), &pass, &filter))
            }
            Query::EditScene(text, wanted) => encode(&scene::edit(&text, &wanted)),
        }
    }
}

fn main() {
    passlab_worker::throw_on_panic();
}
