//! Transforms as functions of time. They are computed in doubles, so that motion stays smooth after hours.

use std::f64::consts::TAU;

use glam::{DMat4, DQuat, DVec3, Vec3};
use passlab_model::scene::{Camera, Light, Object, Orbit, Swing};

pub(super) fn is_alive(object: &Object, time: f64) -> bool {
    is_within(object.alive, object.alive_every, time)
}

fn is_within(alive: Option<[f64; 2]>, every: Option<f64>, time: f64) -> bool {
    let time = every.map_or(time, |period| time.rem_euclid(period));
    alive.is_none_or(|[from, to]| from <= time && time < to)
}

/// An instanced object's scale is in its instances.
pub(super) fn world_from_object(object: &Object, time: f64) -> DMat4 {
    let Object { position, rotation, velocity, spin, orbit, swing, .. } = *object;
    let scale = if object.instances.is_some() { DVec3::ONE } else { object.scale.as_dvec3() };
    Motion { position, rotation, velocity, spin, orbit, swing }.at(time, scale)
}

/// Moves a light from the origin to where it is, and turns it. There is no matrix while the light does not exist.
pub(super) fn world_from_light(light: &Light, time: f64) -> Option<DMat4> {
    let Light { position, velocity, spin, orbit, swing, alive, alive_every, .. } = *light;
    let motion = Motion { position, rotation: Vec3::ZERO, velocity, spin, orbit, swing };
    is_within(alive, alive_every, time).then(|| motion.at(time, DVec3::ONE))
}

/// The camera where it is at this time, and at rest.
pub fn camera_at(camera: Camera, time: f64) -> Camera {
    let Camera { position, target, fov, velocity, swing } = camera;
    let motion = Motion { position: target, rotation: Vec3::ZERO, velocity, spin: Vec3::ZERO, orbit: None, swing };
    let world = motion.at(time, DVec3::ONE);
    // The move is added as a difference, so that a camera that stands still keeps its very position.
    let (moved, arm) = (world.w_axis.truncate() - target, position - target);
    let turned = world.transform_vector3(arm) - arm;
    Camera { position: position + moved + turned, target: target + moved, fov, velocity: Vec3::ZERO, swing: None }
}

struct Motion {
    position: DVec3,
    rotation: Vec3,
    velocity: Vec3,
    spin: Vec3,
    orbit: Option<Orbit>,
    swing: Option<Swing>,
}

impl Motion {
    fn at(&self, time: f64, scale: DVec3) -> DMat4 {
        let angle = |period: f64, phase: f64| (time / period + phase) * TAU;
        let mut position = self.position + self.velocity.as_dvec3() * time;
        let mut rotation = self.rotation.as_dvec3() + self.spin.as_dvec3() * time;
        if let Some(orbit) = self.orbit {
            let (sin, cos) = angle(orbit.period, orbit.phase).sin_cos();
            position += DVec3::new(cos, sin, 0.0) * f64::from(orbit.radius);
        }
        if let Some(swing) = self.swing {
            let amount = angle(swing.period, swing.phase).sin();
            position += swing.offset.as_dvec3() * amount;
            rotation += swing.rotation.as_dvec3() * amount;
        }
        DMat4::from_scale_rotation_translation(scale, rotator(rotation), position)
    }
}

/// Unreal's signs: roll lowers +Y, pitch raises +X, and yaw turns +X toward +Y.
fn rotator(degrees: DVec3) -> DQuat {
    let [roll, pitch, yaw] = degrees.to_array().map(f64::to_radians);
    DQuat::from_rotation_z(yaw) * DQuat::from_rotation_y(-pitch) * DQuat::from_rotation_x(-roll)
}
