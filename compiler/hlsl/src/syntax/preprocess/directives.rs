//! The lines that begin with `#`.

use passlab_model::diagnostic::Rule;

use passlab_model::source::TextEdit;

use super::Preprocessor;
use crate::codes;
use crate::syntax::token::{ChunkSpan, Kind, Token};

pub const DIRECTIVES: [&str; 13] = [
    "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "pragma", "line", "error",
    "warning",
];

pub(super) struct Line<'a> {
    pub word: Token,
    pub operands: &'a [Token],
}

/// An `#if` that is open.
pub(super) struct Conditional {
    pub directive: Token,
    state: Branch,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    /// No branch has been taken yet.
    Waiting,
    Taken,
    /// An earlier branch was taken, or the whole conditional is cut.
    Passed,
}

impl Conditional {
    pub fn is_live(&self) -> bool {
        self.state == Branch::Taken
    }
}

impl Preprocessor<'_> {
    /// Obeys the directive whose `#` has just been read.
    pub(super) fn directive(&mut self, is_live: bool) {
        let file = self.file();
        let (tokens, start) = (file.tokens.clone(), file.next);
        file.next += tokens[start..].iter().take_while(|token| !token.starts_line).count();
        let Some((&word, operands)) = tokens[start..file.next].split_first() else { return };
        let line = Line { word, operands };
        match self.spelling(&word) {
            "if" | "ifdef" | "ifndef" => {
                let state = if is_live { self.branch(&line) } else { Branch::Passed };
                self.file().conditionals.push(Conditional { directive: word, state, has_else: false });
            }
            "elif" | "else" | "endif" => self.continue_conditional(&line),
            _ if !is_live => {}
            "define" => self.define(&line),
            "undef" => {
                if let Some(name) = self.only_name(&line) {
                    self.macros.undefine(name.symbol);
                }
            }
            "include" => self.include(&line),
            "pragma" => self.pragma(operands),
            "line" => self.renumber(&line),
            "error" => self.report_directive(codes::HLSL_ERROR, &line),
            "warning" => self.report_directive(codes::WARNING_DIRECTIVE, &line),
            // The marker that another preprocessor leaves: `# 12 "file" 1`.
            _ if word.kind == Kind::Number => {}
            _ => self.unknown_directive(&word),
        }
    }

    fn unknown_directive(&mut self, word: &Token) {
        let written = self.spelling(word);
        let error = self.out.map.diagnostic_at(codes::HLSL_ERROR, word, format!("`#{written}` is not a directive"));
        self.report(match written {
            "version" | "extension" => {
                let (text, at) = (&self.out.map.chunks[word.site.chunk as usize].text, word.site.start as usize);
                let start = text[..at].rfind('#').unwrap_or(at) as u32;
                let end = text[at..].find(['\n', '\r', '/']).map_or(text.len(), |length| at + length) as u32;
                let span = self.out.map.locate(ChunkSpan { start, end, ..word.site }).span;
                let error = error.with_help("that line is GLSL; HLSL needs nothing in its place");
                error.with_fix("Remove it", vec![TextEdit { span, text: String::new() }])
            }
            _ => error.with_suggestion(written, DIRECTIVES),
        });
    }

    fn branch(&mut self, line: &Line<'_>) -> Branch {
        let holds = match self.spelling(&line.word) {
            "ifdef" => self.only_name(line).is_some_and(|name| {
                self.check_undefined(&name);
                self.macros.is_defined(name.symbol)
            }),
            "ifndef" => self.only_name(line).is_some_and(|name| !self.macros.is_defined(name.symbol)),
            "else" => true,
            _ => self.condition(line),
        };
        if holds { Branch::Taken } else { Branch::Waiting }
    }

    fn continue_conditional(&mut self, line: &Line<'_>) {
        let Some(mut open) = self.file().conditionals.pop() else {
            return self.error(&line.word, format!("this `#{}` has no `#if`", self.spelling(&line.word)));
        };
        let word = self.spelling(&line.word);
        if word == "endif" {
            return;
        }
        let is_else = word == "else";
        if open.has_else {
            self.error(&line.word, format!("`#{word}` cannot follow the `#else` of its `#if`"));
        } else if is_else && self.file().conditionals.last().is_none_or(Conditional::is_live) {
            self.expect_end(line.operands, line);
        }
        open.has_else |= is_else;
        open.state = if open.state == Branch::Waiting { self.branch(line) } else { Branch::Passed };
        self.file().conditionals.push(open);
    }

    fn only_name(&mut self, line: &Line<'_>) -> Option<Token> {
        let name = self.macro_name(line)?;
        self.expect_end(&line.operands[1..], line);
        Some(name)
    }

    pub(super) fn macro_name(&mut self, line: &Line<'_>) -> Option<Token> {
        let name = line.operands.first().filter(|token| token.kind == Kind::Word && !token.foreign);
        if name.is_none() {
            self.bad_operand(line, "the name of a macro");
        }
        name.copied()
    }

    pub(super) fn bad_operand(&mut self, line: &Line<'_>, wanted: &str) {
        match line.operands.first() {
            Some(first) if first.foreign || matches!(first.kind, Kind::Stray | Kind::Unclosed) => {
                for token in line.operands.iter().filter(|token| token.kind == first.kind) {
                    self.check_characters(*token);
                }
            }
            first => {
                let message = format!("`#{}` needs {wanted}", self.spelling(&line.word));
                self.error(first.unwrap_or(&line.word), message);
            }
        }
    }

    pub(super) fn expect_end(&mut self, rest: &[Token], line: &Line<'_>) {
        if let Some(extra) = rest.first() {
            let message = format!("the rest of this `#{}` line is ignored", self.spelling(&line.word));
            self.report(self.out.map.diagnostic_at(codes::EXTRA_TOKENS, extra, message));
        }
    }

    fn report_directive(&mut self, rule: Rule, line: &Line<'_>) {
        let site = line.operands.iter().fold(line.word.site, |site, token| site.to(token.site));
        let words: Vec<&str> = self.out.map.text(site).split_whitespace().filter(|word| *word != "\\").collect();
        self.report(rule.at(self.out.map.locate(site), format!("#{}", words.join(" "))));
    }

    /// Pragmas that change nothing here are ignored, as DXC ignores those that it does not know.
    pub(super) fn pragma(&mut self, operands: &[Token]) {
        let words: Vec<&str> = operands.iter().map(|token| self.spelling(token)).collect();
        match words[..] {
            ["once", ..] => {
                let path = self.chunk().path().clone();
                self.once.insert(path);
            }
            ["pack_matrix", "(", order @ ("row_major" | "column_major"), ")", ..] => {
                let packing = (self.out.map.tokens.len() as u32, order == "row_major");
                self.out.ast.matrix_packing.push(packing);
            }
            ["pack_matrix", ..] => {
                self.error(&operands[0], "`pack_matrix` takes `(row_major)` or `(column_major)`".to_owned());
            }
            [verb @ ("push_macro" | "pop_macro"), "(", name, ")", ..] => {
                let (is_push, name) = (verb == "push_macro", name.trim_matches('"').to_owned());
                let symbol = self.out.names.intern(&name);
                if is_push { self.macros.push(symbol) } else { self.macros.pop(symbol) }
            }
            _ => {}
        }
    }

    /// `#line` changes `__LINE__` and `__FILE__`. Diagnostics stay where the text really is.
    fn renumber(&mut self, line: &Line<'_>) {
        let operands = self.expand_all(line.operands);
        let Some(number) = operands.first().and_then(|token| self.spelling(token).parse::<u32>().ok()) else {
            return self.bad_operand(line, "a line number");
        };
        let end = line.operands.last().unwrap_or(&line.word).site.end;
        self.file().line = (end, number.saturating_sub(1));
        if let Some(name) = operands.get(1).filter(|token| token.kind == Kind::String) {
            self.file().alias = Some(self.spelling(name).to_owned());
        }
    }
}
