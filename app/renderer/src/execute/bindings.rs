//! Finds what each resource of a compiled shader stands for.

use std::rc::Rc;

use passlab_model::shader::{Layout, Resource, Source};
use wgpu::ShaderStages;

use super::Executor;
use super::buffers::Moment;
use crate::gpu::{Bound, Buffer, Module, Slice, Texture};
use crate::look::{Look, Picture};
use crate::plan::BufferId;
use crate::plan::work::{BEFORE_TONEMAP, Read};

/// What differs from one draw or dispatch to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Bindings<'b> {
    /// `PassUniforms` or `MeshUniforms`.
    pub block: Option<&'b Slice>,
    pub look: Option<&'b Look>,
    pub reads: &'b [Read],
    /// The writes of a compute pass.
    pub outputs: &'b [Rc<Texture>],
    /// The storage buffers that back outputs, by the index of the write.
    pub output_buffers: &'b [(u8, Slice)],
    /// Each draw finds its range here, at a dynamic offset.
    pub ranges: Option<&'b Rc<Buffer>>,
}

impl Executor<'_> {
    pub(super) fn bind(&mut self, module: &Module, with: Bindings) -> Vec<Bound> {
        let bind = |resource: &Resource| match resource.layout {
            Layout::Uniform { size } => Bound::Buffer(self.uniform(&resource.source, size, with)),
            Layout::Storage { .. } => Bound::Buffer(self.storage(&resource.source, with)),
            Layout::StorageTexture(_) => {
                let Source::Output(index) = resource.source else { unreachable!("only outputs are storage textures") };
                Bound::Texture(with.outputs[usize::from(index)].clone())
            }
            Layout::Texture { filterable } => {
                let texture = self.texture(&resource.source, module.stage, with);
                // A stale material can expect another format than an export now has.
                let usable = !filterable || texture.kind.format.is_filterable();
                Bound::Texture(if usable { texture } else { self.recorder.resources.black.clone() })
            }
            Layout::Sampler { filtering } => {
                let linear = matches!(resource.source, Source::Sampler { linear: true, .. });
                let wrap = matches!(resource.source, Source::Sampler { wrap: true, .. });
                self.recorder.resources.sampler(linear && filtering, wrap)
            }
        };
        module.resources.iter().map(bind).collect()
    }

    fn uniform(&mut self, source: &Source, size: u32, with: Bindings) -> Slice {
        let found = match source {
            Source::View => Some(self.view()),
            Source::Pass | Source::Mesh => with.block.cloned(),
            Source::DrawRange => with.ranges.map(|buffer| Slice { size: size.into(), ..Slice::whole(buffer) }),
            _ => None,
        };
        found.unwrap_or_else(|| {
            let resources = &mut *self.recorder.resources;
            let look = with.look.filter(|_| *source == Source::MaterialParameters);
            let vectors = look.map_or(&[][..], |look| &look.vectors);
            let upload = || resources.uniforms.push(&resources.device, bytemuck::cast_slice(vectors), size as usize);
            let key = (look.map_or(std::ptr::null(), std::ptr::from_ref), size);
            self.parameters.entry(key).or_insert_with(upload).clone()
        })
    }

    fn storage(&mut self, source: &Source, with: Bindings) -> Slice {
        match source {
            Source::LoopFlag => self.recorder.resources.meter.loop_flag(),
            Source::Palette => self.geometry.palette.clone(),
            Source::PreviousPalette => self.geometry.previous_palette.clone(),
            Source::OutputBuffer(index) => {
                let backed = with.output_buffers.iter().find(|(backed, _)| backed == index);
                backed.expect("every output buffer is filled before its pass").1.clone()
            }
            _ => self.geometry.records.clone(),
        }
    }

    fn texture(&mut self, source: &Source, stage: ShaderStages, with: Bindings) -> Rc<Texture> {
        match source {
            Source::Input(index) if usize::from(*index) < with.reads.len() => {
                self.read(&with.reads[usize::from(*index)])
            }
            Source::Scene(built_in) => self.read(&Read::now(*built_in)),
            Source::ColorBeforeTonemap => self.read(&Read::now(BEFORE_TONEMAP)),
            Source::Bloom => self.read(&Read::now(BufferId::BLOOM)),
            Source::Export { pipeline, buffer, previous } => {
                let current = if stage == ShaderStages::VERTEX { Moment::Prepass } else { Moment::Now };
                self.export(pipeline, buffer, if *previous { Moment::LastPrepass } else { current })
            }
            Source::MaterialTexture { parameter, srgb } => {
                let picture = with.look.and_then(|look| look.pictures.get(*parameter as usize));
                self.recorder.picture(picture.unwrap_or(&Picture::Unset), *srgb)
            }
            _ => self.recorder.resources.black.clone(),
        }
    }
}
