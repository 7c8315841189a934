//! A project's one list of steps to undo and to redo.

use std::sync::atomic::{AtomicU32, Ordering};

use passlab_model::source::FilePath;

use super::contents::{Change, Contents};

const MOST_STEPS: usize = 2_000;

/// Changes that are made, saved and undone together.
#[derive(Clone, Debug, Default)]
pub struct Transaction {
    /// What the user did, to follow the word "Undo".
    pub label: String,
    pub changes: Vec<Change>,
    /// The file in whose editor it was made, if it changes no other.
    pub typed_in: Option<FilePath>,
    pub gesture: Option<Gesture>,
    /// A file to show afterwards.
    pub shows: Option<FilePath>,
    /// What to tell the user, beside an offer to undo it.
    pub announcement: Option<String>,
    /// It brings in what a live folder has, or takes that back.
    pub is_from_disk: bool,
    /// When the user asked for it, if that was before it was made. A step of the history always has it.
    pub asked_at: Option<Moment>,
}

impl Transaction {
    pub fn new(label: impl Into<String>, changes: Vec<Change>) -> Self {
        Self { label: label.into(), changes, ..Self::default() }
    }

    /// The step that takes it back.
    fn opposite(&self, inverse: Vec<Change>) -> Self {
        let (typed_in, asked_at) = (self.typed_in.clone(), Some(Moment::now()));
        Self { typed_in, is_from_disk: self.is_from_disk, asked_at, ..Self::new(&self.label, inverse) }
    }

    fn commutes_with(&self, changes: &[Change]) -> bool {
        self.changes.iter().all(|own| changes.iter().all(|other| own.commutes_with(other)))
    }
}

/// A place in the order of the user's actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(u32);

impl Moment {
    pub fn now() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A drag, or a run of keys. Its transactions are undone as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(Moment);

impl Gesture {
    pub fn begin() -> Self {
        Self(Moment::now())
    }
}

/// Each step is the transaction that takes something back. The latest is last.
#[derive(Default)]
pub struct History {
    undo: Vec<Transaction>,
    redo: Vec<Transaction>,
}

/// Applies the changes in order, and returns those that take them back, in the order that they need.
pub fn apply_all(contents: &mut Contents, changes: &[Change]) -> Vec<Change> {
    let mut inverse: Vec<Change> = changes.iter().filter_map(|change| contents.apply(change)).collect();
    inverse.reverse();
    inverse
}

impl History {
    pub fn next_undo(&self) -> Option<&str> {
        self.undo.last().map(|step| step.label.as_str())
    }

    pub fn last_step(&self) -> Option<&Transaction> {
        self.undo.last()
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.redo.last().map(|step| step.label.as_str())
    }

    /// Steps to redo last while they still fit, so that moving a slider does not cost the code that was undone.
    pub fn record(&mut self, made: &Transaction, inverse: Vec<Change>) {
        if !self.redo.iter().all(|step| step.commutes_with(&inverse)) {
            self.redo.clear();
        }
        let asked_at = made.asked_at.or_else(|| Some(Moment::now()));
        if let Some(step) = self.undo.last_mut().filter(|step| made.gesture.is_some() && step.gesture == made.gesture) {
            step.asked_at = asked_at;
            return self.extend_last(inverse);
        }
        if self.undo.len() == MOST_STEPS {
            self.undo.remove(0);
        }
        self.undo.push(Transaction { gesture: made.gesture, asked_at, ..made.opposite(inverse) });
    }

    pub fn extend_last(&mut self, inverse: Vec<Change>) {
        if let Some(step) = self.undo.last_mut() {
            step.changes.splice(..0, inverse);
        }
    }

    /// Takes back the latest step, and returns what that did. In a file's editor, typing in other files is passed over
    /// to reach the typing in this one.
    pub fn undo(&mut self, contents: &mut Contents, editing: Option<&FilePath>) -> Option<Transaction> {
        let latest = self.undo.len().checked_sub(1)?;
        let is_elsewhere = |step: &Transaction| step.typed_in.is_some() && step.typed_in.as_ref() != editing;
        let own = self.undo.iter().rposition(|step| !is_elsewhere(step)).filter(|&index| {
            let step = &self.undo[index];
            step.typed_in.is_some() && self.undo[index + 1..].iter().all(|later| later.commutes_with(&step.changes))
        });
        Some(replay(self.undo.remove(own.unwrap_or(latest)), contents, &mut self.redo))
    }

    pub fn redo(&mut self, contents: &mut Contents) -> Option<Transaction> {
        Some(replay(self.redo.pop()?, contents, &mut self.undo))
    }
}

fn replay(step: Transaction, contents: &mut Contents, opposite: &mut Vec<Transaction>) -> Transaction {
    let inverse = apply_all(contents, &step.changes);
    opposite.push(step.opposite(inverse));
    let restored = step.changes.iter().find_map(|change| match change {
        Change::Put(path, Some(_)) => Some(path.clone()),
        _ => None,
    });
    Transaction { shows: step.typed_in.clone().or(restored), ..step }
}

#[cfg(test)]
mod tests {
    use passlab_model::source::{Span, TextEdit};

    use super::*;
    use crate::documents::{Content, Tuning};

    struct Project(Contents, History);

    impl Project {
        fn new() -> Self {
            let mut contents = Contents::default();
            for path in ["A", "B"] {
                contents.put(&path.into(), Some(Content::Text("".into())));
            }
            Self(contents, History::default())
        }

        fn make(&mut self, transaction: Transaction) {
            let inverse = apply_all(&mut self.0, &transaction.changes);
            self.1.record(&transaction, inverse);
        }

        fn type_in(&mut self, path: &str, text: &str, gesture: Gesture) {
            let (typed_in, gesture) = (Some(path.into()), Some(gesture));
            self.make(Transaction { typed_in, gesture, ..Transaction::new("", vec![prepend(path, text)]) });
        }

        fn undo(&mut self, editing: Option<&str>) -> String {
            self.1.undo(&mut self.0, editing.map(FilePath::from).as_ref());
            self.texts()
        }

        fn redo(&mut self) -> String {
            self.1.redo(&mut self.0);
            self.texts()
        }

        fn texts(&self) -> String {
            format!("{}|{}", self.0.files["A"], self.0.files["B"])
        }
    }

    fn prepend(path: &str, text: &str) -> Change {
        Change::Edit(path.into(), vec![TextEdit { span: Span::default(), text: text.to_owned() }])
    }

    #[test]
    fn a_gesture_is_one_step_and_so_is_a_change_of_several_files() {
        let (mut project, gesture) = (Project::new(), Gesture::begin());
        project.type_in("A", "1", gesture);
        project.type_in("A", "2", gesture);
        project.make(Transaction::new("", vec![prepend("A", "x"), prepend("B", "y")]));
        assert_eq!([project.undo(Some("B")), project.undo(Some("B"))], ["21|", "|"]);
        assert_eq!([project.redo(), project.redo()], ["21|", "x21|y"]);
    }

    #[test]
    fn an_editor_undoes_its_own_typing_first() {
        let mut project = Project::new();
        project.type_in("A", "a", Gesture::begin());
        project.type_in("B", "b", Gesture::begin());
        assert_eq!([project.undo(Some("A")), project.redo()], ["|b", "a|b"]);
        assert_eq!([project.undo(None), project.undo(Some("A"))], ["|b", "|"]);
    }

    #[test]
    fn a_step_can_be_redone_after_a_slider_but_not_after_typing_in_its_file() {
        let mut project = Project::new();
        project.type_in("A", "a", Gesture::begin());
        project.undo(None);
        let tuning = Tuning { weight: Some(0.5), ..Tuning::default() };
        project.make(Transaction::new("", vec![Change::Tune("A".into(), tuning)]));
        assert_eq!(project.redo(), "a|");
        project.undo(None);
        project.type_in("A", "b", Gesture::begin());
        assert_eq!(project.redo(), "b|");
    }
}
