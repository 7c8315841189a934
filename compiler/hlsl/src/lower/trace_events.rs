//! Tracepoints at calls, loops, textures, and the operations that may make a NaN.

use naga::MathFunction as Math;
use passlab_model::source::Location;
use passlab_model::trace::{Event, Operator, Texture};
use rustc_hash::FxHashMap;

use super::places::Place;
use super::resources::ResourceId;
use super::{Lowerer, Value};
use crate::Origin;
use crate::builtins::{ComponentOp, Op, WholeOp};
use crate::syntax::TokenSpan;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::tree::{ExprId, ExprKind, FunctionId, Stmt};
use crate::types::{Access, Kind, Scalar, Type};

/// What tracing needs to know of the function that is being built.
#[derive(Default)]
pub struct FunctionTracing {
    /// The user's text that generated code stands for, by the last [`Marker::Source`](crate::Marker::Source).
    pub source: Option<Location>,
    /// The conditions around an operand of `?:`, `&&` or `||` that is computed whether or not it is needed. Each has
    /// the value for which it is needed.
    pub conditions: Vec<(Value, bool)>,
    /// The latest value of each computed index.
    pub indices: FxHashMap<ExprId, Value>,
}

fn operator_of(op: Op) -> Option<Operator> {
    Some(match op {
        Op::PerComponent(ComponentOp::Math(function)) => match function {
            Math::Sqrt => Operator::Sqrt,
            Math::InverseSqrt => Operator::Rsqrt,
            Math::Log => Operator::Log,
            Math::Log2 => Operator::Log2,
            Math::Asin => Operator::Asin,
            Math::Acos => Operator::Acos,
            Math::Exp => Operator::Exp,
            Math::Exp2 => Operator::Exp2,
            _ => return None,
        },
        Op::PerComponent(ComponentOp::Log10) => Operator::Log10,
        Op::PerComponent(ComponentOp::Pow) => Operator::Pow,
        Op::PerComponent(ComponentOp::Rcp) => Operator::Rcp,
        Op::Whole(WholeOp::Geometry(Math::Normalize)) => Operator::Normalize,
        _ => return None,
    })
}

impl Lowerer<'_> {
    /// Whether the shader is being instrumented, and this is the user's own text.
    pub(super) fn is_traced(&self, span: TokenSpan) -> bool {
        self.tracer.is_some() && matches!(self.map.origin(span), Origin::User { .. })
    }

    /// The place in the user's text of what is being built.
    fn traced_location(&self) -> Option<Location> {
        if self.is_traced(self.span) { Some(self.map.location(self.span)) } else { self.current.tracing.source.clone() }
    }

    /// That is also so if the compiler wrote the function's head around a user's statements.
    pub(super) fn has_users_code(&self, id: FunctionId) -> bool {
        let (program, function) = (self.program, &self.program.functions[id]);
        let span_of = |statement: &Stmt| match *statement {
            Stmt::Expr(expr) | Stmt::Return(Some(expr)) | Stmt::Switch { selector: expr, .. } => {
                Some(program.exprs[expr].span)
            }
            Stmt::Declare(local, _) => Some(program.locals[local].span),
            Stmt::If { ref arms, .. } => arms.first().map(|&(condition, _)| program.exprs[condition].span),
            Stmt::Loop(ref repeated) => Some(repeated.span),
            _ => None,
        };
        let statements = function.body.iter().flatten().filter_map(span_of);
        [function.span].into_iter().chain(statements).any(|span| self.is_traced(span))
    }

    /// Call this once the arguments have been evaluated.
    pub(super) fn trace_call(&mut self, id: FunctionId) {
        if self.tracer.is_none() {
            return;
        }
        let location = self.traced_location();
        if self.has_users_code(id) {
            self.record(location, Event::Call { function: self.program.functions[id].name.clone() }, &[]);
        } else if location.is_some() {
            self.record(location, Event::LibraryCall, &[]);
        }
    }

    pub(super) fn trace_leave(&mut self, id: FunctionId) {
        if self.tracer.is_some() && self.has_users_code(id) {
            self.record(None, Event::Leave, &[]);
        }
    }

    pub(super) fn trace_return(&mut self, value: Value) {
        if self.is_traced(self.span) && self.components(value.ty) > 0 {
            self.record(self.traced_location(), Event::Return(self.data_type(value.ty)), &[Place::Value(value)]);
        }
    }

    /// An assignment makes a step. A statement such as a barrier or a `clip` may make none.
    pub(super) fn trace_effect(&mut self, id: ExprId) {
        let expr = &self.program.exprs[id];
        if !matches!(expr.kind, ExprKind::Assign { .. } | ExprKind::Update { .. }) {
            self.trace_at(expr.span, Event::Visit);
        }
    }

    /// For an event that has no values.
    pub(super) fn trace_at(&mut self, span: TokenSpan, event: Event) {
        if self.is_traced(span) {
            self.record(Some(self.map.location(span)), event, &[]);
        }
    }

    pub(super) fn trace_discard(&mut self) {
        self.record(self.traced_location(), Event::Discard, &[]);
        self.end_trace();
    }

    /// Lowers an operand that the source evaluates only if `condition` equals `wanted`.
    pub(super) fn value_needed_if(&mut self, id: ExprId, condition: Value, wanted: bool) -> Value {
        self.current.tracing.conditions.push((condition, wanted));
        let value = self.value(id);
        self.current.tracing.conditions.pop();
        value
    }

    pub(super) fn trace_binary(&mut self, op: BinaryOp, operands: [Value; 2], result: Value) {
        let operator = match op {
            BinaryOp::Divide => Operator::Divide,
            BinaryOp::Remainder => Operator::Remainder,
            _ => return,
        };
        if self.tracer.is_some() && self.may_hold_zero(operands[1]) {
            self.trace_operation(operator, &operands, result);
        }
    }

    pub(super) fn trace_intrinsic(&mut self, op: Op, operands: &[Value], result: Value) {
        if let Some(operator) = self.tracer.and_then(|_| operator_of(op)) {
            self.trace_operation(operator, operands, result);
        }
    }

    fn trace_operation(&mut self, operator: Operator, operands: &[Value], result: Value) {
        let location = self.traced_location();
        if location.is_none() || result.numeric().kind() != Kind::Float {
            return;
        }
        let types = operands.iter().map(|operand| self.data_type(operand.ty)).collect();
        let event = Event::Operation { operator, operands: types, result: self.data_type(result.ty) };
        let values: Vec<Place> = operands.iter().copied().chain([result]).map(Place::Value).collect();
        match self.is_needed() {
            Some(is_needed) => self.when(is_needed, |this| this.record(location, event, &values)),
            None => self.record(location, event, &values),
        }
    }

    /// Whether the source evaluates what is being built. `None` if it always does.
    fn is_needed(&mut self) -> Option<Value> {
        let mut all = None;
        for (condition, wanted) in self.current.tracing.conditions.clone() {
            let holds = if wanted { condition } else { self.unary(UnaryOp::Not, condition) };
            let holds = self.reduce(naga::RelationalFunction::Any, holds);
            all = Some(all.map_or(holds, |all| self.binary(BinaryOp::And, all, holds)));
        }
        all
    }

    /// A pass has only flat textures, so no others are traced.
    fn traced_texture(&self, id: ResourceId) -> Option<Texture> {
        let is_traced = self.tracer.is_some() && self.texture(id).axes() <= 2;
        is_traced.then(|| Texture { name: self.resources[id].name.clone(), source: None })
    }

    fn texel_coordinates(&mut self, id: ResourceId, position: Value) -> Value {
        let position = self.cast(position, Kind::Int);
        self.coordinates(self.texture(id), position, 0.0).within
    }

    pub(super) fn trace_sample(
        &mut self,
        [id, sampler]: [ResourceId; 2],
        uv: Value,
        offset: Option<Value>,
        result: Value,
    ) {
        let Some(texture) = self.traced_texture(id) else { return };
        let offset = match offset {
            Some(offset) => self.in_plane(offset, 0.0),
            None => self.zero(Type::vector(Scalar::Int, 2)),
        };
        let values = [uv, self.cast(offset, Kind::Int), self.size(id, None), result];
        let event = Event::Sample { texture, wraps: self.sampler_state(sampler).1, ty: self.data_type(result.ty) };
        self.record(self.traced_location(), event, &values.map(Place::Value));
    }

    pub(super) fn trace_load(&mut self, id: ResourceId, position: Value, level: Option<Value>, result: Value) {
        let Some(texture) = self.traced_texture(id) else { return };
        let level = level.filter(|_| self.texture(id).access == Access::Sampled);
        let values = [self.texel_coordinates(id, position), self.size(id, level), result];
        let event = Event::Load { texture, ty: self.data_type(result.ty) };
        self.record(self.traced_location(), event, &values.map(Place::Value));
    }

    pub(super) fn trace_store(&mut self, id: ResourceId, position: Value, value: Value) {
        let Some(texture) = self.traced_texture(id) else { return };
        let values = [self.texel_coordinates(id, position), value];
        let is_same = |event: &Event| matches!(event, Event::Store { texture: other, .. } if *other == texture);
        let first = self.tracepoints.iter().position(|it| is_same(&it.event)).unwrap_or(self.tracepoints.len());
        self.note_writer(first as u32 + 1, values[0]);
        let event = Event::Store { texture, ty: self.data_type(value.ty) };
        self.record(self.traced_location(), event, &values.map(Place::Value));
    }
}
