//! Every edit is stored at once.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::store::{self, Draft};
use super::{Address, Project, SaveStatus};
use crate::bridge;
use crate::catalog::numbered;
use crate::notices::Action;
use crate::state::App;

impl App {
    /// Stores the project, as a new draft if it came from a link or an example. Call it after each edit.
    pub fn save(self) {
        if self.embedded {
            return;
        }
        let mut draft = self.own_draft();
        let is_new = !draft.is_stored();
        let project = self.project();
        match draft.write_text(&project) {
            Ok(()) => {
                if is_new {
                    self.session.stored_blobs.write_value().clear();
                    let address = Address::Draft(draft.id.clone());
                    address.show(false);
                    bridge::mark_running(&address.key());
                }
                draft.write_look(&project);
                self.save_blobs(draft.id.clone(), project);
            }
            Err(cause) => self.report_failure(&cause),
        }
        self.session.draft.set_value(Some(draft));
    }

    pub fn save_on_request(self) {
        self.save();
        if self.session.status.get_untracked() == SaveStatus::Saved {
            self.notices.info("Saved in this browser, as every edit is. Export gives you the files.");
        }
    }

    pub(super) fn save_look(self) {
        if let Some(draft) = self.session.draft.get_value().filter(Draft::is_stored) {
            draft.write_look(&self.project());
        }
    }

    /// The draft that this tab may write: a new one if there is none yet, or if another tab has written to it.
    fn own_draft(self) -> Draft {
        let present = self.session.draft.get_value();
        if let Some(draft) = present.as_ref().filter(|draft| !draft.changed_elsewhere()) {
            return draft.clone();
        }
        let name = free_name(&self.session.name.get_untracked());
        if present.is_some() {
            self.notices.info(format!("Another tab changed this project, so this tab goes on in a copy: “{name}”."));
        }
        self.session.name.set(name);
        Draft::new()
    }

    fn save_blobs(self, id: String, Project { blobs, .. }: Project) {
        let session = self.session;
        if *session.stored_blobs.read_value() == blobs {
            return session.status.set(SaveStatus::Saved);
        }
        session.stored_blobs.set_value(blobs.clone());
        *session.blob_writes.write() += 1;
        spawn_local(async move {
            let result = store::write_blobs(&id, &blobs).await;
            *session.blob_writes.write() -= 1;
            let is_open = session.draft.read_value().as_ref().is_some_and(|draft| draft.id == id);
            match result {
                Ok(()) if is_open => session.status.set(SaveStatus::Saved),
                Ok(()) => {}
                Err(cause) if is_open => {
                    session.stored_blobs.write_value().clear();
                    self.report_failure(&cause);
                }
                Err(cause) => {
                    self.notices.error(format!("The last project's models and images were not saved: {cause}."))
                }
            }
        });
    }

    fn report_failure(self, cause: &str) {
        if self.session.status.get_untracked() != SaveStatus::Failed {
            self.session.status.set(SaveStatus::Failed);
            let text = format!("Your edits are not being saved: {cause}. Export the project to keep them.");
            self.notices.error_with(text, Action::new("Download zip", move || self.export()));
        }
    }

    pub(super) fn delete_draft(self, id: String, done: impl FnOnce() + 'static) {
        spawn_local(async move {
            let loaded = Draft::load(&id).await;
            if let Err(cause) = store::remove(&id).await {
                self.notices.error(format!("The project was not wholly deleted: {cause}."));
            }
            done();
            if self.session.draft.read_value().as_ref().is_some_and(|draft| draft.id == id) {
                self.session.draft.set_value(None);
                self.session.status.set(SaveStatus::Unedited);
                self.navigate(Address::Home);
            }
            if let Ok((_, project)) = loaded {
                let text = format!("Deleted “{}”.", project.name);
                self.notices.keep(text, Action::new("Undo", move || self.create_project(project.clone())));
            }
        });
    }
}

fn free_name(name: &str) -> String {
    let drafts = store::list();
    numbered(name, " ").find(|name| drafts.iter().all(|(_, draft)| draft.name != *name)).expect("the names are endless")
}
