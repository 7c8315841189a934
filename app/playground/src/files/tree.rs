//! The tree of files.

use std::collections::BTreeSet;

use leptos::ev::KeyboardEvent;
use leptos::html::Input;
use leptos::prelude::*;
use passlab_model::source::FilePath;

use super::names::is_within;
use super::{FileLabel, file_name};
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

#[derive(Clone, Copy)]
struct Tree {
    folded: RwSignal<BTreeSet<FilePath>>,
    naming: RwSignal<Option<Naming>>,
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

#[component]
pub fn FileTree() -> impl IntoView {
    let app = App::get();
    let tree = Tree { folded: RwSignal::default(), naming: RwSignal::default() };
    let paths = Memo::new(move |_| app.paths());
    let template = move |template: &'static Template| {
        view! { <Item icon=icons::PASSES label=&*template.title on:click=move |_| app.add_template(template) /> }
    };
    let new_file = move || {
        (tree.naming.get() == Some(Naming::NewFile)).then(|| {
            let create = Callback::new(move |path: String| app.create_file(&path));
            view! { <NameField tree label="Name of the new file" initial="CP_New.dsp" commit=create /> }
        })
    };
    view! {
        <nav class="files" aria-label="Files">
            <div class="bar">
                <h2 class="caption">"Files"</h2>
                <span class="spacer"></span>
                <Menu id="add" label="Add" icon=icons::PLUS>
                    <Item icon=icons::FILE label="Empty file" on:click=move |_| tree.naming.set(Some(Naming::NewFile)) />
                    <Item icon=icons::UPLOAD label="Import files…" on:click=move |_| app.pick_and_import(false) />
                    <hr />
                    {CATALOG.templates.iter().map(template).collect_view()}
                </Menu>
            </div>
            <ul>
                <For each=move || rows(&paths.read(), &tree.folded.read()) key=Row::clone let:row>
                    <TreeRow tree row />
                </For>
            </ul>
            {new_file}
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
    let is_open = move || app.open.read().as_ref() == Some(&path());
    let is_unfolded = move || !tree.folded.read().contains(&path());
    let is_naming = Memo::new(move |_| tree.naming.get() == Some(Naming::Existing(path())));
    let rename = move || tree.naming.set(Some(Naming::Existing(path())));
    let activate = move |_| {
        if !row.is_folder {
            app.open_file(&path());
        } else if !tree.folded.write().remove(&path()) {
            tree.folded.write().insert(path());
        }
    };
    let key = move |event: KeyboardEvent| match event.key().as_str() {
        "F2" => rename(),
        "Delete" => app.delete_path(&path()),
        _ => {}
    };
    let label = match row.is_folder {
        true => view! { <span class="file-label"><Icon icon=icons::CHEVRON_DOWN /> <span>{name.clone()}</span></span> }
            .into_any(),
        false => view! { <FileLabel path=path() /> }.into_any(),
    };
    let field = move || {
        let commit =
            Callback::new(move |to: String| if *to == *path() { Ok(()) } else { app.rename_path(&path(), &to) });
        is_naming.get().then(|| view! { <NameField tree label="New name" initial=&*path() commit /> })
    };
    let holds_open = move || !is_unfolded() && app.open.read().as_ref().is_some_and(|open| is_within(open, &path()));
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
                <IconButton icon=icons::PENCIL label=format!("Rename {name}") on:click=move |_| rename() />
                <IconButton icon=icons::TRASH label=format!("Delete {name}") on:click=move |_| app.delete_path(&path()) />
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
        _ = input.focus();
        _ = input.set_selection_range(start, end);
    });
    let editor = App::get().editor;
    let finish = move || {
        tree.naming.set(None);
        editor.code().focus();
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
