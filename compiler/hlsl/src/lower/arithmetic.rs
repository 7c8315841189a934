//! Operators and casts. A browser refuses some constant expressions that Direct3D would run, such as a division by
//! zero, so those are written in a form that it cannot evaluate while it compiles.

use naga::{BinaryOperator, Expression, MathFunction, RelationalFunction, UnaryOperator};

use super::types::ir_scalar;
use super::{Lowerer, Value};
use crate::constant::{self, Number};
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::types::{Kind, Numeric, Scalar, Type};

fn operator(op: BinaryOp, is_scalar: bool) -> BinaryOperator {
    match op {
        BinaryOp::Add => BinaryOperator::Add,
        BinaryOp::Subtract => BinaryOperator::Subtract,
        BinaryOp::Multiply => BinaryOperator::Multiply,
        BinaryOp::Divide => BinaryOperator::Divide,
        BinaryOp::Remainder => BinaryOperator::Modulo,
        BinaryOp::ShiftLeft => BinaryOperator::ShiftLeft,
        BinaryOp::ShiftRight => BinaryOperator::ShiftRight,
        BinaryOp::And if is_scalar => BinaryOperator::LogicalAnd,
        BinaryOp::Or if is_scalar => BinaryOperator::LogicalOr,
        BinaryOp::BitAnd | BinaryOp::And => BinaryOperator::And,
        BinaryOp::BitOr | BinaryOp::Or => BinaryOperator::InclusiveOr,
        BinaryOp::BitXor => BinaryOperator::ExclusiveOr,
        BinaryOp::Equal => BinaryOperator::Equal,
        BinaryOp::NotEqual => BinaryOperator::NotEqual,
        BinaryOp::Less => BinaryOperator::Less,
        BinaryOp::LessEqual => BinaryOperator::LessEqual,
        BinaryOp::Greater => BinaryOperator::Greater,
        BinaryOp::GreaterEqual => BinaryOperator::GreaterEqual,
    }
}

impl Lowerer<'_> {
    /// Applies `each` to the operands' rows if the result is a matrix, and to the operands themselves if not.
    pub(super) fn by_rows(
        &mut self,
        operands: &[Value],
        result: Numeric,
        each: &dyn Fn(&mut Self, &[Value]) -> Value,
    ) -> Value {
        if !result.is_grid() {
            return each(self, operands).retyped(result);
        }
        let row = |index: u8| {
            let part =
                |&operand: &Value| if operand.numeric().is_grid() { self.part(operand, index.into()) } else { operand };
            let rows: Vec<Value> = operands.iter().map(part).collect();
            each(self, &rows)
        };
        let rows: Vec<Value> = (0..result.extent().0).map(row).collect();
        self.compose(result.into(), &rows)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Value) -> Value {
        let numeric = operand.numeric();
        let op = match op {
            _ if numeric.is_grid() => return self.by_rows(&[operand], numeric, &|this, row| this.unary(op, row[0])),
            UnaryOp::Negate if numeric.kind() == Kind::Uint => {
                let zero = self.uint(0);
                return self.binary(BinaryOp::Subtract, zero, operand);
            }
            UnaryOp::Negate => UnaryOperator::Negate,
            UnaryOp::Not => UnaryOperator::LogicalNot,
            UnaryOp::BitNot => UnaryOperator::BitwiseNot,
            UnaryOp::Plus => return operand,
            UnaryOp::PreIncrement | UnaryOp::PreDecrement | UnaryOp::PostIncrement | UnaryOp::PostDecrement => {
                unreachable!("the checker turns `++` and `--` into updates")
            }
        };
        self.emit(Expression::Unary { op, expr: operand.handle }, numeric)
    }

    /// Lowers an operator that the user wrote.
    pub(super) fn operate(&mut self, op: BinaryOp, left: Value, mut right: Value) -> Value {
        let scalar = left.numeric().scalar;
        if op.is_shift() && scalar.is_16_bit() {
            right = self.with_number(BinaryOp::BitAnd, right, scalar.shift_mask().into());
        }
        let result = self.defined_result(op, left, right);
        self.trace_binary(op, [left, right], result);
        match op {
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor | BinaryOp::ShiftRight => result,
            _ => self.wrapped(result),
        }
    }

    /// Direct3D sets every bit of an integer that is divided by zero.
    fn defined_result(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let result = self.binary(op, left, right);
        let divides_integers =
            matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && left.numeric().kind() != Kind::Float;
        if !divides_integers || !self.may_hold_zero(right) {
            return result;
        }
        self.by_rows(&[result, right], result.numeric(), &|this, rows| {
            let (is_zero, all_set) = (this.with_number(BinaryOp::Equal, rows[1], 0.0), this.filled(-1.0, rows[0].ty));
            this.select(is_zero, all_set, rows[0])
        })
    }

    pub(super) fn may_hold_zero(&self, value: Value) -> bool {
        self.numbers(value).is_none_or(|numbers| numbers.contains(&0.0))
    }

    /// Applies the operator to each component. Either operand may be a scalar.
    pub(super) fn binary(&mut self, op: BinaryOp, mut left: Value, mut right: Value) -> Value {
        use BinaryOp::{Add, Divide, Multiply, Remainder, ShiftLeft, ShiftRight, Subtract};
        let (a, b) = (left.numeric(), right.numeric());
        let shape = if a.count() == 1 { b.with(a.scalar) } else { a };
        let result = if op.is_comparison() { shape.with(Scalar::Bool) } else { shape };
        let is_whole = matches!((op, a.count() == b.count()), (Add | Subtract, true) | (Multiply, false));
        if shape.is_grid() && !(shape.is_native_matrix() && is_whole) {
            return self.by_rows(&[left, right], result, &|this, rows| this.binary(op, rows[0], rows[1]));
        }
        if let Some(folded) = self.folded(op, left, right, result) {
            return folded;
        }
        match op {
            // Some drivers leave a division by a constant zero undefined.
            Divide if a.kind() == Kind::Float && self.is_filled_with(right, 0.0) => {
                let one = self.float(1.0);
                let infinity = self.binary(Divide, one, right);
                return self.binary(Multiply, left, infinity);
            }
            ShiftLeft | ShiftRight => right = self.shift_count(right),
            Divide | Remainder if a.kind() != Kind::Float && self.may_hold_zero(right) => {
                right = self.at_run_time(right);
            }
            _ => {}
        }
        if self.is_constant(right) {
            left = self.at_run_time(left);
        }
        if op != Multiply {
            (left, right) = (self.splat(left, shape.count()), self.splat(right, shape.count()));
        }
        let op = operator(op, shape.count() == 1);
        self.emit(Expression::Binary { op, left: left.handle, right: right.handle }, result)
    }

    /// Folds constants that arise in the expansion of an intrinsic. The checker has already folded the user's own.
    fn folded(&mut self, op: BinaryOp, left: Value, right: Value, result: Numeric) -> Option<Value> {
        let (a, b) = (self.numbers(left)?, self.numbers(right)?);
        let each = |index: usize| {
            let number = |numbers: &[f64], of: Value| {
                Number::Real(numbers[index % numbers.len()]).to(of.numeric().kind().into())
            };
            constant::binary(op, number(&a, left), number(&b, right), left.numeric().kind().into())
        };
        Some(self.constant(&(0..result.count().into()).map(each).collect::<Vec<_>>(), result))
    }

    /// HLSL shifts by the low five bits of the count.
    fn shift_count(&mut self, count: Value) -> Value {
        match self.numbers(count) {
            Some(numbers) if numbers.iter().all(|&number| number < 32.0) => count,
            Some(numbers) => {
                let masked: Vec<Number> = numbers.iter().map(|&number| Number::Integer(number as i64 & 31)).collect();
                self.constant(&masked, count.ty)
            }
            None => self.with_number(BinaryOp::BitAnd, count, 31.0),
        }
    }

    /// `value op number`, in the type of the value.
    pub(super) fn with_number(&mut self, op: BinaryOp, value: Value, number: f64) -> Value {
        let number = self.filled(number, if op.is_shift() { Type::UINT } else { Type::scalar(value.numeric().scalar) });
        self.binary(op, value, number)
    }

    pub(super) fn math(&mut self, fun: MathFunction, arguments: &[Value], result: Type) -> Value {
        let all_constant = arguments.iter().all(|&argument| self.is_constant(argument));
        let first = if all_constant { self.at_run_time(arguments[0]) } else { arguments[0] };
        let rest = |index: usize| arguments.get(index).map(|argument| argument.handle);
        self.emit(Expression::Math { fun, arg: first.handle, arg1: rest(1), arg2: rest(2), arg3: None }, result)
    }

    /// A function whose result has the type of its first argument.
    pub(super) fn map(&mut self, fun: MathFunction, arguments: &[Value]) -> Value {
        self.math(fun, arguments, arguments[0].ty)
    }

    /// Selects between two scalars or two vectors.
    pub(super) fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.emit(
            Expression::Select { condition: condition.handle, accept: accept.handle, reject: reject.handle },
            accept.ty,
        )
    }

    /// `all` or `any` of booleans in any shape.
    pub(super) fn reduce(&mut self, fun: RelationalFunction, mut value: Value) -> Value {
        let numeric = value.numeric();
        if numeric.is_grid() {
            let op = if fun == RelationalFunction::All { BinaryOp::And } else { BinaryOp::Or };
            let first = self.part(value, 0);
            value = (1..numeric.extent().0).fold(first, |so_far, index| {
                let row = self.part(value, index.into());
                self.binary(op, so_far, row)
            });
        }
        match numeric.count() {
            1 => value.retyped(Type::BOOL),
            _ => self.emit(Expression::Relational { fun, argument: value.handle }, Type::BOOL),
        }
    }

    /// Converts each component to another kind of number.
    pub(super) fn cast(&mut self, value: Value, kind: Kind) -> Value {
        let (from, to) = (value.numeric(), value.numeric().with(kind.into()));
        if from.kind() == kind {
            value.retyped(to)
        } else if from.is_grid() {
            self.by_rows(&[value], to, &|this, row| this.cast(row[0], kind))
        } else if let Some(numbers) = self.numbers(value) {
            let convert = |&number: &f64| Number::Real(number).to(from.kind().into()).to(kind.into());
            self.constant(&numbers.iter().map(convert).collect::<Vec<_>>(), to)
        } else {
            self.emit(Expression::As { expr: value.handle, target: ir_scalar(kind) }, to)
        }
    }

    /// Reads the bits of a scalar or a vector as another kind of number.
    pub(super) fn bitcast(&mut self, value: Value, kind: Kind) -> Value {
        let to = value.numeric().with(kind.into());
        if value.numeric().kind() == kind {
            return value.retyped(to);
        }
        let (value, ty) = (self.at_run_time(value), self.ir_type(to.into()));
        self.emit(Expression::Bitcast { expr: value.handle, ty }, to)
    }
}
