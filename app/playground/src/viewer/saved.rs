//! What the viewport shows, as the keys of a link or a saved project. Only what differs from a fresh start is written.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use leptos::prelude::*;
use passlab_link::ViewState;
use passlab_model::Word;
use passlab_model::order::Gather;
use passlab_model::scene::Condition;
use passlab_model::source::FilePath;
use passlab_renderer::plan::BufferId;
use passlab_renderer::plan::saved_names::{buffer_id, buffer_name, step_id, step_name};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::framing::Shape;
use super::inspection::{Inspection, Style};
use super::orbit::Viewpoint;
use super::pin::Pin;
use super::{Request, Tab, Viewer};
use crate::projects::{Start, View, switch_value};

/// In seconds. Past this, a 32-bit float cannot tell one frame's time from the next.
pub const LATEST_TIME: f64 = 100_000.0;
/// WebGPU's default limit on the side of a texture.
const LARGEST_VIEW: u32 = 8192;

#[derive(Serialize, Deserialize)]
struct SavedInspection {
    buffer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    after: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    style: Style,
}

#[derive(Serialize, Deserialize)]
struct SavedPin {
    buffer: String,
    point: Vec2,
    view: [u32; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pass: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    thread: Option<[u32; 3]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    step: Option<u32>,
}

fn is_default(style: &Style) -> bool {
    *style == Style::default()
}

impl View for Viewer {
    fn snapshot(&self) -> ViewState {
        snapshot(*self)
    }

    fn restore(&self, view: &ViewState, start: Start) -> Vec<String> {
        restore(*self, view, start)
    }

    fn stall(&self) -> Option<String> {
        self.seen.stall.get()
    }

    fn restore_stall(&self, why: String) {
        self.seen.stall.set(Some(why));
    }
}

fn snapshot(viewer: Viewer) -> ViewState {
    let running = viewer.app.workspace.pipeline().unwrap_or_default();
    let time = (viewer.seen.time.get() * 1e4).round() / 1e4;
    let off: Vec<String> = viewer.passes_off.read().iter().map(|step| step_name(step, &running)).collect();
    let conditions = viewer.conditions.get();
    let inspected =
        viewer.inspection.get().filter(|it| it.capture.buffer != BufferId::WATCH).map(|it| SavedInspection {
            buffer: buffer_name(&it.capture.buffer, &running),
            after: it.capture.after.map(|step| step_name(&step, &running)),
            style: it.style,
        });
    let pin = viewer.pin.get().map(|Pin { buffer, point, view, step, thread }| {
        let (buffer, pass) = (buffer_name(&buffer, &running), step.map(|step| step_name(&step, &running)));
        SavedPin { buffer, point, view, pass, thread, step: viewer.trace_step.get() }
    });
    let keys = [
        ("pin", to_json(pin)),
        ("bookmarks", to_json(Some(viewer.bookmarks.get()).filter(|it| !it.is_empty()))),
        ("shape", to_json(viewer.shape.get())),
        ("camera", to_json(viewer.camera.get())),
        ("time", to_json((time > 0.0).then_some(time))),
        ("paused", to_json((!viewer.playing.get()).then_some(true))),
        ("off", to_json((!off.is_empty()).then_some(off))),
        ("conditions", to_json((!conditions.is_empty()).then_some(conditions))),
        ("inspect", to_json(inspected)),
        ("wipe", to_json(viewer.wipe.get().then_some(true))),
        ("divider", to_json(viewer.comparison().map(|_| viewer.divider.get()))),
    ];
    keys.into_iter().filter(|(_, json)| !json.is_null()).map(|(key, json)| (key.to_owned(), json)).collect()
}

/// By way of text, which gives a 32-bit float its short form.
fn to_json(value: impl Serialize) -> Json {
    serde_json::to_string(&value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// A key that cannot be read costs only itself.
fn restore(viewer: Viewer, view: &ViewState, start: Start) -> Vec<String> {
    let running = viewer.app.workspace.pipeline().unwrap_or_default();
    let mut keys = Keys { view, unreadable: Vec::new() };

    let time = keys.read("time", |time: f64| (0.0..=LATEST_TIME).contains(&time).then_some(time)).unwrap_or(0.0);
    let paused = keys.read("paused", Some).unwrap_or(false);
    let off = keys.read("off", |names: Vec<String>| Some(names.iter().map(|name| step_id(name, &running)).gather()));
    let inspection = keys.read("inspect", |saved: SavedInspection| {
        let style = Style { lens: saved.style.lens.confined(), ..saved.style };
        let after = saved.after.map(|name| step_id(&name, &running));
        Some(Inspection { style, ..Inspection::of(buffer_id(&saved.buffer, &running), after) })
    });

    let is_valid = |it: &Viewpoint| (it.position.as_vec3() - it.target.as_vec3()).is_finite();
    viewer.camera.set(keys.read("camera", |it| Some(it).filter(is_valid)));
    let bookmarks = keys.read("bookmarks", |all: BTreeMap<u8, Viewpoint>| all.values().all(is_valid).then_some(all));
    viewer.bookmarks.set(bookmarks.unwrap_or_default());
    viewer
        .shape
        .set(keys.read("shape", |shape @ (Shape::Aspect(size) | Shape::Size(size))| is_size(size).then_some(shape)));
    viewer.passes_off.set(off.unwrap_or_default());
    restore_conditions(viewer, keys.read("conditions", Some));
    viewer.inspection.set(inspection);
    viewer.wipe.set(keys.read("wipe", Some).unwrap_or(false));
    viewer.divider.set(keys.read("divider", fraction).unwrap_or(0.5));
    restore_pin(viewer, keys.read("pin", |it: SavedPin| it.is_valid().then_some(it)), &running);
    viewer.baseline.set(None);
    viewer.camera_move.set_value(None);
    viewer.selected.set(None);
    viewer.arriving.set_value(None);
    viewer.seen.non_finite.set(None);
    viewer.seen.stall.set(None);
    viewer.seen.shown.set(None);
    viewer.seen.convergence.set(Default::default());
    viewer.likely_pin.set(None);
    viewer.playing.set(start == Start::Playing && !paused);
    viewer.held.set(start == Start::Held);
    viewer.seen.time.set(time);
    viewer.seen.frame.set(None);
    viewer.seen.plan.signal.set(Default::default());
    viewer.seen.measurements.set(Default::default());
    viewer.seen.checked.signal.set(None);
    viewer.request(Request::Restart(time));
    viewer.is_to_settle.set(start == Start::Playing && paused);
    keys.unreadable
}

impl SavedPin {
    fn is_valid(&self) -> bool {
        let is_inside = self.point.to_array().iter().all(|at| (0.0..=1.0).contains(at));
        is_inside && is_size(self.view)
    }
}

fn is_size(size: [u32; 2]) -> bool {
    size.iter().all(|side| (1..=LARGEST_VIEW).contains(side))
}

/// An embed has no panel for a trace.
fn restore_pin(viewer: Viewer, saved: Option<SavedPin>, running: &FilePath) {
    viewer.unpin();
    viewer.seen.recording.signal.set(None);
    if let Some(SavedPin { buffer, point, view, pass, thread, step }) = saved.filter(|_| !viewer.app.embedded) {
        viewer.trace_step.set(step);
        let (buffer, step) = (buffer_id(&buffer, running), pass.map(|name| step_id(&name, running)));
        viewer.pin.set(Some(Pin { buffer, point, view, step, thread }));
        viewer.show_tab(Tab::Trace);
    }
}

/// An embed's address can ask for the switches, and name the conditions that start on.
fn restore_conditions(viewer: Viewer, saved: Option<Vec<Condition>>) {
    let asked = switch_value("conditions").filter(|_| viewer.app.embedded);
    let mut conditions = saved.into_iter().flatten().gather::<BTreeSet<_>>();
    for name in asked.iter().flat_map(|list| list.split([',', ' '])).filter(|name| !name.is_empty()) {
        if let Some(condition) = Condition::parse(name) {
            conditions.insert(condition);
        } else {
            let known = Condition::names().collect::<Vec<_>>().join(", ");
            viewer.app.notices.error(format!("There is no condition named {name}. The conditions are: {known}."));
        }
    }
    viewer.offers_conditions.set(!viewer.app.embedded || asked.is_some() || !conditions.is_empty());
    viewer.conditions.set(conditions);
}

struct Keys<'a> {
    view: &'a ViewState,
    unreadable: Vec<String>,
}

impl Keys<'_> {
    fn read<T: DeserializeOwned, U>(&mut self, key: &'static str, accept: impl FnOnce(T) -> Option<U>) -> Option<U> {
        let value = T::deserialize(self.view.get(key)?).ok().and_then(accept);
        self.unreadable.extend(value.is_none().then(|| key.to_owned()));
        value
    }
}

fn fraction(value: f32) -> Option<f32> {
    (0.0..=1.0).contains(&value).then_some(value)
}
