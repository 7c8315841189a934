//! Error recovery: after a rule fails, these functions skip to where the next declaration or statement starts.
//!
//! The caller then puts a `Broken` node over the failed text, so the tree still covers the file and parsing goes on.
//! Skipping ends after the `;` or `}` that closes the failed node, or before a line that clearly starts a new one.
//! Braces are counted, so nothing inside a nested block ends it.
//!
//! ```text
//! buffer Mask R8 Scale = 0.5
//! uniform float Gain;
//! ```
//!
//! The rule for a buffer fails at `R8`, where it expects `:`. There is no `;` on that line, so skipping ends before
//! `uniform`, and `Gain` is parsed as usual. The first line becomes `Broken([Mask, R8, Scale])`. The binder reports no
//! use of those names as unknown, so the one mistake gives one error.
//!
//! `first` is always the index of the failed node's first token. For a missing `;` or bracket, `missing.rs` avoids
//! skipping anything.

use super::Parser;
use super::declarations::STORAGE_WORDS;
use crate::syntax::Name;
use crate::syntax::lexer::TokenKind;

impl Parser<'_> {
    fn at_line_of_declaration(&self) -> bool {
        if !self.peek().starts_line {
            return false;
        }
        let storage =
            STORAGE_WORDS.iter().enumerate().take_while(|(n, _)| STORAGE_WORDS.contains(&self.word(*n))).count();
        matches!(self.peek().kind, TokenKind::Doc | TokenKind::Directive)
            || matches!((self.word(0), self.word(1)), ("struct" | "import", _) | ("hlsl", "{"))
            || (self.is_name(storage) && self.is_name(storage + 1))
    }

    /// Skips one token, or a whole `hlsl` block, so that its text is not reported as bad DreamShader.
    fn skip_token(&mut self) {
        let opens_hlsl = self.is("hlsl") && self.word(1) == "{";
        self.bump();
        if opens_hlsl {
            self.raw_block().ok();
        }
    }

    pub(super) fn skip_declaration(&mut self, first: usize) {
        let (mut braces, mut parens) = (0usize, 0usize);
        while !self.at_end() {
            if self.at > first && braces + parens == 0 && self.at_line_of_declaration() {
                return;
            }
            let word = self.word(0);
            self.skip_token();
            match word {
                ";" if braces == 0 => return,
                "}" if braces <= 1 => return,
                "{" => braces += 1,
                "}" => braces -= 1,
                "(" => parens += 1,
                ")" => parens = parens.saturating_sub(1),
                _ => {}
            }
        }
    }

    pub(super) fn skip_pass_statement(&mut self, first: usize) {
        if self.at == first && self.peek().kind == TokenKind::Directive {
            self.bump();
            return;
        }
        let mut braces = 0;
        while !self.at_end()
            && !(braces == 0 && (self.is("}") || (self.peek().starts_line && self.at_buffer_or_pass())))
        {
            let word = self.word(0);
            self.skip_token();
            match word {
                ";" if braces == 0 => return,
                "{" => braces += 1,
                "}" => braces -= 1,
                _ => {}
            }
        }
    }

    /// Skips a statement of a function, or a field of a struct. The `}` of the enclosing block is not consumed.
    pub(super) fn skip_statement(&mut self, first: usize) {
        let taken = &self.lexed.tokens[first..self.at];
        let count = |symbol| taken.iter().filter(|token| &self.text[token.span.range()] == symbol).count();
        let is_loop = &self.text[self.lexed.tokens[first].span.range()] == "for";
        let (mut braces, mut parens) = (count("{").saturating_sub(count("}")), count("(").saturating_sub(count(")")));
        while !self.at_end() {
            let starts_statement = self.at_line_of_declaration()
                || (self.peek().starts_line && matches!(self.word(0), "if" | "for" | "while" | "do" | "return"));
            if braces == 0 && (self.is("}") || (self.at > first && starts_statement)) {
                return;
            }
            match &self.text[self.bump().range()] {
                ";" if braces == 0 && !(is_loop && parens > 0) => return,
                "}" if braces == 1 && !matches!(self.word(0), "else" | ";") => return,
                "{" => braces += 1,
                "}" => braces -= 1,
                "(" => parens += 1,
                ")" => parens = parens.saturating_sub(1),
                _ => {}
            }
        }
    }

    /// The identifiers that stand where a broken node would declare a name: outside brackets, and not in a value.
    pub(super) fn names_since(&self, first: usize) -> Vec<Name> {
        let (mut names, mut depth, mut in_value) = (Vec::new(), 0usize, false);
        for (index, token) in self.lexed.tokens[first..self.at].iter().enumerate() {
            match &self.text[token.span.range()] {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                "=" if depth == 0 => in_value = true,
                "," if depth == 0 => in_value = false,
                text if token.kind == TokenKind::Identifier && depth == 0 && index > 0 && !in_value => {
                    names.push(Name { text: text.to_owned(), span: token.span });
                }
                _ => {}
            }
        }
        names
    }
}
