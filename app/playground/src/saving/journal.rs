//! What a project has that its record does not have yet.
//!
//! A write to IndexedDB takes some milliseconds, and a reload can outrun it. So each change is first put into
//! `localStorage`, whose writes are done when they return. The next page that finds the journal plays it back.
//!
//! A write may be under way, so a journal must fit the record both with and without it. A large file is therefore
//! given by how much of its start and its end no unsaved edit has touched, and all that lies between. After `abcdef`
//! became `abXdef` and then `abXdYf`, that is 2 bytes, `XdY` and 1 byte, which makes the last from any of the three.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use passlab_model::order::{Gather, Order};
use passlab_model::source::{FilePath, difference};
use serde::{Deserialize, Serialize};

use super::record::{Head, Revision};
use crate::documents::{Content, Contents};

const PREFIX: &str = "passlab:journal:";
/// A smaller file is given whole, so that it also fits a record that another tab has changed.
const WHOLE_TEXT_BYTES: usize = 100_000;
/// Of all the files of a journal. Browsers give `localStorage` about five million characters.
pub const MOST_BYTES: usize = 2_000_000;

/// The files that differ from the record.
#[derive(Clone, Default)]
pub struct Unsaved {
    /// The record's other files are to go.
    pub is_whole: bool,
    pub files: BTreeMap<FilePath, Untouched>,
}

/// How many bytes at the start and at the end of a text are as the record has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Untouched(usize, usize);

impl Unsaved {
    pub fn whole(contents: &Contents) -> Self {
        Self { is_whole: true, files: contents.paths().map(|path| (path.clone(), Untouched::default())).gather() }
    }

    pub fn note(&mut self, path: &FilePath, before: &Contents, after: &Contents) {
        let texts = before.text(path).zip(after.text(path)).filter(|(_, new)| new.len() > WHOLE_TEXT_BYTES);
        let untouched = texts.map_or(Untouched::default(), |(old, new)| {
            let changed = difference(&old, &new).span.range();
            Untouched(changed.start, old.len() - changed.end)
        });
        self.narrow(path, untouched);
    }

    pub fn merged(mut self, other: &Self) -> Self {
        self.is_whole |= other.is_whole;
        other.files.iter().for_each(|(path, untouched)| self.narrow(path, *untouched));
        self
    }

    fn narrow(&mut self, path: &FilePath, Untouched(start, end): Untouched) {
        let known = self.files.entry(path.clone()).or_insert(Untouched(start, end));
        *known = Untouched(known.0.min(start), known.1.min(end));
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Journal {
    pub head: Head,
    /// The record's revision when the first of these changes was made.
    pub base: Option<Revision>,
    pub whole: bool,
    pub files: Vec<(FilePath, Entry)>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    Deleted,
    Text(Untouched, String),
    /// In base64.
    Bytes(String),
    /// There was no room for it.
    Missing,
}

impl Journal {
    /// The smallest changes come first, until they fill `room` bytes.
    pub fn new(head: Head, base: Option<Revision>, unsaved: &Unsaved, contents: &Contents, mut room: usize) -> Self {
        let size = |(path, Untouched(start, end)): &(&FilePath, &Untouched)| match contents.content(path) {
            Some(Content::Text(text)) => text.len() - start - end,
            Some(Content::Blob(bytes)) => bytes.len() * 4 / 3,
            None => 0,
        };
        let mut changed: Vec<_> = unsaved.files.iter().collect();
        changed.order_by_key(size);
        let entry = |file @ (path, &untouched): (&FilePath, &Untouched)| {
            let Some(left) = room.checked_sub(size(&file)) else { return (path.clone(), Entry::Missing) };
            room = left;
            let entry = match contents.content(path) {
                Some(Content::Text(text)) => {
                    Entry::Text(untouched, text[untouched.0..text.len() - untouched.1].to_owned())
                }
                Some(Content::Blob(bytes)) => Entry::Bytes(STANDARD.encode(bytes)),
                None => Entry::Deleted,
            };
            (path.clone(), entry)
        };
        Self { head, base, whole: unsaved.is_whole, files: changed.into_iter().map(entry).collect() }
    }

    pub fn missing(&self) -> Vec<&str> {
        self.files.iter().filter(|(_, entry)| *entry == Entry::Missing).map(|(path, _)| &**path).collect()
    }

    /// The project that it makes of the record's. While a file is missing nothing is deleted, since the two may be
    /// the halves of a rename.
    pub fn play_back(&self, record: &Contents) -> Contents {
        let is_complete = self.missing().is_empty();
        let mut contents = if self.whole && is_complete { Contents::default() } else { record.clone() };
        self.head.apply(&mut contents);
        for (path, entry) in &self.files {
            let content = match entry {
                Entry::Deleted if is_complete => None,
                Entry::Deleted | Entry::Missing => continue,
                Entry::Bytes(text) => STANDARD.decode(text).ok().map(|bytes| Content::Blob(bytes.into())),
                Entry::Text(Untouched(start, end), middle) => {
                    let old = record.text(path).unwrap_or_default();
                    let start = &old[..old.floor_char_boundary(*start)];
                    let end = &old[old.ceil_char_boundary(old.len().saturating_sub(*end))..];
                    Some(Content::Text([start, middle, end].concat().into()))
                }
            };
            contents.put(path, content);
        }
        contents
    }
}

/// Each tab has a journal of its own for a project.
pub fn key(id: &str, writer: &str) -> String {
    format!("{PREFIX}{writer}:{id}")
}

pub fn project_of(key: &str) -> Option<&str> {
    Some(key.strip_prefix(PREFIX)?.split_once(':')?.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn project(files: &[(&str, &str)]) -> Contents {
        let files = files.iter().map(|&(path, text)| (path.into(), text.into())).collect::<BTreeMap<_, _>>();
        Contents { files: files.into(), ..Contents::default() }
    }

    /// Of the changes from each version to the next, after a trip through its text.
    fn journal_of(versions: &[Contents], room: usize) -> Journal {
        let mut unsaved = Unsaved::default();
        for [before, after] in versions.array_windows() {
            let changed =
                before.paths().chain(after.paths()).filter(|path| before.content(path) != after.content(path));
            changed.for_each(|path| unsaved.note(path, before, after));
        }
        let last = versions.last().unwrap();
        let head = Head::new(last, 0.0, Revision { writer: String::new(), count: 1 });
        serde_json::from_str(&serde_json::to_string(&Journal::new(head, None, &unsaved, last, room)).unwrap()).unwrap()
    }

    #[test]
    fn a_small_journal_of_a_large_file_fits_every_version_that_the_record_may_have() {
        let filler = "中".repeat(WHOLE_TEXT_BYTES);
        let versions =
            ["a丁c", "a七c", "a七ccc", "ac", "中ac"].map(|text| project(&[("A", &format!("{filler}{text}{filler}"))]));
        let journal = journal_of(&versions, 20);
        for record in &versions {
            assert!(journal.play_back(record) == versions[4]);
        }
    }

    #[test]
    fn an_image_and_a_deletion_come_back() {
        let mut new = project(&[("A", "a")]);
        new.put(&"T.png".into(), Some(Content::Blob([0, 255].into())));
        let versions = [project(&[("A", "a"), ("B", "b")]), new];
        assert_eq!(journal_of(&versions, 100).play_back(&versions[0]), versions[1]);
    }

    #[test]
    fn a_rename_that_did_not_fit_leaves_the_old_file() {
        let versions =
            [project(&[("A", "a"), ("Old", "a long text")]), project(&[("A", "ab"), ("New", "a long text")])];
        let journal = journal_of(&versions, 5);
        assert_eq!(journal.missing(), ["New"]);
        assert_eq!(journal.play_back(&versions[0]), project(&[("A", "ab"), ("Old", "a long text")]));
    }
}
