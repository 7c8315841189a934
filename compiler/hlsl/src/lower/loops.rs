//! Loops, and the guard that keeps a half-typed one from hanging the GPU.
//!
//! Each thread counts the iterations of its guarded loops, and leaves them once the count reaches the budget. A loop
//! needs no guard if it is *short*: its bounds are constant, and it runs at most [`limits::SHORT_LOOP`] iterations
//! including those of the short loops inside it. A guarded loop is charged for the short loops in its body.
//!
//! ```text
//! while (Searching)                   // Guarded. Each iteration adds 1 + 4 to the count.
//!     for (int i = 0; i < 4; i++) ..  // Short, so it has no guard.
//! ```
//!
//! With a budget of 100, the `while` is cut short after 20 iterations. The guard then sets the counter to `u32::MAX`,
//! so the thread's later guarded loops end at once, and the entry sets the loop flag for the host.
//!
//! A browser assumes that a global counter differs between threads, and would refuse a barrier that depends on it. So
//! loops that reach a barrier use a second counter, which is a local of the entry and is passed down by pointer.

use naga::{AddressSpace, Expression, Handle, Statement, StorageAccess};
use passlab_model::shader::Stage;
use passlab_model::trace::Event;

use super::Lowerer;
use crate::ir::Exits;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::Loop;
use crate::types::Type;
use crate::{LOOP_FLAG, limits};

/// Keeps a counter well below `u32::MAX`, which marks a loop that was cut short.
const MAX_BUDGET: u32 = 1 << 30;

impl Lowerer<'_> {
    pub(super) fn loop_statement(&mut self, repeated: &Loop) {
        let (outer_iterations, barriers) = (std::mem::take(&mut self.current.iterations), self.current.barriers);
        self.span = repeated.span;
        self.trace_at(repeated.span, Event::LoopStart);
        let outer_turn = self.start_counting_turns();
        let mut body = self.nested(|this| {
            if let Some(condition) = repeated.condition
                && !repeated.tests_last
            {
                let condition = this.condition(condition);
                let is_over = this.unary(UnaryOp::Not, condition);
                this.when(is_over, |this| this.push(Statement::Break));
            }
        });
        let mut rest = self.nested(|this| {
            this.trace_at(repeated.span, Event::Turn);
            this.loop_body(repeated);
        });
        let mut break_if = None;
        let continuing = self.nested(|this| {
            this.values(repeated.step.as_slice());
            this.count_turn();
            if let Some(condition) = repeated.condition
                && repeated.tests_last
            {
                let condition = this.condition(condition);
                break_if = Some(this.unary(UnaryOp::Not, condition).handle);
            }
        });
        (self.span, self.current.turn) = (repeated.span, outer_turn);
        let weight = self.current.iterations.saturating_add(1);
        let total = repeated
            .turns
            .map(|iterations| iterations.saturating_mul(weight))
            .filter(|&total| total <= limits::SHORT_LOOP);
        self.current.iterations = outer_iterations.saturating_add(total.unwrap_or(0));
        if let Some(budget) = self.budget()
            && total.is_none()
        {
            let counter = self.counter(self.current.barriers > barriers);
            body.extend_block(self.nested(|this| this.guard(counter, weight.min(budget + 1), budget)));
        }
        body.append(&mut rest);
        let exits = Exits::of(&body);
        if !exits.breaks && !exits.returns && break_if.is_none() {
            // WGSL refuses a loop that has no way out.
            break_if = Some(self.boolean(false).handle);
        }
        self.has_loops = true;
        self.push(Statement::Loop { body, continuing, break_if });
        self.trace_at(repeated.span, Event::LoopEnd);
    }

    fn budget(&self) -> Option<u32> {
        self.options.loop_budget.map(|budget| budget.min(MAX_BUDGET))
    }

    fn thread_iterations(&mut self) -> Handle<Expression> {
        let iterations = self.globals.iterations.unwrap_or_else(|| self.new_private("loop_turns", Type::UINT));
        self.globals.iterations = Some(iterations);
        self.global_pointer(iterations)
    }

    pub(super) fn group_iterations(&mut self) -> Handle<Expression> {
        let pointer = self.current.group_iterations.unwrap_or_else(|| match self.current.is_entry {
            true => self.variable("group_turns", Type::UINT),
            false => self.pointer_argument("group_turns", Type::UINT),
        });
        *self.current.group_iterations.insert(pointer)
    }

    fn counter(&mut self, reaches_barrier: bool) -> Handle<Expression> {
        if reaches_barrier {
            self.group_iterations()
        } else if self.requirements.separate_counters {
            self.variable("own_turns", Type::UINT)
        } else {
            self.thread_iterations()
        }
    }

    /// Leaves the loop if the budget is spent, and otherwise adds `weight` to the counter.
    fn guard(&mut self, counter: Handle<Expression>, weight: u32, budget: u32) {
        let iterations = self.read(counter, Type::UINT);
        let is_spent = self.with_number(BinaryOp::GreaterEqual, iterations, budget.into());
        self.when(is_spent, |this| {
            let (shared, spent) = (this.thread_iterations(), this.uint(u32::MAX));
            this.write(shared, spent);
            this.push(Statement::Break);
        });
        let iterations = self.read(counter, Type::UINT);
        let more = self.with_number(BinaryOp::Add, iterations, weight.into());
        self.write(counter, more);
    }

    /// Sets the host's flag at the end of the entry if a loop was cut short. A vertex shader cannot write to storage,
    /// so it sets none.
    pub(super) fn raise_loop_flag(&mut self) {
        if self.globals.iterations.is_none() || self.options.host.is_none() || self.stage == Stage::Vertex {
            return;
        }
        let (ty, access) = (self.ir_type(Type::UINT), StorageAccess::LOAD | StorageAccess::STORE);
        let flag = self.new_global(LOOP_FLAG, AddressSpace::Storage { access }, ty);
        self.resources.loop_flag = Some(flag);
        let counter = self.thread_iterations();
        let iterations = self.read(counter, Type::UINT);
        let was_cut = self.with_number(BinaryOp::Equal, iterations, u32::MAX.into());
        self.when(was_cut, |this| {
            let (pointer, one) = (this.global_pointer(flag), this.uint(1));
            this.write(pointer, one);
        });
    }
}
