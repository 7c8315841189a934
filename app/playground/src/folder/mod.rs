//! The owner of the tie between the open project and a folder on disk. Such a project is saved in the browser like any
//! other. `www/src/folder` keeps the two the same, and is downloaded only when a project needs it.

mod host;
mod roots;

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_link::{VALUES_FILE, read_values_file};
use passlab_model::roots::ROOT_NAMES;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use host::{Host, files_of};

use crate::bridge::{self, OpenedFolder, message_of, to_js};
use crate::documents::{Applied, Cause, Change, Content, Contents, Documents, read_tunings};
use crate::notices::Notices;
use crate::projects::{Address, Project, Projects};
use crate::saving::SavedProjects;

#[derive(Clone, Copy)]
pub struct Folders {
    documents: Documents,
    saved: SavedProjects,
    projects: Projects,
    notices: Notices,
    /// What ties the project that has just been created to its folder, until that is followed.
    new_link: StoredValue<Option<JsValue>, LocalStorage>,
}

impl Folders {
    pub fn new(documents: Documents, saved: SavedProjects, projects: Projects, notices: Notices) -> Self {
        Self { documents, saved, projects, notices, new_link: StoredValue::default() }
    }

    /// From now on, each project that is opened follows its folder, if it has one.
    pub fn start(self) {
        self.documents.listen(report_edit);
        // A project that goes on in a copy takes its folder along.
        let id = Memo::new(move |_| self.saved.id_of(&self.documents.document()));
        Effect::new(move || id.with(|_| bridge::folder_edited(Array::new(), Array::new(), false)));
        Effect::new(move || {
            let document = self.documents.document();
            let (id, link) = (untrack(|| self.saved.id_of(&document)), self.new_link.write_value().take());
            let host = Host::new(self.documents, self.saved, self.projects, document);
            let followed = bridge::follow_folder(host.into(), roots::finder(), id, link.unwrap_or_default());
            spawn_local(async move {
                if let Err(error) = JsFuture::from(followed).await {
                    let cause = message_of(&error);
                    self.notices.error(format!("This project does not follow its folder now: {cause}."));
                }
            });
        });
    }

    /// Asks for a folder, and opens it as a project.
    pub fn pick(self) {
        let picked = bridge::pick_folder(roots::finder());
        spawn_local(async move {
            match JsFuture::from(picked).await {
                Ok(picked) if picked.is_undefined() => {}
                Ok(picked) => match picked.as_string() {
                    Some(id) => self.projects.navigate(Address::Saved(id)),
                    None => self.create(&picked.unchecked_into()),
                },
                Err(error) => self.notices.error(format!("The folder was not opened: {}.", message_of(&error))),
            }
        });
    }

    fn create(self, folder: &OpenedFolder) {
        let mut contents = Contents { name: folder.name(), ..Contents::default() };
        let mut unreadable = Vec::new();
        for (path, content) in files_of(&folder.files()) {
            match content {
                Some(Content::Text(text)) if &*path == VALUES_FILE => match read_values_file(&text) {
                    Ok(values) => contents.tunings = read_tunings(&values, &mut unreadable).into(),
                    Err(cause) => unreadable.push(cause),
                },
                content => drop(contents.put(&path, content)),
            }
        }
        // The browser does not tell what lies above a folder, so a source root that was chosen itself has only its name.
        let by_name = ROOT_NAMES.into_iter().find(|root| root.rsplit('/').next() == Some(contents.name.as_str()));
        let root = folder.root().filter(|root| !root.is_empty()).or(by_name.map(str::to_owned));
        self.projects.create(Project::new(contents).with_root(root));
        self.new_link.set_value(Some(folder.link()));
        if !unreadable.is_empty() {
            self.notices.error(format!("Left out of {VALUES_FILE}: {}.", unreadable.join(", ")));
        }
    }
}

fn report_edit(&Applied { is_open, transaction, cause, .. }: &Applied) {
    let (names, moves) = (Array::new(), Array::new());
    for change in &transaction.changes {
        change.paths().into_iter().for_each(|path| _ = names.push(&JsValue::from_str(path)));
        if let Change::Move(moved) = change {
            moved.iter().for_each(|pair| _ = moves.push(&to_js(pair)));
        }
    }
    if is_open && names.length() > 0 {
        bridge::folder_edited(names, moves, cause == Cause::Undo && transaction.is_from_disk);
    }
}
