//! Morph targets.

use glam::Vec3;
use gltf::json::mesh::{MorphTarget, Primitive};
use gltf::json::{self, Accessor, Index};
use passlab_model::mesh::{MorphDelta, Morphs};

use super::data::{Data, Numbers};
use super::geometry::face_normal;
use super::{direction, position};
use crate::{Result, ensure, limits};

/// How many weights a node that shows the mesh has.
pub(super) fn target_count(mesh: &json::Mesh) -> usize {
    let counts = mesh.primitives.iter().filter_map(|primitive| Some(primitive.targets.as_ref()?.len()));
    counts.max().unwrap_or(0)
}

/// A node's own weights replace its mesh's.
pub(super) fn rest_weights(node: &json::Node, mesh: &json::Mesh, count: usize) -> Vec<f32> {
    let given = node.weights.as_ref().or(mesh.weights.as_ref());
    let weight = |target: usize| given?.get(target).copied().filter(|weight| weight.is_finite());
    (0..count).map(|target| weight(target).unwrap_or(0.0)).collect()
}

/// Counts what a model's morph targets have taken.
#[derive(Default)]
pub(super) struct MorphBudget {
    pairs: usize,
    deltas: usize,
}

struct Target {
    positions: Option<Numbers>,
    normals: Option<Numbers>,
    tangents: Option<Numbers>,
}

impl Target {
    fn read(data: &mut Data, source: &MorphTarget, vertices: usize) -> Result<Self> {
        let mut read = |index: Option<Index<Accessor>>| {
            let Some(index) = index else { return Ok(None) };
            let numbers = data.numbers(index, "a morph target", &[3])?;
            ensure!(numbers.len() == vertices, "a morph target has {} elements for {vertices} vertices", numbers.len());
            Ok(Some(numbers))
        };
        Ok(Self {
            positions: read(source.positions)?,
            normals: read(source.normals)?,
            tangents: read(source.tangents)?,
        })
    }

    fn delta(&self, target: u32, vertex: u32) -> MorphDelta {
        let at = |numbers: &Option<Numbers>| numbers.as_ref().map_or([0.0; 3], |all| all.get(vertex as usize));
        MorphDelta {
            target,
            position: position(at(&self.positions)),
            normal: direction(at(&self.normals)),
            tangent: direction(at(&self.tangents)),
        }
    }
}

/// The vertices that the targets are for.
pub(super) struct Subject<'a> {
    /// How many vertices the primitive has in the file.
    pub count: usize,
    /// The file's index of each of the mesh's vertices.
    pub sources: &'a [u32],
    /// For a mesh with flat faces, the index in the file and the position of each corner of each vertex's triangle.
    pub flat_face: Option<&'a dyn Fn(usize) -> [(u32, Vec3); 3]>,
}

impl MorphBudget {
    pub fn convert(&mut self, data: &mut Data, primitive: &Primitive, subject: Subject) -> Result<Morphs> {
        let Some(sources) = &primitive.targets else { return Ok(Morphs::default()) };
        ensure!(sources.len() <= limits::MORPH_TARGETS, "there are over {}", limits::MORPH_TARGETS);
        self.pairs = self.pairs.saturating_add(sources.len().saturating_mul(subject.sources.len()));
        let limit = limits::MODEL_MORPH_PAIRS;
        ensure!(self.pairs <= limit, "the model has over {limit} pairs of a vertex and a target");
        let targets = sources.iter().map(|source| Target::read(data, source, subject.count));
        let targets = targets.collect::<Result<Vec<_>>>()?;

        let mut morphs = Morphs { starts: vec![0], deltas: Vec::new() };
        for (vertex, &source) in subject.sources.iter().enumerate() {
            let face = subject.flat_face.map(|face| face(vertex));
            for (number, target) in (0..).zip(&targets) {
                let mut delta = target.delta(number, source);
                if let Some(face) = face {
                    let moved = face.map(|(source, rest)| rest + target.delta(number, source).position);
                    delta.normal = face_normal(moved) - face_normal(face.map(|(_, rest)| rest));
                }
                ensure!(delta.position.is_finite(), "one moves a vertex infinitely far");
                if [delta.position, delta.normal, delta.tangent] != [Vec3::ZERO; 3] {
                    morphs.deltas.push(delta);
                }
            }
            let limit = limits::MODEL_MORPH_DELTAS;
            ensure!(self.deltas + morphs.deltas.len() <= limit, "the model's targets move over {limit} vertices");
            morphs.starts.push(morphs.deltas.len() as u32);
        }
        self.deltas += morphs.deltas.len();
        Ok(morphs)
    }
}
