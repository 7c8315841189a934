//! Render features give each mesh draw its matrices. The design follows Vixen's motion vector render feature.
//!
//! - [`TransformFeature`] gives each primitive a slot, and keeps world matrices in records that shaders index. It
//!   pushes nothing, so draws of one mesh and material merge.
//! - [`MotionVectorFeature`] keeps this frame's and last frame's matrices in two arrays, which swap once a frame. A
//!   slot that is new, or was reused for another primitive, takes its current matrix as its previous one.
//! - [`PushRange`] holds the bytes of one draw: the world matrix at offset 0, and last frame's at 64.
//!
//! Both matrices are pushed if the shader's range covers bytes 64 to 128, and nothing otherwise. Draws with pushed
//! matrices cannot merge, so the velocity pass makes one draw for each primitive, with all of its instances.
//!
//! `tests/gpu/velocity.rs` checks the vectors to 0.01 pixel against projections computed in the test. It also warps the
//! last frame into the current one for a rigid, a skinned and a swaying object, and checks that camera-only vectors
//! fail at that.

mod motion_vectors;
mod push_range;
#[cfg(test)]
mod tests;
mod transform;

pub use motion_vectors::MotionVectorFeature;
pub use push_range::PushRange;
pub use transform::{Placement, TransformFeature, Transforms};
