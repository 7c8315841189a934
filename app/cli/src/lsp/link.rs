//! A playground link to one pipeline, with the text that the editor has.

use anyhow::{Context, ensure};
use passlab_compiler::{Compiler, Options, SceneChoice};
use passlab_link::{Link, VALUES_FILE, read_values_file};
use passlab_model::source::{FileKind, FilePath, Sources};
use passlab_renderer::DrawSettings;

use crate::render::media;
use crate::workspace::{Workspace, is_one_of};

/// Holds the pipeline, the scene, and what these two need. `workspace` must have compiled nothing yet.
pub fn link_to(workspace: &Workspace, pipeline: &FilePath) -> anyhow::Result<Link> {
    ensure!(is_one_of(pipeline, &[FileKind::Pipeline]), "{pipeline} is not a pipeline");
    let options = Options { scene: SceneChoice::Project, ..workspace.options() };
    let project = Compiler::new().batch(workspace, &options).compile(std::slice::from_ref(pipeline));
    let texts = workspace.used();
    let mut link = Link { open: pipeline.to_string(), ..Link::default() };
    link.files.extend(texts.iter().filter_map(|path| Some((path.to_string(), workspace.read(path)?.to_string()))));

    media::mark_used(workspace, &project);
    let models = workspace.used();
    let assets = models.difference(&texts).chain(media::images(workspace, &project, &DrawSettings::default()));
    link.assets.extend(assets.filter_map(|path| Some((path.to_string(), workspace.bytes(path).ok()?))));

    if let Some(text) = workspace.read(VALUES_FILE) {
        let tuned = read_values_file(&text).map_err(anyhow::Error::msg);
        let mut tuned = tuned.with_context(|| format!("cannot read {VALUES_FILE}"))?;
        tuned.retain(|path, _| link.files.contains_key(path));
        link.set_tuned_values(tuned);
    }
    workspace.note_places(&mut link);
    Ok(link)
}
