//! Projects as zip archives.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use passlab_model::source::is_project_path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::{Result, ensure, error, limits};

/// The files by path, with forward slashes. An archive with a path that would leave its folder is refused whole.
pub fn unzip(bytes: &[u8]) -> Result<BTreeMap<String, Vec<u8>>> {
    let damaged = |cause| error!("the zip archive cannot be read: {cause}");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    ensure!(archive.len() <= limits::ZIP_FILES, "the zip archive has over {} files", limits::ZIP_FILES);
    let too_large = error!("the zip archive unpacks to over {} MB", limits::ZIP_BYTES >> 20);
    if archive.decompressed_size().is_some_and(|size| size > limits::ZIP_BYTES.into()) {
        return Err(too_large);
    }
    let mut room = limits::ZIP_BYTES;
    let mut files = BTreeMap::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        let name = entry.name().map_err(damaged)?.replace('\\', "/");
        let path = name.trim_start_matches("./");
        if name.ends_with('/') || path.starts_with("__MACOSX/") {
            continue;
        }
        check_path(path)?;
        ensure!(!entry.is_symlink(), "{path:?} is a link, not a file");
        // The sizes that an archive states may be false.
        let mut content = Vec::new();
        entry.take(room + 1).read_to_end(&mut content).map_err(|cause| error!("{path:?} is damaged: {cause}"))?;
        room = room.checked_sub(content.len() as u64).ok_or_else(|| too_large.clone())?;
        ensure!(files.insert(path.to_owned(), content).is_none(), "the zip archive has {path:?} twice");
    }
    Ok(files)
}

/// The same files always give the same bytes.
pub fn zip(files: &BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>> {
    let failed = |cause| error!("the zip archive could not be written: {cause}");
    let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated);
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        check_path(path)?;
        writer.start_file(path, options).and_then(|()| Ok(writer.write_all(content)?)).map_err(failed)?;
    }
    Ok(writer.finish().map_err(failed)?.into_inner())
}

fn check_path(path: &str) -> Result<()> {
    ensure!(is_project_path(path), "{path:?} is not a path inside the project");
    Ok(())
}
