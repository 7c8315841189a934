use std::path::PathBuf;

use clap::{Args, ValueEnum};
use passlab_hlsl::{Chunk, Includes, Input, Options};
use passlab_model::shader::Stage;
use passlab_model::source::resolve;

use crate::arguments::ProjectOptions;
use crate::report::Report;
use crate::workspace::Workspace;
use crate::{console, disk};

#[derive(Args)]
pub struct Arguments {
    /// The shader
    file: PathBuf,
    /// The entry point
    #[arg(long, short = 'E', value_name = "NAME", default_value = "main")]
    entry: String,
    /// [default: by the entry's attributes and semantics]
    #[arg(long, value_enum, ignore_case = true)]
    stage: Option<StageName>,
    /// Another folder to look for includes in
    #[arg(long, short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Cut loops short after this many turns in all [default: no limit]
    #[arg(long, value_name = "TURNS")]
    loop_budget: Option<u32>,
    /// Write the WGSL to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    project: ProjectOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum StageName {
    Vertex,
    Pixel,
    Compute,
}

struct IncludeFolders<'a> {
    workspace: &'a Workspace,
    folders: &'a [PathBuf],
}

impl Includes for IncludeFolders<'_> {
    fn open(&self, from: &str, written: &str) -> Result<Chunk, String> {
        let root = self.workspace.root();
        let in_folder =
            |folder: &PathBuf| disk::relative(root, &disk::absolute(&folder.join(written.trim_start_matches('/'))));
        let nearest = passlab_dsp::shader_path(from, written).unwrap_or_else(|| resolve("", written));
        let mut paths = [nearest.into()].into_iter().chain(self.folders.iter().map(in_folder));
        let path = paths
            .find(|path| self.workspace.file(path).exists())
            .ok_or_else(|| format!("there is no file `{written}`"))?;
        let text = self.workspace.input(&path, &[]).map_err(|unreadable| unreadable.message)?;
        Ok(Chunk::file(path, text))
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let workspace = Workspace::around(Some(&arguments.file), &arguments.project)?;
    let mut report = Report::to_stderr(&workspace);
    let path = workspace.locate(&arguments.file);
    let text = match workspace.input(&path, &[]) {
        Ok(text) => text,
        Err(diagnostic) => return Ok(report.accept(&[*diagnostic])),
    };
    // As with every C compiler, a define without a value is 1.
    let or_one = |value: &str| if value.is_empty() { "1" } else { value }.to_owned();
    let defines: Vec<_> = workspace.defines().iter().map(|(name, value)| (name.clone(), or_one(value))).collect();
    let includes = IncludeFolders { workspace: &workspace, folders: &arguments.include };
    let stage = arguments.stage.map(|stage| match stage {
        StageName::Vertex => Stage::Vertex,
        StageName::Pixel => Stage::Pixel,
        StageName::Compute => Stage::Compute,
    });
    let options = Options {
        entry: Some(arguments.entry.clone()),
        stage,
        loop_budget: arguments.loop_budget,
        ..Options::default()
    };
    let output = passlab_hlsl::compile(
        &Input { chunks: &[Chunk::file(path, text)], defines: &defines, includes: &includes },
        &options,
    );
    report.accept(&output.diagnostics);
    let Some(module) = output.module else { return Ok(false) };
    match &arguments.out {
        Some(out) => disk::write(out, module.wgsl)?,
        None => console::print(module.wgsl.strip_suffix('\n').unwrap_or(&module.wgsl)),
    }
    Ok(true)
}
