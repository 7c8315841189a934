//! The panels' changes. Each is applied to what the file's present text says, errors and all, and the compiler then
//! writes only what that made different.

use std::sync::Arc;

use leptos::prelude::*;
use passlab_model::pipeline::Pipeline;
use passlab_model::scene::{SAMPLE_SCENE_FILE, Scene, scene_file};
use passlab_model::source::{FilePath, TextEdit, apply_edits};
use passlab_protocol::query;

use super::{Edits, Snapshot};
use crate::documents::{Change, Content, Transaction};
use crate::notices::Notice;
use crate::ui::Action;

/// One change to a description.
pub type Mutation<T> = Box<dyn Fn(&mut T)>;

impl Edits {
    /// Changes the pipeline that runs now, even if another does by the time that it is written.
    pub fn edit_pipeline(self, mutation: Mutation<Pipeline>) {
        let Some(path) = untrack(|| self.workspace.pipeline()) else { return };
        self.submit(async move |snapshot: &Snapshot| {
            let edits = snapshot.pipeline_edits(&path, &mutation).await?;
            self.unless_it_breaks(snapshot, &path, edits).await
        });
    }

    /// Gives a mesh pass of the pipeline that runs a filter, as it was typed.
    pub fn edit_filter(self, pass: String, filter: String) {
        let Some(path) = untrack(|| self.workspace.pipeline()) else { return };
        self.submit(async move |snapshot: &Snapshot| {
            let query = query::WriteFilter { path: path.clone(), pass: pass.clone(), filter: filter.clone() };
            let edits = snapshot
                .ask(query)
                .await?
                .map_err(|cause| refusal(&path, &format!("in the filter `{filter}`, {cause}")))?;
            Ok(key_change(&path, edits))
        });
    }

    pub fn edit_scene(self, mutation: Mutation<Scene>) {
        self.submit(async move |snapshot: &Snapshot| snapshot.scene_transaction(&mutation).await);
    }

    /// A change that would break the project is offered, not made: it may be the first of two that belong together.
    async fn unless_it_breaks(self, snapshot: &Snapshot, path: &FilePath, edits: Vec<TextEdit>) -> super::Outcome {
        let error = snapshot.ask(query::ErrorAfter { path: path.clone(), edits: edits.clone() }).await?;
        let transaction = key_change(path, edits);
        let Some(error) = error else { return Ok(transaction) };
        let files = snapshot.contents.files.clone();
        let write = move || {
            if Arc::ptr_eq(&files, &self.documents.contents().files) {
                self.documents.apply(transaction.clone());
            }
        };
        Err(refusal(path, &error).with(Action::new("Change it anyway", write)))
    }
}

impl Snapshot {
    pub(super) async fn pipeline_edits(
        &self,
        path: &FilePath,
        mutation: &dyn Fn(&mut Pipeline),
    ) -> Result<Vec<TextEdit>, Notice> {
        if self.contents.text(path).is_none() {
            return Err(refusal(path, "it has been renamed or deleted"));
        }
        let mut wanted = self.ask(query::DescribePipeline { path: path.clone() }).await?;
        mutation(&mut wanted);
        self.ask(query::Adopt { path: path.clone(), wanted: Box::new(wanted) })
            .await?
            .map_err(|cause| refusal(path, &cause))
    }

    /// The file of the scene that ran when the change was asked for.
    pub fn scene_file(&self) -> FilePath {
        self.scene.clone().unwrap_or_else(|| scene_file(self.contents.files.keys()))
    }

    /// A project without a scene file gets one, which builds on the sample scene.
    pub async fn scene_transaction(&self, mutation: &dyn Fn(&mut Scene)) -> super::Outcome {
        let path = self.scene_file();
        let written = self.contents.text(&path);
        if written.is_none() && self.scene.is_some() {
            return Err(refusal(&path, "it has been renamed or deleted"));
        }
        let text = written.clone().unwrap_or_else(|| SAMPLE_SCENE_FILE.into());
        let mut wanted = self.ask(query::DescribeScene { text: text.clone() }).await?;
        mutation(&mut wanted);
        let answer = self.ask(query::EditScene { text: text.clone(), wanted: Box::new(wanted) }).await?;
        let edits = answer.map_err(|cause| refusal(&path, &cause))?;
        let change = match written {
            None if !edits.is_empty() => Change::Put(path, Some(Content::Text(apply_edits(&text, &edits).into()))),
            _ => Change::Edit(path, edits),
        };
        Ok(Transaction::new("a change to the scene", vec![change]))
    }
}

fn key_change(path: &FilePath, edits: Vec<TextEdit>) -> Transaction {
    Transaction::new(format!("a change to {path}"), vec![Change::Edit(path.clone(), edits)])
}

fn refusal(path: &str, cause: &str) -> Notice {
    Notice::error(format!("{path} was not changed: {cause}."))
}

pub fn add_missing(names: &mut Vec<String>, wanted: &[String]) {
    for name in wanted {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
}
