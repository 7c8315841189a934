//! What a compile gives.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::shader::{Layout, Stage};
use passlab_model::source::Location;
use passlab_model::trace::Tracepoint;
use passlab_model::watch::WatchedValue;

use crate::symbols::Symbols;

/// The name of the constant buffer that gathers loose global variables.
pub const GLOBALS: &str = "$Globals";

/// The name of the `u32` in storage that a hosted shader sets when its loop budget is spent.
pub const LOOP_FLAG: &str = "$LoopFlag";

/// The name of the storage buffer in which a hosted shader finds [`Module::tables`].
pub const TABLES: &str = "$Tables";

/// The name of the storage buffer that an instrumented shader writes its record to.
pub const TRACE: &str = "$Trace";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    pub diagnostics: Vec<Diagnostic>,
    /// Absent after an error, and when no entry was asked for.
    pub module: Option<Module>,
    /// Empty unless asked for.
    pub symbols: Symbols,
    /// The tokens and operations that the compile went through, for a caller that limits many compiles together.
    pub work: usize,
    /// The code has GLSL in it. The fixes for that look at all of the code, and may edit any of it.
    pub has_glsl: bool,
}

/// One entry point as validated WGSL.
#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    pub stage: Stage,
    pub wgsl: String,
    /// The entry's name in the WGSL.
    pub entry: String,
    /// The resources that the entry reaches, in the order of their numbers.
    pub bindings: Vec<Binding>,
    /// The words of the large constant tables, which the host binds as [`TABLES`].
    pub tables: Vec<u32>,
    /// The semantics of the inputs that are not system values, which a vertex stage or a mesh must supply.
    pub varyings: Vec<Location>,
    /// The group's size as the HLSL sees it.
    pub threads: [u32; 3],
    /// The group's size in the WGSL, which divides `threads`.
    pub workgroup_size: [u32; 3],
    pub workgroup_bytes: u32,
    /// The bytes of the statics, or of the local variables of one function, whichever is most.
    pub variable_bytes: u32,
    /// Bit n is set if a pixel shader writes `SV_Target`n.
    pub targets: u8,
    /// Whether the entry reaches a `discard` or a `clip`.
    pub discards: bool,
    /// The variables that [`JUNK`](passlab_model::shader::JUNK) fills. Only a hosted shader has any.
    pub unset_variables: Vec<String>,
    /// What the watch picked, if the entry reaches it.
    pub watched: Option<WatchedValue>,
    /// Only an instrumented shader has any.
    pub tracepoints: Vec<Tracepoint>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// The variable's or the `cbuffer`'s name. A resource inside a global is `Name.Member` or `Name[0]`, and
    /// a buffer's counter is `Name.Counter`.
    pub name: String,
    pub binding: u32,
    /// A `RWTexture2D` that a buffer backs has a `Storage` layout. A sampler that meets only unfilterable textures
    /// is not bound, as those are read by loads.
    pub layout: Layout,
    /// Where it is declared. Absent for the loop flag, the tables and the trace.
    pub location: Option<Location>,
}
