//! The names that mean something in each context.

use passlab_dsp::syntax::{self, DeclarationKind, Declarator, Name, SourceFile, TEXTURE_TYPES};
use passlab_model::Word;
use passlab_model::editor::SymbolKind;
use passlab_model::source::{FileKind, Location, Span, stem};

use super::context::{Callee, Context};
use super::document::{Document, with_document};
use crate::editor::cursor::{Cursor, word_around};
use crate::material::eval::{SAMPLING_FUNCTIONS, Type, as_node_call, class_of};
use crate::material::fields::FIELDS;
use crate::material::graph::math;
use crate::material::nodes::texture::Decoding;
use crate::material::nodes::{self, Node, float_type};
use crate::material::scope::{Global, Item};
use crate::material::{settings, uniforms};

pub(super) struct Symbol {
    pub label: String,
    pub kind: SymbolKind,
    /// Its declaration.
    pub code: String,
    pub doc: String,
    pub location: Option<Location>,
    /// Hover recognises an alias, but completion offers only the main spelling.
    pub is_alias: bool,
}

impl Symbol {
    fn new(label: &str, kind: SymbolKind, code: impl Into<String>, doc: impl Into<String>) -> Self {
        Self { label: label.to_owned(), kind, code: code.into(), doc: doc.into(), location: None, is_alias: false }
    }

    fn word(label: &str, kind: SymbolKind) -> Self {
        Self::new(label, kind, "", "")
    }

    fn variable(file: &SourceFile, ty: &Name, declarator: &Declarator, kind: SymbolKind) -> Self {
        let name = &declarator.name;
        let brackets = if declarator.dimensions.is_empty() { "" } else { "[]" };
        Self::new(&name.text, kind, format!("{} {}{brackets}", ty.text, name.text), "").at(file.locate(name.span))
    }

    fn global(global: &Global) -> Self {
        let (kind, storage) = if global.is_uniform() {
            (SymbolKind::Variable, "uniform")
        } else {
            (SymbolKind::Constant, "static const")
        };
        let code = format!("{storage} {} {}", global.variables.ty.text, global.file.slice(global.declarator.span));
        Self::new(&global.declarator.name.text, kind, code, global.doc.description()).at(global.location())
    }

    fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    fn alias_if(self, is_alias: bool) -> Self {
        Self { is_alias, ..self }
    }
}

/// A node, an intrinsic or a function.
pub(super) struct Callable {
    /// The text before the `(`.
    head: String,
    /// The `code` of each symbol is the parameter's declaration.
    parameters: Vec<Symbol>,
    node: Option<&'static Node>,
    tail: String,
    pub doc: String,
}

impl Callable {
    fn built_in(name: &str, parameters: &[&str], doc: &str) -> Self {
        let parameter = |name: &&str| {
            Symbol::new(name, SymbolKind::Key, *name, doc).alias_if(!name.starts_with(char::is_uppercase))
        };
        Self {
            head: name.to_owned(),
            parameters: parameters.iter().map(parameter).collect(),
            node: None,
            tail: String::new(),
            doc: doc.to_owned(),
        }
    }

    fn node(node: &'static Node) -> Self {
        let parameters =
            node.arguments.iter().map(|argument| argument_symbol(node, argument, argument.name())).collect();
        Self {
            head: format!("UE.{}", node.name()),
            parameters,
            node: Some(node),
            tail: format!(" : {}", node.result()),
            doc: node.doc.to_owned(),
        }
    }

    /// The signature, and where each parameter stands in it.
    pub fn label(&self) -> (String, Vec<Span>) {
        let (mut label, mut spans) = (format!("{}(", self.head), Vec::new());
        for parameter in &self.parameters {
            label += if spans.is_empty() { "" } else { ", " };
            spans.push(Span::new(label.len(), label.len() + parameter.code.len()));
            label += &parameter.code;
        }
        (format!("{label}){}", self.tail), spans)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.node.map_or_else(
            || self.parameters.iter().position(|parameter| parameter.label == name),
            |node| node.argument(name),
        )
    }

    fn symbol(&self, name: &str) -> Symbol {
        Symbol::new(name, SymbolKind::Function, self.label().0, &self.doc)
    }
}

fn argument_symbol(node: &Node, argument: &nodes::Argument, label: &str) -> Symbol {
    let role = if argument.is_pin() { "A pin" } else { "A constant property" };
    Symbol::new(label, SymbolKind::Key, argument.declaration(), format!("{role} of UE.{}. {}", node.name(), node.doc))
}

const METHODS: [(&str, &[&str], &str); 2] = [
    ("Sample", &["uv"], "The filtered texel. A sampler may come first, and has no effect."),
    (
        "SampleLevel",
        &["uv", "mip"],
        "The filtered texel of one mip level. A sampler may come first, and has no effect.",
    ),
];

#[rustfmt::skip]
const KEYWORDS: [&str; 20] = [
    "uniform", "static", "const", "export", "in", "out", "inout", "struct", "if", "else", "for", "while", "do",
    "return", "break", "continue", "true", "false", "import", "void",
];
const TYPES: [&str; 8] = ["float", "float2", "float3", "float4", "int", "bool", "material", "SamplerState"];

impl<'a> Document<'a> {
    /// What the word at the cursor means.
    pub fn symbol(&self, cursor: &Cursor<'_>) -> Option<Symbol> {
        let (word, context) = (self.file.slice(cursor.word), Context::at(cursor, false)?);
        if let Some((_, name)) = self.qualified_name(cursor.word) {
            return self.symbol_named(&context, cursor.word.start, &name);
        }
        let label = match &context {
            Context::PragmaKey { .. } => settings::find_key(word).map_or(word, |key| key.name),
            _ => word,
        };
        self.symbol_named(&context, cursor.word.start, label).or_else(|| self.swizzle(&context, word))
    }

    pub fn symbol_named(&self, context: &Context, offset: u32, name: &str) -> Option<Symbol> {
        let symbols = match context {
            Context::Value => self.values(offset, Some(name)),
            _ => self.symbols(context, offset),
        };
        symbols.into_iter().find(|symbol| symbol.label == name)
    }

    fn swizzle(&self, context: &Context, word: &str) -> Option<Symbol> {
        let &Context::Member(object) = context else { return None };
        let whole = Span {
            end: word_around(&self.file.text, self.file.text.ceil_char_boundary(object.end as usize + 1) as u32).end,
            ..object
        };
        let Type::Number(_, width) = self.type_of(whole)? else { return None };
        Some(Symbol::new(word, SymbolKind::Member, format!("{} {word}", float_type(width)), ""))
    }

    /// The nearest declarations come first.
    pub fn symbols(&self, context: &Context, offset: u32) -> Vec<Symbol> {
        match *context {
            Context::Value => self.values(offset, None),
            Context::Member(object) => self.members(object),
            Context::Node => {
                nodes::all().flat_map(|node| node.names().map(move |name| Callable::node(node).symbol(name))).collect()
            }
            Context::ArgumentName { ref callee, may_be_value } => {
                let mut symbols = if may_be_value { self.values(offset, None) } else { Vec::new() };
                symbols.extend(self.argument_names(callee));
                symbols
            }
            Context::Property { argument, pipeline } => self.property_values(argument, pipeline),
            Context::PragmaName => {
                vec![Symbol::word(if self.is_instance() { "instance" } else { "material" }, SymbolKind::Keyword)]
            }
            Context::PragmaKey { instance } => {
                let keys = settings::KEYS.iter().filter(|key| key.on_instances || !instance);
                let parent = Symbol::new(
                    "Parent",
                    SymbolKind::Key,
                    "Parent",
                    "The material or instance that this one starts from.",
                );
                instance
                    .then_some(parent)
                    .into_iter()
                    .chain(keys.map(|key| Symbol::new(key.name, SymbolKind::Key, key.name, key.doc)))
                    .collect()
            }
            Context::PragmaValue("Parent") => {
                let material =
                    |name: String| Some(Symbol::word(&name, SymbolKind::Value).at(self.library.locate(&name).ok()?));
                self.library
                    .names()
                    .into_iter()
                    .filter_map(material)
                    .filter(|symbol| symbol.label != stem(&self.file.path))
                    .collect()
            }
            Context::PragmaValue(key) => {
                let values = settings::find_key(key).map(settings::Key::values).unwrap_or_default();
                values.into_iter().map(|value| Symbol::word(value, SymbolKind::Value)).collect()
            }
            Context::Tag => {
                let tags = uniforms::TAGS.into_iter().chain([("custom", "The function's body is real HLSL.")]);
                tags.map(|(tag, doc)| Symbol::new(tag, SymbolKind::Key, format!("@{tag}"), doc)).collect()
            }
            Context::SamplerType => Decoding::ALL
                .iter()
                .map(|kind| Symbol::new(kind.name(), SymbolKind::Value, kind.name(), kind.doc()))
                .collect(),
        }
    }

    pub fn is_instance(&self) -> bool {
        FileKind::of(&self.file.path) == Some(FileKind::Instance)
    }

    /// With `wanted`, globals and functions of other names are left out, since a large header has thousands.
    fn values(&self, offset: u32, wanted: Option<&str>) -> Vec<Symbol> {
        let is_wanted = |name: &str| wanted.is_none_or(|wanted| wanted == name);
        let mut symbols = Vec::new();
        let is_here = |field: &Symbol| {
            field.location.as_ref().is_some_and(|at| at.path == self.file.path && at.span.start == offset)
        };
        symbols.extend((0..self.scope.structs.len()).flat_map(|index| self.struct_fields(index)).filter(is_here));
        symbols.extend(self.locals(offset).iter().rev().map(|local| match local.declared {
            Some((ty, declarator)) => Symbol::variable(self.file, ty, declarator, SymbolKind::Variable),
            None => Symbol::word(&local.name.text, SymbolKind::Variable).at(self.file.locate(local.name.span)),
        }));
        if self.is_instance() {
            symbols.extend(self.inherited_uniforms().unwrap_or_default());
        } else {
            let globals = self.scope.globals.iter().filter(|global| is_wanted(&global.declarator.name.text));
            symbols.extend(globals.map(Symbol::global));
        }
        for item in &self.scope.structs {
            let name = &item.syntax.name;
            symbols.push(
                Symbol::new(&name.text, SymbolKind::Type, format!("struct {}", name.text), item.doc.description())
                    .at(item.file.locate(name.span)),
            );
        }
        let own = self.scope.functions.iter().map(|function| function.name());
        let built_in = math::INTRINSICS.iter().map(|math| math.name).chain(SAMPLING_FUNCTIONS.map(|(name, _)| name));
        for name in own.chain(built_in).filter(|name| is_wanted(name)) {
            let symbol = self.callable(&Callee::Function(name)).map(|callable| callable.symbol(name));
            symbols.extend(symbol.map(|symbol| Symbol { location: self.scope.location(name).cloned(), ..symbol }));
        }
        symbols.push(Symbol::new("UE", SymbolKind::Type, "UE", "Unreal's material nodes."));
        symbols.extend(TYPES.iter().chain(&TEXTURE_TYPES).map(|name| Symbol::word(name, SymbolKind::Type)));
        symbols.extend(KEYWORDS.map(|keyword| Symbol::word(keyword, SymbolKind::Keyword)));
        symbols
    }

    /// The uniforms of an instance's material, under the names that the instance knows them by.
    pub fn inherited_uniforms(&self) -> Option<Vec<Symbol>> {
        let base = self.library.ancestors(&self.file.path).pop()?;
        with_document(self.library, &base, |material| {
            let uniforms = material.scope.globals.iter().filter(|global| global.is_uniform());
            Some(
                uniforms
                    .map(|global| Symbol { label: global.public_name().to_owned(), ..Symbol::global(global) })
                    .collect(),
            )
        })
    }

    fn struct_fields(&self, index: usize) -> Vec<Symbol> {
        let item = &self.scope.structs[index];
        let groups = item.syntax.fields.iter().map(|field| &field.variables);
        groups
            .flat_map(|group| {
                group.declarators.iter().map(|field| Symbol::variable(item.file, &group.ty, field, SymbolKind::Member))
            })
            .collect()
    }

    fn members(&self, object: Span) -> Vec<Symbol> {
        let member = |name: &str, width: usize, doc: &str| {
            Symbol::new(name, SymbolKind::Member, format!("{} {name}", float_type(width)), doc)
        };
        let expr = syntax::parse_postfix(self.file, object).ok();
        let node =
            expr.as_ref().and_then(as_node_call).and_then(|(name, arguments)| nodes::find(class_of(name, arguments).0));
        let outputs = node
            .iter()
            .flat_map(|node| node.named_outputs().into_iter().map(|(name, width)| member(name, width, node.doc)));
        let mut symbols: Vec<Symbol> = outputs.collect();
        match self.type_of(object) {
            Some(Type::Number(_, width)) => {
                for letters in ["xyzw", "rgba"] {
                    let swizzles =
                        (0..width).map(|at| &letters[at..=at]).chain((2..=width).map(|count| &letters[..count]));
                    symbols.extend(swizzles.map(|swizzle| member(swizzle, swizzle.len(), "")));
                }
            }
            Some(Type::Material) => {
                for row in FIELDS {
                    symbols.extend(
                        row.names.iter().map(|name| member(name, row.width(), row.doc).alias_if(*name != row.names[0])),
                    );
                }
            }
            Some(Type::Struct(index)) => symbols.extend(self.struct_fields(index)),
            Some(Type::Texture(_)) => symbols
                .extend(METHODS.map(|(name, parameters, doc)| Callable::built_in(name, parameters, doc).symbol(name))),
            _ => {}
        }
        symbols
    }

    pub fn callable(&self, callee: &Callee) -> Option<Callable> {
        let name = match *callee {
            Callee::Node(node) => return Some(Callable::node(node)),
            Callee::Method(name) => {
                return METHODS
                    .iter()
                    .find(|method| method.0 == name)
                    .map(|method| Callable::built_in(name, method.1, method.2));
            }
            Callee::Function(name) => name,
        };
        let Some(Item::Function(index)) = self.scope.item(name) else {
            let sampling = SAMPLING_FUNCTIONS.iter().find(|(known, _)| *known == name);
            let sampling = sampling.map(|(_, parameters)| {
                Callable::built_in(name, parameters, "Samples a texture. The sampler has no effect.")
            });
            return sampling.or(math::intrinsic(name).map(|math| Callable::built_in(name, math.pins, math.doc)));
        };
        let function = &self.scope.functions[index];
        let parameters = function.syntax.parameters.iter().map(|parameter| {
            let name = &parameter.declarator.name;
            Symbol::new(&name.text, SymbolKind::Key, function.file.slice(parameter.span), "")
                .at(function.file.locate(name.span))
        });
        let head = format!("{} {name}", function.syntax.return_type.text);
        Some(Callable {
            head,
            parameters: parameters.collect(),
            node: None,
            tail: String::new(),
            doc: function.doc.description(),
        })
    }

    fn argument_names(&self, callee: &Callee) -> Vec<Symbol> {
        let mut symbols = self.callable(callee).map(|callable| callable.parameters).unwrap_or_default();
        if let Callee::Node(node) = callee {
            for argument in node.arguments {
                symbols.extend(argument.aliases().map(|alias| argument_symbol(node, argument, alias).alias_if(true)));
            }
        }
        symbols
    }

    fn property_values(&self, argument: &nodes::Argument, pipeline: Option<&str>) -> Vec<Symbol> {
        if let nodes::Kind::Word(words, _) = argument.kind {
            return words.iter().map(|word| Symbol::word(word, SymbolKind::Value)).collect();
        }
        let paths = self.library.paths().iter().filter(|path| FileKind::of(path) == Some(FileKind::Pipeline));
        if argument.name() == "Pipeline" {
            return paths
                .map(|path| Symbol::new(stem(path), SymbolKind::File, &**path, "").at(Span::default().in_file(path)))
                .collect();
        }
        let mut symbols: Vec<Symbol> = Vec::new();
        for file in paths
            .filter(|path| pipeline.is_none_or(|name| name == stem(path)))
            .filter_map(|path| self.library.open(path))
        {
            let names = file.declarations.iter().flat_map(|declaration| match (&declaration.kind, argument.name()) {
                (DeclarationKind::Buffer(buffer), "Buffer") => vec![&buffer.name],
                (DeclarationKind::Pass(pass), "UserSceneTexture") => read_slots(pass),
                _ => Vec::new(),
            });
            for name in names {
                if symbols.iter().all(|known| known.label != name.text) {
                    symbols.push(Symbol::word(&name.text, SymbolKind::Buffer).at(file.locate(name.span)));
                }
            }
        }
        symbols
    }
}

/// The names under which a pass with a material reads its buffers.
fn read_slots(pass: &syntax::Pass) -> Vec<&Name> {
    let slots = pass.statements.iter().filter_map(|statement| match &statement.kind {
        syntax::PassStatementKind::Read(binding) => Some(binding.slot_name()),
        _ => None,
    });
    if super::references::material_of(pass).is_some() { slots.collect() } else { Vec::new() }
}
