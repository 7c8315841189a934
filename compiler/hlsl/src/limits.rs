//! Every bound on recursion and expansion. Each has a diagnostic, and each is far above what real shaders need.

/// Statements, declarations and template arguments inside each other.
pub const NESTING: usize = 128;
/// Brackets, prefix operators, assignments and `?:` inside each other, with what they stand in.
pub const EXPRESSION_NESTING: usize = 256;
/// Operators above each other in one expression, as in a sum of this many terms.
pub const EXPRESSION_HEIGHT: u16 = 400;
/// Files that include each other.
pub const INCLUDE_DEPTH: usize = 64;
/// Macro calls inside the arguments of each other.
pub const MACRO_NESTING: usize = 128;
/// Tokens that the preprocessor may read or produce for one shader.
pub const TOKENS: usize = 1_000_000;
/// Tokens between the `<` and the `>` of a template's arguments.
pub const TEMPLATE_TOKENS: usize = 512;
/// Syntax errors that one run reports.
pub const SYNTAX_ERRORS: usize = 50;
/// Other errors that one run reports, and as many warnings.
pub const DIAGNOSTICS: usize = 100;
/// Scalars in one array or struct.
pub const TYPE_SCALARS: u32 = 32_000;
/// Fields in one struct or constant buffer.
pub const FIELDS: usize = 4_096;
/// Parameters of one function.
pub const PARAMETERS: usize = 200;
/// Labels in one `switch`.
pub const CASES: usize = 1_000;
/// Textures, samplers and buffers in one array or struct.
pub const TYPE_OBJECTS: u32 = 128;
/// Textures, samplers or buffers that one index chooses between at run time.
pub const CHOSEN_RESOURCES: usize = 16;
/// Scalars in a constant that is written as a WGSL constructor. Drivers compile larger ones very slowly.
pub const INLINE_SCALARS: u32 = 64;
/// Arrays and structs inside each other.
pub const TYPE_DEPTH: u32 = 12;
/// Textures, samplers and buffers that a shader declares.
pub const RESOURCES: usize = 1_000;
/// Functions that share a name.
pub const OVERLOADS: usize = 256;
/// Namespaces that one scope uses, directly or not.
pub const USED_NAMESPACES: usize = 64;
/// Instances of all templates together.
pub const TEMPLATE_INSTANCES: usize = 2_000;
/// Instances of templates that are needed to declare each other.
pub const TEMPLATE_DEPTH: usize = 32;
/// Operations and constant numbers in a shader, also with every call expanded.
pub const NODES: usize = 1_000_000;
/// Branches and loops inside each other in one function. Browsers refuse many more.
pub const BLOCK_DEPTH: u32 = 56;
/// Operators, blocks and calls above each other, from the entry down. A block counts 2 and a call 4.
pub const LOWERING_DEPTH: u32 = 600;
/// The most turns, with those of the loops inside it, that a counted loop may take and go unguarded.
pub const SHORT_LOOP: u32 = 4_096;
