//! Binds the statements of a pass one at a time.

use passlab_model::Word;
use passlab_model::frame::Format;
use passlab_model::keys::PassKey;
use passlab_model::pipeline::KindWord;
use passlab_model::source::{Span, TextEdit};
use passlab_model::word::choices;

use super::Binder;
use super::pass_builder::{BufferUse, PassBuilder};
use crate::codes;
use crate::syntax::{Binding, HlslBlock, PassStatement, PassStatementKind, Setting};

impl<'a> Binder<'a> {
    pub(super) fn pass(&mut self, pass: &mut PassBuilder<'a>) {
        if pass.kind.is_none() {
            let (kind, known) = (&pass.syntax.kind, KindWord::names().collect::<Vec<_>>());
            self.unknown_word(
                codes::UNKNOWN_PASS_KIND,
                kind.span,
                format!("there is no kind of pass `{}`", kind.text),
                &known,
            );
        }
        pass.syntax.statements.iter().for_each(|statement| self.statement(pass, statement));
        pass.point = pass.values.injection.unwrap_or(self.pipeline.injection);
        pass.code = self.locate_code(pass);
        if pass.kind.is_some() && !pass.is_broken {
            self.check_requirements(pass);
            self.slots(pass);
            self.references(pass);
        }
    }

    fn statement(&mut self, pass: &mut PassBuilder<'a>, statement: &'a PassStatement) {
        let span = statement.span;
        match &statement.kind {
            PassStatementKind::Setting(setting) => self.key_statement(pass, setting, span),
            PassStatementKind::Read(binding) => {
                self.binding(pass, binding, false);
                pass.reads.push(BufferUse { binding, span });
            }
            PassStatementKind::Write(binding) => {
                self.binding(pass, binding, true);
                pass.writes.push(BufferUse { binding, span });
            }
            PassStatementKind::Param(setting) => match self.param(setting, span) {
                Some(param) => pass.params.push(param),
                None => pass.fault = Some(format!("its param `{}` has no value", setting.key.text)),
            },
            PassStatementKind::Hlsl(block) => self.block(pass, *block),
            PassStatementKind::Broken => {}
        }
    }

    fn block(&mut self, pass: &mut PassBuilder, block: HlslBlock) {
        let first = pass.block.get_or_insert(block).word;
        if first != block.word {
            self.error_with_label(
                codes::REPEATED_PASS_BLOCK,
                block.word,
                "a pass has one `hlsl` block",
                (first, "move the code here"),
            );
        }
    }

    fn key_statement(&mut self, pass: &mut PassBuilder, setting: &Setting, span: Span) {
        let name = &setting.key;
        // A pass of unknown kind has only the keys that every kind has.
        let own_kind = pass.kind.unwrap_or(KindWord::Copy);
        match (PassKey::parse(&name.text), pass.kind) {
            (None, _) => {
                let known: Vec<&str> = own_kind.keys().map(|key| key.name()).collect();
                self.unknown_word(
                    codes::UNKNOWN_PASS_KEY,
                    name.span,
                    format!("a pass has no key `{}`", name.text),
                    &known,
                );
            }
            (Some(key), _) if own_kind.has_key(key) => match pass.statement(key) {
                Some(first) => self.error_with_label(
                    codes::REPEATED_PASS_KEY,
                    span,
                    format!("`{key}` is set twice"),
                    (first, "first set here"),
                ),
                None => {
                    pass.written.push((key, span));
                    self.setting(pass, key, &setting.value, span);
                }
            },
            (Some(key), Some(kind)) => {
                let owners = choices(KindWord::ALL.iter().filter(|owner| owner.has_key(key)).map(|owner| owner.name()));
                self.error(
                    codes::KEY_OF_OTHER_KIND,
                    name.span,
                    format!("`{key}` is for a {owners} pass, not a `{kind}` pass"),
                );
            }
            (Some(_), None) => {}
        }
    }

    fn binding(&mut self, pass: &mut PassBuilder, binding: &Binding, is_write: bool) {
        let (name, span) = (binding.buffer.text.as_str(), binding.buffer.span);
        let exists = self.find_buffer(name, span);
        if !exists {
            pass.fault = Some(format!("there is no buffer `{name}`"));
        }
        match binding.previous {
            Some(previous) if is_write => {
                let refused = self.at(codes::WRITE_TO_PREVIOUS, previous, "last frame cannot be written");
                let refused = refused
                    .with_help(format!("what is written to `{name}` becomes `{name}.Previous` in the next frame"));
                self.report(
                    refused.with_fix("Remove `.Previous`", vec![TextEdit { span: previous, text: String::new() }]),
                );
            }
            Some(previous) if exists => self.history(name, previous),
            _ => {}
        }
        let may_be_depth = is_write && pass.kind.is_none_or(|kind| kind == KindWord::Clear);
        if !may_be_depth && self.buffer(name).is_some_and(|declared| declared.buffer.format == Format::Depth32) {
            let message = format!("`{name}` is `Depth32`, which only `Depth = Own({name})` and a `clear` pass can use");
            self.error(codes::DEPTH_MISUSED, span, message);
        }
    }

    fn history(&mut self, name: &str, previous: Span) {
        let Some(declared) = self.buffer(name) else {
            let refused = self.at(codes::NO_HISTORY, previous, format!("the built-in `{name}` keeps no history"));
            return self.report(refused.with_help("copy it to a buffer that has `History = true`"));
        };
        if declared.buffer.history {
            return;
        }
        let syntax = declared.syntax;
        let mut refused = self
            .at(codes::NO_HISTORY, previous, format!("`{name}` keeps no history, so it has no `.Previous`"))
            .with_label(self.file.locate(syntax.name.span), "this needs `History = true`");
        if !syntax.arguments.iter().any(|argument| argument.key.text == "History") {
            let (end, text) = match (syntax.arguments.last(), syntax.arguments_span) {
                (Some(last), _) => (last.value.span.end, ", History = true"),
                (None, Some(parentheses)) => (parentheses.start + 1, "History = true"),
                (None, None) => (syntax.format.span.end, "(History = true)"),
            };
            refused = refused
                .with_fix("Add `History = true`", vec![TextEdit { span: Span { start: end, end }, text: text.into() }]);
        }
        self.report(refused);
    }
}
