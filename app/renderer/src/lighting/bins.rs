//! Sorts lights into slices of space, so that a pixel pays only for those near it.
//!
//! The box around all that the lights reach is sliced along X, along Y and along Z. Each slice has a mask with a bit for
//! every light whose own box touches it. The three masks of a point, combined with AND, leave the lights whose boxes
//! hold it. That gives a grid of 64 cells a side for the memory of three rows, and serves any surface in any view.

use glam::{UVec4, Vec3};
use passlab_model::abi::LIGHT_BINS;

use crate::world::PosedLight;

#[derive(Default)]
pub(super) struct Bins {
    pub origin: Vec3,
    pub per_cm: Vec3,
    pub masks: Vec<UVec4>,
}

/// The low and the high corner of the box that a light reaches, relative to the light.
pub(super) fn reach(light: &PosedLight) -> [Vec3; 2] {
    let half_angle = light.cone.map_or(180.0, |cone| cone.y).to_radians();
    // Along an axis, the ray of the cone that is nearest to that axis gets farthest.
    let along = |cosine: f32| (cosine.clamp(-1.0, 1.0).acos() - half_angle).max(0.0).cos().max(0.0) * light.radius;
    [-(-light.direction).map(along), light.direction.map(along)]
}

/// Bit n of a mask stands for box n.
pub(super) fn sort(boxes: &[[Vec3; 2]]) -> Bins {
    let Some([low, high]) = boxes.iter().copied().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
        return Bins::default();
    };
    let per_cm = LIGHT_BINS as f32 / (high - low).max(Vec3::ONE);
    let mut masks = vec![UVec4::ZERO; 3 * LIGHT_BINS];
    for (index, corners) in boxes.iter().enumerate() {
        for (axis, slices) in masks.chunks_mut(LIGHT_BINS).enumerate() {
            let [first, last] = corners.map(|corner| (((corner - low) * per_cm)[axis] as usize).min(LIGHT_BINS - 1));
            slices[first..=last].iter_mut().for_each(|mask| mask[index / 32] |= 1 << (index % 32));
        }
    }
    Bins { origin: low, per_cm, masks }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, vec2, vec3};

    use super::*;

    #[test]
    fn a_point_finds_the_lights_near_it_and_no_others() {
        let row =
            (0..100).map(|index| [vec3(index as f32 * 100.0, 0.0, 0.0), vec3(index as f32 * 100.0 + 90.0, 90.0, 90.0)]);
        let bins = sort(&row.collect::<Vec<_>>());
        let slice = ((7045.0 - bins.origin.x) * bins.per_cm.x) as usize;
        let near = Vec::from_iter((0..128).filter(|index| bins.masks[slice][index / 32] >> (index % 32) & 1 == 1));
        // That slice spans X = 7024 to 7180.
        assert_eq!(near, [70, 71]);
    }

    #[test]
    fn a_spot_reaches_only_the_box_of_its_cone() {
        let (position, color, cone) = (DVec3::ZERO, Vec3::ONE, Some(vec2(0.0, 30.0)));
        let [low, high] =
            reach(&PosedLight { index: None, position, direction: Vec3::NEG_Z, color, radius: 100.0, cone });
        assert!(low.abs_diff_eq(vec3(-50.0, -50.0, -100.0), 1e-3), "{low}");
        assert!(high.abs_diff_eq(vec3(50.0, 50.0, 0.0), 1e-3), "{high}");
    }
}
