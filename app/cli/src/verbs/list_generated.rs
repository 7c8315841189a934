use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::{PIPELINES, bind_all};
use crate::arguments::Inputs;
use crate::asset::Package;
use crate::report::Report;
use crate::workspace::Workspace;
use crate::{codes, disk};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// How to name each asset
    #[arg(long = "as", value_enum, ignore_case = true, default_value_t = Form::Packages)]
    form: Form,
    /// Write the list to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "verbatim")]
enum Form {
    Packages,
    Files,
    GitIgnore,
    Json,
}

#[derive(Serialize)]
struct Generated {
    kind: &'static str,
    package: String,
    object: String,
    /// The path is relative to the Unreal project's folder.
    file: String,
    source: String,
}

impl Generated {
    fn new(kind: &'static str, package: &Package, source: &str) -> Self {
        let file = match package.path()[1..].split_once('/').unwrap_or_default() {
            ("Game", rest) => format!("Content/{rest}.uasset"),
            (plugin, rest) => format!("Plugins/{plugin}/Content/{rest}.uasset"),
        };
        Self { kind, package: package.path().to_owned(), object: package.object(), file, source: source.to_owned() }
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let (workspace, paths) = Workspace::open(&arguments.inputs, PIPELINES)?;
    let mut report = Report::to_stdout(&workspace);
    let mut assets = Vec::new();
    for (path, pipeline) in bind_all(&workspace, &paths, &arguments.inputs, &mut report) {
        let package = Package::of_source(&path);
        assets.push(Generated::new("PassPipeline", &package, &path));
        let exports = pipeline.buffers.iter().filter(|buffer| buffer.export);
        assets.extend(exports.map(|buffer| Generated::new("PassExportTarget", &package.export(&buffer.name), &path)));
    }
    let lines = |line: fn(&Generated) -> String| assets.iter().map(|asset| line(asset) + "\n").collect();
    let text: String = match arguments.form {
        Form::Packages => lines(|asset| asset.package.clone()),
        Form::Files => lines(|asset| asset.file.clone()),
        Form::GitIgnore => lines(|asset| format!("/{}", asset.file.replace('[', "\\["))),
        Form::Json => disk::to_json(&serde_json::json!({ "assets": assets })),
    };
    match &arguments.out {
        Some(out) => drop(report.write(codes::FILE_UNWRITABLE, out, text)),
        None => text.lines().for_each(|line| report.line(line)),
    }
    Ok(report.finish("list-generated", format!("{} asset(s) from {} source(s)", assets.len(), paths.len())))
}
