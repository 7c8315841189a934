//! The part of its code that a shader needs: all but the shared functions that nothing else in it names.
//!
//! It goes by names alone, so it keeps every overload, and whatever a macro or code under `#if 0` mentions. With
//!
//! ```text
//! Lib.ush     float A() { return 1; }   float B() { return A(); }   float C() { return B(); }
//! the pass    Out = B();
//! ```
//!
//! the pass names `B`, which names `A`. `C` is left out, so no edit of `C` changes the slice's key.

use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use passlab_hlsl::syntax::{NameHash, Parsed, Section};
use passlab_hlsl::{Chunk, Origin};
use passlab_model::shader::Stage;
use passlab_model::source::{Location, Span};
use rustc_hash::FxHashMap;

use super::code::{Code, Text};
use super::engine;
use super::includes::ListedIncludes;
use super::places::Place;

#[derive(Clone)]
pub(super) struct Slice<'a> {
    pub code: &'a Code,
    /// For each text, whether each of its sections is kept.
    pub kept: Vec<Vec<bool>>,
    /// The functions that may be left out.
    functions: Rc<Vec<Function>>,
    /// For each name that is left out, the index in `functions` of its last overload.
    omitted: FxHashMap<NameHash, usize>,
}

struct Function {
    text: usize,
    section: usize,
    /// The index of the previous function of this name. A list for each name would cost an allocation each.
    previous_overload: Option<usize>,
}

impl<'a> Slice<'a> {
    pub fn whole(code: &'a Code) -> Self {
        let kept = code.texts.iter().map(|text| vec![true; text.sections.list.len()]).collect();
        Self { code, kept, functions: Rc::default(), omitted: FxHashMap::default() }
    }

    pub fn for_entry(code: &'a Code, entry: &str) -> Self {
        let mut slice = Self::without_functions(code, |text| text.is_shared);
        slice.keep(vec![NameHash::of(entry)]);
        slice
    }

    /// Leaves out the functions of the chosen texts, unless the rest of the code names them.
    pub fn without_functions(code: &'a Code, is_chosen: fn(&Text) -> bool) -> Self {
        let (mut slice, mut named) = (Self::whole(code), Vec::new());
        let section_count = slice.kept.iter().map(Vec::len).sum();
        let mut functions = Vec::with_capacity(section_count);
        slice.omitted.reserve(section_count);
        for (text_index, text) in code.texts.iter().enumerate() {
            let is_chosen = is_chosen(text);
            for (index, section) in text.sections.list.iter().enumerate() {
                match &section.function {
                    Some(name) if is_chosen => {
                        slice.kept[text_index][index] = false;
                        let previous_overload = slice.omitted.insert(name.hash, functions.len());
                        functions.push(Function { text: text_index, section: index, previous_overload });
                    }
                    _ => named.extend(&section.names),
                }
            }
        }
        slice.functions = Rc::new(functions);
        slice.keep(named);
        slice
    }

    /// Adds the functions of these names and all that they name. Returns whether the slice grew.
    pub fn keep(&mut self, mut names: Vec<NameHash>) -> bool {
        let before = self.omitted.len();
        while let Some(name) = names.pop() {
            let mut overload = self.omitted.remove(&name);
            while let Some(index) = overload {
                let Function { text, section, previous_overload } = self.functions[index];
                overload = previous_overload;
                self.kept[text][section] = true;
                names.extend(&self.code.texts[text].sections.list[section].names);
            }
        }
        self.omitted.len() < before
    }

    pub fn is_whole(&self) -> bool {
        self.omitted.is_empty()
    }

    pub fn omits_any(&self, names: &[NameHash]) -> bool {
        names.iter().any(|name| self.omitted.contains_key(name))
    }

    /// The functions that are left out, in the order of the text.
    pub fn omitted_in_order(&self) -> Vec<NameHash> {
        let sections =
            self.code.texts.iter().zip(&self.kept).flat_map(|(text, kept)| text.sections.list.iter().zip(kept));
        let omitted = sections.filter(|(_, is_kept)| !**is_kept);
        omitted.filter_map(|(section, _)| Some(section.function.as_ref()?.hash)).collect()
    }

    /// The engine's text is not counted, since only what the rest names of it is checked.
    pub fn bytes(&self) -> usize {
        let is_checked = |text: &usize| !matches!(self.code.texts[*text].chunk.origin, Origin::Library { .. });
        (0..self.kept.len())
            .filter(is_checked)
            .flat_map(|text| self.sections(text))
            .map(|section| section.span.range().len())
            .sum()
    }

    /// The name of the function at this place, if it is left out.
    pub fn omitted_at(&self, place: &Location) -> Option<NameHash> {
        self.code.texts.iter().zip(&self.kept).find_map(|(text, kept)| {
            let extent = text.chunk.extent().filter(|extent| extent.path == place.path)?.span;
            let offset = place.span.start.checked_sub(extent.start).filter(|_| place.span.start < extent.end)?;
            let index = text.sections.index_at(offset);
            text.sections.list[index].function.as_ref().filter(|_| !kept[index]).map(|name| name.hash)
        })
    }

    fn omitted_names(&self) -> Vec<Arc<str>> {
        let name = |it: &Function| self.code.texts[it.text].sections.list[it.section].function.as_ref();
        self.omitted.values().filter_map(|&index| Some(name(&self.functions[index])?.text.clone())).collect()
    }

    pub fn omitted_names_hash(&self) -> u64 {
        self.omitted.keys().fold(0, |sum, name| sum ^ name.0)
    }

    fn sections(&self, text: usize) -> impl Iterator<Item = &Section> {
        let sections = self.code.texts[text].sections.list.iter().zip(&self.kept[text]);
        sections.filter(|(_, is_kept)| **is_kept).map(|(section, _)| section)
    }

    pub fn parse(&self, stage: Stage) -> Parsed {
        let mut chunks: Vec<Chunk> = self.code.texts.iter().map(|text| text.chunk.clone()).collect();
        for (index, chunk) in chunks.iter_mut().enumerate().filter(|(index, _)| self.kept[*index].contains(&false)) {
            chunk.parts = Some(self.sections(index).map(|section| section.span).collect());
        }
        let (chunks, included) = chunks.split_at(self.code.chunk_count);
        let mut parsed = engine::parse(stage, chunks, &ListedIncludes::new(included));
        parsed.omitted_functions = self.omitted_names();
        parsed
    }

    /// Hashes the kept tokens and the files that they are in. Comments and offsets are left out.
    pub fn hash_tokens(&self, hasher: &mut impl Hasher) {
        self.code.chunk_count.hash(hasher);
        for (index, text) in self.code.texts.iter().enumerate() {
            let hashes: Vec<u64> = self.sections(index).map(|section| section.token_hash).collect();
            (text.chunk.path(), std::mem::discriminant(&text.chunk.origin), hashes).hash(hasher);
        }
    }

    /// Where the kept sections of the user's text stand.
    pub fn places(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for (index, text) in self.code.texts.iter().enumerate() {
            let Origin::User { path, offset, .. } = &text.chunk.origin else { continue };
            places.extend(self.sections(index).map(|Section { span, text_hash, .. }| Place {
                location: Span { start: offset + span.start, end: offset + span.end }.in_file(path),
                text_hash: Some(*text_hash),
            }));
        }
        places
    }
}

/// The names that `##` made. No text spells them, so a slice may have left out their functions.
pub(super) fn pasted_names(parsed: &Parsed) -> Vec<NameHash> {
    parsed.pasted.iter().map(|symbol| NameHash::of(&parsed.names[*symbol])).collect()
}
