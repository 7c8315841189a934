//! The bytes that go with one draw.

use glam::Mat4;
use passlab_model::abi::DrawRange;
use wgpu::ShaderStages;

/// Per-draw data, which other APIs call push constants. Core WebGPU has none, so it reaches the shader as a uniform
/// block at a dynamic offset.
#[derive(Clone, Debug)]
pub struct PushRange {
    stages: ShaderStages,
    size: usize,
    bytes: [u8; size_of::<DrawRange>()],
}

impl PushRange {
    /// A range of zeros, as the shader declares it; at most 128 bytes.
    pub fn new(stages: ShaderStages, size: usize) -> Self {
        Self { stages, size: size.min(size_of::<DrawRange>()), bytes: [0; _] }
    }

    /// Whether the shader has a matrix at `offset` in one of `stages`.
    pub fn covers(&self, stages: ShaderStages, offset: usize) -> bool {
        self.stages.intersects(stages) && offset + size_of::<Mat4>() <= self.size
    }

    pub(super) fn push(&mut self, offset: usize, matrix: &Mat4) {
        self.bytes[offset..][..size_of::<Mat4>()].copy_from_slice(bytemuck::bytes_of(matrix));
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.size]
    }
}
