//! 16-bit scalars. WebGPU's default features have none, so each is held in 32 bits.
//!
//! An integer is always extended by its sign or by zeros, so only an operation that can leave its range wraps it.
//! In a buffer, two scalars share a word.

use naga::{AtomicFunction, MathFunction};

use super::atomics::AtomicOp;
use super::buffers::WordPlace;
use super::places::Place;
use super::{Lowerer, Value};
use crate::constant::Number;
use crate::syntax::ast::{BinaryOp, UnaryOp};
use crate::types::layout::WORD;
use crate::types::{Kind, Scalar, Type};

impl Lowerer<'_> {
    /// Wraps the value into the range of its type, if that is a 16-bit integer.
    pub(super) fn wrapped(&mut self, value: Value) -> Value {
        match value.numeric().scalar {
            Scalar::Uint16 => self.with_number(BinaryOp::BitAnd, value, u16::MAX.into()),
            Scalar::Int16 => {
                let high = self.with_number(BinaryOp::ShiftLeft, value, 16.0);
                self.with_number(BinaryOp::ShiftRight, high, 16.0)
            }
            _ => value,
        }
    }

    /// Converts each component. Like any conversion to an integer, that of a float stops at the ends of the range.
    pub(super) fn cast_to(&mut self, value: Value, scalar: Scalar) -> Value {
        let from = value.numeric();
        let cast = self.cast(value, scalar.kind());
        let (low, high): (f64, f64) = match scalar {
            _ if from.scalar == scalar || from.scalar == Scalar::Bool => return cast.retyped(from.with(scalar)),
            Scalar::Int16 => (i16::MIN.into(), i16::MAX.into()),
            Scalar::Uint16 => (0.0, u16::MAX.into()),
            _ => return cast,
        };
        if from.kind() != Kind::Float {
            return self.wrapped(cast.retyped(from.with(scalar)));
        }
        if let Some(numbers) = self.numbers(cast) {
            let held: Vec<_> = numbers.iter().map(|&number| Number::Real(number).to(scalar)).collect();
            return self.constant(&held, from.with(scalar));
        }
        self.by_rows(&[cast], from.with(scalar), &|this, row| {
            let (low, high) = (this.filled(low, row[0].ty), this.filled(high, row[0].ty));
            this.clamp(row[0], low, high)
        })
    }

    pub(super) fn reverse_bits(&mut self, value: Value) -> Value {
        let reversed = self.map(MathFunction::ReverseBits, &[value]);
        if value.numeric().scalar.is_16_bit() {
            self.with_number(BinaryOp::ShiftRight, reversed, 16.0)
        } else {
            reversed
        }
    }

    /// Returns the word that holds a place which is counted in halves of words, and the place's first bit in it.
    pub(super) fn word_around(&mut self, place: WordPlace) -> (WordPlace, Value) {
        let word = WordPlace { unit: WORD, ty: Type::UINT, ..place };
        let Some(half) = self.computed_offset(place) else {
            return (WordPlace { offset: place.offset / 2, ..word }, self.uint(place.offset % 2 * 16));
        };
        let (computed, odd) =
            (self.with_number(BinaryOp::Divide, half, 2.0), self.with_number(BinaryOp::BitAnd, half, 1.0));
        (WordPlace { offset: 0, computed: Some(computed), ..word }, self.with_number(BinaryOp::Multiply, odd, 16.0))
    }

    pub(super) fn load_half_word(&mut self, place: WordPlace, scalar: Scalar) -> Value {
        let (word, shift) = self.word_around(place);
        let word = self.load_word(word);
        let bits = self.binary(BinaryOp::ShiftRight, word, shift);
        if scalar == Scalar::Float16 { self.bitcast16(bits, Kind::Float) } else { self.cast_to(bits, scalar) }
    }

    /// Another thread may be storing to the word's other half, so this half is cleared and set atomically.
    pub(super) fn store_half_word(&mut self, place: WordPlace, value: Value) {
        self.require_atomic_words(place.memory);
        let (word, shift) = self.word_around(place);
        let (ones, bits) = (self.uint(u16::MAX.into()), self.bitcast16(value, Kind::Uint).retyped(Type::UINT));
        let own = self.binary(BinaryOp::ShiftLeft, ones, shift);
        let (others, bits) = (self.unary(UnaryOp::BitNot, own), self.binary(BinaryOp::ShiftLeft, bits, shift));
        for (function, operand) in [(AtomicFunction::And, others), (AtomicFunction::InclusiveOr, bits)] {
            self.atomic_at(&Place::Words(word), AtomicOp::Function(function), &[operand]);
        }
    }
}
