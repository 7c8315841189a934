//! The files that the editor has open, and a compiler for each project that they lie in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context;
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, PublishDiagnosticsParams, Uri,
};
use passlab_compiler::Compiler;
use passlab_compiler::editor::Editor;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::roots::SETTINGS_FILE;
use passlab_model::source::{FileKind, FilePath, LineIndex, Sources};
use serde_json::Value;

use super::client::Client;
use super::projects::Projects;
use super::uris::{file_of, uri_of};
use super::{convert, diagnostics};
use crate::disk;
use crate::workspace::{Workspace, is_one_of};

struct Document {
    text: String,
    version: i32,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Documents {
    pub client: Client,
    pub projects: Projects,
    open: BTreeMap<PathBuf, Document>,
    /// By source root.
    compilers: BTreeMap<PathBuf, Compiler>,
}

impl Documents {
    pub fn new(client: Client, folders: Vec<PathBuf>) -> Self {
        Self { client, projects: Projects::new(folders), ..Self::default() }
    }

    pub fn open(&mut self, params: DidOpenTextDocumentParams) {
        let lsp_types::TextDocumentItem { uri, text, version, .. } = params.text_document;
        if let Some(file) = file_of(uri.as_str()) {
            self.open.insert(file, Document { text, version, diagnostics: Vec::new() });
        }
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let file = file_of(params.text_document.uri.as_str());
        let Some(document) = file.and_then(|file| self.open.get_mut(&file)) else { return };
        document.version = params.text_document.version;
        for change in params.content_changes {
            let replaced = change.range.map(|range| convert::span(&LineIndex::new(&document.text), range).range());
            document.text.replace_range(replaced.unwrap_or(0..document.text.len()), &change.text);
        }
    }

    pub fn close(&mut self, params: &DidCloseTextDocumentParams) {
        if let Some(file) = file_of(params.text_document.uri.as_str()) {
            self.open.remove(&file);
        }
    }

    pub fn change_folders(&mut self, DidChangeWorkspaceFoldersParams { event }: DidChangeWorkspaceFoldersParams) {
        let removed: Vec<_> = event.removed.iter().filter_map(|folder| file_of(folder.uri.as_str())).collect();
        self.projects.folders.retain(|folder| !removed.contains(folder));
        self.projects.folders.extend(event.added.iter().filter_map(|folder| file_of(folder.uri.as_str())));
    }

    /// Whether a change on disk may matter. Most do not: a build or a save in Unreal changes thousands of files.
    pub fn is_affected_by(&self, params: &Value) -> bool {
        let mut files =
            params["changes"].as_array().into_iter().flatten().filter_map(|change| file_of(change["uri"].as_str()?));
        files.any(|file| !self.open.contains_key(&file) && may_matter(&file)) || self.projects.have_changed()
    }

    /// Returns a file's project, and its path there. The editor's unsaved text takes the place of what is on disk.
    pub fn project_of(&mut self, uri: &Uri) -> anyhow::Result<(Workspace, FilePath)> {
        let file = file_of(uri.as_str()).with_context(|| format!("{} is not a file", uri.as_str()))?;
        let workspace = self.workspace_of(&file);
        let path = workspace.name(&file);
        Ok((workspace, path))
    }

    /// Answers queries with the compiler that checks this project.
    pub fn editor<'a>(&'a mut self, workspace: &'a Workspace) -> Editor<'a> {
        self.compilers.entry(workspace.root().to_owned()).or_default().editor(workspace)
    }

    pub fn diagnostics_of(&self, uri: &Uri) -> &[Diagnostic] {
        file_of(uri.as_str()).and_then(|file| self.open.get(&file)).map_or(&[], |document| &document.diagnostics)
    }

    fn workspace_of(&mut self, file: &Path) -> Workspace {
        let mut workspace = self.projects.workspace_of(file);
        for (file, document) in &self.open {
            let name = workspace.name(file);
            // Of the files outside its roots, a project can use only shaders.
            let is_outside = name.starts_with("../") || Path::new(&*name).is_absolute();
            if !is_outside || is_one_of(&name, &[FileKind::Hlsl]) {
                workspace.overlay(name, document.text.as_str().into());
            }
        }
        workspace
    }

    /// Compiles each project that has an open file. Returns the diagnostics of the open files, and then the errors of
    /// closed ones. Only the former have a version.
    pub fn check(&mut self) -> Vec<PublishDiagnosticsParams> {
        let mut projects: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for file in self.open.keys() {
            projects.entry(self.projects.roots_of(file).root().to_owned()).or_default().push(file.clone());
        }
        self.open.values_mut().for_each(|document| document.diagnostics.clear());
        self.compilers.retain(|root, _| projects.contains_key(root));
        // Two projects may use the same file.
        let mut markers: BTreeMap<PathBuf, Vec<lsp_types::Diagnostic>> = BTreeMap::new();
        for (root, files) in projects {
            let workspace = self.workspace_of(&files[0]);
            let paths: Vec<FilePath> = files.iter().map(|file| workspace.name(file)).collect();
            for (path, found) in diagnostics::diagnose(self.compilers.entry(root).or_default(), &workspace, &paths) {
                let Some(text) = workspace.read(&path) else { continue };
                let (file, lines) = (disk::absolute(&workspace.file(&path)), LineIndex::new(&text));
                let converted = found.iter().map(|found| convert::diagnostic(&workspace, &lines, found));
                markers.entry(file.clone()).or_default().extend(converted);
                if let Some(document) = self.open.get_mut(&file) {
                    document.diagnostics.extend(found);
                }
            }
        }
        self.projects.keep_only(|root| self.compilers.contains_key(root));
        let publish = |(file, markers): (PathBuf, _)| {
            let version = self.open.get(&file).map(|document| document.version);
            Some(PublishDiagnosticsParams::new(uri_of(&file)?, markers, version))
        };
        let mut published: Vec<_> = markers.into_iter().filter_map(publish).collect();
        published.sort_by_key(|file| file.version.is_none());
        published
    }
}

fn may_matter(file: &Path) -> bool {
    FileKind::of(&file.to_string_lossy()).is_some() || file.ends_with(SETTINGS_FILE)
}
