//! Finds the functions, includes and identifiers of HLSL from its tokens, without compiling it. Spans are offsets into
//! the given text.

mod conditionals;

use std::borrow::Cow;

use passlab_model::source::{FilePath, Span, oversized};

use crate::syntax::lexer::{identifier_length, line_length, trim_blanks};
use crate::syntax::{SourceFile, Token, TokenKind, tokenize};
use conditionals::Conditionals;
pub use conditionals::Liveness;

/// The top level of a block or a file.
#[derive(Clone, Debug, Default)]
pub struct TopLevel {
    pub functions: Vec<Function>,
    /// It holds whole functions or types, not the statements of one function.
    pub has_declarations: bool,
    pub includes: Vec<Include>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub name_span: Span,
    /// Runs from its attributes through its `}`.
    pub span: Span,
    /// Every `[numthreads]` in front of it, whichever branch of an `#if` it is in.
    pub numthreads: Vec<NumThreads>,
}

impl Function {
    /// The first `[numthreads]` of three plain numbers. DreamShader takes this one even if an `#if` removes it.
    pub fn first_readable_numthreads(&self) -> Option<&NumThreads> {
        self.numthreads.iter().find(|attribute| attribute.size.is_some())
    }

    pub fn group_size(&self) -> Option<[u32; 3]> {
        self.first_readable_numthreads()?.size
    }
}

#[derive(Clone, Copy, Debug)]
pub struct NumThreads {
    /// Covers the word `numthreads`.
    pub span: Span,
    /// It is `None` unless the arguments are three plain numbers.
    pub size: Option<[u32; 3]>,
    pub liveness: Liveness,
}

#[derive(Clone, Debug)]
pub struct Include {
    /// It is empty if the path is not written in quotes or angle brackets.
    pub path: String,
    /// Runs from the `#` to the end of the line.
    pub line: Span,
}

impl TopLevel {
    pub fn new(text: &str, within: Span) -> Self {
        Self::scan(text, within, &tokens(text, within))
    }

    /// Like [`Self::new`], for a block of HLSL in a file that has been parsed.
    pub(crate) fn of_block(file: &SourceFile, block: Span) -> Self {
        Self::scan(&file.text, block, &block_tokens(file, block))
    }

    fn scan(text: &str, within: Span, tokens: &[Token]) -> Self {
        let mut scanner = Scanner { text, ..Scanner::default() };
        let mut directive_end = 0;
        for &token in tokens {
            if token.kind == TokenKind::Directive && token.span.start >= directive_end {
                let code = &text[..within.end as usize];
                directive_end = continued_line_end(code, token.span.start);
                scanner.conditionals.directive(&text[token.span.range()]);
                scanner.top_level.includes.extend(include(code, token.span));
            } else if token.span.start >= directive_end && token.kind != TokenKind::Doc {
                scanner.take(token);
            }
        }
        scanner.top_level
    }

    /// The paths of its `#include` lines, as they are written.
    pub fn included(&self) -> impl Iterator<Item = &str> {
        self.includes.iter().map(|include| include.path.as_str())
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// The `[numthreads]` that gives the entry its group size, if an `#if` may well have selected another size.
    pub fn doubtful_numthreads(&self, entry: &str) -> Option<NumThreads> {
        let used = *self.function(entry)?.first_readable_numthreads()?;
        // The branches of an `#if` can hold the attribute alone, or a whole definition each.
        let definitions = self.functions.iter().filter(|function| function.name == entry);
        let others: Vec<&NumThreads> = definitions
            .flat_map(|function| &function.numthreads)
            .filter(|other| other.span != used.span && other.liveness != Liveness::Dead)
            .collect();
        let any_differs = others.iter().any(|other| other.size != used.size);
        let is_doubtful = match used.liveness {
            Liveness::Live => false,
            Liveness::Conditional => any_differs,
            Liveness::Dead => any_differs || others.is_empty(),
        };
        is_doubtful.then_some(used)
    }
}

fn tokens(text: &str, within: Span) -> Vec<Token> {
    // The HLSL front end refuses such a file.
    if oversized(text).is_some() { Vec::new() } else { tokenize(&FilePath::default(), text, within) }
}

/// Reuses the file's tokens, unless the block may have others when it is lexed by itself. That happens if the file was
/// preprocessed, or if a `#` follows the block's `{` on the same line, where the file's lexer takes it for a stray.
fn block_tokens(file: &SourceFile, block: Span) -> Cow<'_, [Token]> {
    let [start, end] = [block.start, block.end].map(|at| file.tokens.partition_point(|token| token.span.start < at));
    let own = &file.tokens[start..end];
    if file.preprocessor_lines.is_empty() && own.first().is_none_or(|first| first.kind != TokenKind::Unknown) {
        Cow::Borrowed(own)
    } else {
        Cow::Owned(tokens(&file.text, block))
    }
}

/// The end of a `#` line, with the lines that backslashes join to it.
fn continued_line_end(text: &str, start: u32) -> u32 {
    let mut end = start as usize + line_length(&text[start as usize..]);
    while text[..end].ends_with('\\') && end < text.len() {
        end += if text[end..].starts_with("\r\n") { 2 } else { 1 };
        end += line_length(&text[end..]);
    }
    end as u32
}

fn include(text: &str, directive: Span) -> Option<Include> {
    let line = trim_blanks(&text[directive.range()][1..]);
    let ("include", operand) = line.split_at(identifier_length(line)) else { return None };
    let path = operand.split(['"', '<', '>']).nth(1).unwrap_or_default().to_owned();
    let end = directive.end + line_length(&text[directive.end as usize..]) as u32;
    Some(Include { path, line: Span { end, ..directive } })
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    top_level: TopLevel,
    /// The top-level tokens since the last `;` or `}`.
    head: Vec<Token>,
    /// Where each `numthreads` attribute is named in `head`, and whether an `#if` removes it.
    numthreads: Vec<(usize, Liveness)>,
    conditionals: Conditionals,
    depth: usize,
    /// The function whose body is open.
    open: Option<Function>,
}

impl Scanner<'_> {
    fn take(&mut self, token: Token) {
        match (&self.text[token.span.range()], self.depth) {
            ("{", 0) => {
                (self.open, self.depth) = (self.function(), 1);
                self.top_level.has_declarations |= self.open.is_some();
                self.clear_head();
            }
            ("{", _) => self.depth += 1,
            ("}", 1) => {
                self.depth = 0;
                let closed =
                    self.open.take().map(|function| Function { span: function.span.to(token.span), ..function });
                self.top_level.functions.extend(closed);
            }
            ("}", _) => self.depth = self.depth.saturating_sub(1),
            (";", 0) => self.clear_head(),
            (word, 0) => {
                let follows_bracket = || self.head.last().is_some_and(|last| &self.text[last.span.range()] == "[");
                let is_numthreads = word.eq_ignore_ascii_case("numthreads") && follows_bracket();
                self.top_level.has_declarations |=
                    is_numthreads || matches!(word, "groupshared" | "struct" | "cbuffer" | "tbuffer");
                if is_numthreads {
                    self.numthreads.push((self.head.len(), self.conditionals.current()));
                }
                self.head.push(token);
            }
            _ => {}
        }
    }

    fn clear_head(&mut self) {
        self.head.clear();
        self.numthreads.clear();
    }

    /// The index of the `(` of a function's parameters, if the head's `words` end with those.
    fn parameters(&self, words: &[&str]) -> Option<usize> {
        let (mut unclosed, mut last_closed) = (Vec::new(), None);
        for (index, word) in words.iter().enumerate() {
            match *word {
                "(" => unclosed.push(index),
                ")" => last_closed = unclosed.pop(),
                _ => {}
            }
        }
        match (unclosed.first(), words) {
            // A function that lacks its `)` still counts, so that the HLSL compiler gets to report it. The type before
            // its name distinguishes it from a call.
            (Some(&open), _) => {
                let ty = open.checked_sub(2)?;
                (self.head[ty].kind == TokenKind::Identifier || words[ty] == ">").then_some(open)
            }
            (None, [.., ")", ":", _] | [.., ")"]) => last_closed,
            _ => None,
        }
    }

    /// The function that the head declares, now that a `{` follows it.
    fn function(&self) -> Option<Function> {
        let words: Vec<&str> = self.head.iter().map(|token| &self.text[token.span.range()]).collect();
        let open = self.parameters(&words)?;
        let name = self.head[..open].last().filter(|name| name.kind == TokenKind::Identifier)?;
        let attribute = |&(index, liveness): &(usize, Liveness)| {
            let size = group_size(words.get(index + 1..open)?);
            Some(NumThreads { span: self.head[index].span, size, liveness })
        };
        (words[open - 1] != "switch").then(|| Function {
            name: words[open - 1].to_owned(),
            name_span: name.span,
            span: self.head[0].span,
            numthreads: self.numthreads.iter().filter_map(attribute).collect(),
        })
    }
}

/// Reads the arguments of an attribute from the `words` that follow its name.
fn group_size(words: &[&str]) -> Option<[u32; 3]> {
    let ["(", x, ",", y, ",", z, ")", "]", ..] = *words else { return None };
    let count = |text: &str| text.strip_suffix(['u', 'U']).unwrap_or(text).parse().ok().filter(|count| *count > 0);
    Some([count(x)?, count(y)?, count(z)?])
}

#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub span: Span,
    /// A `(` follows it.
    pub is_called: bool,
    /// A `.` precedes it.
    pub is_member: bool,
}

/// Every identifier outside comments and strings, those of `#` lines included.
pub fn identifiers(text: &str, within: Span) -> Vec<Identifier> {
    identifiers_among(text, &tokens(text, within))
}

/// Like [`identifiers`], for a block of HLSL in a file that has been parsed.
pub(crate) fn block_identifiers(file: &SourceFile, block: Span) -> Vec<Identifier> {
    identifiers_among(&file.text, &block_tokens(file, block))
}

fn identifiers_among(text: &str, lexed: &[Token]) -> Vec<Identifier> {
    let mut flat = Vec::with_capacity(lexed.len());
    for &token in lexed {
        match token.kind {
            TokenKind::Directive => {
                let operand = text[token.span.range()].trim_start_matches(['#', ' ', '\t']);
                flat.extend(tokens(text, Span { start: token.span.end - operand.len() as u32, ..token.span }));
            }
            TokenKind::Doc => {}
            _ => flat.push(token),
        }
    }
    let is = |index: Option<usize>, symbol| {
        index.and_then(|at| flat.get(at)).is_some_and(|token: &Token| &text[token.span.range()] == symbol)
    };
    let named = flat.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Identifier);
    named
        .map(|(at, token)| Identifier {
            span: token.span,
            is_called: is(Some(at + 1), "("),
            is_member: is(at.checked_sub(1), "."),
        })
        .collect()
}
