//! What DXC's optimiser can know of one scalar.

use std::rc::Rc;

use crate::constant::Number;
use crate::tree::LocalId;
use crate::types::{Kind, Scalar};

/// Every scalar of a value, in the order of an initialiser list.
pub type Value = Rc<[Lane]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lane {
    pub knowledge: Knowledge,
    /// The faults that it was computed from.
    pub faults: FaultSet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knowledge {
    Constant(Number),
    /// A value of any size that only the run decides. It has a pseudo-random sample, on which integer arithmetic is
    /// carried out. So two values that differ by a constant, such as `4 * x` and `4 * (x + 1)`, have close samples.
    Opaque {
        sample: u32,
        /// Without an input it comes from a loop, and is a constant if DXC unrolls that.
        has_input: bool,
    },
    /// Only the run decides it, but DXC may know its range, as that of `x & 3` or of `x ? 2 : 4`.
    Bounded,
    /// DXC may be able to fold it.
    Unknown,
    /// Nothing was assigned to this variable. Only a float is refused, as LLVM gives an integer a value of its choice.
    Unset {
        local: LocalId,
        is_refused: bool,
    },
}

/// Indices into the list of faults. The low half holds those that may count, and the high half those that surely do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FaultSet(u64);

impl FaultSet {
    pub const CAPACITY: usize = 32;

    pub fn of(index: usize, is_sure: bool) -> Self {
        Self(1 << index | u64::from(is_sure) << (index + Self::CAPACITY))
    }

    pub fn has(self, index: usize, surely: bool) -> bool {
        self.0 >> (index + if surely { Self::CAPACITY } else { 0 }) & 1 == 1
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn doubted(self) -> Self {
        Self(self.0 & u64::from(u32::MAX))
    }

    /// Doubts only the faults that `which` surely has.
    pub fn doubting(self, which: Self) -> Self {
        Self(self.0 & !(which.0 >> Self::CAPACITY << Self::CAPACITY))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl From<Knowledge> for Lane {
    fn from(knowledge: Knowledge) -> Self {
        Self { knowledge, faults: FaultSet::default() }
    }
}

impl Lane {
    pub fn constant(self) -> Option<Number> {
        if let Knowledge::Constant(number) = self.knowledge { Some(number) } else { None }
    }

    pub fn truth(self) -> Option<bool> {
        self.constant().map(Number::is_true)
    }

    pub fn is_opaque(self) -> bool {
        matches!(self.knowledge, Knowledge::Opaque { .. })
    }

    pub fn has_input(self) -> bool {
        matches!(self.knowledge, Knowledge::Opaque { has_input: true, .. })
    }

    pub fn is_run_time(self) -> bool {
        matches!(self.knowledge, Knowledge::Opaque { .. } | Knowledge::Bounded)
    }

    pub fn is_unset(self) -> bool {
        matches!(self.knowledge, Knowledge::Unset { .. })
    }

    pub fn sample(self) -> Option<u32> {
        match self.knowledge {
            Knowledge::Constant(number) => Some(number.integer() as u32),
            Knowledge::Opaque { sample, .. } => Some(sample),
            _ => None,
        }
    }

    pub fn with_faults(self, faults: FaultSet) -> Self {
        Self { faults: self.faults.union(faults), ..self }
    }

    /// DXC may give it a value, if it is unset.
    pub fn doubted(self) -> Self {
        match self.knowledge {
            Knowledge::Unset { local, .. } => Self { knowledge: Knowledge::Unset { local, is_refused: false }, ..self },
            _ => self,
        }
    }

    pub fn converted(self, to: Scalar) -> Self {
        let knowledge = match self.knowledge {
            Knowledge::Constant(number) => Knowledge::Constant(number.to(to)),
            Knowledge::Opaque { .. } if to == Scalar::Bool => Knowledge::Bounded,
            Knowledge::Unset { local, is_refused } => {
                Knowledge::Unset { local, is_refused: is_refused && to.kind() == Kind::Float }
            }
            other => other,
        };
        Self { knowledge, ..self }
    }

    /// The result of an operation that we do not evaluate. Equal operands give equal samples.
    pub fn derived(operands: impl Iterator<Item = Self>) -> Self {
        let (mut faults, mut sample, mut is_opaque, mut is_run_time) = (FaultSet::default(), 1, false, false);
        let mut has_input = false;
        for operand in operands {
            has_input |= operand.has_input();
            faults = faults.union(operand.faults);
            sample = scramble(sample ^ operand.sample().unwrap_or(0));
            is_opaque |= operand.is_opaque();
            is_run_time |= operand.is_run_time();
        }
        let knowledge = match (is_opaque, is_run_time) {
            (true, _) => Knowledge::Opaque { sample, has_input },
            (_, true) => Knowledge::Bounded,
            _ => Knowledge::Unknown,
        };
        Self { knowledge, faults }
    }

    /// One of the two, as the run decides. A value that a loop changes has no bounds that DXC knows.
    pub fn merged(self, other: Self, in_loop: bool) -> Self {
        use Knowledge::*;
        let knowledge = match (self.knowledge, other.knowledge) {
            (own, other) if own == other => own,
            (own @ Unset { .. }, Unset { .. }) => own,
            (Unset { .. }, Constant(_)) | (Constant(_), Unset { .. }) => Unknown,
            (Unset { .. }, set) | (set, Unset { .. }) => set,
            (Constant(_), Constant(_)) if in_loop => {
                Opaque { sample: scramble(other.sample().unwrap_or(0) ^ 0x5555), has_input: false }
            }
            (Constant(_), Constant(_)) => Bounded,
            _ => Self::derived([self, other].into_iter()).knowledge,
        };
        Self { knowledge, faults: self.faults.union(other.faults) }
    }
}

/// Whether two samples are so close that their values must differ by a constant.
pub fn are_close(a: u32, b: u32) -> bool {
    a.wrapping_sub(b).cast_signed().unsigned_abs() < 1 << 16
}

pub fn scramble(seed: u32) -> u32 {
    let mixed = seed.wrapping_add(0x7F4A_7C15).wrapping_mul(0x9E37_79B1);
    (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B)
}

pub fn faults_of(lanes: &[Lane]) -> FaultSet {
    lanes.iter().fold(FaultSet::default(), |faults, lane| faults.union(lane.faults))
}
