//! Constructors and intrinsics in constant expressions.

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::Span;

use super::Binder;
use super::fold::{Evaluated, FoldError, Number, numeric_type};
use crate::math::{self, INTRINSICS, InPipeline, Lanes, Math};
use crate::syntax::{Argument, Expr, ExprKind, Name, Scalar};
use crate::{codes, glsl};

impl Binder<'_> {
    pub(super) fn call(&mut self, callee: &Expr, arguments: &[Argument], span: Span) -> Evaluated {
        if let ExprKind::Type(ty) = &callee.kind {
            if let Some(named) = arguments.iter().find(|argument| argument.name.is_some()) {
                return Err(self.fold_error(
                    codes::NAMED_CONSTRUCTOR_ARGUMENT,
                    named.span(),
                    "a constructor's arguments have no names",
                ));
            }
            let (scalar, width) = numeric_type(ty)?;
            return self.construct(scalar, width, arguments.iter().map(|argument| &argument.value).collect(), span);
        }
        let name = Name { text: self.file.slice(callee.span).replace(char::is_control, " "), span: callee.span };
        let Some(intrinsic) = math::intrinsic(&name.text) else {
            let unknown = match glsl::message(&name.text) {
                Some(message) => self.at(codes::GLSL_NAME, name.span, message),
                None => self
                    .at(codes::UNKNOWN_FUNCTION, name.span, format!("a pipeline has no function `{}`", name.text))
                    .with_suggestion(&name.text, INTRINSICS.iter().map(|intrinsic| intrinsic.name)),
            };
            return Err(self.refuse_call(unknown, callee, arguments, span));
        };
        if intrinsic.name == "atan" && arguments.len() == 2 {
            let error = self.at(codes::ARGUMENT_COUNT, span, "`atan` takes one argument, and `atan2` two");
            return Err(self.refuse_call(error, callee, arguments, span));
        }
        let ordered = self.order_arguments(intrinsic, arguments, span)?;
        let values = self.evaluate_all(ordered)?;
        self.apply(intrinsic, &values, span)
    }

    /// Reports the error of a call, with a quick fix if the call is written in GLSL.
    fn refuse_call(&mut self, error: Diagnostic, callee: &Expr, arguments: &[Argument], span: Span) -> FoldError {
        let width = |sole: &Expr| Some((sole.span, self.evaluate_all(vec![sole]).ok()?[0].width));
        let widths = glsl::sole_arguments(callee, arguments).into_iter().filter_map(width).collect();
        let translator = glsl::Translator { file: self.file, is_declared: &|_| false, is_material: false, widths };
        self.report(translator.fix(error, callee, arguments, span));
        FoldError::Reported
    }

    pub(super) fn construct(&mut self, scalar: Scalar, width: usize, parts: Vec<&Expr>, span: Span) -> Evaluated {
        let only = if let [only] = parts[..] { Some(only) } else { None };
        let parts = self.evaluate_all(parts)?;
        let lanes: Vec<f64> = parts.iter().flat_map(|part| &part.lanes[..part.width]).copied().collect();
        if lanes.len() != 1 && lanes.len() != width {
            let message = format!("this gives {} components where {width} are needed", lanes.len());
            let error = self.at(codes::CONSTRUCTOR_COUNT, span, message);
            self.report(match only.filter(|_| lanes.len() > width) {
                Some(vector) => glsl::with_truncation(error, self.file, vector, width),
                None => error,
            });
            return Err(FoldError::Reported);
        }
        Ok(Number::new(scalar, width, |lane| lanes[lane % lanes.len()]))
    }

    fn order_arguments<'e>(
        &mut self,
        intrinsic: &Math,
        arguments: &'e [Argument],
        span: Span,
    ) -> Result<Vec<&'e Expr>, FoldError> {
        let Math { name, pins: parameters, .. } = intrinsic;
        if let Some(named) = arguments.iter().find(|argument| argument.name.is_some() && !intrinsic.takes_names()) {
            return Err(self.fold_error(
                codes::ARGUMENT_COUNT,
                named.span(),
                format!("the arguments of `{name}` have no names"),
            ));
        }
        let argument_for = |(position, parameter): (usize, &&str)| {
            let positional = arguments.get(position).filter(|argument| argument.name.is_none());
            let named =
                || arguments.iter().find(|argument| argument.name.as_ref().is_some_and(|name| name.text == *parameter));
            positional.or_else(named).map(|argument| &argument.value)
        };
        let ordered: Option<Vec<&Expr>> = parameters.iter().enumerate().map(argument_for).collect();
        ordered.filter(|ordered| ordered.len() == arguments.len()).ok_or_else(|| {
            self.fold_error(
                codes::ARGUMENT_COUNT,
                span,
                format!("these arguments do not match `{name}({})`", parameters.join(", ")),
            )
        })
    }

    fn apply(&mut self, intrinsic: &Math, values: &[Number], span: Span) -> Evaluated {
        let name = intrinsic.name;
        let not_constant = || FoldError::Unknown(format!("`{name}` has a value only in a material"));
        if !intrinsic.folds() {
            return Err(not_constant());
        }
        let (scalar, widest) = self.common_type(values, span)?;
        let mut operands: Vec<Lanes> = Vec::new();
        for (pin, value) in values.iter().enumerate() {
            let width = intrinsic.pin_width(pin, widest);
            if ![1, width].contains(&value.width) {
                return Err(self.fold_error(
                    codes::OPERAND_MISMATCH,
                    span,
                    format!("`{name}` takes `float{width}` values"),
                ));
            }
            operands.push(Number::new(scalar, width, |lane| value.lane(lane)).lanes);
        }
        let result = intrinsic.fold_in_pipeline(&operands).ok_or_else(not_constant)?;
        let keeps_integers = matches!(intrinsic.in_pipeline, Some(InPipeline::KeepsIntegers));
        let scalar = if keeps_integers { scalar.max(Scalar::Int) } else { Scalar::Float };
        Ok(Number::new(scalar, intrinsic.result_width(widest), |lane| result[lane]))
    }
}
