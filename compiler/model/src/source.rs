//! Source text, and places in it.

use crate::order::Order;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A file's path from the source root, with forward slashes. It starts with `../` if the file lies above the root.
pub type FilePath = Arc<str>;

/// No larger source file is opened. Only a scene may be this large.
pub const MAX_TEXT_BYTES: usize = 16 << 20;
/// The largest size of a pipeline, a material or an HLSL file.
pub const MAX_CODE_BYTES: usize = 2 << 20;

/// Returns the error message if `code` is longer than [`MAX_CODE_BYTES`].
pub fn oversized(code: &str) -> Option<String> {
    (code.len() > MAX_CODE_BYTES).then(|| format!("this file is larger than the limit of {} MB", MAX_CODE_BYTES >> 20))
}

/// Gives the compiler its files. The compiler does no other input or output.
pub trait Sources {
    /// Every source under the root, sorted.
    fn paths(&self) -> Vec<FilePath>;

    /// Any text file, also one that `paths` does not list.
    fn read(&self, path: &str) -> Option<Arc<str>>;

    /// An error message, if the file exists and yet `read` cannot give its text.
    fn read_error(&self, _path: &str) -> Option<String> {
        None
    }

    /// The error message for a file whose text `read` cannot give.
    fn why_absent(&self, path: &str) -> String {
        self.read_error(path).unwrap_or_else(|| format!("there is no file `{path}`"))
    }

    /// Reads each of `paths`, which must be sorted. An implementation may find many files faster together.
    fn read_each(&self, paths: &[FilePath]) -> Vec<Option<Arc<str>>> {
        paths.iter().map(|path| self.read(path)).collect()
    }
}

/// A project held in memory.
pub type Files = BTreeMap<FilePath, Arc<str>>;

impl Sources for Files {
    fn paths(&self) -> Vec<FilePath> {
        self.keys().cloned().collect()
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        self.get(path).cloned()
    }

    /// Walks both sorted lists in step. Most paths came from this map, so their addresses settle most comparisons.
    fn read_each(&self, paths: &[FilePath]) -> Vec<Option<Arc<str>>> {
        let mut files = self.iter().peekable();
        let read = |path: &FilePath| {
            while files.next_if(|(other, _)| !Arc::ptr_eq(other, path) && *other < path).is_some() {}
            let (_, text) = files.peek().filter(|(other, _)| Arc::ptr_eq(other, path) || *other == path)?;
            Some(Arc::clone(text))
        };
        paths.iter().map(read).collect()
    }
}

/// The text of a file.
#[derive(Debug, PartialEq)]
pub struct Decoded {
    pub text: String,
    /// Whether bytes of the file were replaced by U+FFFD. Such text must never be written back over the file.
    pub is_lossy: bool,
}

/// Reads a file's bytes as UTF-8, or as what its byte order mark says. Like DXC, it takes bytes of another encoding,
/// which are harmless in a comment.
pub fn decode(bytes: &[u8]) -> Decoded {
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
    Decoded { text: text.into_owned(), is_lossy }
}

/// The file name without its folder and extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Resolves `relative`, written with either kind of slash, against the folder that holds `file`.
pub fn resolve(file: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The shortest text that [`resolve`] turns into `path` for `file`.
pub fn relative(file: &str, path: &str) -> String {
    let folders = |path| str::rsplit_once(path, '/').into_iter().flat_map(|(folder, _)| folder.split('/'));
    let shared = folders(file).zip(folders(path)).take_while(|(a, b)| a == b).count();
    let rest: Vec<&str> = path.split('/').skip(shared).collect();
    "../".repeat(folders(file).count() - shared) + &rest.join("/")
}

/// Whether `path`, from a link or an archive, names a file inside the project on every operating system.
pub fn is_project_path(path: &str) -> bool {
    let is_name = |part: &str| !part.trim_end_matches(['.', ' ']).is_empty();
    path.split('/').all(is_name)
        && !path.contains(|character: char| character.is_control() || "\\:".contains(character))
}

/// What a file is, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FileKind {
    Pipeline,
    Material,
    Instance,
    Header,
    /// A `.dsm` or a `.dsf`: the 1.x language, which only Unreal reads.
    Legacy,
    Hlsl,
    Scene,
    Model,
    Image,
    /// An HDR image of the whole sky.
    Panorama,
}

impl FileKind {
    pub fn of(path: &str) -> Option<Self> {
        // A project may have 100,000 paths, so the extension is lowered without allocating.
        let (extension, mut buffer) = (path.rsplit_once('.')?.1, [0; 5]);
        let lower = buffer.get_mut(..extension.len())?;
        lower.copy_from_slice(extension.as_bytes());
        lower.make_ascii_lowercase();
        Some(match str::from_utf8(lower).ok()? {
            "dsp" => Self::Pipeline,
            "dss" => Self::Material,
            "dsi" => Self::Instance,
            "dsh" => Self::Header,
            "dsm" | "dsf" => Self::Legacy,
            "usf" | "ush" | "hlsl" | "hlsli" | "h" | "fxh" => Self::Hlsl,
            "toml" => Self::Scene,
            "glb" | "gltf" => Self::Model,
            "png" | "jpg" | "jpeg" | "webp" => Self::Image,
            "hdr" | "exr" => Self::Panorama,
            _ => return None,
        })
    }
}

/// A range of UTF-8 bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// Whether edits at both spans would change the same text, or give a result that depends on their order.
    pub fn collides(self, other: Self) -> bool {
        self.start == other.start || (self.start < other.end && other.start < self.end)
    }

    /// Whether a cursor at `offset` is inside the span or at either end.
    pub fn touches(self, offset: u32) -> bool {
        (self.start..=self.end).contains(&offset)
    }

    pub fn in_file(self, path: &FilePath) -> Location {
        Location { path: path.clone(), span: self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Location {
    pub path: FilePath,
    pub span: Span,
}

/// Replaces `span` with `text`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextEdit {
    pub span: Span,
    pub text: String,
}

/// Applies edits that do not overlap. Insertions at one place keep their order.
pub fn apply_edits(text: &str, edits: &[TextEdit]) -> String {
    let mut sorted: Vec<&TextEdit> = edits.iter().collect();
    sorted.order_by_key(|edit| edit.span);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in sorted {
        result.push_str(&text[copied..edit.span.start as usize]);
        result.push_str(&edit.text);
        copied = edit.span.end as usize;
    }
    result + &text[copied..]
}

/// The single edit that turns `old` into `new`. It covers what lies between their common prefix and their common
/// suffix.
pub fn difference(old: &str, new: &str) -> TextEdit {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(is_same).count());
    let tail = old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(is_same).count();
    let end = old.ceil_char_boundary(old.len() - tail);
    TextEdit { span: Span::new(start, end), text: new[start..new.len() - (old.len() - end)].to_owned() }
}

/// Lines and columns count from 1. Columns count UTF-16 units, as Unreal, browsers and editors do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LineColumn {
    pub line: u32,
    pub column: u32,
}

/// Converts between byte offsets and lines. LF, CRLF and a lone CR each end a line.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// In ASCII text a column is a byte offset, so it needs no counting, however long the line is.
    is_ascii: bool,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |i: usize| bytes[i] == b'\n' || (bytes[i] == b'\r' && bytes.get(i + 1) != Some(&b'\n'));
        let starts = std::iter::once(0).chain((0..bytes.len()).filter(|&i| ends_line(i)).map(|i| i + 1)).collect();
        Self { text, starts, is_ascii: text.is_ascii() }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn position(&self, offset: u32) -> LineColumn {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.starts.partition_point(|&start| start <= offset);
        let before = &self.text[self.starts[line - 1]..offset];
        let column = 1 + if self.is_ascii { before.len() } else { before.encode_utf16().count() };
        LineColumn { line: line as u32, column: column as u32 }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: LineColumn) -> u32 {
        let Some(&start) = self.starts.get(position.line.saturating_sub(1) as usize) else {
            return self.text.len() as u32;
        };
        let mut column = 1;
        let past = self.text[start..].find(|character: char| {
            let reached = column >= position.column || matches!(character, '\r' | '\n');
            column += character.len_utf16() as u32;
            reached
        });
        past.map_or(self.text.len(), |length| start + length) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_and_every_line_ending() {
        let text = "a\r\nb\rc\n中😀x";
        let index = LineIndex::new(text);
        for (needle, line, column) in [('a', 1, 1), ('b', 2, 1), ('c', 3, 1), ('x', 4, 4)] {
            let offset = text.find(needle).unwrap() as u32;
            assert_eq!(index.position(offset), LineColumn { line, column });
            assert_eq!(index.offset(LineColumn { line, column }), offset);
        }
        assert_eq!(index.offset(LineColumn { line: 1, column: 99 }), 1);
    }

    #[test]
    fn files_that_are_read_together_may_be_missing_or_far_apart() {
        let files: Files = ["b", "c", "d", "f"].map(|name| (name.into(), name.to_uppercase().into())).into();
        let texts = files.read_each(&["a", "b", "e", "f", "g"].map(FilePath::from));
        assert_eq!(texts.iter().map(Option::as_deref).collect::<Vec<_>>(), [None, Some("B"), None, Some("F"), None]);
    }

    #[test]
    fn a_difference_takes_whole_characters() {
        for (old, new, text) in [("a丁c", "a七c", "七"), ("a丁", "a币", "币"), ("aa", "aaa", "a"), ("abc", "", "")]
        {
            let edit = difference(old, new);
            assert_eq!((edit.text.as_str(), apply_edits(old, std::slice::from_ref(&edit)).as_str()), (text, new));
        }
    }

    #[test]
    fn relative_paths_resolve_with_either_slash() {
        assert_eq!(resolve("Fx/A.dsp", r"..\Lib\./B.ush"), "Lib/B.ush");
        assert_eq!(resolve("A.dsp", "../../B.ush"), "../../B.ush");
    }

    #[test]
    fn project_paths_stay_inside() {
        assert!(is_project_path("效果/My Fx/.a.dsp"));
        for path in ["", "/etc/a", "../a", "a/../../b", "a/.. /b", "a//b", r"..\a", "C:/a", "a\0"] {
            assert!(!is_project_path(path), "{path:?}");
        }
    }

    #[test]
    fn byte_order_marks_choose_the_encoding() {
        let decoded = |text: &str, is_lossy| Decoded { text: text.to_owned(), is_lossy };
        assert_eq!(decode(b"\xEF\xBB\xBFab"), decoded("ab", false));
        assert_eq!(decode(b"\xFF\xFEa\0b\0"), decoded("ab", false));
        assert_eq!(decode(b"/* \xE9*/\xD6\nb"), decoded("/* \u{FFFD}*/\u{FFFD}\nb", true));
    }
}
