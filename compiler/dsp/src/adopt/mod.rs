//! Adopt Into Source finds the smallest text edits that make a `.dsp` file bind to a changed pipeline.
//!
//! 1. The file is bound, which gives the old pipeline.
//! 2. Each value of the old and the new pipeline is written as canonical text, and the two texts are compared.
//! 3. Where they differ, the source of that value is edited. A key is added only if it is not at its default.
//! 4. The edited text is bound again. The edits are refused unless it now has the wanted values.
//!
//! For example, the user sets the blue of `Clear` to 1 and turns `History` on:
//!
//! ```text
//! source   buffer B : RGBA8(Clear = float4(Half, 0, 0, 1));
//! old      Clear = float4(0.5, 0, 0, 1)   History = false
//! new      Clear = float4(0.5, 0, 1, 1)   History = true
//! result   buffer B : RGBA8(Clear = float4(Half, 0, 1, 1), History = true);
//! ```
//!
//! `Half` stays, because the canonical text of that component did not change.
//!
//! The file may have errors. The old pipeline then holds only what the binder understood, so an edit is made only where
//! the new one differs from it, and only in the declaration that the binder took the value from.

mod conditionals;
mod docs;
mod edit_builder;
mod filter;
mod keys;
mod passes;
mod unparsed;
mod verify;

use passlab_model::Word;
use passlab_model::diagnostic::{Diagnostic, Rule, Severity};
use passlab_model::pipeline::{Buffer, BufferSize, Parameter, Pipeline, Value};
use passlab_model::source::{FileKind, FilePath, Span, TextEdit, apply_edits};

use crate::decompile::canonical::{self, description_tags, parameter_tags, value_text};
use crate::decompile::inexpressible;
use crate::syntax::{self, Declaration, DeclarationKind, Declarator, Storage, Variables};
use crate::{Bound, bind, codes};
use edit_builder::EditBuilder;
pub use filter::write_filter;
use keys::WrittenKey;

/// Uniforms, buffers and passes match by name, and a pass's bindings by position. The edits are in order and do not
/// overlap; there are none if nothing differs.
pub fn adopt(path: &FilePath, text: &str, wanted: &Pipeline) -> Result<Vec<TextEdit>, Vec<Diagnostic>> {
    let bound = bind(path, text, &[], None);
    check_source(&bound, wanted)?;
    let new = with_implied_values(&bound.pipeline, wanted);
    let attempt = |replaces_defaults_whole| {
        let builder = EditBuilder::new(&bound.file, replaces_defaults_whole);
        let mut adoption = Adoption { builder, old: &bound.pipeline, new: &new };
        adoption.run();
        let edits = adoption.builder.finish()?;
        let result = bind(path, &apply_edits(text, &edits), &[], None);
        verify::check(&bound, wanted, &new, &result).map(|()| edits)
    };
    // A vector with an error binds as its default, so changing one component may not be enough. The second attempt
    // replaces such values whole.
    attempt(false).or_else(|_| attempt(true)).map_err(|refusal| vec![*refusal])
}

fn check_source(bound: &Bound, wanted: &Pipeline) -> Result<(), Vec<Diagnostic>> {
    let start = || bound.file.locate(Span::default());
    if FileKind::of(&bound.file.path) != Some(FileKind::Pipeline) {
        return Err(vec![codes::ADOPT_NOT_A_PIPELINE.at(start(), "only a `.dsp` file can adopt a pipeline's values")]);
    }
    let known = inexpressible(&bound.pipeline);
    let is_new = |(_, message): &(Rule, String)| known.iter().all(|(_, old)| old != message);
    let refusal =
        |(rule, message): (Rule, String)| Diagnostic { severity: Severity::Error, ..rule.at(start(), message) };
    let refusals: Vec<Diagnostic> = inexpressible(wanted).into_iter().filter(is_new).map(refusal).collect();
    if refusals.is_empty() { Ok(()) } else { Err(refusals) }
}

/// Updates the values that are not written and that the user did not change. A pass keeps following the pipeline's
/// injection point, and a buffer the resolution of its first writer.
fn with_implied_values(old: &Pipeline, wanted: &Pipeline) -> Pipeline {
    let mut new = wanted.clone();
    for pass in new.passes.iter_mut().filter(|pass| !pass.injection_written) {
        if old
            .passes
            .iter()
            .any(|before| before.name == pass.name && !before.injection_written && before.injection == pass.injection)
        {
            pass.injection = wanted.injection;
        }
    }
    for index in 0..new.buffers.len() {
        let Buffer { ref name, size, resolution_inferred, .. } = new.buffers[index];
        if let BufferSize::Scaled { resolution, scale } = size
            && resolution_inferred
            && old.buffer(name).is_some_and(|before| before.resolution_inferred)
            && resolution == canonical::inferred_resolution(old, name)
        {
            new.buffers[index].size =
                BufferSize::Scaled { resolution: canonical::inferred_resolution(&new, name), scale };
        }
    }
    new
}

/// Declarations are written in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Pragma,
    Uniforms,
    Buffers,
    Hlsl,
    Passes,
}

fn section(declaration: &Declaration) -> Option<Section> {
    match &declaration.kind {
        DeclarationKind::Pragma(pragma) if pragma.name.text == "pipeline" => Some(Section::Pragma),
        DeclarationKind::Variables(group) if group.storage == Storage::Uniform => Some(Section::Uniforms),
        DeclarationKind::Buffer(_) => Some(Section::Buffers),
        DeclarationKind::Hlsl(_) => Some(Section::Hlsl),
        DeclarationKind::Pass(_) => Some(Section::Passes),
        _ => None,
    }
}

fn with_doc(declaration: &Declaration) -> Span {
    declaration.doc.span().map_or(declaration.span, |doc| doc.to(declaration.span))
}

struct Adoption<'a> {
    builder: EditBuilder<'a>,
    old: &'a Pipeline,
    new: &'a Pipeline,
}

impl<'a> Adoption<'a> {
    fn run(&mut self) {
        let (old, new) = (self.old, self.new);
        let first_pragma = self.in_section(Section::Pragma).next().map(|declaration| declaration.span);
        let first_block = self.in_section(Section::Hlsl).next().map(|declaration| declaration.span);
        for declaration in &self.builder.file.declarations {
            let span = Some(declaration.span);
            match (&declaration.kind, &old.shared_hlsl) {
                (DeclarationKind::Pragma(pragma), _) if span == first_pragma => self.pragma(declaration, pragma),
                (DeclarationKind::Variables(group), _) => {
                    group.declarators.iter().for_each(|each| self.uniform(declaration, group, each))
                }
                (DeclarationKind::Buffer(buffer), _) => self.buffer(declaration, buffer),
                (DeclarationKind::Hlsl(_), Some(block)) if span == first_block => match &new.shared_hlsl {
                    Some(wanted) => self.builder.block(declaration.span, block, Some(wanted)),
                    None => self.remove(declaration),
                },
                _ => {}
            }
        }
        if let (None, Some(pragma)) = (first_pragma, canonical::pragma(new)) {
            self.builder.check_no_unparsed_pragma();
            self.add(Section::Pragma, &pragma);
        }
        for parameter in new.parameters.iter().filter(|parameter| old.parameter(&parameter.name).is_none()) {
            self.builder.check_undeclared(&parameter.name);
            self.add(Section::Uniforms, &canonical::uniform(parameter));
        }
        for buffer in new.buffers.iter().filter(|buffer| old.buffer(&buffer.name).is_none()) {
            self.builder.check_undeclared(&buffer.name);
            self.add(Section::Buffers, &canonical::buffer(new, buffer));
        }
        if let (None, Some(block)) = (&old.shared_hlsl, &new.shared_hlsl) {
            self.add(Section::Hlsl, &canonical::block(block, ""));
        }
        self.passes();
    }

    fn in_section(&self, wanted: Section) -> impl Iterator<Item = &'a Declaration> + use<'a> {
        self.builder.file.declarations.iter().filter(move |declaration| section(declaration) == Some(wanted))
    }

    /// Adds a declaration after the last one of its section. If there is none, it goes before the first of a later
    /// section.
    fn add(&mut self, place: Section, text: &str) {
        let file = self.builder.file;
        let later = file.declarations.iter().find(|declaration| section(declaration) > Some(place));
        match (self.in_section(place).last(), later) {
            (Some(last), _) => self.builder.add_after(last.span.end, "", text),
            (None, Some(later)) => self.builder.add_before(with_doc(later).start, text),
            (None, None) => {
                self.builder.add_after(file.text.len() as u32, if file.text.is_empty() { "" } else { "\n" }, text)
            }
        }
    }

    fn remove(&mut self, declaration: &Declaration) {
        declaration.doc.lines.iter().for_each(|line| self.builder.remove(line.span));
        self.builder.remove(declaration.span);
    }

    fn pragma(&mut self, declaration: &Declaration, pragma: &syntax::Pragma) {
        let written: Vec<WrittenKey> = pragma.arguments.iter().map(WrittenKey::of_pragma).collect();
        let close = declaration.span.end - 1;
        let place = (Some(Span { start: close, end: close }), close);
        self.builder.arguments(&written, place, &canonical::pragma_keys(self.old), &canonical::pragma_keys(self.new));
    }

    fn uniform(&mut self, declaration: &Declaration, group: &Variables, declarator: &Declarator) {
        let name = &declarator.name;
        let Some(old) = self.old.parameter(&name.text).filter(|old| old.span == name.span) else { return };
        let new = self.new.parameter(&name.text);
        let keeps_shared_parts =
            new.is_some_and(|new| new.default.ty() == old.default.ty() && parameter_tags(new) == parameter_tags(old));
        match new {
            Some(new) if canonical::uniform(new) == canonical::uniform(old) => {}
            _ if group.declarators.len() > 1 && !keeps_shared_parts => {
                let message = format!(
                    "`{}` shares its type and its doc tags with other uniforms; give it a declaration of its own first",
                    name.text
                );
                self.builder.refuse(codes::ADOPT_SHARED_DECLARATION, name.span, message);
            }
            Some(new) => {
                self.builder.doc(declaration, &parameter_tags(old), &parameter_tags(new));
                if new.default.ty() != old.default.ty() {
                    self.builder.replace(group.ty.span, new.default.ty().name());
                }
                self.default_value(declarator, old, new);
            }
            None => self.remove(declaration),
        }
    }

    fn default_value(&mut self, declarator: &Declarator, old: &Parameter, new: &Parameter) {
        let end = declarator.name.span.end;
        let after = value_text(&new.default);
        let before = self.builder.comparable_text(
            value_text(&old.default),
            canonical::initializer(&old.default).is_none(),
            &after,
        );
        match (&declarator.initializer, &new.default) {
            (Some(written), Value::Texture(_)) => self.builder.replace(Span { start: end, ..written.span }, ""),
            (Some(written), Value::Float(_)) => self.builder.change_floats(written, &before, &after),
            (Some(written), _) => self.builder.change_value(written, &before, &after),
            (None, value) => {
                canonical::initializer(value).iter().for_each(|text| self.builder.insert(end, &format!(" = {text}")))
            }
        }
    }

    fn buffer(&mut self, declaration: &Declaration, buffer: &syntax::Buffer) {
        let Some(old) = self.old.buffer(&buffer.name.text).filter(|old| old.span == buffer.name.span) else { return };
        let Some(new) = self.new.buffer(&buffer.name.text) else { return self.remove(declaration) };
        self.builder.doc(declaration, &description_tags(&old.description), &description_tags(&new.description));
        if new.format != old.format {
            self.builder.replace(buffer.format.span, new.format.name());
        }
        let written: Vec<WrittenKey> =
            buffer.arguments.iter().map(|each| WrittenKey::of_setting(each, each.span())).collect();
        let inside = buffer.arguments_span.map(|list| Span { start: list.start + 1, end: list.end - 1 });
        // A size that is written does not follow the passes, even if its value does not bind.
        let context = if old.size == new.size && !old.resolution_inferred { self.old } else { self.new };
        let (before, after) = (canonical::buffer_keys(self.old, old), canonical::buffer_keys(context, new));
        self.builder.arguments(&written, (inside, buffer.format.span.end), &before, &after);
    }

    /// Edits, adds and removes passes. Their order matters, so one that is out of order is moved, with its own text.
    fn passes(&mut self) {
        let (old, new, file) = (self.old, self.new, self.builder.file);
        let written = |name: &str| {
            let before = old.passes.iter().find(|pass| pass.name == name)?;
            let found = file.declarations.partition_point(|declaration| declaration.span.end <= before.span.start);
            let declaration = file.declarations.get(found)?;
            if let DeclarationKind::Pass(pass) = &declaration.kind { Some((declaration, pass, before)) } else { None }
        };
        let mut last_in_place: Option<Span> = None;
        for pass in &new.passes {
            let text = match written(&pass.name) {
                Some((declaration, syntax, before)) if last_in_place < Some(declaration.span) => {
                    self.builder.pass(declaration, syntax, (old, before), (new, pass));
                    last_in_place = Some(declaration.span);
                    continue;
                }
                Some((declaration, syntax, before)) => {
                    let mut builder = EditBuilder::new(file, self.builder.replaces_defaults_whole);
                    builder.pass(declaration, syntax, (old, before), (new, pass));
                    let whole = with_doc(declaration);
                    self.builder.cut(whole);
                    match builder.finish() {
                        Ok(edits) => edited_part(&file.text, whole, edits),
                        Err(refusal) => return self.builder.refusal = Some(refusal),
                    }
                }
                None => {
                    self.builder.check_undeclared(&pass.name);
                    canonical::pass(new, pass)
                }
            };
            let first = self.in_section(Section::Passes).next();
            match (last_in_place, first) {
                (Some(last), _) => self.builder.add_after(last.end, "\n", &text),
                (None, Some(first)) => self.builder.add_before(with_doc(first).start, &text),
                (None, None) => self.add(Section::Passes, &text),
            }
        }
        let dropped = old.passes.iter().filter(|before| !new.passes.iter().any(|pass| pass.name == before.name));
        dropped.filter_map(|before| written(&before.name)).for_each(|(declaration, ..)| self.remove(declaration));
    }
}

/// Returns what `part` of `text` becomes after `edits`, which lie inside it or in the blanks before it.
fn edited_part(text: &str, part: Span, edits: Vec<TextEdit>) -> String {
    let start = edits.first().map_or(part.start, |first| first.span.start.min(part.start));
    apply_edits(&text[..part.end as usize], &edits)[start as usize..].to_owned()
}
