//! `switch` and its labels.
//!
//! WGSL cannot jump to a label inside a block or an `if`. Such labels are numbered from 1 and moved up to the case that
//! holds them. A first `switch` sets `entry` to the number of the one taken, or 0, and what stands before it is skipped.

use rustc_hash::FxHashSet;

use super::scopes::ScopeKind;
use super::{Checker, Context};
use crate::constant::Number;
use crate::ir::Exits;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{self, BinaryOp};
use crate::tree::{Block, Case, ExprId, ExprKind, LocalId, Stmt};
use crate::types::{Scalar, Type};
use crate::{codes, limits};

/// The labels of one `switch` so far. `None` is `default`.
struct Labels {
    scalar: Scalar,
    seen: FxHashSet<Option<i64>>,
    direct: Vec<Option<i64>>,
    nested: Vec<Option<i64>>,
    /// The selector, if it is a constant and no label is nested.
    chosen: Option<i64>,
    /// Control can fall out of the case before.
    falls_through: bool,
    entry: LocalId,
    span: TokenSpan,
}

impl Checker<'_> {
    pub(super) fn switch(&mut self, selector: ast::ExprId, cases: &[ast::Case], span: TokenSpan, block: &mut Block) {
        let Some(function) = self.cx.function else { return };
        let selector = self.expr(selector);
        let (ty, scalar) = (self.ty(selector), self.selector_scalar(selector));
        let entry = self.new_local(function, "entry", span, Type::UINT, false);
        let is_plain = |it: &ast::Stmt| !matches!(it.kind, ast::StmtKind::Labelled { .. });
        let chosen = self.program.number(selector).filter(|_| self.ast.stmts().all(is_plain));
        let chosen = chosen.map(|number| number.to(scalar).integer());
        let (seen, direct, nested) = Default::default();
        let mut labels = Labels { scalar, seen, direct, nested, chosen, falls_through: false, entry, span };
        let scope = self.scopes.open(self.cx.scope, ScopeKind::Block(span));
        let cases = self.within(Context { scope, in_switch: true, takes_labels: true, ..self.cx }, |this| {
            cases.iter().map(|case| this.case(case, &mut labels)).filter(|case| !case.labels.is_empty()).collect()
        });
        if labels.nested.is_empty() {
            return block.push(Stmt::Switch { selector: self.convert(selector, Type::scalar(scalar)), cases });
        }
        let kept = self.new_local(function, "selector", span, ty, false);
        let zero = self.label_number(0, span);
        block.extend([Stmt::Declare(kept, Some(selector)), Stmt::Declare(entry, Some(zero))]);
        for cases in [self.entry_cases(&labels), cases] {
            let kept = self.add(ExprKind::Local(kept), ty, self.span(selector));
            block.push(Stmt::Switch { selector: self.convert(kept, Type::scalar(scalar)), cases });
        }
    }

    fn selector_scalar(&mut self, selector: ExprId) -> Scalar {
        let ty = self.ty(selector);
        let integer = |scalar: Scalar| if scalar.is_integer() { scalar } else { Scalar::Int };
        let scalar = ty.numeric().filter(|it| it.count() == 1).map(|it| integer(it.scalar));
        if scalar.is_none() && ty != Type::Error {
            let message = format!("`switch` needs one number, and this is a `{}`", self.type_name(ty));
            self.error(self.span(selector), message);
        }
        scalar.map_or(Scalar::Int, |scalar| scalar.kind().into())
    }

    fn case(&mut self, case: &ast::Case, labels: &mut Labels) -> Case {
        let mut own = Vec::new();
        for label in &case.labels {
            own.extend(self.label_value(label).map(|value| self.add_label(value, label.span, labels)));
        }
        labels.direct.extend(&own);
        let is_chosen = labels.chosen.is_none() || own.contains(&labels.chosen) || own.contains(&None);
        let is_skipped = !is_chosen && !labels.falls_through;
        let mut body = Vec::new();
        let mut is_reached = !case.labels.is_empty();
        for &statement in &case.body {
            let start = body.len();
            self.skipped_if(is_skipped, |this| this.statement(statement, &mut body));
            is_reached = is_reached || body[start..].iter().any(holds_label);
            if !is_reached && matches!(body.get(start), Some(first) if !matches!(first, Stmt::Declare(_, None))) {
                let message = "this never runs, as it stands before the first `case`".to_owned();
                self.warn(codes::IGNORED_SYNTAX, self.ast[statement].span, message, "move it above the `switch`");
            }
            if let ast::StmtKind::Declaration(_) = self.ast[statement].kind {
                self.keep_in_memory(&body[start..]);
            }
        }
        let earlier = labels.nested.len();
        self.guard(&mut body, labels);
        labels.falls_through = labels.chosen.is_some() && !is_skipped && self.can_end(&body, Exits::END);
        own.extend(&labels.nested[earlier..]);
        Case { labels: own, body }
    }

    pub(super) fn nested_labels(&mut self, labels: &[ast::CaseLabel], block: &mut Block) {
        for label in labels {
            match self.label_value(label) {
                Some(value) if self.cx.takes_labels => block.push(Stmt::Label(value, label.span)),
                _ if self.cx.takes_labels => {}
                _ if self.cx.in_switch => self.error(label.span, "a `switch` cannot jump into a loop"),
                _ => self.error(label.span, "this label is outside any `switch`"),
            }
        }
    }

    /// Returns `None` after an error.
    fn label_value(&mut self, label: &ast::CaseLabel) -> Option<Option<i64>> {
        label.value.map_or(Some(None), |value| self.constant_integer(value, "a `case`").map(Some))
    }

    /// Gives the label's value in the selector's type.
    fn add_label(&mut self, value: Option<i64>, span: TokenSpan, labels: &mut Labels) -> Option<i64> {
        let value = value.map(|value| Number::Integer(value).to(labels.scalar).integer());
        if !labels.seen.insert(value) {
            self.error(span, "this `switch` already has this case");
        }
        self.check_limit(limits::CASES, labels.seen.len(), "cases", span);
        value
    }

    /// Code after a later label can see these variables, so they need memory of their own.
    fn keep_in_memory(&mut self, statements: &[Stmt]) {
        for statement in statements {
            if let Stmt::Declare(local, _) = statement {
                self.program.locals[*local].writes += 1;
            }
        }
    }

    /// Takes the labels out of the block, and makes each statement before one depend on `entry`.
    fn guard(&mut self, block: &mut Block, labels: &mut Labels) {
        let Some(last) = block.iter().rposition(holds_label) else { return };
        self.keep_in_memory(&block[..last]);
        let mut statements = std::mem::take(block).into_iter();
        let mut run = Vec::new();
        for statement in statements.by_ref().take(last + 1) {
            let is_target = holds_label(&statement);
            if is_target && !run.is_empty() {
                let arms = vec![(self.has_entered(labels), std::mem::take(&mut run))];
                block.push(Stmt::If { arms, otherwise: Vec::new() });
            }
            match statement {
                Stmt::Label(value, span) => {
                    let value = self.add_label(value, span, labels);
                    labels.nested.push(value);
                }
                Stmt::If { arms, otherwise } if is_target => {
                    run.push(self.entered_if(arms, otherwise, labels));
                }
                other => run.push(other),
            }
        }
        block.extend(run.into_iter().chain(statements));
    }

    /// A jump to a label in it picks that label's arm, and tests no condition.
    fn entered_if(&mut self, mut arms: Vec<(ExprId, Block)>, mut otherwise: Block, labels: &mut Labels) -> Stmt {
        let earlier = labels.nested.len();
        for (condition, body) in &mut arms {
            self.guard(body, labels);
            let kind = ExprKind::Conditional {
                condition: self.entry_is_at_most(earlier, labels),
                then: *condition,
                otherwise: self.has_entered(labels),
            };
            *condition = self.add(kind, Type::BOOL, labels.span);
        }
        self.guard(&mut otherwise, labels);
        Stmt::If { arms, otherwise }
    }

    fn has_entered(&mut self, labels: &Labels) -> ExprId {
        self.entry_is_at_most(labels.nested.len(), labels)
    }

    fn entry_is_at_most(&mut self, number: usize, labels: &Labels) -> ExprId {
        let left = self.add(ExprKind::Local(labels.entry), Type::UINT, labels.span);
        let right = self.label_number(number, labels.span);
        self.add(ExprKind::Binary { op: BinaryOp::LessEqual, left, right }, Type::BOOL, labels.span)
    }

    fn label_number(&mut self, number: usize, span: TokenSpan) -> ExprId {
        self.literal(Number::Integer(number as i64), Type::UINT, span)
    }

    /// The cases that set `entry`.
    fn entry_cases(&mut self, labels: &Labels) -> Vec<Case> {
        let mut cases = Vec::new();
        for (at, &label) in labels.nested.iter().enumerate() {
            let target = self.add(ExprKind::Local(labels.entry), Type::UINT, labels.span);
            let value = self.label_number(at + 1, labels.span);
            let set = self.add(ExprKind::Assign { target, value }, Type::UINT, labels.span);
            self.program.locals[labels.entry].writes += 1;
            cases.push(Case { labels: vec![label], body: vec![Stmt::Expr(set), Stmt::Break] });
        }
        // A nested `default` must not take the values of the other labels.
        if labels.nested.contains(&None) && !labels.direct.is_empty() {
            cases.push(Case { labels: labels.direct.clone(), body: vec![Stmt::Break] });
        }
        cases
    }
}

fn holds_label(statement: &Stmt) -> bool {
    match statement {
        Stmt::Label(..) => true,
        Stmt::If { arms, otherwise } => arms.iter().flat_map(|(_, body)| body).chain(otherwise).any(holds_label),
        _ => false,
    }
}
