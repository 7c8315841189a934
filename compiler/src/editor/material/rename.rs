//! Renames a name of a material or a header. The result is an edit of each of its references.

use std::collections::BTreeMap;

use passlab_dsp::syntax;
use passlab_model::editor::{FileEdits, SymbolKind};
use passlab_model::source::{FilePath, Location, TextEdit};

use super::assets::{declarations_of_asset, source_of_extern};
use super::context::Context;
use super::document::{Document, with_document};
use super::references::{Search, subject};
use super::symbols::Symbol;
use crate::editor::renaming::{check_unreserved, without_suffix};
use crate::editor::{Editor, NOTHING_TO_RENAME, Places, Renamed};

/// The error says why the name cannot be changed.
pub(in crate::editor) fn rename(editor: &Editor, path: &FilePath, offset: u32, new: &str) -> Renamed {
    let (sources, library) = (editor.sources, &editor.library);
    let found = with_document(library, path, |document| subject(document, offset));
    let new = without_suffix(new, found.as_ref().map_or("", |(_, suffix)| suffix));
    let symbol = found.map(|(symbol, _)| symbol);
    let symbol = symbol.filter(|symbol| !matches!(symbol.kind, SymbolKind::File | SymbolKind::Buffer));
    let Symbol { label: old, location, .. } = symbol.ok_or(NOTHING_TO_RENAME)?;
    let is_spelt = |at: &Location| sources.read(&at.path).is_some_and(|text| text[at.span.range()] == old);
    let declaration =
        location.filter(is_spelt).ok_or(format!("`{old}` is not declared under that name in this project"))?;
    if !syntax::is_identifier(new) || syntax::RESERVED.contains(&new) || syntax::is_type_name(new) {
        return Err(format!("`{new}` cannot be a name"));
    }
    // An `extern` that has its asset's name is renamed with its source. Any other name is a local alias.
    let source = source_of_extern(library, &declaration).filter(|source| source.names_asset && source.name == old);
    let declaration = source.map_or(declaration, |source| source.location);
    // An exported function gives its asset its name, so every `extern` of that asset follows.
    let mut functions = declarations_of_asset(library, &declaration);
    if !functions.iter().any(|function| function.names_asset && function.location == declaration) {
        functions.clear();
    }
    let mut places: Places = functions.iter().flat_map(|function| function.in_tag.iter().cloned()).collect();
    let externs = functions.iter().filter(|function| !function.in_tag.is_empty() && function.name == old);
    for declaration in [&declaration].into_iter().chain(externs.map(|function| &function.location)) {
        let mut search = Search::run(editor, &old, declaration);
        for path in search.files_spelling(&[&old, new]) {
            with_document(library, path, |document| Some(check_free(&search, document, new))).transpose()?;
        }
        if search.names_material && new != old && library.names().iter().any(|name| name == new) {
            return Err(format!("there is a material `{new}` already"));
        }
        places.append(&mut search.places);
    }
    let mut files: BTreeMap<FilePath, Vec<TextEdit>> = BTreeMap::new();
    for Location { path, span } in places {
        files.entry(path).or_default().push(TextEdit { span, text: new.to_owned() });
    }
    Ok(files.into_iter().map(|(path, edits)| FileEdits { path, edits }).collect())
}

/// In this file, the new name must not hide another, nor be hidden by one.
fn check_free(search: &Search, document: &Document, new: &str) -> Result<(), String> {
    let (file, old) = (document.file, search.name);
    for span in document.identifiers() {
        let (word, start) = (file.slice(span), span.start);
        if word == old && search.places.contains(&file.locate(span)) {
            let context = Context::at(&document.cursor(start), false);
            if context.is_some_and(|context| document.symbol_named(&context, start, new).is_some()) {
                return Err(format!("`{new}` is taken where `{old}` is used in {}", file.path));
            }
        } else if word == new && search.is_local_in_scope(document, start) {
            return Err(format!("`{new}` is already used where `{old}` is in scope in {}", file.path));
        }
    }
    // A `@custom` function and its parameters keep their names in HLSL.
    for function in document.scope.functions.iter().filter(|function| function.custom.is_some()) {
        let parameters = function.syntax.parameters.iter().map(|parameter| &parameter.declarator.name);
        if parameters.chain([&function.syntax.name]).any(|name| function.file.locate(name.span) == *search.declaration)
        {
            check_unreserved(new)?;
        }
    }
    Ok(())
}
