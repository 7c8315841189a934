//! Declarations other than variables and functions.

use naga::Handle;

use super::scopes::{Entity, ScopeKind};
use super::{Checker, Context, append};
use crate::constant::Number;
use crate::limits;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{self, Item, Modifier, Modifiers};
use crate::tree::Block;
use crate::types::{Enum, Field, Scalar, Struct, Type};

impl<'a> Checker<'a> {
    pub(super) fn top_level(&mut self, items: impl Iterator<Item = &'a Item>) {
        for item in items {
            let in_library = self.map.is_library(self.item_span(item));
            let scope = if in_library { self.scopes.library } else { self.scopes.global };
            self.within(Context { in_library, ..Context::new(scope) }, |this| this.item(item, None));
        }
    }

    fn item_span(&self, item: &Item) -> TokenSpan {
        match item {
            Item::Variables(it) | Item::Typedef(it) => it.span,
            Item::Function(it) => it.path.name.span,
            Item::Struct(it) => it.span,
            Item::Enum(it) => it.span,
            Item::Namespace(it) => it.span,
            Item::ConstantBuffer(it) => it.span,
            Item::UsingNamespace(path) | Item::Using(path) => path.span,
            Item::StaticAssert { condition, .. } => self.ast[*condition].span,
            Item::Error { name } => name.span,
        }
    }

    /// `block` takes the statements of a declaration inside a function.
    pub(super) fn item(&mut self, item: &'a Item, block: Option<&mut Block>) {
        match (item, block) {
            (Item::Variables(variables), Some(block)) => self.local_variables(variables, block),
            (Item::Variables(variables), None) => self.global_variables(variables, None),
            (Item::Function(function), Some(_)) if function.body.is_some() => {
                let nested = self.diagnostic(function.path.span, "a function cannot be defined inside another");
                self.report(nested.with_help("move it out, or make it a method of a struct that is declared here"));
                self.declare(function.path.name, Entity::Error);
            }
            (Item::Function(_), Some(_)) => {}
            (Item::Function(function), None) => self.function(function),
            (Item::Struct(syntax), _) if syntax.template.is_some() => self.struct_template(syntax),
            (Item::Struct(syntax), _) => {
                let id = self.new_struct(self.spelling(syntax.name).to_owned());
                self.declare(syntax.name, Entity::Type(Type::Struct(id), Modifiers::default()));
                self.struct_members(id, syntax);
            }
            (Item::Enum(syntax), _) => self.enumeration(syntax),
            (Item::Typedef(syntax), _) => self.typedef(syntax),
            (Item::Namespace(namespace), _) => self.namespace(namespace),
            (Item::ConstantBuffer(buffer), _) => self.constant_buffer(buffer),
            (Item::UsingNamespace(path) | Item::Using(path), _) => self.using(path, matches!(item, Item::Using(_))),
            (Item::StaticAssert { condition, message }, _) => {
                if self.constant_integer(*condition, "an assertion") == Some(0) {
                    let reason = message.map_or(String::new(), |message| format!(": {}", &self.names[message]));
                    self.error(self.ast[*condition].span, format!("this assertion fails{reason}"));
                }
            }
            (Item::Error { name }, _) => self.declare(*name, Entity::Error),
        }
    }

    fn typedef(&mut self, syntax: &'a ast::Variables) {
        let (element, modifiers) = (self.resolve_type(&syntax.ty), self.modifiers(&syntax.ty));
        for declarator in &syntax.declarators {
            let name = declarator.name;
            let ty = self.with_dimensions(element, &declarator.dimensions, None, name.span);
            let earlier = self.scopes.own(self.cx.scope, name.symbol).map(|entry| entry.entity);
            if !matches!(earlier, Some(Entity::Type(earlier, _)) if earlier == ty) {
                self.declare(name, Entity::Type(ty, modifiers));
            }
        }
    }

    fn namespace(&mut self, namespace: &'a ast::Namespace) {
        let outer = self.cx.scope;
        let scope = namespace.name.map_or(outer, |name| match self.scopes.own(outer, name.symbol) {
            Some(super::scopes::Entry { entity: Entity::Namespace(scope), span }) => {
                self.record_reference(name.span, span);
                scope
            }
            _ => {
                let scope = self.scopes.open(outer, ScopeKind::Namespace(name.symbol));
                self.declare(name, Entity::Namespace(scope));
                scope
            }
        });
        self.in_scope(scope, |this| namespace.items.iter().for_each(|item| this.item(item, None)));
    }

    fn using(&mut self, path: &'a ast::Path, is_one_name: bool) {
        match self.lookup_path(path).map(|(entry, _)| entry) {
            None => self.unknown_path(path, if is_one_name { "name" } else { "namespace" }),
            Some(entry) if is_one_name => self.scopes.insert(self.cx.scope, path.name.symbol, entry),
            Some(entry) => match entry.entity {
                Entity::Namespace(scope)
                    if self.scopes.import_count(self.cx.scope).max(self.scopes.import_count(scope))
                        >= limits::USED_NAMESPACES =>
                {
                    self.error(
                        path.span,
                        format!("this passes the limit of {} used namespaces", limits::USED_NAMESPACES),
                    );
                }
                Entity::Namespace(scope) => self.scopes.import(self.cx.scope, scope),
                Entity::Error => {}
                _ => self.error(path.span, format!("`{}` is not a namespace", self.spelling(path.name))),
            },
        }
    }

    fn enumeration(&mut self, syntax: &'a ast::Enum) {
        let underlying = syntax.underlying.as_ref().map_or(Type::INT, |ty| self.resolve_type(ty));
        let scalar = underlying.numeric().filter(|it| it.count() == 1 && it.scalar.is_integer()).map(|it| it.scalar);
        if scalar.is_none() && underlying != Type::Error {
            self.error(syntax.name.span, "an enum's underlying type must be an integer");
        }
        let scalar = scalar.unwrap_or(Scalar::Int);
        let definition = Enum { name: self.spelling(syntax.name).to_owned(), scoped: syntax.scoped };
        let ty = Type::Enum(append(&mut self.program.types.enums, definition), scalar);
        self.declare(syntax.name, Entity::Type(ty, Modifiers::default()));
        let scope = self.scopes.open(self.cx.scope, ScopeKind::Members(ty));
        self.members.insert(ty, scope);
        let mut next = 0;
        for &(name, value) in &syntax.values {
            let given =
                value.and_then(|value| self.in_scope(scope, |this| this.constant_integer(value, "an enumerator")));
            let number = Number::Integer(given.unwrap_or(next)).to(scalar);
            next = number.integer() + 1;
            let entity = Entity::Value(self.literal(number, ty, name.span));
            if !syntax.scoped {
                self.declare(name, entity);
            }
            self.in_scope(scope, |this| this.declare(name, entity));
        }
    }

    pub(super) fn new_struct(&mut self, name: String) -> Handle<Struct> {
        append(&mut self.program.types.structs, Struct { name, ..Struct::default() })
    }

    pub(super) fn struct_members(&mut self, id: Handle<Struct>, syntax: &'a ast::Struct) {
        let scope = self.scopes.open(self.cx.scope, ScopeKind::Members(Type::Struct(id)));
        self.members.insert(Type::Struct(id), scope);
        self.incomplete.push(id);
        if let Some(second) = syntax.bases.get(1) {
            self.error(second.span, "a struct can have only one base");
        }
        if let Some(path) = syntax.bases.first() {
            match self.type_of_path(path) {
                ty @ Type::Struct(base) => {
                    let index = self.add_field(id, Field::implicit("base", ty, path.span));
                    if self.program.types.part(Type::Struct(id), index) == ty {
                        self.program.types.structs[id].base = Some(base);
                        self.scopes.import(scope, self.members[&ty]);
                    }
                }
                Type::Error => {}
                other => self.error(path.span, format!("`{}` is not a struct", self.type_name(other))),
            }
        }
        self.within(Context { scope, function: None, ..self.cx }, |this| {
            for member in &syntax.members {
                match member {
                    Item::Variables(fields) if !fields.ty.modifiers.has(Modifier::Static) => this.fields(id, fields),
                    _ => this.item(member, None),
                }
            }
        });
        self.incomplete.pop();
    }

    fn fields(&mut self, id: Handle<Struct>, fields: &'a ast::Variables) {
        let mark = self.mark();
        let element = self.resolve_type(&fields.ty);
        self.defer_to_struct(mark, id);
        for declarator in &fields.declarators {
            if let Some(initializer) = declarator.initializer {
                self.error(self.ast[initializer].span, "a field cannot have an initial value");
            }
            if let Some(width) = declarator.bits {
                self.bit_field(id, element, declarator, width);
                continue;
            }
            let ty = self.declared_type(element, declarator);
            let index = self.add_field(id, self.field(&fields.ty, declarator, ty));
            self.declare(declarator.name, Entity::Field(id, index, None));
        }
    }

    pub(super) fn field(&self, written: &ast::Type, declarator: &ast::Declarator, ty: Type) -> Field {
        Field {
            name: self.spelling(declarator.name).to_owned(),
            span: declarator.name.span,
            ty,
            modifiers: written.modifiers,
            semantic: self.semantic(declarator.semantic),
            row_major: self.is_row_major(written),
            offset: declarator.pack_offset.map(|offset| offset.bytes),
            bits: Vec::new(),
        }
    }

    /// A field that would make the struct endless or too large is kept with the error type.
    pub(super) fn add_field(&mut self, id: Handle<Struct>, mut field: Field) -> u32 {
        let types = &mut self.program.types;
        let mut element = field.ty;
        while let Type::Array(array) = element {
            element = types.arrays[array].element;
        }
        let before = types.structs[id].census;
        types.structs[id].census = before.with(types.census(field.ty), 1);
        let is_endless = matches!(element, Type::Struct(inner) if self.incomplete.contains(&inner));
        if is_endless {
            self.error(field.span, format!("`{}` cannot hold itself", self.type_name(element)));
        }
        if is_endless || !self.is_within_limits(Type::Struct(id), field.span) {
            self.program.types.structs[id].census = before;
            field.ty = Type::Error;
        }
        let index = self.program.types.structs[id].fields.len();
        self.check_limit(limits::FIELDS, index + 1, "fields", field.span);
        self.program.types.structs[id].fields.push(field);
        self.program.types.structs[id].free_bits = 0;
        index as u32
    }
}
