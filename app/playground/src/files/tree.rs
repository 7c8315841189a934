//! The tree of files.

use std::collections::BTreeSet;
use std::ops::Range;

use leptos::ev::KeyboardEvent;
use leptos::html::Input;
use leptos::prelude::*;
use passlab_model::source::FilePath;

use super::change::{add_template, create_file, delete_path, rename_path};
use super::names::is_within;
use super::{FileLabel, file_name, pick_and_import};
use crate::catalog::{CATALOG, Template};
use crate::state::App;
use crate::ui::{Icon, IconButton, Item, Menu, icons};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Row {
    path: FilePath,
    is_folder: bool,
}

/// What a name is being typed for.
#[derive(Clone, PartialEq)]
enum Naming {
    NewFile,
    Existing(FilePath),
}

/// A window narrower than this has the tree above the editor, where it must make way once a file is chosen.
const STACKED_BELOW: i32 = 800;
/// A narrower one leaves the tree's room to the code, unless the project has files that no tab shows.
const ROOMY_FROM: i32 = 1500;

#[derive(Clone, Copy)]
pub struct Tree {
    is_shown: RwSignal<bool>,
    folded: RwSignal<BTreeSet<FilePath>>,
    naming: RwSignal<Option<Naming>>,
}

impl Tree {
    pub fn new(app: App) -> Self {
        let tree = Self {
            is_shown: RwSignal::new(window_width() >= ROOMY_FROM),
            folded: RwSignal::default(),
            naming: RwSignal::default(),
        };
        Effect::new(move || {
            let has_hidden_files =
                app.documents.document().contents().paths().count() > untrack(|| app.workspace.tabs()).len();
            if has_hidden_files && window_width() >= STACKED_BELOW {
                tree.is_shown.set(true);
            }
        });
        tree
    }

    pub fn is_shown(self) -> bool {
        self.is_shown.get()
    }

    pub fn toggle(self) {
        self.is_shown.update(|shown| *shown = !*shown);
    }

    fn make_way(self) {
        if window_width() < STACKED_BELOW {
            self.is_shown.set(false);
        }
    }
}

fn window_width() -> i32 {
    document().body().map_or(ROOMY_FROM, |body| body.client_width())
}

/// In each folder, its folders come before its files.
fn rows(paths: &[FilePath], folded: &BTreeSet<FilePath>) -> Vec<Row> {
    let mut rows = std::collections::BTreeMap::new();
    for path in paths {
        let mut key = Vec::new();
        for end in path.match_indices('/').map(|(at, _)| at).chain([path.len()]) {
            let row = Row { path: path[..end].into(), is_folder: end < path.len() };
            key.push(format!("{}{}", u8::from(!row.is_folder), file_name(&row.path)));
            let is_folded = folded.contains(&row.path);
            rows.insert(key.clone(), row);
            if is_folded {
                break;
            }
        }
    }
    rows.into_values().collect()
}

/// In CSS pixels, as `--control` is.
const ROW_HEIGHT: usize = 28;
const MOST_ROWS_DRAWN: usize = 200;

/// A long list has elements only for the rows around those in sight.
fn drawn_rows(count: usize, scrolled: usize) -> Range<usize> {
    let step = MOST_ROWS_DRAWN / 4;
    let start = ((scrolled / ROW_HEIGHT / step).saturating_sub(1) * step).min(count.saturating_sub(MOST_ROWS_DRAWN));
    start..count.min(start + MOST_ROWS_DRAWN)
}

#[component]
pub fn AddMenu(tree: Tree) -> impl IntoView {
    let app = App::get();
    let template = move |template: &'static Template| {
        view! { <Item icon=icons::PASSES label=&*template.title on_click=move || add_template(app, template) /> }
    };
    let name_new_file = move || {
        tree.is_shown.set(true);
        tree.naming.set(Some(Naming::NewFile));
    };
    view! {
        <Menu id="add" label="Add" icon=icons::PLUS>
            <Item icon=icons::FILE label="Empty file" on_click=name_new_file />
            <Item icon=icons::UPLOAD label="Import files…" on_click=move || pick_and_import(app, false) />
            <hr />
            {CATALOG.templates.iter().map(template).collect_view()}
        </Menu>
    }
}

#[component]
pub fn FileTree(tree: Tree) -> impl IntoView {
    let app = App::get();
    let rows = Memo::new(move |_| rows(&app.documents.paths(), &tree.folded.read()));
    let scrolled = RwSignal::new(0);
    let drawn = Memo::new(move |_| drawn_rows(rows.read().len(), scrolled.get()));
    let room = move || {
        let (Range { start, end }, count) = (drawn.get(), rows.read().len());
        format!("padding-block: {}px {}px", start * ROW_HEIGHT, (count - end) * ROW_HEIGHT)
    };
    let scroll = move |event| scrolled.set(event_target::<web_sys::Element>(&event).scroll_top().max(0) as usize);
    let new_file = move || {
        (tree.naming.get() == Some(Naming::NewFile)).then(|| {
            let create = Callback::new(move |path: String| create_file(app, &path).map(|()| tree.make_way()));
            view! { <NameField tree label="Name of the new file" initial="CP_New.dsp" commit=create /> }
        })
    };
    view! {
        <nav class="files" aria-label="Files" on:scroll=scroll>
            <div class="bar">
                <h2 class="caption">"Files"</h2>
            </div>
            {new_file}
            <ul style=room>
                <For each=move || rows.read()[drawn.get()].to_vec() key=Row::clone let:row>
                    <TreeRow tree row />
                </For>
            </ul>
            <p class="hint">"Drop files, a folder or a zip anywhere on the page."</p>
        </nav>
    }
}

#[component]
fn TreeRow(tree: Tree, row: Row) -> impl IntoView {
    let app = App::get();
    let (name, depth) = (file_name(&row.path).to_owned(), row.path.matches('/').count());
    let stored = StoredValue::new(row.path.clone());
    let path = move || stored.get_value();
    let is_open = move || app.workspace.open().as_ref() == Some(&path());
    let is_unfolded = move || !tree.folded.read().contains(&path());
    let is_naming = Memo::new(move |_| tree.naming.get() == Some(Naming::Existing(path())));
    let rename = move || tree.naming.set(Some(Naming::Existing(path())));
    let activate = move |_| {
        if !row.is_folder {
            app.workspace.open_file(&path());
            tree.make_way();
        } else if !tree.folded.write().remove(&path()) {
            tree.folded.write().insert(path());
        }
    };
    let key = move |event: KeyboardEvent| match event.key().as_str() {
        "F2" => rename(),
        "Delete" => delete_path(app, &path()),
        _ => {}
    };
    let label = match row.is_folder {
        true => view! { <span class="file-label"><Icon icon=icons::CHEVRON_DOWN /> <span>{name.clone()}</span></span> }
            .into_any(),
        false => view! { <FileLabel path=path() /> }.into_any(),
    };
    let field = move || {
        let commit =
            Callback::new(move |to: String| if *to == *path() { Ok(()) } else { rename_path(app, path(), to) });
        is_naming.get().then(|| view! { <NameField tree label="New name" initial=&*path() commit /> })
    };
    let holds_open =
        move || !is_unfolded() && app.workspace.open().as_ref().is_some_and(|open| is_within(open, &path()));
    view! {
        <li>
            <div class="row" class:current=move || is_open() || holds_open() hidden=is_naming>
                <button
                    style=format!("--depth: {depth}")
                    title=path().to_string()
                    aria-current=move || is_open().then_some("true")
                    aria-expanded=move || row.is_folder.then(|| is_unfolded().to_string())
                    on:click=activate
                    on:dblclick=move |_| rename()
                    on:keydown=key
                >
                    {label}
                </button>
                <IconButton icon=icons::PENCIL label=format!("Rename {name}") on_click=move || rename() />
                <IconButton icon=icons::TRASH removes=true label=format!("Delete {name}") on_click=move || delete_path(app, &path()) />
            </div>
            {field}
        </li>
    }
}

/// Enter takes the name, or says why it cannot. Escape or leaving the field gives up.
#[component]
fn NameField(
    tree: Tree,
    label: &'static str,
    #[prop(into)] initial: String,
    commit: Callback<String, Result<(), String>>,
) -> impl IntoView {
    let refusal = RwSignal::new(None);
    let input = NodeRef::<Input>::new();
    let units = |end: usize| initial[..end].encode_utf16().count() as u32;
    let start = initial.len() - file_name(&initial).len();
    let (start, end) = (units(start), units(initial.rfind('.').filter(|&dot| dot > start).unwrap_or(initial.len())));
    input.on_load(move |input| {
        // The tree may be shown only in this same turn.
        queue_microtask(move || {
            _ = input.focus();
            _ = input.set_selection_range(start, end);
        });
    });
    let workspace = App::get().workspace;
    let finish = move || {
        tree.naming.set(None);
        workspace.focus_editor();
    };
    let key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" if !event.is_composing() => {
            event.prevent_default();
            match commit.run(event_target_value(&event).trim().replace('\\', "/")) {
                Ok(()) => finish(),
                Err(reason) => refusal.set(Some(reason)),
            }
        }
        "Escape" => finish(),
        _ => {}
    };
    view! {
        <div class="name-field">
            <input
                node_ref=input
                aria-label=label
                spellcheck="false"
                value=initial
                on:keydown=key
                on:blur=move |_| tree.naming.set(None)
            />
            <p role="alert">{refusal}</p>
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_come_first_and_fold() {
        let paths = ["A.dsp", "Lib/B.ush", "Lib/Deep/C.ush"].map(FilePath::from);
        let listed = |folded: &[&str]| -> Vec<String> {
            let folded = folded.iter().map(|&path| path.into()).collect();
            rows(&paths, &folded).iter().map(|row| row.path.to_string()).collect()
        };
        assert_eq!(listed(&[]), ["Lib", "Lib/Deep", "Lib/Deep/C.ush", "Lib/B.ush", "A.dsp"]);
        assert_eq!(listed(&["Lib"]), ["Lib", "A.dsp"]);
    }
}
