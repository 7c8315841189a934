//! Files, folders and zips from the user's disk.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::try_join_all;
use js_sys::{Array, Promise};
use leptos::prelude::*;
use leptos::task::spawn_local;
use passlab_link::{VALUES_FILE, read_values_file};
use passlab_model::roots::PluginPlaces;
use passlab_model::source::{FileKind, FilePath, MAX_TEXT_BYTES, is_project_path, stem};
use passlab_protocol::codec;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::placing::{Sources, common_folder, places, rooted, settings_file};
use super::{is_file_of_project, is_text};
use crate::bridge::{self, Picked, message_of};
use crate::documents::{Cause, Change, Content, Contents, Document, Transaction, Tunings, is_pipeline, read_tunings};
use crate::projects::Project;
use crate::state::App;
use crate::{limits, media};

/// How many files a notice names.
const NAMED: usize = 3;
/// How many files are read at once. One by one, the waits would be most of the time.
const READ_AT_ONCE: usize = 256;
const ONLY_A_COPY: &str = "This browser cannot follow a folder, so the page has a copy of it. Your edits do not reach \
                           the disk: Export gives them back. Chrome and Edge can follow a folder.";

#[derive(Default)]
struct Import {
    entries: BTreeMap<FilePath, Content>,
    /// The first source, model or image that came.
    first: Option<FilePath>,
    tunings: Tunings,
    /// Each with its reason.
    left_out: Vec<String>,
    /// The files in which bytes that are not UTF-8 were replaced.
    lossy: Vec<String>,
    /// The name of the zip or the folder, if just one came.
    bundle: Option<String>,
    /// The source root that the files lay in.
    root: Option<String>,
    plugins: PluginPlaces,
}

/// The page holds what is dropped until there is a project to take it.
pub fn import_drops(app: App) {
    Effect::new(move || {
        if app.projects.has_started() {
            bridge::take_drops(
                Closure::<dyn Fn(Promise)>::new(move |picked| import(app, picked, false)).into_js_value(),
            );
        }
    });
}

pub fn pick_and_import(app: App, folder: bool) {
    if folder && bridge::can_open_folders() {
        return app.folders.pick();
    }
    import(app, bridge::pick_files(folder), folder);
}

/// The files go to the project that was open when they were chosen, also if reading them takes long.
/// `stands_in_for_live` is whether the user asked for a live folder, which this browser cannot give.
fn import(app: App, picked: Promise, stands_in_for_live: bool) {
    spawn_local(async move {
        let imported = async {
            let picked = JsFuture::from(picked).await.map_err(|error| message_of(&error))?;
            let picked: Vec<Picked> = picked.unchecked_into::<Array>().iter().map(JsCast::unchecked_into).collect();
            let target = untrack(|| app.projects.refusal().is_none().then(|| app.documents.document()));
            let _unapplied = app.edits.expect_change();
            if !picked.is_empty() {
                read_all(&picked).await?.take_in(app, target)?;
                if stands_in_for_live {
                    app.notices.info(ONLY_A_COPY);
                }
            }
            Ok::<(), String>(())
        };
        if let Err(cause) = imported.await {
            app.notices.error(format!("Nothing was imported: {cause}."));
        }
    });
}

async fn read_all(picked: &[Picked]) -> Result<Import, String> {
    let paths: Vec<String> = picked.iter().map(Picked::path).collect();
    let bundle = match &paths[..] {
        [only] if is_loose_zip(only) => Some(stem(only).to_owned()),
        _ => common_folder(paths.iter()).map(|folder| folder.trim_end_matches('/').to_owned()),
    };
    let read = async |(index, path): &(usize, FilePath)| {
        let bytes = picked[*index].read().await.map_err(|error| format!("{path}: {}", message_of(&error)))?;
        Ok::<_, String>((path.clone(), Arc::<[u8]>::from(bridge::bytes_of(bytes))))
    };
    let settings = match settings_file(&paths) {
        Some(index) => Some(read(&(index, paths[index].as_str().into())).await?.1),
        None => None,
    };
    let Sources { files, root, plugins } = rooted(&paths, &text_of(settings).await?);
    let mut import = Import { bundle, root, plugins, ..Import::default() };
    let (archives, mut loose): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(index, _)| is_loose_zip(&paths[*index]));
    loose.retain(|(index, path)| import.admits(path, picked[*index].size() as usize));
    limits::check_import(loose.len(), loose.iter().chain(&archives).map(|(index, _)| picked[*index].size()).sum())?;
    // A loose file is likely newer than its twin in a zip, and the first to come keeps its path.
    for batch in loose.chunks(READ_AT_ONCE) {
        import.add_all(try_join_all(batch.iter().map(read)).await?).await?;
    }
    for archive in &archives {
        let (name, bytes) = read(archive).await?;
        let files = media::call(codec::Unzip { bytes }).await.map_err(|cause| format!("{name}: {cause}"))?;
        let paths: Vec<String> = files.keys().map(ToString::to_string).collect();
        let bytes_at = |index: usize| files[&*paths[index]].clone();
        let sources = rooted(&paths, &text_of(settings_file(&paths).map(bytes_at)).await?);
        import.root = import.root.or(sources.root);
        if import.plugins.is_empty() {
            import.plugins = sources.plugins;
        }
        let unpacked = sources.files.into_iter().map(|(index, path)| (path, bytes_at(index)));
        let admitted = unpacked.filter(|(path, bytes)| import.admits(path, bytes.len())).collect();
        import.add_all(admitted).await?;
    }
    Ok(import)
}

/// No file gives the empty text.
async fn text_of(file: Option<Arc<[u8]>>) -> Result<Arc<str>, String> {
    let Some(bytes) = file else { return Ok("".into()) };
    Ok(media::call(codec::DecodeTexts { files: vec![bytes] }).await?.remove(0).0)
}

fn first_few(names: &[String]) -> String {
    let more = names.len().saturating_sub(NAMED);
    let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
    format!("{}{rest}", names[..names.len() - more].join(", "))
}

impl Import {
    /// Whether such a file is worth reading. If not, it is listed as left out.
    fn admits(&mut self, path: &str, size: usize) -> bool {
        let reason = if !is_project_path(path) {
            "its path leaves the project".to_owned()
        } else if is_zip(path) {
            "a zip is unpacked only if it comes by itself".to_owned()
        } else if !is_file_of_project(path) && path != VALUES_FILE {
            "not a source, a model or an image".to_owned()
        } else if needs_decoding(path) && size > MAX_TEXT_BYTES {
            format!("larger than the limit of {} MB", MAX_TEXT_BYTES >> 20)
        } else {
            return true;
        };
        self.left_out.push(format!("{path} ({reason})"));
        false
    }

    async fn add_all(&mut self, files: Vec<(FilePath, Arc<[u8]>)>) -> Result<(), String> {
        limits::check_import(self.entries.len() + files.len(), 0.0)?;
        let encoded = files.iter().filter(|(path, _)| needs_decoding(path)).map(|(_, bytes)| bytes.clone());
        let mut texts = media::call(codec::DecodeTexts { files: encoded.collect() }).await?.into_iter();
        for (path, bytes) in files {
            let text = if needs_decoding(&path) { texts.next() } else { None };
            let (content, is_lossy) =
                text.map_or((Content::Blob(bytes), false), |(text, is_lossy)| (Content::Text(text), is_lossy));
            match self.add(&path, content) {
                Ok(()) if is_lossy => self.lossy.push(path.to_string()),
                Ok(()) => {}
                Err(reason) => self.left_out.push(format!("{path} ({reason})")),
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &str, content: Content) -> Result<(), String> {
        match content {
            _ if self.entries.contains_key(path) => return Err("a second file of that path".to_owned()),
            Content::Text(text) if path == VALUES_FILE => {
                let mut unreadable = Vec::new();
                self.tunings = read_tunings(&read_values_file(&text)?, &mut unreadable);
                self.left_out.extend(unreadable.iter().map(|key| format!("{key} in {path} (not a value)")));
            }
            content => {
                if self.first.is_none() && FileKind::of(path).is_some() {
                    self.first = Some(path.into());
                }
                self.entries.insert(path.into(), content);
            }
        }
        Ok(())
    }

    /// A zip or a folder with a pipeline in it is a project of its own, and so is anything while no project is open.
    /// Anything else joins `target`.
    fn take_in(mut self, app: App, target: Option<Document>) -> Result<(), String> {
        let is_project = self.bundle.is_some() && self.entries.keys().any(|path| is_pipeline(path));
        match target.filter(|_| !is_project) {
            _ if self.entries.is_empty() && self.tunings.is_empty() && self.left_out.is_empty() => {
                return Err("there is no source, model or image among the files".to_owned());
            }
            Some(document) => self.join(app, &document),
            None if self.entries.is_empty() => {}
            None => {
                let name = self.bundle.unwrap_or_default();
                let mut contents = Contents { name, tunings: self.tunings.into(), ..Contents::default() };
                self.entries.into_iter().for_each(|(path, content)| drop(contents.put(&path, Some(content))));
                app.projects.create(Project::new(contents).with_root(self.root).with_plugins(&self.plugins));
            }
        }
        if !self.lossy.is_empty() {
            let files = first_few(&self.lossy);
            app.notices.info(format!("Bytes that are not UTF-8 became \u{FFFD} in this project's copy of {files}."));
        }
        if !self.left_out.is_empty() {
            app.notices.error(format!("Left out: {}.", first_few(&self.left_out)));
        }
        Ok(())
    }

    fn join(&mut self, app: App, document: &Document) {
        let (contents, open) = (document.contents(), untrack(|| app.workspace.open()));
        let (paths, existing) =
            (Vec::from_iter(self.entries.keys().cloned()), Vec::from_iter(contents.paths().cloned()));
        let (mut placed, mut first) = (BTreeMap::new(), None);
        for ((path, content), place) in
            std::mem::take(&mut self.entries).into_iter().zip(places(&paths, &existing, open.as_ref()))
        {
            match place {
                Ok(place) if placed.contains_key(&place) => {
                    self.left_out.push(format!("{path} (a second file for {place})"))
                }
                Ok(place) => {
                    if self.first.as_ref() == Some(&path) {
                        first = Some(place.clone());
                    }
                    placed.insert(place, content);
                }
                Err(reason) => self.left_out.push(format!("{path} ({reason})")),
            }
        }
        let shows = placed.keys().find(|path| is_pipeline(path)).or(first.as_ref()).or(placed.keys().next()).cloned();
        let replaced = placed.keys().filter(|path| contents.has_file(path)).count();
        let announcement = Some(match (&shows, placed.len(), replaced) {
            (None, ..) => "Imported the tuned values.".to_owned(),
            (Some(path), 1, 0) => format!("Added {path}."),
            (Some(path), 1, _) => format!("Replaced {path}."),
            (_, count, 0) => format!("Added {count} files."),
            (_, count, _) => format!("Imported {count} files, {replaced} in place of older ones."),
        });
        if let Some(path) =
            shows.as_ref().filter(|_| placed.iter().all(|(path, new)| contents.content(path).as_ref() == Some(new)))
        {
            app.notices.info(format!(
                "{} the same in the project already.",
                if placed.len() == 1 { format!("{path} is") } else { "The files are".to_owned() }
            ));
        }
        let files = placed.into_iter().map(|(path, content)| Change::Put(path, Some(content)));
        let values = std::mem::take(&mut self.tunings).into_iter().map(|(path, tuning)| Change::Tune(path, tuning));
        let transaction =
            Transaction { shows, announcement, ..Transaction::new("the import", files.chain(values).collect()) };
        app.documents.apply_to(document, transaction, Cause::User);
    }
}

/// One inside a folder is likely a backup, whose files must not take the place of the folder's own.
fn is_loose_zip(path: &str) -> bool {
    is_zip(path) && !path.contains('/')
}

fn needs_decoding(path: &str) -> bool {
    is_text(path) || path == VALUES_FILE
}

fn is_zip(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".zip")
}
