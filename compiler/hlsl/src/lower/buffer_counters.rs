//! The hidden counter of a structured buffer. WebGPU has none, so it is an atomic in a buffer of its own.

use naga::{AtomicFunction, Expression, Statement};

use super::resources::ResourceId;
use super::{Lowerer, Value};
use crate::syntax::ast::BinaryOp;
use crate::tree::ExprId;
use crate::types::Type;

impl Lowerer<'_> {
    /// Steps the counter, and gives the lower of its two values.
    pub(super) fn count(&mut self, buffer: ResourceId, up: bool) -> Value {
        let (pointer, value) = (self.counter_pointer(buffer), self.uint(1).handle);
        let result = Expression::AtomicResult { ty: self.ir_type(Type::UINT), comparison: false };
        let old = Value { handle: self.append(result), ty: Type::UINT };
        let fun = if up { AtomicFunction::Add } else { AtomicFunction::Subtract };
        self.push(Statement::Atomic { pointer, fun, value, result: Some(old.handle) });
        if up { old } else { self.with_number(BinaryOp::Subtract, old, 1.0) }
    }

    pub(super) fn append_element(&mut self, arguments: &[ExprId]) -> Option<Value> {
        let (buffer, value) = (self.resource(arguments[0])?, self.value(arguments[1]));
        let index = self.count(buffer, true);
        let place = self.buffer_element(buffer, index, value.ty);
        self.store(&place, value);
        None
    }

    pub(super) fn consume_element(&mut self, object: ExprId, ty: Type) -> Option<Value> {
        let buffer = self.resource(object)?;
        let index = self.count(buffer, false);
        let place = self.buffer_element(buffer, index, ty);
        Some(self.load(&place))
    }
}
