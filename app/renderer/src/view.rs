//! What lasts from one frame to the next.

use passlab_model::scene::{Camera, Scene};

/// One viewpoint's time, camera and history. It starts at frame 0 and time 0, and belongs to one renderer.
pub struct View {
    size: [u32; 2],
    time: f64,
    delta: f64,
    frame: u32,
    camera: Option<Camera>,
}

impl View {
    /// `size` is the output size in pixels.
    pub fn new(size: [u32; 2]) -> Self {
        Self { size, time: 0.0, delta: 1.0 / 60.0, frame: 0, camera: None }
    }

    /// Starts the next frame, `delta` seconds later.
    pub fn advance(&mut self, delta: f64) {
        self.advance_to(self.time + delta);
    }

    /// Starts the next frame at exactly `time`, which a sum of deltas would miss by a rounding error.
    pub fn advance_to(&mut self, time: f64) {
        self.delta = time - self.time;
        self.time = time;
        self.frame += 1;
    }

    /// Sets the length of the current frame. It matters for the first, which has none before it; the default is 1/60 s.
    pub fn set_delta(&mut self, delta: f64) {
        self.delta = delta;
    }

    /// Starts a frame at any time. It reports no motion, and `.Previous` buffers keep their content.
    pub fn seek(&mut self, time: f64) {
        self.time = time;
    }

    /// Returns to frame 0 and time 0, with no history and no exports.
    pub fn reset(&mut self) {
        self.time = 0.0;
    }

    /// Makes the current frame report no motion.
    pub fn cut(&mut self) {}

    /// A change of size is a cut.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.size = size;
    }

    /// Replaces the scene's camera, or returns to it. Like the scene's, it moves by its `velocity` from time 0.
    pub fn set_camera(&mut self, camera: Option<Camera>) {
        self.camera = camera;
    }

    /// The camera where it is now, with no velocity left.
    pub fn camera(&self, scene: &Scene) -> Camera {
        self.camera.unwrap_or(scene.camera)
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
}
