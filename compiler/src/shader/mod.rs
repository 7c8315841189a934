//! From HLSL to the shaders of passes and materials.

pub(crate) mod advice;
mod build;
mod cache;
pub(crate) mod codes;
mod collisions;
pub(crate) mod engine;
mod includes;
pub(crate) mod limits;
pub(crate) mod pass;

use std::fmt::Write;
use std::sync::Arc;

use passlab_hlsl::Chunk;
use passlab_model::abi::Member;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::frame::Format;
use passlab_model::shader::{Shader, ShaderId, Source, Stage};
use passlab_model::source::{FilePath, Location, Sources};

pub(crate) use self::build::is_engine;
pub(crate) use self::cache::Cache;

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
    pub is_pass: bool,
    pub reserved: Vec<collisions::Reserved>,
}

impl Request {
    /// In group 0, with no resources of its own.
    pub fn new(stage: Stage, entry: &str, blame: Location, chunks: Vec<Chunk>) -> Self {
        let entry = Some(entry.to_owned());
        Self {
            chunks,
            entry,
            blame,
            stage,
            group: 0,
            threads: None,
            slots: Vec::new(),
            watch: None,
            is_pass: false,
            reserved: Vec::new(),
        }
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
    /// Absent after an error that leaves the code without a meaning.
    pub shader: Option<(ShaderId, Arc<Shader>)>,
    pub diagnostics: Vec<Diagnostic>,
    /// What the watch picked, and its type.
    pub watched: Option<passlab_hlsl::WatchedValue>,
    /// The project's files that the code came from.
    pub files: std::collections::BTreeSet<FilePath>,
    pub work: usize,
}

pub(crate) struct Builder<'a> {
    pub sources: &'a dyn Sources,
    pub cache: &'a mut Cache,
    pub loop_budget: u32,
    /// The tokens and operations of the shaders so far. Cached ones count, so that a cache changes no result.
    pub work: usize,
}

impl Builder<'_> {
    /// Text that has only moved is not compiled again, and its diagnostics move with it.
    pub fn build(&mut self, request: &Request) -> Built {
        let built = self.cache.build(request, self.sources, self.loop_budget);
        if request.watch.is_none() {
            self.work += built.work;
        }
        built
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
