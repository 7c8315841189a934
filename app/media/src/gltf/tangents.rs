//! MikkTSpace tangents, which are the ones that normal maps are baked against.

use std::collections::HashMap;

use bevy_mikktspace::TangentSpace;
use glam::{Mat2, Vec3};
use passlab_model::mesh::Vertex;

/// Without a normal map, larger meshes keep the plain tangents that every mesh gets. MikkTSpace would take seconds.
const MAX_TRIANGLES_WITHOUT_MAP: usize = 100_000;
/// The library recurses over the triangles around a point, and takes time in the square of their number.
const MAX_TRIANGLES_AT_A_POINT: u32 = 1024;

/// The UVs at which a material reads its normal map.
#[derive(Clone, Copy, Default)]
pub(super) struct NormalMapUvs {
    pub set: usize,
    /// The map's transform without its offset, which changes no direction.
    pub transform: Mat2,
}

/// Gives a tangent to each vertex that has none. One whose triangles disagree, as on a mirrored seam, is copied, and
/// the indices are changed to match. Returns the original of each copy.
pub(super) fn generate(vertices: &mut Vec<Vertex>, indices: &mut [u32], map: Option<NormalMapUvs>) -> Vec<usize> {
    let lacks_tangent = |vertex: &Vertex| vertex.tangent[3] == 0.0;
    let is_worth_it = map.is_some() || indices.len() / 3 <= MAX_TRIANGLES_WITHOUT_MAP;
    if !is_worth_it || !vertices.iter().any(lacks_tangent) {
        return Vec::new();
    }
    let given = vertices.iter().map(|vertex| !lacks_tangent(vertex)).collect::<Vec<_>>();
    let (faces, uvs) = (tractable_faces(vertices, indices), map.unwrap_or_default());
    let mut corners = Corners { vertices, indices, faces, uvs, tangents: vec![None; indices.len()] };
    // Corners that are left without a tangent get any that fits their normal when the mesh is made.
    _ = bevy_mikktspace::generate_tangents(&mut corners);

    let (tangents, mut originals, mut copies) = (corners.tangents, Vec::new(), HashMap::new());
    for (index, tangent) in indices.iter_mut().zip(tangents) {
        let original = *index as usize;
        let Some(tangent) = tangent.filter(|_| !given[original]) else { continue };
        if lacks_tangent(&vertices[original]) {
            vertices[original].tangent = tangent;
        } else if vertices[original].tangent != tangent {
            *index = *copies.entry((original, tangent.map(f32::to_bits))).or_insert_with(|| {
                vertices.push(Vertex { tangent, ..vertices[original] });
                originals.push(original);
                vertices.len() as u32 - 1
            });
        }
    }
    originals
}

/// Leaves out the triangles that would stall the library. It searches the whole mesh for each one that has no area.
fn tractable_faces(vertices: &[Vertex], indices: &[u32]) -> Vec<usize> {
    let mut points = HashMap::new();
    let point_of = |vertex: &Vertex| {
        // Adding zero makes the two zeros one.
        let (bits, next) = ((vertex.position + 0.0).to_array().map(f32::to_bits), points.len());
        *points.entry(bits).or_insert(next)
    };
    let point_of: Vec<usize> = vertices.iter().map(point_of).collect();
    let mut triangles_at = vec![0; points.len()];
    indices.iter().for_each(|&index| triangles_at[point_of[index as usize]] += 1);
    let faces = indices.as_chunks::<3>().0.iter().enumerate().filter(|(_, corners)| {
        let [a, b, c] = corners.map(|index| point_of[index as usize]);
        a != b && b != c && c != a && [a, b, c].iter().all(|&point| triangles_at[point] <= MAX_TRIANGLES_AT_A_POINT)
    });
    faces.map(|(face, _)| face).collect()
}

struct Corners<'a> {
    vertices: &'a [Vertex],
    indices: &'a [u32],
    /// The triangles that the library is given.
    faces: Vec<usize>,
    uvs: NormalMapUvs,
    tangents: Vec<Option<[f32; 4]>>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.vertices[self.indices[self.faces[face] * 3 + corner] as usize]
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal.into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        (self.uvs.transform * self.vertex(face, corner).uv[self.uvs.set]).into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let normal = self.vertex(face, corner).normal;
        self.tangents[self.faces[face] * 3 + corner] = space.and_then(|space| {
            let [x, y, z, sign] = space.tangent_encoded();
            usable(Vec3::new(x, y, z), sign, normal)
        });
    }
}

/// Returns the tangent at unit length, unless it is zero, has no sign or runs along the normal.
pub(super) fn usable(tangent: Vec3, sign: f32, normal: Vec3) -> Option<[f32; 4]> {
    let tangent = tangent.try_normalize()?;
    (sign != 0.0 && tangent.dot(normal).abs() < 0.999).then(|| tangent.extend(sign.signum()).to_array())
}
