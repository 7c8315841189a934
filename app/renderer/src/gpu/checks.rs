//! Yes-or-no questions about whole textures. The GPU answers them, so that only a few bytes are read back.

use std::rc::Rc;

use passlab_model::shader::{Layout, Stage};
use wgpu::BufferUsages;

use super::helpers::shader;
use super::read_back::with_bytes;
use super::{Bound, Buffer, Device, Recorder, Slice, Texture};
use crate::GpuError;

/// The checks of one submission. Each has a label, by which its answer is known.
pub(crate) struct Checks<T> {
    flags: Rc<Buffer>,
    labels: Vec<T>,
}

impl<T> Checks<T> {
    pub fn with_capacity(device: &Device, checks: usize) -> Self {
        let (size, usage) = (size_of::<u32>() * checks.max(1), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        Self { flags: device.buffer("Checks", size as u64, usage), labels: Vec::new() }
    }

    pub fn has_nan(&mut self, recorder: &mut Recorder, label: T, texture: &Rc<Texture>) {
        self.record(recorder, label, [texture, texture], false);
    }

    /// The two have the same size.
    pub fn differ(&mut self, recorder: &mut Recorder, label: T, textures: [&Rc<Texture>; 2]) {
        self.record(recorder, label, textures, true);
    }

    fn record(&mut self, recorder: &mut Recorder, label: T, textures: [&Rc<Texture>; 2], compares: bool) {
        let texture = Layout::Texture { filterable: false };
        let layouts = [texture, texture, Layout::Uniform { size: 16 }, Layout::Storage { writable: true }];
        let module = recorder.helper("Check", &|| shader(Stage::Compute, include_str!("shaders/check.wgsl"), &layouts));
        let check = recorder.resources.uniform(&[self.labels.len() as u32, compares.into(), 0, 0]);
        let [first, second] = textures.map(|texture| Bound::Texture(texture.clone()));
        let [x, y] = textures[0].kind.size.map(|side| side.div_ceil(8));
        let bound = [first, second, Bound::Buffer(check), Bound::Buffer(Slice::whole(&self.flags))];
        recorder.dispatch(&module, &bound, [x, y, 1]);
        self.labels.push(label);
    }

    /// Resolves, after the submission, to the labels of the checks whose answer is yes.
    pub fn finish(self, recorder: &mut Recorder) -> impl Future<Output = Result<Vec<T>, GpuError>> + use<T> {
        let device = recorder.resources.device.clone();
        let staging = device.buffer("Answers", self.flags.raw.size(), BufferUsages::MAP_READ);
        recorder.encoder.copy_buffer_to_buffer(&self.flags.raw, 0, &staging.raw, 0, None);
        async move {
            // The flags must outlive the submission.
            let Self { flags: _flags, labels } = self;
            let raised = |bytes: &[u8]| {
                let answers = labels.into_iter().zip(bytes.chunks(size_of::<u32>()));
                answers.filter(|(_, flag)| *flag != [0; 4]).map(|(label, _)| label).collect()
            };
            with_bytes(&device, &staging, raised).await
        }
    }
}
