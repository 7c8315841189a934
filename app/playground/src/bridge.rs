//! The TypeScript half of the page, in `www/src`: CodeMirror, and the browser services that are clumsy from Rust.

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::documents::Content;

#[wasm_bindgen(raw_module = "passlab:bridge")]
extern "C" {
    pub type CodeEditor;
    #[wasm_bindgen(constructor)]
    pub fn new(host: JsValue) -> CodeEditor;
    #[wasm_bindgen(method, getter)]
    pub fn dom(this: &CodeEditor) -> web_sys::Element;
    #[wasm_bindgen(method)]
    pub fn show(this: &CodeEditor, path: &str, text: &str, edits: JsValue, follow: bool);
    #[wasm_bindgen(method)]
    pub fn select(this: &CodeEditor, range: JsValue);
    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &CodeEditor, problems: JsValue);
    #[wasm_bindgen(method, js_name = setVocabulary)]
    pub fn set_vocabulary(this: &CodeEditor, vocabulary: JsValue);
    #[wasm_bindgen(method)]
    pub fn run(this: &CodeEditor, command: &str);
    #[wasm_bindgen(method, js_name = moveFiles)]
    pub fn move_files(this: &CodeEditor, moves: JsValue);
    #[wasm_bindgen(method)]
    pub fn focus(this: &CodeEditor);
    #[wasm_bindgen(method)]
    pub fn clear(this: &CodeEditor);
    #[wasm_bindgen(method)]
    pub fn resume(this: &CodeEditor, place: JsValue);

    /// The text area. `changed` takes the path, the text, and whether the last undo step goes on.
    #[wasm_bindgen(js_name = plainCode)]
    pub fn plain_code(changed: JsValue) -> web_sys::Element;
    #[wasm_bindgen(js_name = showPlainCode)]
    pub fn show_plain_code(path: &str, text: Option<&str>, is_read_only: bool);
    /// Ends once the text area can go, and notes the user's place in it.
    #[wasm_bindgen(js_name = leavePlainCode)]
    pub async fn leave_plain_code();
    #[wasm_bindgen(js_name = plainPlace)]
    pub fn plain_place() -> JsValue;

    /// `changed` takes what to say of the downloads that are failing, or nothing once they have all come.
    #[wasm_bindgen(js_name = watchFailures)]
    pub fn watch_failures(changed: JsValue);
    /// A `<progress>` that follows the compiler's download.
    #[wasm_bindgen(js_name = compilerProgress)]
    pub fn compiler_progress() -> web_sys::Element;

    /// Ends once the first picture no longer needs the network, or the user has waited long enough for the rest.
    #[wasm_bindgen(js_name = pictureDownloaded)]
    pub async fn picture_downloaded();
    /// [`CodeEditor`] exists only after this.
    #[wasm_bindgen(js_name = loadEditor)]
    pub async fn load_editor();
    #[wasm_bindgen(js_name = reportPartsLoaded)]
    pub fn report_parts_loaded();
    /// Downloads the compiler's code for other queries than compiles, in its turn.
    #[wasm_bindgen(js_name = answersDownloaded)]
    pub async fn answers_downloaded();
    /// The bytes of a `Precompiled` of the base that a scene file names, if the compiler is slow to arrive.
    #[wasm_bindgen(js_name = loadBackdrop)]
    pub async fn load_backdrop(scene: Option<&str>) -> JsValue;

    #[wasm_bindgen(catch, js_name = callWorker)]
    async fn call_worker_raw(name: &str, message: Uint8Array) -> Result<JsValue, JsValue>;

    /// Records the compiler's last answer as a `performance.measure`.
    #[wasm_bindgen(js_name = measureCompile)]
    pub fn measure_compile();

    #[wasm_bindgen(js_name = placePopover)]
    pub fn place_popover(popover: &web_sys::Element, anchor: &web_sys::Element);

    #[wasm_bindgen(js_name = reportPanic)]
    pub fn report_panic(message: &str);

    /// Saves a file to the user's downloads.
    pub fn download(name: &str, bytes: &[u8]);

    #[wasm_bindgen(catch, js_name = copyText)]
    pub async fn copy_text(text: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = showImage)]
    pub fn show_image(image: &web_sys::Element, bytes: &[u8]);
    #[wasm_bindgen(js_name = watchVisibility)]
    pub fn watch_visibility(changed: JsValue);
    #[wasm_bindgen(js_name = formatTime)]
    pub fn format_time(milliseconds: f64) -> String;

    /// A smaller file of the image, with no side longer than `side`, or `undefined` if there is none.
    #[wasm_bindgen(js_name = shrinkImage)]
    pub async fn shrink_image(bytes: Uint8Array, side: u32) -> JsValue;

    /// Tells the element round this embed that its project is open. `snapshot` gives the project's JSON, and `resume`
    /// takes an earlier one, and whether its view still holds.
    #[wasm_bindgen(js_name = greetElement)]
    pub fn greet_element(snapshot: JsValue, resume: JsValue);
    #[wasm_bindgen(js_name = reportToElement)]
    pub fn report_to_element();

    /// The gallery and the templates, as JSON.
    pub fn catalog() -> String;
    /// A failed download is tried again for as long as `is_wanted` says so.
    #[wasm_bindgen(catch, js_name = loadExample)]
    pub async fn load_example(id: &str, is_wanted: JsValue) -> Result<JsValue, JsValue>;

    /// The bytes of a `Precompiled`, once, if the page was opened at its home address or an example's.
    #[wasm_bindgen(js_name = takePrecompiled)]
    pub async fn take_precompiled() -> JsValue;

    #[wasm_bindgen(catch, js_name = storedKeys)]
    pub fn stored_keys() -> Result<Vec<String>, JsValue>;
    #[wasm_bindgen(catch, js_name = readText)]
    pub fn read_text(key: &str) -> Result<Option<String>, JsValue>;
    /// `None` removes it.
    #[wasm_bindgen(catch, js_name = writeText)]
    pub fn write_text(key: &str, text: Option<&str>) -> Result<(), JsValue>;

    /// An array of the head, the paths and the files, or `undefined`.
    #[wasm_bindgen(catch, js_name = readRecord)]
    pub async fn read_record(id: &str) -> Result<JsValue, JsValue>;
    /// The head alone, or `undefined`.
    #[wasm_bindgen(catch, js_name = readHead)]
    pub async fn read_head(id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = writeRecord)]
    pub async fn write_record(
        id: &str,
        head: JsValue,
        base: JsValue,
        is_whole: bool,
        files: Array,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = markDeleted)]
    pub async fn mark_deleted(id: &str, time: f64) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = deleteRecord)]
    pub async fn delete_record(id: &str) -> Result<JsValue, JsValue>;
    /// An array of each id with its head.
    #[wasm_bindgen(catch, js_name = listRecords)]
    pub async fn list_records() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = readFormat1Assets)]
    pub async fn read_format_1_assets(id: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = deleteFormat1Assets)]
    pub fn delete_format_1_assets(id: &str);
    /// With `ask`, the browser is asked to make it so.
    #[wasm_bindgen(js_name = isStoragePersistent)]
    pub async fn is_storage_persistent(ask: bool) -> JsValue;

    /// `pressed` takes whether the keys mean redo, and whether the editor has the focus.
    #[wasm_bindgen(js_name = watchUndoKeys)]
    pub fn watch_undo_keys(pressed: JsValue);
    #[wasm_bindgen(js_name = putPixels)]
    pub fn put_pixels(canvas: &web_sys::HtmlCanvasElement, rgba: &[u8]);

    /// Whether a tab went down while it ran this project.
    #[wasm_bindgen(catch, js_name = crashedBefore)]
    pub async fn crashed_before(project: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = markRunning)]
    pub fn mark_running(project: &str);

    /// A file that the user dropped or chose, not yet read.
    pub type Picked;
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &Picked) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &Picked) -> f64;
    #[wasm_bindgen(method, catch)]
    pub async fn read(this: &Picked) -> Result<JsValue, JsValue>;
    /// Each of these two gives a promise of an array of [`Picked`].
    #[wasm_bindgen(js_name = pickFiles)]
    pub fn pick_files(folder: bool) -> js_sys::Promise;
    #[wasm_bindgen(js_name = takeDrops)]
    pub fn take_drops(dropped: JsValue);

    #[wasm_bindgen(js_name = canOpenFolders)]
    pub fn can_open_folders() -> bool;
    #[wasm_bindgen(js_name = followsFolder)]
    pub fn follows_folder() -> bool;
    /// A folder that has been read for the first time.
    pub type OpenedFolder;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &OpenedFolder) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn root(this: &OpenedFolder) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn files(this: &OpenedFolder) -> Array;
    #[wasm_bindgen(method, getter)]
    pub fn link(this: &OpenedFolder) -> JsValue;
    /// A promise of an [`OpenedFolder`], of the id of the project that has the folder already, or of `undefined`.
    #[wasm_bindgen(js_name = pickFolder)]
    pub fn pick_folder(find_roots: JsValue) -> js_sys::Promise;
    #[wasm_bindgen(js_name = followFolder)]
    pub fn follow_folder(host: JsValue, find_roots: JsValue, id: Option<String>, link: JsValue) -> js_sys::Promise;
    #[wasm_bindgen(js_name = folderEdited)]
    pub fn folder_edited(names: Array, moves: Array, undoes_disk: bool);
}

/// A worker answers one message at a time, in order. After a failure it starts again with no memory.
pub async fn call_worker(name: &str, message: &[u8]) -> Result<Vec<u8>, String> {
    let answer = call_worker_raw(name, Uint8Array::from(message)).await.map_err(|error| message_of(&error))?;
    Ok(bytes_of(answer))
}

pub fn bytes_of(array: JsValue) -> Vec<u8> {
    array.unchecked_into::<Uint8Array>().to_vec()
}

/// A string, bytes, or `undefined` for no file.
pub fn content_to_js(content: Option<&Content>) -> JsValue {
    match content {
        Some(Content::Text(text)) => JsValue::from_str(text),
        Some(Content::Blob(bytes)) => Uint8Array::from(&bytes[..]).into(),
        None => JsValue::UNDEFINED,
    }
}

pub fn content_from_js(content: JsValue) -> Option<Content> {
    match content.as_string() {
        Some(text) => Some(Content::Text(text.into())),
        None if content.is_undefined() => None,
        None => Some(Content::Blob(bytes_of(content).into())),
    }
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

pub fn from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T, String> {
    let json = js_sys::JSON::stringify(value).map_err(|error| message_of(&error))?;
    serde_json::from_slice(json.as_string().unwrap_or_default().as_bytes()).map_err(|error| error.to_string())
}
