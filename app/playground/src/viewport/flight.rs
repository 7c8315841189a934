//! Flying as in Unreal: while the right button is down, W, A, S and D move, Q and E sink and rise, and the wheel sets the speed.

use glam::DVec3;
use leptos::prelude::*;

use super::canvas::now;
use super::engine::animation_frame;
use crate::viewer::{Viewer, orbit};

/// By their place on the keyboard, whatever its layout.
const KEYS: [(&str, DVec3); 6] = [
    ("KeyW", DVec3::X),
    ("KeyS", DVec3::NEG_X),
    ("KeyD", DVec3::Y),
    ("KeyA", DVec3::NEG_Y),
    ("KeyE", DVec3::Z),
    ("KeyQ", DVec3::NEG_Z),
];
/// In centimetres a second.
const SPEEDS: std::ops::RangeInclusive<f64> = 10.0..=50_000.0;
const FIRST_SPEED: f64 = 500.0;
/// In seconds. A slow frame moves the camera no further than this.
const LONGEST_FRAME: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Flight {
    viewer: Viewer,
    held: StoredValue<[bool; KEYS.len()]>,
    is_moving: StoredValue<bool>,
    speed: StoredValue<f64>,
}

impl Flight {
    pub fn new(viewer: Viewer) -> Self {
        Self {
            viewer,
            held: StoredValue::default(),
            is_moving: StoredValue::default(),
            speed: StoredValue::new(FIRST_SPEED),
        }
    }

    /// Returns whether it is one of the keys that fly.
    pub fn hold(self, code: &str, is_down: bool) -> bool {
        let Some(index) = KEYS.iter().position(|(key, _)| *key == code) else { return false };
        self.held.write_value()[index] = is_down;
        if is_down && !std::mem::replace(&mut *self.is_moving.write_value(), true) {
            leptos::task::spawn_local(self.fly());
        }
        true
    }

    pub fn land(self) {
        self.held.set_value(Default::default());
    }

    pub fn change_speed(self, factor: f32) {
        self.speed.update_value(|speed| *speed = (*speed * f64::from(factor)).clamp(*SPEEDS.start(), *SPEEDS.end()));
    }

    async fn fly(self) {
        let mut before = now();
        while self.held.read_value().contains(&true) {
            let held = KEYS.iter().zip(self.held.get_value()).filter(|(_, is_held)| *is_held);
            let direction = held.map(|((_, direction), _)| *direction).sum::<DVec3>().normalize_or_zero();
            animation_frame().await;
            let seconds = (now() - std::mem::replace(&mut before, now())) / 1000.0;
            let way = direction * self.speed.get_value() * seconds.clamp(0.0, LONGEST_FRAME);
            self.viewer.move_camera(move |camera| orbit::fly(camera, way));
        }
        self.is_moving.set_value(false);
    }
}
