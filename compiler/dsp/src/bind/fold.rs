//! Evaluates constant expressions. As in a material, a conversion changes a number's type and never its value.

use std::cmp::Ordering;

use passlab_model::pipeline::Value;
use passlab_model::source::{Span, TextEdit};

use super::Binder;
use super::variables::Type;
use crate::codes;
use crate::math::Lanes;
use crate::syntax::{BinaryOp, Expr, ExprKind, Name, NumericType, Scalar, UnaryOp};

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub scalar: Scalar,
    pub width: usize,
    /// The components past `width` are 0.
    pub lanes: Lanes,
}

impl Number {
    pub fn new(scalar: Scalar, width: usize, lane: impl Fn(usize) -> f64) -> Self {
        Self { scalar, width, lanes: std::array::from_fn(|index| if index < width { lane(index) } else { 0.0 }) }
    }

    /// A scalar has the same value in every lane.
    pub fn lane(self, index: usize) -> f64 {
        self.lanes[if self.width == 1 { 0 } else { index }]
    }

    pub fn type_name(self) -> String {
        type_name(self.scalar, self.width)
    }

    pub fn value(self) -> Value {
        match (self.scalar, self.width) {
            (Scalar::Bool, 1) => Value::Bool(self.lanes[0] != 0.0),
            (Scalar::Int | Scalar::Uint, 1) => Value::Int(self.lanes[0] as i64),
            _ => Value::Float(self.lanes[..self.width].to_vec()),
        }
    }
}

fn type_name(scalar: Scalar, width: usize) -> String {
    if width == 1 { scalar.name().to_owned() } else { format!("{}{width}", scalar.name()) }
}

/// The result of folding an expression that has no errors.
pub(super) enum Folded {
    Known(Number),
    /// The text says why the value is not known at compile time.
    Unknown(String),
}

pub(super) enum FoldError {
    Reported,
    Unknown(String),
}

pub(super) type Evaluated = Result<Number, FoldError>;

impl Binder<'_> {
    /// Returns `None` if an error has been reported.
    pub(super) fn fold(&mut self, expr: &Expr) -> Option<Folded> {
        finish(self.evaluate(expr))
    }

    pub(super) fn initial_value(&mut self, initializer: &Expr, scalar: Scalar, width: usize) -> Option<Folded> {
        let value = match &initializer.kind {
            ExprKind::List(items) => self.construct(scalar, width, items.iter().collect(), initializer.span),
            _ => self.evaluate(initializer).and_then(|value| {
                convert(value, scalar, width).ok_or_else(|| {
                    let message =
                        format!("a `{}` cannot be stored in a `{}`", value.type_name(), type_name(scalar, width));
                    self.fold_error(codes::VALUE_MISMATCH, initializer.span, message)
                })
            }),
        };
        finish(value)
    }

    pub(super) fn fold_error(
        &mut self,
        rule: passlab_model::diagnostic::Rule,
        span: Span,
        message: impl Into<String>,
    ) -> FoldError {
        self.error(rule, span, message);
        FoldError::Reported
    }

    /// Evaluates every operand before it fails, so that the errors of all of them are reported.
    pub(super) fn evaluate_all(&mut self, exprs: Vec<&Expr>) -> Result<Vec<Number>, FoldError> {
        let results: Vec<Evaluated> = exprs.into_iter().map(|expr| self.evaluate(expr)).collect();
        match results.iter().any(|result| matches!(result, Err(FoldError::Reported))) {
            true => Err(FoldError::Reported),
            false => results.into_iter().collect(),
        }
    }

    fn evaluate(&mut self, expr: &Expr) -> Evaluated {
        let literal = |scalar, value: f64| Ok(Number::new(scalar, 1, |_| value));
        match &expr.kind {
            ExprKind::Integer { value, unsigned } => {
                literal(if *unsigned { Scalar::Uint } else { Scalar::Int }, *value as f64)
            }
            ExprKind::Float { value, half } => literal(if *half { Scalar::Half } else { Scalar::Float }, *value),
            ExprKind::Bool(value) => literal(Scalar::Bool, f64::from(*value)),
            ExprKind::String(_) => {
                Err(self.fold_error(codes::STRING_AS_NUMBER, expr.span, "a string cannot be used as a number"))
            }
            ExprKind::Type(name) => {
                Err(self.fold_error(codes::TYPE_AS_VALUE, expr.span, format!("`{name}` is a type, not a value")))
            }
            ExprKind::List(_) => {
                Err(self.fold_error(codes::VALUE_MISMATCH, expr.span, "a vector's list cannot hold a list"))
            }
            ExprKind::Name(name) => self.constant(name, expr.span),
            ExprKind::Paren(inner) => self.evaluate(inner),
            ExprKind::Call { callee, arguments } => self.call(callee, arguments, expr.span),
            _ => {
                let operands = self.evaluate_all(expr.children())?;
                self.operate(expr, &operands)
            }
        }
    }

    fn constant(&mut self, name: &str, span: Span) -> Evaluated {
        let Some(variable) = self.variable(name) else {
            if !self.gaps.may_hide(name) {
                let unknown = self.at(codes::UNKNOWN_VARIABLE, span, format!("there is no constant called `{name}`"));
                self.report(match self.is_buffer(name) {
                    true => unknown.with_help(format!(
                        "`{name}` is a buffer, which has no value; `Dispatch` takes it as `{name} * n`"
                    )),
                    false => self.with_name_suggestion(unknown, name, self.variable_names().chain(["true", "false"])),
                });
            }
            return Err(FoldError::Reported);
        };
        match (variable.ty, variable.value) {
            (None, _) => Err(FoldError::Reported),
            (Some(Type::Texture), _) => Err(FoldError::Unknown(format!("`{name}` is a texture"))),
            _ if variable.is_uniform => Err(FoldError::Unknown(format!("`{name}` is a uniform"))),
            (_, None) => Err(FoldError::Unknown(format!("`{name}` must be declared above it"))),
            (_, Some(value)) => Ok(value),
        }
    }

    fn operate(&mut self, expr: &Expr, operands: &[Number]) -> Evaluated {
        match (&expr.kind, operands) {
            (ExprKind::Unary { op, .. }, &[operand]) => self.unary(*op, operand, expr.span),
            (ExprKind::Binary { op, left, .. }, &[a, b]) => {
                if *op == BinaryOp::Divide && a.scalar.is_integer() && b.scalar.is_integer() {
                    return Err(self.integer_division(expr, left));
                }
                self.binary(*op, a, b, expr.span)
            }
            (ExprKind::Conditional { condition, .. }, &[test, then, otherwise]) => {
                if test.width != 1 {
                    return Err(self.fold_error(
                        codes::OPERAND_MISMATCH,
                        condition.span,
                        "a condition is one value, not a vector",
                    ));
                }
                let (scalar, width) = self.common_type(&[then, otherwise], expr.span)?;
                Ok(Number::new(scalar, width, |lane| if test.lanes[0] != 0.0 { then } else { otherwise }.lane(lane)))
            }
            (ExprKind::Cast { ty, .. }, &[operand]) => {
                let (scalar, width) = numeric_type(&ty.text)?;
                let message = || format!("a cast cannot make a `{}` of a `{}`", ty.text, operand.type_name());
                convert(operand, scalar, width).ok_or_else(|| self.fold_error(codes::BAD_CAST, expr.span, message()))
            }
            (ExprKind::Member { member, .. }, &[vector]) => self.swizzle(vector, member),
            (ExprKind::Index { index: written, .. }, &[vector, index]) => {
                match (0..vector.width).find(|lane| index.width == 1 && *lane as f64 == index.lanes[0]) {
                    Some(lane) => Ok(Number::new(vector.scalar, 1, |_| vector.lanes[lane])),
                    None => Err(self.fold_error(
                        codes::BAD_SWIZZLE,
                        written.span,
                        format!("a `{}` has no such component", vector.type_name()),
                    )),
                }
            }
            _ => Err(FoldError::Unknown("it assigns".into())),
        }
    }

    fn unary(&mut self, op: UnaryOp, operand: Number, span: Span) -> Evaluated {
        let Number { scalar, width, lanes } = operand;
        match op {
            UnaryOp::Plus => Ok(operand),
            UnaryOp::Negate => Ok(Number::new(scalar.max(Scalar::Int), width, |lane| 0.0 - lanes[lane])),
            UnaryOp::Not => Ok(Number::new(Scalar::Bool, width, |lane| f64::from(lanes[lane] == 0.0))),
            UnaryOp::BitNot => Err(self.fold_error(codes::BIT_OPERATOR, span, "`~` exists only in HLSL")),
            _ => Err(FoldError::Unknown("it assigns".into())),
        }
    }

    fn binary(&mut self, op: BinaryOp, a: Number, b: Number, span: Span) -> Evaluated {
        use BinaryOp::*;
        let (scalar, width) = self.common_type(&[a, b], span)?;
        let arithmetic = |apply: fn(f64, f64) -> f64| {
            Ok(Number::new(scalar.max(Scalar::Int), width, |lane| apply(a.lane(lane), b.lane(lane))))
        };
        match op {
            Add => arithmetic(|a, b| a + b),
            Subtract => arithmetic(|a, b| a - b),
            Multiply => arithmetic(|a, b| a * b),
            Divide => arithmetic(|a, b| a / b),
            Remainder => arithmetic(|a, b| a % b),
            BitOr | BitXor | BitAnd | ShiftLeft | ShiftRight => Err(self.fold_error(
                codes::BIT_OPERATOR,
                span,
                format!("`{}` on numbers exists only in HLSL", op.spelling()),
            )),
            _ => Ok(Number::new(Scalar::Bool, width, |lane| {
                let (a, b) = (a.lane(lane), b.lane(lane));
                op.test(a.partial_cmp(&b).unwrap_or(Ordering::Less), a != 0.0, b != 0.0).into()
            })),
        }
    }

    fn integer_division(&mut self, division: &Expr, left: &Expr) -> FoldError {
        let message = "both sides of `/` are integers, so it is unclear whether the fraction is wanted";
        let mut diagnostic =
            self.at(codes::INTEGER_DIVISION, division.span, message).with_help("make one side a float: `1.0 / 2`");
        let written = self.file.slice(left.span);
        if written.bytes().all(|byte| byte.is_ascii_digit()) {
            let text = format!("{written}.0");
            diagnostic = diagnostic.with_fix(format!("Change to `{text}`"), vec![TextEdit { span: left.span, text }]);
        }
        self.report(diagnostic);
        FoldError::Reported
    }

    /// The type that the operands are promoted to. A scalar combines with any vector, but vectors must have one width.
    pub(super) fn common_type(&mut self, operands: &[Number], span: Span) -> Result<(Scalar, usize), FoldError> {
        let widest = operands.iter().copied().max_by_key(|operand| operand.width).ok_or(FoldError::Reported)?;
        if let Some(other) = operands.iter().find(|operand| ![1, widest.width].contains(&operand.width)) {
            let message = format!("a `{}` and a `{}` cannot be combined", other.type_name(), widest.type_name());
            return Err(self.fold_error(codes::OPERAND_MISMATCH, span, message));
        }
        Ok((operands.iter().map(|operand| operand.scalar).fold(widest.scalar, Scalar::max), widest.width))
    }

    fn swizzle(&mut self, vector: Number, member: &Name) -> Evaluated {
        let pick = |letters: &str| member.text.chars().map(|letter| letters[..vector.width].find(letter)).collect();
        match ["xyzw", "rgba"].into_iter().find_map(pick).filter(|lanes: &Vec<usize>| lanes.len() <= 4) {
            Some(lanes) => Ok(Number::new(vector.scalar, lanes.len(), |lane| vector.lanes[lanes[lane]])),
            None => {
                let message = format!("a `{}` has no `.{}`", vector.type_name(), member.text);
                Err(self.fold_error(codes::BAD_SWIZZLE, member.span, message))
            }
        }
    }
}

pub(super) fn numeric_type(name: &str) -> Result<(Scalar, usize), FoldError> {
    let ty = NumericType::parse(name).filter(|ty| !ty.is_matrix);
    ty.map(|ty| (ty.scalar, ty.width)).ok_or_else(|| FoldError::Unknown(format!("a `{name}` is no scalar or vector")))
}

fn convert(value: Number, scalar: Scalar, width: usize) -> Option<Number> {
    [1, width].contains(&value.width).then(|| Number::new(scalar, width, |lane| value.lane(lane)))
}

/// Whether the value is finite as an `f32`, which is what the GPU gets.
pub(super) fn fits_float(value: f64) -> bool {
    (value as f32).is_finite()
}

fn finish(value: Evaluated) -> Option<Folded> {
    match value {
        Ok(number) if number.lanes.into_iter().all(fits_float) => Some(Folded::Known(number)),
        Ok(_) => Some(Folded::Unknown("it does not come out as a finite float".into())),
        Err(FoldError::Unknown(why)) => Some(Folded::Unknown(why)),
        Err(FoldError::Reported) => None,
    }
}
