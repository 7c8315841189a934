//! HLSL's types.

pub mod layout;
mod numeric;
mod object;

use naga::{Arena, Handle, UniqueArena};

pub use numeric::{Kind, Numeric, Scalar, Shape};
pub use object::{Access, Class, Object, Texture};

use crate::syntax::TokenSpan;
use crate::syntax::ast::Modifiers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of something already reported. It fits everywhere.
    Error,
    Void,
    Numeric(Numeric),
    /// With its underlying type.
    Enum(Handle<Enum>, Scalar),
    Array(Handle<Array>),
    Struct(Handle<Struct>),
    Object(Handle<Object>),
}

impl Type {
    pub const BOOL: Self = Self::scalar(Scalar::Bool);
    pub const INT: Self = Self::scalar(Scalar::Int);
    pub const UINT: Self = Self::scalar(Scalar::Uint);
    pub const FLOAT: Self = Self::scalar(Scalar::Float);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::Numeric(Numeric { scalar, shape: Shape::Scalar })
    }

    /// A scalar if `size` is 1.
    pub fn vector(scalar: Scalar, size: u8) -> Self {
        Numeric::vector(scalar, size).into()
    }

    /// What it is in arithmetic.
    pub fn numeric(self) -> Option<Numeric> {
        match self {
            Self::Numeric(numeric) => Some(numeric),
            Self::Enum(_, scalar) => Some(Numeric::vector(scalar, 1)),
            _ => None,
        }
    }
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Self {
        Self::Numeric(numeric)
    }
}

#[derive(Debug)]
pub struct Enum {
    pub name: String,
    pub scoped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Type,
    pub length: u32,
}

#[derive(Debug, Default)]
pub struct Struct {
    pub name: String,
    /// It is also the first field.
    pub base: Option<Handle<Struct>>,
    pub fields: Vec<Field>,
    /// What bit fields have left of the last field.
    pub free_bits: u8,
    pub census: Census,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub span: TokenSpan,
    pub ty: Type,
    pub modifiers: Modifiers,
    pub semantic: Option<Semantic>,
    pub row_major: bool,
    /// From `packoffset`, in bytes.
    pub offset: Option<u32>,
    /// The named bit fields, if it is a word that holds some.
    pub bits: Vec<Bits>,
}

impl Field {
    /// The name of a word of bit fields. No text can spell it.
    pub const PACKED: &str = "bit fields";

    pub fn is_packed(&self) -> bool {
        self.name == Self::PACKED
    }

    /// One that the text does not name.
    pub fn implicit(name: &str, ty: Type, span: TokenSpan) -> Self {
        let (name, modifiers) = (name.to_owned(), Modifiers::default());
        Self { name, span, ty, modifiers, semantic: None, row_major: false, offset: None, bits: Vec::new() }
    }
}

/// Where a bit field lies in its word, counted from the lowest bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub ty: Type,
    pub offset: u8,
    pub width: u8,
}

impl Bits {
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.width) << self.offset
    }

    pub fn is_signed(self) -> bool {
        self.ty.numeric().is_some_and(|numeric| numeric.kind() == Kind::Int)
    }
}

#[derive(Clone, Debug)]
pub struct Semantic {
    /// In upper case, without its number.
    pub name: String,
    pub index: u32,
    pub span: TokenSpan,
}

/// What a type holds, all the way down.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    pub numbers: u32,
    /// How many of the numbers have 16 bits.
    pub halves: u32,
    pub objects: u32,
    /// Elements and fields at every level: the work of a walk over a value.
    pub parts: u32,
    pub depth: u32,
}

impl Census {
    pub fn leaves(self) -> u32 {
        self.numbers.saturating_add(self.objects)
    }

    /// Counts in `times` more parts like `part`.
    pub fn with(self, part: Self, times: u32) -> Self {
        let add = |sum: u32, count: u32| sum.saturating_add(count.saturating_mul(times));
        Self {
            numbers: add(self.numbers, part.numbers),
            halves: add(self.halves, part.halves),
            objects: add(self.objects, part.objects),
            parts: add(self.parts, part.parts.saturating_add(1)),
            depth: self.depth.max(part.depth + 1),
        }
    }
}

#[derive(Debug, Default)]
pub struct Types {
    pub arrays: UniqueArena<Array>,
    pub objects: UniqueArena<Object>,
    pub structs: Arena<Struct>,
    pub enums: Arena<Enum>,
}

impl Types {
    pub fn array(&mut self, element: Type, length: u32) -> Type {
        Type::Array(self.arrays.insert(Array { element, length }, naga::Span::UNDEFINED))
    }

    pub fn object(&mut self, object: Object) -> Type {
        Type::Object(self.objects.insert(object, naga::Span::UNDEFINED))
    }

    pub fn as_object(&self, ty: Type) -> Option<Object> {
        if let Type::Object(object) = ty { Some(self.objects[object]) } else { None }
    }

    pub fn census(&self, ty: Type) -> Census {
        match ty {
            Type::Void => Census::default(),
            Type::Error => Census { numbers: 1, ..Census::default() },
            Type::Enum(_, scalar) => self.census(Type::scalar(scalar)),
            Type::Numeric(numeric) => {
                let numbers = numeric.count().into();
                Census { numbers, halves: if numeric.scalar.is_16_bit() { numbers } else { 0 }, ..Census::default() }
            }
            Type::Object(_) => Census { objects: 1, ..Census::default() },
            Type::Struct(id) => self.structs[id].census,
            Type::Array(id) => Census::default().with(self.census(self.arrays[id].element), self.arrays[id].length),
        }
    }

    /// How many components, rows, elements or fields it has. A scalar has none.
    pub fn part_count(&self, ty: Type) -> u32 {
        match ty {
            Type::Numeric(Numeric { shape: Shape::Vector(count) | Shape::Matrix { rows: count, .. }, .. }) => {
                count.into()
            }
            Type::Array(id) => self.arrays[id].length,
            Type::Struct(id) => self.structs[id].fields.len() as u32,
            _ => 0,
        }
    }

    pub fn part(&self, ty: Type, index: u32) -> Type {
        match ty {
            Type::Numeric(Numeric { scalar, shape: Shape::Matrix { columns, .. } }) => {
                Numeric { scalar, shape: Shape::Vector(columns) }.into()
            }
            Type::Numeric(numeric) => Type::scalar(numeric.scalar),
            Type::Array(id) => self.arrays[id].element,
            Type::Struct(id) => self.structs[id].fields[index as usize].ty,
            _ => Type::Error,
        }
    }

    /// What comes before part `index`.
    pub fn census_before(&self, ty: Type, index: u32) -> Census {
        match ty {
            Type::Struct(id) => {
                let fields = &self.structs[id].fields[..index as usize];
                fields.iter().fold(Census::default(), |sum, field| sum.with(self.census(field.ty), 1))
            }
            _ => Census::default().with(self.census(self.part(ty, 0)), index),
        }
    }

    /// Appends the type of every scalar and object in it, in the order of an initialiser list.
    pub fn leaves(&self, ty: Type, leaves: &mut Vec<Type>) {
        match ty {
            Type::Numeric(numeric) => leaves.extend((0..numeric.count()).map(|_| Type::scalar(numeric.scalar))),
            Type::Array(_) | Type::Struct(_) => {
                (0..self.part_count(ty)).for_each(|index| self.leaves(self.part(ty, index), leaves));
            }
            _ => leaves.push(ty),
        }
    }

    /// How many steps of inheritance lead from `derived` to `base`.
    pub fn distance_to_base(&self, derived: Handle<Struct>, base: Handle<Struct>) -> Option<usize> {
        std::iter::successors(Some(derived), |&id| self.structs[id].base).position(|id| id == base)
    }

    /// As HLSL spells it.
    pub fn name(&self, ty: Type) -> String {
        match ty {
            Type::Error => "?".to_owned(),
            Type::Void => "void".to_owned(),
            Type::Numeric(numeric) => numeric.to_string(),
            Type::Enum(id, _) => self.enums[id].name.clone(),
            Type::Struct(id) => self.structs[id].name.clone(),
            Type::Array(_) => self.declaration(ty, ""),
            Type::Object(id) => match self.objects[id] {
                Object { class, element: Type::Void, .. } => class.name().to_owned(),
                Object { class, element, .. } => format!("{}<{}>", class.name(), self.name(element)),
            },
        }
    }

    /// Such as `float Weights[3]`.
    pub fn declaration(&self, mut ty: Type, name: &str) -> String {
        let mut dimensions = String::new();
        while let Type::Array(id) = ty {
            dimensions += &format!("[{}]", self.arrays[id].length);
            ty = self.arrays[id].element;
        }
        format!("{}{}{name}{dimensions}", self.name(ty), if name.is_empty() { "" } else { " " })
    }
}
