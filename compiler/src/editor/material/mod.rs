//! Answers inside materials, instances and headers.
//!
//! The tokens left of the cursor say what kind of place it is in, which works in a statement that does not parse.
//! Completion lists the symbols of that place; the other answers look the word at the cursor up among them.

mod document;
mod rename;
mod site;
mod symbols;
#[cfg(test)]
mod tests;

use passlab_dsp::syntax::DeclarationKind;
use passlab_model::editor::{Completion, Completions, Hover, Signature, SignatureHelp};
use passlab_model::source::{FilePath, Location, Sources, Span};

use crate::material::unit::open_include;
use document::with_document;
pub(super) use rename::rename;
use site::Site;

pub(super) fn complete(sources: &dyn Sources, path: &FilePath, offset: u32) -> Option<Completions> {
    with_document(sources, path, |document| {
        let replace = document.word_at(offset);
        let site = document.site(replace, true)?;
        let symbols = match site {
            // An instance declares no name of its own: it repeats one of its parent's.
            Site::Value | Site::ArgumentName { .. } if document.declares_name(replace.start) => {
                document.inherited_uniforms().filter(|_| document.is_instance()).unwrap_or_default()
            }
            _ => document.symbols(&site, replace.start),
        };
        let items = symbols.into_iter().filter(|symbol| !symbol.is_alias);
        let items =
            items.map(|item| Completion { label: item.label, kind: item.kind, detail: item.code, doc: item.doc });
        Some(Completions { replace, items: items.collect() })
    })
}

pub(super) fn hover(sources: &dyn Sources, path: &FilePath, offset: u32) -> Option<Hover> {
    with_document(sources, path, |document| {
        let span = document.word_at(offset);
        let symbol = document.symbol(span).filter(|symbol| !symbol.code.is_empty())?;
        Some(Hover { span, code: symbol.code, doc: symbol.doc })
    })
}

pub(super) fn signature_help(sources: &dyn Sources, path: &FilePath, offset: u32) -> Option<SignatureHelp> {
    with_document(sources, path, |document| {
        let call = document.call_around(offset)?;
        let callable = document.callable(&call.callee)?;
        let (label, parameters) = callable.label();
        let named = call.argument_name.and_then(|name| callable.position(name));
        let signature = Signature { label, parameters, doc: callable.doc };
        Some(SignatureHelp {
            signatures: vec![signature],
            active_signature: 0,
            active_parameter: named.unwrap_or(call.position),
        })
    })
}

pub(super) fn definition(sources: &dyn Sources, path: &FilePath, offset: u32) -> Option<Location> {
    with_document(sources, path, |document| {
        let included = document.file.declarations.iter().find_map(|declaration| match &declaration.kind {
            DeclarationKind::Include(include) if include.path_span.touches(offset) => {
                open_include(document.file, include, &|path| document.library.open(path))
            }
            _ => None,
        });
        match included {
            Some(file) => Some(file.locate(Span::default())),
            None => document.symbol(document.word_at(offset))?.location,
        }
    })
}
