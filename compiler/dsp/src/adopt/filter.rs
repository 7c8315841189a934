//! A mesh pass's `Filter`, replaced by text that the user typed elsewhere.

use passlab_model::Word;
use passlab_model::source::{FilePath, Span, TextEdit, apply_edits};

use crate::bind;
use crate::keys::PassKey;
use crate::syntax::{DeclarationKind, PassStatementKind, SourceFile};

fn filter_span(file: &SourceFile, name: &str) -> Option<Span> {
    let pass = file.declarations.iter().find_map(|declaration| match &declaration.kind {
        DeclarationKind::Pass(pass) if pass.name.text == name => Some(pass),
        _ => None,
    })?;
    pass.statements.iter().find_map(|statement| match &statement.kind {
        PassStatementKind::Setting(setting) if setting.key.text == PassKey::Filter.name() => Some(setting.value.span),
        _ => None,
    })
}

/// The filter keeps its spelling. It is refused, with the cause, unless it is one value and the file stays valid.
pub fn write_filter(path: &FilePath, text: &str, pass: &str, filter: &str) -> Result<Vec<TextEdit>, String> {
    let span =
        filter_span(&bind(path, text, &[], None).file, pass).ok_or(format!("no pass `{pass}` has a `Filter`"))?;
    let filter = filter.trim().trim_end_matches(';');
    let edits = vec![TextEdit { span, text: filter.to_owned() }];
    let result = bind(path, &apply_edits(text, &edits), &[], None);
    match result.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        Some(error) => Err(error.message.clone()),
        None if filter_span(&result.file, pass) == Some(Span { end: span.start + filter.len() as u32, ..span }) => {
            Ok(edits)
        }
        None => Err("a filter is one value, such as `Stencil(1) | Layer(Hero)`".to_owned()),
    }
}
