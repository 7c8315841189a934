//! The plain data that the compiler, the renderer and the tools exchange.
//!
//! Everything here crosses the worker boundary in a format that does not describe itself, so these types use no
//! serde attribute that skips, flattens or leaves out a tag.

#[macro_use]
mod macros;

pub mod abi;
pub mod assets;
pub mod compiled;
pub mod diagnostic;
pub mod editor;
pub mod frame;
pub mod keys;
pub mod mesh;
pub mod number;
pub mod order;
pub mod pipeline;
pub mod roots;
pub mod scene;
pub mod shader;
pub mod source;
pub mod trace;
pub mod verify;
pub mod watch;
pub mod word;

pub use word::Word;
