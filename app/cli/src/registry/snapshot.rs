//! A pass's code as it was compiled, with the project files that it includes.

use std::collections::BTreeMap;
use std::path::Path;

use passlab_dsp::hlsl::TopLevel;
use passlab_dsp::{IncludeWalk, shader_path};
use passlab_model::pipeline::{PassCode, Pipeline};
use passlab_model::source::{FilePath, Sources, Span};

use super::{Slot, SlotCode};
use crate::disk;
use crate::workspace::Workspace;

pub struct Snapshot {
    source: FilePath,
    shader: String,
    entry: String,
    main_file: String,
    /// The text of each file, by its path from the source root.
    files: BTreeMap<String, String>,
}

impl Snapshot {
    pub fn take(workspace: &Workspace, source: &FilePath, pipeline: &Pipeline, code: &PassCode) -> Option<Self> {
        let shared = pipeline.shared_hlsl.as_ref().map_or("", |block| &block.text);
        let inline = |own: &str| (format!("{source}.usf"), format!("{shared}{own}"));
        let (shader, entry, (main_file, text)) = match code {
            PassCode::File { written, entry, .. } => {
                let path = shader_path(source, written)?;
                let text = workspace.read(&path)?.to_string();
                (&**written, &**entry, (path, text))
            }
            PassCode::Block { block, entry } => ("", &**entry, inline(&block.text)),
            PassCode::Body(block) => ("", "", inline(&block.text)),
            PassCode::Shared { entry } => ("", &**entry, inline("")),
        };
        let mut files = BTreeMap::new();
        let mut walk = IncludeWalk::from_file(main_file.clone());
        // The main file comes first, and is not on disk if the code is inline.
        let mut main_text = Some(text);
        while let Some(path) = walk.next() {
            let Some(text) = main_text.take().or_else(|| Some(workspace.read(&path)?.to_string())) else { continue };
            walk.follow(&path, TopLevel::new(&text, Span::new(0, text.len())).included());
            files.insert(path, text);
        }
        Some(Self { source: source.clone(), shader: shader.to_owned(), entry: entry.to_owned(), main_file, files })
    }

    pub fn describe(&self, slot: &Slot) -> SlotCode {
        let main_file = format!("Slots/{}/{}", slot.name(), stored_name(&self.main_file));
        SlotCode {
            source: self.source.to_string(),
            shader: self.shader.clone(),
            entry: self.entry.clone(),
            hash: format!("{:016x}", xxhash_rust::xxh3::xxh3_64(disk::to_json(&self.files).as_bytes())),
            formats: vec!["WGSL".to_owned()],
            files: self.files.keys().map(|path| stored_name(path)).collect(),
            section: format!("#if DP_SLOT == {}\n#include \"{main_file}\"\n#endif\n", slot.slot),
        }
    }

    pub fn write(&self, folder: &Path) -> anyhow::Result<()> {
        if folder.exists() {
            std::fs::remove_dir_all(folder)?;
        }
        self.files.iter().try_for_each(|(path, text)| disk::write(&folder.join(stored_name(path)), text))
    }
}

/// Returns the file's path in the snapshot. It stays inside that folder even if the file lies above the source root.
fn stored_name(path: &str) -> String {
    path.replace("../", "Parent/")
}
