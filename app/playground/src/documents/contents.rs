//! All that a user can change in a project, and the changes themselves.

use std::sync::Arc;

use passlab_model::order::Order;
use passlab_model::source::{FilePath, Files, Span, TextEdit, apply_edits};
use passlab_protocol::Blobs;

use super::tuning::{Tuning, Tunings};

/// A copy is cheap, and stays as it is when the project changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contents {
    pub name: String,
    pub files: Arc<Files>,
    /// Models and images, as they were imported.
    pub blobs: Arc<Blobs>,
    pub tunings: Arc<Tunings>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(Arc<str>),
    Blob(Arc<[u8]>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Creates or replaces a file. `None` deletes it.
    Put(FilePath, Option<Content>),
    /// Edits a text file that exists.
    Edit(FilePath, Vec<TextEdit>),
    /// Moves files from their old paths to their new ones, all at once. A pipeline takes its tuning along.
    Move(Vec<(FilePath, FilePath)>),
    Tune(FilePath, Tuning),
    Name(String),
}

impl Change {
    /// The files whose content it may change.
    pub fn paths(&self) -> Vec<&FilePath> {
        match self {
            Self::Put(path, _) | Self::Edit(path, _) => vec![path],
            Self::Move(moves) => moves.iter().flat_map(|(from, to)| [from, to]).collect(),
            Self::Tune(..) | Self::Name(_) => Vec::new(),
        }
    }

    /// Whether it gives the same result before `other` as after it.
    pub fn commutes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Put(..) | Self::Move(_), _) | (_, Self::Put(..) | Self::Move(_)) => false,
            (Self::Edit(a, _), Self::Edit(b, _)) | (Self::Tune(a, _), Self::Tune(b, _)) => a != b,
            (Self::Name(_), Self::Name(_)) => false,
            _ => true,
        }
    }
}

impl Contents {
    pub fn text(&self, path: &str) -> Option<Arc<str>> {
        self.files.get(path).cloned()
    }

    pub fn content(&self, path: &str) -> Option<Content> {
        self.text(path).map(Content::Text).or_else(|| self.blobs.get(path).cloned().map(Content::Blob))
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.contains_key(path) || self.blobs.contains_key(path)
    }

    /// Of text files, then of models and images.
    pub fn paths(&self) -> impl Iterator<Item = &FilePath> + Clone {
        self.files.keys().chain(self.blobs.keys())
    }

    pub fn tuning(&self, pipeline: &str) -> Tuning {
        self.tunings.get(pipeline).cloned().unwrap_or_default()
    }

    /// Whether one is a copy of the other with no change since, but for the name. It reads no file.
    pub fn is_same_version(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.files, &other.files)
            && Arc::ptr_eq(&self.blobs, &other.blobs)
            && Arc::ptr_eq(&self.tunings, &other.tunings)
    }

    /// Returns the change that takes it back, or `None` if it changed nothing.
    pub fn apply(&mut self, change: &Change) -> Option<Change> {
        match change {
            Change::Put(path, content) if self.content(path) == *content => None,
            Change::Put(path, content) => Some(Change::Put(path.clone(), self.put(path, content.clone()))),
            Change::Edit(path, edits) => {
                let old = self.text(path)?;
                let new = Some(apply_edits(&old, edits)).filter(|new| **new != *old)?;
                self.put(path, Some(Content::Text(new.into())));
                Some(Change::Edit(path.clone(), inverse(&old, edits)))
            }
            Change::Move(moves) if moves.is_empty() => None,
            Change::Move(moves) => {
                let take = |(from, _): &(FilePath, _)| (self.put(from, None), self.tune(from, Tuning::default()));
                let taken: Vec<_> = moves.iter().map(take).collect();
                for ((_, to), (content, tuning)) in moves.iter().zip(taken) {
                    self.put(to, content);
                    self.tune(to, tuning);
                }
                Some(Change::Move(moves.iter().map(|(from, to)| (to.clone(), from.clone())).collect()))
            }
            Change::Tune(path, tuning) if self.tuning(path) == *tuning => None,
            Change::Tune(path, tuning) => Some(Change::Tune(path.clone(), self.tune(path, tuning.clone()))),
            Change::Name(name) if self.name == *name => None,
            Change::Name(name) => Some(Change::Name(std::mem::replace(&mut self.name, name.clone()))),
        }
    }

    /// Returns what was there. A map that does not change keeps its address, by which readers can tell.
    pub fn put(&mut self, path: &FilePath, content: Option<Content>) -> Option<Content> {
        let old = self.content(path);
        match old {
            Some(Content::Text(_)) => drop(Arc::make_mut(&mut self.files).remove(path)),
            Some(Content::Blob(_)) => drop(Arc::make_mut(&mut self.blobs).remove(path)),
            None => {}
        }
        match content {
            Some(Content::Text(text)) => drop(Arc::make_mut(&mut self.files).insert(path.clone(), text)),
            Some(Content::Blob(bytes)) => drop(Arc::make_mut(&mut self.blobs).insert(path.clone(), bytes)),
            None => {}
        }
        old
    }

    fn tune(&mut self, path: &FilePath, tuning: Tuning) -> Tuning {
        let old = self.tuning(path);
        if tuning != Tuning::default() {
            Arc::make_mut(&mut self.tunings).insert(path.clone(), tuning);
        } else if self.tunings.contains_key(path) {
            Arc::make_mut(&mut self.tunings).remove(path);
        }
        old
    }
}

/// The edits that make `old` again from what `edits` make of it.
fn inverse(old: &str, edits: &[TextEdit]) -> Vec<TextEdit> {
    let mut sorted: Vec<&TextEdit> = edits.iter().collect();
    sorted.order_by_key(|edit| edit.span);
    let (mut added, mut removed) = (0, 0);
    let invert = |edit: &TextEdit| {
        let start = edit.span.start as usize + added - removed;
        added += edit.text.len();
        removed += edit.span.range().len();
        TextEdit { span: Span::new(start, start + edit.text.len()), text: old[edit.span.range()].to_owned() }
    };
    sorted.into_iter().map(invert).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit(start: usize, end: usize, text: &str) -> TextEdit {
        TextEdit { span: Span::new(start, end), text: text.to_owned() }
    }

    fn project() -> Contents {
        let mut contents = Contents::default();
        contents.put(&"A/x.dsp".into(), Some(Content::Text("one 二 three".into())));
        contents.put(&"A/A/x.dsp".into(), Some(Content::Text("deep".into())));
        contents.put(&"T.png".into(), Some(Content::Blob([1, 2].into())));
        contents.tune(&"A/x.dsp".into(), Tuning { weight: Some(0.5), ..Tuning::default() });
        contents
    }

    fn move_folder_into_itself() -> Change {
        Change::Move(vec![("A/x.dsp".into(), "A/A/x.dsp".into()), ("A/A/x.dsp".into(), "A/A/A/x.dsp".into())])
    }

    #[test]
    fn every_change_can_be_taken_back() {
        let changes = [
            Change::Put("T.png".into(), None),
            Change::Put("T.png".into(), Some(Content::Text("".into()))),
            Change::Put("New.ush".into(), Some(Content::Text("".into()))),
            Change::Edit("A/x.dsp".into(), vec![edit(8, 13, "3"), edit(0, 3, ""), edit(3, 7, ""), edit(8, 8, "+")]),
            move_folder_into_itself(),
            Change::Tune("A/x.dsp".into(), Tuning::default()),
            Change::Name("Other".to_owned()),
        ];
        for change in changes {
            let mut contents = project();
            let back = contents.apply(&change).unwrap();
            assert_ne!(contents, project());
            contents.apply(&back);
            assert_eq!(contents, project(), "{change:?}");
        }
    }

    #[test]
    fn a_moved_pipeline_takes_its_values_along() {
        let mut contents = project();
        contents.apply(&move_folder_into_itself());
        assert_eq!(contents.text("A/A/A/x.dsp").as_deref(), Some("deep"));
        assert_eq!(contents.tuning("A/A/x.dsp").weight, Some(0.5));
        assert_eq!(contents.tunings.len(), 1);
    }

    #[test]
    fn writing_what_is_there_is_no_change() {
        let (mut contents, path) = (project(), FilePath::from("A/x.dsp"));
        let before = contents.clone();
        assert_eq!(contents.apply(&Change::Edit(path.clone(), vec![edit(0, 3, "one")])), None);
        assert_eq!(contents.apply(&Change::Put(path.clone(), before.content(&path))), None);
        assert!(contents.is_same_version(&before));
    }
}
