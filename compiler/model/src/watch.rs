//! A watch shows the value of one expression for every pixel or thread.

use serde::{Deserialize, Serialize};

use crate::compiled::MeshProgram;
use crate::shader::ShaderId;
use crate::source::{FilePath, Location};

/// What a watch's buffer holds where the expression was not reached. It is finite, because a driver may change a NaN.
pub const UNREACHED: f32 = f32::from_bits(0xff7f_c0de);

/// Which of an expression's numbers to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WatchChoice {
    pub turn: Turn,
    /// Of a matrix. One past its last row counts as that row.
    pub row: u8,
}

/// Which value to show of an expression that is computed more than once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Turn {
    /// The first with a NaN or an infinity, or else the last.
    #[default]
    FirstNonFinite,
    First,
    Last,
    /// The last in this turn of the innermost loop, counted from 0.
    Nth(u32),
}

/// A variant of a shader that writes the watched value to output 0, which must be `RGBA32F`. A scalar fills `rgb`, and
/// absent components are (0, 0, 0, 1).
///
/// Run it just before the real one, with the same reads and uniforms, on scratch copies of all its writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub shaders: WatchShaders,
    pub value: WatchedValue,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WatchShaders {
    /// `pass` is an index into the pipeline's passes.
    Pass { pipeline: FilePath, pass: usize, shader: ShaderId },
    /// Stands in for the program of the material in this file that has the same purpose and vertices.
    Mesh { material: FilePath, program: MeshProgram },
}

impl WatchShaders {
    pub fn ids(&self) -> impl Iterator<Item = ShaderId> + use<> {
        let stages = match *self {
            Self::Pass { shader, .. } => [Some(shader), None],
            Self::Mesh { program, .. } => [Some(program.vertex), program.pixel],
        };
        stages.into_iter().flatten()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WatchedValue {
    /// The expression or the variable that the selection was widened to.
    pub location: Location,
    /// The name of its type.
    pub ty: String,
    /// How many channels hold its components, or those of one row.
    pub channels: u8,
    /// Only a matrix has more than one.
    pub rows: u8,
    /// Whether a loop may compute it more than once.
    pub is_in_loop: bool,
}
