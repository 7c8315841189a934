//! Render features: what gives a mesh draw its matrices.
//!
//! The [`TransformFeature`] keeps world matrices in records, so that draws can merge. The [`MotionVectorFeature`]
//! remembers last frame's, and hands both to each draw of a shader whose [`PushRange`] has room for them.

mod motion_vectors;
mod push_range;
#[cfg(test)]
mod tests;
mod transform;

pub use motion_vectors::MotionVectorFeature;
pub use push_range::PushRange;
pub use transform::{Placement, TransformFeature, Transforms};
