//! Keeps the fronts of triangles facing outward under transforms that mirror them.

use std::sync::Arc;

use glam::Mat4;
use passlab_model::assets::{Model, Part};
use passlab_model::mesh::Mesh;
use rustc_hash::FxHashMap;

/// The meshes that were rewound, by their id and by which of their joints mirror.
#[derive(Default)]
pub(super) struct Windings(FxHashMap<(u64, Vec<bool>), Arc<Mesh>>);

impl Windings {
    /// Returns the part's mesh, with each triangle reversed that the rest pose and the object together mirror.
    pub fn mesh(&mut self, model: &Model, part: &Part, rest_pose: &[Mat4], object_mirrors: bool) -> Arc<Mesh> {
        let mirrors = |matrix: Mat4| (matrix.determinant() < 0.0) != object_mirrors;
        let mirrored: Vec<bool> = match part.skin {
            Some(skin) => {
                model.skins[skin].joints.iter().map(|(node, bind)| mirrors(rest_pose[*node] * *bind)).collect()
            }
            None => vec![mirrors(rest_pose[part.node])],
        };
        let mesh = &model.meshes[part.mesh];
        if !mirrored.contains(&true) {
            return mesh.clone();
        }
        self.0.entry((mesh.id, mirrored)).or_insert_with_key(|(_, mirrored)| Arc::new(rewound(mesh, mirrored))).clone()
    }
}

/// A skin may mirror only one limb, so each triangle goes by the joints that hold most of it.
fn rewound(mesh: &Mesh, mirrored: &[bool]) -> Mesh {
    let mirrored_share = |vertex: u32| match (mirrored, mesh.influences.get(vertex as usize)) {
        ([_, _, ..], Some(influences)) => {
            let joints = influences.joints.into_iter().zip(influences.weights);
            joints.filter(|&(joint, _)| mirrored[joint as usize]).map(|(_, weight)| weight).sum()
        }
        _ => 1.0,
    };
    let mut indices = mesh.indices.clone();
    for triangle in indices.as_chunks_mut::<3>().0 {
        if triangle.map(mirrored_share).iter().sum::<f32>() > 1.5 {
            triangle.reverse();
        }
    }
    Mesh::new(mesh.vertices.clone(), mesh.influences.clone(), indices).with_morphs(mesh.morphs.clone())
}
