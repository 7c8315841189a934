//! Where a pipeline's names are used beyond its own syntax: in HLSL, in materials and in the scene.

use std::sync::Arc;

use passlab_dsp::hlsl::{self, Function, TopLevel};
use passlab_dsp::syntax::{self, DeclarationKind, PassStatementKind, SourceFile, TokenKind};
use passlab_dsp::{Bound, IncludeWalk, READ_SUFFIXES, WRITE_SUFFIXES, shader_path};
use passlab_model::pipeline::{Pass, PassCode, PassKind};
use passlab_model::scene::scene_file;
use passlab_model::source::{FileKind, FilePath, Location, Sources, Span};

use super::Document;
use crate::material::Library;
use crate::material::scope::asset_name;

/// A range of HLSL in a file.
pub(in crate::editor) struct HlslSource {
    pub path: FilePath,
    pub text: Arc<str>,
    pub span: Span,
}

impl HlslSource {
    pub fn block(file: &SourceFile, span: Span) -> Self {
        Self { path: file.path.clone(), text: file.text.clone(), span }
    }

    pub fn file(sources: &dyn Sources, path: &str) -> Option<Self> {
        sources.read(path).map(|text| Self { path: path.into(), span: Span::new(0, text.len()), text })
    }

    /// The file that a `Shader` key or an `#include` in the file `from` names.
    pub fn named(sources: &dyn Sources, from: &str, written: &str) -> Option<Self> {
        Self::file(sources, &shader_path(from, written)?)
    }

    /// A search of the text is much quicker than lexing it, so it serves to pass over most code.
    fn contains(&self, word: &str) -> bool {
        self.text[self.span.range()].contains(word)
    }

    /// Every identifier, members included.
    pub fn all_words(&self) -> impl Iterator<Item = (&str, Location)> {
        let words = hlsl::identifiers(&self.text, self.span).into_iter();
        words.map(|word| (&self.text[word.span.range()], word.span.in_file(&self.path)))
    }

    /// Every identifier that is not a member.
    pub fn words(&self) -> impl Iterator<Item = (&str, Location)> {
        let free = hlsl::identifiers(&self.text, self.span).into_iter().filter(|word| !word.is_member);
        free.map(|word| (&self.text[word.span.range()], word.span.in_file(&self.path)))
    }
}

/// `root`, and the project's files that it includes.
pub(in crate::editor) fn with_includes(sources: &dyn Sources, root: Option<HlslSource>) -> Vec<HlslSource> {
    let (mut all, mut next, mut walk) = (Vec::<HlslSource>::new(), root, IncludeWalk::default());
    while let Some(code) = next {
        if code.contains("include") {
            walk.follow(&code.path, TopLevel::new(&code.text, code.span).included());
        }
        all.push(code);
        next = walk.by_ref().filter(|path| **path != *all[0].path).find_map(|path| HlslSource::file(sources, &path));
    }
    all
}

/// The HLSL that sees a pass's bindings.
pub(in crate::editor) fn code_of(sources: &dyn Sources, bound: &Bound, pass: &Pass) -> Vec<HlslSource> {
    let (Some(code), file) = (pass.code(), &bound.file) else { return Vec::new() };
    let root = match code {
        PassCode::File { written, .. } => HlslSource::named(sources, &file.path, written),
        PassCode::Block { block, .. } | PassCode::Body(block) => Some(HlslSource::block(file, block.span)),
        PassCode::Shared { entry } => bound.pipeline.shared_hlsl.as_ref().and_then(|block| {
            Some(HlslSource::block(file, TopLevel::new(&file.text, block.span).function(entry)?.span))
        }),
    };
    with_includes(sources, root)
}

impl Document<'_> {
    pub(super) fn code_of(&self, pass: &Pass) -> Vec<HlslSource> {
        code_of(self.editor.sources, &self.bound, pass)
    }

    /// Where `slot` is spelt in the pass's HLSL or its material, by itself or in front of a suffix such as `Size`.
    pub(super) fn slot_uses(&self, pass: &Pass, slot: &str) -> Vec<Location> {
        let is_read = pass.reads.iter().any(|read| read.slot == slot);
        let is_write = pass.writes.iter().any(|write| write.slot == slot);
        match &pass.kind {
            PassKind::FullscreenMaterial(material) if is_read => {
                return material_inputs(&self.editor.library, &material.written, slot);
            }
            _ if !is_read && !is_write && pass.params.iter().all(|param| param.name != slot) => return Vec::new(),
            _ => {}
        }
        let suffixes = suffixes(pass, slot);
        let is_use =
            |word: &str| word.strip_prefix(slot).is_some_and(|suffix| suffix.is_empty() || suffixes.contains(&suffix));
        let stem = |mut place: Location| {
            place.span.end = place.span.start + slot.len() as u32;
            place
        };
        self.code_of(pass)
            .iter()
            .filter(|code| code.contains(slot))
            .flat_map(HlslSource::words)
            .filter(|(word, _)| is_use(word))
            .map(|(_, place)| stem(place))
            .collect()
    }
}

/// The suffixes that form further HLSL names from a slot, such as `Size`.
pub(super) fn suffixes(pass: &Pass, slot: &str) -> &'static [&'static str] {
    if pass.reads.iter().any(|read| read.slot == slot) {
        READ_SUFFIXES
    } else if pass.writes.iter().any(|write| write.slot == slot) {
        WRITE_SUFFIXES
    } else {
        &[]
    }
}

/// The functions that a pass's `Entry` can name, each with its file.
pub(super) fn functions(document: &Document, pass: &syntax::Pass, shader: Option<&str>) -> Vec<(FilePath, Function)> {
    let own = pass.statements.iter().find_map(|statement| match statement.kind {
        PassStatementKind::Hlsl(block) => Some(block.code),
        _ => None,
    });
    let block = own.or(document.bound.pipeline.shared_hlsl.as_ref().map(|block| block.span));
    let (sources, file) = (document.editor.sources, &document.bound.file);
    let code = match shader {
        Some(written) => with_includes(sources, HlslSource::named(sources, &file.path, written)),
        None => Vec::from_iter(block.map(|span| HlslSource::block(file, span))),
    };
    let of = |code: HlslSource| {
        TopLevel::new(&code.text, code.span).functions.into_iter().map(move |function| (code.path.clone(), function))
    };
    code.into_iter().flat_map(of).collect()
}

/// The `.dss` of a material or of an instance's base, and its headers.
fn material_files(library: &Library, written: &str) -> Vec<Arc<SourceFile>> {
    let base = library.find(written).ok().and_then(|path| library.open(&library.ancestors(&path).pop()?));
    base.map(|base| library.unit(base).files).unwrap_or_default()
}

pub(super) fn material_parameter(library: &Library, material: &str, name: &str) -> Option<Location> {
    let declared_in = |file: &Arc<SourceFile>| {
        file.declarations.iter().find_map(|declaration| {
            let DeclarationKind::Variables(group) = &declaration.kind else { return None };
            let outside = declaration.doc.tag("name").map(|tag| &tag.value);
            group
                .declarators
                .iter()
                .find(|each| outside.unwrap_or(&each.name.text) == name)
                .map(|each| file.locate(each.name.span))
        })
    };
    material_files(library, material).iter().find_map(declared_in)
}

/// For each call of a node, its arguments of the form `Key = "text"` or `Key = Word`, with the places of their values.
fn node_calls<'a>(file: &'a SourceFile, key: &str) -> Vec<Vec<(&'a str, &'a str, Location)>> {
    let (mut open, mut calls) = (Vec::new(), Vec::new());
    for [token, equals, value] in file.tokens.array_windows() {
        match (file.slice(token.span), open.last_mut()) {
            ("(", _) => open.push(Vec::new()),
            (")", _) => calls.extend(open.pop()),
            (name, Some(arguments)) if file.slice(equals.span) == "=" => {
                let (text, start) = (
                    file.slice(value.span).trim_matches('"'),
                    value.span.start + u32::from(value.kind == TokenKind::String),
                );
                arguments.push((name, text, file.locate(Span { start, end: start + text.len() as u32 })));
            }
            _ => {}
        }
    }
    calls.extend(open);
    calls.retain(|arguments| arguments.iter().any(|(name, ..)| *name == key));
    calls
}

/// The material's `UserSceneTexture` names that are `name`.
pub(super) fn material_inputs(library: &Library, material: &str, name: &str) -> Vec<Location> {
    let files = material_files(library, material);
    let arguments = files.iter().flat_map(|file| node_calls(file, "UserSceneTexture")).flatten();
    arguments.filter(|(key, value, _)| (*key, *value) == ("UserSceneTexture", name)).map(|(.., place)| place).collect()
}

/// Where materials name an exported buffer.
pub(super) fn export_reads(library: &Library, pipeline: &str, buffer: &str) -> Vec<Location> {
    let mut places = Vec::new();
    for path in
        library.paths().iter().filter(|path| matches!(FileKind::of(path), Some(FileKind::Material | FileKind::Header)))
    {
        let Some(file) = library.open(path) else { continue };
        let calls = node_calls(&file, "Buffer").into_iter();
        let ours =
            calls.filter(|call| call.iter().any(|(key, value, _)| *key == "Pipeline" && asset_name(value) == pipeline));
        places.extend(
            ours.flatten().filter(|(key, value, _)| (*key, *value) == ("Buffer", buffer)).map(|(.., place)| place),
        );
    }
    places
}

/// Where the scene's activations override a uniform.
pub(super) fn overrides(sources: &dyn Sources, pipeline: &str, uniform: &str) -> Option<Vec<Location>> {
    let path = scene_file(&sources.paths());
    let text = sources.read(&path)?;
    let scene = crate::scene::document(&text)?;
    let activations = scene.get("activation")?.as_array_of_tables()?.iter();
    let ours =
        activations.filter(|activation| activation.get("pipeline").and_then(|name| name.as_str()) == Some(pipeline));
    let keys = ours.filter_map(|activation| activation.get("overrides")?.as_table_like()?.key(uniform)?.span());
    Some(keys.map(|key| Span::new(key.start, key.end).in_file(&path)).collect())
}
