//! What the Trace panel calls. `www/src/trace/host.ts` declares the same methods.

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::viewer::{Request, Viewer};

#[wasm_bindgen(js_name = TraceHost)]
pub struct Host {
    viewer: Viewer,
}

impl Host {
    pub(super) fn new(viewer: Viewer) -> Self {
        Self { viewer }
    }
}

#[wasm_bindgen(js_class = TraceHost)]
impl Host {
    /// Traces the step in this row of the pixel's history, or shows the buffer after one that has no code.
    pub fn choose(&self, row: usize) {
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

    #[wasm_bindgen(js_name = chooseThread)]
    pub fn choose_thread(&self, x: u32, y: u32, z: u32) {
        self.viewer.trace_thread([x, y, z]);
    }

    pub fn unpin(&self) {
        self.viewer.unpin();
    }

    /// The step that a link asks for, or that was reported since the pin last went to another pass.
    #[wasm_bindgen(js_name = wantedStep)]
    pub fn wanted_step(&self) -> Option<u32> {
        self.viewer.trace_step.get_untracked()
    }

    #[wasm_bindgen(js_name = reportStep)]
    pub fn report_step(&self, step: u32) {
        self.viewer.report_trace_step(step);
    }

    /// Shows a file in the editor, which does not take the focus.
    pub fn open(&self, path: &str) {
        let app = self.viewer.app;
        if app.documents.contents().text(path).is_some() {
            app.workspace.open_file(&path.into());
        }
    }

    #[wasm_bindgen(js_name = clearHistory)]
    pub fn clear_history(&self) {
        self.viewer.forget_trace_step();
        self.viewer.request(Request::ClearHistory);
    }

    pub fn fail(&self, cause: &str) {
        self.viewer.app.notices.error(format!("The debugger could not be loaded: {cause}."));
    }
}
