//! Buffers, passes and `hlsl` blocks.

use passlab_model::diagnostic::Rule;
use passlab_model::source::{Span, TextEdit};

use super::{Parsed, Parser};
use crate::codes;
use crate::syntax::lexer::TokenKind;
use crate::syntax::{Binding, Buffer, HlslBlock, Name, Pass, PassStatement, PassStatementKind, Setting};

impl Parser<'_> {
    pub(super) fn at_buffer_or_pass(&self) -> bool {
        matches!(self.word(0), "buffer" | "pass") && self.is_name(1) && self.word(2) == ":"
    }

    pub(super) fn buffer(&mut self) -> Parsed<Buffer> {
        self.bump();
        let name = self.name(codes::EXPECTED_BUFFER_NAME, "the buffer's name")?;
        self.expect(":", codes::EXPECTED_BUFFER_COLON, "and a format after the buffer's name")?;
        let format = self.name(codes::EXPECTED_FORMAT, "a format such as `RGBA16F`")?;
        let open = self.is("(").then(|| self.bump());
        let arguments = open.map(|open| self.buffer_arguments(open)).transpose()?.unwrap_or_default();
        let arguments_span = open.map(|open| self.since(open));
        self.expect(";", codes::EXPECTED_BUFFER_END, "after the buffer")?;
        Ok(Buffer { name, format, arguments, arguments_span })
    }

    fn buffer_arguments(&mut self, open: Span) -> Parsed<Vec<Setting>> {
        let mut arguments = Vec::new();
        while if arguments.is_empty() { !self.is(")") } else { self.eat(",") } {
            self.not_at_end(open, "a buffer's keys")?;
            let key = self.name(codes::EXPECTED_BUFFER_KEY, "a key such as `Scale`")?;
            self.not_at_end(open, "a buffer's keys")?;
            arguments.push(self.setting(key, codes::EXPECTED_BUFFER_EQUALS)?);
        }
        self.not_at_end(open, "a buffer's keys")?;
        self.expect(")", codes::EXPECTED_BUFFER_SEPARATOR, "or `,` after the value")?;
        Ok(arguments)
    }

    fn setting(&mut self, key: Name, no_equals: Rule) -> Parsed<Setting> {
        if !self.eat("=") {
            return Err(self.expected(no_equals, &format!("`=` and a value after `{}`", key.text)));
        }
        Ok(Setting { key, value: self.expr()? })
    }

    pub(super) fn hlsl_block(&mut self) -> Parsed<HlslBlock> {
        let word = self.bump();
        if !self.is("{") {
            return Err(self.expected(codes::EXPECTED_HLSL_BODY, "`{` after `hlsl`"));
        }
        Ok(HlslBlock { word, code: self.raw_block()? })
    }

    pub(super) fn pass(&mut self) -> Parsed<Pass> {
        self.bump();
        let name = self.name(codes::EXPECTED_PASS_NAME, "the pass's name")?;
        self.expect(":", codes::EXPECTED_PASS_COLON, "and a kind after the pass's name")?;
        let kind = self.name(codes::EXPECTED_PASS_KIND, "a kind such as `fullscreen`")?;
        let open = self.expect("{", codes::EXPECTED_PASS_BODY, "after the pass's kind")?;
        let mut statements = Vec::new();
        loop {
            self.skip_docs();
            if self.eat("}") {
                break;
            }
            let start = self.peek().span;
            if self.still_in_pass(&name, open).is_err() {
                statements
                    .push(PassStatement { kind: PassStatementKind::Broken, span: Span { end: start.start, ..start } });
                break;
            }
            let first = self.at;
            let parsed = self.if_value_known(Self::pass_statement);
            if parsed.is_err() {
                self.skip_pass_statement(first);
            }
            let kind = parsed.ok().flatten().unwrap_or(PassStatementKind::Broken);
            statements.push(PassStatement { kind, span: self.since(start) });
        }
        Ok(Pass { name, kind, statements, body: self.since(open) })
    }

    fn still_in_pass(&mut self, name: &Name, open: Span) -> Parsed<()> {
        self.not_at_end(open, "a pass")?;
        if !(self.peek().starts_line && self.at_buffer_or_pass()) {
            return Ok(());
        }
        let message = format!("pass `{}` has no `}}` before this {}", name.text, self.word(0));
        let diagnostic = codes::UNCLOSED_PASS.at(self.found().in_file(self.path), message);
        Err(self.report(diagnostic.with_label(open.in_file(self.path), "opened here")))
    }

    fn pass_statement(&mut self) -> Parsed<PassStatementKind> {
        let kind = match self.word(0) {
            "hlsl" => return self.hlsl_block().map(PassStatementKind::Hlsl),
            "read" => PassStatementKind::Read(self.binding()?),
            "write" => PassStatementKind::Write(self.binding()?),
            "param" => {
                self.bump();
                let name = self.name(codes::EXPECTED_PARAM_NAME, "the param's name")?;
                PassStatementKind::Param(self.setting(name, codes::EXPECTED_PARAM_EQUALS)?)
            }
            _ if self.is_name(0) => {
                let (key, lacks_equals) = (self.take_name(), !self.is("="));
                let (word, setting) = (key.span, self.setting(key, codes::EXPECTED_SETTING_EQUALS));
                if lacks_equals {
                    self.suggest_keyword(word, &["read", "write", "param", "hlsl"]);
                }
                PassStatementKind::Setting(setting?)
            }
            _ if self.peek().kind == TokenKind::Directive => {
                let message = format!("`#{}` cannot stand among a pass's statements", self.directive_parts().0);
                return Err(self.fail(codes::DIRECTIVE_IN_PASS, self.found(), message));
            }
            found => {
                let what = "a key, `read`, `write`, `param` or `hlsl`";
                let mut diagnostic = self.expectation(codes::EXPECTED_PASS_STATEMENT, what);
                if found == ";" {
                    diagnostic =
                        diagnostic.with_fix("Remove `;`", vec![TextEdit { span: self.found(), text: "".into() }]);
                }
                return Err(self.report(diagnostic));
            }
        };
        self.expect(";", codes::EXPECTED_STATEMENT_END, "to end the statement")?;
        Ok(kind)
    }

    fn binding(&mut self) -> Parsed<Binding> {
        self.bump();
        let mut buffer = self.name(codes::EXPECTED_BOUND_BUFFER, "a buffer's name")?;
        let mut slot = None;
        if self.eat("=") {
            slot = Some(std::mem::replace(&mut buffer, self.name(codes::EXPECTED_BOUND_BUFFER, "a buffer's name")?));
        }
        let dot = self.is(".").then(|| self.bump());
        if dot.is_some() && !self.eat("Previous") {
            let diagnostic = self.expectation(codes::EXPECTED_PREVIOUS, "`Previous` after `.`");
            return Err(self.report(diagnostic.with_suggestion(self.word(0), ["Previous"])));
        }
        Ok(Binding { slot, buffer, previous: dot.map(|dot| self.since(dot)) })
    }
}
