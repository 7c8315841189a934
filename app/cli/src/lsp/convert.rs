//! Converts between our types and the protocol's. Both count columns in UTF-16 units; the protocol counts from 0.

use lsp_types::{
    CompletionItemKind, DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, Position, Range, Uri,
};
use passlab_model::diagnostic::{Diagnostic, Severity};
use passlab_model::editor::SymbolKind;
use passlab_model::source::{LineColumn, LineIndex, Location, Sources, Span, TextEdit};

use super::uris;
use crate::disk;
use crate::workspace::Workspace;

pub fn uri_of(workspace: &Workspace, path: &str) -> Option<Uri> {
    uris::uri_of(&disk::absolute(&workspace.file(path)))
}

pub fn offset(lines: &LineIndex, position: Position) -> u32 {
    lines.offset(LineColumn { line: position.line.saturating_add(1), column: position.character.saturating_add(1) })
}

pub fn span(lines: &LineIndex, range: Range) -> Span {
    let start = offset(lines, range.start);
    Span { start, end: offset(lines, range.end).max(start) }
}

pub fn range(lines: &LineIndex, span: Span) -> Range {
    let [start, end] =
        [span.start, span.end].map(|offset| lines.position(offset)).map(|at| Position::new(at.line - 1, at.column - 1));
    Range { start, end }
}

pub fn location(workspace: &Workspace, Location { path, span }: &Location) -> Option<lsp_types::Location> {
    let text = workspace.read(path)?;
    Some(lsp_types::Location::new(uri_of(workspace, path)?, range(&LineIndex::new(&text), *span)))
}

/// `places` must be sorted, so that the lines of each file are indexed once.
pub fn locations(workspace: &Workspace, places: &[Location]) -> Vec<lsp_types::Location> {
    let mut converted = Vec::new();
    for in_file in places.chunk_by(|a, b| a.path == b.path) {
        let path = &in_file[0].path;
        let (Some(text), Some(uri)) = (workspace.read(path), uri_of(workspace, path)) else { continue };
        let lines = LineIndex::new(&text);
        converted.extend(in_file.iter().map(|place| lsp_types::Location::new(uri.clone(), range(&lines, place.span))));
    }
    converted
}

pub fn edits(text: &str, edits: &[TextEdit]) -> Vec<lsp_types::TextEdit> {
    let lines = LineIndex::new(text);
    edits.iter().map(|edit| lsp_types::TextEdit::new(range(&lines, edit.span), edit.text.clone())).collect()
}

pub fn diagnostic(workspace: &Workspace, lines: &LineIndex, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
    let related = diagnostic.labels.iter().filter_map(|label| {
        Some(DiagnosticRelatedInformation {
            location: location(workspace, &label.location)?,
            message: label.message.clone(),
        })
    });
    lsp_types::Diagnostic {
        range: range(lines, diagnostic.location.span),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(diagnostic.code.to_string())),
        source: Some("dsc".to_owned()),
        message: diagnostic.help.iter().fold(diagnostic.message.clone(), |message, help| format!("{message}\n{help}")),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

pub fn item_kind(kind: SymbolKind) -> CompletionItemKind {
    match kind {
        SymbolKind::Keyword => CompletionItemKind::KEYWORD,
        SymbolKind::Type => CompletionItemKind::STRUCT,
        SymbolKind::Function => CompletionItemKind::FUNCTION,
        SymbolKind::Variable | SymbolKind::Buffer | SymbolKind::Parameter => CompletionItemKind::VARIABLE,
        SymbolKind::Constant | SymbolKind::Macro => CompletionItemKind::CONSTANT,
        SymbolKind::Member => CompletionItemKind::FIELD,
        SymbolKind::Key => CompletionItemKind::PROPERTY,
        SymbolKind::Value => CompletionItemKind::ENUM_MEMBER,
        SymbolKind::Pass => CompletionItemKind::CLASS,
        SymbolKind::File => CompletionItemKind::FILE,
    }
}
