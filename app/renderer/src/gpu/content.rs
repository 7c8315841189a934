//! Meshes and images on the GPU, uploaded when they are first drawn.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use passlab_model::assets::{Image, Sampling};
use passlab_model::mesh::Mesh;
use rustc_hash::{FxHashMap, FxHashSet};
use wgpu::BufferUsages;

use super::{Bound, Buffer, Counted, Device, Recorder, Resources, Slice, Texture};
use crate::material_instance::TextureValue;
use crate::world::MorphTable;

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
    /// Keyed by the image's address, by whether it is read as sRGB, and by whether it has mips.
    images: FxHashMap<(*const Image, bool, bool), Uploaded>,
    samplers: FxHashMap<Sampling, Rc<Counted<wgpu::Sampler>>>,
    /// The buffer of morph targets, and the ids of the meshes in it.
    morphs: Option<(Rc<Buffer>, Vec<u64>)>,
    record_indices: Option<Rc<Buffer>>,
    white: Arc<Image>,
    grey: Arc<Image>,
}

impl Default for Content {
    fn default() -> Self {
        let plain = |level| Arc::new(Image::new([1, 1], vec![level, level, level, 255]));
        let (meshes, images, samplers) = Default::default();
        Self { meshes, images, samplers, morphs: None, record_indices: None, white: plain(255), grey: plain(128) }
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
        self.morphs.take_if(|(_, ids)| ids.iter().any(|id| !meshes.contains(id)));
        self.images.retain(|_, uploaded| uploaded.image.strong_count() > 0);
    }
}

impl Resources {
    pub fn material_sampler(&mut self, sampling: Sampling) -> Bound {
        let make = || self.device.material_sampler(sampling);
        Bound::Sampler(self.content.samplers.entry(sampling).or_insert_with(make).clone())
    }

    pub fn morphs(&mut self, table: &MorphTable) -> Slice {
        self.content.morphs.take_if(|(_, ids)| !table.mesh_ids().eq(ids.iter().copied()));
        let (buffer, _) = self.content.morphs.get_or_insert_with(|| {
            let words = table.words();
            let buffer = self.device.buffer("Morphs", size_of_val(&*words) as u64, BufferUsages::STORAGE);
            self.device.write(&buffer, 0, &words);
            (buffer, table.mesh_ids().collect())
        });
        Slice::whole(buffer)
    }
}

impl Recorder<'_> {
    pub fn material_texture(&mut self, value: &TextureValue, srgb: bool) -> Rc<Texture> {
        let content = &self.resources.content;
        let image = match value {
            TextureValue::Unset => &content.white,
            TextureValue::Missing(_) => &content.grey,
            TextureValue::Image(image, _) => image,
        };
        let has_mips = value.sampling().mips.is_some();
        let key = (Arc::as_ptr(image), srgb, has_mips);
        if let Some(Uploaded { texture, .. }) = content.images.get(&key) {
            return texture.clone();
        }
        let image = image.clone();
        let texture = self.upload(&image, srgb, has_mips);
        self.resources.content.images.insert(key, Uploaded { image: Arc::downgrade(&image), texture: texture.clone() });
        texture
    }
}
