//! Conversions to 16-bit floats by Direct3D's rules: they round toward zero, so no finite value becomes infinite.
//!
//! WGSL leaves both the rounding and the overflow to the driver, and a driver may drop a `pack2x16float` whose result
//! is unpacked again. So the bits are worked out here.

use naga::MathFunction as Math;
use passlab_model::frame::LARGEST_HALF;

use super::texels::Helper;
use super::{Lowerer, Value};
use crate::syntax::ast::BinaryOp::{BitAnd, BitOr, Greater, Less, Multiply, ShiftRight, Subtract};
use crate::types::{Kind, Scalar, Type};

const LARGEST_BITS: u32 = 0x7bff;
const INFINITY_BITS: u32 = 0x7c00;
const NAN_BITS: u32 = 0x7e00;
const SIGN_BIT: u32 = 0x8000;
/// Below this a half has no exponent, and counts steps of `SMALLEST`.
const SMALLEST_NORMAL: f64 = 1.0 / 16_384.0;
const SMALLEST: f64 = 1.0 / 16_777_216.0;
/// A float has this many more bits of fraction than a half.
const DROPPED_BITS: u32 = 13;
/// The difference between the two exponents' biases, where a half has its exponent.
const BIAS_DIFFERENCE: u32 = (127 - 15) << 10;

impl Lowerer<'_> {
    /// `f32tof16` of a scalar or a vector.
    pub(super) fn float_to_half(&mut self, x: Value) -> Value {
        let count = x.numeric().count();
        let (helper, ty) = ((Helper::FloatToHalf(count), "f32tof16"), Type::vector(Scalar::Uint, count));
        self.call_helper(helper, &[("x", x)], ty, &|this, parameters| {
            let x = parameters[0];
            let size = this.map(Math::Abs, &[x]);
            let size = this.named("size", size);

            let bits = this.bitcast(size, Kind::Uint);
            let shortened = this.with_number(ShiftRight, bits, DROPPED_BITS.into());
            let (normal, largest) =
                (this.with_number(Subtract, shortened, BIAS_DIFFERENCE.into()), this.filled(LARGEST_BITS.into(), ty));
            let normal = this.map(Math::Min, &[normal, largest]);
            let steps = this.with_number(Multiply, size, SMALLEST.recip());
            let (is_tiny, steps) = (this.with_number(Less, size, SMALLEST_NORMAL), this.cast(steps, Kind::Uint));
            let finite = this.select(is_tiny, steps, normal);
            let finite = this.named("finite", finite);

            let (nan, infinity) = (this.filled(NAN_BITS.into(), ty), this.filled(INFINITY_BITS.into(), ty));
            let (is_nan, is_finite) = (this.compare_with_infinity(Greater, x), this.compare_with_infinity(Less, x));
            let other = this.select(is_nan, nan, infinity);
            let unsigned = this.select(is_finite, finite, other);

            let bits = this.bitcast(x, Kind::Uint);
            let high = this.with_number(ShiftRight, bits, 16.0);
            let sign = this.with_number(BitAnd, high, SIGN_BIT.into());
            Some(this.binary(BitOr, unsigned, sign))
        })
    }

    /// `f16tof32` of a scalar or a vector.
    pub(super) fn half_to_float(&mut self, bits: Value) -> Value {
        let count = bits.numeric().count();
        let convert = |index| {
            let word = self.component(bits, index);
            let halves = self.math(Math::Unpack2x16float, &[word], Type::vector(Scalar::Float, 2));
            self.component(halves, 0)
        };
        let components: Vec<Value> = (0..count).map(convert).collect();
        self.compose(Type::vector(Scalar::Float, count), &components)
    }

    /// Prepares a `float4` for a store to 16-bit floats: a finite value is held within their range.
    pub(super) fn within_half_range(&mut self, texel: Value) -> Value {
        let helper = (Helper::WithinHalfRange, "within_half_range");
        self.call_helper(helper, &[("texel", texel)], texel.ty, &|this, parameters| {
            let texel = parameters[0];
            let (low, high) =
                (this.filled((-LARGEST_HALF).into(), texel.ty), this.filled(LARGEST_HALF.into(), texel.ty));
            let (is_finite, held) = (this.compare_with_infinity(Less, texel), this.clamp(texel, low, high));
            Some(this.select(is_finite, held, texel))
        })
    }
}
