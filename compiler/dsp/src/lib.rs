//! DreamShader syntax, and the checker and tools of `.dsp` pipelines.

mod adopt;
mod bind;
pub mod codes;
mod decompile;
mod dump;
mod facts;
mod format;
pub mod glsl;
pub mod hlsl;
mod includes;
pub mod limits;
pub mod math;
pub mod mentions;
pub mod points;
pub mod syntax;
pub mod words;

pub use adopt::{adopt, write_filter};
pub use bind::{Bound, READ_SUFFIXES, WRITE_SUFFIXES, bind};
pub use decompile::canonical::value_text;
pub use decompile::{DecompileOptions, Decompiled, decompile};
pub use dump::{dump_ir, dump_ir_json, index_json};
pub use facts::{Domain, Layers, MaterialFacts, MaterialLookup, ProjectFacts, shader_path};
pub use format::format;
pub use includes::IncludeWalk;
pub use syntax::{Defines, parse};
