//! Converts document symbols and semantic tokens to the protocol's forms.

use lsp_types::{SemanticTokenModifier, SemanticTokenType, SemanticTokensLegend, SymbolInformation, Uri};
use passlab_model::editor::{DocumentSymbol, SemanticToken, SymbolKind};
use passlab_model::source::LineIndex;

use super::convert::range;

/// Deeper symbols become siblings, because a message is written by recursion.
const MAX_DEPTH: u32 = 16;

/// Only the protocol's standard types are used, so that every theme has a colour for them.
const TOKEN_TYPES: [SemanticTokenType; 9] = [
    SemanticTokenType::KEYWORD,
    SemanticTokenType::TYPE,
    SemanticTokenType::CLASS,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::MACRO,
];
const MODIFIERS: [SemanticTokenModifier; 2] = [SemanticTokenModifier::READONLY, SemanticTokenModifier::DEFAULT_LIBRARY];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend { token_types: TOKEN_TYPES.to_vec(), token_modifiers: MODIFIERS.to_vec() }
}

/// How an outline shows a kind of symbol, and how the text colours it.
fn appearance(kind: SymbolKind) -> (lsp_types::SymbolKind, SemanticTokenType) {
    use lsp_types::SymbolKind as Icon;
    match kind {
        SymbolKind::Keyword => (Icon::KEY, SemanticTokenType::KEYWORD),
        SymbolKind::Type => (Icon::STRUCT, SemanticTokenType::TYPE),
        SymbolKind::Pass => (Icon::CLASS, SemanticTokenType::CLASS),
        SymbolKind::Function => (Icon::FUNCTION, SemanticTokenType::FUNCTION),
        SymbolKind::Variable => (Icon::VARIABLE, SemanticTokenType::VARIABLE),
        SymbolKind::Constant => (Icon::CONSTANT, SemanticTokenType::VARIABLE),
        SymbolKind::Buffer => (Icon::ARRAY, SemanticTokenType::VARIABLE),
        SymbolKind::File => (Icon::FILE, SemanticTokenType::VARIABLE),
        SymbolKind::Parameter => (Icon::PROPERTY, SemanticTokenType::PARAMETER),
        SymbolKind::Member => (Icon::FIELD, SemanticTokenType::PROPERTY),
        SymbolKind::Key => (Icon::KEY, SemanticTokenType::PROPERTY),
        SymbolKind::Value => (Icon::ENUM_MEMBER, SemanticTokenType::ENUM_MEMBER),
        SymbolKind::Macro => (Icon::CONSTANT, SemanticTokenType::MACRO),
    }
}

/// Each token's place is given from that of the token before it.
pub fn tokens(lines: &LineIndex, tokens: &[SemanticToken]) -> Vec<lsp_types::SemanticToken> {
    let (text, mut previous) = (lines.text(), 0);
    let units = |text: &str| text.encode_utf16().count() as u32;
    let encode = |token: &SemanticToken| {
        let start = token.span.start as usize;
        let gap = &text[std::mem::replace(&mut previous, start)..start];
        let token_type = appearance(token.kind).1;
        lsp_types::SemanticToken {
            delta_line: (gap.matches(['\r', '\n']).count() - gap.matches("\r\n").count()) as u32,
            delta_start: units(gap.rsplit(['\r', '\n']).next().unwrap_or(gap)),
            length: units(&text[token.span.range()]),
            token_type: TOKEN_TYPES.iter().position(|known| *known == token_type).unwrap_or_default() as u32,
            token_modifiers_bitset: u32::from(token.kind == SymbolKind::Constant) | (u32::from(token.is_built_in) << 1),
        }
    };
    tokens.iter().map(encode).collect()
}

/// `symbols` must be in the order of the text.
#[expect(deprecated, reason = "the protocol's types have no other constructor")]
pub fn tree(lines: &LineIndex, mut symbols: &[DocumentSymbol]) -> Vec<lsp_types::DocumentSymbol> {
    let mut siblings = Vec::new();
    while let [symbol, rest @ ..] = symbols {
        let children;
        (children, symbols) =
            rest.split_at(rest.iter().take_while(|next| next.depth.min(MAX_DEPTH) > symbol.depth).count());
        siblings.push(lsp_types::DocumentSymbol {
            name: symbol.name.clone(),
            detail: Some(symbol.detail.clone()),
            kind: appearance(symbol.kind).0,
            tags: None,
            deprecated: None,
            range: range(lines, symbol.span),
            selection_range: range(lines, symbol.name_span),
            children: (!children.is_empty()).then(|| tree(lines, children)),
        });
    }
    siblings
}

/// The form for an editor that takes no tree.
#[expect(deprecated, reason = "the protocol's types have no other constructor")]
pub fn list(lines: &LineIndex, uri: &Uri, symbols: &[DocumentSymbol]) -> Vec<SymbolInformation> {
    let mut containers: Vec<String> = Vec::new();
    let describe = |symbol: &DocumentSymbol| {
        containers.truncate(symbol.depth as usize);
        let container_name = containers.last().cloned();
        containers.push(symbol.name.clone());
        SymbolInformation {
            name: symbol.name.clone(),
            kind: appearance(symbol.kind).0,
            tags: None,
            deprecated: None,
            location: lsp_types::Location::new(uri.clone(), range(lines, symbol.span)),
            container_name,
        }
    };
    symbols.iter().map(describe).collect()
}
