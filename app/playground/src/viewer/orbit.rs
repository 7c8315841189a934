//! Moving the camera: round its target, or in flight. Drags are in widths of the viewport: x right, y down.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3, Vec2};
use passlab_model::abi::NEAR_PLANE;
use passlab_model::scene::Camera;
use serde::{Deserialize, Serialize};

/// Just short of straight up or down, where the camera's right would be undefined.
const STEEPEST: f64 = FRAC_PI_2 - 0.02;
const NEAREST: f64 = NEAR_PLANE as f64 * 1.5;
const FARTHEST: f64 = 1e6;

/// The part of a camera that the user moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    pub position: DVec3,
    pub target: DVec3,
}

impl Viewpoint {
    pub fn of(camera: Camera) -> Self {
        Self { position: camera.position, target: camera.target }
    }

    /// The scene's camera keeps its field of view and its velocity.
    pub fn place(self, camera: Camera) -> Camera {
        Camera { position: self.position, target: self.target, ..camera }
    }
}

/// The scene turns with the drag: half a turn across the viewport.
pub fn orbit(camera: Camera, drag: Vec2) -> Camera {
    Camera { position: camera.target - turned(camera, drag) * distance(camera), ..camera }
}

/// The camera turns where it stands.
pub fn look(camera: Camera, drag: Vec2) -> Camera {
    Camera { target: camera.position + turned(camera, drag) * distance(camera), ..camera }
}

fn turned(camera: Camera, drag: Vec2) -> DVec3 {
    let (forward, drag) = (forward(camera), drag.as_dvec2());
    let yaw = forward.y.atan2(forward.x) + drag.x * PI;
    let pitch = (forward.z.clamp(-1.0, 1.0).asin() - drag.y * PI).clamp(-STEEPEST, STEEPEST);
    (DVec2::from_angle(yaw) * pitch.cos()).extend(pitch.sin())
}

/// `way` is in centimetres: along the view, to its right, and straight up.
pub fn fly(camera: Camera, way: DVec3) -> Camera {
    let forward = forward(camera);
    let shift = forward * way.x + DVec3::Z.cross(forward).normalize_or(DVec3::Y) * way.y + DVec3::Z * way.z;
    Camera { position: camera.position + shift, target: camera.target + shift, ..camera }
}

/// Looks at the box from the same side, and from just far enough. `aspect` is the view's width over its height.
pub fn frame(camera: Camera, [low, high]: [DVec3; 2], aspect: f64) -> Camera {
    let half_angle = ((f64::from(camera.fov).to_radians() / 2.0).tan() / aspect.max(1.0)).atan();
    let (target, radius) = (low.midpoint(high), low.distance(high) / 2.0);
    let distance = (radius / half_angle.sin()).clamp(radius + NEAREST, FARTHEST.max(radius + NEAREST));
    Camera { position: target - forward(camera) * distance, target, ..camera }
}

/// The target stays under the pointer.
pub fn pan(camera: Camera, drag: Vec2) -> Camera {
    let (forward, drag) = (forward(camera), drag.as_dvec2());
    let right = DVec3::Z.cross(forward).normalize_or(DVec3::Y);
    let up = forward.cross(right);
    let width = 2.0 * distance(camera) * (f64::from(camera.fov).to_radians() / 2.0).tan();
    let shift = (up * drag.y - right * drag.x) * width;
    Camera { position: camera.position + shift, target: camera.target + shift, ..camera }
}

/// Moves toward the target, so that it looks `factor` times as large.
pub fn dolly(camera: Camera, factor: f32) -> Camera {
    let distance = (distance(camera) / f64::from(factor)).clamp(NEAREST, FARTHEST);
    Camera { position: camera.target - forward(camera) * distance, ..camera }
}

fn forward(camera: Camera) -> DVec3 {
    (camera.target - camera.position).normalize_or(DVec3::X)
}

fn distance(camera: Camera) -> f64 {
    camera.position.distance(camera.target).max(NEAREST)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The default camera stands at (-500, 0, 0), looks along X and sees 1000 cm across at its target.
    #[track_caller]
    fn assert_at(camera: Camera, position: [f64; 3], target: [f64; 3]) {
        assert!(camera.position.abs_diff_eq(position.into(), 0.01), "{camera:?}");
        assert!(camera.target.abs_diff_eq(target.into(), 0.01), "{camera:?}");
    }

    #[test]
    fn dragging_right_takes_the_camera_round_to_the_left() {
        assert_at(orbit(Camera::default(), Vec2::new(0.5, 0.0)), [0.0, -500.0, 0.0], [0.0; 3]);
    }

    #[test]
    fn dragging_down_raises_the_camera_but_never_over_the_top() {
        assert_at(orbit(Camera::default(), Vec2::new(0.0, 0.25)), [-353.55, 0.0, 353.55], [0.0; 3]);
        let top = orbit(Camera::default(), Vec2::new(0.0, 3.0));
        assert!(top.position.x < 0.0 && top.position.z > 499.0);
    }

    #[test]
    fn panning_keeps_the_target_under_the_pointer() {
        assert_at(pan(Camera::default(), Vec2::new(0.1, 0.2)), [-500.0, -100.0, 200.0], [0.0, -100.0, 200.0]);
    }

    #[test]
    fn a_camera_flies_the_way_that_it_looks() {
        let turned = look(Camera::default(), Vec2::new(0.5, 0.0));
        assert_at(turned, [-500.0, 0.0, 0.0], [-500.0, 500.0, 0.0]);
        assert_at(fly(turned, DVec3::new(10.0, 20.0, 30.0)), [-520.0, 10.0, 30.0], [-520.0, 510.0, 30.0]);
    }

    #[test]
    fn a_framed_box_just_fits_the_narrower_side() {
        let corners = [DVec3::new(0.0, -30.0, 60.0), DVec3::new(0.0, 30.0, 140.0)];
        assert_at(frame(Camera::default(), corners, 1.0), [-50.0 * 2f64.sqrt(), 0.0, 100.0], [0.0, 0.0, 100.0]);
        assert_at(frame(Camera::default(), corners, 2.0), [-50.0 * 5f64.sqrt(), 0.0, 100.0], [0.0, 0.0, 100.0]);
    }

    #[test]
    fn zooming_stops_before_the_target() {
        assert_at(dolly(Camera::default(), 2.0), [-250.0, 0.0, 0.0], [0.0; 3]);
        assert_at(dolly(Camera::default(), 1e9), [-NEAREST, 0.0, 0.0], [0.0; 3]);
    }

    #[test]
    fn a_small_drag_moves_a_far_camera_as_it_does_a_near_one() {
        let far = Camera {
            position: DVec3::new(1e8 - 500.0, 1e8, 0.0),
            target: DVec3::new(1e8, 1e8, 0.0),
            ..Camera::default()
        };
        assert_at(pan(far, Vec2::new(0.001, 0.0)), [1e8 - 500.0, 1e8 - 1.0, 0.0], [1e8, 1e8 - 1.0, 0.0]);
    }

    #[test]
    fn a_camera_on_its_target_still_moves() {
        let camera = Camera { position: DVec3::ZERO, ..Camera::default() };
        assert_at(orbit(camera, Vec2::ZERO), [-NEAREST, 0.0, 0.0], [0.0; 3]);
    }
}
