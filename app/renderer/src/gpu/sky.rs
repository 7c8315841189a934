//! The scene's panorama on the GPU, uploaded when it is first drawn.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use passlab_model::assets::{HalfImage, Panorama};
use passlab_model::frame::Format;

use super::{Device, Texture, TextureKind, formats};

#[derive(Default)]
pub(crate) struct Sky(Option<SkyTextures>);

pub(crate) struct SkyTextures {
    /// Keeps the panorama's address, by which it is known, from being reused.
    source: Weak<Panorama>,
    pub sharp: Rc<Texture>,
    pub blurred: Rc<Texture>,
}

impl Sky {
    pub fn textures(&mut self, device: &Device, panorama: &Arc<Panorama>) -> &SkyTextures {
        self.keep_only(Some(panorama));
        self.0.get_or_insert_with(|| SkyTextures {
            source: Arc::downgrade(panorama),
            sharp: upload(device, &panorama.sharp),
            blurred: upload(device, std::slice::from_ref(&panorama.blurred)),
        })
    }

    pub fn keep_only(&mut self, panorama: Option<&Arc<Panorama>>) {
        self.0.take_if(|textures| panorama.map(Arc::as_ptr) != Some(textures.source.as_ptr()));
    }
}

fn upload(device: &Device, mips: &[HalfImage]) -> Rc<Texture> {
    let kind = |image: &HalfImage| TextureKind::new(Format::Rgba16F, image.size);
    let texture = device.texture(TextureKind { levels: mips.len() as u32, ..kind(&mips[0]) });
    for (mip_level, image) in (0..).zip(mips) {
        let bytes_per_row = Some(image.size[0] * formats::texel_bytes(texture.kind.backing));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let to = wgpu::TexelCopyTextureInfo { mip_level, ..texture.raw.as_image_copy() };
        device.gpu.queue.write_texture(to, &image.bytes, layout, kind(image).extent());
    }
    texture
}
