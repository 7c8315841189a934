//! The textures that back the language's formats.

use passlab_model::frame::{Format, LARGEST_HALF};
use wgpu::TextureFormat;

/// With `storage`, a narrow format is widened to one that a compute pass can write.
pub(crate) fn backing(format: Format, storage: bool) -> TextureFormat {
    match if storage { format.storable() } else { format } {
        Format::R8 => TextureFormat::R8Unorm,
        Format::Rg8 => TextureFormat::Rg8Unorm,
        Format::Rgba8 => TextureFormat::Rgba8Unorm,
        Format::R16F => TextureFormat::R16Float,
        Format::Rg16F => TextureFormat::Rg16Float,
        Format::Rgba16F => TextureFormat::Rgba16Float,
        Format::R32F | Format::R32U => TextureFormat::R32Float,
        Format::Rg32F | Format::Rg32U => TextureFormat::Rg32Float,
        Format::Rgba32F => TextureFormat::Rgba32Float,
        Format::Depth32 => TextureFormat::Depth32Float,
    }
}

pub(crate) fn texel_bytes(format: TextureFormat) -> u32 {
    format.block_copy_size(None).expect("every backing format has one aspect")
}

pub(crate) fn has_byte_channels(format: TextureFormat) -> bool {
    texel_bytes(format) == u32::from(format.components())
}

/// Returns the bytes that a pixel's colour attachments take, as WebGPU counts them, once `format` is added to `taken`.
pub(crate) fn attachment_bytes(taken: u32, format: TextureFormat) -> u32 {
    taken.next_multiple_of(format.target_component_alignment().unwrap_or(1))
        + format.target_pixel_byte_cost().unwrap_or(0)
}

/// The buffer holds a `uint4` with the size, and then a `float4` for each texel.
pub(crate) fn output_buffer_bytes([width, height]: [u32; 2]) -> u64 {
    16 * (1 + u64::from(width) * u64::from(height))
}

/// Returns the format's own channels. Only those are drawn to, so the extra channels of a widened texture keep the
/// values that HLSL expects to read there.
pub(crate) fn channel_mask(format: Format) -> wgpu::ColorWrites {
    wgpu::ColorWrites::from_bits_truncate((1 << format.channels()) - 1)
}

/// `value` with the channels that `format` lacks set to (0, 0, 1).
pub(crate) fn narrowed<T: Copy + From<u8>>(value: [T; 4], format: Format) -> [T; 4] {
    let channels = usize::from(format.channels());
    std::array::from_fn(|channel| if channel < channels { value[channel] } else { T::from(u8::from(channel == 3)) })
}

/// Holds a finite value within the range of a format of 16-bit floats, as Direct3D does when it stores one.
pub(crate) fn within_range(value: f32, format: Format) -> f32 {
    if format.is_half() && value.is_finite() { value.clamp(-LARGEST_HALF, LARGEST_HALF) } else { value }
}

/// Drops the empty targets at the end. A pass, its pipelines and its bundles must agree on the number of targets.
pub(crate) fn up_to_last<T>(targets: &[Option<T>]) -> &[Option<T>] {
    &targets[..targets.iter().rposition(Option::is_some).map_or(0, |last| last + 1)]
}
