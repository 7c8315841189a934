//! The cameras that a model's nodes carry.

use gltf::json::Root;
use passlab_model::assets::{Model, ModelCamera};

use super::nodes::Hierarchy;

/// The shape of the picture where a camera states none.
const ASPECT_RATIO: f32 = 16.0 / 9.0;

/// The view has no orthographic projection, so only perspective cameras are added.
pub(super) fn add(root: &Root, hierarchy: &Hierarchy, model: &mut Model) {
    for (node, source) in hierarchy.in_scene(root) {
        let Some((index, camera)) = source.camera.and_then(|index| Some((index, root.get(index)?))) else { continue };
        let Some(lens) = &camera.perspective else { continue };
        let half_width = (lens.yfov / 2.0).tan() * lens.aspect_ratio.unwrap_or(ASPECT_RATIO);
        let fov = (2.0 * half_width.atan()).to_degrees();
        if fov > 0.0 {
            let name = source.name.clone().or(camera.name.clone()).unwrap_or_else(|| format!("Camera {index}"));
            model.cameras.push(ModelCamera { name, node, fov: fov.clamp(1.0, 179.0) });
        }
    }
}
