//! The editor's commands that change code.

use leptos::prelude::*;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::editor::FileEdits;
use passlab_model::source::{FilePath, Location, TextEdit};
use passlab_protocol::query::{self, Cursor};

use super::{Edits, Snapshot};
use crate::documents::{Change, Transaction};
use crate::notices::Notice;
use crate::workspace::follow_span;

impl Edits {
    /// `name` is where the symbol stands in the present text.
    pub fn rename_symbol(self, name: Location, new_name: String) {
        let asked_in = self.documents.contents().text(&name.path).unwrap_or_default();
        self.submit(async move |snapshot: &Snapshot| {
            let refusal = |reason: &str| Notice::error(format!("Not renamed: {reason}."));
            let span = snapshot.contents.text(&name.path).and_then(|text| follow_span(name.span, &asked_in, &text));
            let offset = span.ok_or_else(|| refusal("the name was edited meanwhile"))?.start;
            let query = query::Rename { at: Cursor { path: name.path.clone(), offset }, name: new_name.clone() };
            let files = snapshot.ask(query).await?.map_err(|it| refusal(&it))?;
            let announcement = (files.len() > 1).then(|| format!("Renamed in {} files.", files.len()));
            let mut changes = Vec::new();
            for FileEdits { path, edits } in files {
                changes.extend(snapshot.renamed_tuning(&path, &edits).await?);
                changes.push(Change::Edit(path, edits));
            }
            Ok(Transaction { announcement, ..Transaction::new(format!("the rename to {new_name}"), changes) })
        });
    }

    pub fn format(self, path: FilePath) {
        self.submit(async move |snapshot: &Snapshot| {
            match snapshot.ask(query::Format { path: path.clone() }).await? {
                Ok(edits) if edits.is_empty() => Err(Notice::info("The file is already formatted.")),
                Ok(edits) => Ok(in_editor("Format", &path, edits)),
                Err(reason) => Err(Notice::info(format!("Not formatted: {reason}"))),
            }
        });
    }

    /// Applies a diagnostic's fix. If its file has changed since, the same diagnostic is looked up in the new text.
    pub fn fix(self, diagnostic: Diagnostic) {
        self.submit(async move |snapshot: &Snapshot| {
            self.compiler.settled().await;
            let Location { path, span } = &diagnostic.location;
            let compiled = untrack(|| self.compiler.compiled());
            let compiled = compiled.filter(|it| it.files.get(path) == snapshot.contents.files.get(path));
            let alike = compiled.iter().flat_map(|it| it.diagnostics.iter()).filter(|other| {
                (other.code, &other.message, &other.location.path) == (diagnostic.code, &diagnostic.message, path)
            });
            let nearest = alike.min_by_key(|other| other.location.span.start.abs_diff(span.start));
            let fix = nearest.and_then(|it| it.fix.clone()).ok_or_else(|| Notice::info("That problem is gone."))?;
            Ok(Transaction { shows: Some(path.clone()), ..in_editor("a quick fix", path, fix.edits) })
        });
    }

    /// Applies every fix in these files, and those that become possible after them.
    pub fn fix_all(self, paths: Vec<FilePath>) {
        self.submit(async move |snapshot: &Snapshot| {
            let mut changes = Vec::new();
            for path in &paths {
                let edits = snapshot.ask(query::FixAll { path: path.clone() }).await?;
                if !edits.is_empty() {
                    changes.push(Change::Edit(path.clone(), edits));
                }
            }
            if changes.is_empty() {
                return Err(Notice::info("No problem here has a quick fix."));
            }
            let announcement = (changes.len() > 1).then(|| format!("Applied the fixes in {} files.", changes.len()));
            Ok(Transaction { announcement, ..Transaction::new("Fix all", changes) })
        });
    }
}

impl Snapshot {
    /// Values are tuned by name, so they follow a uniform whose declared name is among the edits.
    async fn renamed_tuning(&self, path: &FilePath, edits: &[TextEdit]) -> Result<Option<Change>, Notice> {
        let Some(mut tuning) = self.contents.tunings.get(path).cloned() else { return Ok(None) };
        let pipeline = self.ask(query::DescribePipeline { path: path.clone() }).await?;
        for parameter in &pipeline.parameters {
            if let Some(edit) = edits.iter().find(|edit| edit.span == parameter.span)
                && let Some(value) = tuning.values.remove(&parameter.name)
            {
                tuning.values.insert(edit.text.clone(), value);
            }
        }
        Ok(Some(Change::Tune(path.clone(), tuning)))
    }
}

fn in_editor(label: &str, path: &FilePath, edits: Vec<TextEdit>) -> Transaction {
    Transaction { typed_in: Some(path.clone()), ..Transaction::new(label, vec![Change::Edit(path.clone(), edits)]) }
}
