//! Checks a trace against the frame: the instrumented shader must have written what the real one did.

use futures::future::{try_join, try_join_all};
use passlab_model::frame::Format;
use passlab_model::shader::Source;
use passlab_model::trace::{Action, Texture, Trace};

use crate::GpuError;
use crate::execute::{Domain, TracedOutput};
use crate::gpu::{Device, formats, read_texel};
use crate::plan::BufferId;

/// Each texel is read back by itself, so only this many of a thread's last writes are compared.
pub const MAX_COMPARED_TEXELS: usize = 16;

/// One texel after the instrumented run and after the real one, as HLSL would load it.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub buffer: BufferId,
    pub texel: [u32; 2],
    pub traced: [f32; 4],
    pub real: [f32; 4],
    /// Whether they are equal, but for rounding.
    pub agrees: bool,
}

pub(super) async fn compare(
    device: &Device,
    trace: &Trace,
    domain: &Domain,
    outputs: &[TracedOutput],
    [x, y, _]: [u32; 3],
) -> Result<Vec<Comparison>, GpuError> {
    // A target of another size is drawn by other invocations.
    let pixel_in = |size| outputs.iter().filter(|it| it.traced.kind.size == size).map(|it| (it, [x, y])).collect();
    let texels: Vec<_> = match domain {
        Domain::Pixels(size) => pixel_in(*size),
        Domain::Surfaces { tags } => pixel_in(tags.kind.size),
        Domain::Threads(_) => written_texels(trace, outputs),
    };
    let texels = texels.into_iter().filter_map(|(output, texel)| Some((output, output.real.as_ref()?, texel)));
    // They are read together, since each wait for the GPU takes milliseconds in a browser.
    let comparisons = texels.map(async |(TracedOutput { buffer, traced, .. }, real, texel)| {
        let kind = traced.kind;
        let (traced, real) = try_join(read_texel(device, traced, texel), read_texel(device, real, texel)).await?;
        let is_bytes = formats::has_byte_channels(kind.backing);
        let agrees = traced.into_iter().zip(real).all(|(traced, real)| agree(traced, real, kind.format, is_bytes));
        Ok(Comparison { buffer: buffer.clone(), texel, traced, real, agrees })
    });
    try_join_all(comparisons).await
}

fn written_texels<'a>(trace: &Trace, outputs: &'a [TracedOutput]) -> Vec<(&'a TracedOutput, [u32; 2])> {
    let writes = trace.steps.iter().rev().filter_map(|step| {
        let Action::Write { texture: Texture { source: Some(Source::Output(index)), .. }, texel, .. } = step.action
        else {
            return None;
        };
        let output = outputs.get(usize::from(index))?;
        let within = |axis: usize| {
            let at = u32::try_from(texel[axis]).ok()?.checked_sub(output.corner[axis])?;
            (at < output.traced.kind.size[axis]).then_some(at)
        };
        Some((output, [within(0)?, within(1)?]))
    });
    let mut texels: Vec<(&TracedOutput, [u32; 2])> = Vec::new();
    for (output, texel) in writes {
        if texels.len() < MAX_COMPARED_TEXELS && !texels.iter().any(|it| it.0.buffer == output.buffer && it.1 == texel)
        {
            texels.insert(0, (output, texel));
        }
    }
    texels
}

/// A driver may fuse the operations of the two shaders in different ways. That moves the last bits of a float, which
/// may then round to the next value of a narrower format.
fn agree(traced: f32, real: f32, format: Format, is_bytes: bool) -> bool {
    let magnitude = traced.abs().max(real.abs());
    let tolerance = match format {
        _ if format.is_integer() || !magnitude.is_finite() => 0.0,
        _ if is_bytes => 1.01 / 255.0,
        _ if format.is_half() => magnitude / 1024.0 + 1e-7,
        _ => magnitude * 1e-5 + 1e-7,
    };
    traced == real || (traced.is_nan() && real.is_nan()) || (traced - real).abs() <= tolerance
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_is_forgiven() {
        assert!(agree(1.0, 1.0 + 1.0 / 1024.0, Format::Rgba16F, false));
        assert!(!agree(1.0, 1.0 + 1.0 / 1024.0, Format::Rgba32F, false));
        assert!(!agree(0.5, 0.5 + 2.0 / 255.0, Format::Rgba8, true));
        assert!(agree(f32::NAN, f32::NAN, Format::Rgba32F, false));
        assert!(!agree(f32::NAN, 0.0, Format::Rgba32F, false));
        assert!(!agree(f32::INFINITY, 1.0, Format::Rgba32F, false));
    }
}
