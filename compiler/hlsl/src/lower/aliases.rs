//! `inout` parameters that an atomic operation changes.
//!
//! A copy would lose the other threads' changes, so such a parameter is an alias of its argument. The function is built
//! once for each variable or buffer that it is called on, and takes the argument's offset in that memory.

use naga::{Expression, Handle};

use super::Lowerer;
use super::atomics::Memory;
use super::buffers::WordPlace;
use super::places::Place;
use crate::codes;
use crate::tree::{ExprId, Function, LocalId, Parameter};
use crate::types::layout::{Packing, WORD};
use crate::types::{Type, Types};

/// Whether the type's words are in the same order wherever it is stored. That is not so for a matrix, or
/// for 16-bit scalars.
fn has_one_layout(types: &Types, ty: Type) -> bool {
    match ty {
        _ if types.census(ty).halves > 0 => false,
        Type::Array(_) => has_one_layout(types, types.part(ty, 0)),
        _ => !ty.numeric().is_some_and(|numeric| numeric.is_matrix()),
    }
}

impl Lowerer<'_> {
    /// Returns the memory that each aliased parameter refers to in this call.
    pub(super) fn aliases(&mut self, function: &Function, arguments: &[ExprId]) -> Vec<(LocalId, Memory)> {
        let alias = |(parameter, &argument): (&Parameter, &ExprId)| {
            if !self.requirements.aliases.contains(&parameter.local) {
                return None;
            }
            Some((parameter.local, self.atomic_memory(argument)?))
        };
        function.parameters.iter().zip(arguments).filter_map(alias).collect()
    }

    pub(super) fn alias_parameter(&mut self, name: &str, ty: Type, memory: Memory) -> Place {
        let computed = Some(self.value_argument(&format!("{name}_word"), Type::UINT));
        let words = |array, packing| Place::Words(WordPlace { computed, ..WordPlace::new(memory, array, packing, ty) });
        match memory {
            Memory::Table(_) => unreachable!("a constant is never written"),
            Memory::Shared(global) => words(self.shared_pointer(global), Packing::Words),
            Memory::Buffer(buffer) => {
                let inside = self.value_argument(&format!("{name}_inside"), Type::BOOL);
                Place::Guarded { base: Box::new(words(self.resource_pointer(buffer), Packing::Tight)), inside }
            }
        }
    }

    pub(super) fn pass_alias(
        &mut self,
        argument: ExprId,
        parameter: &Parameter,
        handles: &mut Vec<Handle<Expression>>,
    ) {
        let ty = parameter.ty;
        let (place, inside) = match self.place(argument) {
            Place::Guarded { base, inside } => (*base, Some(inside)),
            place => (place, None),
        };
        match place {
            Place::Words(words)
                if words.ty == ty && words.step.is_none() && has_one_layout(&self.program.types, ty) =>
            {
                let words = if words.unit == WORD { words } else { self.word_around(words).0 };
                let word = self.computed_offset(words).unwrap_or_else(|| self.uint(words.offset));
                handles.extend([Some(word), inside].into_iter().flatten().map(|value| value.handle));
                if self.program.locals[parameter.local].name != "this" {
                    let message = "DXC copies this argument, and may then refuse the `Interlocked` operation on it";
                    let warning =
                        self.map.diagnostic(codes::MAY_BE_REFUSED, self.program.exprs[argument].span, message);
                    self.report(warning.with_help("name the global in the function itself"));
                }
            }
            _ => {
                self.span = self.program.exprs[argument].span;
                self.error(
                    "an `Interlocked` operation changes this, so it cannot be copied for the call",
                    "pass a whole variable, field or element of exactly the parameter's type, and no matrix or 16-bit type",
                );
            }
        }
    }
}
