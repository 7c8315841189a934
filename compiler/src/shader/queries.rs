//! Parses only as much of a shader as a question about one place needs.

use passlab_hlsl::Chunk;
use passlab_hlsl::syntax::Parsed;
use passlab_model::source::{FilePath, Location, Sources, Span};

use super::Request;
use super::code::{Code, SectionCache};
use super::slice::{self, Slice};

impl Request {
    /// The tree lacks the shared functions that neither the shader's own code nor the function at `place` names.
    pub fn parse_around(&self, place: &Location, sources: &dyn Sources, cache: &mut SectionCache) -> Parsed {
        let code = Code::gather(self, sources, cache);
        if !code.is_opaque() {
            let mut slice = Slice::for_entry(&code, self.entry.as_deref().unwrap_or_default());
            slice.keep(slice.omitted_at(place).into_iter().collect());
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
            && self.parse_around(&Span::default().in_file(path), sources, cache).map.chunks().iter().any(is_file)
    }
}
