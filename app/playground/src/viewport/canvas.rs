//! What the viewport needs of the browser. The TypeScript is in `www/src/canvas.ts` and `idle.ts`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "passlab:bridge")]
extern "C" {
    /// `report` takes a width and a height.
    #[wasm_bindgen(js_name = observeSize)]
    pub fn observe_size(element: &web_sys::Element, report: JsValue);

    #[wasm_bindgen(js_name = workDone)]
    pub fn work_done(queue: &JsValue, then_frame: bool) -> js_sys::Promise;

    #[wasm_bindgen(js_name = idleMoment)]
    pub fn idle_moment() -> js_sys::Promise;

    /// Since the last key or turn of the wheel. It is 0 during a drag.
    #[wasm_bindgen(js_name = millisecondsSinceInput)]
    pub fn milliseconds_since_input() -> f64;
}

#[wasm_bindgen]
extern "C" {
    /// In milliseconds.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}
