//! The colours of the sky, and of the light that it gives, for a position of the sun.

use glam::{Vec3, vec3};
use passlab_model::scene::Sun;

const GROUND_ALBEDO: Vec3 = vec3(0.17, 0.15, 0.13);
/// The distance that a scene's `haze` is stated for, in cm.
const HAZE_DISTANCE: f32 = 10_000.0;

pub(super) struct Daylight {
    pub zenith: Vec3,
    pub horizon: Vec3,
    /// The colour around the sun, and along the horizon below it.
    pub glow: Vec3,
    /// What a white surface reflects of the sky when it faces up.
    pub from_above: Vec3,
    /// What a white surface reflects of the lit ground when it faces down.
    pub from_below: Vec3,
    /// The haze's extinction coefficient, per cm.
    pub extinction: f32,
}

impl Daylight {
    pub fn new(sun: &Sun) -> Self {
        let height = sun.direction.z;
        let ramp = |from: f32, to: f32| ((height - from) / (to - from)).clamp(0.0, 1.0);
        let (noon, brightness) = (ramp(0.15, 0.7), sun.sky * (0.02 + 0.98 * ramp(-0.2, 0.1)));
        let blend = |evening: Vec3, midday: Vec3| evening.lerp(midday, noon) * brightness;
        let zenith = blend(vec3(0.025, 0.105, 0.27), vec3(0.07, 0.19, 0.52));
        let horizon = blend(vec3(0.42, 0.39, 0.36), vec3(0.52, 0.64, 0.8));
        let glow = blend(vec3(1.0, 0.44, 0.08), vec3(0.4, 0.35, 0.27));
        let from_above = zenith * 0.68 + horizon * 0.32 + glow * 0.03;
        let from_below = GROUND_ALBEDO * (from_above + sun.color * height.max(0.0));
        let extinction = -(1.0 - sun.haze).max(1e-6).ln() / HAZE_DISTANCE;
        Self { zenith, horizon, glow, from_above, from_below, extinction }
    }
}
