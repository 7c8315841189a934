//! The owner of which project is open, and of the address that names it. A link or an example becomes a saved project
//! of its own at its first edit.

mod address;
mod project;

use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_link::{Link, PLUGINS_KEY, ROOT_KEY, SCENE_KEY, ViewState};
use passlab_model::roots::PluginPlaces;
use passlab_model::source::is_project_path;
use wasm_bindgen::prelude::Closure;

pub use address::{Address, has_switch, site_address, switch_value};
pub use project::Project;

use crate::catalog::CATALOG;
use crate::compiler::CompilerClient;
use crate::documents::{Change, Contents, Document, Documents, Transaction};
use crate::notices::{Notice, Notices, Topic};
use crate::saving::{self, SavedProjects, SavedView};
use crate::ui::Action;
use crate::workspace::Workspace;
use crate::{bridge, embedding};

#[derive(Clone, Copy)]
pub struct Projects {
    embedded: bool,
    documents: Documents,
    workspace: Workspace,
    compiler: CompilerClient,
    saved: SavedProjects,
    notices: Notices,
    viewer: StoredValue<Option<Box<dyn View>>, LocalStorage>,
    refusal: RwSignal<Option<String>>,
    /// The source root that the open project came from, or that the user chose for its export.
    root: RwSignal<Option<String>>,
    plugins: RwSignal<PluginPlaces>,
    /// Counts the attempts to open something, so that a slow one does not replace a later one.
    attempts: StoredValue<u32>,
    /// The address bar already names the next project.
    is_loading: StoredValue<bool>,
    has_started: RwSignal<bool>,
    /// How the open project looked when it was opened, or when that was last stored.
    stored_view: StoredValue<Option<SavedView>>,
    /// The key of the open project's address.
    running: RwSignal<Option<String>>,
    /// Only an embed keeps it.
    as_opened: StoredValue<Project>,
}

/// What the viewport shows, as the keys of a link: camera, time, the inspected buffer.
pub trait View {
    fn snapshot(&self) -> ViewState;

    /// Any key may be absent or of the wrong type. Returns the names of those that cannot be read.
    fn restore(&self, view: &ViewState, start: Start) -> Vec<String>;

    /// Why it has paused by itself, if it has.
    fn stall(&self) -> Option<String>;

    /// Draws nothing until the user asks, and says why.
    fn restore_stall(&self, why: String);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Playing,
    /// Draws one frame.
    Paused,
    /// Draws nothing until the user asks, because the project stalled or took the tab down the last time.
    Held,
}

struct Loaded {
    address: Address,
    document: Document,
    view: SavedView,
    unreadable: Vec<String>,
}

impl Loaded {
    fn new(address: Address, Project { contents, view }: Project) -> Self {
        Self { address, document: Document::new(contents), view, unreadable: Vec::new() }
    }
}

impl Projects {
    pub fn new(
        embedded: bool,
        documents: Documents,
        workspace: Workspace,
        compiler: CompilerClient,
        saved: SavedProjects,
        notices: Notices,
    ) -> Self {
        let (viewer, refusal, root, plugins, attempts, is_loading, has_started, stored_view, running, as_opened) =
            Default::default();
        Self {
            embedded,
            documents,
            workspace,
            compiler,
            saved,
            notices,
            viewer,
            refusal,
            root,
            plugins,
            attempts,
            is_loading,
            has_started,
            stored_view,
            running,
            as_opened,
        }
    }

    /// Opens what the address names, now and whenever it changes.
    pub fn start(self, viewer: impl View + 'static) {
        self.viewer.set_value(Some(Box::new(viewer)));
        self.open(Address::current());
        window_event_listener(leptos::ev::hashchange, move |_| self.open(Address::current()));
        window_event_listener(leptos::ev::pagehide, move |_| self.store_view());
        let stored_id = Memo::new(move |_| self.saved.stored_id_of(&self.documents.document()));
        Effect::new(move || {
            if let Some(id) = stored_id.get().filter(|_| !self.is_loading.get_value()) {
                self.take_address(id);
            }
        });
        Effect::new(move || {
            self.workspace.open_files();
            self.workspace.scene();
            self.root.track();
            self.plugins.track();
            self.store_view();
        });
        Effect::new(move || {
            let why = self.viewer.read_value().as_ref().and_then(|viewer| viewer.stall());
            self.running.get().iter().for_each(|key| saving::set_stall(key, why.as_deref()));
        });
    }

    /// The view now has something that the user made, so a link or an example becomes a saved project, as at an edit.
    pub fn keep_view(self) {
        if !self.embedded && self.open_id().is_none() && self.refusal.read_untracked().is_none() {
            self.saved.add(&untrack(|| self.documents.document()));
        }
        self.store_view();
    }

    /// The open project as it is now. It does not subscribe.
    pub fn project(self) -> Project {
        let viewer = self.viewer.read_value();
        untrack(|| {
            let mut keys = viewer.as_ref().map(|it| it.snapshot()).unwrap_or_default();
            keys.extend(self.workspace.scene().map(|path| (SCENE_KEY.to_owned(), path.to_string().into())));
            let view = SavedView::new(self.workspace.open_files(), keys);
            Project { contents: self.documents.contents(), view }.with_root(self.root()).with_plugins(&self.plugins())
        })
    }

    /// The source root for an export, if the project has one of its own.
    pub fn root(self) -> Option<String> {
        self.root.get()
    }

    pub fn choose_root(self, root: String) {
        self.root.set(Some(root));
    }

    /// Where an export puts the plugins.
    pub fn plugins(self) -> PluginPlaces {
        self.plugins.get()
    }

    pub fn place_plugins(self, places: PluginPlaces) {
        self.plugins.set(places);
    }

    /// Why the address could not be opened. The page then shows this in open_files of a project.
    pub fn refusal(self) -> Option<String> {
        self.refusal.get()
    }

    /// Whether the first address has been opened or refused.
    pub fn has_started(self) -> bool {
        self.has_started.get()
    }

    pub fn navigate(self, address: Address) {
        if self.open_id().map(Address::Saved).as_ref() == Some(&address) && !self.is_loading.get_value() {
            return;
        }
        self.push(&address);
        self.open(address);
    }

    /// Makes an embed's project what it was when it was opened, in one step that can be undone.
    pub fn reset(self) {
        let Project { contents, view } = self.as_opened.get_value();
        let announcement = Some("The example is as it was.".to_owned());
        self.documents.apply(Transaction { announcement, ..Transaction::new("the reset", self.changes_to(&contents)) });
        self.show_view(&view);
    }

    /// Brings back what the reader did in an earlier frame of this embed. Models and images cannot change there, so
    /// `edited` has none.
    pub fn resume(self, edited: Project, with_view: bool) {
        let contents = Contents { blobs: self.documents.contents().blobs, ..edited.contents };
        self.documents.apply(Transaction::new("the earlier edits", self.changes_to(&contents)));
        if with_view {
            self.show_view(&edited.view);
        }
    }

    fn changes_to(self, wanted: &Contents) -> Vec<Change> {
        let now = self.documents.contents();
        let files = now.paths().chain(wanted.paths()).map(|path| Change::Put(path.clone(), wanted.content(path)));
        let tuned = now.tunings.keys().chain(wanted.tunings.keys());
        files.chain(tuned.map(|path| Change::Tune(path.clone(), wanted.tuning(path)))).collect()
    }

    fn show_view(self, view: &SavedView) {
        self.workspace.reset(view.open_files(), self.embedded);
        self.restore_view(&view.keys, usual_start());
    }

    fn restore_view(self, keys: &ViewState, start: Start) -> Vec<String> {
        let path = |key: &str| keys.get(key).and_then(|value| value.as_str()).filter(|path| is_project_path(path));
        self.workspace.choose_scene(path(SCENE_KEY).map(Into::into));
        self.root.set(path(ROOT_KEY).map(str::to_owned));
        let plugins = keys.get(PLUGINS_KEY).and_then(|places| serde_json::from_value(places.clone()).ok());
        self.plugins.set(plugins.unwrap_or_default());
        self.viewer.read_value().as_ref().map(|viewer| untrack(|| viewer.restore(keys, start))).unwrap_or_default()
    }

    /// Saves it as a new project, and opens that.
    pub fn create(self, project: Project) {
        *self.attempts.write_value() += 1;
        let loaded = Loaded::new(Address::Home, project);
        let id = self.saved.add(&loaded.document);
        loaded.view.write(&id);
        let address = Address::Saved(id);
        self.push(&address);
        self.install(Loaded { address, ..loaded }, usual_start());
    }

    pub fn delete(self, id: String) {
        spawn_local(async move {
            self.store_view();
            let was_open = self.open_id().as_ref() == Some(&id);
            let deleted = self.saved.delete(&id).await;
            if was_open && self.open_id().is_none() {
                Address::Home.show(false);
                self.open(Address::Home);
            }
            let undo = move || {
                let id = id.clone();
                spawn_local(async move {
                    self.saved.restore(id.clone()).await;
                    if was_open {
                        self.navigate(Address::Saved(id));
                    }
                });
            };
            let notice = match deleted {
                Ok(Some(name)) => Notice::info(format!("Deleted “{name}”.")).with(Action::new("Undo", undo)),
                Ok(None) => Notice::info("Deleted the project."),
                Err(cause) => Notice::error(format!("The project was not deleted: {cause}.")),
            };
            self.notices.show(notice.on(Topic::DeletedProject));
        });
    }

    /// Of the open project, if it is a saved one. It does not subscribe.
    fn open_id(self) -> Option<String> {
        untrack(|| self.saved.id_of(&self.documents.document()))
    }

    /// The present entry of the history first gets the address of the project as it is now, so that Back returns to it.
    fn push(self, address: &Address) {
        if let Some(id) = self.open_id().filter(|_| !self.is_loading.get_value()) {
            Address::Saved(id).show(false);
        }
        address.show(true);
    }

    fn open(self, address: Address) {
        let attempt = self.attempts.get_value() + 1;
        self.attempts.set_value(attempt);
        self.is_loading.set_value(true);
        self.store_view();
        spawn_local(async move {
            let loaded = self.load(address).await;
            let crashed = match &loaded {
                Ok(loaded) if !self.embedded => {
                    bridge::crashed_before(&loaded.address.key()).await.is_ok_and(|it| it.is_truthy())
                }
                _ => false,
            };
            if self.attempts.get_value() != attempt {
                return;
            }
            match loaded {
                Ok(loaded) if crashed && saving::stall(&loaded.address.key()).is_none() => {
                    self.install(loaded, Start::Held);
                    self.notices.error(
                        "This project was running when its tab went down, so it opens paused. Press Play to run it.",
                    );
                }
                Ok(loaded) => self.install(loaded, usual_start()),
                Err(reason) => {
                    self.install(Loaded::new(Address::Home, Project::default()), Start::Held);
                    self.refusal.set(Some(reason));
                }
            }
        });
    }

    async fn load(self, address: Address) -> Result<Loaded, String> {
        let mut link = match &address {
            Address::Home => {
                if let Some(id) = saving::last_opened().filter(|_| !self.embedded)
                    && let Ok(loaded) = self.load_saved(id).await
                {
                    return Ok(loaded);
                }
                return Box::pin(self.load(Address::Example(CATALOG.examples[0].id.clone()))).await;
            }
            Address::Saved(id) => return self.load_saved(id.clone()).await,
            Address::Example(id) => {
                let attempt = self.attempts.get_value();
                let is_wanted = Closure::<dyn Fn() -> bool>::new(move || self.attempts.get_value() == attempt);
                let json = bridge::load_example(id, is_wanted.into_js_value())
                    .await
                    .map_err(|error| bridge::message_of(&error))?;
                serde_json::from_slice(json.as_string().unwrap_or_default().as_bytes())
                    .map_err(|error| format!("the example did not arrive whole ({error})"))?
            }
            Address::Link(fragment) => Link::parse(fragment).map_err(|error| error.to_string())?,
        };
        if self.embedded {
            embedding::present(&mut link);
        }
        let mut unreadable = Vec::new();
        let project = Project::from_link(link, &mut unreadable);
        Ok(Loaded { unreadable, ..Loaded::new(address, project) })
    }

    async fn load_saved(self, id: String) -> Result<Loaded, String> {
        let document = self.saved.open(&id).await?;
        Ok(Loaded { document, view: SavedView::read(&id), address: Address::Saved(id), unreadable: Vec::new() })
    }

    fn install(self, Loaded { address, document, view, mut unreadable }: Loaded, start: Start) {
        self.store_view();
        self.notices.clear();
        self.is_loading.set_value(false);
        self.has_started.maybe_update(|has| !std::mem::replace(has, true));
        self.refusal.set(None);
        self.documents.open(document);
        self.workspace.reset(view.open_files(), self.embedded);
        self.compiler.reset();
        self.running.set(None);
        let stall = saving::stall(&address.key()).filter(|_| !self.embedded);
        unreadable.extend(self.restore_view(&view.keys, if stall.is_some() { Start::Held } else { start }));
        if let (Some(why), Some(viewer)) = (stall, &*self.viewer.read_value()) {
            viewer.restore_stall(why);
        }
        if !unreadable.is_empty() {
            let keys = unreadable.join(", ");
            self.notices.error(format!("Part of the saved view could not be read, and was left out: {keys}."));
        }
        self.stored_view.set_value(Some(self.project().view));
        match address {
            _ if self.embedded => self.as_opened.set_value(Project { contents: self.documents.contents(), view }),
            Address::Saved(id) => self.take_address(id),
            Address::Example(_) | Address::Link(_) => {
                address.stand_in_for_home();
                self.mark_running(&address);
            }
            Address::Home => {}
        }
    }

    fn take_address(self, id: String) {
        let address = Address::Saved(id.clone());
        if address != Address::current() {
            address.show(false);
            self.project().view.write(&id);
        }
        saving::set_last_opened(&id);
        self.mark_running(&address);
    }

    fn mark_running(self, address: &Address) {
        bridge::mark_running(&address.key());
        self.running.set(Some(address.key()));
    }

    /// A tab in which only time has passed stores nothing, so it leaves what a tab in use has stored.
    fn store_view(self) {
        let Some(id) = self.open_id().filter(|_| !self.embedded) else { return };
        let still = |mut view: SavedView| {
            if !view.keys.contains_key("paused") {
                view.keys.remove("time");
            }
            view
        };
        let view = self.project().view;
        if self.stored_view.get_value().map(still) != Some(still(view.clone())) {
            view.write(&id);
            self.stored_view.set_value(Some(view));
        }
    }
}

fn usual_start() -> Start {
    if has_switch("paused") { Start::Paused } else { Start::Playing }
}
