//! Draws the scene's base while the compiler is on its way. The page hears nothing of these frames.

use std::sync::Arc;

use leptos::prelude::*;
use passlab_renderer::inspect::{ColorMapping, Encoding, InspectedTexture, Layer};
use passlab_renderer::{DrawSettings, View};

use super::{Engine, Work};

impl Engine {
    /// Returns whether it drew.
    pub(super) async fn draw_backdrop(&mut self) -> bool {
        let viewer = self.viewer;
        let is_due = self.work == Work::Draw && untrack(|| viewer.is_on_screen());
        let Some(base) = untrack(|| viewer.app.compiler.backdrop()).filter(|_| is_due) else { return false };
        self.work = Work::None;
        untrack(|| {
            let size = self.measure_canvas().as_uvec2().into();
            let mut renderer = self.renderer.borrow_mut();
            if !Arc::ptr_eq(&base, renderer.project()) {
                renderer.set_project(base);
            }
            let mut view = View::new(size);
            view.set_camera(viewer.present_camera());
            view.seek(self.timeline.time());
            let Ok(frame) = renderer.draw(&mut view, &DrawSettings::default()) else { return };
            let picture =
                InspectedTexture { view: frame.picture.view().clone(), channels: 4, encoding: Encoding::Plain };
            let layers = [Layer::whole(picture, ColorMapping::PICTURE)];
            let target = self.screen.paint(size, |target| self.inspector.present(target, &layers));
            self.screen.show(target);
        });
        self.screen.finished(false).await;
        self.inspector.forget_textures();
        true
    }
}
