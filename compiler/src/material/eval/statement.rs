//! Statements: blocks, branches and loops.

use passlab_dsp::syntax::{Expr, Statement, StatementKind};
use passlab_model::source::Span;
use passlab_model::trace::Event;

use super::{Access, Evaluator, Mode, Type, Value};
use crate::material::graph::{Term, math};
use crate::material::{codes, custom, limits};

/// Where control goes after a statement. In [`Mode::Check`] it always goes to the next one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

struct Loop<'a> {
    condition: Option<&'a Expr>,
    step: Option<&'a Expr>,
    body: &'a Statement,
    tests_first: bool,
    /// Where an error about the whole loop is reported.
    head: Span,
}

impl<'a> Evaluator<'a> {
    pub(super) fn statements(&mut self, statements: &'a [Statement]) -> Flow {
        let mut flows = statements.iter().map(|statement| self.statement(statement));
        flows.find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next)
    }

    /// Calls `evaluate` in a new scope, and then drops the locals that it declared.
    fn scoped(&mut self, span: Span, evaluate: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        let outer = self.frame.locals.len();
        let outer_end = self.frame.block_end.replace(span.end);
        let flow = evaluate(self);
        self.frame.block_end = outer_end;
        self.frame.values.truncate(outer);
        for local in self.frame.locals.drain(outer..).rev() {
            match local.hides {
                Some(hidden) => self.frame.names.insert(local.name, hidden),
                None => self.frame.names.remove(local.name),
            };
        }
        flow
    }

    fn nested(&mut self, statement: &'a Statement) -> Flow {
        self.scoped(statement.span, &mut |this| this.statement(statement))
    }

    fn statement(&mut self, statement: &'a Statement) -> Flow {
        let span = statement.span;
        if !self.enter(span) {
            return Flow::Return;
        }
        if matches!(
            statement.kind,
            StatementKind::If { .. } | StatementKind::Return(None) | StatementKind::Break | StatementKind::Continue
        ) {
            self.log(span, || Event::Visit);
        }
        let flow = match &statement.kind {
            StatementKind::Block(block) => self.scoped(span, &mut |this| this.statements(&block.statements)),
            StatementKind::If { condition, then, otherwise } => {
                self.if_statement(condition, [Some(then), otherwise.as_deref()])
            }
            StatementKind::For { init, condition, step, body } => self.scoped(span, &mut |this| {
                if let Some(init) = init {
                    this.statement(init);
                }
                let head = condition.as_ref().map_or(span, |condition| condition.span);
                this.repeat(&Loop { condition: condition.as_ref(), step: step.as_ref(), body, tests_first: true, head })
            }),
            StatementKind::While { condition, body } | StatementKind::DoWhile { body, condition } => {
                let tests_first = matches!(statement.kind, StatementKind::While { .. });
                self.repeat(&Loop { condition: Some(condition), step: None, body, tests_first, head: condition.span })
            }
            StatementKind::Return(value) => self.return_statement(value.as_ref(), span),
            StatementKind::Break => self.jump(Flow::Break, "break", span),
            StatementKind::Continue => self.jump(Flow::Continue, "continue", span),
            simple => {
                self.simple_statement(simple, span);
                Flow::Next
            }
        };
        self.leave();
        flow
    }

    fn simple_statement(&mut self, kind: &'a StatementKind, span: Span) {
        match kind {
            StatementKind::Variables(variables) => self.declare_locals(variables),
            StatementKind::Expr(expr) => drop(self.operand(expr)),
            StatementKind::Discard => self.add(custom::discard(self.frame.file, span)),
            StatementKind::Broken(names) => {
                for name in names {
                    if !self.frame.names.contains_key(name.text.as_str()) {
                        self.frame.push(&name.text, name.span, Type::Unknown, Access::Writable, Value::Unknown);
                    }
                }
            }
            _ => {}
        }
    }

    fn if_statement(&mut self, condition: &'a Expr, arms: [Option<&'a Statement>; 2]) -> Flow {
        let mut run = |this: &mut Self, arm: usize| arms[arm].map_or(Flow::Next, |arm| this.nested(arm));
        match (self.condition(condition), self.mode) {
            (_, Mode::Check) => {
                run(self, 0);
                run(self, 1)
            }
            (None, Mode::Run) => {
                self.halted = true;
                Flow::Return
            }
            (Some(test), Mode::Run) => match test.constant() {
                Some(constant) => run(self, usize::from(constant.x == 0.0)),
                None => self.branch(test, condition.span, &mut run),
            },
        }
    }

    /// Runs arm 0 and arm 1 from the same state, and selects between the states that they leave.
    pub(super) fn branch(&mut self, test: Term<'a>, span: Span, arm: &mut dyn FnMut(&mut Self, usize) -> Flow) -> Flow {
        self.log_computed(span, &[Value::float(test)]);
        let before = self.frame.values.clone();
        self.steps += before.len() / 8;
        self.frame.conditions.push(test);
        let first = arm(self, 0);
        self.frame.conditions.pop();
        let after_first = std::mem::replace(&mut self.frame.values, before);
        self.frame.conditions.push(test.map(&math::NOT));
        let second = arm(self, 1);
        self.frame.conditions.pop();
        match (first, second) {
            (Flow::Return, Flow::Return) => return Flow::Return,
            (Flow::Return, _) => {}
            (_, Flow::Return) => self.frame.values = after_first,
            _ => {
                let (after_second, at) = (std::mem::take(&mut self.frame.values), self.at(span));
                self.frame.values =
                    after_first.iter().zip(&after_second).map(|(a, b)| self.merge(test, a, b, &at)).collect();
            }
        }
        Flow::Next
    }

    fn jump(&mut self, flow: Flow, word: &str, span: Span) -> Flow {
        match self.frame.loops.last() {
            None => drop(self.fail(codes::CONDITIONAL_JUMP, span, format!("there is no loop to `{word}`"))),
            Some(_) if self.mode == Mode::Check => {}
            Some(&conditions) if conditions == self.frame.conditions.len() => return flow,
            Some(_) => {
                let message = format!("a loop is unrolled, so `{word}` cannot depend on a run-time condition");
                self.halt(
                    codes::CONDITIONAL_JUMP.at(self.at(span), message).with_help("a `@custom` function has real loops"),
                );
            }
        }
        Flow::Next
    }

    fn repeat(&mut self, source: &Loop<'a>) -> Flow {
        self.frame.loops.push(self.frame.conditions.len());
        let flow = match self.mode {
            Mode::Run => {
                // A `return` in the loop changes the condition, but the loop must still end where it started.
                let condition = self.reached_if();
                self.log_if(condition, source.head, Some(Event::LoopStart), Vec::new());
                let flow = self.unroll(source);
                self.log_if(condition, source.head, Some(Event::LoopEnd), Vec::new());
                flow
            }
            Mode::Check => {
                if let Some(condition) = source.condition {
                    self.condition(condition);
                }
                self.iteration(source)
            }
        };
        self.frame.loops.pop();
        if flow == Flow::Return { flow } else { Flow::Next }
    }

    fn iteration(&mut self, source: &Loop<'a>) -> Flow {
        let flow = self.nested(source.body);
        if let (Flow::Next | Flow::Continue, Some(step)) = (flow, source.step) {
            self.operand(step);
        }
        flow
    }

    fn unroll(&mut self, source: &Loop<'a>) -> Flow {
        let mut iterations = 0;
        let message = loop {
            if let Some(condition) = source.condition
                && (source.tests_first || iterations > 0)
            {
                let Some(test) = self.condition(condition) else { return Flow::Next };
                match test.constant() {
                    Some(constant) if constant.x == 0.0 => return Flow::Next,
                    Some(_) => {}
                    None => break "a loop is unrolled, so its count must be known while compiling".to_owned(),
                }
            }
            if iterations == limits::LOOP_ITERATIONS {
                break format!("a loop is unrolled, and may take at most {} turns", limits::LOOP_ITERATIONS);
            }
            iterations += 1;
            self.log(source.head, || Event::Turn);
            if let flow @ (Flow::Break | Flow::Return) = self.iteration(source) {
                return flow;
            }
        };
        self.halt(
            codes::NOT_UNROLLABLE.at(self.at(source.head), message).with_help("a `@custom` function has real loops"),
        );
        Flow::Return
    }
}
