//! References and symbols, as the rows of the list in `www/src/editor/places.ts`.

use passlab_model::editor::DocumentSymbol;
use passlab_model::source::{FilePath, Files, LineIndex, Location, Sources, Span};
use serde::Serialize;
use wasm_bindgen::JsValue;

use super::positions::Range;
use crate::bridge::to_js;

/// About this many bytes of a reference's line are shown on each side of it.
const CONTEXT: usize = 60;

#[derive(Serialize)]
struct Place<'a> {
    path: &'a str,
    range: Range,
    /// The text before the name, the name, and the text after it.
    parts: [&'a str; 3],
    depth: u32,
}

/// `locations` must be sorted by file.
pub fn references(files: &Files, locations: &[Location]) -> JsValue {
    let mut places = Vec::new();
    for in_file in locations.chunk_by(|a, b| a.path == b.path) {
        let Some(text) = files.get(&in_file[0].path) else { continue };
        let index = LineIndex::new(text);
        for Location { path, span } in in_file {
            places.push(Place { path, range: Range::new(&index, *span), parts: in_line(text, *span), depth: 0 });
        }
    }
    to_js(&places)
}

pub fn symbols(files: &Files, path: &FilePath, symbols: &[DocumentSymbol]) -> JsValue {
    let text = files.read(path).unwrap_or_default();
    let index = LineIndex::new(&text);
    let places = symbols.iter().map(|symbol| Place {
        path,
        range: Range::new(&index, symbol.name_span),
        parts: ["", &symbol.name, &symbol.detail],
        depth: symbol.depth,
    });
    to_js(&places.collect::<Vec<_>>())
}

fn in_line(text: &str, span: Span) -> [&str; 3] {
    let std::ops::Range { start, end } = span.range();
    let before = &text[text.ceil_char_boundary(start.saturating_sub(CONTEXT))..start];
    let after = &text[end..text.floor_char_boundary(end + CONTEXT)];
    [
        before.rsplit(['\r', '\n']).next().unwrap_or(before).trim_start(),
        &text[start..end],
        after.split(['\r', '\n']).next().unwrap_or(after),
    ]
}
