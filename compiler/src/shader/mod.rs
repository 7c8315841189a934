//! From HLSL to the shaders of passes and materials.

use std::fmt::Write;
use std::sync::Arc;

use passlab_hlsl::Chunk;
use passlab_model::abi::Member;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::frame::Format;
use passlab_model::shader::{Shader, ShaderId, Source, Stage};
use passlab_model::source::{Location, Sources};

/// One entry point to compile.
///
/// The engine's names come first and are bound already: `View`, `SceneTexturesStruct` and every helper. So are the
/// samplers `PL_PointClamp`, `PL_LinearClamp`, `PL_PointWrap` and `PL_LinearWrap`.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub chunks: Vec<Chunk>,
    /// Without one, the code is only checked.
    pub entry: Option<String>,
    /// Where to report what has no better place.
    pub blame: Location,
    pub stage: Stage,
    pub group: u32,
    /// Takes the place of `[numthreads]`.
    pub threads: Option<[u32; 3]>,
    /// Every resource that the chunks declare.
    pub slots: Vec<Slot>,
    pub watch: Option<Location>,
}

impl Request {
    /// In group 0, with no resources of its own.
    pub fn new(stage: Stage, entry: &str, blame: Location, chunks: Vec<Chunk>) -> Self {
        let entry = Some(entry.to_owned());
        Self { chunks, entry, blame, stage, group: 0, threads: None, slots: Vec::new(), watch: None }
    }
}

/// What the renderer binds to a resource of the HLSL.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub name: String,
    pub source: Source,
    /// Of a buffer that a pipeline declares. Other textures are known by their source.
    pub format: Option<Format>,
}

impl Slot {
    pub fn new(name: impl Into<String>, source: Source) -> Self {
        Self { name: name.into(), source, format: None }
    }

    pub fn with_format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Built {
    /// Absent after an error.
    pub shader: Option<(ShaderId, Arc<Shader>)>,
    pub diagnostics: Vec<Diagnostic>,
    /// What the watch picked, and its type.
    pub watched: Option<(Location, String)>,
}

/// The shaders that were built lately, by their content.
#[derive(Default)]
pub(crate) struct Cache {}

pub(crate) struct Builder<'a> {
    pub sources: &'a dyn Sources,
    pub cache: &'a mut Cache,
    pub loop_budget: u32,
}

impl Builder<'_> {
    /// Text that has only moved is not compiled again, and its diagnostics move with it.
    pub fn build(&mut self, _request: &Request) -> Built {
        todo!()
    }
}

/// The members of a block of GPU memory, as they stand between the braces of a `struct` or a `cbuffer`.
pub(crate) fn declare_members(members: &[Member]) -> String {
    let mut text = String::new();
    for Member { name, ty, doc, .. } in members {
        let length = ty.array_length.map(|length| format!("[{length}]")).unwrap_or_default();
        _ = writeln!(text, "    // {doc}\n    {} {name}{length};", ty.hlsl);
    }
    text
}
