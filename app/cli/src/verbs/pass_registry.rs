use std::path::Path;

use clap::Args;
use passlab_compiler::{Batch, Compiler, Options};
use passlab_model::source::FilePath;

use super::PIPELINES;
use super::compile::Build;
use crate::arguments::{AssetFolder, ProjectOptions};
use crate::asset::Package;
use crate::codes;
use crate::registry::{Registry, Slot, SlotCode, SlotKind, is_needed};
use crate::report::Report;
use crate::workspace::{Workspace, is_one_of};

#[derive(Args)]
pub struct Arguments {
    /// Free the slots of passes that no longer exist
    #[arg(long)]
    gc: bool,
    /// Compile every pipeline again, also if the registry is broken, then free what is left
    #[arg(long)]
    rebuild: bool,
    #[command(flatten)]
    project: ProjectOptions,
    #[command(flatten)]
    assets: AssetFolder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Live,
    Reserved,
    SnapshotMissing,
    PipelineGone,
    PassGone,
    Unknown,
}

impl State {
    fn is_garbage(self) -> bool {
        matches!(self, Self::PipelineGone | Self::PassGone)
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let workspace = Workspace::around(None, &arguments.project)?.searched();
    if !workspace.search_errors().is_empty() {
        // The slots of the pipelines that were missed would look unused.
        return Ok(Report::to_stdout(&workspace).finish("pass-registry", "the sources could not all be found"));
    }
    let folder = workspace.asset_folder(&arguments.assets);
    let writes = arguments.gc || arguments.rebuild;
    let registry = if writes { Registry::lock(&folder)? } else { Registry::at(&folder) };
    let mut job = Job { workspace: &workspace, folder: &folder, registry, report: Report::to_stdout(&workspace) };
    let counts = match job.registry.load() {
        loaded if arguments.rebuild => job.rebuild(loaded),
        Ok(()) if arguments.gc => job.collect(),
        Ok(()) => job.list(),
        Err(error) => {
            let rule = if writes { codes::REGISTRY_BLOCKS_REPAIR } else { codes::REGISTRY_UNREADABLE };
            job.report.add_for_file(rule, job.registry.file(), format!("{error:#}; -Rebuild starts it again"));
            "the registry is unreadable".to_owned()
        }
    };
    Ok(job.report.finish("pass-registry", counts))
}

/// The state that the verb's modes share. Each mode returns the counts for the summary line.
struct Job<'a> {
    workspace: &'a Workspace,
    folder: &'a Path,
    registry: Registry,
    report: Report<'a>,
}

impl Job<'_> {
    fn list(&mut self) -> String {
        let slots = self.slots_with_states();
        for (slot, state) in &slots {
            let SlotCode { shader, entry, formats, .. } = &slot.code;
            let [shader, entry, formats] = [shader, entry, &formats.join(", ")]
                .map(|text| if text.is_empty() { "-".to_owned() } else { text.clone() });
            let Slot { pipeline, pass, .. } = slot;
            self.report.line(format!(
                "{}  {state:?}  {pipeline}  pass '{pass}'  {shader} : {entry}  [{formats}]",
                slot.name()
            ));
            self.explain(slot, *state);
        }
        let taken = |kind: SlotKind| {
            format!("{} of {}", slots.iter().filter(|(slot, _)| slot.kind == kind).count(), kind.capacity())
        };
        let garbage = slots.iter().filter(|(_, state)| state.is_garbage()).count();
        format!(
            "{} compute slot(s), {} pixel slot(s) taken; {garbage} to collect with -Gc",
            taken(SlotKind::Compute),
            taken(SlotKind::Pixel)
        )
    }

    fn explain(&mut self, slot: &Slot, state: State) {
        let (rule, fact) = match state {
            State::SnapshotMissing => (codes::SNAPSHOT_MISSING, "its snapshot is missing; compile its pipeline again"),
            State::Unknown => (codes::SLOT_STATE_UNKNOWN, "its source has errors, so the slot is kept"),
            State::PipelineGone if self.has_asset(&slot.pipeline) => {
                (codes::ASSET_WITHOUT_SOURCE, "its compiled pipeline remains, but no source builds it")
            }
            _ => return,
        };
        self.report.add_for_file(rule, self.registry.file(), format!("slot {}: {fact}", slot.name()));
    }

    fn has_asset(&self, object: &str) -> bool {
        Package::parse(object).is_ok_and(|package| package.file(self.folder, "json").is_file())
    }

    fn collect(&mut self) -> String {
        let freed = self.drop_garbage();
        self.save();
        format!("{freed} slot(s) freed")
    }

    fn drop_garbage(&mut self) -> usize {
        let (garbage, kept): (Vec<_>, Vec<_>) =
            self.slots_with_states().into_iter().partition(|(_, state)| state.is_garbage());
        self.registry.slots = kept.into_iter().map(|(slot, _)| slot).collect();
        for (slot, _) in &garbage {
            let message = format!("freed slot {}, of pass `{}` in {}", slot.name(), slot.pass, slot.pipeline);
            self.report.add_for_file(codes::SLOT_COLLECTED, self.registry.file(), message);
        }
        garbage.len()
    }

    fn save(&mut self) {
        if let Err(error) = self.registry.save() {
            self.report.add_for_file(codes::REGISTRY_UNWRITABLE, self.registry.file(), error);
        }
    }

    fn rebuild(&mut self, loaded: anyhow::Result<()>) -> String {
        let file = self.registry.file();
        if let Err(cause) = &loaded {
            if let Err(error) = std::fs::rename(&file, file.with_extension("json.unreadable")) {
                self.report.add_for_file(codes::REGISTRY_IMMOVABLE, &file, format!("cannot rename it: {error}"));
                return "the registry is unreadable".to_owned();
            }
            let message = format!("{cause:#}; it is now Registry.json.unreadable");
            self.report.add_for_file(codes::REGISTRY_MOVED_ASIDE, &file, message);
        }
        // Unused slots are freed first, so that the pipelines can take them.
        let freed = self.drop_garbage();
        let paths = self.workspace.all(PIPELINES);
        if paths.is_empty() {
            self.report.add_for_file(codes::NOTHING_TO_REBUILD, &file, "the source root holds no .dsp file");
        }
        let (options, mut compiler) = (self.workspace.options(), Compiler::new());
        let mut build = Build {
            workspace: self.workspace,
            folder: self.folder,
            force: true,
            batch: compiler.batch(self.workspace, &options),
        };
        let failed: Vec<_> =
            paths.iter().filter(|path| !build.source(path, &mut self.registry, &mut self.report)).collect();
        for path in &failed {
            self.report.add_for_file(codes::REBUILD_FAILED, &***path, "this pipeline was not rebuilt");
            if loaded.is_err() && self.has_asset(&Package::of_source(path).object()) {
                self.report.add_for_file(
                    codes::SLOTS_LOST,
                    &***path,
                    "its slots may now be another's; fix it and compile it",
                );
            }
        }
        self.reserve_slots_without_snapshots();
        self.save();
        format!("{} pipeline(s) rebuilt, {} failed, {freed} slot(s) freed", paths.len() - failed.len(), failed.len())
    }

    fn reserve_slots_without_snapshots(&mut self) {
        for index in 0..self.registry.slots.len() {
            let slot = &self.registry.slots[index];
            if !self.registry.has_snapshot(slot) {
                let message =
                    format!("slot {} has no snapshot, so it is only reserved for `{}`", slot.name(), slot.pass);
                self.report.add_for_file(codes::SLOT_RESERVED, self.registry.file(), message);
                self.registry.slots[index].code = SlotCode::default();
            }
        }
    }

    fn slots_with_states(&self) -> Vec<(Slot, State)> {
        let (options, mut compiler) = (Options { shaders: false, ..self.workspace.options() }, Compiler::new());
        let mut batch = compiler.batch(self.workspace, &options);
        self.registry.slots.iter().map(|slot| (slot.clone(), self.state_of(slot, &mut batch))).collect()
    }

    fn state_of(&self, slot: &Slot, batch: &mut Batch<'_>) -> State {
        let builds_it =
            |path: &&FilePath| is_one_of(path, PIPELINES) && Package::of_source(path).object() == slot.pipeline;
        let Some(path) = self.workspace.listing().iter().find(builds_it) else { return State::PipelineGone };
        let project = self.workspace.compile(batch, path, PIPELINES);
        match project.pipeline(path) {
            None => State::Unknown,
            Some(pipeline) if !is_needed(slot, &pipeline.description) => State::PassGone,
            Some(_) if slot.code.files.is_empty() => State::Reserved,
            Some(_) if !self.registry.has_snapshot(slot) => State::SnapshotMissing,
            Some(_) => State::Live,
        }
    }
}
