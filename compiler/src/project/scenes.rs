//! Chooses the scene of a compile, and parses it no more often than it changes.

use std::sync::Arc;

use passlab_dsp::Layers;
use passlab_model::order::Order;
use passlab_model::scene::{Scene, scene_file};
use passlab_model::source::{FileKind, FilePath, Sources};

use super::SceneChoice;
use super::report::Report;
use crate::reads::is_same_text;
use crate::scene;
use crate::versions::Versions;

pub(super) struct SceneFile {
    pub parsed: scene::Parsed,
    pub layers: Layers,
}

pub(super) struct ChosenScene {
    pub file: Arc<SceneFile>,
    /// Whether its diagnostics are wanted.
    pub is_checked: bool,
    pub is_drawn: bool,
}

impl ChosenScene {
    pub fn scene(&self) -> &Arc<Scene> {
        &self.file.parsed.scene
    }

    pub fn drawn(&self) -> Option<&Scene> {
        self.is_drawn.then(|| &**self.scene())
    }
}

#[derive(Default)]
pub(crate) struct SceneCache(Versions<(FilePath, Arc<str>, Arc<SceneFile>)>);

impl SceneCache {
    /// `candidates` are the spellings of `scene.toml` that the project has. `only` is absent if all of it is compiled.
    pub(super) fn load(
        &mut self,
        sources: &dyn Sources,
        choice: &SceneChoice,
        candidates: &[FilePath],
        only: Option<&[FilePath]>,
        report: &mut Report,
    ) -> ChosenScene {
        let asked = only.unwrap_or(candidates);
        let named = only.into_iter().flatten().find(|path| FileKind::of(path) == Some(FileKind::Scene));
        let path = match (choice, named) {
            (SceneChoice::File(path), _) | (_, Some(path)) => path.clone(),
            _ => scene_file(candidates),
        };
        let is_named = matches!(choice, SceneChoice::File(_)) || asked.contains(&path);
        let is_drawn = *choice != SceneChoice::NotDrawn;
        let is_checked = is_named || is_drawn;
        let text = if is_named { report.read(sources, &path) } else { sources.read(&path) };
        let file = text.map_or_else(|| SceneFile::new(scene::sample()), |text| self.parse(&path, &text));
        if is_checked {
            report.add_all(&file.parsed.diagnostics);
        }
        let reported = if *choice == SceneChoice::Project { candidates } else { asked };
        report.add_harmless(scene::ignored_files(candidates, reported));
        ChosenScene { file, is_checked, is_drawn }
    }

    /// The scene of this text, if a compile has parsed it.
    pub fn peek(&self, path: &FilePath, text: &Arc<str>) -> Option<Arc<Scene>> {
        let (.., file) = self.0.peek(|(old_path, old_text, _)| old_path == path && is_same_text(old_text, text))?;
        Some(file.parsed.scene.clone())
    }

    fn parse(&mut self, path: &FilePath, text: &Arc<str>) -> Arc<SceneFile> {
        let (.., file) = self.0.find_or_insert(
            |(old_path, old_text, _)| old_path == path && is_same_text(old_text, text),
            || (path.clone(), text.clone(), SceneFile::new(scene::parse(path, text))),
        );
        file
    }
}

impl SceneFile {
    fn new(parsed: scene::Parsed) -> Arc<Self> {
        Arc::new(Self { layers: layers_of(&parsed.scene), parsed })
    }
}

fn layers_of(scene: &Scene) -> Layers {
    if let Some(names) = &scene.layers {
        return Layers { names: names.clone(), declared: true };
    }
    let mut names: Vec<String> = scene.objects.iter().flat_map(|object| &object.layers).cloned().collect();
    names.order();
    names.dedup();
    Layers { names, declared: false }
}
