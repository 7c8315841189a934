//! The answer to each request.

use std::sync::Arc;

use anyhow::anyhow;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CompletionItem, DocumentFormattingParams, Documentation, Hover,
    HoverContents, LanguageString, MarkedString, ParameterInformation, ParameterLabel, RenameParams, SignatureHelp,
    SignatureInformation, TextDocumentPositionParams, TextEdit, Uri, WorkspaceEdit,
};
use passlab_compiler::editor::{self, Editor};
use passlab_model::editor::Signature;
use passlab_model::source::{FilePath, LineIndex, Sources};

use super::convert;
use super::documents::Documents;
use crate::workspace::Workspace;

struct DocumentPosition {
    workspace: Workspace,
    path: FilePath,
    text: Arc<str>,
    offset: u32,
}

impl DocumentPosition {
    fn new(documents: &Documents, place: &TextDocumentPositionParams) -> anyhow::Result<Self> {
        let position = Self::at_start(documents, &place.text_document.uri)?;
        Ok(Self { offset: convert::offset(&LineIndex::new(&position.text), place.position), ..position })
    }

    fn at_start(documents: &Documents, uri: &Uri) -> anyhow::Result<Self> {
        let (workspace, path) = documents.project_of(uri)?;
        let text = workspace.input(&path, &[]).map_err(|unreadable| anyhow!(unreadable.message))?;
        Ok(Self { workspace, path, text, offset: 0 })
    }

    fn ask<'a, T>(&'a self, documents: &'a mut Documents, query: fn(&Editor<'a>, &str, u32) -> T) -> T {
        query(&documents.editor(&self.workspace), &self.path, self.offset)
    }
}

pub fn complete(documents: &mut Documents, place: TextDocumentPositionParams) -> anyhow::Result<Vec<CompletionItem>> {
    let position = DocumentPosition::new(documents, &place)?;
    let completions = position.ask(documents, Editor::complete).unwrap_or_default();
    let range = convert::range(&LineIndex::new(&position.text), completions.replace);
    let items = completions.items.into_iter().map(|item| CompletionItem {
        text_edit: Some(TextEdit::new(range, item.label.clone()).into()),
        label: item.label,
        kind: Some(convert::item_kind(item.kind)),
        detail: Some(item.detail),
        documentation: Some(Documentation::String(item.doc)),
        ..Default::default()
    });
    Ok(items.collect())
}

pub fn hover(documents: &mut Documents, place: TextDocumentPositionParams) -> anyhow::Result<Option<Hover>> {
    let position = DocumentPosition::new(documents, &place)?;
    Ok(position.ask(documents, Editor::hover).map(|hover| {
        let code = MarkedString::LanguageString(LanguageString { language: "hlsl".to_owned(), value: hover.code });
        let contents = HoverContents::Array(vec![code, MarkedString::String(as_markdown(&hover.doc))]);
        Hover { contents, range: Some(convert::range(&LineIndex::new(&position.text), hover.span)) }
    }))
}

/// Escapes plain text. Comments may come from untrusted files, so none may turn into a link or an image.
fn as_markdown(text: &str) -> String {
    text.chars().flat_map(|letter| "\\*_[]<>#".contains(letter).then_some('\\').into_iter().chain([letter])).collect()
}

pub fn signature_help(
    documents: &mut Documents,
    place: TextDocumentPositionParams,
) -> anyhow::Result<Option<SignatureHelp>> {
    Ok(DocumentPosition::new(documents, &place)?.ask(documents, Editor::signature_help).map(|help| SignatureHelp {
        signatures: help.signatures.into_iter().map(signature).collect(),
        active_signature: Some(help.active_signature as u32),
        active_parameter: Some(help.active_parameter as u32),
    }))
}

fn signature(Signature { label, parameters, doc }: Signature) -> SignatureInformation {
    let units = |offset: u32| label[..offset as usize].encode_utf16().count() as u32;
    let parameters = parameters.iter().map(|span| ParameterInformation {
        label: ParameterLabel::LabelOffsets([units(span.start), units(span.end)]),
        documentation: None,
    });
    let parameters = Some(parameters.collect());
    SignatureInformation { label, documentation: Some(Documentation::String(doc)), parameters, active_parameter: None }
}

pub fn definition(
    documents: &mut Documents,
    place: TextDocumentPositionParams,
) -> anyhow::Result<Option<lsp_types::Location>> {
    let position = DocumentPosition::new(documents, &place)?;
    Ok(position
        .ask(documents, Editor::definition)
        .and_then(|location| convert::location(&position.workspace, &location)))
}

pub fn rename(documents: &mut Documents, params: RenameParams) -> anyhow::Result<WorkspaceEdit> {
    let DocumentPosition { workspace, path, offset, .. } =
        DocumentPosition::new(documents, &params.text_document_position)?;
    let files =
        documents.editor(&workspace).rename(&path, offset, &params.new_name).map_err(|reason| anyhow!(reason))?;
    // The editor would open each file and save it, with whatever it made of those bytes.
    files.iter().try_for_each(|file| workspace.check_rewritable(&file.path)).map_err(|reason| anyhow!(reason))?;
    let changes = files.iter().filter_map(|file| {
        Some((convert::uri_of(&workspace, &file.path)?, convert::edits(&workspace.read(&file.path)?, &file.edits)))
    });
    Ok(WorkspaceEdit::new(changes.collect()))
}

pub fn format(documents: &mut Documents, params: DocumentFormattingParams) -> anyhow::Result<Vec<TextEdit>> {
    let DocumentPosition { workspace, path, text, .. } =
        DocumentPosition::at_start(documents, &params.text_document.uri)?;
    Ok(convert::edits(&text, &editor::format(&workspace, &path).map_err(|reason| anyhow!(reason))?))
}

pub fn quick_fixes(documents: &mut Documents, params: CodeActionParams) -> anyhow::Result<Vec<CodeAction>> {
    let uri = &params.text_document.uri;
    let DocumentPosition { workspace, path, text, .. } = DocumentPosition::at_start(documents, uri)?;
    // Fix all compiles the file several times, so it is computed only when the editor asks for that kind of action.
    let is_all = |kind: &CodeActionKind| [CodeActionKind::SOURCE, CodeActionKind::SOURCE_FIX_ALL].contains(kind);
    if params.context.only.iter().flatten().any(is_all) {
        let edits = convert::edits(&text, &documents.editor(&workspace).fix_all(&path));
        return Ok(vec![CodeAction {
            title: "Fix all".to_owned(),
            kind: Some(CodeActionKind::SOURCE_FIX_ALL),
            edit: Some(WorkspaceEdit::new([(uri.clone(), edits)].into())),
            ..Default::default()
        }]);
    }
    let lines = LineIndex::new(&text);
    let asked = convert::span(&lines, params.range);
    let actions = documents.diagnostics_of(uri).iter().filter_map(|diagnostic| {
        let span = diagnostic.location.span;
        if asked.end < span.start || span.end < asked.start {
            return None;
        }
        let fix = diagnostic.fix.as_ref()?;
        Some(CodeAction {
            title: fix.title.clone(),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![convert::diagnostic(&workspace, &lines, diagnostic)]),
            edit: Some(WorkspaceEdit::new([(uri.clone(), convert::edits(&text, &fix.edits))].into())),
            ..Default::default()
        })
    });
    Ok(actions.collect())
}
