//! Where HLSL puts things in memory. Everything here counts bytes.

use naga::Handle;

use super::{Numeric, Scalar, Struct, Type, Types};

pub const WORD: u32 = 4;
pub const REGISTER: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// The packing of a constant buffer: registers of four words, which no vector straddles.
    Registers,
    /// The packing of a structured buffer, whose only gaps keep 32-bit scalars aligned.
    Tight,
    /// A word for each scalar, with matrices stored by rows. It is for memory whose layout no one else sees.
    Words,
}

impl Packing {
    pub fn scalar_size(self, scalar: Scalar) -> u32 {
        if self != Self::Words && scalar.is_16_bit() { WORD / 2 } else { WORD }
    }

    /// The distance between things of this size in an array, or between the lines of a matrix.
    pub fn stride(self, size: u32) -> u32 {
        if self == Self::Registers { size.next_multiple_of(REGISTER) } else { size }
    }

    fn run(self, size: u32, count: u32) -> u32 {
        self.stride(size) * (count - 1) + size
    }

    /// The size of the type's widest scalar.
    fn alignment(self, types: &Types, ty: Type) -> u32 {
        let census = types.census(ty);
        if self != Self::Words && census.halves == census.numbers { WORD / 2 } else { WORD }
    }

    /// Returns the size of a value, without the rest of its last register.
    pub fn size(self, types: &Types, ty: Type, row_major: bool) -> u32 {
        let census = types.census(ty);
        match (ty, ty.numeric()) {
            _ if self == Self::Words || (self == Self::Tight && census.halves == 0) => census.numbers * WORD,
            (_, Some(numeric)) => {
                let (lines, length) = lines(numeric, row_major);
                self.run(u32::from(length) * self.scalar_size(numeric.scalar), lines.into())
            }
            (Type::Array(id), _) => {
                self.run(self.size(types, types.arrays[id].element, row_major), types.arrays[id].length)
            }
            (Type::Struct(id), _) => {
                let end = self.fields(types, id).map(|(offset, size)| offset + size).max().unwrap_or(0);
                if self == Self::Tight { end.next_multiple_of(self.alignment(types, ty)) } else { end }
            }
            _ => WORD,
        }
    }

    /// The offset and the size of each field.
    pub fn fields(self, types: &Types, id: Handle<Struct>) -> impl Iterator<Item = (u32, u32)> {
        let mut end: u32 = 0;
        types.structs[id].fields.iter().map(move |field| {
            let size = self.size(types, field.ty, field.row_major);
            let next = end.next_multiple_of(self.alignment(types, field.ty));
            let needs_register =
                matches!(field.ty, Type::Array(_) | Type::Struct(_)) || next % REGISTER + size > REGISTER;
            let offset = field.offset.unwrap_or(if needs_register { self.stride(next) } else { next });
            end = end.max(offset + size);
            (offset, size)
        })
    }
}

/// How many rows or columns a value is stored as, and the length of each.
pub fn lines(numeric: Numeric, row_major: bool) -> (u8, u8) {
    let (rows, columns) = numeric.extent();
    if numeric.is_matrix() && !row_major { (columns, rows) } else { (rows, columns) }
}

impl Types {
    /// Says why the type cannot have the layout that DXC gives it, if it cannot.
    pub fn layout_problem(&self, ty: Type, packing: Packing) -> Option<String> {
        match ty {
            // DXC gives the last line of such a matrix the room of 32-bit scalars, which no rule of packing explains.
            Type::Numeric(numeric)
                if packing == Packing::Registers && numeric.is_matrix() && numeric.scalar.is_16_bit() =>
            {
                Some(format!(
                    "the layout of a `{numeric}` in a constant buffer is not supported: use an array of vectors"
                ))
            }
            Type::Array(id) => self.layout_problem(self.arrays[id].element, packing),
            Type::Struct(id) => self.structs[id].fields.iter().find_map(|field| {
                let Some(bits) = field.bits.iter().find(|bits| self.census(bits.ty).halves > 0) else {
                    return self.layout_problem(field.ty, packing);
                };
                let (name, narrow) = (self.name(ty), self.name(bits.ty));
                Some(format!(
                    "the layout of `{name}` is not supported: its `{narrow}` bit fields fill 32-bit words here"
                ))
            }),
            _ => None,
        }
    }
}
