use std::path::Path;

use clap::Args;
use passlab_compiler::{Batch, Compiler, Options};
use passlab_model::source::FilePath;

use super::SOURCES;
use crate::arguments::{AssetFolder, Inputs};
use crate::asset::{Asset, Package};
use crate::codes;
use crate::registry::Registry;
use crate::report::Report;
use crate::workspace::Workspace;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Write pipelines that have not changed too
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    assets: AssetFolder,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let (workspace, paths) = Workspace::open(&arguments.inputs, SOURCES)?;
    let mut report = Report::to_stdout(&workspace);
    let folder = workspace.asset_folder(&arguments.assets);
    let mut registry = Registry::lock(&folder)?;
    if let Err(error) = registry.load() {
        let message = format!("{error:#}; run `dsc pass-registry -Rebuild`");
        report.add_for_file(codes::REGISTRY_BLOCKS_COMPILE, registry.file(), message);
        return Ok(false);
    }
    let options = Options { references: !arguments.inputs.no_references, ..workspace.options() };
    let mut compiler = Compiler::new();
    let batch = compiler.batch(&workspace, &options);
    let mut build = Build { workspace: &workspace, folder: &folder, force: arguments.force, batch };
    for path in &paths {
        build.source(path, &mut registry, &mut report);
    }
    Ok(report.succeeded())
}

pub struct Build<'a> {
    pub workspace: &'a Workspace,
    pub folder: &'a Path,
    pub force: bool,
    pub batch: Batch<'a>,
}

impl Build<'_> {
    /// Builds one source, and returns whether it succeeded. A source with an error changes nothing on disk.
    pub fn source(&mut self, path: &FilePath, registry: &mut Registry, report: &mut Report) -> bool {
        let mut project = self.workspace.compile(&mut self.batch, path, SOURCES);
        project.diagnostics.sort_by_key(|diagnostic| !diagnostic.is_error());
        if !report.accept(&project.diagnostics) {
            return false;
        }
        let source = self.workspace.shown(path);
        let Some(pipeline) = project.pipeline(path) else {
            if project.diagnostics.iter().all(|diagnostic| diagnostic.code != super::NOT_CHECKED) {
                report.line(format!("Checked {source}. A material is built into each pipeline that uses it."));
            }
            return true;
        };
        if !report.accept(&registry.assign(self.workspace, path, &pipeline.description)) {
            return false;
        }
        let package = Package::of_source(path);
        let asset = Asset::new(self.folder, &project, pipeline);
        if !self.force && asset.is_on_disk() {
            report.line(format!("Skipped {source}: {} is unchanged.", package.object()));
        } else if let Err(error) = asset.write() {
            report.add_for_file(codes::FILE_UNWRITABLE, &**path, error);
            return false;
        } else {
            report.line(format!("Generated PassPipeline {} from {source}.", package.object()));
            for buffer in pipeline.description.buffers.iter().filter(|buffer| buffer.export) {
                report.line(format!("Generated RenderTarget {} from {source}.", package.export(&buffer.name).object()));
            }
        }
        true
    }
}
