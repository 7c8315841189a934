//! The table of macros, and `#define`.

use std::sync::Arc;

use super::Preprocessor;
use super::directives::Line;
use crate::codes;
use crate::syntax::source_map::MacroRecord;
use crate::syntax::token::{ChunkSpan, Kind, Token};
use crate::syntax::{Names, Symbol};

pub(super) struct Macro {
    /// `None` for a macro without parentheses.
    pub parameters: Option<Vec<Symbol>>,
    /// The last parameter takes all the arguments that are left.
    pub variadic: bool,
    pub body: Vec<Token>,
    name: ChunkSpan,
}

impl Macro {
    pub fn parameter(&self, token: &Token) -> Option<usize> {
        self.parameters.as_ref().filter(|_| token.kind == Kind::Word)?.iter().position(|name| *name == token.symbol)
    }

    fn means_the_same(&self, other: &Self) -> bool {
        let spelling = |token: &Token| (token.kind, token.symbol);
        self.parameters == other.parameters && self.body.iter().map(spelling).eq(other.body.iter().map(spelling))
    }
}

/// The names that the preprocessor itself gives a meaning.
#[derive(Clone, Copy)]
pub(super) enum Special {
    Line,
    File,
    Counter,
    Pragma,
    HasInclude,
    Defined,
}

#[derive(Clone)]
pub(super) enum Meaning {
    Macro(Arc<Macro>),
    Special(Special),
}

#[derive(Clone, Default)]
struct Entry {
    meaning: Option<Meaning>,
    /// Its replacement is being read.
    expanding: bool,
}

/// Indexed by symbol, as every word of a shader is looked up.
#[derive(Clone)]
pub(in crate::syntax) struct Macros {
    entries: Vec<Entry>,
    /// What `#pragma push_macro` has put aside.
    pushed: Vec<(Symbol, Option<Meaning>)>,
}

impl Macros {
    pub fn new(names: &mut Names) -> Self {
        let mut macros = Self { entries: Vec::new(), pushed: Vec::new() };
        for (name, special) in [
            ("__LINE__", Special::Line),
            ("__FILE__", Special::File),
            ("__COUNTER__", Special::Counter),
            ("_Pragma", Special::Pragma),
            ("__has_include", Special::HasInclude),
            ("defined", Special::Defined),
        ] {
            macros.entry(names.intern(name)).meaning = Some(Meaning::Special(special));
        }
        macros
    }

    fn entry(&mut self, name: Symbol) -> &mut Entry {
        if name.index() >= self.entries.len() {
            self.entries.resize(name.index() + 1, Entry::default());
        }
        &mut self.entries[name.index()]
    }

    pub(super) fn meaning(&self, name: Symbol) -> Option<&Meaning> {
        self.entries.get(name.index())?.meaning.as_ref()
    }

    pub fn is_defined(&self, name: Symbol) -> bool {
        !matches!(self.meaning(name), None | Some(Meaning::Special(Special::Defined)))
    }

    pub fn undefine(&mut self, name: Symbol) {
        self.entry(name).meaning = None;
    }

    pub fn is_expanding(&self, name: Symbol) -> bool {
        self.entries.get(name.index()).is_some_and(|entry| entry.expanding)
    }

    pub fn set_expanding(&mut self, name: Symbol, expanding: bool) {
        self.entry(name).expanding = expanding;
    }

    pub fn push(&mut self, name: Symbol) {
        self.pushed.push((name, self.meaning(name).cloned()));
    }

    pub fn pop(&mut self, name: Symbol) {
        if let Some(index) = self.pushed.iter().rposition(|(pushed, _)| *pushed == name) {
            self.entry(name).meaning = self.pushed.remove(index).1;
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, line: &Line<'_>) {
        let Some(name) = self.macro_name(line) else { return };
        if self.spelling(&name) == "defined" {
            return self.error(&name, "`defined` cannot be the name of a macro".to_owned());
        }
        let mut definition = Macro { parameters: None, variadic: false, body: Vec::new(), name: name.site };
        let mut body = &line.operands[1..];
        if body.first().is_some_and(|first| first.kind == Kind::OpenParen && !first.follows_space) {
            let Some(length) = self.parameters(body, &mut definition) else {
                self.out.incomplete = true;
                return;
            };
            body = &body[length..];
        }
        definition.body = body.to_vec();
        if let Some((at, fault)) = misplaced_operator(&definition) {
            self.out.incomplete = true;
            return self.error(at, fault.to_owned());
        }
        if let Some(Meaning::Macro(old)) = self.macros.meaning(name.symbol)
            && !old.means_the_same(&definition)
        {
            self.report_redefinition(&name, old.name);
        }
        let whole = line.operands.last().map_or(name.site, |last| name.site.to(last.site));
        self.out.map.macros.push(MacroRecord { symbol: name.symbol, name: name.site, whole });
        self.macros.entry(name.symbol).meaning = Some(Meaning::Macro(Arc::new(definition)));
    }

    fn report_redefinition(&mut self, name: &Token, old: ChunkSpan) {
        let message = format!("`{}` is defined already, as something else", self.spelling(name));
        let warning = self.out.map.diagnostic_at(codes::MACRO_REDEFINED, name, message);
        self.report(match self.out.map.chunks[old.chunk as usize].origin {
            crate::syntax::Origin::Library { .. } => warning.with_help("the engine defines it; `#undef` it first"),
            _ => warning.with_label(self.out.map.locate(old), "the earlier definition"),
        });
    }

    /// Reads the list that `tokens` begins with, and returns its length.
    fn parameters(&mut self, tokens: &[Token], definition: &mut Macro) -> Option<usize> {
        let mut names = Vec::new();
        let mut previous = Kind::OpenParen;
        for (index, token) in tokens.iter().enumerate().skip(1) {
            let Some(token) = self.check_characters(*token) else { continue };
            match (previous, token.kind) {
                (Kind::OpenParen | Kind::Comma, Kind::Word) if names.contains(&token.symbol) => {
                    self.error(&token, format!("the macro has two parameters named `{}`", self.spelling(&token)));
                    return None;
                }
                (Kind::OpenParen | Kind::Comma, Kind::Word) => names.push(token.symbol),
                (Kind::OpenParen | Kind::Comma, Kind::Ellipsis) => names.push(self.out.names.intern("__VA_ARGS__")),
                (Kind::Word, Kind::Comma | Kind::Ellipsis) => {}
                (Kind::OpenParen | Kind::Word | Kind::Ellipsis, Kind::CloseParen) => {
                    definition.variadic = previous == Kind::Ellipsis;
                    definition.parameters = Some(names);
                    return Some(index + 1);
                }
                _ => {
                    self.error(&token, format!("`{}` cannot stand among a macro's parameters", self.spelling(&token)));
                    return None;
                }
            }
            previous = token.kind;
        }
        self.error(&tokens[0], "the macro's parameters have no closing `)`".to_owned());
        None
    }
}

fn misplaced_operator(definition: &Macro) -> Option<(&Token, &'static str)> {
    let body = &definition.body;
    if let Some(paste) = body.first().into_iter().chain(body.last()).find(|token| token.kind == Kind::HashHash) {
        return Some((paste, "`##` needs something to join on each side"));
    }
    definition.parameters.as_ref()?;
    let quotes_nothing = |(index, token): &(usize, &Token)| {
        token.kind == Kind::Hash && body.get(index + 1).and_then(|next| definition.parameter(next)).is_none()
    };
    let (_, hash) = body.iter().enumerate().find(quotes_nothing)?;
    Some((hash, "`#` in a macro must be followed by one of its parameters"))
}
