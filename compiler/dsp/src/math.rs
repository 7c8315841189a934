//! The intrinsics of materials and of a pipeline's constants: their arguments, their HLSL, and how they fold.
//!
//! Both languages read this one table. Where a pipeline's result differs from a material's, the row ends with an
//! [`InPipeline`] that says how.

use std::f64::consts::TAU;

use Fold::{Derivative, Never, PerLane, Whole};
use InPipeline::{KeepsIntegers, OtherValue};
use Shape::{Fixed, Scalar, Widest};

/// The components of a scalar or a vector. Those past its width are 0.
pub type Lanes = [f64; 4];

/// A pure function of numbers: an intrinsic, or an operation that only a material's graph has.
#[derive(Debug)]
pub struct Math {
    pub name: &'static str,
    /// The names of the arguments. If they are in lower case, the arguments can only be given by position.
    pub pins: &'static [&'static str],
    pub shape: Shape,
    /// What a material's shader runs. `$0` to `$2` stand for the operands.
    pub hlsl: &'static str,
    /// Whether `hlsl` calls a function of the materials' `nodes.ush`.
    pub needs_node_library: bool,
    pub fold: Fold,
    pub doc: &'static str,
    pub in_pipeline: Option<InPipeline>,
}

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    /// The operands and the result are as wide as the widest operand.
    Widest,
    /// The operands are as wide as the widest of them, and the result is one number.
    Scalar,
    /// The widths of the operands, and of the result.
    Fixed(&'static [usize], usize),
}

/// How the result is computed at compile time.
#[derive(Clone, Copy, Debug)]
pub enum Fold {
    /// Each component follows from the same component of up to three operands.
    PerLane(fn(f64, f64, f64) -> f64),
    /// The result follows from up to two whole vectors.
    Whole(fn(Lanes, Lanes) -> Lanes),
    /// Only the GPU computes it, so a pipeline cannot call it.
    Never,
    /// Like `Never`, and it compares neighbouring pixels, so a vertex shader cannot call it either.
    Derivative,
}

/// How a call in a pipeline's constant differs from the same call in a material.
#[derive(Clone, Copy, Debug)]
pub enum InPipeline {
    /// Integer operands give an integer, which some keys and an `int` param need. A material always gets a float.
    KeepsIntegers,
    /// The components follow from this function instead, which the sentence describes to users.
    OtherValue(fn(f64, f64, f64) -> f64, &'static str),
}

impl Fold {
    fn apply(self, operands: &[Lanes]) -> Option<Lanes> {
        let [a, b, c] = std::array::from_fn(|pin| operands.get(pin).copied().unwrap_or_default());
        match self {
            PerLane(fold) => Some(std::array::from_fn(|lane| fold(a[lane], b[lane], c[lane]))),
            Whole(fold) => Some(fold(a, b)),
            Never | Derivative => None,
        }
    }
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
        matches!(self.fold, Derivative)
    }

    pub fn folds(&self) -> bool {
        matches!(self.fold, PerLane(_) | Whole(_))
    }

    pub fn takes_names(&self) -> bool {
        self.pins[0].starts_with(char::is_uppercase)
    }

    /// Each operand must already have its pin's width. Components past the result's width mean nothing.
    pub fn fold_in_material(&self, operands: &[Lanes]) -> Option<Lanes> {
        self.fold.apply(operands)
    }

    /// Like [`Self::fold_in_material`], for a pipeline's constant.
    pub(crate) fn fold_in_pipeline(&self, operands: &[Lanes]) -> Option<Lanes> {
        match self.in_pipeline {
            Some(OtherValue(fold, _)) => PerLane(fold).apply(operands),
            Some(KeepsIntegers) | None => self.fold.apply(operands),
        }
    }

    /// Describes what the function does in a pipeline, with any difference from a material.
    pub fn pipeline_doc(&self) -> String {
        match self.in_pipeline {
            Some(KeepsIntegers) => format!("{} Integers give an integer, where a material gives a float.", self.doc),
            Some(OtherValue(_, doc)) => doc.to_owned(),
            None => self.doc.to_owned(),
        }
    }
}

/// Names are unique, so they identify rows when a graph merges equal nodes.
impl PartialEq for Math {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Math {}

impl std::hash::Hash for Math {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

pub fn intrinsic(name: &str) -> Option<&'static Math> {
    INTRINSICS.iter().copied().find(|math| math.name == name)
}

macro_rules! intrinsics {
    ($($row:ident $name:literal ($($pin:ident),+) $shape:expr, $hlsl:literal, $fold:expr, $doc:literal $(, $in_pipeline:expr)?;)+) => {
        $(pub static $row: Math = Math {
            name: $name,
            pins: &[$(stringify!($pin)),+],
            shape: $shape,
            hlsl: $hlsl,
            needs_node_library: false,
            fold: $fold,
            doc: $doc,
            in_pipeline: intrinsics!(@optional $($in_pipeline)?),
        };)+
        pub static INTRINSICS: &[&Math] = &[$(&$row),+];
    };
    (@optional) => { None };
    (@optional $value:expr) => { Some($value) };
}

intrinsics! {
    ABS "abs" (Input) Widest, "abs($0)", PerLane(|x, _, _| x.abs()), "The value without its sign.", KeepsIntegers;
    ACOS "acos" (Input) Widest, "acos($0)", PerLane(|x, _, _| x.acos()), "The arc cosine, in radians.";
    ASIN "asin" (Input) Widest, "asin($0)", PerLane(|x, _, _| x.asin()), "The arc sine, in radians.";
    ATAN "atan" (Input) Widest, "atan($0)", PerLane(|x, _, _| x.atan()), "The arc tangent, in radians.";
    ATAN2 "atan2" (Y, X) Widest, "atan2($0, $1)", PerLane(|y, x, _| y.atan2(x)), "The angle of the point (X, Y), in radians.";
    CEIL "ceil" (Input) Widest, "ceil($0)", PerLane(|x, _, _| x.ceil()), "Rounds up.";
    CLAMP "clamp" (Input, Min, Max) Widest, "min(max($0, $1), $2)", PerLane(|x, min, max| x.max(min).min(max)), "Holds a value between Min and Max.", KeepsIntegers;
    COS "cos" (Input) Widest, "cos($0 * 6.283185307)", PerLane(|x, _, _| (x * TAU).cos()), "The cosine of an angle in turns: cos(0.5) is -1.";
    CROSS "cross" (A, B) Fixed(&[3, 3], 3), "cross($0, $1)", Whole(cross), "The cross product.";
    DDX "ddx" (Value) Widest, "ddx($0)", Derivative, "How much a value changes toward the next pixel on the right.";
    DDY "ddy" (Value) Widest, "ddy($0)", Derivative, "How much a value changes toward the next pixel below.";
    DISTANCE "distance" (A, B) Scalar, "length($0 - $1)", Whole(|a, b| [length(std::array::from_fn(|lane| a[lane] - b[lane])); 4]), "How far apart two points are.";
    DOT "dot" (A, B) Scalar, "dot($0, $1)", Whole(|a, b| [dot(a, b); 4]), "The dot product.";
    EXP "exp" (Input) Widest, "exp($0)", PerLane(|x, _, _| x.exp()), "e to this power.";
    EXP2 "exp2" (Input) Widest, "exp2($0)", PerLane(|x, _, _| x.exp2()), "2 to this power.";
    FLOOR "floor" (Input) Widest, "floor($0)", PerLane(|x, _, _| x.floor()), "Rounds down.";
    FMOD "fmod" (A, B) Widest, "fmod($0, $1)", PerLane(|a, b, _| a % b), "The remainder of A over B, with the sign of A.";
    FRAC "frac" (Input) Widest, "frac($0)", PerLane(|x, _, _| x - x.floor()), "The value minus its floor.";
    FWIDTH "fwidth" (value) Widest, "fwidth($0)", Derivative, "abs(ddx(value)) + abs(ddy(value)).";
    LENGTH "length" (Input) Scalar, "length($0)", Whole(|x, _| [length(x); 4]), "The length of a vector.";
    LERP "lerp" (A, B, Alpha) Widest, "lerp($0, $1, $2)", PerLane(|a, b, alpha| a + (b - a) * alpha), "A where Alpha is 0, B where it is 1.";
    LOG "log" (Input) Widest, "log($0)", PerLane(|x, _, _| x.ln()), "The natural logarithm.";
    LOG10 "log10" (X) Widest, "log10($0)", PerLane(|x, _, _| x.log10()), "The logarithm to base 10.";
    LOG2 "log2" (X) Widest, "log2($0)", PerLane(|x, _, _| x.log2()), "The logarithm to base 2.";
    MAX "max" (A, B) Widest, "max($0, $1)", PerLane(|a, b, _| a.max(b)), "The larger value.", KeepsIntegers;
    MIN "min" (A, B) Widest, "min($0, $1)", PerLane(|a, b, _| a.min(b)), "The smaller value.", KeepsIntegers;
    NORMALIZE "normalize" (VectorInput) Widest, "$0 / length($0)", Whole(|x, _| x.map(|lane| lane / length(x))), "The same direction, with length 1.";
    POW "pow" (Base, Exponent) Widest, "select($0 > 0.0, pow($0, $1), 0.0)", PerLane(|base, exponent, _| if base > 0.0 { base.powf(exponent) } else { 0.0 }), "Base to the power of Exponent; 0 unless Base is above 0.",
        // The 0 is the behaviour of Unreal's Power node, which a pipeline's constant never passes through.
        OtherValue(|base, exponent, _| base.powf(exponent), "Base to the power of Exponent, for any Base. A material gives 0 unless Base is above 0.");
    RCP "rcp" (value) Widest, "1.0 / $0", PerLane(|x, _, _| x.recip()), "1 over a value.";
    REFLECT "reflect" (incident, normal) Fixed(&[3, 3], 3), "reflect($0, $1)", Never, "A direction mirrored at a surface.";
    REFRACT "refract" (incident, normal, ratio) Fixed(&[3, 3, 1], 3), "refract($0, $1, $2)", Never, "A direction bent at a surface, by the ratio of the two refractive indices.";
    ROUND "round" (Input) Widest, "round($0)", PerLane(|x, _, _| x.round_ties_even()), "The nearest whole number; a tie goes to the even one.";
    RSQRT "rsqrt" (value) Widest, "rsqrt($0)", PerLane(|x, _, _| x.sqrt().recip()), "1 over the square root.";
    SATURATE "saturate" (Input) Widest, "saturate($0)", PerLane(|x, _, _| x.clamp(0.0, 1.0)), "Holds a value between 0 and 1.";
    SIGN "sign" (Input) Widest, "sign($0)", PerLane(|x, _, _| if x == 0.0 { 0.0 } else { x.signum() }), "-1, 0 or 1.", KeepsIntegers;
    SIN "sin" (Input) Widest, "sin($0 * 6.283185307)", PerLane(|x, _, _| (x * TAU).sin()), "The sine of an angle in turns: sin(0.25) is 1.";
    SMOOTHSTEP "smoothstep" (Min, Max, Value) Widest, "smoothstep($0, $1, $2)", PerLane(smoothstep), "Eases from 0 at Min to 1 at Max.";
    SQRT "sqrt" (Input) Widest, "sqrt($0)", PerLane(|x, _, _| x.sqrt()), "The square root.";
    STEP "step" (Y, X) Widest, "step($0, $1)", PerLane(|edge, x, _| f64::from(x >= edge)), "1 where X has reached the edge Y, else 0.";
    TAN "tan" (Input) Widest, "tan($0 * 6.283185307)", PerLane(|x, _, _| (x * TAU).tan()), "The tangent of an angle in turns: tan(0.125) is 1.";
    TRUNC "trunc" (Input) Widest, "trunc($0)", PerLane(|x, _, _| x.trunc()), "Rounds toward 0.";
}

fn smoothstep(min: f64, max: f64, value: f64) -> f64 {
    let t = ((value - min) / (max - min)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn dot(a: Lanes, b: Lanes) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn length(vector: Lanes) -> f64 {
    dot(vector, vector).sqrt()
}

fn cross(a: Lanes, b: Lanes) -> Lanes {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0], 0.0]
}
