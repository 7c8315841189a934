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

fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| if crc & 1 == 1 { crc >> 1 ^ 0xEDB8_8320 } else { crc >> 1 };
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}

/// One empty file, without the flag for UTF-8. `unicode` goes into a Unicode path field.
fn named(name: &[u8], unicode: Option<&str>) -> Vec<u8> {
    let short = |length: usize| (length as u16).to_le_bytes();
    let field =
        |path: &str| [b"up", &short(5 + path.len())[..], &[1], &crc32(name).to_le_bytes(), path.as_bytes()].concat();
    let extra = unicode.map(field).unwrap_or_default();
    let common = [&[10, 0][..], &[0; 20], &short(name.len()), &short(extra.len())].concat();
    let local = [b"PK\x03\x04", &common[..], name, &extra].concat();
    let central = [b"PK\x01\x02\x14\0", &common[..], &[0; 14], name, &extra].concat();
    let end = [b"PK\x05\x06\0\0\0\0\x01\0\x01\0", &short(central.len())[..], &[0; 2], &short(local.len()), &[0; 4]];
    [local, central, end.concat()].concat()
}

#[test]
fn names_are_read_as_utf8_without_the_flag_and_from_the_unicode_path_field() {
    let cases: [(&[u8], _, _); 4] = [
        (b"\x95\x5C.dsp", Some("表.dsp"), "表.dsp"),
        ("描边.dsp".as_bytes(), None, "描边.dsp"),
        (b"\xC3\xE8\xB1\xDF.dsp", Some("描边.dsp"), "描边.dsp"),
        (b"Fx/Caf\x82.dsp", Some("Fx/Café.dsp"), "Fx/Café.dsp"),
    ];
    for (name, unicode, expected) in cases {
        assert_eq!(unzip(&named(name, unicode)).unwrap().keys().collect::<Vec<_>>(), [expected]);
    }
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
        (Vec::new(), "is empty (0 bytes)"),
        (archive(&[]), "has no files"),
        (archive(&["Lib/", "__MACOSX/._Lib"]), "has no files"),
        (b"Rar!\x1A\x07 and the rest of another archive".to_vec(), "not a zip archive"),
        (whole[..40].to_vec(), "cut short"),
        (whole[..whole.len() - 5].to_vec(), "cut short"),
        (changed(directory + 2, 9), "list of files is damaged"),
        (changed(directory + 8, 1), "encrypted"),
        (changed(directory + 10, 14), "other than Deflate"),
        (changed(whole.windows(5).position(|bytes| bytes == b"A.dsp").unwrap() + 6, 0xFF), "checksum"),
        (named(b"\xC3\xE8\xB1\xDF.dsp", None), ".dsp\", are in a legacy code page"),
        (changed(directory + 16, !whole[directory + 16]), "\"A.dsp\" is damaged"),
        (changed(directory + 27, 0x7F), "unpacks to over 256 MB"),
        (archive(&["A.dsp", "./A.dsp"]), "twice"),
    ];
    for (bytes, cause) in files {
        let message = unzip(&bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
        assert!(!message.starts_with(char::is_uppercase) && !message.ends_with('.'), "{message}");
    }
}
