//! The page's limits. `docs/playground.md` lists them.

/// In the list and in the editor. More would only slow typing down.
pub const PROBLEMS_SHOWN: usize = 100;
/// Of all the files of one drop or one folder, before zips are unpacked.
pub const IMPORT_BYTES: usize = 256 << 20;
pub const IMPORT_FILES: usize = 50_000;
/// Chat programs cut longer links.
pub const SAFE_LINK_LENGTH: usize = 2_000;

pub fn check_import(files: usize, bytes: f64) -> Result<(), String> {
    if files > IMPORT_FILES {
        Err(format!("there are more than {IMPORT_FILES} files"))
    } else if bytes > IMPORT_BYTES as f64 {
        Err(format!("the files come to more than {} MB", IMPORT_BYTES >> 20))
    } else {
        Ok(())
    }
}
