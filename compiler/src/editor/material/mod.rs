//! Answers inside materials, instances and headers.
//!
//! The tokens left of the cursor give its context, which works even in a statement that does not parse. Completion
//! lists the symbols of that context, and the other queries look up the word at the cursor among them.

mod assets;
mod context;
mod document;
mod references;
mod rename;
mod symbols;
#[cfg(test)]
mod tests;

use passlab_dsp::syntax::DeclarationKind;
use passlab_model::editor::{Completion, Completions, Hover, Signature, SignatureHelp};
use passlab_model::source::{FilePath, Location, Span};

use super::Editor;
use crate::material::unit::open_include;
use assets::source_of_extern;
use context::{Context, argument_name};
use document::with_document;
pub(super) use references::{references, references_to_material};
pub(super) use rename::rename;

pub(super) fn complete(editor: &Editor, path: &FilePath, offset: u32) -> Option<Completions> {
    with_document(&editor.library, path, |document| {
        let cursor = document.cursor(offset);
        let (replace, context) = (cursor.word, Context::at(&cursor, true)?);
        let symbols = match context {
            // An instance declares no name of its own: it repeats one of its parent's.
            Context::Value | Context::ArgumentName { .. } if document.declares_name(&cursor) => {
                if document.is_instance() { document.inherited_uniforms().unwrap_or_default() } else { Vec::new() }
            }
            _ => document.symbols(&context, replace.start),
        };
        let items = symbols.into_iter().filter(|symbol| !symbol.is_alias);
        let items =
            items.map(|item| Completion { label: item.label, kind: item.kind, detail: item.code, doc: item.doc });
        Some(Completions { replace, items: items.collect() })
    })
}

pub(super) fn hover(editor: &Editor, path: &FilePath, offset: u32) -> Option<Hover> {
    with_document(&editor.library, path, |document| {
        let cursor = document.cursor(offset);
        let symbol = document.symbol(&cursor).filter(|symbol| !symbol.code.is_empty())?;
        Some(Hover { span: cursor.word, code: symbol.code, doc: symbol.doc })
    })
}

pub(super) fn signature_help(editor: &Editor, path: &FilePath, offset: u32) -> Option<SignatureHelp> {
    with_document(&editor.library, path, |document| {
        let cursor = document.cursor(offset);
        let call = cursor.call()?;
        let callable = document.callable(&document.callee(&cursor, call)?)?;
        let (label, parameters) = callable.label();
        let named = argument_name(&cursor, call).and_then(|name| callable.position(name));
        let signature = Signature { label, parameters, doc: callable.doc };
        Some(SignatureHelp {
            signatures: vec![signature],
            active_signature: 0,
            active_parameter: named.unwrap_or(call.argument),
        })
    })
}

pub(super) fn definition(editor: &Editor, path: &FilePath, offset: u32) -> Option<Location> {
    with_document(&editor.library, path, |document| {
        let included = document.file.declarations.iter().find_map(|declaration| match &declaration.kind {
            DeclarationKind::Include(include) if include.path_span.touches(offset) => {
                open_include(document.file, include, document.library)
            }
            _ => None,
        });
        match included {
            Some(file) => Some(file.locate(Span::default())),
            None => {
                let declaration = document.symbol(&document.cursor(offset))?.location?;
                Some(source_of_extern(document.library, &declaration).map_or(declaration, |source| source.location))
            }
        }
    })
}
