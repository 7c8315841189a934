//! Hover, and going to a definition.

use passlab_dsp::shader_path;
use passlab_model::editor::Hover;
use passlab_model::source::{FilePath, Location, Span};

use super::context::{Context, with_context};
use crate::editor::Editor;
use crate::shader::OtherFunctions;

pub(in crate::editor) fn hover(editor: &Editor, path: &FilePath, offset: u32) -> Option<Hover> {
    with_context(editor, path, offset, OtherFunctions::Omitted, &|context| {
        let (code, doc) = describe(context)?;
        Some(Hover { span: context.cursor.identifier()?.span, code, doc })
    })
}

fn describe(context: &Context<'_>) -> Option<(String, String)> {
    let (word, before) = (context.cursor.identifier(), context.cursor.before());
    let (name, place, analysis) = (word?.text, context.locate(word?), context.analysis);
    if let Some(found) = analysis.macro_named(name) {
        return Some((format!("#define {}", found.text), analysis.comment_at(&found.location)));
    }
    if let Some(definition) = analysis.definition_at(&place).or_else(|| analysis.engine_function(name)) {
        return Some((analysis.public(definition)?.1, analysis.doc(definition)));
    }
    let rows = context.builtins(name, before);
    if let Some(first) = rows.first() {
        return Some((rows.iter().map(|row| row.signature).collect::<Vec<_>>().join("\n"), first.doc.to_owned()));
    }
    let (object, swizzle) = (context.object(before)?, analysis.type_ending_with(&place)?);
    Some((format!("{} {name}", swizzle.name), format!("Part of a {}.", object.name)))
}

pub(in crate::editor) fn definition(editor: &Editor, path: &FilePath, offset: u32) -> Option<Location> {
    with_context(editor, path, offset, OtherFunctions::Omitted, &|context| {
        if let Some(written) = context.included() {
            let file =
                shader_path(path, written.text.trim_matches('"')).filter(|file| editor.sources.read(file).is_some())?;
            return Some(Span::default().in_file(&file.into()));
        }
        let (word, analysis) = (context.cursor.identifier()?, context.analysis);
        match analysis.macro_named(word.text) {
            Some(found) => analysis.source_of(&found.location),
            None => analysis.source_of(&analysis.definition_at(&context.locate(word))?.location),
        }
    })
}
