//! Recorded values, and their types.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DataType {
    /// As the source spells it.
    pub name: String,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shape {
    /// A scalar or a vector has one row.
    Numeric {
        scalar: Scalar,
        rows: u8,
        columns: u8,
    },
    Array {
        element: Arc<DataType>,
        length: u32,
    },
    /// Textures and samplers are left out.
    Struct(Vec<(String, Arc<DataType>)>),
}

/// What the 32 bits of a component mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl DataType {
    pub fn components(&self) -> usize {
        match &self.shape {
            Shape::Numeric { rows, columns, .. } => usize::from(rows * columns),
            Shape::Array { element, length } => element.components() * *length as usize,
            Shape::Struct(fields) => fields.iter().map(|(_, ty)| ty.components()).sum(),
        }
    }

    fn list_scalars(&self, scalars: &mut Vec<Scalar>) {
        match &self.shape {
            Shape::Numeric { scalar, .. } => scalars.extend(std::iter::repeat_n(scalar, self.components())),
            Shape::Array { element, length } => (0..*length).for_each(|_| element.list_scalars(scalars)),
            Shape::Struct(fields) => fields.iter().for_each(|(_, ty)| ty.list_scalars(scalars)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Bool(bool),
    Int(i32),
    Uint(u32),
    Float(f32),
}

impl Number {
    fn from_bits(scalar: Scalar, bits: u32) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool(bits != 0),
            Scalar::Int => Self::Int(bits.cast_signed()),
            Scalar::Uint => Self::Uint(bits),
            Scalar::Float => Self::Float(f32::from_bits(bits)),
        }
    }

    /// Every number is exact as an `f64`.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Uint(value) => value.into(),
            Self::Float(value) => value.into(),
        }
    }
}

/// A float has the fewest digits that tell it from its neighbours.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Uint(value) => value.fmt(f),
            Self::Float(f32::INFINITY) => f.write_str("Infinity"),
            Self::Float(f32::NEG_INFINITY) => f.write_str("-Infinity"),
            Self::Float(value) if value == 0.0 || (1e-4..1e9).contains(&value.abs()) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:e}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub ty: Arc<DataType>,
    /// In the order of an initialiser list, so a matrix goes row by row.
    pub components: Vec<Number>,
}

impl Value {
    /// `words` has one for each component.
    pub(super) fn from_words(ty: &Arc<DataType>, words: &[u32]) -> Self {
        let mut scalars = Vec::with_capacity(words.len());
        ty.list_scalars(&mut scalars);
        let components = scalars.into_iter().zip(words).map(|(scalar, &bits)| Number::from_bits(scalar, bits));
        Self { ty: ty.clone(), components: components.collect() }
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> + Clone {
        self.components.iter().map(|number| number.to_f64())
    }

    pub fn is_finite(&self) -> bool {
        self.numbers().all(f64::is_finite)
    }
}

/// Vectors and rows stand in `( )`, arrays in `[ ]` and structs in `{ }`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&spell(&self.ty, &mut self.components.iter()))
    }
}

fn spell(ty: &DataType, numbers: &mut std::slice::Iter<Number>) -> String {
    let tuple = |parts: Vec<String>| if parts.len() == 1 { parts.concat() } else { format!("({})", parts.join(", ")) };
    match &ty.shape {
        Shape::Numeric { rows, columns, .. } => {
            let row = |_| tuple(numbers.by_ref().take((*columns).into()).map(Number::to_string).collect());
            tuple((0..*rows).map(row).collect())
        }
        Shape::Array { element, length } => {
            let elements: Vec<_> = (0..*length).map(|_| spell(element, numbers)).collect();
            format!("[{}]", elements.join(", "))
        }
        Shape::Struct(fields) => {
            let fields: Vec<_> = fields.iter().map(|(name, ty)| format!("{name}: {}", spell(ty, numbers))).collect();
            format!("{{{}}}", fields.join(", "))
        }
    }
}
