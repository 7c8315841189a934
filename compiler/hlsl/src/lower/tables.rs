//! Large constants.
//!
//! A WGSL constructor takes at most 2,047 elements, and lavapipe needs many seconds to compile an index into a few
//! hundred. So a host binds such tables as one buffer of words. A stand-alone shader has only the resources that it
//! declares, and looks each word up in a function that is a `switch`.

use naga::{Expression, GlobalVariable, Handle, Statement, SwitchCase, SwitchValue};

use super::atomics::Memory;
use super::buffers::WordPlace;
use super::builder::FunctionState;
use super::places::{Index, Place};
use super::resources::storage;
use super::{Lowerer, Value};
use crate::constant::{Constant, Number};
use crate::syntax::ast::BinaryOp;
use crate::tree::{ExprId, ExprKind, GlobalId, Storage};
use crate::types::layout::Packing;
use crate::types::{Kind, Scalar, Type};
use crate::{TABLES, limits};

/// The most cases in one `switch` of a lookup function.
const CASES: usize = 256;
/// The words that one of its cases gives.
const LANES: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableId(usize);

struct Table {
    numbers: Constant,
    ty: Type,
    words: Vec<u32>,
    /// Where it begins in the host's buffer, once it has been read at run time.
    start: Option<u32>,
    lookup: Option<Handle<naga::Function>>,
}

#[derive(Default)]
pub struct Tables {
    list: Vec<Table>,
    pub buffer: Option<Handle<GlobalVariable>>,
    /// What the buffer holds.
    pub words: Vec<u32>,
}

fn word(number: Number, ty: Type) -> u32 {
    match ty.numeric().map(|numeric| numeric.kind()) {
        Some(Kind::Float) => (number.real() as f32).to_bits(),
        _ => number.integer() as u32,
    }
}

impl Lowerer<'_> {
    pub(super) fn is_large(&self, ty: Type) -> bool {
        ty.numeric().is_none() && self.program.types.census(ty).numbers > limits::INLINE_SCALARS
    }

    /// Returns the table that is the expression's whole value, if there is one. It emits no code.
    pub(super) fn table(&mut self, id: ExprId) -> Option<TableId> {
        let expr = &self.program.exprs[id];
        match expr.kind {
            ExprKind::Constant(ref numbers) => self.constant_table(numbers, expr.ty),
            ExprKind::Global(global) => self.global_table(global),
            ExprKind::Local(local) if self.is_large(expr.ty) => match self.current.locals.get(&local)? {
                &Place::Words(WordPlace { memory: Memory::Table(table), .. }) => Some(table),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn global_table(&mut self, id: GlobalId) -> Option<TableId> {
        let global = &self.program.globals[id];
        match global.storage {
            Storage::Constant(ref numbers) => self.constant_table(numbers, global.ty),
            Storage::Static(Some(value)) if !global.is_written => {
                self.constant_table(self.program.constant(value)?, global.ty)
            }
            _ => None,
        }
    }

    /// WGSL has a short way to say zero, so zeros need no table.
    fn constant_table(&mut self, numbers: &Constant, ty: Type) -> Option<TableId> {
        if !self.is_large(ty) || numbers.iter().all(|number| number.real().to_bits() == 0) {
            return None;
        }
        let list = &mut self.tables.list;
        let known = list.iter().position(|table| table.ty == ty && Constant::ptr_eq(&table.numbers, numbers));
        Some(TableId(known.unwrap_or_else(|| {
            let mut leaves = Vec::new();
            self.program.types.leaves(ty, &mut leaves);
            let words = numbers.iter().zip(leaves).map(|(&number, leaf)| word(number, leaf)).collect();
            list.push(Table { numbers: numbers.clone(), ty, words, start: None, lookup: None });
            list.len() - 1
        })))
    }

    pub(super) fn table_place(&mut self, id: ExprId) -> Option<Place> {
        self.table(id).map(|table| self.whole_table(table))
    }

    pub(super) fn whole_table(&mut self, table: TableId) -> Place {
        // The place needs no pointer, because `table_word` finds the memory.
        let unused = self.uint(0).handle;
        Place::Words(WordPlace::new(Memory::Table(table), unused, Packing::Words, self.tables.list[table.0].ty))
    }

    pub(super) fn table_word(&mut self, TableId(id): TableId, place: WordPlace) -> Value {
        let Some(index) = self.computed_offset(place) else {
            return self.uint(self.tables.list[id].words.get(place.offset as usize).copied().unwrap_or(0));
        };
        if self.options.host.is_none() {
            let lookup = self.tables.list[id].lookup.unwrap_or_else(|| self.lookup_function(id));
            return self.call_ir(lookup, vec![index.handle], Type::UINT);
        }
        let Tables { list, words, .. } = &mut self.tables;
        let Table { start, words: own, .. } = &mut list[id];
        let start = *start.get_or_insert_with(|| {
            words.extend(&*own);
            (words.len() - own.len()) as u32
        });
        let buffer = self.tables.buffer.unwrap_or_else(|| {
            let word = self.ir_type(Type::UINT);
            let ty = self.array_type(word, None);
            self.new_global(TABLES, storage(false), ty)
        });
        self.tables.buffer = Some(buffer);
        let array = self.global_pointer(buffer);
        let pointer = self.word_pointer(WordPlace { array, offset: start, computed: Some(index), ..place });
        self.read(pointer, Type::UINT)
    }

    fn lookup_function(&mut self, id: usize) -> Handle<naga::Function> {
        let outer: FunctionState = std::mem::take(&mut self.current);
        let (index, ty) = (self.value_argument("index", Type::UINT), Type::vector(Scalar::Uint, LANES));
        let (found, words) = (self.variable("words", ty), self.tables.list[id].words.clone());
        self.find_words(&words, index, found);
        let lane = self.with_number(BinaryOp::Remainder, index, LANES.into());
        let pointer = self.pointer_to(found, Index::Computed(lane));
        let value = Some(self.read(pointer, Type::UINT).handle);
        self.push(Statement::Return { value });
        self.current.function.result = Some(naga::FunctionResult { ty: self.ir_type(Type::UINT), binding: None });
        let function = self.finish_function(outer, "table".to_owned()).function;
        *self.tables.list[id].lookup.insert(self.module.functions.append(function, naga::Span::UNDEFINED))
    }

    /// Stores the four words around `index` to `found`.
    fn find_words(&mut self, words: &[u32], index: Value, found: Handle<Expression>) {
        let lanes = usize::from(LANES);
        if words.len() <= lanes {
            let lane = |at: usize| Number::Integer(words.get(at).copied().unwrap_or(0).into());
            let vector = self.constant(&(0..lanes).map(lane).collect::<Vec<_>>(), Type::vector(Scalar::Uint, LANES));
            return self.write(found, vector);
        }
        let width = if words.len() > CASES * lanes { CASES * lanes } else { lanes };
        let selector = self.with_number(BinaryOp::Divide, index, width as f64).handle;
        let rest = self.with_number(BinaryOp::Remainder, index, width as f64);
        let case = |(at, words): (u32, &[u32])| SwitchCase {
            value: SwitchValue::U32(at),
            body: self.nested(|this| this.find_words(words, rest, found)),
            fall_through: false,
        };
        let mut cases: Vec<SwitchCase> = (0..).zip(words.chunks(width)).map(case).collect();
        cases.push(SwitchCase { value: SwitchValue::Default, body: naga::Block::new(), fall_through: false });
        self.push(Statement::Switch { selector, cases });
    }

    /// Copies a value. A large array in memory is copied by a loop, so that no constructor holds it.
    pub(super) fn copy(&mut self, target: &Place, source: &Place) {
        let ty = source.ty();
        if !matches!(ty, Type::Array(_)) || !self.is_large(ty) || matches!(source, Place::Value(_)) {
            let value = self.load(source);
            return self.store(target, value);
        }
        self.for_each_index(self.program.types.part_count(ty), &|this, index| {
            let [target, source] = [target, source].map(|whole| this.project(whole.clone(), Index::Computed(index)));
            this.copy(&target, &source);
        });
    }
}
