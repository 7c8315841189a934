//! Keeps a project running while some of its files are broken.
//!
//! The project is built a second time with each broken file's last good text in its place, so that edits to all other
//! files still show. A pipeline or a material that fails even then keeps its programs from the previous compile.
//!
//! Say that `A.dsp` includes `Lib.ush`, and the user leaves a half-typed line in `Lib.ush` and then edits `A.dsp`:
//!
//! 1. The first build reads both files as they are. It reports the error, and lists `Lib.ush` as broken.
//! 2. The second build reads the new `A.dsp` and the last `Lib.ush` that had no errors.
//! 3. The result has the diagnostics of the first build and the programs of the second, and lists `Lib.ush` as stale.
//!
//! If the new `A.dsp` calls a function that the old `Lib.ush` lacks, the second build fails too. The pipeline of the
//! previous compile then keeps running, and `A.dsp` is stale as well.

use std::sync::Arc;

use passlab_model::compiled::{CompiledProject, PassProgram};
use passlab_model::order::{Gather, Order};
use passlab_model::source::{FilePath, Files, Location, Sources};
use rustc_hash::FxHashMap;

use super::Options;
use super::build::{Caches, Outcome, shader_ids};
use crate::reads::Reads;

#[derive(Default)]
pub(super) struct LastGood {
    texts: FxHashMap<FilePath, Arc<str>>,
    /// The result of the previous compile, without its diagnostics.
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

    fn read_error(&self, path: &str) -> Option<String> {
        self.below.read_error(path)
    }

    fn read_each(&self, paths: &[FilePath]) -> Vec<Option<Arc<str>>> {
        let mut texts = self.below.read_each(paths);
        for (path, text) in &self.texts {
            if let Ok(index) = paths.binary_search(path) {
                texts[index] = Some(text.clone());
            }
        }
        texts
    }
}

impl LastGood {
    /// Replaces what is broken in `outcome` with its last good version, and remembers what is good now.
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
        let overlay = Overlay { texts: substitutes.gather(), below: sources };
        if !overlay.texts.is_empty() {
            // The offsets of a watch and of a trace refer to the current text, so they mean nothing in an older one.
            let watch = options.watch.clone().filter(|watch| !overlay.texts.contains_key(&watch.path));
            let mut rebuilt;
            (rebuilt, reads) = caches.build(&overlay, &Options { watch, ..options.clone() });
            let is_stale = |location: &Location| overlay.texts.contains_key(&location.path);
            rebuilt.project.traced.take_if(|traced| traced.locations().any(is_stale));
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
        project.pipelines.order_by(|a, b| a.path.cmp(&b.path));
        project.stale.order();
        project.stale.dedup();
    }
}
