//! Turns an image into a texture with mips.

use std::rc::Rc;

use half::f16;
use passlab_model::assets::Image;
use passlab_model::frame::Format;

use super::{Recorder, Texture, TextureKind, formats};

/// The largest 16-bit image that is held in 32-bit floats. It takes 64 MB.
const MAX_FLOAT_PIXELS: u32 = 2048 * 2048;
/// A large image is converted and written in bands of this many rows, so that no copy of the whole is needed.
const BAND_ROWS: u32 = 256;

impl Recorder<'_> {
    /// Each mip is a filtered half of the one before it. An sRGB image is filtered in linear light.
    pub(super) fn upload(&mut self, image: &Image, srgb: bool, has_mips: bool) -> Rc<Texture> {
        let device = self.resources.device.clone();
        let kind = kind_for(image, srgb, device.features());
        let levels = if has_mips { kind.extent().max_mips(wgpu::TextureDimension::D2) } else { 1 };
        let texture = device.texture(TextureKind { levels, ..kind });
        write(&device.gpu.queue, image, srgb, &texture);

        let mut larger = texture.clone();
        for mip_level in 1..levels {
            let half = device.texture(TextureKind { size: larger.kind.size.map(|side| (side / 2).max(1)), ..kind });
            self.blit(&larger, &half);
            let to = wgpu::TexelCopyTextureInfo { mip_level, ..texture.raw.as_image_copy() };
            self.encoder.copy_texture_to_texture(half.raw.as_image_copy(), to, half.kind.extent());
            self.borrowed.push(half.clone());
            larger = half;
        }
        texture
    }
}

/// WebGPU has no 16-bit format of even steps. Halves have 11 bits, which is enough for colour but not for heights.
fn kind_for(image: &Image, srgb: bool, features: wgpu::Features) -> TextureKind {
    let [width, height] = image.size;
    let floats_fit = features.contains(wgpu::Features::FLOAT32_FILTERABLE) && width * height <= MAX_FLOAT_PIXELS;
    match (image.low_bytes.is_empty(), srgb) {
        (true, true) => TextureKind::srgb(image.size),
        (true, false) => TextureKind::new(Format::Rgba8, image.size),
        (false, false) if floats_fit => TextureKind::new(Format::Rgba32F, image.size),
        (false, _) => TextureKind::new(Format::Rgba16F, image.size),
    }
}

fn write(queue: &wgpu::Queue, image: &Image, srgb: bool, texture: &Texture) {
    let TextureKind { format, backing, size: [width, height], .. } = texture.kind;
    let bytes_per_row = Some(width * formats::texel_bytes(backing));
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
    let fraction = |index: usize| f32::from(image.level(index)) / 65_535.0;
    // A float format has no sRGB curve of its own.
    let linear = |index: usize| if srgb && index % 4 != 3 { decode_srgb(fraction(index)) } else { fraction(index) };
    for y in (0..height).step_by(BAND_ROWS as usize) {
        let rows = BAND_ROWS.min(height - y);
        let channels = (y * width * 4) as usize..((y + rows) * width * 4) as usize;
        let to = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.raw.as_image_copy() };
        let extent = wgpu::Extent3d { height: rows, ..texture.kind.extent() };
        let write = |bytes: &[u8]| queue.write_texture(to, bytes, layout, extent);
        match format {
            Format::Rgba32F => write(bytemuck::cast_slice(&Vec::from_iter(channels.map(linear)))),
            Format::Rgba16F => write(bytemuck::cast_slice(&Vec::from_iter(channels.map(linear).map(f16::from_f32)))),
            _ => write(&image.rgba[channels]),
        }
    }
}

fn decode_srgb(encoded: f32) -> f32 {
    if encoded <= 0.040_45 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}
