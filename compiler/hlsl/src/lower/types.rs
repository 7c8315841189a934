//! HLSL's types as naga's.
//!
//! A matrix's rows become WGSL's columns, so that indexing agrees and only products swap their operands. One that
//! WGSL lacks is an array of rows, or a vector if it has a single row or column. An object is a placeholder: which
//! resource it stands for is known at compile time.

use std::num::NonZeroU32;

use naga::{Handle, StructMember, TypeInner, VectorSize};

use super::Lowerer;
use crate::types::{Kind, Numeric, Type};

pub fn ir_scalar(kind: Kind) -> naga::Scalar {
    match kind {
        Kind::Bool => naga::Scalar::BOOL,
        Kind::Int => naga::Scalar::I32,
        Kind::Uint => naga::Scalar::U32,
        Kind::Float => naga::Scalar::F32,
    }
}

pub fn vector_size(count: u8) -> VectorSize {
    match count {
        ..=2 => VectorSize::Bi,
        3 => VectorSize::Tri,
        _ => VectorSize::Quad,
    }
}

/// A struct's members at the offsets that WGSL gives them.
#[derive(Default)]
pub struct Members {
    pub list: Vec<StructMember>,
    pub end: u32,
    alignment: u32,
}

impl Lowerer<'_> {
    pub(super) fn intern(&mut self, name: Option<String>, inner: TypeInner) -> Handle<naga::Type> {
        let handle = self.module.types.insert(naga::Type { name, inner }, naga::Span::UNDEFINED);
        self.layouter.update(self.module.to_ctx()).expect("the checker bounds the size of every type");
        handle
    }

    pub(super) fn ir_type(&mut self, ty: Type) -> Handle<naga::Type> {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let types = &self.program.types;
        let handle = match (ty, ty.numeric()) {
            (_, Some(numeric)) => self.numeric_type(numeric),
            (Type::Array(id), _) => {
                let element = self.ir_type(types.arrays[id].element);
                self.array_type(element, Some(types.arrays[id].length))
            }
            (Type::Struct(id), _) => {
                let mut members = Members::default();
                let placeholder = types.structs[id].fields.is_empty().then_some(("empty", Type::UINT));
                for (name, ty) in types.structs[id].fields.iter().map(|it| (&it.name[..], it.ty)).chain(placeholder) {
                    let ty = self.ir_type(ty);
                    self.add_member(&mut members, name, ty, None);
                }
                self.struct_type(&types.structs[id].name, members)
            }
            _ => self.ir_type(Type::UINT),
        };
        self.types.insert(ty, handle);
        handle
    }

    fn numeric_type(&mut self, numeric: Numeric) -> Handle<naga::Type> {
        let (scalar, (rows, columns)) = (ir_scalar(numeric.kind()), numeric.extent());
        let inner = match numeric.count() {
            1 => TypeInner::Scalar(scalar),
            count if !numeric.is_grid() => TypeInner::Vector { size: vector_size(count), scalar },
            _ if numeric.is_native_matrix() => {
                TypeInner::Matrix { columns: vector_size(rows), rows: vector_size(columns), scalar }
            }
            _ => {
                let row = self.ir_type(Type::vector(numeric.scalar, columns));
                return self.array_type(row, Some(rows.into()));
            }
        };
        self.intern(None, inner)
    }

    /// Without a length, it is as long as its buffer.
    pub(super) fn array_type(&mut self, base: Handle<naga::Type>, length: Option<u32>) -> Handle<naga::Type> {
        let size = length.and_then(NonZeroU32::new).map_or(naga::ArraySize::Dynamic, naga::ArraySize::Constant);
        self.intern(None, TypeInner::Array { base, size, stride: self.layouter[base].to_stride() })
    }

    pub(super) fn add_member(
        &self,
        members: &mut Members,
        name: &str,
        ty: Handle<naga::Type>,
        binding: Option<naga::Binding>,
    ) {
        let layout = self.layouter[ty];
        let offset = layout.alignment.round_up(members.end);
        members.list.push(StructMember { name: Some(name.to_owned()), ty, binding, offset });
        members.end = offset + layout.size;
        members.alignment = members.alignment.max(layout.alignment.round_up(1));
    }

    pub(super) fn struct_type(&mut self, name: &str, members: Members) -> Handle<naga::Type> {
        let span = members.end.next_multiple_of(members.alignment.max(1));
        self.intern(Some(name.replace(' ', "")), TypeInner::Struct { members: members.list, span })
    }
}
