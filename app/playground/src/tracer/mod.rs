//! The tie between the pinned pixel and the Trace panel. That is in `www/src/trace`, and is downloaded once a pin is likely.

mod host;
mod record;

use std::sync::Arc;

use leptos::prelude::*;
use passlab_model::trace::Number;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use host::Host;
use record::Record;

use crate::bridge::{CodeEditor, to_js};
use crate::viewer::pin::{Recording, Written};
use crate::viewer::{Convergence, Viewer};

#[wasm_bindgen(raw_module = "passlab:bridge")]
extern "C" {
    #[wasm_bindgen(js_name = connectTracer)]
    fn connect_tracer(host: JsValue, editor: &CodeEditor);
    #[wasm_bindgen(js_name = loadTracer)]
    fn load_tracer();
    /// `record` is `undefined` if it is the one that was shown last.
    #[wasm_bindgen(js_name = showTrace)]
    fn show_trace(state: JsValue, record: JsValue);
    #[wasm_bindgen(js_name = tracePanel)]
    fn trace_panel() -> web_sys::Element;
}

pub fn start(viewer: Viewer, editor: &CodeEditor) {
    connect_tracer(Host::new(viewer).into(), editor);
    Effect::new(move || {
        if viewer.likely_pin.read().is_some() {
            load_tracer();
        }
    });
    let state = Memo::new(move |_| state(viewer).unwrap_or_default());
    Effect::new(move |shown: Option<Option<Arc<Recording>>>| {
        let recording = recording(viewer).filter(|recording| recording.outcome.is_ok());
        let record = match (&recording, shown.flatten()) {
            (Some(new), Some(old)) if Arc::ptr_eq(new, &old) => JsValue::UNDEFINED,
            (Some(new), _) => Record::new(viewer, new.clone()).into(),
            (None, _) => JsValue::NULL,
        };
        show_trace(to_js(&*state.read()), record);
        recording
    });
}

/// The last trace, if it is of the pinned step and of the frame on the canvas.
fn recording(viewer: Viewer) -> Option<Arc<Recording>> {
    let step = viewer.pin.get()?.step?;
    // That of another pixel stays only for the moment until the new one comes.
    let is_coming = viewer.project()?.traced.is_some();
    let is_of_pin =
        |it: &Recording| is_coming || viewer.invocation().is_some_and(|(_, wanted)| wanted == it.invocation);
    viewer.seen.recording.get().filter(|it| it.step == step && is_of_pin(it) && !viewer.playing.get())
}

fn numbers(values: &[f32]) -> Vec<String> {
    values.iter().map(|&value| Number::Float(value).to_string()).collect()
}

/// `State` in `www/src/trace/host.ts`.
fn state(viewer: Viewer) -> Option<Value> {
    let (pin, recording) = (viewer.pin.get()?, recording(viewer));
    let row = |Written { step, values, .. }: &Written| {
        let is_traced = pin.step.as_ref() == Some(step);
        json!([viewer.step_label(step), numbers(values), viewer.has_code(step), is_traced])
    };
    let history = viewer.seen.pixel_history.read();
    let project = viewer.project()?;
    let notice = match (&pin.step, recording.as_ref().map(|it| &it.outcome)) {
        _ if viewer.playing.get() => Some("pause to trace this pixel"),
        (None, _) => Some("no step is traced. Those in bold under Pixel history can be"),
        _ if viewer.seen.convergence.get() == Convergence::Settling => Some("history is settling"),
        _ if project.traced.is_none()
            && !viewer.app.compiler.is_busy()
            && viewer.app.compiler.count_problems(|it| it.stops_drawing()) > 0 =>
        {
            Some("the trace will follow once the errors are fixed")
        }
        (Some(_), None) if viewer.invocation().is_none() && !viewer.seen.busy.get() => {
            Some("the pinned pass is not in this frame")
        }
        (_, Some(Err(why))) => Some(why.as_str()),
        _ => None,
    };
    let is_compute = pin.step.as_ref().is_some_and(|step| viewer.is_compute(step));
    Some(json!({
        "buffer": viewer.buffer_label(&pin.buffer),
        "texel": history.last().map(|written| written.texel),
        "history": history.iter().map(row).collect::<Value>(),
        "thread": recording.as_ref().filter(|_| is_compute).map(|it| it.at),
        "notice": notice,
    }))
}

#[component]
pub fn TracePanel() -> impl IntoView {
    let viewer = Viewer::get();
    let holder = NodeRef::<leptos::html::Div>::new();
    holder.on_load(|holder| _ = holder.append_child(&trace_panel()));
    let invitation = "Click a pixel of the picture or of a buffer, to see every value that it had beside your code.";
    view! {
        <p class="panel-empty muted" hidden=move || viewer.pin.read().is_some()>{invitation}</p>
        <div class="trace-holder" node_ref=holder hidden=move || viewer.pin.read().is_none()></div>
    }
}
