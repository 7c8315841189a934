//! The first step collects the declared names, and reports declarations that do not belong in a pipeline.

use passlab_model::Word;
use passlab_model::frame::BuiltIn;
use passlab_model::source::Span;
use rustc_hash::FxHashMap;

use super::buffers::DeclaredBuffer;
use super::pass_builder::PassBuilder;
use super::{Binder, Global, ParseGaps};
use crate::hlsl::TopLevel;
use crate::syntax::{Buffer, Declaration, DeclarationKind, Doc, HlslBlock, Name, Pass, Pragma, Storage, Tag};
use crate::words::{DocTag, WEIGHT};
use crate::{codes, limits};

/// A set of names that must differ by more than case.
#[derive(Default)]
pub(super) struct CaseInsensitiveNames<'a>(FxHashMap<String, &'a Name>);

impl<'a> CaseInsensitiveNames<'a> {
    /// Adds the name. If an earlier one is equal to it apart from case, that one stays and is returned.
    pub fn insert(&mut self, name: &'a Name) -> Option<&'a Name> {
        let holder = *self.0.entry(name.text.to_ascii_lowercase()).or_insert(name);
        (holder.span != name.span).then_some(holder)
    }
}

pub(super) fn duplicate_message(name: &Name, earlier: &Name) -> String {
    match name.text == earlier.text {
        true => format!("`{}` is declared twice", name.text),
        false => format!("`{}` and `{}` differ only in case, which Unreal ignores", name.text, earlier.text),
    }
}

/// `#pragma pipeline` and its line.
type PipelinePragma<'a> = Option<(&'a Pragma, Span)>;

impl<'a> Binder<'a> {
    pub(super) fn declarations(&mut self) -> (PipelinePragma<'a>, Vec<PassBuilder<'a>>) {
        if self.has_too_many() {
            self.gaps = ParseGaps { any: true, pragma: true, rest: true, ..ParseGaps::default() };
            return (None, Vec::new());
        }
        let variables = self.variable_places();
        let [mut uniform_names, mut buffer_names, mut pass_names]: [CaseInsensitiveNames; 3] = Default::default();
        let (mut pragma, mut passes) = (None, Vec::new());
        for declaration @ Declaration { doc, kind, span } in &self.file.declarations {
            match kind {
                DeclarationKind::Pragma(found) => self.declare_pragma(declaration, found, &mut pragma),
                DeclarationKind::Variables(found) => self.declare_variables(doc, found, &mut uniform_names),
                DeclarationKind::Buffer(buffer) => self.declare_buffer(doc, buffer, &variables, &mut buffer_names),
                DeclarationKind::Pass(pass) => passes.extend(self.declare_pass(declaration, pass, &mut pass_names)),
                DeclarationKind::Hlsl(block) => self.declare_shared(doc, *block),
                DeclarationKind::Include(include) => self.misplaced_declaration(include.path_span, "an include"),
                DeclarationKind::Function(function) => self.misplaced_declaration(function.name.span, "a function"),
                DeclarationKind::Struct(structure) => self.misplaced_declaration(structure.name.span, "a struct"),
                DeclarationKind::Broken(names) => {
                    self.gaps.any = true;
                    self.gaps.pragma |= self.file.slice(*span).contains("pipeline");
                    self.gaps.names.extend(names.iter().map(|name| name.text.as_str()));
                }
            }
        }
        (pragma, passes)
    }

    fn has_too_many(&mut self) -> bool {
        let (mut passes, mut buffers) = (0, 0);
        for declaration in &self.file.declarations {
            let (count, name, what) = match &declaration.kind {
                DeclarationKind::Pass(pass) => (&mut passes, &pass.name, "passes"),
                DeclarationKind::Buffer(buffer) => (&mut buffers, &buffer.name, "buffers"),
                _ => continue,
            };
            *count += 1;
            if *count > limits::PASSES {
                let message = format!("the limit is {} {what} in one pipeline", limits::PASSES);
                self.error(codes::TOO_COMPLEX, name.span, message);
                return true;
            }
        }
        false
    }

    /// Finds every variable first. When a buffer and a variable share a name, the buffer gets the error, in either
    /// order.
    fn variable_places(&self) -> FxHashMap<&'a str, Span> {
        let groups = self.file.declarations.iter().filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Variables(group) if !matches!(group.storage, Storage::None | Storage::Static) => {
                Some(group)
            }
            _ => None,
        });
        groups.flat_map(|group| &group.declarators).map(|each| (each.name.text.as_str(), each.name.span)).collect()
    }

    fn misplaced_declaration(&mut self, span: Span, what: &str) {
        let diagnostic =
            self.at(codes::FOREIGN_DECLARATION, span, format!("{what} cannot stand at a pipeline's top level"));
        self.report(diagnostic.with_help("HLSL belongs inside `hlsl { }`"));
    }

    fn declare_pragma(&mut self, declaration: &Declaration, pragma: &'a Pragma, first: &mut PipelinePragma<'a>) {
        let line = self.file.to_line_end(declaration.span);
        match (pragma.name.text.as_str(), *first) {
            ("pipeline", None) => {
                *first = Some((pragma, line));
                declaration.doc.tags().for_each(|tag| self.useless_tag(tag, "`#pragma pipeline`", &[]));
            }
            ("pipeline", Some((_, earlier))) => {
                let message = "a file has one `#pragma pipeline`; this one is ignored";
                self.error_with_label(codes::REPEATED_PIPELINE_PRAGMA, line, message, (earlier, "put its keys here"));
            }
            (name @ ("material" | "instance"), _) => {
                self.error(codes::FOREIGN_DECLARATION, line, format!("`#pragma {name}` does not belong in a pipeline"));
            }
            (name @ ("layout" | "region" | "endregion"), _) => {
                self.error(
                    codes::USELESS_PRAGMA,
                    line,
                    format!("a pipeline has no graph for `#pragma {name}` to arrange"),
                );
            }
            _ => {}
        }
    }

    fn declare_buffer(
        &mut self,
        doc: &Doc,
        buffer: &'a Buffer,
        variables: &FxHashMap<&str, Span>,
        taken: &mut CaseInsensitiveNames<'a>,
    ) {
        let Name { text: name, span } = &buffer.name;
        if BuiltIn::parse(name).is_some() {
            self.error(codes::BUILT_IN_REDECLARED, *span, format!("`{name}` is built in: use it without declaring it"));
        } else if name == WEIGHT {
            self.error(codes::DUPLICATE_BUFFER, *span, format!("`{WEIGHT}` is the name of the pipeline's weight"));
        } else if let Some(&variable) = variables.get(name.as_str()) {
            let message = format!("`{name}` is already the name of a variable");
            self.error_with_label(codes::DUPLICATE_BUFFER, *span, message, (variable, "the variable"));
        } else if let Some(earlier) = taken.insert(&buffer.name) {
            let message = duplicate_message(&buffer.name, earlier);
            self.error_with_label(codes::DUPLICATE_BUFFER, *span, message, (earlier.span, "the first buffer"));
        } else {
            let description = self.description(doc, "a buffer");
            self.names.insert(name, Global::Buffer(self.buffers.len()));
            self.buffers.push(DeclaredBuffer::new(buffer, description));
        }
    }

    fn declare_pass(
        &mut self,
        declaration: &Declaration,
        pass: &'a Pass,
        taken: &mut CaseInsensitiveNames<'a>,
    ) -> Option<PassBuilder<'a>> {
        if let Some(earlier) = taken.insert(&pass.name) {
            let message = duplicate_message(&pass.name, earlier);
            self.error_with_label(codes::DUPLICATE_PASS, pass.name.span, message, (earlier.span, "the first pass"));
            return None;
        }
        let builder = PassBuilder::new(pass, declaration.span, self.description(&declaration.doc, "a pass"));
        self.gaps.any |= builder.is_broken;
        Some(builder)
    }

    fn declare_shared(&mut self, doc: &Doc, block: HlslBlock) {
        if let Some((first, _)) = &self.shared {
            let message = "a file has one `hlsl` block outside its passes";
            return self.error_with_label(
                codes::REPEATED_FILE_BLOCK,
                block.word,
                message,
                (first.word, "move the code here"),
            );
        }
        doc.tags().for_each(|tag| self.useless_tag(tag, "an `hlsl` block", &[]));
        self.pipeline.shared_hlsl = Some(self.hlsl_text(block));
        self.shared = Some((block, TopLevel::of_block(self.file, block.code)));
    }

    /// Reads the description of a declaration that takes only `@desc`, and reports its other tags.
    fn description(&mut self, doc: &Doc, what: &str) -> String {
        doc.tags()
            .filter(|tag| tag.key != DocTag::Desc.name())
            .for_each(|tag| self.useless_tag(tag, what, &[DocTag::Desc]));
        doc.description()
    }

    /// Reports a tag that has no effect. `useful` lists the tags that would have one there.
    pub(super) fn useless_tag(&mut self, tag: &Tag, what: &str, useful: &[DocTag]) {
        let mut diagnostic = self.at(codes::USELESS_TAG, tag.span, format!("`@{}` has no effect on {what}", tag.key));
        if let Some(known) = passlab_model::diagnostic::closest(&tag.key, useful.iter().map(|tag| tag.name())) {
            let key = Span::new(tag.span.start as usize + 1, tag.span.start as usize + 1 + tag.key.len());
            diagnostic = diagnostic.with_help(format!("did you mean `@{known}`?")).with_replacement_at(key, known);
        }
        self.report(diagnostic);
    }
}
