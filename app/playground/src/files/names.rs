//! Which paths a new file may have: those that every disk can hold, and tell from the others.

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

/// Whether a disk could not hold both files, as one has the name of the other or of a folder of the other's.
pub fn is_clash(a: &str, b: &str) -> bool {
    a.split('/').zip(b.split('/')).all(|(a, b)| is_same_name(a, b))
}

/// Refuses a path that could not stand beside `others` on a disk. A folder that exists may have any name.
pub fn check_free<'a>(path: &str, others: impl IntoIterator<Item = &'a FilePath>) -> Result<(), String> {
    let (mut existing_folders, mut twins) = (0, Vec::new());
    for other in others {
        let pairs = || path.split('/').zip(other.split('/'));
        let exact = pairs().take_while(|(a, b)| a == b).count();
        if is_clash(path, other) {
            return Err(format!("{other} already exists."));
        }
        existing_folders = existing_folders.max(exact);
        if let Some((new, old)) = pairs().nth(exact).filter(|(new, old)| is_same_name(new, old)) {
            twins.push((exact, new, old));
        }
    }
    if let Some((_, new, old)) = twins.iter().find(|(depth, ..)| *depth >= existing_folders) {
        return Err(format!("The folder {old} already exists, and Windows would not tell {new} from it."));
    }
    path.split('/').skip(existing_folders).try_for_each(check_name)?;
    match is_project_path(path) {
        true => Ok(()),
        false => Err("Write a name such as Blur.usf or Passes/CP_Blur.dsp, inside the project.".to_owned()),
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
            assert!(check_free(path, &taken).is_err(), "{path}");
        }
        for path in ["A.dsp.ush", "Lib.ush/C.ush", "效果.dsp"] {
            assert_eq!(check_free(path, &taken), Ok(()));
        }
    }

    #[test]
    fn only_new_names_must_suit_windows() {
        let taken: [FilePath; 1] = ["What?/A.dsp".into()];
        for path in
            ["A?.ush", "a:b.ush", "con.dsp", "Aux/A.dsp", "COM1.x.ush", "Lib./A.ush", "Lib /A.ush", &"a".repeat(256)]
        {
            assert!(check_free(path, &taken).unwrap_err().starts_with("Windows"), "{path}");
        }
        for path in ["What?/B.dsp", "Console.dsp", "COM10.ush", "Common.ush"] {
            assert_eq!(check_free(path, &taken), Ok(()));
        }
    }
}
