//! The functions that constants of a pipeline can call.

use std::f64::consts::TAU;

pub(crate) type Lanes = [f64; 4];

pub struct Intrinsic {
    pub name: &'static str,
    pub parameters: &'static [&'static str],
    pub doc: &'static str,
    pub(crate) rule: Rule,
}

#[derive(Clone, Copy)]
pub(crate) enum Rule {
    /// From the same component of each argument. The result is a float.
    Each(fn(Lanes) -> f64),
    /// The same, but integers stay integers.
    EachKeepingType(fn(Lanes) -> f64),
    /// From whole vectors, whose unused components are 0, to a scalar.
    Reduce(fn(Lanes, Lanes) -> f64),
    Normalize,
    Cross,
    /// It exists in materials, but has no value while compiling.
    Never,
}

impl Intrinsic {
    pub fn named(name: &str) -> Option<&'static Self> {
        INTRINSICS.iter().find(|intrinsic| intrinsic.name == name)
    }

    pub fn folds(&self) -> bool {
        !matches!(self.rule, Rule::Never)
    }
}

pub(crate) fn dot(a: Lanes, b: Lanes) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn distance(a: Lanes, b: Lanes) -> f64 {
    let difference = std::array::from_fn(|lane| a[lane] - b[lane]);
    dot(difference, difference).sqrt()
}

fn smoothstep([min, max, value, _]: Lanes) -> f64 {
    let t = ((value - min) / (max - min)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

macro_rules! intrinsics {
    ($($name:literal($($parameter:literal),*) = $rule:expr, $doc:literal;)+) => {
        pub const INTRINSICS: &[Intrinsic] = {
            use Rule::*;
            &[$(Intrinsic { name: $name, parameters: &[$($parameter),*], doc: $doc, rule: $rule }),+]
        };
    };
}

intrinsics! {
    "abs"("Input") = EachKeepingType(|[x, ..]| x.abs()), "The value without its sign.";
    "acos"("Input") = Each(|[x, ..]| x.acos()), "The arc cosine, in radians.";
    "asin"("Input") = Each(|[x, ..]| x.asin()), "The arc sine, in radians.";
    "atan"("Input") = Each(|[x, ..]| x.atan()), "The arc tangent, in radians.";
    "atan2"("Y", "X") = Each(|[y, x, ..]| y.atan2(x)), "The angle of the point (X, Y), in radians.";
    "ceil"("Input") = Each(|[x, ..]| x.ceil()), "Rounds up.";
    "clamp"("Input", "Min", "Max") = EachKeepingType(|[x, min, max, _]| x.max(min).min(max)), "Holds a value between two others.";
    "cos"("Input") = Each(|[x, ..]| (x * TAU).cos()), "The cosine of an angle in turns, not radians.";
    "cross"("A", "B") = Cross, "The cross product of two float3 values.";
    "distance"("A", "B") = Reduce(distance), "The distance between two points.";
    "dot"("A", "B") = Reduce(dot), "The dot product.";
    "exp"("Input") = Each(|[x, ..]| x.exp()), "e to that power.";
    "exp2"("Input") = Each(|[x, ..]| x.exp2()), "2 to that power.";
    "floor"("Input") = Each(|[x, ..]| x.floor()), "Rounds down.";
    "fmod"("A", "B") = Each(|[a, b, ..]| a % b), "The remainder, with the sign of A.";
    "frac"("Input") = Each(|[x, ..]| x - x.floor()), "What is left after rounding down.";
    "length"("Input") = Reduce(distance), "A vector's length.";
    "lerp"("A", "B", "Alpha") = Each(|[a, b, t, _]| a + (b - a) * t), "A at 0, B at 1, and a mix between.";
    "log"("Input") = Each(|[x, ..]| x.ln()), "The natural logarithm.";
    "log10"("X") = Each(|[x, ..]| x.log10()), "The logarithm to base 10.";
    "log2"("X") = Each(|[x, ..]| x.log2()), "The logarithm to base 2.";
    "max"("A", "B") = EachKeepingType(|[a, b, ..]| a.max(b)), "The larger value.";
    "min"("A", "B") = EachKeepingType(|[a, b, ..]| a.min(b)), "The smaller value.";
    "normalize"("VectorInput") = Normalize, "The vector with length 1.";
    "pow"("Base", "Exponent") = Each(|[base, exponent, ..]| base.powf(exponent)), "Base to the power of Exponent.";
    "rcp"("x") = Each(|[x, ..]| x.recip()), "1 over the value.";
    "round"("Input") = Each(|[x, ..]| x.round_ties_even()), "The nearest whole number; a tie goes to the even one.";
    "rsqrt"("x") = Each(|[x, ..]| x.sqrt().recip()), "1 over the square root.";
    "saturate"("Input") = Each(|[x, ..]| x.clamp(0.0, 1.0)), "Holds a value between 0 and 1.";
    "sign"("Input") = EachKeepingType(|[x, ..]| if x == 0.0 { 0.0 } else { x.signum() }), "-1, 0 or 1.";
    "sin"("Input") = Each(|[x, ..]| (x * TAU).sin()), "The sine of an angle in turns, not radians.";
    "smoothstep"("Min", "Max", "Value") = Each(smoothstep), "A smooth rise from 0 at Min to 1 at Max.";
    "sqrt"("Input") = Each(|[x, ..]| x.sqrt()), "The square root.";
    "step"("Y", "X") = Each(|[edge, x, ..]| f64::from(x >= edge)), "1 once X has reached Y, else 0.";
    "tan"("Input") = Each(|[x, ..]| (x * TAU).tan()), "The tangent of an angle in turns, not radians.";
    "trunc"("Input") = Each(|[x, ..]| x.trunc()), "Rounds toward 0.";
    "ddx"("Value") = Never, "The change to the next pixel across.";
    "ddy"("Value") = Never, "The change to the next pixel down.";
    "fwidth"("x") = Never, "The change to the next pixels.";
    "reflect"("incident", "normal") = Never, "A mirrored direction.";
    "refract"("incident", "normal", "ratio") = Never, "A bent direction.";
}
