//! The menu of the camera and the picture.

use leptos::prelude::*;

use crate::ui::{Item, Menu, dropdown, icons};
use crate::viewer::framing::{BOOKMARKS, Shape};
use crate::viewer::{Request, Viewer};

const SHAPES: [Shape; 8] = [
    Shape::Aspect([16, 9]),
    Shape::Aspect([21, 9]),
    Shape::Aspect([4, 3]),
    Shape::Aspect([1, 1]),
    Shape::Aspect([9, 16]),
    Shape::Size([1280, 720]),
    Shape::Size([1920, 1080]),
    Shape::Size([3840, 2160]),
];

#[component]
pub fn CameraMenu() -> impl IntoView {
    let viewer = Viewer::get();
    let item = |label: String, keys: &'static str, run: Box<dyn Fn() + Send + Sync>| {
        view! { <Item label keys on_click=Callback::new(move |()| run()) /> }
    };
    let bookmarks = move || {
        let set: Vec<u8> = viewer.bookmarks.read().keys().copied().collect();
        let go = |&number: &u8| item(format!("Bookmark {number}"), "", Box::new(move || viewer.go_to_bookmark(number)));
        let mut items: Vec<_> = set.iter().map(go).collect();
        if let Some(free) = BOOKMARKS.into_iter().find(|number| !set.contains(number)) {
            items.push(item("Add a bookmark".into(), "Shift+1…9", Box::new(move || viewer.set_bookmark(free))));
        }
        if !set.is_empty() {
            items.push(item("Clear the bookmarks".into(), "", Box::new(move || viewer.clear_bookmarks())));
        }
        items
    };
    let shapes = move || {
        let own = viewer.shape.get().filter(|shape| !SHAPES.contains(shape));
        let fixed = SHAPES.into_iter().chain(own).map(|shape| (Some(shape), shape.label()));
        std::iter::once((None, "Fill the pane".to_owned())).chain(fixed).collect()
    };
    view! {
        <Menu id="camera" label="Camera" icon=icons::CAMERA>
            {item("Reset the camera".into(), "Home", Box::new(move || viewer.reset_camera()))}
            {item("Frame the selection, or all".into(), "F", Box::new(move || viewer.request(Request::FrameSelection)))}
            {bookmarks}
            {item("Full screen".into(), "", Box::new(move || toggle_full_screen(viewer)))}
            {item("Save a still or a clip…".into(), "", Box::new(move || viewer.move_time(Request::Record)))}
            <label class="menu-field">
                "Shape" {dropdown("Shape of the picture", shapes, move || viewer.shape.get(), move |it| viewer.choose_shape(it))}
            </label>
        </Menu>
    }
}

fn toggle_full_screen(viewer: Viewer) {
    if document().fullscreen_element().is_some() {
        return document().exit_fullscreen();
    }
    let viewport = document().query_selector(".viewport").ok().flatten().filter(|_| document().fullscreen_enabled());
    if viewport.is_none_or(|viewport| viewport.request_fullscreen().is_err()) {
        viewer.app.notices.info("This browser has no full screen for a part of a page.");
    }
}
