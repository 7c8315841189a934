//! Statements.

use super::scopes::ScopeKind;
use super::{Checker, Context};
use crate::syntax::TokenSpan;
use crate::syntax::ast::{self, StmtId, StmtKind};
use crate::tree::{Block, ExprId, Loop, Stmt};
use crate::types::Type;

impl<'a> Checker<'a> {
    pub(super) fn statement(&mut self, id: StmtId, block: &mut Block) {
        let statement = &self.ast[id];
        let (span, scope) = (statement.span, self.cx.scope);
        if self.is_traced && matches!(statement.kind, StmtKind::Break | StmtKind::Continue | StmtKind::Return(None)) {
            block.push(Stmt::Visit(span));
        }
        match &statement.kind {
            StmtKind::Empty | StmtKind::Error => {}
            StmtKind::Block(inner) => {
                self.in_block(span, |this| inner.iter().for_each(|&id| this.statement(id, block)))
            }
            StmtKind::Declaration(items) => items.iter().for_each(|item| self.item(item, Some(block))),
            StmtKind::Expr(expr) => block.push(Stmt::Expr(self.expr(*expr))),
            StmtKind::If { arms, otherwise } => {
                let was_skipped = self.cx.is_skipped;
                let arms = arms.iter().map(|&(condition, body)| self.arm(condition, body)).collect();
                block.push(Stmt::If { arms, otherwise: otherwise.map_or_else(Vec::new, |body| self.branch(body)) });
                self.cx.is_skipped = was_skipped;
            }
            &StmtKind::For { init, condition, step, body } => self.in_block(span, |this| {
                let start = block.len();
                if let Some(init) = init {
                    this.statement(init, block);
                    this.note_loop_variables(init, scope);
                }
                let repeated = this.repetition(Some(&block[start..]), condition, step, body, span);
                block.push(Stmt::Loop(repeated));
            }),
            &StmtKind::While { condition, body } => {
                block.push(Stmt::Loop(self.repetition(Some(&[]), Some(condition), None, body, span)));
            }
            &StmtKind::DoWhile { body, condition } => {
                block.push(Stmt::Loop(self.repetition(None, Some(condition), None, body, span)));
            }
            StmtKind::Switch { selector, cases } => self.switch(*selector, cases, span, block),
            StmtKind::Labelled { labels, body } => {
                self.nested_labels(labels, block);
                self.statement(*body, block);
            }
            StmtKind::Break if self.cx.in_loop || self.cx.in_switch => block.push(Stmt::Break),
            StmtKind::Break => self.error(span, "`break` is outside any loop or `switch`"),
            StmtKind::Continue if self.cx.in_loop => block.push(Stmt::Continue),
            StmtKind::Continue => self.error(span, "`continue` is outside any loop"),
            StmtKind::Discard => block.push(Stmt::Discard(span)),
            StmtKind::Return(value) => self.return_statement(*value, span, block),
        }
    }

    fn in_block<T>(&mut self, span: TokenSpan, check: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.scopes.open(self.cx.scope, ScopeKind::Block(span));
        self.in_scope(scope, check)
    }

    /// After an arm that is always taken, the code counts as skipped until the caller says otherwise.
    fn arm(&mut self, condition: ast::ExprId, body: StmtId) -> (ExprId, Block) {
        let condition = self.condition(condition);
        let truth = self.known_truth(condition);
        let body = self.skipped_if(truth == Some(false), |this| this.branch(body));
        self.cx.is_skipped |= truth == Some(true);
        (condition, body)
    }

    /// The body of an `if` or a loop, which is a scope even without braces.
    fn branch(&mut self, id: StmtId) -> Block {
        let mut block = Vec::new();
        match self.ast[id].kind {
            StmtKind::Declaration(_) | StmtKind::For { .. } | StmtKind::Labelled { .. } => {
                self.in_block(self.ast[id].span, |this| this.statement(id, &mut block))
            }
            _ => self.statement(id, &mut block),
        }
        block
    }

    fn condition(&mut self, id: ast::ExprId) -> ExprId {
        let condition = self.expr(id);
        match self.ty(condition).numeric() {
            Some(numeric) if numeric.count() > 1 => {
                let message = format!("a condition is one value, and this is a `{numeric}`");
                let span = self.span(condition);
                let error = self.diagnostic(span, message).with_help("put it in `any(...)` or `all(...)`");
                // Two vectors are equal if all of their components are.
                let reduction = match self.ast[id].kind {
                    ast::ExprKind::Binary { op: ast::BinaryOp::Equal, .. } => Some("all"),
                    ast::ExprKind::Binary { op: ast::BinaryOp::NotEqual, .. } => Some("any"),
                    _ => None,
                };
                self.report(match reduction.zip(self.map.written(span)) {
                    Some((function, text)) => error.with_replacement(&format!("{function}({text})")),
                    None => error,
                });
                self.failed(span)
            }
            _ => self.coerce(condition, Type::BOOL),
        }
    }

    /// `init` is `None` for a `do` loop.
    fn repetition(
        &mut self,
        init: Option<&[Stmt]>,
        condition: Option<ast::ExprId>,
        step: Option<ast::ExprId>,
        body: StmtId,
        span: TokenSpan,
    ) -> Loop {
        let counters = self.counters(init.unwrap_or_default());
        let tests_last = init.is_none();
        let condition = condition.map(|condition| self.condition(condition));
        let step = step.map(|step| self.expr(step));
        let is_skipped =
            self.cx.is_skipped || (!tests_last && condition.and_then(|it| self.known_truth(it)) == Some(false));
        let body = self
            .within(Context { in_loop: true, takes_labels: false, is_skipped, ..self.cx }, |this| this.branch(body));
        let bound = condition.and_then(|condition| self.loop_bound(&counters, condition, step));
        let turns = bound.as_ref().map(|bound| bound.turns);
        Loop { condition, tests_last, step, body, turns, counter: bound.and_then(|it| it.counter), span }
    }

    fn return_statement(&mut self, value: Option<ast::ExprId>, span: TokenSpan, block: &mut Block) {
        let result = self.cx.function.map_or(Type::Error, |function| self.program.functions[function].result);
        let value = match (value.map(|value| self.expr(value)), result) {
            (None, Type::Void | Type::Error) => None,
            (None, _) => Some(self.fail(span, format!("this function must return a `{}`", self.type_name(result)))),
            (Some(value), Type::Void) if self.ty(value) == Type::Void => {
                block.push(Stmt::Expr(value));
                None
            }
            (Some(value), Type::Void) if self.ty(value) != Type::Error => {
                Some(self.fail(self.span(value), "this function is `void`, so it cannot return a value"))
            }
            (Some(value), _) => Some(self.coerce(value, result)),
        };
        block.push(Stmt::Return(value));
    }
}
