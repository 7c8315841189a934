//! Intrinsics, with the meaning that DXC gives them.

use naga::{DerivativeAxis, DerivativeControl, Expression, MathFunction as Math, RelationalFunction};
use passlab_model::shader::Stage;

use super::atomics::AtomicOp;
use super::{Lowerer, Value};
use crate::builtins::{ComponentOp, Op, WholeOp};
use crate::syntax::ast::BinaryOp;
use crate::tree::ExprId;
use crate::types::{Kind, Scalar, Type};

const SIGN_BIT: u32 = 0x8000_0000;
const EXPONENT_BITS: u32 = 0x7f80_0000;
/// The exponent bits of 0.5.
const HALF_EXPONENT: u32 = 0x3f00_0000;

impl Lowerer<'_> {
    /// `None` where there is no value: the result is `void`, or an error has been reported.
    pub(super) fn builtin(&mut self, op: Op, arguments: &[ExprId], ty: Type) -> Option<Value> {
        match op {
            Op::PerComponent(each) => {
                let (values, result) = (self.values(arguments), ty.numeric()?);
                let value = self.by_rows(&values, result, &|this, row| this.per_component(each, row, result.kind()));
                self.trace_intrinsic(op, &values, value);
                Some(self.wrapped(value))
            }
            Op::Whole(whole) => {
                let values = self.values(arguments);
                let value = self.whole(whole, &values, ty).retyped(ty);
                self.trace_intrinsic(op, &values, value);
                Some(self.wrapped(value))
            }
            Op::Derivative(axis, control) => {
                let x = self.value(arguments[0]);
                Some(self.by_rows(&[x], ty.numeric()?, &|this, row| this.derivative(axis, control, row[0])))
            }
            Op::Frexp => Some(self.frexp(arguments)),
            Op::Modf => Some(self.modf(arguments)),
            Op::Sample(sampling) => self.sample(sampling, arguments, ty),
            Op::Load => self.load_method(arguments, ty),
            Op::Count { up } => self.resource(arguments[0]).map(|buffer| self.count(buffer, up)),
            Op::Append => self.append_element(arguments),
            Op::Consume => self.consume_element(arguments[0], ty),
            Op::LevelOfDetail { clamped } => self.level_of_detail(clamped, arguments),
            Op::SinCos => {
                self.sin_cos(arguments);
                None
            }
            Op::Clip => {
                self.clip(arguments[0]);
                None
            }
            Op::Barrier(memory) => {
                self.barrier(memory);
                None
            }
            Op::GetDimensions => {
                self.get_dimensions(arguments);
                None
            }
            Op::Atomic(function) => {
                self.atomic(AtomicOp::Function(function), arguments);
                None
            }
            Op::CompareExchange => {
                self.atomic(AtomicOp::CompareExchange, arguments);
                None
            }
            Op::Binary(_) | Op::Identity | Op::Store => unreachable!("the checker rewrites {op:?}"),
        }
    }

    fn clip(&mut self, argument: ExprId) {
        let x = self.value(argument);
        let below = self.with_number(BinaryOp::Less, x, 0.0);
        let any_below = self.reduce(RelationalFunction::Any, below);
        self.when(any_below, Self::discard);
    }

    fn whole(&mut self, op: WholeOp, values: &[Value], ty: Type) -> Value {
        let x = values[0];
        match op {
            WholeOp::All => self.reduce(RelationalFunction::All, x),
            WholeOp::Any => self.reduce(RelationalFunction::Any, x),
            WholeOp::Mul => self.product(x, values[1], ty),
            WholeOp::Transpose => self.transpose(x),
            WholeOp::Determinant => self.determinant(x),
            WholeOp::Geometry(fun) => self.geometry(fun, values, ty),
            WholeOp::DotAdd(fun) => {
                let product = self.math(fun, &values[..2], ty);
                self.binary(BinaryOp::Add, product, values[2])
            }
            WholeOp::AddUint64 => self.add_uint64(x, values[1]),
            WholeOp::Pack(range) => self.pack_bytes(x, range),
            WholeOp::Unpack => self.unpack_bytes(x, ty),
            WholeOp::Lit => self.lit(x, values[1], values[2]),
            WholeOp::Dst => {
                let (a, b) = (self.component(x, 1), self.component(values[1], 1));
                let parts = [
                    self.float(1.0),
                    self.binary(BinaryOp::Multiply, a, b),
                    self.component(x, 2),
                    self.component(values[1], 3),
                ];
                self.compose(ty, &parts)
            }
            WholeOp::ColorToBytes => {
                let swapped = self.swizzle(x, &[2, 1, 0, 3]);
                let scaled = self.with_number(BinaryOp::Multiply, swapped, 255.001_953);
                self.cast(scaled, Kind::Int)
            }
            WholeOp::Msad4 => self.msad4(x, values[1], values[2]),
        }
    }

    pub(super) fn bitcast16(&mut self, x: Value, kind: Kind) -> Value {
        let bits = match x.numeric().kind() {
            own if own == kind => return x,
            Kind::Float => self.per_component(ComponentOp::FloatToHalf, &[x], Kind::Uint),
            Kind::Bool | Kind::Int | Kind::Uint => self.cast(x, Kind::Uint),
        };
        match kind {
            Kind::Float => self.per_component(ComponentOp::HalfToFloat, &[bits], kind),
            // Shifting back down extends the sign of an `int`.
            Kind::Bool | Kind::Int | Kind::Uint => {
                let high = self.with_number(BinaryOp::ShiftLeft, bits, 16.0);
                let high = self.bitcast(high, kind);
                self.with_number(BinaryOp::ShiftRight, high, 16.0)
            }
        }
    }

    /// Takes scalars or vectors. The result has their size, and components of this kind.
    fn per_component(&mut self, op: ComponentOp, values: &[Value], kind: Kind) -> Value {
        let x = values[0];
        match op {
            ComponentOp::Math(Math::ReverseBits) => self.reverse_bits(x),
            ComponentOp::Math(fun) => {
                let result = self.map(fun, values);
                self.cast(result, kind)
            }
            ComponentOp::Select => self.select(x, values[1], values[2]),
            ComponentOp::Bitcast => self.bitcast(x, kind),
            ComponentOp::Bitcast16 => self.bitcast16(x, kind),
            ComponentOp::Clamp => self.clamp(x, values[1], values[2]),
            ComponentOp::SmoothStep => self.smooth_step(x, values[1], values[2]),
            ComponentOp::Pow => self.power(x, values[1]),
            ComponentOp::Rcp => {
                let one = self.float(1.0);
                self.binary(BinaryOp::Divide, one, x)
            }
            ComponentOp::Mad => {
                let product = self.binary(BinaryOp::Multiply, x, values[1]);
                self.binary(BinaryOp::Add, product, values[2])
            }
            ComponentOp::Log10 => {
                let log2 = self.map(Math::Log2, values);
                self.with_number(BinaryOp::Multiply, log2, std::f64::consts::LOG10_2)
            }
            ComponentOp::Ldexp => {
                let scale = self.map(Math::Exp2, &values[1..]);
                self.binary(BinaryOp::Multiply, x, scale)
            }
            ComponentOp::Sign => {
                let sign = if x.numeric().kind() == Kind::Uint {
                    self.cast(x, Kind::Bool)
                } else {
                    self.map(Math::Sign, values)
                };
                self.cast(sign, Kind::Int)
            }
            ComponentOp::FloatToHalf => self.float_to_half(x),
            ComponentOp::HalfToFloat => self.half_to_float(x),
            ComponentOp::IsFinite => self.compare_with_infinity(BinaryOp::Less, x),
            ComponentOp::IsInf => self.compare_with_infinity(BinaryOp::Equal, x),
            ComponentOp::IsNan => self.compare_with_infinity(BinaryOp::Greater, x),
        }
    }

    /// Compares the bits of the magnitude, because WGSL may assume that no float is infinite or NaN.
    pub(super) fn compare_with_infinity(&mut self, test: BinaryOp, x: Value) -> Value {
        let bits = self.bitcast(x, Kind::Uint);
        let magnitude = self.with_number(BinaryOp::BitAnd, bits, (!SIGN_BIT).into());
        self.with_number(test, magnitude, EXPONENT_BITS.into())
    }

    pub(super) fn derivative(&mut self, axis: DerivativeAxis, ctrl: DerivativeControl, value: Value) -> Value {
        let help = "take the difference of two neighbouring values";
        if self.lacks_derivatives("they are 0 here", help) {
            return self.zero(value.ty);
        }
        self.require_stage(Stage::Pixel, "take derivatives", help);
        self.has_derivatives = true;
        let value = self.at_run_time(value);
        self.emit(Expression::Derivative { axis, ctrl, expr: value.handle }, value.ty)
    }

    fn are_ordered(&self, low: Value, high: Value) -> bool {
        let pair = self.numbers(low).zip(self.numbers(high));
        pair.is_some_and(|(low, high)| low.iter().zip(&high).all(|(low, high)| low < high))
    }

    /// WGSL's `clamp` may refuse bounds that cross, or return the median of the three, so it is used only for constant
    /// bounds that are in order.
    pub(super) fn clamp(&mut self, x: Value, low: Value, high: Value) -> Value {
        if self.are_ordered(low, high) {
            return self.map(Math::Clamp, &[x, low, high]);
        }
        let raised = self.map(Math::Max, &[x, low]);
        self.map(Math::Min, &[raised, high])
    }

    /// Some drivers leave `smoothstep` undefined unless its edges are in order, so it is otherwise written out.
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
        let (is_dark, highlight) = (self.binary(BinaryOp::Less, least, zero), self.power(n_dot_h, power));
        let specular = self.select(is_dark, zero, highlight);
        self.compose(Type::vector(Scalar::Float, 4), &[one, diffuse, specular, one])
    }

    /// A low word has overflowed if its sum is less than an operand.
    fn add_uint64(&mut self, a: Value, b: Value) -> Value {
        let sums = self.binary(BinaryOp::Add, a, b);
        let overflows = self.binary(BinaryOp::Less, sums, a);
        let (overflows, mut carries) = (self.cast(overflows, Kind::Uint), Vec::new());
        for low in (0..a.numeric().count()).step_by(2) {
            carries.extend([self.uint(0), self.component(overflows, low)]);
        }
        let carries = self.compose(a.ty, &carries);
        self.binary(BinaryOp::Add, sums, carries)
    }

    fn pack_bytes(&mut self, mut x: Value, range: Option<(i16, i16)>) -> Value {
        if let Some((low, high)) = range {
            let (low, high) = (self.filled(low.into(), x.ty), self.filled(high.into(), x.ty));
            x = self.clamp(x, low, high);
        }
        let bits = self.bitcast(x, Kind::Uint);
        let (bytes, mut word) = (self.with_number(BinaryOp::BitAnd, bits, 255.0), self.uint(0));
        for index in 0..4 {
            let byte = self.component(bytes, index);
            let byte = self.with_number(BinaryOp::ShiftLeft, byte, (index * 8).into());
            word = self.binary(BinaryOp::BitOr, word, byte);
        }
        word
    }

    /// Each byte is moved to the top first, so that shifting it down extends the sign of a signed one.
    fn unpack_bytes(&mut self, word: Value, ty: Type) -> Value {
        let tops = [24.0, 16.0, 8.0, 0.0].map(|bits| self.with_number(BinaryOp::ShiftLeft, word, bits));
        let tops = self.compose(Type::vector(Scalar::Uint, 4), &tops);
        let tops = self.bitcast(tops, ty.numeric().map_or(Kind::Uint, |numeric| numeric.kind()));
        self.with_number(BinaryOp::ShiftRight, tops, 24.0)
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
            let pair = [self.splat(wanted, 4), self.compose(sums.ty, window)];
            let (high, low) = (self.map(Math::Max, &pair), self.map(Math::Min, &pair));
            let difference = self.binary(BinaryOp::Subtract, high, low);
            let (counts, more) = (self.cast(wanted, Kind::Bool), self.binary(BinaryOp::Add, sums, difference));
            sums = self.select(counts, more, sums);
        }
        sums
    }

    fn map_rows(&mut self, fun: Math, x: Value) -> Value {
        self.by_rows(&[x], x.numeric(), &|this, row| this.map(fun, row))
    }

    fn sin_cos(&mut self, arguments: &[ExprId]) {
        let x = self.value(arguments[0]);
        let (sine, cosine) = (self.map_rows(Math::Sin, x), self.map_rows(Math::Cos, x));
        self.assign(arguments[1], sine);
        self.assign(arguments[2], cosine);
    }

    fn modf(&mut self, arguments: &[ExprId]) -> Value {
        let x = self.value(arguments[0]);
        let whole = self.map_rows(Math::Trunc, x);
        let fraction = self.binary(BinaryOp::Subtract, x, whole);
        self.assign(arguments[1], whole);
        fraction
    }

    fn frexp(&mut self, arguments: &[ExprId]) -> Value {
        let x = self.value(arguments[0]);
        let fraction = self.by_rows(&[x], x.numeric(), &|this, row| this.frexp_part(row[0], false));
        let exponent = self.by_rows(&[x], x.numeric(), &|this, row| this.frexp_part(row[0], true));
        self.assign(arguments[1], exponent);
        fraction
    }

    fn frexp_part(&mut self, x: Value, wants_exponent: bool) -> Value {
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
