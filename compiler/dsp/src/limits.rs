//! Bounds on recursion and expansion, so that no input can exhaust the stack or the memory.

/// Parentheses, prefix operators, blocks and `else if` arms inside one another.
pub const NESTING: usize = 128;
/// Levels of one expression's tree. Each operator of a chain such as `a + b + c` adds one.
pub const EXPRESSION_HEIGHT: usize = 256;
/// `#if` inside `#if`. The language sets this one.
pub const CONDITIONAL_DEPTH: usize = 64;
/// Terms of a filter once it is multiplied out.
pub const FILTER_TERMS: usize = 4096;
/// Passes of one pipeline, and as many buffers.
pub const PASSES: usize = 1000;
/// Syntax errors that are reported for one file.
pub const SYNTAX_ERRORS: usize = 200;
/// Diagnostics of one file after which a misspelt name is no longer compared with every declared one.
pub(crate) const GUESSES: usize = 100;
