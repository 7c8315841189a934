//! Lines, indentation, and where comments and blank lines go.

use passlab_model::source::Span;

use super::{doc_line, with_terminator};
use crate::syntax::lexer::{is_blank, trim_blanks};
use crate::syntax::{Doc, SourceFile};

pub(super) struct Printer<'a> {
    pub file: &'a SourceFile,
    /// The output so far, with LF line ends.
    pub text: String,
    pub has_blank_line: bool,
    /// The comments that have not been printed yet.
    comments: &'a [Span],
    /// How far the source has been printed.
    reached: u32,
    depth: usize,
    /// No blank line may be printed here: at the start of the file or of a body, or after another blank line.
    refuses_blank: bool,
}

impl<'a> Printer<'a> {
    pub fn new(file: &'a SourceFile, comments: &'a [Span]) -> Self {
        Self { file, text: String::new(), has_blank_line: false, comments, reached: 0, depth: 0, refuses_blank: true }
    }

    pub fn file(&mut self, separates_declarations: bool) {
        let file = self.file;
        for declaration in &file.declarations {
            if separates_declarations {
                self.blank_line();
            }
            self.declaration(declaration);
        }
        if !self.comments.is_empty() || !file.trailing_doc.lines.is_empty() {
            self.blank_line();
            self.comments_before(u32::MAX);
            file.trailing_doc.lines.iter().for_each(|line| self.line(&doc_line(line)));
        }
    }

    pub fn line(&mut self, content: &str) {
        self.text.extend(std::iter::repeat_n("    ", self.depth));
        self.text += &with_terminator(content, "\n");
        self.text.push('\n');
        self.refuses_blank = false;
    }

    fn blank_line(&mut self) {
        if !std::mem::replace(&mut self.refuses_blank, true) {
            self.text.push('\n');
            self.has_blank_line = true;
        }
    }

    /// Moves on to `span`, keeping a blank line if there is one on the way.
    fn advance(&mut self, span: Span) {
        let gap = with_terminator(self.file.slice(Span { start: self.reached.min(span.start), end: span.start }), "\n");
        let lines: Vec<&str> = gap.split('\n').collect();
        if lines.len() > 2 && lines[1..lines.len() - 1].iter().any(|line| trim_blanks(line).is_empty()) {
            self.blank_line();
        }
        self.reached = self.reached.max(span.end);
    }

    fn take_comment(&mut self, is_wanted: impl Fn(Span) -> bool) -> Option<Span> {
        let (&comment, rest) = self.comments.split_first().filter(|(first, _)| is_wanted(**first))?;
        self.comments = rest;
        Some(comment)
    }

    pub fn comments_before(&mut self, offset: u32) {
        while let Some(comment) = self.take_comment(|comment| comment.start < offset) {
            self.advance(comment);
            self.line(self.file.slice(comment));
        }
    }

    /// Prints what goes above a node: the comments before it, those in it up to `head_end`, and its doc block.
    pub fn open(&mut self, doc: &Doc, span: Span, head_end: u32) {
        let start = doc.span().unwrap_or(span).start;
        self.comments_before(start);
        self.advance(Span { start, end: head_end });
        self.comments_before(head_end);
        doc.lines.iter().for_each(|line| self.line(&doc_line(line)));
    }

    /// Ends a node with the comment that follows it on its line.
    pub fn close(&mut self, span: Span) {
        let file = self.file;
        let gap = |comment: Span| file.slice(Span { start: span.end, end: comment.start }).bytes();
        let trails =
            |comment: Span| comment.start >= span.end && gap(comment).all(|byte| is_blank(byte) || byte == b';');
        self.reached = self.reached.max(span.end);
        if let Some(comment) = self.take_comment(trails) {
            self.text.pop();
            self.text += &format!(" {}\n", with_terminator(file.slice(comment), "\n"));
            self.reached = comment.end;
        }
    }

    /// Prints a node that takes one line.
    pub fn leaf(&mut self, doc: &Doc, span: Span, content: &str) {
        self.open(doc, span, span.end);
        self.line(content);
        self.close(span);
    }

    pub fn indented(&mut self, content: impl FnOnce(&mut Self)) {
        (self.depth, self.refuses_blank) = (self.depth + 1, true);
        content(self);
        self.depth -= 1;
    }

    /// Prints a body that ends at `end` in the source. `closer` is its last line.
    pub fn braces(&mut self, end: u32, closer: &str, content: impl FnOnce(&mut Self)) {
        self.line("{");
        self.indented(|printer| {
            content(printer);
            printer.comments_before(end);
        });
        self.line(closer);
    }

    /// Prints a head, and then HLSL between braces exactly as it was written.
    pub fn raw(&mut self, doc: &Doc, span: Span, head: &str, code: Span) {
        self.open(doc, span, span.end);
        self.line(head);
        self.line(&format!("{{{}}}", self.file.slice(code)));
        self.close(span);
    }

    /// Continues at `offset`, ignoring any blank lines before it.
    pub fn skip_to(&mut self, offset: u32) {
        self.reached = self.reached.max(offset);
    }
}
