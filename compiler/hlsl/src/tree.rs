//! The typed tree that the checker hands to the lowering. Names are resolved and conversions are explicit.

use naga::{Arena, Handle};

use crate::builtins::Op;
use crate::constant::{Constant, Number};
use crate::syntax::TokenSpan;
use crate::syntax::ast::{BinaryOp, Modifier, Modifiers, UnaryOp};
use crate::types::{Bits, Numeric, Semantic, Type, Types};

pub type ExprId = Handle<Expr>;
pub type LocalId = Handle<Local>;
pub type GlobalId = Handle<Global>;
pub type FunctionId = Handle<Function>;
pub type Block = Vec<Stmt>;

#[derive(Debug, Default)]
pub struct Program {
    pub types: Types,
    pub exprs: Arena<Expr>,
    pub locals: Arena<Local>,
    /// In the order of declaration.
    pub globals: Arena<Global>,
    pub functions: Arena<Function>,
}

impl Program {
    pub fn constant(&self, id: ExprId) -> Option<&Constant> {
        match &self.exprs[id].kind {
            ExprKind::Constant(constant) => Some(constant),
            ExprKind::Global(global) => match &self.globals[*global].storage {
                Storage::Constant(constant) => Some(constant),
                _ => None,
            },
            _ => None,
        }
    }

    /// The value of a constant with one component.
    pub fn number(&self, id: ExprId) -> Option<Number> {
        if let [number] = **self.constant(id)? { Some(number) } else { None }
    }

    /// Whether it is an `out` or `inout` parameter, or a method's object.
    pub fn is_reference(&self, local: LocalId) -> bool {
        let function = &self.functions[self.locals[local].function];
        let at = function.parameters.iter().position(|parameter| parameter.local == local);
        at.is_some_and(|at| function.parameters[at].is_out() || (at == 0 && function.is_method))
    }

    /// What the expression is a field, an element or a swizzle of, at any depth; or itself.
    pub fn root(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Part { base, .. }
        | ExprKind::Index { base, .. }
        | ExprKind::Swizzle { base, .. }
        | ExprKind::Bits { base, .. }
        | ExprKind::Update { target: base, gives: Gives::Target, .. } = self.exprs[id].kind
        {
            id = base;
        }
        id
    }
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: TokenSpan,
    pub purity: Purity,
}

/// How freely an expression may be moved, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purity {
    /// Arithmetic on constants and constant buffers, which gives the same value anywhere.
    Uniform,
    /// It also reads variables. Evaluating it needlessly is cheap and harmless.
    Reads,
    /// It writes, calls or fetches.
    Acts,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Error,
    Constant(Constant),
    Local(LocalId),
    Global(GlobalId),
    /// A field, or a component, row or element with a constant index.
    Part {
        base: ExprId,
        index: u32,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    Swizzle {
        base: ExprId,
        components: Components,
    },
    /// A bit field of the word `base`.
    Bits {
        base: ExprId,
        bits: Bits,
    },
    /// What a constant buffer holds.
    Contents(ExprId),
    /// A texel, an element of a structured buffer, or what lies at a byte offset.
    Element {
        object: ExprId,
        index: ExprId,
        level: Option<ExprId>,
    },
    /// To the expression's own type.
    Convert(ExprId),
    /// Fills the expression's type with the operands' scalars, converting each.
    Construct(Vec<ExprId>),
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    /// Per component. Either operand may be a scalar. Both are evaluated.
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// `&&` or `||` on scalars.
    ShortCircuit {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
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
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// `target op= operand`, computed in the type `within`.
    Update {
        target: ExprId,
        op: BinaryOp,
        operand: ExprId,
        within: Numeric,
        gives: Gives,
    },
    /// An `out` argument keeps its own type. A method's object comes first.
    Call {
        function: FunctionId,
        arguments: Vec<ExprId>,
    },
    /// An intrinsic or a built-in method, with arguments as for a call.
    Builtin {
        op: Op,
        arguments: Vec<ExprId>,
    },
}

/// The result of an update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    /// `x++`
    Old,
    /// `x += 1`
    New,
    /// `++x`, which can be assigned to.
    Target,
}

impl BinaryOp {
    pub(crate) fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    pub(crate) fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual | Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual)
    }
}

/// Up to four components of a vector or a matrix, counted row by row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Components {
    indices: [u8; 4],
    count: u8,
}

impl Components {
    /// `None` if there are none or more than four.
    pub fn new(indices: &[u8]) -> Option<Self> {
        let mut components = Self { count: indices.len() as u8, ..Self::default() };
        components.indices.get_mut(..indices.len())?.copy_from_slice(indices);
        (!indices.is_empty()).then_some(components)
    }

    pub fn as_slice(&self) -> &[u8] {
        &self.indices[..self.count.into()]
    }
}

#[derive(Debug)]
pub enum Stmt {
    Expr(ExprId),
    Declare(LocalId, Option<ExprId>),
    /// Gives a static local its value the first time that control passes.
    InitializeOnce(GlobalId, ExprId),
    /// Where a constant or a static local that needs no code is declared. Only a shader that is traced has these.
    DeclareStatic(GlobalId),
    /// The place of the jump that follows, which has none of its own. Only a shader that is traced has these.
    Visit(TokenSpan),
    If {
        arms: Vec<(ExprId, Block)>,
        otherwise: Block,
    },
    Loop(Loop),
    Switch {
        selector: ExprId,
        cases: Vec<Case>,
    },
    /// A label inside a block or an `if`, until the checker has rewritten its `switch`. `None` is `default`.
    Label(Option<i64>, TokenSpan),
    Break,
    Continue,
    Discard(TokenSpan),
    Return(Option<ExprId>),
}

#[derive(Debug)]
pub struct Loop {
    pub condition: Option<ExprId>,
    /// A `do` loop.
    pub tests_last: bool,
    pub step: Option<ExprId>,
    pub body: Block,
    /// The most turns that it can take, where that is known.
    pub turns: Option<u32>,
    /// The variable that bounds the turns, with its value in each, if they are few.
    pub counter: Option<(LocalId, Vec<Number>)>,
    pub span: TokenSpan,
}

#[derive(Debug)]
pub struct Case {
    /// `None` is `default`.
    pub labels: Vec<Option<i64>>,
    pub body: Block,
}

#[derive(Debug)]
pub struct Local {
    pub name: String,
    pub ty: Type,
    pub span: TokenSpan,
    pub function: FunctionId,
    /// The block that it is declared in.
    pub block: Option<TokenSpan>,
    pub is_const: bool,
    /// How many places assign to it or to a part of it, besides its declaration.
    pub writes: u32,
}

#[derive(Debug)]
pub struct Global {
    pub name: String,
    pub ty: Type,
    pub span: TokenSpan,
    pub storage: Storage,
    pub is_const: bool,
    pub is_written: bool,
}

#[derive(Debug)]
pub enum Storage {
    /// Also a `const` local whose value is known.
    Constant(Constant),
    /// One for each thread, with its initialiser.
    Static(Option<ExprId>),
    GroupShared,
    /// Objects that are bound from outside.
    Resource,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    /// Of the name.
    pub span: TokenSpan,
    /// A method's first is `this`.
    pub parameters: Vec<Parameter>,
    pub is_method: bool,
    pub result: Type,
    pub result_modifiers: Modifiers,
    pub semantic: Option<Semantic>,
    pub threads: Option<[u32; 3]>,
    pub body: Option<Block>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub local: LocalId,
    pub ty: Type,
    /// `this` is `inout` in a method that changes its object.
    pub modifiers: Modifiers,
    pub semantic: Option<Semantic>,
    pub default: Option<ExprId>,
}

impl Parameter {
    pub fn is_out(&self) -> bool {
        self.modifiers.has(Modifier::Out)
    }

    pub fn is_in(&self) -> bool {
        self.modifiers.has(Modifier::In) || !self.is_out()
    }
}
