//! Checks and calls `@custom` functions. A call becomes one node of the graph. The `UE.` calls in the body are *lifted*:
//! they are evaluated as graph code, and passed to that node as extra inputs.

use passlab_dsp::syntax::Direction;
use passlab_model::source::Span;

use super::function::Signature;
use super::{Access, Evaluator, Type, Value};
use crate::material::codes;
use crate::material::custom::Body;
use crate::material::graph::Op;
use crate::material::scope::Item;

impl<'a> Evaluator<'a> {
    pub(super) fn check_custom(&mut self, index: usize, signature: &Signature) {
        let function = &self.scope.functions[index];
        let Some(body) = &function.custom else { return };
        self.at_file_scope(function.file, |this| {
            for (parameter, ty) in function.syntax.parameters.iter().zip(&signature.parameters) {
                let (rule, message) = match (ty, parameter.direction) {
                    (Type::Number(..), Direction::InOut) => {
                        (codes::CUSTOM_INOUT, "a `@custom` function has no `inout`: use an `in` and an `out`")
                    }
                    (Type::Number(..) | Type::Unknown, _) | (Type::Texture(_), Direction::In) => continue,
                    _ => (codes::CUSTOM_SIGNATURE, "a `@custom` function takes only numbers, and textures as inputs"),
                };
                this.fail(rule, parameter.span, message);
            }
            match signature.returns {
                Type::Number(..) if !body.returns => {
                    let message = format!("`{}` has no `return`, so it gives 0", function.name());
                    this.fail(codes::CUSTOM_NEVER_RETURNS, function.syntax.name.span, message);
                }
                Type::Number(..) | Type::Void | Type::Unknown => {}
                _ => drop(this.fail(
                    codes::CUSTOM_SIGNATURE,
                    function.syntax.return_type.span,
                    "a `@custom` function returns a number",
                )),
            }
            body.calls.iter().for_each(|(name, span)| this.check_call_from_body(index, name, *span));
        });
    }

    fn check_call_from_body(&mut self, caller: usize, name: &str, span: Span) {
        let Some(Item::Function(callee)) = self.item(name) else { return };
        let tag = self.scope.functions[caller].doc.tag("custom");
        let (rule, message) = match &self.scope.functions[callee].custom {
            None => (
                codes::CUSTOM_CALLS_HELPER,
                format!("`{name}` is graph code, which HLSL cannot call: make it `@custom` too"),
            ),
            Some(_) if tag.is_some_and(|tag| tag.value.eq_ignore_ascii_case("selfcontained")) => {
                (codes::CUSTOM_CALLS_HELPER, format!("a `selfcontained` function cannot call `{name}`"))
            }
            Some(body) if !body.lifted.is_empty() => (
                codes::LIFTING_FUNCTION_CALLED,
                format!("`{name}` has `UE.` calls in it, so only graph code can call it"),
            ),
            Some(_) => {
                let at = self.at(span);
                return self.findings.calls[caller].push((callee, at));
            }
        };
        self.fail(rule, span, message);
    }

    /// Adds the node for a call. The current frame must be the function's own, and hold its arguments.
    pub(super) fn run_custom(&mut self, index: usize, body: &'a Body) {
        let function = &self.scope.functions[index];
        let parameters = &function.syntax.parameters;
        let (mut inputs, mut textures) = (Vec::new(), Vec::new());
        for (position, parameter) in parameters.iter().enumerate() {
            match (parameter.direction, &self.frame.values[position]) {
                (Direction::In, Value::Number(number)) => inputs.push(number.term),
                (Direction::In, Value::Texture(_, Some(image))) => textures.push(image.texture()),
                (Direction::In, _) => {}
                _ => self.frame.locals[position].access = Access::InBody,
            }
        }
        self.hide_body_names(body);
        let lifted: Vec<_> = body.lifted.iter().map(|call| self.number(call, codes::OPERAND_MISMATCH)).collect();
        self.findings.lifted_widths[index] =
            lifted.iter().map(|number| number.map_or(4, |number| number.term.width)).collect();
        inputs.extend(lifted.iter().flatten().map(|number| number.term));

        self.graph.set_origin(function.location());
        let (graph, call) = (self.graph, self.graph.node(Op::Call { function: index, textures }, 0, &inputs));
        let output = |which: Option<usize>, ty: &Type| match *ty {
            Type::Number(scalar, width) => Value::number(graph.node(Op::Output(which), width, &[call]), scalar),
            Type::Void => Value::Void,
            _ => Value::Unknown,
        };
        for position in (0..parameters.len()).filter(|position| parameters[*position].direction != Direction::In) {
            self.frame.values[position] = output(Some(position), &self.frame.locals[position].ty);
        }
        self.exit(output(None, &self.frame.returns), function.syntax.name.span);
    }

    /// Declares the body's own variables, so that a lifted call that uses one gets an error that explains why it
    /// cannot.
    fn hide_body_names(&mut self, body: &'a Body) {
        if body.lifted.is_empty() {
            return;
        }
        self.steps += body.mentioned.len();
        for name in &body.mentioned {
            let is_own = body.declared.contains(name) || self.item(name).is_none();
            if is_own && !self.frame.names.contains_key(name.as_str()) {
                self.frame.push(name, Span::default(), Type::Unknown, Access::InBody, Value::Unknown);
            }
        }
    }
}
