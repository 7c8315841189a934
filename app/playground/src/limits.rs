//! The page's limits. `docs/playground.md` lists them.

/// In the list and in the editor. More would only slow typing down.
pub const PROBLEMS_SHOWN: usize = 200;
