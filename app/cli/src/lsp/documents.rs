//! The files that the editor has open, and the projects that they lie in.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Context;
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams, Uri,
};
use passlab_compiler::editor::Editor;
use passlab_compiler::{Compiler, Options, SceneChoice};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FileKind, FilePath, LineIndex, Sources};

use super::convert;
use super::listing::Listing;
use crate::disk;
use crate::workspace::{Workspace, is_one_of, root_of};

struct Document {
    /// The URI as the editor spelled it.
    uri: Uri,
    file: PathBuf,
    text: String,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Documents {
    open: Vec<Document>,
    /// The closed files whose diagnostics the editor still shows.
    closed: Vec<Uri>,
    compilers: BTreeMap<PathBuf, Compiler>,
    listings: RefCell<BTreeMap<PathBuf, Listing>>,
}

impl Documents {
    pub fn open(&mut self, params: DidOpenTextDocumentParams) {
        let lsp_types::TextDocumentItem { uri, text, .. } = params.text_document;
        if let Some(file) = convert::file_of(&uri) {
            self.open.retain(|document| document.file != file);
            self.open.push(Document { uri, file, text, diagnostics: Vec::new() });
        }
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) {
        let Some(document) = self.open.iter_mut().find(|document| document.uri == params.text_document.uri) else {
            return;
        };
        for change in params.content_changes {
            let replaced = change.range.map(|range| convert::span(&LineIndex::new(&document.text), range).range());
            document.text.replace_range(replaced.unwrap_or(0..document.text.len()), &change.text);
        }
    }

    pub fn close(&mut self, params: &DidCloseTextDocumentParams) {
        self.open.retain(|document| document.uri != params.text_document.uri);
        self.closed.push(params.text_document.uri.clone());
    }

    /// Returns a file's project, and its path there. The editor's unsaved text takes the place of what is on disk.
    pub fn project_of(&self, uri: &Uri) -> anyhow::Result<(Workspace, FilePath)> {
        let file = convert::file_of(uri).with_context(|| format!("{} is not a file", uri.as_str()))?;
        let workspace = self.workspace_at(&root_of(&file));
        let path = disk::relative(workspace.root(), &file);
        Ok((workspace, path))
    }

    /// Answers queries with the compiler that checks this project.
    pub fn editor<'a>(&'a mut self, workspace: &'a Workspace) -> Editor<'a> {
        self.compilers.entry(workspace.root().to_owned()).or_default().editor(workspace)
    }

    pub fn diagnostics_of(&self, uri: &Uri) -> &[Diagnostic] {
        self.open.iter().find(|document| document.uri == *uri).map_or(&[], |document| &document.diagnostics)
    }

    fn workspace_at(&self, root: &Path) -> Workspace {
        let mut listings = self.listings.borrow_mut();
        let listing = listings.remove(root).filter(Listing::is_current).unwrap_or_else(|| Listing::new(root));
        let mut workspace = Workspace::listed(root, listing.files.clone());
        listings.insert(root.to_owned(), listing);
        for document in self.open.iter().filter(|document| document.file.starts_with(root)) {
            workspace.overlay(disk::relative(root, &document.file), document.text.as_str().into());
        }
        workspace
    }

    /// Compiles each project that has an open file, and returns the diagnostics of each open or just closed file.
    pub fn check(&mut self) -> Vec<PublishDiagnosticsParams> {
        let mut published: Vec<_> =
            self.closed.drain(..).map(|uri| PublishDiagnosticsParams::new(uri, Vec::new(), None)).collect();
        let mut old_compilers = std::mem::take(&mut self.compilers);
        let roots: BTreeSet<PathBuf> = self.open.iter().map(|document| root_of(&document.file)).collect();
        self.listings.get_mut().retain(|root, _| roots.contains(root));
        for root in roots {
            let workspace = self.workspace_at(&root);
            let mut compiler = old_compilers.remove(workspace.root()).unwrap_or_default();
            let documents: Vec<_> = self.open.iter_mut().filter(|document| root_of(&document.file) == root).collect();
            let paths: Vec<FilePath> = documents.iter().map(|document| disk::relative(&root, &document.file)).collect();
            let diagnostics = diagnose(&mut compiler, &workspace, &paths);
            for (document, path) in documents.into_iter().zip(&paths) {
                document.diagnostics =
                    diagnostics.iter().filter(|found| found.location.path == *path).cloned().collect();
                let text = workspace.read(path).unwrap_or_default();
                let lines = LineIndex::new(&text);
                let markers =
                    document.diagnostics.iter().map(|found| convert::diagnostic(&workspace, &lines, found)).collect();
                published.push(PublishDiagnosticsParams::new(document.uri.clone(), markers, None));
            }
            self.compilers.insert(workspace.root().to_owned(), compiler);
        }
        published
    }
}

/// Compiles the open files. If a header among them has no error by itself, it compiles the whole project too, since
/// `@custom` bodies and helpers' values are checked only in the materials that use them.
fn diagnose(compiler: &mut Compiler, workspace: &Workspace, open: &[FilePath]) -> Vec<Diagnostic> {
    let options = Options { models: Some(workspace.models()), ..options_for(open) };
    let diagnostics = compiler.compile(workspace, &options).diagnostics;
    let is_clean = |path: &FilePath| !diagnostics.iter().any(|found| found.is_error() && found.location.path == *path);
    let may_be_included = |path: &FilePath| is_one_of(path, &[FileKind::Header, FileKind::Material]);
    let mut candidates = open.iter().filter(|path| may_be_included(path) && is_clean(path));
    if options.only.is_some() && candidates.any(|path| compiler.editor(workspace).is_include_only(path)) {
        return compiler.compile(workspace, &Options { only: None, ..options }).diagnostics;
    }
    diagnostics
}

/// A shader file means something only to the pipelines that use it, so with one open, all of them are compiled.
fn options_for(open: &[FilePath]) -> Options {
    let has = |kind| open.iter().any(|path| is_one_of(path, &[kind]));
    Options {
        only: (!has(FileKind::Hlsl)).then(|| open.to_vec()),
        scene: if has(FileKind::Scene) { SceneChoice::Project } else { SceneChoice::NotDrawn },
        ..Options::default()
    }
}
