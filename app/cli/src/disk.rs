//! Reading and writing files.

use std::ffi::OsStr;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use passlab_model::source::{FilePath, MAX_TEXT_BYTES, decode};

/// Folders that hold no sources, and often hold very many files.
const SKIPPED_FOLDERS: [&str; 4] = ["Saved", "Intermediate", "node_modules", "target"];
const MAX_FILE_BYTES: usize = 256 << 20;

pub fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    read_at_most(MAX_FILE_BYTES, path)
}

fn read_at_most(limit: usize, path: &Path) -> anyhow::Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        bail!("it is not a file");
    } else if metadata.len() > limit as u64 {
        bail!("it is larger than the limit of {} MB", limit >> 20);
    }
    Ok(std::fs::read(path)?)
}

/// Reads one of our own files, in which a byte of another encoding is damage.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let decoded = decode(&read(path)?);
    ensure!(!decoded.is_lossy, "it is not UTF-8 or UTF-16 text");
    Ok(decoded.text)
}

pub fn read_source(path: &Path) -> anyhow::Result<String> {
    Ok(decode(&read_at_most(MAX_TEXT_BYTES, path)?).text)
}

/// Replaces the file in one step, so that no reader and no crash ever sees half of it. A read-only file is
/// refused, although a rename could replace it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let replace = || {
        // If the path is a symbolic link, its target is replaced.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        if target.exists() && !target.is_file() {
            return std::fs::write(&target, bytes);
        }
        if is_read_only(&target) {
            return Err(std::io::Error::other("it is read-only"));
        }
        let folder = target.parent().unwrap_or(&target);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        if let Ok(metadata) = target.metadata() {
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.write_all(bytes.as_ref())?;
        file.persist(&target)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", shown(path).display()))
}

pub fn is_read_only(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.permissions().readonly())
}

/// Writes the files, unless one of them exists already with different content. In that case it writes none.
pub fn write_new(folder: &Path, files: &[(String, Vec<u8>)]) -> anyhow::Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() && read(&path).ok().as_ref() != Some(bytes) {
            bail!("{} already exists; nothing was written. Choose another folder with --out", path.display());
        }
    }
    let mut absent = files.iter().filter(|(name, _)| !folder.join(name).exists());
    absent.try_for_each(|(name, bytes)| write(&folder.join(name), bytes))
}

pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("our data has only string keys") + "\n"
}

fn is_searched(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    !(name.starts_with('.') || SKIPPED_FOLDERS.contains(&&*name))
}

/// Walks `root` and everything under it, except hidden files, build output and the folders that `is_skipped` picks.
pub fn try_walk(
    root: impl AsRef<Path>,
    is_skipped: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = walkdir::Result<walkdir::DirEntry>> {
    let is_wanted = move |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || (is_searched(entry.file_name()) && !(entry.file_type().is_dir() && is_skipped(entry.path())))
    };
    walkdir::WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_wanted)
}

/// Returns the sorted paths of the files that [`try_walk`] finds.
pub fn list(root: &Path) -> Vec<FilePath> {
    survey(root).0
}

/// A place that may hold sources and could not be searched.
#[derive(Clone, PartialEq)]
pub struct Gap {
    pub path: FilePath,
    pub cause: String,
}

/// As [`list`], with the gaps in that list.
pub fn survey(root: &Path) -> (Vec<FilePath>, Vec<Gap>) {
    survey_without(root, &|_| false)
}

/// As [`survey`], without the folders that `is_skipped` picks.
pub fn survey_without(root: &Path, is_skipped: &dyn Fn(&Path) -> bool) -> (Vec<FilePath>, Vec<Gap>) {
    let (mut paths, mut gaps) = (Vec::new(), Vec::new());
    for entry in try_walk(root, is_skipped) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => paths.push(relative(root, entry.path())),
            Ok(_) => {}
            Err(error) => gaps.extend(gap_of(root, &error)),
        }
    }
    paths.sort();
    gaps.sort_by(|a, b| a.path.cmp(&b.path));
    (paths, gaps)
}

/// A link to a folder above it hides nothing, and neither does a name that is never searched.
fn gap_of(root: &Path, error: &walkdir::Error) -> Option<Gap> {
    let (path, error) = (error.path().unwrap_or(root), error.io_error()?);
    if path != root && !is_searched(path.file_name()?) {
        return None;
    }
    Some(Gap::new(root, path, error))
}

impl Gap {
    fn new(root: &Path, path: &Path, error: &std::io::Error) -> Self {
        let cause = match path.read_link() {
            Ok(target) => format!("cannot follow this link to {}: {error}", target.display()),
            Err(_) => format!("cannot search this folder: {error}"),
        };
        Self { path: relative(root, path), cause }
    }

    /// The locked folder or the broken link that hides whether `path` exists under `root`, if there is one.
    pub fn on_way_to(root: &Path, path: &str) -> Option<Self> {
        let mut reached = root.to_owned();
        for part in Path::new(path) {
            let next = reached.join(part);
            match next.metadata() {
                Ok(_) => reached = next,
                Err(error) if next.is_symlink() => return Some(Self::new(root, &next, &error)),
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return None,
                Err(error) => return Some(Self::new(root, &reached, &error)),
            }
        }
        Some(Self::new(root, &reached, &reached.is_dir().then(|| reached.read_dir())?.err()?))
    }
}

/// Returns `path` relative to `root`, spelled as the compiler spells paths.
pub fn relative(root: &Path, path: &Path) -> FilePath {
    let path = pathdiff::diff_paths(path, root).unwrap_or_else(|| path.to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").into()
}

/// Returns an absolute path with no `..` in it. Symbolic links are not resolved, so the user recognises the result.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match component {
            std::path::Component::ParentDir => drop(clean.pop()),
            other => clean.push(other),
        }
    }
    clean
}

/// Returns a path for messages, which is relative to the current folder if it lies inside that.
pub fn shown(path: &Path) -> PathBuf {
    let path = absolute(path);
    let inside = std::env::current_dir().ok().and_then(|current| Some(path.strip_prefix(current).ok()?.to_owned()));
    inside.filter(|inside| !inside.as_os_str().is_empty()).unwrap_or(path)
}
