//! Intrinsics, with the meaning that DXC gives them.

use naga::{DerivativeAxis, DerivativeControl, Expression, MathFunction as Math, RelationalFunction};
use passlab_model::shader::Stage;

use super::{Lowerer, Value};
use crate::builtins::Op;
use crate::syntax::ast::BinaryOp;
use crate::tree::ExprId;
use crate::types::{Kind, Numeric, Scalar, Type};

const SIGN_BIT: u32 = 0x8000_0000;
const EXPONENT_BITS: u32 = 0x7f80_0000;
/// The exponent bits of 0.5.
const HALF_EXPONENT: u32 = 0x3f00_0000;

impl Lowerer<'_> {
    /// `None` where there is no value: the result is `void`, or an error has been reported.
    pub(super) fn builtin(&mut self, op: Op, arguments: &[ExprId], ty: Type) -> Option<Value> {
        match op {
            Op::Sample(sampling) => return self.sample(sampling, arguments, ty),
            Op::Load => return self.load_method(arguments, ty),
            Op::LevelOfDetail { clamped } => return self.level_of_detail(clamped, arguments),
            Op::Frexp | Op::Modf | Op::SinCos => return Some(self.with_outputs(op, arguments)),
            Op::GetDimensions => self.get_dimensions(arguments)?,
            Op::Atomic(_) | Op::CompareExchange => self.atomic(op, arguments)?,
            Op::Barrier(memory) => self.barrier(memory),
            _ => {
                let values = self.values(arguments);
                return self.compute(op, &values, ty);
            }
        }
        None
    }

    fn compute(&mut self, op: Op, values: &[Value], ty: Type) -> Option<Value> {
        let x = values[0];
        Some(match op {
            Op::Clip => {
                let below = self.with_number(BinaryOp::Less, x, 0.0);
                let any_below = self.reduce(RelationalFunction::Any, below);
                self.when(any_below, Self::discard);
                return None;
            }
            Op::All => self.reduce(RelationalFunction::All, x),
            Op::Any => self.reduce(RelationalFunction::Any, x),
            Op::Mul => self.product(x, values[1], ty),
            Op::Transpose => self.transpose(x),
            Op::Determinant => self.determinant(x),
            Op::Geometry(fun) => self.geometry(fun, values, ty),
            Op::Lit => self.lit(x, values[1], values[2]),
            Op::Dst => {
                let (a, b) = (self.component(x, 1), self.component(values[1], 1));
                let parts = [
                    self.float(1.0),
                    self.binary(BinaryOp::Multiply, a, b),
                    self.component(x, 2),
                    self.component(values[1], 3),
                ];
                self.compose(ty, &parts)
            }
            Op::ColorToBytes => {
                let swapped = self.swizzle(x, &[2, 1, 0, 3]);
                let scaled = self.with_number(BinaryOp::Multiply, swapped, 255.001_953);
                self.cast(scaled, Kind::Int)
            }
            Op::Msad4 => self.msad4(x, values[1], values[2]),
            _ => {
                let result = ty.numeric()?;
                self.by_rows(values, result, &|this, row| this.per_component(op, row, result.kind()))
            }
        })
    }

    fn bitcast16(&mut self, x: Value, kind: Kind) -> Value {
        let bits = match x.numeric().kind() {
            own if own == kind => return x,
            Kind::Float => self.per_component(Op::FloatToHalf, &[x], Kind::Uint),
            _ => self.cast(x, Kind::Uint),
        };
        match kind {
            Kind::Float => self.per_component(Op::HalfToFloat, &[bits], kind),
            // Shifting back down extends the sign of an `int`.
            _ => {
                let high = self.with_number(BinaryOp::ShiftLeft, bits, 16.0);
                let high = self.bitcast(high, kind);
                self.with_number(BinaryOp::ShiftRight, high, 16.0)
            }
        }
    }

    /// On scalars or vectors, with a result of the same size and of this kind.
    fn per_component(&mut self, op: Op, values: &[Value], kind: Kind) -> Value {
        let x = values[0];
        match op {
            Op::Math(fun) => {
                let result = self.map(fun, values);
                self.cast(result, kind)
            }
            Op::Derivative(axis, control) => self.derivative(axis, control, x),
            Op::Select => self.select(x, values[1], values[2]),
            Op::Bitcast => self.bitcast(x, kind),
            Op::Bitcast16 => self.bitcast16(x, kind),
            Op::Clamp => self.clamp(x, values[1], values[2]),
            Op::SmoothStep => self.smooth_step(x, values[1], values[2]),
            Op::Pow if self.is_everywhere(values[1], 2.0) => self.binary(BinaryOp::Multiply, x, x),
            Op::Pow => self.map(Math::Pow, values),
            Op::Rcp => {
                let one = self.float(1.0);
                self.binary(BinaryOp::Divide, one, x)
            }
            Op::Mad => {
                let product = self.binary(BinaryOp::Multiply, x, values[1]);
                self.binary(BinaryOp::Add, product, values[2])
            }
            Op::Log10 => {
                let log2 = self.map(Math::Log2, values);
                self.with_number(BinaryOp::Multiply, log2, std::f64::consts::LOG10_2)
            }
            Op::Ldexp => {
                let scale = self.map(Math::Exp2, &values[1..]);
                self.binary(BinaryOp::Multiply, x, scale)
            }
            Op::Sign => {
                let sign = if x.numeric().kind() == Kind::Uint {
                    self.cast(x, Kind::Bool)
                } else {
                    self.map(Math::Sign, values)
                };
                self.cast(sign, Kind::Int)
            }
            Op::FloatToHalf | Op::HalfToFloat => {
                let convert = |index| {
                    let component = self.component(x, index);
                    self.convert_half(component)
                };
                let components: Vec<Value> = (0..x.numeric().count()).map(convert).collect();
                self.compose(x.numeric().with(kind.into()).into(), &components)
            }
            // WGSL may assume that no float is infinite or NaN, so only the bits can tell.
            _ => {
                let bits = self.bitcast(x, Kind::Uint);
                let magnitude = self.with_number(BinaryOp::BitAnd, bits, (!SIGN_BIT).into());
                let test = match op {
                    Op::IsNan => BinaryOp::Greater,
                    Op::IsInf => BinaryOp::Equal,
                    _ => BinaryOp::Less,
                };
                self.with_number(test, magnitude, EXPONENT_BITS.into())
            }
        }
    }

    pub(super) fn derivative(&mut self, axis: DerivativeAxis, ctrl: DerivativeControl, value: Value) -> Value {
        self.require_stage(Stage::Pixel, "take derivatives", "take the difference of two neighbouring values");
        self.has_derivatives = true;
        let value = self.at_run_time(value);
        self.emit(Expression::Derivative { axis, ctrl, expr: value.handle }, value.ty)
    }

    fn are_ordered(&self, low: Value, high: Value) -> bool {
        let pair = self.numbers(low).zip(self.numbers(high));
        pair.is_some_and(|(low, high)| low.iter().zip(&high).all(|(low, high)| low < high))
    }

    /// WGSL's own may refuse bounds that cross, or take the middle of the three.
    pub(super) fn clamp(&mut self, x: Value, low: Value, high: Value) -> Value {
        if self.are_ordered(low, high) {
            return self.map(Math::Clamp, &[x, low, high]);
        }
        let raised = self.map(Math::Max, &[x, low]);
        self.map(Math::Min, &[raised, high])
    }

    /// Some drivers leave edges that are not in order undefined.
    fn smooth_step(&mut self, from: Value, to: Value, x: Value) -> Value {
        if self.are_ordered(from, to) {
            return self.map(Math::SmoothStep, &[from, to, x]);
        }
        let (distance, width) = (self.binary(BinaryOp::Subtract, x, from), self.binary(BinaryOp::Subtract, to, from));
        let t = self.binary(BinaryOp::Divide, distance, width);
        let t = self.map(Math::Saturate, &[t]);
        let (square, slope) = (self.binary(BinaryOp::Multiply, t, t), self.with_number(BinaryOp::Multiply, t, -2.0));
        let ease = self.with_number(BinaryOp::Add, slope, 3.0);
        self.binary(BinaryOp::Multiply, square, ease)
    }

    fn convert_half(&mut self, value: Value) -> Value {
        let pair = Type::vector(Scalar::Float, 2);
        if value.numeric().kind() == Kind::Float {
            let parts = [value, self.float(0.0)];
            let padded = self.compose(pair, &parts);
            return self.math(Math::Pack2x16float, &[padded], Type::UINT);
        }
        let halves = self.math(Math::Unpack2x16float, &[value], pair);
        self.component(halves, 0)
    }

    fn geometry(&mut self, fun: Math, values: &[Value], ty: Type) -> Value {
        if fun == Math::Dot {
            return self.dot(values[0], values[1]);
        }
        if values[0].numeric().count() > 1 || matches!(fun, Math::Length | Math::Distance) {
            return self.math(fun, values, ty);
        }
        // WGSL has the others only for vectors.
        let (pair, zero) = (Type::vector(Scalar::Float, 2), self.float(0.0));
        let pad = |(index, &value): (usize, &Value)| {
            if fun == Math::Refract && index == 2 { value } else { self.compose(pair, &[value, zero]) }
        };
        let padded: Vec<Value> = values.iter().enumerate().map(pad).collect();
        let result = self.math(fun, &padded, pair);
        self.component(result, 0)
    }

    fn lit(&mut self, n_dot_l: Value, n_dot_h: Value, power: Value) -> Value {
        let (zero, one) = (self.float(0.0), self.float(1.0));
        let (diffuse, least) = (self.map(Math::Max, &[n_dot_l, zero]), self.map(Math::Min, &[n_dot_l, n_dot_h]));
        let (is_dark, highlight) = (self.binary(BinaryOp::Less, least, zero), self.map(Math::Pow, &[n_dot_h, power]));
        let specular = self.select(is_dark, zero, highlight);
        self.compose(Type::vector(Scalar::Float, 4), &[one, diffuse, specular, one])
    }

    fn msad4(&mut self, reference: Value, source: Value, mut sums: Value) -> Value {
        let byte = |this: &mut Self, word: Value, index: u8| {
            let shifted = this.with_number(BinaryOp::ShiftRight, word, (index % 4 * 8).into());
            this.with_number(BinaryOp::BitAnd, shifted, 255.0)
        };
        let words = self.parts(source);
        let bytes: Vec<Value> = (0..7).map(|index| byte(self, words[usize::from(index / 4)], index)).collect();
        for (index, window) in (0..4).zip(bytes.windows(4)) {
            let wanted = byte(self, reference, index);
            let pair = [self.spread(wanted, 4), self.compose(sums.ty, window)];
            let (high, low) = (self.map(Math::Max, &pair), self.map(Math::Min, &pair));
            let difference = self.binary(BinaryOp::Subtract, high, low);
            let (counts, more) = (self.cast(wanted, Kind::Bool), self.binary(BinaryOp::Add, sums, difference));
            sums = self.select(counts, more, sums);
        }
        sums
    }

    /// `sincos`, `modf` and `frexp`.
    fn with_outputs(&mut self, op: Op, arguments: &[ExprId]) -> Value {
        let x = self.value(arguments[0]);
        let shape: Numeric = x.numeric();
        let each = |this: &mut Self, fun| this.by_rows(&[x], shape, &|this, row| this.map(fun, row));
        let (result, outputs) = match op {
            Op::SinCos => (x, vec![each(self, Math::Sin), each(self, Math::Cos)]),
            Op::Modf => {
                let whole = each(self, Math::Trunc);
                (self.binary(BinaryOp::Subtract, x, whole), vec![whole])
            }
            _ => {
                let fraction = self.by_rows(&[x], shape, &|this, row| this.frexp(row[0], false));
                (fraction, vec![self.by_rows(&[x], shape, &|this, row| this.frexp(row[0], true))])
            }
        };
        arguments[1..].iter().zip(outputs).for_each(|(&target, value)| _ = self.assign(target, value));
        result
    }

    fn frexp(&mut self, x: Value, wants_exponent: bool) -> Value {
        let bits = self.bitcast(x, Kind::Uint);
        let part = if wants_exponent {
            let biased = self.with_number(BinaryOp::BitAnd, bits, EXPONENT_BITS.into());
            let biased = self.with_number(BinaryOp::ShiftRight, biased, 23.0);
            let biased = self.cast(biased, Kind::Float);
            self.with_number(BinaryOp::Subtract, biased, (HALF_EXPONENT >> 23).into())
        } else {
            let rest = self.with_number(BinaryOp::BitAnd, bits, (!EXPONENT_BITS).into());
            let fraction = self.with_number(BinaryOp::BitOr, rest, HALF_EXPONENT.into());
            self.bitcast(fraction, Kind::Float)
        };
        let (is_zero, zero) = (self.with_number(BinaryOp::Equal, x, 0.0), self.zero(x.ty));
        self.select(is_zero, zero, part)
    }
}
