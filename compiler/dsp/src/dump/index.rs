use std::collections::BTreeMap;

use passlab_model::Word;
use passlab_model::frame::{Format, Injection};
use passlab_model::source::Span;
use serde_json::{Value, json};

use super::json::{Json, merged};
use crate::Bound;
use crate::mentions::{Role, mentions};
use crate::syntax::{DeclarationKind, Storage};

/// The names that a pipeline declares and the places that use them, as JSON.
pub fn index_json(bound: &Bound) -> String {
    let (file, json) = (&bound.file, Json::new(bound));
    let (mut places, mut counted, mut offset) = (BTreeMap::new(), 0, 0);
    let mut references: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for mention in mentions(file).into_iter().filter(|mention| matches!(mention.role, Role::Variable | Role::Buffer)) {
        offset +=
            json.length(Span { start: std::mem::replace(&mut counted, mention.span.start), end: mention.span.start });
        let span = json.span(mention.span);
        let place = json!({
            "file": *file.path, "line": span["line"], "column": span["column"], "offset": offset, "length": span["length"],
        });
        match mention.declares {
            true => drop(places.insert(mention.span, place)),
            false => references.entry(mention.name).or_default().push(place),
        }
    }

    let mut declarations = Vec::new();
    for declaration in &file.declarations {
        let DeclarationKind::Variables(group) = &declaration.kind else { continue };
        let (kind, storage) =
            if group.storage == Storage::Uniform { ("uniform", "uniform") } else { ("constant", "static const") };
        for name in group.declarators.iter().map(|declarator| &declarator.name) {
            let symbol = json!({
                "kind": kind, "name": name.text, "signature": format!("{storage} {} {}", group.ty.text, name.text),
                "type": group.ty.text, "doc": declaration.doc.description(),
            });
            declarations.push(merged([symbol, places.remove(&name.span).unwrap_or_default()]));
        }
    }

    let root = json!({
        "schema": "dreamshader-symbol-index", "version": 1, "file": *file.path, "declarations": declarations,
        "references": references.into_iter().map(|(name, spans)| json!({ "name": name, "spans": spans })).collect::<Value>(),
        "includes": [],
        "pipeline": merged([json.pipeline(&bound.pipeline), json!({ "injectionPoints": Injection::ALL, "formats": Format::ALL })]),
    });
    format!("{root:#}\n")
}
