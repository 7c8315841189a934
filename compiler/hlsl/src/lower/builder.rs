//! Building one naga function.

use naga::{Block, Expression, Handle, Statement};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::atomics::Memory;
use super::counters::CounterValues;
use super::objects::Objects;
use super::places::{Index, Place};
use super::resources::ResourceId;
use super::trace_events::FunctionTracing;
use super::wgsl_limits;
use crate::ir;
use crate::limits;
use crate::syntax::ast::BinaryOp;
use crate::tree::FunctionId;
use crate::tree::{ExprId, GlobalId, LocalId};
use crate::types::{Numeric, Scalar, Type};

/// An expression is given a name once its text has this many terms. Browsers refuse very deep ones.
const MAX_TERMS: u32 = 60;

#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub handle: Handle<Expression>,
    pub ty: Type,
}

impl Value {
    pub fn numeric(self) -> Numeric {
        self.ty.numeric().unwrap_or(Numeric::vector(Scalar::Uint, 1))
    }

    /// Returns the same value with another HLSL type, which must have the same WGSL type.
    pub fn retyped(self, ty: impl Into<Type>) -> Self {
        Self { ty: ty.into(), ..self }
    }
}

#[derive(Clone, Copy)]
struct ExpressionInfo {
    terms: u32,
    is_constant: bool,
    /// Its number of components. This is set when it becomes an operand of a composed vector.
    count: u8,
    /// It has a name only because it is long, so a name from the source may replace that one.
    has_generated_name: bool,
}

#[derive(Default)]
pub struct FunctionState {
    /// The user's function that this is built from, if any.
    pub source: Option<FunctionId>,
    pub function: naga::Function,
    pub block: Block,
    /// Runs before the body.
    pub prologue: Block,
    /// The first expression that no `Emit` covers yet.
    unemitted: usize,
    info: Vec<ExpressionInfo>,
    variables: FxHashMap<Handle<naga::GlobalVariable>, Handle<Expression>>,
    pub locals: FxHashMap<LocalId, Place>,
    /// The locals that have been neither set nor used yet, each with the `nesting` of its declaration.
    pub unset: Vec<(LocalId, u32)>,
    pub objects: FxHashMap<LocalId, Objects>,
    /// The resource that an expression stands for in the case of a `switch` that is being built.
    pub chosen: FxHashMap<ExprId, ResourceId>,
    pub aliased: FxHashMap<LocalId, Memory>,
    pub returned_objects: Objects,
    pub counter_values: CounterValues,
    /// The values of the statics that each function computes for itself.
    pub statics: FxHashMap<GlobalId, Value>,
    /// How many blocks enclose the one that is being built.
    pub nesting: u32,
    /// The iterations of the short loops so far in the innermost loop's body.
    pub iterations: u32,
    /// The number of expressions in the functions that it calls, counted once for each call.
    pub inlined: usize,
    pub barriers: u32,
    /// Points at the counter of the loops that reach a barrier.
    pub group_iterations: Option<Handle<Expression>>,
    pub is_entry: bool,
    /// In a shader with a watch, the variable that counts the turns of the innermost loop.
    pub turn: Option<Handle<Expression>>,
    /// Whether it computes the watched value, or calls a function that does.
    pub reaches_watch: bool,
    pub tracing: FunctionTracing,
}

impl Lowerer<'_> {
    pub(super) fn ir_span(&self) -> naga::Span {
        naga::Span::new(self.span.start, self.span.end)
    }

    fn flush(&mut self) {
        let current = &mut self.current;
        if current.unemitted < current.function.expressions.len() {
            current.block.push(
                Statement::Emit(current.function.expressions.range_from(current.unemitted)),
                naga::Span::UNDEFINED,
            );
            current.unemitted = current.function.expressions.len();
        }
    }

    /// Adds an expression that is never given a name: a pointer, a resource or a statement's result.
    pub(super) fn append(&mut self, expression: Expression) -> Handle<Expression> {
        use Expression::{AtomicResult, CallResult, WorkGroupUniformLoadResult};
        let is_result = matches!(expression, CallResult(_) | AtomicResult { .. } | WorkGroupUniformLoadResult { .. });
        let stands_alone = is_result || expression.needs_pre_emit();
        if stands_alone {
            self.flush();
            self.current.unemitted += 1;
        }
        let is_literal =
            matches!(expression, Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_));
        let mut info =
            ExpressionInfo { terms: 1, is_constant: is_literal || !stands_alone, count: 0, has_generated_name: false };
        ir::operands(&expression, &mut |operand| {
            let operand = self.current.info[operand.index()];
            info.terms = info.terms.saturating_add(operand.terms);
            info.is_constant &= operand.is_constant;
        });
        self.current.info.push(info);
        self.work += 1;
        let span = self.ir_span();
        self.current.function.expressions.append(expression, span)
    }

    pub(super) fn emit(&mut self, expression: Expression, ty: impl Into<Type>) -> Value {
        let value = Value { handle: self.append(expression), ty: ty.into() };
        if self.current.info[value.handle.index()].terms > MAX_TERMS {
            self.name(value, "part");
            self.current.info[value.handle.index()].has_generated_name = true;
        }
        value
    }

    /// Makes the value a `let`. If it already has a name, that stays unless it was generated.
    pub(super) fn name(&mut self, value: Value, name: &str) {
        let (function, info) = (&mut self.current.function, &mut self.current.info[value.handle.index()]);
        let is_free = info.has_generated_name || !function.named_expressions.contains_key(&value.handle);
        if is_free && !function.expressions[value.handle].needs_pre_emit() {
            function.named_expressions.insert(value.handle, name.to_owned());
            (info.terms, info.has_generated_name) = (1, false);
        }
    }

    pub(super) fn named(&mut self, name: &str, value: Value) -> Value {
        self.name(value, name);
        value
    }

    /// If the vector is an unnamed constructor, returns its operand that holds exactly these components.
    pub(super) fn operand_for(&self, vector: Value, indices: &[u8]) -> Option<Handle<Expression>> {
        let function = &self.current.function;
        let Expression::Compose { ref components, .. } = function.expressions[vector.handle] else { return None };
        if function.named_expressions.contains_key(&vector.handle) {
            return None;
        }
        let mut end = 0;
        components.iter().copied().find(|component| {
            let start = end;
            end += self.current.info[component.index()].count;
            indices.iter().copied().eq(start..end)
        })
    }

    pub(super) fn compose(&mut self, ty: Type, parts: &[Value]) -> Value {
        match parts {
            [] => self.zero(ty),
            [only] if ty.numeric().is_some() => only.retyped(ty),
            _ if parts.len() > wgsl_limits::CONSTRUCTOR_ELEMENTS && matches!(ty, Type::Array(_)) => {
                let array = self.variable("elements", ty);
                for (index, &part) in (0..).zip(parts) {
                    let element = self.pointer_to(array, Index::Known(index));
                    self.write(element, part);
                }
                self.read(array, ty)
            }
            _ => {
                parts.iter().for_each(|part| self.current.info[part.handle.index()].count = part.numeric().count());
                let components = parts.iter().map(|part| part.handle).collect();
                let compose = Expression::Compose { ty: self.ir_type(ty), components };
                self.emit(compose, ty)
            }
        }
    }

    /// Whether a browser would evaluate it while it compiles.
    pub(super) fn is_constant(&self, value: Value) -> bool {
        self.current.info[value.handle.index()].is_constant
    }

    /// Hides a constant from the browser, which refuses constant arithmetic whose result is not finite.
    pub(super) fn at_run_time(&mut self, value: Value) -> Value {
        if !self.is_constant(value) {
            return value;
        }
        let pointer = self.variable("runtime", value.ty);
        self.write(pointer, value);
        self.read(pointer, value.ty)
    }

    pub(super) fn push(&mut self, statement: Statement) {
        self.flush();
        let span = self.ir_span();
        self.current.block.push(statement, span);
    }

    pub(super) fn variable(&mut self, name: &str, ty: Type) -> Handle<Expression> {
        self.initialized_variable(name, ty, None)
    }

    pub(super) fn initialized_variable(&mut self, name: &str, ty: Type, init: Option<Value>) -> Handle<Expression> {
        let variable =
            naga::LocalVariable { name: Some(name.to_owned()), ty: self.ir_type(ty), init: init.map(|it| it.handle) };
        let span = self.ir_span();
        let handle = self.current.function.local_variables.append(variable, span);
        self.append(Expression::LocalVariable(handle))
    }

    pub(super) fn global_pointer(&mut self, global: Handle<naga::GlobalVariable>) -> Handle<Expression> {
        if let Some(&pointer) = self.current.variables.get(&global) {
            return pointer;
        }
        let pointer = self.append(Expression::GlobalVariable(global));
        self.current.variables.insert(global, pointer);
        pointer
    }

    pub(super) fn argument(
        &mut self,
        name: &str,
        ty: Handle<naga::Type>,
        binding: Option<naga::Binding>,
    ) -> Handle<Expression> {
        let arguments = &mut self.current.function.arguments;
        arguments.push(naga::FunctionArgument { name: Some(name.to_owned()), ty, binding });
        let index = arguments.len() as u32 - 1;
        self.append(Expression::FunctionArgument(index))
    }

    pub(super) fn value_argument(&mut self, name: &str, ty: Type) -> Value {
        let ir_type = self.ir_type(ty);
        Value { handle: self.argument(name, ir_type, None), ty }
    }

    pub(super) fn pointer_argument(&mut self, name: &str, ty: Type) -> Handle<Expression> {
        let pointer = naga::TypeInner::Pointer { base: self.ir_type(ty), space: naga::AddressSpace::Function };
        let pointer = self.intern(None, pointer);
        self.argument(name, pointer, None)
    }

    pub(super) fn read(&mut self, pointer: Handle<Expression>, ty: Type) -> Value {
        if !self.requirements.uniform_loads.is_empty()
            && self.requirements.uniform_loads.contains(&self.span)
            && self.is_shared(pointer)
        {
            let result = Expression::WorkGroupUniformLoadResult { ty: self.ir_type(ty) };
            let result = self.append(result);
            self.push(Statement::WorkGroupUniformLoad { pointer, result });
            self.current.barriers += 1;
            return Value { handle: result, ty };
        }
        self.emit(Expression::Load { pointer }, ty)
    }

    fn is_shared(&self, pointer: Handle<Expression>) -> bool {
        ir::space(&self.module, &self.current.function, pointer) == naga::AddressSpace::WorkGroup
    }

    pub(super) fn write(&mut self, pointer: Handle<Expression>, value: Value) {
        self.push(Statement::Store { pointer, value: value.handle });
    }

    /// Makes `block` the current block, and returns the previous one.
    pub(super) fn switch_block(&mut self, block: Block) -> Block {
        self.flush();
        std::mem::replace(&mut self.current.block, block)
    }

    pub(super) fn nested(&mut self, build: impl FnOnce(&mut Self)) -> Block {
        let outer = self.switch_block(Block::new());
        self.current.nesting += 1;
        if self.current.nesting > limits::BLOCK_DEPTH {
            self.limit(format!("branches and loops are nested past the limit of {} levels", limits::BLOCK_DEPTH));
        } else {
            build(self);
        }
        self.current.nesting -= 1;
        self.switch_block(outer)
    }

    pub(super) fn when(&mut self, condition: Value, build: impl FnOnce(&mut Self)) {
        let accept = self.nested(build);
        self.push(Statement::If { condition: condition.handle, accept, reject: Block::new() });
    }

    /// Builds a loop that runs `build`'s code for each index below `length`.
    pub(super) fn for_each_index(&mut self, length: u32, build: &dyn Fn(&mut Self, Value)) {
        let (counter, zero) = (self.variable("element", Type::UINT), self.uint(0));
        self.write(counter, zero);
        let body = self.nested(|this| {
            let index = this.read(counter, Type::UINT);
            let is_done = this.with_number(BinaryOp::GreaterEqual, index, length.into());
            this.when(is_done, |this| this.push(Statement::Break));
            build(this, index);
            let next = this.with_number(BinaryOp::Add, index, 1.0);
            this.write(counter, next);
        });
        self.push(Statement::Loop { body, continuing: Block::new(), break_if: None });
    }

    /// Ends the function that is being built, and goes back to `outer`.
    pub(super) fn finish_function(&mut self, outer: FunctionState, name: String) -> FunctionState {
        let body = self.switch_block(Block::new());
        let mut current = std::mem::replace(&mut self.current, outer);
        current.function.body = if current.prologue.is_empty() {
            body
        } else {
            current.prologue.extend_block(body);
            std::mem::take(&mut current.prologue)
        };
        current.function.name = Some(name);
        current
    }

    pub(super) fn call_ir(
        &mut self,
        function: Handle<naga::Function>,
        arguments: Vec<Handle<Expression>>,
        ty: Type,
    ) -> Value {
        let result =
            self.module.functions[function].result.is_some().then(|| self.append(Expression::CallResult(function)));
        self.push(Statement::Call { function, arguments, result });
        result.map_or_else(|| self.zero(ty), |handle| Value { handle, ty })
    }
}
