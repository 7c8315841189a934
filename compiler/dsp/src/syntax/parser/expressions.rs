use passlab_model::source::Span;

use super::{Parsed, Parser};
use crate::syntax::lexer::{TokenKind, number_value, unescape};
use crate::syntax::{Argument, BinaryOp, Expr, ExprKind, Name, UnaryOp, is_type_name};
use crate::{codes, limits};

impl Parser<'_> {
    fn node(&mut self, kind: ExprKind, start: Span) -> Parsed<Expr> {
        let expr = Expr::new(kind, self.since(start));
        if expr.height > limits::EXPRESSION_HEIGHT {
            let message = format!("this expression is more than {} operations deep", limits::EXPRESSION_HEIGHT);
            return Err(self.fail(codes::TOO_COMPLEX, expr.span, message));
        }
        Ok(expr)
    }

    /// An expression, or a `{` list of initializers.
    pub(super) fn initializer(&mut self) -> Parsed<Expr> {
        if !self.is("{") {
            return self.expr();
        }
        let open = self.bump();
        let mut items = Vec::new();
        while if items.is_empty() { !self.is("}") } else { self.eat(",") } {
            items.push(self.nested(Self::initializer)?);
        }
        self.expect("}", codes::UNCLOSED_INITIALIZER_LIST, "or `,` in the list")?;
        self.node(ExprKind::List(items), open)
    }

    pub(super) fn expr(&mut self) -> Parsed<Expr> {
        self.nested(Self::assignment)
    }

    fn assignment(&mut self) -> Parsed<Expr> {
        let target = self.conditional()?;
        let op = match self.word(0).strip_suffix('=') {
            Some("") => None,
            Some(operator) if self.peek().kind == TokenKind::Symbol => BinaryOp::parse(operator),
            _ => return Ok(target),
        };
        self.bump();
        let (start, value) = (target.span, Box::new(self.expr()?));
        self.node(ExprKind::Assign { op, target: Box::new(target), value }, start)
    }

    fn conditional(&mut self) -> Parsed<Expr> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = Box::new(self.expr()?);
        self.expect(":", codes::EXPECTED_COLON, "and the other value of the `?`")?;
        let (start, otherwise) = (condition.span, Box::new(self.nested(Self::conditional)?));
        self.node(ExprKind::Conditional { condition: Box::new(condition), then, otherwise }, start)
    }

    fn binary(&mut self, loosest: u8) -> Parsed<Expr> {
        let mut left = self.unary()?;
        while let Some(op) = BinaryOp::parse(self.word(0)).filter(|op| op.precedence() >= loosest) {
            self.bump();
            let (start, right) = (left.span, Box::new(self.nested(|parser| parser.binary(op.precedence() + 1))?));
            left = self.node(ExprKind::Binary { op, left: Box::new(left), right }, start)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let kind = if let Some(op) = UnaryOp::PREFIXES.into_iter().find(|op| self.is(op.spelling())) {
            self.bump();
            ExprKind::Unary { op, operand: Box::new(self.nested(Self::unary)?) }
        } else if self.is("(") && self.word(2) == ")" && is_type_name(self.word(1)) {
            self.bump();
            let ty = self.take_name();
            self.bump();
            ExprKind::Cast { ty, operand: Box::new(self.nested(Self::unary)?) }
        } else {
            return self.postfix();
        };
        self.node(kind, start)
    }

    pub fn postfix(&mut self) -> Parsed<Expr> {
        let mut expr = self.primary()?;
        while let suffix @ ("." | "[" | "(" | "++" | "--") = self.word(0)
            && !self.at_line_of_statement()
        {
            let (start, object, open) = (expr.span, Box::new(expr), self.bump());
            let kind = match suffix {
                "." => ExprKind::Member { object, member: self.name(codes::EXPECTED_MEMBER, "a name after `.`")? },
                "[" => {
                    let index = Box::new(self.expr()?);
                    self.expect("]", codes::EXPECTED_CLOSING_BRACKET, "after the index")?;
                    ExprKind::Index { object, index }
                }
                "(" => ExprKind::Call { callee: object, arguments: self.arguments(open)? },
                "++" => ExprKind::Unary { op: UnaryOp::PostIncrement, operand: object },
                _ => ExprKind::Unary { op: UnaryOp::PostDecrement, operand: object },
            };
            expr = self.node(kind, start)?;
        }
        Ok(expr)
    }

    fn arguments(&mut self, open: Span) -> Parsed<Vec<Argument>> {
        let mut arguments: Vec<Argument> = Vec::new();
        if self.is(";") {
            self.insert_missing(")", self.expectation(codes::EXPECTED_EXPRESSION, "a value or `)`"));
            return Ok(arguments);
        }
        while if arguments.is_empty() { !self.is(")") } else { self.eat(",") } {
            self.not_at_end(open, "a list of arguments")?;
            let name = (self.is_name(0) && self.word(1) == "=").then(|| self.take_name());
            self.at += usize::from(name.is_some());
            let value = self.expr()?;
            if name.is_none() && arguments.last().is_some_and(|last| last.name.is_some()) {
                self.fail(
                    codes::POSITIONAL_AFTER_NAMED,
                    value.span,
                    "this argument needs a name, as the one before it has",
                );
                self.has_unknown_value = true;
            }
            arguments.push(Argument { name, value });
        }
        self.not_at_end(open, "a list of arguments")?;
        self.expect(")", codes::EXPECTED_CLOSING_PAREN, "or `,` after the argument")?;
        Ok(arguments)
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let (token, text) = (self.peek(), self.word(0));
        self.has_unknown_value |= token.malformed;
        let kind = match (token.kind, text) {
            (TokenKind::Number, _) => number_value(text).unwrap_or(ExprKind::Integer { value: 0, unsigned: false }),
            (TokenKind::String, _) => ExprKind::String(unescape(text)),
            (TokenKind::Identifier, _) if !self.is_pipeline && self.is_qualifier(1) => return Ok(self.qualified_name()),
            (TokenKind::Identifier, _) if is_type_name(text) => ExprKind::Type(text.to_owned()),
            (TokenKind::Identifier, _) => ExprKind::Name(text.to_owned()),
            (_, "true" | "false") => ExprKind::Bool(text == "true"),
            (_, "(") => return self.parenthesized(),
            (_, "{") => {
                return Err(self.fail(codes::MISPLACED_LIST, token.span, "a `{` list can only initialize a variable"));
            }
            (TokenKind::End, _) => return Err(self.expected(codes::UNEXPECTED_END, "a value")),
            _ => return Err(self.expected(codes::EXPECTED_EXPRESSION, "a value")),
        };
        Ok(Expr::new(kind, self.bump()))
    }

    /// Whether `::` and a name stand this far ahead.
    fn is_qualifier(&self, ahead: usize) -> bool {
        self.word(ahead) == ":" && self.word(ahead + 1) == ":" && self.is_name(ahead + 2)
    }

    /// `A::B` means `A_B`, the name that a function of a 1.x namespace has.
    fn qualified_name(&mut self) -> Expr {
        let Name { mut text, span } = self.take_name();
        while self.is_qualifier(0) {
            self.at += 2;
            text = format!("{text}_{}", self.take_name().text);
        }
        Expr::new(ExprKind::Name(text), self.since(span))
    }

    fn parenthesized(&mut self) -> Parsed<Expr> {
        let open = self.bump();
        let inner = Box::new(self.expr()?);
        self.expect(")", codes::EXPECTED_CLOSING_PAREN, "to close the `(`")?;
        self.node(ExprKind::Paren(inner), open)
    }
}
