//! Builds meshes from polygons, patches and profiles.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use passlab_model::mesh::{Influences, Mesh, Vertex};

use super::HALF;

#[derive(Default)]
pub(super) struct MeshBuilder {
    pub(super) vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl MeshBuilder {
    pub(super) fn finish(self, influences: Vec<Influences>) -> Mesh {
        Mesh::new(self.vertices, influences, self.indices)
    }

    /// Winds the triangle so that its front is where its normals point. One with no area is left out.
    fn triangle(&mut self, [a, b, c]: [usize; 3]) {
        let [first, second, third] = [a, b, c].map(|index| self.vertices[index]);
        let area = (second.position - first.position).cross(third.position - first.position);
        if area.length_squared() > 1e-6 {
            let is_front = area.dot(first.normal + second.normal + third.normal) > 0.0;
            self.indices.extend(if is_front { [a, b, c] } else { [a, c, b] }.map(|index| index as u32));
        }
    }

    /// A convex polygon.
    pub(super) fn fan(&mut self, corners: impl IntoIterator<Item = Vertex>) {
        let first = self.vertices.len();
        self.vertices.extend(corners);
        for index in first + 2..self.vertices.len() {
            self.triangle([first, index - 1, index]);
        }
    }

    /// A flat convex polygon, with the UVs of the cube's face that it is most like.
    pub(super) fn facet(&mut self, normal: Vec3, corners: impl IntoIterator<Item = Vec3>) {
        self.fan(corners.into_iter().map(|position| Vertex::new(position, normal, box_uv(position, normal))));
    }

    /// A grid of quads, whose corners are numbered from 0 to `columns` and `rows`.
    pub(super) fn patch(&mut self, [columns, rows]: [usize; 2], mut vertex: impl FnMut(usize, usize) -> Vertex) {
        let first = self.vertices.len();
        for row in 0..=rows {
            self.vertices.extend((0..=columns).map(|column| vertex(column, row)));
        }
        for corner in (0..rows).flat_map(|row| (0..columns).map(move |column| first + row * (columns + 1) + column)) {
            let below = corner + columns + 1;
            self.triangle([corner, corner + 1, below + 1]);
            self.triangle([corner, below + 1, below]);
        }
    }

    /// Turns `(radius, height)` points, each with its normal, around Z. U goes around and V along the profile.
    pub(super) fn revolve(&mut self, segments: usize, profile: &[(Vec2, Vec2)]) {
        let rows = profile.len() - 1;
        self.patch([segments, rows], |column, row| {
            let around = Vec2::from_angle(-TAU * (column % segments) as f32 / segments as f32);
            let turn = |point: Vec2| (around * point.x).extend(point.y);
            let uv = Vec2::new(column as f32 / segments as f32, row as f32 / rows as f32);
            Vertex::new(turn(profile[row].0), turn(profile[row].1), uv)
        });
    }

    /// Revolves an outline that runs down the outside. It is smooth but where a point is written twice.
    pub(super) fn lathe(&mut self, segments: usize, outline: &[[f32; 2]]) {
        let point = |index: usize| Vec2::from(outline[index.min(outline.len() - 1)]);
        let with_normal = |index: usize| {
            let arriving = (point(index) - point(index.saturating_sub(1))).normalize_or_zero();
            let leaving = (point(index + 1) - point(index)).normalize_or_zero();
            (point(index), (arriving + leaving).perp().normalize_or(Vec2::X))
        };
        self.revolve(segments, &(0..outline.len()).map(with_normal).collect::<Vec<_>>());
    }
}

/// Seen from outside, U runs right and V down on the sides. On top they follow X and Y.
pub(super) fn box_uv(position: Vec3, normal: Vec3) -> Vec2 {
    let sign = normal.signum();
    let planar = match normal.abs().max_position() {
        0 => Vec2::new(-position.y * sign.x, -position.z),
        1 => Vec2::new(position.x * sign.y, -position.z),
        _ => Vec2::new(position.x, position.y * sign.z),
    };
    planar / (2.0 * HALF) + 0.5
}
