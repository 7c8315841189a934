//! An HLSL 2021 front end for naga.

pub mod codes;
pub mod limits;
mod options;
mod output;
mod symbols;
pub mod syntax;

pub use options::{Bound, Host, Options, Watch};
pub use output::{Binding, GLOBALS, LOOP_FLAG, Module, Output};
pub use symbols::{Builtin, Definition, Members, Symbols, TypeInfo, Visibility};
pub use syntax::{Chunk, Includes, Input, NoIncludes, Origin};

/// Compiles one entry point.
pub fn compile(_input: &Input<'_>, _options: &Options) -> Output {
    todo!()
}

/// The same, for a caller that has looked at the syntax already.
pub fn compile_parsed(_parsed: &syntax::Parsed, _options: &Options) -> Output {
    todo!()
}

/// Every intrinsic function.
pub fn intrinsics() -> impl Iterator<Item = Builtin> {
    std::iter::empty()
}
