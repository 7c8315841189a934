//! Files, folders and zips from the user's disk.

use std::sync::Arc;

use js_sys::{Array, Promise};
use leptos::task::spawn_local;
use passlab_model::source::{FileKind, FilePath, MAX_TEXT_BYTES, is_project_path, stem};
use passlab_protocol::{Blobs, MediaRequest};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::{Content, is_text};
use crate::bridge::{self, Picked, message_of};
use crate::projects::{Project, is_pipeline};
use crate::share::SOURCE_ROOT;
use crate::state::App;
use crate::{limits, media};

/// How many of the files that were left out a notice names.
const NAMED: usize = 3;

#[derive(Default)]
struct Import {
    entries: Vec<(FilePath, Content)>,
    /// Each with its reason.
    left_out: Vec<String>,
    /// The name of the zip or the folder, if just one came.
    bundle: Option<String>,
}

impl App {
    pub fn import_drops(self) {
        bridge::watch_drops(Closure::<dyn Fn(Promise)>::new(move |picked| self.import(picked)).into_js_value());
    }

    pub fn pick_and_import(self, folder: bool) {
        self.import(bridge::pick_files(folder));
    }

    fn import(self, picked: Promise) {
        spawn_local(async move {
            match read_all(picked).await {
                Ok(import) => self.take_in(import),
                Err(cause) => self.notices.error(format!("Nothing was imported: {cause}.")),
            }
        });
    }

    /// A zip or a folder with a pipeline in it is a project of its own. Anything else joins the open one.
    fn take_in(self, Import { entries, left_out, bundle }: Import) {
        let pipeline = entries.iter().map(|(path, _)| path).find(|path| is_pipeline(path));
        let shown = pipeline.or(entries.first().map(|(path, _)| path)).cloned();
        if let Some(name) = bundle.filter(|_| pipeline.is_some()) {
            let mut project = Project { name, ..Project::default() };
            for (path, content) in entries {
                match content {
                    Content::Text(text) => drop(project.files.insert(path, text)),
                    Content::Blob(bytes) => drop(project.blobs.insert(path, bytes)),
                }
            }
            self.create_project(project);
        } else if let Some(shown) = shown {
            let message = match (entries.len(), entries.iter().filter(|(path, _)| self.has_file(path)).count()) {
                (1, 0) => format!("Added {shown}."),
                (1, _) => format!("Replaced {shown}."),
                (count, 0) => format!("Added {count} files."),
                (count, replaced) => format!("Imported {count} files, {replaced} in place of older ones."),
            };
            self.replace_undoably(entries.into_iter().map(|(path, content)| (path, Some(content))).collect(), message);
            self.open_file(&shown);
        }
        if !left_out.is_empty() {
            let more = left_out.len().saturating_sub(NAMED);
            let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
            self.notices.error(format!("Left out: {}{rest}.", left_out[..left_out.len() - more].join(", ")));
        }
    }
}

async fn read_all(picked: Promise) -> Result<Import, String> {
    let picked = JsFuture::from(picked).await.map_err(|error| message_of(&error))?;
    let picked: Vec<Picked> = picked.unchecked_into::<Array>().iter().map(JsCast::unchecked_into).collect();
    let paths: Vec<String> = picked.iter().map(Picked::path).collect();
    let bundle = match &paths[..] {
        [only] if is_zip(only) => Some(stem(only).to_owned()),
        _ => common_folder(&paths).map(|folder| folder.trim_end_matches('/').to_owned()),
    };
    let mut import = Import { bundle, ..Import::default() };
    let mut size = 0.0;
    for (index, path) in rooted(&paths) {
        if !is_zip(path) && !is_usable(path) {
            import.add(path, Arc::default()).await;
            continue;
        }
        size += picked[index].size();
        if size > limits::IMPORT_BYTES as f64 {
            return Err(format!("the files come to more than {} MB", limits::IMPORT_BYTES >> 20));
        }
        let bytes = bridge::bytes_of(picked[index].read().await.map_err(|error| message_of(&error))?);
        if is_zip(path) {
            let unpacked = media::call(MediaRequest::Unzip(bytes.into())).await;
            import.add_unpacked(&unpacked.map_err(|cause| format!("{path}: {cause}"))?).await;
        } else {
            import.add(path, bytes.into()).await;
        }
        if import.entries.len() > limits::IMPORT_FILES {
            return Err(format!("there are more than {} files", limits::IMPORT_FILES));
        }
    }
    Ok(import)
}

impl Import {
    async fn add_unpacked(&mut self, files: &Blobs) {
        let paths: Vec<String> = files.keys().map(ToString::to_string).collect();
        for (index, path) in rooted(&paths) {
            self.add(path, files[paths[index].as_str()].clone()).await;
        }
    }

    async fn add(&mut self, path: &str, bytes: Arc<[u8]>) {
        let content = if !is_project_path(path) {
            Err("its path leaves the project".to_owned())
        } else if !is_usable(path) {
            Err("not a source, a model or an image".to_owned())
        } else if is_text(path) && bytes.len() > MAX_TEXT_BYTES {
            Err(format!("larger than the limit of {} MB", MAX_TEXT_BYTES >> 20))
        } else if is_text(path) {
            media::call(MediaRequest::DecodeText(bytes)).await.map(Content::Text)
        } else {
            Ok(Content::Blob(bytes))
        };
        match content {
            Ok(content) => self.entries.push((path.into(), content)),
            Err(reason) => self.left_out.push(format!("{path} ({reason})")),
        }
    }
}

/// The paths that count, by index, as seen from the source root: the `DShader` folder if there is one, else the
/// folder that holds a whole project.
fn rooted(paths: &[String]) -> Vec<(usize, &str)> {
    let is_litter =
        |path: &str| path.split('/').any(|part| part == "__MACOSX" || (part.starts_with('.') && part != ".."));
    let kept: Vec<String> = paths.iter().filter(|path| !is_litter(path)).cloned().collect();
    let source_root = |path: &String| {
        let at = format!("/{path}").find(&format!("/{SOURCE_ROOT}"))?;
        Some(path[..at + SOURCE_ROOT.len()].to_owned())
    };
    let project_folder =
        || common_folder(&kept).filter(|_| kept.iter().any(|path| is_pipeline(path))).map(str::to_owned);
    let root = kept.iter().filter_map(source_root).min_by_key(String::len).or_else(project_folder).unwrap_or_default();
    let counted = paths.iter().enumerate().filter(|(_, path)| !is_litter(path));
    counted.filter_map(|(index, path)| Some((index, path.strip_prefix(&root)?))).collect()
}

/// The first folder of every path, with its slash.
fn common_folder(paths: &[String]) -> Option<&str> {
    let first = paths.first()?;
    Some(&first[..=first.find('/')?]).filter(|folder| paths.iter().all(|path| path.starts_with(folder)))
}

fn is_zip(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".zip")
}

/// A `.gltf` keeps its vertices in a `.bin`.
fn is_usable(path: &str) -> bool {
    FileKind::of(path).is_some() || path.to_ascii_lowercase().ends_with(".bin")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_root(paths: &[&str]) -> Vec<String> {
        let paths: Vec<String> = paths.iter().map(ToString::to_string).collect();
        rooted(&paths).into_iter().map(|(_, path)| path.to_owned()).collect()
    }

    #[test]
    fn an_import_starts_at_the_source_root() {
        assert_eq!(from_root(&["Game/Source/A.h", "Game/DShader/Fx/A.dsp"]), ["Fx/A.dsp"]);
        assert_eq!(from_root(&["DShader/A.dsp", "DShader/.DS_Store"]), ["A.dsp"]);
        assert_eq!(from_root(&["Mine/A.dsp", "Mine/scene.toml", "__MACOSX/Mine/A.dsp"]), ["A.dsp", "scene.toml"]);
        assert_eq!(from_root(&["MyDShader/A.png"]), ["MyDShader/A.png"]);
    }
}
