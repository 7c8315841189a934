//! A `ConstantBuffer<T>` is both a resource, which can be passed and assigned, and the `T` that it holds.

use super::Checker;
use crate::tree::{ExprId, ExprKind, Storage};
use crate::types::{Class, Type};

impl Checker<'_> {
    /// Replaces a constant buffer with the struct that it holds. Other expressions are returned unchanged.
    pub(super) fn buffer_contents(&mut self, expr: ExprId) -> ExprId {
        match self.program.types.as_object(self.ty(expr)) {
            Some(object) if object.class == Class::Constants => {
                self.add(ExprKind::Contents(expr), object.element, self.span(expr))
            }
            _ => expr,
        }
    }

    pub(super) fn is_buffer_of(&self, buffer: Type, contents: Type) -> bool {
        self.program.types.as_object(buffer).is_some_and(|it| it.class == Class::Constants && it.element == contents)
    }

    /// The constant buffer that `contents` is the whole of.
    pub(super) fn buffer_holding(&mut self, contents: ExprId, buffer: Type) -> ExprId {
        if let ExprKind::Contents(buffer) = self.program.exprs[contents].kind {
            return buffer;
        }
        let (wanted, given) = (self.type_name(buffer), self.type_name(self.ty(contents)));
        self.fail(self.span(contents), format!("a `{wanted}` is needed here, and this is a `{given}`"))
    }

    /// An assignment to a constant buffer that is not itself bound makes it name another.
    pub(super) fn assigned_buffer(&self, target: ExprId) -> ExprId {
        let program = &self.program;
        let ExprKind::Contents(buffer) = program.exprs[target].kind else { return target };
        match program.exprs[program.root(buffer)].kind {
            ExprKind::Global(id) if matches!(program.globals[id].storage, Storage::Resource) => target,
            _ => buffer,
        }
    }
}
