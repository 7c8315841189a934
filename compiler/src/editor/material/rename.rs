//! Renames a name of a material or a header. The result is the edits of every file that uses it.
//!
//! First, each word that is spelled like the name is resolved, in every material, header and instance, and counts if it
//! leads to the same declaration. That also finds the materials that have the name as a parameter. Then instances,
//! pipelines and scenes are searched for references to those materials and their parameters.
//!
//! For example, renaming `uniform float Tint` in `Lib.dsh` changes `Tint` in `M.dss`, which includes that header. It
//! also changes `param Tint` in a pass with `Material = "M"`, and the key `Tint` in the `parameters` of an object that
//! `M` is assigned to. A local `Tint` in another material stays.

use std::collections::{BTreeMap, BTreeSet};

use passlab_dsp::syntax::{self, DeclarationKind, Expr, ExprKind, Pass, PassStatementKind, SourceFile, TokenKind};
use passlab_model::editor::{FileEdits, SymbolKind};
use passlab_model::source::{FileKind, FilePath, Location, Sources, Span, TextEdit};

use super::context::Context;
use super::document::{Document, with_document};
use super::symbols::Symbol;
use crate::editor::renaming::{check_unreserved, without_suffix};
use crate::editor::{Editor, NOTHING_TO_RENAME};
use crate::material::scope::{Global, material_name};
use crate::material::{Library, parent_argument};

/// In a `@custom` body, a texture's name with this after it is its sampler.
const SAMPLER: &str = "Sampler";

struct Renaming<'a> {
    sources: &'a dyn Sources,
    library: &'a Library<'a>,
    old: &'a str,
    new: &'a str,
    declaration: &'a Location,
    /// Where the old name stands.
    places: BTreeSet<Location>,
    /// The materials that have the renamed uniform as a parameter.
    owners: BTreeSet<FilePath>,
    names_material: bool,
}

/// The error says why the name cannot be changed.
pub(in crate::editor) fn rename(
    editor: &Editor,
    path: &FilePath,
    offset: u32,
    new: &str,
) -> Result<Vec<FileEdits>, String> {
    let (sources, library) = (editor.sources, &editor.library);
    let found = with_document(library, path, |document| subject(document, offset));
    let new = without_suffix(new, found.as_ref().map_or("", |(_, suffix)| suffix));
    let symbol = found.map(|(symbol, _)| symbol);
    let symbol = symbol.filter(|symbol| !matches!(symbol.kind, SymbolKind::File | SymbolKind::Buffer));
    let Symbol { label: old, location, .. } = symbol.ok_or(NOTHING_TO_RENAME)?;
    let is_spelt = |at: &Location| sources.read(&at.path).is_some_and(|text| text[at.span.range()] == old);
    let declaration =
        location.filter(is_spelt).ok_or(format!("`{old}` is not declared under that name in this project"))?;
    if !syntax::is_identifier(new) || syntax::RESERVED.contains(&new) || syntax::is_type_name(new) {
        return Err(format!("`{new}` cannot be a name"));
    }
    let (places, owners) = Default::default();
    let mut renaming =
        Renaming { sources, library, old: &old, new, declaration: &declaration, places, owners, names_material: false };
    renaming.visit_all()?;
    if renaming.names_material && new != old && library.names().iter().any(|name| name == new) {
        return Err(format!("there is a material `{new}` already"));
    }
    Ok(renaming.edits())
}

/// What the word at the cursor names, and the suffix that follows that name in a word such as `MapSampler`.
fn subject(document: &Document, offset: u32) -> Option<(Symbol, &'static str)> {
    let cursor = document.cursor(offset);
    document.symbol(&cursor).map(|symbol| (symbol, "")).or_else(|| {
        document.function_at(offset)?.custom.as_ref()?;
        let texture = document.file.slice(cursor.word).strip_suffix(SAMPLER)?;
        let parameter = document.locals(offset).into_iter().find(|local| local.name.text == texture)?;
        Some((document.symbol(&document.cursor(parameter.name.span.start))?, SAMPLER))
    })
}

/// The value of a pass's `Material` key.
pub(super) fn material_of(pass: &Pass) -> Option<(&str, &Expr)> {
    pass.statements.iter().find_map(|statement| match &statement.kind {
        PassStatementKind::Setting(setting) if setting.key.text == "Material" => match &setting.value.bare().kind {
            ExprKind::String(written) => Some((written.trim(), &setting.value)),
            _ => None,
        },
        _ => None,
    })
}

impl Renaming<'_> {
    fn visit_all(&mut self) -> Result<(), String> {
        let (library, paths) = (self.library, self.library.paths());
        for path in paths {
            if let Some(FileKind::Material | FileKind::Header | FileKind::Instance) = FileKind::of(path) {
                with_document(library, path, |document| Some(self.visit_material(document))).transpose()?;
            }
        }
        for path in paths {
            match FileKind::of(path) {
                Some(FileKind::Pipeline) => library.open(path).iter().for_each(|file| self.visit_pipeline(file)),
                Some(FileKind::Instance) => library.open(path).iter().for_each(|file| self.visit_instance(file)),
                Some(FileKind::Scene) => drop(self.visit_scene(path)),
                _ => {}
            }
        }
        Ok(())
    }

    fn visit_material(&mut self, document: &Document) -> Result<(), String> {
        let file = document.file;
        let in_bodies = file.raw_blocks.iter().flat_map(|block| syntax::tokenize(&file.path, &file.text, *block));
        for token in file.tokens.iter().copied().chain(in_bodies).filter(|token| token.kind == TokenKind::Identifier) {
            let (word, start) = (file.slice(token.span), token.span.start);
            if word == self.old && self.is_use(document, token.span) {
                let context = Context::at(&document.cursor(start), false);
                if context.is_some_and(|context| {
                    document.symbols(&context, start).iter().any(|symbol| symbol.label == self.new)
                }) {
                    return Err(format!("`{}` is taken where `{}` is used in {}", self.new, self.old, file.path));
                }
                self.places.insert(file.locate(token.span));
            } else if word == self.new && self.would_be_hidden(document, start) {
                return Err(format!(
                    "`{}` is already used where `{}` is in scope in {}",
                    self.new, self.old, file.path
                ));
            } else if word.strip_suffix(SAMPLER) == Some(self.old) && self.is_custom_parameter(document, start) {
                self.places.insert(file.locate(Span { start, end: start + self.old.len() as u32 }));
            }
        }
        // A `@custom` function and its parameters keep their names in HLSL.
        for function in document.scope.functions.iter().filter(|function| function.custom.is_some()) {
            let parameters = function.syntax.parameters.iter().map(|parameter| &parameter.declarator.name);
            if parameters
                .chain([&function.syntax.name])
                .any(|name| function.file.locate(name.span) == *self.declaration)
            {
                check_unreserved(self.new)?;
            }
        }
        let is_parameter = |global: &Global| global.location() == *self.declaration && global.public_name() == self.old;
        if document.scope.globals.iter().any(is_parameter) {
            self.owners.insert(file.path.clone());
        }
        let mut entries = document
            .scope
            .functions
            .iter()
            .filter(|function| material_name(function.doc, function.syntax) == Some(self.old));
        self.names_material |= entries.any(|function| function.location() == *self.declaration);
        Ok(())
    }

    fn is_use(&self, document: &Document, span: Span) -> bool {
        let body = document.function_at(span.start).and_then(|function| function.custom.as_ref());
        let is_bodys_own = body.is_some_and(|body| body.declared.contains(self.old));
        !is_bodys_own
            && document
                .symbol(&document.cursor(span.start))
                .is_some_and(|symbol| symbol.location.as_ref() == Some(self.declaration))
    }

    /// Whether the renamed local is in scope at a place that has the new name already.
    fn would_be_hidden(&self, document: &Document, offset: u32) -> bool {
        let is_member = document.file.text[..offset as usize].ends_with('.');
        !is_member
            && document.locals(offset).iter().any(|local| document.file.locate(local.name.span) == *self.declaration)
    }

    fn is_custom_parameter(&self, document: &Document, offset: u32) -> bool {
        document.function_at(offset).is_some_and(|function| function.custom.is_some())
            && self.would_be_hidden(document, offset)
    }

    /// Notes the old name in a string that refers to the renamed material.
    fn visit_reference(&mut self, path: &FilePath, text: &str, span: Span, written: &str) {
        if self.names_material && self.library.locate(written).is_ok_and(|at| at == *self.declaration) {
            let spelt = &text[span.range()];
            let last_segment = spelt.rfind('/').map_or(0, |slash| slash + 1);
            for (index, _) in spelt[last_segment..].match_indices(self.old) {
                let start = span.start as usize + last_segment + index;
                self.places.insert(Span::new(start, start + self.old.len()).in_file(path));
            }
        }
    }

    fn visit_instance(&mut self, file: &SourceFile) {
        if let Some(parent) = parent_argument(file) {
            self.visit_reference(&file.path, &file.text, parent.value_span, parent.value.trim());
        }
    }

    fn visit_pipeline(&mut self, file: &SourceFile) {
        for declaration in &file.declarations {
            let DeclarationKind::Pass(pass) = &declaration.kind else { continue };
            let Some((written, value)) = material_of(pass) else { continue };
            self.visit_reference(&file.path, &file.text, value.span, written);
            if !self.has_parameter(written) {
                continue;
            }
            for statement in &pass.statements {
                if let PassStatementKind::Param(param) = &statement.kind
                    && param.key.text == self.old
                {
                    self.places.insert(file.locate(param.key.span));
                }
            }
        }
    }

    /// Whether the renamed uniform is a parameter of this material or instance.
    fn has_parameter(&self, material: &str) -> bool {
        let base = self.library.find(material).ok().and_then(|path| self.library.ancestors(&path).pop());
        base.is_some_and(|base| self.owners.contains(&base))
    }

    fn visit_scene(&mut self, path: &FilePath) -> Option<()> {
        let text = self.sources.read(path)?;
        let scene = crate::scene::document(&text)?;
        for object in scene.get("object")?.as_array_of_tables()? {
            let Some(material) = object.get("material") else { continue };
            let (Some(range), Some(written)) = (material.span(), material.as_str()) else { continue };
            self.visit_reference(path, &text, Span::new(range.start, range.end), written);
            let key = object.get("parameters").and_then(|values| values.as_table_like()?.key(self.old)?.span());
            if let Some(key) = key
                && self.has_parameter(written)
            {
                self.places.insert(Span::new(key.start, key.end).in_file(path));
            }
        }
        Some(())
    }

    fn edits(self) -> Vec<FileEdits> {
        let mut files: BTreeMap<FilePath, Vec<TextEdit>> = BTreeMap::new();
        for Location { path, span } in self.places {
            files.entry(path).or_default().push(TextEdit { span, text: self.new.to_owned() });
        }
        files.into_iter().map(|(path, edits)| FileEdits { path, edits }).collect()
    }
}
