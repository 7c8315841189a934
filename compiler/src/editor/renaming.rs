//! What the renames of all languages share.

use std::collections::BTreeMap;

use passlab_hlsl::codes::{HIDES_ENGINE_NAME, UNREACHED};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::editor::FileEdits;
use passlab_model::source::{LineIndex, Sources, apply_edits};

use super::Editor;
use super::overlay::Overlay;
use crate::shader::pass::is_taken;
use crate::{Compiler, Options, SceneChoice};

/// The new name of `Mask`, when the user renames `MaskSize` to `typed`. `suffix` is `Size`.
pub(super) fn without_suffix<'a>(typed: &'a str, suffix: &str) -> &'a str {
    typed.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(typed)
}

/// Refuses a name that HLSL or the engine already uses.
pub(super) fn check_unreserved(name: &str) -> Result<(), String> {
    if is_taken(name) { Err(format!("`{name}` is a name of HLSL or of the engine")) } else { Ok(()) }
}

/// Refuses to name a macro like a swizzle, because it would replace every such swizzle. A binding is a macro too.
pub(super) fn check_no_swizzle(name: &str) -> Result<(), String> {
    let picks_from = |letters: &str| name.len() <= 4 && name.chars().all(|letter| letters.contains(letter));
    let is_element = |part: &str| {
        let digits = part.strip_prefix('m').unwrap_or(part);
        digits.len() == 2 && digits.bytes().all(|digit| (b'0'..=b'4').contains(&digit))
    };
    if picks_from("xyzw")
        || picks_from("rgba")
        || name.strip_prefix('_').is_some_and(|it| it.split('_').all(is_element))
    {
        return Err(format!(
            "`{name}` is a swizzle, and a binding or a macro of that name would replace every `.{name}`"
        ));
    }
    Ok(())
}

/// Refuses edits after which some file has more errors of a code than it has now.
pub(super) fn check_no_new_errors(editor: &Editor, files: &[FileEdits]) -> Result<(), String> {
    let sources = editor.sources;
    let edited =
        |file: &FileEdits| Some((file.path.clone(), apply_edits(&sources.read(&file.path)?, &file.edits).into()));
    let renamed = Overlay { base: sources, changed: files.iter().filter_map(edited).collect() };
    let (mut compiler, options) = (Compiler::new(), Options { scene: SceneChoice::NotDrawn, ..Options::default() });
    let mut errors = |sources: &dyn Sources| {
        let mut diagnostics = compiler.check_trial(sources, &options, editor.materials);
        diagnostics.retain(counts_as_error);
        diagnostics
    };
    let after = errors(&renamed);
    if after.is_empty() {
        return Ok(());
    }
    let before = errors(sources);
    let mut surplus = BTreeMap::new();
    for (errors, sign) in [(&after, 1), (&before, -1)] {
        errors.iter().for_each(|error| *surplus.entry((&error.location.path, error.code)).or_insert(0) += sign);
    }
    let added = after.iter().filter(|error| surplus[&(&error.location.path, error.code)] > 0);
    let Some(error) = added.min_by_key(|error| before.iter().any(|old| old.message == error.message)) else {
        return Ok(());
    };
    let path = &error.location.path;
    let line = LineIndex::new(&renamed.read(path).unwrap_or_default()).position(error.location.span.start).line;
    Err(format!("that would break line {line} of {path}: {}", error.message))
}

/// Some warnings count too, because they are errors in Unreal or become errors once the code is called.
fn counts_as_error(diagnostic: &Diagnostic) -> bool {
    diagnostic.is_error() || [UNREACHED, HIDES_ENGINE_NAME].iter().any(|it| it.code == diagnostic.code)
}
