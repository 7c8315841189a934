//! Where the compiler stops, so that no material can exhaust it. docs/materials.md lists these.

/// The iterations of one loop. DreamShader sets this limit.
pub const LOOP_ITERATIONS: usize = 64;
/// The nesting depth of expressions, statements and inlined calls.
pub const NESTING: usize = 320;
/// Expressions and statements evaluated, with helpers inlined and loops unrolled.
pub const STEPS: usize = 1_000_000;
/// The nodes of one graph.
pub const NODES: usize = 100_000;
pub const ARRAY_LENGTH: usize = 1024;
/// The uniforms that one material reads. They must fit one uniform block.
pub const PARAMETERS: usize = 1024;
/// The depth of nested includes.
pub const INCLUDE_DEPTH: usize = 32;
/// The length of an instance's chain of parents.
pub const INSTANCE_DEPTH: usize = 32;
/// Numbers that a material carries from its vertices to its pixels.
pub const INTERPOLATED: usize = 24;
/// The steps of graph code that a trace follows, and their values, counted together.
pub const TRACED_VALUES: usize = 4096;
/// The octaves of `UE.Noise`. Unreal sets this limit.
pub const NOISE_LEVELS: usize = 10;
/// After this many errors, unknown names get no suggestion, because each suggestion scans every known name.
pub const SUGGESTIONS: usize = 100;
