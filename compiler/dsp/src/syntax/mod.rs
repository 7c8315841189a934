//! The syntax that `.dsp`, `.dss`, `.dsi` and `.dsh` files share.

mod condition;
mod doc;
mod expr;
pub(crate) mod lexer;
mod parser;
mod preprocess;
mod suppress;
mod tree;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FileKind, FilePath, Span, oversized};

pub use doc::{Doc, DocLine, Tag};
pub use expr::{
    Argument, BinaryOp, Expr, ExprKind, NumericType, OTHER_TYPES, Scalar, TEXTURE_TYPES, UnaryOp, is_type_name,
};
pub use lexer::{CONTEXTUAL, RESERVED, Token, TokenKind, is_identifier, quote, unescape};
pub(crate) use preprocess::opens_conditional;
pub use preprocess::{BUILT_IN_DEFINES, DIRECTIVES};
pub use suppress::Suppressions;
pub use tree::*;

use crate::{codes, limits};
use parser::Parser;

/// Names and values for `#if`, as `-Define` gives them.
pub type Defines = [(String, String)];

/// Preprocesses and parses a file of the kind that its extension says. It never fails.
pub fn parse(path: &FilePath, text: &str, defines: &Defines) -> SourceFile {
    if let Some(message) = oversized(text) {
        let diagnostics = vec![codes::TOO_COMPLEX.at(Span::default().in_file(path), message)];
        return SourceFile { text: text.into(), uncertain: true, diagnostics, ..parse(path, "", defines) };
    }
    let whole = Span::new(0, text.len());
    let mut lexed = lexer::lex(path, text, whole);
    let preprocessed = preprocess::preprocess(path, text, &preprocess::raw_regions(text, &lexed.tokens), defines);
    let mut diagnostics = preprocessed.diagnostics.clone();
    let suppressions = Suppressions::read(path, text, &lexed, &mut diagnostics);
    if !preprocessed.directive_lines.is_empty() {
        lexed = lexer::lex(path, &preprocessed.filtered(text), whole);
    }

    let mut parser = Parser::new(path, text, lexed);
    let (declarations, trailing_doc) = parser.file();
    let raw_blocks = parser.raw_blocks.clone();
    let lexed = parser.finish();
    let has_legacy_block = lexed.diagnostics.iter().any(|found| found.code == codes::LEGACY_BLOCK.code);
    if !preprocessed.uncertain {
        diagnostics.extend(lexed.diagnostics);
    }
    let is_legacy = match FileKind::of(path) {
        Some(FileKind::Header) => has_legacy_block,
        kind => kind == Some(FileKind::Legacy),
    };
    limit_errors(&mut diagnostics);
    let is_include = |index: &usize| matches!(declarations[*index].kind, DeclarationKind::Include(_));
    let is_extern = |index: &usize| matches!(&declarations[*index].kind, DeclarationKind::Function(function) if function.is_extern());
    SourceFile {
        path: path.clone(),
        text: text.into(),
        include_indices: (0..declarations.len()).filter(is_include).collect(),
        extern_indices: (0..declarations.len()).filter(is_extern).collect(),
        is_legacy,
        declarations,
        trailing_doc,
        tokens: lexed.tokens,
        comments: lexed.comments,
        raw_blocks,
        preprocessor_lines: preprocessed.directive_lines,
        inactive_lines: preprocessed.inactive_lines,
        uncertain: preprocessed.uncertain,
        diagnostics,
        suppressions,
    }
}

fn limit_errors(diagnostics: &mut Vec<Diagnostic>) {
    let mut errors = diagnostics.iter().enumerate().filter(|(_, diagnostic)| diagnostic.is_error());
    if let Some((index, first_hidden)) = errors.nth(limits::SYNTAX_ERRORS) {
        let message = format!("after {} syntax errors, the rest are not shown", limits::SYNTAX_ERRORS);
        let notice = codes::TOO_COMPLEX.at(first_hidden.location.clone(), message);
        diagnostics.truncate(index);
        diagnostics.push(notice);
    }
}

/// Parses the longest postfix expression, such as `UE.Time().x`, that starts `within` a raw block of `file`.
pub fn parse_postfix(file: &SourceFile, within: Span) -> Result<Expr, Box<Diagnostic>> {
    let mut parser = Parser::new(&file.path, &file.text, lexer::lex(&file.path, &file.text, within));
    let expr = parser.postfix().ok();
    let reached = parser.peek().span.start;
    let mut faults = parser.finish().diagnostics.into_iter();
    match (faults.find(|fault| expr.is_none() || fault.location.span.start < reached), expr) {
        (None, Some(expr)) => Ok(expr),
        (fault, _) => Err(Box::new(
            fault.unwrap_or_else(|| codes::EXPECTED_EXPRESSION.at(file.locate(within), "expected a value")),
        )),
    }
}

/// The tokens `within` a file, such as those of a raw block. The last is `End`.
pub fn tokenize(path: &FilePath, text: &str, within: Span) -> Vec<Token> {
    lexer::lex(path, text, within).tokens
}
