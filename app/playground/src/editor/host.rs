//! What CodeMirror calls. `www/src/editor/host.ts` declares the same methods.

use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::editor::{Completions, FileEdits, Hover, SignatureHelp};
use passlab_model::source::{FilePath, LineColumn, LineIndex, Location, Span, TextEdit};
use passlab_protocol::{Cursor, Query};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::positions::{Range, follow, with_line_ending_of};
use crate::bridge::to_js;
use crate::state::App;

#[wasm_bindgen]
pub struct Host {
    app: App,
}

#[wasm_bindgen]
impl Host {
    pub fn changed(&self, path: &str, edited: &str) {
        let app = self.app;
        let old = app.text(path).unwrap_or_default();
        let new = with_line_ending_of(&old, edited);
        if let Some(watched) = app.watch.get_untracked().filter(|watched| &*watched.path == path) {
            app.watch.set(follow(watched.span, &old, &new).map(|span| span.in_file(&watched.path)));
        }
        app.files.write().insert(path.into(), new.into());
        app.save();
    }

    pub fn selected(&self, path: &str, from_line: u32, from_column: u32, to_line: u32, to_column: u32) {
        let text = self.app.text(path).unwrap_or_default();
        let index = LineIndex::new(&text);
        let start = index.offset(LineColumn { line: from_line, column: from_column });
        let end = index.offset(LineColumn { line: to_line, column: to_column });
        self.app.selection.set(Some(Span { start, end }.in_file(&path.into())));
    }

    pub fn complete(&self, path: &str, line: u32, column: u32) -> Promise {
        self.answer(path, line, column, Query::Complete, |completions: Option<Completions>, index| {
            let Some(Completions { replace, items }) = completions else { return Value::Null };
            let items = items
                .into_iter()
                .map(|item| json!({ "label": item.label, "kind": item.kind, "detail": item.detail, "doc": item.doc }));
            json!({ "range": Range::new(index, replace), "items": items.collect::<Value>() })
        })
    }

    pub fn hover(&self, path: &str, line: u32, column: u32) -> Promise {
        self.answer(path, line, column, Query::Hover, |hover: Option<Hover>, index| {
            hover
                .map(|hover| json!({ "range": Range::new(index, hover.span), "code": hover.code, "doc": hover.doc }))
                .into()
        })
    }

    pub fn signature(&self, path: &str, line: u32, column: u32) -> Promise {
        self.answer(path, line, column, Query::Signature, |help: Option<SignatureHelp>, _| {
            help.and_then(|help| active_signature(&help)).into()
        })
    }

    #[wasm_bindgen(js_name = goToDefinition)]
    pub fn go_to_definition(&self, path: &str, line: u32, column: u32) {
        let (app, query) = (self.app, Query::Definition(self.cursor(path, line, column)));
        spawn_local(async move {
            match app.ask::<Option<Location>>(query).await {
                Some(Some(location)) => app.reveal(&location),
                Some(None) => app.notices.info("Nothing here is defined in this project."),
                None => {}
            }
        });
    }

    pub fn rename(&self, path: &str, line: u32, column: u32, name: String) {
        let (app, query) = (self.app, Query::Rename(self.cursor(path, line, column), name));
        spawn_local(async move {
            match app.ask::<Result<Vec<FileEdits>, String>>(query).await {
                Some(Ok(files)) => {
                    files.iter().for_each(|file| app.apply_edits(&file.path, &file.edits));
                    if files.len() > 1 {
                        app.notices.info(format!("Renamed in {} files.", files.len()));
                    }
                }
                Some(Err(reason)) => app.notices.info(format!("Not renamed: {reason}")),
                None => {}
            }
        });
    }

    pub fn format(&self, path: &str) {
        let (app, path) = (self.app, FilePath::from(path));
        spawn_local(async move {
            match app.ask::<Result<Vec<TextEdit>, String>>(Query::Format(path.clone())).await {
                Some(Ok(edits)) if edits.is_empty() => app.notices.info("The file is already formatted."),
                Some(Ok(edits)) => app.apply_edits(&path, &edits),
                Some(Err(reason)) => app.notices.info(format!("Not formatted: {reason}")),
                None => {}
            }
        });
    }

    /// Watches the selection, or stops if that is watched already.
    pub fn watch(&self) {
        let App { selection, watch, .. } = self.app;
        watch.set(selection.get_untracked().filter(|selected| watch.read_untracked().as_ref() != Some(selected)));
    }

    /// Ctrl+S, which habit presses.
    pub fn save(&self) {
        self.app.save_on_request();
    }
}

impl Host {
    pub(super) fn new(app: App) -> Self {
        Self { app }
    }

    fn cursor(&self, path: &str, line: u32, column: u32) -> Cursor {
        let text = self.app.text(path).unwrap_or_default();
        Cursor { path: path.into(), offset: LineIndex::new(&text).offset(LineColumn { line, column }) }
    }

    /// The answer's positions are in the text as it is now; CodeMirror maps them through later keystrokes.
    fn answer<T: DeserializeOwned + 'static>(
        &self,
        path: &str,
        line: u32,
        column: u32,
        query: fn(Cursor) -> Query,
        present: fn(T, &LineIndex) -> Value,
    ) -> Promise {
        let text = self.app.text(path).unwrap_or_default();
        let answer = self.app.ask_anyway(query(self.cursor(path, line, column)));
        future_to_promise(async move {
            Ok(to_js(&answer.await.map_or(Value::Null, |answer| present(answer, &LineIndex::new(&text)))))
        })
    }
}

/// The signature's label, cut around the active parameter.
fn active_signature(help: &SignatureHelp) -> Option<Value> {
    let signature = help.signatures.get(help.active_signature)?;
    let label = signature.label.as_str();
    let active = signature.parameters.get(help.active_parameter).map_or(0..0, |span| span.range());
    Some(json!({
        "parts": [label.get(..active.start)?, label.get(active.clone())?, label.get(active.end..)?],
        "doc": signature.doc,
        "index": help.active_signature,
        "count": help.signatures.len(),
    }))
}
