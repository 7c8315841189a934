//! The rules for a project's source roots, as the code that follows a folder asks them.

use js_sys::{Array, Function, Promise};
use passlab_link::VALUES_FILE;
use passlab_model::roots::{Entry, Layout, SETTINGS_FILE};
use passlab_model::source::{MAX_TEXT_BYTES, is_project_path};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use crate::files::{is_file_of_project, is_text};
use crate::limits;

/// `www/src/folder/host.ts` declares the same methods.
#[wasm_bindgen]
pub struct Roots(pub(super) Layout);

/// The function that `host.ts` calls `FindRoots`.
pub fn finder() -> JsValue {
    thread_local! {
        static FINDER: JsValue = Closure::<dyn Fn(Function, Function) -> Promise>::new(|list, read_text| {
            future_to_promise(find(list, read_text))
        })
        .into_js_value();
    }
    FINDER.with(JsValue::clone)
}

async fn find(list: Function, read_text: Function) -> Result<JsValue, JsValue> {
    let settings = call(&read_text, SETTINGS_FILE).await?.as_string().unwrap_or_default();
    let entry = |pair: JsValue| {
        let pair: Array = pair.unchecked_into();
        Entry { name: pair.get(0).as_string().unwrap_or_default(), is_folder: pair.get(1).is_truthy() }
    };
    let entries = async |folder: &str| -> Option<Vec<Entry>> {
        Some(call(&list, folder).await.ok()?.dyn_into::<Array>().ok()?.iter().map(entry).collect())
    };
    Ok(Roots(Layout::find(&settings, entries).await).into())
}

async fn call(function: &Function, path: &str) -> Result<JsValue, JsValue> {
    JsFuture::from(function.call1(&JsValue::NULL, &path.into())?.unchecked_into::<Promise>()).await
}

#[wasm_bindgen]
impl Roots {
    pub fn root(&self) -> Option<String> {
        (!self.0.is_root_missing).then(|| self.0.root.clone())
    }

    pub fn equals(&self, other: &Roots) -> bool {
        self.0 == other.0
    }

    pub fn folders(&self) -> Vec<String> {
        self.0.folders()
    }

    pub fn admits(&self, path: &str, is_folder: bool) -> bool {
        !self.0.skips(path) && is_project_path(path) && (is_folder || is_file_of_project(path))
    }

    #[wasm_bindgen(js_name = nameOf)]
    pub fn name_of(&self, path: &str) -> String {
        self.0.name_of(path).to_string()
    }

    #[wasm_bindgen(js_name = pathOf)]
    pub fn path_of(&self, name: &str) -> String {
        self.0.path_of(name)
    }

    #[wasm_bindgen(js_name = isText)]
    pub fn is_text(&self, name: &str) -> bool {
        is_text(name)
    }

    #[wasm_bindgen(js_name = sizeLimit)]
    pub fn size_limit(&self, name: &str) -> usize {
        if is_text(name) { MAX_TEXT_BYTES } else { limits::IMPORT_BYTES }
    }

    #[wasm_bindgen(js_name = checkTotal)]
    pub fn check_total(&self, files: usize, bytes: f64) -> Result<(), JsError> {
        limits::check_import(files, bytes).map_err(|cause| JsError::new(&cause))
    }

    #[wasm_bindgen(js_name = valuesFile)]
    pub fn values_file(&self) -> String {
        VALUES_FILE.to_owned()
    }
}
