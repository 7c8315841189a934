//! The suspects for a NaN and for a loop that was cut short. Most code has several, so only a sole one is blamed.

use passlab_hlsl::syntax::TokenSpan;
use passlab_hlsl::syntax::ast::{BinaryOp, Expr, ExprId, ExprKind, StmtKind};

use super::{Suspect, Suspects};
use crate::editor::findings::flow::holds;

/// Functions whose result is not negative, or is held in range on purpose.
const GUARDS: [&str; 7] = ["saturate", "abs", "max", "clamp", "length", "exp", "exp2"];

fn sole<T>(mut candidates: impl Iterator<Item = T>) -> Option<T> {
    candidates.next().filter(|_| candidates.next().is_none())
}

impl Suspects<'_> {
    pub fn not_a_number(&self) -> Option<Suspect> {
        let (span, cause) = sole(self.flow.expressions.iter().filter_map(|it| Some((it.span, self.nan_cause(it)?))))?;
        Some(self.at(span, format!("the likeliest cause is {cause}")))
    }

    fn nan_cause(&self, expression: &Expr) -> Option<String> {
        match &expression.kind {
            ExprKind::Call { callee, arguments } => {
                let (name, &first) = (&self.flow.parsed.names[callee.name.symbol], arguments.first()?);
                let (input, guard) = match name {
                    "normalize" => ("a zero vector", "V * rsqrt(max(dot(V, V), 1e-8))".to_owned()),
                    _ if self.is_literal(first) || self.calls(first, &GUARDS) => return None,
                    "pow" => ("a negative number", "pow(max(X, 0), Y)".to_owned()),
                    "sqrt" => ("a negative number", "sqrt(max(X, 0))".to_owned()),
                    "rsqrt" | "log" | "log2" | "log10" => ("0 or less", format!("{name}(max(X, 1e-8))")),
                    "asin" | "acos" => ("a number outside -1 to 1", format!("{name}(clamp(X, -1, 1))")),
                    _ => return None,
                };
                Some(format!("this `{name}` of {input}: write `{guard}`"))
            }
            &ExprKind::Binary { op: BinaryOp::Divide, right: divisor, .. }
            | &ExprKind::Assign { op: Some(BinaryOp::Divide), value: divisor, .. } => {
                let is_safe = self.is_literal(divisor) || self.calls(divisor, &["max"]);
                (!is_safe).then(|| "0 / 0 here: keep the divisor from 0, as with `max(X, 1e-8)`".to_owned())
            }
            _ => None,
        }
    }

    pub(super) fn is_literal(&self, expression: ExprId) -> bool {
        matches!(self.flow.parsed.ast[expression].kind, ExprKind::Int { .. } | ExprKind::Float { .. })
    }

    /// The only loop, or the only one that is not a `for` up to a plain number.
    pub fn long_loop(&self) -> Option<Suspect> {
        let ast = &self.flow.parsed.ast;
        let is_bounded =
            |test: ExprId| matches!(ast[test].kind, ExprKind::Binary { right, .. } if self.is_literal(right));
        let loops = ast.stmts().filter_map(|statement| match statement.kind {
            StmtKind::For { condition, .. } => Some((statement.span, condition.is_some_and(is_bounded))),
            StmtKind::While { .. } | StmtKind::DoWhile { .. } => Some((statement.span, false)),
            _ => None,
        });
        let is_reached = |span| self.flow.expressions.iter().any(|it| holds(span, it.span));
        let loops: Vec<_> = loops.filter(|&(span, _)| is_reached(span)).collect();
        let &(span, _) = sole(loops.iter()).or_else(|| sole(loops.iter().filter(|(_, is_bounded)| !is_bounded)))?;
        let keyword = TokenSpan { end: span.start + 1, ..span };
        Some(Suspect { location: self.flow.parsed.map.location(keyword), help: None })
    }
}
