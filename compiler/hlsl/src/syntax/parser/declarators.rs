//! What stands around a declared name: attributes before it; dimensions, clauses and a value after it.

use super::Parser;
use crate::codes;
use crate::syntax::ast::{Attribute, Declarator, ExprId, Ident, PackOffset, Register};
use crate::syntax::token::Kind;

impl Declarator {
    pub(super) fn named(name: Ident) -> Self {
        let (dimensions, semantic, register, pack_offset, bits, initializer) = Default::default();
        Self { name, dimensions, semantic, register, pack_offset, bits, initializer, is_defined_later: false }
    }
}

impl Parser<'_> {
    pub(super) fn attributes(&mut self) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        while self.eat(Kind::OpenBracket) {
            let is_double = self.eat(Kind::OpenBracket);
            let mut listed = self.separated(Kind::CloseBracket, Self::attribute);
            if let Some(second) = listed.get(1).filter(|_| !is_double) {
                self.dxc_refuses(second.span, "two attributes in one `[]`", "give each its own brackets", None);
            }
            attributes.append(&mut listed);
            for _ in 0..=u8::from(is_double) {
                self.close(Kind::CloseBracket);
            }
        }
        attributes
    }

    fn attribute(&mut self) -> Attribute {
        let start = self.next;
        let first = self.ident("the name of an attribute");
        let (namespace, name) = if self.eat(Kind::Scope) { (Some(first), self.ident("a name")) } else { (None, first) };
        let arguments = if self.at(Kind::OpenParen) { self.arguments() } else { Vec::new() };
        Attribute { namespace, name, arguments, span: self.span_from(start) }
    }

    pub(super) fn declarator(&mut self, may_lack_name: bool) -> Declarator {
        let mut declarator = match self.name_after_size(self.next) {
            Some(name) => self.size_before_name(name),
            None => Declarator::named(self.declared_name(may_lack_name)),
        };
        declarator.dimensions.append(&mut self.dimensions());
        self.clauses(&mut declarator);
        if !may_lack_name {
            self.skip_effect_syntax();
        }
        declarator.initializer = self.eat(Kind::Assign).then(|| self.initializer());
        declarator
    }

    fn declared_name(&mut self, may_lack_name: bool) -> Ident {
        let is_next_declaration = self.is_type(self.next) && self.at_fresh_line();
        if self.is_name(self.next) && !is_next_declaration {
            let name = self.take_ident();
            self.check_name(name);
            return name;
        }
        if self.at(Kind::OpenBracket) && !may_lack_name {
            self.report_and_recover(|parser| {
                let error = parser.diagnostic(parser.here(), "an array's size goes after its name");
                error.with_help("write it as in `float weights[3] = { 1, 2, 1 };`")
            });
            self.skip_group();
            return self.optional_name();
        }
        let is_reserved = self.at(Kind::Word) && !self.at_fresh_line();
        if is_reserved || !may_lack_name {
            self.expected("a name");
        }
        self.next += usize::from(is_reserved || self.at(Kind::Error));
        self.no_name()
    }

    pub(super) fn dimensions(&mut self) -> Vec<Option<ExprId>> {
        let mut dimensions = Vec::new();
        while !self.at_attribute_line() && self.eat(Kind::OpenBracket) {
            dimensions.push((!self.at(Kind::CloseBracket)).then(|| self.enclosed(Self::expression)));
            self.close(Kind::CloseBracket);
        }
        dimensions
    }

    pub(super) fn at_width(&self) -> bool {
        self.at(Kind::Colon) && self.kind_at(self.next + 1) != Kind::Word
    }

    /// Whatever follows a `:`.
    pub(super) fn clauses(&mut self, declarator: &mut Declarator) {
        while self.eat(Kind::Colon) {
            match self.word() {
                "register" => declarator.register = self.register(),
                "packoffset" => declarator.pack_offset = self.pack_offset(),
                "" => declarator.bits = Some(self.conditional()),
                _ => declarator.semantic = Some(self.take_ident()),
            }
        }
    }

    /// A word such as `t3`, as its letter and its number.
    fn numbered(&self, prefix_length: usize) -> Option<(char, u32)> {
        let word = self.word();
        Some((word.chars().next()?.to_ascii_lowercase(), word.get(prefix_length..)?.parse().ok()?))
    }

    fn register(&mut self) -> Option<Register> {
        let start = self.next;
        self.bump();
        self.expect(Kind::OpenParen);
        let (mut slot, mut space) = (None, 0);
        loop {
            match (self.word(), self.numbered(1)) {
                (word, _) if word.starts_with("space") => space = self.numbered(5).map_or(0, |(_, number)| number),
                (_, Some(numbered)) => slot = Some(numbered),
                // A profile, such as `ps_5_0`.
                (word, None) if !word.is_empty() && self.kind_at(self.next + 1) == Kind::Comma => {}
                _ => self.expected("a register, such as `t0`"),
            }
            self.eat(Kind::Word);
            self.dimensions();
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.close(Kind::CloseParen);
        slot.map(|(class, index)| Register { class, index, space, span: self.span_from(start) })
    }

    fn pack_offset(&mut self) -> Option<PackOffset> {
        let start = self.next;
        self.bump();
        self.expect(Kind::OpenParen);
        let bytes = self.packed_bytes();
        if bytes.is_none() {
            self.expected("a place such as `c2` or `c2.y`");
        }
        self.close(Kind::CloseParen);
        Some(PackOffset { bytes: bytes?, span: self.span_from(start) })
    }

    fn packed_bytes(&mut self) -> Option<u32> {
        let (_, vector) = self.numbered(1).filter(|(class, _)| *class == 'c')?;
        self.bump();
        let mut component = 0;
        if self.eat(Kind::Dot) {
            component = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|name| *name == self.word())? % 4;
            self.bump();
        }
        vector.checked_mul(16).map(|bytes| bytes + component as u32 * 4)
    }

    /// Annotations in `<>`, and the settings of a sampler in `{}`.
    fn skip_effect_syntax(&mut self) {
        let start = self.next;
        let annotates = self.word_at(start + 1) == "string" || self.is_type(start + 1);
        if self.at(Kind::Less) && (annotates || self.kind_at(start + 1) == Kind::Greater) {
            while !self.eat(Kind::Greater) && !self.at(Kind::End) {
                self.bump();
            }
        }
        let brace = self.next + if self.word_at(self.next + 1) == "sampler_state" { 2 } else { 0 };
        let has_setting = self.kind_at(brace + 2) == Kind::Assign || self.kind_at(brace + 1) == Kind::CloseBrace;
        if self.kind_at(brace) == Kind::OpenBrace && has_setting {
            self.next = brace;
            self.skip_group();
        }
        if self.next > start {
            let message = "annotations and sampler settings of the effect framework have no effect".to_owned();
            self.warn(codes::IGNORED_SYNTAX, self.span_from(start), message);
        } else if self.at(Kind::OpenBrace) {
            self.skip_braced_value();
        }
    }

    /// DXC reads the braces of `float x { 1 };` as settings too.
    fn skip_braced_value(&mut self) {
        let start = self.next;
        self.skip_group();
        if matches!(self.kind(), Kind::Semicolon | Kind::Comma) {
            let message = "DXC ignores a value in braces that has no `=` before it".to_owned();
            self.warn(codes::IGNORED_SYNTAX, self.span_from(start), message);
        } else {
            self.next = start;
        }
    }
}
