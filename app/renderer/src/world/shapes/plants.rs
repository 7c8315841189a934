//! Rocks and plants. Their random numbers are seeded, so they are the same on every machine.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};
use passlab_model::mesh::Vertex;

use super::round::arc;
use super::{HALF, MeshBuilder};
use crate::world::instances::Random;

fn direction(random: &mut Random) -> Vec3 {
    let height = random.between(-1.0, 1.0);
    (Vec2::from_angle(random.unit() * TAU) * (1.0 - height * height).sqrt()).extend(height)
}

/// A sphere with slices cut off.
pub(super) fn rock() -> MeshBuilder {
    let mut random = Random(3);
    let cuts: Vec<_> = (0..22).map(|_| (direction(&mut random), random.between(0.72, 0.94) * HALF)).collect();
    let mut mesh = MeshBuilder::default();
    mesh.revolve(24, &arc(Vec2::ZERO, HALF, PI, 12));
    for vertex in &mut mesh.vertices {
        let outward = vertex.normal;
        let reached = cuts.iter().filter(|(normal, _)| normal.dot(outward) > 0.0);
        let surfaces = reached.map(|&(normal, offset)| (offset / normal.dot(outward), normal));
        let (distance, normal) = surfaces.fold((HALF, outward), |near, next| if next.0 < near.0 { next } else { near });
        vertex.position = outward * distance;
        vertex.normal = normal.lerp(outward, 0.3).normalize();
    }
    mesh
}

pub(super) fn grass() -> MeshBuilder {
    let mut random = Random(1);
    let mut mesh = MeshBuilder::default();
    for _ in 0..9 {
        let outward = Vec2::from_angle(random.unit() * TAU);
        let across = Vec2::from_angle(random.between(-0.9, 0.9)).rotate(outward.perp()).extend(0.0);
        let (root, lean) = (random.between(2.0, 20.0), random.between(6.0, 30.0));
        let (height, shade) = (random.between(1.1, 2.0) * HALF, random.unit());
        mesh.patch([1, 2], |edge, row| {
            let (up, width) = [(0.0, 3.0), (0.6, 2.6), (1.0, 0.0)][row];
            let spine = (outward * (root + lean * up * up)).extend(height * up);
            // Leaning up, so that a lawn is lit as one surface.
            let normal = (across.cross(Vec3::Z) * 0.5 + Vec3::Z).normalize();
            let position = spine + across * width * (edge as f32 * 2.0 - 1.0);
            Vertex { color: [up, shade, 0.0, 1.0], ..Vertex::new(position, normal, vec2(edge as f32, 1.0 - up)) }
        });
    }
    mesh
}

pub(super) fn foliage() -> MeshBuilder {
    let mut random = Random(2);
    let mut mesh = MeshBuilder::default();
    // A dark core, so that few leaves look dense.
    mesh.revolve(10, &arc(Vec2::ZERO, 0.72 * HALF, PI, 6));
    mesh.vertices.iter_mut().for_each(|vertex| vertex.color = [0.0, 0.5, 0.0, 1.0]);
    for _ in 0..520 {
        let (outward, depth, shade) = (direction(&mut random), random.unit(), random.unit());
        let center = outward * HALF * (0.72 + 0.2 * depth);
        let facing = (outward + direction(&mut random) * 0.8).normalize();
        let along = facing.cross(direction(&mut random)).normalize() * random.between(5.0, 8.0);
        let across = facing.cross(along) * 0.55;
        let normal = facing.lerp(outward, 0.55).normalize();
        mesh.fan([vec2(-1.0, 0.0), vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0)].map(|corner| Vertex {
            color: [0.3 + 0.7 * depth, shade, 0.0, 1.0],
            ..Vertex::new(center + along * corner.x + across * corner.y, normal, corner * 0.5 + 0.5)
        }));
    }
    mesh
}
