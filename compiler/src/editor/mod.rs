//! Answers for an editor, on half-typed code. Offsets count UTF-8 bytes.

mod fixes;
mod hlsl;
mod layout;
mod material;
mod moves;
mod naming;
mod overlay;
mod pipeline;
mod renaming;
#[cfg(test)]
mod tests;

use passlab_dsp::syntax::{self, Scalar};
use passlab_model::Word;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::editor::{Completions, FileEdits, Hover, SignatureHelp, Vocabulary};
use passlab_model::frame::{BuiltIn, Format, Injection};
use passlab_model::scene::scene_file;
use passlab_model::source::{FileKind, FilePath, LineIndex, Location, Sources, TextEdit};

pub use self::fixes::fix_all;
pub use self::moves::move_files;
use crate::material::{Cache, Library};
use crate::scene;

const NOTHING_TO_RENAME: &str = "there is nothing to rename here";

/// One language's answers.
struct Language {
    complete: Query<Completions>,
    hover: Query<Hover>,
    signature_help: Query<SignatureHelp>,
    definition: Query<Location>,
    rename: fn(&dyn Sources, &FilePath, u32, &str) -> Renamed,
}

type Query<T> = fn(&dyn Sources, &FilePath, u32) -> Option<T>;
type Renamed = Result<Vec<FileEdits>, String>;

macro_rules! language {
    ($module:ident) => {
        &Language {
            complete: $module::complete,
            hover: $module::hover,
            signature_help: $module::signature_help,
            definition: $module::definition,
            rename: $module::rename,
        }
    };
}

const HLSL: &Language = language!(hlsl);
const MATERIAL: &Language = language!(material);
const PIPELINE: &Language = language!(pipeline);

/// What pipelines know of a shader file: the names that their passes give it.
const BINDINGS: &Language = &Language {
    complete: |_, _, _| None,
    hover: |_, _, _| None,
    signature_help: |_, _, _| None,
    definition: |_, _, _| None,
    rename: pipeline::rename,
};

/// A place in a file, and the languages that may know of it: the innermost first.
struct Cursor {
    path: FilePath,
    offset: u32,
    languages: Vec<&'static Language>,
}

impl Cursor {
    fn new(sources: &dyn Sources, path: &str, offset: u32) -> Option<Self> {
        let (text, path) = (sources.read(path)?, FilePath::from(path));
        let offset = text.floor_char_boundary(offset as usize) as u32;
        let host = match FileKind::of(&path)? {
            FileKind::Pipeline => PIPELINE,
            FileKind::Material | FileKind::Instance | FileKind::Header => MATERIAL,
            FileKind::Hlsl => return Some(Self { path, offset, languages: vec![HLSL, BINDINGS] }),
            FileKind::Scene | FileKind::Model | FileKind::Image => return None,
        };
        let in_hlsl = syntax::parse(&path, &text, &[]).raw_blocks.iter().any(|block| block.touches(offset));
        Some(Self { path, offset, languages: if in_hlsl { vec![HLSL, host] } else { vec![host] } })
    }
}

fn ask<T>(sources: &dyn Sources, path: &str, offset: u32, query: fn(&Language) -> Query<T>) -> Option<T> {
    let cursor = Cursor::new(sources, path, offset)?;
    cursor.languages.iter().find_map(|language| query(language)(sources, &cursor.path, cursor.offset))
}

/// What can be written at the cursor.
pub fn complete(sources: &dyn Sources, path: &str, offset: u32) -> Option<Completions> {
    ask(sources, path, offset, |language| language.complete)
}

/// What the word at the cursor is.
pub fn hover(sources: &dyn Sources, path: &str, offset: u32) -> Option<Hover> {
    ask(sources, path, offset, |language| language.hover)
}

/// The parameters of the call that the cursor is in.
pub fn signature_help(sources: &dyn Sources, path: &str, offset: u32) -> Option<SignatureHelp> {
    ask(sources, path, offset, |language| language.signature_help)
}

/// Where the name at the cursor is declared.
pub fn definition(sources: &dyn Sources, path: &str, offset: u32) -> Option<Location> {
    ask(sources, path, offset, |language| language.definition)
}

/// The edits, in every file concerned, that give the name at the cursor a new one. The error says why there are none.
pub fn rename(sources: &dyn Sources, path: &str, offset: u32, new_name: &str) -> Result<Vec<FileEdits>, String> {
    let cursor = Cursor::new(sources, path, offset).ok_or(NOTHING_TO_RENAME)?;
    let mut refusal = NOTHING_TO_RENAME.to_owned();
    // The outer language goes first: a name that it hands to HLSL has uses in both.
    for language in cursor.languages.iter().rev() {
        match (language.rename)(sources, &cursor.path, cursor.offset, new_name) {
            Err(reason) if refusal == NOTHING_TO_RENAME => refusal = reason,
            Err(_) => {}
            Ok(edits) => return renaming::check_no_new_errors(sources, &edits).map(|()| edits),
        }
    }
    Err(refusal)
}

/// The edits that lay out a `.dsp`, `.dss`, `.dsi` or `.dsh` file. The error says why it is left as it is.
pub fn format(sources: &dyn Sources, path: &str) -> Result<Vec<TextEdit>, String> {
    use FileKind::*;
    let text =
        sources.read(path).filter(|_| matches!(FileKind::of(path), Some(Pipeline | Material | Instance | Header)));
    let text = text.ok_or("only `.dsp`, `.dss`, `.dsi` and `.dsh` files can be formatted")?;
    let describe = |reason: &Diagnostic| {
        format!("line {}: {}", LineIndex::new(&text).position(reason.location.span.start).line, reason.message)
    };
    match passlab_dsp::format(&path.into(), &text) {
        Ok(formatted) => Ok(layout::edits_between(&text, &formatted)),
        Err(reasons) => Err(reasons.first().map(describe).unwrap_or_default()),
    }
}

fn with_library<T>(sources: &dyn Sources, answer: impl FnOnce(&Library) -> T) -> T {
    answer(&Library::new(sources, &[], scene::MATERIALS, &mut Cache::default()))
}

fn root_scene(sources: &dyn Sources) -> scene::Parsed {
    let path = scene_file(&sources.paths());
    sources.read(&path).map_or_else(scene::sample, |text| scene::parse(&path, &text))
}

/// The words to colour.
pub fn vocabulary() -> Vocabulary {
    fn names<W: Word>() -> impl Iterator<Item = &'static str> {
        W::ALL.iter().flat_map(|word| word.name().split('.'))
    }
    let truths = ["true", "false"];
    let keywords = syntax::RESERVED
        .into_iter()
        .chain(syntax::CONTEXTUAL)
        .chain(hlsl::keywords())
        .filter(|word| !truths.contains(word));
    let shapes = ["", "1", "2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"];
    let numeric = Scalar::ALL.iter().flat_map(|scalar| shapes.map(|shape| format!("{}{shape}", scalar.name())));
    let constants = truths.into_iter().chain(names::<Format>()).chain(names::<Injection>()).chain(names::<BuiltIn>());
    let mut vocabulary = Vocabulary {
        keywords: keywords.map(String::from).collect(),
        types: numeric
            .chain(hlsl::types())
            .chain(syntax::TEXTURE_TYPES.into_iter().chain(syntax::OTHER_TYPES).map(String::from))
            .collect(),
        constants: constants.map(String::from).collect(),
    };
    for words in [&mut vocabulary.keywords, &mut vocabulary.types, &mut vocabulary.constants] {
        words.sort();
        words.dedup();
    }
    vocabulary
}
