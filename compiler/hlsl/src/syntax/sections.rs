//! Cuts a text into its top-level functions and what lies between them, without preprocessing it.
//!
//! A caller can then leave out the functions that a shader never names, and tell whether an edit changed any token
//! that the shader reads. This text has three sections:
//!
//! ```text
//! #define K 2                                  other text, which names `define` and `K`
//! // Doubles.
//! float Twice(float X) { return K * X; }       the function `Twice`, with the comment above it
//! // The end.                                  other text; the last section is always of this kind
//! ```
//!
//! Macros can make the written text misleading, so [`Parsed::misread_functions`] compares it with a real parse.

use std::ops::Range;
use std::sync::Arc;

use passlab_model::order::Order;
use passlab_model::source::Span;
use xxhash_rust::xxh3::xxh3_64;

use super::ast::Item;
use super::lexer::lex;
use super::preprocess::header_name;
use super::token::{ChunkSpan, Kind, Token};
use super::{Chunk, Names, Parsed};

/// Stands for a name across texts, each of which has symbols of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameHash(pub u64);

impl NameHash {
    pub fn of(name: &str) -> Self {
        Self(xxh3_64(name.as_bytes()))
    }
}

pub struct Sections {
    /// They cover the whole text, in order.
    pub list: Vec<Section>,
    /// This also lists the lines that an `#if` disables.
    pub includes: Vec<IncludeLine>,
    /// The tokens alone do not tell what the text means or includes, as with `__LINE__` or `#include MACRO`.
    pub is_opaque: bool,
    /// It has more `{` than `}`.
    pub leaves_block_open: bool,
    /// The hashes of all names in the text, sorted.
    spellings: Vec<NameHash>,
}

pub struct Section {
    /// It starts at the end of the previous token, so it includes the comments above it.
    pub span: Span,
    pub function: Option<FunctionName>,
    /// Each word in it, once.
    pub names: Vec<NameHash>,
    /// Comments and the width of blanks do not change it.
    pub token_hash: u64,
    pub text_hash: u64,
}

pub struct FunctionName {
    pub text: Arc<str>,
    pub hash: NameHash,
}

pub struct IncludeLine {
    /// With forward slashes.
    pub written: String,
    /// From the `#` to the end of the line.
    pub span: Span,
}

const OPAQUE_NAMES: [&str; 4] = ["__LINE__", "__COUNTER__", "__has_include", "_Pragma"];

impl Sections {
    pub fn new(text: &str) -> Self {
        let mut names = Names::default();
        let tokens = lex(text, 0, &mut names);
        let mut scan = Scan { text, tokens: &tokens, names: &names, includes: Vec::new(), has_computed_include: false };
        let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
        let unclosed = count(Kind::OpenBrace).saturating_sub(count(Kind::CloseBrace));
        let functions = scan.functions(unclosed);
        let Scan { includes, has_computed_include, .. } = scan;

        let mut spellings: Vec<NameHash> = names.spellings().map(NameHash::of).collect();
        let mut builder = SectionBuilder::new(text, &tokens, &spellings);
        for function in functions {
            if builder.next < function.tokens.start {
                builder.cut(function.tokens.start, false);
            }
            let symbol = tokens[function.name].symbol;
            let section = builder.cut(function.tokens.end, false);
            section.function = Some(FunctionName { text: names[symbol].into(), hash: spellings[symbol.index()] });
            section.names.extend(function.ended_by.map(|name| spellings[tokens[name].symbol.index()]));
        }
        builder.cut(tokens.len(), true);
        let list = builder.sections;

        spellings.order();
        let is_opaque = has_computed_include || OPAQUE_NAMES.iter().any(|name| names.find(name).is_some());
        Self { list, includes, is_opaque, leaves_block_open: unclosed > 0, spellings }
    }

    /// For a text that is too large to be read.
    pub fn opaque() -> Self {
        Self { is_opaque: true, ..Self::new("") }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.spellings.binary_search(&NameHash::of(name)).is_ok()
    }

    /// The index of the section that holds this byte.
    pub fn index_at(&self, offset: u32) -> usize {
        self.list.partition_point(|section| section.span.end <= offset).min(self.list.len() - 1)
    }

    fn at(&self, site: ChunkSpan) -> &Section {
        &self.list[self.index_at(site.start)]
    }
}

/// Indices of tokens.
struct Function {
    tokens: Range<usize>,
    name: usize,
    /// The name of the next function, if this one lacks its `}`. The parser needs that one to recover at.
    ended_by: Option<usize>,
}

/// A function whose `{` has been read.
struct OpenFunction {
    start: usize,
    name: usize,
    /// How many of its own `#if`s are open.
    conditionals: usize,
}

impl OpenFunction {
    fn close(self, end: usize, ended_by: Option<usize>) -> Option<Function> {
        (self.conditionals == 0).then_some(Function { tokens: self.start..end, name: self.name, ended_by })
    }

    /// `None` if the directive has an effect beyond the function, which therefore cannot be left out.
    fn after(self, directive: &str) -> Option<Self> {
        let conditionals = match directive {
            "if" | "ifdef" | "ifndef" => self.conditionals + 1,
            "elif" | "else" if self.conditionals > 0 => self.conditionals,
            "endif" => self.conditionals.checked_sub(1)?,
            _ => return None,
        };
        Some(Self { conditionals, ..self })
    }
}

struct Scan<'a> {
    text: &'a str,
    tokens: &'a [Token],
    names: &'a Names,
    includes: Vec<IncludeLine>,
    has_computed_include: bool,
}

impl<'a> Scan<'a> {
    /// While `unclosed` braces remain, the start of a function ends the one before it, as it does for the parser.
    fn functions(&mut self, mut unclosed: usize) -> Vec<Function> {
        let tokens = self.tokens;
        let (mut functions, mut open) = (Vec::new(), None::<OpenFunction>);
        // `head` is where the top-level declaration that is being read starts.
        let (mut next, mut head, mut depth) = (0, 0, 0_usize);
        while let Some(token) = tokens.get(next) {
            if depth > 0 && unclosed > 0 && self.starts_function(next) {
                functions.extend(open.take().and_then(|open| open.close(next, Some(next + 1))));
                (unclosed, head, depth) = (unclosed.saturating_sub(depth), next, 0);
            }
            let start = next;
            next += 1;
            match token.kind {
                Kind::Hash if token.starts_line => {
                    next += tokens[next..].iter().take_while(|token| !token.starts_line).count();
                    let directive = self.directive(&tokens[start..next]);
                    open = open.and_then(|open| open.after(directive));
                }
                Kind::OpenBrace => {
                    if depth == 0 {
                        let name = function_name(&tokens[head..start]);
                        open = name.map(|name| {
                            let start = head + after_macro_calls(&tokens[head..head + name]);
                            OpenFunction { start, name: head + name, conditionals: 0 }
                        });
                    }
                    depth += 1;
                }
                Kind::CloseBrace => {
                    depth = depth.saturating_sub(1);
                    functions.extend(open.take_if(|_| depth == 0).and_then(|open| open.close(next, None)));
                }
                Kind::Semicolon => {}
                _ => continue,
            }
            head = next;
        }
        functions
    }

    /// Whether a line starts here with a type, a name and `(`.
    fn starts_function(&self, index: usize) -> bool {
        let [ty, name, open, ..] = &self.tokens[index..] else { return false };
        ty.starts_line
            && [ty.kind, name.kind, open.kind] == [Kind::Word, Kind::Word, Kind::OpenParen]
            && !name.starts_line
            && !matches!(ty.spelling(self.names), "return" | "else" | "case" | "do")
    }

    /// Returns the word after the `#`.
    fn directive(&mut self, line: &[Token]) -> &'a str {
        let word = line.get(1).map_or("", |word| word.spelling(self.names));
        if word == "include" {
            let end = line[line.len() - 1].site.end as usize;
            let end = self.text[end..].find(['\r', '\n']).map_or(self.text.len(), |length| end + length);
            let span = Span::new(line[0].site.start as usize, end);
            match header_name(&line[2..], self.names) {
                Some((written, _)) if !written.is_empty() => self.includes.push(IncludeLine { written, span }),
                _ => self.has_computed_include = true,
            }
        }
        word
    }
}

/// The index of the name, if the tokens before a `{` declare a function.
fn function_name(head: &[Token]) -> Option<usize> {
    let signature = match head {
        [signature @ .., Token { kind: Kind::Colon, .. }, Token { kind: Kind::Word, .. }] => signature,
        _ => head,
    };
    let mut depth = 0;
    let open = signature.iter().rposition(|token| {
        depth += i32::from(token.kind == Kind::CloseParen) - i32::from(token.kind == Kind::OpenParen);
        depth <= 0
    })?;
    let [.., result, name, paren] = &signature[..=open] else { return None };
    let is_named = name.kind == Kind::Word && paren.kind == Kind::OpenParen && depth == 0;
    (is_named && matches!(result.kind, Kind::Word | Kind::Greater)).then(|| open - 1)
}

/// Where a function starts among the tokens before its name. A macro call needs no `;`, so some may come first.
fn after_macro_calls(tokens: &[Token]) -> usize {
    let mut brackets = 0;
    let last_call = tokens.iter().rposition(|token| {
        brackets += i32::from(token.kind == Kind::CloseBracket) - i32::from(token.kind == Kind::OpenBracket);
        brackets == 0 && token.kind == Kind::CloseParen
    });
    last_call.map_or(0, |close| close + 1)
}

/// Makes sections of the tokens, from left to right.
struct SectionBuilder<'a> {
    text: &'a str,
    tokens: &'a [Token],
    /// By symbol.
    spellings: &'a [NameHash],
    /// By symbol, the index of the last section that has it.
    last_seen: Vec<usize>,
    next: usize,
    sections: Vec<Section>,
}

impl<'a> SectionBuilder<'a> {
    fn new(text: &'a str, tokens: &'a [Token], spellings: &'a [NameHash]) -> Self {
        Self { text, tokens, spellings, last_seen: vec![usize::MAX; spellings.len()], next: 0, sections: Vec::new() }
    }

    /// Adds the section that ends before the token `end`.
    fn cut(&mut self, end: usize, is_last: bool) -> &mut Section {
        let (tokens, index) = (&self.tokens[self.next..end], self.sections.len());
        let (mut names, mut bytes) = (Vec::with_capacity(tokens.len() / 4), vec![[0; 8]; tokens.len()]);
        for (token, bytes) in tokens.iter().zip(&mut bytes) {
            let spelling = self.spellings[token.symbol.index()];
            if token.kind == Kind::Word && std::mem::replace(&mut self.last_seen[token.symbol.index()], index) != index
            {
                names.push(spelling);
            }
            let spacing = if token.starts_line { 2 } else { u64::from(token.follows_space) };
            *bytes = (spelling.0 ^ ((token.kind as u64) << 2) ^ spacing).to_le_bytes();
        }
        let start = self.sections.last().map_or(0, |last| last.span.end);
        let span = Span { start, end: if is_last { self.text.len() as u32 } else { self.tokens[end - 1].site.end } };
        let text_hash = xxh3_64(self.text[span.range()].as_bytes());
        self.next = end;
        self.sections.push(Section {
            span,
            function: None,
            names,
            token_hash: xxh3_64(bytes.as_flattened()),
            text_hash,
        });
        &mut self.sections[index]
    }
}

impl Parsed {
    /// The sections that look like one function, but gave the parser something else or something more. For example,
    /// a macro in front of the function may declare a variable.
    pub fn misread_functions<'s>(&self, sections_of: impl Fn(&Chunk) -> Option<&'s Sections>) -> Vec<NameHash> {
        let map = &self.map;
        let sections: Vec<Option<&Sections>> = map.chunks.iter().map(sections_of).collect();
        let section_of = |token: &Token| {
            let site = map.visible(token);
            Some(sections[site.chunk as usize]?.at(site))
        };
        let mut is_explained = vec![false; map.tokens.len() - 1];
        for item in &self.ast.items {
            let Item::Function(function) = item else { continue };
            let range = function.span.start as usize..is_explained.len().min(function.span.end as usize);
            let Some(tokens @ [first, .., last]) = map.tokens.get(range.clone()) else { continue };
            let Some((first, last)) = section_of(first).zip(section_of(last)) else { continue };
            let name = &self.names[function.path.name.symbol];
            if std::ptr::eq(first, last) && first.function.as_ref().is_some_and(|written| *written.text == *name) {
                is_explained[range.start..][..tokens.len()].fill(true);
            }
        }
        let others = map.tokens.iter().zip(is_explained).filter(|(_, is_explained)| !is_explained);
        let mut names: Vec<NameHash> =
            others.filter_map(|(token, _)| Some(section_of(token)?.function.as_ref()?.hash)).collect();
        names.dedup();
        names
    }
}
