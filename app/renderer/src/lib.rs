//! Runs compiled pipelines on a scene with wgpu.
