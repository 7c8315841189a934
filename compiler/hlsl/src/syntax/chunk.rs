//! The pieces of text that a shader is put together from.

use std::sync::Arc;

use passlab_model::source::{FilePath, LineIndex, Location, Span};

/// The chunks are read in order as one text, so a function may open in one and close in another.
/// A token or a comment ends in the chunk that it began in, and an `#if` in a run of chunks from one user's file.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub chunks: &'a [Chunk],
    /// Object-like macros, as name and replacement.
    pub defines: &'a [(String, String)],
    pub includes: &'a dyn Includes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Chunk {
    pub text: Arc<str>,
    pub origin: Origin,
    /// If set, only these ranges of the text are read. Each is a [`Section`](super::Section).
    pub parts: Option<Arc<[Span]>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Text that stands in `path` from byte `offset` on, which is on line `line`.
    User { path: FilePath, offset: u32, line: u32 },
    /// Text that the compiler wrote. Whatever is wrong with it is reported at `blame`.
    Generated { blame: Location },
    /// A file of the engine. Only what a shader reaches is checked, and a user's own definition wins.
    Library { path: FilePath },
}

impl Chunk {
    fn new(text: Arc<str>, origin: Origin) -> Self {
        Self { text, origin, parts: None }
    }

    /// A whole file.
    pub fn file(path: impl Into<FilePath>, text: impl Into<Arc<str>>) -> Self {
        Self::new(text.into(), Origin::User { path: path.into(), offset: 0, line: 1 })
    }

    /// The part of a file's text that `location` covers.
    pub fn excerpt(location: &Location, file: &LineIndex<'_>) -> Self {
        let offset = location.span.start;
        let origin = Origin::User { path: location.path.clone(), offset, line: file.position(offset).line };
        Self::new(file.text()[location.span.range()].into(), origin)
    }

    pub fn generated(text: impl Into<Arc<str>>, blame: Location) -> Self {
        Self::new(text.into(), Origin::Generated { blame })
    }

    pub fn library(path: impl Into<FilePath>, text: impl Into<Arc<str>>) -> Self {
        Self::new(text.into(), Origin::Library { path: path.into() })
    }

    /// Where its text stands, if that is a user's.
    pub fn extent(&self) -> Option<Location> {
        let Origin::User { path, offset, .. } = &self.origin else { return None };
        Some(Span { start: *offset, end: offset + self.text.len() as u32 }.in_file(path))
    }

    pub(super) fn continues(&self, earlier: &Self) -> bool {
        matches!((&self.origin, &earlier.origin), (Origin::User { path, .. }, Origin::User { path: other, .. }) if path == other)
    }

    /// The file that the chunk is reported in, and that its relative includes start from.
    pub fn path(&self) -> &FilePath {
        match &self.origin {
            Origin::User { path, .. } | Origin::Library { path } => path,
            Origin::Generated { blame } => &blame.path,
        }
    }
}

/// Finds the files that `#include` names.
pub trait Includes {
    /// Opens `written`, which has forward slashes, for the file `from`. The error says why there is no such file.
    fn open(&self, from: &str, written: &str) -> Result<Chunk, String>;

    /// Whether the engine's real files or its compiler may define this macro, which their stand-ins do not.
    fn lacks_macro(&self, _name: &str) -> bool {
        false
    }
}

/// For a shader that stands alone.
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn open(&self, _from: &str, written: &str) -> Result<Chunk, String> {
        Err(format!("there is no file `{written}`"))
    }
}
