//! Statements.

use super::Parser;
use super::items::DeclarationContext;
use crate::syntax::ast::{Attribute, Case, CaseLabel, ExprId, Item, Stmt, StmtId, StmtKind};
use crate::syntax::token::Kind;

impl Parser<'_> {
    fn add_statement(&mut self, start: usize, attributes: Vec<Attribute>, kind: StmtKind) -> StmtId {
        let span = self.span_from(start);
        self.out.ast.stmts.push(Stmt { kind, attributes, span });
        StmtId(self.out.ast.stmts.len() as u32 - 1)
    }

    /// Begins at a `{`.
    pub(super) fn block(&mut self) -> StmtId {
        let start = self.next;
        let kind = self.braced_statements();
        self.add_statement(start, Vec::new(), kind)
    }

    fn braced_statements(&mut self) -> StmtKind {
        let (open, scope) = (self.next, self.meanings.open_scope());
        self.bump();
        let mut statements = Vec::new();
        while !self.at_block_end() {
            statements.push(self.listed_statement());
        }
        self.meanings.close_scope(scope);
        self.close_brace(open);
        StmtKind::Block(statements)
    }

    /// Where a `}` is missing, the next function ends the block too.
    fn at_block_end(&self) -> bool {
        matches!(self.kind(), Kind::CloseBrace | Kind::End) || (self.unclosed_braces > 0 && self.at_function())
    }

    /// A statement that takes at least one token.
    fn listed_statement(&mut self) -> StmtId {
        let start = self.next;
        let statement = self.statement();
        self.next = self.next.max(start + 1);
        statement
    }

    fn statement(&mut self) -> StmtId {
        self.end_recovery();
        let start = self.next;
        let attributes = self.attributes();
        let kind = self.nested(Self::statement_kind);
        self.add_statement(start, attributes, kind)
    }

    fn statement_kind(&mut self) -> StmtKind {
        if self.at(Kind::OpenBrace) {
            return self.braced_statements();
        }
        let rest: fn(&mut Self) -> StmtKind = match self.word() {
            "if" => Self::if_chain,
            "for" => Self::for_loop,
            "while" => Self::while_loop,
            "do" => Self::do_loop,
            "switch" => Self::switch,
            "break" => |parser| parser.ended(StmtKind::Break),
            "continue" => |parser| parser.ended(StmtKind::Continue),
            "discard" => |parser| parser.ended(StmtKind::Discard),
            "return" => Self::return_value,
            "else" => Self::stray_else,
            "case" | "default" => return self.labelled(),
            _ => return self.simple_statement(),
        };
        self.bump();
        rest(self)
    }

    fn ended(&mut self, kind: StmtKind) -> StmtKind {
        self.end_statement();
        kind
    }

    fn simple_statement(&mut self) -> StmtKind {
        if self.eat(Kind::Semicolon) {
            return StmtKind::Empty;
        }
        if self.at_declaration() {
            let mut items = Vec::new();
            self.declaration(DeclarationContext::Block, Vec::new(), &mut items);
            return StmtKind::Declaration(items);
        }
        let value = self.expression();
        self.ended(StmtKind::Expr(value))
    }

    fn stray_else(&mut self) -> StmtKind {
        self.report_and_recover(|parser| {
            parser.diagnostic(parser.span_from(parser.next - 1), "this `else` has no `if`")
        });
        StmtKind::Error
    }

    fn labelled(&mut self) -> StmtKind {
        let labels = self.case_labels();
        let body = match self.at_block_end() {
            true => self.add_statement(self.next - 1, Vec::new(), StmtKind::Empty),
            false => self.statement(),
        };
        StmtKind::Labelled { labels, body }
    }

    fn return_value(&mut self) -> StmtKind {
        let value = (!matches!(self.kind(), Kind::Semicolon | Kind::CloseBrace)).then(|| self.expression());
        self.ended(StmtKind::Return(value))
    }

    /// The parenthesised condition after a keyword.
    fn condition(&mut self) -> ExprId {
        self.expect(Kind::OpenParen);
        let condition = self.expression();
        self.close(Kind::CloseParen);
        condition
    }

    /// Parses the body of an `if` or a loop. After an error in its head, a missing body is not reported too.
    fn substatement(&mut self) -> StmtId {
        if self.recovering && self.at_block_end() {
            return self.add_statement(self.next - 1, Vec::new(), StmtKind::Error);
        }
        let scope = self.meanings.open_scope();
        let body = self.statement();
        self.meanings.close_scope(scope);
        body
    }

    /// Whether the parenthesis at `open` holds a declaration.
    fn declares_condition(&self, open: usize) -> bool {
        self.kind_at(open) == Kind::OpenParen && self.declares_at(open + 1)
    }

    fn declares_at(&self, start: usize) -> bool {
        self.peek_type(start).is_some_and(|ty| self.is_name(ty.end) && self.kind_at(ty.end + 1) == Kind::Assign)
    }

    /// Reads `T x = e`, and gives the declaration and a use of `x`.
    fn declared_condition(&mut self) -> (StmtId, ExprId) {
        let start = self.next;
        let ty = self.ty();
        let variables = self.variables(start, Vec::new(), ty, DeclarationContext::Block);
        let name = variables.declarators[0].name;
        let declaration =
            self.add_statement(start, Vec::new(), StmtKind::Declaration(vec![Item::Variables(variables)]));
        (declaration, self.name_expression(name))
    }

    /// Reads a condition and then `rest`. If the condition declares a variable, both go into a block.
    fn with_condition(&mut self, rest: fn(&mut Self, ExprId) -> StmtKind) -> StmtKind {
        let start = self.next;
        if !self.declares_condition(start) {
            let condition = self.condition();
            return rest(self, condition);
        }
        self.bump();
        let (declaration, condition) = self.declared_condition();
        self.close(Kind::CloseParen);
        let kind = rest(self, condition);
        StmtKind::Block(vec![declaration, self.add_statement(start, Vec::new(), kind)])
    }

    fn if_chain(&mut self) -> StmtKind {
        self.with_condition(|parser, condition| {
            let mut arms = vec![(condition, parser.substatement())];
            while parser.eat_word("else") {
                if parser.word() != "if" || parser.declares_condition(parser.next + 1) {
                    return StmtKind::If { arms, otherwise: Some(parser.substatement()) };
                }
                parser.bump();
                arms.push((parser.condition(), parser.substatement()));
            }
            StmtKind::If { arms, otherwise: None }
        })
    }

    fn for_loop(&mut self) -> StmtKind {
        if !self.expect(Kind::OpenParen) {
            self.skip_statement();
            return StmtKind::Error;
        }
        let (start, scope) = (self.next, self.meanings.open_scope());
        let init = match self.for_init() {
            StmtKind::Empty => None,
            kind => Some(self.add_statement(start, Vec::new(), kind)),
        };
        let declared = self.declares_at(self.next).then(|| self.declared_condition());
        let condition = (!self.at(Kind::Semicolon)).then(|| self.expression());
        self.expect(Kind::Semicolon);
        let step = (!self.at(Kind::CloseParen)).then(|| self.expression());
        self.close(Kind::CloseParen);
        let mut body = self.substatement();
        if let Some(declared) = declared {
            body = self.tested_turn(start, declared, body);
        }
        self.meanings.close_scope(scope);
        StmtKind::For { init, condition, step, body }
    }

    fn for_init(&mut self) -> StmtKind {
        let start = self.next;
        let kind = if self.at(Kind::Semicolon) {
            StmtKind::Empty
        } else if self.at_declaration() {
            let ty = self.ty();
            StmtKind::Declaration(vec![Item::Variables(self.variables(
                start,
                Vec::new(),
                ty,
                DeclarationContext::Block,
            ))])
        } else {
            StmtKind::Expr(self.expression())
        };
        self.expect(Kind::Semicolon);
        kind
    }

    /// `while (T x = e) body` becomes `for (;;) { T x = e; if (x) body else break; }`.
    fn while_loop(&mut self) -> StmtKind {
        let start = self.next;
        if !self.declares_condition(start) {
            return StmtKind::While { condition: self.condition(), body: self.substatement() };
        }
        self.bump();
        let declared = self.declared_condition();
        self.close(Kind::CloseParen);
        let body = self.substatement();
        StmtKind::For { init: None, condition: None, step: None, body: self.tested_turn(start, declared, body) }
    }

    /// Makes `{ T x = e; if (x) body else break; }`.
    fn tested_turn(&mut self, start: usize, (declaration, condition): (StmtId, ExprId), body: StmtId) -> StmtId {
        let otherwise = Some(self.add_statement(self.next - 1, Vec::new(), StmtKind::Break));
        let test = self.add_statement(start, Vec::new(), StmtKind::If { arms: vec![(condition, body)], otherwise });
        self.add_statement(start, Vec::new(), StmtKind::Block(vec![declaration, test]))
    }

    fn do_loop(&mut self) -> StmtKind {
        let body = self.substatement();
        if !self.eat_word("while") {
            self.expected("`while`");
            return StmtKind::DoWhile { body, condition: self.error_expression() };
        }
        let condition = self.condition();
        self.ended(StmtKind::DoWhile { body, condition })
    }

    fn switch(&mut self) -> StmtKind {
        self.with_condition(|parser, selector| StmtKind::Switch { selector, cases: parser.cases() })
    }

    fn cases(&mut self) -> Vec<Case> {
        let (open, scope) = (self.next, self.meanings.open_scope());
        let mut cases = Vec::new();
        if self.eat(Kind::OpenBrace) {
            while !self.at_block_end() {
                self.end_recovery();
                let (labels, mut body) = (self.case_labels(), Vec::new());
                while !self.at_block_end() && !matches!(self.word(), "case" | "default") {
                    body.push(self.listed_statement());
                }
                cases.push(Case { labels, body });
            }
            self.close_brace(open);
        } else {
            cases.push(Case { labels: self.case_labels(), body: vec![self.substatement()] });
        }
        self.meanings.close_scope(scope);
        cases
    }

    fn case_labels(&mut self) -> Vec<CaseLabel> {
        std::iter::from_fn(|| self.case_label()).collect()
    }

    fn case_label(&mut self) -> Option<CaseLabel> {
        let start = self.next;
        let value = match self.eat_word("case") {
            true => Some(self.conditional()),
            false if self.eat_word("default") => None,
            false => return None,
        };
        let span = self.span_from(start);
        self.expect(Kind::Colon);
        Some(CaseLabel { value, span })
    }
}
