//! Expands macros, by the rules of C.
//!
//! A macro's replacement is pushed onto the `pending` stack and read again, so the macros in it expand too. A
//! `MacroEnd` token follows it. Until that is read, the macro is disabled, and each use of its name is marked `frozen`
//! and never expands. An argument is expanded before it is substituted, unless it is an operand of `#` or `##`. With
//!
//! ```text
//! #define K 2
//! #define F(x) x * F(K)
//! ```
//!
//! the call `F(K)` goes through these steps:
//!
//! ```text
//! output      pending                 step
//!             2 * F ( K ) MacroEnd    The argument `K` expands to `2`, which replaces `x`. `F` is disabled.
//! 2 * F (     K ) MacroEnd            The inner `F` is frozen.
//! 2 * F ( 2 )                         `K` expands, and `MacroEnd` enables `F` again.
//! ```

use super::Preprocessor;
use super::files::header_name;
use super::macros::{Macro, Meaning, Special};
use crate::syntax::lexer::lex;
use crate::syntax::source_map::Call;
use crate::syntax::token::{ChunkSpan, Kind, Token};
use crate::syntax::{Names, Origin};
use crate::{codes, limits};

impl Preprocessor<'_> {
    fn next_unexpanded(&mut self) -> Token {
        loop {
            let mut token = self.pending.pop().unwrap_or_else(|| self.next_in_file());
            match token.kind {
                Kind::MacroEnd => self.macros.set_expanding(token.symbol, false),
                Kind::Word => {
                    token.frozen |= self.macros.is_expanding(token.symbol);
                    return token;
                }
                _ => return token,
            }
        }
    }

    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next_unexpanded();
            if token.kind != Kind::Word || token.frozen || self.halted {
                return token;
            }
            let left = match self.macros.meaning(token.symbol).cloned() {
                None => Some(token),
                Some(Meaning::Macro(definition)) => self.invoke(token, &definition),
                Some(Meaning::Special(special)) => self.special(token, special),
            };
            if let Some(token) = left {
                return token;
            }
        }
    }

    /// Expands `tokens` as if nothing followed them.
    pub(super) fn expand_all(&mut self, tokens: &[Token]) -> Vec<Token> {
        let mut expanded = Vec::with_capacity(tokens.len());
        let Some(first) = tokens.first() else { return expanded };
        if self.depth >= limits::MACRO_NESTING {
            self.halt(first, format!("macro calls nest more than {} deep", limits::MACRO_NESTING));
            return expanded;
        }
        self.depth += 1;
        self.spend(tokens.len(), first);
        self.pending.push(Token::new(Kind::End, ChunkSpan::default()));
        self.pending.extend(tokens.iter().rev());
        expanded.extend(std::iter::repeat_with(|| self.next_expanded()).take_while(|token| token.kind != Kind::End));
        self.depth -= 1;
        expanded
    }

    /// Pushes the macro's replacement to be read again. Returns a token instead if the name does not expand.
    fn invoke(&mut self, name: Token, definition: &Macro) -> Option<Token> {
        let mut inside = Vec::new();
        if definition.parameters.is_some() {
            match self.parenthesised(&name) {
                Ok(tokens) => inside = tokens,
                Err(left) => return Some(left),
            }
        } else if let [only] = definition.body[..]
            && only.symbol == name.symbol
        {
            return Some(Token { frozen: true, ..name });
        }
        let call = self.record_call(&name, &mut inside);
        let Some(arguments) = self.arguments(&name, definition, &inside) else {
            return Some(Token { kind: Kind::Error, ..name });
        };
        let mut replacement = self.substitute(definition, &arguments, call);
        if let Some(first) = replacement.first_mut() {
            (first.starts_line, first.follows_space) = (name.starts_line, name.follows_space);
        }
        self.spend(replacement.len(), &name);
        self.macros.set_expanding(name.symbol, true);
        self.pending.push(Token { kind: Kind::MacroEnd, ..name });
        self.pending.extend(replacement.iter().rev());
        None
    }

    /// Reads the arguments and the closing parenthesis. On failure, returns the token to put out for `name`.
    fn parenthesised(&mut self, name: &Token) -> Result<Vec<Token>, Token> {
        let open = self.next_unexpanded();
        if open.kind != Kind::OpenParen {
            self.pending.push(open);
            return Err(*name);
        }
        let mut inside = Vec::new();
        let mut depth = 1;
        while depth > 0 {
            let token = self.next_unexpanded();
            inside.push(token);
            match token.kind {
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                Kind::End => {
                    self.error(name, format!("this call of the macro `{}` has no closing `)`", self.spelling(name)));
                    self.spend(inside.len(), name);
                    self.pending.extend(inside.iter().rev());
                    return Err(Token { kind: Kind::Error, ..*name });
                }
                _ => {}
            }
        }
        Ok(inside)
    }

    /// Notes a call that is written in a file, so that its tokens can be traced to it.
    fn record_call(&mut self, name: &Token, inside: &mut [Token]) -> u32 {
        if name.from_macro {
            return name.call;
        }
        let call = self.out.map.calls.len() as u32;
        let site = inside.last().map_or(name.site, |close| name.site.to(self.out.map.visible(close)));
        self.out.map.calls.push(Call { site, parent: name.call });
        for token in inside.iter_mut().filter(|token| !token.from_macro && token.call == name.call) {
            token.call = call;
        }
        call
    }

    fn arguments<'t>(&mut self, name: &Token, definition: &Macro, inside: &'t [Token]) -> Option<Vec<&'t [Token]>> {
        let wanted = definition.parameters.as_ref().map_or(0, Vec::len);
        let inside = &inside[..inside.len().saturating_sub(1)];
        if wanted == 0 && inside.is_empty() {
            return Some(Vec::new());
        }
        let mut depth = 0;
        let separates = |token: &Token| {
            depth += i32::from(token.kind == Kind::OpenParen) - i32::from(token.kind == Kind::CloseParen);
            depth == 0 && token.kind == Kind::Comma
        };
        let most = if definition.variadic { wanted } else { usize::MAX };
        let mut arguments: Vec<&[Token]> = inside.splitn(most, separates).collect();
        if definition.variadic && arguments.len() + 1 == wanted {
            arguments.push(&[]);
        }
        if arguments.len() == wanted {
            return Some(arguments);
        }
        let (least, wanted) = if definition.variadic { ("at least ", wanted - 1) } else { ("", wanted) };
        let (plural, given) = (if wanted == 1 { "" } else { "s" }, arguments.len());
        let message =
            format!("the macro `{}` takes {least}{wanted} argument{plural}, not {given}", self.spelling(name));
        self.error(name, message);
        None
    }

    fn substitute(&mut self, definition: &Macro, arguments: &[&[Token]], call: u32) -> Vec<Token> {
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut result: Vec<Token> = Vec::with_capacity(definition.body.len());
        let mut body = definition.body.iter().map(|token| Token { from_macro: true, call, ..*token }).peekable();
        // Where the left operand of a `##` starts in `result`, and whether one has just been read.
        let (mut operand_start, mut pastes) = (0, false);
        while let Some(token) = body.next().filter(|_| !self.halted) {
            if token.kind == Kind::HashHash {
                pastes = true;
                continue;
            }
            let start = result.len();
            let is_pasted = pastes || body.peek().is_some_and(|next| next.kind == Kind::HashHash);
            match definition.parameter(&token) {
                Some(index) if is_pasted => result.extend(arguments[index]),
                Some(index) => {
                    result.extend(&*expanded[index].get_or_insert_with(|| self.expand_all(arguments[index])))
                }
                None if token.kind == Kind::Hash && definition.parameters.is_some() => {
                    let index = body.next().and_then(|next| definition.parameter(&next));
                    result.extend(index.map(|index| self.stringise(token, arguments[index])));
                }
                None => result.push(token),
            }
            self.spend((result.len() - start).saturating_sub(1), &token);
            if let Some(first) = result.get_mut(start) {
                first.follows_space = token.follows_space;
            }
            let is_rest = definition.variadic && definition.parameter(&token) == Some(arguments.len() - 1);
            match (std::mem::take(&mut pastes), operand_start < start, start < result.len()) {
                (false, ..) => operand_start = start,
                // In `, ## __VA_ARGS__`, the comma goes if nothing follows it.
                (true, true, has_right) if is_rest && result[start - 1].kind == Kind::Comma => {
                    result.truncate(result.len() - usize::from(!has_right));
                }
                (true, true, true) => self.paste(&mut result, start, token),
                _ => {}
            }
        }
        result
    }

    /// Joins the token at `right` to the one before it. `place` is the body's token that it stands for.
    fn paste(&mut self, tokens: &mut Vec<Token>, right: usize, place: Token) {
        let left = tokens[right - 1];
        // A library's macro pastes only onto a word that was not expanded on its way there. See `check/library.rs`.
        let is_library = matches!(self.out.map.chunks[place.site.chunk as usize].origin, Origin::Library { .. });
        if is_library && (left.kind != Kind::Word || left.frozen) {
            tokens.remove(right);
            return;
        }
        let text = format!("{}{}", self.spelling(&left), self.spelling(&tokens[right]));
        self.spend(text.len(), &place);
        let pieces = lex(&text, 0, &mut self.out.names);
        match pieces[..] {
            [Token { kind, symbol, .. }] if kind != Kind::Unclosed => {
                tokens[right - 1] = Token { kind, symbol, follows_space: left.follows_space, ..place };
                tokens.remove(right);
                self.out.pasted.push(symbol);
            }
            _ => {
                let message = format!("`##` makes `{text}`, which is not one token");
                let warning = self.out.map.diagnostic_at(codes::NOT_PORTABLE_SYNTAX, &place, message);
                self.report(warning.with_help("DXC refuses that: remove the `##`"));
            }
        }
    }

    fn stringise(&mut self, place: Token, argument: &[Token]) -> Token {
        let text = quote(&spell(argument, &self.out.names));
        self.spend(text.len(), &place);
        self.synthesize(Kind::String, &text, place)
    }

    fn synthesize(&mut self, kind: Kind, text: &str, place: Token) -> Token {
        Token { kind, symbol: self.out.names.intern(text), ..place }
    }

    fn special(&mut self, name: Token, special: Special) -> Option<Token> {
        let number = match special {
            Special::Line => self.line_at(self.out.map.visible(&name).start),
            Special::Counter => {
                self.counter += 1;
                self.counter - 1
            }
            Special::File => {
                let text = self.file().alias.clone().unwrap_or_else(|| quote(self.chunk().path()));
                return Some(self.synthesize(Kind::String, &text, name));
            }
            Special::Pragma => return self.parenthesised(&name).map(|inside| self.pragma_operator(&inside)).err(),
            Special::Defined | Special::HasInclude if !self.in_condition => return Some(name),
            Special::Defined => match self.defined(&name) {
                Some(is_defined) => u32::from(is_defined),
                None => return Some(Token { kind: Kind::Error, ..name }),
            },
            Special::HasInclude => match self.parenthesised(&name) {
                Ok(inside) => {
                    u32::from(header_name(&inside, &self.out.names).is_some_and(|(path, _)| self.open(&path).is_ok()))
                }
                Err(left) => return Some(left),
            },
        };
        Some(self.synthesize(Kind::Number, &number.to_string(), name))
    }

    fn pragma_operator(&mut self, inside: &[Token]) {
        let text = self.spelling(&inside[0]).trim_matches('"').replace("\\\"", "\"");
        let tokens = lex(&text, 0, &mut self.out.names);
        let placed = tokens.iter().map(|token| Token { kind: token.kind, symbol: token.symbol, ..inside[0] });
        self.pragma(&placed.collect::<Vec<_>>());
    }

    fn defined(&mut self, word: &Token) -> Option<bool> {
        let operand = self.parenthesised(word).unwrap_or_else(|_| vec![self.next_unexpanded()]);
        match operand[..] {
            [name] | [name, _] if name.kind == Kind::Word => return Some(self.macros.is_defined(name.symbol)),
            [end] if end.kind == Kind::End => self.pending.push(end),
            _ => {}
        }
        self.error(word, "`defined` needs the name of a macro".to_owned());
        None
    }
}

/// The tokens' text, with one space wherever there were blanks.
pub(super) fn spell(tokens: &[Token], names: &Names) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.spelling(names));
    }
    text
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
