//! Finds every place that names something of a material or a header.
//!
//! First, each word that is spelled like the name is resolved, in every material, header and instance, and counts if it
//! leads to the same declaration. Then instances, pipelines and scenes are searched for references to the material of
//! that name, and to the parameter of that name.
//!
//! For example, `uniform float Tint` in `Lib.dsh` is named by `Tint` in `M.dss`, which includes that header. It is also
//! named by `param Tint` in a pass with `Material = "M"`, and by the key `Tint` in the `parameters` of an object that
//! `M` is assigned to. A local `Tint` in another material is something else.

use passlab_dsp::syntax::{DeclarationKind, Expr, ExprKind, Pass, PassStatementKind, SourceFile};
use passlab_model::editor::SymbolKind;
use passlab_model::source::{FileKind, FilePath, Location, Sources, Span};

use super::assets::declarations_of_asset;
use super::document::{Document, with_document};
use super::symbols::Symbol;
use crate::editor::{Editor, Places, pipeline};
use crate::material::scope::{Function, Global, asset_name, material_name};
use crate::material::{Library, parent_argument};

/// In a `@custom` body, a texture's name with this after it is its sampler.
const SAMPLER: &str = "Sampler";

pub(in crate::editor) fn references(editor: &Editor, path: &FilePath, offset: u32) -> Option<Places> {
    let Symbol { label, kind, location, .. } = with_document(&editor.library, path, |document| {
        subject(document, offset)
            .map(|(symbol, _)| symbol)
            .filter(|symbol| !document.body_declares(offset, &symbol.label))
    })?;
    let declaration = location?;
    match kind {
        SymbolKind::File => None,
        SymbolKind::Buffer => pipeline::references(editor, &declaration.path, declaration.span.start),
        // The only value that has a declaration is an instance's parent.
        SymbolKind::Value => references_to_material(editor, &label),
        _ => {
            let mut places = Places::new();
            for name in spellings(editor, &label, &declaration) {
                places.append(&mut Search::run(editor, &name, &declaration).places);
            }
            for function in declarations_of_asset(&editor.library, &declaration) {
                if function.location != declaration {
                    places.append(&mut Search::run(editor, &function.name, &function.location).places);
                }
                places.extend(function.in_tag);
            }
            Some(places)
        }
    }
}

/// Finds the declaration of a material or an instance, and every string that refers to it.
pub(in crate::editor) fn references_to_material(editor: &Editor, written: &str) -> Option<Places> {
    let declaration = editor.library.locate(written).ok()?;
    let mut search = Search { names_material: true, ..Search::new(editor, asset_name(written), &declaration) };
    search.visit_all();
    search.places.insert(declaration.clone());
    Some(search.places)
}

/// With `@name`, a uniform or a material has one name in code, and another in instances, pipelines and scenes.
fn spellings(editor: &Editor, label: &str, declaration: &Location) -> Vec<String> {
    let both = with_document(&editor.library, &declaration.path, |Document { scope, .. }| {
        let global = scope.globals.iter().find(|global| global.location() == *declaration);
        let names = global.map(|global| [&global.declarator.name.text, global.public_name()]).or_else(|| {
            let function = scope.functions.iter().find(|function| function.location() == *declaration)?;
            Some([function.name(), material_name(function.doc, function.syntax)?])
        });
        Some(names?.map(str::to_owned).to_vec())
    });
    let mut names = both.unwrap_or_else(|| vec![label.to_owned()]);
    names.dedup();
    names
}

/// What the word at the cursor names, and the suffix that follows that name in a word such as `MapSampler`.
pub(super) fn subject(document: &Document, offset: u32) -> Option<(Symbol, &'static str)> {
    let cursor = document.cursor(offset);
    document.symbol(&cursor).map(|symbol| (symbol, "")).or_else(|| {
        document.function_at(offset)?.custom.as_ref()?;
        let texture = document.file.slice(cursor.word).strip_suffix(SAMPLER)?;
        let parameter = document.locals(offset).into_iter().find(|local| local.name.text == texture)?;
        Some((document.symbol(&document.cursor(parameter.name.span.start))?, SAMPLER))
    })
}

fn may_name_argument(file: &SourceFile, word: Span) -> bool {
    file.tokens_before(word.start).last().is_some_and(|last| ["(", ","].contains(&file.slice(last.span)))
        && file.text[word.end as usize..].trim_start().starts_with(['=', '/'])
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

/// The places where one declaration is named by one spelling.
pub(super) struct Search<'a> {
    sources: &'a dyn Sources,
    library: &'a Library<'a>,
    pub name: &'a str,
    pub declaration: &'a Location,
    pub places: Places,
    pub names_material: bool,
}

impl<'a> Search<'a> {
    fn new(editor: &'a Editor<'a>, name: &'a str, declaration: &'a Location) -> Self {
        let (sources, library) = (editor.sources, &editor.library);
        Self { sources, library, name, declaration, places: Places::new(), names_material: false }
    }

    pub fn run(editor: &'a Editor<'a>, name: &'a str, declaration: &'a Location) -> Self {
        let mut search = Self::new(editor, name, declaration);
        search.visit_all();
        search
    }

    /// The materials, headers and instances that can see the declaration, and have one of `words` in their text.
    pub fn files_spelling(&self, words: &[&str]) -> Vec<&'a FilePath> {
        let library = self.library;
        let sees_declaration = |path: &FilePath| {
            let is_declaring = |file: &std::sync::Arc<SourceFile>| file.path == self.declaration.path;
            library.open(path).is_some_and(|file| library.unit(file).files.iter().any(is_declaring))
        };
        let is_concerned = |path: &&FilePath| match FileKind::of(path) {
            Some(FileKind::Material | FileKind::Header) => self.spells(path, words) && sees_declaration(path),
            Some(FileKind::Instance) => self.spells(path, words),
            _ => false,
        };
        library.paths().iter().filter(is_concerned).collect()
    }

    fn spells(&self, path: &str, words: &[&str]) -> bool {
        self.sources.read(path).is_some_and(|text| words.iter().any(|word| text.contains(word)))
    }

    fn visit_all(&mut self) {
        let (library, name) = (self.library, self.name);
        for path in self.files_spelling(&[name, if name.contains('_') { "::" } else { name }]) {
            with_document(library, path, |document| {
                self.visit_material(document);
                Some(())
            });
        }
        for path in library.paths() {
            match FileKind::of(path) {
                Some(FileKind::Pipeline | FileKind::Instance | FileKind::Scene) if !self.spells(path, &[name]) => {}
                Some(FileKind::Pipeline) => library.open(path).iter().for_each(|file| self.visit_pipeline(file)),
                Some(FileKind::Instance) => library.open(path).iter().for_each(|file| self.visit_instance(file)),
                Some(FileKind::Scene) => drop(self.visit_scene(path)),
                _ => {}
            }
        }
    }

    fn visit_material(&mut self, document: &Document) {
        let (file, declared) = (document.file, self.declaration);
        let owner = document.function_at(declared.span.start).filter(|_| file.path == declared.path);
        for span in document.identifiers() {
            let (word, start) = (file.slice(span), span.start);
            // Resolving a word is slow, and outside its function a local can be named only as an argument's name.
            let is_outside =
                |owner: &Function| !document.function_at(start).is_some_and(|here| std::ptr::eq(here, owner));
            if word == self.name && !may_name_argument(file, span) && owner.is_some_and(is_outside) {
                continue;
            }
            if let Some((whole, name)) = document.qualified_name(span) {
                if name == self.name && self.is_use(document, start) {
                    self.places.insert(file.locate(whole));
                }
                continue;
            }
            let is_sampler = word.strip_suffix(SAMPLER) == Some(self.name) && self.is_custom_parameter(document, start);
            if is_sampler || (word == self.name && self.is_use(document, start)) {
                self.places.insert(file.locate(Span { start, end: start + self.name.len() as u32 }));
            }
        }
        self.names_material |= document.scope.functions.iter().any(|function| {
            material_name(function.doc, function.syntax) == Some(self.name) && function.location() == *self.declaration
        });
    }

    fn is_use(&self, document: &Document, offset: u32) -> bool {
        let leads_there = |symbol: Symbol| symbol.location.as_ref() == Some(self.declaration);
        !document.body_declares(offset, self.name) && document.symbol(&document.cursor(offset)).is_some_and(leads_there)
    }

    /// Whether the declaration is that of a local, which the word at `offset` could name.
    pub fn is_local_in_scope(&self, document: &Document, offset: u32) -> bool {
        let is_member = document.file.text[..offset as usize].ends_with('.');
        !is_member
            && document.locals(offset).iter().any(|local| document.file.locate(local.name.span) == *self.declaration)
    }

    fn is_custom_parameter(&self, document: &Document, offset: u32) -> bool {
        document.function_at(offset).is_some_and(|function| function.custom.is_some())
            && self.is_local_in_scope(document, offset)
    }

    /// Notes the name in a string that refers to the material.
    fn visit_reference(&mut self, path: &FilePath, text: &str, span: Span, written: &str) {
        if self.names_material && self.library.locate(written).is_ok_and(|at| at == *self.declaration) {
            let spelt = &text[span.range()];
            let last_segment = spelt.rfind('/').map_or(0, |slash| slash + 1);
            for (index, _) in spelt[last_segment..].match_indices(self.name) {
                let start = span.start as usize + last_segment + index;
                self.places.insert(Span::new(start, start + self.name.len()).in_file(path));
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
            for statement in &pass.statements {
                if let PassStatementKind::Param(param) = &statement.kind
                    && param.key.text == self.name
                    && self.has_parameter(written)
                {
                    self.places.insert(file.locate(param.key.span));
                }
            }
        }
    }

    /// Whether the uniform is a parameter of this material or instance.
    fn has_parameter(&self, material: &str) -> bool {
        let base = self.library.find(material).ok().and_then(|path| self.library.ancestors(&path).pop());
        let is_parameter =
            |global: &Global| global.location() == *self.declaration && global.public_name() == self.name;
        let declares = |document: &Document| Some(document.scope.globals.iter().any(is_parameter));
        base.and_then(|base| with_document(self.library, &base, declares)) == Some(true)
    }

    fn visit_scene(&mut self, path: &FilePath) -> Option<()> {
        let text = self.sources.read(path)?;
        let scene = crate::scene::document(&text)?;
        for object in scene.get("object")?.as_array_of_tables()? {
            let Some(material) = object.get("material") else { continue };
            let (Some(range), Some(written)) = (material.span(), material.as_str()) else { continue };
            self.visit_reference(path, &text, Span::new(range.start, range.end), written);
            let key = object.get("parameters").and_then(|values| values.as_table_like()?.key(self.name)?.span());
            if let Some(key) = key
                && self.has_parameter(written)
            {
                self.places.insert(Span::new(key.start, key.end).in_file(path));
            }
        }
        Some(())
    }
}
