//! All that a plan knows of one frame. Time is not part of it, so most frames can use the plan of the last.

use passlab_model::scene::Camera;

use crate::DrawSettings;
use crate::camera::Shot;
use crate::roster::Roster;
use crate::world::Pose;

#[derive(PartialEq)]
pub(crate) struct Occasion {
    pub settings: DrawSettings,
    pub camera: Camera,
    pub render_size: [u32; 2],
    pub output_size: [u32; 2],
    /// Whether each item of the roster exists.
    pub present: Vec<bool>,
    /// The indices of the blended ones among them, from back to front.
    pub blended: Vec<usize>,
}

impl Occasion {
    pub fn new(roster: &Roster, pose: &Pose, shot: &Shot, settings: &DrawSettings) -> Self {
        let Shot { camera, render_size, output_size, .. } = *shot;
        let blended = roster.items.iter().enumerate().filter(|(_, item)| item.look.material.blend_mode.is_blended());
        let distances = blended.filter_map(|(index, item)| {
            let center = pose.worlds[item.primitive]?.transform_point3(roster.primitive(item).bounds.center);
            Some((center.distance_squared(camera.position), index))
        });
        let mut distances: Vec<_> = distances.collect();
        distances.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self {
            settings: DrawSettings { measure: false, ..settings.clone() },
            camera,
            render_size,
            output_size,
            present: roster.items.iter().map(|item| pose.worlds[item.primitive].is_some()).collect(),
            blended: distances.into_iter().map(|(_, index)| index).collect(),
        }
    }
}
