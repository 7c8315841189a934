//! Mouse, touch and keyboard on the canvas.
//!
//! A drag moves the camera, unless a buffer is magnified: then it moves the lens. Zooming moves the camera in the
//! picture, and magnifies a buffer.

use glam::{UVec2, Vec2};
use leptos::ev::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};
use leptos::prelude::*;
use passlab_renderer::inspect::Rect;
use web_sys::HtmlElement;

use super::flight::Flight;
use crate::viewer::framing::BOOKMARKS;
use crate::viewer::{Lens, Request, Tab, Viewer, orbit};

const MIDDLE: Vec2 = Vec2::splat(0.5);
/// In CSS pixels: a press that moves less is a click, and a key moves the view this far.
const CLICK_DISTANCE: f32 = 4.0;
const KEY_DRAG: f32 = 24.0;
const KEY_ZOOM: f32 = 1.25;

#[derive(Clone, Copy)]
pub struct Input {
    viewer: Viewer,
    gesture: StoredValue<Gesture>,
    flight: Flight,
}

#[derive(Default)]
struct Gesture {
    /// Each pointer that is down, and where it is.
    pointers: Vec<(i32, Vec2)>,
    travelled: f32,
    /// Whether the right button is down.
    is_flying: bool,
}

impl Input {
    pub fn new(viewer: Viewer) -> Self {
        Self { viewer, gesture: StoredValue::default(), flight: Flight::new(viewer) }
    }

    fn uv(self, position: Vec2) -> Vec2 {
        position / self.viewer.size.get_untracked()
    }

    pub fn press(self, event: PointerEvent) {
        let mut gesture = self.gesture.write_value();
        gesture.travelled = if gesture.pointers.is_empty() && event.button() == 0 { 0.0 } else { f32::INFINITY };
        gesture.is_flying = event.button() == 2;
        gesture.pointers.push((event.pointer_id(), position(&event)));
        _ = event_target::<HtmlElement>(&event).set_pointer_capture(event.pointer_id());
        self.hover(&event);
    }

    fn hover(self, event: &PointerEvent) {
        self.viewer.point_at(Some(self.uv(position(event))));
        if self.would_pin(event.alt_key()) {
            self.viewer.expect_pin();
        }
    }

    fn would_pin(self, has_alt: bool) -> bool {
        has_alt || self.viewer.tab.get_untracked() == Tab::Trace
    }

    pub fn move_pointer(self, event: PointerEvent) {
        let now = position(&event);
        self.hover(&event);
        let mut gesture = self.gesture.write_value();
        let Some(index) = gesture.pointers.iter().position(|(id, _)| *id == event.pointer_id()) else { return };
        let before = std::mem::replace(&mut gesture.pointers[index].1, now);
        gesture.travelled += now.distance(before);
        match gesture.pointers[..] {
            _ if gesture.travelled < CLICK_DISTANCE => {}
            [_] if gesture.is_flying && !self.is_magnified() => {
                let drag = (now - before) / self.viewer.size.get_untracked().x;
                self.viewer.move_camera(move |camera| orbit::look(camera, drag));
            }
            [_] => self.drag(now - before, event.shift_key() || event.buttons() != 1),
            [first, second] => {
                let other = if index == 0 { second.1 } else { first.1 };
                self.drag((now - before) / 2.0, true);
                self.zoom(now.distance(other).max(1.0) / before.distance(other).max(1.0), self.uv(now.midpoint(other)));
            }
            _ => {}
        }
    }

    pub fn release(self, event: PointerEvent) {
        let mut gesture = self.gesture.write_value();
        gesture.is_flying = false;
        self.flight.land();
        let was_down = gesture.pointers.extract_if(.., |(id, _)| *id == event.pointer_id()).count() > 0;
        if was_down && event.type_() == "pointerup" && gesture.travelled < CLICK_DISTANCE {
            self.pick(self.uv(position(&event)), event.alt_key());
        }
    }

    /// After a touch the reading stays, since the finger hid it.
    pub fn leave(self, event: PointerEvent) {
        if event.pointer_type() == "mouse" {
            self.viewer.point_at(None);
        }
    }

    pub fn wheel(self, event: WheelEvent) {
        if self.viewer.engaged.get_untracked() {
            event.prevent_default();
            let pixels =
                event.delta_y() as f32 * if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 40.0 };
            // A pinch on a touchpad arrives as small turns of the wheel, with Control.
            let speed = if event.ctrl_key() { 0.01 } else { 0.002 };
            let factor = (-pixels * speed).clamp(-1.0, 1.0).exp();
            match self.gesture.read_value().is_flying {
                true => self.flight.change_speed(factor),
                false => self.zoom(factor, self.viewer.pointer.get_untracked().unwrap_or(MIDDLE)),
            }
        }
    }

    pub fn key(self, event: KeyboardEvent) {
        let viewer = self.viewer;
        if !viewer.engaged.get_untracked() || event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        if self.gesture.read_value().is_flying && self.flight.hold(&event.code(), true) {
            return event.prevent_default();
        }
        let digit =
            event.code().strip_prefix("Digit").and_then(|it| it.parse().ok()).filter(|it| BOOKMARKS.contains(it));
        match event.key().as_str() {
            _ if let Some(number) = digit.filter(|_| event.shift_key()) => viewer.set_bookmark(number),
            _ if let Some(number) = digit => viewer.go_to_bookmark(number),
            "f" | "F" if !viewer.app.embedded => viewer.request(Request::FrameSelection),
            "ArrowLeft" => self.arrow(Vec2::NEG_X, event.shift_key()),
            "ArrowRight" => self.arrow(Vec2::X, event.shift_key()),
            "ArrowUp" => self.arrow(Vec2::NEG_Y, event.shift_key()),
            "ArrowDown" => self.arrow(Vec2::Y, event.shift_key()),
            "+" | "=" => self.zoom(KEY_ZOOM, MIDDLE),
            "-" => self.zoom(KEY_ZOOM.recip(), MIDDLE),
            "Home" if self.is_magnified() => viewer.restyle(|style| style.lens = Default::default()),
            "Home" => viewer.reset_camera(),
            " " => viewer.play(!viewer.playing.get_untracked()),
            "." => viewer.move_time(Request::Step),
            "," => viewer.move_time(Request::StepBack),
            ">" => viewer.step_with_camera(),
            "Enter" => self.pick(MIDDLE, false),
            "Escape" => viewer.show_picture(),
            _ => return,
        }
        event.prevent_default();
        viewer.point_at(Some(MIDDLE));
    }

    pub fn release_key(self, event: KeyboardEvent) {
        self.flight.hold(&event.code(), false);
    }

    /// A key that comes up elsewhere is never heard of.
    pub fn lose_focus(self) {
        self.flight.land();
    }

    /// In a magnified buffer, the view goes the arrow's way; with Shift, by one texel.
    fn arrow(self, direction: Vec2, shift: bool) {
        match self.viewer.seen.shown.get_untracked() {
            Some(shown) if self.is_magnified() && shift => {
                let frame = Rect { origin: Vec2::ZERO, size: self.viewer.size.get_untracked() };
                let area = untrack(|| self.viewer.style()).lens.area(frame, shown.size);
                self.drag(-direction * area.size / UVec2::from(shown.size).as_vec2(), true);
            }
            Some(_) if self.is_magnified() => self.drag(-direction * KEY_DRAG, true),
            _ => self.drag(direction * KEY_DRAG, shift),
        }
    }

    fn is_magnified(self) -> bool {
        untrack(|| self.viewer.style()).lens.is_magnified()
    }

    fn drag(self, pixels: Vec2, pan: bool) {
        if self.is_magnified() {
            return self.viewer.restyle(|style| style.lens = style.lens.dragged(self.uv(pixels)));
        }
        let drag = pixels / self.viewer.size.get_untracked().x;
        self.viewer.move_camera(move |camera| if pan { orbit::pan(camera, drag) } else { orbit::orbit(camera, drag) });
    }

    fn zoom(self, factor: f32, point: Vec2) {
        if self.viewer.inspection.read_untracked().is_some() {
            self.viewer.restyle(|style| style.lens = style.lens.zoomed(factor, point));
        } else {
            self.viewer.move_camera(move |camera| orbit::dolly(camera, factor));
        }
    }

    fn pick(self, point: Vec2, has_alt: bool) {
        let viewer = self.viewer;
        if viewer.app.embedded {
            return;
        }
        if self.would_pin(has_alt) {
            untrack(|| viewer.pin_at(point));
        } else if viewer.inspection.read_untracked().is_none() {
            // The picture may be letterboxed.
            let canvas = Rect { origin: Vec2::ZERO, size: viewer.size.get_untracked() };
            let area = Lens::default().area(canvas, untrack(|| viewer.shown_size()));
            viewer.request(Request::Pick((point * canvas.size - area.origin) / area.size));
        }
    }
}

/// The middle of the CSS pixel under the pointer, from the canvas's corner.
fn position(event: &MouseEvent) -> Vec2 {
    Vec2::new(event.offset_x() as f32, event.offset_y() as f32) + 0.5
}
