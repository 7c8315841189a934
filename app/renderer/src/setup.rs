//! A project with its assets: all that planning a frame needs, and no GPU.

use std::rc::Rc;
use std::sync::Arc;

use passlab_model::abi::ViewUniforms;
use passlab_model::assets::Assets;
use passlab_model::compiled::CompiledProject;

use crate::limits::MAX_VIEW_PIXELS;
use crate::look::Album;
use crate::plan::effect::Context;
use crate::plan::work::Schedule;
use crate::plan::{self, Occasion, Request};
use crate::roster::Roster;
use crate::view::Take;
use crate::world::{Pose, World};
use crate::{DeviceLimits, DrawError, DrawSettings, View};

/// Two views are often drawn in turn, to compare them.
const SCHEDULES_KEPT: usize = 2;

pub(crate) struct Setup {
    pub project: Arc<CompiledProject>,
    pub roster: Rc<Roster>,
    pub limits: DeviceLimits,
    album: Album,
    /// The latest first.
    schedules: Vec<(Occasion, Rc<Schedule>)>,
}

/// One frame of one view.
pub(crate) struct Instant {
    pub take: Take,
    pub view: ViewUniforms,
    pub pose: Pose,
}

impl Setup {
    pub fn new(limits: DeviceLimits) -> Self {
        let album = Album { assets: Assets::default(), max_side: limits.limits.max_texture_dimension_2d };
        Self { project: Arc::default(), roster: Rc::default(), limits, album, schedules: Vec::new() }
    }

    /// Most edits leave the scene alone, and then its meshes are not built again.
    pub fn set_project(&mut self, project: Arc<CompiledProject>) {
        let same_scene = project.scene == *self.roster.world.scene();
        self.project = project;
        self.enlist(same_scene.then(|| self.roster.world.clone()));
    }

    pub fn set_assets(&mut self, assets: Assets) {
        self.album.assets = assets;
        self.enlist(None);
    }

    fn enlist(&mut self, world: Option<Rc<World>>) {
        let world = world.unwrap_or_else(|| Rc::new(World::new(&self.project.scene, &self.album.assets)));
        self.roster = Rc::new(Roster::new(world, &self.project, &self.album, &self.limits));
        self.schedules.clear();
    }

    pub fn instant(&self, view: &mut View) -> Result<Instant, DrawError> {
        let (size, limit) = (view.size(), self.limits.limits.max_texture_dimension_2d);
        if size.iter().any(|&side| side > limit) {
            return Err(DrawError::ViewTooLarge { size, limit });
        }
        if u64::from(size[0]) * u64::from(size[1]) > MAX_VIEW_PIXELS {
            return Err(DrawError::TooManyPixels { size, limit: MAX_VIEW_PIXELS });
        }
        let scene = &self.project.scene;
        let take = view.take(scene);
        let uniforms = take.now.uniforms(&take.previous, take.cut, &scene.sun);
        Ok(Instant { take, view: uniforms, pose: self.roster.world.pose(take.now.time) })
    }

    pub fn schedule(&mut self, instant: &Instant, settings: &DrawSettings) -> Rc<Schedule> {
        let occasion = Occasion::new(&self.roster, &instant.pose, &instant.take.now, settings);
        if let Some((_, schedule)) = self.schedules.iter().find(|(known, _)| *known == occasion) {
            return schedule.clone();
        }
        let Occasion { ref settings, camera, render_size, output_size, ref present, ref blended } = occasion;
        let schedule = Rc::new(plan::schedule(&Request {
            project: &self.project,
            roster: &self.roster,
            album: &self.album,
            present,
            blended,
            settings,
            limits: &self.limits,
            context: Context { scene: &self.project.scene, camera, render_size, output_size },
        }));
        self.schedules.truncate(SCHEDULES_KEPT - 1);
        self.schedules.insert(0, (occasion, schedule.clone()));
        schedule
    }
}
