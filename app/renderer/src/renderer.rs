//! The renderer's front door.

use std::sync::Arc;

use passlab_model::assets::{Assets, Texels};
use passlab_model::compiled::CompiledProject;

use crate::{Counters, DrawError, DrawSettings, Frame, Gpu, GpuError, Image, View};

/// A project, and the GPU objects made from it. It starts with an empty scene.
pub struct Renderer {
    gpu: Gpu,
    project: Arc<CompiledProject>,
    assets: Assets,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), project: Arc::default(), assets: Assets::default() }
    }

    /// Shaders that the last project had too keep their GPU pipelines.
    pub fn set_project(&mut self, project: Arc<CompiledProject>) {
        self.project = project;
    }

    pub fn set_assets(&mut self, assets: Assets) {
        self.assets = assets;
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn project(&self) -> &Arc<CompiledProject> {
        &self.project
    }

    /// Submits the view's current frame. Drawing again without advancing gives the same frame.
    pub fn draw(&mut self, _view: &mut View, _settings: &DrawSettings) -> Result<Frame, DrawError> {
        todo!()
    }

    /// The image's texels as HLSL would load them, but `CustomStencil` as 0 to 255. The copy is submitted at once.
    pub fn read_back(&mut self, _image: &Image) -> impl Future<Output = Result<Texels, GpuError>> + use<> {
        async { todo!() }
    }

    pub fn counters(&self) -> Counters {
        todo!()
    }
}
