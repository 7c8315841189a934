//! Whether work fits the device. Each error is a clause that says what was asked for and what there is.

use passlab_model::compiled::{CompiledMaterial, CompiledProject};
use passlab_model::pipeline::Buffer;
use passlab_model::shader::{Layout, Shader, Source, VARIABLE_BYTES};

use super::Request;
use super::work::{BufferSpec, ShaderJob};
use crate::DeviceLimits;
use crate::conditions::Conditions;
use crate::gpu::formats;
use crate::limits::{MAX_BUFFER_BYTES, MAX_DISPATCH_THREADS};

type Fit = Result<(), String>;

fn within(asked: impl Into<u64>, limit: impl Into<u64>, what: &str) -> Fit {
    let (asked, limit) = (asked.into(), limit.into());
    if asked <= limit { Ok(()) } else { Err(format!("it needs {asked} {what}, but this device allows {limit}")) }
}

/// Returns `taken` plus the bytes of these buffers.
pub(super) fn buffers(declared: &[(&Buffer, BufferSpec)], taken: u64, device: &DeviceLimits) -> Result<u64, String> {
    let limit = device.limits.max_texture_dimension_2d;
    let mut total = taken;
    for (buffer, spec) in declared {
        let [width, height] = spec.size;
        if width.max(height) > limit {
            let name = &buffer.name;
            return Err(format!("buffer {name} is {width}x{height}, but this device allows {limit} texels on a side"));
        }
        // History keeps one more copy. An export keeps up to three: the new one, the old one, and last frame's.
        let copies = 1 + u64::from(buffer.history) + 3 * u64::from(buffer.export);
        let texel = formats::texel_bytes(formats::backing(spec.format, spec.storage));
        total += copies * u64::from(width) * u64::from(height) * u64::from(texel);
    }
    if total > MAX_BUFFER_BYTES {
        let (asked, limit) = (total.div_ceil(1 << 20), MAX_BUFFER_BYTES >> 20);
        return Err(format!("its buffers bring the view to {asked} MiB of textures, but the limit is {limit} MiB"));
    }
    Ok(total)
}

pub(crate) fn shaders_of<'a>(
    material: &'a CompiledMaterial,
    project: &'a CompiledProject,
) -> impl Iterator<Item = &'a Shader> {
    let ids = material.programs.iter().flat_map(|program| [Some(program.vertex), program.pixel]).flatten();
    ids.filter_map(|id| project.shaders.get(&id).map(|shader| &**shader))
}

pub(crate) fn material(material: &CompiledMaterial, project: &CompiledProject, device: &DeviceLimits) -> Fit {
    shaders_of(material, project).try_for_each(|shader| variables(shader, device).and(bindings(shader, &device.limits)))
}

fn variables(shader: &Shader, device: &DeviceLimits) -> Fit {
    let limit = if device.is_software { VARIABLE_BYTES } else { u32::MAX };
    within(shader.variable_bytes, limit, "bytes of local or `static` variables")
}

fn bindings(shader: &Shader, limits: &wgpu::Limits) -> Fit {
    let (mut textures, mut outputs, mut storage, mut samplers) = (0u32, 0u32, 0u32, 0u32);
    for resource in &shader.resources {
        match resource.layout {
            Layout::Texture { .. } => textures += 1,
            Layout::StorageTexture(_) => outputs += 1,
            Layout::Storage { .. } => storage += 1,
            Layout::Uniform { size } => within(size, limits.max_uniform_buffer_binding_size, "bytes of parameters")?,
            Layout::Sampler { .. } => samplers += 1,
        }
    }
    within(textures, limits.max_sampled_textures_per_shader_stage, "textures in one shader")?;
    within(samplers, limits.max_samplers_per_shader_stage, "samplers in one shader")?;
    within(outputs, limits.max_storage_textures_per_shader_stage, "outputs")?;
    within(storage, limits.max_storage_buffers_per_shader_stage, "storage buffers")
}

pub(super) fn job(job: &ShaderJob, request: &Request) -> Fit {
    let (shader, limits) = (&*job.shader, &request.limits.limits);
    variables(shader, request.limits)?;
    bindings(shader, limits)?;
    let (Some(threads), Some(groups)) = (job.threads, job.groups()) else { return Ok(()) };

    let product = |size: [u32; 3]| size.into_iter().map(u64::from).fold(1, u64::saturating_mul);
    let [x, y, z] = shader.workgroup_size;
    within(product(shader.workgroup_size), limits.max_compute_invocations_per_workgroup, "threads in a group")?;
    within(x, limits.max_compute_workgroup_size_x, "threads along a group's X")?;
    within(y, limits.max_compute_workgroup_size_y, "threads along a group's Y")?;
    within(z, limits.max_compute_workgroup_size_z, "threads along a group's Z")?;
    within(shader.workgroup_bytes, limits.max_compute_workgroup_storage_size, "bytes of groupshared memory")?;
    for count in groups {
        within(count, limits.max_compute_workgroups_per_dimension, "thread groups along one axis")?;
    }
    if product(threads) > MAX_DISPATCH_THREADS {
        return Err(format!("it dispatches {} threads, but the limit is {MAX_DISPATCH_THREADS}", product(threads)));
    }
    let padding = Conditions::new(request.settings.conditions_in(request.context.scene)).padding;
    let uniforms = padding.map_or(job.uniforms, |it| job.placed_uniforms(it.layout, limits.max_texture_dimension_2d));
    for resource in &shader.resources {
        if let Source::OutputBuffer(index) = resource.source {
            let size = uniforms.output_size[usize::from(index)];
            let bytes = formats::output_buffer_bytes([size.x as u32, size.y as u32]);
            within(bytes, limits.max_storage_buffer_binding_size, "bytes to read an output that it writes")?;
        }
    }
    Ok(())
}
