//! Constants as naga expressions.

use naga::{Expression, Handle, Literal};

use super::types::vector_size;
use super::{Lowerer, Value};
use crate::constant::Number;
use crate::types::{Kind, Type};

/// Whether WGSL has a literal for it. The shortest decimal of the largest float lies above it, so browsers refuse it.
pub fn has_literal(number: Number) -> bool {
    (number.real() as f32).abs() < f32::MAX
}

fn literal(number: Number, kind: Kind) -> Literal {
    match kind {
        Kind::Bool => Literal::Bool(number.is_true()),
        Kind::Int => Literal::I32(number.integer() as i32),
        Kind::Uint => Literal::U32(number.integer() as u32),
        Kind::Float => Literal::F32(number.real() as f32),
    }
}

fn is_same(a: Number, b: Number) -> bool {
    a.real().to_bits() == b.real().to_bits()
}

/// Where a constant's expressions go.
#[derive(Clone, Copy, PartialEq)]
enum ConstantScope {
    Module,
    Function,
}

impl Lowerer<'_> {
    pub(super) fn constant(&mut self, numbers: &[Number], ty: impl Into<Type>) -> Value {
        let ty = ty.into();
        Value { handle: self.build_constant(numbers, ty, ConstantScope::Function), ty }
    }

    /// Returns `None` if WGSL has no literal for one of the numbers.
    pub(super) fn module_constant(&mut self, numbers: &[Number], ty: Type) -> Option<Handle<Expression>> {
        numbers
            .iter()
            .all(|&number| has_literal(number))
            .then(|| self.build_constant(numbers, ty, ConstantScope::Module))
    }

    fn build_constant(&mut self, numbers: &[Number], ty: Type, scope: ConstantScope) -> Handle<Expression> {
        let types = &self.program.types;
        let is_even = numbers.iter().all(|&number| is_same(number, numbers[0]));
        let expression = match ty.numeric().filter(|numeric| !numeric.is_grid()) {
            Some(numeric) if numeric.count() == 1 && !has_literal(numbers[0]) => {
                let bits = self.uint((numbers[0].real() as f32).to_bits());
                return self.bitcast(bits, Kind::Float).handle;
            }
            Some(numeric) if numeric.count() == 1 => Expression::Literal(literal(numbers[0], numeric.kind())),
            Some(numeric) => {
                let mut scalar = |number: &Number| self.build_constant(&[*number], Type::scalar(numeric.scalar), scope);
                match is_even {
                    true => Expression::Splat { size: vector_size(numeric.count()), value: scalar(&numbers[0]) },
                    false => {
                        Expression::Compose { components: numbers.iter().map(scalar).collect(), ty: self.ir_type(ty) }
                    }
                }
            }
            None if is_even && numbers.first().is_none_or(|&first| is_same(first, Number::Integer(0))) => {
                Expression::ZeroValue(self.ir_type(ty))
            }
            None => {
                let mut rest = numbers;
                let part = |index| {
                    let part = types.part(ty, index);
                    let own = rest.split_off(..types.census(part).numbers as usize).unwrap_or_default();
                    self.build_constant(own, part, scope)
                };
                Expression::Compose { components: (0..types.part_count(ty)).map(part).collect(), ty: self.ir_type(ty) }
            }
        };
        match scope {
            ConstantScope::Module => self.module.global_expressions.append(expression, naga::Span::UNDEFINED),
            ConstantScope::Function => self.append(expression),
        }
    }

    /// A scalar or a vector with `number` in every component.
    pub(super) fn filled(&mut self, number: f64, ty: Type) -> Value {
        let count = self.program.types.census(ty).numbers as usize;
        self.constant(&vec![Number::Real(number); count], ty)
    }

    /// Returns the type's zero. It is also the placeholder for an object, for `void` and for code with an error.
    pub(super) fn zero(&mut self, ty: Type) -> Value {
        match ty {
            Type::Numeric(_) | Type::Enum(..) => self.filled(0.0, ty),
            Type::Array(_) | Type::Struct(_) => {
                let zero = Expression::ZeroValue(self.ir_type(ty));
                self.emit(zero, ty)
            }
            Type::Object(_) | Type::Void | Type::Error => self.uint(0).retyped(ty),
        }
    }

    pub(super) fn float(&mut self, value: f32) -> Value {
        self.emit(Expression::Literal(Literal::F32(value)), Type::FLOAT)
    }

    pub(super) fn uint(&mut self, value: u32) -> Value {
        self.emit(Expression::Literal(Literal::U32(value)), Type::UINT)
    }

    pub(super) fn boolean(&mut self, value: bool) -> Value {
        self.emit(Expression::Literal(Literal::Bool(value)), Type::BOOL)
    }

    /// The components of a scalar or a vector that is written out in literals.
    pub(super) fn numbers(&self, value: Value) -> Option<Vec<f64>> {
        if !self.is_constant(value) || value.numeric().is_grid() {
            return None;
        }
        let mut numbers = Vec::new();
        self.gather_numbers(&self.current.function.expressions, value.handle, &mut numbers)?;
        Some(numbers)
    }

    fn gather_numbers(
        &self,
        arena: &naga::Arena<Expression>,
        handle: Handle<Expression>,
        numbers: &mut Vec<f64>,
    ) -> Option<()> {
        match arena[handle] {
            Expression::Literal(Literal::F32(value)) => numbers.push(value.into()),
            Expression::Literal(Literal::I32(value)) => numbers.push(value.into()),
            Expression::Literal(Literal::U32(value)) => numbers.push(value.into()),
            Expression::Constant(constant) => {
                self.gather_numbers(&self.module.global_expressions, self.module.constants[constant].init, numbers)?;
            }
            Expression::Splat { size, value } => {
                (0..size as u8).try_for_each(|_| self.gather_numbers(arena, value, numbers))?
            }
            Expression::Compose { ref components, .. } => {
                components.iter().try_for_each(|&component| self.gather_numbers(arena, component, numbers))?;
            }
            _ => return None,
        }
        Some(())
    }

    pub(super) fn is_filled_with(&self, value: Value, number: f64) -> bool {
        self.numbers(value).is_some_and(|numbers| numbers.iter().all(|&it| it == number))
    }
}
