//! Where the point and spot lights are at a given time.

use glam::{DMat4, DVec3, Mat4, Vec2, Vec3};
use passlab_model::assets::Model;
use passlab_model::scene::{Light, LightKind, MAX_LIGHTS, Object};

use super::{World, motion};

/// A model's light that is brighter than this at 100 cm turns the picture white at any usual exposure.
const GLARE: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PosedLight {
    /// An index into the scene's lights. A model's light has none.
    pub index: Option<usize>,
    pub position: DVec3,
    /// Of unit length.
    pub direction: Vec3,
    pub color: Vec3,
    pub radius: f32,
    /// A spot's half angles in degrees.
    pub cone: Option<Vec2>,
}

fn posed(light: &Light, world: DMat4) -> PosedLight {
    PosedLight {
        index: None,
        position: world.w_axis.truncate(),
        direction: world.transform_vector3(light.direction.as_dvec3()).normalize_or(DVec3::NEG_Z).as_vec3(),
        color: light.color,
        radius: light.radius,
        cone: (light.kind == LightKind::Spot).then_some(light.cone),
    }
}

/// The scene's own lights that exist at this time.
pub(super) fn of_scene(lights: &[Light], time: f64) -> Vec<PosedLight> {
    let pose = |(index, light)| {
        Some(PosedLight { index: Some(index), ..posed(light, motion::world_from_light(light, time)?) })
    };
    lights.iter().enumerate().filter_map(pose).collect()
}

/// Appends the lights of an object's model. The copies of an instanced object have none.
pub(super) fn add_model(lights: &mut Vec<PosedLight>, object: &Object, model: &Model, world: DMat4, nodes: &[Mat4]) {
    for (node, light) in shining(object, model).iter().take(MAX_LIGHTS.saturating_sub(lights.len())) {
        let light = posed(light, world * nodes[*node].as_dmat4());
        // A chain of huge scales can overflow, and one such light would spoil the bins of all.
        if light.position.as_vec3().is_finite() {
            lights.push(PosedLight { color: light.color * object.light_scale, ..light });
        }
    }
}

fn shining<'a>(object: &Object, model: &'a Model) -> &'a [(usize, Light)] {
    if object.light_scale > 0.0 && object.instances.is_none() { &model.lights } else { &[] }
}

/// Says which lights of models will not look as their author meant.
pub(super) fn warnings(world: &World) -> Vec<String> {
    let (mut warnings, mut count) = (Vec::new(), world.scene.lights.len());
    for actor in &world.actors {
        let object = &world.scene.objects[actor.object];
        let (name, lights) = (&object.name, shining(object, &actor.model));
        count += lights.len();
        let brightest =
            lights.iter().map(|(_, light)| light.color.max_element()).fold(0.0, f32::max) * object.light_scale;
        if brightest > GLARE {
            warnings.push(format!(
                "`{name}` has a light of {brightest:.0} at 100 cm, where the sun is about 3: lower its `light_scale`, to 0.0015 for a model from Blender"
            ));
        }
        if object.instances.is_some() && object.light_scale > 0.0 && !actor.model.lights.is_empty() {
            warnings.push(format!("`{name}` is instanced, so the lights of its model are left out"));
        }
    }
    if count > MAX_LIGHTS {
        warnings.push(format!("the scene and its models have {count} lights, and only the first {MAX_LIGHTS} shine"));
    }
    warnings
}
