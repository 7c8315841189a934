//! Bind group 0 of every inspecting shader: a layer's uniforms and its textures.

use rustc_hash::FxHashMap;

use super::layer::{InspectedTexture, LayerUniforms};

/// How many layers one submission can draw.
pub(super) const SLOTS: usize = 32;
/// WebGPU's alignment of dynamic offsets.
const SLOT_BYTES: u32 = 256;

pub(super) struct LayerBindings {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub layout: wgpu::BindGroupLayout,
    uniforms: wgpu::Buffer,
    /// What each slot of `uniforms` holds.
    slots: [LayerUniforms; SLOTS],
    groups: FxHashMap<[wgpu::TextureView; 2], wgpu::BindGroup>,
}

pub(super) struct LayerBinding {
    pub group: wgpu::BindGroup,
    pub offset: u32,
}

impl LayerBindings {
    pub fn new(device: &wgpu::Device) -> Self {
        let block = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE;
        let entries = [(0, block), (1, texture), (2, texture)].map(|(binding, ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        });
        let label = Some("Inspected layer");
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let uniforms = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: SLOTS as u64 * u64::from(SLOT_BYTES),
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let slots = bytemuck::Zeroable::zeroed();
        Self { device: device.clone(), queue: device.queue(), layout, uniforms, slots, groups: FxHashMap::default() }
    }

    /// Compiles a shader that builds on `texel.wgsl`.
    pub fn module(&self, label: &str, wgsl: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl([include_str!("texel.wgsl"), wgsl].concat().into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
    }

    /// The slot holds these uniforms for the next submission.
    pub fn bind(&mut self, slot: usize, source: &InspectedTexture, uniforms: &LayerUniforms) -> LayerBinding {
        let offset = slot as u32 * SLOT_BYTES;
        let (held, wanted) = (bytemuck::bytes_of_mut(&mut self.slots[slot]), bytemuck::bytes_of(uniforms));
        if held != wanted {
            held.copy_from_slice(wanted);
            self.queue.write_buffer(&self.uniforms, offset.into(), wanted);
        }
        let second = source.encoding.second_texture().unwrap_or(&source.view);
        let group = self.groups.entry([source.view.clone(), second.clone()]).or_insert_with(|| {
            let size = wgpu::BufferSize::new(size_of::<LayerUniforms>() as u64);
            let block = wgpu::BufferBinding { buffer: &self.uniforms, offset: 0, size };
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("Inspected layer"),
                layout: &self.layout,
                entries: &[
                    wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(block) },
                    wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&source.view) },
                    wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::TextureView(second) },
                ],
            })
        });
        LayerBinding { group: group.clone(), offset }
    }

    pub fn forget_textures(&mut self) {
        self.groups.clear();
    }
}
