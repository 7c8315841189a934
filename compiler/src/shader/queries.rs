//! Parses only as much of a shader as a question about one place needs.

use passlab_hlsl::Chunk;
use passlab_hlsl::syntax::{Parsed, lexemes};
use passlab_model::shader::Stage;
use passlab_model::source::{FilePath, Location, Sources, Span};

use super::code::{Code, SectionCache, Text};
use super::includes::ListedIncludes;
use super::slice::{self, Slice};
use super::{Request, engine};

/// What becomes of the shared functions that neither the shader's own code nor the function at the cursor names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OtherFunctions {
    Omitted,
    /// They get empty bodies, which is enough for completion to offer them.
    Declared,
}

impl Request {
    /// Parses the shader's own code, the function at `place`, and all that these name.
    pub fn parse_around(
        &self,
        place: &Location,
        others: OtherFunctions,
        sources: &dyn Sources,
        cache: &mut SectionCache,
    ) -> Parsed {
        let code = Code::gather(self, sources, cache);
        if !code.is_opaque() {
            let mut slice = Slice::for_entry(&code, self.entry.as_deref().unwrap_or_default());
            slice.keep(slice.omitted_at(place).into_iter().collect());
            if others == OtherFunctions::Declared {
                return parse_with_empty_bodies(&slice, self.stage);
            }
            let parsed = slice.parse(self.stage);
            if !slice.keep(slice::pasted_names(&parsed)) {
                return parsed;
            }
        }
        self.parse(sources)
    }

    /// Whether it has text from the file, and no `#if` cuts that.
    pub fn reads(&self, path: &FilePath, sources: &dyn Sources, cache: &mut SectionCache) -> bool {
        let code = Code::gather(self, sources, cache);
        let is_file = |chunk: &Chunk| chunk.path() == path;
        (code.is_opaque() || code.texts.iter().any(|text| is_file(&text.chunk)))
            && self
                .parse_around(&Span::default().in_file(path), OtherFunctions::Omitted, sources, cache)
                .map
                .chunks()
                .iter()
                .any(is_file)
    }
}

fn parse_with_empty_bodies(slice: &Slice, stage: Stage) -> Parsed {
    let mut chunks = Vec::new();
    for (text, kept) in slice.code.texts.iter().zip(&slice.kept) {
        let mut chunk = text.chunk.clone();
        if kept.contains(&false) {
            chunk.parts = Some(parts_without_bodies(text, kept).into_iter().collect());
        }
        chunks.push(chunk);
    }
    let (chunks, included) = chunks.split_at(slice.code.chunk_count);
    engine::parse(stage, chunks, &ListedIncludes::new(included))
}

/// The whole text, except for what stands between the braces of each function that is not kept.
fn parts_without_bodies(text: &Text, kept: &[bool]) -> Vec<Span> {
    let (tokens, mut parts) = (lexemes(&text.chunk.text), Vec::new());
    let index_at = |offset: u32| tokens.partition_point(|token| token.span.start < offset);
    for (section, is_kept) in text.sections.list.iter().zip(kept) {
        let own = &tokens[index_at(section.span.start)..index_at(section.span.end)];
        match (own.iter().find(|token| token.text == "{"), own.last()) {
            (Some(open), Some(close)) if !is_kept && close.text == "}" => {
                parts.extend([Span { end: open.span.end, ..section.span }, close.span]);
            }
            _ => parts.push(section.span),
        }
    }
    parts
}
