//! Runs compiled pipelines on a scene with wgpu.
//!
//! A [`Renderer`] holds a project and the GPU objects made from it. A [`View`] holds what lasts from one frame to the
//! next. Each [`Renderer::draw`] runs a [`Plan`](plan::Plan), which is worked out again only when something that it
//! depends on has changed. A draw changes nothing that a later draw of the same frame reads: only [`View::advance`] does.

mod camera;
mod conditions;
mod device;
pub mod difference;
mod draw_list;
mod effects;
mod execute;
pub mod features;
mod frame;
mod gpu;
pub mod inspect;
mod lender;
mod lighting;
mod limits;
mod material_instance;
pub mod plan;
mod prepared;
mod renderer;
pub mod trace;
pub mod verify;
mod view;
pub mod world;

pub use device::{DeviceLimits, Gpu, GpuError};
pub use frame::{Capture, Counters, DrawError, DrawSettings, Feedback, Frame, Image, Measurements, NonFinite};
pub use lender::Lender;
pub use material_instance::WEIGHT_PARAMETER;
pub use renderer::Renderer;
pub use view::{Checkpoint, SETTLING_FRAMES, View};
