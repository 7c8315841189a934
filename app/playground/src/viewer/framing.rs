//! How the picture is framed: the camera's bookmarks, and a shape or a size that does not follow the window.

use glam::{UVec2, Vec2};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::Viewer;
use super::orbit::Viewpoint;

/// Each has the key of its number.
pub const BOOKMARKS: std::ops::RangeInclusive<u8> = 1..=9;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// As large as fits, with this ratio of width to height.
    Aspect([u32; 2]),
    Size([u32; 2]),
}

impl Shape {
    pub fn label(self) -> String {
        match self {
            Self::Aspect([width, height]) => format!("{width}:{height}"),
            Self::Size([width, height]) => format!("{width} × {height}"),
        }
    }

    /// The view's size, where it could otherwise be `room`.
    pub fn size_in(self, room: Vec2) -> [u32; 2] {
        match self {
            Self::Size(size) => size,
            Self::Aspect(ratio) => {
                let ratio = UVec2::from(ratio).as_vec2();
                (ratio * (room / ratio).min_element()).round().as_uvec2().into()
            }
        }
    }
}

impl Viewer {
    pub fn choose_shape(self, shape: Option<Shape>) {
        self.shape.set(shape);
        self.app.projects.keep_view();
    }

    /// Whether the picture may not fill the canvas.
    pub fn is_letterboxed(self) -> bool {
        self.shape.read().is_some() || self.pin.read().is_some()
    }

    pub fn set_bookmark(self, number: u8) {
        if let Some(camera) = untrack(|| self.present_camera()) {
            self.bookmarks.signal.write().insert(number, Viewpoint::of(camera));
            self.app.projects.keep_view();
            self.app.notices.info(format!("Bookmark {number} is set. Press {number} in the viewport to come back."));
        }
    }

    pub fn go_to_bookmark(self, number: u8) {
        match self.bookmarks.read_untracked().get(&number) {
            Some(&viewpoint) => self.camera.set(Some(viewpoint)),
            None => self.app.notices.info(format!("There is no bookmark {number}. Shift+{number} sets it.")),
        }
    }

    pub fn clear_bookmarks(self) {
        self.bookmarks.set(Default::default());
        self.app.projects.keep_view();
    }
}
