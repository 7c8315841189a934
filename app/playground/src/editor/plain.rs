//! The text area that stands in for CodeMirror until that has been downloaded.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::Closure;

use super::typing::Typing;
use crate::bridge;
use crate::embedding::is_read_only;
use crate::state::App;

#[component]
pub fn PlainCode() -> impl IntoView {
    let app = App::get();
    let typing = Typing::new(app.documents);
    let changed = move |path: String, text: String, continues| typing.apply(&path, &text, continues);
    let area = bridge::plain_code(Closure::<dyn Fn(String, String, bool)>::new(changed).into_js_value());
    let holder = NodeRef::<Div>::new();
    holder.on_load(move |holder| _ = holder.append_child(&area));
    Effect::new(move || {
        let (path, files) = (app.workspace.open().unwrap_or_default(), app.documents.files());
        bridge::show_plain_code(&path, files.get(&path).map(|text| &**text), is_read_only(&path));
    });
    view! { <div class="editor-body" node_ref=holder></div> }
}
