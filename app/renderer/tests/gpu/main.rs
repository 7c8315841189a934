//! Projects are compiled, drawn and read back. The expected numbers are worked out here, not taken from a render.

mod harness;

mod buffers;
mod conditions;
mod debugging;
mod economy;
mod effects;
mod engine;
mod exports;
mod exposure;
mod far;
mod floats;
mod frame;
mod generated;
mod images;
mod inspect;
mod lighting;
mod lights;
mod materials;
mod mesh_passes;
mod models;
mod panorama;
mod push_range;
mod trace;
mod velocity;
