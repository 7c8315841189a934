//! The half of a plan that only the executor reads: what to record for each step.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec4;
use passlab_model::abi::PassUniforms;
use passlab_model::compiled::MeshProgram;
use passlab_model::frame::Format;
use passlab_model::pipeline::{Blend, MAX_WRITES};
use passlab_model::shader::{Shader, ShaderId};
use passlab_model::source::FilePath;
use rustc_hash::FxHashMap;

use super::effect::Draw;
use super::{BufferId, Plan};
use crate::lighting::Lighting;
use crate::material_instance::MaterialInstance;

pub(crate) struct Schedule {
    pub plan: Arc<Plan>,
    /// One list for each step of the plan.
    pub ops: Vec<Vec<Op>>,
    /// The work that follows the last step.
    pub final_ops: Vec<Op>,
    pub specs: BufferSpecs,
    pub exports: Vec<Export>,
    /// The stencil value of each item of the draw list, after `AssignStencil`.
    pub stencils: Vec<Option<u8>>,
    pub lighting: Lighting,
}

pub(crate) type BufferSpecs = FxHashMap<BufferId, BufferSpec>;

/// What the executor needs to know to make a buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BufferSpec {
    pub format: Format,
    pub size: [u32; 2],
    /// Its content at its first use in a frame.
    pub clear: [f64; 4],
    /// It has `Clear = None`, so under `garbage` it starts as junk.
    pub is_uncleared: bool,
    /// Whether a compute pass writes it.
    pub storage: bool,
    pub history: bool,
    /// Whether its colour is stored with the sRGB curve.
    pub srgb: bool,
}

impl BufferSpec {
    pub fn new(format: Format, size: [u32; 2]) -> Self {
        Self { format, size, clear: [0.0; 4], is_uncleared: false, storage: false, history: false, srgb: false }
    }
}

/// An exported buffer, of a pipeline that may be off.
pub(crate) struct Export {
    /// The pipeline's name. Materials find the export by this and by the buffer's name.
    pub pipeline: String,
    pub id: BufferId,
    pub format: Format,
    pub clear: [f64; 4],
    pub running: bool,
}

impl Export {
    pub fn is(&self, pipeline: &str, buffer: &str) -> bool {
        self.pipeline == pipeline && self.id.name() == buffer
    }
}

pub(crate) enum Op {
    /// Gives one of the renderer's own buffers a format and a size, and drops its content.
    Define(BufferId, BufferSpec),
    Effect(Draw),
    /// Runs the project's lighting shader over `SceneColor`.
    Lighting(ShaderId),
    Shader(Box<ShaderJob>),
    Meshes(MeshJob),
    Clear(BufferId, [f64; 4]),
    /// Copies a buffer, and rescales or converts it if the two differ in size or format.
    Copy(Read, BufferId),
    /// Writes a value wherever [`NANITE_MASK`] is set.
    Stamp {
        target: BufferId,
        blending: Blending,
        value: Vec4,
        test_scene: bool,
    },
    Publish(BufferId),
}

impl Op {
    pub fn meshes(&self) -> Option<&MeshJob> {
        if let Self::Meshes(job) = self { Some(job) } else { None }
    }
}

/// Holds 1 where custom depth shows a Nanite primitive that the current pass selects.
pub(crate) const NANITE_MASK: BufferId = BufferId::Internal("NaniteMask");
pub(crate) const BEFORE_TONEMAP: BufferId = BufferId::Internal("ColorBeforeTonemap");

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Read {
    pub buffer: BufferId,
    pub previous: bool,
}

impl Read {
    pub fn now(buffer: impl Into<BufferId>) -> Self {
        Self { buffer: buffer.into(), previous: false }
    }
}

/// A fullscreen or a compute pass.
#[derive(Clone)]
pub(crate) struct ShaderJob {
    pub id: ShaderId,
    pub shader: Arc<Shader>,
    pub reads: Vec<Read>,
    pub writes: Vec<BufferId>,
    /// Whether each write is a built-in buffer, or stands in for one in a watch.
    pub writes_built_in: [bool; MAX_WRITES],
    /// The size of `SceneColor` at the pass's injection point.
    pub color_size: [u32; 2],
    /// Every member is filled in except `time`, which changes while the plan is reused.
    pub uniforms: PassUniforms,
    /// The material, if the shader is that of a post-process material.
    pub material: Option<Rc<MaterialInstance>>,
    /// The threads of a compute pass, rounded up to whole groups of its `Threads`.
    pub threads: Option<[u32; 3]>,
}

impl ShaderJob {
    /// The groups to dispatch. They are smaller than the pass's if those had to be split.
    pub fn groups(&self) -> Option<[u32; 3]> {
        let threads = self.threads?;
        Some([0, 1, 2].map(|axis| threads[axis].div_ceil(self.shader.workgroup_size[axis].max(1))))
    }
}

pub(crate) struct MeshJob {
    pub draws: Vec<MeshDraw>,
    /// The targets, indexed by `@location`. They all have one size.
    pub targets: [Option<BufferId>; MAX_WRITES],
    pub blending: Blending,
    pub depth: DepthUse,
    pub kind: MeshJobKind,
}

impl MeshJob {
    pub fn new(draws: Vec<MeshDraw>, targets: &[BufferId], depth: DepthUse) -> Self {
        let targets = std::array::from_fn(|location| targets.get(location).cloned());
        Self { draws, targets, blending: Blending::REPLACE, depth, kind: MeshJobKind::Camera }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum MeshJobKind {
    Camera,
    Sun,
    /// Into the tile of the lights' shadow map that has this index.
    Light(u32),
    /// From the camera, with a pixel stage that writes 1 in place of the material's.
    Silhouette,
}

#[derive(Clone)]
pub(crate) struct MeshDraw {
    /// An index into the world's primitives.
    pub primitive: usize,
    pub records: Range<u32>,
    pub material: Rc<MaterialInstance>,
    pub program: MeshProgram,
    pub cull: Option<wgpu::Face>,
}

impl MeshDraw {
    /// The same draw with an instrumented program of the material in this file, if that is a variant of its own.
    pub fn with_variant(&self, material: &FilePath, program: MeshProgram) -> Option<Self> {
        let is_variant = *material == self.material.compiled.path
            && (program.purpose, program.vertices) == (self.program.purpose, self.program.vertices);
        is_variant.then(|| Self { program, ..self.clone() })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DepthUse {
    None,
    /// Keeps the nearest surface in this buffer, which may be larger than the targets.
    Write(BufferId),
    /// Draws only where the depth equals this buffer's.
    Match(BufferId),
    /// Draws only on the scene's visible surface, or in front of it.
    TestScene,
}

/// How a draw's colour is blended with its target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Blending {
    Pass(Blend),
    /// Premultiplied colour over a `Translucency` buffer, whose alpha is what still shows through.
    Layer,
    /// Premultiplied colour over a picture, whose alpha stays.
    Over,
    /// Multiplies the colour; alpha stays.
    Modulate,
}

impl Blending {
    pub const REPLACE: Self = Self::Pass(Blend::Replace);
}
