//! Refuses to add a key or a declaration that may already be in text which did not parse, or which an `#if` removed. It
//! would be there twice once that text is fixed or enabled.

use passlab_model::source::{LineIndex, Span};

use super::edit_builder::EditBuilder;
use crate::codes;
use crate::syntax::{DeclarationKind, Pass, PassStatementKind};

fn has_word(text: &str, word: &str) -> bool {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').any(|each| each == word)
}

impl EditBuilder<'_> {
    fn refuse_unparsed(&mut self, what: &str, span: Span) {
        let line = LineIndex::new(&self.file.text).position(span.start).line;
        self.refuse(
            codes::ADOPT_INVALID,
            span,
            format!("{what} is written with an error at line {line}; fix that first"),
        );
    }

    fn check_not_inactive(&mut self, what: &str, is_match: impl Fn(&str) -> bool) {
        if let Some(&line) = self.file.inactive_lines.iter().find(|line| is_match(self.file.slice(**line))) {
            let message = format!("{what} is written inside an `#if`, for only some variants of the file");
            self.refuse(codes::ADOPT_PREPROCESSED, line, message);
        }
    }

    pub(super) fn check_no_unparsed_pragma(&mut self) {
        const WHAT: &str = "`#pragma pipeline`";
        let file = self.file;
        let is_pragma = |text: &str| has_word(text, "pipeline") && (text.contains('#') || has_word(text, "pragma"));
        let broken = file.broken_spans().into_iter().find(|span| is_pragma(file.slice(*span)));
        // The preprocessor consumes a misspelt `#pragma`, so it leaves no broken declaration.
        let misspelt = || file.preprocessor_lines.iter().copied().find(|line| file.slice(*line).contains("pipeline("));
        if let Some(span) = broken.or_else(misspelt) {
            self.refuse_unparsed(WHAT, span);
        }
        self.check_not_inactive(WHAT, is_pragma);
    }

    /// Refuses to declare `name`, which the bound pipeline lacks, if unparsed text may declare it.
    pub(super) fn check_undeclared(&mut self, name: &str) {
        let what = format!("`{name}`");
        let unparsed = self.file.declarations.iter().find(|declaration| match &declaration.kind {
            DeclarationKind::Broken(names) => names.iter().any(|each| each.text == name),
            _ => false,
        });
        if let Some(declaration) = unparsed {
            self.refuse_unparsed(&what, declaration.span);
        }
        self.check_not_inactive(&what, |line| has_word(line, name));
    }

    pub(super) fn check_no_unparsed_key(&mut self, pass: &Pass, key: &str) {
        let file = self.file;
        let broken = pass.statements.iter().filter(|statement| matches!(statement.kind, PassStatementKind::Broken));
        let mut tokens =
            broken.filter(|each| each.span.start < each.span.end).flat_map(|each| file.tokens_in(each.span));
        if let Some(token) = tokens.find(|token| file.slice(token.span) == key) {
            self.refuse_unparsed(&format!("`{key}`"), token.span);
        }
    }
}
