//! What a scene file may ask for.

pub(super) const FILE_BYTES: usize = passlab_model::source::MAX_TEXT_BYTES;
pub(super) const TOKENS: usize = 3_000_000;
pub(super) const TABLES: usize = 150_000;
pub(super) const VALUES: usize = 600_000;
pub(super) const NESTING: usize = 32;
/// The errors that are reported for one file, and as many warnings.
pub(super) const DIAGNOSTICS: usize = 1000;
pub(super) const OBJECTS: usize = 50_000;
pub(super) const INSTANCES_PER_OBJECT: u32 = 100_000;
pub(super) const LOOP_BUDGET: u32 = 1 << 24;
/// The largest magnitude of any number, chosen so that a product of a few stays finite.
pub(super) const MAGNITUDE: f64 = 1e9;
/// The shortest period, in seconds.
pub(super) const PERIOD: f64 = 1e-3;
