//! Shapes that are turned around an axis or swept along a curve.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use passlab_model::mesh::Vertex;

use super::{HALF, MeshBuilder};

/// A multiple of four, so that vertices lie on the axes and a shape has its exact size there.
const SEGMENTS: usize = 48;

/// Clockwise from the top, through `sweep` radians.
pub(super) fn arc(center: Vec2, radius: f32, sweep: f32, steps: usize) -> Vec<(Vec2, Vec2)> {
    let normals = (0..=steps).map(|step| Vec2::from_angle(FRAC_PI_2 - sweep * step as f32 / steps as f32));
    normals.map(|normal| (center + normal * radius, normal)).collect()
}

fn revolved(segments: usize, profile: &[(Vec2, Vec2)]) -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    mesh.revolve(segments, profile);
    mesh
}

fn lathed(segments: usize, outline: &[[f32; 2]]) -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    mesh.lathe(segments, outline);
    mesh
}

fn add_cap(mesh: &mut MeshBuilder, normal: Vec3) {
    let rim = (0..SEGMENTS).map(|step| Vec2::from_angle(-TAU * step as f32 / SEGMENTS as f32));
    mesh.facet(normal, rim.map(|around| (around.extend(0.0) + normal) * HALF));
}

pub(super) fn sphere() -> MeshBuilder {
    revolved(SEGMENTS, &arc(Vec2::ZERO, HALF, PI, SEGMENTS / 2))
}

pub(super) fn cylinder() -> MeshBuilder {
    let mut mesh = lathed(SEGMENTS, &[[HALF, HALF], [HALF, -HALF]]);
    add_cap(&mut mesh, Vec3::Z);
    add_cap(&mut mesh, Vec3::NEG_Z);
    mesh
}

pub(super) fn cone() -> MeshBuilder {
    // Rings near the tip keep the normals smooth there.
    let outline = [0.0, 0.05, 0.2, 0.5, 1.0].map(|down| [HALF * down, HALF - 2.0 * HALF * down]);
    let mut mesh = lathed(SEGMENTS, &outline);
    add_cap(&mut mesh, Vec3::NEG_Z);
    mesh
}

pub(super) fn torus() -> MeshBuilder {
    revolved(SEGMENTS, &arc(vec2(40.0, 0.0), 10.0, TAU, 12))
}

pub(super) fn knot() -> MeshBuilder {
    const STEPS: [usize; 2] = [120, 12];
    let curve = |t: f32| {
        let reach = 27.0 + 13.5 * (3.0 * t).cos();
        vec3(15.0 * (3.0 * t).sin(), reach * (2.0 * t).sin(), reach * (2.0 * t).cos())
    };
    let mut mesh = MeshBuilder::default();
    mesh.patch(STEPS, |along, around| {
        let uv = vec2(along as f32 / STEPS[0] as f32, around as f32 / STEPS[1] as f32);
        let t = TAU * uv.x.fract();
        let forward = (curve(t + 0.01) - curve(t - 0.01)).normalize();
        let side = forward.cross(Vec3::X).normalize();
        let turn = Vec2::from_angle(TAU * uv.y.fract());
        let normal = side * turn.x + forward.cross(side) * turn.y;
        Vertex::new(curve(t) + normal * 9.5, normal, uv)
    });
    mesh
}

#[rustfmt::skip]
pub(super) fn column() -> MeshBuilder {
    lathed(16, &[
        [0.0, 50.0], [50.0, 50.0], [50.0, 50.0], [47.0, 48.0], [35.0, 45.0], [32.0, 43.0], [32.0, 43.0],
        [37.0, 42.2], [31.0, 41.4], [31.0, 41.4], [36.0, -15.0], [37.0, -44.0], [37.0, -44.0], [44.0, -45.2],
        [41.0, -46.6], [41.0, -46.6], [50.0, -48.2], [47.0, -50.0], [47.0, -50.0], [0.0, -50.0],
    ])
}

#[rustfmt::skip]
pub(super) fn vase() -> MeshBuilder {
    lathed(24, &[
        [0.0, 25.0], [20.0, 30.0], [24.0, 46.0], [29.0, 50.0], [33.0, 47.0], [27.0, 42.0], [25.0, 36.0], [31.0, 29.0],
        [44.0, 20.0], [50.0, 7.0], [48.0, -9.0], [39.0, -26.0], [26.0, -41.0], [23.0, -46.0], [27.0, -50.0],
        [27.0, -50.0], [0.0, -50.0],
    ])
}

#[rustfmt::skip]
pub(super) fn basin() -> MeshBuilder {
    lathed(32, &[
        [0.0, 28.0], [30.0, 31.0], [42.0, 40.0], [44.0, 50.0], [44.0, 50.0], [49.0, 50.0], [50.0, 45.0], [47.5, 40.0],
        [47.5, 40.0], [44.0, 27.0], [33.0, 15.0], [17.0, 8.0], [10.0, 2.0], [8.0, -10.0], [11.5, -22.0], [9.0, -31.0],
        [13.0, -39.0], [21.0, -43.0], [21.0, -43.0], [21.0, -50.0], [21.0, -50.0], [0.0, -50.0],
    ])
}
