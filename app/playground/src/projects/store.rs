//! Drafts in the browser's storage.
//!
//! Text goes to `localStorage`, whose writes are done when they return, so that no reload can outrun a keystroke.
//! Models and images would not fit there, and go to IndexedDB. What is only looked at (the open file, the camera)
//! has a key of its own, so that looking at a draft in two tabs is no conflict.

use js_sys::Uint8Array;
use passlab_model::source::{FilePath, Files};
use passlab_protocol::{Blobs, decode, encode};
use serde::{Deserialize, Serialize};

use super::Project;
use crate::bridge::{self, message_of};
use crate::state::ViewState;

const VERSION: u32 = 1;
const DRAFT_PREFIX: &str = "passlab:project:";
const LAST_OPENED: &str = "passlab:last";

#[derive(Serialize, Deserialize)]
struct Record {
    #[serde(flatten)]
    summary: Summary,
    files: Files,
}

/// What every version of the format has.
#[derive(Clone, Serialize, Deserialize)]
pub struct Summary {
    version: u32,
    pub name: String,
    /// In milliseconds since 1970.
    pub modified: f64,
    #[serde(default)]
    assets: usize,
}

#[derive(Default, Serialize, Deserialize)]
struct Look {
    open: Option<FilePath>,
    pipeline: Option<FilePath>,
    view: ViewState,
}

/// A stored project, as this tab last read or wrote it.
#[derive(Clone)]
pub struct Draft {
    pub id: String,
    record: String,
}

impl Draft {
    pub fn new() -> Self {
        Self { id: format!("{:012x}", (js_sys::Math::random() * (1u64 << 48) as f64) as u64), record: String::new() }
    }

    pub async fn load(id: &str) -> Result<(Self, Project), String> {
        let record = read(&draft_key(id))?.ok_or(
            "this browser has no such project. An address with `#project=` works only where the project was made; \
             Share makes a link that works anywhere",
        )?;
        let damaged = |error: serde_json::Error| format!("the saved project is damaged ({error})");
        let Summary { version, .. } = serde_json::from_slice(record.as_bytes()).map_err(damaged)?;
        if version > VERSION {
            return Err("the project was saved by a newer version of Passlab. Reload the page while online".to_owned());
        }
        let Record { summary, files } = serde_json::from_slice(record.as_bytes()).map_err(damaged)?;
        let blobs = if summary.assets == 0 { Blobs::new() } else { read_blobs(id).await? };
        let look = read(&look_key(id))?.and_then(|look| serde_json::from_slice(look.as_bytes()).ok());
        let Look { open, pipeline, view } = look.unwrap_or_default();
        Ok((Self { id: id.to_owned(), record }, Project { name: summary.name, files, blobs, open, pipeline, view }))
    }

    /// Another tab has saved it since this one did.
    pub fn changed_elsewhere(&self) -> bool {
        matches!(read(&draft_key(&self.id)), Ok(Some(stored)) if stored != self.record)
    }

    pub fn is_stored(&self) -> bool {
        matches!(read(&draft_key(&self.id)), Ok(Some(_)))
    }

    pub fn write_text(&mut self, project: &Project) -> Result<(), String> {
        let summary = Summary {
            version: VERSION,
            name: project.name.clone(),
            modified: js_sys::Date::now(),
            assets: project.blobs.len(),
        };
        let record = to_json(&Record { summary, files: project.files.clone() });
        write(&draft_key(&self.id), Some(&record))?;
        self.record = record;
        Ok(())
    }

    /// Also makes it the draft that the home page opens. A failure loses no work, so it is not reported.
    pub fn write_look(&self, project: &Project) {
        let look = Look { open: project.open.clone(), pipeline: project.pipeline.clone(), view: project.view.clone() };
        _ = write(&look_key(&self.id), Some(&to_json(&look)));
        _ = write(LAST_OPENED, Some(&self.id));
    }
}

pub async fn write_blobs(id: &str, blobs: &Blobs) -> Result<(), String> {
    let bytes = (!blobs.is_empty()).then(|| Uint8Array::from(&encode(blobs)[..]));
    bridge::write_bytes(id, bytes).await.map(drop).map_err(|error| message_of(&error))
}

/// They are absent if their write failed, which the user was told then.
async fn read_blobs(id: &str) -> Result<Blobs, String> {
    let bytes = bridge::read_bytes(id).await.map_err(|error| message_of(&error))?;
    if bytes.is_undefined() { Ok(Blobs::new()) } else { decode(&bridge::bytes_of(bytes)) }
}

pub async fn remove(id: &str) -> Result<(), String> {
    write(&draft_key(id), None)?;
    write(&look_key(id), None)?;
    write_blobs(id, &Blobs::new()).await
}

/// By id, the newest first.
pub fn list() -> Vec<(String, Summary)> {
    let summarize = |key: &String| {
        let id = key.strip_prefix(DRAFT_PREFIX)?.to_owned();
        Some((id, serde_json::from_slice::<Summary>(read(key).ok()??.as_bytes()).ok()?))
    };
    let mut drafts: Vec<_> = bridge::stored_keys().unwrap_or_default().iter().filter_map(summarize).collect();
    drafts.sort_unstable_by(|(_, a), (_, b)| b.modified.total_cmp(&a.modified));
    drafts
}

pub fn last_opened() -> Option<String> {
    read(LAST_OPENED).ok()?.filter(|id| matches!(read(&draft_key(id)), Ok(Some(_))))
}

fn draft_key(id: &str) -> String {
    format!("{DRAFT_PREFIX}{id}")
}

fn look_key(id: &str) -> String {
    format!("passlab:view:{id}")
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a record has only string keys")
}

fn read(key: &str) -> Result<Option<String>, String> {
    bridge::read_text(key).map_err(|error| message_of(&error))
}

fn write(key: &str, text: Option<&str>) -> Result<(), String> {
    bridge::write_text(key, text).map_err(|error| message_of(&error))
}
