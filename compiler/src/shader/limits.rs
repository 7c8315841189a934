//! What every WebGPU device can do. Unreal may run more, so going past these is only a warning.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::{BufferSize, Dispatch, PassKind, Pipeline};
use passlab_model::shader::{Layout, Shader};
use passlab_model::source::{FilePath, Location};

use super::codes;

const GROUP_THREADS: u32 = 256;
const GROUP_BYTES: u32 = 16_384;
const GROUPS_PER_AXIS: u32 = 65_535;
const TEXTURES: u32 = 16;
const SAMPLERS: u32 = 16;
const TEXTURE_SIZE: u32 = 8_192;

fn beyond(location: Location, what: &str, needed: u32, limit: u32, help: &str) -> Option<Diagnostic> {
    let message = || format!("this needs {needed} {what}, and WebGPU only promises {limit}");
    (needed > limit).then(|| codes::BEYOND_WEBGPU.at(location, message()).with_help(help))
}

pub(super) fn check_shader(shader: &Shader, blame: &Location) -> Vec<Diagnostic> {
    let textures = shader.resources.iter().filter(|resource| matches!(resource.layout, Layout::Texture { .. })).count();
    let samplers = shader.resources.iter().filter(|resource| matches!(resource.layout, Layout::Sampler { .. })).count();
    let threads = shader.workgroup_size.iter().product();
    let needs = [
        ("threads in a group", threads, GROUP_THREADS, "use smaller groups: one that shares memory cannot be split"),
        ("bytes of groupshared memory", shader.workgroup_bytes, GROUP_BYTES, "share less, or use smaller groups"),
        ("textures", textures as u32, TEXTURES, "the scene textures that helpers read count too"),
        // Each texture of a material has a sampler, so one warning is enough for both.
        (
            "samplers",
            if textures as u32 > TEXTURES { 0 } else { samplers as u32 },
            SAMPLERS,
            "let some textures share one, with `SamplerSource`",
        ),
    ];
    needs
        .into_iter()
        .filter_map(|(what, needed, limit, help)| beyond(blame.clone(), what, needed, limit, help))
        .collect()
}

/// The sizes that do not depend on the view.
pub(crate) fn check_sizes(path: &FilePath, pipeline: &Pipeline) -> Vec<Diagnostic> {
    let buffers = pipeline.buffers.iter().filter_map(|buffer| {
        let BufferSize::Fixed([width, height]) = buffer.size else { return None };
        beyond(buffer.span.in_file(path), "texels on a side", width.max(height), TEXTURE_SIZE, "use a smaller `Size`")
    });
    let dispatches = pipeline.passes.iter().filter_map(|pass| {
        let PassKind::Compute(compute) = &pass.kind else { return None };
        let Dispatch::Fixed(threads) = compute.dispatch else { return None };
        let groups = (0..3).map(|axis| threads[axis].div_ceil(compute.threads[axis].max(1))).max()?;
        beyond(pass.span.in_file(path), "groups along one axis", groups, GROUPS_PER_AXIS, "spread them over two axes")
    });
    buffers.chain(dispatches).collect()
}
