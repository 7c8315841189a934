//! Hover, and going to a definition.

use passlab_dsp::shader_path;
use passlab_model::editor::Hover;
use passlab_model::source::{FilePath, Location, Sources, Span};

use super::analysis::{Cursor, Functions, with_cursor};

pub(in crate::editor) fn hover(sources: &dyn Sources, path: &FilePath, offset: u32) -> Option<Hover> {
    with_cursor(sources, path, offset, Functions::Named, &|cursor| {
        let (code, doc) = describe(cursor)?;
        Some(Hover { span: cursor.word().0?.span, code, doc })
    })
}

fn describe(cursor: &Cursor<'_>) -> Option<(String, String)> {
    let (word, before) = cursor.word();
    let (name, place, analysis) = (word?.text, cursor.locate(word?), cursor.analysis);
    if let Some(found) = analysis.macro_named(name) {
        return Some((format!("#define {}", found.text), analysis.comment_at(&found.location)));
    }
    if let Some(definition) = analysis.definition_at(&place) {
        return Some((analysis.public(definition)?.1, analysis.doc(definition)));
    }
    let rows = cursor.builtins(name, before);
    if let Some(first) = rows.first() {
        return Some((rows.iter().map(|row| row.signature).collect::<Vec<_>>().join("\n"), first.doc.to_owned()));
    }
    let (object, swizzle) = (cursor.object(before)?, analysis.type_ending_with(&place)?);
    Some((format!("{} {name}", swizzle.name), format!("Part of a {}.", object.name)))
}

pub(in crate::editor) fn definition(sources: &dyn Sources, path: &FilePath, offset: u32) -> Option<Location> {
    with_cursor(sources, path, offset, Functions::Named, &|cursor| {
        if let Some(written) = cursor.included() {
            let file = shader_path(path, written.text.trim_matches('"')).filter(|file| sources.read(file).is_some())?;
            return Some(Span::default().in_file(&file.into()));
        }
        let (word, analysis) = (cursor.word().0?, cursor.analysis);
        match analysis.macro_named(word.text) {
            Some(found) => analysis.source_of(&found.location),
            None => analysis.source_of(&analysis.definition_at(&cursor.locate(word))?.location),
        }
    })
}
