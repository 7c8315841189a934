//! Arithmetic at compile time, with the results that a GPU gives.

mod intrinsics;

use std::rc::Rc;

pub use intrinsics::intrinsic;

use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::types::{Kind, Scalar};

/// Every scalar of a value, in the order of an initialiser list.
pub type Constant = Rc<[Number]>;

/// Wide enough for a literal. A number of any other type is rounded or wrapped to its 32 bits.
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
        _ => operand,
    };
    result.to(scalar)
}

/// Both operands have the type `scalar`, but for the count of a shift.
pub fn binary(op: BinaryOp, left: Number, right: Number, scalar: Scalar) -> Number {
    match op {
        BinaryOp::Equal => (left == right).into(),
        BinaryOp::NotEqual => (left != right).into(),
        BinaryOp::Less => (left < right).into(),
        BinaryOp::LessEqual => (left <= right).into(),
        BinaryOp::Greater => (left > right).into(),
        BinaryOp::GreaterEqual => (left >= right).into(),
        BinaryOp::And => (left.is_true() && right.is_true()).into(),
        BinaryOp::Or => (left.is_true() || right.is_true()).into(),
        _ if scalar.kind() == Kind::Float => Number::Real(real(op, left.real(), right.real())).to(scalar),
        _ => Number::Integer(integer(op, left.integer(), right.integer())).to(scalar),
    }
}

fn real(op: BinaryOp, left: f64, right: f64) -> f64 {
    match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        _ => left % right,
    }
}

fn integer(op: BinaryOp, left: i64, right: i64) -> i64 {
    match op {
        BinaryOp::Add => left.wrapping_add(right),
        BinaryOp::Subtract => left.wrapping_sub(right),
        BinaryOp::Multiply => left.wrapping_mul(right),
        // Direct3D sets every bit when it divides by zero.
        BinaryOp::Divide => left.checked_div(right).unwrap_or(-1),
        BinaryOp::Remainder => left.checked_rem(right).unwrap_or(-1),
        BinaryOp::ShiftLeft => left << (right & 31),
        BinaryOp::ShiftRight => left >> (right & 31),
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitOr => left | right,
        _ => left ^ right,
    }
}
