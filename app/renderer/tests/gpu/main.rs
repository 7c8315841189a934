//! Projects are compiled, drawn and read back. The expected numbers are worked out here, not taken from a render.

mod harness;

mod buffers;
mod inspect;
