//! The slot registry. Unreal runs each HLSL pass in one of a fixed number of shader slots, so a project that needs
//! more must fail here too. This registry is stored with Passlab's assets, and is separate from the engine's.

mod snapshot;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::pipeline::{Pass, PassKind, Pipeline};
use passlab_model::source::{FilePath, Span};
use serde::{Deserialize, Serialize};

use crate::asset::Package;
use crate::workspace::Workspace;
use crate::{codes, disk};
use snapshot::Snapshot;

const SCHEMA: &str = "dreamshader-pass-registry";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SlotKind {
    #[default]
    Compute,
    #[serde(rename = "fullscreen")]
    Pixel,
}

impl SlotKind {
    pub fn of(pass: &Pass) -> Option<Self> {
        match &pass.kind {
            PassKind::Compute(_) => Some(Self::Compute),
            PassKind::Fullscreen(_) => Some(Self::Pixel),
            _ => None,
        }
    }

    pub fn capacity(self) -> usize {
        match self {
            Self::Compute => 32,
            Self::Pixel => 16,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Compute => "Compute",
            Self::Pixel => "Pixel",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub slot: usize,
    /// The pipeline's object path.
    pub pipeline: String,
    pub pass: String,
    #[serde(default)]
    pub kind: SlotKind,
    #[serde(flatten)]
    pub code: SlotCode,
}

/// The code that a slot runs. It is empty while the slot is only reserved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SlotCode {
    pub source: String,
    pub shader: String,
    pub entry: String,
    pub hash: String,
    pub formats: Vec<String>,
    pub files: Vec<String>,
    pub section: String,
}

impl Slot {
    /// Returns the slot's name, such as `C00`.
    pub fn name(&self) -> String {
        format!("{}{:02}", &self.kind.name()[..1], self.slot)
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    schema: String,
    version: u32,
    compute: Vec<Slot>,
    pixel: Vec<Slot>,
}

pub struct Registry {
    folder: PathBuf,
    /// Compute slots come first, and each kind is sorted by number.
    pub slots: Vec<Slot>,
    _lock: Option<File>,
}

impl Registry {
    /// Opens the registry for reading only.
    pub fn at(assets: &Path) -> Self {
        Self { folder: assets.join(".dreampass"), slots: Vec::new(), _lock: None }
    }

    /// Opens the registry once no other run of `dsc` holds it, so that two runs cannot assign the same slots.
    pub fn lock(assets: &Path) -> anyhow::Result<Self> {
        let registry = Self::at(assets);
        let take = || {
            std::fs::create_dir_all(&registry.folder)?;
            let file = File::create(registry.folder.join("lock"))?;
            file.lock().map(|()| file)
        };
        let failure = || format!("{}: cannot write to {}", codes::REGISTRY_UNWRITABLE.code, assets.display());
        Ok(Self { _lock: Some(take().with_context(failure)?), ..registry })
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join("Registry.json")
    }

    pub fn load(&mut self) -> anyhow::Result<()> {
        if self.file().exists() {
            self.slots = read_slots(&self.file()).context("the slot registry is unreadable")?;
        }
        Ok(())
    }

    pub fn has_snapshot(&self, slot: &Slot) -> bool {
        slot.code.files.iter().all(|file| self.snapshot_folder(slot).join(file).is_file())
    }

    fn snapshot_folder(&self, slot: &Slot) -> PathBuf {
        self.folder.join("Slots").join(slot.name())
    }

    /// Reserves the pipeline's slots, and saves them with the snapshots that have changed.
    pub fn assign(&mut self, workspace: &Workspace, path: &FilePath, pipeline: &Pipeline) -> Vec<Diagnostic> {
        let object = Package::of_source(path).object();
        let whole_file = Span::default().in_file(path);
        let mut slots = self.slots.clone();
        let released = match reserve(&mut slots, path, pipeline) {
            Ok(released) => released,
            Err(refusal) => {
                return vec![refusal.with_help("`dsc pass-registry -Gc` frees the slots of passes that are gone")];
            }
        };
        let mut changed = Vec::new();
        for slot in slots.iter_mut().filter(|slot| slot.pipeline == object) {
            let Some(pass) = pipeline.passes.iter().find(|pass| pass.name == slot.pass) else { continue };
            let Some(snapshot) = pass.code().and_then(|code| Snapshot::take(workspace, path, pipeline, code)) else {
                return vec![
                    codes::CODE_UNREADABLE.at(pass.span.in_file(path), "this pass's shader file cannot be read"),
                ];
            };
            let code = snapshot.describe(slot);
            if std::mem::replace(&mut slot.code, code) != slot.code || !self.has_snapshot(slot) {
                changed.push((self.snapshot_folder(slot), snapshot));
            }
        }
        self.slots = slots;
        let written = changed.iter().try_for_each(|(folder, snapshot)| snapshot.write(folder));
        if let Err(error) = written.and_then(|()| self.save()) {
            return vec![codes::REGISTRY_UNWRITABLE.at(whole_file, format!("{error:#}"))];
        }
        let freed =
            |slot: &Slot| format!("pass `{}` no longer needs slot {}, which is now free", slot.pass, slot.name());
        released.iter().map(|slot| codes::SLOT_RELEASED.at(whole_file.clone(), freed(slot))).collect()
    }

    /// Writes the JSON and both include files, and deletes the snapshots that no slot names.
    pub fn save(&self) -> anyhow::Result<()> {
        let of_kind = |kind| self.slots.iter().filter(|slot| slot.kind == kind).cloned().collect::<Vec<_>>();
        let (compute, pixel) = (of_kind(SlotKind::Compute), of_kind(SlotKind::Pixel));
        for (kind, slots) in [(SlotKind::Compute, &compute), (SlotKind::Pixel, &pixel)] {
            let sections: String = slots.iter().map(|slot| slot.code.section.as_str()).collect();
            let text = format!("// Written by dsc from Registry.json.\n{sections}");
            disk::write(&self.folder.join(format!("Registry{}.ush", kind.name())), text)?;
        }
        disk::write(
            &self.file(),
            disk::to_json(&Stored { schema: SCHEMA.to_owned(), version: VERSION, compute, pixel }),
        )?;

        for entry in std::fs::read_dir(self.folder.join("Slots")).into_iter().flatten() {
            let folder = entry?.path();
            if folder.is_dir() && !self.slots.iter().any(|slot| self.snapshot_folder(slot) == folder) {
                std::fs::remove_dir_all(&folder).with_context(|| format!("cannot delete {}", folder.display()))?;
            }
        }
        Ok(())
    }
}

/// Returns whether the pipeline still has the pass that the slot was assigned to.
pub fn is_needed(slot: &Slot, pipeline: &Pipeline) -> bool {
    pipeline.passes.iter().any(|pass| pass.name == slot.pass && SlotKind::of(pass) == Some(slot.kind))
}

/// Gives each HLSL pass its old slot or the lowest free one, and returns the slots that the pipeline gave up.
/// If the passes do not fit, nothing changes.
pub fn reserve(slots: &mut Vec<Slot>, path: &FilePath, pipeline: &Pipeline) -> Result<Vec<Slot>, Box<Diagnostic>> {
    let object = Package::of_source(path).object();
    let (mut kept, released): (Vec<Slot>, Vec<Slot>) =
        slots.iter().cloned().partition(|slot| slot.pipeline != object || is_needed(slot, pipeline));
    for pass in &pipeline.passes {
        let has_slot = kept.iter().any(|slot| slot.pipeline == object && slot.pass == pass.name);
        if has_slot {
            continue;
        }
        let Some(kind) = SlotKind::of(pass) else { continue };
        let is_free = |number: &usize| !kept.iter().any(|slot| slot.kind == kind && slot.slot == *number);
        let Some(slot) = (0..kind.capacity()).find(is_free) else {
            let message = format!("all {} {} slots are taken", kind.capacity(), kind.name().to_lowercase());
            return Err(codes::NO_FREE_SLOT.at(pass.span.in_file(path), message).into());
        };
        kept.push(Slot { slot, pipeline: object.clone(), pass: pass.name.clone(), kind, code: SlotCode::default() });
    }
    kept.sort_by_key(|slot| (slot.kind, slot.slot));
    *slots = kept;
    Ok(released)
}

fn read_slots(file: &Path) -> anyhow::Result<Vec<Slot>> {
    let stored: Stored = serde_json::from_str(&disk::read_text(file)?)?;
    ensure!(stored.schema == SCHEMA && stored.version == VERSION, "it is not a {SCHEMA} of version {VERSION}");
    let lists = [(SlotKind::Compute, stored.compute), (SlotKind::Pixel, stored.pixel)];
    let mut slots: Vec<Slot> =
        lists.into_iter().flat_map(|(kind, list)| list.into_iter().map(move |slot| Slot { kind, ..slot })).collect();
    slots.sort_by_key(|slot| (slot.kind, slot.slot));
    for (index, slot) in slots.iter().enumerate() {
        ensure!(slot.slot < slot.kind.capacity(), "there is no slot {}", slot.name());
        ensure!(index == 0 || slots[index - 1].name() != slot.name(), "slot {} is listed twice", slot.name());
    }
    Ok(slots)
}
