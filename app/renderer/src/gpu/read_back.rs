//! Brings textures and buffers back to the CPU.

use std::rc::Rc;

use futures::channel::oneshot;
use half::f16;
use passlab_model::assets::Texels;

use super::{Buffer, Device, Recorder, Texture, TextureKind, formats};
use crate::GpuError;

/// Ends a mapping, also one that is still pending because its future was dropped.
struct Unmap<'a>(&'a wgpu::Buffer);

impl Drop for Unmap<'_> {
    fn drop(&mut self) {
        self.0.unmap();
    }
}

/// Calls `read` with the buffer's bytes once the GPU has written them.
pub(super) async fn with_bytes<T>(
    device: &Device,
    buffer: &Buffer,
    read: impl FnOnce(&[u8]) -> T,
) -> Result<T, GpuError> {
    let (sender, mapped) = oneshot::channel();
    buffer.raw.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
    let _unmap = Unmap(&buffer.raw);
    // A browser refuses to wait, and maps the buffer from its event loop. A lost device fails the mapping.
    _ = device.poll(wgpu::PollType::wait_indefinitely());
    mapped.await.ok().and_then(Result::ok).ok_or(GpuError::ReadBack)?;
    let bytes = buffer.raw.get_mapped_range(..).map_err(|_| GpuError::ReadBack)?;
    Ok(read(&bytes))
}

pub(crate) fn read_back(device: &Device, texture: &Texture) -> impl Future<Output = Result<Texels, GpuError>> + use<> {
    let (device, kind) = (device.clone(), texture.kind);
    let [width, height] = kind.size;
    let stride = (width * formats::texel_bytes(kind.backing)).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let rows_per_band = (device.limits().max_buffer_size / u64::from(stride)).min(height.into()) as u32;

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut bands = Vec::new();
    for y in (0..height).step_by(rows_per_band as usize) {
        let rows = rows_per_band.min(height - y);
        let band = device.buffer("Read-back", u64::from(rows) * u64::from(stride), wgpu::BufferUsages::MAP_READ);
        let from =
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.raw.as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer: &band.raw, layout };
        encoder.copy_texture_to_buffer(from, to, wgpu::Extent3d { height: rows, ..kind.extent() });
        bands.push(band);
    }
    device.gpu.queue.submit([encoder.finish()]);

    async move {
        let mut values = Vec::with_capacity(width as usize * height as usize);
        for band in bands {
            let read = |bytes: &[u8]| bytes.chunks(stride as usize).for_each(|row| decode_row(row, kind, &mut values));
            with_bytes(&device, &band, read).await?;
        }
        Ok(Texels { size: kind.size, values })
    }
}

/// Reads one texel of a colour texture. The copy is submitted when the future is first polled.
pub(crate) async fn read_texel(device: &Device, texture: &Texture, [x, y]: [u32; 2]) -> Result<[f32; 4], GpuError> {
    let single = device.texture(TextureKind { size: [1, 1], ..texture.kind });
    let from = wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.raw.as_image_copy() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_texture(from, single.raw.as_image_copy(), single.kind.extent());
    device.gpu.queue.submit([encoder.finish()]);
    read_back(device, &single).await?.get(0, 0).ok_or(GpuError::ReadBack)
}

/// Resolves, after the submission, to what the buffer holds at this point of the recording.
pub(crate) fn read_words(
    recorder: &mut Recorder,
    buffer: Rc<Buffer>,
) -> impl Future<Output = Result<Vec<u32>, GpuError>> + use<> {
    let device = recorder.resources.device.clone();
    let staging = device.buffer("Read-back", buffer.raw.size(), wgpu::BufferUsages::MAP_READ);
    recorder.encoder.copy_buffer_to_buffer(&buffer.raw, 0, &staging.raw, 0, None);
    async move {
        // The buffer must outlive the submission.
        let _buffer = buffer;
        with_bytes(&device, &staging, bytemuck::pod_collect_to_vec).await
    }
}

fn decode_row(row: &[u8], kind: TextureKind, values: &mut Vec<[f32; 4]>) {
    let texel_bytes = formats::texel_bytes(kind.backing) as usize;
    let channel_bytes = texel_bytes / usize::from(kind.backing.components());
    values.extend(row.chunks(texel_bytes).take(kind.size[0] as usize).map(|texel| {
        let mut value = [0.0; 4];
        for (channel, bytes) in value.iter_mut().zip(texel.chunks(channel_bytes)) {
            *channel = match *bytes {
                [level] => f32::from(level) / 255.0,
                [low, high] => f16::from_le_bytes([low, high]).to_f32(),
                _ => bytemuck::pod_read_unaligned(bytes),
            };
        }
        if kind.backing.has_srgb_suffix() {
            value[..3].iter_mut().for_each(|channel| *channel = srgb_to_linear(*channel));
        }
        formats::narrowed(value, kind.format)
    }));
}

fn srgb_to_linear(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}
