//! Loop counters that choose a texture, a sampler or a buffer.
//!
//! Such a loop keeps its shape, but has a copy of its body for each value of the counter.

use rustc_hash::FxHashMap;

use super::Lowerer;
use crate::constant::{self, Number};
use crate::syntax::ast::BinaryOp;
use crate::tree::{ExprId, ExprKind, LocalId, Loop};

/// The counters of the loops around the code that is being built, and the variables that they decide.
pub type Counted = FxHashMap<LocalId, Result<Number, Unknown>>;

#[derive(Clone, Copy)]
pub enum Unknown {
    /// It would be known if the body were copied for each value of this counter.
    Awaits(LocalId),
    Varies,
}

impl Lowerer<'_> {
    pub(super) fn loop_body(&mut self, repeated: &Loop) {
        let Some((counter, ref values)) = repeated.counter else { return self.block(&repeated.body) };
        if self.needs.unrolled.contains(&counter) {
            for &value in values {
                self.frame.counted.insert(counter, Ok(value));
                let place = self.local(counter);
                let current = self.load(&place);
                let is_this_turn = self.with_number(BinaryOp::Equal, current, value.real());
                self.when(is_this_turn, |this| this.block(&repeated.body));
            }
        } else {
            self.frame.counted.insert(counter, Err(Unknown::Awaits(counter)));
            self.block(&repeated.body);
        }
        self.frame.counted.remove(&counter);
    }

    /// Follows a variable that keeps the value it is declared with.
    pub(super) fn note_counted(&mut self, local: LocalId, initializer: ExprId) {
        if self.program.locals[local].writes == 0 {
            self.frame.counted.insert(local, self.counted(initializer));
        }
    }

    /// The whole and the index of the part that the expression picks, where the index is known in this turn.
    pub(super) fn known_part(&mut self, id: ExprId) -> Option<(ExprId, u32)> {
        let (base, index) = match self.program.exprs[id].kind {
            ExprKind::Part { base, index } => return Some((base, index)),
            ExprKind::Index { base, index } => (base, index),
            _ => return None,
        };
        // An index outside the array may stand in a branch that this turn does not take.
        let last = self.program.types.part_count(self.program.exprs[base].ty).saturating_sub(1);
        match self.counted(index) {
            Ok(index) => Some((base, index.integer().clamp(0, last.into()) as u32)),
            Err(Unknown::Awaits(counter)) => {
                self.is_stale |= self.needs.unrolled.insert(counter);
                Some((base, 0))
            }
            Err(Unknown::Varies) => None,
        }
    }

    fn counted(&self, id: ExprId) -> Result<Number, Unknown> {
        let exprs = &self.program.exprs;
        let scalar = |id: ExprId| {
            exprs[id].ty.numeric().filter(|numeric| numeric.count() == 1).map(|it| it.scalar).ok_or(Unknown::Varies)
        };
        let own = scalar(id)?;
        match exprs[id].kind {
            ExprKind::Local(local) => self.frame.counted.get(&local).copied().unwrap_or(Err(Unknown::Varies)),
            ExprKind::Convert(operand) => Ok(self.counted(operand)?.to(own)),
            ExprKind::Unary { op, operand } => Ok(constant::unary(op, self.counted(operand)?, own)),
            ExprKind::Binary { op, left, right } => {
                Ok(constant::binary(op, self.counted(left)?, self.counted(right)?, scalar(left)?))
            }
            _ => self.program.number(id).ok_or(Unknown::Varies),
        }
    }
}
