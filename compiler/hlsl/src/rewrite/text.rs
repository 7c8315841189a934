//! The written tokens of a chunk. Operands are found here and not in the tree, so that a macro's body has them too.

use std::ops::Range;

use passlab_model::source::Span;

use crate::syntax::{KEYWORDS, Lexeme, LexemeKind, lexemes, type_names};

/// A run of tokens, by their indices.
pub type Run = Range<usize>;

pub struct Text<'a> {
    pub source: &'a str,
    tokens: Vec<Lexeme<'a>>,
    /// For each bracket, the one that it pairs with.
    partners: Vec<Option<usize>>,
    /// For each token, the stretch that it is in: plain code, a macro's body, or the rest of a directive.
    stretches: Vec<Stretch>,
}

#[derive(Clone, Copy, PartialEq)]
struct Stretch {
    start: usize,
    is_directive: bool,
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str) -> Self {
        let tokens = lexemes(source);
        let (mut partners, mut open) = (vec![None; tokens.len()], Vec::new());
        let (mut stretches, mut stretch) = (Vec::new(), Stretch { start: 0, is_directive: false });
        let mut body = None;
        for (index, token) in tokens.iter().enumerate() {
            if token.starts_line && (stretch.is_directive || token.text == "#") {
                (stretch, body) =
                    (Stretch { start: index, is_directive: token.text == "#" }, macro_body(&tokens, index));
                open.clear();
            } else if body == Some(index) {
                stretch.start = index;
            }
            stretches.push(stretch);
            match token.text {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => {
                    if let Some(partner) = open.pop() {
                        (partners[index], partners[partner]) = (Some(partner), Some(index));
                    }
                }
                _ => {}
            }
        }
        Self { source, tokens, partners, stretches }
    }

    pub fn token_at(&self, offset: u32) -> Option<usize> {
        self.tokens.binary_search_by_key(&offset, |token| token.span.start).ok()
    }

    /// The token `distance` after the one at `index`, or "" past either end of its stretch.
    pub fn near(&self, index: usize, distance: isize) -> &'a str {
        let other = index.wrapping_add_signed(distance);
        if self.stretches.get(other) == Some(&self.stretches[index]) { self.tokens[other].text } else { "" }
    }

    pub fn in_macro(&self, index: usize) -> bool {
        self.stretches[index].is_directive
    }

    pub fn span(&self, run: &Run) -> Span {
        self.tokens[run.start].span.to(self.tokens[run.end - 1].span)
    }

    /// The whole of the call whose name is at `name`, and its arguments.
    pub fn call(&self, name: usize) -> Option<(Run, Vec<Run>)> {
        let close = (self.near(name, 1) == "(").then(|| self.partners[name + 1])??;
        let (mut arguments, mut start) = (Vec::new(), name + 2);
        while start < close {
            let end = self.skip(start, |text| matches!(text, "," | ")"))?;
            arguments.push(start..end);
            start = end + 1;
        }
        Some((name..close + 1, arguments))
    }

    /// The end of the run from `start` up to a token outside brackets that `ends` it. It is never empty.
    fn skip(&self, start: usize, ends: impl Fn(&str) -> bool) -> Option<usize> {
        let mut at = start;
        loop {
            match self.near(start - 1, (at + 1 - start) as isize) {
                text if text.is_empty() || ends(text) => return (at > start).then_some(at),
                "(" | "[" => at = self.partners[at]? + 1,
                _ => at += 1,
            }
        }
    }

    /// The operands of the `*` or `*=` at `operator`.
    pub fn operands(&self, operator: usize) -> Option<[Run; 2]> {
        let last = (!self.near(operator, -1).is_empty()).then(|| operator - 1)?;
        if self.near(operator, 0) == "*=" {
            let end = self.skip(operator + 1, |text| matches!(text, ";" | "," | ")" | "]" | "}"))?;
            return Some([self.postfix_start(last)?..operator, operator + 1..end]);
        }
        let mut first = self.postfix_start(last)?;
        // What `*`, `/` and `%` join to the left is part of the operand.
        loop {
            while self.ends_cast(first) {
                first -= 3;
            }
            let signs = (1isize..).take_while(|back| matches!(self.near(first, -back), "-" | "+")).count() as isize;
            if !matches!(self.near(first, -signs - 1), "*" | "/" | "%") || self.near(first, -signs - 2).is_empty() {
                return Some([first..operator, operator + 1..self.unary_end(operator)?]);
            }
            first = self.postfix_start(first - signs as usize - 2)?;
        }
    }

    /// Whether a cast such as `(float3)` stands just before the token.
    fn ends_cast(&self, next: usize) -> bool {
        (self.near(next, -3), self.near(next, -1)) == ("(", ")") && type_names::numeric(self.near(next, -2)).is_some()
    }

    fn postfix_start(&self, mut first: usize) -> Option<usize> {
        loop {
            if matches!(self.near(first, 0), ")" | "]") {
                first = self.partners[first]?;
                let before = self.near(first, -1);
                if is_name(before) || (self.near(first, 0) == "[" && matches!(before, ")" | "]")) {
                    first -= 1;
                    continue;
                }
            } else if !matches!(self.tokens[first].kind, LexemeKind::Word | LexemeKind::Number) {
                return None;
            }
            if !matches!(self.near(first, -1), "." | "::") || self.near(first, -2).is_empty() {
                return Some(first);
            }
            first -= 2;
        }
    }

    /// The end of the unary expression that follows the token at `last`.
    fn unary_end(&self, mut last: usize) -> Option<usize> {
        loop {
            match self.near(last, 1) {
                "-" | "+" => last += 1,
                "(" if self.near(last, 3) == ")" && self.ends_cast_at(last + 3) => last += 3,
                "(" => break last = self.partners[last + 1]?,
                "" => return None,
                _ => break last += 1,
            }
        }
        loop {
            match self.near(last, 1) {
                "(" | "[" => last = self.partners[last + 1]?,
                "." | "::" if is_name(self.near(last, 2)) => last += 2,
                _ => return Some(last + 1),
            }
        }
    }

    fn ends_cast_at(&self, close: usize) -> bool {
        !self.near(close, 1).is_empty() && self.ends_cast(close + 1)
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && !KEYWORDS.contains(&text)
}

/// The first token of the body, if a `#define` starts at `hash`.
fn macro_body(tokens: &[Lexeme<'_>], hash: usize) -> Option<usize> {
    let [Lexeme { text: "#", .. }, Lexeme { text: "define", .. }, name, rest @ ..] = &tokens[hash..] else {
        return None;
    };
    let has_parameters = rest.first().is_some_and(|open| open.text == "(" && open.span.start == name.span.end);
    let mut line = rest.iter().take_while(|token| !token.starts_line);
    Some(hash + 3 + if has_parameters { line.position(|token| token.text == ")")? + 1 } else { 0 })
}

/// Whether no operator can pull the expression apart. `is_macro` tells the words that may stand for anything.
pub fn is_postfix(expression: &str, is_macro: impl Fn(&str) -> bool) -> bool {
    let (mut depth, mut previous) = (0, "");
    lexemes(expression).iter().all(|token| {
        let is_outside = depth == 0;
        depth += i32::from(matches!(token.text, "(" | "[")) - i32::from(matches!(token.text, ")" | "]"));
        let previous = std::mem::replace(&mut previous, token.text);
        !is_outside
            || match token.kind {
                LexemeKind::Word => previous == "." || (previous.is_empty() && !is_macro(token.text)),
                LexemeKind::Number => previous.is_empty(),
                _ => matches!(token.text, "." | "[") || (token.text == "(" && previous != ")"),
            }
    })
}
