//! Shapes with flat faces.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec3};
use passlab_model::mesh::Vertex;

use super::builder::box_uv;
use super::{HALF, MeshBuilder};

const SQUARE: [[f32; 2]; 4] = [[-HALF, -HALF], [HALF, -HALF], [HALF, HALF], [-HALF, HALF]];

/// Each face of a cube: its normal, and two axes in it.
fn faces() -> impl Iterator<Item = [Vec3; 3]> {
    let axis = |index: usize| Vec3::AXES[index % 3];
    (0..3).flat_map(move |index| [1.0, -1.0].map(|sign| [axis(index) * sign, axis(index + 1), axis(index + 2)]))
}

fn add_face(mesh: &mut MeshBuilder, [normal, across, along]: [Vec3; 3]) {
    mesh.facet(normal, SQUARE.map(|[u, v]| normal * HALF + across * u + along * v));
}

pub(super) fn cube() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    faces().for_each(|face| add_face(&mut mesh, face));
    mesh
}

/// `bevel` differs by axis, so that the edges are round once the object is scaled.
pub(super) fn bevelled_cube(bevel: Vec3) -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    // For each line of a face's grid: the side that it is on, and how far its normal leans there.
    let lines = [(-1.0, -1.0), (-1.0, 0.0), (1.0, 0.0), (1.0, 1.0)];
    for [normal, across, along] in faces() {
        mesh.patch([3, 3], |column, row| {
            let core = (normal + across * lines[column].0 + along * lines[row].0) * (HALF - bevel);
            let outward = (normal + across * lines[column].1 + along * lines[row].1).normalize();
            let position = core + outward * bevel;
            Vertex::new(position, (outward / bevel).normalize(), box_uv(position, normal))
        });
    }
    mesh
}

pub(super) fn plane() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    // Divided, so that a material can make waves in it.
    mesh.patch([8, 8], |column, row| {
        let uv = Vec2::new(column as f32, row as f32) / 8.0;
        Vertex::new(((uv - 0.5) * 2.0 * HALF).extend(0.0), Vec3::Z, uv)
    });
    mesh
}

pub(super) fn wedge() -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    add_face(&mut mesh, [Vec3::X, Vec3::Y, Vec3::Z]);
    add_face(&mut mesh, [Vec3::NEG_Z, Vec3::X, Vec3::Y]);
    mesh.facet(vec3(-1.0, 0.0, 1.0).normalize(), SQUARE.map(|[x, y]| vec3(x, y, x)));
    for side in [-1.0, 1.0] {
        mesh.facet(Vec3::Y * side, SQUARE[..3].iter().map(|&[x, z]| vec3(x, HALF * side, z)));
    }
    mesh
}

pub(super) fn arch() -> MeshBuilder {
    const SEGMENTS: usize = 16;
    const RADII: Vec2 = Vec2::new(42.0, 84.0);
    let direction = |step: usize| Vec2::from_angle(PI * step as f32 / SEGMENTS as f32);
    let vault = |step: usize| direction(step) * RADII - Vec2::Y * HALF;

    let mut mesh = MeshBuilder::default();
    add_face(&mut mesh, [Vec3::Z, Vec3::X, Vec3::Y]);
    mesh.patch([SEGMENTS, 1], |step, end| {
        let inward = -(direction(step) / RADII).normalize();
        let position = vec3((end as f32 * 2.0 - 1.0) * HALF, vault(step).x, vault(step).y);
        Vertex::new(position, vec3(0.0, inward.x, inward.y), Vec2::new(step as f32 / SEGMENTS as f32, end as f32))
    });
    let underside: Vec<Vec2> =
        [Vec2::new(HALF, -HALF)].into_iter().chain((0..=SEGMENTS).map(vault)).chain([Vec2::splat(-HALF)]).collect();
    for side in [-1.0, 1.0] {
        add_face(&mut mesh, [Vec3::Y * side, Vec3::X, Vec3::Z]);
        let foot = |[x, y]: [f32; 2]| vec3(x, side * if y < 0.0 { RADII.x } else { HALF }, -HALF);
        mesh.facet(Vec3::NEG_Z, SQUARE.map(foot));
        mesh.patch([underside.len() - 1, 1], |step, is_top| {
            let position = vec3(side * HALF, underside[step].x, if is_top == 1 { HALF } else { underside[step].y });
            Vertex::new(position, Vec3::X * side, box_uv(position, Vec3::X * side))
        });
    }
    mesh
}

pub(super) fn gem() -> MeshBuilder {
    const SIDES: usize = 8;
    let ring =
        |radius: f32, height: f32, step: f32| (Vec2::from_angle(TAU * step / SIDES as f32) * radius).extend(height);
    let mut mesh = MeshBuilder::default();
    let mut triangle = |[a, b, c]: [Vec3; 3]| {
        let normal = (b - a).cross(c - a).normalize();
        mesh.facet(normal * normal.dot(a).signum(), [a, b, c]);
    };
    for step in (0..SIDES).map(|side| side as f32) {
        let [upper, next_upper] = [step, step + 1.0].map(|step| ring(HALF, 12.0, step));
        let [lower, next_lower] = [step + 0.5, step + 1.5].map(|step| ring(HALF, -12.0, step));
        triangle([Vec3::Z * HALF, upper, next_upper]);
        triangle([upper, lower, next_upper]);
        triangle([lower, next_lower, next_upper]);
        triangle([Vec3::NEG_Z * HALF, lower, next_lower]);
    }
    mesh
}
