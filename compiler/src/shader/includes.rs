//! What an `#include` finds.

use passlab_dsp::shader_path;
use passlab_hlsl::syntax::IncludeLine;
use passlab_hlsl::{Chunk, Includes, Origin};
use passlab_model::diagnostic::{Diagnostic, closest};
use passlab_model::roots::{Rooted, virtual_path};
use passlab_model::source::{FileKind, Location, Sources, Span, relative};
use rustc_hash::FxHashMap;

use super::code::Code;
use super::{codes, engine, headers};

/// The files of the project and of its plugins. Any other virtual path declares nothing that code can use.
pub(super) struct ProjectIncludes<'a>(pub &'a dyn Sources);

impl Includes for ProjectIncludes<'_> {
    fn open(&self, from: &str, written: &str) -> Result<Chunk, String> {
        open(from, written, |path| Some(Chunk::file(path, self.0.read(path)?)))
            .map_err(|missing| shader_path(from, written).and_then(|path| self.0.read_error(&path)).unwrap_or(missing))
    }

    fn lacks_macro(&self, name: &str) -> bool {
        super::switches::is_unknown(name)
    }
}

/// Resolves includes among files that have been read already.
pub(super) struct ListedIncludes<'a>(FxHashMap<&'a str, &'a Chunk>);

impl<'a> ListedIncludes<'a> {
    pub fn new(files: &'a [Chunk]) -> Self {
        Self(files.iter().map(|file| (&**file.path(), file)).collect())
    }
}

impl Includes for ListedIncludes<'_> {
    fn open(&self, from: &str, written: &str) -> Result<Chunk, String> {
        open(from, written, |path| self.0.get(path).copied().cloned())
    }

    fn lacks_macro(&self, name: &str) -> bool {
        super::switches::is_unknown(name)
    }
}

fn open(from: &str, written: &str, read: impl FnOnce(&str) -> Option<Chunk>) -> Result<Chunk, String> {
    let stand_in = || Chunk::library(written, headers::text(written));
    let Some(path) = shader_path(from, written) else { return Ok(stand_in()) };
    // The plugin may be one of the engine's.
    read(&path).or_else(|| is_in_plugin(written).then(stand_in)).ok_or_else(|| format!("there is no file `{path}`"))
}

fn is_in_plugin(written: &str) -> bool {
    written.starts_with("/Plugin/")
}

/// Checks every `#include` line of the code. As in Unreal, which copies a pass's files before it compiles them, no
/// `#if` hides one.
pub(super) fn check(code: &Code, sources: &dyn Sources, is_pass: bool) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for text in &code.texts {
        let Origin::User { path, offset, .. } = &text.chunk.origin else { continue };
        for IncludeLine { written, span } in &text.sections.includes {
            let location = Span { start: offset + span.start, end: offset + span.end }.in_file(path);
            diagnostics.extend(check_virtual(written, &location, sources, is_pass));
            if is_pass
                && !written.starts_with('/')
                && let Some(included) = shader_path(path, written).filter(|included| sources.read(included).is_none())
            {
                diagnostics.push(missing(&included, location, sources));
            }
        }
    }
    diagnostics
}

fn check_virtual(written: &str, location: &Location, sources: &dyn Sources, is_pass: bool) -> Option<Diagnostic> {
    if !written.starts_with('/') || engine::includes().any(|path| path == written) {
        return None;
    }
    if is_pass && !["/Engine/", "/Plugin/", "/ThirdParty/"].iter().any(|root| written.starts_with(root)) {
        let message = format!("Unreal keeps no copy of `{written}` with the pass, so it will not notice it change");
        return Some(codes::UNTRACKED_INCLUDE.at(location.clone(), message).with_help("include it by a relative path"));
    }
    if let Some(path) = shader_path("", written) {
        if !is_in_plugin(written) || sources.read(&path).is_some() {
            return None;
        }
        let folder = Rooted::of(&path).root;
        if !folder.is_empty() && sources.paths().iter().any(|other| other.starts_with(folder)) {
            return Some(missing(&path, location.clone(), sources));
        }
    }
    let warning = codes::FOREIGN_INCLUDE.at(location.clone(), format!("`{written}` exists only in Unreal"));
    Some(warning.with_help("it is empty here, so copy what you need of it into the project"))
}

fn missing(path: &str, location: Location, sources: &dyn Sources) -> Diagnostic {
    if let Some(message) = sources.read_error(path) {
        return codes::MISSING_INCLUDE.at(location, message);
    }
    let error = codes::MISSING_INCLUDE.at(location, format!("there is no file `{path}`"));
    let paths = sources.paths();
    let shaders = paths.iter().map(|path| &**path).filter(|path| FileKind::of(path) == Some(FileKind::Hlsl));
    let name = path.rsplit('/').next();
    let namesake = shaders
        .clone()
        .chain(engine::includes().map(|path| -> &str { path }))
        .find(|other| other.rsplit('/').next() == name);
    let Some(other) = namesake.or_else(|| closest(path, shaders)) else { return error };
    let Location { path: from, span } = &error.location;
    let meant = match other {
        _ if other.starts_with('/') => other.to_owned(),
        _ if Rooted::of(other).root != Rooted::of(from).root => virtual_path(other),
        _ => relative(from, other),
    };
    let text = sources.read(from).unwrap_or_default();
    let mut parts = text.get(span.range()).unwrap_or_default().split(['"', '<', '>']);
    let start = span.start as usize + parts.next().map_or(0, str::len) + 1;
    let error = error.with_help(format!("did you mean `{meant}`?"));
    match parts.next() {
        Some(written) => error.with_replacement_at(Span::new(start, start + written.len()), &meant),
        None => error,
    }
}
