//! The key under which a plan is cached. Time is not part of it, so most frames reuse the plan of the last frame.

use passlab_model::scene::Camera;

use crate::DrawSettings;
use crate::camera::FrameState;
use crate::draw_list::DrawList;
use crate::world::Pose;

#[derive(PartialEq)]
pub(crate) struct PlanKey {
    pub settings: DrawSettings,
    pub camera: Camera,
    pub render_size: [u32; 2],
    pub output_size: [u32; 2],
    /// Whether each item of the draw list exists in this frame.
    pub present: Vec<bool>,
    /// The indices of the blended items that exist, from back to front.
    pub blended: Vec<usize>,
}

impl PlanKey {
    pub fn new(draw_list: &DrawList, pose: &Pose, frame: &FrameState, settings: &DrawSettings) -> Self {
        let FrameState { camera, render_size, output_size, .. } = *frame;
        let blended =
            draw_list.items.iter().enumerate().filter(|(_, item)| item.material.compiled.blend_mode.is_blended());
        let distances = blended.filter_map(|(index, item)| {
            let center =
                pose.worlds[item.primitive]?.transform_point3(draw_list.primitive(item).bounds.center.as_dvec3());
            Some((center.distance_squared(camera.position), index))
        });
        let mut distances: Vec<_> = distances.collect();
        distances.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self {
            settings: DrawSettings { measure: false, scan: false, ..settings.clone() },
            camera,
            render_size,
            output_size,
            present: draw_list.items.iter().map(|item| pose.worlds[item.primitive].is_some()).collect(),
            blended: distances.into_iter().map(|(_, index)| index).collect(),
        }
    }
}
