//! The conditions of `#if` and `#elif`.

use passlab_model::diagnostic::Rule;

use super::BinaryOp;
use super::lexer::{Token, TokenKind, is_word, unescape};
use crate::{codes, limits};

/// The code and the message of an error in a directive.
pub(super) type DirectiveError = (Rule, String);

#[derive(PartialEq)]
enum Operand {
    Number(i64),
    Text(String),
}

pub(super) fn evaluate<'a>(
    text: &'a str,
    tokens: &'a [Token],
    lookup: &'a dyn Fn(&str) -> Option<&'a str>,
) -> Result<bool, DirectiveError> {
    let mut condition = Condition { text, tokens, lookup, depth: 0, skipping: false };
    let value = condition.binary(0)?;
    match condition.peek() {
        "" => Ok(condition.number(&value)? != 0),
        extra if condition.tokens[0].kind == TokenKind::Unknown || BinaryOp::parse(extra).is_some() || extra == "=" => {
            Err((codes::BAD_CONDITION, format!("a condition cannot use `{extra}`")))
        }
        extra => Err((codes::TEXT_AFTER_DIRECTIVE, format!("`{extra}` follows a finished condition"))),
    }
}

struct Condition<'a> {
    text: &'a str,
    /// The tokens that are still to be read. The last is always `End`.
    tokens: &'a [Token],
    lookup: &'a dyn Fn(&str) -> Option<&'a str>,
    depth: usize,
    /// It is set in the operand that `&&` or `||` short-circuits, where only syntax is checked.
    skipping: bool,
}

impl<'a> Condition<'a> {
    fn peek(&self) -> &'a str {
        &self.text[self.tokens[0].span.range()]
    }

    fn advance(&mut self) {
        self.tokens = &self.tokens[usize::from(self.tokens.len() > 1)..];
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let found = self.peek() == wanted;
        if found {
            self.advance();
        }
        found
    }

    fn expected(&self, what: &str) -> DirectiveError {
        let message = match self.peek() {
            "" => format!("the condition ends where {what} should come"),
            found => format!("expected {what} in the condition, found `{found}`"),
        };
        (codes::BAD_CONDITION, message)
    }

    fn number(&self, operand: &Operand) -> Result<i64, DirectiveError> {
        match operand {
            Operand::Number(number) => Ok(*number),
            Operand::Text(_) if self.skipping => Ok(0),
            Operand::Text(text) => Err((
                codes::STRING_IN_CONDITION,
                format!("the string \"{text}\" can only be compared to another string, with `==` or `!=`"),
            )),
        }
    }

    fn operator(&self) -> Option<BinaryOp> {
        use BinaryOp::*;
        BinaryOp::parse(self.peek()).filter(|op| !matches!(op, BitOr | BitXor | BitAnd | ShiftLeft | ShiftRight))
    }

    fn binary(&mut self, loosest: u8) -> Result<Operand, DirectiveError> {
        let mut left = self.unary()?;
        while let Some(op) = self.operator().filter(|op| op.precedence() >= loosest) {
            self.advance();
            let was_skipping = self.skipping;
            if matches!(op, BinaryOp::And | BinaryOp::Or) {
                self.skipping |= (self.number(&left)? != 0) == (op == BinaryOp::Or);
            }
            let right = self.binary(op.precedence() + 1)?;
            left = Operand::Number(self.apply(op, &left, &right)?);
            self.skipping = was_skipping;
        }
        Ok(left)
    }

    fn apply(&self, op: BinaryOp, left: &Operand, right: &Operand) -> Result<i64, DirectiveError> {
        use BinaryOp::*;
        if let (Equal | NotEqual, Operand::Text(_), Operand::Text(_)) = (op, left, right) {
            return Ok(((left == right) == (op == Equal)).into());
        }
        let (a, b) = (self.number(left)?, self.number(right)?);
        Ok(match op {
            Divide | Remainder if b == 0 && self.skipping => 0,
            Divide | Remainder if b == 0 => {
                return Err((codes::CONDITION_DIVIDES_BY_ZERO, "the condition divides by zero".into()));
            }
            Divide => a.wrapping_div(b),
            Remainder => a.wrapping_rem(b),
            Multiply => a.wrapping_mul(b),
            Add => a.wrapping_add(b),
            Subtract => a.wrapping_sub(b),
            _ => op.test(a.cmp(&b), a != 0, b != 0).into(),
        })
    }

    fn unary(&mut self) -> Result<Operand, DirectiveError> {
        let prefix = self.peek();
        if !matches!(prefix, "!" | "-" | "+") {
            return self.primary();
        }
        self.advance();
        let operand = self.primary()?;
        let number = self.number(&operand)?;
        Ok(Operand::Number(match prefix {
            "!" => (number == 0).into(),
            "-" => number.wrapping_neg(),
            _ => number,
        }))
    }

    fn primary(&mut self) -> Result<Operand, DirectiveError> {
        let (token, text) = (self.tokens[0], self.peek());
        let operand = match token.kind {
            _ if self.eat("(") => return self.parenthesized(),
            _ if self.eat("defined") => return self.defined(),
            TokenKind::String if !token.malformed => Operand::Text(unescape(text)),
            TokenKind::Number => Operand::Number(integer(text).ok_or_else(|| self.expected("a whole number"))?),
            TokenKind::Identifier | TokenKind::Reserved => match (self.lookup)(text) {
                None => Operand::Number(0),
                Some("") => Operand::Number(1),
                Some(value) => integer(value).map_or_else(|| Operand::Text(value.to_owned()), Operand::Number),
            },
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        Ok(operand)
    }

    fn parenthesized(&mut self) -> Result<Operand, DirectiveError> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err((codes::BAD_CONDITION, format!("the condition nests more than {} deep", limits::NESTING)));
        }
        let value = self.binary(0)?;
        self.depth -= 1;
        if self.eat(")") { Ok(value) } else { Err(self.expected("`)`")) }
    }

    fn defined(&mut self) -> Result<Operand, DirectiveError> {
        let parenthesized = self.eat("(");
        let name = self.peek();
        if !is_word(name) {
            return Err(self.expected("a name"));
        }
        self.advance();
        if parenthesized && !self.eat(")") {
            return Err(self.expected("`)`"));
        }
        Ok(Operand::Number((self.lookup)(name).is_some().into()))
    }
}

/// A decimal or hexadecimal integer, which may have a sign.
fn integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, radix) = match unsigned.get(..2) {
        Some("0x" | "0X") => (&unsigned[2..], 16),
        _ => (unsigned, 10),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))? as i64;
    Some(if text.starts_with('-') { magnitude.wrapping_neg() } else { magnitude })
}
