//! Builds edits that match the layout around them and keep its comments. Callers give new text with LF line ends.

use passlab_model::diagnostic::{Diagnostic, Rule};
use passlab_model::order::Order;
use passlab_model::source::{Span, TextEdit};

use super::conditionals;
use crate::codes;
use crate::decompile::canonical::with_point;
use crate::format::{terminator, with_terminator};
use crate::syntax::lexer::{line_length, line_start, trim_blanks};
use crate::syntax::{Expr, ExprKind, SourceFile};

pub(super) struct EditBuilder<'a> {
    pub file: &'a SourceFile,
    /// A value that bound as its default may really have an error. If this is set, such a value is replaced whole.
    pub replaces_defaults_whole: bool,
    /// The first reason why the edits must not be made.
    pub refusal: Option<Box<Diagnostic>>,
    /// New statements and declarations. They go before any other edit at the same offset.
    additions: Vec<TextEdit>,
    edits: Vec<TextEdit>,
}

impl<'a> EditBuilder<'a> {
    pub fn new(file: &'a SourceFile, replaces_defaults_whole: bool) -> Self {
        Self { file, replaces_defaults_whole, refusal: None, additions: Vec::new(), edits: Vec::new() }
    }

    pub fn refuse(&mut self, rule: Rule, span: Span, message: impl Into<String>) {
        self.refusal.get_or_insert_with(|| Box::new(rule.at(self.file.locate(span), message)));
    }

    /// The old text to compare with `new`. It is empty for a value that must be replaced whole, so that nothing
    /// matches.
    pub fn comparable_text(&self, old: String, is_default: bool, new: &str) -> String {
        if self.replaces_defaults_whole && is_default && old != new { String::new() } else { old }
    }

    pub fn finish(self) -> Result<Vec<TextEdit>, Box<Diagnostic>> {
        if let Some(refusal) = self.refusal {
            return Err(refusal);
        }
        let mut edits = [self.additions, self.edits].concat();
        edits.iter_mut().for_each(|edit| edit.text = with_terminator(&edit.text, terminator(&self.file.text)));
        edits.order_by_key(|edit| edit.span);
        if let Some(pair) = edits.windows(2).find(|pair| pair[1].span.start < pair[0].span.end) {
            let message = "two of the changes are to the same text";
            return Err(Box::new(codes::ADOPT_INVALID.at(self.file.locate(pair[1].span), message)));
        }
        conditionals::check(self.file, &edits).map(|()| edits)
    }

    /// The blanks before `offset`, if nothing else stands before it on its line.
    pub fn indent_at(&self, offset: u32) -> Option<&'a str> {
        let before = &self.file.text[line_start(&self.file.text, offset)..offset as usize];
        trim_blanks(before).is_empty().then_some(before)
    }

    /// Returns the start of the next line if the rest of this one is blank, or is a `//` comment and `allows_comment`
    /// is set.
    fn next_line(&self, offset: u32, allows_comment: bool) -> Option<u32> {
        let rest = &self.file.text[offset as usize..];
        let (line, after) = rest.split_at(line_length(rest));
        let is_free = trim_blanks(line).is_empty() || (allows_comment && trim_blanks(line).starts_with("//"));
        is_free.then(|| offset + (line.len() + if after.starts_with("\r\n") { 2 } else { after.len().min(1) }) as u32)
    }

    /// The comments inside `span`, written so that code can follow.
    fn comments_in(&self, span: Span) -> String {
        let from = self.file.comments.partition_point(|comment| comment.start < span.start);
        let inside = self.file.comments[from..].iter().take_while(|comment| comment.end <= span.end);
        let texts = inside.map(|comment| self.file.slice(*comment));
        // At the top level, three slashes would start a doc line.
        let plain = texts.map(|text| if text.starts_with("///") { format!("/{text}") } else { text.to_owned() });
        plain.map(|text| format!("{text}{}", if text.starts_with("//") { "\n" } else { " " })).collect()
    }

    pub fn replace(&mut self, span: Span, text: &str) {
        if self.file.slice(span) != text {
            self.edits.push(TextEdit { span, text: self.comments_in(span) + text });
        }
    }

    pub fn insert(&mut self, offset: u32, text: &str) {
        self.replace(Span { start: offset, end: offset }, text);
    }

    /// Changes `expr` from the canonical value `old` to `new`. In a vector, only the components that differ are
    /// replaced.
    pub fn change_value(&mut self, expr: &Expr, old: &str, new: &str) {
        fn components(text: &str) -> Option<(&str, Vec<&str>)> {
            let (ty, list) = text.strip_suffix(')')?.split_once('(')?;
            Some((ty, list.split(", ").collect()))
        }
        match (&expr.bare().kind, components(old), components(new)) {
            _ if old == new => {}
            (ExprKind::Call { callee, arguments }, Some((old_type, old)), Some((new_type, new)))
                if old_type == new_type && self.file.slice(callee.span) == new_type && arguments.len() == new.len() =>
            {
                for ((argument, old), new) in arguments.iter().zip(old).zip(new) {
                    self.change_value(&argument.value, old, new);
                }
            }
            _ => self.replace(expr.span, new),
        }
    }

    /// Like `change_value`, for floats. A whole number gets a decimal point if the old expression had one.
    pub fn change_floats(&mut self, expr: &Expr, old: &str, new: &str) {
        let first_new = self.edits.len();
        self.change_value(expr, old, new);
        if self.file.slice(expr.span).contains('.') {
            self.edits[first_new..].iter_mut().for_each(|edit| edit.text = with_point(&edit.text));
        }
    }

    /// Removes the text and keeps its comments. Its line goes too if nothing else is on it.
    pub fn remove(&mut self, span: Span) {
        let text = self.comments_in(span);
        let span = match (self.indent_at(span.start), self.next_line(span.end, false)) {
            (Some(indent), Some(end)) if text.is_empty() => Span { start: span.start - indent.len() as u32, end },
            _ => span,
        };
        self.edits.push(TextEdit { span, text });
    }

    /// Removes the text together with its comments, for a caller that inserts it elsewhere.
    pub fn cut(&mut self, span: Span) {
        self.edits.push(TextEdit { span, text: String::new() });
    }

    /// Adds `text` on a new line that starts with `lead`. If more code follows `offset`, it goes on that code's line
    /// instead.
    pub fn add_after(&mut self, offset: u32, lead: &str, text: &str) {
        let (at, text) = match self.next_line(offset, true) {
            Some(next) if self.file.text[..next as usize].ends_with(['\n', '\r']) => (next, format!("{lead}{text}\n")),
            Some(end) => (end, format!("\n{lead}{text}")),
            None if text.contains('\n') => (offset, format!("\n{lead}{text}\n")),
            None => (offset, format!(" {text}")),
        };
        self.additions.push(TextEdit { span: Span { start: at, end: at }, text });
    }

    /// Adds `text` and a blank line before the declaration at `offset`, above the comments that belong to that
    /// declaration.
    pub fn add_before(&mut self, mut offset: u32, text: &str) {
        let comments = &self.file.comments[..self.file.comments.partition_point(|comment| comment.start < offset)];
        for comment in comments.iter().rev() {
            let is_attached = self
                .indent_at(offset)
                .is_some_and(|indent| self.next_line(comment.end, false) == Some(offset - indent.len() as u32));
            if !is_attached || self.indent_at(comment.start).is_none() || comment.start == 0 {
                break;
            }
            offset = comment.start;
        }
        let (at, lead) = self.indent_at(offset).map_or((offset, "\n"), |indent| (offset - indent.len() as u32, ""));
        self.additions.push(TextEdit { span: Span { start: at, end: at }, text: format!("{lead}{text}\n\n") });
    }
}
