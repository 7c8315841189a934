//! The one namespace of a unit: its globals, functions and structs.

mod linking;

use std::cell::RefCell;
use std::sync::Arc;

use passlab_dsp::syntax::{
    self, Declaration, DeclarationKind, Declarator, Direction, Doc, FunctionBody, Linkage, Name, SourceFile, Storage,
    Variables,
};
use passlab_model::source::{FileKind, Location};
use rustc_hash::{FxHashMap, FxHashSet};

use super::codes;
use super::custom::Body;
use super::graph::math;
use super::report::Report;

#[derive(Default)]
pub(crate) struct Scope<'a> {
    items: FxHashMap<&'a str, (Item, Location)>,
    pub globals: Vec<Global<'a>>,
    pub functions: Vec<Function<'a>>,
    pub structs: Vec<Struct<'a>>,
    /// A header is missing, so an unknown name was probably declared there.
    pub incomplete: bool,
    /// How many of the items come from `headers`, and so have been checked already.
    pub inherited: Counts,
    headers: Option<&'a HeaderScope>,
    /// Where each function that is not inherited is declared.
    positions: Vec<Position>,
    /// In a scope of headers alone, the names that were looked up and have no usable declaration.
    undeclared: Option<RefCell<FxHashSet<String>>>,
    links: linking::Links<'a>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub globals: usize,
    pub functions: usize,
    pub structs: usize,
}

/// The index of a file, and that of a declaration in it.
type Position = (usize, usize);

/// A scope of headers that borrows nothing, so that it can be cached and extended by each file that includes them.
#[derive(Default)]
pub(super) struct HeaderScope {
    file_count: usize,
    items: FxHashMap<String, (Item, Location)>,
    /// The declarations of globals and structs.
    others: Vec<Position>,
    functions: Vec<(Position, Option<Arc<Body>>)>,
    undeclared: FxHashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Item {
    Global(usize),
    Function(usize),
    Struct(usize),
    /// Its declaration has an error, which has been reported.
    Broken,
}

pub(crate) struct Global<'a> {
    pub file: &'a SourceFile,
    pub doc: &'a Doc,
    pub variables: &'a Variables,
    pub declarator: &'a Declarator,
}

pub(crate) struct Function<'a> {
    pub file: &'a SourceFile,
    pub doc: &'a Doc,
    pub syntax: &'a syntax::Function,
    /// Present for a `@custom` function.
    pub custom: Option<Arc<Body>>,
}

pub(crate) struct Struct<'a> {
    pub file: &'a SourceFile,
    pub doc: &'a Doc,
    pub syntax: &'a syntax::Struct,
}

/// The name that `@name` gives a declaration, or else its own.
pub(super) fn public_name<'a>(doc: &'a Doc, name: &'a Name) -> &'a str {
    doc.tag("name").map(|tag| tag.value.trim_matches('"')).filter(|value| !value.is_empty()).unwrap_or(&name.text)
}

/// The last part of an asset path such as `/Game/Fx/M_A.M_A` or `Material'/Game/Fx/M_A'`. A bare name is its own.
pub(crate) fn asset_name(written: &str) -> &str {
    let path = written.trim().trim_end_matches([')', '\'', '"', ' ']);
    match path.rsplit_once(['/', '"', '\'']) {
        Some((_, last)) => last.split('.').next().unwrap_or(last),
        None => path,
    }
}

/// The name of the material that this declaration is the entry of.
pub(crate) fn material_name<'a>(doc: &'a Doc, function: &'a syntax::Function) -> Option<&'a str> {
    let is_entry = function.linkage == Linkage::Export
        && function.return_type.text == "void"
        && matches!(&function.parameters[..], [only] if only.direction == Direction::InOut && only.ty.text == "material");
    is_entry.then(|| asset_name(public_name(doc, &function.name)))
}

impl<'a> Global<'a> {
    pub fn public_name(&self) -> &'a str {
        public_name(self.doc, &self.declarator.name)
    }

    pub fn location(&self) -> Location {
        self.file.locate(self.declarator.name.span)
    }

    pub fn is_uniform(&self) -> bool {
        self.variables.storage == Storage::Uniform
    }

    pub fn is_switch(&self) -> bool {
        self.is_uniform() && self.variables.ty.text == "bool" && self.doc.tag("static").is_some()
    }
}

impl<'a> Function<'a> {
    pub fn name(&self) -> &'a str {
        &self.syntax.name.text
    }

    pub fn location(&self) -> Location {
        self.file.locate(self.syntax.name.span)
    }
}

impl<'a> Scope<'a> {
    pub fn new(files: &'a [Arc<SourceFile>], incomplete: bool, report: &mut Report) -> Self {
        Self { incomplete, ..Self::default() }.with_files(files, 0, report)
    }

    pub(super) fn of_headers(files: &'a [Arc<SourceFile>], incomplete: bool, report: &mut Report) -> Self {
        Self { incomplete, undeclared: Some(RefCell::default()), ..Self::default() }.with_files(files, 0, report)
    }

    /// `files` must begin with the files of `headers`. Returns `None` if the other files declare a name that the
    /// headers looked up and did not find.
    pub(super) fn extending(
        headers: &'a HeaderScope,
        files: &'a [Arc<SourceFile>],
        incomplete: bool,
        report: &mut Report,
    ) -> Option<Self> {
        let mut scope = Self { incomplete, headers: Some(headers), ..Self::default() };
        for &(file, index) in &headers.others {
            let (file, Declaration { doc, kind, .. }) = (&*files[file], &files[file].declarations[index]);
            match kind {
                DeclarationKind::Variables(variables) => {
                    let global = |declarator| Global { file, doc, variables, declarator };
                    scope.globals.extend(variables.declarators.iter().map(global));
                }
                DeclarationKind::Struct(syntax) => scope.structs.push(Struct { file, doc, syntax }),
                _ => {}
            }
        }
        scope.functions.reserve(headers.functions.len() + 1);
        for &((file, index), ref custom) in &headers.functions {
            let (file, Declaration { doc, kind, .. }) = (&*files[file], &files[file].declarations[index]);
            if let DeclarationKind::Function(syntax) = kind {
                scope.functions.push(Function { file, doc, syntax, custom: custom.clone() });
            }
        }
        scope.inherited =
            Counts { globals: scope.globals.len(), functions: scope.functions.len(), structs: scope.structs.len() };
        let mut own_report = Report::default();
        let scope = scope.with_files(files, headers.file_count, &mut own_report);
        if scope.items.keys().any(|name| headers.undeclared.contains(*name)) {
            return None;
        }
        report.extend(own_report.finish());
        Some(scope)
    }

    pub(super) fn detach(self, files: &[Arc<SourceFile>]) -> HeaderScope {
        let mut others = Vec::new();
        for (file, source) in files.iter().enumerate() {
            for (index, declaration) in source.declarations.iter().enumerate() {
                if matches!(declaration.kind, DeclarationKind::Variables(_) | DeclarationKind::Struct(_)) {
                    others.push((file, index));
                }
            }
        }
        HeaderScope {
            file_count: files.len(),
            items: self.items.into_iter().map(|(name, item)| (name.to_owned(), item)).collect(),
            others,
            functions: self.positions.into_iter().zip(self.functions.into_iter().map(|it| it.custom)).collect(),
            undeclared: self.undeclared.unwrap_or_default().into_inner(),
        }
    }

    /// Adds the declarations of `files[first..]`.
    fn with_files(mut self, files: &'a [Arc<SourceFile>], first: usize, report: &mut Report) -> Self {
        let mut broken = Vec::new();
        for (index, file) in files.iter().enumerate().skip(first) {
            let is_included = index + 1 < files.len() || self.undeclared.is_some();
            let is_header = is_included || FileKind::of(&file.path) == Some(FileKind::Header);
            for (position, declaration) in file.declarations.iter().enumerate() {
                let names = self.add(file, declaration, is_header, report);
                broken.extend(names.iter().map(|name| (name, file.locate(name.span))));
                self.positions.resize(self.functions.len() - self.inherited.functions, (index, position));
            }
        }
        for (name, location) in broken {
            if self.find(&name.text).is_none() {
                self.items.insert(&name.text, (Item::Broken, location));
            }
        }
        self
    }

    fn find(&self, name: &str) -> Option<&(Item, Location)> {
        self.items.get(name).or_else(|| self.headers?.items.get(name))
    }

    pub fn item(&self, name: &str) -> Option<Item> {
        let item = self.find(name).map(|(item, _)| *item);
        if let (Some(undeclared), None | Some(Item::Broken)) = (&self.undeclared, item)
            && !undeclared.borrow().contains(name)
        {
            undeclared.borrow_mut().insert(name.to_owned());
        }
        item
    }

    pub fn location(&self, name: &str) -> Option<&Location> {
        self.find(name).map(|(_, location)| location)
    }

    /// Adds a declaration, and returns the names that an error kept it from declaring.
    fn add(
        &mut self,
        file: &'a SourceFile,
        declaration: &'a Declaration,
        is_header: bool,
        report: &mut Report,
    ) -> &'a [Name] {
        let doc = &declaration.doc;
        match &declaration.kind {
            DeclarationKind::Variables(variables) => {
                for declarator in &variables.declarators {
                    self.declare(file, &declarator.name, Item::Global(self.globals.len()), report);
                    self.globals.push(Global { file, doc, variables, declarator });
                }
            }
            DeclarationKind::Struct(syntax) => {
                self.declare(file, &syntax.name, Item::Struct(self.structs.len()), report);
                self.structs.push(Struct { file, doc, syntax });
            }
            DeclarationKind::Function(syntax) => {
                let function = Function { file, doc, syntax, custom: None };
                if !self.add_function(function, is_header, report) {
                    return std::slice::from_ref(&syntax.name);
                }
            }
            DeclarationKind::Broken(names) => return names,
            _ => {}
        }
        &[]
    }

    fn add_function(&mut self, mut function: Function<'a>, is_header: bool, report: &mut Report) -> bool {
        let Function { file, doc, syntax, .. } = function;
        let (name, at) = (function.name(), function.location());
        if let Some(tag) = doc.tag("layer").or(doc.tag("layerblend")) {
            let message = format!("`@{}` makes a material layer, which exists only inside Unreal", tag.key);
            report.add(codes::UNREAL_ONLY.at(file.locate(tag.span), message));
            return false;
        }
        if math::intrinsic(name).is_some() {
            report.add(codes::INTRINSIC_REDEFINED.at(at, format!("`{name}` is an intrinsic, and cannot be redefined")));
            return false;
        }
        if is_header && syntax.linkage == Linkage::Export {
            report.add(codes::MISPLACED_DECLARATION.at(at, "a header or an included file cannot `export`"));
        }
        match syntax.body {
            FunctionBody::None if syntax.is_extern() => {
                if !matches!(self.find(name), Some((Item::Function(_), _))) {
                    self.declare(file, &syntax.name, Item::Function(self.functions.len()), report);
                    self.functions.push(function);
                }
                return true;
            }
            // Any order of declaration is accepted, so a prototype adds nothing.
            FunctionBody::None => return true,
            FunctionBody::Custom(span) => function.custom = Some(Arc::new(Body::scan(file, span, report))),
            FunctionBody::Graph(_) => {}
        }
        self.declare(file, &syntax.name, Item::Function(self.functions.len()), report);
        self.functions.push(function);
        true
    }

    fn declare(&mut self, file: &SourceFile, name: &'a Name, item: Item, report: &mut Report) {
        let at = file.locate(name.span);
        // The source of an asset may include the header that declares it as `extern`.
        let gives_way = |old: Item| match (old, item) {
            (Item::Function(old), Item::Function(_)) => self.functions[old].syntax.is_extern(),
            _ => old == Item::Broken,
        };
        match self.find(&name.text).filter(|(old, _)| !gives_way(*old)) {
            // An instance reports this under a code of its own.
            Some(_) if FileKind::of(&file.path) == Some(FileKind::Instance) => {}
            Some((_, first)) => {
                let repeated = codes::DUPLICATE_NAME.at(at, format!("`{}` is declared twice", name.text));
                report.add(repeated.with_label(first.clone(), "it is first declared here"));
            }
            None => drop(self.items.insert(&name.text, (item, at))),
        }
    }
}
