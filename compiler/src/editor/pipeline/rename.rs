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
use passlab_dsp::mentions::Role;
use passlab_dsp::syntax;
use passlab_dsp::words::WEIGHT;
use passlab_model::editor::FileEdits;
use passlab_model::pipeline::{Pass, PassKind};
use passlab_model::source::{FilePath, Location, Span, TextEdit};

use super::Document;
use super::references::{passes_sharing, target};
use super::uses::{self, HlslSource};
use crate::editor::renaming::{check_no_swizzle, check_unreserved, without_suffix};
use crate::editor::{Editor, NOTHING_TO_RENAME, Renamed, hlsl, material};

pub(in crate::editor) fn rename(editor: &Editor, path: &FilePath, offset: u32, new: &str) -> Renamed {
    let (document, mention, suffix) = target(editor, path, offset).ok_or(NOTHING_TO_RENAME)?;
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
        let document = self.document;
        self.change(document.global_places(role, self.old));
        if role == Role::Buffer {
            document.bound.pipeline.passes.iter().for_each(|pass| self.short_bindings(pass));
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
        let documents = self.document.with_other_pipelines();
        for (document, pass, uses) in passes_sharing(&documents, first, self.old) {
            if self.new != self.old {
                self.check_free(document, pass)?;
            }
            self.change(uses);
            for (place, is_short) in document.slot_declarations(pass, self.old) {
                let text = if is_short { format!("{} = {}", self.new, self.old) } else { self.new.to_owned() };
                self.edits.insert(place, text);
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
