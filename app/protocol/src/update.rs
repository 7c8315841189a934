//! Only what changed crosses to the worker and back.

use std::sync::Arc;

use passlab_model::compiled::CompiledProject;
use passlab_model::shader::ShaderId;
use passlab_model::source::{FilePath, Files};
use serde::{Deserialize, Serialize};

/// New text by path; `None` for a file that is gone.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileChanges(Vec<(FilePath, Option<Arc<str>>)>);

impl FileChanges {
    /// It runs at every key, so it walks both sorted maps in step, and reads no text that kept its address.
    pub fn between(old: &Files, new: &Files) -> Self {
        let is_same = |a: &Arc<str>, b: &Arc<str>| Arc::ptr_eq(a, b) || a == b;
        let (mut old, mut changes) = (old.iter().peekable(), Vec::new());
        for (path, text) in new {
            while let Some((gone, _)) = old.next_if(|(other, _)| !Arc::ptr_eq(other, path) && *other < path) {
                changes.push((gone.clone(), None));
            }
            if old.next_if(|(other, _)| is_same(other, path)).is_none_or(|(_, before)| !is_same(before, text)) {
                changes.push((path.clone(), Some(text.clone())));
            }
        }
        changes.extend(old.map(|(gone, _)| (gone.clone(), None)));
        Self(changes)
    }

    pub fn apply(self, files: &mut Files) {
        for (path, text) in self.0 {
            match text {
                Some(text) => files.insert(path, text),
                None => files.remove(&path),
            };
        }
    }
}

/// A compiled project, less the large parts that the one before it had too.
#[derive(Serialize, Deserialize)]
pub struct ProjectUpdate {
    project: CompiledProject,
    kept_shaders: Vec<ShaderId>,
    kept_scene: bool,
}

impl ProjectUpdate {
    pub fn between(old: &CompiledProject, new: &CompiledProject) -> Self {
        let mut project = new.clone();
        let kept_shaders = project.shaders.extract_if(.., |id, _| old.shaders.contains_key(id)).map(|(id, _)| id);
        let kept_shaders = kept_shaders.collect();
        let kept_scene = old.scene == new.scene;
        if kept_scene {
            project.scene = Arc::default();
        }
        Self { project, kept_shaders, kept_scene }
    }

    /// What did not change keeps its address, so readers can tell cheaply.
    pub fn apply(self, old: &CompiledProject) -> CompiledProject {
        let mut project = self.project;
        project.shaders.extend(self.kept_shaders.iter().map(|id| (*id, old.shaders[id].clone())));
        if self.kept_scene {
            project.scene = old.scene.clone();
        }
        for (name, material) in &mut project.materials {
            if let Some(same) = old.materials.get(name).filter(|before| *before == material) {
                *material = same.clone();
            }
        }
        project
    }
}

#[cfg(test)]
mod tests {
    use passlab_model::shader::{Shader, Stage};

    use super::*;
    use crate::{decode, encode};

    fn files(entries: &[(&str, &str)]) -> Files {
        entries.iter().map(|&(path, text)| (path.into(), text.into())).collect()
    }

    fn project_with(sources: &[&str]) -> CompiledProject {
        let shader = |wgsl: &&str| Shader {
            stage: Stage::Pixel,
            wgsl: wgsl.to_string(),
            entry: "main".to_owned(),
            group: 0,
            resources: Vec::new(),
            workgroup_size: [0; 3],
            workgroup_bytes: 0,
            variable_bytes: 0,
            targets: 1,
            discards: false,
            unset_variables: Vec::new(),
        };
        let shaders = sources.iter().map(shader).map(|shader| (shader.id(), Arc::new(shader))).collect();
        CompiledProject { shaders, ..CompiledProject::default() }
    }

    #[test]
    fn only_changed_files_are_sent() {
        let mut old = files(&[("gone", "1"), ("same", "2"), ("edited", "3"), ("zero", "0")]);
        let new = files(&[("same", "2"), ("edited", "4"), ("new", "5")]);
        let changes = FileChanges::between(&old, &new);
        assert_eq!(changes.0.iter().map(|(path, _)| &**path).collect::<Vec<_>>(), ["edited", "gone", "new", "zero"]);
        changes.apply(&mut old);
        assert_eq!(old, new);
    }

    #[test]
    fn only_new_shaders_come_back() {
        let (old, new) = (project_with(&["dropped", "kept"]), project_with(&["kept", "added"]));
        let bytes = encode(&ProjectUpdate::between(&old, &new));
        let sent = String::from_utf8_lossy(&bytes);
        assert!(sent.contains("added") && !sent.contains("kept"));
        let received = decode::<ProjectUpdate>(&bytes).unwrap().apply(&old);
        assert_eq!(received, new);
        assert!(Arc::ptr_eq(&received.scene, &old.scene));
    }
}
