//! Declaring functions, and checking their bodies.

use naga::Handle;

use super::report::Owner;
use super::scopes::{Callee, Entity, Overload, ScopeId, ScopeKind};
use super::{Checker, Context, append};
use crate::ir::Exits;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{self, Ident, Modifier, Modifiers, StmtKind};
use crate::tree::{ExprId, Function, FunctionId, Parameter};
use crate::types::{Struct, Type};
use crate::{codes, limits};

/// A function's body, and the place that it is checked in.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub syntax: &'a ast::Function,
    pub instance: Option<TokenSpan>,
    scope: ScopeId,
    in_library: bool,
    is_requested: bool,
}

/// A function's types and defaults, before it is known whether it was declared before.
pub struct Signature {
    result: Type,
    parameters: Vec<(Type, Option<ExprId>)>,
}

impl Signature {
    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.parameters.iter().map(|&(ty, _)| ty)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn function(&mut self, syntax: &'a ast::Function) {
        let Some(scope) = self.qualified_scope(&syntax.path) else { return };
        self.in_scope(scope, |this| match &syntax.template {
            Some(parameters) if parameters.is_empty() => this.function_specialization(syntax),
            Some(_) => this.function_template(syntax),
            // Each size of the argument needs an instance of its own.
            None if syntax.parameters.iter().any(ast::Parameter::is_unsized) => this.function_template(syntax),
            None => this.plain_function(syntax),
        });
    }

    fn plain_function(&mut self, syntax: &'a ast::Function) {
        let (name, scope, mark) = (syntax.path.name, self.cx.scope, self.mark());
        let signature = self.signature(syntax, &[]);
        let id = match self.find_declaration(scope, syntax, &signature) {
            Some(earlier) => self.redeclare(earlier, syntax, &signature),
            None => {
                let id = self.new_function(syntax, &signature, self.scopes.struct_of(scope));
                if !syntax.path.qualifiers.is_empty() {
                    self.error(syntax.path.span, format!("no such `{}` was declared there", self.spelling(name)));
                }
                if scope == self.scopes.global
                    && self.find_declaration(self.scopes.library, syntax, &signature).is_some()
                {
                    self.hides_library(name);
                }
                self.add_overload(name, Callee::Function(id));
                self.record_function(syntax, Some(id));
                id
            }
        };
        self.reassign_owner(mark, Owner::Function(id));
        self.limit_overloads(name);
        if !self.cx.in_library && self.cx.instance.is_none() {
            self.request(id);
        }
    }

    /// `lengths` has one for each parameter that is an array without a size.
    pub(super) fn signature(&mut self, syntax: &'a ast::Function, lengths: &[u32]) -> Signature {
        let (result, mut lengths) = (self.resolve_type(&syntax.result), lengths.iter().copied());
        let result = self.with_dimensions(result, &syntax.dimensions, None, syntax.path.name.span);
        let mut parameters: Vec<(Type, Option<ExprId>)> = Vec::new();
        for parameter in &syntax.parameters {
            let element = self.resolve_type(&parameter.ty);
            let ast::Declarator { name, dimensions, .. } = &parameter.declarator;
            parameters.push(match parameter.is_unsized() {
                true => (self.with_dimensions(element, dimensions, lengths.next(), name.span), None),
                false => self.initialized(element, &parameter.declarator),
            });
            self.check_limit(limits::PARAMETERS, parameters.len(), "parameters", parameter.ty.path.span);
        }
        Signature { result, parameters }
    }

    /// The parameters that a call spells out: all but `this`.
    pub(super) fn written_parameters(&self, id: FunctionId) -> &[Parameter] {
        let function = &self.program.functions[id];
        &function.parameters[usize::from(function.is_method)..]
    }

    pub(super) fn parameter_types(&self, id: FunctionId) -> impl Iterator<Item = Type> {
        self.written_parameters(id).iter().map(|parameter| parameter.ty)
    }

    pub(super) fn parameter_declarations(&self, id: FunctionId) -> Vec<String> {
        let declaration = |parameter: &Parameter| {
            let direction = if !parameter.is_out() {
                ""
            } else if parameter.is_in() {
                "inout "
            } else {
                "out "
            };
            let name = &self.program.locals[parameter.local].name;
            format!("{direction}{}", self.program.types.declaration(parameter.ty, name))
        };
        self.written_parameters(id).iter().map(declaration).collect()
    }

    /// Finds the function of `scope` with this name, and with parameters of these types and directions.
    fn find_declaration(&self, scope: ScopeId, syntax: &ast::Function, signature: &Signature) -> Option<FunctionId> {
        let Entity::Functions(set) = self.scopes.own(scope, syntax.path.name.symbol)?.entity else { return None };
        if signature.types().any(|ty| ty == Type::Error) {
            return None;
        }
        self.scopes.overloads[set].iter().find_map(|overload| match overload.callee {
            Callee::Function(id) => {
                let directions = syntax.parameters.iter().map(|it| it.ty.modifiers.has(Modifier::Out));
                let is_same = self.parameter_types(id).eq(signature.types())
                    && (overload.in_library
                        || self.written_parameters(id).iter().map(Parameter::is_out).eq(directions));
                is_same.then_some(id)
            }
            Callee::Template(_) => None,
        })
    }

    /// Too many overloads are an error of the whole shader, because any call could then resolve to the wrong one.
    pub(super) fn limit_overloads(&mut self, name: Ident) {
        if let Some(Entity::Functions(set)) = self.scopes.own(self.cx.scope, name.symbol).map(|entry| entry.entity) {
            self.check_limit(limits::OVERLOADS, self.scopes.overloads[set].len(), "overloads", name.span);
        }
    }

    pub(super) fn add_overload(&mut self, name: Ident, callee: Callee) {
        let overload = Overload { callee, span: name.span, in_library: self.cx.in_library };
        match self.scopes.own(self.cx.scope, name.symbol).map(|entry| entry.entity) {
            Some(Entity::Functions(set)) if self.scopes.overloads[set].len() > limits::OVERLOADS => {}
            Some(Entity::Functions(set)) => self.scopes.overloads[set].push(overload),
            _ => {
                let set = append(&mut self.scopes.overloads, vec![overload]);
                self.declare(name, Entity::Functions(set));
            }
        }
    }

    /// `owner` is the struct that it is declared in.
    pub(super) fn new_function(
        &mut self,
        syntax: &'a ast::Function,
        signature: &Signature,
        owner: Option<Handle<Struct>>,
    ) -> FunctionId {
        let (name, modifiers) = (syntax.path.name, syntax.result.modifiers);
        let this = owner.filter(|_| !modifiers.has(Modifier::Static)).map(Type::Struct);
        let function = Function {
            name: self.spelling(name).to_owned(),
            span: name.span,
            parameters: Vec::new(),
            is_method: this.is_some(),
            result: signature.result,
            result_modifiers: modifiers,
            semantic: None,
            threads: None,
            body: None,
        };
        let id = append(&mut self.program.functions, function);
        if let Some(ty) = this {
            let local = self.new_local(id, "this", name.span, ty, false);
            let this = Parameter { local, ty, modifiers: Modifiers::default(), semantic: None, default: None };
            self.program.functions[id].parameters.push(this);
        }
        self.adopt_declaration(id, syntax, signature);
        id
    }

    fn redeclare(&mut self, id: FunctionId, syntax: &'a ast::Function, signature: &Signature) -> FunctionId {
        let (name, earlier) = (syntax.path.name, &self.program.functions[id]);
        let (earlier_span, earlier_result) = (earlier.span, earlier.result);
        self.record_reference(name.span, earlier_span);
        let has_body = self.bodies.contains_key(&id);
        if has_body && syntax.body.is_some() {
            self.redefinition(name, earlier_span);
        } else if earlier_result != signature.result && ![earlier_result, signature.result].contains(&Type::Error) {
            let message = format!("`{}` was declared with another result type", self.spelling(name));
            let conflict = self.diagnostic(name.span, message);
            self.report(conflict.with_label(self.map.location(earlier_span), "declared here"));
        } else if !has_body {
            self.adopt_declaration(id, syntax, signature);
        }
        id
    }

    /// Takes names, semantics and the body from a declaration. Defaults of an earlier one stay.
    fn adopt_declaration(&mut self, id: FunctionId, syntax: &'a ast::Function, signature: &Signature) {
        let function = &mut self.program.functions[id];
        let earlier = function.parameters.split_off(usize::from(function.is_method));
        for (index, (written, &(ty, default))) in syntax.parameters.iter().zip(&signature.parameters).enumerate() {
            let (name, modifiers) = (written.declarator.name, written.ty.modifiers);
            let local = self.new_local(id, self.spelling(name), name.span, ty, modifiers.has(Modifier::Const));
            let inherited = earlier.get(index).and_then(|parameter| parameter.default);
            let follows_default = self.written_parameters(id).last().is_some_and(|last| last.default.is_some());
            let refused = match (default, inherited) {
                (Some(_), Some(_)) => Some(("a default that the prototype has given already", "remove it here")),
                (None, None) if follows_default => {
                    Some(("a parameter without a default after one that has it", "give it a default"))
                }
                _ => None,
            };
            if let Some((what, help)) = refused {
                self.dxc_refuses(codes::NOT_PORTABLE_SYNTAX, written.ty.path.span.to(name.span), what, help, None);
            }
            let default = default.or(inherited);
            let parameter =
                Parameter { local, ty, modifiers, semantic: self.semantic(written.declarator.semantic), default };
            self.program.functions[id].parameters.push(parameter);
        }
        let (semantic, threads) = (self.semantic(syntax.semantic), self.threads(syntax));
        let function = &mut self.program.functions[id];
        function.semantic = semantic.or(function.semantic.take());
        function.threads = threads.or(function.threads);
        if syntax.body.is_some() {
            let Context { scope, in_library, instance, .. } = self.cx;
            self.bodies.insert(id, Body { syntax, scope, in_library, instance, is_requested: false });
        }
    }

    fn threads(&mut self, syntax: &ast::Function) -> Option<[u32; 3]> {
        let attribute =
            syntax.attributes.iter().find(|it| self.spelling(it.name).eq_ignore_ascii_case("numthreads"))?;
        let Ok(sizes) = <[ast::ExprId; 3]>::try_from(&attribute.arguments[..]) else {
            self.error(attribute.span, "`numthreads` takes three sizes, as in `[numthreads(8, 8, 1)]`");
            return None;
        };
        let size = |size| self.constant_integer(size, "a group's size").map_or(1, |it| it.clamp(0, 1 << 16) as u32);
        let threads = sizes.map(size);
        if !(1..=1024).contains(&threads.iter().map(|&it| u64::from(it)).product::<u64>()) || threads[2] > 64 {
            self.error(attribute.span, "a group has 1 to 1024 threads, and at most 64 along z");
        }
        Some(threads)
    }

    /// Queues a function's body, the first time that it is needed.
    pub(super) fn request(&mut self, id: FunctionId) {
        if self.bodies.get_mut(&id).is_some_and(|body| !std::mem::replace(&mut body.is_requested, true)) {
            self.queue.push_back(id);
        }
    }

    pub(super) fn body(&mut self, id: FunctionId) {
        let Body { syntax, scope, in_library, instance, .. } = self.bodies[&id];
        let Some(StmtKind::Block(statements)) = syntax.body.map(|body| &self.ast[body].kind) else { return };
        let scope = self.scopes.open(scope, ScopeKind::Block(syntax.span));
        let cx =
            Context { owner: Owner::Function(id), function: Some(id), in_library, instance, ..Context::new(scope) };
        let block = self.within(cx, |this| {
            let mut block = Vec::new();
            if this.work > limits::NODES {
                return block;
            }
            for (index, parameter) in syntax.parameters.iter().enumerate() {
                let local = this.written_parameters(id)[index].local;
                this.declare(parameter.declarator.name, Entity::Local(local));
            }
            statements.iter().for_each(|&statement| this.statement(statement, &mut block));
            let result = this.program.functions[id].result;
            if !matches!(result, Type::Void | Type::Error) && !syntax.has_errors && this.can_end(&block, Exits::END) {
                let (name, ty) = (this.spelling(syntax.path.name), this.type_name(result));
                let closing_brace = TokenSpan { start: syntax.span.end - 1, ..syntax.span };
                if this.can_end(&block, Exits::default()) {
                    let message = format!("`{name}` can end here without returning a `{ty}`");
                    this.report_invalid(this.diagnostic(closing_brace, message));
                } else {
                    let what = format!("`{name}`, which returns no `{ty}` after its `discard`");
                    this.dxc_refuses_types(closing_brace, &what, "add a `return`");
                }
            }
            block
        });
        self.program.functions[id].body = Some(block);
    }
}
