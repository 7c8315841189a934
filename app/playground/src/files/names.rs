//! Which paths a file may have.

use passlab_model::source::{FilePath, is_project_path};

/// Whether `path` is `folder` itself or lies in it.
pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Refuses a path that could not stand beside `others` on a disk, where case may not count.
pub fn check_free<'a>(path: &str, others: impl IntoIterator<Item = &'a FilePath>) -> Result<(), String> {
    if !is_project_path(path) {
        return Err("Write a name such as Blur.usf or Passes/CP_Blur.dsp, inside the project.".to_owned());
    }
    let wanted = path.to_ascii_lowercase();
    let clashes = |other: &&FilePath| {
        let other = other.to_ascii_lowercase();
        is_within(&other, &wanted) || is_within(&wanted, &other)
    };
    others.into_iter().find(clashes).map_or(Ok(()), |other| Err(format!("{other} already exists.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_free_only_if_no_disk_would_confuse_it() {
        let taken: [FilePath; 2] = ["A.dsp".into(), "Lib.ush/B.ush".into()];
        for path in ["a.DSP", "A.dsp/C.ush", "lib.ush", "../A.dsp", ""] {
            assert!(check_free(path, &taken).is_err(), "{path}");
        }
        for path in ["A.dsp.ush", "Lib.ush/C.ush", "效果.dsp"] {
            assert_eq!(check_free(path, &taken), Ok(()));
        }
    }
}
