//! The names of buffers and images inside a `.gltf`, which follow when it or one of them moves.

use js_sys::{decode_uri_component, encode_uri_component};
use passlab_model::source::{FilePath, relative, resolve};

use crate::documents::{Change, Content, Contents};

const KEY: &str = "\"uri\"";

/// The changes are made before the moves, so they have the old paths.
pub fn follow(contents: &Contents, moves: &[(FilePath, FilePath)]) -> Vec<Change> {
    let moved = |path: &str| moves.iter().find(|(old, _)| **old == *path).map_or(path, |(_, new)| &**new).to_owned();
    let models = contents.blobs.iter().filter(|(path, _)| path.to_ascii_lowercase().ends_with(".gltf"));
    let changes = models.filter_map(|(path, bytes)| {
        let (text, model) = (str::from_utf8(bytes).ok()?, moved(path));
        let new = with_uris(text, &|uri| {
            let written = decode_uri_component(uri).map_or_else(|_| uri.to_owned(), String::from);
            let old = resolve(path, &written);
            let new = contents.blobs.contains_key(&*old).then(|| moved(&old))?;
            let encoded = || String::from(encode_uri_component(&relative(&model, &new))).replace("%2F", "/");
            (resolve(&model, &written) != new).then(encoded)
        });
        (new != text).then(|| Change::Put(path.clone(), Some(Content::Blob(new.into_bytes().into()))))
    });
    changes.collect()
}

/// Keeps every other byte of the JSON. What `replace` returns must need no escapes.
fn with_uris(json: &str, replace: &dyn Fn(&str) -> Option<String>) -> String {
    let replaced = |piece: &str| {
        let value = piece.trim_start().strip_prefix(':')?.trim_start();
        let end = value.strip_prefix('"').filter(|rest| !rest.starts_with("data:"))?.find('"')? + 2;
        let new = replace(&serde_json::from_slice::<String>(&value.as_bytes()[..end]).ok()?)?;
        Some(format!("{}\"{new}\"{}", &piece[..piece.len() - value.len()], &value[end..]))
    };
    json.split(KEY).map(|piece| replaced(piece).unwrap_or_else(|| piece.to_owned())).collect::<Vec<_>>().join(KEY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_files_change() {
        let json = r#"[{"name": "uri", "uri" : "a\/\u00e9.bin"}, {"uri":"data:,x"}, {"uri": 5}, {"uri": "cut"#;
        let new = with_uris(json, &|uri| Some(format!("../{uri}")));
        assert_eq!(new, json.replace(r"a\/\u00e9", "../a/é"));
    }
}
