//! The line filter behind `#if`. It expands nothing: it only decides which lines the parser sees.

use passlab_model::diagnostic::{Diagnostic, closest};
use passlab_model::source::{FilePath, Span};
use rustc_hash::FxHashMap;

use super::condition::{self, DirectiveError};
use super::lexer::{
    BYTE_ORDER_MARK, Token, TokenKind, closing_brace, identifier_length, is_word, lex, line_length, trim_blanks,
    without_comment,
};
use super::{Defines, DocLine};
use crate::{codes, limits};

/// The defines that every file sees. No file and no option can change a name with their prefix.
pub const BUILT_IN_DEFINES: [(&str, &str); 6] = [
    ("DS_ENGINE_MAJOR", "5"),
    ("DS_ENGINE_MINOR", "8"),
    ("DS_ENGINE_PATCH", "0"),
    ("DS_SUBSTRATE", "0"),
    ("DS_PLATFORM", "Passlab"),
    ("DS_PLUGIN_VERSION", env!("CARGO_PKG_VERSION")),
];
const RESERVED_PREFIX: &str = "DS_";
pub const DIRECTIVES: [&str; 10] =
    ["if", "ifdef", "ifndef", "elif", "else", "endif", "define", "undef", "pragma", "include"];

#[derive(Default)]
pub(super) struct Preprocessed {
    pub directive_lines: Vec<Span>,
    pub inactive_lines: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
    /// A conditional is faulty, so it is not known which lines were meant.
    pub uncertain: bool,
}

impl Preprocessed {
    /// Replaces the lines that the parser must not see with spaces, so that every offset stays the same.
    pub fn filtered(&self, text: &str) -> String {
        let mut filtered = text.to_owned();
        for line in self.directive_lines.iter().chain(&self.inactive_lines) {
            filtered.replace_range(line.range(), &" ".repeat(line.range().len()));
        }
        filtered
    }
}

/// The HLSL of `hlsl` blocks and `@custom` bodies, whose `#` lines are the shader compiler's.
pub(super) fn raw_regions(text: &str, tokens: &[Token]) -> Vec<Span> {
    let word = |index: Option<usize>| index.map_or("", |index| &text[tokens[index].span.range()]);
    let (mut regions, mut index, mut depth, mut custom) = (Vec::new(), 0, 0usize, false);
    while let Some(token) = tokens.get(index) {
        let follows_hlsl =
            || word(index.checked_sub(1)) == "hlsl" && !matches!(word(index.checked_sub(2)), ":" | "struct");
        match word(Some(index)) {
            "{" if std::mem::take(&mut custom) || follows_hlsl() => {
                index = closing_brace(text, tokens, index).unwrap_or(tokens.len() - 1);
                regions.push(Span { start: token.span.end, end: tokens[index].span.start });
            }
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            ";" | "pass" => custom = false,
            doc if token.kind == TokenKind::Doc && depth == 0 && doc.contains('@') => {
                custom |= DocLine::parse(text, token.span).0.tags.iter().any(|tag| tag.key == "custom");
            }
            _ => {}
        }
        index += 1;
    }
    regions
}

pub(super) fn preprocess(path: &FilePath, text: &str, raw_regions: &[Span], defines: &Defines) -> Preprocessed {
    let given = defines.iter().filter(|(name, _)| !name.starts_with(RESERVED_PREFIX));
    let defines = given.map(|(name, value)| (name.as_str(), value.trim())).chain(BUILT_IN_DEFINES).collect();
    let mut preprocessor = Preprocessor { path, text, defines, open: Vec::new(), result: Preprocessed::default() };
    let mut start = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
    while start < text.len() {
        let line = Span::new(start, start + line_length(&text[start..]));
        let region = raw_regions.get(raw_regions.partition_point(|region| region.end < line.start));
        preprocessor.line(line, region.is_some_and(|region| region.start < line.start));
        start = line.end as usize + 1;
    }
    if let Some(innermost) = preprocessor.open.last() {
        let unclosed = codes::UNCLOSED_CONDITIONAL.at(innermost.line.in_file(path), "this `#if` has no `#endif`");
        preprocessor.result.diagnostics.push(unclosed);
        preprocessor.result.uncertain = true;
    }
    preprocessor.result
}

struct Conditional {
    line: Span,
    active: bool,
    /// No later branch can be taken.
    settled: bool,
    has_else: bool,
}

struct Preprocessor<'a> {
    path: &'a FilePath,
    text: &'a str,
    defines: FxHashMap<&'a str, &'a str>,
    open: Vec<Conditional>,
    result: Preprocessed,
}

impl<'a> Preprocessor<'a> {
    fn is_active(&self) -> bool {
        self.open.last().is_none_or(|conditional| conditional.active)
    }

    fn line(&mut self, line: Span, is_raw: bool) {
        match split_directive(&self.text[line.range()]).filter(|(word, _)| !is_raw && !is_for_parser(word)) {
            Some((word, operand)) => {
                self.result.directive_lines.push(line);
                if let Err((rule, message)) = self.directive(line, word, trim_blanks(without_comment(operand))) {
                    let is_mere_text = word == "else" && rule == codes::TEXT_AFTER_DIRECTIVE;
                    self.result.uncertain |=
                        matches!(word, "if" | "ifdef" | "ifndef" | "elif" | "else") && !is_mere_text;
                    let mut error = rule.at(line.in_file(self.path), message);
                    if let Some(known) = closest(word, DIRECTIVES).filter(|_| rule == codes::UNKNOWN_DIRECTIVE) {
                        let start = line.start as usize + self.text[line.range()].find(word).unwrap_or_default();
                        error = error
                            .with_help(format!("did you mean `#{known}`?"))
                            .with_replacement_at(Span::new(start, start + word.len()), known);
                    }
                    self.result.diagnostics.push(error);
                }
            }
            None if !self.is_active() => self.result.inactive_lines.push(line),
            None => {}
        }
    }

    fn directive(&mut self, line: Span, word: &str, operand: &'a str) -> Result<(), DirectiveError> {
        match word {
            "if" | "ifdef" | "ifndef" => {
                self.open.push(Conditional { line, active: false, settled: !self.is_active(), has_else: false });
                self.branch(word, operand)?;
                if self.open.len() == limits::CONDITIONAL_DEPTH + 1 {
                    let message = format!("conditionals nest more than {} deep", limits::CONDITIONAL_DEPTH);
                    return Err((codes::CONDITIONALS_TOO_DEEP, message));
                }
                Ok(())
            }
            "elif" | "else" => self.branch(word, operand),
            "endif" => match self.open.pop() {
                Some(_) => nothing_follows(word, operand),
                None => Err((codes::STRAY_ENDIF, "this `#endif` has no `#if`".into())),
            },
            _ if !self.is_active() => Ok(()),
            "define" | "undef" => self.define(word, operand),
            _ => Err((codes::UNKNOWN_DIRECTIVE, format!("`#{word}` is not a directive"))),
        }
    }

    /// Starts a branch of the innermost conditional. After a fault none of its later branches is taken.
    fn branch(&mut self, word: &str, operand: &'a str) -> Result<(), DirectiveError> {
        let Some(conditional) = self.open.last_mut() else {
            return Err((codes::STRAY_ELSE, format!("this `#{word}` has no `#if`")));
        };
        let was_settled = std::mem::replace(&mut conditional.settled, true);
        conditional.active = false;
        if conditional.has_else {
            return Err((codes::BRANCH_AFTER_ELSE, format!("`#{word}` cannot follow `#else`")));
        }
        if word == "else" {
            (conditional.has_else, conditional.active) = (true, !was_settled);
            return nothing_follows(word, operand);
        }
        if !was_settled {
            let taken = self.test(word, operand)?;
            if let Some(conditional) = self.open.last_mut() {
                (conditional.active, conditional.settled) = (taken, taken);
            }
        }
        Ok(())
    }

    fn test(&self, word: &str, operand: &'a str) -> Result<bool, DirectiveError> {
        if operand.is_empty() {
            return Err((codes::MISSING_CONDITION, format!("`#{word}` has nothing to test")));
        }
        if matches!(word, "ifdef" | "ifndef") {
            let (name, rest) = split_name(word, operand)?;
            nothing_follows(word, rest)?;
            return Ok(self.defines.contains_key(name) == (word == "ifdef"));
        }
        let lexed = lex(self.path, operand, Span::new(0, operand.len()));
        if !lexed.comments.is_empty() {
            return Err((codes::BAD_CONDITION, "a condition cannot hold a `/* */` comment: use `//`".into()));
        }
        condition::evaluate(operand, &lexed.tokens, &|name| self.defines.get(name).copied())
    }

    fn define(&mut self, word: &str, operand: &'a str) -> Result<(), DirectiveError> {
        let (name, value) = split_name(word, operand)?;
        if name.starts_with(RESERVED_PREFIX) {
            return Err((
                codes::RESERVED_DEFINE,
                format!("`{name}` is read-only, as all `{RESERVED_PREFIX}` names are"),
            ));
        }
        if word == "define" {
            self.defines.insert(name, value);
            return Ok(());
        }
        self.defines.remove(name);
        nothing_follows(word, value)
    }
}

/// The word after the `#`, and the rest of the line.
fn split_directive(line: &str) -> Option<(&str, &str)> {
    let rest = trim_blanks(trim_blanks(line).strip_prefix('#')?);
    Some(rest.split_at(identifier_length(rest)))
}

pub(crate) fn opens_conditional(line: &str) -> bool {
    matches!(split_directive(line), Some(("if" | "ifdef" | "ifndef", _)))
}

pub(super) fn is_region(word: &str) -> bool {
    word.eq_ignore_ascii_case("region") || word.eq_ignore_ascii_case("endregion")
}

fn is_for_parser(word: &str) -> bool {
    matches!(word, "pragma" | "include") || is_region(word)
}

fn split_name<'a>(word: &str, operand: &'a str) -> Result<(&'a str, &'a str), DirectiveError> {
    let (name, rest) = operand.split_once([' ', '\t', '\x0B', '\x0C']).unwrap_or((operand, ""));
    match name {
        "" => Err((codes::BAD_DEFINE_NAME, format!("`#{word}` needs a name"))),
        _ if !is_word(name) => Err((codes::BAD_DEFINE_NAME, format!("`{name}` cannot be the name of a define"))),
        _ => Ok((name, trim_blanks(rest))),
    }
}

fn nothing_follows(word: &str, rest: &str) -> Result<(), DirectiveError> {
    match rest {
        "" => Ok(()),
        _ => Err((codes::TEXT_AFTER_DIRECTIVE, format!("`{rest}` follows a finished `#{word}`"))),
    }
}
