//! DreamShader syntax, and the checker and tools of `.dsp` pipelines.

mod bind;
pub mod codes;
mod facts;
pub mod hlsl;
pub mod intrinsics;
pub mod keys;
pub mod limits;
pub mod points;
pub mod syntax;

pub use bind::{Bound, READ_SUFFIXES, WRITE_SUFFIXES, bind};
pub use facts::{Domain, Layers, MaterialFacts, MaterialLookup, ProjectFacts, shader_path};
pub use syntax::{Defines, parse};
