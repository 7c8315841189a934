//! Statements other than loops.

use naga::{Block, Statement, SwitchCase, SwitchValue};
use passlab_model::shader::Stage;
use passlab_model::trace::{Event, Role};

use super::constants::has_literal;
use super::places::Place;
use super::{Lowerer, Value};
use crate::ir::Exits;
use crate::syntax::ast::BinaryOp;
use crate::tree::{Case, ExprId, LocalId, Stmt};
use crate::types::{Kind, Type};

/// A longer chain of `else if` is flattened, as each link would nest the rest one level deeper.
const MAX_NESTED_CHAIN: usize = 6;

impl Lowerer<'_> {
    pub(super) fn block(&mut self, statements: &[Stmt]) {
        self.block_until_left(statements);
    }

    /// Says whether a jump surely leaves the block. What follows that is not lowered.
    fn block_until_left(&mut self, statements: &[Stmt]) -> bool {
        if !self.descend(2) {
            return false;
        }
        let is_left = statements.iter().any(|statement| self.statement(statement));
        self.depth -= 2;
        is_left
    }

    fn statement(&mut self, statement: &Stmt) -> bool {
        match *statement {
            Stmt::Expr(expr) => {
                self.trace_effect(expr);
                self.value(expr);
            }
            Stmt::Visit(span) => self.trace_at(span, Event::Visit),
            Stmt::Declare(local, None) => {
                // The trace reads it first, so that this does not count as a use before it is set.
                self.trace_declaration(local, Role::Unset);
                self.declare(local, None);
            }
            Stmt::Declare(local, value) => {
                self.declare(local, value);
                self.trace_declaration(local, Role::Declaration);
            }
            Stmt::DeclareStatic(global) => self.trace_static(global),
            Stmt::InitializeOnce(global, value) => self.initialize_once(global, value),
            Stmt::If { ref arms, ref otherwise } => return self.branches(arms, otherwise),
            Stmt::Loop(ref repeated) => self.loop_statement(repeated),
            Stmt::Switch { selector, ref cases } => match self.decided(selector) {
                Some(known) if self.must_decide() => return self.decided_switch(known.integer(), cases),
                _ => self.switch(selector, cases),
            },
            Stmt::Label(..) => {}
            Stmt::Break => self.push(Statement::Break),
            Stmt::Continue => self.push(Statement::Continue),
            Stmt::Discard(span) => {
                self.span = span;
                self.discard();
            }
            Stmt::Return(value) => self.return_value(value),
        }
        matches!(statement, Stmt::Break | Stmt::Continue | Stmt::Return(_))
    }

    pub(super) fn discard(&mut self) {
        if self.require_stage(Stage::Pixel, "discard", "use `return`, or skip the write") {
            self.trace_discard();
            self.push(Statement::Kill);
            self.has_discards = true;
        }
    }

    fn return_value(&mut self, value: Option<ExprId>) {
        let value = value.map(|value| {
            self.span = self.program.exprs[value].span;
            let (objects, mut returned) = (self.objects(value), std::mem::take(&mut self.current.returned_objects));
            self.join_objects(&mut returned, &objects);
            self.current.returned_objects = returned;
            let value = self.value(value);
            self.trace_return(value);
            value.handle
        });
        self.fill_unset_parameters();
        self.push(Statement::Return { value });
    }

    /// Returns a local's place. A `switch` can jump past a declaration, so the variable is created here if need be.
    pub(super) fn local(&mut self, id: LocalId) -> Place {
        self.fill_if_unset(id);
        if let Some(place) = self.current.locals.get(&id) {
            return place.clone();
        }
        let local = &self.program.locals[id];
        let outer = std::mem::replace(&mut self.span, local.span);
        let place = match local.ty {
            ty if self.is_placeholder(ty) => Place::Value(self.zero(ty)),
            ty => Place::Pointer(self.variable(&local.name, ty), ty),
        };
        self.span = outer;
        self.current.locals.insert(id, place.clone());
        place
    }

    fn declare(&mut self, id: LocalId, initializer: Option<ExprId>) {
        // A loop's body may be built more than once.
        self.current.objects.remove(&id);
        let Some(initializer) = initializer else { return self.declare_unset(id) };
        self.track_counter_value(id, initializer);
        let local = &self.program.locals[id];
        self.span = local.span;
        if let Some(table) = self.table_place(initializer) {
            if local.writes == 0 {
                self.current.locals.insert(id, table);
            } else {
                let place = self.local(id);
                self.copy(&place, &table);
            }
            return;
        }
        let objects = self.objects(initializer);
        if !objects.is_empty() {
            self.current.objects.insert(id, objects);
        }
        let value = self.value(initializer);
        let is_literal =
            self.program.constant(initializer).is_some_and(|it| it.iter().all(|&number| has_literal(number)));
        if local.writes == 0 && !self.is_constant(value) {
            self.name(value, &local.name);
            self.current.locals.insert(id, Place::Value(value));
        } else if is_literal && (local.writes == 0 || self.current.nesting == 0) {
            let pointer = self.initialized_variable(&local.name, local.ty, Some(value));
            self.current.locals.insert(id, Place::Pointer(pointer, local.ty));
        } else {
            let place = self.local(id);
            self.store(&place, value);
        }
        self.watch_local(id);
    }

    /// An arm whose condition is constant is dropped or ends the chain, so code that cannot run is not lowered.
    fn branches(&mut self, arms: &[(ExprId, Vec<Stmt>)], otherwise: &[Stmt]) -> bool {
        let (mut conditions, mut bodies, mut last) = (Vec::new(), Vec::new(), otherwise);
        for (condition, body) in arms {
            match self.decided(*condition) {
                Some(known) if known.is_true() => {
                    last = body;
                    break;
                }
                Some(_) => {}
                None => {
                    conditions.push(*condition);
                    bodies.push(&body[..]);
                }
            }
        }
        if conditions.is_empty() && self.must_decide() {
            return self.block_until_left(last);
        }
        bodies.push(last);
        self.chain(&conditions, &|this, arm| this.block(bodies[arm]));
        false
    }

    /// Builds the arm of the first condition that holds, or the one after the last.
    pub(super) fn chain(&mut self, conditions: &[ExprId], arm: &dyn Fn(&mut Self, usize)) {
        if conditions.len() <= MAX_NESTED_CHAIN {
            return self.nested_chain(conditions, 0, arm);
        }
        let (is_open, yes, no) = (self.variable("undecided", Type::BOOL), self.boolean(true), self.boolean(false));
        self.write(is_open, yes);
        for index in 0..=conditions.len() {
            let still_open = self.read(is_open, Type::BOOL);
            self.when(still_open, |this| {
                let Some(&condition) = conditions.get(index) else { return arm(this, index) };
                let condition = this.condition(condition);
                this.when(condition, |this| {
                    this.write(is_open, no);
                    arm(this, index);
                });
            });
        }
    }

    fn nested_chain(&mut self, conditions: &[ExprId], index: usize, arm: &dyn Fn(&mut Self, usize)) {
        let Some(&condition) = conditions.get(index) else { return arm(self, index) };
        let (condition, span) = (self.condition(condition).handle, self.span);
        let accept = self.nested(|this| arm(this, index));
        let reject = self.nested(|this| this.nested_chain(conditions, index + 1, arm));
        self.span = span;
        self.push(Statement::If { condition, accept, reject });
    }

    /// Lowers a condition. The next statement gets its span, so that errors about the branch point at the condition.
    pub(super) fn condition(&mut self, id: ExprId) -> Value {
        self.span = self.program.exprs[id].span;
        self.trace_at(self.span, Event::Visit);
        self.value(id)
    }

    /// Lowers only the cases that run. They stay inside a `switch`, which their `break` leaves.
    fn decided_switch(&mut self, selected: i64, cases: &[Case]) -> bool {
        let find = |label| cases.iter().position(|case| case.labels.contains(&label));
        let first = find(Some(selected)).or_else(|| find(None)).unwrap_or(cases.len());
        let body = self.nested(|this| _ = cases[first..].iter().any(|case| this.block_until_left(&case.body)));
        let exits = Exits::of(&body).of_switch();
        let cases = vec![SwitchCase { value: SwitchValue::Default, body, fall_through: false }];
        let selector = self.uint(0).handle;
        self.push(Statement::Switch { selector, cases });
        !exits.ends
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case]) {
        let (selector, span) = (self.condition(selector), self.span);
        self.current.nesting += 2;
        let bodies: Vec<Block> = cases.iter().map(|case| self.nested(|this| this.block(&case.body))).collect();
        self.current.nesting -= 2;
        self.span = span;
        if bodies.iter().rev().skip(1).all(|body| !Exits::of(body).ends) {
            return self.push_switch(selector, cases, bodies);
        }
        // WGSL's cases cannot fall through. One `switch` finds the first case to run, and another runs the rest.
        let (first, none) = (self.variable("first_case", Type::UINT), self.uint(cases.len() as u32));
        self.write(first, none);
        let mark = |index: usize| {
            self.nested(|this| {
                let index = this.uint(index as u32);
                this.write(first, index);
            })
        };
        let marks = (0..cases.len()).map(mark).collect();
        self.push_switch(selector, cases, marks);
        let body = self.nested(|this| {
            for (index, accept) in bodies.into_iter().enumerate() {
                let first = this.read(first, Type::UINT);
                let condition = this.with_number(BinaryOp::LessEqual, first, index as f64).handle;
                this.push(Statement::If { condition, accept, reject: Block::new() });
            }
        });
        let cases = vec![SwitchCase { value: SwitchValue::Default, body, fall_through: false }];
        self.push(Statement::Switch { selector: none.handle, cases });
    }

    fn push_switch(&mut self, selector: Value, cases: &[Case], bodies: Vec<Block>) {
        let mut arms = Vec::new();
        for (case, mut body) in cases.iter().zip(bodies) {
            for (index, &label) in case.labels.iter().enumerate() {
                let value = match (label, selector.numeric().kind()) {
                    (None, _) => SwitchValue::Default,
                    (Some(value), Kind::Uint) => SwitchValue::U32(value as u32),
                    (Some(value), _) => SwitchValue::I32(value as i32),
                };
                let fall_through = index + 1 < case.labels.len();
                arms.push(SwitchCase {
                    value,
                    body: if fall_through { Block::new() } else { std::mem::take(&mut body) },
                    fall_through,
                });
            }
        }
        if arms.iter().all(|arm| arm.value != SwitchValue::Default) {
            arms.push(SwitchCase { value: SwitchValue::Default, body: Block::new(), fall_through: false });
        }
        self.push(Statement::Switch { selector: selector.handle, cases: arms });
    }
}
