//! The syntax tree. Expressions and statements live in arenas: `ast[id]`.
//!
//! The parser bounds the height of every tree, so a walk may recurse.

use std::ops::Index;
use std::sync::Arc;

use super::arena::Arena;
use super::{Symbol, TokenSpan};

#[derive(Clone, Debug, Default)]
pub struct Ast {
    /// In the order of the text.
    pub items: Vec<Item>,
    pub(super) exprs: Arena<Expr>,
    pub(super) stmts: Arena<Stmt>,
    /// The token at which each `#pragma pack_matrix` takes effect, and whether it says `row_major`.
    pub(super) matrix_packing: Vec<(u32, bool)>,
}

impl Ast {
    /// Whether `#pragma pack_matrix(row_major)` is in force at `span`.
    pub fn packs_row_major(&self, span: TokenSpan) -> bool {
        self.matrix_packing.iter().rfind(|(from, _)| *from <= span.start).is_some_and(|(_, row_major)| *row_major)
    }

    /// Every statement, inner ones first.
    pub fn stmts(&self) -> impl DoubleEndedIterator<Item = &Stmt> {
        self.stmts.iter()
    }

    /// Every expression, operands first.
    pub fn exprs(&self) -> impl ExactSizeIterator<Item = (ExprId, &Expr)> {
        self.exprs.iter().enumerate().map(|(index, expr)| (ExprId(index as u32), expr))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExprId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StmtId(pub(super) u32);

impl Index<ExprId> for Ast {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0 as usize]
    }
}

impl Index<StmtId> for Ast {
    type Output = Stmt;

    fn index(&self, id: StmtId) -> &Stmt {
        &self.stmts[id.0 as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: TokenSpan,
}

/// `Name`, `A::B::Name`, `::Name` or `Name<float, 3>`.
#[derive(Clone, Debug)]
pub struct Path {
    /// It begins with `::`.
    pub global: bool,
    /// What stands before the last `::`.
    pub qualifiers: Vec<Qualifier>,
    pub name: Ident,
    /// Empty without `<>`.
    pub arguments: Vec<TemplateArgument>,
    pub span: TokenSpan,
}

/// A namespace, struct or enum in front of `::`.
#[derive(Clone, Debug)]
pub struct Qualifier {
    pub name: Ident,
    pub arguments: Vec<TemplateArgument>,
}

#[derive(Clone, Debug)]
pub enum TemplateArgument {
    Type(Type),
    Value(ExprId),
}

/// A type as it is written. Built-in types are names too: see [`type_names`](super::type_names).
///
/// `unsigned int3` arrives as `uint3`. A `struct` or `enum` that is defined inside a declaration arrives as an item of
/// its own just before, under a made-up name if it has none.
#[derive(Clone, Debug)]
pub struct Type {
    /// All the modifiers of the declaration, on whichever side of the name they stood.
    pub modifiers: Modifiers,
    pub path: Path,
}

macro_rules! modifiers {
    ($($name:ident = $word:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Modifier { $($name,)* }

        impl Modifier {
            pub const ALL: &[(Self, &str)] = &[$((Self::$name, $word),)*];
        }
    };
}

modifiers! {
    Const = "const",
    Static = "static",
    Uniform = "uniform",
    Extern = "extern",
    Volatile = "volatile",
    Inline = "inline",
    Export = "export",
    GroupShared = "groupshared",
    In = "in",
    Out = "out",
    InOut = "inout",
    RowMajor = "row_major",
    ColumnMajor = "column_major",
    Unorm = "unorm",
    Snorm = "snorm",
    NoInterpolation = "nointerpolation",
    NoPerspective = "noperspective",
    Linear = "linear",
    Centroid = "centroid",
    Sample = "sample",
    Precise = "precise",
    Shared = "shared",
    GloballyCoherent = "globallycoherent",
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers(u32);

impl Modifiers {
    /// `inout` and `in out` both have `In`, `Out` and `InOut`.
    pub fn has(self, modifier: Modifier) -> bool {
        self.0 & (1 << modifier as u32) != 0
    }

    pub fn with(self, modifier: Modifier) -> Self {
        const BOTH: u32 = 1 << Modifier::In as u32 | 1 << Modifier::Out as u32;
        const INOUT: u32 = 1 << Modifier::InOut as u32;
        let bits = self.0 | 1 << modifier as u32;
        Self(if bits & INOUT != 0 || bits & BOTH == BOTH { bits | BOTH | INOUT } else { bits })
    }
}

/// `[unroll]`, `[numthreads(8, 8, 1)]` or `[[vk::binding(0)]]`.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub namespace: Option<Ident>,
    pub name: Ident,
    pub arguments: Vec<ExprId>,
    pub span: TokenSpan,
}

/// A declaration: at the top, in a namespace, in a struct or in a block.
#[derive(Clone, Debug)]
pub enum Item {
    Variables(Variables),
    Function(Arc<Function>),
    Struct(Struct),
    Enum(Enum),
    /// `typedef T A, B[2];` or `using A = T;`.
    Typedef(Variables),
    Namespace(Namespace),
    /// `cbuffer` or `tbuffer`.
    ConstantBuffer(ConstantBuffer),
    UsingNamespace(Path),
    /// `using A::Name;`
    Using(Path),
    /// `_Static_assert(condition, "message");`
    StaticAssert {
        condition: ExprId,
        message: Option<Symbol>,
    },
    /// A declaration that could not be read, which has been reported. Uses of `name` deserve no second error.
    Error {
        name: Ident,
    },
}

/// `static const float A = 1, B[2] = {2, 3};`
#[derive(Clone, Debug)]
pub struct Variables {
    pub attributes: Vec<Attribute>,
    pub ty: Type,
    pub declarators: Vec<Declarator>,
    pub span: TokenSpan,
}

#[derive(Clone, Debug)]
pub struct Declarator {
    pub name: Ident,
    /// Outermost first. `None` is `[]`.
    pub dimensions: Vec<Option<ExprId>>,
    pub semantic: Option<Ident>,
    pub register: Option<Register>,
    pub pack_offset: Option<PackOffset>,
    /// The width of a bit field.
    pub bits: Option<ExprId>,
    /// Also a parameter's default.
    pub initializer: Option<ExprId>,
    /// A `static` member that is also defined after its struct.
    pub is_defined_later: bool,
}

/// `: register(t3, space1)`
#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// In lower case.
    pub class: char,
    pub index: u32,
    pub space: u32,
    pub span: TokenSpan,
}

/// `: packoffset(c2.y)`
#[derive(Clone, Copy, Debug)]
pub struct PackOffset {
    pub bytes: u32,
    pub span: TokenSpan,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// `Some` and empty for a specialisation, `template<>`.
    pub template: Option<Vec<TemplateParameter>>,
    pub attributes: Vec<Attribute>,
    pub result: Type,
    /// Qualified where a method is defined outside its struct. An operator is named `operator+`, `operator[]`, ...
    pub path: Path,
    pub parameters: Vec<Parameter>,
    /// The sizes of a result that is an array, as in `float F()[2]`.
    pub dimensions: Vec<Option<ExprId>>,
    pub semantic: Option<Ident>,
    /// A `Block`, or `None` for a prototype.
    pub body: Option<StmtId>,
    /// There is a syntax error in it, so statements may be missing: a missing `return` deserves no error.
    pub has_errors: bool,
    pub span: TokenSpan,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub attributes: Vec<Attribute>,
    pub ty: Type,
    /// A parameter without a name is called "".
    pub declarator: Declarator,
}

impl Parameter {
    /// Whether it is an array that takes its size from the argument.
    pub fn is_unsized(&self) -> bool {
        self.declarator.dimensions.first() == Some(&None) && self.declarator.initializer.is_none()
    }
}

#[derive(Clone, Debug)]
pub enum TemplateParameter {
    Type { name: Ident, default: Option<Type> },
    Value { ty: Type, name: Ident, default: Option<ExprId> },
}

/// Also a `class`. A declaration without a body leaves no item.
#[derive(Clone, Debug)]
pub struct Struct {
    pub template: Option<Vec<TemplateParameter>>,
    pub name: Ident,
    /// The arguments after the name of a specialisation.
    pub specialization: Vec<TemplateArgument>,
    pub bases: Vec<Path>,
    pub members: Vec<Item>,
    /// `template<...> using A = T;` arrives as a struct template whose instances are this type.
    pub alias: Option<Alias>,
    pub span: TokenSpan,
}

#[derive(Clone, Debug)]
pub struct Alias {
    pub ty: Type,
    pub dimensions: Vec<Option<ExprId>>,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: Ident,
    /// `enum class`
    pub scoped: bool,
    pub underlying: Option<Type>,
    pub values: Vec<(Ident, Option<ExprId>)>,
    pub span: TokenSpan,
}

#[derive(Clone, Debug)]
pub struct Namespace {
    pub name: Option<Ident>,
    pub items: Vec<Item>,
    pub span: TokenSpan,
}

#[derive(Clone, Debug)]
pub struct ConstantBuffer {
    pub attributes: Vec<Attribute>,
    pub name: Ident,
    pub register: Option<Register>,
    pub members: Vec<Item>,
    pub span: TokenSpan,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub attributes: Vec<Attribute>,
    pub span: TokenSpan,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Empty,
    Block(Vec<StmtId>),
    /// Declares into the enclosing scope. There are several items in `struct S { ... } s;`.
    Declaration(Vec<Item>),
    Expr(ExprId),
    /// A whole `if`, `else if`, ... chain. `if (T x = e)` arrives as a block that declares `x` and then tests it.
    If {
        arms: Vec<(ExprId, StmtId)>,
        otherwise: Option<StmtId>,
    },
    For {
        init: Option<StmtId>,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    While {
        condition: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    Switch {
        selector: ExprId,
        cases: Vec<Case>,
    },
    /// Labels that do not stand directly in a `switch`.
    Labelled {
        labels: Vec<CaseLabel>,
        body: StmtId,
    },
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
    /// Already reported.
    Error,
}

/// Labels that follow each other, and the statements up to the next label. All cases share one scope.
///
/// What stands before the first label is a case without labels: it declares, but never runs.
#[derive(Clone, Debug)]
pub struct Case {
    pub labels: Vec<CaseLabel>,
    pub body: Vec<StmtId>,
}

#[derive(Clone, Copy, Debug)]
pub struct CaseLabel {
    /// `None` is `default`.
    pub value: Option<ExprId>,
    pub span: TokenSpan,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Parentheses leave no node, but the span covers them.
    pub span: TokenSpan,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Bool(bool),
    /// Also a character. A minus sign is a `Unary`.
    Int {
        value: u64,
        unsigned: bool,
        long: bool,
        decimal: bool,
    },
    Float {
        value: f64,
        suffix: FloatSuffix,
    },
    /// Without its quotes.
    String(Symbol),
    Name(Path),
    This,
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// `op` is set for `+=` and its like.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Comma {
        left: ExprId,
        right: ExprId,
    },
    /// A function, an intrinsic or a constructor such as `float3(...)` or `vector<T, 3>(...)`.
    Call {
        callee: Path,
        arguments: Vec<ExprId>,
    },
    /// `object.method(...)`, `object.method<T>(...)` or `object.Base::method(...)`.
    MethodCall {
        object: ExprId,
        method: Path,
        arguments: Vec<ExprId>,
    },
    /// `object(...)` where `object` is not a name: a use of `operator()`.
    Invoke {
        object: ExprId,
        arguments: Vec<ExprId>,
    },
    /// A field or a swizzle.
    Member {
        object: ExprId,
        member: Ident,
    },
    Index {
        object: ExprId,
        index: ExprId,
    },
    /// `(float3)x` or `(float[4])x`.
    Cast {
        ty: Type,
        dimensions: Vec<Option<ExprId>>,
        operand: ExprId,
    },
    /// `{a, b}`, as an initialiser or inside one.
    List(Vec<ExprId>),
    SizeOf(TemplateArgument),
    /// Already reported.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    Float,
    Half,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    BitNot,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Negate => "-",
            Self::Not => "!",
            Self::BitNot => "~",
            Self::PreIncrement | Self::PostIncrement => "++",
            Self::PreDecrement | Self::PostDecrement => "--",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOp {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::And => "&&",
            Self::Or => "||",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
        }
    }
}
