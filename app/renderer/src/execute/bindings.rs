//! Finds the GPU object for each resource of a compiled shader.

use std::rc::Rc;

use passlab_model::shader::{Layout, Resource, Source};
use wgpu::ShaderStages;

use super::Executor;
use super::buffers::ExportVersion;
use crate::gpu::{Bound, Buffer, Module, Slice, Texture};
use crate::material_instance::{MaterialInstance, TextureValue};
use crate::plan::BufferId;
use crate::plan::work::{BEFORE_TONEMAP, Read};

/// The resources that differ from one draw or dispatch to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Bindings<'b> {
    /// `PassUniforms` or `MeshUniforms`.
    pub block: Option<&'b Slice>,
    pub material: Option<&'b MaterialInstance>,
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
        module.resources.iter().map(|resource| self.bind_resource(resource, module, with)).collect()
    }

    pub(super) fn bind_resource(&mut self, resource: &Resource, module: &Module, with: Bindings) -> Bound {
        let (layout, stage) = (resource.layout, module.stage);
        match &resource.source {
            Source::View => Bound::Buffer(self.users_view()),
            Source::Pass | Source::Mesh => self.block_or_zeros(with.block.cloned(), layout),
            Source::DrawRange => {
                let size = block_size(layout).into();
                self.block_or_zeros(with.ranges.map(|buffer| Slice { size, ..Slice::whole(buffer) }), layout)
            }
            Source::MaterialParameters => Bound::Buffer(self.parameter_block(with.material, layout)),
            Source::Shading(source) => self.bind_shading(*source),
            Source::Records => Bound::Buffer(self.geometry.records.clone()),
            Source::Palette => Bound::Buffer(self.geometry.palette.clone()),
            Source::PreviousPalette => Bound::Buffer(self.geometry.previous_palette.clone()),
            Source::Morphs => Bound::Buffer(self.recorder.resources.morphs(&self.inputs.draw_list.world.morphs)),
            Source::LoopFlag => Bound::Buffer(self.recorder.resources.profiler.loop_flag()),
            Source::Trace => {
                Bound::Buffer(Slice::whole(self.trace_record.as_ref().expect("only a trace runs instrumented shaders")))
            }
            Source::Tables(_) => Bound::Buffer(module.tables.clone().expect("a module uploads its tables")),
            Source::Output(index) => Bound::Texture(with.outputs[usize::from(*index)].clone()),
            Source::OutputBuffer(index) => {
                let backed = with.output_buffers.iter().find(|(backed, _)| backed == index);
                Bound::Buffer(backed.expect("every output buffer is filled before its pass").1.clone())
            }
            Source::Input(index) => match with.reads.get(usize::from(*index)) {
                Some(read) => self.bind_read(read, layout),
                None => self.black(),
            },
            Source::Scene(built_in) => self.bind_read(&Read::now(*built_in), layout),
            Source::ColorBeforeTonemap => self.bind_read(&Read::now(BEFORE_TONEMAP), layout),
            Source::Bloom => self.bind_read(&Read::now(BufferId::BLOOM), layout),
            Source::Export { pipeline, buffer, previous } => {
                let current = if stage == ShaderStages::VERTEX { ExportVersion::Prepass } else { ExportVersion::Now };
                let texture =
                    self.export(pipeline, buffer, if *previous { ExportVersion::LastPrepass } else { current });
                self.texture_or_black(texture, layout)
            }
            Source::MaterialTexture { parameter, srgb } => {
                let value = with.material.and_then(|material| material.textures.get(*parameter as usize));
                Bound::Texture(self.recorder.material_texture(value.unwrap_or(&TextureValue::Unset), *srgb))
            }
            Source::MaterialSampler { parameter } => {
                let value = with.material.and_then(|material| material.textures.get(*parameter as usize));
                self.recorder.resources.material_sampler(value.map(TextureValue::sampling).unwrap_or_default())
            }
            Source::Black => self.black(),
            Source::Sampler { linear, wrap } => {
                self.recorder.resources.sampler(*linear && layout == Layout::Sampler { filtering: true }, *wrap)
            }
        }
    }

    fn block_or_zeros(&mut self, block: Option<Slice>, layout: Layout) -> Bound {
        Bound::Buffer(block.unwrap_or_else(|| self.parameter_block(None, layout)))
    }

    /// Uploads a material's parameters once in each draw of the frame. Without a material, the block holds zeros.
    fn parameter_block(&mut self, material: Option<&MaterialInstance>, layout: Layout) -> Slice {
        let (resources, size) = (&mut *self.recorder.resources, block_size(layout));
        let vectors = material.map_or(&[][..], |material| &material.vectors);
        let upload = || resources.uniforms.push(&resources.device, bytemuck::cast_slice(vectors), size as usize);
        let key = (material.map_or(std::ptr::null(), std::ptr::from_ref), size);
        self.parameters.entry(key).or_insert_with(upload).clone()
    }

    fn bind_read(&mut self, read: &Read, layout: Layout) -> Bound {
        let texture = self.users_read(read);
        self.texture_or_black(texture, layout)
    }

    /// A stale material may expect to filter an export whose format no longer allows that. It then reads black.
    fn texture_or_black(&self, texture: Rc<Texture>, layout: Layout) -> Bound {
        let is_filtered = layout == Layout::Texture { filterable: true };
        if is_filtered && !texture.kind.format.is_filterable() { self.black() } else { Bound::Texture(texture) }
    }

    fn black(&self) -> Bound {
        Bound::Texture(self.recorder.resources.black.clone())
    }
}

fn block_size(layout: Layout) -> u32 {
    let Layout::Uniform { size } = layout else { unreachable!("the compiler declares every block as a uniform") };
    size
}
