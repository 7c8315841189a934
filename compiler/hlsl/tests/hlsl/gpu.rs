//! Running a compiled module on a device with WebGPU's default features and limits.

use std::collections::HashMap;
use std::sync::LazyLock;

use passlab_hlsl::Module;
use passlab_model::shader::Stage;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureViewDimension};

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("the tests need an adapter");
    pollster::block_on(adapter.request_device(&Default::default())).expect("the tests need a device")
});

const COVER: &str = "@vertex fn main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i / 2u) * 4.0 - 1.0, f32(i % 2u) * 4.0 - 1.0, 0.5, 1.0) * 2.0;
}";

/// The name under which a draw's first target comes back.
pub const TARGET: &str = "target";

#[derive(Clone)]
pub enum Resource {
    Buffer(Vec<u32>),
    Texture(Texture),
    Sampler(wgpu::SamplerDescriptor<'static>),
}

#[derive(Clone)]
pub struct Texture {
    pub size: [u32; 3],
    pub levels: u32,
    pub format: TextureFormat,
    pub view: TextureViewDimension,
    /// Level after level. Without any, it is for the shader to write.
    pub bytes: Vec<u8>,
}

impl Texture {
    pub fn new(format: TextureFormat, [width, height]: [u32; 2], data: &[impl bytemuck::Pod]) -> Self {
        let bytes = bytemuck::cast_slice(data).to_vec();
        Self { size: [width, height, 1], levels: 1, format, view: TextureViewDimension::D2, bytes }
    }

    pub fn output(format: TextureFormat, size: [u32; 2]) -> Resource {
        Resource::Texture(Self::new(format, size, &[0u8; 0]))
    }

    fn create(&self, usage: TextureUsages) -> wgpu::Texture {
        let (device, queue) = &*GPU;
        let [width, height, depth_or_array_layers] = self.size;
        let is_volume = self.view == TextureViewDimension::D3;
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: self.levels,
            sample_count: 1,
            dimension: if is_volume { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
            format: self.format,
            usage: if self.bytes.is_empty() { usage | TextureUsages::COPY_SRC } else { TextureUsages::TEXTURE_BINDING },
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        match &self.bytes[..] {
            [] => device.create_texture(&descriptor),
            bytes => device.create_texture_with_data(queue, &descriptor, wgpu::util::TextureDataOrder::MipMajor, bytes),
        }
    }
}

pub fn floats(values: &[f32]) -> Resource {
    Resource::Buffer(values.iter().map(|value| value.to_bits()).collect())
}

pub fn zeros(words: usize) -> Resource {
    Resource::Buffer(vec![0; words])
}

/// What each buffer and each written texture holds afterwards.
pub struct Results(HashMap<String, Vec<u32>>);

impl Results {
    pub fn words(&self, name: &str) -> &[u32] {
        &self.0[name]
    }

    pub fn floats(&self, name: &str) -> &[f32] {
        bytemuck::cast_slice(self.words(name))
    }
}

pub fn is_near(got: &[f32], wanted: &[f32], tolerance: f32) -> bool {
    let is_near =
        |(got, wanted): (&f32, &f32)| got == wanted || (got - wanted).abs() <= tolerance * wanted.abs().max(1.0);
    got.len() == wanted.len() && got.iter().zip(wanted).all(is_near)
}

#[track_caller]
pub fn assert_near(got: &[f32], wanted: &[f32]) {
    assert!(is_near(got, wanted, 1e-4), "got {got:?}\nwanted {wanted:?}");
}

enum Bound {
    Buffer(wgpu::Buffer),
    Texture(wgpu::Texture, wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Bound {
    fn new(resource: &Resource, usage: TextureUsages) -> Self {
        let device = &GPU.0;
        match resource {
            Resource::Buffer(words) => Self::Buffer(device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::cast_slice(words),
                usage: BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC,
            })),
            Resource::Texture(description) => {
                let texture = description.create(usage);
                let view = wgpu::TextureViewDescriptor { dimension: Some(description.view), ..Default::default() };
                Self::Texture(texture.clone(), texture.create_view(&view))
            }
            Resource::Sampler(descriptor) => Self::Sampler(device.create_sampler(descriptor)),
        }
    }

    fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::Texture(_, view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }

    fn read(&self) -> Option<Vec<u32>> {
        const ROW: u32 = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT;
        let (device, queue) = &*GPU;
        let mut encoder = device.create_command_encoder(&Default::default());
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let staging = |size| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let (copy, stride, used) = match self {
            Self::Buffer(buffer) => {
                let copy = staging(buffer.size());
                encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
                (copy, buffer.size() as u32, buffer.size() as u32)
            }
            Self::Texture(texture, _) if texture.usage().contains(TextureUsages::COPY_SRC) => {
                let used = texture.width() * texture.format().block_copy_size(None)?;
                let stride = used.next_multiple_of(ROW);
                let copy = staging((stride * texture.height()).into());
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
                let target = wgpu::TexelCopyBufferInfo { buffer: &copy, layout };
                encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
                (copy, stride, used)
            }
            _ => return None,
        };
        queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., |result| result.unwrap());
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let mapped = copy.get_mapped_range(..).unwrap();
        let bytes: Vec<u8> = mapped.chunks(stride as usize).flat_map(|row| &row[..used as usize]).copied().collect();
        Some(bytemuck::pod_collect_to_vec(&bytes))
    }
}

/// Panics if the device refuses the text.
pub fn shader(wgsl: &str) -> wgpu::ShaderModule {
    GPU.0.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(wgsl.into()),
    })
}

/// Dispatches `size` groups of a compute shader, or draws a pixel shader over a target of that size.
pub fn run(module: &Module, resources: &[(&str, Resource)], size: [u32; 2]) -> Results {
    execute(module, None, resources, size)
}

/// Draws three vertices.
pub fn draw(vertex: &Module, pixel: &Module, size: [u32; 2]) -> Results {
    execute(pixel, Some(vertex), &[], size)
}

fn execute(module: &Module, vertex: Option<&Module>, resources: &[(&str, Resource)], size: [u32; 2]) -> Results {
    let (device, queue) = &*GPU;
    let mut bound: HashMap<&str, Bound> = resources
        .iter()
        .map(|(name, resource)| (*name, Bound::new(resource, TextureUsages::STORAGE_BINDING)))
        .collect();
    let entries: Vec<wgpu::BindGroupEntry> = (module.bindings.iter())
        .map(|it| wgpu::BindGroupEntry { binding: it.binding, resource: bound[&it.name[..]].resource() })
        .collect();
    let group = |layout: &dyn Fn() -> wgpu::BindGroupLayout| {
        let create = || {
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout(), entries: &entries })
        };
        (!entries.is_empty()).then(create)
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    if module.stage == Stage::Compute {
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &shader(&module.wgsl),
            entry_point: Some(&module.entry),
            compilation_options: Default::default(),
            cache: None,
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, group(&|| pipeline.get_bind_group_layout(0)).as_ref(), &[]);
        pass.dispatch_workgroups(size[0], size[1], 1);
    } else {
        let pipeline = render_pipeline(vertex.map_or(COVER, |vertex| &vertex.wgsl), module);
        let target = Bound::new(&Texture::output(TextureFormat::Rgba32Float, size), TextureUsages::RENDER_ATTACHMENT);
        let wgpu::BindingResource::TextureView(view) = target.resource() else { unreachable!() };
        let attachment =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let mut pass = encoder.begin_render_pass(&descriptor);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, group(&|| pipeline.get_bind_group_layout(0)).as_ref(), &[]);
        pass.draw(0..3, 0..1);
        bound.insert(TARGET, target);
    }
    queue.submit([encoder.finish()]);
    Results(bound.iter().filter_map(|(name, bound)| Some(((*name).to_owned(), bound.read()?))).collect())
}

fn render_pipeline(vertex: &str, pixel: &Module) -> wgpu::RenderPipeline {
    GPU.0.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &shader(vertex),
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module: &shader(&pixel.wgsl),
            entry_point: Some(&pixel.entry),
            compilation_options: Default::default(),
            targets: &[Some(TextureFormat::Rgba32Float.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
