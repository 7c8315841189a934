//! The editor's part of the page: its tabs, its commands and its body.

use leptos::html::Div;
use leptos::prelude::*;
use passlab_model::source::FilePath;

use super::Editor;
use crate::bridge;
use crate::embedding::{is_hidden, is_read_only};
use crate::files::{FileLabel, Preview, file_name};
use crate::state::App;
use crate::ui::{IconButton, Item, Menu, icons};

/// The label, the name in `www/src/editor/commands.ts`, and the keys.
const COMMANDS: [(&str, &str, &str); 11] = [
    ("Complete", "complete", "Ctrl+Space"),
    ("Quick fix", "quickFix", "Ctrl+."),
    ("Fix all in this file", "fixAll", "Ctrl+Alt+."),
    ("Go to definition", "definition", "F12"),
    ("Find references", "references", "Shift+F12"),
    ("Go to symbol", "symbols", "Ctrl+Shift+O"),
    ("Rename symbol", "rename", "F2"),
    ("Watch selection", "watch", "Alt+W"),
    ("Format", "format", "Shift+Alt+F"),
    ("Find and replace", "find", "Ctrl+F"),
    ("Next problem", "nextProblem", "F8"),
];

#[component]
pub fn FileTabs() -> impl IntoView {
    let app = App::get();
    let tab = move |path: FilePath| {
        let label = format!("Close {}", file_name(&path));
        let (title, stored) = (path.to_string(), StoredValue::new(path.clone()));
        let is_open = Memo::new(move |_| app.workspace.open().as_ref() == Some(&stored.get_value()));
        let node = NodeRef::<Div>::new();
        Effect::new(move || {
            if let Some(tab) = node.get().filter(|_| is_open.get())
                && let Some(row) = tab.parent_element()
            {
                let least = (tab.offset_left() + tab.offset_width() - row.client_width()).min(tab.offset_left());
                row.set_scroll_left(row.scroll_left().clamp(least, tab.offset_left()));
            }
        });
        let close = (!app.embedded).then(|| {
            view! { <IconButton icon=icons::CLOSE label on_click=move || app.workspace.close_tab(&stored.get_value()) /> }
        });
        view! {
            <div class="file-tab" class:current=is_open class:read-only=is_read_only(&stored.read_value()) node_ref=node>
                <button
                    title=title
                    aria-current=move || is_open.get().then_some("true")
                    on:click=move |_| app.workspace.open_file(&stored.get_value())
                >
                    <FileLabel path />
                </button>
                {close}
            </div>
        }
    };
    // A hidden file has a tab only while a problem or a definition has led to it.
    let tabs = move || {
        let (mut tabs, open) = (app.workspace.tabs(), app.workspace.open());
        tabs.retain(|path| Some(path) == open.as_ref() || !is_hidden(path));
        tabs
    };
    view! {
        <nav class="file-tabs" aria-label="Open tabs">
            <For each=tabs key=FilePath::clone children=tab />
        </nav>
    }
}

#[component]
pub fn EditorCommands() -> impl IntoView {
    let editor: Editor = expect_context();
    let item = move |(label, name, keys)| view! { <Item label keys on_click=move || editor.code().run(name) /> };
    view! {
        <Menu id="commands" label="Commands" icon=icons::MORE>
            {COMMANDS.into_iter().map(item).collect_view()}
        </Menu>
    }
}

#[component]
pub fn EditorBody() -> impl IntoView {
    let app = App::get();
    let editor: Editor = expect_context();
    let holder = NodeRef::<Div>::new();
    holder.on_load(move |holder| {
        _ = holder.append_child(&editor.code().dom());
        untrack(|| editor.show_open_file());
        editor.code().resume(bridge::plain_place());
    });
    let is_text =
        Memo::new(move |_| app.workspace.open().as_ref().is_some_and(|path| app.documents.files().contains_key(path)));
    let other = move || match app.workspace.open() {
        _ if is_text.get() => None,
        Some(path) => {
            app.documents.blobs();
            Some(view! { <Preview path /> }.into_any())
        }
        None => Some(view! { <p class="placeholder">"No file is open."</p> }.into_any()),
    };
    view! {
        <div class="editor-body">
            <div class="code" node_ref=holder hidden=move || !is_text.get()></div>
            {other}
        </div>
    }
}
