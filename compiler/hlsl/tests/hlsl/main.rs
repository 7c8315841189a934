//! The front end from the outside: HLSL in; diagnostics, or values from the GPU, out.

mod cases;
mod compiling;
mod gpu;
