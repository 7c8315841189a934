//! Calls of `extern` functions, which run the source of their asset.

use passlab_dsp::syntax::{Direction, Parameter};
use passlab_model::source::Span;

use super::function::Signature;
use super::{Evaluator, Type, Value};
use crate::material::codes;
use crate::material::externs::Asset;

impl<'a> Evaluator<'a> {
    /// Takes and returns values as [`Self::inline`] does, in the order of the prototype.
    pub(super) fn call_extern(
        &mut self,
        index: usize,
        declared: &Signature,
        mut values: Vec<Value<'a>>,
        span: Span,
    ) -> Vec<Value<'a>> {
        let (prototype, unknown) = (&self.scope.functions[index], vec![Value::Unknown; values.len() + 1]);
        let Some(target) = Asset::of_extern(prototype.doc).and_then(|asset| self.scope.source_of(&asset)) else {
            let message = format!("`{}` is a function asset with no `.dss` source in this project", prototype.name());
            self.fail(codes::UNREAL_ONLY, span, message);
            return unknown;
        };
        let (source, signature) = (&self.scope.functions[target], self.signature(target));
        let (ours, theirs) = (&prototype.syntax.parameters, &source.syntax.parameters);
        let mut fault = (!is_alike(&declared.returns, &signature.returns)).then(|| "its result".to_owned());
        let matches: Vec<_> = (0..theirs.len()).map(|position| counterpart(ours, theirs, position)).collect();
        let mut arguments = Vec::new();
        for (position, (parameter, ty)) in theirs.iter().zip(&signature.parameters).enumerate() {
            let argument = match matches[position] {
                Some(own) => (ours[own].direction == parameter.direction && is_alike(&declared.parameters[own], ty))
                    .then(|| values[own].clone()),
                None if parameter.direction == Direction::Out => Some(self.unset(ty)),
                None => self.default_argument(target, position, ty),
            };
            match argument {
                Some(argument) => arguments.push(argument),
                None => fault = Some(format!("`{}`", name(parameter))),
            }
        }
        let extra = (0..ours.len()).find(|own| !matches.contains(&Some(*own)));
        if let Some(part) = fault.or(extra.map(|own| format!("`{}`", name(&ours[own])))) {
            let message = format!("`extern {}` differs from its source in {part}", prototype.name());
            self.add(
                codes::EXTERN_MISMATCH.at(prototype.location(), message).with_label(source.location(), "its source"),
            );
            return unknown;
        }
        let mut results = self.inline(target, signature, arguments);
        values.extend(results.pop());
        for (own, result) in matches.into_iter().zip(results) {
            if let Some(own) = own {
                values[own] = result;
            }
        }
        values
    }
}

fn name(parameter: &Parameter) -> &str {
    &parameter.declarator.name.text
}

/// Finds the prototype's parameter for one of the source: that of the same name, or else the one in its position.
fn counterpart(prototype: &[Parameter], source: &[Parameter], position: usize) -> Option<usize> {
    let find = |list: &[Parameter], wanted: &Parameter| {
        list.iter().position(|other| name(other).eq_ignore_ascii_case(name(wanted)))
    };
    find(prototype, &source[position]).or_else(|| find(source, prototype.get(position)?).is_none().then_some(position))
}

/// A pin has a width, but no kind of number.
fn is_alike(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Number(_, a), Type::Number(_, b)) => a == b,
        _ => a == b,
    }
}
