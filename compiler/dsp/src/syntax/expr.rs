//! Expressions.

use std::cmp::Ordering;

use passlab_model::source::Span;

use super::Name;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The depth of the tree. The parser limits it, so code that recurses over a tree needs no limit of its own.
    pub(super) height: usize,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Integer {
        value: u64,
        unsigned: bool,
    },
    Float {
        value: f64,
        half: bool,
    },
    Bool(bool),
    /// The content, with its escapes resolved.
    String(String),
    Name(String),
    /// A name for which [`is_type_name`] holds.
    Type(String),
    Paren(Box<Expr>),
    Unary {
        op: UnaryOp,
        operand: Box<Expr>,
    },
    Binary {
        op: BinaryOp,
        left: Box<Expr>,
        right: Box<Expr>,
    },
    /// `op` is the operator of a compound assignment.
    Assign {
        op: Option<BinaryOp>,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Cast {
        ty: Name,
        operand: Box<Expr>,
    },
    Member {
        object: Box<Expr>,
        member: Name,
    },
    Index {
        object: Box<Expr>,
        index: Box<Expr>,
    },
    /// A constructor has a `Type` as its callee.
    Call {
        callee: Box<Expr>,
        arguments: Vec<Argument>,
    },
    /// `{a, b}`, only as an initializer or inside one.
    List(Vec<Expr>),
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

impl Argument {
    pub fn span(&self) -> Span {
        self.name.as_ref().map_or(self.value.span, |name| name.span.to(self.value.span))
    }
}

impl Expr {
    pub(super) fn new(kind: ExprKind, span: Span) -> Self {
        let mut expr = Self { kind, span, height: 0 };
        expr.height = 1 + expr.children().iter().map(|child| child.height).max().unwrap_or(0);
        expr
    }

    /// The expression without its outer parentheses.
    pub fn bare(&self) -> &Self {
        match &self.kind {
            ExprKind::Paren(inner) => inner.bare(),
            _ => self,
        }
    }

    /// Returns the name if this is one identifier, with or without parentheses.
    pub fn word(&self) -> Option<&str> {
        match &self.bare().kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The direct subexpressions, in source order.
    pub fn children(&self) -> Vec<&Self> {
        use ExprKind::*;
        match &self.kind {
            Integer { .. } | Float { .. } | Bool(_) | String(_) | Name(_) | Type(_) => Vec::new(),
            Paren(only) | Unary { operand: only, .. } | Cast { operand: only, .. } | Member { object: only, .. } => {
                vec![only]
            }
            Binary { left, right, .. }
            | Assign { target: left, value: right, .. }
            | Index { object: left, index: right } => vec![left, right],
            Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
            Call { callee, arguments } => {
                std::iter::once(&**callee).chain(arguments.iter().map(|argument| &argument.value)).collect()
            }
            List(items) => items.iter().collect(),
        }
    }

    /// Visits this expression and all inside it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Self)) {
        visit(self);
        self.children().into_iter().for_each(|child| child.walk(visit));
    }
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
    pub(super) const PREFIXES: [Self; 6] =
        [Self::Plus, Self::Negate, Self::Not, Self::BitNot, Self::PreIncrement, Self::PreDecrement];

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

macro_rules! binary_operators {
    ($($variant:ident = $spelling:literal, $precedence:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum BinaryOp {
            $($variant,)+
        }

        impl BinaryOp {
            pub fn spelling(self) -> &'static str {
                match self { $(Self::$variant => $spelling,)+ }
            }

            /// An operator with a higher precedence binds tighter.
            pub(super) fn precedence(self) -> u8 {
                match self { $(Self::$variant => $precedence,)+ }
            }

            pub(super) fn parse(text: &str) -> Option<Self> {
                match text { $($spelling => Some(Self::$variant),)+ _ => None }
            }
        }
    };
}

impl BinaryOp {
    /// The result of a comparison or a logical operator, from how its operands compare and whether each is true.
    pub(crate) fn test(self, order: Ordering, left: bool, right: bool) -> bool {
        match self {
            Self::Or => left || right,
            Self::And => left && right,
            Self::Less => order.is_lt(),
            Self::LessEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterEqual => order.is_ge(),
            Self::NotEqual => order.is_ne(),
            _ => order.is_eq(),
        }
    }
}

binary_operators! {
    Or = "||", 1;
    And = "&&", 2;
    BitOr = "|", 3;
    BitXor = "^", 4;
    BitAnd = "&", 5;
    Equal = "==", 6;
    NotEqual = "!=", 6;
    Less = "<", 7;
    LessEqual = "<=", 7;
    Greater = ">", 7;
    GreaterEqual = ">=", 7;
    ShiftLeft = "<<", 8;
    ShiftRight = ">>", 8;
    Add = "+", 9;
    Subtract = "-", 9;
    Multiply = "*", 10;
    Divide = "/", 10;
    Remainder = "%", 10;
}

/// The variants are in the order in which arithmetic promotes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Half,
    Float,
    Double,
}

impl Scalar {
    pub const ALL: [Self; 6] = [Self::Bool, Self::Int, Self::Uint, Self::Half, Self::Float, Self::Double];

    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }
}

/// A scalar, vector or matrix type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumericType {
    pub scalar: Scalar,
    /// A vector's components, or a matrix's rows.
    pub width: usize,
    pub is_matrix: bool,
}

impl NumericType {
    pub fn parse(name: &str) -> Option<Self> {
        let (scalar, shape) =
            Scalar::ALL.iter().find_map(|scalar| Some((*scalar, name.strip_prefix(scalar.name())?)))?;
        let (width, is_matrix) = match *shape.as_bytes() {
            [] => (b'1', false),
            [width @ b'1'..=b'4'] => (width, false),
            [rows @ b'2'..=b'4', b'x', b'2'..=b'4'] => (rows, true),
            _ => return None,
        };
        Some(Self { scalar, width: usize::from(width - b'0'), is_matrix })
    }
}

pub const TEXTURE_TYPES: [&str; 5] = ["Texture2D", "TextureCube", "Texture2DArray", "Texture3D", "VolumeTexture"];
pub const OTHER_TYPES: [&str; 4] = ["SamplerState", "material", "Substrate", "void"];

/// Whether an expression takes this identifier for a type.
pub fn is_type_name(name: &str) -> bool {
    NumericType::parse(name).is_some() || TEXTURE_TYPES.contains(&name) || OTHER_TYPES.contains(&name)
}
