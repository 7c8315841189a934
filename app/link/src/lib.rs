//! The format of shared links: `#v1=`, then unpadded base64url of a zlib stream of JSON.

mod values;

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use miniz_oxide::inflate::TINFLStatus;
use passlab_model::source::{FileKind, is_project_path, stem};
use serde::{Deserialize, Serialize};

pub use values::{TunedValues, Tuning, VALUES_FILE, read_values_file, take_tuned_values, write_values_file};

/// The key of a link that names the scene file that runs, if that is not `scene.toml`.
pub const SCENE_KEY: &str = "scene";
/// The key of a view that holds the source root of an export.
pub const ROOT_KEY: &str = "root";
/// The key of a view that holds the folders of the plugins that do not lie in `Plugins/NAME`.
pub const PLUGINS_KEY: &str = "plugins";

const VERSION: u32 = 1;
/// The most JSON that a link may unpack to.
const MAX_UNPACKED_BYTES: usize = 8 << 20;
/// Half of what Chromium allows in an address, and about what Firefox does.
const MAX_FRAGMENT_LENGTH: usize = 1_000_000;

/// A project, and what its author saw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// Text by path.
    pub files: BTreeMap<String, String>,
    /// The file in the editor.
    #[serde(default)]
    pub open: String,
    /// The `.dsp` that runs, if that is not the open file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<String>,
    /// Models and images by path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty", with = "base64_values")]
    pub assets: BTreeMap<String, Vec<u8>>,
    /// Every other key: the page's camera, time, parameter values and inspected buffer.
    #[serde(flatten)]
    pub view: ViewState,
}

pub type ViewState = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("this is not a Passlab link: those contain `#v1=`")]
    NotALink,
    #[error("this link is damaged: {0}")]
    Damaged(String),
    #[error("this link is from a newer version of Passlab (format {0}); this version reads format {VERSION}")]
    Newer(u32),
    #[error("this link is too large: it unpacks to more than 8 MB")]
    UnpacksTooLarge,
    #[error("the project is too large for a link; its largest file is `{largest}`")]
    ProjectTooLarge { largest: String },
    #[error("the path {0:?} does not lie inside the project")]
    PathOutsideProject(String),
}

impl Link {
    /// The part of the address from `#` on.
    pub fn to_fragment(&self) -> Result<String, Error> {
        self.check_paths()?;
        let mut json = serde_json::to_vec(self).expect("a link has only string keys");
        while json.len() <= MAX_UNPACKED_BYTES {
            let payload = URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 9));
            if payload.len() > MAX_FRAGMENT_LENGTH {
                break;
            }
            if !payload.ends_with(['-', '_']) {
                return Ok(format!("#v{VERSION}={payload}"));
            }
            // Markdown and chat programs take a final `-` or `_` for punctuation. A blank changes the checksum.
            json.push(b' ');
        }
        Err(Error::ProjectTooLarge { largest: self.largest_file().to_owned() })
    }

    /// Reads an address or its fragment, also as mail, chat and Markdown pass it on: wrapped, quoted, escaped,
    /// or with other text stuck to its end.
    pub fn parse(address: &str) -> Result<Self, Error> {
        let address = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
        let fragment = address.rsplit_once('#').map_or(&*address, |(_, fragment)| fragment);
        // Mail breaks a line and quotes the next with `>`, and Markdown escapes with `\`.
        let payload =
            payload_of(fragment.trim())?.chars().filter(|&it| !it.is_whitespace() && !matches!(it, '\\' | '>'));
        let mut payload: String =
            payload.take_while(|&it| it.is_ascii_alphanumeric() || matches!(it, '-' | '_')).collect();
        // The compressed stream knows where it ends, so what follows it need only be whole Base64.
        payload.extend(std::iter::repeat_n('A', payload.len().next_multiple_of(4) - payload.len()));
        let cut_off = || Error::Damaged("it was cut off or changed on its way here; ask for it again".to_owned());
        let packed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| cut_off())?;
        let json =
            miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, MAX_UNPACKED_BYTES).map_err(|error| {
                if error.status == TINFLStatus::HasMoreOutput { Error::UnpacksTooLarge } else { cut_off() }
            })?;
        let link: Self =
            serde_json::from_slice(&json).map_err(|error| Error::Damaged(format!("it holds no project ({error})")))?;
        link.check_paths()?;
        Ok(link)
    }

    /// The `.dsp` that runs: the one that it names, by its path or as `scene.toml` does, else the open one, else the first.
    pub fn running(&self) -> Option<&str> {
        let pipelines = || self.files.keys().filter(|path| FileKind::of(path) == Some(FileKind::Pipeline));
        let named = self.pipeline.as_ref().and_then(|name| {
            pipelines().find(|path| *path == name).or_else(|| pipelines().find(|path| stem(path) == name))
        });
        named
            .or_else(|| pipelines().find(|path| **path == self.open))
            .or_else(|| pipelines().next())
            .map(String::as_str)
    }

    fn check_paths(&self) -> Result<(), Error> {
        match self.files.keys().chain(self.assets.keys()).find(|path| !is_project_path(path)) {
            Some(path) => Err(Error::PathOutsideProject(path.clone())),
            None => Ok(()),
        }
    }

    fn largest_file(&self) -> &str {
        let files = self.files.iter().map(|(path, text)| (text.len(), path.as_str()));
        let assets = self.assets.iter().map(|(path, bytes)| (bytes.len(), path.as_str()));
        files.chain(assets).max().map_or("", |(_, path)| path)
    }
}

fn payload_of(fragment: &str) -> Result<&str, Error> {
    let (head, payload) = fragment.split_once('=').unwrap_or((fragment, ""));
    match head.strip_prefix('v').and_then(|digits| digits.parse().ok()) {
        Some(VERSION) => Ok(payload),
        Some(version) if version > VERSION => Err(Error::Newer(version)),
        _ => Err(Error::NotALink),
    }
}

mod base64_values {
    use serde::de::Error as _;
    use serde::{Deserializer, Serializer};

    use super::*;

    pub fn serialize<S: Serializer>(assets: &BTreeMap<String, Vec<u8>>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(assets.iter().map(|(path, bytes)| (path, STANDARD.encode(bytes))))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Vec<u8>>, D::Error> {
        BTreeMap::<String, String>::deserialize(deserializer)?
            .into_iter()
            .map(|(path, text)| match STANDARD.decode(text) {
                Ok(bytes) => Ok((path, bytes)),
                Err(_) => Err(D::Error::custom(format!("the asset {path:?} is not base64"))),
            })
            .collect()
    }
}
