//! GPU objects and their caches. Nothing here knows of pipelines, passes or frames.

mod arena;
mod checks;
mod content;
mod draw_calls;
pub(crate) mod formats;
mod groups;
mod helpers;
mod objects;
mod pool;
mod profiler;
mod programs;
mod read_back;
mod recorder;
mod sky;
mod tables;
mod upload;

use std::rc::Rc;

use passlab_model::frame::Format;

pub(crate) use arena::{Arena, UNIFORM_ALIGNMENT};
pub(crate) use checks::Checks;
pub(crate) use content::{Content, MeshBuffers};
pub(crate) use draw_calls::{Batch, Bundles, DrawCalls};
pub(crate) use groups::{Bound, Groups};
pub(crate) use helpers::{STAMP, Stamp};
pub(crate) use objects::{Buffer, Counted, Device, Slice, Texture, TextureKind};
pub(crate) use pool::Pool;
pub(crate) use profiler::Profiler;
pub(crate) use programs::{DepthState, Module, Programs, RenderState};
pub(crate) use read_back::{read_back, read_texel, read_words};
pub(crate) use recorder::{Attachment, Attachments, Recorder, Recording, Targets};

use crate::Gpu;

/// What all views of a renderer share.
pub(crate) struct Resources {
    pub device: Device,
    pub programs: Programs,
    pub groups: Groups,
    pub content: Content,
    pub profiler: Profiler,
    pub sky: sky::Sky,
    /// Uniform blocks get the same offsets in every frame, so their bind groups can be reused.
    pub uniforms: Arena,
    pub black: Rc<Texture>,
    samplers: [[Rc<Counted<wgpu::Sampler>>; 2]; 2],
}

impl Resources {
    pub fn new(gpu: &Gpu) -> Self {
        let device = Device::new(gpu);
        Self {
            programs: Programs::default(),
            groups: Groups::default(),
            content: Content::default(),
            profiler: Profiler::default(),
            sky: Default::default(),
            uniforms: Arena::default(),
            black: device.texture(TextureKind::new(Format::Rgba8, [1, 1])),
            samplers: [false, true].map(|linear| [false, true].map(|wrap| device.sampler(linear, wrap))),
            device,
        }
    }

    pub fn sampler(&self, linear: bool, wrap: bool) -> Bound {
        Bound::Sampler(self.samplers[usize::from(linear)][usize::from(wrap)].clone())
    }

    pub fn uniform(&mut self, block: &impl bytemuck::NoUninit) -> Slice {
        self.uniforms.push(&self.device, bytemuck::bytes_of(block), 0)
    }

    pub fn group(&mut self, module: &Module, bound: &[Bound]) -> wgpu::BindGroup {
        self.groups.get(&self.device, module, bound)
    }
}
