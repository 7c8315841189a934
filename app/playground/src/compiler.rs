//! The page's end of the compiler worker: it keeps the worker's copy of the project current, and compiles each edit.

use std::rc::Rc;
use std::sync::Arc;

use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FileKind, FilePath, Files};
use passlab_protocol::{FileChanges, ProjectUpdate, Query, Request, decode, encode};
use serde::de::DeserializeOwned;

use crate::bridge;
use crate::state::App;

#[derive(Clone, Copy, Default)]
pub struct CompilerLink {
    worker: StoredValue<Rc<Mutex<Worker>>, LocalStorage>,
    /// Counts the projects that were opened, so that a late answer about one never lands in the next.
    project: StoredValue<u32>,
    waiting: StoredValue<bool>,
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
    /// The last text without errors, from which a restarted worker gets its last good versions back.
    clean: Option<(u32, Files)>,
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
        if !self.compiled.diagnostics.iter().any(Diagnostic::is_error) {
            self.clean = Some((project, files.clone()));
        }
        Ok(())
    }

    async fn recover(&mut self, project: u32) -> Result<(), String> {
        if self.project.is_none()
            && let Some((_, files)) = self.clean.take_if(|(owner, _)| *owner == project)
        {
            self.compile(project, &files, Query::Compile { watch: None, models: None }).await?;
        }
        Ok(())
    }
}

impl CompilerLink {
    pub fn forget_project(self) {
        *self.project.write_value() += 1;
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
            worker.recover(project).await?;
            worker.compile(project, &files, query).await
        };
        let result = result.await;
        if project == link.project.get_value() {
            if result.is_ok() {
                self.compiled_files.set(files);
                self.compiled.set(Some(worker.compiled.clone()));
            }
            link.failure.set(result.err());
        }
        link.busy.set(link.waiting.get_value());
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
            worker.recover(project).await?;
            worker.send(project, files, query).await
        };
        answer.await.map_err(|cause| self.notices.error(failure_message(&cause))).ok()
    }
}

pub fn failure_message(cause: &str) -> String {
    format!("The compiler stopped ({cause}) and was restarted. Your text is safe.")
}
