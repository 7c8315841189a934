//! The functions and methods that HLSL has without a declaration.
//!
//! A row's signature is both what the editor shows and what the checker reads. Beside HLSL's own types it may name:
//!
//! | Word | Meaning |
//! |---|---|
//! | `floatN`, `intN`, `uintN`, `boolN` | that scalar, in the shape that the arguments share |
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// Per component, with the meaning that WGSL gives it.
    Math(MathFunction),
    /// On whole vectors, with the meaning that WGSL gives it.
    Geometry(MathFunction),
    Binary(BinaryOp),
    Derivative(DerivativeAxis, DerivativeControl),
    Atomic(AtomicFunction),
    CompareExchange,
    Barrier(Barrier),
    All,
    Any,
    Bitcast,
    /// Between 16-bit types, which are held in 32 bits.
    Bitcast16,
    Clamp,
    Clip,
    ColorToBytes,
    Determinant,
    Dst,
    FloatToHalf,
    Frexp,
    HalfToFloat,
    Identity,
    IsFinite,
    IsInf,
    IsNan,
    Ldexp,
    Lit,
    Log10,
    Mad,
    Modf,
    Msad4,
    Mul,
    Pow,
    Rcp,
    Select,
    Sign,
    SinCos,
    SmoothStep,
    Transpose,
    Sample(Sampling),
    Load,
    Store,
    GetDimensions,
    LevelOfDetail {
        clamped: bool,
    },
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
        !matches!(
            self,
            Self::Derivative(..)
                | Self::Atomic(_)
                | Self::CompareExchange
                | Self::Barrier(_)
                | Self::Clip
                | Self::Frexp
                | Self::Modf
                | Self::SinCos
                | Self::Sample(_)
                | Self::Load
                | Self::Store
                | Self::GetDimensions
                | Self::LevelOfDetail { .. }
        )
    }
}

impl Row {
    pub fn result(&self) -> &'static str {
        self.builtin.signature.split(' ').next().unwrap_or_default()
    }

    pub fn accepts(&self, count: usize) -> bool {
        self.slots().nth(count).map_or(self.slots().len() == count, |first_absent| first_absent.is_optional)
    }

    pub fn slots(&self) -> impl ExactSizeIterator<Item = Slot> {
        self.parameters.slots(self.builtin.signature)
    }
}
