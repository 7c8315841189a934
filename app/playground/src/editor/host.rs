//! What CodeMirror calls. `www/src/editor/host.ts` declares the same methods.

use std::sync::Arc;

use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::editor::{Completions, SignatureHelp};
use passlab_model::source::{FilePath, Files, LineColumn, LineIndex, Location, Span};
use passlab_protocol::Call;
use passlab_protocol::query::{self, Cursor, Query};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::places;
use super::positions::Range;
use super::typing::Typing;
use crate::bridge::to_js;
use crate::late_class::late_class;
use crate::saving::Status;
use crate::state::App;

pub struct Host {
    app: App,
    typing: Typing,
}

late_class!(EditorHost(Host) {
    changed: changed(path: &str, edited: &str, continues: bool);
    isReadOnly: is_read_only(path: &str) -> bool;
    selected: selected(path: &str, from_line: u32, from_column: u32, to_line: u32, to_column: u32);
    complete: complete(path: &str, line: u32, column: u32) -> Promise;
    hover: hover(path: &str, line: u32, column: u32) -> Promise;
    signature: signature(path: &str, line: u32, column: u32) -> Promise;
    goToDefinition: go_to_definition(path: &str, line: u32, column: u32);
    references: references(path: &str, line: u32, column: u32) -> Promise;
    symbols: symbols(path: &str) -> Promise;
    reveal: reveal(path: &str, from_line: u32, from_column: u32, to_line: u32, to_column: u32);
    rename: rename(path: &str, line: u32, column: u32, end: u32, name: String);
    format: format(path: &str);
    fixAll: fix_all(path: &str);
    watch: watch();
    save: save();
});

impl Host {
    fn changed(&self, path: &str, edited: &str, continues: bool) {
        self.typing.apply(path, edited, continues);
    }

    fn is_read_only(&self, path: &str) -> bool {
        crate::embedding::is_read_only(path)
    }

    fn selected(&self, path: &str, from_line: u32, from_column: u32, to_line: u32, to_column: u32) {
        self.app.workspace.report_selection(self.location(path, [(from_line, from_column), (to_line, to_column)]));
    }

    fn complete(&self, path: &str, line: u32, column: u32) -> Promise {
        self.answer(
            path,
            line,
            column,
            |at| query::Complete { at },
            |completions, index| {
                let Some(Completions { replace, items }) = completions else { return Value::Null };
                let items = items.into_iter().map(
                    |item| json!({ "label": item.label, "kind": item.kind, "detail": item.detail, "doc": item.doc }),
                );
                json!({ "range": Range::new(index, replace), "items": items.collect::<Value>() })
            },
        )
    }

    fn hover(&self, path: &str, line: u32, column: u32) -> Promise {
        self.answer(
            path,
            line,
            column,
            |at| query::Hover { at },
            |hover, index| {
                hover
                    .map(
                        |hover| json!({ "range": Range::new(index, hover.span), "code": hover.code, "doc": hover.doc }),
                    )
                    .into()
            },
        )
    }

    fn signature(&self, path: &str, line: u32, column: u32) -> Promise {
        self.answer(
            path,
            line,
            column,
            |at| query::Signature { at },
            |help, _| help.and_then(|help| active_signature(&help)).into(),
        )
    }

    fn go_to_definition(&self, path: &str, line: u32, column: u32) {
        let (app, query) = (self.app, query::Definition { at: self.cursor(path, line, column) });
        let (asked_in, answer) = (app.documents.contents(), app.compiler.ask(query));
        spawn_local(async move {
            match answer.await {
                Ok(_) if !asked_in.is_same_version(&app.documents.contents()) => {}
                Ok(Some(location)) => app.workspace.reveal(&location),
                Ok(None) => app.notices.info("Nothing here is defined in this project."),
                Err(message) => app.notices.error(message),
            }
        });
    }

    /// Gives `null`, and says why, if there are none.
    fn references(&self, path: &str, line: u32, column: u32) -> Promise {
        let answer = self.app.compiler.ask(query::References { at: self.cursor(path, line, column) });
        self.list_places(answer, "There is no name here to look for.", places::references)
    }

    /// Gives `null`, and says why, if there are none.
    fn symbols(&self, path: &str) -> Promise {
        let path = FilePath::from(path);
        let answer = self.app.compiler.ask(query::Symbols { path: path.clone() });
        self.list_places(answer, "This file declares nothing.", move |files, symbols| {
            places::symbols(files, &path, symbols)
        })
    }

    /// Opens the file, and selects from one position to the other.
    fn reveal(&self, path: &str, from_line: u32, from_column: u32, to_line: u32, to_column: u32) {
        self.app.workspace.reveal(&self.location(path, [(from_line, from_column), (to_line, to_column)]));
    }

    /// The name stands on one line, from `column` to `end`.
    fn rename(&self, path: &str, line: u32, column: u32, end: u32, name: String) {
        self.app.edits.rename_symbol(self.location(path, [(line, column), (line, end)]), name);
    }

    fn format(&self, path: &str) {
        self.app.edits.format(path.into());
    }

    fn fix_all(&self, path: &str) {
        self.app.edits.fix_all(vec![path.into()]);
    }

    /// Watches the selection, or stops if that is watched already.
    fn watch(&self) {
        self.app.workspace.toggle_watch();
    }

    /// Ctrl+S, which habit presses.
    fn save(&self) {
        let App { embedded, documents, saved, notices, .. } = self.app;
        // The header says how far a live folder has been written.
        if embedded || crate::bridge::follows_folder() {
            return;
        }
        untrack(|| {
            if saved.id_of(&documents.document()).is_none() {
                saved.add(&documents.document());
            }
            if saved.status() == Some(Status::Saved) {
                notices.info("Saved in this browser, as every edit is. Export gives you the files.");
            }
        });
    }
}

impl Host {
    pub(super) fn new(app: App) -> Self {
        Self { app, typing: Typing::new(app.documents) }
    }

    fn text(&self, path: &str) -> Arc<str> {
        self.app.documents.contents().text(path).unwrap_or_default()
    }

    fn location(&self, path: &str, ends: [(u32, u32); 2]) -> Location {
        let text = self.text(path);
        let index = LineIndex::new(&text);
        let [start, end] = ends.map(|(line, column)| index.offset(LineColumn { line, column }));
        Span { start, end }.in_file(&path.into())
    }

    fn cursor(&self, path: &str, line: u32, column: u32) -> Cursor {
        Cursor { path: path.into(), offset: self.location(path, [(line, column); 2]).span.start }
    }

    /// An answer about text that has changed since is dropped.
    fn list_places<T: 'static>(
        &self,
        answer: impl Future<Output = Result<Vec<T>, String>> + 'static,
        if_empty: &'static str,
        present: impl FnOnce(&Files, &[T]) -> JsValue + 'static,
    ) -> Promise {
        let (app, asked_in) = (self.app, self.app.documents.contents());
        future_to_promise(async move {
            match answer.await {
                Ok(_) if !asked_in.is_same_version(&app.documents.contents()) => {}
                Ok(found) if found.is_empty() => app.notices.info(if_empty),
                Ok(found) => return Ok(present(&asked_in.files, &found)),
                Err(message) => app.notices.error(message),
            }
            Ok(JsValue::NULL)
        })
    }

    /// The answer's positions are in the text as it is now; CodeMirror maps them through later keystrokes.
    fn answer<Q: Call<Query> + 'static>(
        &self,
        path: &str,
        line: u32,
        column: u32,
        query: fn(Cursor) -> Q,
        present: fn(Q::Answer, &LineIndex) -> Value,
    ) -> Promise {
        let (text, notices) = (self.text(path), self.app.notices);
        let answer = self.app.compiler.ask(query(self.cursor(path, line, column)));
        future_to_promise(async move {
            let answer = answer.await.map_err(|message| notices.error(message));
            Ok(to_js(&answer.map_or(Value::Null, |answer| present(answer, &LineIndex::new(&text)))))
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
