//! The parts of a model: each primitive of each node that is shown. One that cannot be read is left out.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use gltf::json::{self, Index};
use passlab_model::assets::{Model, Part};

use super::data::Data;
use super::geometry::{Converted, Geometry};
use super::material::{self, Materials};
use super::nodes::Hierarchy;
use super::{get, morphs};
use crate::{Error, Result, ensure, error, limits};

/// It fails only if the model is past a limit, or if nothing of it can be drawn.
pub(super) fn add(data: &mut Data, hierarchy: &Hierarchy, model: &mut Model) -> Result<()> {
    let root = data.root;
    let (geometry, materials, meshes, faults) = Default::default();
    let mut builder = Builder { data, model, geometry, materials, meshes, faults };
    for (node, source) in hierarchy.shown(root) {
        if let Some(mesh) = source.mesh {
            builder.add_node(node, source, mesh)?;
        }
    }
    let faults = builder.faults;
    if model.parts.is_empty() {
        let with_mesh = |(_, node): &(usize, &json::Node)| node.mesh.is_some();
        let hides_meshes =
            hierarchy.in_scene(root).filter(with_mesh).count() > hierarchy.shown(root).filter(with_mesh).count();
        if let Some(fault) = faults.first() {
            return Err(fault.clone());
        }
        ensure!(hides_meshes, "its scene has no triangles");
    }
    model.warnings.extend(faults.iter().map(|fault| format!("a part is left out: {fault}")));
    Ok(())
}

/// A glTF mesh, which several nodes may show.
#[derive(Default)]
struct Surfaces {
    all: Vec<Surface>,
    /// How many morph targets its nodes have weights for.
    targets: usize,
}

struct Surface {
    mesh: usize,
    material: usize,
    /// How many joints a skin must have to move it; 0 if it has no weights.
    joints: usize,
}

struct Builder<'a, 'file> {
    data: &'a mut Data<'file>,
    model: &'a mut Model,
    geometry: Geometry,
    materials: Materials,
    meshes: BTreeMap<usize, Rc<Surfaces>>,
    /// Why parts were left out.
    faults: Vec<Error>,
}

impl Builder<'_, '_> {
    fn add_node(&mut self, node: usize, source: &json::Node, index: Index<json::Mesh>) -> Result<()> {
        let Ok(mesh) = get(self.data.root, index, "mesh").map_err(|fault| self.faults.push(fault)) else {
            return Ok(());
        };
        if !self.meshes.contains_key(&index.value()) {
            let surfaces = self.convert(mesh, &mesh.name.clone().unwrap_or_else(|| index.to_string()))?;
            self.meshes.insert(index.value(), Rc::new(surfaces));
        }
        let surfaces = self.meshes[&index.value()].clone();
        for surface in &surfaces.all {
            let count = self.model.parts.len() + self.faults.len();
            ensure!(count < limits::MODEL_PARTS, "it has over {} parts", limits::MODEL_PARTS);
            match self.skin(source, surface) {
                Ok(skin) => {
                    self.model.parts.push(Part { node, mesh: surface.mesh, material: Some(surface.material), skin });
                }
                Err(cause) => self.faults.push(error!("mesh {index}: {cause}")),
            }
        }
        if surfaces.targets > 0 {
            self.data.take_numbers(surfaces.targets)?;
            self.model.morph_weights.insert(node, morphs::rest_weights(source, mesh, surfaces.targets));
        }
        Ok(())
    }

    fn skin(&self, node: &json::Node, surface: &Surface) -> Result<Option<usize>> {
        let Some(skin) = node.skin.filter(|_| surface.joints > 0) else { return Ok(None) };
        let (has, needs) = (get(self.data.root, skin, "skin")?.joints.len(), surface.joints);
        ensure!(needs <= has, "it is bound to joint {}, but skin {skin} has {has} joints", needs - 1);
        Ok(Some(skin.value()))
    }

    fn convert(&mut self, source: &json::Mesh, name: &str) -> Result<Surfaces> {
        let mut surfaces = Surfaces::default();
        let mut is_morphed = false;
        for primitive in &source.primitives {
            let uvs = material::normal_map_uvs(self.data.root, primitive.material);
            let converted = self.geometry.convert(self.data, primitive, uvs, &mut self.model.warnings);
            self.geometry.check_limits()?;
            match converted {
                Ok(Some(Converted { mesh, joints })) => {
                    let material = self.materials.convert(self.data, primitive.material, self.model)?;
                    is_morphed |= !mesh.morphs.is_empty();
                    surfaces.all.push(Surface { mesh: self.model.meshes.len(), material, joints });
                    self.model.meshes.push(Arc::new(mesh));
                }
                Ok(None) => {}
                Err(cause) => self.faults.push(error!("mesh `{name}`: {cause}")),
            }
        }
        if is_morphed {
            surfaces.targets = morphs::target_count(source);
        }
        Ok(surfaces)
    }
}
