//! Making nodes of the typed tree. One whose operands are all constant becomes a constant.

use std::rc::Rc;

use super::{Checker, append};
use crate::constant::{self, Constant, Number};
use crate::limits;
use crate::syntax::TokenSpan;
use crate::tree::{Expr, ExprId, ExprKind, Purity, Storage};
use crate::types::Type;

/// A cast that fills more scalars than this is left for the GPU, which has a short way to say zero.
const LARGEST_FILL: u32 = 256;

impl Checker<'_> {
    pub(super) fn add(&mut self, kind: ExprKind, ty: Type, span: TokenSpan) -> ExprId {
        let folded = self.fold(&kind, ty);
        let is_scalar = folded.as_ref().map_or(matches!(kind, ExprKind::Global(_)), |constant| constant.len() == 1);
        let is_late = is_scalar && self.is_folded_late(&kind, ty);
        let kind = match folded {
            Some(constant) => {
                self.work += constant.len();
                ExprKind::Constant(constant)
            }
            None => kind,
        };
        self.work += 1;
        let purity = self.purity(&kind);
        let id = append(&mut self.program.exprs, Expr { kind, ty, span, purity });
        if is_late {
            self.late_constants.insert(id);
        }
        id
    }

    pub(super) fn literal(&mut self, number: Number, ty: Type, span: TokenSpan) -> ExprId {
        self.add(ExprKind::Constant(Rc::new([number])), ty, span)
    }

    /// Returns whether the shader is past the limit of nodes, and reports an error if so.
    pub(super) fn is_too_large(&mut self, span: TokenSpan) -> bool {
        if self.work > limits::NODES {
            self.error(span, format!("the shader passes the limit of {} operations and constants", limits::NODES));
        }
        self.work > limits::NODES
    }

    fn purity(&self, kind: &ExprKind) -> Purity {
        let of = |operands: &[ExprId]| {
            operands.iter().map(|&operand| self.program.exprs[operand].purity).max().unwrap_or(Purity::Uniform)
        };
        match *kind {
            ExprKind::Error | ExprKind::Constant(_) => Purity::Uniform,
            ExprKind::Local(_) => Purity::Reads,
            ExprKind::Global(id) => match (&self.program.globals[id].storage, self.program.globals[id].is_const) {
                (Storage::Constant(_) | Storage::Resource, _) => Purity::Uniform,
                (Storage::Static(Some(value)), true) => of(&[*value]).min(Purity::Reads),
                _ => Purity::Reads,
            },
            ExprKind::Part { base, .. } | ExprKind::Swizzle { base, .. } | ExprKind::Bits { base, .. } => of(&[base]),
            ExprKind::Contents(operand) | ExprKind::Convert(operand) | ExprKind::Unary { operand, .. } => {
                of(&[operand])
            }
            ExprKind::Index { base: left, index: right }
            | ExprKind::Binary { left, right, .. }
            | ExprKind::ShortCircuit { left, right, .. }
            | ExprKind::Comma { left, right } => of(&[left, right]),
            ExprKind::Conditional { condition, then, otherwise } => of(&[condition, then, otherwise]),
            ExprKind::Construct(ref operands) => of(operands),
            ExprKind::Builtin { op, ref arguments } if op.is_pure() => of(arguments),
            ExprKind::Builtin { .. }
            | ExprKind::Element { .. }
            | ExprKind::Assign { .. }
            | ExprKind::Update { .. }
            | ExprKind::Call { .. } => Purity::Acts,
        }
    }

    fn fold(&self, kind: &ExprKind, ty: Type) -> Option<Constant> {
        let (program, types) = (&self.program, &self.program.types);
        if self.work > limits::NODES {
            return None;
        }
        match *kind {
            ExprKind::Part { base, index } => {
                let whole = program.constant(base)?;
                let start = types.census_before(self.ty(base), index).numbers as usize;
                whole.get(start..start + types.census(ty).numbers as usize).map(Rc::from)
            }
            ExprKind::Swizzle { base, components } => {
                let whole = program.constant(base)?;
                Some(components.as_slice().iter().map(|&index| whole[usize::from(index)]).collect())
            }
            ExprKind::Bits { base, bits } => {
                let at_top = (program.number(base)?.integer() as u32) << (32 - bits.offset - bits.width);
                let at_top = if bits.is_signed() { i64::from(at_top.cast_signed()) } else { at_top.into() };
                Some(Rc::new([Number::Integer(at_top >> (32 - bits.width)).to(ty.numeric()?.scalar)]))
            }
            ExprKind::Convert(operand) => self.fold_conversion(program.constant(operand)?, self.ty(operand), ty),
            ExprKind::Construct(ref operands) => {
                let parts = operands.iter().map(|&operand| program.constant(operand));
                let parts: Vec<&Constant> = parts.collect::<Option<_>>()?;
                self.fill(ty, &mut parts.into_iter().flat_map(|part| part.iter().copied()))
            }
            ExprKind::Unary { op, operand } => {
                let scalar = ty.numeric()?.scalar;
                Some(program.constant(operand)?.iter().map(|&number| constant::unary(op, number, scalar)).collect())
            }
            ExprKind::Binary { op, left, right } => {
                let (a, b) = (program.constant(left)?, program.constant(right)?);
                let scalar = self.ty(left).numeric()?.scalar;
                let each = |index: usize| constant::binary(op, a[index % a.len()], b[index % b.len()], scalar);
                Some((0..ty.numeric()?.count().into()).map(each).collect())
            }
            ExprKind::Builtin { op, ref arguments } if op.is_pure() => {
                let constants: Vec<Constant> =
                    arguments.iter().map(|&it| program.constant(it).cloned()).collect::<Option<_>>()?;
                constant::intrinsic(op, &constants, self.ty(*arguments.last()?).numeric()?, ty.numeric()?)
            }
            _ => None,
        }
    }

    fn fold_conversion(&self, value: &Constant, from: Type, to: Type) -> Option<Constant> {
        match (from.numeric(), to.numeric()) {
            (Some(from), Some(to)) => {
                Some((0..to.count()).map(|index| value[usize::from(from.source_of(to, index))].to(to.scalar)).collect())
            }
            _ if value.len() == 1 && self.program.types.census(to).numbers > LARGEST_FILL => None,
            _ => self.fill(to, &mut value.iter().copied().cycle()),
        }
    }

    /// Converts a number for each scalar of `ty`.
    fn fill(&self, ty: Type, numbers: &mut dyn Iterator<Item = Number>) -> Option<Constant> {
        let mut leaves = Vec::new();
        self.program.types.leaves(ty, &mut leaves);
        leaves.iter().map(|leaf| Some(numbers.next()?.to(leaf.numeric()?.scalar))).collect()
    }
}
