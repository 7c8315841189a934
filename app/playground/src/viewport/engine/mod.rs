//! The one task that owns the GPU. It never starts a frame before the last is done, and sleeps when nothing changes.

mod drawn;
mod readings;
mod screen;
mod timeline;

use std::sync::Arc;

use futures::StreamExt;
use futures::channel::mpsc::UnboundedReceiver;
use futures::channel::oneshot;
use futures::future::OptionFuture;
use glam::Vec2;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use passlab_model::compiled::CompiledProject;
use passlab_model::frame::BuiltIn;
use passlab_renderer::inspect::Inspector;
use passlab_renderer::{Capture, DrawError, DrawSettings, Feedback, Gpu, GpuError, Renderer};
use web_sys::HtmlCanvasElement;

use super::canvas::now;
use super::pace::{self, Pace};
use super::viewer::{Comparison, Request, Status, Tab, Viewer, publish};
use drawn::Drawn;
use screen::Screen;
use timeline::Timeline;

/// After this many losses of the device, each soon after the last, the project is the likely cause.
const MOST_LOSSES: u32 = 3;
/// The times below are in milliseconds.
const SOON: f64 = 20_000.0;
/// How often thumbnails, statistics and GPU times follow a playing view.
const REPORT_INTERVAL: f64 = 250.0;

pub async fn run(viewer: Viewer, canvas: HtmlCanvasElement, mut requests: UnboundedReceiver<Request>) {
    let mut losses = 0;
    loop {
        let mut engine = match Engine::start(viewer, &canvas).await {
            Ok(engine) => engine,
            Err(reason) => {
                viewer.seen.status.set(Status::NoWebGpu(reason));
                return viewer.seen.busy.set(false);
            }
        };
        let started = now();
        engine.serve(&mut requests).await;
        drop(engine);
        losses = if now() - started < SOON { losses + 1 } else { 1 };
        if losses < MOST_LOSSES {
            viewer.app.notices.info("The graphics device was lost. The viewport has started again.");
            continue;
        }
        viewer.seen.status.set(Status::GaveUp);
        while requests.next().await.is_some_and(|request| request != Request::Retry) {
            viewer.seen.busy.set(false);
        }
    }
}

/// How much has to be done again. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    None,
    Probe,
    Present,
    Draw,
}

struct Engine {
    viewer: Viewer,
    renderer: Renderer,
    inspector: Inspector,
    screen: Screen,
    timeline: Timeline,
    pace: Pace,
    drawn: Option<Drawn>,
    work: Work,
    /// Requests that need a drawn frame.
    errands: Vec<Request>,
    lost: bool,
    /// Of the last frame that played and built no shaders.
    steady_cost: f32,
    last_edit: f64,
    last_report: f64,
}

impl Engine {
    async fn start(viewer: Viewer, canvas: &HtmlCanvasElement) -> Result<Self, String> {
        let gpu = Gpu::new().await.map_err(|error| match error {
            // Its text is about wgpu's other back ends.
            GpuError::NoAdapter(_) => String::new(),
            other => other.to_string(),
        })?;
        let sender = viewer.sender();
        gpu.device.set_device_lost_callback(move |_, _| drop(sender.unbounded_send(Request::DeviceLost)));
        let mut renderer = Renderer::new(&gpu);
        renderer.set_assets(viewer.app.assets.get_untracked());
        Ok(Self {
            viewer,
            renderer,
            inspector: Inspector::new(&gpu.device),
            screen: Screen::new(&gpu, canvas)?,
            timeline: Timeline::starting_at(viewer.seen.time.get_untracked()),
            pace: Pace::default(),
            drawn: None,
            work: Work::Draw,
            errands: Vec::new(),
            lost: false,
            steady_cost: 0.0,
            last_edit: f64::MIN,
            last_report: f64::MIN,
        })
    }

    /// Returns when the device is lost.
    async fn serve(&mut self, requests: &mut UnboundedReceiver<Request>) {
        while !self.lost {
            if self.due().is_none() {
                self.timeline.stop_clock();
                publish(self.viewer.seen.busy, false);
                let Some(request) = requests.next().await else { return };
                self.accept(request);
                continue;
            }
            animation_frame().await;
            while let Ok(request) = requests.try_recv() {
                self.accept(request);
            }
            if let Some(wait) = pace::wait_for_typist(self.steady_cost, (now() - self.last_edit) as f32) {
                TimeoutFuture::new(wait as u32).await;
            } else if let Some(project) = self.due() {
                self.turn(project).await;
            }
        }
    }

    fn accept(&mut self, request: Request) {
        let work = match request {
            Request::Draw | Request::Retry => Work::Draw,
            Request::Present => Work::Present,
            Request::Probe => Work::Probe,
            Request::Edit => {
                self.last_edit = now();
                Work::None
            }
            Request::Assets => {
                self.renderer.set_assets(self.viewer.app.assets.get_untracked());
                Work::Draw
            }
            Request::Step | Request::Seek(_) | Request::Restart(_) => {
                self.timeline.request(request);
                Work::Draw
            }
            Request::Pick(_) | Request::FitRange | Request::FitRangeIfClipped | Request::SavePng | Request::SaveExr => {
                self.errands.push(request);
                Work::Probe
            }
            Request::DeviceLost => {
                self.lost = true;
                Work::None
            }
        };
        self.work = self.work.max(work);
    }

    /// The project, if there is something to do and somewhere to show it.
    fn due(&self) -> Option<Arc<CompiledProject>> {
        let viewer = self.viewer;
        untrack(|| {
            let wanted = self.work > Work::None || viewer.playing.get() || self.timeline.has_steps();
            let in_sight = viewer.app.visible.get() && viewer.size.get().min_element() >= 1.0;
            viewer.project().filter(|_| wanted && in_sight && !viewer.held.get() && !self.lost)
        })
    }

    /// Does what is due, and waits until the GPU has done it too.
    async fn turn(&mut self, project: Arc<CompiledProject>) {
        let started = now();
        let playing = self.viewer.playing.get_untracked();
        let is_steady = Arc::ptr_eq(&project, self.renderer.project());
        let moved = self.timeline.tick(playing.then_some(started));
        let work = std::mem::replace(&mut self.work, Work::None).max(if moved { Work::Draw } else { Work::None });
        let report = work > Work::Probe && (!playing || started - self.last_report >= REPORT_INTERVAL);

        let (feedback, readings) = untrack(|| {
            let feedback = if work == Work::Draw { self.redraw(project, report) } else { None };
            if work >= Work::Present {
                self.present();
            }
            (feedback, self.take_readings(report))
        });
        let polling = self.screen.keep_polling();
        if let Some(Ok(measurements)) = OptionFuture::from(feedback).await {
            publish(self.viewer.seen.measurements, measurements);
        }
        self.screen.finished().await;
        let cost = (now() - started) as f32;
        readings.await;
        self.run_errands().await;
        drop(polling);

        self.report_device_errors();
        if report {
            self.last_report = started;
        }
        if playing {
            self.keep_pace(cost, is_steady).await;
        }
    }

    async fn keep_pace(&mut self, cost: f32, is_steady: bool) {
        // The frame after an edit also waits for its shaders, which says nothing about the adapter's pace.
        if !is_steady {
            return;
        }
        self.steady_cost = cost;
        if self.viewer.resolution.get_untracked().is_none() {
            self.pace.record(cost, untrack(|| self.full_size()).element_product());
        }
        if let Some(rest) = pace::rest_after(cost) {
            TimeoutFuture::new(rest as u32).await;
        }
    }

    /// The canvas in the screen's own pixels, as far as the device allows.
    fn full_size(&self) -> Vec2 {
        let size = self.viewer.size.get() * (window().device_pixel_ratio() as f32).min(2.0);
        let limit = self.renderer.gpu().device.limits().max_texture_dimension_2d as f32;
        (size * (limit / size.max_element()).min(1.0)).round().max(Vec2::ONE)
    }

    fn redraw(&mut self, project: Arc<CompiledProject>, measure: bool) -> Option<Feedback> {
        let seen = self.viewer.seen;
        if !Arc::ptr_eq(&project, self.renderer.project()) {
            self.renderer.set_project(project);
            self.inspector.forget_textures();
            publish(seen.faults, Vec::new());
        }
        let scale = self.viewer.resolution.get().unwrap_or(self.pace.scale());
        let size = (self.full_size() * scale).ceil().as_uvec2().into();
        if self.timeline.view.size() != size {
            self.inspector.forget_textures();
        }
        let wipe = self.viewer.comparison() == Some(Comparison::WithoutPipelines);
        self.timeline.arrange(size, self.viewer.present_camera(), wipe);

        self.drawn = self.draw(measure).inspect_err(|error| publish(seen.faults, vec![error.to_string()])).ok();
        publish(seen.status, Status::Running);
        publish(seen.frame, Some(self.timeline.view.frame()));
        publish(seen.time, self.timeline.view.time());
        publish(seen.scale, scale);
        publish(seen.shown, self.drawn.as_ref().and_then(Drawn::shown));
        let frame = &mut self.drawn.as_mut()?.frame;
        if **seen.plan.read() != frame.plan {
            seen.plan.set(Arc::new(frame.plan.clone()));
        }
        frame.feedback.take()
    }

    fn draw(&mut self, measure: bool) -> Result<Drawn, DrawError> {
        let viewer = self.viewer;
        let inspected = viewer.inspection.get().map(|inspection| inspection.capture);
        let listed = if viewer.tab.get() == Tab::Buffers { viewer.buffers() } else { Vec::new() };
        let mut captures: Vec<Capture> = listed.into_iter().map(|buffer| Capture { buffer, after: None }).collect();
        let depth =
            inspected.as_ref().filter(|capture| capture.buffer == BuiltIn::Velocity.into()).map(|_| drawn::DEPTH);
        for capture in inspected.iter().cloned().chain(depth) {
            if !captures.contains(&capture) {
                captures.push(capture);
            }
        }
        let tuning = viewer.tuning();
        let mut settings = DrawSettings {
            pipeline: viewer.app.pipeline.get(),
            weight: tuning.weight,
            overrides: viewer.with_pipeline(|it| tuning.overrides(&it.description.parameters)).unwrap_or_default(),
            passes_off: viewer.passes_off.get(),
            captures,
            measure,
            ..DrawSettings::default()
        };
        let frame = self.renderer.draw(&mut self.timeline.view, &settings)?;
        (settings.pipelines_off, settings.measure) = (true, false);
        let without = self.timeline.without.as_mut().map(|view| self.renderer.draw(view, &settings)).transpose()?;
        let watched_channels = drawn::watched_channels(self.renderer.project());
        Ok(Drawn { frame, without, captures: settings.captures, inspected, watched_channels })
    }

    fn present(&mut self) {
        let Some(drawn) = &self.drawn else { return };
        // The browser stretches a plain picture. A buffer's texels and arrows need the screen's own pixels.
        let size =
            if drawn.inspected.is_some() { self.full_size().as_uvec2().into() } else { drawn.frame.picture.size() };
        let layers = drawn.layers(self.viewer, size);
        self.screen.show(size, |target| self.inspector.present(target, &layers));
    }

    fn report_device_errors(&self) {
        let faults = self.viewer.seen.faults;
        let mut errors = self.renderer.gpu().take_errors();
        errors.retain(|error| !faults.read_untracked().contains(error));
        if !errors.is_empty() {
            faults.write().extend(errors);
        }
    }
}

async fn animation_frame() {
    let (sender, frame) = oneshot::channel();
    let _request = gloo::render::request_animation_frame(move |_| sender.send(()).unwrap_or_default());
    frame.await.unwrap_or_default();
}
