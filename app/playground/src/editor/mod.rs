//! The text editor: CodeMirror, and the commands that the rest of the page gives it.

mod host;
mod pane;
mod positions;

use std::rc::Rc;

use leptos::prelude::*;
use passlab_model::diagnostic::{Diagnostic, Severity};
use passlab_model::editor::Vocabulary;
use passlab_model::source::{FilePath, LineIndex, Location, TextEdit};
use passlab_protocol::Query;
use serde::Serialize;

pub use host::Host;
pub use pane::{EditorBody, EditorCommands, FileTabs};
use positions::{Edit, Range, edits_for_editor};

use crate::bridge::{CodeEditor, to_js};
use crate::state::App;

/// A handle to the page's one CodeMirror, which keeps each file's undo history.
#[derive(Clone, Copy, Default)]
pub struct Editor(StoredValue<Option<Rc<CodeEditor>>, LocalStorage>);

impl Editor {
    pub fn code(self) -> Rc<CodeEditor> {
        self.0.get_value().expect("the editor is started with the page")
    }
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

impl App {
    pub fn start_editor(self) {
        self.editor.0.set_value(Some(CodeEditor::new(Host::new(self)).into()));
        Effect::new(move || {
            self.open.track();
            self.compiled.track();
            self.underline_problems();
        });
        leptos::task::spawn_local(async move {
            if let Some(words) = self.ask_anyway::<Vocabulary>(Query::Vocabulary).await {
                self.editor.code().set_vocabulary(to_js(&words));
            }
        });
    }

    /// Opens the file and selects the span.
    pub fn reveal(self, location: &Location) {
        let Some(text) = self.text(&location.path) else {
            return self.notices.info(format!("{} is not a file of this project.", location.path));
        };
        self.open_file(&location.path);
        self.editor.code().select(to_js(&Range::new(&LineIndex::new(&text), location.span)));
    }

    /// Edits a file's present text as one undo step, open or not. A missing file counts as empty, and is created.
    pub fn apply_edits(self, path: &FilePath, edits: &[TextEdit]) {
        let text = self.text(path).unwrap_or_default();
        self.editor.code().edit(path, &text, to_js(&edits_for_editor(&LineIndex::new(&text), edits)));
    }

    /// Whether the spans that the last compile gave for a file still fit its text.
    pub fn is_compiled(self, path: &str) -> bool {
        self.compiled_files.read_untracked().get(path) == self.text(path).as_ref()
    }

    pub fn show_in_editor(self, path: &str) {
        if let Some(text) = self.text(path) {
            self.editor.code().show(path, &text);
        }
    }

    /// CodeMirror moves the old underlines along with the text until a compile has caught up with it.
    fn underline_problems(self) {
        let Some(path) = self.open.get_untracked().filter(|path| self.is_compiled(path)) else { return };
        let (Some(text), Some(compiled)) = (self.text(&path), self.compiled.get_untracked()) else { return };
        let index = LineIndex::new(&text);
        let in_file = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.location.path == path);
        let problems = in_file.take(crate::limits::PROBLEMS_SHOWN).map(|diagnostic| Problem {
            range: Range::new(&index, diagnostic.location.span),
            severity: diagnostic.severity,
            code: diagnostic.code.to_string(),
            docs: docs_address(diagnostic),
            message: &diagnostic.message,
            help: diagnostic.help.as_deref(),
            fix: diagnostic.fix.as_ref().map(|fix| (fix.title.as_str(), edits_for_editor(&index, &fix.edits))),
        });
        self.editor.code().set_problems(to_js(&problems.collect::<Vec<_>>()));
    }
}
