//! One quick walk that clears most shaders, so that they need no simulation.
//!
//! It follows no call and repeats no loop. Each of these makes a shader suspect:
//!
//! - a read of a scalar that some path has not set;
//! - a loop that is not sure to test a changing counter, or has `[unroll]` and no constant length;
//! - a texel offset that is not a constant of -8 to 7;
//! - an index that may turn out to be a constant outside its array.

use std::ops::Range;

use super::counters::Counter;
use super::expressions::{is_output, texel_offset};
use super::statements::{Count, Hint, MOST_FLOAT_TURNS};
use super::{Hints, is_users};
use crate::syntax::Parsed;
use crate::syntax::ast::BinaryOp;
use crate::tree::{ExprId, ExprKind, FunctionId, LocalId, Loop, Program, Purity, Stmt};
use crate::types::Kind;

#[derive(Default)]
pub struct Suspects {
    pub any: bool,
    /// DXC unrolls a loop without an attribute if that makes a texel offset constant.
    pub has_computed_offset: bool,
    /// The conditions of the loops whose counter takes an index out of its range.
    pub overrunning: Vec<ExprId>,
}

/// A bit for each scalar of the function's variables that start without a value.
type Scalars = u128;

#[derive(Clone, Default)]
struct Variable<'a> {
    scalars: Scalars,
    /// Only the run decides all of its value.
    is_input: bool,
    /// The loops whose counter it is.
    loops: Vec<&'a Loop>,
}

struct Walk<'a> {
    program: &'a Program,
    parsed: &'a Parsed,
    hints: &'a Hints,
    /// By local.
    variables: Vec<Variable<'a>>,
    /// How many bits the present function has given out.
    scalar_count: u32,
    /// Those that may be unset at this point. After a jump there are none.
    unset: Scalars,
    /// Those of `out` parameters.
    outputs: Scalars,
    found: Suspects,
}

pub fn find(program: &Program, entry: FunctionId, parsed: &Parsed, hints: &Hints) -> Suspects {
    let (variables, found) = (vec![Variable::default(); program.locals.len()], Suspects::default());
    let mut walk = Walk { program, parsed, hints, variables, scalar_count: 0, unset: 0, outputs: 0, found };
    for (id, function) in program.functions.iter().filter(|(_, function)| !parsed.map.is_library(function.span)) {
        let Some(body) = &function.body else { continue };
        (walk.scalar_count, walk.unset) = (0, 0);
        for parameter in &function.parameters {
            walk.variables[parameter.local.index()].is_input =
                id == entry && program.locals[parameter.local].writes == 0;
            if !parameter.is_in() {
                walk.declare_unset(parameter.local);
            }
        }
        walk.outputs = walk.unset;
        walk.block(body);
        walk.require(walk.outputs);
    }
    for (_, expr) in program.exprs.iter() {
        match expr.kind {
            ExprKind::Index { base, index } if is_users(parsed, expr.span) => walk.index(base, index),
            ExprKind::Builtin { .. } => texel_offset(program, &expr.kind).into_iter().for_each(|it| walk.offset(it)),
            _ => {}
        }
    }
    walk.found
}

fn bits(range: Range<u32>) -> Scalars {
    let from = |bit: u32| Scalars::MAX.checked_shl(bit).unwrap_or(0);
    from(range.start) & !from(range.end)
}

impl<'a> Walk<'a> {
    fn declare_unset(&mut self, id: LocalId) {
        let local = &self.program.locals[id];
        if is_users(self.parsed, local.span) {
            let first = self.scalar_count;
            self.scalar_count = first.saturating_add(self.program.types.census(local.ty).numbers);
            self.found.any |= self.scalar_count > Scalars::BITS;
            self.variables[id.index()].scalars = bits(first..self.scalar_count);
            self.unset |= bits(first..self.scalar_count);
        }
    }

    fn require(&mut self, scalars: Scalars) {
        self.found.any |= self.unset & scalars != 0;
    }

    fn block(&mut self, block: &'a [Stmt]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match *statement {
            Stmt::Expr(value) | Stmt::InitializeOnce(_, value) => self.read(value),
            Stmt::Declare(local, Some(value)) => {
                self.read(value);
                self.variables[local.index()].is_input = self.program.locals[local].writes == 0 && self.is_input(value);
            }
            Stmt::Declare(local, None) => self.declare_unset(local),
            Stmt::If { ref arms, ref otherwise } => {
                let mut joined = 0;
                for (condition, body) in arms {
                    self.read(*condition);
                    let skipped = self.unset;
                    self.block(body);
                    joined |= std::mem::replace(&mut self.unset, skipped);
                }
                self.block(otherwise);
                self.unset |= joined;
            }
            Stmt::Loop(ref repeated) => self.repeat(repeated),
            Stmt::Switch { selector, ref cases } => {
                self.read(selector);
                let (before, first) = (self.unset, self.scalar_count);
                for case in cases {
                    // A `case` can jump past a declaration.
                    self.unset = before | bits(first..self.scalar_count);
                    self.block(&case.body);
                }
                self.unset = before;
            }
            Stmt::Return(value) => {
                value.into_iter().for_each(|value| self.read(value));
                self.require(self.outputs);
                self.unset = 0;
            }
            Stmt::Break | Stmt::Continue => self.unset = 0,
            Stmt::DeclareStatic(_) | Stmt::Visit(_) | Stmt::Label(..) | Stmt::Discard(_) => {}
        }
    }

    fn repeat(&mut self, repeated: &'a Loop) {
        let before = self.unset;
        self.block(&repeated.body);
        for head in repeated.condition.into_iter().chain(repeated.step) {
            self.unset = before;
            self.read(head);
        }
        self.unset = before;
        if let Some((counter, _)) = repeated.counter {
            self.variables[counter.index()].loops.push(repeated);
        }
        let is_sound = |condition: ExprId| match self.hints.get(&repeated.span.start) {
            Some(Hint::Unroll { count: Count::Literal(0) | Count::Named(_), .. }) => {
                let has_constant_bound = matches!(self.program.exprs[condition].kind,
                    ExprKind::Binary { op, right, .. } if op.is_comparison() && self.program.number(right).is_some());
                has_constant_bound && repeated.turns.is_some_and(|turns| turns <= MOST_FLOAT_TURNS)
            }
            _ => repeated.turns.is_some() || self.can_fail(repeated, condition),
        };
        self.found.any |= !repeated.condition.is_some_and(is_sound);
    }

    /// Whether no constants could make the condition true for ever.
    fn can_fail(&self, repeated: &Loop, condition: ExprId) -> bool {
        if let ExprKind::ShortCircuit { op: BinaryOp::And, left, right } = self.program.exprs[condition].kind {
            return self.can_fail(repeated, left) || self.can_fail(repeated, right);
        }
        Counter::of(self.program, repeated, condition).is_some_and(|counter| {
            counter.step().is_some_and(|step| step != 0)
                && (counter.kind, counter.comparison) != (Kind::Uint, BinaryOp::GreaterEqual)
                && !counter.runs_away(self.program)
        })
    }

    fn read(&mut self, id: ExprId) {
        if self.unset != 0 {
            let (scalars, _) = self.place(id);
            self.require(scalars);
        }
    }

    fn write(&mut self, target: ExprId) {
        if let (scalars, true) = self.place(target) {
            self.unset &= !scalars;
        }
    }

    /// Evaluates the expression. Returns the scalars that it may stand for, and whether it stands for all of them.
    fn place(&mut self, id: ExprId) -> (Scalars, bool) {
        let (exprs, types) = (&self.program.exprs, &self.program.types);
        match exprs[id].kind {
            ExprKind::Local(local) => return (self.variables[local.index()].scalars, true),
            ExprKind::Part { base, .. } | ExprKind::Swizzle { base, .. } | ExprKind::Bits { base, .. } => {
                let (all, is_exact) = self.place(base);
                let first = all.trailing_zeros();
                let picked = match exprs[id].kind {
                    _ if !is_exact || matches!(exprs[base].kind, ExprKind::Swizzle { .. }) => return (all, false),
                    ExprKind::Part { index, .. } => {
                        let start = first + types.census_before(exprs[base].ty, index).numbers;
                        bits(start..start + types.census(exprs[id].ty).numbers)
                    }
                    ExprKind::Swizzle { components, .. } => {
                        let each = components.as_slice().iter().map(|&at| first + u32::from(at));
                        each.fold(0, |picked, at| picked | bits(at..at + 1))
                    }
                    _ => return (all, false),
                };
                return (picked, true);
            }
            ExprKind::Index { base, index } => {
                self.read(index);
                return (self.place(base).0, false);
            }
            ExprKind::Error | ExprKind::Constant(_) | ExprKind::Global(_) | ExprKind::Contents(_) => {}
            ExprKind::Convert(operand) | ExprKind::Unary { operand, .. } => self.read(operand),
            ExprKind::Element { index, level, .. } => [index].into_iter().chain(level).for_each(|it| self.read(it)),
            ExprKind::Construct(ref operands) => self.read_all(operands),
            ExprKind::Binary { left, right, .. }
            | ExprKind::Comma { left, right }
            | ExprKind::Update { operand: left, target: right, .. } => self.read_all(&[left, right]),
            ExprKind::ShortCircuit { left, right, .. } => self.read_if(left, &[right]),
            ExprKind::Conditional { condition, then, otherwise } => self.read_if(condition, &[then, otherwise]),
            ExprKind::Assign { target, value } => {
                self.read(value);
                self.write(target);
            }
            ExprKind::Call { function, ref arguments } => {
                let parameters = &self.program.functions[function].parameters;
                self.call(arguments, &|index| !parameters[index].is_in());
            }
            ExprKind::Builtin { op, ref arguments } => {
                let program = self.program;
                self.call(arguments, &|index| is_output(program, op, arguments, index));
            }
        }
        (0, false)
    }

    fn read_all(&mut self, operands: &[ExprId]) {
        operands.iter().for_each(|&operand| self.read(operand));
    }

    /// What the arms set does not count, since they may not run.
    fn read_if(&mut self, condition: ExprId, arms: &[ExprId]) {
        self.read(condition);
        let before = self.unset;
        for &arm in arms {
            self.read(arm);
            self.unset = before;
        }
    }

    fn call(&mut self, arguments: &[ExprId], is_output: &dyn Fn(usize) -> bool) {
        let indexed = || arguments.iter().enumerate();
        indexed().filter(|(index, _)| !is_output(*index)).for_each(|(_, &argument)| self.read(argument));
        indexed().filter(|(index, _)| is_output(*index)).for_each(|(_, &argument)| self.write(argument));
    }

    /// Whether only the run decides every scalar of the value.
    fn is_input(&self, id: ExprId) -> bool {
        let expr = &self.program.exprs[id];
        match expr.kind {
            ExprKind::Local(local) => self.variables[local.index()].is_input,
            ExprKind::Contents(_) | ExprKind::Element { .. } => true,
            ExprKind::Global(_) => expr.purity == Purity::Uniform && self.program.constant(id).is_none(),
            ExprKind::Part { base, .. }
            | ExprKind::Swizzle { base, .. }
            | ExprKind::Index { base, .. }
            | ExprKind::Convert(base)
            | ExprKind::Unary { operand: base, .. } => self.is_input(base),
            ExprKind::Binary { left, right, .. } => self.is_input(left) || self.is_input(right),
            ExprKind::Construct(ref operands) => operands.iter().all(|&operand| self.is_input(operand)),
            ExprKind::Builtin { op, ref arguments } => !op.is_pure() || arguments.iter().any(|&it| self.is_input(it)),
            _ => false,
        }
    }

    fn index(&mut self, base: ExprId, index: ExprId) {
        let program = self.program;
        let Some((repeated, shift)) = self.counting_loop(index) else {
            self.found.any |= !self.is_input(index);
            return;
        };
        let length = program.types.part_count(program.exprs[base].ty);
        let mut values = repeated.counter.iter().flat_map(|(_, values)| values);
        if !values.all(|value| (0..length.into()).contains(&(value.integer() + shift))) {
            self.found.any = true;
            self.found.overrunning.extend(repeated.condition);
        }
    }

    /// Finds the loop around an index that is its counter plus a constant, and that constant.
    fn counting_loop(&self, index: ExprId) -> Option<(&'a Loop, i64)> {
        let expr = &self.program.exprs[index];
        match expr.kind {
            ExprKind::Local(local) => {
                let mut loops = self.variables[local.index()].loops.iter();
                Some((loops.find(|it| (it.span.start..it.span.end).contains(&expr.span.start))?, 0))
            }
            ExprKind::Binary { op: op @ (BinaryOp::Add | BinaryOp::Subtract), left, right } => {
                let ((repeated, shift), more) = (self.counting_loop(left)?, self.program.number(right)?.integer());
                Some((repeated, if op == BinaryOp::Add { shift + more } else { shift - more }))
            }
            _ => None,
        }
    }

    fn offset(&mut self, offset: ExprId) {
        let constant = self.program.constant(offset);
        self.found.has_computed_offset |= constant.is_none();
        self.found.any |= constant.is_none_or(|constant| constant.iter().any(|it| !(-8..=7).contains(&it.integer())));
    }
}
