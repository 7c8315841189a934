//! Meshes and images on the GPU, uploaded when they are first drawn.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use passlab_model::assets::Image;
use passlab_model::frame::Format;
use passlab_model::mesh::Mesh;
use rustc_hash::{FxHashMap, FxHashSet};
use wgpu::BufferUsages;

use super::{Buffer, Device, Recorder, Texture, TextureKind, formats};
use crate::material_instance::TextureValue;

#[derive(PartialEq, Eq)]
pub(crate) struct MeshBuffers {
    pub vertices: Rc<Buffer>,
    pub influences: Option<Rc<Buffer>>,
    pub indices: Rc<Buffer>,
    pub index_count: u32,
}

struct Uploaded {
    /// Keeps the image's address, which is the key, from being reused.
    image: Weak<Image>,
    texture: Rc<Texture>,
}

pub(crate) struct Content {
    meshes: FxHashMap<u64, Rc<MeshBuffers>>,
    /// Keyed by the image's address, and by whether it is read as sRGB.
    images: FxHashMap<(*const Image, bool), Uploaded>,
    record_indices: Option<Rc<Buffer>>,
    white: Arc<Image>,
    grey: Arc<Image>,
}

impl Default for Content {
    fn default() -> Self {
        let plain = |level| Arc::new(Image { size: [1, 1], rgba: vec![level, level, level, 255] });
        let (meshes, images) = Default::default();
        Self { meshes, images, record_indices: None, white: plain(255), grey: plain(128) }
    }
}

impl Content {
    pub fn mesh(&mut self, device: &Device, mesh: &Mesh) -> Rc<MeshBuffers> {
        let upload = |bytes: &[u8], usage| {
            let buffer = device.buffer("Mesh", bytes.len() as u64, usage);
            device.write(&buffer, 0, bytes);
            buffer
        };
        let make = || MeshBuffers {
            vertices: upload(bytemuck::cast_slice(&mesh.vertices), BufferUsages::VERTEX),
            influences: (!mesh.influences.is_empty())
                .then(|| upload(bytemuck::cast_slice(&mesh.influences), BufferUsages::VERTEX)),
            indices: upload(bytemuck::cast_slice(&mesh.indices), BufferUsages::INDEX),
            index_count: mesh.indices.len() as u32,
        };
        self.meshes.entry(mesh.id).or_insert_with(|| Rc::new(make())).clone()
    }

    /// Returns a vertex buffer of the numbers from 0 up, from which each instance reads the index of its record.
    pub fn record_indices(&mut self, device: &Device, count: u32) -> Rc<Buffer> {
        let bytes = count as usize * size_of::<u32>();
        let (buffer, new) = device.reserve(&mut self.record_indices, "Record indices", bytes, BufferUsages::VERTEX);
        if new {
            device.write(&buffer, 0, &Vec::from_iter(0..(buffer.raw.size() / 4) as u32));
        }
        buffer
    }

    /// Drops the other meshes, and the images that nothing holds any more.
    pub fn keep_only(&mut self, meshes: &FxHashSet<u64>) {
        self.meshes.retain(|id, _| meshes.contains(id));
        self.images.retain(|_, uploaded| uploaded.image.strong_count() > 0);
    }
}

impl Recorder<'_> {
    pub fn material_texture(&mut self, value: &TextureValue, srgb: bool) -> Rc<Texture> {
        let content = &self.resources.content;
        let image = match value {
            TextureValue::Unset => &content.white,
            TextureValue::Missing(_) => &content.grey,
            TextureValue::Image(image) => image,
        };
        let key = (Arc::as_ptr(image), srgb);
        if let Some(Uploaded { texture, .. }) = content.images.get(&key) {
            return texture.clone();
        }
        let image = image.clone();
        let texture = self.upload(&image, srgb);
        self.resources.content.images.insert(key, Uploaded { image: Arc::downgrade(&image), texture: texture.clone() });
        texture
    }

    /// Each mip is a filtered half of the one before it. An sRGB image is filtered in linear light.
    fn upload(&mut self, image: &Image, srgb: bool) -> Rc<Texture> {
        let kind = if srgb { TextureKind::srgb(image.size) } else { TextureKind::new(Format::Rgba8, image.size) };
        let levels = kind.extent().max_mips(wgpu::TextureDimension::D2);
        let device = self.resources.device.clone();
        let texture = device.texture(TextureKind { levels, ..kind });
        let bytes_per_row = Some(image.size[0] * formats::texel_bytes(kind.backing));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        device.gpu.queue.write_texture(texture.raw.as_image_copy(), &image.rgba, layout, kind.extent());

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
