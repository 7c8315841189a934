//! Where the compiler stops, so that no material can exhaust it. docs/materials.md lists these.

/// The turns of one loop. This one is the language's.
pub const LOOP_TURNS: usize = 64;
/// Expressions, statements and inlined calls inside one another.
pub const NESTING: usize = 320;
/// Expressions and statements evaluated, with helpers inlined and loops unrolled.
pub const STEPS: usize = 1_000_000;
/// The nodes of one graph.
pub const NODES: usize = 100_000;
pub const ARRAY_LENGTH: usize = 1024;
/// The uniforms that one material reads. They must fit one uniform block.
pub const PARAMETERS: usize = 1024;
/// Files that include one another in a chain.
pub const INCLUDE_DEPTH: usize = 32;
/// Instances that are one another's parents.
pub const INSTANCE_DEPTH: usize = 32;
/// Numbers that a material carries from its vertices to its pixels.
pub const INTERPOLATED: usize = 24;
/// The octaves of `UE.Noise`. This one is Unreal's.
pub const NOISE_LEVELS: usize = 10;
/// Errors after which unknown names get no suggestion, each of which reads every known name.
pub const SUGGESTIONS: usize = 100;
