//! Runs the check under Unreal's conditions on the engine's renderer, one small draw at a time, between live frames.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use futures::StreamExt;
use futures::channel::mpsc::Receiver;
use glam::Vec2;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use passlab_model::compiled::CompiledProject;
use passlab_protocol::query;
use passlab_renderer::verify::{Frames, Verdict, VerifyError, verify};
use passlab_renderer::{Lender, Renderer};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use super::tools::tools;
use crate::limits::PROBLEMS_SHOWN;
use crate::viewer::check::{Checked, Explained, Report, Subject};
use crate::viewer::{Reporter, Viewer};
use crate::viewport::canvas::{idle_moment, milliseconds_since_input, work_done};

/// In pixels. The height follows the view's shape, within these bounds.
const WIDTH: f32 = 192.0;
const HEIGHTS: (f32, f32) = (48.0, 384.0);
/// History and motion need two.
const FRAME_COUNT: u32 = 2;
const FPS: f64 = 60.0;
/// For how many milliseconds the state must have stayed the same, and the user still.
const SETTLING_TIME: u32 = 600;
/// How often a waiting check looks for its turn, in milliseconds.
const POLL_INTERVAL: u32 = 30;
/// A playing view gets this many frames between two draws of the check. The first of them queues behind the check, so
/// only the second shows the adapter's pace.
const FRAMES_BETWEEN_LOANS: u32 = 2;

pub struct Checker {
    viewer: Viewer,
    reporter: Reporter,
    renderer: Rc<RefCell<Renderer>>,
    /// The browser's own `GPUQueue`.
    queue: JsValue,
    frames_since_loan: Cell<u32>,
    /// The state of the check that has begun to draw.
    under_way: RefCell<Option<Subject>>,
}

impl Checker {
    pub fn new(viewer: Viewer, reporter: Reporter, renderer: Rc<RefCell<Renderer>>, queue: JsValue) -> Self {
        let frames_since_loan = Cell::new(FRAMES_BETWEEN_LOANS);
        Self { viewer, reporter, renderer, queue, frames_since_loan, under_way: RefCell::default() }
    }

    /// Notes that a live frame starts. Returns whether it may have to wait for a draw of the check.
    pub fn begin_frame(&self) -> bool {
        self.frames_since_loan.replace(self.frames_since_loan.get().saturating_add(1)) == 0
    }

    /// Checks each state that is due. `changes` wakes it.
    pub async fn run(&self, mut changes: Receiver<()>) {
        while changes.next().await.is_some() {
            if let Some(tools) = tools() {
                (tools.check_what_is_due)(self).await;
            }
        }
    }

    pub async fn check_what_is_due(&self) {
        while let Some(subject) = untrack(|| self.viewer.due_check()) {
            TimeoutFuture::new(SETTLING_TIME).await;
            let outcome = self.check(&subject).await;
            self.under_way.take();
            if let Some(outcome) = outcome.filter(|_| self.is_due(&subject)) {
                self.reporter.replace(self.viewer.seen.checked, Some(Checked { subject, outcome }));
            }
        }
    }

    /// Ends the check that was drawing when the device was lost, so that it is not tried again by itself.
    pub fn give_up(&self) {
        if let Some(subject) = self.under_way.take() {
            let outcome = Err("the graphics device was lost".to_owned());
            self.reporter.replace(self.viewer.seen.checked, Some(Checked { subject, outcome }));
        }
    }

    fn is_due(&self, subject: &Subject) -> bool {
        untrack(|| self.viewer.due_check()).as_ref() == Some(subject)
    }

    /// Gives `None` if it was cancelled.
    async fn check(&self, subject: &Subject) -> Option<Result<Report, String>> {
        let viewer = self.viewer;
        let mut loans = Loans { checker: self, subject, project: untrack(|| viewer.project())?, refusal: None };
        // The camera and the time are those at which the user came to rest.
        loans.wait_for_turn().await?;
        self.under_way.replace(Some(subject.clone()));
        let frames = untrack(|| Frames {
            size: small_size(viewer.size.get()),
            count: FRAME_COUNT,
            settle: 0,
            fps: FPS,
            time: viewer.seen.time.get(),
            camera: viewer.present_camera(),
        });
        let verdict = verify(&mut loans, &subject.settings, frames).await;
        let Verdict { findings, checked, skipped } = match (verdict, loans.refusal) {
            (_, Some(refusal)) => return Some(Err(format!("the graphics device refused a draw: {refusal}"))),
            (Err(VerifyError::Cancelled), _) => return None,
            (Err(error), _) => return Some(Err(error.to_string())),
            (Ok(verdict), _) => verdict,
        };
        let mut report = Report { findings: Vec::new(), checked, skipped };
        // One question for each finding, so that a compile never waits for more than one.
        for finding in findings.into_iter().take(PROBLEMS_SHOWN) {
            if !self.is_due(subject) {
                return None;
            }
            match viewer.app.compiler.ask(query::Explain { finding: finding.clone() }).await {
                Ok(diagnostic) => report.findings.push(Explained { finding, diagnostic }),
                Err(_) => return Some(Err("the compiler stopped".to_owned())),
            }
        }
        Some(Ok(report))
    }
}

/// The loans of the renderer to one check.
struct Loans<'a> {
    checker: &'a Checker,
    subject: &'a Subject,
    project: Arc<CompiledProject>,
    /// The device's error, after which the check's results mean nothing.
    refusal: Option<String>,
}

impl Loans<'_> {
    /// Gives `None` once the check is out of date.
    async fn wait_for_turn(&self) -> Option<()> {
        loop {
            if self.has_turn()? {
                _ = JsFuture::from(work_done(&self.checker.queue, false)).await;
                _ = JsFuture::from(idle_moment()).await;
                if self.has_turn()? {
                    return Some(());
                }
            }
            TimeoutFuture::new(POLL_INTERVAL).await;
        }
    }

    fn has_turn(&self) -> Option<bool> {
        let Checker { viewer, renderer, frames_since_loan, .. } = self.checker;
        untrack(|| {
            if !self.checker.is_due(self.subject) || !Arc::ptr_eq(&viewer.project()?, &self.project) {
                return None;
            }
            let view_is_served =
                !viewer.seen.busy.get() || (viewer.playing.get() && frames_since_loan.get() >= FRAMES_BETWEEN_LOANS);
            let user_is_still = milliseconds_since_input() >= SETTLING_TIME.into();
            Some(view_is_served && user_is_still && Arc::ptr_eq(renderer.borrow().project(), &self.project))
        })
    }
}

impl Lender for Loans<'_> {
    async fn lend<T>(&mut self, work: impl FnOnce(&mut Renderer) -> T) -> Option<T> {
        self.wait_for_turn().await?;
        // The scope keeps the check's errors apart from those of the live view.
        let (result, error) = {
            let mut renderer = self.checker.renderer.borrow_mut();
            let (scope, before) =
                (renderer.gpu().device.push_error_scope(wgpu::ErrorFilter::Validation), renderer.counters());
            let result = work(&mut renderer);
            if renderer.counters().draw_calls > before.draw_calls {
                self.checker.frames_since_loan.set(0);
            }
            (result, scope.pop())
        };
        self.refusal = error.await.map(|error| error.to_string());
        self.refusal.is_none().then_some(result)
    }
}

fn small_size(view: Vec2) -> [u32; 2] {
    [WIDTH as u32, (WIDTH * view.y / view.x).clamp(HEIGHTS.0, HEIGHTS.1).round() as u32]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_has_the_shape_of_the_view_unless_that_is_a_sliver() {
        let sizes = [(1920.0, 1080.0), (300.0, 400.0), (2000.0, 1.0), (1.0, 2000.0)];
        assert_eq!(sizes.map(|size| small_size(size.into())), [[192, 108], [192, 256], [192, 48], [192, 384]]);
    }
}
