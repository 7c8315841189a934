//! The operators and intrinsics of graph code: their pins, their HLSL, and how they fold.

use std::f64::consts::TAU;

use glam::{DVec4, Vec4Swizzles};

use Fold::{Lanes, Never, Pixels, Whole};
use Shape::{Fixed, Scalar, Widest};

#[derive(Debug)]
pub(crate) struct Math {
    pub name: &'static str,
    /// A name in lower case only documents its pin: that argument is positional.
    pub pins: &'static [&'static str],
    pub shape: Shape,
    /// `$0` to `$2` stand for the operands.
    pub hlsl: &'static str,
    fold: Fold,
    pub doc: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    /// Operands and result are as wide as the widest operand.
    Widest,
    /// The operands are, and the result is one number.
    Scalar,
    /// The widths of the operands, and of the result.
    Fixed(&'static [usize], usize),
}

#[derive(Clone, Copy, Debug)]
enum Fold {
    Lanes(fn(f64, f64, f64) -> f64),
    Whole(fn(DVec4, DVec4) -> DVec4),
    Never,
    /// It compares neighbouring pixels.
    Pixels,
}

impl Math {
    pub fn pin_width(&self, pin: usize, widest: usize) -> usize {
        match self.shape {
            Fixed(pins, _) => pins[pin],
            Widest | Scalar => widest,
        }
    }

    pub fn result_width(&self, widest: usize) -> usize {
        match self.shape {
            Widest => widest,
            Scalar => 1,
            Fixed(_, width) => width,
        }
    }

    pub fn is_derivative(&self) -> bool {
        matches!(self.fold, Pixels)
    }

    pub fn takes_names(&self) -> bool {
        self.pins[0].starts_with(char::is_uppercase)
    }

    pub(super) fn fold(&self, operands: &[DVec4]) -> Option<DVec4> {
        let [a, b, c] = std::array::from_fn(|pin| operands.get(pin).copied().unwrap_or_default());
        match self.fold {
            Lanes(fold) => Some(DVec4::from_array(std::array::from_fn(|lane| fold(a[lane], b[lane], c[lane])))),
            Whole(fold) => Some(fold(a, b)),
            Never | Pixels => None,
        }
    }
}

pub(crate) fn intrinsic(name: &str) -> Option<&'static Math> {
    INTRINSICS.iter().copied().find(|math| math.name == name)
}

fn truth(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

macro_rules! intrinsics {
    ($($row:ident $name:literal ($($pin:ident),+) $shape:expr, $hlsl:literal, $fold:expr, $doc:literal;)+) => {
        $(pub(crate) static $row: Math =
            Math { name: $name, pins: &[$(stringify!($pin)),+], shape: $shape, hlsl: $hlsl, fold: $fold, doc: $doc };)+
        pub(crate) static INTRINSICS: &[&Math] = &[$(&$row),+];
    };
}

intrinsics! {
    ABS "abs" (Input) Widest, "abs($0)", Lanes(|x, _, _| x.abs()), "The value without its sign.";
    ACOS "acos" (Input) Widest, "acos($0)", Lanes(|x, _, _| x.acos()), "The arc cosine, in radians.";
    ASIN "asin" (Input) Widest, "asin($0)", Lanes(|x, _, _| x.asin()), "The arc sine, in radians.";
    ATAN "atan" (Input) Widest, "atan($0)", Lanes(|x, _, _| x.atan()), "The arc tangent, in radians.";
    ATAN2 "atan2" (Y, X) Widest, "atan2($0, $1)", Lanes(|y, x, _| y.atan2(x)), "The angle of the point (X, Y), in radians.";
    CEIL "ceil" (Input) Widest, "ceil($0)", Lanes(|x, _, _| x.ceil()), "Rounds up.";
    CLAMP "clamp" (Input, Min, Max) Widest, "min(max($0, $1), $2)", Lanes(|x, min, max| x.max(min).min(max)), "Holds a value between Min and Max.";
    COS "cos" (Input) Widest, "cos($0 * 6.283185307)", Lanes(|x, _, _| (x * TAU).cos()), "The cosine of an angle in turns: cos(0.5) is -1.";
    CROSS "cross" (A, B) Fixed(&[3, 3], 3), "cross($0, $1)", Whole(|a, b| a.xyz().cross(b.xyz()).extend(0.0)), "The cross product.";
    DDX "ddx" (Value) Widest, "ddx($0)", Pixels, "How much a value changes toward the next pixel on the right.";
    DDY "ddy" (Value) Widest, "ddy($0)", Pixels, "How much a value changes toward the next pixel below.";
    DISTANCE "distance" (A, B) Scalar, "length($0 - $1)", Whole(|a, b| DVec4::splat(a.distance(b))), "How far apart two points are.";
    DOT "dot" (A, B) Scalar, "dot($0, $1)", Whole(|a, b| DVec4::splat(a.dot(b))), "The dot product.";
    EXP "exp" (Input) Widest, "exp($0)", Lanes(|x, _, _| x.exp()), "e to this power.";
    EXP2 "exp2" (Input) Widest, "exp2($0)", Lanes(|x, _, _| x.exp2()), "2 to this power.";
    FLOOR "floor" (Input) Widest, "floor($0)", Lanes(|x, _, _| x.floor()), "Rounds down.";
    FMOD "fmod" (A, B) Widest, "fmod($0, $1)", Lanes(|a, b, _| a % b), "The remainder of A over B, with the sign of A.";
    FRAC "frac" (Input) Widest, "frac($0)", Lanes(|x, _, _| x - x.floor()), "What a value has above its floor.";
    FWIDTH "fwidth" (value) Widest, "fwidth($0)", Pixels, "abs(ddx(value)) + abs(ddy(value)).";
    LENGTH "length" (Input) Scalar, "length($0)", Whole(|x, _| DVec4::splat(x.length())), "The length of a vector.";
    LERP "lerp" (A, B, Alpha) Widest, "lerp($0, $1, $2)", Lanes(|a, b, alpha| a + (b - a) * alpha), "A where Alpha is 0, B where it is 1.";
    LOG "log" (Input) Widest, "log($0)", Lanes(|x, _, _| x.ln()), "The natural logarithm.";
    LOG10 "log10" (X) Widest, "log10($0)", Lanes(|x, _, _| x.log10()), "The logarithm to base 10.";
    LOG2 "log2" (X) Widest, "log2($0)", Lanes(|x, _, _| x.log2()), "The logarithm to base 2.";
    MAX "max" (A, B) Widest, "max($0, $1)", Lanes(|a, b, _| a.max(b)), "The larger value.";
    MIN "min" (A, B) Widest, "min($0, $1)", Lanes(|a, b, _| a.min(b)), "The smaller value.";
    NORMALIZE "normalize" (VectorInput) Widest, "$0 / length($0)", Whole(|x, _| x / x.length()), "The same direction, with length 1.";
    POW "pow" (Base, Exponent) Widest, "select($0 > 0.0, pow($0, $1), 0.0)", Lanes(|base, exponent, _| if base > 0.0 { base.powf(exponent) } else { 0.0 }), "Base to the power of Exponent; 0 unless Base is above 0.";
    RCP "rcp" (value) Widest, "1.0 / $0", Lanes(|x, _, _| x.recip()), "1 over a value.";
    REFLECT "reflect" (incident, normal) Fixed(&[3, 3], 3), "reflect($0, $1)", Never, "A direction mirrored at a surface.";
    REFRACT "refract" (incident, normal, ratio) Fixed(&[3, 3, 1], 3), "refract($0, $1, $2)", Never, "A direction bent at a surface, by the ratio of the two refractive indices.";
    ROUND "round" (Input) Widest, "round($0)", Lanes(|x, _, _| x.round_ties_even()), "The nearest whole number; of two, the even one.";
    RSQRT "rsqrt" (value) Widest, "rsqrt($0)", Lanes(|x, _, _| x.sqrt().recip()), "1 over the square root.";
    SATURATE "saturate" (Input) Widest, "saturate($0)", Lanes(|x, _, _| x.clamp(0.0, 1.0)), "Holds a value between 0 and 1.";
    SIGN "sign" (Input) Widest, "sign($0)", Lanes(|x, _, _| truth(x > 0.0) - truth(x < 0.0)), "-1, 0 or 1.";
    SIN "sin" (Input) Widest, "sin($0 * 6.283185307)", Lanes(|x, _, _| (x * TAU).sin()), "The sine of an angle in turns: sin(0.25) is 1.";
    SMOOTHSTEP "smoothstep" (Min, Max, Value) Widest, "smoothstep($0, $1, $2)", Lanes(smoothstep), "Eases from 0 at Min to 1 at Max.";
    SQRT "sqrt" (Input) Widest, "sqrt($0)", Lanes(|x, _, _| x.sqrt()), "The square root.";
    STEP "step" (Y, X) Widest, "step($0, $1)", Lanes(|edge, x, _| truth(x >= edge)), "1 where X has reached the edge Y, else 0.";
    TAN "tan" (Input) Widest, "tan($0 * 6.283185307)", Lanes(|x, _, _| (x * TAU).tan()), "The tangent of an angle in turns: tan(0.125) is 1.";
    TRUNC "trunc" (Input) Widest, "trunc($0)", Lanes(|x, _, _| x.trunc()), "Rounds toward 0.";
}

fn smoothstep(min: f64, max: f64, value: f64) -> f64 {
    let t = ((value - min) / (max - min)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Rows that source text cannot call by name.
macro_rules! unnamed {
    ($($row:ident $shape:expr, $hlsl:literal, $fold:expr;)+) => {
        $(pub(crate) static $row: Math =
            Math { name: stringify!($row), pins: &[], shape: $shape, hlsl: $hlsl, fold: $fold, doc: "" };)+
    };
}

unnamed! {
    ADD Widest, "$0 + $1", Lanes(|a, b, _| a + b);
    SUBTRACT Widest, "$0 - $1", Lanes(|a, b, _| a - b);
    MULTIPLY Widest, "$0 * $1", Lanes(|a, b, _| a * b);
    DIVIDE Widest, "$0 / $1", Lanes(|a, b, _| a / b);
    NEGATE Widest, "-$0", Lanes(|a, _, _| -a);
    EQUAL Widest, "abs($0 - $1) <= 1e-5", Lanes(|a, b, _| truth((a - b).abs() <= 1e-5));
    NOT_EQUAL Widest, "abs($0 - $1) > 1e-5", Lanes(|a, b, _| truth((a - b).abs() > 1e-5));
    LESS Widest, "$0 < $1", Lanes(|a, b, _| truth(a < b));
    LESS_EQUAL Widest, "$0 <= $1", Lanes(|a, b, _| truth(a <= b));
    GREATER Widest, "$0 > $1", Lanes(|a, b, _| truth(a > b));
    GREATER_EQUAL Widest, "$0 >= $1", Lanes(|a, b, _| truth(a >= b));
    AND Widest, "and($0 != 0.0, $1 != 0.0)", Lanes(|a, b, _| truth(a != 0.0 && b != 0.0));
    OR Widest, "or($0 != 0.0, $1 != 0.0)", Lanes(|a, b, _| truth(a != 0.0 || b != 0.0));
    NOT Widest, "$0 == 0.0", Lanes(|a, _, _| truth(a == 0.0));
    SELECT Widest, "select($0 != 0.0, $1, $2)", Never;
    LINEAR_DEPTH Fixed(&[1], 1), "ConvertFromDeviceZ($0)", Never;
    // Takes a viewport UV and a view depth.
    UNPROJECT Fixed(&[2, 1], 3), "mul(float4(ViewportUVToScreenPos($0) * $1, $1, 1.0), View.ScreenToTranslatedWorld).xyz", Never;
    // Takes a texel of Velocity, its viewport UV and its device Z.
    MOTION Fixed(&[4, 2, 1], 2), "PL_Motion($0, $1, $2)", Never;
    BLACK_BODY Fixed(&[1], 3), "PL_BlackBody($0)", Never;
    // Each noise takes a position, and a period in cells that is 0 for none.
    CELL_NOISE Fixed(&[3, 1], 3), "PL_CellNoise(floor($0), $1)", Never;
    VALUE_NOISE Fixed(&[3, 1], 1), "PL_ValueNoise($0, $1)", Never;
    GRADIENT_NOISE Fixed(&[3, 1], 4), "PL_GradientNoise($0, $1)", Never;
    VORONOI_NOISE Fixed(&[3, 1], 4), "PL_VoronoiNoise($0, $1)", Never;
}
