use glam::{Mat4, Vec3};
use wgpu::ShaderStages;

use super::*;
use crate::world::PrimitiveId;

#[derive(Default)]
struct Features {
    transform: TransformFeature,
    motion: MotionVectorFeature,
}

fn at(x: f32) -> Mat4 {
    Mat4::from_translation(Vec3::X * x)
}

impl Features {
    /// Each object is an id and its X.
    fn prepare(&mut self, frame: u64, objects: &[(u64, f32)]) {
        let placements = objects.iter().map(|&(id, x)| Placement { id: PrimitiveId(id), world: at(x), joints: 0..0 });
        self.transform.extract(placements, Vec::new());
        self.motion.transforms = Some(self.transform.transforms().clone());
        self.motion.prepare(frame, false);
    }

    fn pushed(&self, id: u64, stages: ShaderStages, size: usize) -> Vec<Mat4> {
        let mut range = PushRange::new(stages, size);
        self.motion.draw(self.transform.slot(PrimitiveId(id)).unwrap(), &mut range);
        bytemuck::pod_collect_to_vec(range.bytes())
    }

    fn matrices(&self, id: u64) -> Vec<Mat4> {
        self.pushed(id, ShaderStages::VERTEX, 128)
    }
}

#[test]
fn a_draw_gets_this_frames_matrix_and_then_last_frames() {
    let mut features = Features::default();
    features.prepare(0, &[(7, 1.0)]);
    assert_eq!(features.matrices(7), [at(1.0), at(1.0)]);
    features.prepare(1, &[(7, 2.0)]);
    assert_eq!(features.matrices(7), [at(2.0), at(1.0)]);
    features.prepare(2, &[(7, 4.0)]);
    assert_eq!(features.matrices(7), [at(4.0), at(2.0)]);
    assert_eq!((features.motion.previous(), features.motion.record_count()), (&[at(2.0)][..], 1));
}

#[test]
fn a_64_byte_range_receives_nothing_and_lets_draws_merge() {
    let mut features = Features::default();
    features.prepare(0, &[(7, 1.0)]);
    assert_eq!(features.pushed(7, ShaderStages::VERTEX, 64), [Mat4::ZERO]);
    assert_eq!(features.pushed(7, ShaderStages::FRAGMENT, 128), [Mat4::ZERO; 2]);
    let recording = |size| features.motion.is_recording(&PushRange::new(ShaderStages::VERTEX, size));
    assert_eq!([0, 64, 112, 128].map(recording), [false, false, false, true]);
}

#[test]
fn preparing_a_frame_again_keeps_its_history() {
    let mut features = Features::default();
    features.prepare(0, &[(7, 1.0)]);
    features.prepare(1, &[(7, 2.0), (8, 5.0)]);
    features.prepare(1, &[(7, 3.0), (8, 6.0)]);
    assert_eq!(features.matrices(7), [at(3.0), at(1.0)]);
    assert_eq!(features.matrices(8), [at(6.0), at(6.0)]);
}

#[test]
fn a_recycled_slot_has_no_history() {
    let mut features = Features::default();
    features.prepare(0, &[(1, 10.0), (2, 20.0)]);
    let slot = features.transform.slot(PrimitiveId(1));
    features.prepare(1, &[(2, 21.0), (3, 30.0)]);
    assert_eq!(features.transform.slot(PrimitiveId(3)), slot);
    assert_eq!(features.matrices(3), [at(30.0), at(30.0)]);
    assert_eq!(features.matrices(2), [at(21.0), at(20.0)]);
}

#[test]
fn an_object_that_returns_has_no_history() {
    let mut features = Features::default();
    features.prepare(0, &[(1, 10.0)]);
    features.prepare(1, &[]);
    assert_eq!(features.motion.record_count(), 0);
    features.prepare(2, &[(1, 12.0)]);
    assert_eq!(features.matrices(1), [at(12.0), at(12.0)]);
}

#[test]
fn without_transforms_it_records_nothing() {
    let mut motion = MotionVectorFeature::default();
    motion.prepare(0, false);
    let mut range = PushRange::new(ShaderStages::VERTEX, 128);
    motion.draw(0, &mut range);
    assert_eq!((motion.record_count(), motion.previous().len(), motion.is_recording(&range)), (0, 0, false));
    assert_eq!(range.bytes(), [0; 128]);
}

#[test]
fn last_frames_joints_follow_a_primitive_to_its_new_place_in_the_palette() {
    let Features { mut transform, mut motion } = Features::default();
    let skinned = |id, joints| Placement { id: PrimitiveId(id), world: Mat4::IDENTITY, joints };
    let frames = [
        (vec![skinned(1, 0..2)], vec![at(1.0), at(2.0)]),
        (vec![skinned(2, 0..1), skinned(1, 1..3)], vec![at(9.0), at(3.0), at(4.0)]),
    ];
    for (frame, (placements, palette)) in (0..).zip(frames) {
        transform.extract(placements, palette);
        motion.transforms = Some(transform.transforms().clone());
        motion.prepare(frame, false);
    }
    assert_eq!(motion.previous_palette(), [at(9.0), at(1.0), at(2.0)]);
}
