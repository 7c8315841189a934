//! The paths of a project, grouped by kind.

use passlab_model::roots::Rooted;
use passlab_model::scene::is_scene_file;
use passlab_model::source::{FileKind, FilePath};

use crate::reads::is_same_text;

/// It is kept until a file is added or removed, because a project may have 100,000 paths. Each list is sorted.
#[derive(Default)]
pub(crate) struct Listing {
    pub all: Vec<FilePath>,
    pub pipelines: Vec<FilePath>,
    /// The files that may declare a material or an instance.
    pub materials: Vec<FilePath>,
    /// The spellings of `scene.toml` that the project has.
    pub scenes: Vec<FilePath>,
    /// The source roots of its plugins, each with a slash at its end.
    pub plugin_roots: Vec<String>,
}

impl Listing {
    pub fn new(all: Vec<FilePath>) -> Self {
        let mut listing = Self::default();
        for path in &all {
            let rooted = Rooted::of(path);
            let is_new_root = listing.plugin_roots.last().is_none_or(|last| last != rooted.root);
            if rooted.plugin.is_some() && !rooted.is_shaders() && is_new_root {
                listing.plugin_roots.push(rooted.root.to_owned());
            }
            match FileKind::of(path) {
                Some(FileKind::Pipeline) => listing.pipelines.push(path.clone()),
                Some(FileKind::Material | FileKind::Instance | FileKind::Legacy) => {
                    listing.materials.push(path.clone())
                }
                _ if is_scene_file(path) => listing.scenes.push(path.clone()),
                _ => {}
            }
        }
        Self { all, ..listing }
    }

    pub fn is_of(&self, paths: &[FilePath]) -> bool {
        self.all.len() == paths.len() && self.all.iter().zip(paths).all(|(old, new)| is_same_text(old, new))
    }
}
