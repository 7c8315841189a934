//! `pow` as DXC compiles it: `exp2(y * log2(x))`, with the few constants that it simplifies.
//!
//! That is NaN for a negative x, and for 0 to the power 0. WGSL leaves such cases open and drivers answer them in
//! different ways, so they are chosen here as bits, which no assumption about finite floats can remove.
//!
//! DXC simplifies after it has inlined every call, so `Raise(x, 2)` is a product even if `Raise` is what calls `pow`.
//! Each `pow` therefore takes a flag, which is set once the whole module shows that its exponent may be a constant.

use naga::{
    AddressSpace, Block, Expression, Function, Handle, Literal, MathFunction as Math, RelationalFunction, Statement,
};
use rustc_hash::FxHashSet;

use super::texels::Helper;
use super::{Lowerer, Value};
use crate::ir;
use crate::syntax::ast::BinaryOp::{And, BitAnd, Equal, Greater, Less, Multiply, Or};
use crate::syntax::ast::UnaryOp;
use crate::types::{Kind, Scalar, Type};

const INFINITY_BITS: u32 = f32::INFINITY.to_bits();
const NAN_BITS: u32 = 0x7fc0_0000;

impl Lowerer<'_> {
    /// Takes two scalars, or two vectors of one size.
    pub(super) fn power(&mut self, x: Value, y: Value) -> Value {
        if self.is_filled_with(y, 2.0) {
            return self.binary(Multiply, x, x);
        }
        if self.is_filled_with(x, 1.0) {
            return x;
        }
        let arguments = [("x", x), ("y", y), ("is_y_constant", self.boolean(false))];
        self.call_helper((Helper::Power(x.numeric().count()), "power"), &arguments, x.ty, &|this, parameters| {
            let general = this.general_power(parameters[0], parameters[1]);
            Some(this.simplified_power(parameters[0], parameters[1], parameters[2], general))
        })
    }

    fn general_power(&mut self, x: Value, y: Value) -> Value {
        let ty = Type::vector(Scalar::Uint, x.numeric().count());
        let [zero, infinity, nan] = [0, INFINITY_BITS, NAN_BITS].map(|bits| self.filled(bits.into(), ty));
        let bits = self.bitcast(x, Kind::Uint);
        let bits = self.named("bits", bits);
        // Direct3D takes a denormal for zero.
        let exponent = self.binary(BitAnd, bits, infinity);
        let is_zero = self.binary(Equal, exponent, zero);
        let is_zero = self.named("is_zero", is_zero);

        // The logarithms of zero and of infinity are infinite, so only the sign of y counts there.
        let negated = self.unary(UnaryOp::Negate, y);
        let trend = self.select(is_zero, negated, y);
        let trend = self.named("trend", trend);
        let (grows, shrinks) = (self.with_number(Greater, trend, 0.0), self.with_number(Less, trend, 0.0));
        let limit = self.select(shrinks, zero, nan);
        let limit = self.select(grows, infinity, limit);
        let limit = self.named("limit", limit);

        let ordinary = self.map(Math::Pow, &[x, y]);
        let (is_negative_or_nan, ordinary) = (self.binary(Greater, bits, infinity), self.bitcast(ordinary, Kind::Uint));
        let result = self.select(is_negative_or_nan, nan, ordinary);
        let is_infinite = self.binary(Equal, bits, infinity);
        let is_extreme = self.binary(Or, is_zero, is_infinite);
        let result = self.select(is_extreme, limit, result);
        let is_y_nan = self.compare_with_infinity(Greater, y);
        let result = self.select(is_y_nan, nan, result);
        let result = self.bitcast(result, Kind::Float);
        self.named("general", result)
    }

    /// A constant exponent of 0 gives 1. One that is 2 in every component gives a product.
    fn simplified_power(&mut self, x: Value, y: Value, is_y_constant: Value, general: Value) -> Value {
        let (is_zero, one) = (self.with_number(Equal, y, 0.0), self.filled(1.0, x.ty));
        let is_zero = self.binary(And, is_zero, is_y_constant);
        let result = self.select(is_zero, one, general);
        let is_two = self.with_number(Equal, y, 2.0);
        let is_two = self.reduce(RelationalFunction::All, is_two);
        let (is_square, square) = (self.binary(And, is_y_constant, is_two), self.binary(Multiply, x, x));
        self.select(is_square, square, result)
    }

    /// Sets the flag of each `pow` whose exponent is made of constants, for at least one call of its function.
    pub(super) fn flag_constant_exponents(&mut self) {
        let powers: Vec<_> = (1..=4).filter_map(|count| self.helpers.get(&Helper::Power(count)).copied()).collect();
        if powers.is_empty() {
            return;
        }
        let naga::Module { entry_points, functions, global_variables, .. } = &mut self.module;
        let mut flow = ConstantFlow { globals: global_variables, powers, arguments: FxHashSet::default() };
        entry_points.iter_mut().for_each(|entry| flow.function(None, &mut entry.function));
        // A function comes before those that call it.
        functions.iter_mut().rev().for_each(|(handle, function)| flow.function(Some(handle), function));
    }
}

/// Follows constants through expressions, variables and calls. In doubt a value counts as one, so that no NaN is made
/// up: that goes for every `static`, and for a local that has held a constant.
struct ConstantFlow<'a> {
    globals: &'a naga::Arena<naga::GlobalVariable>,
    powers: Vec<Handle<Function>>,
    /// The parameters that some call passes a constant for.
    arguments: FxHashSet<(Handle<Function>, u32)>,
}

impl ConstantFlow<'_> {
    fn function(&mut self, handle: Option<Handle<Function>>, function: &mut Function) {
        let starts_constant = |(_, expression): (_, &Expression)| match *expression {
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => true,
            Expression::FunctionArgument(index) => handle.is_some_and(|it| self.arguments.contains(&(it, index))),
            Expression::GlobalVariable(global) => self.globals[global].space == AddressSpace::Private,
            Expression::LocalVariable(local) => function.local_variables[local].init.is_some(),
            _ => false,
        };
        let mut is_constant: Vec<bool> = function.expressions.iter().map(starts_constant).collect();
        let mut flags = Vec::new();
        self.block(function, &function.body, &mut is_constant, &mut flags);
        flags.into_iter().for_each(|flag| function.expressions[flag] = Expression::Literal(Literal::Bool(true)));
    }

    /// A pointer counts as constant if what it points at does.
    fn block(
        &mut self,
        function: &Function,
        block: &Block,
        is_constant: &mut [bool],
        flags: &mut Vec<Handle<Expression>>,
    ) {
        for statement in block {
            match *statement {
                Statement::Emit(ref range) => {
                    for handle in range.clone() {
                        let mut all = true;
                        ir::operands(&function.expressions[handle], &mut |operand| all &= is_constant[operand.index()]);
                        is_constant[handle.index()] = all;
                    }
                }
                Statement::Store { pointer, value } => {
                    is_constant[variable_of(function, pointer).index()] |= is_constant[value.index()];
                }
                Statement::Call { function: callee, ref arguments, result } => {
                    let passes_constant = |argument: &Handle<Expression>| is_constant[argument.index()];
                    if self.powers.contains(&callee) && passes_constant(&arguments[1]) {
                        flags.push(arguments[2]);
                    }
                    let constants = (0..).zip(arguments).filter(|(_, argument)| passes_constant(argument));
                    self.arguments.extend(constants.map(|(index, _)| (callee, index)));
                    if let Some(result) = result {
                        is_constant[result.index()] = arguments.iter().all(passes_constant);
                    }
                    // The callee may store anything through a pointer.
                    for &argument in arguments {
                        is_constant[argument.index()] |=
                            matches!(function.expressions[argument], Expression::LocalVariable(_));
                    }
                }
                _ => ir::blocks(statement, &mut |inner| self.block(function, inner, is_constant, flags)),
            }
        }
    }
}

fn variable_of(function: &Function, mut pointer: Handle<Expression>) -> Handle<Expression> {
    while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = function.expressions[pointer] {
        pointer = base;
    }
    pointer
}
