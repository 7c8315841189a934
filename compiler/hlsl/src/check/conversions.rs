//! Implicit conversions and casts, and their costs in overload resolution.

use super::Checker;
use crate::codes;
use crate::syntax::TokenSpan;
use crate::tree::{Components, ExprId, ExprKind};
use crate::types::{Kind, Numeric, Scalar, Shape, Type};

/// The costs of a call's arguments add up. Each of these outweighs any number of those before it.
mod cost {
    pub const TRIVIAL: u64 = 1;
    pub const SPLAT: u64 = 1 << 8;
    pub const PROMOTION: u64 = 1 << 16;
    pub const NARROWING: u64 = 1 << 24;
    pub const SIGN: u64 = 1 << 32;
    pub const CONVERSION: u64 = 1 << 40;
    pub const TRUNCATION: u64 = 1 << 48;
}

fn scalar_cost(from: Scalar, to: Scalar) -> u64 {
    let narrowing = if matches!(to, Scalar::Int | Scalar::Uint | Scalar::Float) { 0 } else { cost::NARROWING };
    match (from.kind(), to.kind()) {
        _ if from.concrete() == to => 0,
        _ if from == Scalar::LiteralInt && to.is_integer() => cost::TRIVIAL * if to == Scalar::Uint { 2 } else { 3 },
        _ if from == Scalar::LiteralFloat && to.kind() == Kind::Float => cost::TRIVIAL * 2,
        (from_kind, to_kind) if from_kind == to_kind && from < to => cost::PROMOTION,
        (from_kind, to_kind) if from_kind == to_kind => cost::NARROWING,
        (Kind::Bool, Kind::Int) | (Kind::Int, Kind::Uint) | (Kind::Uint, Kind::Int) => cost::SIGN + narrowing,
        (Kind::Bool, Kind::Uint) => cost::SIGN + cost::TRIVIAL + narrowing,
        _ => cost::CONVERSION + narrowing,
    }
}

fn numeric_cost(from: Numeric, to: Numeric) -> Option<u64> {
    let shape = match (from.count(), to.count()) {
        _ if from.shape == to.shape => 0,
        (1, 1) => cost::TRIVIAL,
        (1, _) => cost::SPLAT,
        (from, to) if from == to => cost::CONVERSION,
        _ => cost::TRUNCATION,
    };
    from.reshapes_to(to).then(|| shape + scalar_cost(from.scalar, to.scalar))
}

impl Checker<'_> {
    /// `None` if there is no implicit conversion.
    pub(super) fn conversion_cost(&self, from: Type, to: Type) -> Option<u64> {
        let types = &self.program.types;
        match (from, to) {
            (Type::Error, _) | (_, Type::Error) => Some(0),
            (Type::Void, _) => None,
            _ if from == to => Some(0),
            (Type::Numeric(from), Type::Numeric(to)) => numeric_cost(from, to),
            (Type::Enum(id, _), Type::Numeric(to)) if !types.enums[id].scoped => {
                Some(numeric_cost(from.numeric()?, to)? + cost::PROMOTION)
            }
            (Type::Struct(from), Type::Struct(to)) => Some(types.distance_to_base(from, to)? as u64 * cost::PROMOTION),
            (Type::Array(from), Type::Array(to)) => {
                let (from, to) = (types.arrays[from], types.arrays[to]);
                let is_same_size = from.length == to.length
                    && types.census(from.element).leaves() == types.census(to.element).leaves();
                self.conversion_cost(from.element, to.element).filter(|_| is_same_size)
            }
            _ if self.is_buffer_of(from, to) || self.is_buffer_of(to, from) => Some(cost::TRIVIAL),
            (Type::Object(from), Type::Object(to)) => {
                let (from, to) = (types.objects[from], types.objects[to]);
                let form = |element: Type| element.numeric().map(|numeric| (numeric.kind(), numeric.extent()));
                let is_alike =
                    from.element == to.element || form(from.element).is_some_and(|it| Some(it) == form(to.element));
                (from.class == to.class && is_alike).then_some(cost::TRIVIAL)
            }
            _ => None,
        }
    }

    /// Converts without checking that the conversion is allowed.
    pub(super) fn convert(&mut self, expr: ExprId, to: Type) -> ExprId {
        match (self.ty(expr), to) {
            (from, _) if from == to || from == Type::Error => expr,
            (_, Type::Error) => self.failed(self.span(expr)),
            (from, _) if self.is_buffer_of(from, to) => self.buffer_contents(expr),
            (from, _) if self.is_buffer_of(to, from) => self.buffer_holding(expr, to),
            (Type::Struct(from), Type::Struct(base)) if self.program.types.distance_to_base(from, base).is_some() => {
                let parent = self.program.types.part(self.ty(expr), 0);
                let parent = self.add(ExprKind::Part { base: expr, index: 0 }, parent, self.span(expr));
                self.convert(parent, to)
            }
            _ => self.add(ExprKind::Convert(expr), to, self.span(expr)),
        }
    }

    /// Converts as an assignment would.
    pub(super) fn coerce(&mut self, expr: ExprId, to: Type) -> ExprId {
        let expr = if to == Type::BOOL { self.glsl_equality(expr) } else { expr };
        if matches!(to, Type::Enum(..)) && matches!(self.program.exprs[expr].kind, ExprKind::Conditional { .. }) {
            let message = "some versions of DXC make an `int` of a `?:` on enums, and refuse it here".to_owned();
            self.warn(codes::MAY_BE_REFUSED, self.span(expr), message, "use `if` and `else`");
        }
        if self.check_conversion(self.ty(expr), to, self.span(expr)) {
            self.convert(expr, to)
        } else {
            self.failed(self.span(expr))
        }
    }

    /// Reports an implicit conversion that does not exist, and warns of one that drops components.
    pub(super) fn check_conversion(&mut self, from: Type, to: Type, span: TokenSpan) -> bool {
        let cost = self.conversion_cost(from, to);
        if cost.is_some() && from != to && matches!((from, to), (Type::Array(_), Type::Array(_))) {
            self.check_array_conversion(from, to, span);
        }
        if cost.is_some_and(|cost| cost < cost::TRUNCATION) {
            return true;
        }
        let (given, wanted) = (self.type_name(from), self.type_name(to));
        if cost.is_some() {
            let message = format!("a `{given}` is cut down to a `{wanted}`");
            self.warn(codes::TRUNCATION, span, message, format!("if that is meant, use a swizzle or `({wanted})`"));
            return true;
        }
        let mismatch = self.diagnostic(span, format!("a `{wanted}` is needed here, and this is a `{given}`"));
        let is_numeric = matches!((from, to), (Type::Numeric(_), Type::Numeric(_)));
        let mismatch = match (from, to) {
            _ if is_numeric => {
                mismatch.with_help(format!("nothing grows by itself: give the other components with `{wanted}(...)`"))
            }
            _ if self.can_cast(from, to) => mismatch.with_help(format!("a cast converts it: `({wanted})`")),
            _ => mismatch,
        };
        if is_numeric {
            self.report_invalid(mismatch)
        } else {
            self.report(mismatch)
        }
        false
    }

    /// `half` may be `float` in Unreal, so only another kind of scalar is sure to be refused.
    fn check_array_conversion(&mut self, from: Type, to: Type, span: TokenSpan) {
        let types = &self.program.types;
        let kind = |array: Type| types.part(array, 0).numeric().map(Numeric::kind);
        if kind(from) != kind(to) {
            let what = format!("a `{}` where a `{}` is needed", types.name(from), types.name(to));
            self.dxc_refuses_types(span, &what, "cast the array");
        }
    }

    fn can_cast(&self, from: Type, to: Type) -> bool {
        let (given, wanted) = (self.program.types.census(from), self.program.types.census(to));
        match (from.numeric(), to.numeric()) {
            _ if to == Type::Void || self.conversion_cost(from, to).is_some() => true,
            (Some(from), Some(to)) => from.reshapes_to(to),
            _ if from == Type::Void || given.objects > 0 || matches!(to, Type::Object(_)) => false,
            (Some(from), None) if from.count() == 1 => true,
            _ => wanted.objects == 0 && given.numbers >= wanted.numbers,
        }
    }

    pub(super) fn cast(&mut self, expr: ExprId, to: Type, span: TokenSpan) -> ExprId {
        let from = self.ty(expr);
        if from == Type::Error || to == Type::Error {
            return self.failed(span);
        }
        if !self.can_cast(from, to) {
            return self
                .fail(span, format!("a `{}` cannot be cast to a `{}`", self.type_name(from), self.type_name(to)));
        }
        if from.numeric().is_some() && self.program.types.census(to).objects > 0 {
            self.dxc_refuses_types(
                span,
                "a cast of a number to a type that holds textures",
                "set each member by itself",
            );
        }
        match (from, to) {
            (Type::Struct(from), Type::Struct(to)) if self.program.types.distance_to_base(from, to).is_some() => {
                self.convert(expr, Type::Struct(to))
            }
            // A cast that only drops components of a variable can be written to, as a swizzle can.
            (Type::Numeric(Numeric { scalar, shape: Shape::Vector(size) }), Type::Numeric(kept))
                if kept.count() <= size
                    && to == Type::vector(scalar, kept.count())
                    && self.why_not_assignable(expr).is_none() =>
            {
                let components = Components::new(&[0, 1, 2, 3][..kept.count().into()]).unwrap_or_default();
                self.add(ExprKind::Swizzle { base: expr, components }, to, span)
            }
            _ => self.add(ExprKind::Convert(expr), to, span),
        }
    }

    /// The type that a literal takes when nothing gives it one: `uint` if it is too large for `int`.
    pub(super) fn concrete_scalar(&self, scalar: Scalar, operands: &[ExprId]) -> Scalar {
        let is_large =
            |&operand: &ExprId| self.program.number(operand).is_some_and(|it| it.integer() > i32::MAX.into());
        if scalar == Scalar::LiteralInt && operands.iter().any(is_large) { Scalar::Uint } else { scalar.concrete() }
    }

    pub(super) fn concretize(&mut self, expr: ExprId) -> ExprId {
        let Type::Numeric(numeric) = self.ty(expr) else { return expr };
        self.convert(expr, numeric.with(self.concrete_scalar(numeric.scalar, &[expr])).into())
    }
}
