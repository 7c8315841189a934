//! What the GPU reports of a frame: how long each step took, where a loop was cut short, and where a NaN is.

use std::rc::Rc;

use passlab_model::pipeline::MAX_WRITES;
use wgpu::BufferUsages;

use super::read_back::with_bytes;
use super::{Buffer, Counted, Device, Slice};
use crate::limits::MAX_TIMED_PASSES;
use crate::plan::{Step, StepId};
use crate::{Feedback, Measurements, NonFinite};

/// Two timestamps.
const PASS_BYTES: usize = 16;
/// WebGPU's default alignment of a storage binding.
const FLAG_STRIDE: usize = 256;
/// The two words of a flag that are read back.
const FLAG_BYTES: usize = 8;

/// Where a shader leaves word of a fault in a step.
#[derive(Clone, Copy, PartialEq)]
struct Flag {
    step: usize,
    /// The index of the write that was scanned. Without one, it is the step's loop flag.
    write: Option<usize>,
}

impl Flag {
    const PER_STEP: usize = 1 + MAX_WRITES;

    fn offset(self) -> u64 {
        ((self.step * Self::PER_STEP + self.write.map_or(0, |write| 1 + write)) * FLAG_STRIDE) as u64
    }
}

#[derive(Default)]
pub(crate) struct Profiler {
    /// The step that is being recorded. Work between steps is not timed.
    pub step: Option<usize>,
    measuring: bool,
    /// The queries, and the buffer that they resolve into.
    timestamps: Option<(Counted<wgpu::QuerySet>, Rc<Buffer>)>,
    /// The step of each timed pass.
    timed: Vec<usize>,
    flags: Option<Rc<Buffer>>,
    /// Those that were bound.
    flagged: Vec<Flag>,
    /// Buffers for reading results back. One is free if no future holds it.
    staging: Vec<Rc<Buffer>>,
}

impl Profiler {
    pub fn begin(&mut self, device: &Device, encoder: &mut wgpu::CommandEncoder, steps: usize, measuring: bool) {
        (self.step, self.measuring) = (None, measuring);
        self.timed.clear();
        self.flagged.clear();
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let (flags, _) = device.reserve(&mut self.flags, "Flags", steps * Flag::PER_STEP * FLAG_STRIDE, usage);
        if !measuring {
            return;
        }
        encoder.clear_buffer(&flags.raw, 0, None);
        if self.timestamps.is_none() && device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            let count = 2 * MAX_TIMED_PASSES;
            let queries = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
            let size = u64::from(MAX_TIMED_PASSES) * PASS_BYTES as u64;
            let resolved = device.buffer("Timestamps", size, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
            self.timestamps = Some((device.counted(device.create_query_set(&queries)), resolved));
        }
    }

    /// The queries for the next pass, and the index of the first of its two.
    pub fn next_pass(&mut self) -> Option<(&wgpu::QuerySet, u32)> {
        let pass = self.timed.len() as u32;
        if !self.measuring || pass >= MAX_TIMED_PASSES {
            return None;
        }
        let (queries, _) = self.timestamps.as_ref()?;
        self.timed.push(self.step?);
        Some((queries, 2 * pass))
    }

    pub fn loop_flag(&mut self) -> Slice {
        self.bind(Flag { step: self.step.unwrap_or_default(), write: None })
    }

    pub fn scan_flag(&mut self, step: usize, write: usize) -> Slice {
        self.bind(Flag { step, write: Some(write) })
    }

    fn bind(&mut self, flag: Flag) -> Slice {
        if self.flagged.last() != Some(&flag) {
            self.flagged.push(flag);
        }
        let buffer = self.flags.clone().expect("a frame begins before its steps");
        Slice { buffer, offset: flag.offset(), size: 16 }
    }

    pub fn end(&mut self, device: &Device, encoder: &mut wgpu::CommandEncoder, steps: &[Step]) -> Option<Feedback> {
        if !self.measuring {
            return None;
        }
        let flags = self.flags.clone()?;
        let time_bytes = self.timed.len() * PASS_BYTES;
        let bytes = time_bytes + self.flagged.len() * FLAG_BYTES;
        let staging = self.free_staging(device, bytes);
        // The buffer is zeroed, so that a frame which the device refuses does not report an earlier frame's results.
        device.write(&staging, 0, &vec![0u8; bytes]);
        if let Some((queries, resolved)) = &self.timestamps
            && time_bytes > 0
        {
            encoder.resolve_query_set(queries, 0..2 * self.timed.len() as u32, &resolved.raw, 0);
            encoder.copy_buffer_to_buffer(&resolved.raw, 0, &staging.raw, 0, time_bytes as u64);
        }
        for (to, flag) in (time_bytes as u64..).step_by(FLAG_BYTES).zip(&self.flagged) {
            encoder.copy_buffer_to_buffer(&flags.raw, flag.offset(), &staging.raw, to, FLAG_BYTES as u64);
        }

        let id = |step: usize| steps[step].id.clone();
        let timed: Vec<_> = self.timed.chunk_by(usize::eq).map(|passes| (id(passes[0]), passes.len())).collect();
        let named = |&Flag { step, write }| (id(step), write.map(|write| steps[step].writes[write].buffer.clone()));
        let flagged: Vec<_> = self.flagged.iter().map(named).collect();
        let (device, period) = (device.clone(), device.gpu.queue.get_timestamp_period());
        Some(Box::pin(async move {
            with_bytes(&device, &staging, |bytes| {
                let (times, flags) = bytes.split_at(time_bytes);
                let flags = flagged.iter().zip(flags.chunks(FLAG_BYTES).map(bytemuck::pod_read_unaligned::<[u32; 2]>));
                let cut_short = flags.clone().filter(|((_, buffer), words)| buffer.is_none() && words[0] != 0);
                // `scan.wgsl` packs the texel.
                let first = |is_nan: bool| {
                    flags.clone().find_map(|((step, buffer), words)| {
                        let word = Some(words[usize::from(!is_nan)]).filter(|word| *word != 0)?;
                        let texel = [word, word >> 13].map(|bits| bits & 0x1fff);
                        Some(NonFinite { step: step.clone(), buffer: buffer.clone()?, texel, is_nan })
                    })
                };
                Measurements {
                    milliseconds: milliseconds(timed, times, period),
                    out_of_budget: cut_short.map(|((step, _), _)| step.clone()).collect(),
                    non_finite: first(true).or_else(|| first(false)),
                }
            })
            .await
        }))
    }

    fn free_staging(&mut self, device: &Device, bytes: usize) -> Rc<Buffer> {
        let free = self.staging.iter().position(|buffer| Rc::strong_count(buffer) == 1);
        let mut slot = free.map(|index| self.staging.swap_remove(index));
        let (buffer, _) = device.reserve(&mut slot, "Feedback", bytes, BufferUsages::MAP_READ);
        self.staging.push(buffer.clone());
        buffer
    }
}

/// Each of `steps` comes with its number of passes. `period` is the length of a tick in nanoseconds.
fn milliseconds(steps: Vec<(StepId, usize)>, timestamps: &[u8], period: f32) -> Vec<(StepId, f32)> {
    let pairs = timestamps.chunks(PASS_BYTES).map(bytemuck::pod_read_unaligned::<[u64; 2]>);
    let mut ticks = pairs.map(|[begin, end]| end.saturating_sub(begin) as f32);
    steps.into_iter().map(|(step, passes)| (step, ticks.by_ref().take(passes).sum::<f32>() * period / 1e6)).collect()
}
