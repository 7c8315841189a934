//! The algebra of matrices.

use naga::{BinaryOperator, Expression, MathFunction};

use super::{Lowerer, Value};
use crate::syntax::ast::BinaryOp;
use crate::types::{Numeric, Type};

impl Lowerer<'_> {
    pub(super) fn transpose(&mut self, matrix: Value) -> Value {
        let from = matrix.numeric();
        let (rows, columns) = from.extent();
        let ty = Numeric::matrix(from.scalar, columns, rows).into();
        if !from.is_grid() {
            return matrix.retyped(ty);
        }
        if from.is_native_matrix() {
            return self.math(MathFunction::Transpose, &[matrix], ty);
        }
        let lines: Vec<Value> = (0..columns).map(|column| self.column(matrix, column)).collect();
        self.compose(ty, &lines)
    }

    fn column(&mut self, matrix: Value, column: u8) -> Value {
        let (rows, columns) = matrix.numeric().extent();
        self.swizzle(matrix, &(0..rows).map(|row| row * columns + column).collect::<Vec<u8>>())
    }

    pub(super) fn determinant(&mut self, matrix: Value) -> Value {
        if matrix.numeric().is_grid() { self.math(MathFunction::Determinant, &[matrix], Type::FLOAT) } else { matrix }
    }

    pub(super) fn dot(&mut self, a: Value, b: Value) -> Value {
        match a.numeric() {
            numeric if numeric.count() == 1 => self.binary(BinaryOp::Multiply, a, b),
            numeric => self.math(MathFunction::Dot, &[a, b], Type::scalar(numeric.scalar)),
        }
    }

    /// `mul` of operands whose inner sizes agree, and of which at least one is a matrix.
    pub(super) fn product(&mut self, left: Value, right: Value, ty: Type) -> Value {
        let (a, b) = (left.numeric(), right.numeric());
        if [a, b].iter().all(|it| it.is_native_matrix() || !it.is_matrix()) {
            let left = if self.is_constant(right) { self.at_run_time(left) } else { left };
            // WGSL holds each matrix transposed, so the operands swap. If one is itself a `transpose`, the two cancel:
            // its operand is used and the order stays.
            let (left, right) = match (self.untransposed(left), self.untransposed(right)) {
                (Some(stored), _) if !b.is_matrix() => (stored, right.handle),
                (_, Some(stored)) if !a.is_matrix() => (left.handle, stored),
                _ => (right.handle, left.handle),
            };
            return self.emit(Expression::Binary { op: BinaryOperator::Multiply, left, right }, ty);
        }
        let right = if b.is_matrix() { right } else { right.retyped(Numeric::matrix(b.scalar, b.count(), 1)) };
        let rows = if a.is_matrix() { self.parts(left) } else { vec![left] };
        let columns: Vec<Value> = (0..right.numeric().extent().1).map(|column| self.column(right, column)).collect();
        let pairs = rows.iter().flat_map(|&row| columns.iter().map(move |&column| (row, column)));
        let products = pairs.map(|(row, column)| self.dot(row, column)).collect();
        self.construct(products, ty)
    }

    fn untransposed(&self, matrix: Value) -> Option<naga::Handle<Expression>> {
        match self.current.function.expressions[matrix.handle] {
            Expression::Math { fun: MathFunction::Transpose, arg, .. } => Some(arg),
            _ => None,
        }
    }
}
