//! How an instrumented shader writes its [record](passlab_model::trace::record).
//!
//! Every invocation runs the same code and computes the same values as in the plain shader. Only the stores are guarded,
//! so control flow stays uniform, and derivatives, barriers and groupshared memory work as they really do:
//!
//! ```text
//! let at = trace_used;
//! trace_used = min(at + 3, MAX_COUNTED_WORDS);
//! if trace_used <= trace_limit { /* Stores the tracepoint's number and two words. */ }
//! ```
//!
//! The limit is 0 in every invocation but the one that is traced.

use std::sync::Arc;

use naga::{
    AtomicFunction, Binding, BuiltIn, Expression, GlobalVariable, Handle, MathFunction, RelationalFunction, Statement,
    TypeInner,
};
use passlab_model::shader::Stage;
use passlab_model::source::Location;
use passlab_model::trace::record::{FIRST_EVENT_WORD, HEADER, HeaderWord, LENGTH_WORD, PROGRAM_WORD};
use passlab_model::trace::{self, DataType, Event, Tracepoint};

use super::places::{Index, Place};
use super::resources::storage;
use super::types::Members;
use super::{Lowerer, Value};
use crate::syntax::ast::BinaryOp;
use crate::tree::FunctionId;
use crate::types::{Kind, Scalar, Type};
use crate::{TRACE, Tracing};

/// The count of words stops here, so that it never wraps around.
const MAX_COUNTED_WORDS: u32 = 1 << 30;

#[derive(Clone, Copy)]
pub struct Tracer<'a> {
    pub options: &'a Tracing,
    pub entry: FunctionId,
    pub buffer: Handle<GlobalVariable>,
    /// The number of this invocation's slot, counted from 1.
    slot: Handle<GlobalVariable>,
    /// Where that slot starts.
    start: Handle<GlobalVariable>,
    limit: Handle<GlobalVariable>,
    used: Handle<GlobalVariable>,
    id: Handle<GlobalVariable>,
}

impl Lowerer<'_> {
    /// Declares the record, and claims a slot in it if this is the invocation to trace.
    pub(super) fn begin_trace(&mut self, entry: FunctionId) {
        let options = self.options;
        let Some(options) = options.trace.as_ref().filter(|_| self.stage != Stage::Vertex) else { return };
        let ty = self.record_type();
        let buffer = self.new_global(TRACE, storage(true), ty);
        let [slot, start, limit, used] =
            ["trace_slot", "trace_start", "trace_limit", "trace_used"].map(|name| self.new_private(name, Type::UINT));
        let id = self.new_private("trace_id", Type::vector(Scalar::Uint, 3));
        let tracer = Tracer { options, entry, buffer, slot, start, limit, used, id };
        self.tracer = Some(tracer);

        let own = self.invocation_id();
        self.set_global(id, own);
        let wanted = [HeaderWord::X, HeaderWord::Y, HeaderWord::Z].map(|word| self.header(tracer, word));
        let wanted = self.compose(own.ty, &wanted);
        let is_equal = self.binary(BinaryOp::Equal, own, wanted);
        let is_traced = self.reduce(RelationalFunction::All, is_equal);
        self.when(is_traced, |this| this.claim_slot(tracer));
    }

    fn record_type(&mut self) -> Handle<naga::Type> {
        let (word, counter) = (self.ir_type(Type::UINT), self.intern(None, TypeInner::Atomic(naga::Scalar::U32)));
        let (words, mut members) = (self.array_type(word, None), Members::default());
        for (index, name) in HEADER.iter().enumerate() {
            self.add_member(
                &mut members,
                name,
                if index == HeaderWord::Claimed as usize { counter } else { word },
                None,
            );
        }
        self.add_member(&mut members, "words", words, None);
        self.struct_type("TraceRecord", members)
    }

    fn invocation_id(&mut self) -> Value {
        let ty = Type::vector(Scalar::Uint, 3);
        if self.stage == Stage::Compute {
            return self.entry_argument("thread", Binding::BuiltIn(BuiltIn::GlobalInvocationId), ty);
        }
        let binding = Binding::BuiltIn(BuiltIn::Position { invariant: false });
        let position = self.entry_argument("position", binding, Type::vector(Scalar::Float, 4));
        let pixel = self.leading(position, 2);
        let parts = [self.cast(pixel, Kind::Uint), self.uint(0)];
        self.compose(ty, &parts)
    }

    fn claim_slot(&mut self, tracer: Tracer) {
        let (pointer, one) = (self.member(tracer, HeaderWord::Claimed as u32), self.uint(1));
        let ty = self.ir_type(Type::UINT);
        let result = self.append(Expression::AtomicResult { ty, comparison: false });
        self.push(Statement::Atomic { pointer, fun: AtomicFunction::Add, value: one.handle, result: Some(result) });
        let (index, slots) = (Value { handle: result, ty: Type::UINT }, self.header(tracer, HeaderWord::Slots));
        let slot = self.binary(BinaryOp::Add, index, one);
        self.set_global(tracer.slot, slot);
        let exists = self.binary(BinaryOp::Less, index, slots);
        self.when(exists, |this| {
            let size = this.header(tracer, HeaderWord::SlotWords);
            let start = this.binary(BinaryOp::Multiply, index, size);
            let (used, program) = (this.uint(FIRST_EVENT_WORD), this.uint(tracer.options.program));
            for (variable, value) in [(tracer.start, start), (tracer.limit, size), (tracer.used, used)] {
                this.set_global(variable, value);
            }
            this.record_word(tracer, start, PROGRAM_WORD, program);
        });
    }

    /// Answers the host's question of which thread stores to a texel. `store` is the number that it names the texture by.
    pub(super) fn note_writer(&mut self, store: u32, texel: Value) {
        let Some(tracer) = self.tracer else { return };
        let ty = Type::vector(Scalar::Uint, 3);
        let own = [self.cast(texel, Kind::Uint), self.uint(store)];
        let wanted = [HeaderWord::X, HeaderWord::Y, HeaderWord::Store].map(|word| self.header(tracer, word));
        let (own, wanted) = (self.compose(ty, &own), self.compose(ty, &wanted));
        let is_equal = self.binary(BinaryOp::Equal, own, wanted);
        let is_wanted = self.reduce(RelationalFunction::All, is_equal);
        self.when(is_wanted, |this| {
            let id = this.get_global(tracer.id, ty);
            let [x, y, z] = [0, 1, 2].map(|axis| this.component(id, axis));
            let x = this.with_number(BinaryOp::Add, x, 1.0);
            for (word, value) in [(HeaderWord::WriterX, x), (HeaderWord::WriterY, y), (HeaderWord::WriterZ, z)] {
                let pointer = this.member(tracer, word as u32);
                this.write(pointer, value);
            }
        });
    }

    /// Call this wherever the invocation ends.
    pub(super) fn end_trace(&mut self) {
        let Some(tracer) = self.tracer else { return };
        let limit = self.get_global(tracer.limit, Type::UINT);
        let has_slot = self.with_number(BinaryOp::Greater, limit, 0.0);
        self.when(has_slot, |this| {
            let (start, used) = (this.get_global(tracer.start, Type::UINT), this.get_global(tracer.used, Type::UINT));
            this.record_word(tracer, start, LENGTH_WORD, used);
        });
    }

    /// Returns a hosted shader's first target, or the number of its slot if the host asks for tags.
    pub(super) fn tagged(&mut self, target: Value) -> Value {
        let Some(tracer) = self.tracer.filter(|_| self.options.host.is_some()) else { return target };
        let (tags, slot) = (self.header(tracer, HeaderWord::Tags), self.get_global(tracer.slot, Type::UINT));
        let (tags, tag) = (self.cast(tags, Kind::Bool), self.convert(slot, target.ty));
        self.select(tags, tag, target)
    }

    /// Adds a tracepoint here, which records the components of `values`.
    pub(super) fn record(&mut self, location: Option<Location>, event: Event, values: &[Place]) {
        let Some(tracer) = self.tracer else { return };
        self.tracepoints.push(Tracepoint { location, event });
        let size = 1 + values.iter().map(|place| self.components(place.ty())).sum::<u32>();
        let at = self.get_global(tracer.used, Type::UINT);
        let ends = [self.with_number(BinaryOp::Add, at, size.into()), self.uint(MAX_COUNTED_WORDS)];
        let end = self.map(MathFunction::Min, &ends);
        self.set_global(tracer.used, end);
        let limit = self.get_global(tracer.limit, Type::UINT);
        let fits = self.binary(BinaryOp::LessEqual, end, limit);
        self.when(fits, |this| {
            let (start, number) = (this.get_global(tracer.start, Type::UINT), this.uint(this.tracepoints.len() as u32));
            let start = this.binary(BinaryOp::Add, start, at);
            this.record_word(tracer, start, 0, number);
            let mut offset = 1;
            values.iter().for_each(|place| this.record_place(tracer, start, &mut offset, place));
        });
    }

    fn record_place(&mut self, tracer: Tracer, start: Value, offset: &mut u32, place: &Place) {
        let ty = place.ty();
        match ty {
            _ if self.components(ty) == 0 => {}
            Type::Array(_) if self.is_large(ty) => {
                let types = &self.program.types;
                let (first, stride) = (*offset, self.components(types.part(ty, 0)));
                self.for_each_index(types.part_count(ty), &|this, index| {
                    let skipped = this.with_number(BinaryOp::Multiply, index, stride.into());
                    let start = this.binary(BinaryOp::Add, start, skipped);
                    let element = this.project(place.clone(), Index::Computed(index));
                    this.record_place(tracer, start, &mut { first }, &element);
                });
                *offset += self.components(ty);
            }
            Type::Array(_) | Type::Struct(_) => {
                for index in 0..self.program.types.part_count(ty) {
                    let part = self.project(place.clone(), Index::Known(index));
                    self.record_place(tracer, start, offset, &part);
                }
            }
            _ => {
                let value = self.load(place);
                for index in 0..value.numeric().count() {
                    let component = self.component(value, index);
                    let bits = self.bits_of(component);
                    self.record_word(tracer, start, *offset, bits);
                    *offset += 1;
                }
            }
        }
    }

    /// A cast of a literal would take a variable, so its bits are worked out here.
    fn bits_of(&mut self, scalar: Value) -> Value {
        match (self.numbers(scalar).as_deref(), scalar.numeric().kind()) {
            (Some(&[number]), Kind::Float) => self.uint((number as f32).to_bits()),
            (Some(&[number]), _) => self.uint(number as i64 as u32),
            (_, Kind::Bool) => self.cast(scalar, Kind::Uint),
            _ => self.bitcast(scalar, Kind::Uint),
        }
    }

    fn record_word(&mut self, tracer: Tracer, start: Value, offset: u32, word: Value) {
        let index = self.with_number(BinaryOp::Add, start, offset.into());
        let words = self.member(tracer, HEADER.len() as u32);
        let pointer = self.pointer_to(words, Index::Computed(index));
        self.write(pointer, word);
    }

    fn member(&mut self, tracer: Tracer, index: u32) -> Handle<Expression> {
        let buffer = self.global_pointer(tracer.buffer);
        self.pointer_to(buffer, Index::Known(index))
    }

    fn header(&mut self, tracer: Tracer, word: HeaderWord) -> Value {
        let pointer = self.member(tracer, word as u32);
        self.read(pointer, Type::UINT)
    }

    /// How many words a value of the type takes in the record.
    pub(super) fn components(&self, ty: Type) -> u32 {
        self.program.types.census(ty).numbers
    }

    /// Describes those words.
    pub(super) fn data_type(&self, ty: Type) -> Arc<DataType> {
        let types = &self.program.types;
        let shape = match (ty, ty.numeric()) {
            (_, Some(numeric)) => {
                let scalar = match numeric.kind() {
                    Kind::Bool => trace::Scalar::Bool,
                    Kind::Int => trace::Scalar::Int,
                    Kind::Uint => trace::Scalar::Uint,
                    Kind::Float => trace::Scalar::Float,
                };
                let (rows, columns) = numeric.extent();
                trace::Shape::Numeric { scalar, rows, columns }
            }
            (Type::Array(id), _) => {
                trace::Shape::Array { element: self.data_type(types.arrays[id].element), length: types.part_count(ty) }
            }
            (Type::Struct(id), _) => {
                let fields = types.structs[id].fields.iter().filter(|field| self.components(field.ty) > 0);
                trace::Shape::Struct(fields.map(|field| (field.name.clone(), self.data_type(field.ty))).collect())
            }
            _ => trace::Shape::Struct(Vec::new()),
        };
        Arc::new(DataType { name: types.name(ty), shape })
    }
}
