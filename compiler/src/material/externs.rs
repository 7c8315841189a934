//! `extern` functions. Each stands for a function asset, whose source the project may have.

use std::borrow::Cow;
use std::sync::Arc;

use passlab_dsp::syntax::{Doc, Function, SourceFile};
use passlab_model::source::FilePath;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::public_name;
use super::unit::Unit;
use super::{Library, package};

/// The source of one function asset.
pub(crate) struct Linked {
    pub asset: Asset,
    /// The `.dss` that exports the function comes last, after its headers.
    pub files: Vec<Arc<SourceFile>>,
}

/// A package path, such as `/game/fn/mf_twice`. It is in lower case, because Unreal ignores case there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Asset(String);

impl Asset {
    /// Takes `/Game/Fn/X`, `/Game/Fn/X.X` or `Class'/Game/Fn/X.X'`.
    fn parse(written: &str) -> Option<Self> {
        let path = &written[written.find('/')?..];
        Some(Self(path.split(['.', '\'', '"', ')']).next()?.trim().to_lowercase()))
    }

    pub fn of_extern(doc: &Doc) -> Option<Self> {
        Self::parse(&doc.tag("asset")?.value)
    }

    /// The asset that Unreal builds from an `export` function of this file.
    pub fn of_export(file: &FilePath, doc: &Doc, function: &Function) -> Option<Self> {
        match public_name(doc, &function.name) {
            path if path.starts_with('/') => Self::parse(path),
            name => Some(Self(package(file, name).to_lowercase())),
        }
    }

    pub fn path(&self) -> &str {
        &self.0
    }
}

/// Adds the sources of the function assets that the unit calls, and of those that these call.
pub(super) fn link(unit: &mut Unit, library: &Library) {
    let (mut pending, mut seen) = (called_assets(&unit.files), FxHashSet::default());
    while let Some(asset) = pending.pop() {
        if !seen.insert(asset.clone()) {
            continue;
        }
        let Some(source) = library.source_of(&asset) else { continue };
        let Unit { files, mut errors, .. } = Unit::load(source, library);
        pending.extend(called_assets(&files));
        unit.errors.append(&mut errors);
        unit.linked.push(Linked { asset, files });
    }
}

/// A header may declare hundreds of assets, so only those are loaded whose name stands before a `(` somewhere else.
fn called_assets(files: &[Arc<SourceFile>]) -> Vec<Asset> {
    let externs = || files.iter().flat_map(|file| file.externs());
    let mut calls = FxHashMap::<&str, isize>::default();
    externs().for_each(|(_, function)| *calls.entry(&function.name.text).or_default() -= 1);
    if calls.is_empty() {
        return Vec::new();
    }
    for file in files {
        for open in (1..file.tokens.len()).filter(|index| file.slice(file.tokens[*index].span) == "(") {
            if let Some(count) = calls.get_mut(&*name_before(file, open)) {
                *count += 1;
            }
        }
    }
    let called = externs().filter(|(_, function)| calls[function.name.text.as_str()] > 0);
    called.filter_map(|(doc, _)| Asset::of_extern(doc)).collect()
}

/// The name that ends before this token. That of `A::B` is `A_B`.
fn name_before(file: &SourceFile, token: usize) -> Cow<'_, str> {
    let text = |index: usize| file.slice(file.tokens[index].span);
    let mut first = token - 1;
    while first >= 3 && text(first - 1) == ":" && text(first - 2) == ":" {
        first -= 3;
    }
    match token - first {
        1 => text(first).into(),
        _ => (first..token).step_by(3).map(text).collect::<Vec<_>>().join("_").into(),
    }
}
