//! What kind of place the cursor is in.

use std::borrow::Cow;

use passlab_dsp::syntax::{self, Token, TokenKind};
use passlab_model::source::Span;

use super::document::Document;
use crate::editor::naming::is_new_name;
use crate::material::nodes::{self, Node};
use crate::material::scope::Item;

pub(super) enum Site<'a> {
    /// After `UE.`, or the `Class` of `UE.Expression`.
    Node,
    /// After the expression in this span, and a dot.
    Member(Span),
    /// Where an argument starts. `may_be_value` says that it need not be a name.
    ArgumentName {
        callee: Callee<'a>,
        may_be_value: bool,
    },
    /// After `Name =` in a node's call, whose `Pipeline` is given too.
    Property {
        argument: &'static nodes::Argument,
        pipeline: Option<&'a str>,
    },
    Value,
    PragmaName,
    PragmaKey {
        instance: bool,
    },
    PragmaValue(&'a str),
    Tag,
    SamplerType,
}

pub(super) enum Callee<'a> {
    Node(&'static Node),
    Function(&'a str),
    Method(&'a str),
}

pub(super) struct Call<'a> {
    pub callee: Callee<'a>,
    /// How many arguments come before the cursor's.
    pub position: usize,
    pub argument_name: Option<&'a str>,
    /// The index of its `(`.
    open: usize,
}

/// The tokens around a place: the file's, or those inside the directive or the `@custom` body that holds it.
struct Tokens<'a> {
    text: &'a str,
    all: Cow<'a, [Token]>,
    /// How many end before the place.
    before: usize,
}

impl<'a> Tokens<'a> {
    fn get(&self, index: usize) -> &'a str {
        self.all.get(index).map_or("", |token| &self.text[token.span.range()])
    }

    /// 1 is the last before the place.
    fn back(&self, distance: usize) -> &'a str {
        self.get(self.before.wrapping_sub(distance))
    }

    /// The index of the bracket that is open before the token `end`, and how many commas are directly inside it.
    fn opener(&self, end: usize) -> Option<(usize, usize)> {
        let (mut depth, mut commas) = (0, 0);
        for index in (0..end).rev() {
            match self.get(index) {
                ";" | "{" | "}" => break,
                "(" | "[" if depth == 0 => return Some((index, commas)),
                "(" | "[" => depth -= 1,
                ")" | "]" => depth += 1,
                "," if depth == 0 => commas += 1,
                _ => {}
            }
        }
        None
    }

    fn is_word(&self, index: usize) -> bool {
        self.all.get(index).is_some_and(|token| token.kind == TokenKind::Identifier)
    }

    /// The postfix expression that ends with the token `last`.
    fn operand_ending_at(&self, last: usize) -> Option<Span> {
        let mut first = last;
        loop {
            if matches!(self.get(first), ")" | "]") {
                first = self.opener(first)?.0;
                let before = first.wrapping_sub(1);
                if self.is_word(before) || matches!(self.get(before), ")" | "]") && self.get(first) == "[" {
                    first = before;
                    continue;
                }
            } else if self.get(first.wrapping_sub(1)) == "." {
                first = first.checked_sub(2)?;
                continue;
            }
            return Some(self.all.get(first)?.span.to(self.all[last].span));
        }
    }

    /// The word or string after `name =` in the call that opens at `open`.
    fn argument(&self, open: usize, name: &str) -> Option<&'a str> {
        let mut inside = (open..self.all.len()).take_while(|index| self.get(*index) != ";");
        let index = inside.find(|index| self.get(*index) == name && self.get(index + 1) == "=")?;
        Some(self.get(index + 2).trim_matches('"'))
    }

    fn call(&self) -> Option<Call<'a>> {
        let (open, position) = self.opener(self.before).filter(|(open, _)| self.get(*open) == "(")?;
        let word = |distance: usize| self.get(open.wrapping_sub(distance));
        let callee = match (word(3), word(2), word(1)) {
            _ if !self.is_word(open.wrapping_sub(1)) => return None,
            ("UE", ".", "Expression") => Callee::Node(nodes::find(self.argument(open, "Class")?)?),
            ("UE", ".", name) => Callee::Node(nodes::find(name)?),
            (_, ".", name) => Callee::Method(name),
            (.., name) => Callee::Function(name),
        };
        let is_start =
            |index: &usize| matches!(self.get(*index), "(" | ",") && self.opener(index + 1) == Some((open, position));
        let start = (open..self.before).rev().find(is_start)? + 1;
        Some(Call { callee, position, argument_name: (self.get(start + 1) == "=").then(|| self.get(start)), open })
    }
}

impl<'a> Document<'a> {
    fn tokens_around(&self, offset: u32, within: Option<Span>) -> Tokens<'a> {
        let file = self.file;
        let all = within
            .map_or(Cow::Borrowed(&file.tokens[..]), |span| syntax::tokenize(&file.path, &file.text, span).into());
        let before = all.partition_point(|token| token.span.end <= offset && token.kind != TokenKind::End);
        Tokens { text: &file.text, all, before }
    }

    fn raw_block_at(&self, offset: u32) -> Option<Span> {
        self.file.raw_blocks.iter().copied().find(|block| block.touches(offset))
    }

    pub fn call_around(&self, offset: u32) -> Option<Call<'a>> {
        let raw_block = self.raw_block_at(offset);
        self.tokens_around(offset, raw_block)
            .call()
            .filter(|call| raw_block.is_none() || matches!(call.callee, Callee::Node(_)))
    }

    /// Whether the word that starts at `offset` is a name that is being declared.
    pub fn declares_name(&self, offset: u32) -> bool {
        let tokens = self.tokens_around(offset, self.raw_block_at(offset));
        let is_type = |word: &str| {
            syntax::is_type_name(word)
                || passlab_dsp::glsl::hlsl_type(word).is_some()
                || matches!(self.scope.item(word), Some(Item::Struct(_)))
        };
        is_new_name(&(0..tokens.before).map(|index| tokens.get(index)).collect::<Vec<_>>(), &is_type)
    }

    /// `is_unfinished` says that the word is being typed, so what follows it does not belong to it.
    pub fn site(&self, word: Span, is_unfinished: bool) -> Option<Site<'a>> {
        let text = &*self.file.text;
        let line_start = text[..word.start as usize].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let line = text[line_start..word.start as usize].trim_start();
        let raw_block = self.raw_block_at(word.start);
        if let Some(doc) = line.strip_prefix("///") {
            let is_sampler = doc.trim_end().ends_with("@sampler");
            return if doc.ends_with('@') { Some(Site::Tag) } else { is_sampler.then_some(Site::SamplerType) };
        }
        let in_comment = |comment: &Span| {
            comment.start < word.start
                && word.start < comment.end + u32::from(!self.file.slice(*comment).ends_with("*/"))
        };
        if self.file.comments.iter().any(in_comment) || text[word.range()].starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        if line.starts_with('#') {
            let inside = Span::new(word.start as usize - line.len() + 1, word.start as usize);
            return pragma_site(&self.tokens_around(word.start, Some(inside)));
        }
        let tokens = self.tokens_around(word.start, raw_block);
        let in_string = tokens
            .all
            .get(tokens.before)
            .is_some_and(|next| next.kind == TokenKind::String && next.span.start < word.start);
        code_site(&tokens, is_unfinished)
            .filter(|site| !in_string || matches!(site, Site::Property { .. } | Site::Node))
    }
}

fn pragma_site<'a>(tokens: &Tokens<'a>) -> Option<Site<'a>> {
    // An opening quote counts as a token of its own here.
    let quote = usize::from(tokens.back(1).starts_with('"'));
    match (tokens.get(0), tokens.get(1), tokens.back(1 + quote)) {
        ("pragma", "", _) => Some(Site::PragmaName),
        ("pragma", name @ ("material" | "instance"), "(" | ",") => {
            Some(Site::PragmaKey { instance: name == "instance" })
        }
        ("pragma", "material" | "instance", "=") => Some(Site::PragmaValue(tokens.back(2 + quote))),
        _ => None,
    }
}

fn code_site<'a>(tokens: &Tokens<'a>, is_unfinished: bool) -> Option<Site<'a>> {
    match (tokens.back(2), tokens.back(1)) {
        ("UE", ".") | ("Class", "=") => return Some(Site::Node),
        (_, ".") => return tokens.operand_ending_at(tokens.before.checked_sub(2)?).map(Site::Member),
        _ => {}
    }
    let Some(call) = tokens.call() else { return Some(Site::Value) };
    let is_named = tokens.get(tokens.before + 1) == "=";
    Some(match (tokens.back(1), call.callee) {
        ("(" | ",", callee) if is_named || is_unfinished => {
            let may_be_value = !is_named && !matches!(callee, Callee::Node(node) if call.position >= node.positional);
            Site::ArgumentName { callee, may_be_value }
        }
        ("=", Callee::Node(node)) => match node.argument(tokens.back(2)).map(|index| &node.arguments[index]) {
            Some(argument) if matches!(argument.kind, nodes::Kind::Word(..) | nodes::Kind::Text) => {
                Site::Property { argument, pipeline: tokens.argument(call.open, "Pipeline") }
            }
            _ => Site::Value,
        },
        _ => Site::Value,
    })
}
