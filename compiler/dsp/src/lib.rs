//! DreamShader syntax, and the checker and tools of `.dsp` pipelines.

mod bind;
pub mod codes;
mod facts;
pub mod limits;
pub mod syntax;

pub use bind::{Bound, bind};
pub use facts::{Domain, Layers, MaterialFacts, MaterialLookup, ProjectFacts, shader_path};
pub use syntax::{Defines, parse};
