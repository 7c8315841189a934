//! Decodes the models, images and panoramas that checked files name, so that `check` fails wherever `render` would.

use std::collections::BTreeMap;

use passlab_model::assets::names_image;
use passlab_model::compiled::CompiledProject;
use passlab_model::diagnostic::{Diagnostic, Severity};
use passlab_model::source::{FilePath, Span};
use passlab_renderer::DrawSettings;

use crate::codes;
use crate::render::media;
use crate::workspace::Workspace;

pub struct MediaCheck<'a> {
    workspace: &'a Workspace,
    images: &'a [FilePath],
    /// Each file is decoded once, however many sources name it.
    results: BTreeMap<FilePath, Vec<Diagnostic>>,
}

impl<'a> MediaCheck<'a> {
    /// `images` lists those of the project.
    pub fn new(workspace: &'a Workspace, images: &'a [FilePath]) -> Self {
        Self { workspace, images, results: BTreeMap::new() }
    }

    pub fn check(&mut self, project: &CompiledProject) -> Vec<Diagnostic> {
        let (workspace, settings) = (self.workspace, DrawSettings::default());
        let mut found = media::missing_outside_root(workspace, project);
        // A missing model has its error already.
        for path in media::models(project).into_iter().filter(|path| workspace.file(path).is_file()) {
            found.extend(self.decode(path, || Ok(media::read_model(workspace, path)?.warnings)));
        }
        let (textures, images) = (media::textures(project, &settings), self.images);
        for path in images.iter().filter(|path| textures.iter().any(|asset| names_image(asset, path))) {
            found.extend(self.decode(path, || {
                passlab_media::decode_image(&workspace.bytes(path)?)?;
                Ok(Vec::new())
            }));
        }
        if let Some(path) = project.scene.sun.panorama.as_deref().filter(|path| workspace.file(path).is_file()) {
            found.extend(self.decode(path, || {
                passlab_media::decode_panorama(&workspace.bytes(path)?)?;
                Ok(Vec::new())
            }));
        }
        found
    }

    /// `decode` returns what it had to leave out of a file that it could read.
    fn decode(&mut self, path: &str, decode: impl FnOnce() -> anyhow::Result<Vec<String>>) -> Vec<Diagnostic> {
        let error = |message: String| codes::BROKEN_MEDIA.at(Span::default().in_file(&path.into()), message);
        let warning = |message| Diagnostic { severity: Severity::Warning, ..error(message) };
        let report = || match decode() {
            Ok(left_out) => left_out.into_iter().map(warning).collect(),
            Err(cause) => vec![error(format!("{cause:#}"))],
        };
        self.results.entry(path.into()).or_insert_with(report).clone()
    }
}
