//! Recognises a loop whose condition compares a variable that only the loop's head changes.

use crate::constant::Number;
use crate::syntax::ast::BinaryOp;
use crate::tree::{ExprId, ExprKind, Loop, Program};
use crate::types::Kind;

/// As in `for (...; counter comparison bound; counter op= stride)`.
pub struct Counter {
    pub kind: Kind,
    pub comparison: BinaryOp,
    pub bound: ExprId,
    pub op: BinaryOp,
    pub stride: Number,
}

impl Counter {
    /// `condition` is the loop's, or a part of it.
    pub fn of(program: &Program, repeated: &Loop, condition: ExprId) -> Option<Self> {
        let kind = |id: ExprId| &program.exprs[id].kind;
        let ExprKind::Binary { op: comparison, left, right: bound } = *kind(condition) else { return None };
        let compared = if let ExprKind::Convert(inner) = *kind(left) { inner } else { left };
        let (update, variable) = match *kind(compared) {
            ExprKind::Update { target, .. } => (compared, target),
            _ => (repeated.step?, compared),
        };
        let update = if let ExprKind::Comma { left, .. } = *kind(update) { left } else { update };
        let ExprKind::Update { target, op, operand, within, .. } = *kind(update) else { return None };
        let (&ExprKind::Local(local), &ExprKind::Local(stepped)) = (kind(variable), kind(target)) else { return None };
        let compared_as = program.exprs[left].ty.numeric()?.kind();
        let kind = if within.kind() == Kind::Float || compared_as != Kind::Uint { within.kind() } else { compared_as };
        (comparison.is_comparison() && local == stepped && program.locals[local].writes == 1).then_some(Self {
            kind,
            comparison,
            bound,
            op,
            stride: program.number(operand)?,
        })
    }

    /// What an addition or a subtraction adds to an integer in each turn.
    pub fn step(&self) -> Option<i64> {
        match self.op {
            _ if self.kind == Kind::Float => None,
            BinaryOp::Add => Some(self.stride.integer()),
            BinaryOp::Subtract => Some(-self.stride.integer()),
            _ => None,
        }
    }

    /// Whether it falls away from a constant upper bound of 0 or more, which only an overflow could end.
    pub fn runs_away(&self, program: &Program) -> bool {
        self.kind == Kind::Int
            && matches!(self.comparison, BinaryOp::Less | BinaryOp::LessEqual)
            && self.step().is_some_and(|step| step < 0)
            && program.number(self.bound).is_some_and(|bound| bound.integer() >= 0)
    }
}
