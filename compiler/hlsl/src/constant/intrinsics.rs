//! Evaluates intrinsics whose arguments are constant. Those that return `None` here are left to the GPU.

use naga::MathFunction as F;

use super::{Constant, Number};
use crate::builtins::{ComponentOp, Op, WholeOp};
use crate::types::{Kind, Numeric};

/// `operand` is the type of the last argument.
pub fn intrinsic(op: Op, arguments: &[Constant], operand: Numeric, result: Numeric) -> Option<Constant> {
    let first = arguments.first()?;
    let component = |index: usize| match op {
        Op::PerComponent(op) => {
            let argument = |position: usize| arguments.get(position).unwrap_or(first).get(index).copied();
            per_component(op, [argument(0)?, argument(1)?, argument(2)?], result.kind())
        }
        Op::Whole(op) => whole(op, arguments, operand, index),
        // No other operation that reaches the typed tree is pure.
        _ => None,
    };
    (0..result.count().into()).map(|index| component(index).map(|number: Number| number.to(result.scalar))).collect()
}

/// Returns the component of the result at `index`.
fn whole(op: WholeOp, arguments: &[Constant], operand: Numeric, index: usize) -> Option<Number> {
    use WholeOp::*;
    let first = &arguments[0];
    let dot = |a: &[Number], b: &[Number]| a.iter().zip(b).map(|(a, b)| a.real() * b.real()).sum::<f64>();
    Some(match op {
        Any => first.iter().any(|number| number.is_true()).into(),
        All => first.iter().all(|number| number.is_true()).into(),
        Geometry(F::Dot) if operand.kind() == Kind::Float => Number::Real(dot(first, &arguments[1])),
        Geometry(F::Length) => Number::Real(dot(first, first).sqrt()),
        Geometry(F::Normalize) => Number::Real(first[index].real() / dot(first, first).sqrt()),
        AddUint64 | DotAdd(_) | Pack(_) | Unpack => return None,
        Geometry(_) | ColorToBytes | Determinant | Dst | Lit | Msad4 | Mul | Transpose => return None,
    })
}

fn per_component(op: ComponentOp, [a, b, c]: [Number; 3], result: Kind) -> Option<Number> {
    use ComponentOp::*;
    Some(match op {
        Math(function) => math(function, [a, b, c])?,
        Clamp => min(max(a, b), c),
        Select => *if a.is_true() { &b } else { &c },
        Sign => Number::Integer(i64::from(a.real() > 0.0) - i64::from(a.real() < 0.0)),
        Bitcast => bitcast(a, result)?,
        Pow => Number::Real(a.real().powf(b.real())),
        Rcp => Number::Real(a.real().recip()),
        Bitcast16 | FloatToHalf | HalfToFloat | IsFinite | IsInf | IsNan | Ldexp | Log10 | Mad | SmoothStep => {
            return None;
        }
    })
}

fn math(function: F, [a, b, c]: [Number; 3]) -> Option<Number> {
    Some(match (function, a) {
        (F::Min, _) => min(a, b),
        (F::Max, _) => max(a, b),
        (F::CountOneBits, _) => Number::Integer((a.integer() as u32).count_ones().into()),
        (F::Abs, Number::Integer(value)) => Number::Integer(value.wrapping_abs()),
        (_, Number::Integer(_)) => return None,
        (_, Number::Real(value)) => Number::Real(real(function, value, b.real(), c.real())?),
    })
}

fn min(a: Number, b: Number) -> Number {
    if b < a || a.real().is_nan() { b } else { a }
}

fn max(a: Number, b: Number) -> Number {
    if b > a || a.real().is_nan() { b } else { a }
}

/// A NaN is left to the GPU, as its bits would not survive here.
fn bitcast(number: Number, result: Kind) -> Option<Number> {
    let bits = match number {
        Number::Integer(value) => value as u32,
        Number::Real(value) => (value as f32).to_bits(),
    };
    match (result, f32::from_bits(bits)) {
        (Kind::Float, value) => (!value.is_nan()).then_some(Number::Real(value.into())),
        _ => Some(Number::Integer(bits.into())),
    }
}

fn real(function: F, a: f64, b: f64, c: f64) -> Option<f64> {
    Some(match function {
        F::Abs => a.abs(),
        F::Saturate if a.is_nan() => 0.0,
        F::Saturate => a.clamp(0.0, 1.0),
        F::Floor => a.floor(),
        F::Ceil => a.ceil(),
        F::Round => a.round_ties_even(),
        F::Trunc => a.trunc(),
        F::Fract => a - a.floor(),
        F::Sqrt => a.sqrt(),
        F::InverseSqrt => a.sqrt().recip(),
        F::Exp => a.exp(),
        F::Exp2 => a.exp2(),
        F::Log => a.ln(),
        F::Log2 => a.log2(),
        F::Sin => a.sin(),
        F::Cos => a.cos(),
        F::Tan => a.tan(),
        F::Acos => a.acos(),
        F::Atan => a.atan(),
        F::Radians => a.to_radians(),
        F::Degrees => a.to_degrees(),
        F::Mix => a + (b - a) * c,
        _ => return None,
    })
}
