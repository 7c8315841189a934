//! The text editor: CodeMirror, kept in step with the project's text, the open file and the diagnostics.

mod host;
mod pane;
mod places;
mod plain;
mod positions;
mod typing;

use std::rc::Rc;

use leptos::prelude::*;
use passlab_model::diagnostic::{Diagnostic, Severity};
use passlab_model::source::{FilePath, LineIndex};
use serde::Serialize;
use wasm_bindgen::JsValue;

use host::Host;
pub use pane::{EditorBody, EditorCommands, FileTabs};
pub use plain::PlainCode;
use positions::{Edit, Range, edits_for_editor};

use crate::bridge::{CodeEditor, to_js};
use crate::documents::{Applied, Cause, Change, Document};
use crate::state::App;
use crate::viewer::Viewer;
use crate::viewer::check::Explained;
use crate::workspace::FocusRequest;

/// A handle to the page's one CodeMirror, which keeps each file's selection and scroll position.
#[derive(Clone, Copy)]
struct Editor {
    app: App,
    code: StoredValue<Rc<CodeEditor>, LocalStorage>,
    /// The project whose files it has, and the one that it shows.
    shown: StoredValue<(Document, Option<FilePath>), LocalStorage>,
}

/// A diagnostic, as the bridge takes it.
#[derive(Serialize)]
struct Problem<'a> {
    range: Range,
    severity: Severity,
    code: String,
    docs: String,
    message: &'a str,
    help: Option<&'a str>,
    fix: Option<(&'a str, Vec<Edit<'a>>)>,
}

/// The manual's entry for a diagnostic's code.
pub fn docs_address(diagnostic: &Diagnostic) -> String {
    format!("docs/codes.html#{}", diagnostic.code.to_string().to_lowercase())
}

/// Call it once, above the editor's components.
pub fn provide(viewer: Viewer) {
    let app = viewer.app;
    let code = StoredValue::new_local(CodeEditor::new(Host::new(app).into()).into());
    let editor = Editor { app, code, shown: StoredValue::default() };
    provide_context(editor);
    app.documents.listen(move |applied| editor.follow(applied));
    let findings = Memo::new(move |_| viewer.findings());
    Effect::new(move || {
        editor.show_open_file();
        editor.underline_problems(&findings.get());
    });
    app.compiler.load_vocabulary();
    Effect::new(move || {
        if let Some(words) = app.compiler.vocabulary() {
            editor.code().set_vocabulary(to_js(&words));
        }
    });
    Effect::new(move || {
        if let Some(request) = app.workspace.focus_request() {
            untrack(|| editor.take_focus(request));
        }
    });
}

/// The CodeMirror that [`provide`] made.
pub fn code() -> Rc<CodeEditor> {
    expect_context::<Editor>().code()
}

impl Editor {
    fn code(self) -> Rc<CodeEditor> {
        self.code.get_value()
    }

    fn show_open_file(self) {
        let (document, open) = (self.app.documents.document(), self.app.workspace.open());
        let before = std::mem::replace(&mut *self.shown.write_value(), (document.clone(), open.clone()));
        if before.0 != document {
            self.code().clear();
        } else if before.1 == open {
            return;
        }
        if let Some((text, path)) = open.and_then(|path| Some((document.contents().text(&path)?, path))) {
            self.code().show(&path, &text, JsValue::NULL, false);
        }
    }

    /// Other files than the open one catch up when they are shown.
    fn follow(self, &Applied { is_open, transaction, cause, before, after, .. }: &Applied) {
        if !is_open || transaction.changes.iter().all(|change| change.paths().is_empty()) {
            return;
        }
        for change in &transaction.changes {
            if let Change::Move(moves) = change {
                self.code().move_files(to_js(moves));
            }
        }
        let Some((text, path)) = self.app.workspace.open().and_then(|path| Some((after.text(&path)?, path))) else {
            return;
        };
        let own: Vec<&Change> = transaction.changes.iter().filter(|change| change.paths().contains(&&path)).collect();
        let edits = match (&own[..], before.text(&path)) {
            // A run of keys has come from the editor, which has the text already.
            _ if cause == Cause::User && transaction.typed_in.is_some() && transaction.gesture.is_some() => return,
            ([Change::Edit(_, edits)], Some(old)) => to_js(&edits_for_editor(&LineIndex::new(&old), edits)),
            _ => JsValue::NULL,
        };
        let is_replayed_typing = cause != Cause::User && transaction.typed_in.is_some();
        self.code().show(&path, &text, edits, is_replayed_typing);
    }

    fn take_focus(self, FocusRequest { select }: FocusRequest) {
        self.show_open_file();
        match select.and_then(|location| Some((self.app.documents.contents().text(&location.path)?, location.span))) {
            Some((text, span)) => self.code().select(to_js(&Range::new(&LineIndex::new(&text), span))),
            None => self.code().focus(),
        }
    }

    /// CodeMirror moves the old underlines along with the text until a compile has caught up with it.
    fn underline_problems(self, findings: &[Explained]) {
        let (Some(path), Some(compiled)) = (self.app.workspace.open(), self.app.compiler.compiled()) else { return };
        let present = self.app.documents.contents().text(&path);
        let Some(text) = present.filter(|text| compiled.files.get(&path) == Some(text)) else { return };
        let index = LineIndex::new(&text);
        let all = findings.iter().map(|it| &it.diagnostic).chain(compiled.diagnostics.iter());
        let in_file = all.filter(|diagnostic| diagnostic.location.path == path);
        let problems = in_file.take(crate::limits::PROBLEMS_SHOWN).map(|diagnostic| Problem {
            range: Range::new(&index, diagnostic.location.span),
            severity: diagnostic.severity,
            code: diagnostic.code.to_string(),
            docs: docs_address(diagnostic),
            message: &diagnostic.message,
            help: diagnostic.help.as_deref(),
            fix: diagnostic.fix.as_ref().map(|fix| (fix.title.as_str(), edits_for_editor(&index, &fix.edits))),
        });
        self.code().set_problems(to_js(&problems.collect::<Vec<_>>()));
    }
}
