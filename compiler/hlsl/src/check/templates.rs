//! Templates of functions and structs. An instance is checked like any declaration, with its parameters bound.

use naga::{Arena, Handle};
use passlab_model::diagnostic::Diagnostic;
use rustc_hash::FxHashMap;

use super::report::Owner;
use super::scopes::{Callee, Entity, ScopeId, ScopeKind};
use super::{Checker, Context, append};
use crate::constant::Number;
use crate::limits;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{self, Ident, TemplateArgument, TemplateParameter};
use crate::tree::{ExprId, FunctionId};
use crate::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Type),
    Value(i64),
}

/// A template, and the place that its instances are checked in.
pub struct Template<Instance> {
    /// An index into `function_syntax` or `struct_syntax`.
    syntax: usize,
    scope: ScopeId,
    in_library: bool,
    instances: FxHashMap<Vec<Argument>, Instance>,
}

/// An instance is `None` if substituting its arguments into the signature fails.
pub type FunctionTemplate = Template<Option<FunctionId>>;
pub type StructTemplate = Template<Type>;

#[derive(Default)]
pub struct Templates<'a> {
    functions: Arena<FunctionTemplate>,
    structs: Arena<StructTemplate>,
    function_syntax: Vec<&'a ast::Function>,
    struct_syntax: Vec<&'a ast::Struct>,
    /// The explicit specialisations, each with its template and its written arguments.
    specializations: Vec<(Handle<FunctionTemplate>, Vec<Argument>, FunctionId)>,
    partials: FxHashMap<Handle<StructTemplate>, Vec<&'a ast::Struct>>,
    instance_count: usize,
    depth: usize,
}

pub fn parameter_name(parameter: &TemplateParameter) -> Ident {
    let (TemplateParameter::Type { name, .. } | TemplateParameter::Value { name, .. }) = parameter;
    *name
}

impl<'a> Checker<'a> {
    fn new_template<T>(&self, syntax: usize) -> Template<T> {
        Template { syntax, scope: self.cx.scope, in_library: self.cx.in_library, instances: FxHashMap::default() }
    }

    pub(super) fn function_template(&mut self, syntax: &'a ast::Function) {
        if let Some(prototype) = self.template_prototype(syntax) {
            self.templates.function_syntax[prototype] = syntax;
            return;
        }
        let template = self.new_template(self.templates.function_syntax.len());
        self.templates.function_syntax.push(syntax);
        let id = append(&mut self.templates.functions, template);
        self.add_overload(syntax.path.name, Callee::Template(id));
        self.limit_overloads(syntax.path.name);
        self.record_function(syntax, None);
    }

    /// Finds the index of the syntax of an earlier declaration that has no body.
    fn template_prototype(&self, syntax: &ast::Function) -> Option<usize> {
        let Entity::Functions(set) = self.scopes.own(self.cx.scope, syntax.path.name.symbol)?.entity else {
            return None;
        };
        self.scopes.overloads[set].iter().find_map(|overload| {
            let Callee::Template(id) = overload.callee else { return None };
            let index = self.templates.functions[id].syntax;
            let earlier = self.templates.function_syntax[index];
            (earlier.body.is_none() && earlier.parameters.len() == syntax.parameters.len()).then_some(index)
        })
    }

    pub(super) fn function_specialization(&mut self, syntax: &'a ast::Function) {
        let (name, mark) = (syntax.path.name, self.mark());
        let Some(Entity::Functions(set)) = self.lookup(name).map(|(entry, _)| entry.entity) else {
            return self.unknown(name, "template", None);
        };
        let Some(arguments) = self.template_arguments(&syntax.path.arguments) else { return };
        let signature = self.signature(syntax, &[]);
        let id = self.new_function(syntax, &signature, self.scopes.struct_of(self.cx.scope));
        self.reassign_owner(mark, Owner::Function(id));
        if !self.cx.in_library {
            self.request(id);
        }
        for overload in &self.scopes.overloads[set] {
            if let Callee::Template(template) = overload.callee {
                self.templates.specializations.push((template, arguments.clone(), id));
            }
        }
    }

    pub(super) fn struct_template(&mut self, syntax: &'a ast::Struct) {
        if syntax.specialization.is_empty() {
            let template = self.new_template(self.templates.struct_syntax.len());
            self.templates.struct_syntax.push(syntax);
            let id = append(&mut self.templates.structs, template);
            return self.declare(syntax.name, Entity::StructTemplate(id, None));
        }
        let Some(Entity::StructTemplate(template, _)) = self.lookup(syntax.name).map(|(entry, _)| entry.entity) else {
            return self.unknown(syntax.name, "template", None);
        };
        if syntax.template.as_ref().is_some_and(|parameters| !parameters.is_empty()) {
            let partials = self.templates.partials.entry(template).or_default();
            partials.push(syntax);
            let count = partials.len();
            self.check_limit(limits::OVERLOADS, count, "partial specialisations", syntax.name.span);
        } else if let Some(arguments) = self.template_arguments(&syntax.specialization) {
            self.define_struct_instance(template, syntax, arguments);
        }
    }

    /// `None` after an error.
    pub(super) fn template_arguments(&mut self, arguments: &'a [TemplateArgument]) -> Option<Vec<Argument>> {
        arguments.iter().map(|argument| self.template_argument(argument)).collect()
    }

    /// The parser cannot tell whether a bare name is a type or a value.
    pub(super) fn template_argument(&mut self, argument: &'a TemplateArgument) -> Option<Argument> {
        let path = match argument {
            TemplateArgument::Type(ty) => &ty.path,
            TemplateArgument::Value(value) => match &self.ast[*value].kind {
                ast::ExprKind::Name(path) => path,
                _ => return self.constant_integer(*value, "a template's argument").map(Argument::Value),
            },
        };
        match self.lookup_path(path).map(|(entry, _)| entry.entity) {
            Some(Entity::Error) => None,
            Some(Entity::Value(_) | Entity::Global(_) | Entity::Local(_) | Entity::BufferMember(..)) => {
                let value = self.name(path);
                self.integer_value(value, "a template's argument").map(Argument::Value)
            }
            _ => Some(self.type_of_path(path)).filter(|ty| *ty != Type::Error).map(Argument::Type),
        }
    }

    /// Opens the scope of an instance, in which `known` and then the defaults give the parameters their meaning.
    fn bind(&mut self, parameters: &'a [TemplateParameter], known: &[Option<Argument>]) -> Option<Vec<Argument>> {
        self.cx.scope = self.scopes.open(self.cx.scope, ScopeKind::Template);
        let mut arguments = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let argument = known.get(index).copied().flatten().or_else(|| match parameter {
                TemplateParameter::Type { default, .. } => Some(Argument::Type(self.resolve_type(default.as_ref()?))),
                TemplateParameter::Value { default, .. } => {
                    self.constant_integer((*default)?, "a template's argument").map(Argument::Value)
                }
            })?;
            let entity = match (parameter, argument) {
                (TemplateParameter::Type { .. }, Argument::Type(ty)) => Entity::Type(ty, ast::Modifiers::default()),
                (TemplateParameter::Value { ty, name, .. }, Argument::Value(value)) => {
                    let ty = self.resolve_type(ty);
                    let scalar = ty.numeric().filter(|numeric| numeric.count() == 1)?.scalar;
                    Entity::Value(self.literal(Number::Integer(value).to(scalar), ty, name.span))
                }
                _ => return None,
            };
            self.declare(parameter_name(parameter), entity);
            arguments.push(argument);
        }
        (known.len() <= parameters.len()).then_some(arguments)
    }

    fn instance_context<T>(&self, template: &Template<T>, span: TokenSpan) -> Context {
        let instance = Some(self.cx.instance.unwrap_or(span));
        Context { owner: self.cx.owner, in_library: template.in_library, instance, ..Context::new(template.scope) }
    }

    /// Runs `make` in an instance's context, unless a limit on instances is reached.
    fn instantiate<T>(&mut self, cx: Context, span: TokenSpan, make: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.templates.instance_count >= limits::TEMPLATE_INSTANCES || self.templates.depth >= limits::TEMPLATE_DEPTH
        {
            let (count, depth) = (limits::TEMPLATE_INSTANCES, limits::TEMPLATE_DEPTH);
            self.error(span, format!("templates pass the limit of {count} instances, or of {depth} inside each other"));
            return None;
        }
        self.templates.depth += 1;
        let instance = self.within(cx, make);
        self.templates.depth -= 1;
        instance
    }

    pub(super) fn struct_instance(
        &mut self,
        id: Handle<StructTemplate>,
        written: &'a [TemplateArgument],
        span: TokenSpan,
    ) -> Type {
        let Some(known) = self.template_arguments(written) else { return Type::Error };
        let template = &self.templates.structs[id];
        let (syntax, cx) = (self.templates.struct_syntax[template.syntax], self.instance_context(template, span));
        let instance = self.instantiate(cx, span, |this| {
            let known: Vec<_> = known.into_iter().map(Some).collect();
            let Some(arguments) = this.bind(syntax.template.as_deref()?, &known) else {
                this.error(span, format!("these are not the arguments that `{}` takes", this.spelling(syntax.name)));
                return None;
            };
            if let Some(&existing) = this.templates.structs[id].instances.get(&arguments) {
                return Some(existing);
            }
            if let Some(alias) = &syntax.alias {
                let element = this.resolve_type(&alias.ty);
                let ty = this.with_dimensions(element, &alias.dimensions, None, span);
                this.templates.instance_count += 1;
                this.templates.structs[id].instances.insert(arguments, ty);
                return Some(ty);
            }
            let (syntax, scope) = this.best_partial(id, &arguments, span).unwrap_or((syntax, this.cx.scope));
            Some(this.in_scope(scope, |this| this.define_struct_instance(id, syntax, arguments)))
        });
        instance.unwrap_or(Type::Error)
    }

    /// The narrowest partial specialisation that fits, and the scope in which its parameters are bound.
    fn best_partial(
        &mut self,
        id: Handle<StructTemplate>,
        arguments: &[Argument],
        span: TokenSpan,
    ) -> Option<(&'a ast::Struct, ScopeId)> {
        let outer = self.templates.structs[id].scope;
        let partials: Vec<_> = self.templates.partials.get(&id)?.iter().copied().take(limits::OVERLOADS).collect();
        let fit = |syntax| Some((syntax, self.in_scope(outer, |this| this.fit_partial(syntax, arguments))?));
        let fitting: Vec<(&ast::Struct, ScopeId)> = partials.into_iter().filter_map(fit).collect();
        let best = fitting.iter().copied().find(|&(narrow, _)| {
            fitting.iter().all(|&(wide, _)| std::ptr::eq(narrow, wide) || self.is_narrower(narrow, wide))
        });
        if best.is_none() && !fitting.is_empty() {
            let tie = self.diagnostic(span, "more than one partial specialisation fits this equally well");
            let label = |tie: Diagnostic, (syntax, _): &(&ast::Struct, _)| {
                tie.with_label(self.map.location(syntax.name.span), "this one fits")
            };
            self.report(fitting.iter().take(8).fold(tie, label));
        }
        best.or(fitting.first().copied())
    }

    fn fit_partial(&mut self, syntax: &'a ast::Struct, arguments: &[Argument]) -> Option<ScopeId> {
        let (parameters, mark) = (syntax.template.as_deref()?, self.mark());
        let known = self.deduce_from_arguments(parameters, &syntax.specialization, arguments);
        let spelled = self.bind(parameters, &known).and_then(|_| self.template_arguments(&syntax.specialization));
        (!self.retract(mark) && arguments.starts_with(&spelled?)).then_some(self.cx.scope)
    }

    fn define_struct_instance(
        &mut self,
        id: Handle<StructTemplate>,
        syntax: &'a ast::Struct,
        arguments: Vec<Argument>,
    ) -> Type {
        let name = |argument: &Argument| match *argument {
            Argument::Type(ty) => self.type_name(ty).chars().take(64).collect(),
            Argument::Value(value) => value.to_string(),
        };
        let names: Vec<String> = arguments.iter().map(name).collect();
        let instance = self.new_struct(format!("{}<{}>", self.spelling(syntax.name), names.join(", ")));
        let ty = Type::Struct(instance);
        self.templates.instance_count += 1;
        self.templates.structs[id].instances.insert(arguments.clone(), ty);
        self.arguments.insert(instance, arguments);
        // Several functions may use an instance, so its errors belong to none of them.
        let scope = self.scopes.open(self.cx.scope, ScopeKind::Template);
        self.within(Context { scope, owner: Owner::Unit, ..self.cx }, |this| {
            this.declare(syntax.name, Entity::StructTemplate(id, Some(ty)));
            this.struct_members(instance, syntax);
        });
        ty
    }

    /// The instance that a call with these arguments would use.
    pub(super) fn function_instance(
        &mut self,
        id: Handle<FunctionTemplate>,
        explicit: &[Argument],
        arguments: &[ExprId],
        span: TokenSpan,
    ) -> Option<FunctionId> {
        let template = &self.templates.functions[id];
        let (syntax, cx) = (self.templates.function_syntax[template.syntax], self.instance_context(template, span));
        let known = self.deduce(syntax, explicit, arguments)?;
        let mut lengths = Vec::new();
        for (index, _) in syntax.parameters.iter().enumerate().filter(|(_, parameter)| parameter.is_unsized()) {
            lengths.push(self.program.types.part_count(self.ty(*arguments.get(index)?)));
        }
        self.instantiate(cx, span, |this| {
            let mut bound = this.bind(syntax.template.as_deref().unwrap_or_default(), &known)?;
            bound.extend(lengths.iter().map(|&length| Argument::Value(length.into())));
            if let Some(&existing) = this.templates.functions[id].instances.get(&bound) {
                return existing;
            }
            this.templates.instance_count += 1;
            let mark = this.mark();
            let signature = this.signature(syntax, &lengths);
            let instance = (!this.retract(mark)).then(|| {
                let special = this.templates.specializations.iter().find(|(template, spelled, function)| {
                    *template == id
                        && bound.starts_with(spelled)
                        && this.parameter_types(*function).eq(signature.types())
                });
                let special = special.map(|&(_, _, function)| function);
                special.unwrap_or_else(|| this.new_function(syntax, &signature, this.scopes.struct_of(cx.scope)))
            });
            this.templates.functions[id].instances.insert(bound, instance);
            instance
        })
    }
}
