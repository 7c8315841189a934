//! The state that the viewport and the panels share.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use futures::channel::mpsc::UnboundedSender;
use futures::lock::Mutex;
use glam::Vec2;
use leptos::prelude::*;
use passlab_model::Word;
use passlab_model::compiled::{CompiledPipeline, CompiledProject};
use passlab_model::frame::BuiltIn;
use passlab_model::scene::Camera;
use passlab_model::source::{FilePath, stem};
use passlab_renderer::Measurements;
use passlab_renderer::inspect::{Look, Statistics, Texel};
use passlab_renderer::plan::{BufferId, Plan, StepId};

use super::inspection::{Inspection, Shown, Style};
use super::orbit::Viewpoint;
use super::tuning::Tuning;
use crate::state::App;

#[derive(Clone, Copy)]
pub struct Viewer {
    pub app: App,
    pub playing: RwSignal<bool>,
    /// Nothing is drawn until the user presses Play.
    pub held: RwSignal<bool>,
    /// In place of the scene's, once the user has moved it.
    pub camera: RwSignal<Option<Viewpoint>>,
    /// By the pipeline's path.
    pub tunings: RwSignal<BTreeMap<FilePath, Tuning>>,
    pub passes_off: RwSignal<BTreeSet<StepId>>,
    pub inspection: RwSignal<Option<Inspection>>,
    /// Whether the left part of the view is drawn without pipelines.
    pub wipe: RwSignal<bool>,
    /// Where a comparison is divided, from 0 at the left to 1 at the right.
    pub divider: RwSignal<f32>,
    /// A fraction of the full resolution, or none to let the pace decide.
    pub resolution: RwSignal<Option<f32>>,
    pub tab: RwSignal<Tab>,
    /// The name of the object in the Scene panel.
    pub selected: RwSignal<Option<String>>,
    /// The point whose texel is read, in viewport UV.
    pub pointer: RwSignal<Option<Vec2>>,
    /// Of the canvas, in CSS pixels.
    pub size: RwSignal<Vec2>,
    pub seen: Seen,
    /// Changes from the panels that are not yet written and compiled.
    pub edits_under_way: RwSignal<u32>,
    /// Fires when one of them changed nothing, so that its input shows the source's value again.
    pub edit_refused: Trigger,
    /// Held by the one of them whose turn it is.
    pub(super) editing: StoredValue<Arc<Mutex<()>>>,
    requests: StoredValue<UnboundedSender<Request>>,
}

/// What the engine reports.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub status: RwSignal<Status>,
    /// Whether it has work left.
    pub busy: RwSignal<bool>,
    /// The number of the frame on the canvas, once there is one. It and `time` lag a little while the view plays.
    pub frame: RwSignal<Option<u32>>,
    pub time: RwSignal<f64>,
    /// The fraction of the full resolution in use.
    pub scale: RwSignal<f32>,
    pub plan: RwSignal<Arc<Plan>>,
    pub measurements: RwSignal<Measurements>,
    /// What went wrong in the last draw, or on the device since the last edit.
    pub faults: RwSignal<Vec<String>>,
    /// Absent if nothing is inspected, or the buffer does not exist at the chosen moment.
    pub shown: RwSignal<Option<Shown>>,
    pub reading: RwSignal<Option<Reading>>,
    pub statistics: RwSignal<Option<Statistics>>,
    /// RGBA bytes, of [`THUMBNAIL_SIZE`].
    pub thumbnails: RwSignal<BTreeMap<BufferId, Vec<u8>>>,
}

pub const THUMBNAIL_SIZE: [u32; 2] = [192, 108];

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Starting,
    Running,
    /// With the browser's reason, if it gave one.
    NoWebGpu(String),
    /// The device was lost again and again.
    GaveUp,
}

#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub position: [u32; 2],
    pub texel: Texel,
    /// The same texel on the other side of a comparison.
    pub compared: Option<Texel>,
}

/// What the left part of the view shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    WithoutPipelines,
    CameraOnly,
}

impl Comparison {
    /// Of the left side, then of the right.
    pub fn labels(self) -> [&'static str; 2] {
        match self {
            Self::WithoutPipelines => ["Without", "With"],
            Self::CameraOnly => ["Camera only", "True vectors"],
        }
    }
}

passlab_model::words! {
    pub enum Tab {
        Details = "Details", "Uniforms, and the keys of buffers and passes";
        Frame = "Frame", "The passes that ran, and the buffers between them";
        Buffers = "Buffers", "Every buffer, live";
        Scene = "Scene", "Objects, view settings and activations";
        Wgsl = "WGSL", "The generated shaders";
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    /// Something that the frame depends on has changed.
    Draw,
    /// Only the way that it is shown has.
    Present,
    /// Only the pointer has moved.
    Probe,
    /// The project's text has changed. A `Draw` follows once it is compiled.
    Edit,
    /// The project's models or images have changed.
    Assets,
    Step,
    Seek(f64),
    /// Drops all history, and starts again at this time.
    Restart(f64),
    /// Selects the object at this viewport UV.
    Pick(Vec2),
    FitRange,
    /// The same, but only if the present range hides values.
    FitRangeIfClipped,
    SavePng,
    SaveExr,
    DeviceLost,
    Retry,
}

impl Viewer {
    pub(super) fn new(app: App, requests: UnboundedSender<Request>) -> Self {
        Self {
            app,
            playing: RwSignal::new(false),
            held: RwSignal::new(false),
            camera: RwSignal::default(),
            tunings: RwSignal::default(),
            passes_off: RwSignal::default(),
            inspection: RwSignal::default(),
            wipe: RwSignal::new(false),
            divider: RwSignal::new(0.5),
            resolution: RwSignal::default(),
            tab: RwSignal::new(Tab::Details),
            selected: RwSignal::default(),
            pointer: RwSignal::default(),
            size: RwSignal::default(),
            seen: Seen::default(),
            edits_under_way: RwSignal::new(0),
            edit_refused: Trigger::new(),
            editing: StoredValue::default(),
            requests: StoredValue::new(requests),
        }
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn request(self, request: Request) {
        // With no WebGPU there is no engine to hear it.
        if self.requests.read_value().unbounded_send(request).is_ok() {
            publish(self.seen.busy, true);
        }
    }

    pub(super) fn sender(self) -> UnboundedSender<Request> {
        self.requests.get_value()
    }

    pub fn project(self) -> Option<Arc<CompiledProject>> {
        self.app.compiled.get()
    }

    /// Reads the pipeline that runs, if it has ever compiled.
    pub fn with_pipeline<T>(self, read: impl FnOnce(&CompiledPipeline) -> T) -> Option<T> {
        let path = self.app.pipeline.get()?;
        self.project()?.pipeline(&path).map(read)
    }

    /// Of the pipeline that runs.
    pub fn tuning(self) -> Tuning {
        self.app.pipeline.get().and_then(|path| self.tunings.read().get(&path).cloned()).unwrap_or_default()
    }

    pub fn tune(self, change: impl FnOnce(&mut Tuning)) {
        if let Some(path) = self.app.pipeline.get_untracked() {
            self.tunings.update(|tunings| change(tunings.entry(path).or_default()));
            self.app.save();
        }
    }

    pub fn play(self, playing: bool) {
        publish(self.playing, playing);
        if playing {
            publish(self.held, false);
        }
    }

    pub fn step(self) {
        self.play(false);
        self.request(Request::Step);
    }

    /// Where it is at time 0.
    pub fn present_camera(self) -> Option<Camera> {
        let camera = self.project()?.scene.camera;
        Some(self.camera.get().map_or(camera, |viewpoint| viewpoint.place(camera)))
    }

    pub fn move_camera(self, change: impl FnOnce(Camera) -> Camera) {
        self.camera.set(untrack(|| self.present_camera()).map(change).map(Viewpoint::of));
    }

    /// Looking at the same buffer at another moment keeps the way that it is shown; any buffer keeps the zoom.
    pub fn inspect(self, buffer: BufferId, after: Option<StepId>) {
        let style = self.inspection.get_untracked().map_or_else(Style::default, |before| {
            if before.capture.buffer == buffer {
                before.style
            } else {
                Style { lens: before.style.lens, ..Style::default() }
            }
        });
        self.inspection.set(Some(Inspection { style, ..Inspection::of(buffer, after) }));
    }

    pub fn inspected_buffer(self) -> Option<BufferId> {
        self.inspection.read().as_ref().map(|inspection| inspection.capture.buffer.clone())
    }

    pub fn style(self) -> Style {
        self.inspection.read().as_ref().map(|inspection| inspection.style).unwrap_or_default()
    }

    pub fn restyle(self, change: impl FnOnce(&mut Style)) {
        if let Some(inspection) = self.inspection.write().as_mut() {
            change(&mut inspection.style);
        }
    }

    pub fn look(self) -> Option<Look> {
        self.seen.shown.get().map(|shown| self.style().look(shown.kind, shown.channels))
    }

    /// A declared buffer does not exist without its pipeline, so it has nothing to be compared with.
    pub fn can_wipe(self) -> bool {
        matches!(self.inspected_buffer(), None | Some(BufferId::BuiltIn(_)))
    }

    pub fn comparison(self) -> Option<Comparison> {
        let style = self.style();
        if style.camera_only && !style.raw && self.inspected_buffer() == Some(BuiltIn::Velocity.into()) {
            return Some(Comparison::CameraOnly);
        }
        (self.wipe.get() && self.can_wipe()).then_some(Comparison::WithoutPipelines)
    }

    /// The declared buffers of the pipelines that run, then the built-in ones.
    pub fn buffers(self) -> Vec<BufferId> {
        let plan = self.seen.plan.read();
        let declared =
            plan.buffers.iter().map(|buffer| &buffer.id).filter(|id| matches!(id, BufferId::Declared { .. }));
        declared.cloned().chain(BuiltIn::ALL.iter().copied().map(BufferId::from)).collect()
    }

    /// A buffer of another pipeline than the one being edited carries that pipeline's name.
    pub fn buffer_label(self, buffer: &BufferId) -> String {
        match buffer {
            BufferId::Declared { pipeline, name } if self.app.pipeline.get().as_ref() != Some(pipeline) => {
                format!("{}.{name}", stem(pipeline))
            }
            _ => buffer.name().to_owned(),
        }
    }

    pub fn step_label(self, step: &StepId) -> String {
        match step {
            StepId::Pass { pipeline, name } if self.app.pipeline.get().as_ref() == Some(pipeline) => name.clone(),
            _ => step.to_string(),
        }
    }
}

/// Sets a signal, but wakes its readers only if that changes it.
pub fn publish<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}
