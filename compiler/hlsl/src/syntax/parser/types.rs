//! Types, qualified names and template arguments.

use super::Parser;
use super::meanings::Meaning;
use crate::limits;
use crate::syntax::ast::{Ident, Modifier, Modifiers, Path, Qualifier, TemplateArgument, TemplateParameter, Type};
use crate::syntax::token::Kind;

/// What looking ahead over a possible type found.
pub(super) struct TypeLookahead {
    /// The token after it.
    pub end: usize,
    /// It is certainly a type, and not just any name.
    pub is_type: bool,
}

impl Parser<'_> {
    /// Looks past the modifiers and the qualified name at `start`, without reading them.
    pub(super) fn peek_type(&self, start: usize) -> Option<TypeLookahead> {
        let mut at = start;
        while self.modifier_at(at).is_some() || matches!(self.keyword_at(at), "typename" | "struct" | "enum") {
            at += 1;
        }
        if self.keyword_at(at) == "unsigned" {
            return Some(TypeLookahead { end: at + 1 + usize::from(self.is_type(at + 1)), is_type: true });
        }
        let is_marked = at > start;
        at += usize::from(self.kind_at(at) == Kind::Scope);
        loop {
            let is_type = self.is_type(at);
            if !is_type && !self.is_name(at) {
                return None;
            }
            at = self.past_template_arguments(at).unwrap_or(at + 1);
            if self.kind_at(at) != Kind::Scope {
                return Some(TypeLookahead { end: at, is_type: is_type || is_marked });
            }
            at += 1;
        }
    }

    /// Whether the `<` after the name at `name` opens template arguments. It does for a known template, and for any
    /// name if a whole type follows, since that cannot be a comparison.
    fn has_template_arguments(&self, name: usize) -> bool {
        let is_whole_type = |ty: usize| {
            let is_template = self.meaning_at(ty) == Some(Meaning::TypeTemplate);
            let end = is_template.then(|| self.past_template_arguments(ty)).flatten().unwrap_or(ty + 1);
            self.is_type(ty) && matches!(self.kind_at(end), Kind::Greater | Kind::ShiftRight | Kind::Comma)
        };
        self.kind_at(name + 1) == Kind::Less
            && (self.meaning_at(name).is_some_and(Meaning::is_template) || is_whole_type(name + 2))
    }

    fn past_template_arguments(&self, name: usize) -> Option<usize> {
        if !self.has_template_arguments(name) {
            return None;
        }
        let (mut angles, mut brackets) = (0, 0);
        for at in (name + 1..).take(limits::TEMPLATE_TOKENS) {
            match self.kind_at(at) {
                Kind::End | Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace => break,
                Kind::OpenParen | Kind::OpenBracket => brackets += 1,
                Kind::CloseParen | Kind::CloseBracket => brackets -= 1,
                Kind::Less if brackets == 0 => angles += 1,
                Kind::Greater if brackets == 0 => angles -= 1,
                Kind::ShiftRight if brackets == 0 => angles -= 2,
                _ => {}
            }
            if angles <= 0 {
                // The second half of a `>>` is left for the list around this one.
                return Some(at + usize::from(angles == 0));
            }
        }
        None
    }

    pub(super) fn modifiers(&mut self, mut modifiers: Modifiers) -> Modifiers {
        while let Some(modifier) = self.modifier_at(self.next) {
            let repeats = match modifier {
                Modifier::In | Modifier::Out => modifiers.has(modifier),
                Modifier::InOut => modifiers.has(Modifier::In) || modifiers.has(Modifier::Out),
                _ => false,
            };
            if repeats {
                self.dxc_refuses(self.here(), "a direction that is given twice", "keep one word", None);
            }
            modifiers = modifiers.with(modifier);
            self.bump();
        }
        modifiers
    }

    pub(super) fn ty(&mut self) -> Type {
        let modifiers = self.modifiers(Modifiers::default());
        self.type_after(modifiers)
    }

    pub(super) fn type_after(&mut self, modifiers: Modifiers) -> Type {
        if matches!(self.word(), "typename" | "struct" | "enum") {
            self.bump();
        }
        let path = if self.word() == "unsigned" { self.unsigned() } else { self.path("a type") };
        // In `float4 out = 1`, the word is a misused name and no modifier.
        let has_name = matches!(self.kind_at(self.next + 1), Kind::Word | Kind::CloseParen | Kind::Greater);
        Type { modifiers: if has_name { self.modifiers(modifiers) } else { modifiers }, path }
    }

    fn unsigned(&mut self) -> Path {
        let start = self.next;
        self.bump();
        let (spelling, is_written) = match self.word() {
            word if self.is_type(self.next) && word.starts_with("int") => (format!("u{word}"), true),
            word if self.is_type(self.next) && word.starts_with("uint") => (word.to_owned(), true),
            word if word.starts_with("min16int") => (word.replace("int", "uint"), true),
            _ => ("uint".to_owned(), false),
        };
        self.next += usize::from(is_written);
        if !is_written {
            let message = "some versions of DXC refuse `unsigned` by itself; write `uint`".to_owned();
            self.warn(crate::codes::MAY_BE_REFUSED, self.span_from(start), message);
        }
        let symbol = self.out.names.intern(&spelling);
        self.simple_path(Ident { symbol, span: self.span_from(start) })
    }

    pub(super) fn simple_path(&self, name: Ident) -> Path {
        Path { global: false, qualifiers: Vec::new(), name, arguments: Vec::new(), span: name.span }
    }

    pub(super) fn path(&mut self, wanted: &str) -> Path {
        let start = self.next;
        if (self.is_name(start) || self.is_type(start)) && !matches!(self.kind_at(start + 1), Kind::Less | Kind::Scope)
        {
            let name = self.take_ident();
            return self.simple_path(name);
        }
        let global = self.eat(Kind::Scope);
        let mut qualifiers = Vec::new();
        loop {
            let is_template = self.eat_word("template") || self.has_template_arguments(self.next);
            let name = match self.word() {
                "operator" => self.operator_name(),
                _ if self.is_type(self.next) => self.take_ident(),
                _ => self.ident(wanted),
            };
            let arguments = if is_template { self.template_arguments() } else { Vec::new() };
            if !self.eat(Kind::Scope) {
                return Path { global, qualifiers, name, arguments, span: name.span.to(self.span_from(start)) };
            }
            qualifiers.push(Qualifier { name, arguments });
        }
    }

    fn operator_name(&mut self) -> Ident {
        let start = self.next;
        self.bump();
        let (operator, length) = match (self.kind(), self.kind_at(self.next + 1)) {
            (Kind::OpenParen, Kind::CloseParen) => ("()", 2),
            (Kind::OpenBracket, Kind::CloseBracket) => ("[]", 2),
            (kind, Kind::OpenParen) => kind.punctuation().map_or(("", 0), |operator| (operator, 1)),
            _ => ("", 0),
        };
        if length == 0 {
            self.expected("an operator");
            return self.no_name();
        }
        self.next += length;
        Ident { symbol: self.out.names.intern(&format!("operator{operator}")), span: self.span_from(start) }
    }

    pub(super) fn template_arguments(&mut self) -> Vec<TemplateArgument> {
        self.angled(|parser| parser.nested(Self::type_or_value))
    }

    fn angled<T>(&mut self, item: fn(&mut Self) -> T) -> Vec<T> {
        if !self.expect(Kind::Less) {
            return Vec::new();
        }
        let outer = std::mem::replace(&mut self.in_template, true);
        let items = self.separated(Kind::Greater, item);
        self.in_template = outer;
        match self.kind() {
            Kind::ShiftRight => self.out.map.tokens[self.next].kind = Kind::Greater,
            Kind::GreaterEqual => self.out.map.tokens[self.next].kind = Kind::Assign,
            _ => _ = self.expect(Kind::Greater),
        }
        items
    }

    pub(super) fn type_or_value(&mut self) -> TemplateArgument {
        match self.peek_type(self.next) {
            Some(TypeLookahead { end, is_type: true }) if self.kind_at(end) != Kind::OpenParen => {
                TemplateArgument::Type(self.ty())
            }
            _ => TemplateArgument::Value(self.conditional()),
        }
    }

    /// The list after `template`. Its names stay until the caller closes the scope.
    pub(super) fn template_parameters(&mut self) -> Vec<TemplateParameter> {
        self.angled(|parser| {
            if parser.eat_word("typename") || parser.eat_word("class") {
                let name = parser.optional_name();
                parser.meanings.shadow(name.symbol, Meaning::Type);
                return TemplateParameter::Type { name, default: parser.eat(Kind::Assign).then(|| parser.ty()) };
            }
            let (ty, name) = (parser.ty(), parser.optional_name());
            parser.meanings.shadow(name.symbol, Meaning::Value);
            TemplateParameter::Value { ty, name, default: parser.eat(Kind::Assign).then(|| parser.conditional()) }
        })
    }

    pub(super) fn optional_name(&mut self) -> Ident {
        if self.is_name(self.next) { self.take_ident() } else { self.no_name() }
    }
}
