//! The declarations of a prelude that a shader can do without, so that a larger prelude does not make every check slower.
//!
//! They are its functions, structs and statics. One is needed if any code that is needed spells its name.

use rustc_hash::FxHashMap;

use super::ast::{Item, Modifier};
use super::token::{Kind, Token};
use super::{Parsed, Symbol};

#[derive(Debug, Default)]
pub(crate) struct OptionalItems {
    /// Whether each of the prelude's items is needed whatever follows it.
    always: Vec<bool>,
    /// The optional items that declare each name.
    declaring: FxHashMap<Symbol, Vec<usize>>,
    /// The optional items that each item names.
    named: Vec<Vec<usize>>,
    /// Where the prelude's tokens end.
    pub(super) end: usize,
}

impl OptionalItems {
    pub(super) fn new(prelude: &Parsed) -> Self {
        let mut optional = Self { end: prelude.map.tokens.len() - 1, ..Self::default() };
        let mut spans = Vec::new();
        for (index, item) in prelude.ast.items.iter().enumerate() {
            let (names, span): (Vec<_>, _) = match item {
                Item::Function(function) => (vec![function.path.name], function.span),
                Item::Struct(record) => (vec![record.name], record.span),
                Item::Variables(variables) if variables.ty.modifiers.has(Modifier::Static) => {
                    (variables.declarators.iter().map(|declarator| declarator.name).collect(), variables.span)
                }
                Item::Variables(variables) => (Vec::new(), variables.span),
                Item::ConstantBuffer(buffer) => (Vec::new(), buffer.span),
                _ => return Self { end: optional.end, ..Self::default() },
            };
            optional.always.push(names.is_empty() || !prelude.map.is_library(span));
            names.iter().for_each(|name| optional.declaring.entry(name.symbol).or_default().push(index));
            spans.push(span.start as usize..span.end as usize);
        }
        optional.named = spans.into_iter().map(|span| optional.named_by(&prelude.map.tokens[span])).collect();
        optional
    }

    fn named_by(&self, tokens: &[Token]) -> Vec<usize> {
        let words = tokens.iter().filter(|token| token.kind == Kind::Word);
        words.filter_map(|word| self.declaring.get(&word.symbol)).flatten().copied().collect()
    }

    /// Whether the shader needs each of the prelude's items.
    pub fn needed(&self, shader: &Parsed) -> Vec<bool> {
        let mut needed = vec![false; self.always.len()];
        let mut pending = self.named_by(&shader.map.tokens[self.end..]);
        pending.extend((0..needed.len()).filter(|index| self.always[*index]));
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut needed[index], true) {
                pending.extend(&self.named[index]);
            }
        }
        needed
    }

    pub fn names(&self) -> impl Iterator<Item = Symbol> {
        self.declaring.keys().copied()
    }
}
