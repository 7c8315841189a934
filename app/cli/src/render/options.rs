//! The options that `render`, `trace` and `verify` share.

use std::path::PathBuf;

use clap::Args;
use passlab_compiler::{Compiler, Options, SceneChoice};
use passlab_model::compiled::{CompiledPipeline, CompiledProject};
use passlab_model::diagnostic::Severity;
use passlab_model::scene::Scene;
use passlab_model::source::FilePath;
use passlab_model::trace::TraceTarget;
use passlab_renderer::verify::Frames;
use passlab_renderer::{DrawSettings, Gpu, Renderer};

use super::values::{self, Probe, Viewpoint};
use crate::console;
use crate::verbs::PIPELINES;
use crate::workspace::Workspace;

/// Which frames to draw.
#[derive(Args, Clone)]
pub struct FrameOptions {
    /// [default: the source root's scene.toml, else the sample scene]
    #[arg(long, value_name = "FILE")]
    pub scene: Option<PathBuf>,
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    pub size: [u32; 2],
    /// Draw this many frames [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    #[arg(long, value_name = "N", default_value_t = 60.0, value_parser = values::frame_rate)]
    pub fps: f64,
    /// The time of frame 0, in seconds [default: 0]
    #[arg(long, value_name = "S", value_parser = values::time)]
    pub time: Option<f64>,
    /// Draw the last frame this many more times with time held, so that history converges
    #[arg(long, value_name = "N", default_value_t = 0)]
    settle: u32,
    /// Where the camera is and what it looks at, in cm [default: the scene's]
    #[arg(long, value_name = "X,Y,Z,TX,TY,TZ", value_parser = values::viewpoint)]
    pub camera: Option<Viewpoint>,
    /// Give a uniform a value
    #[arg(long, value_name = "NAME=V[,V..]")]
    set: Vec<String>,
    /// Use the first graphics adapter whose name has this in it [default: the fastest]
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

/// What to save, compare and print.
#[derive(Args, Clone, Default, PartialEq)]
pub struct OutputOptions {
    /// Save or compare this buffer in place of the picture
    #[arg(long, value_name = "NAME")]
    pub buffer: Option<String>,
    /// Save or compare the linear picture that the tonemapper is given
    #[arg(long, conflicts_with = "buffer")]
    pub hdr: bool,
    /// Save the last frame as .png or .exr; with #### or %04d in the name, every frame
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Fail if the result differs from this .png or .exr, which may be numbered like --out
    #[arg(long, value_name = "FILE")]
    pub compare: Option<PathBuf>,
    /// How far a channel may be from the reference's [default: 1/255]
    #[arg(long, value_name = "T", requires = "compare", value_parser = values::tolerance)]
    pub tolerance: Option<f64>,
    /// Save an image of the difference [default: REFERENCE.diff.png in the current folder, if the comparison fails]
    #[arg(long, value_name = "FILE", requires = "compare")]
    pub diff: Option<PathBuf>,
    /// Print a texel as it is at the end of the last frame
    #[arg(long, value_name = "NAME:X,Y", value_parser = values::probe)]
    pub probe: Vec<Probe>,
    /// List what ran in the last frame, and why the rest did not
    #[arg(long)]
    pub dump: bool,
    /// Print each step's median GPU time
    #[arg(long)]
    pub timings: bool,
}

impl OutputOptions {
    /// Whether anything would be saved, compared or printed.
    pub fn asks_for_a_result(&self) -> bool {
        self.out.is_some() || self.compare.is_some() || !self.probe.is_empty() || self.dump || self.timings
    }
}

impl FrameOptions {
    /// Compiles a pipeline with its scene. Notes are left out of the diagnostics.
    pub fn compile(
        &self,
        workspace: &Workspace,
        compiler: &mut Compiler,
        path: &FilePath,
        trace: Option<TraceTarget>,
    ) -> CompiledProject {
        let scene = self.scene.as_ref().map(|file| workspace.locate(file));
        if let Some(Err(diagnostic)) = scene.as_ref().map(|scene| workspace.input(scene, &[])) {
            return CompiledProject { diagnostics: vec![*diagnostic], ..CompiledProject::default() };
        }
        let options =
            Options { scene: scene.map_or(SceneChoice::Project, SceneChoice::File), trace, ..workspace.options() };
        let mut project = workspace.compile(&mut compiler.batch(workspace, &options), path, PIPELINES);
        project.diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Info);
        project
    }

    /// Opens the adapter, and names it, since pictures differ a little between adapters.
    pub fn renderer(&self) -> anyhow::Result<Renderer> {
        let gpu = match &self.adapter {
            Some(name) => pollster::block_on(Gpu::named(name))?,
            None => pollster::block_on(Gpu::new())?,
        };
        console::note(format!("the adapter is {}", gpu.adapter_name()));
        Ok(Renderer::new(&gpu))
    }

    /// Whether `--frames` or `--settle` says how many frames to draw.
    pub fn counts_frames(&self) -> bool {
        self.frames.is_some() || self.settle > 0
    }

    pub fn frames(&self, scene: &Scene) -> Frames {
        let Self { size, frames, fps, time, settle, camera, .. } = *self;
        let camera = camera.map(|viewpoint| viewpoint.place(scene.camera));
        Frames { size, count: frames.unwrap_or(1), settle, fps, time: time.unwrap_or(0.0), camera }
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
