//! The page's end of the compiler worker: it keeps the worker's copy of the project current, and compiles each edit.

use std::rc::Rc;
use std::sync::Arc;

use futures::channel::oneshot;
use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::editor::Vocabulary;
use passlab_model::pipeline::Pipeline;
use passlab_model::scene::Scene;
use passlab_model::source::{FileKind, FilePath, Files};
use passlab_protocol::query::{self, Query, Request, Written};
use passlab_protocol::{Call, FileChanges, Precompiled, decode, encode};
use wasm_bindgen::JsValue;

use crate::bridge;
use crate::documents::{Document, Documents};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct CompilerClient {
    documents: Documents,
    workspace: Workspace,
    worker: StoredValue<Rc<Mutex<Worker>>, LocalStorage>,
    /// The open project's last text without errors, from which a new worker gets its last good versions.
    clean: StoredValue<Option<Arc<Files>>>,
    /// A compile waits for its turn, and will take every edit that comes until then.
    is_queued: StoredValue<bool>,
    is_busy: RwSignal<bool>,
    waiters: StoredValue<Vec<oneshot::Sender<()>>>,
    compiled: RwSignal<Option<Compiled>>,
    vocabulary: RwSignal<Option<Vocabulary>>,
    failure: RwSignal<Option<String>>,
}

/// The result of a compile.
#[derive(Clone)]
pub struct Compiled {
    pub project: Arc<CompiledProject>,
    /// The text that its spans refer to. The project may be a keystroke ahead.
    pub files: Arc<Files>,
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

/// What the worker holds.
#[derive(Default)]
struct Worker {
    /// `None` while it holds nothing.
    document: Option<Document>,
    files: Arc<Files>,
    compiled: Arc<CompiledProject>,
}

impl Worker {
    async fn send(&mut self, document: &Document, files: &Arc<Files>, query: Query) -> Result<Vec<u8>, String> {
        let reset = self.document.as_ref() != Some(document);
        if reset {
            *self = Self::default();
        }
        let request = Request { reset, changes: FileChanges::between(&self.files, files), query };
        self.files = files.clone();
        let answer = bridge::call_worker("compiler", &encode(&request)).await;
        self.document = answer.is_ok().then(|| document.clone());
        answer
    }

    async fn call<Q: Call<Query>>(
        &mut self,
        document: &Document,
        files: &Arc<Files>,
        query: Q,
    ) -> Result<Q::Answer, String> {
        decode(&self.send(document, files, query.into()).await?)
    }

    async fn compile(
        &mut self,
        document: &Document,
        files: Arc<Files>,
        query: query::Compile,
    ) -> Result<Compiled, String> {
        let (update, written) = self.call(document, &files, query).await?;
        self.compiled = Arc::new(update.apply(&self.compiled));
        bridge::measure_compile();
        Ok(Compiled { project: self.compiled.clone(), files, written: Arc::new(written) })
    }
}

impl CompilerClient {
    pub fn new(documents: Documents, workspace: Workspace) -> Self {
        let client = Self {
            documents,
            workspace,
            worker: StoredValue::default(),
            clean: StoredValue::default(),
            is_queued: StoredValue::default(),
            is_busy: RwSignal::default(),
            waiters: StoredValue::default(),
            compiled: RwSignal::default(),
            vocabulary: RwSignal::default(),
            failure: RwSignal::default(),
        };
        // It is busy from the moment of the change, so that `settled` can be awaited at once.
        documents.listen(move |applied| {
            let changes_files = applied.transaction.changes.iter().any(|change| !change.paths().is_empty());
            if applied.is_open && changes_files {
                client.compile();
            }
        });
        let wanted = Memo::new(move |_| (workspace.watch(), workspace.pipeline()));
        Effect::new(move || {
            wanted.with(|_| ());
            client.compile();
        });
        spawn_local(async move {
            if let Ok(words) = client.ask(query::Vocabulary {}).await {
                client.vocabulary.set(Some(words));
            }
        });
        client
    }

    /// `None` until the open project's first compile.
    pub fn compiled(self) -> Option<Compiled> {
        self.compiled.get()
    }

    pub fn project(self) -> Option<Arc<CompiledProject>> {
        Some(self.compiled()?.project)
    }

    /// How many diagnostics meet `test`.
    pub fn count_problems(self, test: impl Fn(&Diagnostic) -> bool) -> usize {
        self.project().map_or(0, |project| project.diagnostics.iter().filter(|diagnostic| test(diagnostic)).count())
    }

    pub fn vocabulary(self) -> Option<Vocabulary> {
        self.vocabulary.get()
    }

    /// Whether the last compile is behind the text.
    pub fn is_busy(self) -> bool {
        self.is_busy.get()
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
        self.compiled.set(None);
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
        let (document, watch, running) =
            untrack(|| (self.documents.document(), self.workspace.watch(), self.workspace.pipeline()));
        let contents = document.contents();
        let is_model = |path: &&FilePath| FileKind::of(path) == Some(FileKind::Model);
        let models = Some(contents.blobs.keys().filter(is_model).cloned().collect());
        let result = async {
            self.recover(&mut worker, &document).await?;
            worker.compile(&document, contents.files, query::Compile { watch, models, running }).await
        };
        let result = result.await;
        if self.documents.is_open(&document) {
            self.failure.set(result.map(|compiled| self.publish(compiled)).err());
        }
        if !self.is_queued.get_value() {
            self.is_busy.set(false);
            self.waiters.write_value().drain(..).for_each(|waiter| _ = waiter.send(()));
        }
    }

    async fn recover(self, worker: &mut Worker, document: &Document) -> Result<(), String> {
        let is_new = worker.document.as_ref() != Some(document) && self.documents.is_open(document);
        let clean = self.clean.write_value().take_if(|_| is_new);
        if let Some(files) = clean {
            worker.compile(document, files, query::Compile { watch: None, models: None, running: None }).await?;
        }
        Ok(())
    }

    fn publish(self, compiled: Compiled) {
        if !compiled.project.diagnostics.iter().any(Diagnostic::is_error) {
            self.clean.set_value(Some(compiled.files.clone()));
        }
        self.compiled.set(Some(compiled));
    }

    /// Runs an example while the compiler is still on its way.
    async fn show_precompiled(self) {
        let Some(bytes) = Some(bridge::take_precompiled().await).filter(JsValue::is_truthy) else { return };
        let Ok(Precompiled { files, project, vocabulary }) = decode(&bridge::bytes_of(bytes)) else { return };
        let present = self.documents.contents().files;
        if self.compiled.read_untracked().is_none() && *present == files {
            self.vocabulary.set(Some(vocabulary));
            self.publish(Compiled { project: Arc::new(project), files: present, written: Arc::default() });
        }
    }
}

pub fn failure_message(cause: &str) -> String {
    format!("The compiler stopped ({cause}) and was restarted. Your text is safe.")
}
