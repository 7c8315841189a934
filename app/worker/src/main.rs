//! The compiler and the media codecs as Web Workers.

fn main() {}
