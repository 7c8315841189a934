//! The stack of open files, and `#include`.

use std::rc::Rc;

use passlab_model::source::{LineIndex, oversized};

use super::Preprocessor;
use super::directives::{Conditional, Line};
use super::expand::spell;
use crate::limits;
use crate::syntax::lexer::{lex, lex_parts};
use crate::syntax::token::{ChunkSpan, Kind, Token};
use crate::syntax::{Chunk, Names, Origin};

pub(super) struct File {
    pub chunk: u32,
    pub tokens: Rc<Vec<Token>>,
    pub next: usize,
    pub conditionals: Vec<Conditional>,
    /// An offset and the number of its line, as `#line` has left it. Lines are counted on from here.
    pub line: (u32, u32),
    /// The name that `#line` gave it, with quotes.
    pub alias: Option<String>,
}

impl File {
    /// Whether no `#if` cuts the next token.
    fn is_live(&self) -> bool {
        self.conditionals.last().is_none_or(Conditional::is_live)
    }
}

impl Preprocessor<'_> {
    pub(super) fn load(&mut self, chunk: Chunk) -> (u32, Rc<Vec<Token>>) {
        let index = self.out.map.chunks.len() as u32;
        // What we write for a material is bounded by the size of its graph.
        let refusal = oversized(&chunk.text).filter(|_| matches!(chunk.origin, Origin::User { .. }));
        let tokens = match &chunk.parts {
            _ if refusal.is_some() => Vec::new(),
            Some(parts) => lex_parts(&chunk.text, parts, index, &mut self.out.names),
            None => lex(&chunk.text, index, &mut self.out.names),
        };
        self.out.map.chunks.push(chunk);
        if let Some(message) = refusal {
            self.halt(&Token::new(Kind::End, ChunkSpan { chunk: index, start: 0, end: 0 }), message);
        }
        (index, tokens.into())
    }

    pub(super) fn enter(&mut self, chunk: u32, tokens: Rc<Vec<Token>>) {
        let line = match self.out.map.chunks[chunk as usize].origin {
            Origin::User { line, .. } => line,
            _ => 1,
        };
        self.files.push(File { chunk, tokens, next: 0, conditionals: Vec::new(), line: (0, line), alias: None });
    }

    pub(super) fn leave(&mut self) {
        for open in self.files.pop().into_iter().flat_map(|file| file.conditionals) {
            self.error(&open.directive, format!("this `#{}` has no `#endif`", self.spelling(&open.directive)));
        }
    }

    pub(super) fn file(&mut self) -> &mut File {
        self.files.last_mut().expect("tokens are only read while a file is open")
    }

    pub(super) fn chunk(&mut self) -> &Chunk {
        let index = self.file().chunk;
        &self.out.map.chunks[index as usize]
    }

    /// The next token of the open file that no directive takes or cuts. At its end that is `End`, again and again.
    pub(super) fn next_in_file(&mut self) -> Token {
        loop {
            let halted = self.halted;
            let file = self.file();
            let Some(&token) = file.tokens.get(file.next).filter(|_| !halted) else {
                return Token::new(Kind::End, ChunkSpan::default());
            };
            file.next += 1;
            let is_live = file.is_live();
            if token.kind == Kind::Hash && token.starts_line {
                self.directive(is_live);
            } else if is_live {
                return token;
            }
        }
    }

    /// Copies the open file's tokens to the output, up to the first that may be a macro, a directive or an error.
    pub(super) fn copy_plain_tokens(&mut self) {
        let Some(file) = self.files.last_mut() else { return };
        if self.halted || !self.pending.is_empty() || !file.is_live() {
            return;
        }
        let is_plain = |token: &&Token| match token.kind {
            Kind::Word => !token.foreign && self.macros.meaning(token.symbol).is_none(),
            Kind::Hash | Kind::Stray | Kind::Unclosed => false,
            _ => true,
        };
        let rest = &file.tokens[file.next..];
        let count = rest.iter().take_while(is_plain).count();
        self.out.map.tokens.extend_from_slice(&rest[..count]);
        file.next += count;
    }

    /// The number of the line that `offset` of the open file is on.
    pub(super) fn line_at(&mut self, offset: u32) -> u32 {
        let (from, line) = self.file().line;
        let between = self.chunk().text.get(from.min(offset) as usize..from.max(offset) as usize).unwrap_or_default();
        let lines = LineIndex::new(between).position(between.len() as u32).line - 1;
        let line = if offset < from { line.saturating_sub(lines) } else { line.saturating_add(lines) };
        self.file().line = (offset, line);
        line
    }

    pub(super) fn include(&mut self, line: &Line<'_>) {
        let operands = match line.operands.first().map(|token| token.kind) {
            Some(Kind::Word) => self.expand_all(line.operands),
            _ => line.operands.to_vec(),
        };
        let Some((written, length)) = header_name(&operands, &self.out.names) else {
            self.out.incomplete = true;
            return self.bad_operand(line, "a file name in quotes");
        };
        self.expect_end(&operands[length..], line);
        let at = Token { site: operands[0].site.to(operands[length - 1].site), ..operands[0] };
        if self.files.len() > limits::INCLUDE_DEPTH {
            let limit = limits::INCLUDE_DEPTH;
            return self.halt(&at, format!("includes nest more than {limit} deep; does a file lack `#pragma once`?"));
        }
        match self.open(&written) {
            Ok(chunk) if self.once.contains(chunk.path()) => {}
            Ok(chunk) => self.enter_included(chunk, &at),
            Err(message) => {
                self.out.incomplete = true;
                self.error(&at, message);
            }
        }
    }

    pub(super) fn open(&mut self, written: &str) -> Result<Chunk, String> {
        self.includes.open(self.chunk().path(), written)
    }

    fn enter_included(&mut self, chunk: Chunk, at: &Token) {
        let path = chunk.path().clone();
        let (index, tokens) = self.lexed.get(&path).cloned().unwrap_or_else(|| self.load(chunk));
        self.lexed.insert(path, (index, tokens.clone()));
        self.spend(tokens.len(), at);
        self.out.map.tokens.reserve(tokens.len());
        self.enter(index, tokens);
    }
}

/// Reads `"path"` or `<path>`. Returns the path with forward slashes, and how many tokens it took.
pub(in crate::syntax) fn header_name(tokens: &[Token], names: &Names) -> Option<(String, usize)> {
    let (written, length) = match tokens.first()?.kind {
        Kind::String => (tokens[0].spelling(names).trim_matches('"').to_owned(), 1),
        Kind::Less => {
            let close = tokens.iter().position(|token| token.kind == Kind::Greater)?;
            (spell(&tokens[1..close], names), close + 1)
        }
        _ => return None,
    };
    Some((written.replace('\\', "/"), length))
}
