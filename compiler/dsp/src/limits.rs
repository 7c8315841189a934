//! Bounds on recursion and expansion, so that no input can exhaust the stack or the memory.

/// How deep parentheses, prefix operators, blocks and `else if` arms can nest.
pub const NESTING: usize = 128;
/// The greatest depth of an expression's tree. Each operator of a chain such as `a + b + c` adds a level.
pub const EXPRESSION_HEIGHT: usize = 256;
/// How deep `#if` can nest. DreamShader sets this limit.
pub const CONDITIONAL_DEPTH: usize = 64;
/// The most terms that a filter can have once `&` is distributed over `|`.
pub const FILTER_TERMS: usize = 4096;
/// The most passes in one pipeline, and also the most buffers.
pub const PASSES: usize = 1000;
/// The most syntax errors that are reported for one file.
pub const SYNTAX_ERRORS: usize = 200;
/// After this many diagnostics in a file, a misspelt name is no longer compared with every declared one.
pub(crate) const GUESSES: usize = 100;
