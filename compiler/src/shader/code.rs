//! All the text of a shader: the chunks of its request, and the files that they may include.

use std::sync::Arc;

use passlab_dsp::IncludeWalk;
use passlab_hlsl::syntax::Sections;
use passlab_hlsl::{Chunk, Origin};
use passlab_model::source::{Sources, oversized};
use xxhash_rust::xxh3::xxh3_64;

use super::Request;
use super::recent::Recent;

/// Hashing and skipping this much text takes about as long as compiling a token.
const BYTES_PER_TOKEN: usize = 32;

/// Cuts each text into sections once, for all shaders that have it.
#[derive(Default)]
pub(crate) struct SectionCache(pub(super) Recent<Arc<Sections>>);

impl SectionCache {
    pub fn of(&mut self, chunk: &Chunk) -> Arc<Sections> {
        // The front end refuses such a file.
        if matches!(chunk.origin, Origin::User { .. }) && oversized(&chunk.text).is_some() {
            return Arc::new(Sections::opaque());
        }
        self.0.get_or_insert_with(xxh3_64(chunk.text.as_bytes()), || Arc::new(Sections::new(&chunk.text))).clone()
    }
}

pub(super) struct Text {
    pub chunk: Chunk,
    pub sections: Arc<Sections>,
    /// Other shaders may have it too: it is an included file, or a pipeline's shared code.
    pub is_shared: bool,
}

pub(super) struct Code {
    /// Those of the request, then the included files.
    pub texts: Vec<Text>,
    pub chunk_count: usize,
}

impl Code {
    pub fn gather(request: &Request, sources: &dyn Sources, cache: &mut SectionCache) -> Self {
        let (mut texts, mut walk) = (Vec::new(), IncludeWalk::default());
        let mut add = |chunk: Chunk, is_shared, walk: &mut IncludeWalk| {
            let sections = cache.of(&chunk);
            walk.follow(chunk.path(), sections.includes.iter().map(|include| include.written.as_str()));
            texts.push(Text { chunk, sections, is_shared });
        };
        for (index, chunk) in request.chunks.iter().enumerate() {
            add(chunk.clone(), request.shared.contains(&index), &mut walk);
        }
        while let Some(path) = walk.next() {
            if let Some(text) = sources.read(&path) {
                add(Chunk::file(path, text), true, &mut walk);
            }
        }
        Self { texts, chunk_count: request.chunks.len() }
    }

    /// Whether its meaning depends on more than its tokens.
    pub fn is_opaque(&self) -> bool {
        self.texts.iter().any(|text| text.sections.is_opaque)
    }

    /// What it costs to look through it, counted in tokens. That is paid even for text that is then left out.
    pub fn work(&self) -> usize {
        self.texts.iter().map(|text| text.chunk.text.len() / BYTES_PER_TOKEN + text.sections.list.len()).sum()
    }
}
