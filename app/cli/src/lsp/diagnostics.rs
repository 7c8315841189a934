//! What is wrong with the open files of one project, and with the files that they need.

use std::collections::BTreeMap;

use passlab_compiler::{Compiler, Options, SceneChoice};
use passlab_model::diagnostic::{Diagnostic, Label};
use passlab_model::source::{FileKind, FilePath, LineIndex, Location, Sources, Span};

use crate::workspace::{Workspace, is_one_of};

const LINKED_CAUSES: usize = 5;

/// Each open file has an entry. A closed file has one if it has errors, and that holds only the errors.
pub fn diagnose(
    compiler: &mut Compiler,
    workspace: &Workspace,
    open: &[FilePath],
) -> BTreeMap<FilePath, Vec<Diagnostic>> {
    let mut files: BTreeMap<FilePath, Vec<Diagnostic>> = open.iter().map(|path| (path.clone(), Vec::new())).collect();
    for diagnostic in compile(compiler, workspace, open) {
        if diagnostic.is_error() || open.contains(&diagnostic.location.path) {
            files.entry(diagnostic.location.path.clone()).or_default().push(diagnostic);
        }
    }
    for path in open.iter().filter(|path| !is_one_of(path, &[FileKind::Hlsl, FileKind::Scene])) {
        let inherited = inherited_errors(compiler, workspace, path, &files);
        files.entry(path.clone()).or_default().extend(inherited);
    }
    files
}

/// Marks each place where the file names another whose errors keep it from compiling.
fn inherited_errors(
    compiler: &mut Compiler,
    workspace: &Workspace,
    path: &FilePath,
    files: &BTreeMap<FilePath, Vec<Diagnostic>>,
) -> Vec<Diagnostic> {
    let errors_in = |file: &FilePath| files.get(file).into_iter().flatten().filter(|found| found.is_error());
    let is_other_broken = |file: &FilePath| file != path && errors_in(file).next().is_some();
    if !files.keys().any(is_other_broken) {
        return Vec::new();
    }
    let mut dependencies = compiler.editor(workspace).dependencies(path);
    dependencies.retain(|(span, needed)| {
        needed.iter().any(is_other_broken) && !errors_in(path).any(|own| own.location.span.collides(*span))
    });
    if dependencies.is_empty() {
        return Vec::new();
    }
    // Shared code may be wrong only with the bindings of another pipeline, so this file is compiled by itself.
    let options = options_for(workspace, std::slice::from_ref(path));
    let mut errors = compiler.compile(workspace, &options).diagnostics;
    errors.retain(|found| found.is_error() && found.location.path != *path);
    let mark = |(span, needed): (Span, Vec<FilePath>)| {
        let causes: Vec<&Diagnostic> = errors.iter().filter(|error| needed.contains(&error.location.path)).collect();
        summary(workspace, &causes, span.in_file(path))
    };
    dependencies.into_iter().filter_map(mark).collect()
}

/// Repeats the first of `causes` at `location`, with links to them.
fn summary(workspace: &Workspace, causes: &[&Diagnostic], location: Location) -> Option<Diagnostic> {
    let (&first, others) = causes.split_first()?;
    let Location { path, span } = &first.location;
    let line = LineIndex::new(&workspace.read(path)?).position(span.start).line;
    let more = if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
    let link = |cause: &&Diagnostic| Label { location: cause.location.clone(), message: cause.message.clone() };
    Some(Diagnostic {
        location,
        message: format!("in line {line} of {path}: {}{more}", first.message),
        labels: causes.iter().take(LINKED_CAUSES).map(link).collect(),
        help: None,
        fix: None,
        ..first.clone()
    })
}

/// Compiles the open files. If a header among them has no error by itself, it compiles the whole project too, since
/// `@custom` bodies and helpers' values are checked only in the materials that use them.
fn compile(compiler: &mut Compiler, workspace: &Workspace, open: &[FilePath]) -> Vec<Diagnostic> {
    let options = options_for(workspace, open);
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
fn options_for(workspace: &Workspace, open: &[FilePath]) -> Options {
    let has = |kind| open.iter().any(|path| is_one_of(path, &[kind]));
    Options {
        only: (!has(FileKind::Hlsl)).then(|| open.to_vec()),
        scene: if has(FileKind::Scene) { SceneChoice::Project } else { SceneChoice::NotDrawn },
        ..workspace.options()
    }
}
