//! Adopt Into Source: the smallest edits that make a `.dsp` file say what a changed pipeline says.

mod docs;
mod editor;
mod filter;
mod keys;
mod passes;

use passlab_model::Word;
use passlab_model::diagnostic::{Diagnostic, Severity};
use passlab_model::pipeline::{Buffer, BufferSize, Parameter, Pipeline, Value};
use passlab_model::source::{FileKind, FilePath, Span, TextEdit, apply_edits};

use crate::decompile::canonical::{self, description_tags, parameter_tags, value_text};
use crate::decompile::{compare, inexpressible};
use crate::syntax::{self, Declaration, DeclarationKind, Declarator, Storage, Variables};
use crate::{Bound, bind, codes};
use editor::Editor;
pub use filter::write_filter;
use keys::Written;

/// Uniforms, buffers and passes match by name, and a pass's bindings by position. The edits are in order and do not
/// overlap; there are none if nothing differs.
pub fn adopt(path: &FilePath, text: &str, wanted: &Pipeline) -> Result<Vec<TextEdit>, Vec<Diagnostic>> {
    let bound = bind(path, text, &[], None);
    check_source(&bound, wanted)?;
    let wanted = with_implied_values(&bound.pipeline, wanted);
    let mut adoption =
        Adoption { editor: Editor::new(&bound.file), old: &bound.pipeline, new: &wanted, refusals: Vec::new() };
    adoption.run();
    if !adoption.refusals.is_empty() {
        return Err(adoption.refusals);
    }

    let edits = adoption.editor.finish();
    let result = bind(path, &apply_edits(text, &edits), &[], None);
    let syntax_error = result.file.has_errors().then(|| "the file".to_owned());
    let Some(part) = compare::difference(&wanted, &result.pipeline).or(syntax_error) else { return Ok(edits) };
    let cause = result.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
    let message = format!(
        "{part} cannot be written that way{}",
        cause.map(|cause| format!(": {}", cause.message)).unwrap_or_default()
    );
    Err(vec![codes::ADOPT_INVALID.at(Span::default().in_file(path), message)])
}

fn check_source(bound: &Bound, wanted: &Pipeline) -> Result<(), Vec<Diagnostic>> {
    let start = || bound.file.locate(Span::default());
    let refusals = if FileKind::of(&bound.file.path) != Some(FileKind::Pipeline) {
        vec![codes::ADOPT_NOT_A_PIPELINE.at(start(), "only a `.dsp` file can adopt a pipeline's values")]
    } else if let Some(&line) = bound.file.preprocessor_lines.first() {
        let message = "this file uses the preprocessor, so a value may belong to only some of its variants";
        vec![codes::ADOPT_PREPROCESSED.at(bound.file.locate(line), message)]
    } else if bound.has_errors() {
        bound.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).cloned().collect()
    } else {
        let refusal = |(rule, message): (passlab_model::diagnostic::Rule, String)| Diagnostic {
            severity: Severity::Error,
            ..rule.at(start(), message)
        };
        inexpressible(wanted).into_iter().map(refusal).collect()
    };
    if refusals.is_empty() { Ok(()) } else { Err(refusals) }
}

/// An injection point or a resolution that was not written and was not changed goes on following what implies it.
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
    editor: Editor<'a>,
    old: &'a Pipeline,
    new: &'a Pipeline,
    refusals: Vec<Diagnostic>,
}

impl<'a> Adoption<'a> {
    fn run(&mut self) {
        let (old, new) = (self.old, self.new);
        for declaration in &self.editor.file.declarations {
            match (&declaration.kind, section(declaration)) {
                (DeclarationKind::Pragma(pragma), Some(_)) => self.pragma(declaration, pragma),
                (DeclarationKind::Variables(group), Some(_)) => {
                    group.declarators.iter().for_each(|each| self.uniform(declaration, group, each))
                }
                (DeclarationKind::Buffer(buffer), _) => self.buffer(declaration, buffer),
                (DeclarationKind::Hlsl(_), _) if new.shared_hlsl.is_none() => self.remove(declaration),
                (DeclarationKind::Hlsl(_), _) => old
                    .shared_hlsl
                    .iter()
                    .for_each(|block| self.editor.block(declaration.span, block, new.shared_hlsl.as_ref())),
                _ => {}
            }
        }
        if let Some(pragma) = canonical::pragma(new).filter(|_| self.in_section(Section::Pragma).next().is_none()) {
            self.add(Section::Pragma, &pragma);
        }
        for parameter in new.parameters.iter().filter(|parameter| old.parameter(&parameter.name).is_none()) {
            self.add(Section::Uniforms, &canonical::uniform(parameter));
        }
        for buffer in new.buffers.iter().filter(|buffer| old.buffer(&buffer.name).is_none()) {
            self.add(Section::Buffers, &canonical::buffer(new, buffer));
        }
        if let (None, Some(block)) = (&old.shared_hlsl, &new.shared_hlsl) {
            self.add(Section::Hlsl, &canonical::block(block, ""));
        }
        self.passes();
    }

    fn in_section(&self, wanted: Section) -> impl Iterator<Item = &'a Declaration> + use<'a> {
        self.editor.file.declarations.iter().filter(move |declaration| section(declaration) == Some(wanted))
    }

    /// After the last of its section, else before the first of a later one.
    fn add(&mut self, place: Section, text: &str) {
        let file = self.editor.file;
        let later = file.declarations.iter().find(|declaration| section(declaration) > Some(place));
        match (self.in_section(place).last(), later) {
            (Some(last), _) => self.editor.add_after(last.span.end, "", text),
            (None, Some(later)) => self.editor.add_before(with_doc(later).start, text),
            (None, None) => {
                self.editor.add_after(file.text.len() as u32, if file.text.is_empty() { "" } else { "\n" }, text)
            }
        }
    }

    fn remove(&mut self, declaration: &Declaration) {
        declaration.doc.lines.iter().for_each(|line| self.editor.remove(line.span));
        self.editor.remove(declaration.span);
    }

    fn pragma(&mut self, declaration: &Declaration, pragma: &syntax::Pragma) {
        let written: Vec<Written> = pragma.arguments.iter().map(Written::of_pragma).collect();
        let close = declaration.span.end - 1;
        let place = (Some(Span { start: close, end: close }), close);
        self.editor.arguments(&written, place, &canonical::pragma_keys(self.old), &canonical::pragma_keys(self.new));
    }

    fn uniform(&mut self, declaration: &Declaration, group: &Variables, declarator: &Declarator) {
        let name = &declarator.name;
        let (Some(old), new) = (self.old.parameter(&name.text), self.new.parameter(&name.text)) else { return };
        match new {
            Some(new) if canonical::uniform(new) == canonical::uniform(old) => {}
            _ if group.declarators.len() > 1 => {
                let message =
                    format!("`{}` shares its declaration with other uniforms; give it one of its own first", name.text);
                self.refusals.push(codes::ADOPT_SHARED_DECLARATION.at(self.editor.file.locate(name.span), message));
            }
            Some(new) => {
                self.editor.doc(declaration, &parameter_tags(old), &parameter_tags(new));
                self.editor.replace(group.ty.span, new.default.ty().name());
                self.default_value(declarator, old, new);
            }
            None => self.remove(declaration),
        }
    }

    fn default_value(&mut self, declarator: &Declarator, old: &Parameter, new: &Parameter) {
        let end = declarator.name.span.end;
        match (&declarator.initializer, &new.default) {
            (Some(written), Value::Texture(_)) => self.editor.replace(Span { start: end, ..written.span }, ""),
            (Some(written), Value::Float(_)) => {
                self.editor.change_floats(written, &value_text(&old.default), &value_text(&new.default))
            }
            (Some(written), _) => {
                self.editor.change_value(written, &value_text(&old.default), &value_text(&new.default))
            }
            (None, value) => {
                canonical::initializer(value).iter().for_each(|text| self.editor.insert(end, &format!(" = {text}")))
            }
        }
    }

    fn buffer(&mut self, declaration: &Declaration, buffer: &syntax::Buffer) {
        let Some(old) = self.old.buffer(&buffer.name.text) else { return };
        let Some(new) = self.new.buffer(&buffer.name.text) else { return self.remove(declaration) };
        self.editor.doc(declaration, &description_tags(&old.description), &description_tags(&new.description));
        self.editor.replace(buffer.format.span, new.format.name());
        let written: Vec<Written> =
            buffer.arguments.iter().map(|each| Written::of_setting(each, each.span())).collect();
        let inside = buffer.arguments_span.map(|list| Span { start: list.start + 1, end: list.end - 1 });
        let (before, after) = (canonical::buffer_keys(self.old, old), canonical::buffer_keys(self.new, new));
        self.editor.arguments(&written, (inside, buffer.format.span.end), &before, &after);
    }

    /// The order of passes has a meaning, so one that is out of order moves, with its own text.
    fn passes(&mut self) {
        let (old, new, file) = (self.old, self.new, self.editor.file);
        let written = |name: &str| {
            let before = old.passes.iter().find(|pass| pass.name == name)?;
            let found = file.declarations.partition_point(|declaration| declaration.span.end <= before.span.start);
            let declaration = &file.declarations[found];
            if let DeclarationKind::Pass(pass) = &declaration.kind { Some((declaration, pass, before)) } else { None }
        };
        let mut last_in_place: Option<Span> = None;
        for pass in &new.passes {
            let text = match written(&pass.name) {
                Some((declaration, syntax, before)) if last_in_place < Some(declaration.span) => {
                    self.editor.pass(declaration, syntax, (old, before), (new, pass));
                    last_in_place = Some(declaration.span);
                    continue;
                }
                Some((declaration, syntax, before)) => {
                    let mut editor = Editor::new(file);
                    editor.pass(declaration, syntax, (old, before), (new, pass));
                    let whole = with_doc(declaration);
                    self.editor.cut(whole);
                    edited_part(&file.text, whole, editor.finish())
                }
                None => canonical::pass(new, pass),
            };
            let first = self.in_section(Section::Passes).next();
            match (last_in_place, first) {
                (Some(last), _) => self.editor.add_after(last.end, "\n", &text),
                (None, Some(first)) => self.editor.add_before(with_doc(first).start, &text),
                (None, None) => self.add(Section::Passes, &text),
            }
        }
        let dropped = old.passes.iter().filter(|before| !new.passes.iter().any(|pass| pass.name == before.name));
        dropped.filter_map(|before| written(&before.name)).for_each(|(declaration, ..)| self.remove(declaration));
    }
}

/// What `part` of `text` becomes under edits that lie in it, or in the blanks before it.
fn edited_part(text: &str, part: Span, edits: Vec<TextEdit>) -> String {
    let start = edits.first().map_or(part.start, |first| first.span.start.min(part.start));
    apply_edits(&text[..part.end as usize], &edits)[start as usize..].to_owned()
}
