//! The selected object or light: picking it, marking it in the picture, and framing it.

use glam::{BVec3, DVec3, Vec2, Vec4Swizzles};
use leptos::prelude::*;
use passlab_model::abi::ViewUniforms;
use passlab_model::scene::Camera;
use passlab_renderer::world::{Ray, camera_at};

use super::Engine;
use crate::viewer::{Tab, orbit};

/// A model's front faces +Y. From a little to the side and above, a flat one shows whichever way it lies.
const FROM_THE_FRONT: DVec3 = DVec3::new(-40.0, 100.0, 35.0);
/// Half the side of the box that stands for a light, in centimetres.
const LIGHT_EXTENT: f64 = 20.0;

fn camera_position(view: &ViewUniforms) -> DVec3 {
    -(view.pre_view_translation_high.as_dvec3() + view.pre_view_translation_low.as_dvec3())
}

impl Engine {
    pub(super) fn pick(&self, point: Vec2) {
        let renderer = self.renderer.borrow();
        let (Some(drawn), world) = (&self.drawn, renderer.world()) else { return };
        let view = &drawn.frame.view;
        let near = ((point - 0.5) * Vec2::new(2.0, -2.0)).extend(1.0);
        let direction = view.clip_to_translated_world.project_point3(near).normalize();
        let hit = world.pick(self.timeline.view.time(), Ray { origin: camera_position(view), direction });
        self.viewer.select(hit.map(|hit| world.scene().objects[hit.object].name.clone()));
        if hit.is_some() {
            self.viewer.show_tab(Tab::Scene);
        }
    }

    fn selected_box(&self) -> Option<[DVec3; 2]> {
        self.box_around(&self.viewer.selected.get_untracked()?)
    }

    fn box_around(&self, name: &str) -> Option<[DVec3; 2]> {
        let renderer = self.renderer.borrow();
        let (world, time) = (renderer.world(), self.timeline.view.time());
        if let Some(object) = world.scene().objects.iter().position(|object| object.name == name) {
            return world.box_around(object, time);
        }
        let index = world.scene().lights.iter().position(|light| light.name == name)?;
        let light = world.pose(time).lights.into_iter().find(|light| light.index == Some(index))?;
        Some([light.position - LIGHT_EXTENT, light.position + LIGHT_EXTENT])
    }

    /// An object that reaches behind the camera has no mark.
    pub(super) fn publish_selection(&self) {
        let corners = self.drawn.as_ref().zip(self.selected_box()).and_then(|(drawn, [low, high])| {
            let view = &drawn.frame.view;
            (0..8).try_fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[min, max], index| {
                let corner = DVec3::select(BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0), high, low);
                let clip = view.translated_world_to_clip * (corner - camera_position(view)).as_vec3().extend(1.0);
                let uv = (clip.xy() / clip.w - view.temporal_aa_jitter.xy()) * Vec2::new(0.5, -0.5) + 0.5;
                (clip.w > 0.0).then(|| [min.min(uv), max.max(uv)])
            })
        });
        self.reporter.publish(self.viewer.seen.selection, corners);
    }

    /// A model may be of any size, and may lie far from its origin.
    pub(super) fn frame_arrival(&self) {
        if let Some(name) = self.viewer.arriving.get_value().filter(|name| self.box_around(name).is_some()) {
            self.viewer.arriving.set_value(None);
            self.viewer.select(Some(name));
            self.viewer.show_tab(Tab::Scene);
            self.viewer.move_camera(|camera| Camera { position: camera.target + FROM_THE_FRONT, ..camera });
            self.frame_selection();
        }
    }

    pub(super) fn frame_selection(&self) {
        let whole = || self.renderer.borrow().world().box_around_all(self.timeline.view.time());
        let Some(corners) = self.selected_box().or_else(whole) else {
            return self.viewer.app.notices.info("The scene has no object to frame.");
        };
        let ([width, height], time) = (self.timeline.view.size(), self.timeline.view.time());
        self.viewer.move_camera(move |camera| {
            // The camera is placed at time 0, and has moved since.
            let moved = camera_at(camera, time).target - camera.target;
            let corners = corners.map(|corner| corner - moved);
            orbit::frame(camera, corners, f64::from(width) / f64::from(height))
        });
    }
}
