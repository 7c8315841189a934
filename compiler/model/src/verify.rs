//! What the check under Unreal's conditions found. The renderer measures it, and the compiler puts it into words.

use serde::{Deserialize, Serialize};

use crate::scene::Condition;
use crate::source::FilePath;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub pipeline: FilePath,
    pub pass: String,
    /// The file of the material that the pass draws with.
    pub material: Option<FilePath>,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fault {
    /// From the same inputs, the pass writes other values when the view is only a part of its textures.
    Misplaced {
        condition: Condition,
        buffer: String,
        percent: u8,
    },
    /// The pass finds the view, but some of its reads land outside. They are `far` if much of the result comes from
    /// well beyond the border.
    ReadsOutside {
        condition: Condition,
        buffer: String,
        percent: u8,
        far: bool,
    },
    /// Its result depends on a variable that was never set.
    UnsetVariable {
        name: Option<String>,
        buffer: String,
    },
    /// A buffer with `Clear = None`, which this pass is the first to use, keeps or passes on its first content.
    UnclearedBuffer {
        buffer: String,
    },
    NotANumber {
        buffer: String,
        frame: u32,
    },
    LoopCutShort,
    /// Two runs on the same inputs differ, so nothing else can be measured.
    Unstable {
        buffer: String,
    },
}

impl Fault {
    /// The condition that shows it, if it needs one.
    pub fn condition(&self) -> Option<Condition> {
        match self {
            Self::Misplaced { condition, .. } | Self::ReadsOutside { condition, .. } => Some(*condition),
            Self::UnsetVariable { .. } | Self::UnclearedBuffer { .. } => Some(Condition::Garbage),
            Self::NotANumber { .. } | Self::LoopCutShort | Self::Unstable { .. } => None,
        }
    }

    /// The buffer that shows it, after the pass.
    pub fn buffer(&self) -> Option<&str> {
        match self {
            Self::Misplaced { buffer, .. }
            | Self::ReadsOutside { buffer, .. }
            | Self::UnsetVariable { buffer, .. }
            | Self::UnclearedBuffer { buffer }
            | Self::NotANumber { buffer, .. }
            | Self::Unstable { buffer } => Some(buffer),
            Self::LoopCutShort => None,
        }
    }
}
