//! The page's end of the compiler worker: it keeps the worker's copy of the project current, and compiles each edit.

use std::rc::Rc;
use std::sync::Arc;

use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FileKind, FilePath, Files};
use passlab_protocol::{FileChanges, Precompiled, ProjectUpdate, Query, Request, decode, encode};
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

use crate::bridge;
use crate::state::App;

#[derive(Clone, Copy, Default)]
pub struct CompilerLink {
    worker: StoredValue<Rc<Mutex<Worker>>, LocalStorage>,
    /// Counts the projects that were opened, so that a late answer about one never lands in the next.
    pub project: StoredValue<u32>,
    waiting: StoredValue<bool>,
    /// The open project's last text without errors, from which a new worker gets its last good versions.
    clean: StoredValue<Option<Files>>,
    /// `compiled` is behind the text.
    pub busy: RwSignal<bool>,
    /// Why the last compile gave no answer.
    pub failure: RwSignal<Option<String>>,
}

/// What the worker holds.
#[derive(Default)]
struct Worker {
    /// `None` while it holds nothing.
    project: Option<u32>,
    files: Files,
    compiled: Arc<CompiledProject>,
}

impl Worker {
    async fn send(&mut self, project: u32, files: &Files, query: Query) -> Result<Vec<u8>, String> {
        let reset = self.project != Some(project);
        if reset {
            self.files.clear();
            self.compiled = Arc::default();
        }
        let request = Request { reset, changes: FileChanges::between(&self.files, files), query };
        self.files.clone_from(files);
        let answer = bridge::call_worker("compiler", &encode(&request)).await;
        self.project = answer.is_ok().then_some(project);
        answer
    }

    async fn compile(&mut self, project: u32, files: &Files, query: Query) -> Result<(), String> {
        let update: ProjectUpdate = decode(&self.send(project, files, query).await?)?;
        self.compiled = Arc::new(update.apply(&self.compiled));
        bridge::measure_compile();
        Ok(())
    }

    async fn recover(&mut self, project: u32, link: CompilerLink) -> Result<(), String> {
        let is_new = self.project != Some(project) && project == link.project.get_value();
        let clean = link.clean.write_value().take_if(|_| is_new);
        if let Some(files) = clean {
            self.compile(project, &files, Query::Compile { watch: None, models: None }).await?;
        }
        Ok(())
    }
}

impl CompilerLink {
    pub fn forget_project(self) {
        *self.project.write_value() += 1;
        self.clean.set_value(None);
    }
}

impl App {
    pub fn compile_on_change(self) {
        Effect::new(move || {
            self.files.track();
            self.blobs.track();
            self.watch.track();
            self.compile();
        });
    }

    /// Edits that arrive while the worker is busy share one compile.
    pub fn compile(self) {
        if !std::mem::replace(&mut *self.compiler.waiting.write_value(), true) {
            self.compiler.busy.set(true);
            spawn_local(self.compile_in_turn());
        }
    }

    async fn compile_in_turn(self) {
        let link = self.compiler;
        let worker = link.worker.get_value();
        let mut worker = worker.lock().await;
        link.waiting.set_value(false);
        let (project, files) = (link.project.get_value(), self.files.get_untracked());
        let is_model = |path: &&FilePath| FileKind::of(path) == Some(FileKind::Model);
        let models = self.blobs.read_untracked().keys().filter(is_model).cloned().collect();
        let query = Query::Compile { watch: self.watch.get_untracked(), models: Some(models) };
        let result = async {
            worker.recover(project, link).await?;
            worker.compile(project, &files, query).await
        };
        let result = result.await;
        if project == link.project.get_value() {
            if result.is_ok() {
                self.show_compiled(files, worker.compiled.clone());
            }
            link.failure.set(result.err());
        }
        link.busy.set(link.waiting.get_value());
    }

    fn show_compiled(self, files: Files, project: Arc<CompiledProject>) {
        if !project.diagnostics.iter().any(Diagnostic::is_error) {
            self.compiler.clean.set_value(Some(files.clone()));
        }
        self.compiled_files.set(files);
        self.compiled.set(Some(project));
    }

    /// Runs an example while the compiler is still on its way.
    pub async fn show_precompiled(self) {
        let Some(bytes) = Some(bridge::take_precompiled().await).filter(JsValue::is_truthy) else { return };
        let Ok(Precompiled { files, project, vocabulary }) = decode(&bridge::bytes_of(bytes)) else { return };
        if self.compiled.read_untracked().is_none() && *self.files.read_untracked() == files {
            self.editor.code().set_vocabulary(bridge::to_js(&vocabulary));
            self.show_compiled(files, Arc::new(project));
        }
    }

    /// Asks about the project's text as it is now. `None` if the compiler failed, which the user is told, or if the
    /// text changed meanwhile, so that the answer's spans would be wrong.
    pub async fn ask<T: DeserializeOwned>(self, query: Query) -> Option<T> {
        let (project, files) = (self.compiler.project.get_value(), self.files.get_untracked());
        let answer = self.ask_about(project, &files, query).await?;
        (*self.files.read_untracked() == files).then_some(answer)
    }

    /// As [`App::ask`], for callers that can use an answer about text that has changed since.
    pub fn ask_anyway<T: DeserializeOwned>(self, query: Query) -> impl Future<Output = Option<T>> {
        let (project, files) = (self.compiler.project.get_value(), self.files.get_untracked());
        async move { self.ask_about(project, &files, query).await }
    }

    async fn ask_about<T: DeserializeOwned>(self, project: u32, files: &Files, query: Query) -> Option<T> {
        decode(&self.exchange(project, files, query).await?).ok()
    }

    async fn exchange(self, project: u32, files: &Files, query: Query) -> Option<Vec<u8>> {
        let worker = self.compiler.worker.get_value();
        let mut worker = worker.lock().await;
        let answer = async {
            worker.recover(project, self.compiler).await?;
            worker.send(project, files, query).await
        };
        answer.await.map_err(|cause| self.notices.error(failure_message(&cause))).ok()
    }
}

pub fn failure_message(cause: &str) -> String {
    format!("The compiler stopped ({cause}) and was restarted. Your text is safe.")
}
