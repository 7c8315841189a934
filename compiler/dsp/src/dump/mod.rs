//! A bound pipeline for other tools to read: `dump-ir` and `index`.

mod index;
mod json;
mod text;

use passlab_model::number::nine_digits;
use passlab_model::pipeline::{HlslBlock, MeshDepth, Nanite, PassCode, Value};
use passlab_model::source::LineIndex;

use crate::words::{DepthWord, NaniteWord};
pub use index::index_json;
pub use json::dump_ir_json;
pub use text::dump_ir;

fn is_whole(value: f64) -> bool {
    value.fract() == 0.0 && value.abs() < 1e15
}

fn number(value: f64) -> String {
    if is_whole(value) { (value as i64).to_string() } else { nine_digits(value) }
}

fn vector(components: &[f64]) -> String {
    format!("({})", components.iter().map(|component| number(*component)).collect::<Vec<_>>().join(", "))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\n', "\\n"))
}

fn value(value: &Value) -> String {
    match value {
        Value::Float(components) if components.len() == 1 => number(components[0]),
        Value::Float(components) => vector(components),
        Value::Int(integer) => integer.to_string(),
        Value::Bool(truth) => truth.to_string(),
        Value::Texture(asset) => asset.as_deref().map_or("None".to_owned(), quoted),
    }
}

/// The line of a block's `{`, and how many lines it has through its `}`.
fn extent(block: &HlslBlock, lines: &LineIndex) -> (u32, u32) {
    let (first, last) = (lines.position(block.span.start).line, lines.position(block.span.end).line);
    (first, last - first + 1)
}

fn form(code: &PassCode) -> &'static str {
    match code {
        PassCode::File { .. } => "File",
        PassCode::Block { .. } => "Block",
        PassCode::Body(_) => "Body",
        PassCode::Shared { .. } => "Shared",
    }
}

fn depth_parts(depth: &MeshDepth) -> (DepthWord, &str) {
    match depth {
        MeshDepth::TestScene => (DepthWord::TestScene, ""),
        MeshDepth::None => (DepthWord::None, ""),
        MeshDepth::Own(buffer) => (DepthWord::Own, buffer),
    }
}

fn nanite_parts(nanite: Nanite) -> (NaniteWord, u8) {
    match nanite {
        Nanite::Skip => (NaniteWord::Skip, 0),
        Nanite::StencilMask => (NaniteWord::StencilMask, 0),
        Nanite::AssignStencil(value) => (NaniteWord::AssignStencil, value),
    }
}
