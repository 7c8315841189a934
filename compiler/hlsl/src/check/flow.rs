//! Static analysis of control flow: how a block can exit, and how often a loop can run.

use super::Checker;
use crate::builtins::{ComponentOp, Op};
use crate::constant::{self, Number};
use crate::ir::Exits;
use crate::limits;
use crate::syntax::ast::BinaryOp;
use crate::tree::{ExprId, ExprKind, LocalId, Stmt};
use crate::types::{Scalar, Type};

/// A variable that a `for` starts at a constant.
pub struct Counter {
    local: LocalId,
    start: Number,
    writes_before: u32,
}

/// An upper bound on a loop's iterations.
pub struct LoopBound {
    /// The loop runs at most this often.
    pub turns: u32,
    pub counter: Option<(LocalId, Vec<Number>)>,
}

impl Checker<'_> {
    /// To DXC, control goes on after a `discard`.
    pub(super) fn can_end(&self, block: &[Stmt], after_discard: Exits) -> bool {
        self.exits(block, after_discard).ends
    }

    fn exits(&self, block: &[Stmt], after_discard: Exits) -> Exits {
        block
            .iter()
            .fold(Exits::END, |so_far, statement| so_far.then(|| self.statement_exits(statement, after_discard)))
    }

    fn statement_exits(&self, statement: &Stmt, after_discard: Exits) -> Exits {
        let truth = |condition: ExprId| self.program.number(condition).map(Number::is_true);
        match statement {
            Stmt::Return(_) => Exits::default(),
            Stmt::Discard(_) => after_discard,
            Stmt::Break => Exits { breaks: true, ..Exits::default() },
            Stmt::Continue => Exits { continues: true, ..Exits::default() },
            Stmt::If { arms, otherwise } => {
                let mut exits = Exits::default();
                for (condition, body) in arms {
                    match truth(*condition) {
                        Some(true) => return exits.or(self.exits(body, after_discard)),
                        Some(false) => {}
                        None => exits = exits.or(self.exits(body, after_discard)),
                    }
                }
                exits.or(self.exits(otherwise, after_discard))
            }
            Stmt::Loop(repeated) => {
                let can_fail = repeated.condition.is_some_and(|condition| truth(condition) != Some(true));
                let exits = self.exits(&repeated.body, after_discard).of_loop(can_fail);
                if can_fail && !repeated.tests_last { exits.or(Exits::END) } else { exits }
            }
            Stmt::Switch { selector, cases } => {
                let is_enum = matches!(self.program.exprs[self.unconverted(*selector)].ty, Type::Enum(..));
                let is_total = is_enum || cases.iter().any(|case| case.labels.contains(&None));
                let each: Vec<Exits> = cases.iter().map(|case| self.exits(&case.body, after_discard)).collect();
                let ends = !is_total || each.iter().any(|it| it.breaks) || each.last().is_none_or(|it| it.ends);
                Exits { ends, continues: each.iter().any(|it| it.continues), ..Exits::default() }
            }
            Stmt::Expr(_)
            | Stmt::Declare(..)
            | Stmt::InitializeOnce(..)
            | Stmt::DeclareStatic(_)
            | Stmt::Visit(_)
            | Stmt::Label(..) => Exits::END,
        }
    }

    /// The value of a condition, if constants decide it.
    pub(super) fn known_truth(&self, condition: ExprId) -> Option<bool> {
        match self.program.exprs[condition].kind {
            ExprKind::ShortCircuit { op, right, .. } => {
                self.known_truth(right).filter(|&it| it == (op == BinaryOp::Or))
            }
            _ => self.program.number(condition).map(Number::is_true),
        }
    }

    fn unconverted(&self, expr: ExprId) -> ExprId {
        if let ExprKind::Convert(inner) = self.program.exprs[expr].kind { inner } else { expr }
    }

    fn as_local(&self, expr: ExprId) -> Option<LocalId> {
        if let ExprKind::Local(local) = self.program.exprs[expr].kind { Some(local) } else { None }
    }

    pub(super) fn counters(&self, init: &[Stmt]) -> Vec<Counter> {
        let start = |statement: &Stmt| {
            let (local, value) = match *statement {
                Stmt::Declare(local, value) => (local, value?),
                Stmt::Expr(expr) => match self.program.exprs[expr].kind {
                    ExprKind::Assign { target, value } => (self.as_local(target)?, value),
                    _ => return None,
                },
                _ => return None,
            };
            let writes_before = self.program.locals[local].writes;
            let is_undisturbed = matches!(statement, Stmt::Expr(_)) || writes_before == 0;
            Some(Counter { local, start: self.program.number(value).filter(|_| is_undisturbed)?, writes_before })
        };
        init.iter().filter_map(start).collect()
    }

    /// Finds a bound, if a counter that only the step changes makes the condition false within a few iterations.
    pub(super) fn loop_bound(
        &mut self,
        counters: &[Counter],
        condition: ExprId,
        step: Option<ExprId>,
    ) -> Option<LoopBound> {
        match self.program.exprs[condition].kind {
            ExprKind::Constant(ref constant) => {
                (!constant[0].is_true()).then_some(LoopBound { turns: 1, counter: None })
            }
            ExprKind::ShortCircuit { op: BinaryOp::And, left, right }
            | ExprKind::Binary { op: BinaryOp::And, left, right } => {
                self.loop_bound(counters, left, step).or_else(|| self.loop_bound(counters, right, step))
            }
            ExprKind::Binary { op, left, right } if self.work <= limits::NODES => {
                let local = self.as_local(self.unconverted(left))?;
                let counter = counters.iter().find(|counter| counter.local == local)?;
                let is_stepped_only = self.program.locals[local].writes == counter.writes_before + 1;
                let (stride_op, stride, within) = self.stride(local, step?).filter(|_| is_stepped_only)?;
                let (own, compared) =
                    (self.program.locals[local].ty.numeric()?.scalar, self.ty(left).numeric()?.scalar);
                let bound = match op {
                    BinaryOp::Less | BinaryOp::LessEqual => self.upper_bound(right),
                    _ => self.program.number(right),
                }?;
                let next = |value: &Number| Some(constant::binary(stride_op, value.to(within), stride, within).to(own));
                let values = std::iter::successors(Some(counter.start), next).take(limits::SHORT_LOOP as usize + 1);
                let turns = values
                    .clone()
                    .position(|value| !constant::binary(op, value.to(compared), bound, compared).is_true());
                self.work += turns.unwrap_or(limits::SHORT_LOOP as usize) / 16;
                let turns = turns? as u32;
                let counter = (turns <= limits::TYPE_OBJECTS).then(|| (local, values.take(turns as usize).collect()));
                Some(LoopBound { turns, counter })
            }
            _ => None,
        }
    }

    fn stride(&self, local: LocalId, step: ExprId) -> Option<(BinaryOp, Number, Scalar)> {
        match self.program.exprs[step].kind {
            ExprKind::Comma { left, right } => self.stride(local, left).or_else(|| self.stride(local, right)),
            ExprKind::Update { target, op, operand, within, .. } if self.as_local(target) == Some(local) => {
                Some((op, self.program.number(operand)?, within.scalar))
            }
            _ => None,
        }
    }

    /// Finds a constant upper bound: the value itself, or the limit of a `min` or a `clamp`.
    fn upper_bound(&self, expr: ExprId) -> Option<Number> {
        match &self.program.exprs[expr].kind {
            ExprKind::Builtin { op: Op::PerComponent(ComponentOp::Math(naga::MathFunction::Min)), arguments } => {
                arguments.iter().find_map(|&argument| self.program.number(argument))
            }
            ExprKind::Builtin { op: Op::PerComponent(ComponentOp::Clamp), arguments } => {
                self.program.number(arguments[2])
            }
            _ => self.program.number(expr),
        }
    }
}
