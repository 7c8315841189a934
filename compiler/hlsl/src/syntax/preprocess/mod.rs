//! The C preprocessor: chunks in, one stream of tokens out.

mod condition;
mod directives;
mod expand;
mod files;
mod macros;

use std::fmt::Write;
use std::rc::Rc;

use passlab_model::diagnostic::{Diagnostic, ascii_lookalike};
use passlab_model::source::FilePath;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::directives::DIRECTIVES;
use self::files::File;
pub(super) use self::files::header_name;
pub(super) use self::macros::Macros;
use super::ast::Ast;
use super::source_map::SourceMap;
use super::token::{ChunkSpan, Kind, Token};
use super::{Chunk, Includes, Input, Names, Origin, Parsed};
use crate::stage::STAGE_MACRO;
use crate::{codes, limits};

/// What DXC defines for Shader Model 6.0.
const PREDEFINED: &str = "\
#define __HLSL_VERSION 2021
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 8
#define __DXC_VERSION_RELEASE 0
#define __DXC_VERSION_COMMITS 0
#define __SHADER_TARGET_MAJOR 6
#define __SHADER_TARGET_MINOR 0
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
";

struct Preprocessor<'a> {
    out: Parsed,
    includes: &'a dyn Includes,
    /// The file being read, and below it those that include it.
    files: Vec<File>,
    /// The tokens of each included file, which is lexed once however often it is read.
    lexed: FxHashMap<FilePath, (u32, Rc<Vec<Token>>)>,
    /// Files that said `#pragma once`.
    once: FxHashSet<FilePath>,
    /// The conditionals that one chunk leaves open for the next.
    carried: Vec<directives::Conditional>,
    macros: Macros,
    /// Tokens to read before the file goes on, last first.
    pending: Vec<Token>,
    /// How many arguments are being expanded inside each other.
    depth: usize,
    in_condition: bool,
    counter: u32,
    budget: usize,
    /// A limit was reached, and nothing more is read.
    halted: bool,
}

/// The start of every shader, with DXC's macros and the input's own defined.
pub(super) fn begin(input: &Input<'_>) -> (Parsed, Macros) {
    let mut names = Names::default();
    let macros = Macros::new(&mut names);
    let (ast, map) = (Ast::default(), SourceMap::new());
    let (diagnostics, grammar_errors, pasted, omitted_functions) = Default::default();
    let out = Parsed {
        ast,
        names,
        map,
        diagnostics,
        grammar_errors,
        pasted,
        omitted_functions,
        incomplete: false,
        work: 0,
        optional: Default::default(),
    };
    preprocess(out, macros, &[predefined(input)], input.includes)
}

/// Adds the tokens of `chunks` to those that `out` has.
pub(super) fn preprocess(
    mut out: Parsed,
    macros: Macros,
    chunks: &[Chunk],
    includes: &dyn Includes,
) -> (Parsed, Macros) {
    let mut end = out.map.tokens.pop().map_or(ChunkSpan::default(), |end| end.site);
    let earlier = out.map.tokens.len();
    out.work = 0;
    let mut preprocessor = Preprocessor {
        out,
        includes,
        files: Vec::new(),
        lexed: FxHashMap::default(),
        once: FxHashSet::default(),
        carried: Vec::new(),
        macros,
        pending: Vec::new(),
        depth: 0,
        in_condition: false,
        counter: 0,
        budget: limits::TOKENS,
        halted: false,
    };
    for (index, chunk) in chunks.iter().enumerate() {
        let is_continued = chunks.get(index + 1).is_some_and(|next| next.continues(chunk));
        end = preprocessor.run(chunk.clone(), is_continued);
    }
    let Preprocessor { mut out, macros, halted, budget, .. } = preprocessor;
    out.work += if halted { limits::TOKENS } else { limits::TOKENS - budget };
    if halted {
        out.map.tokens.truncate(earlier);
    }
    out.map.tokens.push(Token::new(Kind::End, end));
    (out, macros)
}

fn predefined(input: &Input<'_>) -> Chunk {
    let mut text = PREDEFINED.to_owned();
    if !input.defines.iter().any(|(name, _)| name == STAGE_MACRO) {
        _ = writeln!(text, "#define {STAGE_MACRO} __SHADER_STAGE_PIXEL");
    }
    for (name, value) in input.defines {
        _ = writeln!(text, "#define {name} {}", value.replace(['\r', '\n'], " "));
    }
    Chunk::library("<predefined>", text)
}

impl Preprocessor<'_> {
    /// Reads a chunk and all that it includes, and returns where it ends.
    fn run(&mut self, chunk: Chunk, is_continued: bool) -> ChunkSpan {
        let end = chunk.text.len() as u32;
        let (chunk, tokens) = self.load(chunk);
        self.out.work += tokens.len();
        self.out.map.tokens.reserve(tokens.len());
        self.enter(chunk, tokens);
        self.file().conditionals = std::mem::take(&mut self.carried);
        while !self.files.is_empty() {
            self.copy_plain_tokens();
            let token = self.next_expanded();
            if token.kind == Kind::End {
                if is_continued && self.files.len() == 1 {
                    self.carried = std::mem::take(&mut self.file().conditionals);
                }
                self.leave();
            } else if let Some(token) = self.check_characters(token) {
                self.out.map.tokens.push(token);
            }
        }
        ChunkSpan { chunk, start: end, end }
    }

    /// Takes `cost` from the budget of work, and halts when that is spent.
    fn spend(&mut self, cost: usize, at: &Token) {
        match self.budget.checked_sub(cost) {
            Some(left) => self.budget = left,
            None => self.halt(at, format!("macros and includes expand to more than {} tokens", limits::TOKENS)),
        }
    }

    fn halt(&mut self, at: &Token, message: String) {
        self.error(at, message);
        self.halted = true;
        self.out.incomplete = true;
    }

    fn error(&mut self, at: &Token, message: String) {
        self.report(self.out.map.diagnostic_at(codes::HLSL_ERROR, at, message));
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if !self.halted {
            self.out.report(diagnostic);
        }
    }

    fn spelling(&self, token: &Token) -> &str {
        token.spelling(&self.out.names)
    }

    /// Reports a token that HLSL does not have, and returns what was probably meant.
    fn check_characters(&mut self, token: Token) -> Option<Token> {
        match token.kind {
            Kind::Word if token.foreign => Some(self.foreign_name(token)),
            Kind::Stray => self.stray(token),
            Kind::Unclosed => {
                let what =
                    if self.spelling(&token) == "/*" { "comment has no `*/`" } else { "string has no closing `\"`" };
                let opening = ChunkSpan { end: token.site.start + self.spelling(&token).len() as u32, ..token.site };
                self.error(&Token { site: opening, ..token }, format!("this {what}"));
                Some(Token { kind: Kind::Error, ..token })
            }
            _ => Some(token),
        }
    }

    fn stray(&mut self, token: Token) -> Option<Token> {
        let character = self.spelling(&token).chars().next()?;
        let code = format!("U+{:04X}", u32::from(character));
        let Some(ascii) = ascii_lookalike(character) else {
            let is_invisible = character.escape_debug().len() > 2 || character.is_control();
            let shown = if is_invisible { code } else { format!("`{character}`") };
            self.error(&token, format!("HLSL has no use for the character {shown}"));
            return (!is_invisible).then_some(Token { kind: Kind::Error, ..token });
        };
        if ascii == ' ' {
            self.report_lookalike(&token, format!("{code} is not an ordinary space"), " ");
            return None;
        }
        self.report_lookalike(&token, format!("`{character}` ({code}) is not `{ascii}`"), &ascii.to_string());
        let kind = Kind::punctuator(&[ascii as u8]).map_or(Kind::Error, |(kind, _)| kind);
        Some(Token { kind, foreign: true, ..token })
    }

    fn foreign_name(&mut self, token: Token) -> Token {
        let written = self.spelling(&token).to_owned();
        let ascii: String = written.chars().map(|letter| ascii_lookalike(letter).unwrap_or(letter)).collect();
        self.report_lookalike(&token, format!("`{written}` has full-width characters, and is not `{ascii}`"), &ascii);
        let kind = if ascii.starts_with(|first: char| first.is_ascii_digit()) { Kind::Number } else { Kind::Word };
        Token { kind, symbol: self.out.names.intern(&ascii), ..token }
    }

    /// Reports where the character is spelled, even in a macro, since that is where it must be changed.
    fn report_lookalike(&mut self, token: &Token, message: String, ascii: &str) {
        let help = if ascii == " " { "use a space".to_owned() } else { format!("use `{ascii}`") };
        let mut diagnostic = codes::HLSL_ERROR.at(self.out.map.locate(token.site), message).with_help(help);
        if matches!(self.out.map.chunks[token.site.chunk as usize].origin, Origin::User { .. }) {
            diagnostic = diagnostic.with_replacement(ascii);
        }
        self.report(diagnostic);
    }
}
