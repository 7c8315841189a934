//! The JSON that `-DiagnosticsOut` writes, in the schema of DreamShader's own `dsc`.

use std::collections::BTreeMap;
use std::time::SystemTime;

use passlab_model::diagnostic::{Code, Diagnostic};
use passlab_model::source::{FilePath, LineIndex};
use serde::Serialize;
use serde_json::json;

use crate::disk;
use crate::workspace::Workspace;

#[derive(Serialize)]
struct Entry<'a> {
    message: &'a str,
    detail: &'a str,
    stage: &'a str,
    code: String,
    line: u32,
    column: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<usize>,
    severity: String,
    source: &'a str,
}

/// `source` is listed even if nothing is wrong with it, so that a reader can clear its old markers.
pub fn to_json(workspace: &Workspace, source: &FilePath, diagnostics: &[Diagnostic]) -> String {
    let mut by_file: BTreeMap<(bool, &FilePath), Vec<&Diagnostic>> = [((false, source), Vec::new())].into();
    for diagnostic in diagnostics {
        let path = &diagnostic.location.path;
        by_file.entry((path != source, path)).or_default().push(diagnostic);
    }
    let files = by_file.into_iter().map(|((_, path), diagnostics)| {
        let text = workspace.shown_text(path).unwrap_or_default();
        let lines = LineIndex::new(&text);
        let entries: Vec<Entry> = diagnostics.into_iter().map(|diagnostic| entry(diagnostic, &text, &lines)).collect();
        json!({ "path": disk::absolute(&workspace.file(path)).to_string_lossy(), "diagnostics": entries })
    });
    disk::to_json(&json!({
        "schema": "dreamshader-diagnostics",
        "version": 1,
        "updatedAtUtc": humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
        "files": files.collect::<Vec<_>>(),
    }))
}

fn entry<'a>(diagnostic: &'a Diagnostic, text: &str, lines: &LineIndex) -> Entry<'a> {
    let span = diagnostic.location.span;
    let start = lines.position(span.start);
    Entry {
        message: &diagnostic.message,
        detail: diagnostic.help.as_deref().unwrap_or_default(),
        stage: stage_of(diagnostic.code),
        code: diagnostic.code.to_string(),
        line: start.line,
        column: start.column,
        length: text.get(span.range()).map(|covered| covered.encode_utf16().count()).filter(|&length| length > 0),
        severity: diagnostic.severity.to_string(),
        source: "DreamShader",
    }
}

fn stage_of(code: Code) -> &'static str {
    match code {
        Code::Dsh(..2000) => "preprocess",
        Code::Dsh(..=3311) => "parse",
        Code::Dsh(..8000) | Code::Pl(2000..5000) => "bind",
        _ => "build",
    }
}
