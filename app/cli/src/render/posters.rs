//! `dsc render PAGE.md`.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, ensure};
use passlab_model::source::is_project_path;

use super::link::SharedView;
use super::options::OutputOptions;
use super::{Arguments, draw};
use crate::codes;
use crate::markdown::{Example, Page};
use crate::report::Report;

/// Saves what each example that names a poster opens on: its picture, or a buffer.
pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let Arguments { file, output, project, .. } = arguments;
    ensure!(
        *output == OutputOptions { out: output.out.clone(), ..OutputOptions::default() },
        "a page's posters are only saved, so of the options for results only --out DIR applies"
    );
    let folder = output.out.as_deref().or(file.parent()).context("this page is in no folder")?;
    let page = Page::open(file, project);
    let mut report = Report::to_stderr(&page.workspace);
    let mut saved = HashSet::new();
    for example in &page.examples {
        let Some(poster) = &example.poster else { continue };
        report.enter(&example.workspace);
        if let Err(error) = save(arguments, example, poster, folder, &mut saved, &mut report) {
            report.add_for_file(codes::NO_POSTER, &*example.pipeline, error);
        }
    }
    Ok(report.succeeded())
}

fn save<'e>(
    arguments: &Arguments,
    example: &Example,
    poster: &'e str,
    folder: &Path,
    saved: &mut HashSet<&'e str>,
    report: &mut Report,
) -> anyhow::Result<()> {
    // A picture that is kept on another site is not ours to make.
    if poster.contains("://") {
        return Ok(());
    }
    let path = poster.trim_start_matches("./").trim_start_matches('/');
    ensure!(
        is_project_path(path) && path.ends_with(".png"),
        "the poster `{poster}` must end in .png, and lie inside the folder that it is saved to"
    );
    ensure!(saved.insert(path), "an earlier example has the poster `{poster}`; give this one another");
    let opens_on = example.workspace.origin(&example.pipeline).and_then(|origin| origin.buffer.as_ref());
    let buffer = opens_on.map(|(name, _)| name.clone());
    let output = OutputOptions { out: Some(folder.join(path)), buffer, ..OutputOptions::default() };
    let view = SharedView::of_file(example.pipeline.clone());
    draw(&example.workspace, &view, &arguments.frames, output, None, report)
}
