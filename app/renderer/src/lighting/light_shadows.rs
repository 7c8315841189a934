//! Lays out the views of point and spot lights as the tiles of one shadow map.

use std::ops::Range;

use glam::{Mat3, Mat4, Vec3, Vec4};
use passlab_model::abi::LightRecord;
use passlab_model::scene::{Light, LightKind};

use crate::world::PosedLight;

/// A spot with a larger half angle gets the six views of a cube, since one view would stretch too far at its rim.
const WIDEST_VIEW: f32 = 60.0;
/// What is nearer to a light than this many cm casts no shadow.
const NEAR_PLANE: f32 = 2.0;
/// The texels around each view that are there for the filter to reach into.
const MARGIN: f32 = 4.0;
/// In the order that `PL_CubeFace` numbers them.
const CUBE: [Vec3; 6] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];

pub(crate) struct LightShadows {
    /// The views of each light of the scene.
    views: Vec<Range<u32>>,
    pub view_count: u32,
    pub tile_size: u32,
    pub columns: u32,
}

impl LightShadows {
    /// The tiles are sized by the sun's map, which follows the size of the picture.
    pub fn new(lights: &[Light], sun_map_size: u32) -> Self {
        let (mut views, mut view_count) = (Vec::new(), 0_u32);
        for light in lights {
            let first = view_count;
            if light.shadows {
                view_count += if light.kind == LightKind::Spot && light.cone.y <= WIDEST_VIEW { 1 } else { 6 };
            }
            views.push(first..view_count);
        }
        let tile_size = (sun_map_size / if view_count <= 6 { 2 } else { 4 }).max(256);
        let columns = view_count.saturating_sub(1).isqrt() + 1;
        Self { views, view_count, tile_size, columns }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.columns, self.view_count.div_ceil(self.columns)].map(|tiles| tiles * self.tile_size)
    }

    /// The corner and the size of a view's tile.
    pub fn tile(&self, view: u32) -> [u32; 4] {
        [view % self.columns, view / self.columns, 1, 1].map(|tiles| tiles * self.tile_size)
    }

    /// Writes the matrices of a light's views, and tells its record where they are.
    pub(super) fn place(&self, light: &PosedLight, record: &mut LightRecord, matrices: &mut [Mat4]) {
        let Some(views) = light.index.map(|index| &self.views[index]).filter(|views| !views.is_empty()) else { return };
        let (axes, half_angle) = match light.cone {
            Some(cone) if views.len() == 1 => (&[light.direction][..], cone.y.max(1.0)),
            _ => (&CUBE[..], 45.0),
        };
        let tile_size = self.tile_size as f32;
        let half_width = half_angle.to_radians().tan() * tile_size / (tile_size - 2.0 * MARGIN);
        // Depth is reversed and there is no far plane, as for the camera.
        let clip_from_view = Mat4::from_cols(Vec4::X / half_width, Vec4::Y / half_width, Vec4::W, Vec4::Z * NEAR_PLANE);
        for (matrix, &forward) in matrices[views.start as usize..].iter_mut().zip(axes) {
            let right = Vec3::Z.cross(forward).normalize_or(Vec3::Y);
            let view_from_world = Mat3::from_cols(right, forward.cross(right), forward).transpose();
            *matrix = clip_from_view * Mat4::from_mat3(view_from_world) * Mat4::from_translation(-record.position);
        }
        (record.first_view, record.view_count) = (views.start, views.len() as u32);
        record.texel_slope = 2.0 * half_width / tile_size;
    }
}
