//! Checks a function independently of its callers, and inlines it at a call.

use passlab_dsp::syntax::{Direction, Expr, FunctionBody};
use passlab_model::source::{Location, Span};
use passlab_model::trace::{Event, Role};

use super::statement::Flow;
use super::{Access, Evaluator, Frame, Mode, Type, Value};
use crate::material::codes;
use crate::material::fields::FIELDS;
use crate::material::graph::{Term, Unset, math};

/// A `return` statement that evaluation has reached.
pub(super) struct Exit<'a> {
    /// The condition under which this `return` is taken, unless an earlier one is.
    pub condition: Term<'a>,
    /// The values of the parameters at this point, followed by the returned value.
    values: Vec<Value<'a>>,
    at: Location,
}

pub(super) struct Signature {
    pub parameters: Vec<Type>,
    pub returns: Type,
}

impl<'a> Evaluator<'a> {
    pub(super) fn signature(&mut self, index: usize) -> Signature {
        let function = &self.scope.functions[index];
        self.at_file_scope(function.file, |this| Signature {
            parameters: function
                .syntax
                .parameters
                .iter()
                .map(|item| this.declared_type(&item.ty, &item.declarator))
                .collect(),
            returns: match &function.syntax.return_type {
                name if name.text == "void" => Type::Void,
                name => this.named_type(&name.text, name.span),
            },
        })
    }

    /// Returns the default value of a parameter, for a call that omits its argument.
    pub(super) fn default_argument(&mut self, index: usize, parameter: usize, ty: &Type) -> Option<Value<'a>> {
        let function = &self.scope.functions[index];
        let default = function.syntax.parameters[parameter].declarator.initializer.as_ref()?;
        Some(self.at_file_scope(function.file, |this| this.initializer(default, ty, codes::VALUE_MISMATCH)))
    }

    /// Evaluates a function with unknown values for its arguments.
    pub fn evaluate_alone(&mut self, index: usize) {
        let signature = self.signature(index);
        let mut arguments = Vec::new();
        for (position, ty) in signature.parameters.iter().enumerate() {
            self.default_argument(index, position, ty);
            let is_out = self.scope.functions[index].syntax.parameters[position].direction == Direction::Out;
            arguments.push(if is_out { self.unset(ty) } else { self.opaque(ty) });
        }
        if self.mode == Mode::Check {
            self.check_custom(index, &signature);
        }
        self.inline(index, signature, arguments);
    }

    /// Runs a material's entry. A field that it never sets is `None`.
    pub fn evaluate_entry(&mut self, index: usize) -> Vec<Option<Term<'a>>> {
        let (signature, material) = (self.signature(index), self.unset(&Type::Material));
        let values = self.inline(index, signature, vec![material]);
        let Value::Compound(_, fields) = &values[0] else { return vec![None; FIELDS.len()] };
        let entry = self.scope.functions[index].syntax.name.span;
        let roots = fields.iter().zip(FIELDS).map(|(value, row)| {
            let Value::Number(number) = value else { return None };
            match number.term.unset() {
                None => return Some(number.term),
                Some(Unset::Field) => {}
                Some(unset) => self.report_unset(unset, row.names[0], entry),
            }
            None
        });
        roots.collect()
    }

    /// Returns the final value of each parameter, followed by the function's result.
    pub(super) fn inline(&mut self, index: usize, signature: Signature, arguments: Vec<Value<'a>>) -> Vec<Value<'a>> {
        let function = &self.scope.functions[index];
        let frame = Frame {
            function: Some(index),
            returns: signature.returns,
            called_conditionally: self.frame.is_conditional(),
            called_in_loop: self.frame.is_in_loop(),
            called_if: self.reached_if(),
            ..Frame::new(function.file)
        };
        let count = arguments.len();
        let (_, frame) = self.within(frame, |this| {
            for ((parameter, ty), value) in function.syntax.parameters.iter().zip(signature.parameters).zip(arguments) {
                let access = if parameter.direction == Direction::In { Access::Input } else { Access::Writable };
                let name = &parameter.declarator.name;
                // The HLSL front end traces the parameters of a `@custom` function.
                if parameter.direction != Direction::Out && function.custom.is_none() {
                    this.log_variable(name.span, Role::Parameter, &name.text, &value);
                }
                this.declare(name, ty, access, value);
            }
            match (&function.syntax.body, &function.custom) {
                (FunctionBody::Graph(block), _) => {
                    let flow = this.statements(&block.statements);
                    this.end_body(index, flow);
                }
                (_, Some(body)) => this.run_custom(index, body),
                _ => {}
            }
        });
        let mut exits = frame.exits.into_iter().rev();
        let last = exits.next().map_or_else(|| vec![Value::Unknown; count + 1], |exit| exit.values);
        exits.fold(last, |later, exit| {
            exit.values.iter().zip(&later).map(|(a, b)| self.merge(exit.condition, a, b, &exit.at)).collect()
        })
    }

    fn end_body(&mut self, index: usize, flow: Flow) {
        let function = self.scope.functions[index].syntax;
        // After a syntax error, the statement that seems to be missing may only have failed to parse.
        let is_whole = || !self.scope.functions[index].file.has_errors();
        let falls_off = if self.mode == Mode::Run { flow != Flow::Return } else { self.frame.exits.is_empty() };
        let lacks_return = falls_off && !matches!(self.frame.returns, Type::Void | Type::Unknown) && is_whole();
        let unwritten = function.parameters.iter().zip(&self.frame.locals).filter(|(parameter, local)| {
            self.mode == Mode::Check && parameter.direction == Direction::Out && !local.written && is_whole()
        });
        for name in unwritten.map(|(parameter, _)| &parameter.declarator.name).collect::<Vec<_>>() {
            self.fail(
                codes::OUT_NEVER_WRITTEN,
                name.span,
                format!("the `out` parameter `{}` is never written", name.text),
            );
        }
        if lacks_return {
            self.fail(
                codes::MISSING_RETURN,
                function.name.span,
                format!("`{}` can end without returning a value", function.name.text),
            );
        }
        if falls_off {
            self.exit(if self.frame.returns == Type::Void { Value::Void } else { Value::Unknown }, function.name.span);
        }
    }

    pub(super) fn return_statement(&mut self, value: Option<&'a Expr>, span: Span) -> Flow {
        let returns = self.frame.returns.clone();
        let result = match (value, &returns) {
            (None, Type::Void | Type::Unknown) => Value::Void,
            (None, _) => self.fail(codes::VALUE_MISMATCH, span, format!("this must return `{}`", self.spell(&returns))),
            (Some(value), _) => self.initializer(value, &returns, codes::VALUE_MISMATCH),
        };
        self.log_value(span, &result, Event::Return);
        self.exit(result, span);
        if self.mode == Mode::Run { Flow::Return } else { Flow::Next }
    }

    pub(super) fn exit(&mut self, result: Value<'a>, span: Span) {
        let count = self.frame.function.map_or(0, |index| self.scope.functions[index].syntax.parameters.len());
        let values = self.frame.values[..count].iter().cloned().chain([result]).collect();
        let condition = self.frame.conditions.iter().copied().reduce(|all, next| all.zip(&math::AND, next));
        let condition = condition.unwrap_or_else(|| self.graph.scalar(1.0));
        self.frame.exits.push(Exit { condition, values, at: self.at(span) });
    }
}
