//! Turns a glTF primitive into a mesh.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use passlab_model::mesh::{Influences, Mesh, Morphs, Vertex};

use super::data::{Data, Numbers};
use super::morphs::{MorphBudget, Subject};
use super::tangents::{self, NormalMapUvs};
use super::{direction, draco, known, position};
use crate::{Result, ensure, error, limits};

/// Counts what a model's meshes have taken.
#[derive(Default)]
pub(super) struct Geometry {
    vertices: usize,
    triangles: usize,
    morphs: MorphBudget,
}

/// A primitive's mesh, and how many joints a skin must have to move it. That is 0 if the file gives it no weights.
pub(super) struct Converted {
    pub mesh: Mesh,
    pub joints: usize,
}

impl Geometry {
    pub fn check_limits(&self) -> Result<()> {
        ensure!(self.triangles <= limits::MODEL_TRIANGLES, "the model has over {} triangles", limits::MODEL_TRIANGLES);
        ensure!(self.vertices <= limits::MODEL_VERTICES, "the model has over {} vertices", limits::MODEL_VERTICES);
        Ok(())
    }

    /// `None` if it has no triangles.
    pub fn convert(
        &mut self,
        data: &mut Data,
        primitive: &Primitive,
        normal_map: Option<NormalMapUvs>,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Converted>> {
        let mode = known(primitive.mode, "a primitive's mode")?;
        if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            warnings.push("points and lines are not drawn".to_owned());
            return Ok(None);
        }
        if primitive.attributes.contains_key(&Checked::Valid(Semantic::Joints(1))) {
            warnings.push("only the first four joints of each vertex move it".to_owned());
        }
        let compressed = draco::Decoded::of(data, primitive)?;
        let (listed, mode) = match &compressed {
            Some(compressed) => (Some(compressed.indices()), Mode::Triangles),
            None => (primitive.indices.map(|index| data.numbers(index, "indices", &[1])).transpose()?, mode),
        };
        let attributes = Attributes::new(data, primitive, compressed.as_ref())?;
        let (count, is_flat) = (attributes.positions.len(), attributes.normals.is_none());
        let corners = self.corners(listed, mode, count)?;
        // Without normals the faces are flat, so no vertex is shared.
        let (mut used, mut indices) =
            if is_flat { (corners.clone(), (0..corners.len() as u32).collect()) } else { weld(&corners) };
        self.vertices += used.len();
        self.check_limits()?;
        if indices.is_empty() {
            return Ok(None);
        }

        let mut vertices: Vec<Vertex> = used.iter().map(|&index| attributes.vertex(index as usize)).collect();
        ensure!(vertices.iter().all(|vertex| vertex.position.is_finite()), "a vertex is infinitely far away");
        if is_flat {
            vertices.as_chunks_mut::<3>().0.iter_mut().for_each(flatten);
        }
        if attributes.uvs.iter().any(Option::is_some) {
            for original in tangents::generate(&mut vertices, &mut indices, normal_map) {
                used.push(used[original]);
                self.vertices += 1;
            }
        }
        let flat_face =
            |vertex: usize| [0, 1, 2].map(|corner| vertex / 3 * 3 + corner).map(|at| (used[at], vertices[at].position));
        let subject = Subject { count, sources: &used, flat_face: if is_flat { Some(&flat_face) } else { None } };
        let morphs = self.morphs.convert(data, primitive, subject).unwrap_or_else(|cause| {
            warnings.push(format!("the morph targets of a primitive are left out: {cause}"));
            Morphs::default()
        });
        let influences = used.iter().map_while(|&index| attributes.influences(index as usize)).collect();
        let mesh = Mesh::new(vertices, influences, indices);
        Ok(Some(Converted { joints: mesh.joint_count(), mesh: mesh.with_morphs(morphs) }))
    }

    /// Returns three vertex indices for each triangle. Their winding is reversed, because our space mirrors glTF's.
    fn corners(&mut self, indices: Option<Numbers>, mode: Mode, vertices: usize) -> Result<Vec<u32>> {
        let count = indices.as_ref().map_or(vertices, Numbers::len);
        let triangles = if mode == Mode::Triangles { count / 3 } else { count.saturating_sub(2) };
        self.triangles += triangles;
        self.check_limits()?;
        let triangle = |n: usize| match mode {
            Mode::TriangleStrip => [n, n + 2 - n % 2, n + 1 + n % 2],
            Mode::TriangleFan => [0, n + 2, n + 1],
            _ => [3 * n, 3 * n + 2, 3 * n + 1],
        };
        let vertex = |place: usize| {
            let index = indices.as_ref().map_or(place as f32, |indices| indices.get::<1>(place)[0]);
            ensure!(
                (0.0..vertices as f32).contains(&index),
                "a triangle uses vertex {index}, but there are {vertices}"
            );
            Ok((index as u32).min(vertices as u32 - 1))
        };
        (0..triangles).flat_map(triangle).map(vertex).collect()
    }
}

/// The vertices that the corners use, and the corners as indices into those. Primitives often share one long list.
fn weld(corners: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let (mut used, mut places) = (Vec::new(), HashMap::new());
    let mut place = |&corner: &u32| {
        *places.entry(corner).or_insert_with(|| {
            used.push(corner);
            used.len() as u32 - 1
        })
    };
    let indices = corners.iter().map(&mut place).collect();
    (used, indices)
}

pub(super) fn face_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or(Vec3::Z)
}

fn flatten(triangle: &mut [Vertex; 3]) {
    let normal = face_normal(triangle.map(|vertex| vertex.position));
    triangle.iter_mut().for_each(|vertex| vertex.normal = normal);
}

/// A primitive's vertex attributes, which all have the same length.
struct Attributes {
    positions: Numbers,
    normals: Option<Numbers>,
    tangents: Option<Numbers>,
    uvs: [Option<Numbers>; 2],
    colors: Option<Numbers>,
    skinning: Option<(Numbers, Numbers)>,
}

impl Attributes {
    fn new(data: &mut Data, primitive: &Primitive, compressed: Option<&draco::Decoded>) -> Result<Self> {
        let mut count = None;
        let mut read = |semantic: Semantic, widths: &[usize]| {
            let name = semantic.to_string();
            let Some(&index) = primitive.attributes.get(&Checked::Valid(semantic)) else { return Ok(None) };
            let numbers = match compressed.map_or(Ok(None), |compressed| compressed.attribute(data, &name, index))? {
                Some(numbers) => numbers.with_width(&name, widths)?,
                None => data.numbers(index, &name, widths)?,
            };
            let (has, needs) = (numbers.len(), *count.get_or_insert(numbers.len()));
            ensure!(has == needs, "{name} has {has} elements for {needs} vertices");
            Ok(Some(numbers))
        };
        Ok(Self {
            positions: read(Semantic::Positions, &[3])?.ok_or_else(|| error!("a primitive has no POSITION"))?,
            normals: read(Semantic::Normals, &[3])?,
            tangents: read(Semantic::Tangents, &[4])?,
            uvs: [read(Semantic::TexCoords(0), &[2])?, read(Semantic::TexCoords(1), &[2])?],
            colors: read(Semantic::Colors(0), &[3, 4])?,
            skinning: read(Semantic::Joints(0), &[4])?.zip(read(Semantic::Weights(0), &[4])?),
        })
    }

    fn vertex(&self, index: usize) -> Vertex {
        let [first, second] = self.uvs.each_ref().map(|set| set.as_ref().map(|set| Vec2::from(set.get(index))));
        let normal = self.normals.as_ref().and_then(|normals| direction(normals.get(index)).try_normalize());
        // The mirror flips the bitangent, and ours points down the image where glTF's points up: the sign stays.
        let tangent = normal.zip(self.tangents.as_ref()).and_then(|(normal, tangents)| {
            let [x, y, z, w] = tangents.get(index);
            tangents::usable(direction([x, y, z]), w, normal)
        });
        Vertex {
            position: position(self.positions.get(index)),
            normal: normal.unwrap_or(Vec3::Z),
            tangent: tangent.unwrap_or_default(),
            uv: [first, second.or(first)].map(Option::unwrap_or_default),
            color: self.colors.as_ref().map_or([1.0; 4], |colors| colors.get(index)),
        }
    }

    fn influences(&self, index: usize) -> Option<Influences> {
        let (joints, weights) = self.skinning.as_ref()?;
        let (joints, weights) =
            (joints.get::<4>(index), weights.get::<4>(index).map(|weight| weight.clamp(0.0, 65_535.0)));
        let total: f32 = weights.iter().sum();
        let weights = if total > 0.0 { weights.map(|weight| weight / total) } else { [1.0, 0.0, 0.0, 0.0] };
        // Exporters leave any number beside a weight of 0.
        let joints = std::array::from_fn(|slot| if weights[slot] > 0.0 { u32::from(joints[slot] as u16) } else { 0 });
        Some(Influences { joints, weights })
    }
}
