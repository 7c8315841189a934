//! The examples of a Markdown page, as the projects that `embed.js` makes of them.

mod blocks;
mod examples;
mod options;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FileKind, FilePath, LineIndex, Location, Span};

use crate::arguments::{Inputs, ProjectOptions};
use crate::render::values;
use crate::workspace::{Workspace, is_one_of};
use crate::{codes, disk};

/// The page that a project's files are blocks of.
pub struct Origin {
    pub file: PathBuf,
    pub text: Arc<str>,
    /// The line that opens each file's block.
    pub fences: BTreeMap<FilePath, Span>,
    /// Whether the example is there to show a fault, which `verify` must then find.
    pub is_faulty: bool,
    /// The buffer that the example opens on, and the comment in its pipeline that names it.
    pub buffer: Option<(String, Location)>,
}

impl Origin {
    /// Finds a `buffer=NAME` that the pipeline at `path` has no buffer for.
    pub fn check_buffer(&self, path: &FilePath, project: &CompiledProject) -> Option<Diagnostic> {
        let (name, comment) = self.buffer.as_ref().filter(|(_, comment)| comment.path == *path)?;
        let error = values::buffer(name, project.pipeline(path)?).err()?;
        Some(codes::BAD_BLOCK.at(comment.clone(), error.to_string()))
    }
}

pub struct Example {
    pub workspace: Workspace,
    pub pipeline: FilePath,
    pub poster: Option<String>,
}

pub struct Page {
    /// Has the page as its one file, and what is wrong with the blocks' options as its search errors.
    pub workspace: Workspace,
    pub examples: Vec<Example>,
}

pub fn is_page(file: &Path) -> bool {
    file.extension().is_some_and(|end| ["md", "mdx", "markdown"].iter().any(|known| end.eq_ignore_ascii_case(known)))
}

impl Page {
    pub fn open(file: &Path, options: &ProjectOptions) -> Self {
        let name: FilePath = file.file_name().unwrap_or_default().to_string_lossy().into();
        let mut errors = Vec::new();
        let text: Arc<str> = disk::read_source(file).map(Arc::from).unwrap_or_else(|cause| {
            let message = format!("cannot read this file: {cause}");
            errors.push(codes::FILE_UNREADABLE.at(Span::default().in_file(&name), message));
            "".into()
        });
        let mut refuse = |span: Span, message: String| errors.push(codes::BAD_BLOCK.at(span.in_file(&name), message));
        let sources = examples::sources(blocks::read(&text), &mut refuse);
        let origin =
            |fences| Origin { file: disk::absolute(file), text: text.clone(), fences, is_faulty: false, buffer: None };
        let lines = LineIndex::new(&text);
        let example = |files: Vec<&examples::Source>| {
            let pipeline = files[0];
            let fences = files.iter().map(|it| (it.path.as_str().into(), it.block.fence)).collect();
            let texts = files.iter().map(|it| (it.path.as_str().into(), it.block.text.clone().into_bytes())).collect();
            let branch = lines.position(pipeline.block.fence.start).line.to_string();
            let path: FilePath = pipeline.path.as_str().into();
            let buffer = pipeline.options.buffer.clone().map(|(name, span)| (name, span.in_file(&path)));
            let origin = Origin { is_faulty: pipeline.options.is_faulty, buffer, ..origin(fences) };
            Example {
                workspace: Workspace::of_page(origin, &branch, texts, options),
                pipeline: path,
                poster: pipeline.options.poster.clone(),
            }
        };
        let examples = examples::group(&sources, &mut refuse).into_iter().map(example).collect();
        let whole = origin([(name.clone(), Span::default())].into());
        let workspace = Workspace::of_page(whole, "", [(name, text.as_bytes().to_vec())].into(), options);
        Self { workspace: workspace.with_search_errors(errors), examples }
    }
}

/// As [`Workspace::open_each`], and each example of a named page is one more project. Of those it takes the files of
/// `block_kinds`.
pub fn open_each(
    inputs: &Inputs,
    kinds: &[FileKind],
    block_kinds: &[FileKind],
) -> anyhow::Result<Vec<(Workspace, Vec<FilePath>)>> {
    let (pages, files): (Vec<_>, Vec<_>) =
        inputs.source.iter().chain(&inputs.files).cloned().partition(|it| is_page(it));
    if pages.is_empty() || inputs.all {
        return Workspace::open_each(inputs, kinds);
    }
    let others = Inputs { files, source: Vec::new(), ..inputs.clone() };
    let mut projects = if others.files.is_empty() { Vec::new() } else { Workspace::open_each(&others, kinds)? };
    for page in pages.iter().map(|file| Page::open(file, &inputs.project)) {
        projects.push((page.workspace, Vec::new()));
        for Example { workspace, .. } in page.examples {
            let paths = workspace.listing().iter().filter(|path| is_one_of(path, block_kinds)).cloned().collect();
            projects.push((workspace, paths));
        }
    }
    Ok(projects)
}
