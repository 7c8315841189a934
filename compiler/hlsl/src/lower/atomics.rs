//! `Interlocked` operations, and barriers.
//!
//! WGSL's atomics are a type, so a variable that any such operation touches becomes an array of atomic words.

use naga::{AtomicFunction, Barrier, Block, Expression, Handle, Statement};
use passlab_model::diagnostic::Diagnostic;
use passlab_model::shader::Stage;

use super::places::Place;
use super::resources::ResourceId;
use super::tables::TableId;
use super::types::ir_scalar;
use super::{Lowerer, Value};
use crate::syntax::ast::BinaryOp;
use crate::tree::{ExprId, ExprKind, GlobalId, Storage};
use crate::types::{Class, Kind, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Shared(GlobalId),
    Buffer(ResourceId),
    Table(TableId),
}

#[derive(Clone, Copy, PartialEq)]
pub enum AtomicOp {
    Function(AtomicFunction),
    CompareExchange,
}

#[derive(Clone, Copy, PartialEq)]
pub struct AtomicWords {
    kind: Kind,
    /// Whether a minimum or a maximum is taken, so that the sign of the words matters.
    is_ordered: bool,
}

impl Lowerer<'_> {
    pub(super) fn word_kind(&self, memory: Memory) -> Kind {
        self.requirements.atomic.get(&memory).map_or(Kind::Uint, |words| words.kind)
    }

    pub(super) fn word_type(&mut self, memory: Memory) -> Handle<naga::Type> {
        match self.requirements.atomic.get(&memory) {
            Some(words) => self.intern(None, naga::TypeInner::Atomic(ir_scalar(words.kind))),
            None => self.ir_type(Type::UINT),
        }
    }

    /// Returns the memory that an atomic operation on the expression would change. It emits no code.
    pub(super) fn atomic_memory(&mut self, destination: ExprId) -> Option<Memory> {
        let program = self.program;
        let memory = match program.exprs[program.root(destination)].kind {
            ExprKind::Global(global) => {
                matches!(program.globals[global].storage, Storage::GroupShared).then_some(Memory::Shared(global))
            }
            ExprKind::Element { object, .. } => match self.candidates(object)[..] {
                [buffer] if !matches!(self.resources[buffer].object.class, Class::Texture(_)) => {
                    Some(Memory::Buffer(buffer))
                }
                [_, _, ..] => {
                    self.span = program.exprs[destination].span;
                    self.error(
                        "an `Interlocked` operation changes this through a parameter, so its buffer cannot be chosen at run time",
                        "pass the buffer and the index to the function",
                    );
                    return None;
                }
                _ => None,
            },
            ExprKind::Local(local) if program.is_reference(local) => {
                self.must_retry |= self.requirements.aliases.insert(local);
                let memory = self.current.aliased.get(&local).copied();
                // The error has already been reported at the call.
                if memory.is_none() && self.diagnostics.iter().any(Diagnostic::stops_drawing) {
                    return None;
                }
                memory
            }
            _ => None,
        };
        match memory {
            Some(memory) => self.require_atomic_words(memory),
            None => {
                self.span = program.exprs[destination].span;
                self.error(
                    "an `Interlocked` operation changes this, so it must be `groupshared` or in a writable buffer",
                    "use ordinary arithmetic on a thread's own variables",
                );
            }
        }
        memory
    }

    pub(super) fn require_atomic_words(&mut self, memory: Memory) {
        self.make_atomic(memory, AtomicWords { kind: Kind::Uint, is_ordered: false });
    }

    fn make_atomic(&mut self, memory: Memory, wanted: AtomicWords) {
        match self.requirements.atomic.get(&memory) {
            Some(known) if !wanted.is_ordered || *known == wanted => {}
            Some(known) if known.is_ordered => self.error(
                "WebGPU cannot take both signed and unsigned minima or maxima in one variable",
                "keep the `int`s and the `uint`s in separate variables",
            ),
            _ => {
                self.requirements.atomic.insert(memory, wanted);
                self.must_retry = true;
            }
        }
    }

    pub(super) fn atomic(&mut self, op: AtomicOp, arguments: &[ExprId]) -> Option<()> {
        let ty = self.program.exprs[arguments[0]].ty;
        let kind = ty.numeric()?.kind();
        let is_ordered = matches!(op, AtomicOp::Function(AtomicFunction::Min | AtomicFunction::Max));
        if self.stage == Stage::Vertex {
            self.error("a vertex shader cannot write to a buffer", "do it in a compute or a pixel shader");
        }
        let memory = self.atomic_memory(arguments[0])?;
        self.make_atomic(memory, AtomicWords { kind, is_ordered });
        let (inputs, original) = arguments[1..].split_at(if op == AtomicOp::CompareExchange { 2 } else { 1 });
        let destination = self.place(arguments[0]);
        let inputs: Vec<Value> = inputs.iter().map(|&input| self.value(input)).collect();
        let old = self.atomic_at(&destination, op, &inputs)?;
        let old = self.bitcast(old, kind);
        original.iter().for_each(|&target| _ = self.assign(target, old));
        Some(())
    }

    /// Returns the value that the word had before the operation.
    pub(super) fn atomic_at(&mut self, place: &Place, op: AtomicOp, inputs: &[Value]) -> Option<Value> {
        let words = match *place {
            Place::Words(words) => words,
            Place::Guarded { ref base, inside } => {
                let (old, zero) = (self.variable("original", Type::UINT), self.uint(0));
                self.write(old, zero);
                self.when(inside, |this| {
                    let word = this.atomic_at(base, op, inputs).map_or(zero, |word| this.bitcast(word, Kind::Uint));
                    this.write(old, word);
                });
                return Some(self.read(old, Type::UINT));
            }
            _ => return None,
        };
        let kind = self.word_kind(words.memory);
        let inputs: Vec<Value> = inputs.iter().map(|&input| self.cast(input, kind)).collect();
        let (pointer, ty) = (self.word_pointer(words), Type::scalar(kind.into()));
        let fun = match op {
            AtomicOp::Function(fun) => fun,
            AtomicOp::CompareExchange => return Some(self.compare_exchange(pointer, inputs[0], inputs[1])),
        };
        let result = Expression::AtomicResult { ty: self.ir_type(ty), comparison: false };
        let result = self.append(result);
        self.push(Statement::Atomic { pointer, fun, value: inputs[0].handle, result: Some(result) });
        Some(Value { handle: result, ty })
    }

    /// WGSL's exchange may fail though the values are equal, so it is tried until it succeeds or they differ.
    fn compare_exchange(&mut self, pointer: Handle<Expression>, compare: Value, value: Value) -> Value {
        let outcome = naga::PredeclaredType::AtomicCompareExchangeWeakResult(ir_scalar(value.numeric().kind()));
        let ty = self.module.generate_predeclared_type(outcome);
        let original = self.variable("original", value.ty);
        let body = self.nested(|this| {
            let result = this.append(Expression::AtomicResult { ty, comparison: true });
            let fun = AtomicFunction::Exchange { compare: Some(compare.handle) };
            this.push(Statement::Atomic { pointer, fun, value: value.handle, result: Some(result) });
            let old = this.emit(Expression::AccessIndex { base: result, index: 0 }, value.ty);
            this.write(original, old);
            let exchanged = this.emit(Expression::AccessIndex { base: result, index: 1 }, Type::BOOL);
            let differs = this.binary(BinaryOp::NotEqual, old, compare);
            let is_done = this.binary(BinaryOp::Or, exchanged, differs);
            this.when(is_done, |this| this.push(Statement::Break));
        });
        self.push(Statement::Loop { body, continuing: Block::new(), break_if: None });
        self.read(original, value.ty)
    }

    pub(super) fn barrier(&mut self, mut memory: Barrier) {
        let is_harmless = self.stage == Stage::Pixel && memory == Barrier::STORAGE;
        if is_harmless
            || !self.require_stage(Stage::Compute, "have a barrier", "other stages have no group to wait for")
        {
            return;
        }
        let has_live_texture =
            self.options.host.is_none() && !self.requirements.read.is_disjoint(&self.requirements.written);
        memory.set(Barrier::TEXTURE, memory.contains(Barrier::STORAGE) && has_live_texture);
        self.push(Statement::ControlBarrier(memory));
        self.current.barriers += 1;
        self.has_barriers = true;
    }
}
