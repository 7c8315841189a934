//! The layout of the one buffer that holds the morph targets of all meshes.

use std::sync::Arc;

use passlab_model::mesh::{Mesh, MorphDelta};
use rustc_hash::FxHashMap;

/// Every device can bind a storage buffer of this size.
pub(super) const MAX_BYTES: usize = 128 << 20;
const DELTA_WORDS: usize = size_of::<MorphDelta>() / 4;

/// The first word is unused, so that a start of 0 can mean that a mesh has no targets.
#[derive(Debug, Default)]
pub(crate) struct MorphTable {
    meshes: Vec<Arc<Mesh>>,
    starts: FxHashMap<u64, u32>,
    used_words: usize,
}

impl MorphTable {
    /// Returns the word at which the mesh starts, or `None` if there is no room for it.
    pub(super) fn add(&mut self, mesh: &Arc<Mesh>) -> Option<u32> {
        if let Some(&start) = self.starts.get(&mesh.id) {
            return Some(start);
        }
        let (start, length) = (1 + self.used_words, mesh.morphs.starts.len() + mesh.morphs.deltas.len() * DELTA_WORDS);
        if start + length > MAX_BYTES / 4 {
            return None;
        }
        self.used_words += length;
        self.starts.insert(mesh.id, start as u32);
        self.meshes.push(mesh.clone());
        Some(start as u32)
    }

    /// Two tables with the same ids have the same words.
    pub fn mesh_ids(&self) -> impl Iterator<Item = u64> {
        self.meshes.iter().map(|mesh| mesh.id)
    }

    pub fn words(&self) -> Vec<u32> {
        let mut words = Vec::with_capacity(1 + self.used_words);
        words.push(0);
        for morphs in self.meshes.iter().map(|mesh| &mesh.morphs) {
            let first_delta = (words.len() + morphs.starts.len()) as u32;
            words.extend(morphs.starts.iter().map(|start| first_delta + start * DELTA_WORDS as u32));
            words.extend_from_slice(bytemuck::cast_slice(&morphs.deltas));
        }
        words
    }
}
