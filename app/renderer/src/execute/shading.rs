//! Runs the lighting stage, and binds the resources that it shares with lit translucent surfaces.

use std::rc::Rc;

use glam::Mat4;
use passlab_model::shader::{ShaderId, ShadingSource, Source};
use wgpu::BufferUsages;

use super::bindings::Bindings;
use super::{DrawInputs, Executor, ViewMemory};
use crate::gpu::{Bound, Buffer, Device, Resources, Slice, Targets};
use crate::lighting::Lighting;
use crate::plan::BufferId;
use crate::plan::work::Read;

/// This frame's lighting on the GPU.
pub(super) struct Shading {
    uniforms: Slice,
    lights: Slice,
    bins: Slice,
    shadow_views: Slice,
    pub shadow_matrices: Vec<Mat4>,
}

pub(super) fn prepare(
    resources: &mut Resources,
    memory: &mut ViewMemory,
    inputs: DrawInputs,
    lighting: &Lighting,
) -> Shading {
    let frame = lighting.frame(&inputs.pose.lights, inputs.frames.now.camera.position);
    let [lights, bins, shadow_views] = &mut memory.light_buffers;
    Shading {
        uniforms: resources.uniform(&frame.uniforms),
        lights: upload(&resources.device, lights, &frame.lights),
        bins: upload(&resources.device, bins, &frame.bins),
        shadow_views: upload(&resources.device, shadow_views, &frame.shadow_views),
        shadow_matrices: frame.shadow_views,
    }
}

fn upload<T: bytemuck::NoUninit>(device: &Device, slot: &mut Option<Rc<Buffer>>, elements: &[T]) -> Slice {
    let (buffer, _) = device.reserve(slot, "Lights", size_of_val(elements), BufferUsages::STORAGE);
    device.write(&buffer, 0, elements);
    Slice::whole(&buffer)
}

impl Executor<'_> {
    pub(super) fn light_scene(&mut self, shader: ShaderId) {
        let Resources { device, programs, .. } = &mut *self.recorder.resources;
        let Some(module) = programs.compiled(device, self.inputs.project, shader, Default::default()) else { return };
        self.snapshot(&BufferId::SCENE_COLOR, true);
        // The stage is the renderer's own, so it never sees the padded copies of Unreal's conditions.
        let bound = module.resources.iter().map(|resource| match resource.source {
            Source::View => Bound::Buffer(self.view()),
            Source::Scene(built_in) => Bound::Texture(self.read(&Read::now(built_in))),
            _ => self.bind_resource(resource, &module, Bindings::default()),
        });
        let bound: Vec<_> = bound.collect();
        let target = Targets::only(self.attach(&BufferId::SCENE_COLOR));
        self.recorder.draw_fullscreen(&module, &bound, &target);
        self.drop_snapshots();
    }

    pub(super) fn bind_shading(&mut self, source: ShadingSource) -> Bound {
        match source {
            ShadingSource::Uniforms => Bound::Buffer(self.shading.uniforms.clone()),
            ShadingSource::Lights => Bound::Buffer(self.shading.lights.clone()),
            ShadingSource::LightBins => Bound::Buffer(self.shading.bins.clone()),
            ShadingSource::ShadowViews => Bound::Buffer(self.shading.shadow_views.clone()),
            ShadingSource::SunShadowMap => Bound::Texture(self.read(&Read::now(BufferId::SHADOW_MAP))),
            ShadingSource::LightShadowMap => Bound::Texture(self.read(&Read::now(BufferId::LIGHT_SHADOW_MAP))),
            ShadingSource::Panorama | ShadingSource::BlurredPanorama => {
                let Resources { device, sky, black, .. } = &mut *self.recorder.resources;
                Bound::Texture(match self.lighting.panorama.as_ref().map(|panorama| sky.textures(device, panorama)) {
                    Some(textures) if source == ShadingSource::Panorama => textures.sharp.clone(),
                    Some(textures) => textures.blurred.clone(),
                    None => black.clone(),
                })
            }
        }
    }
}
