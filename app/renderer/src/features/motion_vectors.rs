//! Remembers where each primitive was in the last frame, because the view's matrices hold only the camera's motion.

use std::mem::offset_of;
use std::ops::Range;
use std::rc::Rc;

use glam::Mat4;
use passlab_model::abi::DrawRange;
use wgpu::ShaderStages;

use super::{Placement, PushRange, Transforms};
use crate::world::PrimitiveId;

/// Gives the draws of the velocity pass their world matrix and last frame's.
///
/// It pushes both, because the transform feature pushes nothing. It never asks which pass is being drawn, only whether
/// the shader's range reaches the second matrix.
pub struct MotionVectorFeature {
    /// This frame's matrices. Without them it records nothing.
    pub transforms: Option<Rc<Transforms>>,
    /// The stages that get the two matrices.
    pub stages: ShaderStages,
    /// Where the world matrix goes in the range.
    pub offset: usize,
    /// Where last frame's matrix goes in the range.
    pub previous_offset: usize,
    /// The number of the frame that `current` was recorded in.
    frame: Option<u64>,
    current: RecordedFrame,
    previous: RecordedFrame,
    previous_palette: Vec<Mat4>,
}

/// One frame's matrices, by slot.
#[derive(Default)]
struct RecordedFrame {
    /// The primitive in each slot, and where its joints are in `palette`.
    owners: Vec<Option<(PrimitiveId, Range<usize>)>>,
    worlds: Vec<Mat4>,
    palette: Vec<Mat4>,
}

impl RecordedFrame {
    fn record(&mut self, Transforms { slots, palette }: &Transforms) {
        self.owners.clear();
        self.owners.extend(slots.iter().map(|slot| slot.as_ref().map(|slot| (slot.id, slot.joints.clone()))));
        self.worlds.clear();
        self.worlds.extend(slots.iter().map(|slot| slot.as_ref().map_or(Mat4::IDENTITY, |slot| slot.world)));
        self.palette.clone_from(palette);
    }
}

impl Default for MotionVectorFeature {
    fn default() -> Self {
        Self {
            transforms: None,
            stages: ShaderStages::VERTEX,
            offset: offset_of!(DrawRange, world),
            previous_offset: offset_of!(DrawRange, previous_world),
            frame: None,
            current: RecordedFrame::default(),
            previous: RecordedFrame::default(),
            previous_palette: Vec::new(),
        }
    }
}

impl MotionVectorFeature {
    pub fn name(&self) -> &'static str {
        "MotionVectors"
    }

    /// How many slots got a matrix in the last `prepare`.
    pub fn record_count(&self) -> usize {
        self.current.owners.iter().flatten().count()
    }

    /// What `draw` pushes as last frame's matrix, by slot.
    pub fn previous(&self) -> &[Mat4] {
        &self.previous.worlds
    }

    /// Returns last frame's joint matrices, at the same indices as this frame's.
    pub fn previous_palette(&self) -> &[Mat4] {
        &self.previous_palette
    }

    pub fn has_history(&self, slot: usize) -> bool {
        self.previous.owners.get(slot).is_some_and(Option::is_some)
    }

    /// Whether the primitive in `slot` has another world matrix, or other joints, than in the last frame.
    pub fn has_moved(&self, slot: usize) -> bool {
        let Some(Some((_, joints))) = self.current.owners.get(slot) else { return false };
        self.current.worlds[slot] != self.previous.worlds[slot]
            || self.current.palette[joints.clone()] != self.previous_palette[joints.clone()]
    }

    /// Whether it has something to push with each draw of a shader that declares `range`. Such draws cannot merge.
    pub fn is_recording(&self, range: &PushRange) -> bool {
        self.transforms.is_some()
            && [self.offset, self.previous_offset].iter().all(|&offset| range.covers(self.stages, offset))
    }

    /// Call it after this frame's matrices are extracted. The two arrays swap once for each new `frame`, so preparing
    /// a frame again keeps its history. A `cut` drops all history.
    pub fn prepare(&mut self, frame: u64, cut: bool) {
        if self.frame.replace(frame) != Some(frame) {
            std::mem::swap(&mut self.current, &mut self.previous);
        }
        let transforms = self.transforms.clone().unwrap_or_default();
        self.current.record(&transforms);
        if cut {
            self.previous.owners.clear();
        }
        self.previous.owners.resize(transforms.slots.len(), None);
        self.previous.worlds.resize(transforms.slots.len(), Mat4::IDENTITY);
        self.previous_palette.clone_from(&transforms.palette);
        for (slot, placement) in transforms.slots.iter().enumerate() {
            if let Some(placement) = placement {
                self.carry_over(slot, placement);
            }
        }
    }

    fn carry_over(&mut self, slot: usize, placement: &Placement) {
        match &self.previous.owners[slot] {
            Some((id, joints)) if *id == placement.id && joints.len() == placement.joints.len() => {
                self.previous_palette[placement.joints.clone()].copy_from_slice(&self.previous.palette[joints.clone()]);
            }
            // A primitive without history takes its current matrix. Any other would give all its pixels a false motion.
            _ => (self.previous.owners[slot], self.previous.worlds[slot]) = (None, placement.world),
        }
    }

    /// Pushes the two matrices of `slot`, or nothing if the range lacks room for either.
    pub fn draw(&self, slot: usize, range: &mut PushRange) {
        if let (true, Some(world)) = (self.is_recording(range), self.current.worlds.get(slot)) {
            range.push(self.offset, world);
            range.push(self.previous_offset, &self.previous.worlds[slot]);
        }
    }
}
