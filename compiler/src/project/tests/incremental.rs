//! The caches change no result: after any edit, a compile gives what one with empty caches gives.

use super::random_edits::RandomEdits;
use crate::project::build::Caches;
use crate::{Compiler, Options};

fn compare_after_each_edit(seed: u64, options: &Options) {
    // `PROPTEST_CASES` asks for a longer run.
    let steps = std::env::var("PROPTEST_CASES").map_or(80, |cases| cases.parse().unwrap());
    let mut project = RandomEdits::new(seed);
    // The second compiler remembers the last good versions too, but nothing else.
    let (mut incremental, mut uncached) = (Compiler::new(), Compiler::new());
    let (mut edits, mut broken) = (Vec::new(), 0);
    for _ in 0..steps {
        uncached.caches = Caches::default();
        let expected = uncached.compile(&project.files, options);
        let actual = incremental.compile(&project.files, options);
        assert_eq!(actual.diagnostics, expected.diagnostics, "after {edits:#?}");
        assert!(actual == expected, "the programs differ after {edits:#?}");
        broken += usize::from(expected.diagnostics.iter().any(|found| found.is_error()));
        edits.push(project.edit());
    }
    assert!((steps / 5..steps * 4 / 5).contains(&broken), "{broken} of {steps} projects had errors");
}

#[test]
fn random_edits_give_what_a_fresh_compile_gives() {
    compare_after_each_edit(1, &Options::default());
}

#[test]
fn random_edits_do_so_while_last_good_versions_stand_in() {
    compare_after_each_edit(2, &Options { keep_last_good: true, ..Options::default() });
}
