//! The cameras that a scene's models carry.

use glam::{DVec3, Mat4};
use passlab_model::assets::{Assets, Model};
use passlab_model::mesh::Bounds;
use passlab_model::scene::{Camera, MeshSource, Object};

use super::{animation, build, motion};

/// The least distance of a camera's target, in cm.
const NEAREST_TARGET: f64 = 100.0;
/// In radians.
const LEAN: f64 = 0.002;

/// Returns the name of each camera of an object's model, and the view through it at `time`. A view is always upright,
/// so the camera's roll is lost.
pub fn model_cameras(object: &Object, assets: &Assets, time: f64) -> Vec<(String, Camera)> {
    let Some((model, nodes)) = posed(object, assets, time) else { return Vec::new() };
    let world = motion::world_from_object(object, time);
    let center = center(model, &nodes).map(|center| world.transform_point3(center));
    let cameras = model.cameras.iter().filter_map(|camera| {
        let world_from_camera = world * nodes[camera.node].as_dmat4();
        let position = world_from_camera.transform_point3(DVec3::ZERO);
        let forward = world_from_camera.transform_vector3(DVec3::NEG_Y).try_normalize()?;
        // Straight up or down says nothing of where right is, so the view leans a little to say it.
        let lean = world_from_camera.transform_vector3(DVec3::Z).try_normalize()? * -forward.z * LEAN;
        let forward = if forward.truncate().length() < LEAN / 2.0 { forward + lean } else { forward };
        // The target is what the view orbits, so it lies as deep as the middle of the model.
        let depth = center.map_or(0.0, |center| forward.dot(center - position)).max(NEAREST_TARGET);
        let view = Camera { position, target: position + forward * depth, fov: camera.fov, ..Camera::default() };
        Some((camera.name.clone(), view))
    });
    cameras.collect()
}

fn posed<'a>(object: &Object, assets: &'a Assets, time: f64) -> Option<(&'a Model, Vec<Mat4>)> {
    let MeshSource::Model(path) = &object.mesh else { return None };
    let model = assets.models.get(path).filter(|model| !model.cameras.is_empty())?;
    let clips = build::choose_clips(object, model, &mut Vec::new());
    let (clips, mut nodes) = (clips.iter().map(|&clip| &model.animations[clip]), Vec::new());
    animation::pose_nodes(model, clips, time * f64::from(object.animation_speed), &mut nodes);
    Some((model, nodes))
}

/// The middle of the model's box. Skinned parts are left out, because only their joints say where they are.
fn center(model: &Model, nodes: &[Mat4]) -> Option<DVec3> {
    let rigid = model.parts.iter().filter(|part| part.skin.is_none());
    let boxes = rigid.map(|part| model.meshes[part.mesh].bounds.transformed(&nodes[part.node]));
    Some(Bounds::around(boxes.flat_map(Bounds::corners))?.center.as_dvec3())
}
