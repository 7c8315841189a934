//! Calls of intrinsics, and the sampling of textures.

use passlab_dsp::syntax::{Argument, Expr, Name, Scalar};
use passlab_model::source::Span;

use super::{Evaluator, Type, Value};
use crate::material::codes;
use crate::material::graph::math::{Math, Shape};
use crate::material::graph::{Addressing, Mip, Term};

/// The functions that sample a texture, each with the names of its parameters.
pub(crate) const SAMPLING_FUNCTIONS: [(&str, &[&str]); 2] = [
    ("Texture2DSample", &["texture", "sampler", "uv"]),
    ("Texture2DSampleLevel", &["texture", "sampler", "uv", "mip"]),
];

impl<'a> Evaluator<'a> {
    pub(super) fn intrinsic(&mut self, math: &'static Math, arguments: &'a [Argument], span: Span) -> Value<'a> {
        let Some(operands) = self.intrinsic_operands(math, arguments, span) else { return Value::Unknown };
        let terms = match math.shape {
            Shape::Fixed(widths, _) => {
                let terms: Vec<_> =
                    operands.iter().zip(widths).map(|(expr, width)| self.floats(expr, *width)).collect();
                terms.into_iter().collect()
            }
            Shape::Widest | Shape::Scalar => {
                let numbers: Vec<_> = operands.iter().map(|expr| self.number(expr, codes::OPERAND_MISMATCH)).collect();
                let numbers = numbers.into_iter().collect::<Option<Vec<_>>>();
                numbers.and_then(|numbers| self.unify(&numbers, span, codes::OPERAND_MISMATCH))
            }
        };
        self.graph.set_origin(self.at(span));
        terms.map_or(Value::Unknown, |terms| Value::float(self.graph.apply(math, &terms)))
    }

    fn intrinsic_operands(&mut self, math: &Math, arguments: &'a [Argument], span: Span) -> Option<Vec<&'a Expr>> {
        if !math.takes_names() {
            self.positional(arguments)?;
        }
        let matched = self.match_arguments(math.name, math.pins, arguments)?;
        if let Some(missing) = matched.iter().position(Option::is_none) {
            let is_named = arguments.iter().any(|argument| argument.name.is_some());
            let rule = if is_named { codes::MISSING_ARGUMENT } else { codes::ARGUMENT_COUNT };
            self.fail(rule, span, format!("`{}({})` lacks `{}`", math.name, math.pins.join(", "), math.pins[missing]));
        }
        matched.into_iter().collect()
    }

    fn floats(&mut self, expr: &'a Expr, width: usize) -> Option<Term<'a>> {
        match self.initializer(expr, &Type::Number(Scalar::Float, width), codes::OPERAND_MISMATCH) {
            Value::Number(number) => Some(number.term),
            _ => None,
        }
    }

    pub(super) fn method(
        &mut self,
        object: &'a Expr,
        method: &Name,
        arguments: &'a [Argument],
        span: Span,
    ) -> Value<'a> {
        let (texture, name) = (self.value(object), method.text.as_str());
        match (&texture, name) {
            (Value::Unknown, _) => {}
            (Value::Texture(..), "Sample" | "SampleLevel") => {
                let Some(arguments) = self.positional(arguments) else { return Value::Unknown };
                let needed = if name == "Sample" { 1 } else { 2 };
                if (needed..=needed + 1).contains(&arguments.len()) {
                    let (sampler, rest) = arguments.split_at(arguments.len() - needed);
                    return self.sample((texture, object.span), sampler.first().copied(), rest);
                }
                let mip = if needed == 2 { " and a mip level" } else { "" };
                self.fail(
                    codes::ARGUMENT_COUNT,
                    span,
                    format!("`{name}` takes an optional sampler, then coordinates{mip}"),
                );
            }
            _ => {
                let message = format!("`{}` has no method `{name}`", self.spell(&texture.ty()));
                let unknown = codes::UNKNOWN_FUNCTION.at(self.at(method.span), message);
                self.add(unknown.with_help("graph code has only a texture's `Sample` and `SampleLevel`"));
            }
        }
        Value::Unknown
    }

    pub(super) fn sampling_function(
        &mut self,
        name: &str,
        parameters: &[&str],
        arguments: &'a [Argument],
        span: Span,
    ) -> Value<'a> {
        let Some(arguments) = self.positional(arguments) else { return Value::Unknown };
        if arguments.len() != parameters.len() {
            return self.fail(codes::ARGUMENT_COUNT, span, format!("`{name}` takes ({})", parameters.join(", ")));
        }
        let texture = self.value(arguments[0]);
        self.sample((texture, arguments[0].span), Some(arguments[1]), &arguments[2..])
    }

    /// Samples a texture. `rest` holds the coordinates and an optional mip level.
    fn sample(
        &mut self,
        (texture, span): (Value<'a>, Span),
        sampler: Option<&'a Expr>,
        rest: &[&'a Expr],
    ) -> Value<'a> {
        let (dimension, image) = match texture {
            Value::Texture(dimension, image) => (dimension, image),
            Value::Unknown => return Value::Unknown,
            _ => return self.fail(codes::OPERAND_MISMATCH, span, "only a texture can be sampled"),
        };
        if let Some(sampler) = sampler {
            self.initializer(sampler, &Type::Sampler, codes::OPERAND_MISMATCH);
        }
        let (at, level) =
            (self.floats(rest[0], dimension.coordinates()), rest.get(1).map(|level| self.floats(level, 1)));
        match (image, at, level) {
            (None, ..) | (_, None, _) | (_, _, Some(None)) => Value::Unknown,
            (Some(image), Some(at), level) => {
                Value::float(image.sample(at, Addressing::OfTexture, level.flatten().map(|level| (Mip::Level, level))))
            }
        }
    }
}
