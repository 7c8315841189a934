//! Taking values apart, and putting them together as another type.

use naga::{Expression, SwizzleComponent};

use super::types::vector_size;
use super::{Lowerer, Value};
use crate::types::{Numeric, Type};

impl Lowerer<'_> {
    /// Whether the type and its only part are the same type in WGSL, as with `float1`, or `float1x3` and its row.
    pub(super) fn is_own_part(&self, ty: Type) -> bool {
        ty.numeric().is_some() && self.program.types.part_count(ty) <= 1
    }

    /// A field, an element, a row or a component.
    pub(super) fn part(&mut self, value: Value, index: u32) -> Value {
        let types = &self.program.types;
        let ty = types.part(value.ty, index);
        let function = &self.current.function;
        let is_named = || function.named_expressions.contains_key(&value.handle);
        let handle = match function.expressions[value.handle] {
            _ if self.is_own_part(value.ty) => value.handle,
            Expression::Splat { value, .. } if !is_named() => value,
            Expression::Compose { ref components, .. }
                if components.len() as u32 == types.part_count(value.ty) && !is_named() =>
            {
                components[index as usize]
            }
            _ => return self.emit(Expression::AccessIndex { base: value.handle, index }, ty),
        };
        Value { handle, ty }
    }

    pub(super) fn parts(&mut self, value: Value) -> Vec<Value> {
        (0..self.program.types.part_count(value.ty)).map(|index| self.part(value, index)).collect()
    }

    /// Returns one component. Those of a matrix are counted row by row.
    pub(super) fn component(&mut self, value: Value, index: u8) -> Value {
        let numeric = value.numeric();
        if !numeric.is_grid() {
            if let Some(handle) = self.operand_for(value, &[index]) {
                return Value { handle, ty: Type::scalar(numeric.scalar) };
            }
            let part = self.part(value.retyped(Numeric::vector(numeric.scalar, numeric.count())), index.into());
            return part.retyped(Type::scalar(numeric.scalar));
        }
        let row = self.part(value, (index / numeric.extent().1).into());
        self.part(row, (index % numeric.extent().1).into())
    }

    /// Makes a scalar a vector of `count`. Anything else stays as it is.
    pub(super) fn splat(&mut self, value: Value, count: u8) -> Value {
        if count == 1 || value.numeric().count() > 1 {
            return value;
        }
        let splat = Expression::Splat { size: vector_size(count), value: value.handle };
        self.emit(splat, Type::vector(value.numeric().scalar, count))
    }

    pub(super) fn swizzle(&mut self, value: Value, indices: &[u8]) -> Value {
        let (from, count) = (value.numeric(), indices.len() as u8);
        let ty = Type::vector(from.scalar, count);
        if from.is_grid() || count == 1 {
            let components: Vec<Value> = indices.iter().map(|&index| self.component(value, index)).collect();
            self.compose(ty, &components)
        } else if from.count() == 1 {
            self.splat(value, count)
        } else if let Some(handle) = self.operand_for(value, indices) {
            Value { handle, ty }
        } else if indices.iter().copied().eq(0..from.count()) {
            value.retyped(ty)
        } else {
            let pattern = std::array::from_fn(|at| SwizzleComponent::XYZW[usize::from(*indices.get(at).unwrap_or(&0))]);
            self.emit(Expression::Swizzle { size: vector_size(count), vector: value.handle, pattern }, ty)
        }
    }

    /// The first `count` components of a vector.
    pub(super) fn leading(&mut self, value: Value, count: u8) -> Value {
        self.swizzle(value, &[0, 1, 2, 3][..count.into()])
    }

    /// Widens a value to four components. Those that it lacks are taken from (0, 0, 0, 1).
    pub(super) fn widened(&mut self, value: Value) -> Value {
        let Numeric { scalar, .. } = value.numeric();
        let mut parts = vec![value];
        parts.extend((value.numeric().count()..4).map(|index| self.filled((index == 3).into(), Type::scalar(scalar))));
        self.compose(Type::vector(scalar, 4), &parts)
    }

    pub(super) fn convert(&mut self, value: Value, to: Type) -> Value {
        match (value.ty.numeric(), to.numeric()) {
            _ if value.ty == to => value,
            (Some(from), Some(target)) => self.convert_numeric(value, from, target).retyped(to),
            _ if matches!((value.ty, to), (Type::Object(_), Type::Object(_))) => value.retyped(to),
            _ if matches!(to, Type::Void | Type::Object(_)) => self.zero(to),
            (Some(from), None) if from.count() == 1 && self.is_filled_with(value, 0.0) => self.zero(to),
            (Some(from), None) if from.count() == 1 => self.fill(value, to),
            _ => self.construct(vec![value], to),
        }
    }

    fn convert_numeric(&mut self, value: Value, from: Numeric, to: Numeric) -> Value {
        if from.extent() == to.extent() {
            self.cast_to(value, to.scalar)
        } else if from.count() == 1 {
            let scalar = self.cast_to(value, to.scalar);
            let row = self.splat(scalar, if to.is_grid() { to.extent().1 } else { to.count() });
            if to.is_grid() { self.compose(to.into(), &vec![row; to.extent().0.into()]) } else { row }
        } else if !to.is_grid() {
            let indices: Vec<u8> = (0..to.count()).map(|index| from.source_of(to, index)).collect();
            let picked = self.swizzle(value, &indices);
            self.cast_to(picked, to.scalar)
        } else if from.is_grid() {
            let row = Type::vector(to.scalar, to.extent().1);
            self.by_rows(&[value], to, &|this, rows| this.convert(rows[0], row))
        } else {
            self.construct(vec![value], to.into())
        }
    }

    /// Copies a scalar into every scalar of a struct or an array.
    fn fill(&mut self, scalar: Value, ty: Type) -> Value {
        let types = &self.program.types;
        let parts = match ty {
            Type::Array(id) => vec![self.convert(scalar, types.arrays[id].element); types.arrays[id].length as usize],
            _ => (0..types.part_count(ty)).map(|index| self.convert(scalar, types.part(ty, index))).collect(),
        };
        self.work += parts.len();
        self.compose(ty, &parts)
    }

    /// Fills `ty` from the scalars of `values`, in order, splitting a value only where it does not fit whole.
    pub(super) fn construct(&mut self, mut values: Vec<Value>, ty: Type) -> Value {
        values.reverse();
        self.take(&mut values, ty)
    }

    /// Builds a `ty` from the next values. `pending` is a stack, so the next value is its last.
    fn take(&mut self, pending: &mut Vec<Value>, ty: Type) -> Value {
        let types = &self.program.types;
        let wanted = types.census(ty).leaves();
        if wanted == 0 {
            return self.zero(ty);
        }
        while let Some(next) =
            pending.pop_if(|next| types.census(next.ty).leaves() > wanted && next.ty.numeric().is_none())
        {
            pending.extend(self.parts(next).into_iter().rev());
        }
        if let Some(whole) = pending.pop_if(|next| next.ty == ty) {
            return whole;
        }
        if matches!(ty, Type::Array(_) | Type::Struct(_)) || ty.numeric().is_some_and(Numeric::is_grid) {
            let parts: Vec<Value> =
                (0..types.part_count(ty)).map(|index| self.take(pending, types.part(ty, index))).collect();
            return self.compose(ty, &parts);
        }
        let (mut pieces, mut missing) = (Vec::new(), wanted as u8);
        while missing > 0
            && let Some(next) = pending.pop()
        {
            match (next.ty, next.ty.numeric().filter(|numeric| !numeric.is_grid()), ty.numeric()) {
                (Type::Object(_), _, None) => return next.retyped(ty),
                (Type::Object(_), ..) | (_, Some(_), None) => return self.zero(ty),
                (_, Some(piece), Some(_)) if piece.count() > missing => {
                    let rest: Vec<u8> = (missing..piece.count()).collect();
                    pending.extend([self.swizzle(next, &rest), self.leading(next, missing)]);
                }
                (_, Some(piece), Some(to)) => {
                    pieces.push(self.cast_to(next, to.scalar));
                    missing -= piece.count();
                }
                (_, None, _) => pending.extend(self.parts(next).into_iter().rev()),
            }
        }
        self.compose(ty, &pieces)
    }
}
