//! Renames an HLSL name. The result is an edit of its declaration, and of each use in every shader that sees it.
//!
//! A name is identified by the location of its declaration. Each shader that reads the declaring file is checked, the
//! new name is tested for clashes there, and the references to that declaration are collected. Renaming the
//! parameter in
//!
//! ```text
//! #define TWICE (a + a)
//! float F(float a) { { float a; } return TWICE * a; }
//! ```
//!
//! changes the parameter, the last `a`, and both in the macro, whose expansion refers to it. The inner `a` is another
//! declaration, and stays. A macro has no scope, so renaming one changes every word that is spelled like it.

use std::collections::BTreeSet;

use passlab_hlsl::syntax::{LexemeKind, lexemes, type_names};
use passlab_hlsl::{Definition, Visibility};
use passlab_model::editor::{FileEdits, SymbolKind};
use passlab_model::source::{FileKind, FilePath, Location, TextEdit};

use super::analysis::Analysis;
use super::references::{Target, entry_key, is_entry, spellings, target, uses};
use super::shaders;
use crate::editor::renaming::check_no_swizzle;
use crate::editor::{Editor, NOTHING_TO_RENAME};
use crate::shader::{Request, is_engine};

/// The error says why the name cannot be changed.
pub(in crate::editor) fn rename(
    editor: &Editor,
    path: &FilePath,
    offset: u32,
    new_name: &str,
) -> Result<Vec<FileEdits>, String> {
    let target = target(editor, path, offset).ok_or(NOTHING_TO_RENAME)?;
    check_spelling(new_name)?;
    if target.is_macro {
        check_no_swizzle(new_name)?;
    }
    let mut places = BTreeSet::new();
    for request in shaders_with(editor, path, offset, &target)? {
        let analysis = Analysis::new(request, editor.sources);
        check_free(&analysis, &target, new_name)?;
        places.extend(if target.is_macro {
            spellings(&analysis, &target.name)
        } else {
            spelled_uses(&analysis, &target)?
        });
        if !target.is_macro && is_entry(&analysis, &target) {
            places.insert(entry_key(editor.sources, &analysis.request.blame, &target.name)?);
        }
    }
    let places: Vec<Location> = places.into_iter().collect();
    let edit = |place: &Location| TextEdit { span: place.span, text: new_name.to_owned() };
    let file =
        |places: &[Location]| FileEdits { path: places[0].path.clone(), edits: places.iter().map(edit).collect() };
    Ok(places.chunk_by(|a, b| a.path == b.path).map(file).collect())
}

fn shaders_with(editor: &Editor, path: &FilePath, offset: u32, target: &Target) -> Result<Vec<Request>, String> {
    let (name, declared) = (&target.name, &target.declared);
    let own = shaders::at(editor, path, offset);
    match FileKind::of(&declared.path) {
        _ if is_engine(&declared.path) => Err(format!("`{name}` is not declared in this HLSL")),
        Some(FileKind::Material | FileKind::Header) => match own {
            Some(own) if own.blame.span.touches(declared.span.start) => Ok(vec![own]),
            _ => Err(format!("`{name}` is part of the function's signature: rename it there")),
        },
        _ => Ok(shaders::reading(editor, &declared.path).into_iter().chain(own).collect()),
    }
}

fn check_spelling(name: &str) -> Result<(), String> {
    if !matches!(lexemes(name)[..], [only] if only.kind == LexemeKind::Word && only.text == name && name.is_ascii()) {
        return Err(format!("`{name}` is not a name: use ASCII letters, digits and `_`"));
    }
    let is_taken = super::keywords().chain(passlab_hlsl::intrinsics().map(|row| row.name)).any(|word| word == name);
    let is_type = type_names::numeric(name).is_some() || super::types().any(|ty| ty == name);
    if is_taken || is_type { Err(format!("`{name}` is a word of HLSL")) } else { Ok(()) }
}

/// The new name must not hide another, nor be hidden by one.
fn check_free(analysis: &Analysis, target: &Target, name: &str) -> Result<(), String> {
    let definitions = &analysis.symbols.definitions;
    let own = definitions.iter().find(|found| found.location == target.declared);
    let overlap = |a: &Location, b: &Location| {
        let is_open = analysis.is_generated(a) || analysis.is_generated(b);
        is_open || (a.path == b.path && (a.span.touches(b.span.start) || b.span.touches(a.span.start)))
    };
    // Only a function inside a struct or a namespace sees its members without a qualifier.
    let has_functions =
        |inner: &Visibility| definitions.iter().any(|it| it.visibility == *inner && it.kind == SymbolKind::Function);
    let clashes = |other: &Definition| match (own.map(|own| &own.visibility), &other.visibility) {
        (None, _) => target.is_macro,
        (Some(Visibility::Local(a)), Visibility::Local(b)) => overlap(a, b),
        (Some(own @ Visibility::Member(_)), other @ Visibility::Member(_)) => own == other,
        (Some(inner @ Visibility::Member(_)), _) | (Some(_), inner @ Visibility::Member(_)) => has_functions(inner),
        _ => true,
    };
    let is_macro = analysis.parsed.map.macros().any(|found| analysis.parsed.names[found.symbol] == *name);
    let spells = |text: &str, word: &str| lexemes(text).iter().any(|token| token.text == word);
    // A macro replaces members and parameters too, and its own parameters capture what its body names.
    let is_captured = (target.is_macro && !spellings(analysis, name).is_empty())
        || analysis.macros().iter().any(|found| {
            let head = found.text.split_inclusive(')').next();
            is_function_like(found.text)
                && head.is_some_and(|head| {
                    spells(head, name) && !spells(head, &target.name) && spells(found.text, &target.name)
                })
        });
    let is_taken = is_captured
        || (is_macro && (own.is_some() || target.is_macro))
        || definitions.iter().any(|other| other.name == name && clashes(other));
    if is_taken && name != target.name { Err(format!("`{name}` is in use already")) } else { Ok(()) }
}

fn is_function_like(definition: &str) -> bool {
    definition.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_').starts_with('(')
}

fn spelled_uses(analysis: &Analysis, target: &Target) -> Result<Vec<Location>, String> {
    let places = uses(analysis, target);
    if places.iter().all(|place| analysis.text_at(place) == Some(&target.name) && !is_engine(&place.path)) {
        Ok(places)
    } else {
        Err(format!("a macro puts `{}` together, so it must be renamed by hand", target.name))
    }
}
