//! Checks calls of the user's functions and methods, and resolves overloads.
//!
//! Each visible overload that can take the arguments is a candidate. Its cost is the sum of the costs of converting
//! each argument, and the cheapest candidate wins. At equal cost, a user's function beats the engine's, and then a
//! plain function beats a template. A tie that remains is an ambiguous call. For `F(V)`, where `V` is an `int3`:
//!
//! ```text
//! void F(int2 A);      truncation, which costs most
//! void F(float3 A);    conversion from integers to floats
//! void F(uint3 A);     change of sign, which costs least, so this one is called
//! void F(int4 A);      no implicit conversion, so it is not a candidate
//! ```
//!
//! If an intrinsic has the same name, it takes the call when the arguments are numbers and no overload matches exactly.

use super::Checker;
use super::report::Owner;
use super::scopes::{Callee, Entity, Entry, Overload, ScopeId, ScopeKind};
use crate::builtins;
use crate::constant::Number;
use crate::syntax::TokenSpan;
use crate::syntax::ast::{Ident, Path, TemplateArgument};
use crate::tree::{ExprId, ExprKind, FunctionId};
use crate::types::Type;

/// A call as it is written.
struct CallSite<'a> {
    name: Ident,
    explicit: &'a [TemplateArgument],
    object: Option<ExprId>,
    arguments: Vec<ExprId>,
    span: TokenSpan,
}

/// Orders the overloads that can take a call's arguments. The least rank wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    cost: u64,
    in_library: bool,
    is_template: bool,
}

struct Candidate {
    function: FunctionId,
    declared: TokenSpan,
    /// This is `None` if the function cannot take the arguments.
    rank: Option<Rank>,
}

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, path: &'a Path, arguments: Vec<ExprId>, span: TokenSpan) -> ExprId {
        let found = self.lookup_path(path).or_else(|| self.lookup_by_arguments(path, &arguments));
        if let Some(ty) = self.as_type(path, found.map(|(entry, _)| entry)) {
            return self.named_constructor(path.name, ty, arguments, span);
        }
        let intrinsic = builtins::intrinsic(self.spelling(path.name)).filter(|_| path.qualifiers.is_empty());
        let is_variable = |entry: &Entry| !matches!(entry.entity, Entity::Functions(_) | Entity::Error);
        let hiding = match found.map(|(entry, _)| entry).filter(is_variable) {
            Some(variable) => intrinsic.map(|_| variable.span),
            None => self.being_declared(path).filter(|_| found.is_some() || intrinsic.is_some()),
        };
        if let Some(declared) = hiding {
            self.hidden_function(path.name, declared);
        }
        if intrinsic.is_some() && found.is_none() {
            self.check_intrinsic_name(path);
        }
        match (found, intrinsic) {
            (Some((Entry { entity: Entity::Functions(set), .. }, scope)), _) => {
                let overloads = self.visible_overloads(&self.scopes.overloads[set], scope, path.name);
                let site = CallSite { name: path.name, explicit: &path.arguments, object: None, arguments, span };
                let call = self.call_overloads(&overloads, site, intrinsic);
                let is_intrinsic = matches!(self.program.exprs[call].kind, ExprKind::Builtin { .. });
                if let Some(method) =
                    overloads.first().filter(|_| is_intrinsic && self.scopes.struct_of(scope).is_some())
                {
                    self.hidden_function(path.name, method.span);
                }
                call
            }
            (_, Some(row))
                if row.builtin.name == "atan" && matches!(arguments[..], [_, x] if self.ty(x) != Type::Error) =>
            {
                self.glsl_atan(path.name, arguments, span)
            }
            (_, Some(row)) => self.call_intrinsic(row, arguments, span),
            (Some(_), None) => {
                let object = self.name(path);
                self.invoke(object, arguments, span)
            }
            (None, None) => self.glsl_call(path, &arguments, span).unwrap_or_else(|| {
                self.unknown_path(path, "function");
                self.failed(span)
            }),
        }
    }

    fn call_intrinsic(&mut self, row: &'static builtins::Row, mut arguments: Vec<ExprId>, span: TokenSpan) -> ExprId {
        if !row.accepts(arguments.len()) {
            self.findings.invalid.insert(self.map.location(span));
        }
        self.check_builtin_arguments(row, &mut arguments);
        self.intrinsic(row, arguments, span)
    }

    /// A function is also found in the namespace of an argument's struct or enum.
    fn lookup_by_arguments(&self, path: &Path, arguments: &[ExprId]) -> Option<(Entry, ScopeId)> {
        let types = arguments.iter().map(|&argument| self.ty(argument)).filter(|ty| !matches!(ty, Type::Numeric(_)));
        let mut scopes = types.filter_map(|ty| self.members.get(&ty)).flat_map(|&scope| self.scopes.chain(scope));
        let function = |scope: ScopeId| {
            let is_namespace = matches!(self.scopes.arena[scope].kind, ScopeKind::Namespace(_));
            let entry =
                self.scopes.own(scope, path.name.symbol).filter(|_| is_namespace && path.qualifiers.is_empty())?;
            matches!(entry.entity, Entity::Functions(_)).then_some((entry, scope))
        };
        scopes.find_map(function)
    }

    /// Lists the overloads that are declared before the call, in the scope, its imports and the engine's library.
    fn visible_overloads(&self, set: &[Overload], scope: ScopeId, name: Ident) -> Vec<Overload> {
        let is_member = self.scopes.struct_of(scope).is_some();
        let library = (scope == self.scopes.global).then_some(&self.scopes.library);
        let others = self.scopes.arena[scope].imports.iter().chain(library).filter(|_| !is_member);
        let others = others.filter_map(|&other| match self.scopes.own(other, name.symbol)?.entity {
            Entity::Functions(set) => Some(&self.scopes.overloads[set]),
            _ => None,
        });
        let mut overloads = set.to_vec();
        overloads.extend(others.flatten().filter(|other| set.iter().all(|own| own.span != other.span)));
        overloads.retain(|overload| is_member || overload.in_library || self.is_visible(overload.span, name.span));
        overloads
    }

    pub(super) fn method_call(
        &mut self,
        object: ExprId,
        method: &'a Path,
        mut arguments: Vec<ExprId>,
        span: TokenSpan,
    ) -> ExprId {
        let object = self.buffer_contents(object);
        let ty = self.ty(object);
        let scope = match ty {
            Type::Error => return self.failed(span),
            Type::Object(id) => {
                let (mut rows, name) =
                    (builtins::methods_of(self.program.types.objects[id].class), self.spelling(method.name));
                if let Some(row) = rows.find(|row| row.builtin.name == name && row.accepts(arguments.len())) {
                    self.check_builtin_arguments(row, &mut arguments);
                }
                return self.builtin_method(object, self.program.types.objects[id], method, arguments, span);
            }
            Type::Array(id) if self.spelling(method.name) == "length" && arguments.is_empty() => {
                return self.glsl_length(self.program.types.arrays[id].length, span);
            }
            Type::Struct(_) if !method.qualifiers.is_empty() => self.qualified_scope(method),
            _ => self.members.get(&ty).copied(),
        };
        match scope.and_then(|scope| self.scopes.member(scope, method.name.symbol)).map(|entry| entry.entity) {
            Some(Entity::Functions(set)) => {
                let site =
                    CallSite { name: method.name, explicit: &method.arguments, object: Some(object), arguments, span };
                self.call_overloads(&self.scopes.overloads[set].clone(), site, None)
            }
            Some(_) => {
                let member = self.member(object, method.name, method.span);
                self.invoke(member, arguments, span)
            }
            None => self.no_member(ty, method.name, "method"),
        }
    }

    pub(super) fn invoke(&mut self, object: ExprId, arguments: Vec<ExprId>, span: TokenSpan) -> ExprId {
        match (self.overloaded("()", object, &arguments, span), self.ty(object)) {
            (Some(call), _) => call,
            (None, Type::Error) => self.failed(span),
            (None, ty) => self.fail(self.span(object), format!("this is a `{}`, not a function", self.type_name(ty))),
        }
    }

    /// Calls a struct's overloaded operator, if it has one.
    pub(super) fn overloaded(
        &mut self,
        operator: &str,
        object: ExprId,
        arguments: &[ExprId],
        span: TokenSpan,
    ) -> Option<ExprId> {
        let ty @ Type::Struct(_) = self.ty(object) else { return None };
        let symbol = self.names.find(&format!("operator{operator}"))?;
        let Entity::Functions(set) = self.scopes.member(*self.members.get(&ty)?, symbol)?.entity else { return None };
        let site = CallSite {
            name: Ident { symbol, span },
            explicit: &[],
            object: Some(object),
            arguments: arguments.to_vec(),
            span,
        };
        Some(self.call_overloads(&self.scopes.overloads[set].clone(), site, None))
    }

    /// Resolves the call. `intrinsic` is the intrinsic of the same name, if there is one.
    fn call_overloads(
        &mut self,
        overloads: &[Overload],
        site: CallSite<'a>,
        intrinsic: Option<&'static builtins::Row>,
    ) -> ExprId {
        let mark = self.mark();
        let Some(candidates) = self.candidates(overloads, &site) else { return self.failed(site.span) };
        let best = candidates.iter().filter_map(|candidate| candidate.rank).min();
        let are_numbers = site.arguments.iter().all(|&argument| self.ty(argument).numeric().is_some());
        if let Some(row) = intrinsic.filter(|row| row.accepts(site.arguments.len()))
            && are_numbers
            && best.is_none_or(|best| best.cost > 0)
        {
            return self.call_intrinsic(row, site.arguments, site.span);
        }
        let winners: Vec<&Candidate> = candidates.iter().filter(|candidate| candidate.rank == best).collect();
        let has_earlier_error =
            self.has_failed_since(mark) || site.arguments.iter().any(|&it| self.ty(it) == Type::Error);
        match winners[..] {
            [winner] if self.takes(winner.function, site.arguments.len()) => {
                self.record_reference(site.name.span, winner.declared);
                // Unreal's own functions may have other overloads than ours.
                let is_plain = |it: &&Candidate| it.rank.is_some_and(|rank| !rank.in_library && !rank.is_template);
                if candidates.len() > 1 && is_plain(&winner) {
                    let others: Vec<FunctionId> = candidates.iter().filter(is_plain).map(|it| it.function).collect();
                    self.check_literal_arguments(winner.function, &others, &site.arguments);
                    self.check_bool_arguments(winner.function, &others, &site.arguments);
                } else if site.explicit.is_empty() && best.is_some_and(|rank| rank.is_template && !rank.in_library) {
                    self.check_deduced_literals(winner.function, &site.arguments);
                }
                self.call_function(winner.function, site)
            }
            _ if has_earlier_error => self.failed(site.span),
            _ => {
                // The signature's error is reported already. Noting the use keeps it from becoming a warning.
                for winner in &winners {
                    if self.parameter_types(winner.function).any(|ty| ty == Type::Error) {
                        self.note_use(Owner::Function(winner.function), site.span);
                        return self.failed(site.span);
                    }
                }
                self.no_overload(&winners, best.is_some(), &site)
            }
        }
    }

    fn candidates(&mut self, overloads: &[Overload], site: &CallSite<'a>) -> Option<Vec<Candidate>> {
        let explicit = self.template_arguments(site.explicit)?;
        let mut candidates = Vec::new();
        for overload in overloads {
            let function = match overload.callee {
                Callee::Function(function) => explicit.is_empty().then_some(function),
                Callee::Template(template) => self.function_instance(template, &explicit, &site.arguments, site.span),
            };
            let (in_library, is_template) = (overload.in_library, matches!(overload.callee, Callee::Template(_)));
            candidates.extend(function.map(|function| {
                let rank = self.call_cost(function, &site.arguments).map(|cost| Rank { cost, in_library, is_template });
                Candidate { function, declared: overload.span, rank }
            }));
        }
        Some(candidates)
    }

    fn takes(&self, function: FunctionId, count: usize) -> bool {
        self.written_parameters(function).get(count..).is_some_and(|rest| rest.iter().all(|it| it.default.is_some()))
    }

    fn call_cost(&self, function: FunctionId, arguments: &[ExprId]) -> Option<u64> {
        if !self.takes(function, arguments.len()) {
            return None;
        }
        self.written_parameters(function).iter().zip(arguments).try_fold(0, |sum: u64, (parameter, &argument)| {
            let inward = if parameter.is_in() { self.conversion_cost(self.ty(argument), parameter.ty)? } else { 0 };
            let is_derived =
                matches!(parameter.ty, Type::Struct(_)).then(|| self.conversion_cost(self.ty(argument), parameter.ty));
            let outward = match parameter.is_out() {
                true => is_derived.unwrap_or_else(|| self.conversion_cost(parameter.ty, self.ty(argument)))?,
                false => 0,
            };
            // Two overloads may differ only in `out`, and then a value picks the one that has none.
            let is_misfit = parameter.is_out() && self.why_not_assignable(argument).is_some();
            Some(sum.saturating_add(inward.max(outward) + u64::from(is_misfit)))
        })
    }

    fn no_overload(&mut self, candidates: &[&Candidate], is_ambiguous: bool, site: &CallSite<'a>) -> ExprId {
        let (name, count) = (self.spelling(site.name), site.arguments.len());
        let given: Vec<String> = site.arguments.iter().map(|&argument| self.type_name(self.ty(argument))).collect();
        let given = given.join(", ");
        let message = match candidates {
            _ if is_ambiguous => format!("more than one `{name}` fits ({given}) equally well"),
            [only] => format!(
                "`{name}` takes {}, and this call has {count}",
                arguments(self.written_parameters(only.function).len())
            ),
            _ => format!("no `{name}` takes ({given})"),
        };
        let mut diagnostic = self.diagnostic(site.span, message);
        for candidate in candidates.iter().take(8) {
            let signature = format!("{name}({})", self.parameter_declarations(candidate.function).join(", "));
            diagnostic = diagnostic.with_label(self.map.location(candidate.declared), signature);
        }
        if is_ambiguous {
            self.report(diagnostic.with_help("cast the arguments to the types of the one you mean"));
        } else if candidates.iter().any(|candidate| self.map.is_library(candidate.declared)) {
            self.report(diagnostic);
        } else {
            self.report_invalid(diagnostic);
        }
        self.failed(site.span)
    }

    fn call_function(&mut self, function: FunctionId, site: CallSite<'a>) -> ExprId {
        let result = self.program.functions[function].result;
        if self.cx.is_skipped && !self.bodies.contains_key(&function) && self.program.types.census(result).objects == 0
        {
            let zero = self.literal(Number::Integer(0), Type::INT, site.span);
            return self.cast(zero, result, site.span);
        }
        self.request(function);
        self.note_use(Owner::Function(function), site.span);
        let mut arguments = Vec::with_capacity(site.arguments.len() + 1);
        if self.program.functions[function].is_method {
            arguments.push(self.receiver(function, &site));
        }
        for index in 0..self.written_parameters(function).len() {
            let parameter = &self.written_parameters(function)[index];
            let (ty, is_in, is_out, default) = (parameter.ty, parameter.is_in(), parameter.is_out(), parameter.default);
            arguments.extend(match site.arguments.get(index) {
                Some(&argument) if is_out => {
                    self.check_out_argument(argument, ty);
                    Some(self.out_argument(argument, ty, is_in))
                }
                Some(&argument) => Some(self.coerce(argument, ty)),
                None => default,
            });
        }
        self.add(ExprKind::Call { function, arguments }, result, site.span)
    }

    pub(super) fn out_argument(&mut self, argument: ExprId, parameter: Type, is_in: bool) -> ExprId {
        let (own, span) = (self.ty(argument), self.span(argument));
        if !self.write_to(argument) {
            return self.failed(span);
        }
        if matches!(parameter, Type::Struct(_)) {
            return self.coerce(argument, parameter);
        }
        let fits =
            self.check_conversion(parameter, own, span) && (!is_in || self.check_conversion(own, parameter, span));
        if fits { argument } else { self.failed(span) }
    }

    /// The object of a method. One that cannot be changed is passed as a copy.
    fn receiver(&mut self, method: FunctionId, site: &CallSite<'a>) -> ExprId {
        let ty = self.program.functions[method].parameters[0].ty;
        let object = site.object.or_else(|| self.this(site.span));
        let Some(object) = object.filter(|&object| self.conversion_cost(self.ty(object), ty).is_some()) else {
            return self.fail(site.span, format!("the method `{}` needs an object", self.spelling(site.name)));
        };
        let object = self.convert(object, ty);
        if self.why_not_assignable(object).is_some() {
            return self.add(ExprKind::Convert(object), ty, self.span(object));
        }
        self.receivers.entry(method).or_default().push(object);
        object
    }
}

/// Spells a count, such as "1 argument".
pub fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}
