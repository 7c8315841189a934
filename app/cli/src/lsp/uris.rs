//! Converts between `file:` URIs and paths.
//!
//! Editors disagree on what to escape: one sends `file:///c%3A/a%5B1%5D.dsp`, and another `file:///C:/a[1].dsp`, which
//! is not even a valid URI. So each URI is given one spelling as it comes in, and the editor's own as it goes out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::disk;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn file_of(uri: &str) -> Option<PathBuf> {
    Some(disk::absolute(path_of(uri, cfg!(windows))?.as_ref()))
}

/// `file` must be absolute.
pub fn uri_of(file: &Path) -> Option<Uri> {
    spell(file.to_str()?, cfg!(windows)).parse().ok()
}

fn path_of(uri: &str, is_windows: bool) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let rest = if is_windows { rest.replace('\\', "/") } else { rest.into_owned() };
    let (host, path) = match rest.strip_prefix("//") {
        Some(located) => located.split_at(located.find('/').unwrap_or(located.len())),
        None => ("", &*rest),
    };
    let host = if host.eq_ignore_ascii_case("localhost") { "" } else { host };
    if !is_windows {
        return (host.is_empty() && path.starts_with('/')).then(|| path.to_owned());
    }
    let whole = format!("{host}{path}");
    let whole = whole.trim_start_matches('/');
    let path = match whole.as_bytes() {
        [drive, b':' | b'|'] | [drive, b':' | b'|', b'/', ..] if drive.is_ascii_alphabetic() => {
            format!("{}:/{}", drive.to_ascii_uppercase() as char, whole.get(3..).unwrap_or_default())
        }
        _ if host.is_empty() && !path.starts_with("//") => return None,
        _ => format!("//{whole}"),
    };
    Some(path.replace('/', "\\"))
}

fn spell(path: &str, is_windows: bool) -> String {
    let escape = |path: &str| utf8_percent_encode(path, ESCAPED).to_string();
    if !is_windows {
        return format!("file://{}", escape(path));
    }
    let path = path.replace('\\', "/");
    match path.split_once(':') {
        Some((drive, rest)) if drive.len() == 1 => format!("file:///{drive}:{}", escape(rest)),
        _ => format!("file:{}", escape(&path)),
    }
}

/// How the editor last spelled each URI, by our spelling of it.
#[derive(Default)]
pub struct Spellings(HashMap<String, String>);

impl Spellings {
    /// Gives the URIs of a message from the editor our spelling.
    pub fn normalize(&mut self, message: &mut Value) {
        visit_uris(message, &mut |uri| {
            if let Some(ours) = file_of(uri).and_then(|file| uri_of(&file)) {
                let theirs = std::mem::replace(uri, ours.as_str().to_owned());
                self.0.insert(uri.clone(), theirs);
            }
        });
    }

    /// Gives the URIs of a message to the editor its spelling.
    pub fn restore(&self, message: &mut Value) {
        visit_uris(message, &mut |uri| {
            if let Some(theirs) = self.0.get(uri) {
                uri.clone_from(theirs);
            }
        });
    }
}

fn visit_uris(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| visit_uris(item, visit)),
        Value::Object(fields) => {
            for (key, field) in fields {
                match field {
                    Value::String(uri) if key == "uri" => visit(uri),
                    // The keys of a workspace edit are URIs.
                    Value::Object(files) if key == "changes" => {
                        for (mut uri, edits) in std::mem::take(files) {
                            visit(&mut uri);
                            files.insert(uri, edits);
                        }
                    }
                    _ => visit_uris(field, visit),
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_windows_path_is_one_file() {
        let drives = ["///c%3A", "///C:", "///c|", "///C%7C", "//c:", "/c:", "//localhost/C:"];
        for uri in drives.map(|drive| format!("file:{drive}/My%20Fx/[a].dsp")) {
            assert_eq!(path_of(&uri, true).as_deref(), Some(r"C:\My Fx\[a].dsp"), "{uri}");
        }
        assert_eq!(path_of("file:///d%3A", true).as_deref(), Some(r"D:\"));
        for uri in ["file://server/share/A.dsp", "file:////server/share/A.dsp"] {
            assert_eq!(path_of(uri, true).as_deref(), Some(r"\\server\share\A.dsp"));
        }
        assert_eq!(spell(r"C:\My Fx\[a].dsp", true), "file:///C:/My%20Fx/%5Ba%5D.dsp");
        assert_eq!(spell(r"\\server\share\A.dsp", true), "file://server/share/A.dsp");
    }

    #[test]
    fn any_name_has_a_valid_uri_that_leads_back_to_it() {
        for path in ["/c|/a|b.dsp", "/[x]/{y}^`z`.dsp", "/50%25 #1?.dsp", "/效果/a\\b.dsp", "/c:/A.dsp"] {
            let uri: Uri = spell(path, false).parse().unwrap();
            assert_eq!(path_of(uri.as_str(), false).as_deref(), Some(path));
        }
        for uri in ["untitled:Untitled-1", "git:/A.dsp", "file://server/A.dsp", "file:A.dsp", "file:///%FF"] {
            assert_eq!(path_of(uri, false), None, "{uri}");
        }
    }
}
