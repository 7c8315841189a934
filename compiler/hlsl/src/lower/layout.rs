//! Where HLSL puts things in memory. Everything here counts 32-bit words.

use naga::Handle;

use crate::types::{Numeric, Struct, Type, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    /// The packing of a constant buffer: registers of four words, which no vector straddles.
    Registers,
    /// The packing of a structured buffer, which has no gaps.
    Tight,
}

impl Packing {
    /// The distance between things of this size in an array, or between the lines of a matrix.
    pub fn stride(self, size: u32) -> u32 {
        if self == Self::Registers { size.next_multiple_of(4) } else { size }
    }

    fn run(self, size: u32, count: u32) -> u32 {
        self.stride(size) * (count - 1) + size
    }

    /// Returns the size of a value, without any gap after it.
    pub fn size(self, types: &Types, ty: Type, row_major: bool) -> u32 {
        match ty {
            _ if self == Self::Tight => types.census(ty).numbers,
            Type::Numeric(numeric) => {
                let (lines, length) = lines(numeric, row_major);
                self.run(length.into(), lines.into())
            }
            Type::Array(id) => self.run(self.size(types, types.arrays[id].element, row_major), types.arrays[id].length),
            Type::Struct(id) => self.fields(types, id).map(|(offset, size)| offset + size).max().unwrap_or(0),
            _ => 1,
        }
    }

    /// The offset and the size of each field.
    pub fn fields(self, types: &Types, id: Handle<Struct>) -> impl Iterator<Item = (u32, u32)> {
        let mut end = 0;
        types.structs[id].fields.iter().map(move |field| {
            let size = self.size(types, field.ty, field.row_major);
            let needs_register = matches!(field.ty, Type::Array(_) | Type::Struct(_)) || end % 4 + size > 4;
            let offset = field.offset.map_or(if needs_register { self.stride(end) } else { end }, |bytes| bytes / 4);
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
