//! From an address to a project on the page.

use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_link::Link;

use super::store::{self, Draft};
use super::{Address, Project, SaveStatus, has_switch};
use crate::bridge;
use crate::catalog::CATALOG;
use crate::notices::Action;
use crate::state::{App, Opening, Start};

/// A project with no more text files than this opens with a tab for each.
const TABS_AT_START: usize = 4;

impl App {
    pub fn navigate(self, address: Address) {
        address.show(true);
        self.open_address(address);
    }

    /// Opens it as a draft of its own.
    pub fn create_project(self, project: Project) {
        *self.session.attempts.write_value() += 1;
        Address::Home.show(true);
        self.install(project.completed(), None, usual_start());
        // The viewport takes up the new view first, or the old project's would be stored with this one.
        spawn_local(async move {
            leptos::task::tick().await;
            self.save();
        });
    }

    pub fn open_address(self, address: Address) {
        let attempt = self.session.attempts.get_value() + 1;
        self.session.attempts.set_value(attempt);
        let address = match address {
            Address::Home => self.home(),
            address => address,
        };
        spawn_local(async move {
            let loaded = load(&address).await;
            let crashed = !self.embedded && bridge::crashed_before(&address.key()).await.is_ok_and(|it| it.is_truthy());
            if self.session.attempts.get_value() != attempt {
                return;
            }
            match loaded {
                Ok((draft, project)) => self.arrive(&address, draft, project, crashed),
                Err(reason) => {
                    self.install(Project::default(), None, Start::Held);
                    self.session.refusal.set(Some(reason));
                }
            }
        });
    }

    fn home(self) -> Address {
        match store::last_opened().filter(|_| !self.embedded) {
            Some(id) => Address::Draft(id),
            None => Address::Example(CATALOG.examples[0].id.clone()),
        }
    }

    fn arrive(self, address: &Address, draft: Option<Draft>, project: Project, crashed: bool) {
        if draft.is_some() {
            address.show(false);
        }
        self.install(project.completed(), draft, if crashed { Start::Held } else { usual_start() });
        spawn_local(self.show_precompiled());
        if crashed {
            self.notices
                .error("This project was running when its tab went down, so it opens paused. Press Play to run it.");
        }
        if !self.embedded {
            bridge::mark_running(&address.key());
        }
    }

    fn install(self, project: Project, draft: Option<Draft>, start: Start) {
        self.leave();
        let session = self.session;
        session.name.set(project.name);
        session.refusal.set(None);
        session.status.set(if draft.is_some() { SaveStatus::Saved } else { SaveStatus::Unedited });
        session.stored_blobs.set_value(if draft.is_some() { project.blobs.clone() } else { Default::default() });
        session.draft.set_value(draft);

        let others = project.files.keys().filter(|path| Some(*path) != project.pipeline.as_ref());
        let others = others.filter(|_| self.embedded || project.files.len() <= TABS_AT_START);
        self.tabs.set(project.pipeline.iter().chain(others).cloned().collect());
        self.files.set(project.files);
        self.blobs.set(project.blobs);
        self.open.set(None);
        if let Some(path) = &project.open {
            self.open_file(path);
        }
        self.pipeline.set(project.pipeline);
        self.opening.set(Opening { view: project.view, start });
    }

    /// Puts the present project away. One that could not be saved stays within reach of a notice.
    fn leave(self) {
        self.save_look();
        self.notices.clear();
        if self.session.status.get_untracked() == SaveStatus::Failed {
            let unsaved = self.project();
            let text = format!("“{}” was closed, and could not be saved.", unsaved.name);
            self.notices.keep(text, Action::new("Open it again", move || self.create_project(unsaved.clone())));
        }
        self.compiler.forget_project();
        self.editor.code().clear();
        self.compiled.set(None);
        self.watch.set(None);
        self.selection.set(None);
    }
}

fn usual_start() -> Start {
    if has_switch("paused") { Start::Paused } else { Start::Playing }
}

async fn load(address: &Address) -> Result<(Option<Draft>, Project), String> {
    match address {
        Address::Draft(id) => Draft::load(id).await.map(|(draft, project)| (Some(draft), project)),
        Address::Example(id) => {
            let json = bridge::load_example(id).await.map_err(|error| bridge::message_of(&error))?;
            let link: Link = serde_json::from_slice(json.as_string().unwrap_or_default().as_bytes())
                .map_err(|error| format!("the example did not arrive whole ({error})"))?;
            Ok((None, link.into()))
        }
        Address::Link(fragment) => Ok((None, Link::parse(fragment).map_err(|error| error.to_string())?.into())),
        Address::Home => unreachable!("the home page is resolved to another address first"),
    }
}
