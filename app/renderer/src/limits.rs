//! The renderer's own limits. The device's are in [`DeviceLimits`](crate::DeviceLimits).

/// The most memory for the declared buffers of all pipelines that run in one view, with their history and exports.
pub(crate) const MAX_BUFFER_BYTES: u64 = 2 << 30;

/// A view's built-in buffers take about 80 bytes a pixel.
pub(crate) const MAX_VIEW_PIXELS: u64 = 8192 * 4320;

/// One thread for each texel of the largest buffer that the language allows.
pub(crate) const MAX_DISPATCH_THREADS: u64 = 16_384 * 16_384;

/// Render and compute passes of one frame that get timestamps.
pub(crate) const MAX_TIMED_PASSES: u32 = 1024;
