//! Creating, renaming and deleting files.

use leptos::prelude::*;
use passlab_model::source::{FileKind, FilePath};

use super::names::{check_free, is_within};
use super::{Content, is_text};
use crate::catalog::Template;
use crate::notices::Action;
use crate::projects::is_pipeline;
use crate::state::App;

/// What to put at each path; `None` removes the file.
pub(super) type Replacement = Vec<(FilePath, Option<Content>)>;

const TEXT_ENDINGS: &str = "End the name in .dsp, .dss, .dsi, .dsh, .usf, .ush or .toml.";

impl App {
    /// Of text files, models and images. It subscribes.
    pub(super) fn paths(self) -> Vec<FilePath> {
        self.files.read().keys().chain(self.blobs.read().keys()).cloned().collect()
    }

    pub fn close_tab(self, path: &FilePath) {
        let Some(index) = self.tabs.read_untracked().iter().position(|tab| tab == path) else { return };
        self.tabs.write().remove(index);
        if self.open.read_untracked().as_ref() == Some(path) {
            match self.tabs.with_untracked(|tabs| tabs.get(index).or(tabs.last()).cloned()) {
                Some(neighbour) => self.open_file(&neighbour),
                None => self.open.set(None),
            }
        }
    }

    pub(super) fn create_file(self, path: &str) -> Result<(), String> {
        check_free(path, &untrack(|| self.paths()))?;
        if !is_text(path) {
            return Err(TEXT_ENDINGS.to_owned());
        }
        self.replace(vec![(path.into(), Some(Content::Text("".into())))]);
        self.open_file(&path.into());
        Ok(())
    }

    pub(super) fn add_template(self, template: &Template) {
        let taken = untrack(|| self.paths());
        let files = template.instantiate(|path| check_free(path, &taken).is_err());
        self.replace(files.iter().map(|(path, text)| (path.clone(), Some(Content::Text(text.clone())))).collect());
        files.keys().filter(|path| is_pipeline(path)).for_each(|path| self.open_file(path));
    }

    /// Renames or moves a file or a folder.
    pub(super) fn rename_path(self, from: &str, to: &str) -> Result<(), String> {
        let (moving, staying): (Vec<_>, Vec<_>) =
            untrack(|| self.paths()).into_iter().partition(|path| is_within(path, from));
        let moves: Vec<(FilePath, FilePath)> =
            moving.into_iter().map(|path| (path.clone(), format!("{to}{}", &path[from.len()..]).into())).collect();
        for (old, new) in &moves {
            check_free(new, &staying)?;
            match self.content(old) {
                Some(Content::Text(_)) if is_text(old) && !is_text(new) => return Err(TEXT_ENDINGS.to_owned()),
                Some(Content::Blob(_)) if FileKind::of(old) != FileKind::of(new) => {
                    return Err("A model or an image keeps its ending.".to_owned());
                }
                _ => {}
            }
        }
        let removals = moves.iter().map(|(old, _)| (old.clone(), None));
        let replacement = removals.chain(moves.iter().map(|(old, new)| (new.clone(), self.content(old)))).collect();
        let moved = |path: &mut FilePath| {
            if let Some((_, new)) = moves.iter().find(|(old, _)| old == path) {
                *path = new.clone();
            }
        };
        self.tabs.write().iter_mut().for_each(moved);
        self.open.write().iter_mut().for_each(moved);
        self.pipeline.write().iter_mut().for_each(moved);
        moves.iter().for_each(|(old, new)| self.editor.code().move_file(old, new));
        self.replace(replacement);
        Ok(())
    }

    /// Deletes a file or a folder.
    pub(super) fn delete_path(self, target: &str) {
        let doomed = untrack(|| self.paths()).into_iter().filter(|path| is_within(path, target));
        self.replace_undoably(doomed.map(|path| (path, None)).collect(), format!("Deleted {target}."));
    }

    pub(super) fn replace_undoably(self, replacement: Replacement, message: String) {
        let before = self.replace(replacement.clone());
        let undo = move || {
            let edited_since = replacement.iter().any(|(path, content)| self.content(path) != *content);
            match edited_since {
                true => self.replace_undoably(before.clone(), "Undone, with the edits made since.".to_owned()),
                false => drop(self.replace(before.clone())),
            }
            if let Some((path, _)) = before.iter().find(|(_, content)| content.is_some()) {
                self.open_file(path);
            }
        };
        self.notices.info_with(message, Action::new("Undo", undo));
    }

    fn content(self, path: &str) -> Option<Content> {
        self.text(path).map(Content::Text).or_else(|| self.blobs.read_untracked().get(path).cloned().map(Content::Blob))
    }

    /// Returns what undoes it.
    fn replace(self, replacement: Replacement) -> Replacement {
        let before = replacement.iter().map(|(path, _)| (path.clone(), self.content(path))).collect();
        let (mut files, mut blobs) = (self.files.get_untracked(), self.blobs.get_untracked());
        for (path, content) in replacement {
            files.remove(&path);
            blobs.remove(&path);
            match content {
                Some(Content::Text(text)) => drop(files.insert(path, text)),
                Some(Content::Blob(bytes)) => drop(blobs.insert(path, bytes)),
                None => {}
            }
        }
        self.files.set(files);
        self.blobs.set(blobs);
        self.watch.set(None);
        self.follow_files();
        self.save();
        before
    }

    /// Brings the tabs, the editor and the running pipeline in line with the files that there are now.
    fn follow_files(self) {
        self.tabs.write().retain(|path| self.has_file(path));
        let project = self.project().completed();
        self.pipeline.set(project.pipeline.clone());
        match &project.open {
            Some(path) => self.open_file(path),
            None => self.open.set(None),
        }
    }
}
