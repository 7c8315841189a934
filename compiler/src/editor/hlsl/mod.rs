//! Answers inside HLSL: `hlsl` blocks, shader files and the bodies of `@custom` functions.

mod analysis;
mod complete;
mod context;
mod describe;
mod outline;
mod references;
mod rename;
mod shaders;
mod signature;
#[cfg(test)]
mod tests;

use passlab_hlsl::syntax::ast::Modifier;
use passlab_hlsl::syntax::{KEYWORDS, type_names};
pub(super) use shaders::custom_functions;

pub(super) use self::complete::complete;
pub(super) use self::describe::{definition, hover};
pub(super) use self::outline::outline;
pub(super) use self::references::references;
pub(super) use self::rename::rename;
pub(super) use self::signature::signature_help;

pub(super) fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().copied().chain(Modifier::ALL.iter().map(|(_, word)| *word))
}

/// The built-in types that are worth offering.
pub(super) fn types() -> impl Iterator<Item = String> {
    const SHAPES: [&str; 13] = ["", "2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"];
    let scalars = ["float", "half", "int", "uint", "bool", "min16float"].into_iter();
    let others = type_names::PLAIN.iter().chain(type_names::TEMPLATES).map(|name| (*name).to_owned());
    scalars.flat_map(|scalar| SHAPES.map(|shape| format!("{scalar}{shape}"))).chain(others)
}
