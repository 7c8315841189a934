//! Exact texels and statistics.

use std::cell::OnceCell;

use bytemuck::{Pod, Zeroable};

use super::bindings::{LayerBinding, LayerBindings};
use super::layer::LayerUniforms;
use super::staging::Staging;
use super::{ColorMapping, InspectedTexture, Layer};

/// `BINS` in `measure.wgsl`.
pub const HISTOGRAM_BINS: usize = 128;

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Texel {
    /// The value as HLSL would load it.
    pub stored: [f32; 4],
    /// The value in the units of the texture's [`Encoding`](super::Encoding). The sky's depth is 0.
    pub decoded: [f32; 4],
}

/// Statistics of the decoded, finite values in the channels that were asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Statistics {
    /// The lowest and highest value of each channel that has any.
    pub extremes: [Option<[f32; 2]>; 4],
    /// One histogram for each channel. Values outside the range count in the first or last bin.
    pub histogram: Box<[[u32; HISTOGRAM_BINS]; 4]>,
    /// Texels with a NaN in any stored channel.
    pub not_a_number: u32,
    /// Texels with an infinity in any stored channel.
    pub infinite: u32,
}

impl Statistics {
    /// The lowest and highest value of all channels together.
    pub fn span(&self) -> Option<[f32; 2]> {
        self.extremes.into_iter().flatten().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// Whether the range that they were taken over shows each channel as nearly all black or nearly all white.
    pub fn look_blank(&self, [low, high]: [f32; 2]) -> bool {
        let is_blank = |(extremes, bins): (&Option<[f32; 2]>, &[u32; HISTOGRAM_BINS])| {
            let Some([lowest, highest]) = *extremes else { return true };
            let holds_most = |bin: u32| f64::from(bin) > 0.9 * bins.iter().map(|&count| f64::from(count)).sum::<f64>();
            highest < low + 0.05 * (high - low)
                || (highest > high && holds_most(bins[HISTOGRAM_BINS - 1]))
                || (lowest < low && holds_most(bins[0]))
        };
        self.extremes.iter().zip(self.histogram.iter()).all(is_blank)
    }
}

/// `Tally` in `measure.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Tally {
    inverted_lowest: [u32; 4],
    highest: [u32; 4],
    not_a_number: u32,
    infinite: u32,
    bins: [[u32; HISTOGRAM_BINS]; 4],
}

impl From<Tally> for Statistics {
    fn from(tally: Tally) -> Self {
        const SIGN: u32 = 1 << 31;
        let value = |key: u32| f32::from_bits(if key >= SIGN { key ^ SIGN } else { !key });
        let extremes = std::array::from_fn(|channel| {
            let keys = [!tally.inverted_lowest[channel], tally.highest[channel]];
            (keys[1] != 0).then(|| keys.map(value))
        });
        Self { extremes, histogram: Box::new(tally.bins), not_a_number: tally.not_a_number, infinite: tally.infinite }
    }
}

pub(super) struct Analyzer {
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    results: wgpu::Buffer,
    results_group: wgpu::BindGroup,
    read_texel: Kernel,
    count: Kernel,
}

struct Kernel {
    entry: &'static str,
    pipeline: OnceCell<wgpu::ComputePipeline>,
    staging: Staging,
}

impl Kernel {
    fn new(entry: &'static str) -> Self {
        Self { entry, pipeline: OnceCell::new(), staging: Staging::default() }
    }
}

impl Analyzer {
    pub fn new(bindings: &LayerBindings) -> Self {
        let (device, label) = (&bindings.device, Some("Measure"));
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: false },
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let entry = wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None };
        let results_layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &[entry] });
        let results = device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: size_of::<Tally>() as u64,
            usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self {
            module: bindings.module("Measure", include_str!("measure.wgsl")),
            layout: device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&bindings.layout), Some(&results_layout)],
                immediate_size: 0,
            }),
            results_group: device.create_bind_group(&wgpu::BindGroupDescriptor {
                label,
                layout: &results_layout,
                entries: &[wgpu::BindGroupEntry { binding: 0, resource: results.as_entire_binding() }],
            }),
            results,
            read_texel: Kernel::new("read_texel"),
            count: Kernel::new("count"),
        }
    }

    pub fn texel(
        &self,
        bindings: &mut LayerBindings,
        source: &InspectedTexture,
        position: [u32; 2],
    ) -> impl Future<Output = Option<Texel>> + use<> {
        let mut uniforms = uniforms(source, &ColorMapping::PICTURE);
        uniforms.probe = position.into();
        let bound = bindings.bind(0, source, &uniforms);
        self.run::<Texel>(bindings, &self.read_texel, &bound, 1)
    }

    pub fn statistics(
        &self,
        bindings: &mut LayerBindings,
        source: &InspectedTexture,
        mapping: &ColorMapping,
    ) -> impl Future<Output = Option<Statistics>> + use<> {
        let bound = bindings.bind(0, source, &uniforms(source, mapping));
        let tally = self.run::<Tally>(bindings, &self.count, &bound, source.size()[1]);
        async { tally.await.map(Statistics::from) }
    }

    fn run<T: Pod>(
        &self,
        bindings: &LayerBindings,
        kernel: &Kernel,
        bound: &LayerBinding,
        groups: u32,
    ) -> impl Future<Output = Option<T>> + use<T> {
        let device = &bindings.device;
        let pipeline = kernel.pipeline.get_or_init(|| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(kernel.entry),
                layout: Some(&self.layout),
                module: &self.module,
                entry_point: Some(kernel.entry),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&self.results, 0, None);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bound.group, &[bound.offset]);
        pass.set_bind_group(1, &self.results_group, &[]);
        pass.dispatch_workgroups(groups, 1, 1);
        drop(pass);
        let buffer = kernel.staging.take(device, size_of::<T>() as u64);
        encoder.copy_buffer_to_buffer(&self.results, 0, &buffer, 0, buffer.size());
        bindings.queue.submit([encoder.finish()]);
        let bytes = kernel.staging.read(device, buffer);
        async { Some(bytemuck::pod_read_unaligned(&bytes.await?)) }
    }
}

fn uniforms(source: &InspectedTexture, mapping: &ColorMapping) -> LayerUniforms {
    Layer::whole(source.clone(), *mapping).uniforms()
}
