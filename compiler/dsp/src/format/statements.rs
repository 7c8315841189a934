//! The statements of graph functions.

use passlab_model::source::Span;

use super::printer::Printer;
use crate::syntax::{Block, Doc, Expr, Statement, StatementKind, TokenKind};

impl Printer<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        let file = self.file;
        let kept = block.statements.iter().filter(|statement| file.slice(statement.span) != ";");
        self.braces(block.span.end, "}", |printer| kept.for_each(|statement| printer.statement(statement)));
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        let head_end = match &statement.kind {
            Block(block) => block.span.start,
            If { then: body, .. } | For { body, .. } | While { body, .. } | DoWhile { body, .. } => self.head_end(body),
            _ => statement.span.end,
        };
        self.open(&Doc::default(), statement.span, head_end);
        if let Some(attributes) = statement.attributes {
            let words = self.file.tokens_in(attributes).iter().map(|token| self.file.slice(token.span));
            self.line(&words.collect::<String>());
        }
        match &statement.kind {
            Block(block) => self.block(block),
            If { .. } => self.if_chain("", statement),
            While { condition, body } => self.headed(&format!("while ({})", self.expr(condition)), body),
            For { init, condition, step, body } => {
                let init = init.as_ref().map_or(";".to_owned(), |init| self.simple(init));
                self.headed(&format!("for ({init}{};{})", self.spaced(condition), self.spaced(step)), body);
            }
            DoWhile { body, condition } => {
                self.headed("do", body);
                self.comments_before(statement.span.end);
                self.line(&format!("while ({});", self.expr(condition)));
            }
            _ => self.line(&self.simple(statement)),
        }
        self.close(statement.span);
    }

    /// Comments before this offset are printed above the line that introduces `body`. A body without braces keeps the
    /// comments directly before it.
    fn head_end(&self, body: &Statement) -> u32 {
        match (&body.kind, self.file.tokens_before(body.span.start)) {
            (StatementKind::Block(_), _) => body.span.start,
            (_, before) => before.iter().rfind(|token| token.kind != TokenKind::Doc).map_or(0, |token| token.span.end),
        }
    }

    fn simple(&self, statement: &Statement) -> String {
        match &statement.kind {
            StatementKind::Variables(variables) => self.variables(variables),
            StatementKind::Expr(expr) => format!("{};", self.expr(expr)),
            StatementKind::Return(value) => format!("return{};", self.spaced(value)),
            StatementKind::Break => "break;".to_owned(),
            StatementKind::Continue => "continue;".to_owned(),
            StatementKind::Discard => "discard;".to_owned(),
            _ => {
                let last = self.file.tokens_in(statement.span).last().map_or(Span::default(), |token| token.span);
                self.file.slice(last).to_owned()
            }
        }
    }

    fn spaced(&self, expr: &Option<Expr>) -> String {
        expr.as_ref().map(|expr| format!(" {}", self.expr(expr))).unwrap_or_default()
    }

    fn headed(&mut self, head: &str, body: &Statement) {
        self.line(head);
        self.skip_to(body.span.start);
        match body.kind {
            StatementKind::Block(_) => self.statement(body),
            _ => self.indented(|printer| printer.statement(body)),
        }
    }

    fn if_chain(&mut self, prefix: &str, statement: &Statement) {
        let StatementKind::If { condition, then, otherwise } = &statement.kind else { return };
        self.headed(&format!("{prefix}if ({})", self.expr(condition)), then);
        let Some(otherwise) = otherwise else { return };
        match &otherwise.kind {
            StatementKind::If { then, .. } if otherwise.attributes.is_none() => {
                self.comments_before(self.head_end(then));
                self.if_chain("else ", otherwise);
            }
            _ => {
                self.comments_before(self.head_end(otherwise));
                self.headed("else", otherwise);
            }
        }
    }
}
