//! The page's limits. `docs/playground.md` lists them.

/// In the list and in the editor. More would only slow typing down.
pub const PROBLEMS_SHOWN: usize = 100;
/// Of all the files of one drop, before zips are unpacked.
pub const IMPORT_BYTES: usize = 256 << 20;
pub const IMPORT_FILES: usize = 50_000;
/// Chat programs cut longer links.
pub const SAFE_LINK_LENGTH: usize = 2_000;
