//! A project with its assets: all that planning a frame needs, and no GPU.

use std::rc::Rc;
use std::sync::Arc;

use passlab_model::abi::ViewUniforms;
use passlab_model::assets::{Assets, Panorama};
use passlab_model::compiled::CompiledProject;

use crate::draw_list::DrawList;
use crate::limits::MAX_VIEW_PIXELS;
use crate::material_instance::ImageLibrary;
use crate::plan::effect::Context;
use crate::plan::work::Schedule;
use crate::plan::{self, PlanKey, Request};
use crate::view::FramePair;
use crate::world::{Pose, World};
use crate::{DeviceLimits, DrawError, DrawSettings, View};

/// A comparison draws two views alternately, and each has its own schedule.
const SCHEDULES_KEPT: usize = 2;

pub(crate) struct PreparedProject {
    pub project: Arc<CompiledProject>,
    pub draw_list: Rc<DrawList>,
    pub limits: DeviceLimits,
    images: ImageLibrary,
    /// The cached schedules, with the latest first.
    schedules: Vec<(PlanKey, Rc<Schedule>)>,
}

/// The camera and the pose of one frame of one view.
pub(crate) struct FrameInputs {
    pub frames: FramePair,
    pub view: ViewUniforms,
    pub pose: Pose,
}

impl PreparedProject {
    pub fn new(limits: DeviceLimits) -> Self {
        let images = ImageLibrary { max_side: limits.limits.max_texture_dimension_2d, ..ImageLibrary::default() };
        Self { project: Arc::default(), draw_list: Rc::default(), limits, images, schedules: Vec::new() }
    }

    /// Most edits leave the scene alone, and then its meshes are not built again.
    pub fn set_project(&mut self, project: Arc<CompiledProject>) {
        let same_scene = project.scene == *self.draw_list.world.scene();
        self.images.sampling = project.scene.images.clone();
        self.project = project;
        self.rebuild_draw_list(same_scene.then(|| self.draw_list.world.clone()));
    }

    pub fn set_assets(&mut self, assets: Assets) {
        self.images.assets = assets;
        self.rebuild_draw_list(None);
    }

    pub fn panorama(&self) -> Option<&Arc<Panorama>> {
        self.images.assets.panoramas.get(self.project.scene.sun.panorama.as_ref()?)
    }

    fn rebuild_draw_list(&mut self, world: Option<Rc<World>>) {
        let world = world.unwrap_or_else(|| Rc::new(World::new(&self.project.scene, &self.images.assets)));
        self.draw_list = Rc::new(DrawList::new(world, &self.project, &self.images, &self.limits));
        self.schedules.clear();
    }

    pub fn frame_inputs(&self, view: &mut View) -> Result<FrameInputs, DrawError> {
        let (size, limit) = (view.size(), self.limits.limits.max_texture_dimension_2d);
        if size.iter().any(|&side| side > limit) {
            return Err(DrawError::ViewTooLarge { size, limit });
        }
        if u64::from(size[0]) * u64::from(size[1]) > MAX_VIEW_PIXELS {
            return Err(DrawError::TooManyPixels { size, limit: MAX_VIEW_PIXELS });
        }
        let scene = &self.project.scene;
        let frames = view.begin_draw(scene);
        let uniforms = frames.now.uniforms(&frames.previous, frames.cut, scene);
        Ok(FrameInputs { frames, view: uniforms, pose: self.draw_list.world.pose(frames.now.time) })
    }

    pub fn schedule(&mut self, frame_inputs: &FrameInputs, settings: &DrawSettings) -> Rc<Schedule> {
        let key = PlanKey::new(&self.draw_list, &frame_inputs.pose, &frame_inputs.frames.now, settings);
        if let Some((_, schedule)) = self.schedules.iter().find(|(known, _)| *known == key) {
            return schedule.clone();
        }
        let PlanKey { ref settings, camera, render_size, output_size, ref present, ref blended } = key;
        let schedule = Rc::new(plan::schedule(&Request {
            project: &self.project,
            draw_list: &self.draw_list,
            images: &self.images,
            present,
            blended,
            settings,
            limits: &self.limits,
            context: Context { scene: &self.project.scene, camera, render_size, output_size },
        }));
        self.schedules.truncate(SCHEDULES_KEPT - 1);
        self.schedules.insert(0, (key, schedule.clone()));
        schedule
    }
}
