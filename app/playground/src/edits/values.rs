//! Tuned values, and how they meet the defaults in the text.

use std::cell::RefCell;
use std::sync::Arc;

use leptos::prelude::*;
use passlab_model::compiled::CompiledProject;
use passlab_model::pipeline::Pipeline;

use super::{Edits, Snapshot};
use crate::documents::{Cause, Change, Transaction, Tuning};
use crate::notices::Notice;

impl Edits {
    /// Changes the values of the pipeline that runs. `what` names them in the history.
    pub fn tune(self, what: &str, change: impl FnOnce(&mut Tuning)) {
        let Some(path) = untrack(|| self.workspace.pipeline()) else { return };
        let mut tuning = self.documents.contents().tuning(&path);
        let before = tuning.clone();
        change(&mut tuning);
        let compiled = untrack(|| self.compiler.compiled());
        for parameter in compiled.iter().filter_map(|it| it.written_pipeline(&path)).flat_map(|it| &it.parameters) {
            if tuning.values.get(&parameter.name) != before.values.get(&parameter.name) {
                self.tuned_over.write_value().insert((path.clone(), parameter.name.clone()), parameter.default.clone());
            }
        }
        self.documents.apply(Transaction::new(format!("a change to {what}"), vec![Change::Tune(path, tuning)]));
    }

    /// Writes the running pipeline's tuned values into its text. They stay tuned until that text runs.
    pub fn adopt(self) {
        let Some(path) = untrack(|| self.workspace.pipeline()) else { return };
        let running = untrack(|| self.compiler.project()).unwrap_or_default();
        self.submit(async move |snapshot: &Snapshot| {
            let tuning = snapshot.contents.tuning(&path);
            let tuned = running.pipeline(&path).map(|it| tuning.overrides(&it.description.parameters));
            let unwritten = RefCell::new(tuned.unwrap_or_default());
            let write_defaults = |pipeline: &mut Pipeline| {
                for parameter in &mut pipeline.parameters {
                    unwritten.borrow_mut().remove(&parameter.name);
                    parameter.default = tuning.value_of(parameter).unwrap_or_else(|| parameter.default.clone());
                }
            };
            let edits = snapshot.pipeline_edits(&path, &write_defaults).await?;
            let names: Vec<String> = unwritten.take().into_keys().collect();
            if !names.is_empty() {
                let names = names.join(", ");
                return Err(Notice::error(format!(
                    "{path} was not changed: the declaration of {names} has an error. Fix that first."
                )));
            }
            Ok(Transaction::new("Adopt Into Source", vec![Change::Edit(path.clone(), edits)]))
        });
    }

    /// Editing a default drops the value that was tuned over it, in the same undo step. A default that an undo or a
    /// redo changes drops nothing, since those bring back the values that belong to it.
    pub(super) fn let_defaults_win(self) {
        let replayed = StoredValue::new(false);
        self.documents.listen(move |applied| {
            if matches!(applied.cause, Cause::Undo | Cause::Redo)
                && !Arc::ptr_eq(&applied.before.files, &applied.after.files)
            {
                replayed.set_value(true);
            }
        });
        Effect::new(move |before: Option<Option<Arc<CompiledProject>>>| {
            let Some(compiled) = self.compiler.compiled() else {
                replayed.set_value(false);
                self.tuned_over.write_value().clear();
                return None;
            };
            let contents = self.documents.contents();
            if let Some(before) = before.flatten().filter(|_| !replayed.get_value()) {
                let yielded = contents.tunings.iter().filter_map(|(path, tuning)| {
                    let (old, new) = (before.pipeline(path)?, compiled.project.pipeline(path)?);
                    let mut tuning = tuning.clone();
                    let tuned_over =
                        |name: &str| self.tuned_over.read_value().get(&(path.clone(), name.to_owned())).cloned();
                    tuning.yield_to_edits(&old.description.parameters, &new.description.parameters, tuned_over);
                    Some(Change::Tune(path.clone(), tuning))
                });
                let document = untrack(|| self.documents.document());
                self.documents.apply_to(&document, Transaction::new("", yielded.collect()), Cause::Consequence);
            }
            if Arc::ptr_eq(&compiled.files, &contents.files) {
                replayed.set_value(false);
            }
            Some(compiled.project)
        });
    }
}
