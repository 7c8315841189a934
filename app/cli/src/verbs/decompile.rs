use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use passlab_dsp::DecompileOptions;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FilePath, Span};

use super::PIPELINES;
use crate::arguments::{AssetFolder, ProjectOptions};
use crate::asset::{Package, StoredPipeline};
use crate::report::Report;
use crate::workspace::{Workspace, is_one_of};
use crate::{codes, diagnostics_file, disk};

#[derive(Args)]
pub struct Arguments {
    /// A compiled pipeline, such as /Game/Fx/CP_Outline
    #[arg(value_name = "ASSET")]
    path: Option<String>,
    /// The same, as an option
    #[arg(long, conflicts_with = "path")]
    asset: Option<String>,
    /// The pipeline that was compiled from this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["path", "asset"])]
    source_file: Option<PathBuf>,
    /// The .dsp to write [default: under Decompiled/Pipelines in the source root]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write the diagnostics as JSON
    #[arg(long, value_name = "FILE")]
    diagnostics_out: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectOptions,
    #[command(flatten)]
    assets: AssetFolder,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let workspace = Workspace::around(arguments.source_file.as_deref(), &arguments.project)?;
    let package = match (&arguments.source_file, arguments.path.as_ref().or(arguments.asset.as_ref())) {
        (Some(file), _) => Package::of_source(&workspace.locate(file)),
        (None, Some(written)) if is_one_of(written, PIPELINES) => {
            bail!("`{written}` is a source, not an asset path; pass it as --source-file")
        }
        (None, Some(written)) => Package::parse(written)?,
        (None, None) => bail!("no input: name a compiled pipeline, such as /Game/Fx/CP_Outline"),
    };
    let out =
        arguments.out.clone().unwrap_or_else(|| package.file(&workspace.root().join("Decompiled/Pipelines"), "dsp"));
    let output_path = workspace.name(&out);

    let mut report = Report::to_stdout(&workspace);
    let diagnostics = if is_one_of(&output_path, PIPELINES) {
        decompile(&workspace, &package, &output_path, arguments)
    } else {
        vec![
            codes::BAD_DECOMPILE_TARGET.at(Span::default().in_file(&output_path), "a pipeline's file must end in .dsp"),
        ]
    };
    if report.accept(&diagnostics) {
        report.line(format!("Decompiled {} to {}.", package.object(), workspace.shown(&output_path)));
    }
    if let Some(file) = &arguments.diagnostics_out {
        report.write(
            codes::DIAGNOSTICS_UNWRITABLE,
            file,
            diagnostics_file::to_json(&workspace, &output_path, &diagnostics),
        );
    }
    Ok(report.succeeded())
}

fn decompile(
    workspace: &Workspace,
    package: &Package,
    output_path: &FilePath,
    arguments: &Arguments,
) -> Vec<Diagnostic> {
    let file = package.file(&workspace.asset_folder(&arguments.assets), "json");
    let stored = match StoredPipeline::read(&file) {
        Ok(stored) => stored,
        Err(cause) => {
            let place = Span::default().in_file(&disk::relative(workspace.root(), &file));
            let message = format!("cannot read {}, which `dsc compile` writes: {cause:#}", package.path());
            return vec![codes::FILE_UNREADABLE.at(place, message)];
        }
    };
    let origin = arguments.source_file.is_none().then(|| package.object());
    let options = DecompileOptions { origin, source_path: stored.source, output_path: output_path.clone() };
    let decompiled = passlab_dsp::decompile(&stored.pipeline, &options);
    match disk::write(&workspace.file(output_path), &decompiled.text) {
        Ok(()) => decompiled.warnings,
        Err(cause) => vec![codes::FILE_UNWRITABLE.at(Span::default().in_file(output_path), format!("{cause:#}"))],
    }
}
