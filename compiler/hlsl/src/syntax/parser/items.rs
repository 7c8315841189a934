//! Declarations: which kind one is, and variables and functions.

use super::Parser;
use super::meanings::Meaning;
use crate::codes;
use crate::syntax::ast::{
    Attribute, Declarator, ExprKind, Function, Item, Modifier, Modifiers, Parameter, Path, Qualifier,
    TemplateParameter, Type, Variables,
};
use crate::syntax::token::Kind;
use crate::syntax::{Symbol, type_names};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DeclarationContext {
    /// The top of the shader, a namespace or a constant buffer.
    Global,
    Struct,
    Block,
}

/// What stands in front of a declaration's type.
pub(super) struct Head {
    pub start: usize,
    pub attributes: Vec<Attribute>,
    pub template: Option<Vec<TemplateParameter>>,
}

impl Parser<'_> {
    pub(super) fn file(&mut self) -> Vec<Item> {
        let mut items = self.items(DeclarationContext::Global);
        while self.at(Kind::CloseBrace) {
            // After an earlier error, the brace probably belongs to what that error cut short.
            if self.error_count == 0 {
                self.report_and_recover(|parser| parser.diagnostic(parser.here(), "this `}` closes nothing"));
            }
            self.bump();
            items.append(&mut self.items(DeclarationContext::Global));
        }
        items
    }

    /// Declarations up to a `}` or the end.
    pub(super) fn items(&mut self, place: DeclarationContext) -> Vec<Item> {
        let mut items = Vec::new();
        while !matches!(self.kind(), Kind::CloseBrace | Kind::End) {
            if self.eat(Kind::Semicolon) || self.skip_effect() || self.skip_effect_variable(place) {
                continue;
            }
            self.end_recovery();
            let start = self.next;
            let attributes = self.attributes();
            if self.at_declaration() || self.is_type(self.next) {
                self.declaration(place, attributes, &mut items);
            } else {
                self.not_a_declaration(&mut items);
            }
            self.next = self.next.max(start + 1);
        }
        items
    }

    fn not_a_declaration(&mut self, items: &mut Vec<Item>) {
        self.report_and_recover(|parser| {
            let spelling = parser.token(parser.next).spelling(&parser.out.names);
            let error = parser.diagnostic(parser.here(), format!("expected a declaration, found `{spelling}`"));
            match spelling {
                "layout" | "precision" => error.with_help("that is GLSL; HLSL needs nothing in its place"),
                _ if parser.at(Kind::Word) => {
                    error.with_help("a declaration starts with a type; a statement belongs in a function")
                }
                _ => error,
            }
        });
        if self.is_name(self.next) && self.kind_at(self.next + 1) == Kind::OpenParen {
            items.push(Item::Error { name: self.take_ident() });
        }
        // A run of statements outside a function is one mistake.
        loop {
            self.next += usize::from(!matches!(self.kind(), Kind::OpenBrace | Kind::CloseBrace | Kind::End));
            self.skip_statement();
            if self.at_declaration() || matches!(self.kind(), Kind::OpenBracket | Kind::CloseBrace | Kind::End) {
                return;
            }
        }
    }

    pub(super) fn at_declaration(&self) -> bool {
        match self.meaning_at(self.next) {
            Some(Meaning::Keyword) => matches!(
                self.word(),
                "struct"
                    | "class"
                    | "enum"
                    | "typedef"
                    | "using"
                    | "template"
                    | "namespace"
                    | "cbuffer"
                    | "tbuffer"
                    | "typename"
                    | "unsigned"
            ),
            Some(Meaning::Modifier(_)) if self.modifier_at(self.next).is_some() => true,
            _ if matches!(self.word(), "_Static_assert" | "static_assert") => true,
            _ => self.peek_type(self.next).is_some_and(|ty| match self.kind_at(ty.end) {
                Kind::Word if ty.is_type => true,
                // Two unknown words are a misspelt type and a name, unless the first is all of a half-typed line.
                Kind::Word => self.is_name(ty.end) && !self.is_type(ty.end) && !self.token(ty.end).starts_line,
                Kind::OpenBracket if self.name_after_size(ty.end).is_some() => true,
                Kind::Error | Kind::Number | Kind::Assign | Kind::OpenBracket => {
                    ty.is_type && self.is_builtin(self.next)
                }
                _ => false,
            }),
        }
    }

    fn is_builtin(&self, index: usize) -> bool {
        type_names::numeric(self.word_at(index)).is_some()
    }

    /// Whether a function begins here, on a line of its own.
    pub(super) fn at_function(&self) -> bool {
        let is_entry = self.at(Kind::OpenBracket) && self.word_at(self.next + 1) == "numthreads";
        let is_function = |end: usize| self.is_name(end) && self.kind_at(end + 1) == Kind::OpenParen;
        self.token(self.next).starts_line
            && (is_entry || self.peek_type(self.next).is_some_and(|ty| ty.is_type && is_function(ty.end)))
    }

    pub(super) fn declaration(
        &mut self,
        place: DeclarationContext,
        mut attributes: Vec<Attribute>,
        items: &mut Vec<Item>,
    ) {
        let start = attributes.first().map_or(self.next, |first| first.span.start as usize);
        if self.eat_word("template") {
            let scope = self.meanings.open_scope();
            let template = Some(self.template_parameters());
            attributes.append(&mut self.attributes());
            let head = Head { start, attributes, template };
            if self.word() == "using" {
                items.push(self.alias_template(head));
            } else {
                self.typed_declaration(head, place, items);
            }
            return self.meanings.close_scope(scope);
        }
        let head = Head { start, attributes, template: None };
        match self.word() {
            "namespace" => items.push(self.namespace()),
            "cbuffer" | "tbuffer" => items.push(self.constant_buffer(head)),
            "using" => items.push(self.using(place)),
            "typedef" => self.typedef(head, place, items),
            "_Static_assert" | "static_assert" => items.extend(self.static_assert()),
            _ => self.typed_declaration(head, place, items),
        }
    }

    fn typed_declaration(&mut self, mut head: Head, place: DeclarationContext, items: &mut Vec<Item>) {
        let modifiers = self.modifiers(Modifiers::default());
        let defines_type = self.at_type_definition();
        let ty = self.declared_type(&mut head, modifiers, place, items);
        if defines_type && self.ends_type_definition() {
            return self.end_statement();
        }
        let is_function = self.word() == "operator"
            || self.peek_type(self.next).is_some_and(|name| self.kind_at(name.end) == Kind::OpenParen)
            || self.at_qualified_name();
        if !is_function {
            items.push(Item::Variables(self.variables(head.start, head.attributes, ty, place)));
            return self.end_statement();
        }
        let path = self.path("a name");
        if !self.at(Kind::OpenParen) {
            return self.member_definition(path, items);
        }
        let function = self.function(head, ty, path);
        if place == DeclarationContext::Block && function.body.is_some() {
            let name = function.path.name;
            self.report(self.diagnostic(name.span, "a function cannot be defined inside another"));
            return items.push(Item::Error { name });
        }
        items.push(Item::Function(function.into()));
    }

    fn ends_type_definition(&self) -> bool {
        matches!(self.kind(), Kind::Semicolon | Kind::OpenBracket | Kind::CloseBrace | Kind::End)
            || self.at_fresh_line()
    }

    fn at_qualified_name(&self) -> bool {
        self.is_name(self.next) && self.kind_at(self.next + 1) == Kind::Scope
    }

    /// `static const float S::K = 1;` hands its value to the declaration in the struct.
    fn member_definition(&mut self, path: Path, items: &mut [Item]) {
        let dimensions = self.dimensions();
        let initializer = self.eat(Kind::Assign).then(|| self.initializer());
        match static_member(items, &path.qualifiers, path.name.symbol) {
            Some(member) if member.initializer.is_none() || initializer.is_none() => {
                member.initializer = member.initializer.or(initializer);
                member.is_defined_later = true;
                member.dimensions.iter_mut().zip(dimensions).for_each(|(own, given)| *own = own.or(given));
            }
            Some(_) => self.report(self.diagnostic(path.span, "this member has been given its value already")),
            None => self.report(self.diagnostic(path.span, "no struct above has this `static` member")),
        }
        self.end_statement();
    }

    /// A technique or a block of render states, from the effect framework. DXC skips them too.
    fn skip_effect(&mut self) -> bool {
        let start = self.next;
        let what = match self.word() {
            "technique" | "technique10" | "technique11" => "a `technique`",
            "BlendState" | "DepthStencilState" | "RasterizerState" => "a block of render states",
            _ => return false,
        };
        if self.is_type(start) || self.kind_at(start + 2) == Kind::Semicolon {
            return false;
        }
        while !matches!(self.kind(), Kind::OpenBrace | Kind::End) {
            self.bump();
        }
        self.warn(codes::IGNORED_SYNTAX, self.span_from(start), format!("{what} has no effect"));
        self.skip_group();
        true
    }

    /// A `texture` or a `string` of the effect framework, which no code can use.
    fn skip_effect_variable(&mut self, place: DeclarationContext) -> bool {
        let start = self.next;
        let ty = (start..).find(|&at| self.modifier_at(at).is_none()).unwrap_or(start);
        let is_effect = matches!(self.word_at(ty), "texture" | "string") && !self.is_type(ty) && self.is_name(ty + 1);
        if !is_effect || place != DeclarationContext::Global {
            return false;
        }
        self.next = ty + 1;
        self.declarator(false);
        let message = format!("a `{}` of the effect framework has no effect", self.word_at(ty));
        self.warn(codes::IGNORED_SYNTAX, self.span_from(start), message);
        self.end_statement();
        true
    }

    pub(super) fn variables(
        &mut self,
        start: usize,
        attributes: Vec<Attribute>,
        ty: Type,
        place: DeclarationContext,
    ) -> Variables {
        let mut declarators = Vec::new();
        loop {
            // A bit field that only pads has no name.
            let declarator = self.declarator(place == DeclarationContext::Struct && self.at_width());
            if place != DeclarationContext::Struct {
                self.meanings.shadow(declarator.name.symbol, Meaning::Value);
            }
            declarators.push(declarator);
            if !self.eat(Kind::Comma) {
                return Variables { attributes, ty, declarators, span: self.span_from(start) };
            }
        }
    }

    fn function(&mut self, head: Head, result: Type, path: Path) -> Function {
        let Head { start, attributes, template } = head;
        if template.is_some() {
            self.meanings.declare(path.name.symbol, Meaning::FunctionTemplate);
        }
        self.check_name(path.name);
        let (error_count, scope) = (self.error_count, self.meanings.open_scope());
        let (parameters, dimensions) = (self.parameters(), self.dimensions());
        self.skip_refused_word("const", "after a method's parameters");
        let semantic = self.eat(Kind::Colon).then(|| self.ident("a semantic"));
        if !matches!(self.kind(), Kind::OpenBrace | Kind::Semicolon) && !self.token(self.next).starts_line {
            self.expected("`{` or `;`");
            self.skip_to_body();
        }
        let body = self.at(Kind::OpenBrace).then(|| self.block());
        match body {
            Some(_) => parameters.iter().for_each(|parameter| self.check_generated_name(parameter.declarator.name)),
            None => self.end_statement(),
        }
        self.meanings.close_scope(scope);
        let (has_errors, span) = (self.error_count > error_count, self.span_from(start));
        Function { template, attributes, result, path, parameters, dimensions, semantic, body, has_errors, span }
    }

    fn skip_to_body(&mut self) {
        while !matches!(self.kind(), Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon | Kind::End) {
            self.bump();
        }
    }

    fn parameters(&mut self) -> Vec<Parameter> {
        self.bump();
        if self.word() == "void" && self.kind_at(self.next + 1) == Kind::CloseParen {
            self.bump();
        }
        let mut parameters = self.enclosed(|parser| parser.separated(Kind::CloseParen, Self::parameter));
        while !self.eat(Kind::CloseParen) {
            self.expected("`,` or `)`");
            // A forgotten comma should not hide the parameters after it from the body.
            if !self.at_declaration() || self.at_function() {
                self.close(Kind::CloseParen);
                break;
            }
            let start = self.next;
            parameters.append(&mut self.separated(Kind::CloseParen, Self::parameter));
            self.next = self.next.max(start + 1);
        }
        parameters.retain(|parameter| parameter.ty.path.name.symbol != Symbol::EMPTY);
        parameters
    }

    fn parameter(&mut self) -> Parameter {
        let attributes = self.attributes();
        let is_primitive = matches!(self.word(), "point" | "line" | "triangle" | "lineadj" | "triangleadj");
        self.next += usize::from(is_primitive && self.is_type(self.next + 1));
        let ty = self.ty();
        if matches!(self.kind(), Kind::And | Kind::Star) {
            let error = self.diagnostic(self.here(), "HLSL has no references or pointers");
            self.report(error.with_help("mark the parameter `inout` or `out`"));
            self.bump();
        }
        let declarator = self.declarator(true);
        self.meanings.shadow(declarator.name.symbol, Meaning::Value);
        Parameter { attributes, ty, declarator }
    }

    fn static_assert(&mut self) -> Option<Item> {
        if self.word() == "static_assert" {
            let message = "some versions of DXC refuse `static_assert`; write `_Static_assert`".to_owned();
            self.warn(codes::MAY_BE_REFUSED, self.here(), message);
        }
        self.bump();
        let arguments = self.arguments();
        self.end_statement();
        let message = match arguments.get(1).map(|id| &self.out.ast[*id].kind) {
            Some(ExprKind::String(message)) => Some(*message),
            _ => None,
        };
        Some(Item::StaticAssert { condition: *arguments.first()?, message })
    }
}

fn static_member<'a>(items: &'a mut [Item], owners: &[Qualifier], name: Symbol) -> Option<&'a mut Declarator> {
    items.iter_mut().find_map(|item| {
        let (own, inner) = match item {
            Item::Variables(variables) => {
                let is_static = owners.is_empty() && variables.ty.modifiers.has(Modifier::Static);
                return variables.declarators.iter_mut().find(|declarator| is_static && declarator.name.symbol == name);
            }
            Item::Struct(record) => (record.name, &mut record.members),
            Item::Namespace(namespace) => (namespace.name?, &mut namespace.items),
            _ => return None,
        };
        let (_, rest) = owners.split_first().filter(|(owner, _)| owner.name.symbol == own.symbol)?;
        static_member(inner, rest, name)
    })
}
