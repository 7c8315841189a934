//! Binds a `param`. It is a constant, or `source * a + b`, where the source is a uniform or the pipeline's weight.

use passlab_model::pipeline::{Param, ParamSource};
use passlab_model::source::Span;

use super::Binder;
use super::fold::{Folded, fits_float};
use super::variables::Type;
use crate::codes;
use crate::syntax::{BinaryOp, Expr, ExprKind, Scalar, Setting, UnaryOp};
use crate::words::WEIGHT;

/// `source * multiplier + offset`.
#[derive(Clone, Copy)]
struct Linear<'e> {
    source: &'e str,
    multiplier: f64,
    offset: f64,
}

impl Linear<'_> {
    fn map(self, apply: impl Fn(f64) -> f64) -> Self {
        Self { multiplier: apply(self.multiplier), offset: apply(self.offset), ..self }
    }

    fn plus(self, constant: f64) -> Self {
        Self { offset: self.offset + constant, ..self }
    }

    fn negated(self) -> Self {
        self.map(|part| 0.0 - part)
    }
}

/// Collects the variables that an expression reads. The names of called functions are left out.
fn names<'e>(expr: &'e Expr, found: &mut Vec<(&'e str, Span)>) {
    match &expr.kind {
        ExprKind::Name(name) => found.push((name, expr.span)),
        ExprKind::Call { arguments, .. } => arguments.iter().for_each(|argument| names(&argument.value, found)),
        _ => expr.children().into_iter().for_each(|child| names(child, found)),
    }
}

impl Binder<'_> {
    pub(super) fn param(&mut self, setting: &Setting, span: Span) -> Option<Param> {
        let value = &setting.value;
        self.all_declared(value).then_some(())?;
        let source = if self.has_source(value) {
            self.scaled_source(value)?
        } else {
            match self.fold(value)? {
                Folded::Known(number) => ParamSource::Constant(number.value()),
                Folded::Unknown(why) => return self.not_linear(value, &why),
            }
        };
        Some(Param { name: setting.key.text.clone(), source, span })
    }

    fn all_declared(&mut self, expr: &Expr) -> bool {
        let mut used = Vec::new();
        names(expr, &mut used);
        used.retain(|(name, _)| *name != WEIGHT && self.variable(name).is_none_or(|variable| variable.ty.is_none()));
        for &(name, span) in &used {
            if self.variable(name).is_none() && !self.gaps.may_hide(name) {
                let unknown =
                    self.at(codes::UNKNOWN_PARAMETER, span, format!("there is no uniform or constant called `{name}`"));
                self.report(match self.is_buffer(name) {
                    true => unknown.with_help(format!("`{name}` is a buffer: a pass takes it with `read`")),
                    false => self.with_name_suggestion(unknown, name, self.variable_names().chain([WEIGHT])),
                });
            }
        }
        used.is_empty()
    }

    fn has_source(&self, expr: &Expr) -> bool {
        let mut used = Vec::new();
        names(expr, &mut used);
        used.iter().any(|(name, _)| *name == WEIGHT || self.variable(name).is_some_and(|variable| variable.is_uniform))
    }

    fn not_linear<T>(&mut self, expr: &Expr, why: &str) -> Option<T> {
        let refused =
            self.at(codes::PARAM_NOT_LINEAR, expr.bare().span, format!("a `param` cannot compute this: {why}"));
        self.report(refused.with_help("a `param` is a constant, or `Uniform * a + b`; do the rest in the shader"));
        None
    }

    fn scaled_source(&mut self, value: &Expr) -> Option<ParamSource> {
        let Linear { source, multiplier, offset } = self.linear(value)?;
        if !(fits_float(multiplier) && fits_float(offset)) {
            return self.not_linear(value, "its factors are too large for a float");
        }
        let Some(variable) = self.variable(source) else { return Some(ParamSource::Weight { multiplier, offset }) };
        if matches!(variable.ty, Some(Type::Texture | Type::Numeric(Scalar::Bool, _)))
            && (multiplier, offset) != (1.0, 0.0)
        {
            return self.fail(
                codes::BAD_PARAM_OPERAND,
                value.span,
                format!("`{source}` is no number, so it can only be passed as it is"),
            );
        }
        Some(ParamSource::Parameter { name: source.to_owned(), multiplier, offset })
    }

    /// Reduces an expression that contains a source to the form `source * multiplier + offset`.
    fn linear<'e>(&mut self, expr: &'e Expr) -> Option<Linear<'e>> {
        match &expr.bare().kind {
            ExprKind::Name(source) => Some(Linear { source, multiplier: 1.0, offset: 0.0 }),
            ExprKind::Unary { op: UnaryOp::Plus, operand } => self.linear(operand),
            ExprKind::Unary { op: UnaryOp::Negate, operand } => self.linear(operand).map(Linear::negated),
            ExprKind::Binary { op, left, right } => self.linear_binary(expr, *op, left, right),
            _ => self.not_linear(expr, "a uniform can only be scaled and offset"),
        }
    }

    fn linear_binary<'e>(&mut self, whole: &Expr, op: BinaryOp, left: &'e Expr, right: &'e Expr) -> Option<Linear<'e>> {
        let is_left = self.has_source(left);
        if is_left && self.has_source(right) {
            return self.not_linear(whole, "both sides can change at run time");
        }
        let (varying, fixed) = if is_left { (left, right) } else { (right, left) };
        let constant = match self.fold(fixed)? {
            Folded::Known(number) if number.width == 1 => number.lanes[0],
            _ => {
                return self.fail(
                    codes::BAD_PARAM_OPERAND,
                    fixed.span,
                    "a uniform can only be scaled or offset by one constant number",
                );
            }
        };
        let form = self.linear(varying)?;
        match op {
            BinaryOp::Add => Some(form.plus(constant)),
            BinaryOp::Subtract if is_left => Some(form.plus(-constant)),
            BinaryOp::Subtract => Some(form.negated().plus(constant)),
            BinaryOp::Multiply => Some(form.map(|part| part * constant)),
            BinaryOp::Divide if !is_left => self.not_linear(whole, "it divides by a uniform"),
            BinaryOp::Divide if constant == 0.0 => self.not_linear(whole, "it divides by zero"),
            BinaryOp::Divide => Some(form.map(|part| part / constant)),
            _ => self.not_linear(whole, &format!("`{}` is neither a scale nor an offset", op.spelling())),
        }
    }
}
