//! This frame's world matrices.

use std::ops::Range;
use std::rc::{Rc, Weak};

use glam::{Mat4, UVec4};
use passlab_model::abi::PrimitiveRecord;
use passlab_model::scene::VelocityMode;
use rustc_hash::FxHashMap;

use super::MotionVectorFeature;
use crate::draw_list::DrawList;
use crate::world::PrimitiveId;

/// Uploading this many unchanged records costs less than one more upload.
const UPLOAD_GAP: usize = 32;

/// One primitive's transform in this frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    pub id: PrimitiveId,
    /// In the form of [`split_translation`](passlab_model::abi::split_translation).
    pub world: Mat4,
    /// Its joints in [`Transforms::palette`].
    pub joints: Range<usize>,
}

/// The transforms of all primitives that exist in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transforms {
    /// A primitive keeps its slot for as long as it exists. After that another may take it.
    pub slots: Vec<Option<Placement>>,
    pub palette: Vec<Mat4>,
}

/// Keeps world matrices in records that shaders index, and pushes nothing, so that draws can merge.
#[derive(Default)]
pub struct TransformFeature {
    transforms: Rc<Transforms>,
    slots: FxHashMap<PrimitiveId, usize>,
    records: Vec<PrimitiveRecord>,
    /// The draw list that decided the order of the records.
    draw_list: Weak<DrawList>,
}

impl TransformFeature {
    /// Takes the primitives that exist in this frame.
    pub fn extract(&mut self, placements: impl IntoIterator<Item = Placement>, palette: Vec<Mat4>) {
        let mut slots = vec![None; self.transforms.slots.len()];
        let mut added = Vec::new();
        for placement in placements {
            match self.slots.get(&placement.id) {
                Some(&slot) => slots[slot] = Some(placement),
                None => added.push(placement),
            }
        }
        self.slots.retain(|_, slot| slots[*slot].is_some());
        let mut free = 0;
        for placement in added {
            free += slots[free..].iter().take_while(|slot| slot.is_some()).count();
            if free == slots.len() {
                slots.push(None);
            }
            self.slots.insert(placement.id, free);
            slots[free] = Some(placement);
        }
        self.transforms = Rc::new(Transforms { slots, palette });
    }

    pub fn transforms(&self) -> &Rc<Transforms> {
        &self.transforms
    }

    pub fn slot(&self, id: PrimitiveId) -> Option<usize> {
        self.slots.get(&id).copied()
    }

    pub(crate) fn records(&self) -> &[PrimitiveRecord] {
        &self.records
    }

    /// Brings the records up to date, and returns those that changed. `stencils` has one entry for each item.
    pub(crate) fn update_records(
        &mut self,
        draw_list: &Rc<DrawList>,
        stencils: &[Option<u8>],
        motion: &MotionVectorFeature,
    ) -> Vec<Range<usize>> {
        let mut changed: Vec<Range<usize>> = Vec::new();
        if !self.draw_list.ptr_eq(&Rc::downgrade(draw_list)) {
            self.lay_out(draw_list);
            changed.push(0..self.records.len());
        }
        let movers_only = draw_list.world.scene().view.velocity == VelocityMode::Movers;
        for (item, stencil) in draw_list.items.iter().zip(stencils) {
            let primitive = draw_list.primitive(item);
            let Some(slot) = self.slot(primitive.id) else { continue };
            let Some(Placement { world, joints, .. }) = &self.transforms.slots[slot] else { continue };
            let is_left_out = movers_only && !motion.has_moved(slot);
            let (first_joint, is_new) = ((joints.start + primitive.morph_targets) as u32, !motion.has_history(slot));
            let indices = UVec4::new(first_joint, is_new.into(), is_left_out.into(), primitive.morph_start);
            let state = (*world, f32::from(stencil.unwrap_or(0)), indices);
            let range = item.records.start as usize..item.records.end as usize;
            let records = &mut self.records[range.clone()];
            if records.first().is_none_or(|first| (first.world, first.stencil, first.indices) == state) {
                continue;
            }
            records.iter_mut().for_each(|record| (record.world, record.stencil, record.indices) = state);
            match changed.last_mut() {
                Some(last) if range.start <= last.end + UPLOAD_GAP => last.end = last.end.max(range.end),
                _ => changed.push(range),
            }
        }
        changed
    }

    fn lay_out(&mut self, draw_list: &Rc<DrawList>) {
        self.draw_list = Rc::downgrade(draw_list);
        self.records.clear();
        for primitive in draw_list.items.iter().map(|item| draw_list.primitive(item)) {
            self.records.extend(primitive.instances.iter().map(|instance| PrimitiveRecord {
                instance: instance.object_from_mesh,
                random: instance.random,
                bounds_center: primitive.mesh.bounds.center,
                bounds_extent: primitive.mesh.bounds.extent,
                ..PrimitiveRecord::default()
            }));
        }
    }
}
