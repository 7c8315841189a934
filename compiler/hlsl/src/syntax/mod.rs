//! From text to a syntax tree: the preprocessor, the lexer and the parser.

pub mod ast;
mod chunk;
mod names;
mod source_map;
pub mod type_names;

use passlab_model::diagnostic::Diagnostic;

pub use chunk::{Chunk, Includes, Input, NoIncludes, Origin};
pub use names::{Names, Symbol};
pub use source_map::{SourceMap, Span};

/// Everything that is known about a shader before it is checked.
#[derive(Debug, Default)]
pub struct Parsed {
    pub ast: ast::Ast,
    pub names: Names,
    pub map: SourceMap,
    pub diagnostics: Vec<Diagnostic>,
}

/// Preprocesses and parses. There is always a tree: what could not be read is an `Error` node or is left out.
pub fn parse(_input: &Input<'_>) -> Parsed {
    todo!()
}
