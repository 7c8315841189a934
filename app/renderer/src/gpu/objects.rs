//! Makes GPU objects, and counts them.

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

use passlab_model::assets::{Filter, Sampling, Wrap};
use passlab_model::frame::Format;
use wgpu::TextureUsages;

use super::formats;
use crate::{Counters, Gpu};

#[derive(Clone, Debug)]
pub(crate) struct Device {
    pub gpu: Gpu,
    counters: Rc<Cell<Counters>>,
}

/// Identifies one GPU object, and counts it as alive until it is dropped.
#[derive(Debug)]
pub(crate) struct ObjectToken {
    pub id: u64,
    counters: Rc<Cell<Counters>>,
}

impl Drop for ObjectToken {
    fn drop(&mut self) {
        self.counters.update(|counters| Counters { objects_alive: counters.objects_alive - 1, ..counters });
    }
}

#[derive(Debug)]
pub(crate) struct Counted<T> {
    value: T,
    pub token: Rc<ObjectToken>,
}

impl<T> Deref for Counted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureKind {
    /// The format that shaders see. `backing` may have more channels.
    pub format: Format,
    pub backing: wgpu::TextureFormat,
    pub size: [u32; 2],
    pub storage: bool,
    pub levels: u32,
}

impl TextureKind {
    pub fn new(format: Format, size: [u32; 2]) -> Self {
        Self::with_storage(format, size, false)
    }

    pub fn with_storage(format: Format, size: [u32; 2], storage: bool) -> Self {
        let storage = storage && format != Format::Depth32;
        Self { format, backing: formats::backing(format, storage), size, storage, levels: 1 }
    }

    /// Eight bits a channel, with the sRGB curve on the colour.
    pub fn srgb(size: [u32; 2]) -> Self {
        Self { backing: wgpu::TextureFormat::Rgba8UnormSrgb, ..Self::new(Format::Rgba8, size) }
    }

    pub fn extent(&self) -> wgpu::Extent3d {
        wgpu::Extent3d { width: self.size[0], height: self.size[1], depth_or_array_layers: 1 }
    }
}

/// A browser frees textures and buffers only when it next collects garbage, so `Texture` and `Buffer` destroy theirs
/// when dropped. Code that records a use of one must keep it until the commands are submitted.
#[derive(Debug)]
pub(crate) struct Texture {
    pub raw: Counted<wgpu::Texture>,
    pub view: wgpu::TextureView,
    pub kind: TextureKind,
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.raw.destroy();
    }
}

#[derive(Debug)]
pub(crate) struct Buffer {
    pub raw: Counted<wgpu::Buffer>,
}

impl PartialEq for Buffer {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Buffer {}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.raw.destroy();
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Slice {
    pub buffer: Rc<Buffer>,
    pub offset: u64,
    pub size: u64,
}

impl Slice {
    pub fn whole(buffer: &Rc<Buffer>) -> Self {
        Self { buffer: buffer.clone(), offset: 0, size: buffer.raw.size() }
    }
}

impl Deref for Device {
    type Target = wgpu::Device;

    fn deref(&self) -> &wgpu::Device {
        &self.gpu.device
    }
}

impl Device {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), counters: Rc::default() }
    }

    pub fn counters(&self) -> Counters {
        self.counters.get()
    }

    pub fn count(&self, change: impl FnOnce(&mut Counters)) {
        let mut counters = self.counters.get();
        change(&mut counters);
        self.counters.set(counters);
    }

    pub fn counted<T>(&self, value: T) -> Counted<T> {
        self.count(|counters| {
            counters.objects_created += 1;
            counters.objects_alive += 1;
        });
        Counted {
            value,
            token: Rc::new(ObjectToken { id: self.counters().objects_created, counters: self.counters.clone() }),
        }
    }

    /// Creates a texture filled with zeros.
    pub fn texture(&self, kind: TextureKind) -> Rc<Texture> {
        let mut usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        usage.set(TextureUsages::STORAGE_BINDING, kind.storage);
        let raw = self.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: kind.extent(),
            mip_level_count: kind.levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: kind.backing,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        Rc::new(Texture { view: raw.create_view(&Default::default()), raw: self.counted(raw), kind })
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Rc<Buffer> {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        Rc::new(Buffer { raw: self.counted(self.create_buffer(&descriptor)) })
    }

    /// Returns the buffer in `slot`, and whether it is new. One that has fewer than `size` bytes is replaced first.
    pub fn reserve(
        &self,
        slot: &mut Option<Rc<Buffer>>,
        label: &str,
        size: usize,
        usage: wgpu::BufferUsages,
    ) -> (Rc<Buffer>, bool) {
        let size = size.next_power_of_two().max(256) as u64;
        match slot {
            Some(buffer) if buffer.raw.size() >= size => (buffer.clone(), false),
            _ => (slot.insert(self.buffer(label, size, usage)).clone(), true),
        }
    }

    pub fn write<T: bytemuck::NoUninit>(&self, buffer: &Buffer, first: usize, elements: &[T]) {
        if !elements.is_empty() {
            self.gpu.queue.write_buffer(&buffer.raw, (first * size_of::<T>()) as u64, bytemuck::cast_slice(elements));
        }
    }

    pub fn sampler(&self, linear: bool, wrap: bool) -> Rc<Counted<wgpu::Sampler>> {
        let filter = if linear { Filter::Linear } else { Filter::Nearest };
        let wrap = [if wrap { Wrap::Repeat } else { Wrap::Clamp }; 2];
        self.material_sampler(Sampling { wrap, magnify: filter, minify: filter, mips: Some(filter) })
    }

    pub fn material_sampler(&self, Sampling { wrap, magnify, minify, mips }: Sampling) -> Rc<Counted<wgpu::Sampler>> {
        let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        });
        let [mag_filter, min_filter] = [magnify, minify].map(|filter| match filter {
            Filter::Linear => wgpu::FilterMode::Linear,
            Filter::Nearest => wgpu::FilterMode::Nearest,
        });
        let mipmap_filter = match mips {
            Some(Filter::Linear) => wgpu::MipmapFilterMode::Linear,
            Some(Filter::Nearest) | None => wgpu::MipmapFilterMode::Nearest,
        };
        Rc::new(self.counted(self.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter,
            min_filter,
            mipmap_filter,
            ..Default::default()
        })))
    }
}
