//! Moving and renaming files: the edits that keep every reference pointing at the same file.

mod references;
mod relocation;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use passlab_model::editor::FileEdits;
use passlab_model::order::Order;
use passlab_model::source::{FileKind, FilePath, Sources, TextEdit};
use rustc_hash::FxHashSet;

use self::references::{Target, references};
use self::relocation::{Moved, Relocation};
use super::Editor;
use crate::Compiler;

impl Editor<'_> {
    /// The edits to make before each file of `moves` goes from its old path to its new one. `assets` lists the
    /// project's models and images, and the answer has the old paths.
    pub fn move_files(&self, assets: &[FilePath], moves: &[(FilePath, FilePath)]) -> Vec<FileEdits> {
        let (moved, mut compiler) = (Moved::new(self.sources, moves), Compiler::new());
        let after = compiler.editor(&moved);
        edits(self.sources, &Relocation::new(&moved, self.library.paths(), assets, [&self.library, &after.library]))
    }
}

fn edits(sources: &dyn Sources, relocation: &Relocation) -> Vec<FileEdits> {
    let mut pending = sources.paths();
    pending.retain(|path| FileKind::of(path).is_some());
    let mut seen: FxHashSet<FilePath> = pending.iter().cloned().collect();
    let mut files: BTreeMap<FilePath, Vec<TextEdit>> = BTreeMap::new();
    while let Some(path) = pending.pop() {
        let Some(text) = sources.read(&path) else { continue };
        for reference in references(&path, &text) {
            if let Some(new) = relocation.rewrite(&path, &reference).filter(|new| *new != reference.written) {
                files.entry(path.clone()).or_default().push(reference.edit(&new));
            }
            // HLSL can include a file with any extension, which may have includes of its own.
            if matches!(reference.target, Target::Include | Target::Shader) {
                let included = passlab_dsp::shader_path(&path, &reference.written).map(FilePath::from);
                pending.extend(included.filter(|path| FileKind::of(path).is_none() && seen.insert(path.clone())));
            }
        }
    }
    let sorted = |(path, mut edits): (FilePath, Vec<TextEdit>)| {
        edits.order_by_key(|edit| edit.span);
        edits.dedup_by(|next, last| next.span.collides(last.span));
        FileEdits { path, edits }
    };
    files.into_iter().map(sorted).collect()
}
