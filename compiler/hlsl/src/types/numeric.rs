//! Scalars, vectors and matrices.

use std::fmt;

use crate::syntax::type_names::ScalarName;
pub use crate::syntax::type_names::Shape;

/// What a scalar is when it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Bool,
    Int,
    Uint,
    Float,
}

/// What a scalar is to the checker, in the order in which mixed operands convert.
///
/// The narrow types are held as their 32-bit kind, but functions can be overloaded on them, and the 16-bit integers
/// wrap. A literal type belongs to a constant without a suffix, which is exact until it meets another type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    LiteralInt,
    MinInt,
    MinUint,
    Int16,
    Uint16,
    Int,
    Uint,
    LiteralFloat,
    MinFloat,
    Float16,
    Half,
    Float,
}

impl Scalar {
    /// The scalar of a type name such as `min16uint3`. `None` if it has 64 bits.
    pub fn spelled(spelling: &str, name: ScalarName) -> Option<Self> {
        let by_width = |least, sixteen, full| match spelling {
            _ if spelling.starts_with("min") => least,
            _ if spelling.contains("16_t") => sixteen,
            _ => full,
        };
        Some(match name {
            ScalarName::Bool => Self::Bool,
            ScalarName::Int => by_width(Self::MinInt, Self::Int16, Self::Int),
            ScalarName::Uint => by_width(Self::MinUint, Self::Uint16, Self::Uint),
            ScalarName::Float if spelling.starts_with("half") => Self::Half,
            ScalarName::Float => by_width(Self::MinFloat, Self::Float16, Self::Float),
            ScalarName::Double | ScalarName::Int64 | ScalarName::Uint64 => return None,
        })
    }

    /// What it is under DXC's `-enable-16bit-types`.
    pub fn with_16_bit_types(self) -> Self {
        match self {
            Self::MinInt => Self::Int16,
            Self::MinUint => Self::Uint16,
            Self::MinFloat | Self::Half => Self::Float16,
            _ => self,
        }
    }

    pub fn is_16_bit(self) -> bool {
        matches!(self, Self::Int16 | Self::Uint16 | Self::Float16)
    }

    /// The bits of a shift's count that are used.
    pub fn shift_mask(self) -> u8 {
        if self.is_16_bit() { 15 } else { 31 }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Bool => Kind::Bool,
            Self::LiteralInt | Self::MinInt | Self::Int16 | Self::Int => Kind::Int,
            Self::MinUint | Self::Uint16 | Self::Uint => Kind::Uint,
            Self::LiteralFloat | Self::MinFloat | Self::Float16 | Self::Half | Self::Float => Kind::Float,
        }
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind(), Kind::Int | Kind::Uint)
    }

    pub fn concrete(self) -> Self {
        if self.is_literal() { self.kind().into() } else { self }
    }

    /// The type that arithmetic on it is done in.
    pub fn promoted(self) -> Self {
        if self == Self::Bool { Self::Int } else { self }
    }

    /// The type that two operands meet in.
    pub fn common(self, other: Self) -> Self {
        let wider = self.max(other);
        if self.is_literal() && other.is_literal() { wider } else { wider.concrete() }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::LiteralInt | Self::Int => "int",
            Self::MinInt => "min16int",
            Self::MinUint => "min16uint",
            Self::Int16 => "int16_t",
            Self::Uint16 => "uint16_t",
            Self::Uint => "uint",
            Self::LiteralFloat | Self::Float => "float",
            Self::MinFloat => "min16float",
            Self::Float16 => "float16_t",
            Self::Half => "half",
        }
    }
}

impl From<Kind> for Scalar {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Bool => Self::Bool,
            Kind::Int => Self::Int,
            Kind::Uint => Self::Uint,
            Kind::Float => Self::Float,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub scalar: Scalar,
    pub shape: Shape,
}

impl Numeric {
    /// A scalar if `size` is 1.
    pub fn vector(scalar: Scalar, size: u8) -> Self {
        Self { scalar, shape: if size == 1 { Shape::Scalar } else { Shape::Vector(size) } }
    }

    pub fn matrix(scalar: Scalar, rows: u8, columns: u8) -> Self {
        Self { scalar, shape: Shape::Matrix { rows, columns } }
    }

    pub fn kind(self) -> Kind {
        self.scalar.kind()
    }

    pub fn with(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    /// Rows and columns. A vector is one row.
    pub fn extent(self) -> (u8, u8) {
        match self.shape {
            Shape::Scalar => (1, 1),
            Shape::Vector(size) => (1, size),
            Shape::Matrix { rows, columns } => (rows, columns),
        }
    }

    pub fn count(self) -> u8 {
        let (rows, columns) = self.extent();
        rows * columns
    }

    pub fn is_matrix(self) -> bool {
        matches!(self.shape, Shape::Matrix { .. })
    }

    /// Whether it has more than one row and more than one column.
    pub fn is_grid(self) -> bool {
        matches!(self.shape, Shape::Matrix { rows: 2.., columns: 2.. })
    }

    /// Whether WGSL has a matrix type for it.
    pub fn is_native_matrix(self) -> bool {
        self.kind() == Kind::Float && self.is_grid()
    }

    /// Whether a value can take the shape of `to`: by a splat, by dropping components, or as it is.
    pub fn reshapes_to(self, to: Self) -> bool {
        let ((rows, columns), (to_rows, to_columns)) = (self.extent(), to.extent());
        if self.count() == 1 || to.count() == 1 {
            true
        } else if self.is_matrix() == to.is_matrix() {
            to_rows <= rows && to_columns <= columns
        } else {
            self.count() == to.count() || (!self.is_grid() && !to.is_grid() && to.count() < self.count())
        }
    }

    /// The component that becomes component `index` of `to`. Both count row by row.
    pub fn source_of(self, to: Self, index: u8) -> u8 {
        if self.count() == 1 {
            0
        } else if self.is_matrix() && to.is_matrix() {
            index / to.extent().1 * self.extent().1 + index % to.extent().1
        } else {
            index
        }
    }

    /// The type in which two operands of a per-component operation meet.
    pub fn common(self, other: Self) -> Option<Self> {
        let shape = match (self.count(), other.count()) {
            (1, 1) if self.shape == Shape::Scalar => other.shape,
            (_, 1) => self.shape,
            (1, _) => other.shape,
            _ if other.reshapes_to(self) => self.shape,
            _ if self.reshapes_to(other) => other.shape,
            _ => return None,
        };
        Some(Self { scalar: self.scalar.common(other.scalar), shape })
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.scalar.name())?;
        match self.shape {
            Shape::Scalar => Ok(()),
            Shape::Vector(size) => write!(f, "{size}"),
            Shape::Matrix { rows, columns } => write!(f, "{rows}x{columns}"),
        }
    }
}
