//! Draws a frame with the viewer's settings, presents it on the canvas, and publishes its state to the page.

use std::sync::Arc;

use glam::Vec2;
use leptos::prelude::*;
use passlab_model::compiled::CompiledProject;
use passlab_model::frame::BuiltIn;
use passlab_renderer::plan::Plan;
use passlab_renderer::{Capture, DrawError, DrawSettings, Feedback, Renderer};

use super::Engine;
use super::drawn::{self, DrawnFrame};
use crate::viewer::{Comparison, Status, Tab, Viewer};

impl Engine {
    /// Copies the viewer's settings for the next frame. The automatic resolution and the pixel ratio change without a
    /// request, so a playing view also calls this at intervals.
    pub(super) fn follow_viewer(&mut self, project: Arc<CompiledProject>) {
        let viewer = self.viewer;
        if !Arc::ptr_eq(&project, self.renderer.borrow().project()) {
            self.renderer.borrow_mut().set_project(project);
            self.is_untimed = true;
            self.inspector.forget_textures();
            self.reporter.publish(viewer.seen.faults, Vec::new());
        }
        self.full_size = self.measure_canvas();
        let pinned = viewer.pin.read().as_ref().map(|pin| pin.view);
        let room = (self.full_size * self.scale()).ceil();
        let size = pinned.or(viewer.shape.get().map(|shape| shape.size_in(room))).unwrap_or(room.as_uvec2().into());
        if let Some(camera) = self.timeline.returned_camera.take() {
            viewer.place_camera(camera);
        }
        if self.timeline.view.size() != size {
            self.inspector.forget_textures();
        }
        self.inspected = viewer.inspection.get().map(|inspection| inspection.capture);
        self.settings = settings(viewer, self.inspected.as_ref());
        self.left_settings = viewer.comparison().and_then(|it| left_settings(viewer, it, &self.settings));
        self.follow_baseline();
        self.timeline.arrange(size, viewer.present_camera(), self.left_settings.is_some());
    }

    /// A view belongs to one renderer, so the left one starts anew with each.
    fn follow_baseline(&mut self) {
        let viewer = self.viewer;
        let wanted = viewer.baseline.get().filter(|_| viewer.comparison() == Some(Comparison::Versions));
        if wanted.as_ref().map(|it| Arc::as_ptr(&it.project))
            == self.baseline.as_ref().map(|it| Arc::as_ptr(it.project()))
        {
            return;
        }
        self.timeline.left = None;
        self.inspector.forget_textures();
        self.baseline = wanted.map(|wanted| {
            let mut renderer = Renderer::new(self.renderer.borrow().gpu());
            renderer.set_assets(viewer.app.assets.get());
            renderer.set_project(wanted.project);
            renderer
        });
    }

    /// Returns the canvas's size in device pixels, reduced if it exceeds the device's limit.
    pub(super) fn measure_canvas(&self) -> Vec2 {
        let size = self.viewer.size.get() * (window().device_pixel_ratio() as f32).min(2.0);
        let limit = self.renderer.borrow().gpu().device.limits().max_texture_dimension_2d as f32;
        (size * (limit / size.max_element()).min(1.0)).round().max(Vec2::ONE)
    }

    fn scale(&self) -> f32 {
        self.viewer.resolution.get().unwrap_or(self.pace.scale())
    }

    /// Returns the feedback of the frame, and that of the pinned version.
    pub(super) fn redraw(&mut self, measure: bool, scan: bool) -> [Option<Feedback>; 2] {
        (self.settings.measure, self.settings.scan) = (measure, scan);
        self.left_settings.iter_mut().for_each(|left| left.measure = measure && self.baseline.is_some());
        let faults = self.viewer.seen.faults;
        self.drawn = self.draw().inspect_err(|error| self.reporter.publish(faults, vec![error.to_string()])).ok();
        // If the device refuses the frame, it also drops the copy to the canvas, so that is submitted again.
        if !faults.read().is_empty() {
            self.present();
        }
        let Some(DrawnFrame { frame, left, .. }) = &mut self.drawn else { return [None, None] };
        [frame.feedback.take(), left.as_mut().and_then(|left| left.feedback.take())]
    }

    /// Draws the frame and copies it to the canvas in one submission.
    fn draw(&mut self) -> Result<DrawnFrame, DrawError> {
        let Self {
            viewer,
            renderer,
            baseline,
            inspector,
            screen,
            timeline,
            full_size,
            settings,
            left_settings,
            inspected,
            ..
        } = self;
        let mut renderer = renderer.borrow_mut();
        let left = timeline.left.as_mut().zip(left_settings.as_ref());
        let left =
            left.map(|(view, settings)| baseline.as_mut().unwrap_or(&mut renderer).draw(view, settings)).transpose()?;
        let watched_channels = drawn::watched_channels(renderer.project());
        let (drawn, target) = renderer.draw_and(&mut timeline.view, settings, |frame, encoder| {
            let (captures, inspected) = (settings.captures.clone(), inspected.clone());
            let drawn = DrawnFrame { frame, left, captures, inspected, watched_channels };
            let size = drawn.canvas_size(*full_size);
            let paint = |target: &wgpu::Texture| inspector.present_in(encoder, target, &drawn.layers(*viewer, size));
            let target = screen.paint(size, paint);
            (drawn, target)
        })?;
        screen.show(target);
        Ok(drawn)
    }

    pub(super) fn present(&mut self) {
        let Some(drawn) = &self.drawn else { return };
        let size = drawn.canvas_size(self.full_size);
        let target = self.screen.paint(size, |target| self.inspector.present(target, &drawn.layers(self.viewer, size)));
        self.screen.show(target);
        self.publish_selection();
    }

    pub(super) fn publish_state(&self) {
        let seen = self.viewer.seen;
        self.frame_arrival();
        self.publish_selection();
        self.reporter.publish(seen.status, Status::Running);
        self.reporter.publish(seen.frame, Some(self.timeline.view.frame()));
        self.reporter.publish(seen.time, self.timeline.time());
        self.reporter.publish(seen.scale, self.scale());
        self.reporter.publish(seen.shown, self.drawn.as_ref().and_then(DrawnFrame::shown));
        let is_shown = |plan: &Arc<Plan>| Arc::ptr_eq(plan, &seen.plan.read()) || *plan == *seen.plan.read();
        if let Some(drawn) = self.drawn.as_ref().filter(|drawn| !is_shown(&drawn.frame.plan)) {
            self.reporter.replace(seen.plan, drawn.frame.plan.clone());
        }
    }
}

fn settings(viewer: Viewer, inspected: Option<&Capture>) -> DrawSettings {
    let listed = if viewer.tab.get() == Tab::Buffers { viewer.buffers() } else { Vec::new() };
    let mut captures: Vec<Capture> = listed.into_iter().map(|buffer| Capture { buffer, after: None }).collect();
    let depth = inspected.filter(|capture| capture.buffer == BuiltIn::Velocity.into()).map(|_| drawn::DEPTH);
    for capture in inspected.cloned().into_iter().chain(depth).chain(viewer.history_captures()) {
        if !captures.contains(&capture) {
            captures.push(capture);
        }
    }
    DrawSettings { conditions: Some(viewer.drawn_conditions()), captures, ..viewer.draw_settings() }
}

/// Returns the settings of a comparison's left side, if that needs a draw of its own.
fn left_settings(viewer: Viewer, comparison: Comparison, right: &DrawSettings) -> Option<DrawSettings> {
    match comparison {
        Comparison::WithoutPipelines => Some(DrawSettings { pipelines_off: true, ..right.clone() }),
        Comparison::Under(_) => Some(DrawSettings { conditions: Some(Vec::new()), ..right.clone() }),
        Comparison::Versions => {
            let DrawSettings { conditions, captures, .. } = right.clone();
            Some(DrawSettings { conditions, captures, ..viewer.baseline.get()?.settings })
        }
        Comparison::CameraOnly => None,
    }
}
