//! Variables: local, static, shared and bound.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FilePath, Span, TextEdit};

use super::report::Owner;
use super::scopes::{Entity, ScopeKind};
use super::{Checker, append};
use crate::syntax::TokenSpan;
use crate::syntax::ast::{self, Ident, Item, Modifier};
use crate::tree::{Block, ExprId, ExprKind, FunctionId, Global, GlobalId, Local, LocalId, Stmt, Storage};
use crate::types::{Class, Object, Type};
use crate::{GLOBALS, codes};

impl<'a> Checker<'a> {
    pub(super) fn local_variables(&mut self, variables: &'a ast::Variables, block: &mut Block) {
        let Some(function) = self.cx.function else { return };
        let element = self.resolve_type(&variables.ty);
        let modifiers = self.modifiers(&variables.ty);
        let is_const = modifiers.has(Modifier::Const);
        if modifiers.has(Modifier::GroupShared) {
            self.error(variables.span, "a `groupshared` variable must be declared outside functions");
        }
        for declarator in &variables.declarators {
            let name = declarator.name;
            let (ty, value) = self.initialized(element, declarator);
            let is_constant = value.is_some_and(|value| self.program.constant(value).is_some());
            if modifiers.has(Modifier::Static) || (is_const && is_constant) {
                let global = self.static_variable(name, ty, value.filter(|_| is_constant), is_const);
                if let Some(value) = value.filter(|_| !is_constant) {
                    self.program.globals[global].is_written = true;
                    block.push(Stmt::InitializeOnce(global, value));
                } else if self.is_traced {
                    block.push(Stmt::DeclareStatic(global));
                }
            } else {
                let local = self.new_local(function, self.spelling(name), name.span, ty, is_const);
                self.declare(name, Entity::Local(local));
                block.push(Stmt::Declare(local, value));
            }
        }
    }

    pub(super) fn new_local(
        &mut self,
        function: FunctionId,
        name: &str,
        span: TokenSpan,
        ty: Type,
        is_const: bool,
    ) -> LocalId {
        let block =
            if let ScopeKind::Block(block) = self.scopes.arena[self.cx.scope].kind { Some(block) } else { None };
        append(
            &mut self.program.locals,
            Local { name: name.to_owned(), ty, span, function, block, is_const, writes: 0 },
        )
    }

    fn new_global(&mut self, name: &str, span: TokenSpan, ty: Type, storage: Storage, is_const: bool) -> GlobalId {
        let global = Global { name: name.to_owned(), ty, span, storage, is_const, is_written: false };
        append(&mut self.program.globals, global)
    }

    fn named_global(&mut self, name: Ident, ty: Type, storage: Storage, is_const: bool) -> GlobalId {
        let global = self.new_global(self.spelling(name), name.span, ty, storage, is_const);
        self.declare(name, Entity::Global(global));
        global
    }

    fn static_variable(&mut self, name: Ident, ty: Type, value: Option<ExprId>, is_const: bool) -> GlobalId {
        let constant = value.and_then(|value| self.program.constant(value)).filter(|_| is_const).cloned();
        self.named_global(name, ty, constant.map_or(Storage::Static(value), Storage::Constant), is_const)
    }

    /// Declares global variables. `buffer` is the `cbuffer` that encloses them, if any.
    pub(super) fn global_variables(&mut self, variables: &'a ast::Variables, buffer: Option<GlobalId>) {
        let mut mark = self.mark();
        let element = self.resolve_type(&variables.ty);
        let modifiers = self.modifiers(&variables.ty);
        for declarator in &variables.declarators {
            let name = declarator.name;
            let is_object = matches!(element, Type::Object(_));
            let (ty, value) = if is_object && declarator.dimensions == [None] && declarator.initializer.is_none() {
                let what = format!("`{}`, an array without a size,", self.spelling(name));
                self.refuse_because(name.span, &what, "WebGPU binds each resource by itself, so give the array a size");
                (Type::Error, None)
            } else {
                self.initialized(element, declarator)
            };
            if is_object && ty == Type::Error && !modifiers.has(Modifier::Static) {
                // An array that cannot be used still takes a binding number.
                self.new_global(self.spelling(name), name.span, element, Storage::Resource, true);
            }
            let census = self.program.types.census(ty);
            let global = if modifiers.has(Modifier::GroupShared) {
                if census.objects > 0 {
                    self.error(name.span, "a `groupshared` variable holds only numbers");
                } else if value.is_some() {
                    let message = format!("`{}` is `groupshared`, so its value is ignored", self.spelling(name));
                    self.warn(codes::IGNORED_INITIALIZER, name.span, message, "set it in the entry, before a barrier");
                }
                self.named_global(name, ty, Storage::GroupShared, false)
            } else if modifiers.has(Modifier::Static) || ty == Type::Error {
                let global = self.static_variable(name, ty, value, modifiers.has(Modifier::Const));
                if value.is_none() && !declarator.is_defined_later && self.scopes.struct_of(self.cx.scope).is_some() {
                    self.findings.undefined_members.push(global);
                }
                global
            } else if census.objects > 0 {
                if census.numbers > 0 {
                    self.error(name.span, "a global that holds both numbers and textures or samplers is not supported");
                }
                self.named_global(name, ty, Storage::Resource, true)
            } else {
                if value.is_some() {
                    self.ignored_initializer(variables, name);
                }
                if buffer.is_none() {
                    self.loose_fixes.push(self.static_edit(variables));
                }
                let buffer = buffer.unwrap_or_else(|| self.loose_buffer(name.span));
                self.buffer_member(buffer, &variables.ty, declarator, ty);
                continue;
            };
            // An error in a type that several variables share cannot be assigned to just one of them.
            if self.cx.owner == Owner::Unit && (element != Type::Error || variables.declarators.len() == 1) {
                self.reassign_owner(mark, Owner::Global(global));
            }
            mark = self.mark();
        }
    }

    fn ignored_initializer(&mut self, variables: &ast::Variables, name: Ident) {
        let message = format!("`{}` is not `static`, so it is an input, and its value is ignored", self.spelling(name));
        let mut warning = self.map.diagnostic(codes::IGNORED_INITIALIZER, name.span, message);
        if let Some((_, edit)) = self.static_edit(variables) {
            warning = warning.with_fix("Add `static`", vec![edit]);
        }
        self.report(warning.with_help("write `static const` for a constant"));
    }

    /// Makes a declaration `static`, unless it says that it is an input.
    fn static_edit(&self, variables: &ast::Variables) -> Option<(FilePath, TextEdit)> {
        let inputs = [Modifier::Uniform, Modifier::Extern, Modifier::In, Modifier::Out];
        let first = TokenSpan { end: variables.span.start + 1, ..variables.span };
        self.map.written(first).filter(|_| !inputs.into_iter().any(|word| variables.ty.modifiers.has(word)))?;
        let place = self.map.location(first);
        let span = Span { end: place.span.start, ..place.span };
        Some((place.path, TextEdit { span, text: "static ".to_owned() }))
    }

    /// Adds a fix that inserts `static` to the error, if `target` is part of a global that lacks it.
    pub(super) fn offer_static(&mut self, mut target: ExprId, error: Diagnostic) -> Diagnostic {
        let kind = |id: ExprId| &self.program.exprs[id].kind;
        let is_loose = |id: ExprId| match *kind(id) {
            ExprKind::Contents(buffer) => matches!(*kind(buffer), ExprKind::Global(id) if Some(id) == self.loose),
            _ => false,
        };
        let member = loop {
            match *kind(target) {
                ExprKind::Part { base, index } if is_loose(base) => break index as usize,
                ExprKind::Part { base, .. } | ExprKind::Index { base, .. } | ExprKind::Swizzle { base, .. } => {
                    target = base;
                }
                _ => return error,
            }
        };
        self.glsl.global_writers.push(self.cx.owner);
        match self.loose_fixes.get(member) {
            Some(Some((path, edit))) if *path == error.location.path => {
                error.with_fix("Declare it `static`", vec![edit.clone()])
            }
            _ => error,
        }
    }

    pub(super) fn constant_buffer(&mut self, syntax: &'a ast::ConstantBuffer) {
        let buffer = self.new_buffer(self.spelling(syntax.name), syntax.name.span);
        for member in &syntax.members {
            match member {
                Item::Variables(variables) => self.global_variables(variables, Some(buffer)),
                _ => self.item(member, None),
            }
        }
    }

    fn loose_buffer(&mut self, span: TokenSpan) -> GlobalId {
        let buffer = self.loose.unwrap_or_else(|| self.new_buffer(GLOBALS, span));
        *self.loose.insert(buffer)
    }

    fn new_buffer(&mut self, name: &str, span: TokenSpan) -> GlobalId {
        let element = Type::Struct(self.new_struct(format!("{}Data", name.trim_start_matches('$'))));
        let object = Object { class: Class::Constants, element, row_major: false, normalized: false };
        let ty = self.program.types.object(object);
        self.new_global(name, span, ty, Storage::Resource, true)
    }

    /// The struct that a constant buffer holds.
    pub(super) fn contents(&self, buffer: GlobalId) -> Type {
        self.program.types.as_object(self.program.globals[buffer].ty).map_or(Type::Error, |object| object.element)
    }

    fn buffer_member(&mut self, buffer: GlobalId, written: &ast::Type, declarator: &ast::Declarator, ty: Type) {
        let Type::Struct(contents) = self.contents(buffer) else { return };
        if let Some(offset) = declarator.pack_offset {
            let room = 4 - offset.bytes / 4 % 4;
            let fits = ty.numeric().is_some_and(|it| !it.is_matrix() && u32::from(it.count()) <= room);
            if (room < 4 && !fits) || offset.bytes >= 1 << 16 {
                self.error(offset.span, format!("a `{}` cannot begin at this offset", self.type_name(ty)));
            }
        }
        let index = self.add_field(contents, self.field(written, declarator, ty));
        self.declare(declarator.name, Entity::BufferMember(buffer, index));
    }
}
