//! Fits the sun's shadow map around what the camera looks at.

use glam::{DVec3, Mat3, Mat4, Vec2, Vec3};

use crate::plan::effect::Context;

/// The map covers a level disc around the camera's target, of at least this radius in cm.
const MIN_RADIUS: f32 = 1800.0;
/// How far toward the sun a caster may be, in radii.
const DEPTH: f32 = 4.0;
/// The grid of texels starts at a multiple of this many cm near the scene, so a scene that is moved by such a distance
/// keeps the very same shadows.
const ANCHOR_STEP: f64 = 1e4;

pub(crate) struct SunShadow {
    pub clip_from_translated_world: Mat4,
    pub size: u32,
    /// Half of what the map covers along its axes, in cm.
    extent: Vec3,
}

impl SunShadow {
    /// Edges do not crawl when the camera moves: the map moves by whole texels, and changes its scale in steps.
    pub fn new(context: &Context) -> Self {
        let Context { camera, render_size: [width, height], .. } = *context;
        let size = (width.max(height) * 2).next_multiple_of(512).min(2048);
        let needed = (1.5 * camera.position.distance(camera.target) as f32 / MIN_RADIUS).max(1.0);
        let radius = MIN_RADIUS * 1.5_f32.powf(needed.log(1.5).ceil());

        let toward_sun = context.scene.sun.direction;
        let right = toward_sun.cross(Vec3::Z).normalize_or(Vec3::Y);
        let sun_from_world = Mat3::from_cols(right, right.cross(toward_sun), toward_sun).transpose();
        // A low sun sees the disc edge on, so the map needs to cover less along that axis, and its texels are finer.
        let extent = radius * Vec3::new(1.0, (toward_sun.z.abs() + 0.35).min(1.0), DEPTH);

        let texel = 2.0 * extent / size as f32;
        let first = context.scene.objects.first().map_or(DVec3::ZERO, |object| object.position);
        let anchor = (first / ANCHOR_STEP).round() * ANCHOR_STEP;
        let from_anchor = |point: DVec3| sun_from_world.as_dmat3() * (point - anchor);
        let center = (from_anchor(camera.target) / texel.as_dvec3()).round() * texel.as_dvec3();
        let clip_from_translated_world = Mat4::from_translation(Vec3::Z * 0.5)
            * Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5) / extent)
            * Mat4::from_mat3_translation(sun_from_world, (from_anchor(camera.position) - center).as_vec3());
        Self { clip_from_translated_world, size, extent }
    }

    /// The size of a texel in cm.
    pub fn texel(&self) -> Vec2 {
        2.0 * self.extent.truncate() / self.size as f32
    }
}
