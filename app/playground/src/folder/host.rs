//! A project, as the code that follows its folder sees it. `www/src/folder/host.ts` declares the same methods.

use js_sys::Array;
use passlab_model::roots::PluginPlaces;
use passlab_model::source::{FilePath, difference};
use wasm_bindgen::prelude::*;

use super::roots::Roots;
use crate::bridge::{content_from_js, content_to_js};
use crate::documents::{Cause, Change, Content, Contents, Document, Documents, Transaction};
use crate::late_class::late_class;
use crate::projects::Projects;
use crate::saving::SavedProjects;

pub struct Host {
    documents: Documents,
    saved: SavedProjects,
    projects: Projects,
    document: Document,
}

impl Host {
    pub fn new(documents: Documents, saved: SavedProjects, projects: Projects, document: Document) -> Self {
        Self { documents, saved, projects, document }
    }
}

late_class!(FolderHost(Host) {
    names: names() -> Array;
    content: content(name: &str) -> JsValue;
    put: put(files: &Array, label: String, is_from_disk: bool);
    noteRoots: note_roots(roots: &Roots, has_root_moved: bool);
    isOpen: is_open() -> bool;
    isLatest: is_latest() -> bool;
    writtenId: written_id() -> Option<String>;
});

impl Host {
    fn names(&self) -> Array {
        self.document.contents().paths().map(|path| JsValue::from_str(path)).collect()
    }

    fn content(&self, name: &str) -> JsValue {
        content_to_js(self.document.contents().content(name).as_ref())
    }

    fn put(&self, files: &Array, label: String, is_from_disk: bool) {
        let changes = changes_to(&self.document.contents(), files_of(files).collect());
        // A save in another editor counts as typing in that file, so Ctrl+Z in any other file passes over it.
        let typed_in = match &changes[..] {
            [Change::Edit(path, _)] if is_from_disk => Some(path.clone()),
            _ => None,
        };
        let transaction = Transaction { typed_in, is_from_disk, ..Transaction::new(label, changes) };
        self.documents.apply_to(&self.document, transaction, Cause::User);
    }

    fn note_roots(&self, roots: &Roots, has_root_moved: bool) {
        if !self.is_open() {
            return;
        }
        self.projects.place_plugins(PluginPlaces::of(&roots.0));
        if let Some(root) = roots.root().filter(|root| has_root_moved && !root.is_empty()) {
            self.projects.choose_root(root);
        }
    }

    fn is_open(&self) -> bool {
        self.documents.is_open(&self.document)
    }

    fn is_latest(&self) -> bool {
        self.saved.is_latest(&self.document)
    }

    fn written_id(&self) -> Option<String> {
        self.saved.written_id_of(&self.document)
    }
}

/// Reads an array of pairs of a path and a content.
pub fn files_of(pairs: &Array) -> impl Iterator<Item = (FilePath, Option<Content>)> {
    pairs.iter().map(|pair| {
        let pair: Array = pair.unchecked_into();
        (pair.get(0).as_string().unwrap_or_default().into(), content_from_js(pair.get(1)))
    })
}

/// The changes that give each file its content. A file that appears with the content of one that goes has been renamed,
/// so it keeps its tab and its tuned values.
fn changes_to(contents: &Contents, files: Vec<(FilePath, Option<Content>)>) -> Vec<Change> {
    let (mut gone, mut moves, mut changes) = (Vec::new(), Vec::new(), Vec::new());
    for (path, content) in &files {
        if let (None, Some(old)) = (content, contents.content(path)) {
            gone.push((path.clone(), old));
        }
    }
    for (path, content) in files {
        match (contents.content(&path), content) {
            (_, None) => {}
            (Some(Content::Text(old)), Some(Content::Text(new))) => {
                changes.push(Change::Edit(path, vec![difference(&old, &new)]));
            }
            (old, Some(new)) => match gone.iter().position(|(_, content)| old.is_none() && *content == new) {
                Some(index) => moves.push((gone.remove(index).0, path)),
                None => changes.push(Change::Put(path, Some(new))),
            },
        }
    }
    if !moves.is_empty() {
        changes.push(Change::Move(moves));
    }
    changes.extend(gone.into_iter().map(|(path, _)| Change::Put(path, None)));
    changes
}
