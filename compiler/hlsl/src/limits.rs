//! Every bound on recursion and expansion. Each has a diagnostic, and each is far above what real shaders need.

/// Brackets, blocks and prefix operators inside each other.
pub const NESTING: usize = 100;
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
