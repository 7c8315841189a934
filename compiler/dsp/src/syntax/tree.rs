//! The syntax tree of every DreamShader file kind. Spans are of the original text.

use std::sync::Arc;

use passlab_model::diagnostic::Diagnostic;
use passlab_model::source::{FilePath, Location, Span};

use super::lexer::line_length;
use super::{Doc, Expr, Suppressions, Token, TokenKind, is_identifier, is_type_name, quote, tokenize};

/// One parsed file. What did not parse is in the tree as a `Broken` node, with a diagnostic that says why.
#[derive(Clone, Debug)]
pub struct SourceFile {
    pub path: FilePath,
    pub text: Arc<str>,
    pub declarations: Vec<Declaration>,
    /// The indices of the declarations that are includes.
    pub(super) include_indices: Vec<usize>,
    /// The indices of the declarations that stand for function assets.
    pub(super) extern_indices: Vec<usize>,
    /// It is in the 1.x language, so only its tokens mean anything.
    pub is_legacy: bool,
    /// Doc lines that no declaration follows.
    pub trailing_doc: Doc,
    /// Every token except comments and the lines that the preprocessor removed. The last marks the end of the file.
    pub tokens: Vec<Token>,
    /// `//` and `/* */` comments outside raw blocks, and doc lines inside bodies, in order.
    pub comments: Vec<Span>,
    /// The HLSL between the braces of each `hlsl` block and `@custom` body, also in a broken declaration.
    pub raw_blocks: Vec<Span>,
    /// The lines that the preprocessor acted on.
    pub preprocessor_lines: Vec<Span>,
    /// The lines of the `#if` branches that are not taken.
    pub inactive_lines: Vec<Span>,
    /// A conditional is faulty, so the tree may not be what was meant. Errors found in it are not worth reporting.
    pub uncertain: bool,
    /// The diagnostics of the preprocessor, the lexer and the parser. `suppressions` has not been applied to them.
    pub diagnostics: Vec<Diagnostic>,
    pub suppressions: Suppressions,
}

impl SourceFile {
    /// Its includes, without a look at every declaration: a large header is asked once for each file that includes it.
    pub fn includes(&self) -> impl Iterator<Item = &Include> {
        self.include_indices.iter().filter_map(|index| match &self.declarations[*index].kind {
            DeclarationKind::Include(include) => Some(include),
            _ => None,
        })
    }

    /// Its `extern` prototypes, each with its doc block.
    pub fn externs(&self) -> impl Iterator<Item = (&Doc, &Function)> {
        self.extern_indices.iter().filter_map(|index| match &self.declarations[*index] {
            Declaration { doc, kind: DeclarationKind::Function(function), .. } => Some((doc, function)),
            _ => None,
        })
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub fn locate(&self, span: Span) -> Location {
        span.in_file(&self.path)
    }

    /// From the start of `span` to the end of the line that it ends on.
    pub fn to_line_end(&self, span: Span) -> Span {
        Span { end: span.end + line_length(&self.text[span.end as usize..]) as u32, ..span }
    }

    /// Adds a quick fix that replaces a misspelt word or string with `meant`. It is the first one in the diagnostic's
    /// span that holds `written`. If the span has the token `key`, the search starts after that.
    pub fn with_respelling(&self, diagnostic: Diagnostic, key: &str, written: &str, meant: &str) -> Diagnostic {
        let tokens = tokenize(&self.path, &self.text, diagnostic.location.span);
        let start = tokens.iter().position(|token| self.slice(token.span) == key).map_or(0, |key| key + 1);
        let is_it = |token: &&Token| match self.slice(token.span) {
            text if token.kind == TokenKind::String => text.split(['"', '/', '.']).any(|part| part.trim() == written),
            text => text == written,
        };
        match tokens[start..].iter().find(is_it) {
            Some(token) if token.kind != TokenKind::String && is_identifier(meant) && !is_type_name(meant) => {
                diagnostic.with_replacement_at(token.span, meant)
            }
            Some(token) => diagnostic.with_replacement_at(token.span, &quote(meant)),
            None => diagnostic,
        }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The declarations and the statements of passes that did not parse.
    pub fn broken_spans(&self) -> Vec<Span> {
        let spans = self.declarations.iter().flat_map(|declaration| match &declaration.kind {
            DeclarationKind::Broken(_) => vec![declaration.span],
            DeclarationKind::Pass(pass) => {
                let broken = pass.statements.iter().filter(|each| matches!(each.kind, PassStatementKind::Broken));
                broken.map(|statement| statement.span).collect()
            }
            _ => Vec::new(),
        });
        spans.collect()
    }

    /// The errors to report if another file includes this one: one for each declaration that only a pipeline can have.
    pub fn refusals_as_include(&self) -> Vec<Diagnostic> {
        let places = self.declarations.iter().filter_map(|declaration| match &declaration.kind {
            DeclarationKind::Buffer(Buffer { name, .. }) | DeclarationKind::Pass(Pass { name, .. }) => Some(name.span),
            DeclarationKind::Hlsl(block) => Some(block.word),
            _ => None,
        });
        let message = "this is part of a pipeline, so no other file can include the file that holds it";
        places.map(|span| crate::codes::PIPELINE_INCLUDED.at(self.locate(span), message)).collect()
    }

    pub fn tokens_in(&self, span: Span) -> &[Token] {
        let before = self.tokens_before(span.end);
        &before[before.partition_point(|token| token.span.start < span.start)..]
    }

    /// The tokens that end at or before `offset`: what an editor sees to the left of its cursor.
    pub fn tokens_before(&self, offset: u32) -> &[Token] {
        let tokens = &self.tokens[..self.tokens.len() - 1];
        &tokens[..tokens.partition_point(|token| token.span.end <= offset)]
    }
}

/// An identifier as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub doc: Doc,
    pub kind: DeclarationKind,
    /// The doc block is not included.
    pub span: Span,
}

/// The parser accepts each of these in any file, except that `Buffer`, `Pass`, `Hlsl` and `#pragma pipeline` come
/// only from a `.dsp`: elsewhere it reports them and leaves `Broken`.
#[derive(Clone, Debug)]
pub enum DeclarationKind {
    Pragma(Pragma),
    Include(Include),
    Variables(Variables),
    Function(Function),
    Struct(Struct),
    Buffer(Buffer),
    Pass(Pass),
    Hlsl(HlslBlock),
    /// A declaration that did not parse, with the names that it may declare. Uses of those are not reported as unknown.
    Broken(Vec<Name>),
}

pub(crate) const PRAGMAS_WITH_KEYS: [&str; 3] = ["pipeline", "material", "instance"];

#[derive(Clone, Debug)]
pub struct Pragma {
    pub name: Name,
    /// Only the arguments of `pipeline`, `material` and `instance` are parsed.
    pub arguments: Vec<PragmaArgument>,
}

#[derive(Clone, Debug)]
pub struct PragmaArgument {
    pub key: Name,
    /// For a string this is its content. Otherwise it is the value as written, with ` | ` between the members of a set.
    pub value: String,
    pub quoted: bool,
    pub value_span: Span,
}

impl PragmaArgument {
    pub fn span(&self) -> Span {
        self.key.span.to(self.value_span)
    }
}

/// `#include "path"` or `import "path";`.
#[derive(Clone, Debug)]
pub struct Include {
    /// The text between the quotes. A backslash is not an escape here.
    pub path: String,
    /// Includes the quotes.
    pub path_span: Span,
    pub is_import: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    None,
    Uniform,
    Static,
    Const,
    StaticConst,
}

impl Storage {
    pub fn is_constant(self) -> bool {
        matches!(self, Self::Const | Self::StaticConst)
    }
}

/// Globals, locals or the fields of a struct: `uniform float A = 1, B;`.
#[derive(Clone, Debug)]
pub struct Variables {
    pub storage: Storage,
    pub ty: Name,
    pub declarators: Vec<Declarator>,
}

#[derive(Clone, Debug)]
pub struct Declarator {
    pub name: Name,
    /// A dimension is `None` for `[]`.
    pub dimensions: Vec<Option<Expr>>,
    pub initializer: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Internal,
    Export,
    Extern,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub linkage: Linkage,
    pub return_type: Name,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: FunctionBody,
}

impl Function {
    /// Whether it stands for a function asset.
    pub fn is_extern(&self) -> bool {
        self.linkage == Linkage::Extern && matches!(self.body, FunctionBody::None)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub direction: Direction,
    pub ty: Name,
    /// Its initializer is the default value.
    pub declarator: Declarator,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum FunctionBody {
    /// A prototype.
    None,
    Graph(Block),
    /// The function has a `@custom` tag. The span is of the HLSL between the braces.
    Custom(Span),
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Name,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub variables: Variables,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    /// Includes the braces. It runs to the end of the file if the closing one is missing.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// Covers attributes such as `[unroll]`, which have no effect.
    pub attributes: Option<Span>,
    /// Includes the attributes.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Variables(Variables),
    Expr(Expr),
    Block(Block),
    If {
        condition: Expr,
        then: Box<Statement>,
        otherwise: Option<Box<Statement>>,
    },
    For {
        init: Option<Box<Statement>>,
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Box<Statement>,
    },
    While {
        condition: Expr,
        body: Box<Statement>,
    },
    DoWhile {
        body: Box<Statement>,
        condition: Expr,
    },
    Return(Option<Expr>),
    Break,
    Continue,
    Discard,
    /// A lone `;`, or a `#pragma` or `#region` line.
    Empty,
    /// A statement that did not parse, with the names that it may declare.
    Broken(Vec<Name>),
}

#[derive(Clone, Debug)]
pub struct Buffer {
    pub name: Name,
    pub format: Name,
    pub arguments: Vec<Setting>,
    /// Includes the parentheses.
    pub arguments_span: Option<Span>,
}

/// `Key = Value`.
#[derive(Clone, Debug)]
pub struct Setting {
    pub key: Name,
    pub value: Expr,
}

impl Setting {
    pub fn span(&self) -> Span {
        self.key.span.to(self.value.span)
    }
}

#[derive(Clone, Debug)]
pub struct Pass {
    pub name: Name,
    pub kind: Name,
    pub statements: Vec<PassStatement>,
    /// Includes the braces.
    pub body: Span,
}

#[derive(Clone, Debug)]
pub struct PassStatement {
    pub kind: PassStatementKind,
    /// Includes the `;`.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PassStatementKind {
    Setting(Setting),
    Read(Binding),
    Write(Binding),
    Param(Setting),
    Hlsl(HlslBlock),
    Broken,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub slot: Option<Name>,
    pub buffer: Name,
    /// Covers `.Previous`, if that is written.
    pub previous: Option<Span>,
}

impl Binding {
    /// The name inside the pass.
    pub fn slot_name(&self) -> &Name {
        self.slot.as_ref().unwrap_or(&self.buffer)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct HlslBlock {
    /// The word `hlsl`.
    pub word: Span,
    /// The text between the braces.
    pub code: Span,
}
