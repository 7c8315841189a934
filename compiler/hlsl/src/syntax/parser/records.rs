//! Declarations that name a type or hold other declarations.

use super::Parser;
use super::items::{DeclarationContext, Head};
use super::meanings::Meaning;
use crate::syntax::Symbol;
use crate::syntax::ast::{
    Alias, ConstantBuffer, Declarator, Enum, Ident, Item, Modifiers, Namespace, Struct, Type, Variables,
};
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// Whether a struct or an enum is declared here, and not just used, as in `struct Light light;`.
    pub(super) fn at_type_definition(&self) -> bool {
        match self.word() {
            "enum" if matches!(self.word_at(self.next + 1), "class" | "struct") => true,
            "struct" | "class" | "enum" => !self.at_tagged_variable(),
            _ => false,
        }
    }

    /// A variable may have taken the name of the type, which is then no longer known as one.
    fn at_tagged_variable(&self) -> bool {
        let (ty, name) = (self.next + 1, self.next + 2);
        let is_hidden_type = self.is_name(ty) && !self.token(name).starts_line;
        (self.is_type(ty) || is_hidden_type) && self.is_name(name)
    }

    /// The type of a declaration. One that is defined on the spot goes into `items`.
    pub(super) fn declared_type(
        &mut self,
        head: &mut Head,
        modifiers: Modifiers,
        place: DeclarationContext,
        items: &mut Vec<Item>,
    ) -> Type {
        if !self.at_type_definition() {
            return self.type_after(modifiers);
        }
        let name =
            if self.word() == "enum" { self.enumeration(place, items) } else { self.structure(head, place, items) };
        Type { modifiers, path: self.simple_path(name) }
    }

    /// The name of a new type, which is made up if there is none.
    fn type_name(&mut self, meaning: Meaning, place: DeclarationContext) -> Ident {
        if matches!(self.kind(), Kind::OpenBrace | Kind::Colon) {
            let symbol = self.out.names.intern(&format!("Unnamed{}", self.next));
            return Ident { symbol, ..self.no_name() };
        }
        let name = self.ident("a name");
        // A constant buffer's name is in no scope.
        if meaning != Meaning::Value {
            self.check_name(name);
        }
        self.declare_type(name.symbol, meaning, place);
        name
    }

    fn declare_type(&mut self, name: Symbol, meaning: Meaning, place: DeclarationContext) {
        match place {
            DeclarationContext::Block => self.meanings.shadow(name, meaning),
            DeclarationContext::Global | DeclarationContext::Struct => self.meanings.declare(name, meaning),
        }
    }

    fn structure(&mut self, head: &mut Head, place: DeclarationContext, items: &mut Vec<Item>) -> Ident {
        self.bump();
        let template = head.template.take();
        let name = self.type_name(if template.is_some() { Meaning::TypeTemplate } else { Meaning::Type }, place);
        let specialization = if self.at(Kind::Less) { self.template_arguments() } else { Vec::new() };
        if self.at(Kind::Semicolon) {
            return name;
        }
        let base = |parser: &mut Self| {
            parser.skip_refused_word("public", "before a base");
            parser.path("the name of a struct")
        };
        let bases = if self.eat(Kind::Colon) { self.separated(Kind::OpenBrace, base) } else { Vec::new() };
        let members = self.members(|parser| parser.items(DeclarationContext::Struct));
        let span = self.span_from(head.start);
        items.push(Item::Struct(Struct { template, name, specialization, bases, members, alias: None, span }));
        name
    }

    fn members<T>(&mut self, read: fn(&mut Self) -> Vec<T>) -> Vec<T> {
        let open = self.next;
        if !self.expect(Kind::OpenBrace) {
            return Vec::new();
        }
        let members = self.nested(read);
        self.close_brace(open);
        members
    }

    fn enumeration(&mut self, place: DeclarationContext, items: &mut Vec<Item>) -> Ident {
        let start = self.next;
        self.bump();
        let scoped = self.eat_word("class") || self.eat_word("struct");
        let name = self.type_name(Meaning::Type, place);
        let underlying = self.eat(Kind::Colon).then(|| self.ty());
        if self.at(Kind::Semicolon) {
            return name;
        }
        let values = self.members(|parser| {
            let mut values = Vec::new();
            while parser.is_name(parser.next) {
                let name = parser.take_ident();
                parser.check_name(name);
                values.push((name, parser.eat(Kind::Assign).then(|| parser.conditional())));
                if !parser.eat(Kind::Comma) && !parser.at(Kind::CloseBrace) {
                    parser.expected("`,` or `}`");
                }
            }
            if !parser.at(Kind::CloseBrace) {
                parser.expected("a name");
                parser.skip_statement();
            }
            values
        });
        items.push(Item::Enum(Enum { name, scoped, underlying, values, span: self.span_from(start) }));
        name
    }

    pub(super) fn typedef(&mut self, mut head: Head, place: DeclarationContext, items: &mut Vec<Item>) {
        self.bump();
        let modifiers = self.modifiers(Modifiers::default());
        let ty = self.declared_type(&mut head, modifiers, place, items);
        let aliases = self.variables(head.start, head.attributes, ty, DeclarationContext::Global);
        for alias in &aliases.declarators {
            self.declare_type(alias.name.symbol, Meaning::Type, place);
        }
        self.end_statement();
        items.push(Item::Typedef(aliases));
    }

    pub(super) fn using(&mut self, place: DeclarationContext) -> Item {
        let start = self.next;
        self.bump();
        let item = if self.eat_word("namespace") {
            Item::UsingNamespace(self.path("the name of a namespace"))
        } else if self.kind_at(self.next + 1) == Kind::Assign {
            let name = self.ident("a name");
            self.expect(Kind::Assign);
            let ty = self.ty();
            let alias = Declarator { dimensions: self.dimensions(), ..Declarator::named(name) };
            self.declare_type(name.symbol, Meaning::Type, place);
            Item::Typedef(Variables {
                attributes: Vec::new(),
                ty,
                declarators: vec![alias],
                span: self.span_from(start),
            })
        } else {
            Item::Using(self.path("a name"))
        };
        self.end_statement();
        item
    }

    pub(super) fn alias_template(&mut self, head: Head) -> Item {
        self.bump();
        let name = self.ident("a name");
        self.expect(Kind::Assign);
        let alias = Some(Alias { ty: self.ty(), dimensions: self.dimensions() });
        self.meanings.declare(name.symbol, Meaning::TypeTemplate);
        self.end_statement();
        let (specialization, bases, members) = Default::default();
        let span = self.span_from(head.start);
        Item::Struct(Struct { template: head.template, name, specialization, bases, members, alias, span })
    }

    pub(super) fn namespace(&mut self) -> Item {
        let start = self.next;
        self.bump();
        let name = self.is_name(self.next).then(|| self.take_ident());
        name.into_iter().for_each(|name| self.check_name(name));
        let scope = self.meanings.open_scope();
        let items = match self.at(Kind::Scope) {
            true => vec![self.nested(Self::namespace)],
            false => self.members(|parser| parser.items(DeclarationContext::Global)),
        };
        self.meanings.close_scope(scope);
        Item::Namespace(Namespace { name, items, span: self.span_from(start) })
    }

    pub(super) fn constant_buffer(&mut self, head: Head) -> Item {
        self.bump();
        let mut declarator = Declarator::named(self.type_name(Meaning::Value, DeclarationContext::Global));
        self.clauses(&mut declarator);
        let members = self.members(|parser| parser.items(DeclarationContext::Global));
        let Declarator { name, register, .. } = declarator;
        let span = self.span_from(head.start);
        Item::ConstantBuffer(ConstantBuffer { attributes: head.attributes, name, register, members, span })
    }
}
