//! A saved project in IndexedDB: a head, and a row for each file. Every write is one transaction, so the record is
//! always whole, and a key rewrites only its own file. `www/src/records.ts` runs the transactions.

use js_sys::Array;
use passlab_link::TunedValues;
use passlab_model::source::FilePath;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::bridge::{self, from_js, message_of, to_js};
use crate::documents::{Content, Contents, read_tunings, write_tunings};

pub const VERSION: u32 = 2;
pub const NEWER: &str = "the project was saved by a newer version of Passlab. Reload the page while online";

/// Names one state of a project. A tab overwrites only the state that it read, or one that it wrote itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    pub writer: String,
    pub count: u64,
}

impl Revision {
    pub fn first() -> Self {
        Self { writer: random_id(), count: 0 }
    }

    pub fn includes(&self, other: &Self) -> bool {
        self.writer == other.writer && self.count >= other.count
    }
}

pub fn random_id() -> String {
    format!("{:012x}", (js_sys::Math::random() * (1u64 << 48) as f64) as u64)
}

/// What every version of the format has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub version: u32,
    pub name: String,
    /// In milliseconds since 1970.
    pub modified: f64,
    /// When the user deleted it, if it is only kept to be restored.
    #[serde(default)]
    pub deleted: Option<f64>,
}

/// All of a project but its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub version: u32,
    pub name: String,
    pub modified: f64,
    pub revision: Revision,
    pub tunings: TunedValues,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deleted: Option<f64>,
}

impl Head {
    pub fn new(contents: &Contents, modified: f64, revision: Revision) -> Self {
        let (name, tunings) = (contents.name.clone(), write_tunings(&contents.tunings));
        Self { version: VERSION, name, modified, revision, tunings, deleted: None }
    }

    pub fn apply(&self, contents: &mut Contents) {
        contents.name.clone_from(&self.name);
        contents.tunings = read_tunings(&self.tunings, &mut Vec::new()).into();
    }
}

/// `None` if there is no such project.
pub async fn read(id: &str) -> Result<Option<(Head, Contents)>, String> {
    let record = bridge::read_record(id).await.map_err(|error| message_of(&error))?;
    let Ok(record) = record.dyn_into::<Array>() else { return Ok(None) };
    let damaged = |error| format!("the saved project is damaged ({error})");
    if from_js::<Summary>(&record.get(0)).map_err(damaged)?.version > VERSION {
        return Err(NEWER.to_owned());
    }
    let head: Head = from_js(&record.get(0)).map_err(damaged)?;
    let mut contents = Contents::default();
    head.apply(&mut contents);
    let [paths, files] = [1, 2].map(|index| record.get(index).unchecked_into::<Array>());
    for (path, file) in paths.iter().zip(files.iter()) {
        contents.put(&path.as_string().unwrap_or_default().into(), bridge::content_from_js(file));
    }
    Ok(Some((head, contents)))
}

/// Returns the project's revision without reading its files. It is `None` whenever [`read`] has something else to say:
/// the project is missing, deleted, damaged or from a newer version.
pub async fn read_revision(id: &str) -> Option<Revision> {
    let head: Head = from_js(&bridge::read_head(id).await.ok()?).ok()?;
    (head.version <= VERSION && head.deleted.is_none()).then_some(head.revision)
}

pub struct Write {
    pub id: String,
    pub head: Head,
    /// The revision that it builds on.
    pub base: Option<Revision>,
    /// `files` has every file of the project.
    pub is_whole: bool,
    /// `None` deletes one.
    pub files: Vec<(FilePath, Option<Content>)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Written,
    /// Another tab has saved the project since.
    Conflict,
    /// The project has been deleted, and the write was not whole.
    Missing,
}

pub struct WriteError {
    pub message: String,
    pub is_full: bool,
}

pub async fn write(write: &Write) -> Result<Outcome, WriteError> {
    let file = |(path, content): &(FilePath, Option<Content>)| {
        Array::of2(&JsValue::from_str(path), &bridge::content_to_js(content.as_ref()))
    };
    let files = write.files.iter().map(file).collect();
    let outcome = bridge::write_record(&write.id, to_js(&write.head), to_js(&write.base), write.is_whole, files).await;
    let explain = |error: JsValue| {
        let is_full = js_sys::Reflect::get(&error, &"isFull".into()).is_ok_and(|flag| flag.is_truthy());
        WriteError { message: message_of(&error), is_full }
    };
    from_js(&outcome.map_err(explain)?).map_err(|message| WriteError { message, is_full: false })
}

pub async fn mark_deleted(id: &str) -> Result<(), String> {
    bridge::mark_deleted(id, js_sys::Date::now()).await.map(drop).map_err(|error| message_of(&error))
}

pub async fn delete(id: &str) -> Result<(), String> {
    bridge::delete_record(id).await.map(drop).map_err(|error| message_of(&error))
}

/// By id. A head that cannot be read is passed over.
pub async fn list() -> Result<Vec<(String, Summary)>, String> {
    let heads = bridge::list_records().await.map_err(|error| message_of(&error))?;
    Ok(heads.unchecked_into::<Array>().iter().filter_map(|entry| from_js(&entry).ok()).collect())
}
