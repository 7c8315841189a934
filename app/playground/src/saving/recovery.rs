//! Projects that are in `localStorage` and not yet in their records: a journal that a closed page left, or a project
//! of format 1. Each is removed there only once it is safe in its new place.

use passlab_model::source::Files;
use passlab_protocol::{Blobs, decode};
use serde::Deserialize;

use super::journal::{self, Journal};
use super::local::{self, SavedView};
use super::record::{self, Head, Revision, Summary, random_id};
use crate::bridge::{self, message_of};
use crate::documents::{Contents, read_tunings};

const FORMAT_1_PREFIX: &str = "passlab:project:";
/// Stands for the pages of format 1 as the writer of a revision, whose count is then the time of the last edit.
const FORMAT_1_WRITER: &str = "format-1";

/// An entry of `localStorage`, as it was read.
pub struct Leftover {
    pub key: String,
    pub text: String,
}

pub struct Recovered {
    pub id: String,
    pub head: Head,
    pub contents: Contents,
    /// The revision of the record that it goes on from.
    pub stored: Option<Revision>,
    /// Another tab has changed the record, so this has an id of its own.
    pub is_copy: bool,
    /// What was being saved when its page closed, and is lost.
    pub missing: Option<String>,
}

#[derive(Deserialize)]
struct Format1 {
    name: String,
    modified: f64,
    /// How many models and images it has in the database `passlab`.
    #[serde(default)]
    assets: usize,
    files: Files,
}

/// The project that a key of `localStorage` holds a part of.
pub fn project_of(key: &str) -> Option<&str> {
    key.strip_prefix(FORMAT_1_PREFIX).or_else(|| journal::project_of(key))
}

impl Leftover {
    /// `None` if the record has all of it already.
    pub async fn recover(&self, id: &str) -> Result<Option<Recovered>, String> {
        let read = record::read(id).await;
        let (head, base, contents, missing, record);
        if self.key.starts_with(FORMAT_1_PREFIX) {
            // A database that cannot be read now still refuses a write over a record that is there.
            record = read.unwrap_or_default();
            (head, contents, missing) = self.read_format_1(id).await?;
            base = None;
        } else {
            let journal: Journal = local::parse(&self.text)?;
            if journal.head.version > record::VERSION {
                return Err(record::NEWER.to_owned());
            }
            record = if journal.whole { read.unwrap_or_default() } else { read? };
            contents = journal.play_back(&record.as_ref().map(|(_, contents)| contents.clone()).unwrap_or_default());
            missing = match journal.missing()[..] {
                [] => None,
                [only] => Some(only.to_owned()),
                [first, ref others @ ..] => Some(format!("{first} and {} more", others.len())),
            };
            (head, base) = (journal.head, journal.base);
        }
        let stored = record.filter(|(head, _)| head.deleted.is_none()).map(|(head, _)| head.revision);
        if stored.as_ref().is_some_and(|stored| stored.includes(&head.revision)) {
            return Ok(None);
        }
        let is_copy = stored != base && stored.as_ref().is_some_and(|stored| stored.writer != head.revision.writer);
        let (id, stored) = if is_copy { (random_id(), None) } else { (id.to_owned(), stored) };
        // The tab that wrote it may be alive, and must not take a part of its revision for the whole.
        let revision = if missing.is_some() { Revision::first() } else { head.revision };
        Ok(Some(Recovered { id, head: Head { revision, ..head }, contents, stored, is_copy, missing }))
    }

    async fn read_format_1(&self, id: &str) -> Result<(Head, Contents, Option<String>), String> {
        if local::parse::<Summary>(&self.text)?.version > 1 {
            return Err(record::NEWER.to_owned());
        }
        let Format1 { name, modified, assets, files } = local::parse(&self.text)?;
        let mut blobs = Blobs::new();
        if assets > 0 {
            let bytes = bridge::read_format_1_assets(id).await.map_err(|error| message_of(&error))?;
            if !bytes.is_undefined() {
                blobs = decode(&bridge::bytes_of(bytes))?;
            }
        }
        let missing = (blobs.len() < assets).then(|| "a model or an image".to_owned());
        let mut contents = Contents { name, files: files.into(), blobs: blobs.into(), ..Contents::default() };
        // It kept the values of the running pipeline among the keys of the view.
        let mut view = SavedView::read(id);
        let running = view.open_files().completed(&contents).pipeline;
        let tuned = passlab_link::take_tuned_values(&mut view.keys, running.as_deref());
        contents.tunings = read_tunings(&tuned, &mut Vec::new()).into();
        let revision = Revision { writer: FORMAT_1_WRITER.to_owned(), count: modified as u64 };
        Ok((Head::new(&contents, modified, revision), contents, missing))
    }

    /// Leaves it if a tab that is still open has written it again.
    pub fn remove(&self) {
        if local::read(&self.key).as_ref() == Some(&self.text) {
            local::remove(&self.key);
            if let Some(id) = self.key.strip_prefix(FORMAT_1_PREFIX) {
                bridge::delete_format_1_assets(id);
            }
        }
    }
}
