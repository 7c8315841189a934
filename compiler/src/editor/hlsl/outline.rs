//! Lists what HLSL declares outside its functions. It works from tokens, so the code need not compile, and every branch
//! of an `#if` counts.

use passlab_hlsl::syntax::{Lexeme, LexemeKind, lexemes};
use passlab_model::editor::{DocumentSymbol, SymbolKind};
use passlab_model::source::Span;

use crate::editor::outline::symbol;

/// The words before the name of something that has declarations in braces.
const CONTAINERS: [&str; 6] = ["struct", "class", "namespace", "cbuffer", "tbuffer", "enum"];

/// The symbols of the HLSL that fills `region` of `text`, in no particular order.
pub(in crate::editor) fn outline(text: &str, region: Span) -> Vec<DocumentSymbol> {
    let mut tokens = lexemes(&text[region.range()]);
    for token in &mut tokens {
        token.span = Span { start: region.start + token.span.start, end: region.start + token.span.end };
    }
    let (mut scanner, mut code) = (Scanner { text, symbols: Vec::new(), open: Vec::new() }, Vec::new());
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        match line {
            [Lexeme { text: "#", .. }, Lexeme { text: "define", .. }, name, ..] => {
                scanner.symbols.push(symbol(name.text, name.span, SymbolKind::Macro, "", extent(line)));
            }
            [Lexeme { text: "#", .. }, ..] => {}
            _ => code.extend_from_slice(line),
        }
    }
    scanner.scan(&code);
    scanner.symbols
}

struct Scanner<'a> {
    text: &'a str,
    symbols: Vec<DocumentSymbol>,
    /// The containers whose `}` has not come yet, as indices into `symbols`.
    open: Vec<usize>,
}

impl Scanner<'_> {
    fn scan(&mut self, code: &[Lexeme]) {
        // The current declaration starts at `start`. `head` has those of its tokens that are in no brackets.
        let (mut start, mut next, mut head) = (0, 0, Vec::new());
        while let Some(token) = code.get(next) {
            let at = next;
            next += 1;
            match token.text {
                ";" => self.variables(&head, extent(&code[start..next])),
                "}" => {
                    if let Some(closed) = self.open.pop() {
                        self.symbols[closed].span.end = token.span.end;
                    }
                }
                "{" if head.last().is_none_or(|last: &Lexeme| last.text != "=") => {
                    if !self.container(&head, code[start].span.to(code[code.len() - 1].span)) {
                        next = after_brackets(code, at);
                        self.function(&head, extent(&code[start..next]));
                    }
                }
                "(" | "[" | "{" => {
                    next = after_brackets(code, at);
                    // An attribute in front is no part of the type.
                    if !head.is_empty() {
                        head.push(Lexeme { span: extent(&code[at..next]), ..*token });
                    }
                    continue;
                }
                _ => {
                    head.push(*token);
                    continue;
                }
            }
            start = next;
            head.clear();
        }
    }

    /// Opens the container that `head` declares, if it is one. Until its `}` comes, it runs to the end of the code.
    fn container(&mut self, head: &[Lexeme], span: Span) -> bool {
        let Some(keyword) = head.iter().rposition(|token| CONTAINERS.contains(&token.text)) else { return false };
        // `template <class T> T F()` is a function.
        if head[keyword..].iter().any(|token| token.text == "(") && head[0].text == "template" {
            return false;
        }
        let name = head.get(keyword + 1).filter(|name| name.kind == LexemeKind::Word).unwrap_or(&head[keyword]);
        self.open.push(self.symbols.len());
        self.symbols.push(symbol(name.text, name.span, SymbolKind::Type, head[keyword].text, span));
        true
    }

    fn function(&mut self, head: &[Lexeme], span: Span) {
        let Some(open) = head.iter().rposition(|token| token.text == "(") else { return };
        let first = head[..open].iter().position(|token| token.text == "operator").unwrap_or(open.saturating_sub(1));
        if first > 0 && head[first].kind == LexemeKind::Word {
            let name = extent(&head[first..open]);
            let detail = format!("{} {}", self.slice(head[first - 1].span), self.slice(head[open].span));
            self.symbols.push(symbol(&self.text[name.range()], name, SymbolKind::Function, &detail, span));
        }
    }

    /// Adds each name of a declaration such as `static const float A[2] = { 1, 2 }, B : SEMANTIC;`.
    fn variables(&mut self, head: &[Lexeme], whole: Span) {
        let has = |word: &str| head.iter().any(|token| token.text == word);
        let is_in_struct =
            self.open.last().is_some_and(|open| ["struct", "class"].contains(&&*self.symbols[*open].detail));
        let kind = if has("typedef") {
            SymbolKind::Type
        } else if has("const") {
            SymbolKind::Constant
        } else if is_in_struct {
            SymbolKind::Member
        } else {
            SymbolKind::Variable
        };
        let ends_name = |token: &Lexeme| ["=", ":", "[", "("].contains(&token.text);
        let type_end = head[..head.iter().position(ends_name).unwrap_or(head.len())]
            .iter()
            .rposition(|token| token.text.starts_with('>'))
            .map_or(0, |last| last + 1);
        let mut ty = None;
        for declarator in head[type_end..].split(|token| token.text == ",") {
            let end = declarator.iter().position(ends_name).unwrap_or(declarator.len());
            let is_prototype = declarator.get(end).is_some_and(|token| token.text == "(");
            let Some(name) = declarator[..end].last().filter(|name| name.kind == LexemeKind::Word) else { return };
            let ty = *ty.get_or_insert(&head[..head.partition_point(|token| token.span.start < name.span.start)]);
            if is_prototype || ty.last().is_none_or(|last| CONTAINERS.contains(&last.text)) {
                return;
            }
            let is_alone = declarator.len() == head.len() - type_end;
            let span = if is_alone { whole } else { name.span.to(extent(declarator)) };
            self.symbols.push(symbol(name.text, name.span, kind, &self.text[extent(ty).range()], span));
        }
    }

    fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }
}

/// `tokens` must not be empty.
fn extent(tokens: &[Lexeme]) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}

/// The index after the bracket that closes the one at `open`. An unclosed `(` or `[` ends with its statement.
fn after_brackets(code: &[Lexeme], open: usize) -> usize {
    let opening = code[open].text;
    let closing = match opening {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    let mut depth = 0;
    for (index, token) in code.iter().enumerate().skip(open) {
        depth += i32::from(token.text == opening) - i32::from(token.text == closing);
        if depth == 0 {
            return index + 1;
        } else if opening != "{" && [";", "{"].contains(&token.text) {
            return index;
        }
    }
    code.len()
}
