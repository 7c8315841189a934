//! Runs compiled pipelines on a scene with wgpu.
//!
//! A [`Renderer`] holds a project and the GPU objects made from it. A [`View`] holds what lasts from one frame to the
//! next. Each [`Renderer::draw`] works out a [`Plan`](plan::Plan) and runs it. It changes nothing that a later draw of
//! the same frame reads: only [`View::advance`] does.

mod device;
mod effects;
mod frame;
pub mod inspect;
pub mod plan;
mod renderer;
mod view;
pub mod world;

pub use device::{DeviceLimits, Gpu, GpuError};
pub use frame::{Capture, Counters, DrawError, DrawSettings, Feedback, Frame, Image, Measurements};
pub use renderer::Renderer;
pub use view::View;
