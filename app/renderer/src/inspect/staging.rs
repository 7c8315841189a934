//! Reading results back, through a buffer that is used again.

use std::cell::Cell;
use std::rc::Rc;

use futures::channel::oneshot;

/// Holds the buffer between reads. A read that overlaps another, or has another size, gets a new one.
#[derive(Default)]
pub(super) struct Staging(Rc<Cell<Option<wgpu::Buffer>>>);

impl Staging {
    pub fn take(&self, device: &wgpu::Device, size: u64) -> wgpu::Buffer {
        self.0.take().filter(|spare| spare.size() == size).unwrap_or_else(|| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("Inspection read-back"),
                size,
                usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        })
    }

    /// The bytes of a buffer from [`take`](Self::take), once the work that was submitted has filled it.
    pub fn read(&self, device: &wgpu::Device, buffer: wgpu::Buffer) -> impl Future<Output = Option<Vec<u8>>> + use<> {
        let (sender, mapped) = oneshot::channel();
        buffer.map_async(wgpu::MapMode::Read, .., |result| drop(sender.send(result)));
        let (device, spare) = (device.clone(), self.0.clone());
        async move {
            // A native device has to be waited on. A browser refuses to wait, and maps the buffer from its event loop.
            _ = device.poll(wgpu::PollType::wait_indefinitely());
            mapped.await.ok()?.ok()?;
            let bytes = buffer.get_mapped_range(..).ok()?.to_vec();
            buffer.unmap();
            spare.set(Some(buffer));
            Some(bytes)
        }
    }
}
