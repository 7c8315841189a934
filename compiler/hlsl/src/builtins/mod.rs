//! The functions and methods that HLSL has without a declaration.
//!
//! A row's signature is both what the editor shows and what the checker reads. Beside HLSL's own types it may name:
//!
//! | Word | Meaning |
//! |---|---|
//! | `floatN`, `intN`, `uintN`, `boolN` and the like | that scalar, in the shape that the arguments share |
//! | `T`, `I` | the type that the arguments share; `I` is an integer |
//! | `S` | the scalar of `T` |
//! | `Element`, `Element4` | what the object holds; four of its scalar |
//! | `Coordinates`, `Gradient` | floats for each axis, with and without the layer |
//! | `Position`, `Offset` | integers for each axis, with and without the layer and the mip level |

pub mod foreign;
mod intrinsics;
mod methods;
mod parameters;

use naga::{AtomicFunction, Barrier, DerivativeAxis, DerivativeControl, MathFunction};

pub use intrinsics::INTRINSICS;
pub use methods::methods_of;
pub use parameters::Slot;

use self::parameters::Parameters;
use crate::Builtin;
use crate::syntax::ast::BinaryOp;

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub builtin: Builtin,
    pub op: Op,
    parameters: Parameters,
}

const fn row(name: &'static str, op: Op, signature: &'static str, doc: &'static str) -> Row {
    Row { builtin: Builtin { name, signature, doc }, op, parameters: Parameters::parse(signature) }
}

pub fn intrinsic(name: &str) -> Option<&'static Row> {
    INTRINSICS.iter().find(|row| row.builtin.name == name)
}

/// What an intrinsic or a method does. The lowering matches on every variant, so a new one cannot go without code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    PerComponent(ComponentOp),
    Whole(WholeOp),
    Derivative(DerivativeAxis, DerivativeControl),
    Clip,
    Frexp,
    Modf,
    SinCos,
    Atomic(AtomicFunction),
    CompareExchange,
    Barrier(Barrier),
    Sample(Sampling),
    Load,
    /// `IncrementCounter` or `DecrementCounter`.
    Count {
        up: bool,
    },
    Append,
    Consume,
    GetDimensions,
    LevelOfDetail {
        clamped: bool,
    },
    /// The checker turns it into the operator.
    Binary(BinaryOp),
    /// The checker turns it into its argument.
    Identity,
    /// The checker turns it into an assignment.
    Store,
}

/// A pure function that computes each component of its result from the same component of its arguments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ComponentOp {
    /// A function that means the same in WGSL.
    Math(MathFunction),
    Bitcast,
    /// A cast between 16-bit types, which are held in 32 bits.
    Bitcast16,
    Clamp,
    FloatToHalf,
    HalfToFloat,
    IsFinite,
    IsInf,
    IsNan,
    Ldexp,
    Log10,
    Mad,
    Pow,
    Rcp,
    Select,
    Sign,
    SmoothStep,
}

/// A pure function of whole vectors or matrices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WholeOp {
    /// A function of vectors that means the same in WGSL.
    Geometry(MathFunction),
    /// This dot product of the first two arguments, plus the third.
    DotAdd(MathFunction),
    AddUint64,
    All,
    Any,
    ColorToBytes,
    Determinant,
    Dst,
    Lit,
    Msad4,
    Mul,
    /// Packs four bytes into a word, after clamping them to this range.
    Pack(Option<(i16, i16)>),
    Transpose,
    /// Splits a word into four bytes, which are signed if the result is.
    Unpack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sampling {
    Auto,
    Bias,
    Level,
    Gradient,
    Compare,
    CompareLevelZero,
    /// Of the channel with this index.
    Gather(u8),
    GatherCompare,
}

impl Op {
    /// Whether it only computes a value from its arguments.
    pub fn is_pure(self) -> bool {
        matches!(self, Self::PerComponent(_) | Self::Whole(_) | Self::Binary(_) | Self::Identity)
    }
}

impl Row {
    pub fn result(&self) -> &'static str {
        self.parameters.result(self.builtin.signature)
    }

    pub fn accepts(&self, count: usize) -> bool {
        self.parameters.accepts(count)
    }

    pub fn slots(&self) -> impl ExactSizeIterator<Item = Slot> {
        self.parameters.slots(self.builtin.signature)
    }
}
