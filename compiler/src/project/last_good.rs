//! Keeps a project running while some of its files are broken.
//!
//! The project is built a second time with each broken file's last good text in its place, so that edits to all other
//! files still show. What does not compile even so keeps the form that it last ran in.

use std::sync::Arc;

use passlab_model::compiled::{CompiledProject, PassProgram};
use passlab_model::source::{FilePath, Files, Sources};
use rustc_hash::FxHashMap;

use super::Options;
use super::build::{Caches, Outcome, shader_ids};
use crate::reads::Reads;

#[derive(Default)]
pub(super) struct LastGood {
    texts: FxHashMap<FilePath, Arc<str>>,
    /// What the last compile gave.
    project: CompiledProject,
}

struct Overlay<'a> {
    texts: Files,
    below: &'a dyn Sources,
}

impl Sources for Overlay<'_> {
    fn paths(&self) -> Vec<FilePath> {
        self.below.paths()
    }

    fn read(&self, path: &str) -> Option<Arc<str>> {
        self.texts.get(path).cloned().or_else(|| self.below.read(path))
    }
}

impl LastGood {
    pub fn substitute(
        &mut self,
        outcome: &mut Outcome,
        mut reads: Reads,
        sources: &dyn Sources,
        options: &Options,
        caches: &mut Caches,
    ) {
        self.texts.retain(|path, _| reads.found(path) || sources.read(path).is_some());
        let substitutes = outcome.broken.iter().filter_map(|path| {
            let text = self.texts.get(path).filter(|text| sources.read(path).as_ref() != Some(text))?;
            Some((path.clone(), text.clone()))
        });
        let overlay = Overlay { texts: substitutes.collect(), below: sources };
        if !overlay.texts.is_empty() {
            // A watch is a place in the text as it is now.
            let watch = options.watch.clone().filter(|watch| !overlay.texts.contains_key(&watch.path));
            let mut rebuilt;
            (rebuilt, reads) = caches.build(&overlay, &Options { watch, ..options.clone() });
            rebuilt.project.diagnostics = std::mem::take(&mut outcome.project.diagnostics);
            rebuilt.project.stale.extend(overlay.texts.into_keys());
            *outcome = rebuilt;
        }
        self.remember_texts(outcome, &reads);
        self.keep_previous_programs(outcome);
        self.project = CompiledProject { diagnostics: Vec::new(), ..outcome.project.clone() };
    }

    fn remember_texts(&mut self, outcome: &Outcome, reads: &Reads) {
        let has_failed = |path: &FilePath| {
            outcome.broken.contains(path)
                || outcome.failed_pipelines.contains(path)
                || outcome.failed_materials.iter().any(|(_, failed)| failed == path)
        };
        let good = reads.texts().filter(|(path, _)| !has_failed(path));
        self.texts.extend(good.map(|(path, text)| (path.clone(), text.clone())));
    }

    fn keep_previous_programs(&self, outcome: &mut Outcome) {
        let (old, project) = (&self.project, &mut outcome.project);
        let mut materials: Vec<&String> = outcome.failed_materials.iter().map(|(name, _)| name).collect();
        for pipeline in old.pipelines.iter().filter(|pipeline| outcome.failed_pipelines.contains(&pipeline.path)) {
            project.pipelines.push(pipeline.clone());
            project.stale.push(pipeline.path.clone());
            for program in &pipeline.programs {
                if let PassProgram::PostProcess { material, .. }
                | PassProgram::Mesh { override_material: Some(material) } = program
                {
                    materials.push(material);
                }
            }
        }
        for (name, material) in materials.into_iter().filter_map(|name| old.materials.get_key_value(name)) {
            project.materials.entry(name.clone()).or_insert_with(|| material.clone());
        }
        let kept = outcome.failed_materials.iter().filter(|(name, _)| old.materials.contains_key(name));
        project.stale.extend(kept.map(|(_, path)| path.clone()));
        let kept: Vec<_> = shader_ids(project).filter_map(|id| Some((id, old.shaders.get(&id)?.clone()))).collect();
        project.shaders.extend(kept);
        project.pipelines.sort_by(|a, b| a.path.cmp(&b.path));
        project.stale.sort();
        project.stale.dedup();
    }
}
