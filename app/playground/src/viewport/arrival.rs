//! Says which download the page is waiting for.

use leptos::html::Label;
use leptos::prelude::*;
use passlab_model::diagnostic::Diagnostic;

use crate::state::App;
use crate::{bridge, embedding};

const COMPILER: &str = "Loading the compiler";

fn awaited(app: App) -> Option<&'static str> {
    if app.compiler.is_awaited() {
        Some(COMPILER)
    } else if app.edits.has_waiting() && !app.compiler.has_answers() {
        Some("Loading the rest of the compiler. Your change is waiting for it")
    } else if app.late.controls.read().is_some() {
        None
    } else if app.compiler.count_problems(Diagnostic::stops_drawing) > 0 {
        Some("The code has errors, so it is not running. Loading the list of problems")
    } else if embedding::may_show_code() {
        Some("Loading the editor")
    } else {
        Some("Loading the controls")
    }
}

#[component]
pub fn Arrival() -> impl IntoView {
    let app = App::get();
    let text = Memo::new(move |_| awaited(app));
    let note = NodeRef::<Label>::new();
    note.on_load(|note| _ = note.append_child(&bridge::compiler_progress()));
    view! {
        <label
            class="arrival"
            class:measured=move || text.get() == Some(COMPILER)
            hidden=move || text.get().is_none()
            node_ref=note
        >
            <span aria-live="polite">{text}</span>
        </label>
    }
}
