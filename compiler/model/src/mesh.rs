//! Triangle meshes, in the vertex layout of [`attribute`](crate::abi::attribute).

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The attributes `POSITION` to `COLOR`, in that order: 72 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The tangent runs along U, and the bitangent along V.
    pub tangent: [f32; 4],
    pub uv: [Vec2; 2],
    pub color: [f32; 4],
}

impl Vertex {
    /// Makes a white vertex that has the same UV in both sets and no tangent yet.
    pub fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, tangent: [0.0; 4], uv: [uv; 2], color: [1.0; 4] }
    }
}

/// The attributes `JOINTS` and `WEIGHTS`: 32 bytes. Joints count from the skin's first matrix; weights add up to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Influences {
    pub joints: [u32; 4],
    pub weights: [f32; 4],
}

/// What one morph target adds to one vertex at a weight of 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct MorphDelta {
    pub target: u32,
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
}

/// A mesh's morph targets. Most targets move few vertices, so each vertex lists only those that change it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Morphs {
    /// Where the deltas of each vertex start, and then where the last ones end. It is empty if there are none.
    pub starts: Vec<u32>,
    pub deltas: Vec<MorphDelta>,
}

impl Morphs {
    pub fn is_empty(&self) -> bool {
        self.deltas.is_empty()
    }

    pub fn of_vertex(&self, index: usize) -> &[MorphDelta] {
        match self.starts.get(index..index + 2) {
            Some(&[start, end]) => &self.deltas[start as usize..end as usize],
            _ => &[],
        }
    }
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub center: Vec3,
    /// Half of the box's size along each axis.
    pub extent: Vec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let corners = points.into_iter().map(|point| (point, point));
        let (min, max) = corners.reduce(|(min, max), (point, _)| (min.min(point), max.max(point)))?;
        Some(Self { center: (min + max) / 2.0, extent: (max - min) / 2.0 })
    }

    /// The box around this one after a transform.
    pub fn transformed(self, matrix: &glam::Mat4) -> Self {
        Self { center: matrix.transform_point3(self.center), extent: matrix.abs().transform_vector3(self.extent) }
    }

    /// The least and the greatest corner.
    pub fn corners(self) -> [Vec3; 2] {
        [self.center - self.extent, self.center + self.extent]
    }
}

/// A list of triangles whose fronts are clockwise on screen: `cross(b - a, c - a)` points outward.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// A hash of the content: equal ids can share GPU buffers.
    pub id: u64,
    pub vertices: Vec<Vertex>,
    /// There is one for each vertex, or none if the mesh is neither skinned nor morphed.
    pub influences: Vec<Influences>,
    pub morphs: Morphs,
    pub indices: Vec<u32>,
    pub bounds: Bounds,
}

impl Mesh {
    /// Gives a tangent to each vertex that has none. The indices must be in range.
    pub fn new(mut vertices: Vec<Vertex>, influences: Vec<Influences>, indices: Vec<u32>) -> Self {
        fill_tangents(&mut vertices, &indices);
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        hasher.update(bytemuck::cast_slice(&vertices));
        hasher.update(bytemuck::cast_slice(&influences));
        hasher.update(bytemuck::cast_slice(&indices));
        let bounds = Bounds::around(vertices.iter().map(|vertex| vertex.position)).unwrap_or_default();
        Self { id: hasher.digest(), vertices, influences, morphs: Morphs::default(), indices, bounds }
    }

    /// A morphed mesh is drawn as a skinned one, as in Unreal, so one without influences is bound to a single joint.
    pub fn with_morphs(mut self, morphs: Morphs) -> Self {
        if morphs.is_empty() {
            return self;
        }
        self.influences.resize(self.vertices.len(), Influences { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] });
        let mut hasher = xxhash_rust::xxh3::Xxh3::with_seed(self.id);
        hasher.update(bytemuck::cast_slice(&morphs.starts));
        hasher.update(bytemuck::cast_slice(&morphs.deltas));
        Self { id: hasher.digest(), morphs, ..self }
    }

    /// How many joints a skin must have to move it.
    pub fn joint_count(&self) -> usize {
        self.influences.iter().flat_map(|vertex| vertex.joints).max().map_or(0, |last| last as usize + 1)
    }

    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> + '_ {
        triangles(&self.indices)
    }
}

fn triangles(indices: &[u32]) -> impl Iterator<Item = [usize; 3]> + '_ {
    indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| index as usize))
}

fn fill_tangents(vertices: &mut [Vertex], indices: &[u32]) {
    let mut sums = vec![(Vec3::ZERO, Vec3::ZERO); vertices.len()];
    for corners in triangles(indices) {
        let [a, b, c] = corners.map(|index| &vertices[index]);
        let (edge1, edge2) = (b.position - a.position, c.position - a.position);
        let (uv1, uv2) = (b.uv[0] - a.uv[0], c.uv[0] - a.uv[0]);
        let orientation = uv1.perp_dot(uv2).signum();
        let along_u = ((edge1 * uv2.y - edge2 * uv1.y) * orientation).normalize_or_zero();
        let along_v = ((edge2 * uv1.x - edge1 * uv2.x) * orientation).normalize_or_zero();
        for index in corners {
            sums[index].0 += along_u;
            sums[index].1 += along_v;
        }
    }
    for (vertex, (along_u, along_v)) in vertices.iter_mut().zip(sums).filter(|(vertex, _)| vertex.tangent[3] == 0.0) {
        let normal = vertex.normal;
        let tangent = (along_u - normal * normal.dot(along_u)).normalize_or(normal.any_orthonormal_vector());
        let handedness = if normal.cross(tangent).dot(along_v) < 0.0 { -1.0 } else { 1.0 };
        vertex.tangent = tangent.extend(handedness).to_array();
    }
}
