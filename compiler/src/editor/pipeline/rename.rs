//! Renames a name of a pipeline. The result is every edit that the project needs in order to mean the same.
//!
//! A uniform, a buffer or a pass is renamed in its file, in the scene's overrides and in the materials that read an
//! export. A *slot*, the name under which a pass's code sees a binding, is harder, because passes can share that code:
//!
//! ```text
//! A.dsp       pass A : fullscreen { Shader = "Blur.usf"; read Source = Heat; ... }
//! B.dsp       pass B : fullscreen { Shader = "Blur.usf"; read Source; ... }
//! Blur.usf    Source.Load(0) * SourceSize
//! ```
//!
//! Renaming A's `Source` to `In` gives `In` and `InSize` in the shader. B uses that edited code, so its slot follows
//! and becomes `read In = Source;`. This repeats until no further pass uses edited code.

use std::collections::BTreeMap;

use passlab_dsp::math::intrinsic;
use passlab_dsp::mentions::{Mention, Role, mentions};
use passlab_dsp::syntax::{self, PassStatementKind, TokenKind};
use passlab_dsp::words::WEIGHT;
use passlab_model::editor::FileEdits;
use passlab_model::pipeline::{Pass, PassKind};
use passlab_model::source::{FileKind, FilePath, Location, Span, TextEdit};

use super::Document;
use super::uses::{self, HlslSource};
use crate::editor::cursor::word_around;
use crate::editor::renaming::{check_no_swizzle, check_unreserved, without_suffix};
use crate::editor::{Editor, NOTHING_TO_RENAME, Renamed, hlsl, material};

pub(in crate::editor) fn rename(editor: &Editor, path: &FilePath, offset: u32, new: &str) -> Renamed {
    let (document, mention, suffix) = rename_target(editor, path, offset).ok_or(NOTHING_TO_RENAME)?;
    let new = without_suffix(new, &suffix);
    let mut renaming = Renaming { document: &document, old: &mention.name, new, edits: BTreeMap::new() };
    let declared =
        || document.definition(&mention).ok_or(format!("`{}` is not declared in this project", mention.name));
    match mention.role {
        Role::Variable if intrinsic(new).is_some() || [WEIGHT, "None"].contains(&new) => {
            return Err(format!("`{new}` is a word of the pipeline language"));
        }
        Role::Variable | Role::Buffer | Role::Pass => declared().map(|_| renaming.global(mention.role))?,
        Role::Slot => {
            let pass = document
                .pass_at(mention.span.start)
                .and_then(|(_, pass)| pass)
                .ok_or("this pass has errors to fix first")?;
            let is_param = pass.params.iter().any(|param| param.span.touches(mention.span.start));
            match document.in_material(&mention) {
                Some(parameter) if is_param => {
                    return material::rename(editor, &parameter.path, parameter.span.start, new);
                }
                _ if !is_param && matches!(pass.kind, PassKind::Mesh(_)) => {
                    return Err("a mesh pass's outputs have fixed names".into());
                }
                _ => renaming.slot(pass)?,
            }
        }
        Role::Material => return declared().and_then(|at| material::rename(editor, &at.path, at.span.start, new)),
        Role::Entry => return declared().and_then(|at| hlsl::rename(editor, &at.path, at.span.start, new)),
        Role::Shader | Role::Function | Role::Key { .. } | Role::Word(_) => return Err(NOTHING_TO_RENAME.into()),
    }
    renaming.finish()
}

/// The name at the cursor with its pipeline, and the suffix that follows it in a word such as `MaskSize`. In a shader
/// file, the name is a slot of some pass that runs the file.
fn rename_target<'a>(editor: &'a Editor<'a>, path: &FilePath, offset: u32) -> Option<(Document<'a>, Mention, String)> {
    let is_pipeline = FileKind::of(path) == Some(FileKind::Pipeline);
    let documents = if is_pipeline { vec![Document::open(editor, path)?] } else { pipelines(editor).collect() };
    documents.into_iter().find_map(|document| {
        let own = is_pipeline.then(|| document.mention_at(offset)).flatten();
        let (mention, suffix) = own.map(|own| (own, String::new())).or_else(|| document.slot_in_hlsl(path, offset))?;
        Some((document, mention, suffix))
    })
}

fn pipelines<'a>(editor: &'a Editor<'a>) -> impl Iterator<Item = Document<'a>> {
    editor.pipeline_paths().filter_map(move |path| Document::open(editor, path))
}

impl Document<'_> {
    /// The slot whose name the HLSL at the cursor uses, and the rest of that word.
    fn slot_in_hlsl(&self, path: &FilePath, offset: u32) -> Option<(Mention, String)> {
        let text = self.editor.sources.read(path)?;
        let word = word_around(&text, offset);
        let is_here = |place: &Location| place.path == *path && place.span.start == word.start;
        self.bound.pipeline.passes.iter().find_map(|pass| {
            let bindings = pass.reads.iter().chain(&pass.writes).map(|binding| (&binding.slot, binding.span));
            let mut slots = bindings.chain(pass.params.iter().map(|param| (&param.name, param.span)));
            let (name, span) = slots.find(|(name, _)| self.slot_uses(pass, name).iter().any(is_here))?;
            let suffix = text[word.range()].strip_prefix(name)?.to_owned();
            Some((Mention { role: Role::Slot, name: name.clone(), span, declares: false, within: 0 }, suffix))
        })
    }

    /// The slot of each read, write and param of a pass, and whether it is in the short form, where it also names the
    /// buffer.
    fn slots_of(&self, pass: &Pass) -> Vec<(&syntax::Name, bool)> {
        let statements = self.pass_at(pass.span.start).into_iter().flat_map(|(written, _)| &written.statements);
        let slots = statements.filter_map(|statement| match &statement.kind {
            PassStatementKind::Read(binding) | PassStatementKind::Write(binding) => {
                Some((binding.slot_name(), binding.slot.is_none()))
            }
            PassStatementKind::Param(param) => Some((&param.key, false)),
            _ => None,
        });
        slots.collect()
    }
}

struct Renaming<'a> {
    document: &'a Document<'a>,
    old: &'a str,
    new: &'a str,
    edits: BTreeMap<Location, String>,
}

impl Renaming<'_> {
    fn change(&mut self, places: impl IntoIterator<Item = Location>) {
        self.edits.extend(places.into_iter().map(|place| (place, self.new.to_owned())));
    }

    fn global(&mut self, role: Role) {
        let (Document { editor, bound }, old) = (self.document, self.old);
        let file = &bound.file;
        self.change(
            mentions(file)
                .iter()
                .filter(|each| (each.role, each.name.as_str()) == (role, old))
                .map(|each| file.locate(each.span)),
        );
        // Text that did not parse, or that `#if` removed, has no syntax tree, so its names are matched by spelling.
        let unparsed = file.broken_spans().into_iter().chain(file.inactive_lines.iter().copied());
        let words = unparsed.flat_map(|span| syntax::tokenize(&file.path, &file.text, span));
        self.change(
            words
                .filter(|word| word.kind == TokenKind::Identifier && file.slice(word.span) == old)
                .map(|word| file.locate(word.span)),
        );
        match role {
            Role::Variable => {
                self.change(uses::overrides(editor.sources, &bound.pipeline.name, old).unwrap_or_default())
            }
            Role::Buffer => {
                self.change(uses::export_reads(&editor.library, &bound.pipeline.name, old));
                bound.pipeline.passes.iter().for_each(|pass| self.short_bindings(pass));
            }
            _ => {}
        }
    }

    /// `read Old;` names a slot as well as a buffer. The slot is renamed too if only the pass's own block uses it. If
    /// other passes may share the code, it keeps its name, as `read Old = New;`.
    fn short_bindings(&mut self, pass: &Pass) {
        let document = self.document;
        if pass.code().is_none() {
            let read = pass.reads.iter().find(|read| read.slot == self.old && pass.material().is_some());
            return read.into_iter().for_each(|read| self.keep_slot(pass, read.span));
        }
        if !document.slots_of(pass).iter().any(|(slot, is_short)| *is_short && slot.text == self.old) {
            return;
        }
        let is_own = pass.block().is_some() && document.code_of(pass).len() == 1;
        if is_own && self.check_free(document, pass).is_ok() {
            self.change(document.slot_uses(pass, self.old));
        } else {
            pass.reads.iter().chain(&pass.writes).for_each(|binding| self.keep_slot(pass, binding.span));
        }
    }

    fn keep_slot(&mut self, pass: &Pass, statement: Span) {
        for (slot, is_short) in self.document.slots_of(pass) {
            if is_short && slot.text == self.old && statement.touches(slot.span.start) {
                self.edits.insert(self.document.bound.file.locate(slot.span), format!("{} = {}", self.old, self.new));
            }
        }
    }

    /// Checks that the new name is unused in the pass. In HLSL a slot is a macro, and so is each name that is derived
    /// from it.
    fn check_free(&self, document: &Document, pass: &Pass) -> Result<(), String> {
        let taken = |name: &str| Err(format!("pass `{}` already uses the name `{name}`", pass.name));
        if document.slots_of(pass).iter().any(|(slot, _)| slot.text == self.new) {
            return taken(self.new);
        }
        if pass.code().is_none() {
            return Ok(());
        }
        check_no_swizzle(self.new)?;
        let (code, suffixes) = (document.code_of(pass), uses::suffixes(pass, self.old));
        let own = document.slot_uses(pass, self.old);
        let words = || code.iter().flat_map(HlslSource::all_words);
        for name in [""].iter().chain(suffixes).map(|suffix| format!("{}{suffix}", self.new)) {
            check_unreserved(&name)?;
            let is_own =
                |place: &Location| own.iter().any(|it| it.path == place.path && it.span.start == place.span.start);
            if words().any(|(word, place)| word == name && !is_own(&place)) {
                return taken(&name);
            }
        }
        Ok(())
    }

    /// Renames a slot, and the same slot of every pass, in any pipeline, that shares code or a material which uses it.
    fn slot(&mut self, first: &Pass) -> Result<(), String> {
        let Document { editor, bound } = self.document;
        let others: Vec<Document> =
            pipelines(editor).filter(|other| other.bound.file.path != bound.file.path).collect();
        let passes = others
            .iter()
            .chain([self.document])
            .flat_map(|document| document.bound.pipeline.passes.iter().map(move |pass| (document, pass)));
        let mut waiting: Vec<_> =
            passes.map(|(document, pass)| (document, pass, document.slot_uses(pass, self.old))).collect();
        let is_due = |edits: &BTreeMap<Location, String>, pass: &Pass, uses: &[Location]| {
            std::ptr::eq(pass, first) || uses.iter().any(|place| edits.contains_key(place))
        };
        while let Some(index) = waiting.iter().position(|(_, pass, uses)| is_due(&self.edits, pass, uses)) {
            let (document, pass, uses) = waiting.swap_remove(index);
            if self.new != self.old {
                self.check_free(document, pass)?;
            }
            self.change(uses);
            let is_material_write = |span: Span| {
                pass.material().is_some() && pass.writes.iter().any(|write| write.span.touches(span.start))
            };
            for (slot, is_short) in document
                .slots_of(pass)
                .into_iter()
                .filter(|(slot, _)| slot.text == self.old && !is_material_write(slot.span))
            {
                let text = if is_short { format!("{} = {}", self.new, self.old) } else { self.new.to_owned() };
                self.edits.insert(document.bound.file.locate(slot.span), text);
            }
        }
        Ok(())
    }

    fn finish(self) -> Renamed {
        if !syntax::is_identifier(self.new) || syntax::is_type_name(self.new) {
            return Err(format!("`{}` cannot be a name", self.new));
        }
        let mut files: BTreeMap<FilePath, Vec<TextEdit>> = BTreeMap::new();
        for (Location { path, span }, text) in self.edits {
            files.entry(path).or_default().push(TextEdit { span, text });
        }
        Ok(files.into_iter().map(|(path, edits)| FileEdits { path, edits }).collect())
    }
}
