//! The compiler's answers to an editor.

use serde::{Deserialize, Serialize};

use crate::source::{FilePath, Span, TextEdit};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completions {
    /// The half-typed word that an item replaces. The editor does the filtering.
    pub replace: Span,
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub label: String,
    pub kind: SymbolKind,
    /// A type or a signature.
    pub detail: String,
    pub doc: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SymbolKind {
    Keyword,
    Type,
    Function,
    Variable,
    Constant,
    Member,
    Key,
    Value,
    Buffer,
    Macro,
    File,
    Pass,
    Parameter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hover {
    pub span: Span,
    /// A declaration, shown as code.
    pub code: String,
    /// Plain text, which may be the user's own.
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignatureHelp {
    pub signatures: Vec<Signature>,
    pub active_signature: usize,
    pub active_parameter: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub label: String,
    /// Where each parameter stands in `label`.
    pub parameters: Vec<Span>,
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileEdits {
    pub path: FilePath,
    pub edits: Vec<TextEdit>,
}

/// An entry of a file's outline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DocumentSymbol {
    pub name: String,
    pub kind: SymbolKind,
    /// Its type, its format or its kind of pass.
    pub detail: String,
    /// The whole declaration.
    pub span: Span,
    pub name_span: Span,
    /// How many other entries enclose it.
    pub depth: u32,
}

/// What a word of a file is, for an editor to colour it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SemanticToken {
    pub span: Span,
    pub kind: SymbolKind,
    /// The language or the engine declares it.
    pub is_built_in: bool,
}

/// The words that an editor colours.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary {
    pub keywords: Vec<String>,
    pub types: Vec<String>,
    pub constants: Vec<String>,
}
