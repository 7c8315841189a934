//! Checks, compiles and renders DreamShader pipelines without an engine.

fn main() {}
