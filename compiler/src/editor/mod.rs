//! Answers for an editor, on half-typed code. Offsets count UTF-8 bytes.

mod cache;
mod comments;
mod cursor;
mod dependencies;
pub(crate) mod findings;
mod fixes;
mod hlsl;
mod layout;
mod material;
mod moves;
mod naming;
mod outline;
mod overlay;
mod pipeline;
mod renaming;
mod semantic_tokens;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::collections::BTreeSet;

use passlab_dsp::syntax::{self, Scalar};
use passlab_model::Word;
use passlab_model::diagnostic::Diagnostic;
use passlab_model::editor::{Completions, FileEdits, Hover, SignatureHelp, Vocabulary};
use passlab_model::frame::{BuiltIn, Format, Injection};
use passlab_model::order::Order;
use passlab_model::source::{FileKind, FilePath, LineIndex, Location, Sources, TextEdit};

use self::cache::BoundPipelines;
pub(crate) use self::cache::Cache;
use self::comments::drop_frame;
pub use self::findings::codes::NOT_RUN;
use crate::material::Library;
use crate::project::SceneCache;
use crate::shader::SectionCache;

const NOTHING_TO_RENAME: &str = "there is nothing to rename here";

/// One language's answers.
struct Language {
    complete: Query<Completions>,
    hover: Query<Hover>,
    signature_help: Query<SignatureHelp>,
    definition: Query<Location>,
    references: Query<Places>,
    rename: fn(&Editor, &FilePath, u32, &str) -> Renamed,
}

type Query<T> = fn(&Editor, &FilePath, u32) -> Option<T>;
type Places = BTreeSet<Location>;
type Renamed = Result<Vec<FileEdits>, String>;

macro_rules! language {
    ($module:ident) => {
        &Language {
            complete: $module::complete,
            hover: $module::hover,
            signature_help: $module::signature_help,
            definition: $module::definition,
            references: $module::references,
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
    references: pipeline::references,
    rename: pipeline::rename,
};

/// Answers queries about a project whose files do not change meanwhile. [`crate::Compiler::editor`] makes one.
pub struct Editor<'a> {
    sources: &'a dyn Sources,
    library: Library<'a>,
    /// The compiler's cache, which queries only read.
    materials: &'a crate::material::Cache,
    pipelines: &'a BoundPipelines,
    scenes: &'a SceneCache,
    sections: &'a Cell<SectionCache>,
}

impl Editor<'_> {
    /// What can be written at the cursor.
    pub fn complete(&self, path: &str, offset: u32) -> Option<Completions> {
        let mut completions = self.ask(path, offset, |language| language.complete)?;
        completions.items.iter_mut().for_each(|item| drop_frame(&mut item.doc));
        Some(completions)
    }

    /// What the word at the cursor is.
    pub fn hover(&self, path: &str, offset: u32) -> Option<Hover> {
        let mut hover = self.ask(path, offset, |language| language.hover)?;
        drop_frame(&mut hover.doc);
        Some(hover)
    }

    /// The parameters of the call that the cursor is in.
    pub fn signature_help(&self, path: &str, offset: u32) -> Option<SignatureHelp> {
        let mut help = self.ask(path, offset, |language| language.signature_help)?;
        help.signatures.iter_mut().for_each(|signature| drop_frame(&mut signature.doc));
        Some(help)
    }

    /// Where the name at the cursor is declared.
    pub fn definition(&self, path: &str, offset: u32) -> Option<Location> {
        self.ask(path, offset, |language| language.definition)
    }

    /// Every place in the project that declares or uses the name at the cursor, sorted by file and offset.
    pub fn references(&self, path: &str, offset: u32) -> Vec<Location> {
        let Some((offset, languages)) = self.languages_at(path, offset) else { return Vec::new() };
        // As in a rename, the outer language goes first.
        let places = languages.iter().rev().find_map(|language| (language.references)(self, &path.into(), offset));
        // The built-in materials are no files of the project.
        places.into_iter().flatten().filter(|place| self.sources.read(&place.path).is_some()).collect()
    }

    /// The edits, in every file concerned, that rename the name at the cursor. The error says why there are none.
    pub fn rename(&self, path: &str, offset: u32, new_name: &str) -> Result<Vec<FileEdits>, String> {
        let (offset, languages) = self.languages_at(path, offset).ok_or(NOTHING_TO_RENAME)?;
        let mut refusal = NOTHING_TO_RENAME.to_owned();
        // The outer language goes first: a name that it hands to HLSL has uses in both.
        for language in languages.iter().rev() {
            match (language.rename)(self, &path.into(), offset, new_name) {
                Err(reason) if refusal == NOTHING_TO_RENAME => refusal = reason,
                Err(_) => {}
                Ok(edits) => return renaming::check_no_new_errors(self, &edits).map(|()| edits),
            }
        }
        Err(refusal)
    }

    /// Returns whether some errors of the file show only in a compile of the materials that include it. Examples are
    /// those in a `@custom` body, and those that depend on a helper's arguments.
    pub fn is_include_only(&self, path: &str) -> bool {
        self.library.is_include_only(path)
    }

    fn ask<T>(&self, path: &str, offset: u32, query: fn(&Language) -> Query<T>) -> Option<T> {
        let (offset, languages) = self.languages_at(path, offset)?;
        languages.iter().find_map(|language| query(language)(self, &path.into(), offset))
    }

    /// Moves the offset back to a character boundary, and lists the languages that may answer there, the innermost
    /// first.
    fn languages_at(&self, path: &str, offset: u32) -> Option<(u32, Vec<&'static Language>)> {
        let offset = self.sources.read(path)?.floor_char_boundary(offset as usize) as u32;
        let host = match FileKind::of(path)? {
            FileKind::Pipeline => PIPELINE,
            FileKind::Material | FileKind::Instance | FileKind::Header => MATERIAL,
            FileKind::Hlsl => return Some((offset, vec![HLSL, BINDINGS])),
            FileKind::Legacy | FileKind::Scene | FileKind::Model | FileKind::Image | FileKind::Panorama => return None,
        };
        let in_hlsl = self.library.open(path)?.raw_blocks.iter().any(|block| block.touches(offset));
        Some((offset, if in_hlsl { vec![HLSL, host] } else { vec![host] }))
    }
}

/// The edits that lay out a `.dsp`, `.dss`, `.dsi` or `.dsh` file. The error says why it is left as it is.
pub fn format(sources: &dyn Sources, path: &str) -> Result<Vec<TextEdit>, String> {
    use FileKind::*;
    let is_dream_shader = matches!(FileKind::of(path), Some(Pipeline | Material | Instance | Header));
    let text = if is_dream_shader { sources.read(path) } else { None };
    let text = text.ok_or("only `.dsp`, `.dss`, `.dsi` and `.dsh` files can be formatted")?;
    let describe = |reason: &Diagnostic| {
        format!("line {}: {}", LineIndex::new(&text).position(reason.location.span.start).line, reason.message)
    };
    match passlab_dsp::format(&path.into(), &text) {
        Ok(formatted) => Ok(layout::edits_between(&text, &formatted)),
        Err(reasons) => Err(reasons.first().map(describe).unwrap_or_default()),
    }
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
        words.order();
        words.dedup();
    }
    vocabulary
}
