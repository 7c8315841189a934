//! An object's transform as a function of time. It is computed in doubles, so that motion stays smooth after hours.

use std::f64::consts::TAU;

use glam::{DMat4, DQuat, DVec3};
use passlab_model::scene::Object;

pub(super) fn is_alive(object: &Object, time: f64) -> bool {
    let time = object.alive_every.map_or(time, |period| time.rem_euclid(period));
    object.alive.is_none_or(|[from, to]| from <= time && time < to)
}

/// An instanced object's scale is in its instances.
pub(super) fn world_from_object(object: &Object, time: f64) -> DMat4 {
    let angle = |period: f64, phase: f64| (time / period + phase) * TAU;
    let mut position = object.position + object.velocity.as_dvec3() * time;
    let mut rotation = object.rotation.as_dvec3() + object.spin.as_dvec3() * time;
    if let Some(orbit) = object.orbit {
        let (sin, cos) = angle(orbit.period, orbit.phase).sin_cos();
        position += DVec3::new(cos, sin, 0.0) * f64::from(orbit.radius);
    }
    if let Some(swing) = object.swing {
        let amount = angle(swing.period, swing.phase).sin();
        position += swing.offset.as_dvec3() * amount;
        rotation += swing.rotation.as_dvec3() * amount;
    }
    let scale = if object.instances.is_some() { DVec3::ONE } else { object.scale.as_dvec3() };
    DMat4::from_scale_rotation_translation(scale, rotator(rotation), position)
}

/// Unreal's signs: roll lowers +Y, pitch raises +X, and yaw turns +X toward +Y.
fn rotator(degrees: DVec3) -> DQuat {
    let [roll, pitch, yaw] = degrees.to_array().map(f64::to_radians);
    DQuat::from_rotation_z(yaw) * DQuat::from_rotation_y(-pitch) * DQuat::from_rotation_x(-roll)
}
