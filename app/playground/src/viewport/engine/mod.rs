//! The one task that owns the GPU. It never starts a frame before the last is done, and sleeps when nothing changes.

mod backdrop;
mod checker;
mod convergence;
mod debugging;
mod drawn;
mod picture;
mod readings;
mod recorder;
mod screen;
mod selection;
mod timeline;
mod tools;

use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;

use futures::StreamExt;
use futures::channel::mpsc::{self, Sender, UnboundedReceiver};
use futures::channel::oneshot;
use futures::future::{OptionFuture, join4, select};
use glam::Vec2;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use passlab_model::compiled::CompiledProject;
use passlab_model::shader::ShaderId;
use passlab_renderer::inspect::Inspector;
use passlab_renderer::{Capture, DrawSettings, Gpu, GpuError, Renderer};
use web_sys::HtmlCanvasElement;

use super::canvas::now;
use super::pace::{self, Throttle};
use crate::viewer::{Reporter, Request, Status, Viewer};
use checker::Checker;
use drawn::DrawnFrame;
use screen::Screen;
use timeline::Timeline;
pub use tools::install_tools;
use tools::tools;

/// After this many losses of the device, each soon after the last, the project is the likely cause.
const MAX_LOSSES: u32 = 3;
/// The times below are in milliseconds.
const LOSS_WINDOW: f64 = 20_000.0;
/// Frames that take longer keep the browser from painting, so the view pauses.
const STALL: f32 = 2500.0;
/// A paused frame that takes less shows that the cause of a stall has gone.
const RECOVERED: f32 = 1000.0;
const ADAPTER_RETRY_DELAY: u32 = 500;
/// How often thumbnails, statistics and GPU times are updated while the view plays.
const REPORT_INTERVAL: f64 = 250.0;
/// How often the passes' buffers are searched for NaN meanwhile.
const SCAN_INTERVAL: f64 = 1000.0;
/// How often the rest of the page is updated. Each change costs the browser a layout and a paint.
const PUBLISH_INTERVAL: f64 = 90.0;

pub async fn run(
    viewer: Viewer,
    reporter: Reporter,
    canvas: HtmlCanvasElement,
    mut requests: UnboundedReceiver<Request>,
) {
    let mut losses = 0;
    loop {
        let (wake_checker, changes) = mpsc::channel(0);
        let mut engine = match Engine::start(viewer, reporter, &canvas, wake_checker).await {
            Ok(engine) => engine,
            Err(reason) => {
                reporter.publish(viewer.seen.status, Status::NoWebGpu(reason));
                return reporter.publish(viewer.seen.busy, false);
            }
        };
        let (started, checker) = (now(), engine.checker.clone());
        // A new device takes up the check that the last one left.
        engine.accept(Request::Check);
        select(pin!(engine.serve(&mut requests)), pin!(checker.run(changes))).await;
        drop(engine);
        losses = if now() - started < LOSS_WINDOW { losses + 1 } else { 1 };
        if losses > 1 {
            checker.give_up();
        }
        drop(checker);
        if losses < MAX_LOSSES {
            viewer.app.notices.info("The graphics device was lost. The viewport has started again.");
            continue;
        }
        reporter.publish(viewer.seen.status, Status::GaveUp);
        while requests.next().await.is_some_and(|request| request != Request::Retry) {
            reporter.publish(viewer.seen.busy, false);
        }
    }
}

/// How much work has to be done again. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    None,
    Probe,
    Present,
    Draw,
}

struct Engine {
    viewer: Viewer,
    reporter: Reporter,
    /// The checker borrows it between frames, so no borrow may last over an `await`.
    renderer: Rc<RefCell<Renderer>>,
    /// It has the pinned version, while there is one.
    baseline: Option<Renderer>,
    checker: Rc<Checker>,
    wake_checker: Sender<()>,
    inspector: Inspector,
    screen: Screen,
    timeline: Timeline,
    pace: Throttle,
    drawn: Option<DrawnFrame>,
    look: Option<convergence::Look>,
    /// How many frames are drawn for each that is shown while history settles.
    settling_batch: u32,
    /// The size of the canvas in device pixels.
    full_size: Vec2,
    settings: DrawSettings,
    left_settings: Option<DrawSettings>,
    inspected: Option<Capture>,
    work: Work,
    /// The instrumented shaders that were last built ahead of a pin.
    rehearsed: Option<ShaderId>,
    /// Requests that need a drawn frame.
    deferred_requests: Vec<Request>,
    lost: bool,
    /// Whether the last frame that played or settled took seconds.
    is_stalling: bool,
    /// Whether no frame of this project has been timed yet.
    is_untimed: bool,
    /// Whether the last frame has already waited for the browser's next animation frame.
    has_animation_frame: bool,
    /// The milliseconds taken by the last frame that played and built no shaders.
    steady_cost: f32,
    last_edit: f64,
    last_report: f64,
    last_scan: f64,
    last_publish: f64,
}

impl Engine {
    async fn start(
        viewer: Viewer,
        reporter: Reporter,
        canvas: &HtmlCanvasElement,
        wake_checker: Sender<()>,
    ) -> Result<Self, String> {
        let mut gpu = request_gpu().await.map_err(|error| match error {
            // The message is dropped, because it is about wgpu's other back ends.
            GpuError::NoAdapter(_) => String::new(),
            other => other.to_string(),
        })?;
        // Firefox drops a bundle's `depthReadOnly`, and then refuses the bundle for lacking it.
        gpu.has_read_only_bundles = !screen::is_firefox();
        let sender = viewer.sender();
        gpu.device.set_device_lost_callback(move |_, _| drop(sender.unbounded_send(Request::DeviceLost)));
        let mut renderer = Renderer::new(&gpu);
        renderer.set_assets(viewer.app.assets.get_untracked());
        let (renderer, screen) = (Rc::new(RefCell::new(renderer)), Screen::new(&gpu, canvas)?);
        Ok(Self {
            viewer,
            reporter,
            checker: Rc::new(Checker::new(viewer, reporter, renderer.clone(), screen.queue())),
            wake_checker,
            renderer,
            baseline: None,
            inspector: Inspector::new(&gpu.device),
            screen,
            timeline: Timeline::starting_at(viewer.seen.time.get_untracked()),
            pace: Throttle::default(),
            drawn: None,
            look: None,
            settling_batch: 1,
            full_size: Vec2::ONE,
            settings: DrawSettings::default(),
            left_settings: None,
            inspected: None,
            work: Work::Draw,
            rehearsed: None,
            deferred_requests: Vec::new(),
            lost: false,
            is_stalling: false,
            is_untimed: true,
            has_animation_frame: false,
            steady_cost: 0.0,
            last_edit: f64::MIN,
            last_report: f64::MIN,
            last_scan: f64::MIN,
            last_publish: f64::MIN,
        })
    }

    /// Returns when the device is lost.
    async fn serve(&mut self, requests: &mut UnboundedReceiver<Request>) {
        while !self.lost {
            if !std::mem::take(&mut self.has_animation_frame) {
                if self.due().is_none() && !self.draw_backdrop().await {
                    let Some(request) = self.idle(requests).await else { return };
                    self.accept(request);
                    continue;
                }
                animation_frame().await;
            }
            while let Ok(request) = requests.try_recv() {
                self.accept(request);
            }
            let now = now();
            if let Some(wait) = pace::wait_for_typing_pause(self.steady_cost, (now - self.last_edit) as f32) {
                TimeoutFuture::new(wait as u32).await;
            } else if let Some(project) = self.due() {
                self.run_frame(project, now).await;
            }
        }
    }

    async fn idle(&mut self, requests: &mut UnboundedReceiver<Request>) -> Option<Request> {
        self.timeline.stop_clock();
        // A request that came during the last frame has already marked the view as busy.
        if let Ok(request) = requests.try_recv() {
            return Some(request);
        }
        self.reporter.publish(self.viewer.seen.busy, false);
        requests.next().await
    }

    fn accept(&mut self, request: Request) {
        let work = match request {
            Request::Draw | Request::Retry => Work::Draw,
            Request::Present => Work::Present,
            Request::Probe => Work::Probe,
            Request::Check => {
                // A full channel already holds a call to wake up.
                _ = self.wake_checker.try_send(());
                Work::None
            }
            Request::Edit => {
                self.last_edit = now();
                Work::None
            }
            Request::Assets => {
                self.renderer.borrow_mut().set_assets(self.viewer.app.assets.get_untracked());
                self.baseline.iter_mut().for_each(|it| it.set_assets(self.viewer.app.assets.get_untracked()));
                Work::Draw
            }
            Request::Step
            | Request::StepBack
            | Request::Settle
            | Request::StopSettling
            | Request::ClearHistory
            | Request::Seek(_)
            | Request::Restart(_) => {
                self.timeline.request(request);
                Work::Draw
            }
            Request::Pick(_)
            | Request::FrameSelection
            | Request::Record
            | Request::FitRange
            | Request::FitRangeIfClipped
            | Request::FitRangeIfBlank
            | Request::FitRangeToPlain
            | Request::SavePng
            | Request::SaveExr => {
                self.deferred_requests.push(request);
                Work::Probe
            }
            Request::DeviceLost => {
                self.lost = true;
                Work::None
            }
        };
        self.work = self.work.max(work);
    }

    /// Returns the project if there is work to do and the canvas is visible.
    fn due(&self) -> Option<Arc<CompiledProject>> {
        let viewer = self.viewer;
        untrack(|| {
            let wanted = self.work > Work::None || viewer.playing.get() || self.timeline.has_steps();
            if wanted && viewer.is_on_screen() && !self.lost { viewer.project() } else { None }
        })
    }

    /// Does what is due, and waits until the GPU has done it too.
    async fn run_frame(&mut self, project: Arc<CompiledProject>, started: f64) {
        let playing = self.viewer.playing.get_untracked();
        let is_steady = Arc::ptr_eq(&project, self.renderer.borrow().project());
        let follows_check = self.checker.begin_frame();
        let moved = self.timeline.tick(playing.then_some(started));
        let asked = std::mem::replace(&mut self.work, Work::None);
        let work = if moved { Work::Draw } else { asked };
        let is_at_rest = !playing && !self.timeline.has_steps();
        let report = work > Work::Probe && (is_at_rest || started - self.last_report >= REPORT_INTERVAL);
        let scan = report && work == Work::Draw && (is_at_rest || started - self.last_scan >= SCAN_INTERVAL);
        let should_publish =
            asked > Work::None || !is_steady || !playing || started - self.last_publish >= PUBLISH_INTERVAL;

        let polling = self.screen.keep_polling();
        if work == Work::Draw && should_publish {
            untrack(|| self.follow_viewer(project));
            self.settle_ahead();
            if let Some(tools) = tools() {
                (tools.trace)(self, is_at_rest).await;
            }
        }
        let (feedback, readings, findings) = untrack(|| {
            let mut feedback = [None, None];
            match work {
                Work::Draw => feedback = self.redraw(report, scan),
                Work::Present => self.present(),
                Work::Probe | Work::None => {}
            }
            if work == Work::Draw && should_publish {
                self.publish_state();
                self.publish_convergence();
                self.last_publish = started;
            }
            let tools = tools().filter(|_| work == Work::Draw && report);
            let findings = tools.map(|tools| (tools.read_findings)(self, is_at_rest));
            (feedback.map(OptionFuture::from), self.take_readings(report), OptionFuture::from(findings))
        });
        self.has_animation_frame = playing && polling.is_none() && pace::rest_after(self.steady_cost).is_none();
        let finished = self.screen.finished(self.has_animation_frame);
        let ([own, baseline], seen) = (feedback, self.viewer.seen);
        let (own, baseline, ..) = join4(own, baseline, readings, findings).await;
        if let Some(Ok(mut measurements)) = own {
            if scan {
                self.reporter.publish(seen.non_finite, measurements.non_finite.take());
                self.last_scan = started;
            }
            self.reporter.publish(seen.measurements, measurements);
        }
        if let Some(Ok(measurements)) = baseline {
            self.reporter.publish(seen.baseline_times, measurements.milliseconds);
        }
        self.run_deferred_requests().await;
        let cost = (finished.await - started) as f32;
        drop(polling);

        self.report_device_errors();
        self.pace_settling(cost);
        if report {
            self.last_report = started;
        }
        // The frame after an edit also waits for its shaders, and a frame may queue behind the check. Neither says
        // anything about the adapter's pace.
        if is_steady && !follows_check && !is_at_rest {
            self.adapt_to_cost(cost, playing).await;
        } else if is_at_rest && work == Work::Draw && cost < RECOVERED && self.is_showing_the_text() {
            self.reporter.publish(seen.stall, None);
        }
    }

    /// A frame without the pipeline, or of the project before this one, says nothing of how slow that pipeline is.
    fn is_showing_the_text(&self) -> bool {
        let viewer = self.viewer;
        untrack(|| {
            let is_drawn = viewer.project().is_some_and(|it| Arc::ptr_eq(&it, self.renderer.borrow().project()));
            is_drawn && !viewer.has_only_errors()
        })
    }

    fn stall(&mut self, cost: f32) {
        let (viewer, seconds) = (self.viewer, cost / 1000.0);
        let times = viewer.seen.measurements.get_untracked().milliseconds;
        let cause = times.iter().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, time)| *time > cost / 2.0);
        let cause = cause.map(|(step, _)| format!(", most of it in {}", untrack(|| viewer.step_label(step))));
        viewer.move_time(Request::StopSettling);
        let why = format!("a frame took {seconds:.1} s{}", cause.unwrap_or_default());
        self.reporter.publish(viewer.seen.stall, Some(why));
    }

    async fn adapt_to_cost(&mut self, cost: f32, playing: bool) {
        // One such frame may be the machine's doing, as when it sleeps, unless the project is new and it is far over.
        let was_slow = std::mem::replace(&mut self.is_stalling, cost > STALL);
        let is_new = std::mem::take(&mut self.is_untimed);
        if (was_slow && self.is_stalling) || (is_new && cost > 3.0 * STALL) {
            return self.stall(cost);
        }
        if !playing {
            return;
        }
        self.steady_cost = cost;
        if self.viewer.resolution.get_untracked().is_none() {
            self.pace.record(cost, self.full_size.element_product());
        }
        if let Some(rest) = pace::rest_after(cost) {
            self.has_animation_frame = false;
            TimeoutFuture::new(rest as u32).await;
        }
    }

    fn report_device_errors(&mut self) {
        let faults = self.viewer.seen.faults;
        let mut errors = self.renderer.borrow().gpu().take_errors();
        errors.retain(|error| !faults.read_untracked().contains(error));
        if !errors.is_empty() {
            self.reporter.replace(faults, [faults.get_untracked(), errors].concat());
            self.accept(Request::Present);
        }
    }
}

/// Chromium offers no adapter while its GPU process starts, as it does after a crash, so a refusal is retried once.
async fn request_gpu() -> Result<Gpu, GpuError> {
    let first = Gpu::new().await;
    if !matches!(first, Err(GpuError::NoAdapter(_))) {
        return first;
    }
    TimeoutFuture::new(ADAPTER_RETRY_DELAY).await;
    Gpu::new().await
}

pub async fn animation_frame() {
    let (sender, frame) = oneshot::channel();
    let _request = gloo::render::request_animation_frame(move |_| sender.send(()).unwrap_or_default());
    frame.await.unwrap_or_default();
}
