//! What an `#include` finds.

use passlab_dsp::hlsl::Outline;
use passlab_dsp::shader_path;
use passlab_hlsl::{Chunk, Includes, Origin};
use passlab_model::diagnostic::{Diagnostic, closest};
use passlab_model::source::{FileKind, Location, Sources, Span, relative};
use rustc_hash::FxHashSet;

use super::{codes, engine};

/// The project's files. Any other virtual path is an empty file.
pub(super) struct ProjectIncludes<'a>(pub &'a dyn Sources);

impl Includes for ProjectIncludes<'_> {
    fn open(&self, from: &str, written: &str) -> Result<Chunk, String> {
        let Some(path) = shader_path(from, written) else { return Ok(Chunk::library(written, "")) };
        let text = self.0.read(&path).ok_or_else(|| format!("there is no file `{path}`"))?;
        Ok(Chunk::file(path, text))
    }
}

/// Checks every `#include` line that the chunks lead to. As in Unreal, which copies a pass's files before it compiles
/// them, no `#if` hides one.
pub(super) fn check(chunks: &[Chunk], sources: &dyn Sources, is_pass: bool) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut seen = FxHashSet::default();
    let mut unread: Vec<Chunk> = chunks.iter().rev().cloned().collect();
    while let Some(chunk) = unread.pop() {
        for (written, location) in include_lines(&chunk) {
            diagnostics.extend(check_virtual(&written, &location, is_pass));
            let Some(path) = shader_path(&location.path, &written) else { continue };
            match sources.read(&path) {
                Some(text) if seen.insert(path.clone()) => unread.push(Chunk::file(path, text)),
                None if is_pass && !written.starts_with('/') => diagnostics.push(missing(&path, location, sources)),
                _ => {}
            }
        }
    }
    diagnostics
}

fn include_lines(chunk: &Chunk) -> Vec<(String, Location)> {
    let Origin::User { path, offset, .. } = &chunk.origin else { return Vec::new() };
    if !chunk.text.contains("include") {
        return Vec::new();
    }
    let includes = Outline::new(&chunk.text, Span::new(0, chunk.text.len())).includes;
    let named = includes.into_iter().filter(|include| !include.path.is_empty());
    let place = |line: Span| Span { start: offset + line.start, end: offset + line.end }.in_file(path);
    named.map(|include| (include.path.replace('\\', "/"), place(include.line))).collect()
}

fn check_virtual(written: &str, location: &Location, is_pass: bool) -> Option<Diagnostic> {
    if !written.starts_with('/') || engine::INCLUDES.contains(&written) {
        return None;
    }
    if is_pass && !["/Engine/", "/Plugin/", "/ThirdParty/"].iter().any(|root| written.starts_with(root)) {
        let message = format!("Unreal keeps no copy of `{written}` with the pass, so it will not notice it change");
        return Some(codes::UNTRACKED_INCLUDE.at(location.clone(), message).with_help("include it by a relative path"));
    }
    shader_path("", written).is_none().then(|| {
        let warning = codes::FOREIGN_INCLUDE.at(location.clone(), format!("`{written}` exists only in Unreal"));
        warning.with_help("it is empty here, so copy what you need of it into the project")
    })
}

fn missing(path: &str, location: Location, sources: &dyn Sources) -> Diagnostic {
    let error = codes::MISSING_INCLUDE.at(location, format!("there is no file `{path}`"));
    let paths = sources.paths();
    let shaders = paths.iter().map(|path| &**path).filter(|path| FileKind::of(path) == Some(FileKind::Hlsl));
    let name = path.rsplit('/').next();
    let namesake = shaders.clone().chain(engine::INCLUDES).find(|other| other.rsplit('/').next() == name);
    let Some(other) = namesake.or_else(|| closest(path, shaders)) else { return error };
    let Location { path: from, span } = &error.location;
    let meant = if other.starts_with('/') { other.to_owned() } else { relative(from, other) };
    let text = sources.read(from).unwrap_or_default();
    let mut parts = text.get(span.range()).unwrap_or_default().split(['"', '<', '>']);
    let start = span.start as usize + parts.next().map_or(0, str::len) + 1;
    let error = error.with_help(format!("did you mean `{meant}`?"));
    match parts.next() {
        Some(written) => error.with_replacement_at(Span::new(start, start + written.len()), &meant),
        None => error,
    }
}
