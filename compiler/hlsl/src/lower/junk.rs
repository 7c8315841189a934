//! Junk in the variables that Direct3D leaves undefined, and that WebGPU would start at 0.
//!
//! A hosted shader numbers each such variable, and fills it only if the override constant [`JUNK`] is above that number:
//!
//! ```text
//! float3 Sum;      // Number 0: `if junk > 0 { Sum = 12345 }` runs at the start of the function.
//! Sum += Tap;
//! float Weight;    // It gets no number, since it is surely assigned before its first use.
//! Weight = 1;
//! ```
//!
//! The constant is 0 by default, so the device removes this code. A host that raises it one by one finds the variable
//! that a result depends on.

use naga::{Barrier, Block, BuiltIn, Expression, Handle, Literal, Statement};
use passlab_model::shader::JUNK;

use super::places::{Index, Place};
use super::{Lowerer, Value};
use crate::Origin;
use crate::syntax::TokenSpan;
use crate::syntax::ast::BinaryOp;
use crate::tree::{ExprId, ExprKind, LocalId, Parameter};
use crate::types::{Kind, Scalar, Type};

/// Every type can hold it, and it is far from what code expects of a colour, a weight or a count.
const JUNK_NUMBER: f64 = 12345.0;

/// What a 32-bit integer gets. Nearly every flag is set in it, and `asfloat` makes it a huge finite number, so it shows
/// in an `InterlockedMax` of a float's bits. With its sign bit set it is as far below.
const JUNK_BITS: u32 = 0x7eff_ffff;

#[derive(Clone, Copy)]
enum Sign {
    Positive,
    Negative,
}

fn junk_number(scalar: Scalar, sign: Sign) -> f64 {
    match (scalar, sign) {
        (Scalar::Int | Scalar::Uint, Sign::Positive) => JUNK_BITS.into(),
        (Scalar::Int, Sign::Negative) => (JUNK_BITS | 1 << 31).cast_signed().into(),
        (Scalar::Uint, Sign::Negative) => (JUNK_BITS | 1 << 31).into(),
        (_, Sign::Negative) if scalar.kind() != Kind::Uint => -JUNK_NUMBER,
        _ => JUNK_NUMBER,
    }
}

#[derive(Default)]
pub struct Junk {
    constant: Option<Handle<naga::Override>>,
    /// The declaration and the name of each variable, in the order of their numbers.
    pub variables: Vec<(TokenSpan, String)>,
}

impl Lowerer<'_> {
    fn takes_junk(&self, declaration: TokenSpan, ty: Type) -> bool {
        self.options.host.is_some()
            && matches!(self.map.origin(declaration), Origin::User { .. })
            && self.program.types.census(ty).numbers > 0
    }

    /// Notes a local that is declared without a value.
    pub(super) fn declare_unset(&mut self, id: LocalId) {
        let local = &self.program.locals[id];
        if self.takes_junk(local.span, local.ty) {
            self.current.unset.push((id, self.current.nesting));
        }
    }

    pub(super) fn declare_unset_parameter(&mut self, parameter: &Parameter) {
        if !parameter.is_in() && !self.current.aliased.contains_key(&parameter.local) {
            self.declare_unset(parameter.local);
        }
    }

    /// An assignment to a whole variable, in the block that declares it, comes before every later use.
    pub(super) fn note_assignment(&mut self, target: ExprId) {
        if let ExprKind::Local(id) = self.program.exprs[target].kind {
            let nesting = self.current.nesting;
            self.current.unset.retain(|&unset| unset != (id, nesting));
        }
    }

    /// Call this when a local is used. If it may not have a value yet, the function starts by filling it.
    pub(super) fn fill_if_unset(&mut self, id: LocalId) {
        if !self.current.unset.iter().any(|&(unset, _)| unset == id) {
            return;
        }
        self.current.unset.retain(|&(unset, _)| unset != id);
        let (local, place) = (&self.program.locals[id], self.local(id));
        let outer = self.switch_block(Block::new());
        let is_junk = self.is_junk(local.span, &local.name);
        self.when(is_junk, |this| this.store_junk(&place, Sign::Positive));
        let block = self.switch_block(outer);
        self.current.prologue.extend_block(block);
    }

    /// Call this where a function returns, which hands its `out` parameters to the caller.
    pub(super) fn fill_unset_parameters(&mut self) {
        for (id, _) in self.current.unset.clone() {
            if self.program.is_reference(id) {
                self.fill_if_unset(id);
            }
        }
    }

    /// The first thread fills the groupshared variables that the entry reaches, while the others wait. Every other
    /// group gets negative junk, since a minimum would hide one sign and a maximum the other.
    pub(super) fn fill_group_shared(&mut self) {
        for id in self.reached_group_shared() {
            let global = &self.program.globals[id];
            if !self.takes_junk(global.span, global.ty) {
                continue;
            }
            let binding = naga::Binding::BuiltIn(BuiltIn::LocalInvocationIndex);
            let (thread, place) = (self.entry_argument("thread_index", binding, Type::UINT), self.global(id));
            let binding = naga::Binding::BuiltIn(BuiltIn::WorkGroupId);
            let group = self.entry_argument("group", binding, Type::vector(Scalar::Uint, 3));
            let is_junk = self.is_junk(global.span, &global.name);
            self.when(is_junk, |this| {
                let is_first = this.with_number(BinaryOp::Equal, thread, 0.0);
                this.when(is_first, |this| {
                    this.store_junk(&place, Sign::Positive);
                    let is_odd = this.is_odd_group(group);
                    this.when(is_odd, |this| this.store_junk(&place, Sign::Negative));
                });
                this.push(Statement::ControlBarrier(Barrier::WORK_GROUP));
            });
        }
    }

    fn is_odd_group(&mut self, group: Value) -> Value {
        let (x, y) = (self.component(group, 0), self.component(group, 1));
        let sum = self.binary(BinaryOp::Add, x, y);
        let parity = self.with_number(BinaryOp::BitAnd, sum, 1.0);
        self.cast(parity, Kind::Bool)
    }

    fn is_junk(&mut self, declaration: TokenSpan, name: &str) -> Value {
        let known = self.junk.variables.iter().position(|(other, _)| *other == declaration);
        let number = known.unwrap_or_else(|| {
            self.junk.variables.push((declaration, name.to_owned()));
            self.junk.variables.len() - 1
        });
        let constant = self.junk.constant.unwrap_or_else(|| {
            let zero = self.module.global_expressions.append(Expression::Literal(Literal::U32(0)), Default::default());
            let (name, ty) = (Some("junk".to_owned()), self.ir_type(Type::UINT));
            let constant = naga::Override { name, id: Some(JUNK), ty, init: Some(zero) };
            self.module.overrides.append(constant, Default::default())
        });
        self.junk.constant = Some(constant);
        let count = self.emit(Expression::Override(constant), Type::UINT);
        self.with_number(BinaryOp::Greater, count, number as f64)
    }

    fn store_junk(&mut self, place: &Place, sign: Sign) {
        let (ty, types) = (place.ty(), &self.program.types);
        match ty {
            _ if types.census(ty).numbers == 0 => {}
            Type::Array(_) => self.for_each_index(types.part_count(ty), &|this, index| {
                let element = this.project(place.clone(), Index::Computed(index));
                this.store_junk(&element, sign);
            }),
            Type::Struct(_) => {
                for index in 0..types.part_count(ty) {
                    let field = self.project(place.clone(), Index::Known(index));
                    self.store_junk(&field, sign);
                }
            }
            _ => {
                let number = ty.numeric().map_or(JUNK_NUMBER, |numeric| junk_number(numeric.scalar, sign));
                let junk = self.filled(number, ty);
                self.store(place, junk);
            }
        }
    }
}
