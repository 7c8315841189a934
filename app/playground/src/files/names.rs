//! Which paths a new file may have: those that every disk can hold, and tell from the others.

use std::collections::BTreeMap;

use passlab_model::source::{FilePath, is_project_path};

/// In UTF-16 units.
const LONGEST_NAME: usize = 255;

/// Whether `path` is `folder` itself or lies in it.
pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Windows and macOS take two names that differ only in case for the same.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// A project's files and folders, by their paths in lower case.
#[derive(Default)]
pub struct TakenNames(BTreeMap<String, Taken>);

struct Taken {
    /// Projects from a link or a zip may spell one path in several ways.
    spellings: Vec<String>,
    is_file: bool,
}

/// Each folder of `path`, and then `path` itself.
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

impl TakenNames {
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a FilePath>) -> Self {
        let mut taken = Self::default();
        paths.into_iter().for_each(|path| taken.add(path));
        taken
    }

    pub fn add(&mut self, path: &str) {
        for prefix in prefixes(path) {
            let taken = self.0.entry(prefix.to_lowercase()).or_insert(Taken { spellings: Vec::new(), is_file: false });
            taken.is_file |= prefix == path;
            if !taken.spellings.iter().any(|known| known == prefix) {
                taken.spellings.push(prefix.to_owned());
            }
        }
    }

    pub fn is_folder(&self, path: &str) -> bool {
        self.0
            .get(&path.to_lowercase())
            .is_some_and(|taken| !taken.is_file && taken.spellings.iter().any(|it| it == path))
    }

    /// Refuses a file that has the name of another file or of a folder, or whose folder has the name of a file.
    pub fn check_unused(&self, path: &str) -> Result<(), String> {
        let clash = |prefix: &str| self.0.get(&prefix.to_lowercase()).filter(|taken| taken.is_file || prefix == path);
        prefixes(path).find_map(clash).map_or(Ok(()), |taken| Err(format!("{} already exists.", taken.spellings[0])))
    }

    /// Refuses a path that could not stand beside the others on a disk. A folder that exists may have any name.
    pub fn check_free(&self, path: &str) -> Result<(), String> {
        self.check_unused(path)?;
        for new in prefixes(path).filter(|prefix| !self.is_folder(prefix)) {
            if let Some(Taken { spellings, .. }) = self.0.get(&new.to_lowercase()) {
                return Err(format!(
                    "The folder {} already exists, and Windows would not tell {new} from it.",
                    spellings[0]
                ));
            }
            check_name(super::file_name(new))?;
        }
        match is_project_path(path) {
            true => Ok(()),
            false => Err("Write a name such as Blur.usf or Passes/CP_Blur.dsp, inside the project.".to_owned()),
        }
    }
}

fn check_name(name: &str) -> Result<(), String> {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number));
    let fault = match name.chars().find(|character| "<>:\"|?*".contains(*character)) {
        Some(character) => format!("hold a name with {character} in it"),
        None if is_port || ["CON", "PRN", "AUX", "NUL"].contains(&&*stem) => {
            format!("use {stem}, the name of a device")
        }
        None if name.ends_with(['.', ' ']) && name != ".." => "hold a name that ends in a dot or a space".to_owned(),
        None if name.encode_utf16().count() > LONGEST_NAME => format!("hold a name of over {LONGEST_NAME} characters"),
        // Such a file would not come back from an export.
        None if name.starts_with('.') && name != ".." => {
            return Err("A name that starts with a dot is hidden on a disk.".to_owned());
        }
        None => return Ok(()),
    };
    Err(format!("Windows cannot {fault}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_free_only_if_no_disk_would_confuse_it() {
        let taken: [FilePath; 3] = ["A.dsp".into(), "Lib.ush/B.ush".into(), "Été.ush".into()];
        for path in ["a.DSP", "A.dsp/C.ush", "lib.ush", "lib.ush/C.ush", "éTÉ.ush", "../A.dsp", ""] {
            assert!(TakenNames::of(&taken).check_free(path).is_err(), "{path}");
        }
        for path in ["A.dsp.ush", "Lib.ush/C.ush", "效果.dsp"] {
            assert_eq!(TakenNames::of(&taken).check_free(path), Ok(()));
        }
    }

    #[test]
    fn only_new_names_must_suit_windows() {
        let taken: [FilePath; 1] = ["What?/A.dsp".into()];
        for path in
            ["A?.ush", "a:b.ush", "con.dsp", "Aux/A.dsp", "COM1.x.ush", "Lib./A.ush", "Lib /A.ush", &"a".repeat(256)]
        {
            assert!(TakenNames::of(&taken).check_free(path).unwrap_err().starts_with("Windows"), "{path}");
        }
        for path in ["What?/B.dsp", "Console.dsp", "COM10.ush", "Common.ush"] {
            assert_eq!(TakenNames::of(&taken).check_free(path), Ok(()));
        }
    }
}
