//! What a draw is asked for, and what it gives back.

use std::collections::{BTreeMap, BTreeSet};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

use passlab_model::abi::ViewUniforms;
use passlab_model::frame::{BuiltIn, Format};
use passlab_model::pipeline::Value;
use passlab_model::scene::{Condition, Scene};
use passlab_model::source::FilePath;

use crate::GpuError;
use crate::gpu::Texture;
use crate::plan::{BufferId, Plan, StepId};

/// The options for one draw of a frame. Changing them neither compiles anything nor drops history.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrawSettings {
    /// The path of the pipeline that runs at weight 1, beside the scene's activations, unless one of them names it.
    pub pipeline: Option<FilePath>,
    /// Replaces that pipeline's weight.
    pub weight: Option<f32>,
    /// Values for that pipeline's parameters. They win over its defaults and over every activation.
    pub overrides: BTreeMap<String, Value>,
    pub passes_off: BTreeSet<StepId>,
    /// Draws the scene with no pipeline at all.
    pub pipelines_off: bool,
    /// Leaves `Velocity` empty, so that its readers fall back to the camera's motion everywhere.
    pub camera_only_vectors: bool,
    /// Replaces the scene's conditions.
    pub conditions: Option<Vec<Condition>>,
    pub captures: Vec<Capture>,
    /// Asks for [`Frame::feedback`].
    pub measure: bool,
    /// With `measure`, also asks for [`Measurements::non_finite`].
    pub scan: bool,
}

impl DrawSettings {
    pub fn conditions_in<'a>(&'a self, scene: &'a Scene) -> &'a [Condition] {
        self.conditions.as_ref().unwrap_or(&scene.view.conditions)
    }
}

/// A request for a buffer's content. It counts as a read, so the stage that fills the buffer runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Capture {
    pub buffer: BufferId,
    /// The step after which to take it, whether or not that step runs; the end of the frame if absent.
    pub after: Option<StepId>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DrawError {
    #[error("the view is {}x{}, but this device draws at most {limit} pixels on a side", size[0], size[1])]
    ViewTooLarge { size: [u32; 2], limit: u32 },
    #[error("the view is {}x{}, but the limit is {limit} pixels in all", size[0], size[1])]
    TooManyPixels { size: [u32; 2], limit: u64 },
}

/// A frame that was submitted. Its images and its feedback can be read once the draw has returned.
pub struct Frame {
    pub plan: Arc<Plan>,
    /// `SceneColor` at the end of the frame: display values, at the output size.
    pub picture: Image,
    /// One for each of [`DrawSettings::captures`]; `None` where the buffer does not exist at that moment.
    pub captures: Vec<Option<Image>>,
    /// `View`, as the passes saw it.
    pub view: ViewUniforms,
    /// Present if [`DrawSettings::measure`] was set. It may be dropped unread.
    pub feedback: Option<Feedback>,
}

/// Resolves when the GPU has finished the frame.
pub type Feedback = Pin<Box<dyn Future<Output = Result<Measurements, GpuError>>>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Measurements {
    /// The GPU time of each step that ran. Empty if the device has no timestamps.
    pub milliseconds: Vec<(StepId, f32)>,
    /// The steps in which a loop ran out of its budget and was cut short.
    pub out_of_budget: Vec<StepId>,
    /// The first write of a pass or of a material that holds a NaN, or else the first that holds an infinity.
    pub non_finite: Option<NonFinite>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NonFinite {
    pub step: StepId,
    pub buffer: BufferId,
    /// One of those that are near the middle.
    pub texel: [u32; 2],
    pub is_nan: bool,
}

/// A buffer's content on the GPU. It is valid until the view that it came from is drawn again.
#[derive(Clone, Debug)]
pub struct Image {
    pub(crate) texture: Rc<Texture>,
    pub(crate) stencil: bool,
}

impl Image {
    pub(crate) fn new(texture: Rc<Texture>, of: &BufferId) -> Self {
        Self { texture, stencil: *of == BufferId::BuiltIn(BuiltIn::CustomStencil) }
    }

    /// Bind it as an unfilterable `texture_2d<f32>`. Only the first `format().channels()` channels mean anything.
    pub fn view(&self) -> &wgpu::TextureView {
        &self.texture.view
    }

    pub fn size(&self) -> [u32; 2] {
        self.texture.kind.size
    }

    /// The declared format, which may be narrower than the texture's.
    pub fn format(&self) -> Format {
        self.texture.kind.format
    }
}

/// Running totals of a renderer. The difference between two readings is what the draws between them did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// Textures, buffers, samplers, bind groups, layouts, shader modules and pipelines made so far.
    pub objects_created: u64,
    /// How many of those still exist.
    pub objects_alive: u64,
    /// Render and compute pipelines made so far.
    pub pipelines_created: u64,
    /// Draws and dispatches recorded so far.
    pub draw_calls: u64,
}
