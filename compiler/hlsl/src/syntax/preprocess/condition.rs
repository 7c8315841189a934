//! The arithmetic of `#if`: 64-bit integers, signed unless an operand is unsigned.

use super::Preprocessor;
use super::directives::Line;
use crate::syntax::ast::{BinaryOp, ExprKind};
use crate::syntax::token::{Kind, Token};
use crate::syntax::{Names, literal};
use crate::{codes, limits};

impl Preprocessor<'_> {
    /// A condition with an error is false.
    pub(super) fn condition(&mut self, line: &Line<'_>) -> bool {
        let outer = std::mem::replace(&mut self.in_condition, true);
        let tokens = self.expand_all(line.operands);
        self.in_condition = outer;
        let mut tokens: Vec<Token> = tokens.into_iter().filter_map(|token| self.check_characters(token)).collect();
        if tokens.iter().any(|token| token.kind == Kind::Error) {
            return false;
        }
        tokens.push(Token { kind: Kind::End, ..*line.operands.last().unwrap_or(&line.word) });
        let mut evaluator = Evaluator { tokens: &tokens, names: &self.out.names, next: 0, depth: 0, zeros: Vec::new() };
        let outcome = evaluator.whole();
        evaluator.zeros.iter().for_each(|name| self.check_undefined(name));
        match outcome {
            Ok(value) => value.bits != 0,
            Err((at, message)) => {
                self.error(&at, message);
                false
            }
        }
    }

    /// Warns if a condition depends on a macro that only the host's real environment has.
    pub(super) fn check_undefined(&mut self, name: &Token) {
        let word = self.spelling(name);
        if !self.macros.is_defined(name.symbol) && self.includes.lacks_macro(word) {
            let message = format!("`{word}` is not defined here and counts as 0, but Unreal may set it");
            let warning = self.out.map.diagnostic_at(codes::ENGINE_MACRO, name, message);
            self.report(warning.with_help(format!("choose its value here with `#ifndef {word}` and `#define`")));
        }
    }
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self { bits: truth.into(), unsigned: false }
    }
}

type Outcome<T = Value> = Result<T, (Token, String)>;

/// Its functions take `live`, which is false in a short-circuited operand. Division by zero is no error there.
struct Evaluator<'a> {
    tokens: &'a [Token],
    names: &'a Names,
    next: usize,
    depth: usize,
    /// The words that were evaluated, which are no macros.
    zeros: Vec<Token>,
}

impl Evaluator<'_> {
    fn whole(&mut self) -> Outcome {
        let value = self.conditional(true)?;
        self.expect(Kind::End, "an operator")?;
        Ok(value)
    }

    fn peek(&self) -> Token {
        self.tokens[self.next.min(self.tokens.len() - 1)]
    }

    fn expect(&mut self, kind: Kind, wanted: &str) -> Outcome<()> {
        if self.peek().kind != kind {
            return Err(self.unexpected(wanted));
        }
        self.next += 1;
        Ok(())
    }

    fn unexpected(&self, wanted: &str) -> (Token, String) {
        let found = self.peek();
        match found.kind {
            Kind::End => (found, format!("the condition ends where {wanted} should follow")),
            _ => (found, format!("expected {wanted} in the condition, found `{}`", found.spelling(self.names))),
        }
    }

    fn nested(&mut self, read: fn(&mut Self, bool) -> Outcome, live: bool) -> Outcome {
        if self.depth >= limits::NESTING {
            return Err((self.peek(), format!("the condition nests more than {} deep", limits::NESTING)));
        }
        self.depth += 1;
        let value = read(self, live);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, live: bool) -> Outcome {
        let condition = self.binary(1, live)?;
        if self.peek().kind != Kind::Question {
            return Ok(condition);
        }
        self.next += 1;
        let holds = condition.bits != 0;
        let then = self.nested(Self::conditional, live && holds)?;
        self.expect(Kind::Colon, "`:`")?;
        let otherwise = self.nested(Self::conditional, live && !holds)?;
        Ok(Value {
            bits: if holds { then.bits } else { otherwise.bits },
            unsigned: then.unsigned || otherwise.unsigned,
        })
    }

    fn binary(&mut self, loosest: u8, live: bool) -> Outcome {
        let mut left = self.operand(live)?;
        while let Some((op, precedence)) = self.peek().kind.binary().filter(|(_, precedence)| *precedence >= loosest) {
            let at = self.peek();
            self.next += 1;
            let is_decided = matches!((op, left.bits != 0), (BinaryOp::And, false) | (BinaryOp::Or, true));
            let right = self.binary(precedence + 1, live && !is_decided)?;
            left = match apply(op, left, right) {
                Some(value) => value,
                None if live => return Err((at, "the condition divides by zero".to_owned())),
                None => left,
            };
        }
        Ok(left)
    }

    fn operand(&mut self, live: bool) -> Outcome {
        let token = self.peek();
        let text = token.spelling(self.names);
        self.next += 1;
        match token.kind {
            Kind::Word if self.peek().kind == Kind::OpenParen => {
                Err((token, format!("`{text}` is not a macro with parameters")))
            }
            Kind::Word => {
                self.zeros.extend(live.then_some(token));
                Ok((text == "true").into())
            }
            Kind::Character => Ok(Value { bits: literal::character(text) as i64, unsigned: false }),
            Kind::Number => match literal::number(text).map_err(|message| (token, message))? {
                ExprKind::Int { value, unsigned, .. } => {
                    Ok(Value { bits: value as i64, unsigned: unsigned || value > i64::MAX as u64 })
                }
                _ => Err((token, format!("`#if` works on whole numbers only, and `{text}` is not one"))),
            },
            Kind::OpenParen => {
                let value = self.nested(Self::conditional, live)?;
                self.expect(Kind::CloseParen, "`)`").map(|()| value)
            }
            Kind::Plus => self.nested(Self::operand, live),
            Kind::Minus => {
                self.nested(Self::operand, live).map(|value| Value { bits: value.bits.wrapping_neg(), ..value })
            }
            Kind::Tilde => self.nested(Self::operand, live).map(|value| Value { bits: !value.bits, ..value }),
            Kind::Not => self.nested(Self::operand, live).map(|value| (value.bits == 0).into()),
            _ => {
                self.next -= 1;
                Err(self.unexpected("a number"))
            }
        }
    }
}

/// `None` for a division by zero.
fn apply(op: BinaryOp, left: Value, right: Value) -> Option<Value> {
    let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
    let unsigned = left.unsigned || (right.unsigned && !is_shift);
    let widen = |value: Value| if unsigned { i128::from(value.bits as u64) } else { i128::from(value.bits) };
    let (a, b) = (widen(left), widen(right));
    let bits = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide => a.checked_div(b)?,
        BinaryOp::Remainder => a.checked_rem(b)?,
        BinaryOp::ShiftLeft => a << b.clamp(0, 64),
        BinaryOp::ShiftRight => a >> b.clamp(0, 64),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::And => return Some((a != 0 && b != 0).into()),
        BinaryOp::Or => return Some((a != 0 || b != 0).into()),
        BinaryOp::Equal => return Some((a == b).into()),
        BinaryOp::NotEqual => return Some((a != b).into()),
        BinaryOp::Less => return Some((a < b).into()),
        BinaryOp::LessEqual => return Some((a <= b).into()),
        BinaryOp::Greater => return Some((a > b).into()),
        BinaryOp::GreaterEqual => return Some((a >= b).into()),
    };
    Some(Value { bits: bits as i64, unsigned })
}
