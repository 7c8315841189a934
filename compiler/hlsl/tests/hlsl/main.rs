//! The front end from the outside: HLSL in; diagnostics, or values from the GPU, out.

mod barriers;
mod buffers;
mod cases;
mod compiling;
mod diagnostics;
mod dxc;
mod editing;
mod entries;
mod expressions;
mod glsl;
mod gpu;
mod leniency;
mod libraries;
mod limits;
mod loops;
mod manual;
mod programs;
mod resources;
mod sweeps;
mod tables;
mod textures;
mod trace;
