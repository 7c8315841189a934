//! The owner of the compiler's results. It compiles each edit, and carries the page's other questions to the compiler.
//!
//! In a large project an edit compiles only what runs and what is open. A second worker checks all of the project once
//! typing pauses, so that no key ever waits for that.

mod scope;
mod worker;

use std::rc::Rc;
use std::sync::Arc;

use futures::channel::oneshot;
use futures::lock::Mutex;
use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::editor::Vocabulary;
use passlab_model::pipeline::Pipeline;
use passlab_model::scene::{Scene, scene_file};
use passlab_model::source::{FileKind, FilePath, Files};
use passlab_protocol::query::{self, Query, Written};
use passlab_protocol::{Call, Precompiled, decode};
use wasm_bindgen::JsValue;

use scope::Checked;
use worker::Worker;

use crate::bridge;
use crate::documents::{Contents, Document, Documents};
use crate::workspace::Workspace;

/// How long typing must pause, in milliseconds, before all of a large project is checked.
const CHECK_DELAY: u32 = 300;

#[derive(Clone, Copy)]
pub struct CompilerClient {
    documents: Documents,
    workspace: Workspace,
    worker: StoredValue<Rc<Mutex<Worker>>, LocalStorage>,
    /// The second worker, unless a check has taken it.
    checker: StoredValue<Option<Worker>, LocalStorage>,
    checked: StoredValue<Option<Checked>>,
    is_checking: RwSignal<bool>,
    /// The open project's last text without errors, from which a new worker gets its last good versions.
    clean: StoredValue<Option<Arc<Files>>>,
    /// A compile waits for its turn, and will take every edit that comes until then.
    is_queued: StoredValue<bool>,
    is_busy: RwSignal<bool>,
    has_arrived: RwSignal<bool>,
    has_answers: RwSignal<bool>,
    waiters: StoredValue<Vec<oneshot::Sender<()>>>,
    compiled: RwSignal<Option<Compiled>>,
    backdrop: RwSignal<Option<Arc<CompiledProject>>>,
    vocabulary: RwSignal<Option<Vocabulary>>,
    failure: RwSignal<Option<String>>,
}

/// The result of a compile.
#[derive(Clone)]
pub struct Compiled {
    pub project: Arc<CompiledProject>,
    /// The text that its spans refer to. The project may be a keystroke ahead.
    pub files: Arc<Files>,
    /// Of the whole project, as far as they are known. `project` has only those of what was compiled.
    pub diagnostics: Arc<[Diagnostic]>,
    /// What was compiled, if not everything.
    first: Option<Vec<FilePath>>,
    written: Arc<Written>,
}

impl Compiled {
    /// What a pipeline's text says, also while an older version of it runs, or none.
    pub fn written_pipeline(&self, path: &FilePath) -> Option<&Pipeline> {
        match &self.written.pipeline {
            Some((broken, description)) if broken == path => Some(description),
            _ => Some(&self.project.pipeline(path)?.description),
        }
    }

    /// The same for the scene.
    pub fn written_scene(&self) -> &Scene {
        self.written.scene.as_ref().unwrap_or(&self.project.scene)
    }
}

impl CompilerClient {
    pub fn new(documents: Documents, workspace: Workspace) -> Self {
        let client = Self {
            documents,
            workspace,
            worker: StoredValue::new_local(Rc::new(Mutex::new(Worker::new("compiler")))),
            checker: StoredValue::new_local(Some(Worker::new("checker"))),
            checked: StoredValue::default(),
            is_checking: RwSignal::default(),
            clean: StoredValue::default(),
            is_queued: StoredValue::default(),
            is_busy: RwSignal::default(),
            has_arrived: RwSignal::default(),
            has_answers: RwSignal::default(),
            waiters: StoredValue::default(),
            compiled: RwSignal::default(),
            backdrop: RwSignal::default(),
            vocabulary: RwSignal::default(),
            failure: RwSignal::default(),
        };
        // It is busy from the moment of the change, so that `settled` can be awaited at once.
        documents.listen(move |applied| {
            let changes_files = applied.transaction.changes.iter().any(|change| !change.paths().is_empty());
            if applied.is_open && changes_files {
                // The last check was of the same text, but of other models.
                if !Arc::ptr_eq(&applied.before.blobs, &applied.after.blobs) {
                    client.checked.set_value(None);
                }
                client.compile();
            }
        });
        let wanted = Memo::new(move |_| {
            let first = scope::first_files(&documents.contents().files, workspace.open_files());
            (workspace.probes(), workspace.pipeline(), workspace.scene(), first)
        });
        Effect::new(move |before: Option<Option<FilePath>>| {
            let scene = wanted.read().2.clone();
            // The last check may have been of the same text, but of another scene.
            if before.flatten() != scene {
                client.checked.set_value(None);
            }
            client.compile();
            scene
        });
        client
    }

    pub fn load_vocabulary(self) {
        spawn_local(async move {
            // A question about a project that was closed during the download would make the worker drop the open one.
            bridge::answers_downloaded().await;
            if let Ok(words) = self.ask(query::Vocabulary {}).await {
                self.vocabulary.set(Some(words));
            }
        });
    }

    /// Whether the project needs the compiler, which is still on its way. An example does only once it is changed or probed.
    pub fn is_awaited(self) -> bool {
        let is_precompiled = |compiled: &Compiled| {
            Arc::ptr_eq(&compiled.files, &self.documents.files()) && self.workspace.probes() == Default::default()
        };
        !self.has_arrived.get() && !self.compiled.read().as_ref().is_some_and(is_precompiled)
    }

    /// Whether the code for other queries than compiles has come.
    pub fn has_answers(self) -> bool {
        self.has_answers.get()
    }

    /// `None` until the open project's first compile.
    pub fn compiled(self) -> Option<Compiled> {
        self.compiled.get()
    }

    pub fn project(self) -> Option<Arc<CompiledProject>> {
        Some(self.compiled()?.project)
    }

    /// The base of the open project's scene, which stands in for the project until the compiler has arrived.
    pub fn backdrop(self) -> Option<Arc<CompiledProject>> {
        self.backdrop.get().filter(|_| self.compiled.read().is_none())
    }

    /// How many diagnostics meet `test`.
    pub fn count_problems(self, test: impl Fn(&Diagnostic) -> bool) -> usize {
        self.compiled
            .read()
            .as_ref()
            .map_or(0, |compiled| compiled.diagnostics.iter().filter(|diagnostic| test(diagnostic)).count())
    }

    pub fn vocabulary(self) -> Option<Vocabulary> {
        self.vocabulary.get()
    }

    /// Whether the last compile is behind the text.
    pub fn is_busy(self) -> bool {
        self.is_busy.get()
    }

    /// Whether the diagnostics of files that neither run nor are open may be behind the text.
    pub fn is_checking(self) -> bool {
        self.is_checking.get()
    }

    /// Why the last compile gave no answer.
    pub fn failure(self) -> Option<String> {
        self.failure.get()
    }

    /// Ends once the present text has been compiled, or that has failed.
    pub async fn settled(self) {
        if self.is_busy.get_untracked() {
            let (sender, settled) = oneshot::channel();
            self.waiters.write_value().push(sender);
            _ = settled.await;
        }
    }

    /// Starts afresh on the project that has just been opened.
    pub fn reset(self) {
        self.clean.set_value(None);
        self.checked.set_value(None);
        self.compiled.set(None);
        self.backdrop.set(None);
        self.failure.set(None);
        self.compile();
        spawn_local(self.show_precompiled());
    }

    /// Edits that arrive while the worker is busy share one compile.
    pub fn compile(self) {
        if !std::mem::replace(&mut *self.is_queued.write_value(), true) {
            self.is_busy.set(true);
            spawn_local(self.compile_in_turn());
        }
    }

    /// Asks about the open project's text as it is at this call. The error is a message for the user.
    pub fn ask<Q: Call<Query>>(self, query: Q) -> impl Future<Output = Result<Q::Answer, String>> + use<Q> {
        let document = untrack(|| self.documents.document());
        let files = document.contents().files;
        async move { self.ask_about(&document, &files, query).await }
    }

    /// The same for any text of any project.
    pub async fn ask_about<Q: Call<Query>>(
        self,
        document: &Document,
        files: &Arc<Files>,
        query: Q,
    ) -> Result<Q::Answer, String> {
        decode(&self.exchange(document, files, query.into()).await?)
    }

    async fn exchange(self, document: &Document, files: &Arc<Files>, query: Query) -> Result<Vec<u8>, String> {
        // It waits outside the lock, so that compiles go on meanwhile.
        bridge::answers_downloaded().await;
        self.has_answers.maybe_update(|has| !std::mem::replace(has, true));
        let worker = self.worker.get_value();
        let mut worker = worker.lock().await;
        let answer = async {
            self.recover(&mut worker, document).await?;
            worker.send(document, files, query).await
        };
        answer.await.map_err(|cause| failure_message(&cause))
    }

    async fn compile_in_turn(self) {
        let worker = self.worker.get_value();
        let mut worker = worker.lock().await;
        self.is_queued.set_value(false);
        let (document, probes, open_files) =
            untrack(|| (self.documents.document(), self.workspace.probes(), self.workspace.open_files()));
        let contents = document.contents();
        let (running, first) = (open_files.pipeline.clone(), scope::first_files(&contents.files, open_files));
        let scene = self.scene();
        let query = query::Compile { only: first.clone(), probes, models: Some(models(&contents)), running, scene };
        let result = async {
            self.recover(&mut worker, &document).await?;
            worker.compile(&document, &contents.files, query).await
        };
        let result = result.await;
        self.has_arrived.maybe_update(|has| !std::mem::replace(has, true));
        match result {
            _ if !self.documents.is_open(&document) => {}
            Ok((project, written)) => {
                self.failure.set(None);
                self.publish(project, contents.files, first, Arc::new(written));
            }
            Err(cause) => self.failure.set(Some(cause)),
        }
        if !self.is_queued.get_value() {
            self.is_busy.set(false);
            self.waiters.write_value().drain(..).for_each(|waiter| _ = waiter.send(()));
        }
    }

    fn scene(self) -> Option<FilePath> {
        untrack(|| self.workspace.scene())
    }

    async fn recover(self, worker: &mut Worker, document: &Document) -> Result<(), String> {
        let is_new = !worker.holds(document) && self.documents.is_open(document);
        let clean = self.clean.write_value().take_if(|_| is_new);
        if let Some(files) = clean {
            let only = scope::first_files(&files, untrack(|| self.workspace.open_files()));
            let query =
                query::Compile { only, probes: Default::default(), models: None, running: None, scene: self.scene() };
            worker.compile(document, &files, query).await?;
        }
        Ok(())
    }

    fn publish(
        self,
        project: Arc<CompiledProject>,
        files: Arc<Files>,
        first: Option<Vec<FilePath>>,
        written: Arc<Written>,
    ) {
        if !project.diagnostics.iter().any(Diagnostic::stops_drawing) {
            self.clean.set_value(Some(files.clone()));
        }
        let diagnostics = match (&first, &*self.checked.read_value()) {
            (Some(first), Some(checked)) => scope::all_diagnostics(&files, first, &project.diagnostics, checked).into(),
            _ => project.diagnostics.as_slice().into(),
        };
        self.compiled.set(Some(Compiled { project, files, diagnostics, first, written }));
        if self.needs_check()
            && let Some(checker) = self.checker.write_value().take()
        {
            self.is_checking.set(true);
            spawn_local(self.check_the_rest(checker));
        }
    }

    fn needs_check(self) -> bool {
        let is_checked =
            |files| self.checked.read_value().as_ref().is_some_and(|checked| Arc::ptr_eq(&checked.files, files));
        self.compiled.read_untracked().as_ref().is_some_and(|it| it.first.is_some() && !is_checked(&it.files))
    }

    async fn check_the_rest(self, mut checker: Worker) {
        while self.needs_check() {
            let document = untrack(|| self.documents.document());
            let contents = document.contents();
            TimeoutFuture::new(CHECK_DELAY).await;
            if !Arc::ptr_eq(&contents.files, &self.documents.contents().files) || self.is_busy.get_untracked() {
                continue;
            }
            let scene = self.scene();
            let query = query::Check { models: models(&contents), scene: scene.clone() };
            let answer = checker.call(&document, &contents.files, query).await;
            if scene != self.scene() {
                continue;
            }
            match (answer, self.compiled.get_untracked().filter(|_| self.documents.is_open(&document))) {
                (Ok(diagnostics), Some(Compiled { project, files, first, written, .. })) => {
                    self.checked.set_value(Some(Checked { files: contents.files, diagnostics }));
                    self.publish(project, files, first, written);
                }
                (Err(cause), Some(_)) => self.failure.set(Some(cause)),
                (_, None) => {}
            }
            if self.failure.read_untracked().is_some() {
                break;
            }
        }
        self.checker.set_value(Some(checker));
        self.is_checking.set(false);
    }

    /// Runs an example, or shows any other project's base, while the compiler is still on its way.
    async fn show_precompiled(self) {
        let example = precompiled(bridge::take_precompiled().await);
        let (document, present) = (untrack(|| self.documents.document()), self.documents.contents().files);
        if self.compiled.read_untracked().is_some() {
            return;
        }
        if let Some(Precompiled { project, vocabulary, .. }) = example.filter(|it| it.files == *present) {
            self.vocabulary.set(Some(vocabulary));
            return self.publish(Arc::new(project), present, None, Arc::default());
        }
        let scene = present.get(&self.scene().unwrap_or_else(|| scene_file(present.keys())));
        let base = precompiled(bridge::load_backdrop(scene.map(|text| &**text)).await);
        if let Some(base) = base.filter(|_| self.documents.is_open(&document)) {
            self.backdrop.set(Some(Arc::new(base.project)));
        }
    }
}

fn precompiled(bytes: JsValue) -> Option<Precompiled> {
    decode(&bridge::bytes_of(Some(bytes).filter(JsValue::is_truthy)?)).ok()
}

/// The files that a scene can name by their paths: models and panoramas.
fn models(contents: &Contents) -> Vec<FilePath> {
    contents
        .blobs
        .keys()
        .filter(|path| matches!(FileKind::of(path), Some(FileKind::Model | FileKind::Panorama)))
        .cloned()
        .collect()
}

pub fn failure_message(cause: &str) -> String {
    format!("The compiler stopped ({cause}) and was restarted. Your text is safe.")
}
