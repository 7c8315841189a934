//! Uniform blocks for one submission, packed into a few buffers that every frame fills again.

use std::rc::Rc;

use super::{Buffer, Device, Slice};

/// WebGPU's default limits on a uniform binding's size and offset.
const PAGE_BYTES: usize = 65_536;
pub(crate) const UNIFORM_ALIGNMENT: usize = 256;

#[derive(Default)]
pub(crate) struct Arena {
    pages: Vec<(Rc<Buffer>, Vec<u8>)>,
    current: usize,
}

impl Arena {
    /// Pads `bytes` with zeros to `size`.
    pub fn push(&mut self, device: &Device, bytes: &[u8], size: usize) -> Slice {
        let size = size.max(bytes.len()).next_multiple_of(16);
        if self.pages.get(self.current).is_some_and(|(_, taken)| taken.len() + size > PAGE_BYTES) {
            self.current += 1;
        }
        if self.current == self.pages.len() {
            self.pages.push((device.buffer("Uniforms", PAGE_BYTES as u64, wgpu::BufferUsages::UNIFORM), Vec::new()));
        }
        let (buffer, taken) = &mut self.pages[self.current];
        let offset = taken.len();
        taken.extend_from_slice(bytes);
        taken.resize(offset + size.next_multiple_of(UNIFORM_ALIGNMENT), 0);
        Slice { buffer: buffer.clone(), offset: offset as u64, size: size as u64 }
    }

    pub fn upload(&mut self, device: &Device) {
        for (buffer, taken) in &mut self.pages {
            device.write(buffer, 0, taken);
            taken.clear();
        }
        self.current = 0;
    }
}
