//! Shader modules and pipelines, cached by content, so that an edit builds only what it changed.

use std::rc::Rc;
use std::sync::LazyLock;

use passlab_model::abi::attribute;
use passlab_model::compiled::{CompiledProject, VertexKind};
use passlab_model::frame::Format;
use passlab_model::mesh::{Influences, Vertex};
use passlab_model::pipeline::{Blend, MAX_WRITES};
use passlab_model::shader::{JUNK, Layout, Resource, Shader, ShaderId, Source, Stage};
use rustc_hash::FxHashMap;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, ColorWrites, ShaderStages, vertex_attr_array};

use super::{Counted, Device, Slice, formats, tables};
use crate::conditions::Conditions;
use crate::plan::work::Blending;

pub(crate) struct Module {
    raw: Counted<wgpu::ShaderModule>,
    entry: String,
    group: u32,
    /// How many of its unset variables start as junk.
    junk_variables: u32,
    /// Bit n is set if it writes `@location(n)`.
    pub targets: u8,
    /// Whether it may leave a pixel as it was.
    pub discards: bool,
    pub stage: ShaderStages,
    pub resources: Vec<Resource>,
    pub tables: Option<Slice>,
    pub layout: Counted<wgpu::BindGroupLayout>,
}

impl Module {
    fn new(device: &Device, shader: &Shader, junk_variables: u32) -> Rc<Self> {
        let stage = match shader.stage {
            Stage::Vertex => ShaderStages::VERTEX,
            Stage::Pixel => ShaderStages::FRAGMENT,
            Stage::Compute => ShaderStages::COMPUTE,
        };
        let entries: Vec<_> = (shader.resources.iter())
            .map(|resource| wgpu::BindGroupLayoutEntry {
                binding: resource.binding,
                visibility: stage,
                ty: binding_type(resource),
                count: None,
            })
            .collect();
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let source = wgpu::ShaderSource::Wgsl(shader.wgsl.as_str().into());
        Rc::new(Self {
            raw: device.counted(device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })),
            entry: shader.entry.clone(),
            group: shader.group,
            junk_variables,
            targets: shader.targets,
            discards: shader.discards,
            stage,
            resources: shader.resources.clone(),
            tables: tables::upload(device, shader),
            layout: device.counted(layout),
        })
    }

    pub fn id(&self) -> u64 {
        self.raw.token.id
    }

    fn constants(&self) -> Vec<(&'static str, f64)> {
        static JUNK_ID: LazyLock<String> = LazyLock::new(|| JUNK.to_string());
        if self.junk_variables > 0 { vec![(&JUNK_ID, self.junk_variables.into())] } else { Vec::new() }
    }

    /// The size of the per-draw range that it declares.
    pub fn range_size(&self) -> Option<usize> {
        self.resources.iter().find_map(|resource| match (&resource.source, resource.layout) {
            (Source::DrawRange, Layout::Uniform { size }) => Some(size as usize),
            _ => None,
        })
    }
}

fn is_byte_output(resource: &Resource) -> bool {
    matches!(resource.layout, Layout::StorageTexture(format) if format.storable() == Format::Rgba8)
}

/// The same shader for outputs of 16-bit floats. WGSL names an output's format only in its type.
fn widened(shader: &Shader) -> Shader {
    let mut shader = Shader { wgsl: shader.wgsl.replace("<rgba8unorm,", "<rgba16float,"), ..shader.clone() };
    for output in shader.resources.iter_mut().filter(|resource| is_byte_output(resource)) {
        output.layout = Layout::StorageTexture(Format::Rgba16F);
    }
    shader
}

fn binding_type(resource: &Resource) -> wgpu::BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    let has_dynamic_offset = resource.source == Source::DrawRange;
    let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
    match resource.layout {
        Layout::Uniform { .. } => buffer(wgpu::BufferBindingType::Uniform),
        Layout::Storage { writable } => buffer(wgpu::BufferBindingType::Storage { read_only: !writable }),
        Layout::Texture { filterable } => wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension,
            multisampled: false,
        },
        Layout::StorageTexture(format) => wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: formats::backing(format, true),
            view_dimension,
        },
        Layout::Sampler { filtering: true } => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        Layout::Sampler { filtering: false } => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering),
    }
}

/// All of a render pipeline but its shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RenderState {
    pub targets: [Option<(wgpu::TextureFormat, ColorWrites)>; MAX_WRITES],
    pub blending: Blending,
    pub depth: Option<DepthState>,
    pub cull: Option<wgpu::Face>,
    /// Absent for a triangle that covers the target.
    pub vertices: Option<VertexKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DepthState {
    pub compare: wgpu::CompareFunction,
    pub write: bool,
}

#[derive(Default)]
pub(crate) struct Programs {
    /// The project's modules, by shader, by how many of its variables start as junk, and by whether it is widened.
    compiled: FxHashMap<(ShaderId, u32, bool), Rc<Module>>,
    /// The renderer's own modules, by name and variant.
    own: FxHashMap<(&'static str, u32), Rc<Module>>,
    /// Pipelines are keyed by the ids of their modules.
    render: FxHashMap<(u64, Option<u64>, RenderState), Counted<wgpu::RenderPipeline>>,
    compute: FxHashMap<u64, Counted<wgpu::ComputePipeline>>,
}

impl Programs {
    pub fn compiled(
        &mut self,
        device: &Device,
        project: &CompiledProject,
        id: ShaderId,
        conditions: Conditions,
    ) -> Option<Rc<Module>> {
        let shader = project.shaders.get(&id)?;
        let junk_variables = conditions.junk_variables.min(shader.unset_variables.len() as u32);
        let is_widened = conditions.has_wide_outputs && shader.resources.iter().any(is_byte_output);
        let make = || match is_widened {
            true => Module::new(device, &widened(shader), junk_variables),
            false => Module::new(device, shader, junk_variables),
        };
        Some(self.compiled.entry((id, junk_variables, is_widened)).or_insert_with(make).clone())
    }

    pub fn own(&mut self, device: &Device, key: (&'static str, u32), make: &dyn Fn() -> Shader) -> Rc<Module> {
        self.own.entry(key).or_insert_with(|| Module::new(device, &make(), 0)).clone()
    }

    /// Drops the modules that `project` no longer has, and their pipelines.
    pub fn keep_only(&mut self, project: &CompiledProject) {
        let gone = self.compiled.extract_if(|(id, ..), _| !project.shaders.contains_key(id));
        let gone: Vec<u64> = gone.map(|(_, module)| module.id()).collect();
        self.render.retain(|(vertex, pixel, _), _| !gone.iter().any(|id| id == vertex || Some(*id) == *pixel));
        self.compute.retain(|id, _| !gone.contains(id));
    }

    pub fn compute(&mut self, device: &Device, module: &Module) -> wgpu::ComputePipeline {
        let make = || {
            device.counted(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&pipeline_layout(device, &[module])),
                module: &module.raw,
                entry_point: Some(&module.entry),
                compilation_options: with_constants(&module.constants()),
                cache: None,
            }))
        };
        wgpu::ComputePipeline::clone(self.compute.entry(module.id()).or_insert_with(make))
    }

    pub fn render(
        &mut self,
        device: &Device,
        vertex: &Module,
        pixel: Option<&Module>,
        state: RenderState,
    ) -> wgpu::RenderPipeline {
        let entry = self.render.entry((vertex.id(), pixel.map(Module::id), state));
        wgpu::RenderPipeline::clone(
            entry.or_insert_with(|| device.counted(render_pipeline(device, vertex, pixel, state))),
        )
    }
}

fn with_constants<'a>(constants: &'a [(&'a str, f64)]) -> wgpu::PipelineCompilationOptions<'a> {
    wgpu::PipelineCompilationOptions { constants, ..Default::default() }
}

/// If two modules name one group, the later wins. The fullscreen vertex stage binds nothing, so it loses nothing.
fn pipeline_layout(device: &Device, modules: &[&Module]) -> wgpu::PipelineLayout {
    device.count(|counters| counters.pipelines_created += 1);
    let mut groups = Vec::new();
    for module in modules {
        groups.resize(groups.len().max(module.group as usize + 1), None);
        groups[module.group as usize] = Some(&*module.layout);
    }
    let descriptor = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &groups, immediate_size: 0 };
    device.create_pipeline_layout(&descriptor)
}

/// The mesh's vertices, the index of each instance's record, and a skinned mesh's influences.
const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout>; 3] = {
    use attribute::*;
    use wgpu::{VertexBufferLayout, VertexStepMode};
    [
        Some(VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &vertex_attr_array![
                POSITION => Float32x3, NORMAL => Float32x3, TANGENT => Float32x4, UV => Float32x4, COLOR => Float32x4
            ],
        }),
        Some(VertexBufferLayout {
            array_stride: size_of::<u32>() as u64,
            step_mode: VertexStepMode::Instance,
            attributes: &vertex_attr_array![RECORD => Uint32],
        }),
        Some(VertexBufferLayout {
            array_stride: size_of::<Influences>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &vertex_attr_array![JOINTS => Uint32x4, WEIGHTS => Float32x4],
        }),
    ]
};

fn render_pipeline(
    device: &Device,
    vertex: &Module,
    pixel: Option<&Module>,
    state: RenderState,
) -> wgpu::RenderPipeline {
    let (blend, channels) = blend_state(state.blending);
    let targets: Vec<_> = (super::formats::up_to_last(&state.targets).iter().enumerate())
        .map(|(location, target)| {
            let written = pixel.is_some_and(|pixel| pixel.targets >> location & 1 == 1);
            let (format, mask) = (*target)?;
            let write_mask = if written { mask & channels } else { ColorWrites::empty() };
            Some(wgpu::ColorTargetState { format, blend, write_mask })
        })
        .collect();
    let buffers = match state.vertices {
        None => &VERTEX_BUFFERS[..0],
        Some(VertexKind::Rigid) => &VERTEX_BUFFERS[..2],
        Some(VertexKind::Skinned) => &VERTEX_BUFFERS[..],
    };
    let modules: Vec<_> = [Some(vertex), pixel].into_iter().flatten().collect();
    let pixel_constants = pixel.map(Module::constants).unwrap_or_default();
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&pipeline_layout(device, &modules)),
        vertex: wgpu::VertexState {
            module: &vertex.raw,
            entry_point: Some(&vertex.entry),
            compilation_options: with_constants(&vertex.constants()),
            buffers,
        },
        primitive: wgpu::PrimitiveState {
            front_face: wgpu::FrontFace::Cw,
            cull_mode: state.cull,
            ..Default::default()
        },
        depth_stencil: state.depth.map(|depth| wgpu::DepthStencilState {
            format: wgpu::TextureFormat::Depth32Float,
            depth_write_enabled: Some(depth.write),
            depth_compare: Some(depth.compare),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: pixel.map(|pixel| wgpu::FragmentState {
            module: &pixel.raw,
            entry_point: Some(&pixel.entry),
            compilation_options: with_constants(&pixel_constants),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}

fn blend_state(blending: Blending) -> (Option<BlendState>, ColorWrites) {
    use BlendFactor::{Dst, One, OneMinusSrcAlpha, SrcAlpha, Zero};
    let sum = |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    let pick = |operation| BlendComponent { src_factor: One, dst_factor: One, operation };
    let same = |component| Some(BlendState { color: component, alpha: component });
    match blending {
        Blending::Pass(Blend::Replace) => (None, ColorWrites::ALL),
        Blending::Pass(Blend::Add) => (same(sum(One, One)), ColorWrites::ALL),
        Blending::Pass(Blend::Max) => (same(pick(BlendOperation::Max)), ColorWrites::ALL),
        Blending::Pass(Blend::Min) => (same(pick(BlendOperation::Min)), ColorWrites::ALL),
        Blending::Pass(Blend::AlphaBlend) => (same(sum(SrcAlpha, OneMinusSrcAlpha)), ColorWrites::ALL),
        Blending::Layer => (
            Some(BlendState { color: sum(One, OneMinusSrcAlpha), alpha: sum(Zero, OneMinusSrcAlpha) }),
            ColorWrites::ALL,
        ),
        Blending::Over => (same(sum(One, OneMinusSrcAlpha)), ColorWrites::COLOR),
        Blending::Modulate => (same(sum(Dst, Zero)), ColorWrites::COLOR),
    }
}
