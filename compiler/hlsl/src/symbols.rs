//! What the checker learned about names and types, for an editor.

use passlab_model::editor::SymbolKind;
use passlab_model::source::Location;

/// It is filled as far as the code can be understood, whatever the errors.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Symbols {
    /// In the order of checking, with every declaration of library text, reached or not.
    pub definitions: Vec<Definition>,
    /// Each use of a name, with an index into `definitions`.
    pub references: Vec<(Location, usize)>,
    /// Each expression, inner ones first, with an index into `types`. The base of a broken member access is here.
    pub expressions: Vec<(Location, usize)>,
    pub types: Vec<TypeInfo>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub name: String,
    pub kind: SymbolKind,
    /// Of the name.
    pub location: Location,
    /// As HLSL, such as `static const float Weights[3]` or `float Luma(float3 c)`.
    pub declaration: String,
    /// A function's parameters, as they stand in `declaration`.
    pub parameters: Vec<String>,
    /// An index into `types`: a variable's type, a function's result, or the type that is defined.
    pub ty: Option<usize>,
    pub visibility: Visibility,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Visibility {
    Global,
    /// From its name to the end of this block.
    Local(Location),
    /// In the struct, enum or namespace of this name.
    Member(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TypeInfo {
    /// As HLSL, such as `float3` or `Texture2D<float4>`.
    pub name: String,
    pub members: Members,
}

/// What can follow a dot.
#[derive(Clone, Debug, PartialEq)]
pub enum Members {
    None,
    /// A scalar or a vector of this many components.
    Swizzle(u8),
    Matrix {
        rows: u8,
        columns: u8,
    },
    /// Fields and methods, inherited ones too, as indices into `definitions`.
    Struct(Vec<usize>),
    /// The methods of a texture or a buffer.
    Methods(Vec<crate::Builtin>),
}

/// An intrinsic function, or a method of a texture or a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Builtin {
    pub name: &'static str,
    /// Such as `T lerp(T a, T b, T t)`, where `T` is any scalar, vector or matrix. Optional parameters are in `[]`.
    pub signature: &'static str,
    pub doc: &'static str,
}
