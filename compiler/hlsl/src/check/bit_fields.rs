//! Bit fields. Neighbours share a hidden `uint` field, so buffers, casts and `sizeof` see the packed words.

use naga::Handle;

use super::Checker;
use super::scopes::Entity;
use crate::constant::Number;
use crate::syntax::ast::{self, BinaryOp};
use crate::syntax::{Symbol, TokenSpan};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Bits, Field, Kind, Shape, Struct, Type, Types};

const WORD: u8 = 32;

/// Appends, for each scalar that `ty` is stored as, the bit fields in it. `None` is an ordinary scalar.
fn words(types: &Types, ty: Type, list: &mut Vec<Option<Vec<Bits>>>) {
    match ty {
        Type::Struct(id) => {
            for field in &types.structs[id].fields {
                if field.is_packed() { list.push(Some(field.bits.clone())) } else { words(types, field.ty, list) }
            }
        }
        Type::Array(_) => (0..types.part_count(ty)).for_each(|_| words(types, types.part(ty, 0), list)),
        _ => list.extend((0..types.census(ty).leaves()).map(|_| None)),
    }
}

impl Checker<'_> {
    pub(super) fn bit_field(&mut self, id: Handle<Struct>, ty: Type, declarator: &ast::Declarator, width: ast::ExprId) {
        let name = declarator.name;
        let Some(width) = self.bit_width(ty, declarator, width) else { return self.declare(name, Entity::Error) };
        if width > self.program.types.structs[id].free_bits {
            self.add_field(id, Field::implicit(Field::PACKED, Type::UINT, name.span));
            self.program.types.structs[id].free_bits = WORD;
            self.has_bit_fields = true;
        }
        let record = &mut self.program.types.structs[id];
        let bits = Bits { ty, offset: WORD - record.free_bits, width };
        record.free_bits = if width == 0 { 0 } else { record.free_bits - width };
        if name.symbol != Symbol::EMPTY {
            let index = record.fields.len() - 1;
            record.fields[index].bits.push(bits);
            self.declare(name, Entity::Field(id, index as u32, Some(bits)));
        }
    }

    fn bit_width(&mut self, ty: Type, declarator: &ast::Declarator, width: ast::ExprId) -> Option<u8> {
        let is_integer = ty.numeric().is_some_and(|it| it.shape == Shape::Scalar && it.kind() != Kind::Float);
        if !is_integer || !declarator.dimensions.is_empty() {
            if ty != Type::Error {
                self.error(declarator.name.span, "a bit field is one integer, `bool` or enum");
            }
            return None;
        }
        // Only an unnamed bit field can have width 0, and it ends the current word.
        let least = u8::from(declarator.name.symbol != Symbol::EMPTY);
        let given = self.constant_integer(width, "a bit field's width")?;
        let bits = u8::try_from(given).ok().filter(|bits| (least..=WORD).contains(bits));
        if bits.is_none() {
            self.error(self.ast[width].span, format!("a bit field has 1 to {WORD} bits, and this has {given}"));
        }
        bits
    }

    /// Joins the values that a list of `element`s has for the bit fields of each word.
    pub(super) fn pack_list(&mut self, element: Type, operands: Vec<ExprId>, span: TokenSpan) -> Vec<ExprId> {
        let mut layout = Vec::new();
        if self.has_bit_fields {
            words(&self.program.types, element, &mut layout);
            self.work += layout.len();
        }
        if layout.iter().all(Option::is_none) {
            return operands;
        }
        // A word of nameless fields takes no value from the list.
        let is_padding = |word: &Option<Vec<Bits>>| word.as_ref().is_some_and(Vec::is_empty);
        let takes_values = !layout.iter().all(is_padding);
        let (mut rest, mut packed, mut at) = (&operands[..], Vec::new(), 0);
        while let [next, after @ ..] = rest {
            let mut own = Vec::new();
            words(&self.program.types, self.ty(*next), &mut own);
            self.work += own.len();
            if self.is_too_large(span) {
                return vec![self.failed(span)];
            }
            let fields = layout[at % layout.len()].as_deref().filter(|_| takes_values);
            if (at..).zip(&own).all(|(at, own)| layout[at % layout.len()] == *own) {
                packed.push(*next);
                (rest, at) = (after, at + own.len());
            } else if let Some((fields, values)) = fields.and_then(|it| Some((it, rest.split_off(..it.len())?))) {
                packed.push(self.packed_word(fields, values, span));
                at += 1;
            } else {
                return vec![self.fail(span, "this list needs one number for each bit field")];
            }
        }
        let unfilled = &layout[layout.len() - (at.next_multiple_of(layout.len()) - at)..];
        packed.extend(unfilled.iter().take_while(|word| is_padding(word)).map(|_| self.packed_word(&[], &[], span)));
        packed
    }

    fn packed_word(&mut self, fields: &[Bits], values: &[ExprId], span: TokenSpan) -> ExprId {
        let mut word = self.literal(Number::Integer(0), Type::UINT, span);
        for (bits, &value) in fields.iter().zip(values) {
            if self.program.types.census(self.ty(value)).leaves() != 1 {
                return self.fail(self.span(value), "a bit field takes one number");
            }
            let value = self.coerce(value, bits.ty);
            let mut field = self.convert(value, Type::UINT);
            if self.ty(field) == Type::Error {
                return field;
            }
            for (op, number) in [(BinaryOp::ShiftLeft, bits.offset.into()), (BinaryOp::BitAnd, bits.mask())] {
                let right = self.literal(Number::Integer(i64::from(number)), Type::UINT, span);
                field = self.add(ExprKind::Binary { op, left: field, right }, Type::UINT, span);
            }
            word = self.add(ExprKind::Binary { op: BinaryOp::BitOr, left: word, right: field }, Type::UINT, span);
        }
        word
    }
}
