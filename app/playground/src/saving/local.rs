//! `localStorage`: the journals, and how each project was last looked at.

use passlab_link::ViewState;
use passlab_model::source::FilePath;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::bridge;
use crate::workspace::OpenFiles;

const LAST_OPENED: &str = "passlab:last";

/// The open file, the camera and the like. It is no part of the record, so looking at a project is never a conflict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedView {
    pub open: Option<FilePath>,
    pub pipeline: Option<FilePath>,
    /// As a link has them.
    #[serde(rename = "view")]
    pub keys: ViewState,
}

impl SavedView {
    pub fn new(OpenFiles { open, pipeline }: OpenFiles, keys: ViewState) -> Self {
        Self { open, pipeline, keys }
    }

    pub fn open_files(&self) -> OpenFiles {
        OpenFiles { open: self.open.clone(), pipeline: self.pipeline.clone() }
    }

    pub fn read(id: &str) -> Self {
        read(&view_key(id)).and_then(|text| parse(&text).ok()).unwrap_or_default()
    }

    /// A failure loses no work, so it is not reported.
    pub fn write(&self, id: &str) {
        write(&view_key(id), self);
    }
}

fn view_key(id: &str) -> String {
    format!("passlab:view:{id}")
}

/// A mark that changes with every edit of a project, in any tab. Unlike the record, it can be read at once.
pub fn last_edit(id: &str) -> Option<String> {
    read(&edit_key(id))
}

pub fn mark_edit(id: &str, mark: &impl Serialize) {
    write(&edit_key(id), mark);
}

fn edit_key(id: &str) -> String {
    format!("passlab:edit:{id}")
}

/// Why the view of the project at this address paused by itself. It tells of this machine, so it is in no link.
pub fn stall(address: &str) -> Option<String> {
    read(&stall_key(address))
}

pub fn set_stall(address: &str, why: Option<&str>) {
    _ = bridge::write_text(&stall_key(address), why);
}

fn stall_key(address: &str) -> String {
    format!("passlab:stall:{address}")
}

pub fn forget(id: &str) {
    [view_key(id), edit_key(id), stall_key(&format!("#project={id}"))].iter().for_each(|key| remove(key));
}

/// The id of the project that the home page opens.
pub fn last_opened() -> Option<String> {
    read(LAST_OPENED)
}

pub fn set_last_opened(id: &str) {
    _ = bridge::write_text(LAST_OPENED, Some(id));
}

pub fn keys() -> Vec<String> {
    bridge::stored_keys().unwrap_or_default()
}

pub fn read(key: &str) -> Option<String> {
    bridge::read_text(key).ok()?
}

/// Returns whether there was room.
pub fn write(key: &str, value: &impl Serialize) -> bool {
    bridge::write_text(key, Some(&serde_json::to_string(value).expect("it has only string keys"))).is_ok()
}

pub fn remove(key: &str) {
    _ = bridge::write_text(key, None);
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_slice(text.as_bytes()).map_err(|error| format!("the saved project is damaged ({error})"))
}
