//! Lays out the copies of an instanced object.

use std::f32::consts::TAU;

use glam::{FloatExt, Mat4, Quat, UVec3, Vec2, Vec3};
use passlab_model::scene::Instances;

use super::Instance;

/// SplitMix64. Released scenes depend on its exact sequence, so it is written out here.
pub(super) struct Random(pub(super) u64);

impl Random {
    /// Returns a number that is at least 0 and below 1.
    pub(super) fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed >> 40) as f32 / (1 << 24) as f32
    }

    pub(super) fn between(&mut self, low: f32, high: f32) -> f32 {
        FloatExt::lerp(low, high, self.unit())
    }

    /// Returns a point in a cube of side 1 around the origin.
    pub(super) fn in_cube(&mut self) -> Vec3 {
        Vec3::new(self.unit(), self.unit(), self.unit()) - 0.5
    }
}

pub(super) fn lay_out(pattern: &Instances, object_scale: Vec3) -> Vec<Instance> {
    let mut random = Random(if let Instances::Scatter { seed, .. } = pattern { (*seed).into() } else { 0 });
    let place = |index: u32| {
        let (position, yaw, scale) = match *pattern {
            Instances::Grid { count, step } => {
                let cell = UVec3::new(index, index / count.x, index / count.x / count.y) % count;
                (cell.as_vec3() * step, 0.0, 1.0)
            }
            Instances::Ring { count, radius } => {
                let angle = TAU * index as f32 / count as f32;
                ((Vec2::from_angle(angle) * radius).extend(0.0), angle, 1.0)
            }
            Instances::Scatter { size, radii, scale, .. } => {
                // The square root spreads the copies evenly over the area.
                let radius = random.between(radii.x * radii.x, radii.y * radii.y).sqrt();
                let around = Vec2::from_angle(random.unit() * TAU) * radius;
                (random.in_cube() * size + around.extend(0.0), random.unit() * TAU, random.between(scale.x, scale.y))
            }
        };
        let object_from_mesh =
            Mat4::from_scale_rotation_translation(object_scale * scale, Quat::from_rotation_z(yaw), position);
        Instance { object_from_mesh, random: random.unit() }
    };
    (0..pattern.count() as u32).map(place).collect()
}
