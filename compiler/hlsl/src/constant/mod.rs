//! Arithmetic at compile time, with the results that a GPU gives.

mod intrinsics;

use std::rc::Rc;

pub use intrinsics::intrinsic;

use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::types::{Kind, Scalar};

/// Every scalar of a value, in the order of an initialiser list.
pub type Constant = Rc<[Number]>;

/// A number that is wide enough for a literal. A value of any other type is rounded or wrapped to its bits.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Number {
    /// Also a `bool`, as 0 or 1.
    Integer(i64),
    Real(f64),
}

impl From<bool> for Number {
    fn from(value: bool) -> Self {
        Self::Integer(value.into())
    }
}

impl Number {
    pub fn integer(self) -> i64 {
        match self {
            Self::Integer(value) => value,
            Self::Real(value) => value as i64,
        }
    }

    pub fn real(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Real(value) => value,
        }
    }

    pub fn is_true(self) -> bool {
        self.real() != 0.0
    }

    /// Integers wrap. Floats round towards zero and stop at the ends of an integer's range.
    pub fn to(self, scalar: Scalar) -> Self {
        match (scalar, scalar.kind(), self) {
            (Scalar::LiteralInt, ..) => Self::Integer(self.integer()),
            (Scalar::LiteralFloat, ..) => Self::Real(self.real()),
            (Scalar::Int16, _, Self::Integer(value)) => Self::Integer((value as i16).into()),
            (Scalar::Int16, _, Self::Real(value)) => Self::Integer((value as i16).into()),
            (Scalar::Uint16, _, Self::Integer(value)) => Self::Integer((value as u16).into()),
            (Scalar::Uint16, _, Self::Real(value)) => Self::Integer((value as u16).into()),
            (_, Kind::Bool, _) => self.is_true().into(),
            (_, Kind::Float, _) => Self::Real((self.real() as f32).into()),
            (_, Kind::Int, Self::Integer(value)) => Self::Integer((value as i32).into()),
            (_, Kind::Int, Self::Real(value)) => Self::Integer((value as i32).into()),
            (_, Kind::Uint, Self::Integer(value)) => Self::Integer((value as u32).into()),
            (_, Kind::Uint, Self::Real(value)) => Self::Integer((value as u32).into()),
        }
    }
}

/// `operand` has the type `scalar`, and so has the result.
pub fn unary(op: UnaryOp, operand: Number, scalar: Scalar) -> Number {
    let result = match (op, operand) {
        (UnaryOp::Negate, Number::Integer(value)) => Number::Integer(value.wrapping_neg()),
        (UnaryOp::Negate, Number::Real(value)) => Number::Real(-value),
        (UnaryOp::Not, _) => (!operand.is_true()).into(),
        (UnaryOp::BitNot, _) => Number::Integer(!operand.integer()),
        (UnaryOp::Plus, _) => operand,
        (UnaryOp::PreIncrement | UnaryOp::PreDecrement | UnaryOp::PostIncrement | UnaryOp::PostDecrement, _) => {
            unreachable!("the checker turns `++` and `--` into updates")
        }
    };
    result.to(scalar)
}

/// Both operands have the type `scalar`, except for the count of a shift.
pub fn binary(op: BinaryOp, left: Number, right: Number, scalar: Scalar) -> Number {
    let on_integers = |apply: fn(i64, i64) -> i64| Number::Integer(apply(left.integer(), right.integer())).to(scalar);
    let arithmetic = |real: fn(f64, f64) -> f64, integer: fn(i64, i64) -> i64| match scalar.kind() {
        Kind::Float => Number::Real(real(left.real(), right.real())).to(scalar),
        Kind::Bool | Kind::Int | Kind::Uint => on_integers(integer),
    };
    let shift_count = || right.integer() & i64::from(scalar.shift_mask());
    match op {
        BinaryOp::Equal => (left == right).into(),
        BinaryOp::NotEqual => (left != right).into(),
        BinaryOp::Less => (left < right).into(),
        BinaryOp::LessEqual => (left <= right).into(),
        BinaryOp::Greater => (left > right).into(),
        BinaryOp::GreaterEqual => (left >= right).into(),
        BinaryOp::And => (left.is_true() && right.is_true()).into(),
        BinaryOp::Or => (left.is_true() || right.is_true()).into(),
        BinaryOp::Add => arithmetic(|a, b| a + b, i64::wrapping_add),
        BinaryOp::Subtract => arithmetic(|a, b| a - b, i64::wrapping_sub),
        BinaryOp::Multiply => arithmetic(|a, b| a * b, i64::wrapping_mul),
        // Direct3D sets every bit when it divides an integer by zero.
        BinaryOp::Divide => arithmetic(|a, b| a / b, |a, b| a.checked_div(b).unwrap_or(-1)),
        BinaryOp::Remainder => arithmetic(|a, b| a % b, |a, b| a.checked_rem(b).unwrap_or(-1)),
        BinaryOp::ShiftLeft => Number::Integer(left.integer() << shift_count()).to(scalar),
        BinaryOp::ShiftRight => Number::Integer(left.integer() >> shift_count()).to(scalar),
        BinaryOp::BitAnd => on_integers(|a, b| a & b),
        BinaryOp::BitOr => on_integers(|a, b| a | b),
        BinaryOp::BitXor => on_integers(|a, b| a ^ b),
    }
}
