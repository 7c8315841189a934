//! The syntax that `.dsp`, `.dss`, `.dsi` and `.dsh` files share.

mod doc;
mod expr;
mod lexer;
mod suppress;
mod tree;

use passlab_model::source::{FilePath, Span};

pub use doc::{Doc, DocLine, Tag};
pub use expr::{Argument, BinaryOp, Expr, ExprKind, NumericType, Scalar, TEXTURE_TYPES, UnaryOp, is_type_name};
pub use lexer::{Token, TokenKind};
pub use suppress::Suppressions;
pub use tree::*;

/// Names and values for `#if`, as `-Define` gives them.
pub type Defines = [(String, String)];

/// Preprocesses and parses a file of the kind that its extension says. It never fails.
pub fn parse(_path: &FilePath, _text: &str, _defines: &Defines) -> SourceFile {
    todo!()
}

/// Parses the longest postfix expression, such as `UE.Time().x`, that starts `within` a raw block of `file`.
pub fn parse_postfix(_file: &SourceFile, _within: Span) -> Result<Expr, Box<passlab_model::diagnostic::Diagnostic>> {
    todo!()
}
