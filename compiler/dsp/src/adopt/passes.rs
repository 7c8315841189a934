//! Edits the statements of a pass.

use passlab_model::Word;
use passlab_model::keys::PassKey;
use passlab_model::pipeline::{HlslBlock, Pass, Pipeline};
use passlab_model::source::Span;

use super::edit_builder::EditBuilder;
use super::keys::{WrittenKey, is_first, missing};
use crate::decompile::canonical::{self, description_tags};
use crate::format::with_terminator;
use crate::syntax::{self, Declaration, PassStatement, PassStatementKind};

pub(super) const KEYS: usize = 0;
const BLOCK: usize = 4;

/// Statements are written in this order: keys, reads, writes, params, the block. A broken one is in no group.
fn group(statement: &PassStatement) -> Option<usize> {
    Some(match statement.kind {
        PassStatementKind::Broken => return None,
        PassStatementKind::Setting(_) => KEYS,
        PassStatementKind::Read(_) => 1,
        PassStatementKind::Write(_) => 2,
        PassStatementKind::Param(_) => 3,
        PassStatementKind::Hlsl(_) => BLOCK,
    })
}

impl<'a> EditBuilder<'a> {
    pub(super) fn pass(
        &mut self,
        declaration: &Declaration,
        pass: &syntax::Pass,
        old: (&Pipeline, &Pass),
        new: (&Pipeline, &Pass),
    ) {
        self.doc(declaration, &description_tags(&old.1.description), &description_tags(&new.1.description));
        if new.1.kind.word() != old.1.kind.word() {
            self.replace(pass.kind.span, new.1.kind.word().name());
        }
        let mut old_keys = canonical::pass_keys(old.0, old.1);
        if new.1.injection_written && !old.1.injection_written {
            // An invalid `Injection` binds as the pipeline's point. It must be replaced even if the user chose that
            // same point.
            old_keys.retain(|entry| entry.key != PassKey::Injection.name());
        }
        self.pass_keys(pass, &old_keys, &canonical::pass_keys(new.0, new.1));
        for (index, (before, after)) in canonical::bindings(old.1).iter().zip(canonical::bindings(new.1)).enumerate() {
            self.bindings(pass, index + 1, old.1, before, &after);
        }
        let written = pass.statements.iter().find(|statement| group(statement) == Some(BLOCK));
        match (written, old.1.block(), new.1.block()) {
            (Some(written), Some(before), after) => self.block(written.span, before, after),
            (_, None, Some(block)) => {
                self.add_statement(pass, BLOCK, &canonical::block(block, self.statement_indent(pass)))
            }
            _ => {}
        }
    }

    pub(super) fn block(&mut self, whole: Span, old: &HlslBlock, new: Option<&HlslBlock>) {
        match new {
            Some(new) if with_terminator(&new.text, "\n") == with_terminator(&old.text, "\n") => {}
            Some(new) => self.replace(old.span, &new.text),
            None => self.remove(whole),
        }
    }

    fn pass_keys(&mut self, pass: &syntax::Pass, old: &[canonical::KeyText], new: &[canonical::KeyText]) {
        let settings = pass.statements.iter().filter_map(|statement| match &statement.kind {
            PassStatementKind::Setting(setting) => Some(WrittenKey::of_setting(setting, statement.span)),
            _ => None,
        });
        let written: Vec<WrittenKey> = settings.collect();
        for (_, each) in written.iter().enumerate().filter(|(index, _)| is_first(&written, *index)) {
            match each.is_dropped(old, new) {
                true => self.remove(each.span),
                false => self.change_key(each, old, new),
            }
        }
        for entry in missing(&written, old, new) {
            self.check_no_unparsed_key(pass, entry.key);
            self.add_statement(pass, KEYS, &format!("{};", entry.written()));
        }
    }

    /// Edits the reads, the writes or the params, matched by position. A param that is not in `bound` has an error, and
    /// is skipped.
    fn bindings(&mut self, pass: &syntax::Pass, which: usize, bound: &Pass, old: &[String], new: &[String]) {
        let is_bound = |statement: &&PassStatement| match statement.kind {
            PassStatementKind::Param(_) => {
                bound.params.binary_search_by_key(&statement.span, |param| param.span).is_ok()
            }
            _ => true,
        };
        let written = pass.statements.iter().filter(|statement| group(statement) == Some(which)).filter(is_bound);
        for (index, (statement, before)) in written.zip(old).enumerate() {
            let Some(after) = new.get(index) else {
                self.remove(statement.span);
                continue;
            };
            let [before_parts, after_parts] = [before, after].map(|text| text.trim_end_matches(';').split_once(" = "));
            match (&statement.kind, before_parts, after_parts) {
                _ if before == after => {}
                (PassStatementKind::Param(param), Some((name, before)), Some((same, after))) if name == same => {
                    self.change_value(&param.value, before, after);
                }
                _ => self.replace(statement.span, after),
            }
        }
        new.iter().skip(old.len()).for_each(|statement| self.add_statement(pass, which, statement));
    }

    fn statement_indent(&self, pass: &syntax::Pass) -> &'a str {
        pass.statements.iter().find_map(|statement| self.indent_at(statement.span.start)).unwrap_or("    ")
    }

    /// Adds a statement after the last one of its group. If there is none, it follows the nearest earlier group.
    pub(super) fn add_statement(&mut self, pass: &syntax::Pass, which: usize, text: &str) {
        let anchor = pass
            .statements
            .iter()
            .filter(|statement| group(statement).is_some_and(|group| group <= which))
            .max_by_key(|statement| group(statement));
        self.add_after(anchor.map_or(pass.body.start + 1, |anchor| anchor.span.end), self.statement_indent(pass), text);
    }
}
