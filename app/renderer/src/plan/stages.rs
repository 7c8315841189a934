//! The work of the renderer's own stages.

use std::rc::Rc;

use passlab_model::compiled::{BlendMode, MeshPurpose};
use passlab_model::frame::{BuiltIn, Format};
use passlab_model::source::stem;

use super::build::{Planner, Task};
use super::work::{Blending, BufferSpec, DepthUse, MeshDraw, MeshJob, MeshJobKind, Op};
use super::{BufferId, Skip, Stage};
use crate::draw_list::DrawItem;
use crate::effects::{self, FullscreenStage};
use crate::material_instance::MaterialInstance;

impl Stage {
    /// The built-in buffers that exist once this stage has been passed, whether or not it ran.
    pub(crate) fn creates(self) -> &'static [BuiltIn] {
        use BuiltIn::*;
        match self {
            Self::DepthPrepass => &[SceneDepth],
            Self::CustomDepth => &[CustomDepth, CustomStencil],
            Self::BasePass => &[SceneColor, GBufferA, GBufferB, GBufferC, GBufferD, GBufferE],
            Self::Tangents => &[GBufferF],
            Self::Velocity => &[Velocity],
            Self::Translucency => &[Translucency],
            Self::Shadows
            | Self::LightShadows
            | Self::Lighting
            | Self::DepthOfField
            | Self::Composite
            | Self::TemporalAa
            | Self::MotionBlur
            | Self::Bloom
            | Self::Tonemap
            | Self::Fxaa => &[],
        }
    }
}

impl<'a> Planner<'a, '_> {
    pub(super) fn stage(&self, stage: Stage, task: &mut Task) {
        use BuiltIn::*;
        let visible = || DepthUse::Match(SceneDepth.into());
        match stage {
            Stage::DepthPrepass => self.opaque(task, MeshPurpose::Depth, &[], DepthUse::Write(SceneDepth.into())),
            Stage::CustomDepth => self.custom_depth(task),
            Stage::BasePass => {
                let targets = [SceneColor, GBufferA, GBufferB, GBufferC].map(BufferId::from);
                self.opaque(task, MeshPurpose::GBuffer, &targets, visible());
            }
            Stage::Tangents => self.opaque(task, MeshPurpose::Tangent, &[GBufferF.into()], visible()),
            Stage::Velocity if self.request.settings.camera_only_vectors => task.skip(Skip::SwitchedOff),
            Stage::Velocity => self.opaque(task, MeshPurpose::Velocity, &[Velocity.into()], visible()),
            Stage::Shadows => self.shadows(task),
            Stage::LightShadows => self.light_shadows(task),
            Stage::Translucency => self.translucency(task),
            Stage::Lighting => match self.request.project.lighting {
                Some(shader) => task.ops.push(Op::Lighting(shader)),
                None => task.skip(Skip::NothingToDraw),
            },
            Stage::DepthOfField => self.fullscreen(task, effects::depth_of_field),
            Stage::Composite => self.fullscreen(task, effects::composite),
            Stage::TemporalAa => self.fullscreen(task, effects::temporal_aa),
            Stage::MotionBlur => self.fullscreen(task, effects::motion_blur),
            Stage::Bloom => self.fullscreen(task, effects::bloom),
            Stage::Tonemap => self.fullscreen(task, effects::tonemap),
            Stage::Fxaa => self.fullscreen(task, effects::fxaa),
        }
    }

    fn fullscreen(&self, task: &mut Task, draws: FullscreenStage) {
        task.ops.extend(draws(&self.request.context).into_iter().map(Op::Effect));
        if task.ops.is_empty() {
            task.skip(Skip::SwitchedOff);
        }
    }

    /// The items that exist in this frame, with their stencil values.
    pub(super) fn present(&self) -> impl Iterator<Item = (&'a DrawItem, Option<u8>)> {
        let items = self.request.draw_list.items.iter().zip(self.stencils.iter().copied());
        items.zip(self.request.present).filter_map(|(item, present)| present.then_some(item))
    }

    fn opaque_items(&self) -> impl Iterator<Item = &'a DrawItem> {
        self.present().map(|(item, _)| item).filter(|item| !item.material.compiled.blend_mode.is_blended())
    }

    /// Culls back faces unless the item's own material is two-sided.
    pub(super) fn draw(
        &self,
        task: &mut Task,
        item: &'a DrawItem,
        material: &Rc<MaterialInstance>,
        purpose: MeshPurpose,
    ) -> Option<MeshDraw> {
        let Some(&program) = material.compiled.program(purpose, self.request.draw_list.primitive(item).kind.vertices())
        else {
            task.warn(format!("{} is left out: it has no shader for this use", stem(&material.compiled.path)));
            return None;
        };
        let cull = (!item.material.compiled.two_sided).then_some(wgpu::Face::Back);
        Some(MeshDraw {
            primitive: item.primitive,
            records: item.records.clone(),
            material: material.clone(),
            program,
            cull,
        })
    }

    pub(super) fn own_draws(
        &self,
        task: &mut Task,
        items: impl IntoIterator<Item = &'a DrawItem>,
        purpose: MeshPurpose,
    ) -> Vec<MeshDraw> {
        items.into_iter().filter_map(|item| self.draw(task, item, &item.material, purpose)).collect()
    }

    fn opaque(&self, task: &mut Task, purpose: MeshPurpose, targets: &[BufferId], depth: DepthUse) {
        let draws = self.own_draws(task, self.opaque_items(), purpose);
        finish(task, [MeshJob::new(draws, targets, depth)]);
    }

    fn custom_depth(&self, task: &mut Task) {
        let items = self.present().filter_map(|(item, stencil)| stencil.map(|_| item));
        let draws = self.own_draws(task, items, MeshPurpose::CustomDepth);
        let stencil = self.request.context.scene.view.custom_stencil.then(|| BuiltIn::CustomStencil.into());
        finish(task, [MeshJob::new(draws, stencil.as_slice(), DepthUse::Write(BuiltIn::CustomDepth.into()))]);
    }

    fn shadow_casters(&self, task: &mut Task) -> Vec<MeshDraw> {
        let casters = self.opaque_items().filter(|item| self.request.draw_list.object(item).shadow);
        let mut draws = self.own_draws(task, casters, MeshPurpose::Depth);
        draws.iter_mut().for_each(|draw| draw.cull = None);
        draws
    }

    /// It runs even with no shadow caster, because the lighting expects a map of the planned size.
    fn shadows(&self, task: &mut Task) {
        let job = MeshJob::new(self.shadow_casters(task), &[], DepthUse::Write(BufferId::SHADOW_MAP));
        let spec = BufferSpec::new(Format::Depth32, [self.lighting.sun_shadow.size; 2]);
        task.ops
            .extend([Op::Define(BufferId::SHADOW_MAP, spec), Op::Meshes(MeshJob { kind: MeshJobKind::Sun, ..job })]);
    }

    fn light_shadows(&self, task: &mut Task) {
        let layout = &self.lighting.light_shadows;
        if layout.view_count == 0 {
            return task.skip(Skip::NothingToDraw);
        }
        let draws = self.shadow_casters(task);
        task.ops.push(Op::Define(BufferId::LIGHT_SHADOW_MAP, BufferSpec::new(Format::Depth32, layout.size())));
        for view in 0..layout.view_count {
            let job = MeshJob::new(draws.clone(), &[], DepthUse::Write(BufferId::LIGHT_SHADOW_MAP));
            task.ops.push(Op::Meshes(MeshJob { kind: MeshJobKind::Light(view), ..job }));
        }
    }

    fn translucency(&self, task: &mut Task) {
        let request = self.request;
        let items = request.blended.iter().map(|&index| &request.draw_list.items[index]);
        let draws = self.own_draws(task, items, MeshPurpose::Translucent);

        let modulates = |draw: &MeshDraw| draw.material.compiled.blend_mode == BlendMode::Modulate;
        let mut jobs = Vec::new();
        for run in draws.chunk_by(|a, b| modulates(a) == modulates(b)) {
            let passes: &[_] = match (modulates(&run[0]), request.context.scene.view.separate_translucency) {
                (false, true) => &[(BuiltIn::Translucency, Blending::Layer)],
                (false, false) => &[(BuiltIn::SceneColor, Blending::Over)],
                // One alpha cannot hold a coloured factor, so the factor multiplies both buffers behind the surface.
                (true, true) => {
                    &[(BuiltIn::Translucency, Blending::Modulate), (BuiltIn::SceneColor, Blending::Modulate)]
                }
                (true, false) => &[(BuiltIn::SceneColor, Blending::Modulate)],
            };
            for &(target, blending) in passes {
                jobs.push(MeshJob { blending, ..MeshJob::new(run.to_vec(), &[target.into()], DepthUse::TestScene) });
            }
        }
        finish(task, jobs);
    }
}

fn finish(task: &mut Task, jobs: impl IntoIterator<Item = MeshJob>) {
    task.ops.extend(jobs.into_iter().filter(|job| !job.draws.is_empty()).map(Op::Meshes));
    if task.ops.is_empty() {
        task.skip(Skip::NothingToDraw);
    }
}
