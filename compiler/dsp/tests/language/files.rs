//! Files as people save them.

use passlab_dsp::{dump_ir, format};
use passlab_model::source::{LineIndex, apply_edits, decode};

use crate::{TOUR, bound, path};

fn variants(text: &str) -> Vec<String> {
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace("    ", "\t"),
        text.trim_end().to_owned(),
        format!("\u{FEFF}{text}"),
        decode(&utf16).text,
        text.replace(";\n", "; /* 中文，注释；😀 */\n"),
    ]
}

#[test]
fn every_way_to_save_a_file_gives_the_same_pipeline() {
    let text = format!("#if 1 // on\n{TOUR}#endif\n");
    for variant in variants(&text) {
        assert_eq!(dump_ir(&bound(&variant)), dump_ir(&bound(&text)));
    }
}

#[test]
fn every_way_to_save_a_file_gives_the_same_diagnostics_on_the_same_lines() {
    let lines = |text: &str| -> Vec<_> {
        let index = LineIndex::new(text);
        bound(text)
            .diagnostics
            .into_iter()
            .map(|each| (each.code, index.position(each.location.span.start).line))
            .collect()
    };
    for case in crate::codes::cases() {
        for variant in variants(&case.trigger) {
            assert_eq!(lines(&variant), lines(&case.trigger), "{variant}");
        }
    }
}

#[test]
fn fmt_keeps_the_line_terminator() {
    for terminator in ["\r\n", "\r"] {
        let saved = TOUR.replace('\n', terminator);
        assert_eq!(format(&path(), saved.trim_end()), Ok(saved));
    }
}

#[test]
fn punctuation_from_an_input_method_is_named_and_fixed() {
    let mut text = "#pragma pipeline（Order = 1，Views = Game）\nbuffer\u{3000}B ： R8；\npass P : fullscreen ｛ Material = “Data”; write B; }".to_owned();
    while let Some(first) = bound(&text).diagnostics.into_iter().find(|each| each.is_error()) {
        let fix = first.fix.unwrap_or_else(|| panic!("{text}: {}", first.message));
        let twin = &fix.edits[0].text;
        assert!(first.message.ends_with(&format!("use `{twin}`")) || twin == " " || twin == "\"", "{}", first.message);
        text = apply_edits(&text, &fix.edits);
    }
    assert!(text.is_ascii());
}
