//! The buffer of a shader's large constant tables. It lives as long as the shader's module.

use passlab_model::shader::{Shader, Source};

use super::{Device, Slice};

pub(super) fn upload(device: &Device, shader: &Shader) -> Option<Slice> {
    shader.resources.iter().find_map(|resource| {
        let Source::Tables(words) = &resource.source else { return None };
        let buffer = device.buffer("Tables", size_of_val(&**words) as u64, wgpu::BufferUsages::STORAGE);
        device.write(&buffer, 0, words);
        Some(Slice::whole(&buffer))
    })
}
