//! Projects as zip archives.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use passlab_model::source::is_project_path;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::{Error, Result, ensure, error, limits};

const UNPACK: &str = "unpack it, and drop the folder instead";
const FETCH_AGAIN: &str = "download it or make it again";

/// The files by path, with forward slashes. An archive with a path that would leave its folder is refused whole.
pub fn unzip(bytes: &[u8]) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| unopened(bytes, &cause))?;
    ensure!(archive.len() <= limits::ZIP_FILES, "the zip archive has over {} files", limits::ZIP_FILES);
    let too_large = error!("the zip archive unpacks to over {} MB", limits::ZIP_BYTES >> 20);
    if archive.decompressed_size().is_some_and(|size| size > limits::ZIP_BYTES.into()) {
        return Err(too_large);
    }
    let mut room = limits::ZIP_BYTES;
    let mut files = BTreeMap::new();
    for index in 0..archive.len() {
        let listed = archive.by_index_data(index).map_err(|cause| unopened(bytes, &cause))?;
        let Some(path) = file_path(listed.name_raw())? else { continue };
        ensure!(!listed.is_symlink(), "{path:?} is a link, not a file");
        ensure!(
            !listed.encrypted(),
            "the zip archive is encrypted: unpack it with its password, and drop the folder instead"
        );
        ensure!(
            matches!(listed.compression(), CompressionMethod::Stored | CompressionMethod::Deflated),
            "{path:?} is compressed by a method other than Deflate: {UNPACK}"
        );
        let damaged = |how: &str| error!("{path:?} is damaged in the zip archive, as {how}: {FETCH_AGAIN}");
        let entry = archive.by_index(index).map_err(|_| damaged("its header does not match the list of files"))?;
        // The sizes that an archive states may be false.
        let mut content = Vec::new();
        let read = entry.take(room + 1).read_to_end(&mut content);
        read.map_err(|_| damaged("it does not unpack to what its checksum says"))?;
        room = room.checked_sub(content.len() as u64).ok_or_else(|| too_large.clone())?;
        ensure!(files.insert(path.clone(), content).is_none(), "the zip archive has {path:?} twice");
    }
    ensure!(!files.is_empty(), "the zip archive has no files in it: zip the project's folder again");
    Ok(files)
}

/// Says why the list of files, which is at the end of an archive, could not be read.
fn unopened(bytes: &[u8], cause: &ZipError) -> Error {
    const END_RECORD: &[u8] = b"PK\x05\x06";
    const END_RECORD_BYTES: usize = 22;
    let has_end = || bytes.windows(END_RECORD_BYTES).rev().any(|record| record.starts_with(END_RECORD));
    match cause {
        _ if bytes.is_empty() => error!("the zip archive is empty (0 bytes): {FETCH_AGAIN}"),
        ZipError::UnsupportedArchive(_) => {
            error!("the zip archive is in several parts, or of an unusual kind: {UNPACK}")
        }
        _ if !bytes.starts_with(b"PK") => {
            error!("the file is not a zip archive: if it is another kind of archive, {UNPACK}")
        }
        _ if !has_end() => error!("the zip archive is cut short: {FETCH_AGAIN}"),
        _ => error!("the zip archive's list of files is damaged: {FETCH_AGAIN}"),
    }
}

/// The path of an entry, or `None` for a folder or for macOS's metadata. If the entry has a Unicode path field, `name`
/// is already that. The flag for UTF-8 is not asked for, since macOS leaves it out.
fn file_path(name: &[u8]) -> Result<Option<String>> {
    let shown = String::from_utf8_lossy(name).replace('\\', "/");
    let path = shown.trim_start_matches("./");
    if shown.ends_with('/') || path.starts_with("__MACOSX/") {
        return Ok(None);
    }
    ensure!(
        str::from_utf8(name).is_ok(),
        "the zip archive's names, such as {path:?}, are in a legacy code page and not in UTF-8: {UNPACK}"
    );
    check_path(path)?;
    Ok(Some(path.to_owned()))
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
