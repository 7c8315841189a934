//! The options that say which frames to draw, which `render` and `verify` share.

use std::path::PathBuf;

use clap::Args;
use passlab_compiler::{Compiler, Options, SceneChoice};
use passlab_model::compiled::{CompiledPipeline, CompiledProject};
use passlab_model::diagnostic::Severity;
use passlab_model::source::FilePath;
use passlab_renderer::DrawSettings;

use super::values;
use crate::verbs::PIPELINES;
use crate::workspace::Workspace;

#[derive(Args)]
pub struct FrameOptions {
    /// [default: the source root's scene.toml, else the sample scene]
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    pub size: [u32; 2],
    /// Draw this many frames, from time 0
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: u32,
    #[arg(long, value_name = "N", default_value_t = 60.0, value_parser = values::frame_rate)]
    pub fps: f64,
    /// Give a uniform a value
    #[arg(long, value_name = "NAME=V[,V..]")]
    set: Vec<String>,
}

impl FrameOptions {
    /// Compiles a pipeline with its scene. Notes are left out of the diagnostics.
    pub fn compile(&self, workspace: &Workspace, compiler: &mut Compiler, path: &FilePath) -> CompiledProject {
        let scene = self.scene.as_ref().map(|file| workspace.locate(file));
        if let Some(Err(diagnostic)) = scene.as_ref().map(|scene| workspace.input(scene, &[])) {
            return CompiledProject { diagnostics: vec![*diagnostic], ..CompiledProject::default() };
        }
        let options = Options { scene: scene.map_or(SceneChoice::Project, SceneChoice::File), ..workspace.options() };
        let mut project = workspace.compile(&mut compiler.batch(workspace, &options), path, PIPELINES);
        project.diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Info);
        project
    }

    pub fn settings(&self, pipeline: &CompiledPipeline) -> anyhow::Result<DrawSettings> {
        let overrides = self.set.iter().map(|text| values::assignment(text, &pipeline.description));
        Ok(DrawSettings {
            pipeline: Some(pipeline.path.clone()),
            overrides: overrides.collect::<Result<_, _>>()?,
            measure: true,
            ..DrawSettings::default()
        })
    }
}
