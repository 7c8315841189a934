//! The request that checks a shader's shared code, for the diagnostics of the functions that its slice leaves out.
//!
//! It holds only what can change the meaning of that code, so most passes make the same request, and it runs once:
//!
//! - the shader's own text up to its last `#include`, which may define macros and types for the included files;
//! - those of the pass's bindings that the shared code names;
//! - the pass's stage, if the shared code asks for it.

use passlab_hlsl::{Chunk, Origin};
use passlab_model::shader::Stage;
use passlab_model::source::{Location, Span, resolve};

use super::code::{Code, SectionCache};
use super::{Request, pass};

/// The name of the file that stands for the shader's own text. No real one has it.
const OWN_TEXT: &str = "<own text>";

/// The names that differ between a pixel pass and a compute pass.
const STAGE_NAMES: [&str; 8] = [
    "PIXELSHADER",
    "COMPUTESHADER",
    "__SHADER_TARGET_STAGE",
    "DP_COMPUTE",
    "DP_Output0",
    "DP_Output1",
    "DP_Output2",
    "DP_Output3",
];

/// `None` if a file is included inside a generated function, where it means something else.
pub(super) fn request(shader: &Request, code: &Code, cache: &mut SectionCache) -> Option<Request> {
    let chunks = user_chunks(shader, code)?;
    let own = chunks.iter().filter(|chunk| chunk.extent().is_none()).map(|chunk| cache.of(chunk));
    let shared = code.texts.iter().filter(|text| text.is_shared).map(|text| text.sections.clone());
    let sections: Vec<_> = own.chain(shared).collect();
    let is_named = |name: &str| sections.iter().any(|sections| sections.mentions(name));

    let blame = own_text("");
    let mut request = if shader.is_pass {
        pass::unbound_request_in(if STAGE_NAMES.into_iter().any(is_named) { shader.stage } else { Stage::Pixel }, blame)
    } else {
        let libraries = shader.chunks.iter().filter(|chunk| matches!(chunk.origin, Origin::Library { .. }));
        Request { entry: None, ..Request::new(shader.stage, "", blame, libraries.cloned().collect()) }
    };
    request.is_unreached = true;
    let named = shader.reserved.iter().filter(|reserved| is_named(&reserved.name) || is_named(&reserved.slot));
    request.reserved = named.cloned().collect();
    request.chunks.extend(request.reserved.iter().filter_map(|reserved| reserved.declaration.clone()));
    request.chunks.extend(chunks);
    Some(request)
}

/// The shared chunks, and the shader's own text without its name and place, so that equal ones share a key.
fn user_chunks(shader: &Request, code: &Code) -> Option<Vec<Chunk>> {
    let texts = &code.texts[..code.chunk_count];
    let last_include =
        texts.iter().enumerate().rev().find_map(|(index, text)| Some((index, text.sections.includes.last()?)));
    let end = last_include.map_or(0, |(index, _)| index + 1).max(shader.shared.end);
    if texts[..end].iter().any(|text| text.chunk.extent().is_none() && text.sections.leaves_block_open) {
        return None;
    }
    let mut chunks = Vec::new();
    for (index, text) in texts[..end].iter().enumerate().filter(|(_, text)| text.chunk.extent().is_some()) {
        let chunk = &text.chunk;
        chunks.push(match last_include {
            _ if text.is_shared => chunk.clone(),
            Some((last, include)) if last == index => {
                Chunk::generated(&chunk.text[..include.span.end as usize], own_text(chunk.path()))
            }
            _ => Chunk::generated(chunk.text.clone(), own_text(chunk.path())),
        });
    }
    Some(chunks)
}

/// It lies beside the real file, so that relative includes find the same files.
fn own_text(beside: &str) -> Location {
    Span::default().in_file(&resolve(beside, OWN_TEXT).into())
}

pub(super) fn is_own_text(place: &Location) -> bool {
    place.path.ends_with(OWN_TEXT)
}
