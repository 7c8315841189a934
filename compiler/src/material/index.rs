//! Finds materials by name. The index lasts from one compile to the next, and looks again only at edited files.

use std::sync::Arc;

use passlab_dsp::syntax::{DeclarationKind, Linkage, SourceFile};
use passlab_model::order::Order;
use passlab_model::source::{FileKind, Location, Span, stem};

use super::externs::Asset;
use super::instance;
use super::scope::{asset_name, material_name};
use crate::reads::is_same_text;

/// It holds for one list of files, and must be replaced when that list changes.
#[derive(Default)]
pub(super) struct NameIndex {
    /// The text that each file had when it was indexed.
    texts: Vec<Option<Arc<str>>>,
    /// They are sorted by name, then by rank, then by file.
    entries: Vec<Entry>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// A material's name, or the path of a function asset.
    name: Box<str>,
    rank: Rank,
    file: usize,
    location: Location,
}

/// When a name has several declarations, only those of the lowest rank count.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Project,
    /// A file whose entry does not parse may have been meant to declare the name. The names of a 1.x file, and
    /// of a package's example, give way likewise.
    Guessed,
    BuiltIn,
}

/// Parses the file with this index and text, and returns it with the lowest rank that its names can have.
pub(super) type Parse<'a> = &'a dyn Fn(usize, &str) -> (Arc<SourceFile>, Rank);

impl NameIndex {
    /// `texts` has the present text of each file, or `None` if it cannot be read.
    pub fn update(&mut self, texts: Vec<Option<Arc<str>>>, parse: Parse<'_>) {
        let old = std::mem::replace(&mut self.texts, texts);
        let is_unchanged = |file: usize| match (old.get(file), &self.texts[file]) {
            (Some(Some(old)), Some(new)) => is_same_text(old, new),
            (old, new) => old == Some(new),
        };
        let changed: Vec<usize> = (0..self.texts.len()).filter(|file| !is_unchanged(*file)).collect();
        if changed.is_empty() {
            return;
        }
        self.entries.retain(|entry| changed.binary_search(&entry.file).is_err());
        for file in changed {
            let Some(text) = &self.texts[file] else { continue };
            let (parsed, lowest) = parse(file, text);
            for (name, rank, location) in names_in(&parsed) {
                self.entries.push(Entry { name: name.into(), rank: rank.max(lowest), file, location });
            }
            for (asset, location) in function_assets_in(&parsed) {
                self.entries.push(Entry { name: asset.path().into(), rank: lowest, file, location });
            }
        }
        // This sort takes linear time when all but a few entries are in order.
        self.entries.order();
    }

    /// Returns the declarations of the name that count, one for each file.
    pub fn find(&self, name: &str) -> Vec<Location> {
        let rest = &self.entries[self.entries.partition_point(|entry| &*entry.name < name)..];
        let best = rest.iter().take_while(|entry| &*entry.name == name && entry.rank == rest[0].rank);
        let mut found: Vec<Location> = best.map(|entry| entry.location.clone()).collect();
        found.dedup_by(|a, b| a.path == b.path);
        found
    }

    /// Yields the name of each material once, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.chunk_by(|a, b| a.name == b.name).map(|same| &*same[0].name).filter(|name| !name.starts_with('/'))
    }
}

/// Returns the name that a `.dss` or a `.dsi` declares, or those that a broken one may have been meant to.
pub(super) fn names_in(file: &SourceFile) -> Vec<(&str, Rank, Location)> {
    if FileKind::of(&file.path) == Some(FileKind::Instance) {
        return vec![(stem(&file.path), Rank::Project, instance::location(file))];
    }
    if file.is_legacy {
        return Vec::from_iter(legacy_name(file).map(|(name, span)| (name, Rank::Guessed, file.locate(span))));
    }
    let mut guesses = Vec::new();
    for declaration in &file.declarations {
        match &declaration.kind {
            DeclarationKind::Function(function) => match material_name(&declaration.doc, function) {
                Some(name) => return vec![(name, Rank::Project, file.locate(function.name.span))],
                None => continue,
            },
            DeclarationKind::Broken(names) => guesses.extend(names.iter().map(|name| (name.text.as_str(), name.span))),
            _ => {}
        }
    }
    if file.has_errors() {
        guesses.push((stem(&file.path), Span::default()));
    }
    guesses.into_iter().map(|(name, span)| (name, Rank::Guessed, file.locate(span))).collect()
}

/// Finds `M_A` in `Shader(Name = "Fx/M_A")`.
fn legacy_name(file: &SourceFile) -> Option<(&str, Span)> {
    let text = |index: usize| file.tokens.get(index).map_or("", |token| file.slice(token.span));
    let start = (0..file.tokens.len()).find(|index| text(*index) == "Shader" && text(index + 1) == "(")?;
    let mut head = (start..file.tokens.len()).take_while(|index| text(*index) != "{");
    let value = head.find(|index| text(*index).eq_ignore_ascii_case("Name") && text(index + 1) == "=")? + 2;
    Some((asset_name(text(value)), file.tokens.get(value)?.span))
}

fn function_assets_in(file: &SourceFile) -> impl Iterator<Item = (Asset, Location)> {
    file.declarations.iter().filter(|_| !file.is_legacy).filter_map(|declaration| match &declaration.kind {
        DeclarationKind::Function(function)
            if function.linkage == Linkage::Export && material_name(&declaration.doc, function).is_none() =>
        {
            Some((Asset::of_export(&file.path, &declaration.doc, function)?, file.locate(function.name.span)))
        }
        _ => None,
    })
}
