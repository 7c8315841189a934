//! Finds every place that names a uniform, a buffer, a pass or a slot. A rename edits the same places.

use passlab_dsp::mentions::{Mention, Role, mentions};
use passlab_dsp::syntax::{self, PassStatementKind, TokenKind};
use passlab_model::pipeline::Pass;
use passlab_model::source::{FileKind, FilePath, Location, Span};

use super::{Document, uses};
use crate::editor::cursor::word_around;
use crate::editor::{Editor, Places, hlsl, material};

pub(in crate::editor) fn references(editor: &Editor, path: &FilePath, offset: u32) -> Option<Places> {
    let (document, mention, _) = target(editor, path, offset)?;
    let (name, mut places) = (mention.name.as_str(), Places::new());
    match mention.role {
        Role::Variable | Role::Pass => places.extend(document.global_places(mention.role, name)),
        Role::Buffer => {
            places.extend(document.global_places(mention.role, name));
            // After `read Mask;`, the pass's code knows the buffer by its own name.
            for pass in &document.bound.pipeline.passes {
                if document.slot_declarations(pass, name).iter().any(|(_, is_short)| *is_short) {
                    places.extend(document.slot_uses(pass, name));
                }
            }
        }
        Role::Slot => {
            let pass = document.pass_at(mention.span.start)?.1?;
            let is_param = pass.params.iter().any(|param| param.span.touches(mention.span.start));
            if is_param && let Some(parameter) = document.in_material(&mention) {
                return material::references(editor, &parameter.path, parameter.span.start);
            }
            for (document, pass, uses) in passes_sharing(&document.with_other_pipelines(), pass, name) {
                places.extend(uses);
                places.extend(document.slot_declarations(pass, name).into_iter().map(|(place, _)| place));
            }
        }
        Role::Material => return material::references_to_material(editor, name),
        Role::Entry => {
            return document.definition(&mention).and_then(|at| hlsl::references(editor, &at.path, at.span.start));
        }
        Role::Shader => {
            let file = document.definition(&mention)?;
            for other in pipelines(editor) {
                for shader in mentions(&other.bound.file) {
                    if shader.role == Role::Shader && other.definition(&shader).as_ref() == Some(&file) {
                        places.insert(other.bound.file.locate(shader.span));
                    }
                }
            }
        }
        Role::Function | Role::Key { .. } | Role::Word(_) => return None,
    }
    Some(places)
}

/// Lists `first`, and every pass that shares a use of the slot with a pass in the list. Each comes with those uses.
pub(super) fn passes_sharing<'a>(
    documents: &'a [Document<'a>],
    first: &Pass,
    slot: &str,
) -> Vec<(&'a Document<'a>, &'a Pass, Vec<Location>)> {
    let mut waiting = Vec::new();
    for document in documents {
        waiting
            .extend(document.bound.pipeline.passes.iter().map(|pass| (document, pass, document.slot_uses(pass, slot))));
    }
    let (mut sharing, mut shared) = (Vec::new(), Places::new());
    while let Some(index) = waiting
        .iter()
        .position(|(_, pass, uses)| std::ptr::eq(*pass, first) || uses.iter().any(|place| shared.contains(place)))
    {
        let found = waiting.swap_remove(index);
        shared.extend(found.2.iter().cloned());
        sharing.push(found);
    }
    sharing
}

/// The name at the cursor with its pipeline, and the suffix that follows it in a word such as `MaskSize`. In a shader
/// file, the name is a slot of some pass that runs the file.
pub(super) fn target<'a>(
    editor: &'a Editor<'a>,
    path: &FilePath,
    offset: u32,
) -> Option<(Document<'a>, Mention, String)> {
    let is_pipeline = FileKind::of(path) == Some(FileKind::Pipeline);
    let documents = if is_pipeline { vec![Document::open(editor, path)?] } else { pipelines(editor).collect() };
    documents.into_iter().find_map(|document| {
        let own = is_pipeline.then(|| document.mention_at(offset)).flatten();
        let (mention, suffix) = own.map(|own| (own, String::new())).or_else(|| document.slot_in_hlsl(path, offset))?;
        Some((document, mention, suffix))
    })
}

pub(super) fn pipelines<'a>(editor: &'a Editor<'a>) -> impl Iterator<Item = Document<'a>> {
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
            let is_meant =
                |name: &str| text[word.range()].starts_with(name) && self.slot_uses(pass, name).iter().any(is_here);
            let (name, span) = slots.find(|(name, _)| is_meant(name))?;
            let suffix = text[word.range()].strip_prefix(name)?.to_owned();
            Some((Mention { role: Role::Slot, name: name.clone(), span, declares: false, within: 0 }, suffix))
        })
    }

    /// The slot of each read, write and param of a pass, and whether it is in the short form, where it also names the
    /// buffer.
    pub(super) fn slots_of(&self, pass: &Pass) -> Vec<(&syntax::Name, bool)> {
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

    /// Where the pass's statements name a slot, and whether in the short form. A material never sees the name of a
    /// write, so that does not count.
    pub(super) fn slot_declarations(&self, pass: &Pass, name: &str) -> Vec<(Location, bool)> {
        let is_material_write =
            |span: Span| pass.material().is_some() && pass.writes.iter().any(|write| write.span.touches(span.start));
        let slots =
            self.slots_of(pass).into_iter().filter(|(slot, _)| slot.text == name && !is_material_write(slot.span));
        slots.map(|(slot, is_short)| (self.bound.file.locate(slot.span), is_short)).collect()
    }

    /// Every pipeline of the project, this one last.
    pub(super) fn with_other_pipelines(&self) -> Vec<Self> {
        let others = pipelines(self.editor).filter(|other| other.bound.file.path != self.bound.file.path);
        others.chain([Self { editor: self.editor, bound: self.bound.clone() }]).collect()
    }

    /// Where a uniform, a buffer or a pass is named: in its file, in the scene's overrides and in the materials that
    /// read an export.
    pub(super) fn global_places(&self, role: Role, name: &str) -> Vec<Location> {
        let Self { editor, bound } = self;
        let file = &bound.file;
        let mentioned = mentions(file).into_iter().filter(|each| (each.role, each.name.as_str()) == (role, name));
        let mut places: Vec<Location> = mentioned.map(|each| file.locate(each.span)).collect();
        // Text that did not parse, or that `#if` removed, has no syntax tree, so its names are matched by spelling.
        let unparsed = file.broken_spans().into_iter().chain(file.inactive_lines.iter().copied());
        let words = unparsed.flat_map(|span| syntax::tokenize(&file.path, &file.text, span));
        let spelled = words.filter(|word| word.kind == TokenKind::Identifier && file.slice(word.span) == name);
        places.extend(spelled.map(|word| file.locate(word.span)));
        match role {
            Role::Variable => {
                places.extend(uses::overrides(editor.sources, &bound.pipeline.name, name).unwrap_or_default())
            }
            Role::Buffer => places.extend(uses::export_reads(&editor.library, &bound.pipeline.name, name)),
            _ => {}
        }
        places
    }
}
