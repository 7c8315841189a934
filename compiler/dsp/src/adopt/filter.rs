//! Replaces a mesh pass's `Filter` with text that the user typed in a panel.

use passlab_model::Word;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::keys::PassKey;
use passlab_model::pipeline::KindWord;
use passlab_model::source::{FilePath, Span, TextEdit, apply_edits};

use super::edit_builder::EditBuilder;
use super::passes::KEYS;
use super::verify::{new_error, parses_alike};
use crate::bind;
use crate::format::with_terminator;
use crate::syntax::{DeclarationKind, Pass, PassStatementKind, SourceFile};

fn mesh_pass<'a>(file: &'a SourceFile, name: &str) -> Option<&'a Pass> {
    let pass = file.declarations.iter().find_map(|declaration| match &declaration.kind {
        DeclarationKind::Pass(pass) if pass.name.text == name => Some(pass),
        _ => None,
    });
    pass.filter(|pass| pass.kind.text == KindWord::Mesh.name())
}

/// The spans of the `Filter` statement and of its value.
fn filter_spans(pass: &Pass) -> Option<(Span, Span)> {
    pass.statements.iter().find_map(|statement| match &statement.kind {
        PassStatementKind::Setting(setting) if setting.key.text == PassKey::Filter.name() => {
            Some((statement.span, setting.value.span))
        }
        _ => None,
    })
}

/// Writes `filter` as it was typed. The result is the reason for refusing it, unless it is one value that adds no
/// error.
pub fn write_filter(path: &FilePath, text: &str, pass: &str, filter: &str) -> Result<Vec<TextEdit>, String> {
    let before = bind(path, text, &[], None);
    let syntax = mesh_pass(&before.file, pass).ok_or(format!("the file has no mesh pass `{pass}` that can be read"))?;
    let filter = with_terminator(filter.trim().trim_end_matches(';'), "\n");
    let mut builder = EditBuilder::new(&before.file, false);
    match filter_spans(syntax) {
        Some((_, value)) => builder.replace(value, &filter),
        None => {
            builder.check_no_unparsed_key(syntax, PassKey::Filter.name());
            builder.add_statement(syntax, KEYS, &format!("{} = {filter};", PassKey::Filter));
        }
    }
    let edits = builder.finish().map_err(|refusal| refusal.message)?;

    let after = bind(path, &apply_edits(text, &edits), &[], None);
    let written = mesh_pass(&after.file, pass).and_then(filter_spans);
    let is_one_value = written.is_some_and(|(_, value)| with_terminator(after.file.slice(value), "\n") == filter)
        && parses_alike(&before.file, &after.file);
    let is_in_filter = |error: &&Diagnostic| {
        error.is_error() && written.is_some_and(|(statement, _)| statement.to(error.location.span) == statement)
    };
    // A pass without a valid filter was not fully checked, so an error that now appears elsewhere may be an old one.
    let was_checked = before.pipeline.passes.iter().any(|known| known.name == pass);
    let elsewhere = if was_checked || !is_one_value { new_error(&before, &after) } else { None };
    match after.diagnostics.iter().find(is_in_filter).or(elsewhere) {
        Some(error) => Err(error.message.clone()),
        None if is_one_value => Ok(edits),
        None => Err("a filter is one value, such as `Stencil(1) | Layer(Hero)`".to_owned()),
    }
}
