//! Projects are compiled, drawn and read back. The expected numbers are worked out here, not taken from a render.

mod harness;

mod buffers;
mod economy;
mod exports;
mod frame;
mod generated;
mod engine;
mod inspect;
mod mesh_passes;
mod velocity;
