//! Loop counters and parameters that choose a texture, a sampler or a buffer.
//!
//! Such a loop keeps its shape, but has a copy of its body for each value of the counter. Such a function is built
//! once for each constant that it is called with.

use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::constant::{self, Number};
use crate::syntax::ast::BinaryOp;
use crate::tree::{ExprId, ExprKind, LocalId, Loop};

/// The values of the enclosing loops' counters, and of the variables that are computed from them.
pub type CounterValues = FxHashMap<LocalId, Result<Number, Unknown>>;

#[derive(Clone, Copy)]
pub enum Unknown {
    /// It would be known if the body were copied for each value of this counter.
    NeedsUnrolling(LocalId),
    /// It might be known if the function were built for each value of this parameter.
    NeedsSpecializing(LocalId),
    Varies,
}

impl Lowerer<'_> {
    pub(super) fn loop_body(&mut self, repeated: &Loop) {
        let Some((counter, ref values)) = repeated.counter else { return self.block(&repeated.body) };
        if self.requirements.unrolled.contains(&counter) {
            for &value in values {
                self.current.counter_values.insert(counter, Ok(value));
                let place = self.local(counter);
                let current = self.load(&place);
                let is_this_iteration = self.with_number(BinaryOp::Equal, current, value.real());
                self.when(is_this_iteration, |this| this.block(&repeated.body));
            }
        } else {
            self.current.counter_values.insert(counter, Err(Unknown::NeedsUnrolling(counter)));
            self.block(&repeated.body);
        }
        self.current.counter_values.remove(&counter);
    }

    /// Tracks the value of a variable that is never assigned after its declaration.
    pub(super) fn track_counter_value(&mut self, local: LocalId, initializer: ExprId) {
        if self.program.locals[local].writes == 0 {
            self.current.counter_values.insert(local, self.counter_value(initializer));
        }
    }

    /// Returns the base and the index of a field or an element, if the index is known in this copy of the loop's body.
    pub(super) fn known_part(&mut self, id: ExprId) -> Option<(ExprId, u32)> {
        let (base, index) = match self.program.exprs[id].kind {
            ExprKind::Part { base, index } => return Some((base, index)),
            ExprKind::Index { base, index } => (base, index),
            _ => return None,
        };
        // The index is clamped, because one outside the array may be in a branch that this iteration does not take.
        let last = self.program.types.part_count(self.program.exprs[base].ty).saturating_sub(1);
        Some((base, self.known_number(index)?.integer().clamp(0, last.into()) as u32))
    }

    /// Returns the value in this copy of the code. If it takes more copies to know it, the lowering starts again.
    pub(super) fn known_number(&mut self, id: ExprId) -> Option<Number> {
        self.must_retry |= match self.counter_value(id) {
            Ok(number) => return Some(number),
            Err(Unknown::Varies) => return None,
            Err(Unknown::NeedsUnrolling(counter)) => self.requirements.unrolled.insert(counter),
            Err(Unknown::NeedsSpecializing(parameter)) => self.requirements.specialized.insert(parameter),
        };
        Some(Number::Integer(0))
    }

    /// Whether the branches of this function choose between separate resources.
    pub(super) fn must_decide(&self) -> bool {
        self.requirements.decided.contains(&self.current.source)
    }

    /// The value of a condition, if it is constant or has to be worked out to choose a resource.
    pub(super) fn decided(&mut self, id: ExprId) -> Option<Number> {
        if self.must_decide() { self.known_number(id) } else { self.program.number(id) }
    }

    /// Why a variable whose value has not been tracked is unknown.
    fn untracked(&self, id: LocalId) -> Unknown {
        let local = &self.program.locals[id];
        let mut parameters = self.program.functions[local.function].parameters.iter();
        let is_fixed_input = local.writes == 0 && parameters.any(|it| it.local == id && !it.is_out());
        if is_fixed_input && !self.requirements.specialized.contains(&id) {
            Unknown::NeedsSpecializing(id)
        } else {
            Unknown::Varies
        }
    }

    fn counter_value(&self, id: ExprId) -> Result<Number, Unknown> {
        let exprs = &self.program.exprs;
        let scalar = |id: ExprId| {
            exprs[id].ty.numeric().filter(|numeric| numeric.count() == 1).map(|it| it.scalar).ok_or(Unknown::Varies)
        };
        let own = scalar(id)?;
        match exprs[id].kind {
            ExprKind::Local(local) => match self.current.counter_values.get(&local) {
                Some(&tracked) => Ok(tracked?.to(own)),
                None => Err(self.untracked(local)),
            },
            ExprKind::Convert(operand) => Ok(self.counter_value(operand)?.to(own)),
            ExprKind::Unary { op, operand } => Ok(constant::unary(op, self.counter_value(operand)?, own)),
            ExprKind::Binary { op, left, right } => match (self.counter_value(left), self.counter_value(right)) {
                (_, Err(Unknown::Varies)) => Err(Unknown::Varies),
                (a, b) => Ok(constant::binary(op, a?, b?, scalar(left)?)),
            },
            ExprKind::Index { base, index } => {
                let table = self.program.constant(base).ok_or(Unknown::Varies)?;
                table.get(self.counter_value(index)?.integer() as usize).copied().ok_or(Unknown::Varies)
            }
            _ => self.program.number(id).ok_or(Unknown::Varies),
        }
    }
}
