//! Simulates branches and loops.

use std::mem::discriminant;
use std::rc::Rc;

use super::counters::Counter;
use super::faults::Problem;
use super::lanes::{FaultSet, Knowledge, Lane, Value, are_close};
use super::{MOST_WORK, Simulation, State};
use crate::syntax::ast::{self, Ast, Attribute, BinaryOp};
use crate::syntax::{Symbol, TokenSpan};
use crate::tree::{Block, Case, ExprId, ExprKind, Loop, Purity, Stmt};
use crate::types::{Class, Kind, Type};

/// Indices into [`Simulation::exits`].
pub const RETURN: usize = 0;
const BREAK: usize = 1;
const CONTINUE: usize = 2;

/// The iterations after which a loop is no longer followed one by one.
const MOST_TURNS: u64 = 256;
/// DXC finds the length of a loop with a float counter by trying this many iterations.
pub const MOST_FLOAT_TURNS: u32 = 1024;
/// DXC neither unrolls nor refuses a loop whose condition is too large to copy.
const LARGEST_CONDITION: usize = 10;

#[derive(Clone, Copy)]
pub enum Hint {
    Loop,
    Unroll { name: TokenSpan, count: Count },
}

/// The argument of `[unroll]`.
#[derive(Clone, Copy)]
pub enum Count {
    /// 0 means the same as no argument.
    Literal(u64),
    Named(Symbol),
    Computed,
}

impl Hint {
    pub fn unroll(attribute: &Attribute, ast: &Ast) -> Self {
        let count = attribute.arguments.first().map_or(Count::Literal(0), |&count| match &ast[count].kind {
            &ast::ExprKind::Int { value, .. } => Count::Literal(value),
            ast::ExprKind::Name(path) => Count::Named(path.name.symbol),
            _ => Count::Computed,
        });
        Self::Unroll { name: attribute.name.span, count }
    }
}

/// Merges `other` into `state`, and returns whether less is known of any lane than before.
fn merge(state: &mut State, other: &State, in_loop: bool, work: &mut usize) -> bool {
    let mut has_changed = false;
    *work += state.len() / 8;
    for (own, other) in state.iter_mut().zip(other).filter(|(own, other)| !Rc::ptr_eq(own, other)) {
        *work += own.len() / 4;
        let mut merged = |(&old, &other): (&Lane, &Lane)| {
            let new = old.merged(other, in_loop);
            has_changed |= discriminant(&old.knowledge) != discriminant(&new.knowledge);
            new
        };
        // A variable that only one side has declared becomes empty.
        *own = own.iter().zip(&**other).map(&mut merged).collect();
    }
    has_changed
}

impl Simulation<'_> {
    pub(super) fn snapshot(&mut self) -> Option<State> {
        self.work += self.state.len() / 8;
        self.is_live.then(|| self.state.clone())
    }

    /// Jumps to the point whose incoming states `target` gathers.
    pub(super) fn leave(&mut self, target: &mut Option<State>) {
        match target {
            Some(target) if self.is_live => _ = merge(target, &self.state, false, &mut self.work),
            Some(_) => {}
            None => *target = self.snapshot(),
        }
        self.is_live = false;
    }

    pub(super) fn resume(&mut self, state: Option<State>) {
        self.is_live = state.is_some() && self.work <= MOST_WORK;
        if let Some(state) = state {
            self.state = state;
        }
    }

    fn jump(&mut self, exit: usize) {
        let mut target = self.exits[exit].take();
        self.leave(&mut target);
        self.exits[exit] = target;
    }

    /// Goes on from the point that the jumps of this kind lead to.
    pub(super) fn gather(&mut self, exit: usize) {
        if self.exits[exit].is_some() {
            self.jump(exit);
            let state = self.exits[exit].take();
            self.resume(state);
        }
    }

    pub(super) fn depend_on(&mut self, test: Lane) {
        self.cx.faults = self.cx.faults.union(test.faults);
        self.cx.is_doubtful |= test.knowledge == Knowledge::Unknown;
    }

    pub(super) fn block(&mut self, block: &[Stmt]) {
        for statement in block {
            self.is_live &= self.work <= MOST_WORK;
            if !self.is_live {
                return;
            }
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match *statement {
            Stmt::Expr(expr) => _ = self.value(expr),
            Stmt::Declare(local, value) => {
                let value = match value {
                    Some(value) => self.value(value),
                    None => self.unset(local),
                };
                self.state[self.frame + self.places[local.index()]] = value;
            }
            // The variable starts as unknown, and stays so.
            Stmt::InitializeOnce(_, value) => _ = self.value(value),
            Stmt::If { ref arms, ref otherwise } => self.branch(arms, otherwise),
            Stmt::Loop(ref repeated) => self.repeat(repeated),
            Stmt::Switch { selector, ref cases } => self.switch(selector, cases),
            Stmt::DeclareStatic(_) | Stmt::Visit(_) | Stmt::Label(..) => {}
            Stmt::Break => self.jump(BREAK),
            Stmt::Continue => self.jump(CONTINUE),
            // A discarded pixel runs on.
            Stmt::Discard(_) => self.reach_result(FaultSet::default()),
            Stmt::Return(value) => {
                let value = value.map_or_else(Value::default, |value| self.value(value));
                self.state[self.frame] =
                    value.iter().map(|lane| Lane { faults: self.in_context(lane.faults), ..*lane }).collect();
                self.return_count += usize::from(self.is_live);
                self.jump(RETURN);
            }
        }
    }

    fn branch(&mut self, arms: &[(ExprId, Block)], otherwise: &Block) {
        let (outer, mut joined, mut last) = (self.cx, None, otherwise);
        for (condition, body) in arms {
            let test = self.scalar(*condition);
            if test.truth().is_some() {
                self.note_skipped_code();
            }
            match test.truth() {
                Some(false) => {}
                Some(true) => {
                    last = body;
                    break;
                }
                None => {
                    self.depend_on(test);
                    let kind = &self.program.exprs[*condition].kind;
                    self.cx.tests_equality |= !matches!(kind, ExprKind::Binary { op, .. } if !matches!(op, BinaryOp::Equal | BinaryOp::NotEqual));
                    let skipped = self.snapshot();
                    self.block(body);
                    self.leave(&mut joined);
                    self.resume(skipped);
                }
            }
        }
        self.block(last);
        // After a branch that DXC may fold, what differs between its sides may well be a constant.
        if self.cx.is_doubtful && !outer.is_doubtful && joined.is_some() {
            self.forget_differences(&mut joined);
        }
        if joined.is_some() {
            self.leave(&mut joined);
            self.resume(joined);
        }
        self.cx = outer;
    }

    fn forget_differences(&mut self, other: &mut Option<State>) {
        let pairs = self.state.iter_mut().zip(other.iter_mut().flatten());
        for (own, other) in pairs.filter(|(own, other)| self.is_live && !Rc::ptr_eq(own, other)) {
            let unknown =
                |a: &Lane, b: &Lane| Lane { knowledge: Knowledge::Unknown, faults: a.faults.union(b.faults).doubted() };
            *own = own.iter().zip(&**other).map(|(a, b)| if a == b { *a } else { unknown(a, b) }).collect();
            *other = own.clone();
        }
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case]) {
        let test = self.scalar(selector);
        let (outer, outer_breaks, before) = (self.cx, self.exits[BREAK].take(), self.snapshot());
        self.depend_on(test);
        self.cx.tests_equality |= test.constant().is_none();
        let find = |label: Option<i64>| cases.iter().position(|case| case.labels.contains(&label));
        let chosen = test.constant().map(|value| find(Some(value.integer())).or(find(None)));
        if chosen.is_some() {
            self.note_skipped_code();
        }
        if chosen.unwrap_or(find(None)).is_none() {
            self.jump(BREAK);
        }
        self.is_live = false;
        for (index, case) in cases.iter().enumerate() {
            if chosen.is_none_or(|chosen| chosen == Some(index)) {
                let mut entered = before.clone();
                self.work += self.state.len() / 8;
                self.leave(&mut entered);
                self.resume(entered);
            }
            self.block(&case.body);
        }
        self.gather(BREAK);
        (self.cx, self.exits[BREAK]) = (outer, outer_breaks);
    }

    fn repeat(&mut self, repeated: &Loop) {
        let (outer, outer_exits) = (self.cx, [self.exits[BREAK].take(), self.exits[CONTINUE].take()]);
        let (hint, return_count) = (self.hints.get(&repeated.span.start).copied(), self.return_count);
        self.cx.in_plain_loop |= !matches!(hint, Some(Hint::Unroll { .. }));
        let test = self.test(repeated.condition.filter(|_| !repeated.tests_last));
        if test.truth() == Some(false) {
            self.note_skipped_code();
        }
        let always_true = self.always_true.len();
        if test.truth() == Some(true)
            && !repeated.tests_last
            && let Some((counter, start)) = self.counter(repeated).zip(self.compared[0].constant())
            && counter.runs_away(self.program)
            // LLVM assumes that a signed counter does not overflow, and sees the outcome if one step takes it to 0.
            && counter.step().is_some_and(|step| start.integer() + step <= 0)
        {
            self.always_true.extend(repeated.condition);
        }
        let may_overrun = repeated.condition.is_some_and(|condition| self.suspects.overrunning.contains(&condition));
        let is_surely_unknown = match hint {
            Some(Hint::Unroll { count: Count::Named(name), .. }) if self.is_input(name) => {
                self.unroll(repeated, test, None)
            }
            Some(Hint::Unroll { count: Count::Literal(count), .. }) => {
                self.unroll(repeated, test, Some(count).filter(|&count| count > 0))
            }
            Some(Hint::Unroll { .. }) => self.unroll(repeated, test, Some(MOST_TURNS)),
            None if self.suspects.has_computed_offset || may_overrun => self.unroll(repeated, test, None),
            _ => None,
        };
        let goes_round = self.is_live && self.widen(repeated);
        self.always_true.truncate(always_true);
        let has_exit = self.exits[BREAK].is_some() || self.return_count > return_count;
        (self.cx, self.is_live) = (outer, goes_round && self.work <= MOST_WORK);
        let found = match (hint, is_surely_unknown) {
            _ if !has_exit => Some((Problem::EndlessLoop, self.head(repeated), true)),
            (Some(Hint::Unroll { name, .. }), Some(is_sure)) => Some((Problem::UnknownLength, name, is_sure)),
            _ => None,
        };
        if let Some((problem, span, is_sure)) = found {
            let fault = self.fault(problem, span, is_sure);
            self.reaching = self.reaching.union(fault);
        }
        self.is_live = false;
        self.gather(BREAK);
        [self.exits[BREAK], self.exits[CONTINUE]] = outer_exits;
    }

    fn counter(&self, repeated: &Loop) -> Option<Counter> {
        Counter::of(self.program, repeated, repeated.condition?)
    }

    /// Whether the name is that of a global whose value only the run decides, such as a param of a pass.
    fn is_input(&mut self, name: Symbol) -> bool {
        let (program, name) = (self.program, &self.parsed.names[name]);
        self.work += (program.globals.len() + program.locals.len()) / 8;
        let mut named = program.globals.iter().filter(|(_, global)| global.name == name).peekable();
        let has_input = |value: &Value| value.iter().any(|lane| lane.has_input());
        let is_member = program.types.objects.iter().any(|(_, object)| match (object.class, object.element) {
            (Class::Constants, Type::Struct(id)) => program.types.structs[id].fields.iter().any(|it| it.name == name),
            _ => false,
        });
        (is_member || named.peek().is_some())
            && named.all(|(id, global)| global.is_const && self.globals[id.index()].1.as_ref().is_some_and(has_input))
            && program.locals.iter().all(|(_, local)| local.name != name)
    }

    fn head(&self, repeated: &Loop) -> TokenSpan {
        let first_token = TokenSpan { end: repeated.span.start + 1, ..repeated.span };
        repeated.condition.map_or(first_token, |condition| self.program.exprs[condition].span)
    }

    /// Evaluates a loop's condition, and leaves the loop if that may be false.
    fn test(&mut self, condition: Option<ExprId>) -> Lane {
        let condition = condition.filter(|condition| !self.always_true.contains(condition));
        let test = condition.map_or(Knowledge::Constant(true.into()).into(), |condition| self.scalar(condition));
        if test.truth() != Some(true) {
            let was_live = self.is_live;
            self.jump(BREAK);
            self.is_live = was_live && test.truth().is_none();
            self.depend_on(test);
        }
        test
    }

    fn turn(&mut self, repeated: &Loop) -> Lane {
        self.work += 1;
        self.block(&repeated.body);
        self.gather(CONTINUE);
        if let Some(step) = repeated.step.filter(|_| self.is_live) {
            self.value(step);
        }
        self.test(repeated.condition.filter(|_| self.is_live))
    }

    /// Runs the iterations one by one. If the loop's length turns out to be unknown, returns whether DXC surely finds
    /// so too. Control is still live if the loop was not followed to its end.
    fn unroll(&mut self, repeated: &Loop, mut test: Lane, count: Option<u64>) -> Option<bool> {
        let condition = repeated.condition.map(|condition| &self.program.exprs[condition].kind);
        // Either side of an `&&` can end the loop.
        let is_conjunction = matches!(condition, Some(ExprKind::ShortCircuit { op: BinaryOp::And, .. }));
        let counter = self.counter(repeated);
        let halves_input = !repeated.tests_last
            && counter
                .as_ref()
                .is_some_and(|it| it.kind != Kind::Float && matches!(it.op, BinaryOp::ShiftRight | BinaryOp::Divide))
            && self.compared[0].has_input();
        let mut was_known = true;
        for turn in 0..MOST_TURNS {
            if count == Some(turn) {
                self.jump(BREAK);
            }
            if !self.is_live {
                return None;
            }
            // DXC looks at the condition after each iteration, so the first test alone decides nothing.
            if test.truth().is_none() && !was_known && count.is_none() && !is_conjunction {
                let is_sure = if halves_input { Some(true) } else { self.is_surely_unknown(repeated.condition?) };
                self.cx.is_doubtful |= is_sure != Some(true);
                return is_sure.filter(|_| test.is_run_time());
            }
            was_known = test.truth().is_some();
            test = self.turn(repeated);
        }
        self.cx.is_doubtful = true;
        if count.is_none()
            && repeated.turns > Some(MOST_FLOAT_TURNS)
            && counter.is_some_and(|it| it.kind == Kind::Float)
        {
            return Some(false);
        }
        let is_counted = repeated.turns.is_some() || matches!(condition, Some(ExprKind::Binary { .. }));
        (count.is_none() && !is_counted && self.exits[BREAK].is_some()).then_some(false)
    }

    /// Judges a condition that was just evaluated. `None` means that DXC can count the iterations.
    fn is_surely_unknown(&self, condition: ExprId) -> Option<bool> {
        let (op, bound) = match self.program.exprs[condition].kind {
            ExprKind::Binary { op, right, .. } if op.is_comparison() => (op, &self.program.exprs[right]),
            _ => return Some(false),
        };
        let [a, b] = self.compared;
        match a.sample().zip(b.sample()) {
            // DXC counts the iterations from `x` up to `x + 2`, but not always if the end is included, or if it
            // reads `x` from a constant buffer twice.
            Some((a, b)) if are_close(a, b) => {
                let is_inclusive = matches!(op, BinaryOp::LessEqual | BinaryOp::GreaterEqual);
                (is_inclusive || bound.purity == Purity::Uniform).then_some(false)
            }
            Some(_) => Some(self.size(condition) <= LARGEST_CONDITION),
            None => Some(false),
        }
    }

    /// Counts the operations and operands of a loop's condition. One that branches or calls counts as too large.
    fn size(&self, id: ExprId) -> usize {
        let expr = &self.program.exprs[id];
        let sum = |operands: &[ExprId]| operands.iter().map(|&operand| self.size(operand)).sum::<usize>();
        1 + match expr.kind {
            ExprKind::Conditional { .. } | ExprKind::ShortCircuit { .. } => LARGEST_CONDITION,
            ExprKind::Convert(operand)
            | ExprKind::Update { target: operand, .. }
            | ExprKind::Unary { operand, .. }
            | ExprKind::Swizzle { base: operand, .. } => sum(&[operand]),
            ExprKind::Binary { left, right, .. } | ExprKind::Index { base: left, index: right } => sum(&[left, right]),
            _ if expr.purity == Purity::Acts => LARGEST_CONDITION,
            ExprKind::Builtin { arguments: ref operands, .. } | ExprKind::Construct(ref operands) => sum(operands),
            _ => 0,
        }
    }

    /// Repeats the body until what is known at its start holds for every iteration. Returns whether control ever
    /// gets back there.
    fn widen(&mut self, repeated: &Loop) -> bool {
        let outer = self.cx;
        self.cx.is_doubtful = true;
        loop {
            let Some(mut start) = self.snapshot() else { return false };
            self.turn(repeated);
            if !self.is_live {
                return false;
            }
            let has_changed = merge(&mut start, &self.state, true, &mut self.work);
            self.resume(Some(start));
            if !has_changed {
                break;
            }
        }
        // The faults so far were found with the values of some iterations only.
        self.cx = outer;
        if !self.faults.is_empty() {
            self.turn(repeated);
        }
        true
    }
}
