//! From text to a syntax tree: the preprocessor, the lexer and the parser.

pub mod ast;
mod chunk;
mod lexer;
mod literal;
mod names;
mod parser;
mod preprocess;
mod scan;
mod source_map;
#[cfg(test)]
mod tests;
mod token;
pub mod type_names;

use passlab_model::diagnostic::Diagnostic;

pub use chunk::{Chunk, Includes, Input, NoIncludes, Origin};
pub use names::{Names, Symbol};
pub use parser::KEYWORDS;
pub use preprocess::DIRECTIVES;
pub use scan::{Lexeme, LexemeKind, lexemes};
pub use source_map::{MacroDefinition, SourceMap, Span};

use crate::limits;

/// Everything that is known about a shader before it is checked.
#[derive(Debug)]
pub struct Parsed {
    pub ast: ast::Ast,
    pub names: Names,
    pub map: SourceMap,
    pub diagnostics: Vec<Diagnostic>,
    /// An include is missing or a limit was reached, so a name that seems unknown may well be declared.
    pub incomplete: bool,
}

/// Preprocesses and parses. There is always a tree: what could not be read is an `Error` node or is left out.
pub fn parse(input: &Input<'_>) -> Parsed {
    let mut parsed = preprocess::preprocess(input);
    parser::parse(&mut parsed);
    parsed
}

impl Parsed {
    fn report(&mut self, diagnostic: Diagnostic) {
        let is_due = |told: &[Diagnostic]| {
            let alike = told.iter().filter(|other| other.severity == diagnostic.severity);
            alike.count() < limits::SYNTAX_ERRORS && !told.contains(&diagnostic)
        };
        if is_due(&self.diagnostics) {
            self.diagnostics.push(diagnostic);
        }
    }
}
