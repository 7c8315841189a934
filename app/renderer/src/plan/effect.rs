//! The form in which the renderer's own fullscreen stages are written: plain data that the plan schedules.

use passlab_model::abi::{Block, Member};
use passlab_model::frame::{BuiltIn, Format};
use passlab_model::scene::{Camera, Scene};

use super::BufferId;
use super::work::BufferSpec;

/// Every input of a fullscreen stage.
pub(crate) struct Context<'a> {
    pub scene: &'a Scene,
    /// Where the camera is in this frame.
    pub camera: Camera,
    pub render_size: [u32; 2],
    pub output_size: [u32; 2],
}

/// A shader that runs for each texel. Its WGSL is `source` joined, and must have `@fragment fn main`, which takes at most
/// `@builtin(position)`, or, if it has outputs, `fn write_texel(texel: vec2i)`. Declared for it: `View` (the members of [`ViewUniforms`] by their HLSL names),
/// `params` (`TargetSize`, which holds the size of its targets and the reciprocal, then the members of its [`Params`]),
/// the samplers `point_clamp` and `linear_clamp`, each input as a `texture_2d<f32>`, and what `half.wgsl` has.
pub(crate) struct Program {
    /// The key of its cached module, so no two programs may share it.
    pub name: &'static str,
    pub source: &'static [&'static str],
    /// Only an input whose format is filterable can be used with `linear_clamp`.
    pub inputs: &'static [&'static str],
    /// The names of its targets as storage textures, which makes it a compute shader. Some GPUs run those on many more
    /// of their cores than pixel shaders.
    pub outputs: &'static [&'static str],
}

impl Program {
    pub const fn pixel(name: &'static str, source: &'static [&'static str], inputs: &'static [&'static str]) -> Self {
        Self { name, source, inputs, outputs: &[] }
    }

    pub fn is_compute(&self) -> bool {
        !self.outputs.is_empty()
    }
}

/// One run over all of its targets, which have one size.
pub(crate) struct Draw {
    pub program: &'static Program,
    /// One for each of the program's inputs. One that is also a target has its content from before the draw.
    pub inputs: Vec<Input>,
    /// The targets, indexed by `@location`.
    pub targets: Vec<Target>,
    pub params: Params,
}

/// A block that a program reads by its members' names. Every draw of one program must have the same type of block.
#[derive(Clone)]
pub(crate) struct Params {
    pub members: &'static [Member],
    pub bytes: Vec<u8>,
}

impl Params {
    pub const NONE: Self = Self { members: &[], bytes: Vec::new() };

    pub fn of<B: Block>(block: B) -> Self {
        Self { members: B::MEMBERS, bytes: bytemuck::bytes_of(&block).to_vec() }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Input {
    /// A buffer of the renderer's own that nothing has written is one black texel.
    Buffer(BufferId),
    /// Last frame's content of a target with `history`: zeros on the first frame, on a cut and after a change of
    /// size. Write a non-zero alpha to tell the two apart.
    Previous(BufferId),
}

impl From<BuiltIn> for Input {
    fn from(built_in: BuiltIn) -> Self {
        Self::Buffer(built_in.into())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub buffer: BufferId,
    pub format: Format,
    pub size: [u32; 2],
    pub history: bool,
}

impl Target {
    /// Writing `SceneColor` at a new size resizes it, which is how it is upscaled.
    pub fn scene_color(size: [u32; 2]) -> Self {
        Self { buffer: BufferId::SCENE_COLOR, format: BuiltIn::SceneColor.format(), size, history: false }
    }

    pub fn internal(name: &'static str, format: Format, size: [u32; 2]) -> Self {
        Self { buffer: BufferId::Internal(name), format, size, history: false }
    }

    pub fn spec(&self) -> BufferSpec {
        BufferSpec { history: self.history, ..BufferSpec::new(self.format, self.size) }
    }
}
