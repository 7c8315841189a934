//! The bodies of graph functions.

use super::declarations::STORAGE_WORDS;
use super::{Parsed, Parser};
use crate::codes;
use crate::syntax::lexer::TokenKind;
use crate::syntax::{Block, Expr, Linkage, Statement, StatementKind, Storage};

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Block {
        let open = self.bump();
        let mut statements = Vec::new();
        loop {
            self.skip_docs();
            if self.eat("}") {
                break;
            }
            if self.not_at_end(open, "a block").is_err() {
                statements.push(Statement {
                    kind: StatementKind::Broken(Vec::new()),
                    attributes: None,
                    span: self.found(),
                });
                return Block { statements, span: open.to(self.found()) };
            }
            statements.push(self.statement());
        }
        Block { statements, span: self.since(open) }
    }

    fn statement(&mut self) -> Statement {
        self.skip_docs();
        let (first, start) = (self.at, self.peek().span);
        let mut attributes = None;
        let parsed = self.if_value_known(|parser| {
            while parser.eat("[") {
                parser.expr()?;
                attributes =
                    Some(start.to(parser.expect("]", codes::EXPECTED_CLOSING_BRACKET, "after the attribute")?));
            }
            parser.nested(Self::statement_kind)
        });
        if parsed.is_err() {
            self.skip_statement(first);
        }
        let kind = parsed.ok().flatten().unwrap_or_else(|| StatementKind::Broken(self.names_since(first)));
        Statement { kind, attributes, span: self.since(start) }
    }

    fn statement_kind(&mut self) -> Parsed<StatementKind> {
        match self.word(0) {
            "{" => Ok(StatementKind::Block(self.block())),
            "if" => self.if_statement(),
            "for" => self.for_statement(),
            "while" => Ok(StatementKind::While { condition: self.condition()?, body: Box::new(self.statement()) }),
            "do" => self.do_statement(),
            word @ ("switch" | "case" | "goto" | "typedef" | "struct") if self.word(1) != "=" => {
                let message = format!("a function of graph code cannot hold `{word}`");
                Err(self.fail(codes::UNSUPPORTED_STATEMENT, self.found(), message))
            }
            _ if self.peek().kind == TokenKind::Directive => {
                if self.directive_parts().0 == "include" {
                    self.fail(codes::UNSUPPORTED_STATEMENT, self.found(), "`#include` cannot stand inside a function");
                }
                self.bump();
                Ok(StatementKind::Empty)
            }
            _ => self.simple_statement(),
        }
    }

    /// Parses a statement that ends with `;`.
    fn simple_statement(&mut self) -> Parsed<StatementKind> {
        let kind = match () {
            _ if self.is("return") && self.word(1) == "}" => {
                self.bump();
                StatementKind::Return(None)
            }
            _ if self.eat("return") => StatementKind::Return(self.expr_before(";")?),
            _ if self.eat("break") => StatementKind::Break,
            _ if self.eat("continue") => StatementKind::Continue,
            _ if self.eat("discard") => StatementKind::Discard,
            _ => self.variables_or_expr()?,
        };
        self.expect(";", codes::EXPECTED_TOKEN, "to end the statement")?;
        Ok(kind)
    }

    fn variables_or_expr(&mut self) -> Parsed<StatementKind> {
        if !(STORAGE_WORDS.contains(&self.word(0)) || (self.is_name(0) && self.is_name(1))) {
            return Ok(self.expr_before(";")?.map_or(StatementKind::Empty, StatementKind::Expr));
        }
        let start = self.peek().span;
        match self.storage()? {
            (storage, Linkage::Internal) if storage != Storage::Uniform => {
                self.variables(storage).map(StatementKind::Variables)
            }
            _ => {
                let message = "a local cannot be `uniform`, `export` or `extern`";
                Err(self.fail(codes::BAD_STORAGE, self.since(start), message))
            }
        }
    }

    fn expr_before(&mut self, end: &str) -> Parsed<Option<Expr>> {
        if self.is(end) { Ok(None) } else { self.expr().map(Some) }
    }

    /// Parses a keyword and the expression in parentheses after it.
    fn condition(&mut self) -> Parsed<Expr> {
        self.bump();
        self.expect("(", codes::EXPECTED_TOKEN, "before the condition")?;
        let condition = self.expr()?;
        self.expect(")", codes::EXPECTED_CLOSING_PAREN, "after the condition")?;
        Ok(condition)
    }

    fn if_statement(&mut self) -> Parsed<StatementKind> {
        let (condition, then) = (self.condition()?, Box::new(self.statement()));
        self.skip_docs();
        let otherwise = self.eat("else").then(|| Box::new(self.statement()));
        Ok(StatementKind::If { condition, then, otherwise })
    }

    fn for_statement(&mut self) -> Parsed<StatementKind> {
        self.bump();
        self.expect("(", codes::EXPECTED_TOKEN, "after `for`")?;
        let start = self.peek().span;
        let kind = self.variables_or_expr()?;
        self.expect(";", codes::EXPECTED_TOKEN, "after the loop's start")?;
        let init = Statement { kind, attributes: None, span: self.since(start) };
        let condition = self.expr_before(";")?;
        self.expect(";", codes::EXPECTED_TOKEN, "after the loop's condition")?;
        let step = self.expr_before(")")?;
        self.expect(")", codes::EXPECTED_CLOSING_PAREN, "after the loop's step")?;
        let init = (!matches!(init.kind, StatementKind::Empty)).then(|| Box::new(init));
        Ok(StatementKind::For { init, condition, step, body: Box::new(self.statement()) })
    }

    fn do_statement(&mut self) -> Parsed<StatementKind> {
        self.bump();
        let body = Box::new(self.statement());
        if !self.is("while") {
            return Err(self.expected(codes::EXPECTED_TOKEN, "`while` after the body of `do`"));
        }
        let condition = self.condition()?;
        self.expect(";", codes::EXPECTED_TOKEN, "to end the loop")?;
        Ok(StatementKind::DoWhile { body, condition })
    }
}
