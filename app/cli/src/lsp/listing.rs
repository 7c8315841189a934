//! The files of a project, listed again only when one of its folders has changed.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use passlab_model::source::{FileKind, FilePath};

use crate::roots::Roots;

pub struct Listing {
    /// The sources, the models and the images, sorted.
    pub files: Vec<FilePath>,
    /// A folder's time of modification changes when a file is added to it, renamed or removed. It is `None` if it
    /// cannot be relied on.
    folders: Vec<(PathBuf, Option<SystemTime>)>,
}

impl Listing {
    pub fn new(roots: &Roots) -> Self {
        Self::at(roots, SystemTime::now())
    }

    fn at(roots: &Roots, now: SystemTime) -> Self {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for entry in roots.walk() {
            if entry.file_type().is_dir() {
                let time = modified(entry.path()).filter(|time| is_settled(*time, now));
                folders.push((entry.into_path(), time));
            } else if entry.file_type().is_file() && FileKind::of(&entry.file_name().to_string_lossy()).is_some() {
                files.push(roots.name(entry.path()));
            }
        }
        files.sort();
        files.dedup();
        Self { files, folders }
    }

    pub fn is_current(&self) -> bool {
        !self.folders.is_empty()
            && self.folders.iter().all(|(folder, time)| time.is_some() && modified(folder) == *time)
    }
}

fn modified(folder: &Path) -> Option<SystemTime> {
    folder.metadata().ok()?.modified().ok()
}

/// Whether a further change would get a different timestamp. File systems round timestamps, some to two seconds.
fn is_settled(time: SystemTime, now: SystemTime) -> bool {
    let is_coarse = time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() == 0);
    let step = Duration::from_millis(if is_coarse { 2000 } else { 20 });
    now.duration_since(time).unwrap_or_else(|ahead| ahead.duration()) > step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_holds_until_a_file_comes_or_goes() {
        let root = tempfile::tempdir().unwrap();
        let (roots, folder) = (Roots::at(root.path()), root.path().join("Fx"));
        std::fs::create_dir(&folder).unwrap();
        for name in ["A.dsp", "Notes.txt"] {
            std::fs::write(folder.join(name), "").unwrap();
        }
        let changed = modified(&folder).unwrap();
        assert!(!Listing::at(&roots, changed).is_current(), "a change in the same instant would go unnoticed");

        let listing = Listing::at(&roots, changed + Duration::from_secs(3));
        assert_eq!(listing.files, [FilePath::from("Fx/A.dsp")]);
        std::fs::write(folder.join("A.dsp"), "// edited").unwrap();
        assert!(listing.is_current());
        while modified(&folder) == Some(changed) {
            std::fs::write(folder.join("B.dsp"), "").unwrap();
            std::fs::remove_file(folder.join("B.dsp")).unwrap();
        }
        assert!(!listing.is_current());
    }
}
