//! MikkTSpace tangents, which are the ones that normal maps are baked against.

use std::collections::HashMap;

use bevy_mikktspace::TangentSpace;
use glam::{Mat2, Vec3};
use passlab_model::mesh::Vertex;

/// The UVs at which a material reads its normal map.
#[derive(Clone, Copy, Default)]
pub(super) struct NormalMapUvs {
    pub set: usize,
    /// The map's transform without its offset, which changes no direction.
    pub transform: Mat2,
}

/// Gives a tangent to each vertex that has none. One whose triangles disagree, as on a mirrored seam, is copied, and
/// the indices are changed to match. Returns the original of each copy.
pub(super) fn generate(vertices: &mut Vec<Vertex>, indices: &mut [u32], uvs: NormalMapUvs) -> Vec<usize> {
    let lacks_tangent = |vertex: &Vertex| vertex.tangent[3] == 0.0;
    if !vertices.iter().any(lacks_tangent) {
        return Vec::new();
    }
    let given = vertices.iter().map(|vertex| !lacks_tangent(vertex)).collect::<Vec<_>>();
    let mut corners = Corners { vertices, indices, uvs, tangents: vec![None; indices.len()] };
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

struct Corners<'a> {
    vertices: &'a [Vertex],
    indices: &'a [u32],
    uvs: NormalMapUvs,
    tangents: Vec<Option<[f32; 4]>>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.vertices[self.indices[face * 3 + corner] as usize]
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.indices.len() / 3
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
        self.tangents[face * 3 + corner] = space.and_then(|space| {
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
