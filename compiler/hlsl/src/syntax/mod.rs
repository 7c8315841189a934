//! From text to a syntax tree: the preprocessor, the lexer and the parser.

mod arena;
pub mod ast;
mod chunk;
mod lexer;
mod literal;
mod names;
mod optional;
mod parser;
mod preprocess;
mod scan;
mod sections;
mod source_map;
#[cfg(test)]
mod tests;
mod token;
pub mod type_names;

use std::sync::Arc;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::Location;

pub use chunk::{Chunk, Includes, Input, NoIncludes, Origin};
pub use names::{Names, Symbol};
pub(crate) use optional::OptionalItems;
pub use parser::KEYWORDS;
pub use preprocess::DIRECTIVES;
pub use scan::{Lexeme, LexemeKind, lexemes};
pub use sections::{FunctionName, IncludeLine, NameHash, Section, Sections};
pub use source_map::{MacroDefinition, SourceMap, TokenSpan};

use crate::limits;

/// Everything that is known about a shader before it is checked.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub ast: ast::Ast,
    pub names: Names,
    pub map: SourceMap,
    pub diagnostics: Vec<Diagnostic>,
    /// An include is missing or a limit was reached, so a name that seems unknown may well be declared.
    pub incomplete: bool,
    /// The errors of grammar, as opposed to those of spelling and of limits.
    pub(crate) grammar_errors: Vec<GrammarError>,
    /// What `##` made.
    pub pasted: Vec<Symbol>,
    /// For the caller to fill: the functions that it left out of the chunks, which a misspelt call may have meant.
    pub omitted_functions: Vec<Arc<str>>,
    /// The tokens that were read or produced after the prelude.
    pub(crate) work: usize,
    pub(crate) optional: Arc<OptionalItems>,
}

#[derive(Clone, Debug)]
pub(crate) struct GrammarError {
    pub location: Location,
    /// The token that the parser stopped at.
    pub token: u32,
    pub is_unclosed_block: bool,
}

/// Preprocesses and parses. There is always a tree: what could not be read is an `Error` node or is left out.
pub fn parse(input: &Input<'_>) -> Parsed {
    Prelude::read_input(input).parsed
}

/// Whole declarations that many shaders begin with, read once.
#[derive(Clone)]
pub struct Prelude {
    parsed: Parsed,
    macros: preprocess::Macros,
    meanings: parser::Meanings,
}

impl Prelude {
    pub fn new(input: &Input<'_>) -> Self {
        let mut prelude = Self::read_input(input);
        prelude.parsed.ast.exprs.share();
        prelude.parsed.ast.stmts.share();
        prelude.parsed.optional = Arc::new(OptionalItems::new(&prelude.parsed));
        prelude
    }

    fn read_input(input: &Input<'_>) -> Self {
        let (parsed, macros) = preprocess::begin(input);
        Self { parsed, macros, meanings: parser::Meanings::default() }.read(input.chunks, input.includes)
    }

    /// Parses the shader that goes on with `chunks`.
    pub fn parse(&self, chunks: &[Chunk], includes: &dyn Includes) -> Parsed {
        self.clone().read(chunks, includes).parsed
    }

    fn read(self, chunks: &[Chunk], includes: &dyn Includes) -> Self {
        let start = self.parsed.map.tokens.len() - 1;
        let (mut parsed, macros) = preprocess::preprocess(self.parsed, self.macros, chunks, includes);
        let meanings = parser::parse(&mut parsed, start, self.meanings);
        Self { parsed, macros, meanings }
    }
}

impl Parsed {
    /// Every name and keyword after the prelude, as the preprocessor gave them.
    pub fn words(&self) -> impl Iterator<Item = ast::Ident> {
        let tokens = (self.optional.end as u32..).zip(&self.map.tokens[self.optional.end..]);
        let words = tokens.filter(|(_, token)| token.kind == token::Kind::Word);
        words.map(|(start, token)| ast::Ident { symbol: token.symbol, span: TokenSpan { start, end: start + 1 } })
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        let is_wanted = |reported: &[Diagnostic]| {
            let alike = reported.iter().filter(|other| other.stops_drawing() == diagnostic.stops_drawing());
            alike.count() < limits::SYNTAX_ERRORS && !reported.contains(&diagnostic)
        };
        if is_wanted(&self.diagnostics) {
            self.diagnostics.push(diagnostic);
        }
    }
}
