//! The matrices that deform skinned and morphed primitives.
//!
//! A primitive's part of the palette has a matrix for each morph target, last target first, and then its joints. A
//! target's matrix only carries its weight. That way the motion vector feature keeps last frame's weights just as it
//! keeps last frame's joints.

use std::ops::Range;

use glam::{Mat4, Vec4};
use passlab_model::assets::{Model, Part};

/// What fills a run of the palette. Primitives with the same rig share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rig {
    /// The node whose weights morph the mesh.
    pub morphed_node: Option<usize>,
    pub targets: usize,
    /// Without a skin, the joints stay at the identity.
    pub skin: Option<usize>,
    pub joints: usize,
}

impl Rig {
    /// Returns `None` for a rigid part.
    pub fn of(model: &Model, part: &Part) -> Option<Self> {
        let mesh = &model.meshes[part.mesh];
        let weights = model.morph_weights.get(&part.node).filter(|_| !mesh.morphs.is_empty());
        let joints = match part.skin {
            Some(skin) => model.skins[skin].joints.len(),
            None if weights.is_some() => mesh.joint_count(),
            None => return None,
        };
        let (morphed_node, targets) = (weights.map(|_| part.node), weights.map_or(0, Vec::len));
        Some(Self { morphed_node, targets, skin: part.skin, joints })
    }

    pub fn range(&self, start: usize) -> Range<usize> {
        start..start + self.targets + self.joints
    }

    pub fn fill(&self, matrices: &mut [Mat4], model: &Model, model_from_node: &[Mat4], weights: &[f32]) {
        let (targets, joints) = matrices.split_at_mut(self.targets);
        for (matrix, &weight) in targets.iter_mut().rev().zip(weights) {
            matrix.x_axis = Vec4::splat(weight);
        }
        let skin = self.skin.iter().flat_map(|&skin| &model.skins[skin].joints);
        for (matrix, (node, node_from_mesh)) in joints.iter_mut().zip(skin) {
            *matrix = model_from_node[*node] * *node_from_mesh;
        }
    }
}

/// Reads a target's weight from the matrices that come before a primitive's joints.
pub(super) fn weight(targets: &[Mat4], target: u32) -> f32 {
    targets.iter().nth_back(target as usize).map_or(0.0, |matrix| matrix.x_axis.x)
}
