//! What the Trace panel calls. `www/src/trace/host.ts` declares the same methods.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::late_class::late_class;
use crate::viewer::{Request, Viewer};

pub struct Host {
    viewer: Viewer,
}

impl Host {
    pub(super) fn new(viewer: Viewer) -> Self {
        Self { viewer }
    }
}

late_class!(TraceHost(Host) {
    choose: choose(row: usize);
    chooseThread: choose_thread(x: u32, y: u32, z: u32);
    unpin: unpin();
    wantedStep: wanted_step() -> Option<u32>;
    reportStep: report_step(step: u32);
    open: open(path: &str);
    clearHistory: clear_history();
    fail: fail(cause: &str);
});

impl Host {
    /// Traces the step in this row of the pixel's history, or shows the buffer after one that has no code.
    fn choose(&self, row: usize) {
        let viewer = self.viewer;
        untrack(|| {
            let (step, buffer) = (viewer.seen.pixel_history.read().get(row)?.step.clone(), viewer.pin.get()?.buffer);
            let has_code = viewer.has_code(&step);
            if !has_code || viewer.inspection.read().is_some() {
                viewer.inspect(buffer, Some(step.clone()));
            }
            has_code.then(|| viewer.trace_in(step))
        });
    }

    fn choose_thread(&self, x: u32, y: u32, z: u32) {
        self.viewer.trace_thread([x, y, z]);
    }

    fn unpin(&self) {
        self.viewer.unpin();
    }

    /// The step that a link asks for, or that was reported since the pin last went to another pass.
    fn wanted_step(&self) -> Option<u32> {
        self.viewer.trace_step.get_untracked()
    }

    fn report_step(&self, step: u32) {
        self.viewer.report_trace_step(step);
    }

    /// Shows a file in the editor, which does not take the focus.
    fn open(&self, path: &str) {
        let app = self.viewer.app;
        if app.documents.contents().text(path).is_some() {
            app.workspace.open_file(&path.into());
        }
    }

    fn clear_history(&self) {
        self.viewer.forget_trace_step();
        self.viewer.request(Request::ClearHistory);
    }

    fn fail(&self, cause: &str) {
        self.viewer.app.notices.error(format!("The debugger could not be loaded: {cause}."));
    }
}
