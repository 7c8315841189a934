//! Expressions, from the loosest operator to the tightest.

use super::Parser;
use super::types::TypeLookahead;
use crate::limits;
use crate::syntax::ast::{BinaryOp, Expr, ExprId, ExprKind, Ident, TemplateArgument, UnaryOp};
use crate::syntax::literal;
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// Adds an expression that began at the token `start`.
    pub(super) fn add(&mut self, start: usize, mut kind: ExprKind) -> ExprId {
        let span = self.span_from(start);
        let mut height = self.tallest_operand(&kind) + 1;
        if height > limits::EXPRESSION_HEIGHT {
            let message = format!("this expression chains more than {} operations", limits::EXPRESSION_HEIGHT);
            self.report_and_recover(|parser| {
                parser.diagnostic(span, message).with_help("split it into several statements")
            });
            (kind, height) = (ExprKind::Error, 1);
        }
        self.heights.push(height);
        self.out.ast.exprs.push(Expr { kind, span });
        ExprId(self.heights.len() as u32 - 1)
    }

    fn tallest_operand(&self, kind: &ExprKind) -> u16 {
        let tallest = |operands: &[ExprId]| operands.iter().map(|id| self.heights[id.0 as usize]).max().unwrap_or(0);
        match kind {
            ExprKind::Unary { operand, .. }
            | ExprKind::Cast { operand, .. }
            | ExprKind::Member { object: operand, .. }
            | ExprKind::SizeOf(TemplateArgument::Value(operand)) => tallest(&[*operand]),
            ExprKind::Binary { left, right, .. }
            | ExprKind::Comma { left, right }
            | ExprKind::Assign { target: left, value: right, .. }
            | ExprKind::Index { object: left, index: right } => tallest(&[*left, *right]),
            ExprKind::Conditional { condition, then, otherwise } => tallest(&[*condition, *then, *otherwise]),
            ExprKind::Call { arguments, .. } | ExprKind::List(arguments) => tallest(arguments),
            ExprKind::MethodCall { object, arguments, .. } | ExprKind::Invoke { object, arguments } => {
                tallest(arguments).max(tallest(&[*object]))
            }
            _ => 0,
        }
    }

    pub(super) fn error_expression(&mut self) -> ExprId {
        self.add(self.next.saturating_sub(1), ExprKind::Error)
    }

    pub(super) fn name_expression(&mut self, name: Ident) -> ExprId {
        let id = self.add(self.next, ExprKind::Name(self.simple_path(name)));
        self.out.ast.exprs.own_mut(id.0 as usize).span = name.span;
        id
    }

    pub(super) fn expression(&mut self) -> ExprId {
        let start = self.next;
        let mut left = self.assignment();
        while self.eat(Kind::Comma) {
            let right = self.assignment();
            left = self.add(start, ExprKind::Comma { left, right });
        }
        left
    }

    /// Reads inside brackets, where a `>` is a comparison again.
    pub(super) fn enclosed<T>(&mut self, read: fn(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.in_template);
        let result = self.operand(read);
        self.in_template = outer;
        result
    }

    /// An expression, or a list in braces.
    pub(super) fn initializer(&mut self) -> ExprId {
        let start = self.next;
        if let Some(open) = self.array_constructor_at(start) {
            return self.array_constructor(open);
        }
        if !self.eat(Kind::OpenBrace) {
            return self.assignment();
        }
        let mut elements = self.enclosed(|parser| parser.separated(Kind::CloseBrace, Self::initializer));
        if !self.expect(Kind::CloseBrace) {
            while !matches!(self.kind(), Kind::CloseBrace | Kind::Semicolon | Kind::End) {
                if self.at(Kind::OpenBrace) { self.skip_group() } else { self.bump() }
            }
            self.eat(Kind::CloseBrace);
            elements.push(self.error_expression());
        }
        self.add(start, ExprKind::List(elements))
    }

    pub(super) fn assignment(&mut self) -> ExprId {
        let start = self.next;
        let target = self.conditional();
        let op = match self.kind() {
            Kind::Assign => None,
            Kind::PlusAssign => Some(BinaryOp::Add),
            Kind::MinusAssign => Some(BinaryOp::Subtract),
            Kind::StarAssign => Some(BinaryOp::Multiply),
            Kind::SlashAssign => Some(BinaryOp::Divide),
            Kind::PercentAssign => Some(BinaryOp::Remainder),
            Kind::AndAssign => Some(BinaryOp::BitAnd),
            Kind::OrAssign => Some(BinaryOp::BitOr),
            Kind::CaretAssign => Some(BinaryOp::BitXor),
            Kind::ShiftLeftAssign => Some(BinaryOp::ShiftLeft),
            Kind::ShiftRightAssign => Some(BinaryOp::ShiftRight),
            _ => return target,
        };
        self.bump();
        let value = self.operand(Self::assignment);
        self.add(start, ExprKind::Assign { op, target, value })
    }

    pub(super) fn conditional(&mut self) -> ExprId {
        let start = self.next;
        let condition = self.binary(1);
        if !self.eat(Kind::Question) {
            return condition;
        }
        let then = self.enclosed(Self::expression);
        let otherwise = if self.expect(Kind::Colon) { self.operand(Self::assignment) } else { self.error_expression() };
        self.add(start, ExprKind::Conditional { condition, then, otherwise })
    }

    fn binary(&mut self, loosest: u8) -> ExprId {
        let start = self.next;
        let mut left = self.unary();
        while let Some((op, precedence)) = self.kind().binary().filter(|(_, precedence)| *precedence >= loosest) {
            if self.in_template && matches!(op, BinaryOp::Greater | BinaryOp::ShiftRight | BinaryOp::GreaterEqual) {
                break;
            }
            self.bump();
            let right = self.binary(precedence + 1);
            left = self.add(start, ExprKind::Binary { op, left, right });
        }
        left
    }

    fn unary(&mut self) -> ExprId {
        let start = self.next;
        let op = match self.kind() {
            Kind::Plus => UnaryOp::Plus,
            Kind::Minus => UnaryOp::Negate,
            Kind::Not => UnaryOp::Not,
            Kind::Tilde => UnaryOp::BitNot,
            Kind::PlusPlus => UnaryOp::PreIncrement,
            Kind::MinusMinus => UnaryOp::PreDecrement,
            Kind::OpenParen if self.at_cast() => return self.operand(Self::cast),
            _ => return self.postfix(),
        };
        self.bump();
        let operand = self.operand(Self::unary);
        self.add(start, ExprKind::Unary { op, operand })
    }

    /// A name in parentheses that an operand follows at once is a cast even if it is no known type.
    fn at_cast(&self) -> bool {
        let Some(TypeLookahead { end, is_type }) = self.peek_type(self.next + 1) else { return false };
        match self.kind_at(end) {
            Kind::CloseParen if !is_type => {
                let operand = self.token(end + 1);
                !operand.starts_line && (operand.kind == Kind::Number || self.is_name(end + 1))
            }
            Kind::CloseParen | Kind::OpenBracket | Kind::Word => is_type,
            _ => false,
        }
    }

    fn cast(&mut self) -> ExprId {
        let start = self.next;
        self.bump();
        let (ty, dimensions) = (self.ty(), self.dimensions());
        self.close(Kind::CloseParen);
        let operand = self.unary();
        self.add(start, ExprKind::Cast { ty, dimensions, operand })
    }

    fn postfix(&mut self) -> ExprId {
        let start = self.next;
        let mut object = self.primary();
        loop {
            let kind = match self.kind() {
                Kind::Dot => self.member(object),
                Kind::OpenBracket if !self.at_attribute_line() => {
                    self.bump();
                    let index = self.enclosed(Self::expression);
                    self.close(Kind::CloseBracket);
                    ExprKind::Index { object, index }
                }
                Kind::OpenParen => ExprKind::Invoke { object, arguments: self.arguments() },
                Kind::PlusPlus | Kind::MinusMinus => {
                    let op = if self.at(Kind::PlusPlus) { UnaryOp::PostIncrement } else { UnaryOp::PostDecrement };
                    self.bump();
                    ExprKind::Unary { op, operand: object }
                }
                _ => return object,
            };
            object = self.add(start, kind);
        }
    }

    /// A `;` is missing before a line such as `[unroll] for`.
    pub(super) fn at_attribute_line(&self) -> bool {
        self.token(self.next).starts_line
            && matches!(self.word_at(self.next + 1), "unroll" | "loop" | "branch" | "flatten" | "numthreads")
    }

    fn member(&mut self, object: ExprId) -> ExprKind {
        self.bump();
        if self.at_fresh_line() || !self.at(Kind::Word) {
            self.expected("the name of a member");
            return ExprKind::Member { object, member: self.no_name() };
        }
        let is_call = self.peek_type(self.next).is_some_and(|name| self.kind_at(name.end) == Kind::OpenParen);
        if is_call || matches!(self.word(), "template" | "operator") {
            let method = self.path("the name of a method");
            return ExprKind::MethodCall { object, method, arguments: self.arguments() };
        }
        ExprKind::Member { object, member: self.take_ident() }
    }

    /// A list that is not closed ends in an `Error`, so that nobody counts it.
    pub(super) fn arguments(&mut self) -> Vec<ExprId> {
        self.expect(Kind::OpenParen);
        let mut arguments = self.enclosed(|parser| parser.separated(Kind::CloseParen, Self::assignment));
        if !self.at(Kind::CloseParen) {
            self.expected("`,` or `)`");
        }
        if !self.close(Kind::CloseParen) {
            arguments.push(self.error_expression());
        }
        arguments
    }

    fn primary(&mut self) -> ExprId {
        let start = self.next;
        let kind = match self.kind() {
            Kind::Number | Kind::Character | Kind::String => self.literal(),
            Kind::Word | Kind::Scope => self.named(),
            Kind::OpenParen => {
                self.bump();
                let inner = self.enclosed(Self::expression);
                self.close(Kind::CloseParen);
                self.out.ast.exprs.own_mut(inner.0 as usize).span = self.span_from(start);
                return inner;
            }
            _ => self.no_expression(),
        };
        self.add(start, kind)
    }

    fn no_expression(&mut self) -> ExprKind {
        if self.at(Kind::OpenBrace) && self.kind_at(self.next.wrapping_sub(1)) == Kind::Assign {
            self.report_and_recover(|parser| {
                let error = parser.diagnostic(parser.here(), "a list in braces can only initialise a declaration");
                error.with_help("use a constructor, such as `float3(1, 2, 3)`")
            });
        }
        self.expected("an expression");
        self.eat(Kind::Error);
        ExprKind::Error
    }

    fn literal(&mut self) -> ExprKind {
        let (token, span) = (*self.token(self.next), self.here());
        self.bump();
        let text = &self.out.names[token.symbol];
        match token.kind {
            Kind::Character => {
                ExprKind::Int { value: literal::character(text), unsigned: false, long: false, decimal: true }
            }
            Kind::Number => match literal::number(text) {
                Ok(float @ ExprKind::Float { .. }) if !text.contains(['.', 'e', 'E', 'p', 'P']) => {
                    let (digits, suffix) = text.split_at(text.len() - 1);
                    let pointed = format!("{digits}.0{suffix}");
                    let help = format!("write `{pointed}`");
                    self.dxc_refuses(span, "a float's suffix on a whole number", &help, Some(&pointed));
                    float
                }
                Ok(number) => number,
                Err(message) => {
                    self.report(self.diagnostic(span, message));
                    ExprKind::Error
                }
            },
            _ => {
                let unquoted = |text: &str| text[1..text.len() - 1].to_owned();
                let mut joined = unquoted(text);
                while self.at(Kind::String) {
                    let piece = self.take_ident().symbol;
                    joined += &unquoted(&self.out.names[piece]);
                }
                ExprKind::String(self.out.names.intern(&joined))
            }
        }
    }

    fn named(&mut self) -> ExprKind {
        if self.at(Kind::Word) && !self.is_name(self.next) && !self.is_type(self.next) {
            return self.keyword_expression();
        }
        // The line before ended where an operand was due.
        if self.is_type(self.next) && self.at_fresh_line() {
            return self.no_expression();
        }
        let path = self.path("a name");
        if self.at(Kind::OpenParen) {
            return ExprKind::Call { callee: path, arguments: self.arguments() };
        }
        ExprKind::Name(path)
    }

    fn keyword_expression(&mut self) -> ExprKind {
        let kind = match self.word() {
            "true" => ExprKind::Bool(true),
            "false" => ExprKind::Bool(false),
            "this" => ExprKind::This,
            "unsigned" => return ExprKind::Call { callee: self.ty().path, arguments: self.arguments() },
            "sizeof" => return self.size_of(),
            _ => return self.no_expression(),
        };
        self.bump();
        kind
    }

    fn size_of(&mut self) -> ExprKind {
        self.bump();
        if !self.eat(Kind::OpenParen) {
            return ExprKind::SizeOf(TemplateArgument::Value(self.operand(Self::unary)));
        }
        let operand = self.enclosed(Self::type_or_value);
        self.close(Kind::CloseParen);
        ExprKind::SizeOf(operand)
    }
}
