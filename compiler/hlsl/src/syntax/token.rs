//! Tokens, as the lexer makes them and the preprocessor hands them on.

use super::{Names, Symbol};

macro_rules! kinds {
    ($($name:ident = [$($byte:literal),+],)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Kind {
            Word,
            Number,
            String,
            Character,
            /// A character that starts no token.
            Stray,
            /// A string or a comment that does not end.
            Unclosed,
            /// Stands for text whose fault has been reported.
            Error,
            /// Where the replacement of the macro `symbol` ends.
            MacroEnd,
            End,
            $($name,)*
        }

        impl Kind {
            /// The spelling of an operator or a punctuator.
            pub fn punctuation(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some(concat!($($byte),+)),)*
                    _ => None,
                }
            }

            /// The longest operator or punctuator that `text` begins with, and its length.
            pub fn punctuator(text: &[u8]) -> Option<(Self, usize)> {
                let at = |index: usize| text.get(index).map_or('\0', |&byte| char::from(byte));
                match [at(0), at(1), at(2)] {
                    $([$($byte,)+ ..] => Some((Self::$name, [$($byte),+].len())),)*
                    _ => None,
                }
            }
        }
    };
}

// Longer ones first.
kinds! {
    Ellipsis = ['.', '.', '.'],
    ShiftLeftAssign = ['<', '<', '='],
    ShiftRightAssign = ['>', '>', '='],
    ShiftLeft = ['<', '<'],
    ShiftRight = ['>', '>'],
    LessEqual = ['<', '='],
    GreaterEqual = ['>', '='],
    Equal = ['=', '='],
    NotEqual = ['!', '='],
    AndAnd = ['&', '&'],
    OrOr = ['|', '|'],
    PlusPlus = ['+', '+'],
    MinusMinus = ['-', '-'],
    PlusAssign = ['+', '='],
    MinusAssign = ['-', '='],
    StarAssign = ['*', '='],
    SlashAssign = ['/', '='],
    PercentAssign = ['%', '='],
    AndAssign = ['&', '='],
    OrAssign = ['|', '='],
    CaretAssign = ['^', '='],
    Scope = [':', ':'],
    HashHash = ['#', '#'],
    Hash = ['#'],
    OpenParen = ['('],
    CloseParen = [')'],
    OpenBracket = ['['],
    CloseBracket = [']'],
    OpenBrace = ['{'],
    CloseBrace = ['}'],
    Comma = [','],
    Semicolon = [';'],
    Colon = [':'],
    Question = ['?'],
    Dot = ['.'],
    Assign = ['='],
    Less = ['<'],
    Greater = ['>'],
    Plus = ['+'],
    Minus = ['-'],
    Star = ['*'],
    Slash = ['/'],
    Percent = ['%'],
    And = ['&'],
    Or = ['|'],
    Caret = ['^'],
    Not = ['!'],
    Tilde = ['~'],
}

impl Kind {
    /// The binary operator that this is, and how tightly it binds.
    pub fn binary(self) -> Option<(super::ast::BinaryOp, u8)> {
        use super::ast::BinaryOp as Op;
        Some(match self {
            Self::OrOr => (Op::Or, 1),
            Self::AndAnd => (Op::And, 2),
            Self::Or => (Op::BitOr, 3),
            Self::Caret => (Op::BitXor, 4),
            Self::And => (Op::BitAnd, 5),
            Self::Equal => (Op::Equal, 6),
            Self::NotEqual => (Op::NotEqual, 6),
            Self::Less => (Op::Less, 7),
            Self::LessEqual => (Op::LessEqual, 7),
            Self::Greater => (Op::Greater, 7),
            Self::GreaterEqual => (Op::GreaterEqual, 7),
            Self::ShiftLeft => (Op::ShiftLeft, 8),
            Self::ShiftRight => (Op::ShiftRight, 8),
            Self::Plus => (Op::Add, 9),
            Self::Minus => (Op::Subtract, 9),
            Self::Star => (Op::Multiply, 10),
            Self::Slash => (Op::Divide, 10),
            Self::Percent => (Op::Remainder, 10),
            _ => return None,
        })
    }
}

/// A range of bytes in one chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ChunkSpan {
    pub chunk: u32,
    pub start: u32,
    pub end: u32,
}

impl ChunkSpan {
    /// Grows to cover `other`, if that is in the same chunk.
    pub fn to(self, other: Self) -> Self {
        if self.chunk != other.chunk {
            return self;
        }
        Self { chunk: self.chunk, start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub starts_line: bool,
    pub follows_space: bool,
    /// It holds a character outside ASCII, or stands for one.
    pub foreign: bool,
    /// It was met inside the replacement of the macro that it names, so it never expands.
    pub frozen: bool,
    /// It is spelled in the body of a macro.
    pub from_macro: bool,
    /// The spelling, unless it is punctuation.
    pub symbol: Symbol,
    pub site: ChunkSpan,
    /// The index of the innermost macro call in a file that holds or produced it, or 0.
    pub call: u32,
}

impl Token {
    pub fn new(kind: Kind, site: ChunkSpan) -> Self {
        Self {
            kind,
            starts_line: false,
            follows_space: false,
            foreign: false,
            frozen: false,
            from_macro: false,
            symbol: Symbol::EMPTY,
            site,
            call: 0,
        }
    }

    pub fn spelling<'a>(&self, names: &'a Names) -> &'a str {
        self.kind.punctuation().unwrap_or_else(|| &names[self.symbol])
    }
}
