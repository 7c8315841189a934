//! The messages between the page and its workers. Both ends come from one build, so the format has no version.

mod calls;
pub mod codec;
pub mod query;
mod update;

use std::collections::BTreeMap;
use std::sync::Arc;

use passlab_model::compiled::CompiledProject;
use passlab_model::editor::Vocabulary;
use passlab_model::source::{FilePath, Files};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use calls::Call;
pub use update::{FileChanges, ProjectUpdate};

/// Files that are not text, by path.
pub type Blobs = BTreeMap<FilePath, Arc<[u8]>>;

/// What the site's build asked the compiler about an example, so that its picture need not wait for the compiler.
#[derive(Serialize, Deserialize)]
pub struct Precompiled {
    pub files: Files,
    pub project: CompiledProject,
    pub vocabulary: Vocabulary,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("every sequence in a message has a known length")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    postcard::from_bytes(bytes).map_err(|error| error.to_string())
}
