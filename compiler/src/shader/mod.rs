//! From HLSL to the shaders of passes and materials.

pub(crate) mod advice;
mod build;
mod cache;
mod code;
pub(crate) mod codes;
mod collisions;
pub(crate) mod engine;
mod groups;
mod headers;
mod includes;
pub(crate) mod limits;
pub(crate) mod pass;
mod places;
mod queries;
mod recent;
mod runs;
mod shared;
mod slice;
mod sliced;
mod spellings;
mod switches;
mod trace;

use std::fmt::Write;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use passlab_hlsl::{Chunk, Marker};
use passlab_model::abi::Member;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::frame::Format;
use passlab_model::shader::{Shader, ShaderId, Source, Stage};
use passlab_model::source::{FilePath, Location, Sources};
use passlab_model::watch::{WatchChoice, WatchedValue};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::build::is_engine;
use self::cache::TextHash;
pub(crate) use self::cache::{Cache, HashedRequest};
pub(crate) use self::code::SectionCache;
pub(crate) use self::queries::OtherFunctions;
use crate::shading::Features;

/// One entry point to compile.
///
/// The engine's names come first and are bound already: `View`, `SceneTexturesStruct` and every helper. So are the
/// samplers `PL_PointClamp`, `PL_LinearClamp`, `PL_PointWrap` and `PL_LinearWrap`.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub chunks: Vec<Chunk>,
    /// Which of the chunks are code that other shaders may have too.
    pub shared: Range<usize>,
    /// Without one, the code is only checked.
    pub entry: Option<String>,
    /// Diagnostics that have no place in the user's text are reported here.
    pub blame: Location,
    pub stage: Stage,
    pub group: u32,
    /// Takes the place of `[numthreads]`.
    pub threads: Option<[u32; 3]>,
    /// Every resource that the chunks declare.
    pub slots: Vec<Slot>,
    /// Bit n is set if the target of pixel output n holds 16-bit floats.
    pub half_targets: u8,
    /// See [`passlab_hlsl::Host::loads_inside`].
    pub loads_inside: bool,
    pub watch: Option<(Location, WatchChoice)>,
    pub is_pass: bool,
    /// The request checks shared code, and treats all of its functions as unreached.
    pub is_unreached: bool,
    pub reserved: Vec<collisions::Reserved>,
    /// The names that the user chose and generated text declares, apart from the reserved ones.
    pub chosen_names: Vec<String>,
    /// Those that the generated text places. Only a material that is being traced has any.
    pub markers: Vec<Marker>,
}

impl Request {
    /// In group 0, with no resources of its own.
    pub fn new(stage: Stage, entry: &str, blame: Location, chunks: Vec<Chunk>) -> Self {
        let entry = Some(entry.to_owned());
        Self {
            chunks,
            shared: 0..0,
            entry,
            blame,
            stage,
            group: 0,
            threads: None,
            slots: Vec::new(),
            half_targets: 0,
            loads_inside: false,
            watch: None,
            is_pass: false,
            is_unreached: false,
            reserved: Vec::new(),
            chosen_names: Vec::new(),
            markers: Vec::new(),
        }
    }

    pub fn add_shared(&mut self, chunks: &[Chunk]) {
        self.shared = self.chunks.len()..self.chunks.len() + chunks.len();
        self.chunks.extend_from_slice(chunks);
    }

    /// Hashes every input that affects the shader, except its text and offsets.
    fn hash_settings(&self, loop_budget: u32, hasher: &mut impl Hasher) {
        let Self {
            chunks: _,
            shared: _,
            entry,
            blame,
            stage,
            group,
            threads,
            slots,
            half_targets,
            loads_inside,
            watch,
            is_pass,
            is_unreached,
            reserved,
            chosen_names,
            markers: _,
        } = self;
        chosen_names.hash(hasher);
        (entry, &blame.path, stage, group, threads, slots, watch, is_pass, is_unreached, loop_budget).hash(hasher);
        (half_targets, loads_inside).hash(hasher);
        for reserved in reserved {
            (&reserved.name, reserved.declaration.is_some(), &reserved.location.path).hash(hasher);
        }
    }
}

/// What the renderer binds to a resource of the HLSL.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub name: String,
    pub source: Source,
    /// This is set for a buffer that a pipeline declares. The format of other textures follows from their source.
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
    /// This is `None` if an error kept the code from compiling.
    pub shader: Option<(ShaderId, Arc<Shader>)>,
    pub diagnostics: Vec<Diagnostic>,
    /// What the watch picked, and its type.
    pub watched: Option<WatchedValue>,
    /// The project's files that the code came from.
    pub files: std::collections::BTreeSet<FilePath>,
    /// Its tokens and operations.
    pub work: usize,
    /// The key and the work of the check of its shared code, which other shaders may have in common with it.
    pub shared_work: Option<(u64, usize)>,
    pub has_glsl: bool,
}

/// The tokens and operations of several shaders. Cached ones count, so that a cache changes no result.
#[derive(Default)]
pub(crate) struct Work {
    pub total: usize,
    shared_checks: FxHashSet<u64>,
}

impl Work {
    fn add(&mut self, built: &Built) {
        self.total += built.work;
        if let Some((key, work)) = built.shared_work
            && self.shared_checks.insert(key)
        {
            self.total += work;
        }
    }
}

pub(crate) struct Builder<'a> {
    pub sources: &'a dyn Sources,
    cache: &'a mut Cache,
    loop_budget: u32,
    /// What lit translucent materials must be able to shade.
    pub shading: Features,
    pub work: Work,
    shaders: FxHashMap<ShaderId, Arc<Shader>>,
}

impl<'a> Builder<'a> {
    pub fn new(sources: &'a dyn Sources, cache: &'a mut Cache, loop_budget: u32) -> Self {
        Self {
            sources,
            cache,
            loop_budget,
            shading: Features::default(),
            work: Work::default(),
            shaders: FxHashMap::default(),
        }
    }

    /// A shader that this builder has built.
    pub fn shader(&self, id: ShaderId) -> Option<Arc<Shader>> {
        self.shaders.get(&id).cloned()
    }

    /// Text that has only moved is not compiled again, and its diagnostics move with it.
    pub fn build(&mut self, request: &Request) -> Built {
        self.build_by(request, TextHash::of(request))
    }

    pub fn build_hashed(&mut self, hashed: &HashedRequest) -> Built {
        self.build_by(hashed.request(), hashed.text_hash())
    }

    fn build_by(&mut self, request: &Request, text: TextHash) -> Built {
        let built = self.cache.build(request, text, self.sources, self.loop_budget);
        if request.watch.is_none() {
            self.work.add(&built);
        }
        self.shaders.extend(built.shader.clone());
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
