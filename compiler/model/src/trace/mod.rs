//! What one pixel or one thread did, as the GPU recorded it.
//!
//! The compiler makes a variant of a pass's shader that has a [`Tracepoint`] at each thing worth knowing. When the chosen
//! invocation reaches one, it appends the tracepoint's number and its values to a [record]. [`Trace::replay`] turns
//! those words into steps:
//!
//! ```text
//! code                           tracepoints         words          steps
//! float A = 2;                   1: Variable A       1, 0x40000000  A = 2
//! for (int I = 0; I < 1; I++)    2: Variable I       2, 0           I = 0
//!     A *= 4;                    3: LoopStart        3
//!                                4: Turn             4              turn 0
//!                                5: Variable A       5, 0x41000000    A = 8
//!                                6: Variable I       6, 1             I = 1
//!                                7: LoopEnd          7
//! ```

mod operator;
pub mod record;
mod replay;
mod text;
mod value;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::operator::Operator;
pub use self::replay::{Action, Step, Trace, Visit};
pub use self::value::{DataType, Number, Scalar, Shape, Value};
use crate::compiled::MeshProgram;
use crate::shader::{ShaderId, Source};
use crate::source::{FilePath, Location};

/// An assignment to a part of a variable records all of it, unless it has more components than this.
pub const WHOLE_VARIABLE_COMPONENTS: u32 = 256;

/// Stands in the name of a variable's part for each index that is recorded before the value.
pub const RECORDED_INDEX: &str = "[]";

/// The step to trace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TraceTarget {
    Pass {
        pipeline: FilePath,
        pass: String,
    },
    /// The scene's opaque materials.
    BasePass,
    /// Its blended ones.
    Translucency,
}

/// The instrumented shaders of one pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracedPass {
    pub target: TraceTarget,
    /// A mesh pass has one for each material and kind of vertex. A record names its program by the index here.
    pub programs: Vec<TracedProgram>,
    /// Why a program is missing. The instrumented code is larger, so it may pass a limit that the plain code does not.
    pub failures: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracedProgram {
    pub shaders: TracedShaders,
    pub tracepoints: Arc<[Tracepoint]>,
}

impl TracedProgram {
    /// The number that [`Request::store`](record::Request::store) names this output by.
    pub fn first_store_to(&self, output: u8) -> Option<u32> {
        let is_to_output = |it: &Tracepoint| matches!(&it.event, Event::Store { texture, .. } if texture.source == Some(Source::Output(output)));
        Some(self.tracepoints.iter().position(is_to_output)? as u32 + 1)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TracedShaders {
    /// Replaces the shader of a fullscreen or a compute pass.
    Pass(ShaderId),
    /// Replaces the program of the material in this file.
    Mesh { material: FilePath, program: MeshProgram },
}

impl TracedPass {
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        self.programs.iter().flat_map(|program| program.tracepoints.iter()).filter_map(|it| it.location.as_ref())
    }

    pub fn shader_ids(&self) -> impl Iterator<Item = ShaderId> {
        let stages = self.programs.iter().flat_map(|traced| match traced.shaders {
            TracedShaders::Pass(shader) => [Some(shader), None],
            TracedShaders::Mesh { program, .. } => [Some(program.vertex), program.pixel],
        });
        stages.flatten()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tracepoint {
    /// Absent in the engine's code, whose events belong to the last [`Event::LibraryCall`].
    pub location: Option<Location>,
    pub event: Event,
}

/// What happens at a tracepoint, and which values it records.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Event {
    /// Records an `int` for each [`RECORDED_INDEX`] in the name, and then the value.
    Variable {
        role: Role,
        scope: Scope,
        name: String,
        ty: Arc<DataType>,
    },
    Call {
        function: String,
    },
    /// Records the function's result.
    Return(Arc<DataType>),
    /// Ends the innermost call, and the loops inside it.
    Leave,
    /// The user's code calls one of the engine's functions.
    LibraryCall,
    LoopStart,
    Turn,
    LoopEnd,
    /// Records the UV, the offset in texels and the texture's size, each as two components, and then the result.
    Sample {
        texture: Texture,
        wraps: bool,
        ty: Arc<DataType>,
    },
    /// Records the texel's coordinates and the texture's size, and then the result.
    Load {
        texture: Texture,
        ty: Arc<DataType>,
    },
    /// Records the texel's coordinates, and then the value.
    Store {
        texture: Texture,
        ty: Arc<DataType>,
    },
    /// Records the operands, and then the result.
    Operation {
        operator: Operator,
        operands: Vec<Arc<DataType>>,
        result: Arc<DataType>,
    },
    Discard,
    /// Control has come to a condition or a statement that may have no other event. It makes a [`Visit`], and no step.
    Visit,
    /// What follows does not count, up to the next `Resume`. A material computes both arms of every branch.
    Pause,
    Resume,
    /// The code from here on has no tracepoints, as there would be too many.
    Cut,
}

/// Where a variable that is declared can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scope {
    /// In the rest of its function.
    Function,
    /// Up to this offset in its file.
    Block(u32),
    /// In every function, as a static is.
    Global,
}

/// How a variable came by its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Declaration,
    /// It is declared without a value, so what it holds is undefined in Direct3D.
    Unset,
    Assignment,
    Parameter,
    /// The code is given it, as it is `UV`, `Id`, a pass's params and a material's uniforms.
    Input,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Texture {
    pub name: String,
    /// Absent in a stand-alone shader.
    pub source: Option<Source>,
}
