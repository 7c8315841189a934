use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;
use passlab_compiler::scene::may_be_scene;
use passlab_compiler::{Batch, Compiler, Options, SceneChoice};
use passlab_model::diagnostic::{Code, Diagnostic, Severity};
use passlab_model::pipeline::Pipeline;
use passlab_model::scene::is_scene_file;
use passlab_model::source::{FileKind, FilePath, Sources, Span};

use super::NOT_CHECKED;
use super::check_media::MediaCheck;
use crate::arguments::{AssetFolder, Inputs};
use crate::registry::{Slot, SlotKind, reserve};
use crate::report::Report;
use crate::workspace::Workspace;
use crate::{codes, diagnostics_file, markdown};

const SHADER_ERROR: Code = Code::Dsh(8322);
const KINDS: &[FileKind] =
    &[FileKind::Pipeline, FileKind::Material, FileKind::Instance, FileKind::Header, FileKind::Legacy];
/// A header on a page is checked through the blocks that include it.
const BLOCK_KINDS: &[FileKind] = &[FileKind::Pipeline, FileKind::Material, FileKind::Instance, FileKind::Scene];

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Compile the HLSL too
    #[arg(long)]
    shaders: bool,
    /// Also write the diagnostics as JSON: a file for one source, a folder for several
    #[arg(long, value_name = "PATH")]
    diagnostics_out: Option<PathBuf>,
    #[command(flatten)]
    _unused: EngineOptions,
}

/// Scripts written for the engine pass these options. They have no effect, since a check writes nothing and has one
/// shader platform.
#[derive(Args)]
struct EngineOptions {
    #[arg(long, hide = true)]
    platform: Option<String>,
    #[arg(long, hide = true)]
    quality: Option<String>,
    #[arg(long, hide = true)]
    timeout: Option<String>,
    #[command(flatten)]
    assets: AssetFolder,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<bool> {
    let Arguments { inputs, shaders, diagnostics_out, .. } = arguments;
    let projects = markdown::open_each(inputs, KINDS, BLOCK_KINDS)?;
    // With `--all`, a header is a part of the sources that include it.
    let is_source = |path: &&FilePath| !(inputs.all && is_header(path));
    let mut sources = projects.iter().flat_map(|(_, paths)| paths).filter(is_source).count();
    let is_folder = sources > 1 || projects.len() > 1 || diagnostics_out.as_ref().is_some_and(|out| out.is_dir());
    let mut report = Report::to_stdout(&projects[0].0);
    for (workspace, paths) in &projects {
        report.enter(workspace);
        let options = &Options { shaders: *shaders, references: !inputs.no_references, ..workspace.options() };
        let mut compiler = Compiler::new();
        let media = MediaCheck::new(workspace, options.images.as_deref().unwrap_or_default());
        let mut checker =
            Checker { workspace, options, media, batch: compiler.batch(workspace, options), slots: Vec::new() };
        let mut results = Vec::new();
        let mut add = |path: &FilePath, diagnostics: Vec<Diagnostic>| {
            report.accept(&diagnostics);
            results.push((path.clone(), diagnostics.iter().map(|found| workspace.placed(found)).collect::<Vec<_>>()));
        };
        let (headers, others): (Vec<_>, Vec<_>) = paths.iter().partition(|path| is_header(path));
        others.into_iter().for_each(|path| add(path, checker.check(path)));
        if inputs.all {
            let included = workspace.used();
            for path in headers.into_iter().filter(|path| !included.contains(*path)) {
                add(path, checker.check_syntax(path));
                sources += 1;
            }
            scenes(workspace).iter().for_each(|path| add(path, checker.check(path)));
        } else {
            checker.check_headers(&headers).into_iter().for_each(|(path, diagnostics)| add(path, diagnostics));
        }
        for errors in workspace.search_errors().chunk_by(|a, b| a.location.path == b.location.path) {
            add(&errors[0].location.path, errors.to_vec());
        }
        match diagnostics_out {
            Some(out) if is_folder => {
                for (path, diagnostics) in &results {
                    let file = workspace.mirrored(out, &format!("{path}.diagnostics.json"));
                    let json = diagnostics_file::to_json(workspace, path, diagnostics);
                    report.write(codes::DIAGNOSTICS_UNWRITABLE, &file, json);
                }
            }
            Some(out) => _ = report.write(codes::DIAGNOSTICS_UNWRITABLE, out, joint_json(workspace, &results)),
            None => {}
        }
    }
    let errors = report.count(Diagnostic::is_error);
    let warnings = report.count(|diagnostic| diagnostic.severity == Severity::Warning);
    let mut counts = format!("{sources} source(s), {errors} error(s), {warnings} warning(s)");
    if arguments.shaders {
        let shader_errors = report.count(|it| it.is_error() && (it.code == SHADER_ERROR || it.is_still_drawn));
        counts += &format!(", {shader_errors} shader error(s)");
    }
    let unchecked = report.count(|diagnostic| diagnostic.code == NOT_CHECKED);
    if unchecked > 0 {
        counts += &format!(", {unchecked} not checked");
    }
    Ok(report.finish("check", counts))
}

fn is_header(path: &str) -> bool {
    FileKind::of(path) == Some(FileKind::Header)
}

/// Each `scene.toml`, and every other TOML file that is not clearly something else.
fn scenes(workspace: &Workspace) -> Vec<FilePath> {
    let mut paths = workspace.all(&[FileKind::Scene]);
    paths.retain(|path| {
        path.rsplit('/').next().is_some_and(is_scene_file)
            || workspace.read(path).is_none_or(|text| may_be_scene(&text))
    });
    paths
}

/// One file for a source and for the headers and scenes beside it. What several of them found is listed once.
fn joint_json(workspace: &Workspace, results: &[(FilePath, Vec<Diagnostic>)]) -> String {
    let mut all: Vec<Diagnostic> = Vec::new();
    for (_, diagnostics) in results {
        let known: HashSet<_> = all.iter().collect();
        let new: Vec<_> = diagnostics.iter().filter(|found| !known.contains(found)).cloned().collect();
        all.extend(new);
    }
    diagnostics_file::to_json(workspace, &results.first().map(|(path, _)| path.clone()).unwrap_or_default(), &all)
}

struct Checker<'a> {
    workspace: &'a Workspace,
    options: &'a Options,
    batch: Batch<'a>,
    media: MediaCheck<'a>,
    /// The slots that the pipelines checked so far would take in an empty registry.
    slots: Vec<Slot>,
}

impl Checker<'_> {
    fn check(&mut self, path: &FilePath) -> Vec<Diagnostic> {
        if FileKind::of(path) == Some(FileKind::Scene) {
            return self.check_scene(path);
        }
        let mut project = self.workspace.compile(&mut self.batch, path, KINDS);
        let pipeline = if self.options.shaders { project.pipeline(path) } else { None };
        let about_slots = pipeline.and_then(|pipeline| self.take_slots(path, &pipeline.description));
        project.diagnostics.extend(about_slots);
        project.diagnostics.extend(self.workspace.origin(path).and_then(|origin| origin.check_buffer(path, &project)));
        project.diagnostics.extend(self.media.check(&project));
        project.diagnostics
    }

    fn check_scene(&mut self, path: &FilePath) -> Vec<Diagnostic> {
        let options = Options { scene: SceneChoice::File(path.clone()), ..self.options.clone() };
        let mut project = self.workspace.compile_alone(path, &[FileKind::Scene], &options);
        project.diagnostics.extend(self.media.check(&project));
        project.diagnostics
    }

    /// A header may use names that only the files that include it declare, so those decide. One that no file includes
    /// is checked by itself.
    fn check_headers<'p>(&mut self, headers: &[&'p FilePath]) -> Vec<(&'p FilePath, Vec<Diagnostic>)> {
        if headers.is_empty() {
            return Vec::new();
        }
        let materials = self.workspace.all(&[FileKind::Material]);
        let through_materials = self.batch.compile(&materials).diagnostics;
        let included = self.workspace.used();
        let check = |&path: &&'p FilePath| match included.contains(path) && self.is_readable(path) {
            true => (path, through_materials.iter().filter(|found| found.location.path == *path).cloned().collect()),
            false => (path, self.check(path)),
        };
        headers.iter().map(check).collect()
    }

    /// A header in the 1.x language is not read for the files that include it.
    fn is_readable(&self, path: &FilePath) -> bool {
        let parse = |text: &str| passlab_dsp::parse(path, text, self.workspace.defines());
        self.workspace.read(path).is_some_and(|text| !parse(&text).is_legacy)
    }

    /// Leaves out what may only be wrong because no file includes the header.
    fn check_syntax(&mut self, path: &FilePath) -> Vec<Diagnostic> {
        let mut diagnostics = self.check(path);
        if let Some(text) = self.workspace.read(path) {
            let syntax = passlab_dsp::parse(path, &text, self.workspace.defines()).diagnostics;
            diagnostics.retain(|found| found.severity == Severity::Info || syntax.contains(found));
        }
        diagnostics
    }

    fn take_slots(&mut self, path: &FilePath, pipeline: &Pipeline) -> Option<Diagnostic> {
        if pipeline.passes.iter().all(|pass| SlotKind::of(pass).is_none()) {
            return Some(codes::NO_HLSL_PASS.at(Span::default().in_file(path), "this pipeline has no HLSL pass"));
        }
        reserve(&mut self.slots, path, pipeline).err().map(|refusal| *refusal)
    }
}
