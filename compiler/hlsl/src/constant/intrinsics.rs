//! Intrinsics on constants. Those that are not here run on the GPU.

use naga::MathFunction as Math;

use super::{Constant, Number};
use crate::builtins::Op;
use crate::types::{Kind, Numeric};

/// `operand` is the type of the last argument.
pub fn intrinsic(op: Op, arguments: &[Constant], operand: Numeric, result: Numeric) -> Option<Constant> {
    let first = arguments.first()?;
    let dot = |a: &[Number], b: &[Number]| a.iter().zip(b).map(|(a, b)| a.real() * b.real()).sum::<f64>();
    let component = |index: usize| match op {
        Op::Any => Some(first.iter().any(|number| number.is_true()).into()),
        Op::All => Some(first.iter().all(|number| number.is_true()).into()),
        Op::Geometry(Math::Dot) if operand.kind() == Kind::Float => Some(Number::Real(dot(first, &arguments[1]))),
        Op::Geometry(Math::Length) => Some(Number::Real(dot(first, first).sqrt())),
        Op::Geometry(Math::Normalize) => Some(Number::Real(first[index].real() / dot(first, first).sqrt())),
        _ => {
            let argument = |position: usize| arguments.get(position).unwrap_or(first).get(index).copied();
            per_component(op, [argument(0)?, argument(1)?, argument(2)?], result.kind())
        }
    };
    (0..result.count().into()).map(|index| component(index).map(|number: Number| number.to(result.scalar))).collect()
}

fn per_component(op: Op, [a, b, c]: [Number; 3], result: Kind) -> Option<Number> {
    let min = |a: Number, b: Number| if b < a || a.real().is_nan() { b } else { a };
    let max = |a: Number, b: Number| if b > a || a.real().is_nan() { b } else { a };
    Some(match (op, a) {
        (Op::Math(Math::Min), _) => min(a, b),
        (Op::Math(Math::Max), _) => max(a, b),
        (Op::Clamp, _) => min(max(a, b), c),
        (Op::Select, _) => *if a.is_true() { &b } else { &c },
        (Op::Sign, _) => Number::Integer(i64::from(a.real() > 0.0) - i64::from(a.real() < 0.0)),
        (Op::Math(Math::Abs), Number::Integer(value)) => Number::Integer(value.wrapping_abs()),
        (Op::Math(Math::CountOneBits), _) => Number::Integer((a.integer() as u32).count_ones().into()),
        (Op::Bitcast, _) => return bitcast(a, result),
        (_, Number::Real(value)) => Number::Real(real(op, value, b.real(), c.real())?),
        _ => return None,
    })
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

fn real(op: Op, a: f64, b: f64, c: f64) -> Option<f64> {
    Some(match op {
        Op::Math(Math::Abs) => a.abs(),
        Op::Math(Math::Saturate) if a.is_nan() => 0.0,
        Op::Math(Math::Saturate) => a.clamp(0.0, 1.0),
        Op::Math(Math::Floor) => a.floor(),
        Op::Math(Math::Ceil) => a.ceil(),
        Op::Math(Math::Round) => a.round_ties_even(),
        Op::Math(Math::Trunc) => a.trunc(),
        Op::Math(Math::Fract) => a - a.floor(),
        Op::Math(Math::Sqrt) => a.sqrt(),
        Op::Math(Math::InverseSqrt) => a.sqrt().recip(),
        Op::Math(Math::Exp) => a.exp(),
        Op::Math(Math::Exp2) => a.exp2(),
        Op::Math(Math::Log) => a.ln(),
        Op::Math(Math::Log2) => a.log2(),
        Op::Math(Math::Sin) => a.sin(),
        Op::Math(Math::Cos) => a.cos(),
        Op::Math(Math::Tan) => a.tan(),
        Op::Math(Math::Acos) => a.acos(),
        Op::Math(Math::Atan) => a.atan(),
        Op::Math(Math::Radians) => a.to_radians(),
        Op::Math(Math::Degrees) => a.to_degrees(),
        Op::Math(Math::Mix) => a + (b - a) * c,
        Op::Pow if a > 0.0 => a.powf(b),
        Op::Rcp => a.recip(),
        _ => return None,
    })
}
