//! Fix all: applies a file's quick fixes and compiles again, until none is left.

use std::collections::BTreeMap;
use std::sync::Arc;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::order::Order;
use passlab_model::source::{FileKind, FilePath, MAX_TEXT_BYTES, Span, TextEdit, apply_edits};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::Editor;
use super::overlay::Overlay;
use crate::{Compiler, Options, SceneChoice};

/// One compile reports a limited number of errors, and one fix may uncover the next.
const ROUNDS: usize = 64;

impl Editor<'_> {
    /// The edits of the file's present text that apply every quick fix, including those that other fixes uncover.
    pub fn fix_all(&self, path: &str) -> Vec<TextEdit> {
        let (Some(original), path) = (self.sources.read(path), FilePath::from(path)) else { return Vec::new() };
        let (mut compiler, options) = (Compiler::new(), options_for(&path));
        let (mut text, mut kept) = (original.clone(), vec![Unchanged { old: 0, new: 0, length: original.len() }]);
        let mut seen = FxHashSet::from_iter([xxh3_64(text.as_bytes())]);
        for _ in 0..ROUNDS {
            let project = Overlay { base: self.sources, changed: [(path.clone(), text.clone())].into() };
            let diagnostics = compiler.check_trial(&project, &options, self.materials);
            let edits = compatible_edits(diagnostics.iter().filter(|found| found.location.path == path));
            let fixed: Arc<str> = apply_edits(&text, &edits).into();
            if fixed.len() > MAX_TEXT_BYTES || !seen.insert(xxh3_64(fixed.as_bytes())) {
                break;
            }
            (text, kept) = (fixed, still_unchanged(&kept, &edits));
        }
        edits_around(&kept, &original, &text)
    }
}

fn options_for(path: &FilePath) -> Options {
    let kind = FileKind::of(path);
    // An included file is only checked as a part of the files that include it.
    let is_included = matches!(kind, None | Some(FileKind::Hlsl | FileKind::Header));
    Options { only: (!is_included).then(|| vec![path.clone()]), scene: SceneChoice::NotDrawn, ..Options::default() }
}

/// Takes each fix whole, or leaves it to the next round if it collides with one that is taken. An edit that several
/// fixes share is made once. The result is sorted.
fn compatible_edits<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Vec<TextEdit> {
    let mut fixes: Vec<_> = diagnostics.filter_map(|diagnostic| diagnostic.fix.as_ref()).collect();
    // A fix of many places may rely on text that a smaller one would change.
    fixes.order_by_key(|fix| std::cmp::Reverse(fix.edits.len()));
    let mut taken: BTreeMap<u32, &TextEdit> = BTreeMap::new();
    for fix in fixes {
        let fits = |edit: &TextEdit| {
            let start = edit.span.start;
            let mut neighbours = taken.range(..start).next_back().into_iter().chain(taken.range(start..).next());
            neighbours.all(|(_, other)| *other == edit || !other.span.collides(edit.span))
        };
        if fix.edits.iter().all(fits) {
            taken.extend(fix.edits.iter().map(|edit| (edit.span.start, edit)));
        }
    }
    taken.into_values().cloned().collect()
}

/// A range that no edit has touched. `old` is its start in the original text, and `new` its start in the latest.
#[derive(Clone, Copy)]
struct Unchanged {
    old: usize,
    new: usize,
    length: usize,
}

/// What is left of `kept` after `edits` of the latest text. Both are sorted.
fn still_unchanged(kept: &[Unchanged], edits: &[TextEdit]) -> Vec<Unchanged> {
    let (mut left, mut edits) = (Vec::new(), edits.iter().peekable());
    // Where the last edit ends, before and after it is made.
    let (mut before, mut after) = (0, 0);
    for run in kept {
        let end = run.new + run.length;
        loop {
            let edit = edits.next_if(|edit| (edit.span.start as usize) < end);
            let (from, to) = (run.new.max(before), edit.map_or(end, |edit| edit.span.start as usize));
            if from < to {
                left.push(Unchanged { old: run.old + from - run.new, new: after + from - before, length: to - from });
            }
            let Some(edit) = edit else { break };
            (before, after) = (edit.span.end as usize, after + to - before + edit.text.len());
        }
    }
    left
}

fn edits_around(kept: &[Unchanged], old: &str, new: &str) -> Vec<TextEdit> {
    let (mut edits, mut from_old, mut from_new) = (Vec::new(), 0, 0);
    for run in kept.iter().chain([&Unchanged { old: old.len(), new: new.len(), length: 0 }]) {
        if old[from_old..run.old] != new[from_new..run.new] {
            edits.push(TextEdit { span: Span::new(from_old, run.old), text: new[from_new..run.new].to_owned() });
        }
        (from_old, from_new) = (run.old + run.length, run.new + run.length);
    }
    edits
}
