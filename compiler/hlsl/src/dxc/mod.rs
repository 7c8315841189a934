//! Finds code that runs here and that DXC refuses, where the parser and the checker do not meet it on their way.
//!
//! DXC refuses code in two phases. Its front end reads all of the text, whether or not the entry reaches it. Its
//! validator sees only what is left of the entry after inlining, unrolling and the removal of dead code.

pub mod simulation;
pub mod syntax;

use crate::syntax::ast::Attribute;
use crate::syntax::{Origin, Parsed, TokenSpan};

fn is_users(parsed: &Parsed, span: TokenSpan) -> bool {
    matches!(parsed.map.origin(span), Origin::User { .. })
}

fn attribute<'a>(parsed: &Parsed, attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|it| it.namespace.is_none() && parsed.names[it.name.symbol].eq_ignore_ascii_case(name))
}
