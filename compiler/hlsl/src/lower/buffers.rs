//! Constant, structured and byte buffers.
//!
//! WGSL lays memory out by other rules than HLSL. Where a WGSL type with some padding puts every value where HLSL
//! does, the buffer has that type, its *mirror*, and keeps its names. Any other is an array of words.

use std::rc::Rc;

use naga::{Expression, Handle};

use super::atomics::Memory;
use super::places::{Index, Place};
use super::resources::ResourceId;
use super::types::Members;
use super::{Lowerer, Value, wgsl_limits};
use crate::codes;
use crate::syntax::ast::BinaryOp;
use crate::types::layout::{Packing, WORD, lines};
use crate::types::{Class, Kind, Numeric, Object, Scalar, Struct, Type};

/// The largest gap, in bytes, that a mirror fills with padding. A type that needs more has no mirror.
const MAX_PADDING: u32 = 64;

pub struct Mirror {
    pub ty: Handle<naga::Type>,
    form: Form,
}

enum Form {
    /// The stored type is the value's own type.
    Same,
    /// The stored type is wider or transposed, or holds a `bool` as a `uint`.
    Leaf {
        stored: Numeric,
        transposed: bool,
    },
    Array(Rc<Mirror>),
    /// For each field: the index of its member, which padding may have moved, and its mirror.
    Struct(Vec<(u32, Rc<Mirror>)>),
}

impl Mirror {
    pub fn is_leaf(&self) -> bool {
        matches!(self.form, Form::Leaf { .. })
    }

    fn is_same(&self) -> bool {
        matches!(self.form, Form::Same)
    }
}

#[derive(Clone, Copy)]
pub struct WordPlace {
    pub memory: Memory,
    /// Points at an array of words, or of registers if that is the packing.
    pub array: Handle<Expression>,
    pub packing: Packing,
    /// The bytes that the offsets count: a word, or half of one in a buffer that holds 16-bit scalars.
    pub unit: u32,
    pub offset: u32,
    /// Added to `offset`.
    pub computed: Option<Value>,
    pub ty: Type,
    pub row_major: bool,
    /// The bytes from one of a vector's components to the next, if they are not adjacent.
    pub step: Option<u32>,
}

impl WordPlace {
    pub fn new(memory: Memory, array: Handle<Expression>, packing: Packing, ty: Type) -> Self {
        Self { memory, array, packing, unit: WORD, offset: 0, computed: None, ty, row_major: true, step: None }
    }

    /// The size of its scalars, if it is numeric.
    fn scalar_size(&self) -> u32 {
        self.ty.numeric().map_or(WORD, |numeric| self.packing.scalar_size(numeric.scalar))
    }
}

fn mirrored(pointer: Handle<Expression>, mirror: &Rc<Mirror>, ty: Type) -> Place {
    if mirror.is_same() { Place::Pointer(pointer, ty) } else { Place::Mirrored(pointer, mirror.clone(), ty) }
}

impl Lowerer<'_> {
    /// The mirror of what a buffer holds, or of one of its elements.
    pub(super) fn buffer_mirror(&mut self, buffer: ResourceId) -> Option<Rc<Mirror>> {
        let Object { class, element, row_major, .. } = self.resources[buffer].object;
        match class {
            _ if self.requirements.atomic.contains_key(&Memory::Buffer(buffer)) => None,
            Class::Constants => self.mirror(element, Packing::Registers, row_major),
            Class::Structured { .. } | Class::Stack { .. } => self.element_mirror(element, Packing::Tight, row_major),
            _ => None,
        }
    }

    fn mirror(&mut self, ty: Type, packing: Packing, row_major: bool) -> Option<Rc<Mirror>> {
        if let Some(known) = self.mirrors.get(&(ty, packing, row_major)) {
            return known.clone();
        }
        let mirror = match (ty, ty.numeric()) {
            (_, Some(numeric)) => self.leaf_mirror(numeric, packing, row_major, false),
            (Type::Struct(id), _) => self.struct_mirror(id, packing),
            (Type::Array(id), _) => {
                let array = self.program.types.arrays[id];
                self.element_mirror(array.element, packing, row_major).map(|element| {
                    let ty = self.array_type(element.ty, Some(array.length));
                    Rc::new(Mirror { ty, form: if element.is_same() { Form::Same } else { Form::Array(element) } })
                })
            }
            _ => None,
        };
        self.mirrors.insert((ty, packing, row_major), mirror.clone());
        mirror
    }

    fn element_mirror(&mut self, ty: Type, packing: Packing, row_major: bool) -> Option<Rc<Mirror>> {
        let mirror = match ty.numeric() {
            Some(numeric) => self.leaf_mirror(numeric, packing, row_major, true),
            None => self.mirror(ty, packing, row_major),
        }?;
        let stride = packing.stride(packing.size(&self.program.types, ty, row_major));
        (self.layouter[mirror.ty].to_stride() == stride).then_some(mirror)
    }

    fn leaf_mirror(
        &mut self,
        numeric: Numeric,
        packing: Packing,
        row_major: bool,
        is_element: bool,
    ) -> Option<Rc<Mirror>> {
        if numeric.scalar.is_16_bit() {
            return None;
        }
        let (count, length) = lines(numeric, row_major);
        let fills_register = packing == Packing::Registers && (is_element || count > 1);
        let stored_length = if fills_register && length < 3 { 4 } else { length };
        let scalar = if numeric.scalar == Scalar::Bool { Scalar::Uint } else { numeric.scalar };
        let stored = match count {
            1 => Numeric::vector(scalar, stored_length),
            _ if !numeric.is_native_matrix() || (packing == Packing::Tight && length == 3) => return None,
            _ => Numeric::matrix(scalar, count, stored_length),
        };
        let transposed = count > 1 && !row_major;
        let is_same = !transposed && stored_length == length && scalar == numeric.scalar;
        let form = if is_same { Form::Same } else { Form::Leaf { stored, transposed } };
        Some(Rc::new(Mirror { ty: self.ir_type(stored.into()), form }))
    }

    fn struct_mirror(&mut self, id: Handle<Struct>, packing: Packing) -> Option<Rc<Mirror>> {
        let types = &self.program.types;
        let (mut members, mut fields) = (Members::default(), Vec::new());
        for (field, (offset, _)) in types.structs[id].fields.iter().zip(packing.fields(types, id)) {
            let mirror = self.mirror(field.ty, packing, field.row_major)?;
            let alignment = self.layouter[mirror.ty].alignment;
            if alignment.round_up(members.end) != offset {
                self.pad(&mut members, Some(offset).filter(|&bytes| alignment.is_aligned(bytes))?)?;
            }
            self.add_member(&mut members, &field.name, mirror.ty, None);
            fields.push((members.list.len() as u32 - 1, mirror));
        }
        let end = packing.stride(members.end);
        self.pad(&mut members, Some(end).filter(|&end| end > 0)?)?;
        if members.list.len() > wgsl_limits::MEMBERS {
            return None;
        }
        let is_same = members.list.len() == fields.len() && fields.iter().all(|(_, mirror)| mirror.is_same());
        let ty = self.struct_type(&types.structs[id].name, members);
        Some(Rc::new(Mirror { ty, form: if is_same { Form::Same } else { Form::Struct(fields) } }))
    }

    fn pad(&mut self, members: &mut Members, to: u32) -> Option<()> {
        let word = self.ir_type(Type::UINT);
        let gap = to.checked_sub(members.end).filter(|&gap| gap <= MAX_PADDING)?;
        (0..gap / 4).for_each(|_| self.add_member(members, "padding", word, None));
        Some(())
    }

    pub(super) fn project_mirrored(
        &mut self,
        pointer: Handle<Expression>,
        mirror: &Mirror,
        index: Index,
        ty: Type,
    ) -> Place {
        let (index, inner) = match (&mirror.form, index) {
            (Form::Struct(fields), Index::Known(field)) => {
                (Index::Known(fields[field as usize].0), &fields[field as usize].1)
            }
            (Form::Array(element), _) => (index, element),
            _ => return Place::Pointer(self.pointer_to(pointer, index), ty),
        };
        mirrored(self.pointer_to(pointer, index), inner, ty)
    }

    pub(super) fn load_leaf(&mut self, pointer: Handle<Expression>, mirror: &Mirror, ty: Type) -> Value {
        let Form::Leaf { stored, transposed } = mirror.form else { return self.read(pointer, ty) };
        let value = self.read(pointer, stored.into());
        let value = if transposed { self.transpose(value) } else { value };
        self.convert(value, ty)
    }

    /// The value never needs widening, because only constant buffers have wider leaves and those are read-only.
    pub(super) fn store_leaf(&mut self, pointer: Handle<Expression>, mirror: &Mirror, value: Value) {
        let Form::Leaf { stored, transposed } = mirror.form else { return self.write(pointer, value) };
        let value = if transposed { self.transpose(value) } else { self.cast(value, stored.kind()) };
        self.write(pointer, value);
    }

    pub(super) fn project_words(&mut self, words: WordPlace, index: Index, ty: Type) -> WordPlace {
        let (types, packing) = (&self.program.types, words.packing);
        let (stride, step) = match (words.ty, index) {
            (Type::Struct(id), Index::Known(field)) => {
                let offsets = || packing.fields(types, id).map(|(offset, _)| offset).collect();
                let offset = self.offsets.entry((words.ty, packing, false)).or_insert_with(offsets)[field as usize];
                let row_major = packing == Packing::Words || types.structs[id].fields[field as usize].row_major;
                return WordPlace { offset: words.offset.wrapping_add(offset / words.unit), ty, row_major, ..words };
            }
            (Type::Numeric(numeric), _) if numeric.is_matrix() => {
                let line = packing.stride(u32::from(lines(numeric, words.row_major).1) * words.scalar_size());
                if words.row_major { (line, None) } else { (words.scalar_size(), Some(line)) }
            }
            (Type::Numeric(_), _) => (words.step.unwrap_or(words.scalar_size()), None),
            _ => {
                let offsets = || vec![0, packing.stride(packing.size(types, ty, words.row_major))];
                (self.offsets.entry((words.ty, packing, words.row_major)).or_insert_with(offsets)[1], None)
            }
        };
        self.advance(WordPlace { ty, step, ..words }, index, stride / words.unit)
    }

    fn advance(&mut self, words: WordPlace, index: Index, stride: u32) -> WordPlace {
        match index {
            Index::Known(index) => WordPlace { offset: words.offset.wrapping_add(index.wrapping_mul(stride)), ..words },
            Index::Computed(index) => {
                let index = self.cast(index, Kind::Uint);
                let distance =
                    if stride == 1 { index } else { self.with_number(BinaryOp::Multiply, index, stride.into()) };
                let computed = words.computed.map_or(distance, |so_far| self.binary(BinaryOp::Add, so_far, distance));
                WordPlace { computed: Some(computed), ..words }
            }
        }
    }

    /// The place's whole offset, unless that is a constant.
    pub(super) fn computed_offset(&mut self, words: WordPlace) -> Option<Value> {
        words.computed.map(|computed| match words.offset {
            0 => computed,
            offset => self.with_number(BinaryOp::Add, computed, offset.into()),
        })
    }

    pub(super) fn word_pointer(&mut self, words: WordPlace) -> Handle<Expression> {
        let words = if words.unit == WORD { words } else { self.word_around(words).0 };
        let (register, lane) = match (self.computed_offset(words), words.packing) {
            (None, Packing::Tight | Packing::Words) => return self.pointer_to(words.array, Index::Known(words.offset)),
            (Some(word), Packing::Tight | Packing::Words) => {
                return self.pointer_to(words.array, Index::Computed(word));
            }
            (None, Packing::Registers) => (Index::Known(words.offset / 4), Index::Known(words.offset % 4)),
            (Some(word), Packing::Registers) => (
                Index::Computed(self.with_number(BinaryOp::Divide, word, 4.0)),
                Index::Computed(self.with_number(BinaryOp::Remainder, word, 4.0)),
            ),
        };
        let register = self.pointer_to(words.array, register);
        self.pointer_to(register, lane)
    }

    pub(super) fn load_word(&mut self, words: WordPlace) -> Value {
        let Some(numeric) = words.ty.numeric() else { return self.zero(words.ty) };
        let word = match words.memory {
            Memory::Table(table) => self.table_word(table, words),
            _ if words.scalar_size() < WORD => return self.load_half_word(words, numeric.scalar).retyped(words.ty),
            Memory::Shared(_) | Memory::Buffer(_) => {
                let pointer = self.word_pointer(words);
                self.read(pointer, Type::scalar(self.word_kind(words.memory).into()))
            }
        };
        let value =
            if numeric.kind() == Kind::Bool { self.cast(word, Kind::Bool) } else { self.bitcast(word, numeric.kind()) };
        value.retyped(words.ty)
    }

    pub(super) fn store_word(&mut self, words: WordPlace, value: Value) {
        let Some(numeric) = words.ty.numeric() else { return };
        if words.scalar_size() < WORD {
            return self.store_half_word(words, value);
        }
        let kind = self.word_kind(words.memory);
        let word = if numeric.kind() == Kind::Bool { self.cast(value, kind) } else { self.bitcast(value, kind) };
        let pointer = self.word_pointer(words);
        self.write(pointer, word);
    }

    pub(super) fn check_layout(&mut self, ty: Type, packing: Packing) {
        if let Some(problem) = self.program.types.layout_problem(ty, packing) {
            self.report(self.map.diagnostic(codes::UNSUPPORTED, self.span, problem));
        }
    }

    /// The size of the type's narrowest scalar.
    fn unit(&self, ty: Type) -> u32 {
        if self.program.types.census(ty).halves > 0 { WORD / 2 } else { WORD }
    }

    /// The `ty` at the start of a buffer that has no mirror.
    fn buffer_words(&mut self, buffer: ResourceId, packing: Packing, ty: Type) -> WordPlace {
        let words = WordPlace::new(Memory::Buffer(buffer), self.resource_pointer(buffer), packing, ty);
        WordPlace { unit: self.unit(ty), row_major: self.resources[buffer].object.row_major, ..words }
    }

    /// What a constant buffer holds.
    pub(super) fn contents(&mut self, buffer: ResourceId) -> Place {
        let (ty, pointer) = (self.resources[buffer].object.element, self.resource_pointer(buffer));
        match self.buffer_mirror(buffer) {
            Some(mirror) => mirrored(pointer, &mirror, ty),
            None => Place::Words(self.buffer_words(buffer, Packing::Registers, ty)),
        }
    }

    /// Returns the length in elements, or in words for a byte buffer.
    pub(super) fn buffer_length(&mut self, buffer: ResourceId) -> Value {
        let (element, pointer) = (self.resources[buffer].object.element, self.resource_pointer(buffer));
        let length = self.emit(Expression::ArrayLength(pointer), Type::UINT);
        if self.buffer_mirror(buffer).is_some() {
            return length;
        }
        let (unit, size) = (self.unit(element), Packing::Tight.size(&self.program.types, element, false));
        let units = if unit == WORD { length } else { self.with_number(BinaryOp::Multiply, length, 2.0) };
        if size > unit { self.with_number(BinaryOp::Divide, units, (size / unit).into()) } else { units }
    }

    /// An element of a structured buffer, or the `ty` at a byte address.
    pub(super) fn buffer_element(&mut self, buffer: ResourceId, index: Value, ty: Type) -> Place {
        let (object, words) = (self.resources[buffer].object, self.buffer_words(buffer, Packing::Tight, ty));
        let (mut index, pointer) = (self.cast(index, Kind::Uint), words.array);
        let size = Packing::Tight.size(&self.program.types, ty, false) / words.unit;
        let place = if let Class::Bytes { .. } = object.class {
            self.check_layout(ty, Packing::Tight);
            let first = self.with_number(BinaryOp::Divide, index, words.unit.into());
            // The word that holds the last byte must be inside.
            index = if size > 1 { self.with_number(BinaryOp::Add, first, (size - 1).into()) } else { first };
            if words.unit < WORD {
                index = self.with_number(BinaryOp::Divide, index, 2.0);
            }
            Place::Words(self.advance(words, self.buffer_index(first), 1))
        } else if let Some(mirror) = self.buffer_mirror(buffer) {
            mirrored(self.pointer_to(pointer, self.buffer_index(index)), &mirror, ty)
        } else {
            Place::Words(self.advance(words, self.buffer_index(index), size))
        };
        // A host's read-only buffers need no bounds check, because only the host's own code indexes them.
        if self.options.host.is_some() && !object.class.is_writable() {
            return place;
        }
        let length = self.buffer_length(buffer);
        Place::Guarded { base: Box::new(place), inside: self.binary(BinaryOp::Less, index, length) }
    }

    /// WGSL reads a constant index as a signed number, so a large one is left for run time.
    fn buffer_index(&self, index: Value) -> Index {
        match self.numbers(index).as_deref() {
            Some(&[known]) if known < 4096.0 => Index::Known(known as u32),
            _ => Index::Computed(index),
        }
    }
}
