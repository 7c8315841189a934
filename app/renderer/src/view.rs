//! A view, which holds the state that lasts from one frame to the next.

use passlab_model::scene::{Camera, Scene};

use crate::camera::FrameState;
use crate::execute::{Inheritance, ViewMemory};
use crate::features::MotionVectorFeature;
use crate::plan::scaled;

/// How many frames history gets to converge in. One that keeps 95% in each frame is then within 0.2% of its end.
pub const SETTLING_FRAMES: u32 = 128;

/// All that sets a frame apart from another at the same time.
pub struct Checkpoint {
    time: f64,
    real_time: f64,
    delta: f64,
    frame: u32,
    camera: Option<Camera>,
    camera_edited: bool,
    previous: Option<FrameState>,
    inheritance: Inheritance,
}

impl Checkpoint {
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The same frame, with the same history, this many seconds earlier.
    pub fn earlier(mut self, seconds: f64) -> Self {
        let previous = self.previous.iter_mut().flat_map(|it| [&mut it.time, &mut it.real_time]);
        for time in previous.chain([&mut self.time, &mut self.real_time]) {
            *time = (*time - seconds).max(0.0);
        }
        self
    }

    /// The time of the frame before it.
    pub fn previous_time(&self) -> f64 {
        self.previous.map_or(self.time, |previous| previous.time)
    }
}

/// One viewpoint's time, camera and history. It starts at frame 0 and time 0, and belongs to one renderer.
pub struct View {
    size: [u32; 2],
    camera: Option<Camera>,
    time: f64,
    real_time: f64,
    delta: f64,
    frame: u32,
    /// The frame that motion is measured from. There is none after a cut.
    previous: Option<FrameState>,
    /// The current frame, if it has been drawn since the last cut.
    drawn: Option<FrameState>,
    /// Whether the camera was moved between two draws of the current frame.
    camera_edited: bool,
    pub(crate) memory: ViewMemory,
}

/// The current frame and the one that its motion is measured from.
#[derive(Clone, Copy)]
pub(crate) struct FramePair {
    pub now: FrameState,
    pub previous: FrameState,
    /// Whether there is no previous frame, so that nothing counts as having moved.
    pub still: bool,
    /// Whether last frame's picture does not line up with this one's.
    pub cut: bool,
}

impl View {
    /// `size` is the output size in pixels.
    pub fn new(size: [u32; 2]) -> Self {
        Self {
            size: size.map(|side| side.max(1)),
            camera: None,
            time: 0.0,
            real_time: 0.0,
            delta: 1.0 / 60.0,
            frame: 0,
            previous: None,
            drawn: None,
            camera_edited: false,
            memory: ViewMemory::default(),
        }
    }

    /// Starts the next frame, `delta` seconds later.
    pub fn advance(&mut self, delta: f64) {
        self.advance_to(self.time + delta);
    }

    /// As [`advance`](Self::advance), but the frame that ends can be returned to.
    pub fn advance_from_checkpoint(&mut self, delta: f64) -> Checkpoint {
        let Self { time, real_time, delta: own_delta, frame, camera, camera_edited, previous, .. } = *self;
        let inheritance = self.memory.inheritance();
        self.advance(delta);
        self.memory.spare_inheritance();
        Checkpoint { time, real_time, delta: own_delta, frame, camera, camera_edited, previous, inheritance }
    }

    /// Starts the checkpoint's frame again. Objects get their motion from the last draw, so draw a frame at
    /// [`Checkpoint::previous_time`] first. Returns the camera that the frame had.
    pub fn return_to(&mut self, checkpoint: Checkpoint) -> Option<Camera> {
        self.advance_to(checkpoint.time);
        Checkpoint {
            time: self.time,
            real_time: self.real_time,
            delta: self.delta,
            frame: self.frame,
            camera: self.camera,
            camera_edited: self.camera_edited,
            previous: self.previous,
            ..
        } = checkpoint;
        self.memory.inherit(checkpoint.inheritance);
        self.camera
    }

    /// Drops history and exports, and leaves time where it is.
    pub fn forget_history(&mut self) {
        self.memory.forget_history();
    }

    /// Starts the next frame at exactly `time`, which a sum of deltas would miss by a rounding error.
    pub fn advance_to(&mut self, time: f64) {
        self.delta = time - self.time;
        self.real_time += self.delta.abs();
        self.time = time;
        self.frame = self.frame.wrapping_add(1);
        self.previous = self.drawn.take().or(self.previous);
        self.camera_edited = false;
        self.memory.end_frame();
    }

    /// Starts the next frame at the same time, and with the same length, so that history converges.
    pub fn hold(&mut self) {
        let delta = self.delta;
        self.advance_to(self.time);
        self.delta = delta;
    }

    /// Sets the length of the current frame. It matters for the first, which has none before it; the default is 1/60 s.
    pub fn set_delta(&mut self, delta: f64) {
        self.delta = delta;
    }

    /// Starts a frame at any time. It reports no motion, and `.Previous` buffers keep their content.
    /// Before the first frame it sets the real time too, as if the view had been running since time 0.
    pub fn seek(&mut self, time: f64) {
        if self.memory.is_drawn() {
            self.advance(self.delta);
        } else if self.frame == 0 {
            self.real_time = time;
        }
        self.time = time;
        self.cut();
    }

    /// Returns to frame 0 and time 0, with no history and no exports.
    pub fn reset(&mut self) {
        (self.time, self.real_time, self.frame) = (0.0, 0.0, 0);
        self.memory.forget();
        self.cut();
    }

    /// The next frame that is drawn reports no motion.
    pub fn cut(&mut self) {
        (self.previous, self.drawn) = (None, None);
    }

    /// A change of size is a cut.
    pub fn resize(&mut self, size: [u32; 2]) {
        let size = size.map(|side| side.max(1));
        if size != self.size {
            self.size = size;
            self.memory.trim();
            self.cut();
        }
    }

    /// Replaces the scene's camera, or returns to it. Like the scene's, it moves by its `velocity` from time 0.
    pub fn set_camera(&mut self, camera: Option<Camera>) {
        self.camera = camera;
    }

    /// Returns the camera at the current time, with its motion applied to its position and then removed.
    pub fn camera(&self, scene: &Scene) -> Camera {
        crate::world::camera_at(self.camera.unwrap_or(scene.camera), self.time)
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// In seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn frame(&self) -> u32 {
        self.frame
    }

    pub fn motion_vectors(&self) -> &MotionVectorFeature {
        &self.memory.motion
    }

    /// Notes that the current frame is being drawn.
    pub(crate) fn begin_draw(&mut self, scene: &Scene) -> FramePair {
        let now = FrameState {
            camera: self.camera(scene),
            render_size: scaled(self.size, f64::from(scene.view.screen_percentage) / 100.0),
            output_size: self.size,
            time: self.time,
            real_time: self.real_time,
            delta: self.delta,
            frame: self.frame,
            jitter: scene.view.jitter,
        };
        // Moving the camera in a paused frame is not motion, so the previous frame is given the same camera.
        self.camera_edited |= self.drawn.replace(now).is_some_and(|drawn| drawn.camera != now.camera);
        match self.previous.filter(|previous| previous.render_size == now.render_size) {
            None => FramePair { now, previous: now, still: true, cut: true },
            Some(previous) if self.camera_edited => {
                FramePair { now, previous: FrameState { camera: now.camera, ..previous }, still: false, cut: true }
            }
            Some(previous) => FramePair { now, previous, still: false, cut: false },
        }
    }
}
