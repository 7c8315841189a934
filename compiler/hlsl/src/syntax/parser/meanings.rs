//! What each word means at this point. The grammar depends on it: `(a)-b` is a cast only if `a` is a type.

use super::Parser;
use crate::codes;
use crate::syntax::ast::{Ident, Modifier};
use crate::syntax::token::Kind;
use crate::syntax::type_names::{self, Shape};
use crate::syntax::{Names, Origin, Symbol};

/// The reserved words, other than modifiers and types.
pub const KEYWORDS: &[&str] = &[
    "break",
    "case",
    "cbuffer",
    "class",
    "continue",
    "default",
    "discard",
    "do",
    "else",
    "enum",
    "false",
    "for",
    "if",
    "namespace",
    "operator",
    "return",
    "sizeof",
    "struct",
    "switch",
    "tbuffer",
    "template",
    "this",
    "true",
    "typedef",
    "typename",
    "unsigned",
    "using",
    "while",
];

/// The words that can be names here and that DXC reserves. It reserves the names of built-in templates too.
const RESERVED_BY_DXC: &str = "asm auto catch centroid char const_cast delete dynamic_cast explicit friend goto \
    interface line lineadj linear long mutable new packoffset point private protected public register \
    reinterpret_cast sampler_state shared short signed static_cast technique technique10 technique11 Technique throw \
    triangle triangleadj try typeid union virtual wchar_t";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A variable, a function, or nothing yet.
    #[default]
    Value,
    Keyword,
    Modifier(Modifier),
    /// A type that is also a reserved word.
    Scalar,
    Type,
    TypeTemplate,
    FunctionTemplate,
}

impl Meaning {
    fn of(word: &str) -> Self {
        match word.as_bytes() {
            [b'a'..=b'z', ..] => Self::of_lowercase(word),
            [b'A'..=b'Z', ..] => Self::of_object_type(word).unwrap_or_default(),
            _ => Self::Value,
        }
    }

    fn of_object_type(word: &str) -> Option<Self> {
        if type_names::TEMPLATES.contains(&word) {
            return Some(Self::TypeTemplate);
        }
        type_names::PLAIN.contains(&word).then_some(Self::Type)
    }

    /// Keywords, modifiers and numeric types all start with a lowercase letter.
    fn of_lowercase(word: &str) -> Self {
        match type_names::numeric(word) {
            Some((_, Shape::Scalar)) if matches!(word, "float" | "double" | "int" | "bool") => Self::Scalar,
            Some(_) => Self::Type,
            None if word == "void" => Self::Scalar,
            None if KEYWORDS.contains(&word) => Self::Keyword,
            None => Self::of_object_type(word).unwrap_or_else(|| {
                let modifier = Modifier::ALL.iter().find(|(_, spelling)| *spelling == word);
                modifier.map_or(Self::Value, |(modifier, _)| Self::Modifier(*modifier))
            }),
        }
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Scalar | Self::Type | Self::TypeTemplate)
    }

    pub fn is_template(self) -> bool {
        matches!(self, Self::TypeTemplate | Self::FunctionTemplate)
    }
}

/// The scopes of namespaces and structs are ignored, so a type that one declares is a type for the rest of the shader.
#[derive(Clone, Default)]
pub(in crate::syntax) struct Meanings {
    by_symbol: Vec<Meaning>,
    /// What the open blocks and templates hide.
    hidden: Vec<(Symbol, Meaning)>,
}

impl Meanings {
    /// Gives the words that are new their built-in meanings.
    pub(super) fn add_new_names(&mut self, names: &Names) {
        self.by_symbol.extend(names.spellings().skip(self.by_symbol.len()).map(Meaning::of));
    }

    pub(super) fn get(&self, name: Symbol) -> Meaning {
        self.by_symbol.get(name.index()).copied().unwrap_or_default()
    }

    /// Gives the name a meaning for the rest of the shader.
    pub(super) fn declare(&mut self, name: Symbol, meaning: Meaning) {
        if let Some(slot @ (Meaning::Value | Meaning::Type)) = self.by_symbol.get_mut(name.index()) {
            *slot = meaning;
        }
    }

    /// Gives the name a meaning until the scope ends.
    pub(super) fn shadow(&mut self, name: Symbol, meaning: Meaning) {
        let outer = self.get(name);
        if outer != meaning && !matches!(outer, Meaning::Modifier(_)) && name.index() < self.by_symbol.len() {
            self.hidden.push((name, outer));
            self.by_symbol[name.index()] = meaning;
        }
    }

    pub fn open_scope(&self) -> usize {
        self.hidden.len()
    }

    pub fn close_scope(&mut self, scope: usize) {
        for (name, outer) in self.hidden.drain(scope..).rev() {
            self.by_symbol[name.index()] = outer;
        }
    }
}

/// Whether the word is a modifier only in front of a type, and a name elsewhere.
fn is_contextual(modifier: Modifier) -> bool {
    use Modifier::*;
    matches!(modifier, Sample | Precise | GloballyCoherent | Linear | Centroid | Shared)
}

impl Parser<'_> {
    /// `None` unless the token is a word.
    pub(super) fn meaning_at(&self, index: usize) -> Option<Meaning> {
        let token = self.token(index);
        (token.kind == Kind::Word).then(|| self.meanings.get(token.symbol))
    }

    /// Whether the token could be declared as a name.
    pub(super) fn is_name(&self, index: usize) -> bool {
        match self.meaning_at(index) {
            None | Some(Meaning::Keyword | Meaning::Scalar) => false,
            Some(Meaning::Modifier(modifier)) => is_contextual(modifier),
            Some(_) => true,
        }
    }

    /// Reports a declared name that Unreal refuses, or may.
    pub(super) fn check_name(&mut self, name: Ident) {
        if matches!(self.out.map.origin(name.span), Origin::User { .. }) {
            self.report_if_reserved(name);
        }
    }

    /// A generated function, such as that around a `@custom` body, has the user's names for its parameters.
    pub(super) fn check_generated_name(&mut self, name: Ident) {
        if matches!(self.out.map.origin(name.span), Origin::Generated { .. }) {
            self.report_if_reserved(name);
        }
    }

    fn report_if_reserved(&mut self, name: Ident) {
        let word = &self.out.names[name.symbol];
        let is_listed = || RESERVED_BY_DXC.contains(word) && RESERVED_BY_DXC.split(' ').any(|it| it == word);
        let is_reserved = word.len() > 2 && (type_names::TEMPLATES.contains(&word) || is_listed());
        let (rule, message) = match word {
            "half" => {
                (codes::HALF_AS_NAME, "Unreal may define `half` as a macro, and then refuses this name".to_owned())
            }
            _ if is_reserved => (codes::RESERVED_WORD, format!("DXC refuses the reserved word `{word}` as a name")),
            _ => return,
        };
        self.out.report(self.out.map.diagnostic(rule, name.span, message).with_help("rename it"));
    }

    pub(super) fn is_type(&self, index: usize) -> bool {
        self.meaning_at(index).is_some_and(Meaning::is_type)
    }

    pub(super) fn modifier_at(&self, index: usize) -> Option<Modifier> {
        match self.meaning_at(index)? {
            Meaning::Modifier(modifier) if !is_contextual(modifier) || self.kind_at(index + 1) == Kind::Word => {
                Some(modifier)
            }
            _ => None,
        }
    }
}
