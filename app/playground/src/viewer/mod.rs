//! The owner of how the project is looked at: what the viewport and the panels share.

pub mod baseline;
pub mod check;
mod conditions;
mod follow;
pub mod framing;
pub mod inspection;
mod lens;
pub mod orbit;
pub mod pin;
mod saved;
mod setting;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use futures::channel::mpsc::{self, UnboundedReceiver, UnboundedSender};
use glam::Vec2;
use leptos::prelude::*;
use passlab_model::Word;
use passlab_model::compiled::{CompiledPipeline, CompiledProject};
use passlab_model::frame::BuiltIn;
use passlab_model::scene::{Camera, Condition};
use passlab_model::source::stem;
use passlab_renderer::difference::Figures;
use passlab_renderer::inspect::{ColorMapping, Statistics, Texel};
use passlab_renderer::plan::{BufferId, Plan, StepId};
use passlab_renderer::{DrawSettings, Measurements, NonFinite};
use wasm_bindgen::closure::Closure;

use baseline::{Baseline, CompareMode};
pub use conditions::condition_label;
use inspection::{Inspection, Shown, Style};
pub use lens::Lens;
use orbit::Viewpoint;
use pin::{Pin, Recording, Written};
pub use saved::LATEST_TIME;
pub use setting::Reporter;
use setting::Setting;

use crate::bridge;
use crate::documents::Tuning;
use crate::state::App;

#[derive(Clone, Copy)]
pub struct Viewer {
    pub app: App,
    pub playing: Setting<bool>,
    /// Nothing is drawn until the user asks for it.
    pub held: Setting<bool>,
    /// The project was opened paused, and has yet to be settled.
    is_to_settle: RwSignal<bool>,
    /// In place of the scene's, once the user has moved it.
    pub camera: Setting<Option<Viewpoint>>,
    pub bookmarks: Setting<BTreeMap<u8, Viewpoint>>,
    pub shape: Setting<Option<framing::Shape>>,
    /// The last change that the user made to the camera, which a step can repeat.
    camera_move: StoredValue<Option<CameraMove>>,
    pub passes_off: Setting<BTreeSet<StepId>>,
    /// Those that are switched on by hand, beside the scene's own.
    pub conditions: Setting<BTreeSet<Condition>>,
    /// Whether their switches are shown. An embed has to ask for them.
    pub offers_conditions: Setting<bool>,
    pub inspection: Setting<Option<Inspection>>,
    /// Whether the left part of the view is drawn without pipelines.
    pub wipe: Setting<bool>,
    /// Where a comparison is divided, from 0 at the left to 1 at the right.
    pub divider: Setting<f32>,
    pub baseline: Setting<Option<Baseline>>,
    compare_mode: Setting<CompareMode>,
    /// Whether a flicker is at the pinned version.
    pub shows_baseline: Setting<bool>,
    pub pin: Setting<Option<Pin>>,
    /// The step that a click would trace, from when one is likely. Its shader is then built ahead of the click.
    pub likely_pin: Setting<Option<StepId>>,
    /// The index of the trace's step that the user is at.
    pub trace_step: Setting<Option<u32>>,
    /// A fraction of the full resolution, or none to let the pace decide.
    pub resolution: Setting<Option<f32>>,
    pub tab: Setting<Tab>,
    /// The name of the object or the light in the Scene panel.
    pub selected: Setting<Option<String>>,
    /// The name of an object that is to be selected and framed as soon as it is drawn.
    pub arriving: StoredValue<Option<String>>,
    /// The point whose texel is read, in viewport UV.
    pub pointer: Setting<Option<Vec2>>,
    /// Of the canvas, in CSS pixels.
    pub size: Setting<Vec2>,
    /// The page takes the wheel and the keyboard. An embed does not until it is clicked.
    pub engaged: Setting<bool>,
    /// False while the tab is hidden or the embed is scrolled out of sight.
    pub visible: Setting<bool>,
    pub seen: Seen,
    schedule: check::Schedule,
    requests: StoredValue<UnboundedSender<Request>>,
    /// The engine's end of the requests, until there is a canvas to start it on.
    inbox: StoredValue<Option<UnboundedReceiver<Request>>>,
}

type CameraMove = Arc<dyn Fn(Camera) -> Camera + Send + Sync>;

/// What the engine reports.
#[derive(Clone, Copy, Default)]
pub struct Seen {
    pub status: Setting<Status>,
    /// Whether it has work left.
    pub busy: Setting<bool>,
    /// The number of the frame on the canvas, once there is one. It and `time` lag a little while the view plays.
    pub frame: Setting<Option<u32>>,
    pub time: Setting<f64>,
    /// The fraction of the full resolution in use.
    pub scale: Setting<f32>,
    pub plan: Setting<Arc<Plan>>,
    pub measurements: Setting<Measurements>,
    /// The GPU time of each step of the pinned version.
    pub baseline_times: Setting<Vec<(StepId, f32)>>,
    /// Between the two versions, in a paused frame.
    pub difference: Setting<Option<Figures>>,
    pub non_finite: Setting<Option<NonFinite>>,
    /// The corners of the selected object's box on the picture, in its UV.
    pub selection: Setting<Option<[Vec2; 2]>>,
    /// Why the view has paused by itself, as a clause.
    pub stall: Setting<Option<String>>,
    pub convergence: Setting<Convergence>,
    pub recording: Setting<Option<Arc<Recording>>>,
    pub pixel_history: Setting<Vec<Written>>,
    /// What went wrong in the last draw, or on the device since the last edit.
    pub faults: Setting<Vec<String>>,
    /// Absent if nothing is inspected, or the buffer does not exist at the chosen moment.
    pub shown: Setting<Option<Shown>>,
    pub reading: Setting<Option<Reading>>,
    pub statistics: Setting<Option<Statistics>>,
    /// RGBA bytes, of [`THUMBNAIL_SIZE`].
    pub thumbnails: Setting<BTreeMap<BufferId, Vec<u8>>>,
    /// The last check under Unreal's conditions, which may be of an earlier state.
    pub checked: Setting<Option<check::Checked>>,
}

pub const THUMBNAIL_SIZE: [u32; 2] = [192, 108];

/// Whether the history of a paused picture has had time to catch up with the last change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Convergence {
    #[default]
    Settled,
    Behind,
    Settling,
}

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
    /// The left has no condition, and the right only this one.
    Under(Condition),
    Versions,
}

impl Comparison {
    /// Of the left side, then of the right.
    pub fn labels(self) -> [&'static str; 2] {
        match self {
            Self::WithoutPipelines => ["Without", "With"],
            Self::CameraOnly => ["Camera only", "True vectors"],
            Self::Under(condition) => ["Plain", condition_label(condition)],
            Self::Versions => ["Pinned", "Now"],
        }
    }
}

passlab_model::words! {
    #[derive(Default)]
    pub enum Tab {
        #[default]
        Details = "Details", "Uniforms, and the keys of buffers and passes";
        Frame = "Frame", "The passes that ran, and the buffers between them";
        Buffers = "Buffers", "Every buffer, live";
        Trace = "Trace", "Every value of one pixel, line by line";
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
    /// A check under Unreal's conditions is due.
    Check,
    Step,
    StepBack,
    /// Lets history converge, and ends at the present time.
    Settle,
    StopSettling,
    /// Drops all history, and leaves time where it is.
    ClearHistory,
    Seek(f64),
    /// Drops all history, and starts again at this time.
    Restart(f64),
    /// Selects the object at this viewport UV.
    Pick(Vec2),
    /// Moves the camera so that the selection, or else the whole scene, fills the view.
    FrameSelection,
    /// Opens the dialog that saves a still or a clip.
    Record,
    FitRange,
    /// The same, but only if the present range hides values.
    FitRangeIfClipped,
    /// The same, but only if the present range shows next to nothing.
    FitRangeIfBlank,
    /// Fits it to the plain side of a comparison, if that would be one flat colour.
    FitRangeToPlain,
    SavePng,
    SaveExr,
    DeviceLost,
    Retry,
}

impl Viewer {
    /// Call it once, above the viewport and the panels.
    pub fn provide(app: App) -> Self {
        let (sender, receiver) = mpsc::unbounded();
        let viewer = Self {
            app,
            playing: Setting::default(),
            held: Setting::default(),
            is_to_settle: RwSignal::default(),
            camera: Setting::default(),
            bookmarks: Setting::default(),
            shape: Setting::default(),
            camera_move: StoredValue::default(),
            passes_off: Setting::default(),
            conditions: Setting::default(),
            offers_conditions: Setting::default(),
            inspection: Setting::default(),
            wipe: Setting::default(),
            divider: Setting::default(),
            baseline: Setting::default(),
            compare_mode: Setting::default(),
            shows_baseline: Setting::default(),
            pin: Setting::default(),
            likely_pin: Setting::default(),
            trace_step: Setting::default(),
            resolution: Setting::default(),
            tab: Setting::default(),
            selected: Setting::default(),
            arriving: StoredValue::default(),
            pointer: Setting::default(),
            size: Setting::default(),
            engaged: Setting::default(),
            visible: Setting::default(),
            seen: Seen::default(),
            schedule: check::Schedule::new(app.embedded),
            requests: StoredValue::new(sender),
            inbox: StoredValue::new(Some(receiver)),
        };
        viewer.engage(!app.embedded);
        viewer.offers_conditions.set(!app.embedded);
        viewer.visible.set(true);
        bridge::watch_visibility(
            Closure::<dyn Fn(bool)>::new(move |visible| viewer.visible.set(visible)).into_js_value(),
        );
        provide_context(viewer);
        follow::start(viewer);
        viewer
    }

    /// The engine's ends of the viewer. Only the first call gets them.
    pub fn connect(self) -> Option<(UnboundedReceiver<Request>, Reporter)> {
        Some((self.inbox.write_value().take()?, Reporter(())))
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn request(self, request: Request) {
        // With no WebGPU there is no engine to hear it.
        if self.requests.read_value().unbounded_send(request).is_ok() {
            self.seen.busy.set(true);
        }
    }

    pub fn sender(self) -> UnboundedSender<Request> {
        self.requests.get_value()
    }

    pub fn project(self) -> Option<Arc<CompiledProject>> {
        self.app.compiler.project()
    }

    /// Reads the pipeline that runs, if it has ever compiled.
    pub fn with_pipeline<T>(self, read: impl FnOnce(&CompiledPipeline) -> T) -> Option<T> {
        let path = self.app.workspace.pipeline()?;
        self.project()?.pipeline(&path).map(read)
    }

    /// Of the pipeline that runs.
    pub fn tuning(self) -> Tuning {
        let tunings = self.app.documents.tunings();
        self.app.workspace.pipeline().and_then(|path| tunings.get(&path).cloned()).unwrap_or_default()
    }

    /// What runs, and with which values.
    pub fn draw_settings(self) -> DrawSettings {
        let tuning = self.tuning();
        DrawSettings {
            pipeline: self.app.workspace.pipeline(),
            weight: tuning.weight,
            overrides: self.with_pipeline(|it| tuning.overrides(&it.description.parameters)).unwrap_or_default(),
            passes_off: self.passes_off.get(),
            ..DrawSettings::default()
        }
    }

    /// Whether the canvas can be seen, and may be drawn on.
    pub fn is_on_screen(self) -> bool {
        self.visible.get() && self.size.get().min_element() >= 1.0 && !self.held.get()
    }

    pub fn engage(self, engaged: bool) {
        self.engaged.set(engaged);
    }

    pub fn resize(self, size: Vec2) {
        self.size.set(size);
    }

    pub fn point_at(self, point: Option<Vec2>) {
        self.pointer.set(point);
    }

    pub fn show_tab(self, tab: Tab) {
        self.tab.set(tab);
    }

    pub fn select(self, object: Option<String>) {
        self.selected.set(object);
    }

    pub fn choose_resolution(self, scale: Option<f32>) {
        self.resolution.set(scale);
    }

    pub fn toggle_wipe(self) {
        self.wipe.set(!untrack(|| self.is_wiping()));
        self.restyle(|style| style.condition = None);
    }

    pub fn is_wiping(self) -> bool {
        self.wipe.get() && self.can_wipe() && self.style().condition.is_none()
    }

    pub fn move_divider(self, place: f32) {
        self.divider.set(place.clamp(0.0, 1.0));
    }

    pub fn switch_pass(self, pass: StepId, on: bool) {
        let mut off = self.passes_off.signal.write();
        _ = if on { off.remove(&pass) } else { off.insert(pass) };
    }

    /// The scene's own camera stays the scene's.
    pub fn place_camera(self, camera: Option<Camera>) {
        if camera != untrack(|| self.present_camera()) {
            self.camera.set(camera.map(Viewpoint::of));
        }
    }

    pub fn reset_camera(self) {
        self.camera.set(None);
    }

    /// Ends an inspection.
    pub fn show_picture(self) {
        self.inspection.set(None);
    }

    pub fn play(self, playing: bool) {
        self.playing.set(playing);
        if playing {
            self.held.set(false);
            self.seen.stall.set(None);
        }
    }

    /// Pauses first. A view that is held draws the frame.
    pub fn move_time(self, request: Request) {
        self.play(false);
        self.held.set(false);
        self.request(request);
    }

    /// Moving the camera while paused is a cut, so this is how a paused frame gets the camera's motion.
    pub fn step_with_camera(self) {
        match self.camera_move.get_value() {
            Some(change) => {
                self.apply_camera_move(change);
                self.move_time(Request::Step);
            }
            None => self.app.notices.info("Move the camera first. A step then repeats the last part of that move."),
        }
    }

    /// Where it is at time 0.
    pub fn present_camera(self) -> Option<Camera> {
        let camera = self.project().or_else(|| self.app.compiler.backdrop())?.scene.camera;
        Some(self.camera.get().map_or(camera, |viewpoint| viewpoint.place(camera)))
    }

    pub fn move_camera(self, change: impl Fn(Camera) -> Camera + Send + Sync + 'static) {
        self.apply_camera_move(Arc::new(change));
    }

    fn apply_camera_move(self, change: CameraMove) {
        self.camera.set(untrack(|| self.present_camera()).map(&*change).map(Viewpoint::of));
        self.camera_move.set_value(Some(change));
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
        if style.range.is_none() && buffer != BufferId::WATCH {
            self.request(Request::FitRangeIfBlank);
        }
        self.inspection.set(Some(Inspection { style, ..Inspection::of(buffer, after) }));
    }

    pub fn inspected_buffer(self) -> Option<BufferId> {
        self.inspection.read().as_ref().map(|inspection| inspection.capture.buffer.clone())
    }

    pub fn style(self) -> Style {
        self.inspection.read().as_ref().map(|inspection| inspection.style).unwrap_or_default()
    }

    pub fn restyle(self, change: impl FnOnce(&mut Style)) {
        if let Some(inspection) = self.inspection.signal.write().as_mut() {
            change(&mut inspection.style);
        }
    }

    pub fn color_mapping(self) -> Option<ColorMapping> {
        self.seen.shown.get().map(|shown| self.style().color_mapping(shown.kind, shown.channels))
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
        let has_versions = self.baseline.read().is_some() && self.inspected_buffer() != Some(BufferId::WATCH);
        let wipe = self.is_wiping().then_some(Comparison::WithoutPipelines);
        style.condition.map(Comparison::Under).or(wipe).or(has_versions.then_some(Comparison::Versions))
    }

    /// The declared buffers of the pipelines that run, then the built-in ones.
    pub fn buffers(self) -> Vec<BufferId> {
        let plan = self.seen.plan.read();
        let declared =
            plan.buffers.iter().map(|buffer| &buffer.id).filter(|id| matches!(id, BufferId::Declared { .. }));
        declared.cloned().chain(BuiltIn::ALL.iter().copied().map(BufferId::from)).collect()
    }

    /// The same, and after each that has history, its content in the last frame.
    pub fn viewable_buffers(self) -> Vec<BufferId> {
        let plan = self.seen.plan.read();
        let has_history = |id: &BufferId| plan.buffers.iter().any(|buffer| buffer.id == *id && buffer.history);
        let with_previous = |id: BufferId| [Some(id.clone()), id.previous().filter(|_| has_history(&id))];
        self.buffers().into_iter().flat_map(with_previous).flatten().collect()
    }

    /// A buffer of another pipeline than the one being edited carries that pipeline's name.
    pub fn buffer_label(self, buffer: &BufferId) -> String {
        match buffer {
            BufferId::Declared { pipeline, name } if self.app.workspace.pipeline().as_ref() != Some(pipeline) => {
                format!("{}.{name}", stem(pipeline))
            }
            BufferId::Previous { .. } => self.buffer_label(&buffer.present()) + ".Previous",
            _ => buffer.name().to_owned(),
        }
    }

    pub fn step_label(self, step: &StepId) -> String {
        match step {
            StepId::Pass { pipeline, name } if self.app.workspace.pipeline().as_ref() == Some(pipeline) => name.clone(),
            _ => step.to_string(),
        }
    }
}
