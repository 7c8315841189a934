use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use passlab_media::unzip;
use zip::write::SimpleFileOptions;

fn archive(names: &[&str]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        writer.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
        writer.write_all(b"text").unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn files_come_back_as_they_went_in() {
    let files =
        BTreeMap::from([("DShader/描边.dsp".to_owned(), b"pass".repeat(99)), ("Empty.ush".to_owned(), Vec::new())]);
    assert_eq!(unzip(&passlab_media::zip(&files).unwrap()).unwrap(), files);
}

#[test]
fn archives_from_other_systems_give_plain_paths() {
    let files = unzip(&archive(&["./A.dsp", r"Lib\B.ush", "Lib/", "__MACOSX/._A.dsp"])).unwrap();
    assert_eq!(files.keys().collect::<Vec<_>>(), ["A.dsp", "Lib/B.ush"]);
}

#[test]
fn a_path_that_leaves_the_project_is_refused_both_ways() {
    for name in ["../A.dsp", "Lib/../../A.dsp", r"..\A.dsp", "/A.dsp", "C:/A.dsp"] {
        let message = unzip(&archive(&["Fine.dsp", name])).unwrap_err().to_string();
        assert!(message.contains("not a path inside the project"), "{name}: {message}");
        assert!(passlab_media::zip(&BTreeMap::from([(name.to_owned(), Vec::new())])).is_err());
    }
}

#[test]
fn each_broken_archive_is_named() {
    let whole = archive(&["A.dsp"]);
    let directory = whole.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    let changed = |offset: usize, byte: u8| [&whole[..offset], &[byte], &whole[offset + 1..]].concat();
    let files = [
        (whole[..40].to_vec(), "cannot be read"),
        (changed(directory + 16, !whole[directory + 16]), "\"A.dsp\" is damaged"),
        (changed(directory + 27, 0x7F), "unpacks to over 256 MB"),
        (archive(&["A.dsp", "./A.dsp"]), "twice"),
    ];
    for (bytes, cause) in files {
        let message = unzip(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
