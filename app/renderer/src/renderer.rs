//! The renderer's public interface.

use std::sync::Arc;

use passlab_model::assets::{Assets, Texels};
use passlab_model::compiled::CompiledProject;
use passlab_model::order::Gather;

use crate::execute::{Experiment, Results};
use crate::gpu::{self, Device, Recording, Resources};
use crate::prepared::PreparedProject;
use crate::world::World;
use crate::{Counters, DeviceLimits, DrawError, DrawSettings, Frame, Gpu, GpuError, Image, View, execute};

/// A project, and the GPU objects made from it. It starts with an empty scene.
pub struct Renderer {
    prepared: PreparedProject,
    resources: Resources,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self::with_limits(gpu, gpu.limits())
    }

    /// Behaves as it would on a lesser device. `limits` must not exceed the real ones.
    pub fn with_limits(gpu: &Gpu, limits: DeviceLimits) -> Self {
        Self { prepared: PreparedProject::new(limits), resources: Resources::new(gpu) }
    }

    /// Shaders that the last project had too keep their GPU pipelines.
    pub fn set_project(&mut self, project: Arc<CompiledProject>) {
        self.prepared.set_project(project);
        self.drop_unused();
    }

    pub fn set_assets(&mut self, assets: Assets) {
        self.prepared.set_assets(assets);
        self.drop_unused();
    }

    fn drop_unused(&mut self) {
        let meshes = self.world().primitives().iter().map(|primitive| primitive.mesh.id).gather();
        self.resources.content.keep_only(&meshes);
        self.resources.programs.keep_only(&self.prepared.project);
        self.resources.sky.keep_only(self.prepared.panorama());
    }

    pub fn gpu(&self) -> &Gpu {
        &self.resources.device.gpu
    }

    pub(crate) fn device(&self) -> &Device {
        &self.resources.device
    }

    pub fn project(&self) -> &Arc<CompiledProject> {
        &self.prepared.project
    }

    pub fn world(&self) -> &World {
        &self.prepared.draw_list.world
    }

    /// Submits the view's current frame. Drawing again without advancing gives the same frame.
    pub fn draw(&mut self, view: &mut View, settings: &DrawSettings) -> Result<Frame, DrawError> {
        self.draw_and(view, settings, |frame, _| frame)
    }

    /// As [`draw`](Self::draw), but `then` can add work that uses the frame to its submission. In a browser a
    /// submission costs as much as many passes.
    pub fn draw_and<T>(
        &mut self,
        view: &mut View,
        settings: &DrawSettings,
        then: impl FnOnce(Frame, &mut wgpu::CommandEncoder) -> T,
    ) -> Result<T, DrawError> {
        let (frame, mut recording, _) = self.record(view, settings, None)?;
        let result = then(frame, &mut recording.encoder);
        recording.submit(&self.gpu().queue);
        Ok(result)
    }

    pub(crate) fn draw_experiment(
        &mut self,
        view: &mut View,
        settings: &DrawSettings,
        experiment: &Experiment,
    ) -> Result<(Frame, Results), DrawError> {
        let (frame, recording, results) = self.record(view, settings, Some(experiment))?;
        recording.submit(&self.gpu().queue);
        Ok((frame, results.expect("an experiment has results")))
    }

    fn record(
        &mut self,
        view: &mut View,
        settings: &DrawSettings,
        experiment: Option<&Experiment>,
    ) -> Result<(Frame, Recording, Option<Results>), DrawError> {
        let Self { prepared, resources } = self;
        let frame_inputs = prepared.frame_inputs(view)?;
        let schedule = prepared.schedule(&frame_inputs, settings);
        Ok(execute::record(resources, &mut view.memory, prepared, &frame_inputs, &schedule, settings, experiment))
    }

    /// The image's texels as HLSL would load them, but `CustomStencil` as 0 to 255. The copy is submitted at once.
    pub fn read_back(&mut self, image: &Image) -> impl Future<Output = Result<Texels, GpuError>> + use<> {
        let (texels, stencil) = (gpu::read_back(&self.resources.device, &image.texture), image.stencil);
        async move {
            let mut texels = texels.await?;
            if stencil {
                texels.values.iter_mut().for_each(|texel| texel[0] = (texel[0] * 255.0).round());
            }
            Ok(texels)
        }
    }

    pub fn counters(&self) -> Counters {
        self.resources.device.counters()
    }
}
