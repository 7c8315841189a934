//! The TypeScript half of the page, in `www/src`: CodeMirror, and the browser services that are clumsy from Rust.

use js_sys::Uint8Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::editor::Host;

#[wasm_bindgen(raw_module = "passlab:bridge")]
extern "C" {
    pub type CodeEditor;
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host) -> CodeEditor;
    #[wasm_bindgen(method, getter)]
    pub fn dom(this: &CodeEditor) -> web_sys::Element;
    #[wasm_bindgen(method)]
    pub fn show(this: &CodeEditor, path: &str, text: &str);
    #[wasm_bindgen(method)]
    pub fn edit(this: &CodeEditor, path: &str, text: &str, edits: JsValue);
    #[wasm_bindgen(method)]
    pub fn select(this: &CodeEditor, range: JsValue);
    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &CodeEditor, problems: JsValue);
    #[wasm_bindgen(method, js_name = setVocabulary)]
    pub fn set_vocabulary(this: &CodeEditor, vocabulary: JsValue);
    #[wasm_bindgen(method)]
    pub fn run(this: &CodeEditor, command: &str);
    #[wasm_bindgen(method, js_name = moveFile)]
    pub fn move_file(this: &CodeEditor, from: &str, to: &str);
    #[wasm_bindgen(method)]
    pub fn clear(this: &CodeEditor);

    #[wasm_bindgen(catch, js_name = callWorker)]
    async fn call_worker_raw(name: &str, message: Uint8Array) -> Result<JsValue, JsValue>;

    /// Records a `performance.measure` that ends now and lasts as long as the compiler's last answer took.
    #[wasm_bindgen(js_name = measureCompile)]
    pub fn measure_compile();

    #[wasm_bindgen(js_name = placePopover)]
    pub fn place_popover(popover: &web_sys::Element, anchor: &web_sys::Element);

    /// Saves a file to the user's downloads.
    pub fn download(name: &str, bytes: &[u8]);
}

/// A worker answers one message at a time, in order. After a failure it starts again with no memory.
pub async fn call_worker(name: &str, message: &[u8]) -> Result<Vec<u8>, String> {
    let answer = call_worker_raw(name, Uint8Array::from(message)).await.map_err(|error| message_of(&error))?;
    Ok(answer.unchecked_into::<Uint8Array>().to_vec())
}

/// What a JavaScript exception says.
pub fn message_of(error: &JsValue) -> String {
    let message = js_sys::Reflect::get(error, &"message".into()).ok().and_then(|message| message.as_string());
    message.or_else(|| error.as_string()).unwrap_or_else(|| "unknown error".to_owned())
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    let json = serde_json::to_string(value).expect("the bridge's types have only string keys");
    js_sys::JSON::parse(&json).expect("serde writes valid JSON")
}
