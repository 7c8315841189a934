//! Reading and writing a bit field in its word.

use naga::MathFunction;

use super::{Lowerer, Value};
use crate::syntax::ast::BinaryOp;
use crate::types::{Bits, Kind};

impl Lowerer<'_> {
    pub(super) fn extract_bits(&mut self, word: Value, bits: Bits) -> Value {
        let word = self.cast(word, if bits.is_signed() { Kind::Int } else { Kind::Uint });
        let arguments = [word, self.uint(bits.offset.into()), self.uint(bits.width.into())];
        let field = self.map(MathFunction::ExtractBits, &arguments);
        self.convert(field, bits.ty)
    }

    pub(super) fn insert_bits(&mut self, word: Value, bits: Bits, field: Value) -> Value {
        let field = self.cast(field, Kind::Uint);
        let shifted = self.with_number(BinaryOp::ShiftLeft, field, bits.offset.into());
        let own = self.with_number(BinaryOp::BitAnd, shifted, bits.mask().into());
        let others = self.with_number(BinaryOp::BitAnd, word, (!bits.mask()).into());
        self.binary(BinaryOp::BitOr, others, own)
    }
}
