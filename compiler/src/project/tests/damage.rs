//! The examples, cut short and mutated as typing leaves them, get diagnostics and never a panic.

use std::cell::RefCell;
use std::path::Path;

use passlab_model::source::{FileKind, Files, Sources};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::{Compiler, Options, SceneChoice};

const INSERTIONS: &[&str] = &[
    "{",
    "}",
    "(",
    ")",
    "[",
    "]",
    "<",
    ">",
    ";",
    ",",
    ".",
    ":",
    "::",
    "=",
    "?",
    "\"",
    "'",
    "\\",
    "/*",
    "//",
    "\r",
    "#",
    "\n#if 0\n",
    "\n#endif\n",
    "\n#define A(x) x##",
    "\n#include \"",
    "中😀",
    "；",
    "“",
    "0x",
    "1e",
    "float",
    "struct ",
    "template<",
    "return ",
    "hlsl {",
    "pass ",
    "UE.",
    "View.",
    "static const ",
    "switch (",
    "else ",
    "-",
    "++",
];

fn examples() -> Vec<Files> {
    let entries = |folder: &Path| {
        let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths
    };
    let source = |path: &std::path::PathBuf| {
        let name = path.file_name()?.to_str()?;
        FileKind::of(name).and(Some((name.into(), std::fs::read_to_string(path).ok()?.into())))
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../www/examples");
    let folders = entries(&root).into_iter().filter(|path| path.is_dir());
    folders.map(|folder| entries(&folder).iter().filter_map(source).collect()).collect()
}

/// Replaces `removed` bytes of one file with `inserted`, then asks for all that the page would.
fn damage(compiler: &mut Compiler, mut files: Files, file: Index, at: Index, removed: usize, inserted: &str) {
    let path = file.get(&files.paths()).clone();
    let text = files[&path].clone();
    let start = text.floor_char_boundary(at.index(text.len() + 1));
    let end = text.floor_char_boundary(start.saturating_add(removed));
    files.insert(path.clone(), format!("{}{inserted}{}", &text[..start], &text[end..]).into());

    let cursor = (start + inserted.len()) as u32;
    let watch = Some(passlab_model::source::Span { start: cursor, end: cursor }.in_file(&path));
    let options = Options { scene: SceneChoice::NotDrawn, keep_last_good: true, watch, ..Options::default() };
    for found in compiler.compile(&files, &options).diagnostics {
        let places = found.labels.iter().map(|label| &label.location).chain([&found.location]);
        let mut places = places.filter_map(|place| Some((files.get(&place.path)?, place.span.range())));
        assert!(files.contains_key(&found.location.path), "{found:?}");
        assert!(places.all(|(text, range)| text.get(range).is_some()), "{found:?}");
    }
    let editor = compiler.editor(&files);
    editor.complete(&path, cursor);
    editor.hover(&path, cursor);
    editor.signature_help(&path, cursor);
    editor.definition(&path, cursor);
    _ = editor.rename(&path, cursor, "Renamed");
}

#[test]
fn damaged_examples_get_diagnostics_in_their_own_text() {
    let examples = examples();
    assert!(examples.len() > 5);
    let compiler = RefCell::new(Compiler::new());
    let removed = prop_oneof![Just(0), 1..40usize, Just(usize::MAX)];
    let inserted = prop_oneof![Just(""), select(INSERTIONS)];
    let edits = (any::<[Index; 3]>(), removed, inserted);
    // `PROPTEST_CASES` asks for a longer run.
    let cases = std::env::var("PROPTEST_CASES").map_or(120, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&edits, |([example, file, at], removed, inserted)| {
        damage(&mut compiler.borrow_mut(), example.get(&examples).clone(), file, at, removed, inserted);
        Ok(())
    });
    outcome.unwrap();
}
