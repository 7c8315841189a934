//! The messages between the page and its workers. Both ends come from one build, so the format has no version.

mod update;

use std::collections::BTreeMap;
use std::sync::Arc;

use passlab_model::assets::Texels;
use passlab_model::compiled::CompiledProject;
use passlab_model::editor::Vocabulary;
use passlab_model::pipeline::Pipeline;
use passlab_model::scene::Scene;
use passlab_model::source::{FilePath, Files, Location, TextEdit};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use update::{FileChanges, ProjectUpdate};

/// Files that are not text, by path.
pub type Blobs = BTreeMap<FilePath, Arc<[u8]>>;

/// A message to the compiler's worker, which keeps a copy of the project's text.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// Forget every file and last good version first.
    pub reset: bool,
    pub changes: FileChanges,
    pub query: Query,
}

/// Each names the type of its answer.
#[derive(Clone, Serialize, Deserialize)]
pub enum Query {
    /// A [`ProjectUpdate`] and a [`Written`].
    Compile { watch: Option<Location>, models: Option<Vec<FilePath>>, running: Option<FilePath> },
    /// `Vocabulary`.
    Vocabulary,
    /// `Option<Completions>`.
    Complete(Cursor),
    /// `Option<Hover>`.
    Hover(Cursor),
    /// `Option<SignatureHelp>`.
    Signature(Cursor),
    /// `Option<Location>`.
    Definition(Cursor),
    /// `Result<Vec<FileEdits>, String>`.
    Rename(Cursor, String),
    /// `Result<Vec<TextEdit>, String>`.
    Format(FilePath),
    /// `Vec<TextEdit>`.
    FixAll(FilePath),
    /// `Vec<FileEdits>`: the edits that keep every reference right when files move from and to these paths.
    MoveFiles { assets: Vec<FilePath>, moves: Vec<(FilePath, FilePath)> },
    /// `Option<String>`: an error that these edits would bring, unless they also take one away.
    ErrorAfter(FilePath, Vec<TextEdit>),
    /// `Pipeline`: what can be made of this `.dsp`, errors and all.
    DescribePipeline(FilePath),
    /// `Scene`: the same for this text of a scene file.
    DescribeScene(Arc<str>),
    /// `Result<Vec<TextEdit>, String>`: the edits that make this `.dsp` describe the pipeline.
    Adopt(FilePath, Box<Pipeline>),
    /// `Result<Vec<TextEdit>, String>`.
    WriteFilter { path: FilePath, pass: String, filter: String },
    /// `Result<Vec<TextEdit>, String>`: the edits that make this text of a scene file describe the scene.
    EditScene(Arc<str>, Box<Scene>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cursor {
    pub path: FilePath,
    pub offset: u32,
}

/// What the text of a broken file says. The compiled project has its last good version, or nothing.
#[derive(Default, Serialize, Deserialize)]
pub struct Written {
    /// Of the pipeline that runs.
    pub pipeline: Option<(FilePath, Pipeline)>,
    pub scene: Option<Scene>,
}

/// What the site's build asked the compiler about an example, so that its picture need not wait for the compiler.
#[derive(Serialize, Deserialize)]
pub struct Precompiled {
    pub files: Files,
    pub project: CompiledProject,
    pub vocabulary: Vocabulary,
}

/// A message to the media worker. Each is answered with a `Result` of the type that it names, or else a `String`.
#[derive(Serialize, Deserialize)]
pub enum MediaRequest {
    /// `String`. The decoder is large, so the page does not carry it.
    DecodeText(Arc<[u8]>),
    /// `Image`.
    DecodeImage(Arc<[u8]>),
    /// `Model`. A `.gltf` may name any of the files.
    DecodeModel { path: FilePath, files: Blobs },
    /// `Vec<u8>`.
    EncodePng(Texels),
    /// `Vec<u8>`.
    EncodeExr(Texels),
    /// `Vec<u8>`.
    Zip(Blobs),
    /// [`Blobs`].
    Unzip(Arc<[u8]>),
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("every sequence in a message has a known length")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    postcard::from_bytes(bytes).map_err(|error| error.to_string())
}
