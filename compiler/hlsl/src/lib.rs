//! An HLSL 2021 front end for naga.

mod options;
mod output;
mod symbols;

pub use options::{Bound, Host, Options, Watch};
pub use output::{Binding, GLOBALS, LOOP_FLAG, Module, Output};
pub use symbols::{Builtin, Definition, Members, Symbols, TypeInfo, Visibility};

/// Every intrinsic function.
pub fn intrinsics() -> impl Iterator<Item = Builtin> {
    std::iter::empty()
}
