//! Operators and assignment.

use super::Checker;
use crate::builtins::{ComponentOp, Op};
use crate::codes;
use crate::constant::Number;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{BinaryOp, Ident, UnaryOp};
use crate::tree::{ExprId, ExprKind, Gives, Purity};
use crate::types::{Kind, Numeric, Scalar, Shape, Type};

impl<'a> Checker<'a> {
    /// Returns the operand's type, or reports that it is not numeric. `user` names the operator in that error.
    pub(super) fn operand(&mut self, expr: ExprId, user: &str) -> Option<Numeric> {
        let ty = self.ty(expr);
        if ty.numeric().is_none() && ty != Type::Error {
            self.error(self.span(expr), format!("`{user}` needs numbers, and this is a `{}`", self.type_name(ty)));
        }
        ty.numeric()
    }

    /// Returns the type that both operands convert to, or reports that there is none.
    pub(super) fn common_type(
        &mut self,
        left: Numeric,
        right: Numeric,
        user: &str,
        span: TokenSpan,
    ) -> Option<Numeric> {
        let common = left.common(right);
        if common.is_none() {
            let mismatch = self.diagnostic(span, format!("`{user}` cannot combine a `{left}` with a `{right}`"));
            self.report_invalid(if user == "*" {
                mismatch.with_help("the matrix product is `mul(a, b)`")
            } else {
                mismatch
            });
        }
        common
    }

    /// Converts a number, warning if it loses components.
    pub(super) fn narrow(&mut self, expr: ExprId, to: Numeric) -> ExprId {
        if let Some(from) = self.ty(expr).numeric() {
            self.check_conversion(from.into(), to.into(), self.span(expr));
        }
        self.convert(expr, to.into())
    }

    /// Converts like `narrow`, but does not splat a scalar.
    fn binary_operand(&mut self, expr: ExprId, to: Numeric) -> ExprId {
        let is_single = self.ty(expr).numeric().is_some_and(|numeric| numeric.count() == 1);
        self.narrow(expr, if is_single { Numeric::vector(to.scalar, 1) } else { to })
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: ExprId, span: TokenSpan) -> ExprId {
        if let Some(call) = self.overloaded(op.spelling(), operand, &[], span) {
            let message = "some versions of DXC refuse an overloaded operator with one operand".to_owned();
            self.warn(codes::MAY_BE_REFUSED, span, message, "make it a method with a name");
            return call;
        }
        let Some(numeric) = self.operand(operand, op.spelling()) else { return self.failed(span) };
        let scalar = match op {
            UnaryOp::Not => Scalar::Bool,
            UnaryOp::BitNot if numeric.kind() == Kind::Float => return self.needs_integers("~", numeric, span),
            UnaryOp::Plus | UnaryOp::Negate | UnaryOp::BitNot => numeric.scalar.promoted(),
            _ => {
                let is_up = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
                let one = self.literal(Number::Integer(1), Type::scalar(Scalar::LiteralInt), span);
                let is_after = matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement);
                let gives = if is_after { Gives::Old } else { Gives::Target };
                return self.update(if is_up { BinaryOp::Add } else { BinaryOp::Subtract }, operand, one, gives, span);
            }
        };
        self.check_scoped_enums(&[operand], op.spelling());
        let ty = numeric.with(scalar).into();
        let operand = self.convert(operand, ty);
        self.add(ExprKind::Unary { op, operand }, ty, span)
    }

    fn needs_integers(&mut self, operator: &str, found: Numeric, span: TokenSpan) -> ExprId {
        let help = match operator {
            "^" => "`^` is exclusive or; a power is `pow(x, y)`",
            _ => "convert the value with `(int)`, or take its bits with `asuint`",
        };
        let message = format!("`{operator}` needs integers, and this has a `{found}`");
        self.report_invalid(self.diagnostic(span, message).with_help(help));
        self.failed(span)
    }

    /// The type that a binary operator computes in.
    fn operation_type(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: TokenSpan) -> Option<Numeric> {
        let operator = op.spelling();
        let (a, b) = (self.operand(left, operator), self.operand(right, operator));
        let (a, b) = (a?, b?);
        let common = self.common_type(a, b, operator, span)?;
        let scalar = match op {
            BinaryOp::And | BinaryOp::Or => Scalar::Bool,
            BinaryOp::Equal | BinaryOp::NotEqual => common.scalar,
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor | BinaryOp::ShiftLeft | BinaryOp::ShiftRight
                if common.kind() == Kind::Float =>
            {
                self.needs_integers(operator, if a.kind() == Kind::Float { a } else { b }, span);
                return None;
            }
            _ if op.is_shift() && self.program.number(right).is_some() => a.scalar.promoted(),
            _ if op.is_shift() => self.concrete_scalar(a.scalar.promoted(), &[left]),
            _ => common.scalar.promoted(),
        };
        Some(common.with(scalar))
    }

    fn right_operand(&mut self, op: BinaryOp, right: ExprId, within: Numeric) -> ExprId {
        self.binary_operand(right, if op.is_shift() { within.with(Scalar::Uint) } else { within })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: TokenSpan) -> ExprId {
        if let Some(call) = self.overloaded(op.spelling(), left, &[right], span) {
            return call;
        }
        let is_logic = matches!(op, BinaryOp::And | BinaryOp::Or);
        let [left, right] = [left, right].map(|operand| if is_logic { self.glsl_equality(operand) } else { operand });
        let Some(within) = self.operation_type(op, left, right, span) else { return self.failed(span) };
        let written = [left, right];
        if !op.is_comparison() || self.ty(left) != self.ty(right) {
            self.check_scoped_enums(&written, op.spelling());
        }
        let (left, right) = (self.binary_operand(left, within), self.right_operand(op, right, within));
        if is_logic {
            if written.iter().any(|&it| self.ty(it).numeric().is_some_and(|it| it.shape != Shape::Scalar)) {
                self.vector_operator(op.spelling(), if op == BinaryOp::And { "and" } else { "or" }, &written, span);
            }
            if within.count() == 1 {
                return self.short_circuit(op, left, right, span);
            }
        }
        let result = if op.is_comparison() { within.with(Scalar::Bool) } else { within };
        self.add(ExprKind::Binary { op, left, right }, result.into(), span)
    }

    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: TokenSpan) -> ExprId {
        let kind = match self.program.number(left) {
            Some(known) if known.is_true() == (op == BinaryOp::Or) => ExprKind::Convert(left),
            Some(_) => ExprKind::Convert(right),
            None => ExprKind::ShortCircuit { op, left, right },
        };
        self.add_choice(left, kind, Type::BOOL, span)
    }

    /// What a constant condition picks is folded by DXC no sooner than that condition.
    fn add_choice(&mut self, condition: ExprId, kind: ExprKind, ty: Type, span: TokenSpan) -> ExprId {
        let choice = self.add(kind, ty, span);
        if self.late_constants.contains(&condition) && self.program.number(choice).is_some() {
            self.late_constants.insert(choice);
        }
        choice
    }

    fn vector_operator(&mut self, operator: &str, intrinsic: &str, operands: &[ExprId], span: TokenSpan) {
        let what = format!("`{operator}` on vectors in HLSL 2021");
        let help = format!("write `{intrinsic}({}a, b)`", if operands.len() == 3 { "condition, " } else { "" });
        // The user's own function or variable of that name would take the call.
        let is_free = self.names.find(intrinsic).is_none_or(|symbol| self.lookup(Ident { symbol, span }).is_none());
        // Some versions of DXC fail on `and` and `or` of other numbers.
        let is_bool = |&operand: &ExprId| self.ty(operand).numeric().is_some_and(|it| it.scalar == Scalar::Bool);
        let fits = is_free && (operands.len() == 3 || operands.iter().all(is_bool));
        let call = self.spelled_call(intrinsic, operands).filter(|_| fits);
        self.dxc_refuses(codes::VECTOR_LOGIC, span, &what, &help, call);
    }

    fn check_scoped_enums(&mut self, operands: &[ExprId], operator: &str) {
        for &operand in operands {
            if matches!(self.ty(operand), Type::Enum(id, _) if self.program.types.enums[id].scoped) {
                let what = format!("an `enum class` as a number in `{operator}`");
                return self.dxc_refuses_types(self.span(operand), &what, "cast it to `int`");
            }
        }
    }

    pub(super) fn conditional(&mut self, [condition, then, otherwise]: [ExprId; 3], span: TokenSpan) -> ExprId {
        let condition = self.glsl_equality(condition);
        let (Some(tested), Some(ty)) = (self.operand(condition, "?:"), self.arms_type(then, otherwise, span)) else {
            return self.failed(span);
        };
        if tested.count() > 1 {
            let Some(arms) = self.operand(then, "?:").and(ty.numeric()) else { return self.failed(span) };
            let Some(common) = self.common_type(tested.with(arms.scalar), arms, "?:", span) else {
                return self.failed(span);
            };
            self.vector_operator("?:", "select", &[condition, then, otherwise], span);
            let condition = self.narrow(condition, common.with(Scalar::Bool));
            let arguments = vec![condition, self.narrow(then, common), self.narrow(otherwise, common)];
            return self.add(
                ExprKind::Builtin { op: Op::PerComponent(ComponentOp::Select), arguments },
                common.into(),
                span,
            );
        }
        if tested.shape != Shape::Scalar {
            self.vector_operator("?:", "select", &[condition, then, otherwise], span);
        }
        self.check_choice([condition, then, otherwise], ty, span);
        let condition = self.convert(condition, Type::BOOL);
        let [then, otherwise] = [then, otherwise].map(|arm| match ty {
            Type::Numeric(numeric) => self.narrow(arm, numeric),
            _ => self.convert(arm, ty),
        });
        let kind = match self.program.number(condition) {
            Some(known) => ExprKind::Convert(if known.is_true() { then } else { otherwise }),
            None => ExprKind::Conditional { condition, then, otherwise },
        };
        self.add_choice(condition, kind, ty, span)
    }

    fn arms_type(&mut self, then: ExprId, otherwise: ExprId, span: TokenSpan) -> Option<Type> {
        match (self.ty(then), self.ty(otherwise)) {
            (Type::Error, _) | (_, Type::Error) => None,
            (a, b) if a == b && !matches!(a, Type::Numeric(_)) => Some(a),
            (a, b) => match (a.numeric(), b.numeric()) {
                (Some(a), Some(b)) => {
                    let common = self.common_type(a, b, "?:", span)?;
                    Some(common.with(self.concrete_scalar(common.scalar, &[then, otherwise])).into())
                }
                _ if self.conversion_cost(a, b).is_some() => Some(b),
                _ if self.conversion_cost(b, a).is_some() => Some(a),
                _ => {
                    let (a, b) = (self.type_name(a), self.type_name(b));
                    self.error(span, format!("one side of `?:` is a `{a}`, and the other a `{b}`"));
                    None
                }
            },
        }
    }

    pub(super) fn assign(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId, span: TokenSpan) -> ExprId {
        // The result of an assignment is its target, as in `(x += 1) *= 2`.
        if let ExprKind::Assign { target: inner, .. } | ExprKind::Update { target: inner, gives: Gives::New, .. } =
            self.program.exprs[target].kind
            && self.program.exprs[inner].purity < Purity::Acts
        {
            let right = self.assign(op, inner, value, span);
            return self.add(ExprKind::Comma { left: target, right }, self.ty(right), span);
        }
        if let Some(op) = op {
            return self.update(op, target, value, Gives::New, span);
        }
        let target = self.assigned_buffer(target);
        if !self.write_to(target) {
            return self.failed(span);
        }
        let value = self.coerce(value, self.ty(target));
        self.add(ExprKind::Assign { target, value }, self.ty(target), span)
    }

    fn update(&mut self, op: BinaryOp, target: ExprId, operand: ExprId, gives: Gives, span: TokenSpan) -> ExprId {
        let ty = self.ty(target);
        if matches!(ty, Type::Struct(_))
            && let Some(call) = self.overloaded(&format!("{}=", op.spelling()), target, &[operand], span)
        {
            return call;
        }
        if !self.write_to(target) {
            return self.failed(span);
        }
        let (Some(computed), Some(own)) = (self.operation_type(op, target, operand, span), ty.numeric()) else {
            return self.failed(span);
        };
        if own.shape != Shape::Scalar
            && !self.check_conversion(computed.into(), own.with(computed.scalar).into(), self.span(operand))
        {
            return self.failed(span);
        }
        let is_bitwise = matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor);
        if !is_bitwise && (own.scalar == Scalar::Bool || matches!(ty, Type::Enum(..))) {
            let what = format!("arithmetic that changes a `{}` in place", self.type_name(ty));
            self.dxc_refuses_types(span, &what, "assign the new value with `=`");
        }
        let within = own.with(computed.scalar);
        let operand = self.right_operand(op, operand, within);
        self.add(ExprKind::Update { target, op, operand, within, gives }, ty, span)
    }
}
