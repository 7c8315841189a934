//! Calls of helpers and constructors, and the matching of arguments to parameters.

use std::rc::Rc;

use passlab_dsp::glsl;
use passlab_dsp::syntax::{Argument, Direction, Expr, ExprKind};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::Span;
use passlab_model::trace::Event;

use super::place::Place;
use super::{Evaluator, Mode, SAMPLING_FUNCTIONS, Type, Value};
use crate::material::externs::Asset;
use crate::material::graph::math;
use crate::material::scope::Item;
use crate::material::{codes, limits, nodes};

impl<'a> Evaluator<'a> {
    pub(super) fn call(&mut self, callee: &'a Expr, arguments: &'a [Argument], span: Span) -> Value<'a> {
        match &callee.bare().kind {
            ExprKind::Member { object, member } => match &object.kind {
                ExprKind::Name(name) if name == "UE" => self.bare_node(member, arguments, span),
                ExprKind::Type(name) if name == "Substrate" => self.fail(
                    codes::UNREAL_ONLY,
                    callee.span,
                    format!("`Substrate.{}` exists only inside Unreal", member.text),
                ),
                _ => self.method(object, member, arguments, span),
            },
            ExprKind::Type(name) => self.constructor(name, callee.span, arguments, span),
            ExprKind::Name(name) => match (math::intrinsic(name), self.item(name)) {
                (Some(math), _) if math.name == "atan" && arguments.len() == 2 => {
                    let message = "`atan` takes one argument, and `atan2` two";
                    let error = codes::ARGUMENT_COUNT.at(self.at(arguments[1].span()), message);
                    self.refuse_call(error, callee, arguments, span)
                }
                (Some(math), _) => self.intrinsic(math, arguments, span),
                (_, Some(Item::Function(index))) => self.call_function(index, arguments, span),
                (_, Some(Item::Struct(_))) => self.constructor(name, callee.span, arguments, span),
                (_, Some(Item::Broken)) => self.skip(arguments),
                _ => match SAMPLING_FUNCTIONS.iter().find(|(known, _)| known == name) {
                    Some((name, parameters)) => self.sampling_function(name, parameters, arguments, span),
                    None => match self.unknown_function(name, callee.span) {
                        Some(error) => self.refuse_call(error, callee, arguments, span),
                        None => self.skip(arguments),
                    },
                },
            },
            _ => self.fail(codes::UNKNOWN_FUNCTION, callee.span, "this cannot be called"),
        }
    }

    /// Recovers from a call that has an error. The call may have been meant to write its arguments, so they must cause
    /// no further errors.
    fn skip(&mut self, arguments: &'a [Argument]) -> Value<'a> {
        for name in arguments.iter().filter_map(|argument| argument.value.word()) {
            if let Some(&local) = self.frame.names.get(name) {
                self.frame.locals[local].written = true;
            }
        }
        Value::Unknown
    }

    /// Reports the error of a call, with a fix if the call is GLSL.
    fn refuse_call(&mut self, error: Diagnostic, callee: &Expr, arguments: &'a [Argument], span: Span) -> Value<'a> {
        let width = |sole: &'a Expr| match self.value(sole) {
            Value::Number(number) => Some((sole.span, number.term.width)),
            _ => None,
        };
        let widths = glsl::sole_arguments(callee, arguments).into_iter().filter_map(width).collect();
        let is_declared = |name: &str| self.item(name).is_some();
        let translator =
            glsl::Translator { file: self.frame.file, is_declared: &is_declared, is_material: true, widths };
        let error = translator.fix(error, callee, arguments, span);
        self.add(error);
        self.skip(arguments)
    }

    /// Returns the error for an unknown function, or `None` if it has been reported already or needs no report.
    fn unknown_function(&mut self, name: &str, span: Span) -> Option<Diagnostic> {
        if let Some(message) = glsl::message(name) {
            return Some(codes::GLSL_NAME.at(self.at(span), message));
        }
        match name {
            "mul" | "transpose" | "determinant" => self.refuse_matrix(span),
            "sinh" | "cosh" | "tanh" => {
                self.fail(
                    codes::HYPERBOLIC,
                    span,
                    format!("graph code has no `{name}`: build it from `exp`, or use a `@custom` function"),
                );
            }
            _ if self.scope.incomplete => {}
            _ => {
                let mut unknown =
                    codes::UNKNOWN_FUNCTION.at(self.at(span), format!("graph code has no function `{name}`"));
                if passlab_hlsl::intrinsics().any(|intrinsic| intrinsic.name == name) {
                    unknown = unknown.with_help("HLSL has it: call it in a `@custom` function");
                } else if nodes::find(name).is_some() {
                    unknown =
                        unknown.with_replacement(&format!("UE.{name}")).with_help(format!("did you mean `UE.{name}`?"));
                } else if self.report.errors() < limits::SUGGESTIONS {
                    let own = self.scope.functions.iter().map(|function| function.name());
                    unknown = unknown.with_suggestion(name, own.chain(math::INTRINSICS.iter().map(|math| math.name)));
                }
                return Some(unknown);
            }
        }
        None
    }

    /// Returns the arguments of a call that accepts only positional ones.
    pub(super) fn positional(&mut self, arguments: &'a [Argument]) -> Option<Vec<&'a Expr>> {
        if let Some(name) = arguments.iter().find_map(|argument| argument.name.as_ref()) {
            self.fail(codes::NAMED_CONSTRUCTOR_ARGUMENT, name.span, "this call takes its arguments by position only");
            return None;
        }
        Some(arguments.iter().map(|argument| &argument.value).collect())
    }

    /// Finds the argument for each of the parameters in `names`, if the call gives one.
    pub(super) fn match_arguments(
        &mut self,
        callee: &str,
        names: &[&str],
        arguments: &'a [Argument],
    ) -> Option<Vec<Option<&'a Expr>>> {
        let mut matched = vec![None; names.len()];
        for (position, argument) in arguments.iter().enumerate() {
            let slot = match &argument.name {
                None if position < names.len() => Ok(position),
                None => {
                    let message =
                        format!("`{callee}` takes {} arguments, and is given {}", names.len(), arguments.len());
                    Err(codes::ARGUMENT_COUNT.at(self.at(argument.span()), message))
                }
                Some(name) => match names.iter().position(|known| *known == name.text) {
                    Some(slot) if matched[slot].is_none() => Ok(slot),
                    Some(_) => {
                        Err(codes::REPEATED_ARGUMENT.at(self.at(name.span), format!("`{}` is given twice", name.text)))
                    }
                    None => Err(codes::UNKNOWN_ARGUMENT
                        .at(self.at(name.span), format!("`{callee}` has no parameter `{}`", name.text))
                        .with_help(format!("it has {}", names.join(", ")))
                        .with_suggestion(&name.text, names.iter().copied())),
                },
            };
            match slot {
                Ok(slot) => matched[slot] = Some(&argument.value),
                Err(fault) => {
                    self.add(fault);
                    return None;
                }
            }
        }
        Some(matched)
    }

    fn call_function(&mut self, index: usize, arguments: &'a [Argument], span: Span) -> Value<'a> {
        let function = &self.scope.functions[index];
        let parameters = &function.syntax.parameters;
        let names: Vec<&str> = parameters.iter().map(|parameter| parameter.declarator.name.text.as_str()).collect();
        let Some(matched) = self.match_arguments(function.name(), &names, arguments) else {
            return self.skip(arguments);
        };
        let signature = self.signature(index);
        let (mut values, mut places) = (Vec::new(), Vec::new());
        for (position, ty) in signature.parameters.iter().enumerate() {
            let (value, place) = match matched[position] {
                Some(expr) => self.argument(expr, parameters[position].direction, ty),
                None => {
                    let missing = || format!("`{}` needs an argument for `{}`", function.name(), names[position]);
                    let default = self.default_argument(index, position, ty);
                    (default.unwrap_or_else(|| self.fail(codes::MISSING_ARGUMENT, span, missing())), None)
                }
            };
            values.push(value);
            places.push(place);
        }
        self.log_computed(span, &values);
        let is_graph_code = function.custom.is_none();
        if is_graph_code {
            self.log(span, || Event::Call { function: function.name().to_owned() });
        }
        let mut results = match self.mode {
            Mode::Run if function.syntax.is_extern() => self.call_extern(index, &signature, values, span),
            Mode::Run => self.inline(index, signature, values),
            Mode::Check => {
                if let Some(caller) = self.frame.function {
                    let at = self.at(span);
                    let source = Asset::of_extern(function.doc).filter(|_| function.syntax.is_extern());
                    let callee = source.and_then(|asset| self.scope.source_of(&asset)).unwrap_or(index);
                    self.findings.calls[caller].push((callee, at));
                }
                signature.parameters.iter().chain([&signature.returns]).map(|ty| self.opaque(ty)).collect()
            }
        };
        self.log_computed(span, &results);
        if is_graph_code {
            self.log(span, || Event::Leave);
        }
        let result = results.pop().unwrap_or(Value::Unknown);
        for (place, value) in places.iter().zip(results) {
            if let Some(place) = place {
                self.store(place, value);
            }
        }
        result
    }

    /// Returns a parameter's initial value, and the place that an `out` or `inout` parameter is copied back to.
    fn argument(&mut self, expr: &'a Expr, direction: Direction, ty: &Type) -> (Value<'a>, Option<Place>) {
        if direction == Direction::In {
            return (self.initializer(expr, ty, codes::OPERAND_MISMATCH), None);
        }
        match self.place(expr) {
            Some(place) if place.ty == *ty => {
                (if direction == Direction::Out { self.unset(ty) } else { self.load(&place) }, Some(place))
            }
            Some(place) if place.ty != Type::Unknown && *ty != Type::Unknown => {
                let message =
                    format!("the call writes `{}` here, but this is `{}`", self.spell(ty), self.spell(&place.ty));
                (self.fail(codes::OPERAND_MISMATCH, expr.span, message), None)
            }
            _ => (Value::Unknown, None),
        }
    }

    fn constructor(&mut self, name: &str, name_span: Span, arguments: &'a [Argument], span: Span) -> Value<'a> {
        let ty = self.named_type(name, name_span);
        self.positional(arguments).map_or(Value::Unknown, |parts| self.construct(&ty, &parts, span))
    }

    /// Evaluates a constructor, `T(a, b)`, or an initializer list, `{a, b}`.
    pub(super) fn construct(&mut self, ty: &Type, parts: &[&'a Expr], span: Span) -> Value<'a> {
        let (given, wanted, noun) = match *ty {
            Type::Number(scalar, width) => {
                let terms: Vec<_> =
                    parts.iter().map(|part| Some(self.number(part, codes::OPERAND_MISMATCH)?.term)).collect();
                let Some(terms) = terms.into_iter().collect::<Option<Vec<_>>>() else { return Value::Unknown };
                let given: usize = terms.iter().map(|term| term.width).sum();
                if given == width || given == 1 {
                    return Value::number(self.graph.join(&terms).widen(width), scalar);
                }
                (given, width, "components")
            }
            Type::Struct(_) | Type::Array(..) => {
                let types = self.parts(ty);
                if types.len() == parts.len() {
                    let values =
                        parts.iter().zip(&types).map(|(part, ty)| self.initializer(part, ty, codes::VALUE_MISMATCH));
                    return Value::Compound(ty.clone(), Rc::new(values.collect()));
                }
                (parts.len(), types.len(), "values")
            }
            Type::Unknown => return Value::Unknown,
            _ => {
                return self.fail(
                    codes::CONSTRUCTOR_COUNT,
                    span,
                    format!("`{}` cannot be built from parts", self.spell(ty)),
                );
            }
        };
        let message = format!("`{}` needs {wanted} {noun}, and is given {given}", self.spell(ty));
        let error = codes::CONSTRUCTOR_COUNT.at(self.at(span), message);
        self.add(match (ty, parts) {
            (Type::Number(..), [only]) if given > wanted => glsl::with_truncation(error, self.frame.file, only, wanted),
            _ => error,
        });
        Value::Unknown
    }
}
