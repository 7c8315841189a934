//! Limits on a file's contents. A few bytes can claim gigabytes, so each is checked before memory is allocated.

/// The largest side that every WebGPU device accepts.
pub(crate) const IMAGE_SIDE: u32 = 8192;
/// The total for all the images of a model.
pub(crate) const MODEL_PIXELS: usize = 7 * 4096 * 4096;
/// How many of those pixels keep 16 bits a channel. They take twice the memory.
pub(crate) const MODEL_16_BIT_PIXELS: usize = 2 * 4096 * 4096;
/// The total for a model's file and the files that it names.
pub(crate) const MODEL_BYTES: usize = 256 << 20;
pub(crate) const MODEL_JSON_BYTES: usize = 128 << 20;
/// Three bytes of JSON can become hundreds in memory, so these are counted before it is parsed.
pub(crate) const MODEL_JSON_OBJECTS: usize = 500_000;
pub(crate) const MODEL_JSON_VALUES: usize = 4_000_000;
/// The total for a model's accessors, skins and animations.
pub(crate) const MODEL_NUMBERS: usize = 32_000_000;
pub(crate) const MODEL_VERTICES: usize = 2_000_000;
pub(crate) const MODEL_TRIANGLES: usize = 4_000_000;
pub(crate) const MODEL_PARTS: usize = 50_000;
/// For one mesh.
pub(crate) const MORPH_TARGETS: usize = 1024;
/// Pairs of a vertex and a morph target that changes it. They fit in the storage buffer that every device has.
pub(crate) const MODEL_MORPH_DELTAS: usize = 3_000_000;
/// Pairs of a vertex and any morph target of its mesh, each of which takes time to read.
pub(crate) const MODEL_MORPH_PAIRS: usize = 32_000_000;
/// More warnings than these are only counted.
pub(crate) const MODEL_WARNINGS: usize = 20;

pub(crate) const ZIP_FILES: usize = 60_000;
/// The total size of an archive's files once they are unpacked.
pub(crate) const ZIP_BYTES: u64 = 256 << 20;
