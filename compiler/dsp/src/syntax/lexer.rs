//! Splits text into tokens. Comments go into a list of their own, and no error stops the lexer.

use passlab_model::diagnostic::{Diagnostic, Rule, ascii_lookalike};
use passlab_model::source::{FilePath, Span, TextEdit};

use super::ExprKind;
use crate::codes;

/// Words that are keywords only where a declaration or a statement of a pipeline starts.
pub const CONTEXTUAL: [&str; 6] = ["buffer", "pass", "hlsl", "read", "write", "param"];
pub const RESERVED: [&str; 21] = [
    "uniform", "static", "const", "extern", "export", "in", "out", "inout", "struct", "if", "else", "for", "while",
    "do", "return", "break", "continue", "discard", "true", "false", "import",
];

pub(crate) const BYTE_ORDER_MARK: char = '\u{FEFF}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Identifier,
    Reserved,
    Number,
    String,
    /// An operator or punctuation.
    Symbol,
    Doc,
    /// A whole `#` line, without a trailing comment.
    Directive,
    /// A character that starts no token.
    Unknown,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// No other token stands before it on its line.
    pub starts_line: bool,
    /// The token is a number or a string with an error, which the lexer has reported.
    pub malformed: bool,
}

#[derive(Default)]
pub(crate) struct Lexed {
    /// The last token is `End`.
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Lexes the part of `text` that is `within`, as if a line began there.
pub(crate) fn lex(path: &FilePath, text: &str, within: Span) -> Lexed {
    let mut lexer = Lexer {
        path,
        text: &text[..within.end as usize],
        at: within.start as usize,
        starts_line: true,
        only_blanks: true,
        lexed: Lexed::default(),
    };
    if lexer.at == 0 && lexer.text.starts_with(BYTE_ORDER_MARK) {
        lexer.at = BYTE_ORDER_MARK.len_utf8();
    }
    while lexer.at < lexer.text.len() {
        lexer.step();
    }
    lexer.push(TokenKind::End, 0, false);
    lexer.lexed
}

struct Lexer<'a> {
    path: &'a FilePath,
    text: &'a str,
    at: usize,
    starts_line: bool,
    /// Only blanks precede `at` on its line. Unlike for `starts_line`, a comment counts.
    only_blanks: bool,
    lexed: Lexed,
}

impl Lexer<'_> {
    fn step(&mut self) {
        let rest = &self.text[self.at..];
        match *rest.as_bytes() {
            [b'\n' | b'\r', ..] => (self.at, self.starts_line, self.only_blanks) = (self.at + 1, true, true),
            [byte, ..] if is_blank(byte) => self.at += rest.bytes().take_while(|byte| is_blank(*byte)).count(),
            [b'/', b'/', b'/', ..] if !rest.starts_with("////") => self.push(TokenKind::Doc, line_length(rest), false),
            [b'/', b'/', ..] => self.comment(line_length(rest)),
            [b'/', b'*', ..] => self.block_comment(rest),
            [b'#', ..] if self.only_blanks => self.directive(&rest[..line_length(rest)]),
            [b'"', ..] => self.string(rest),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(rest),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                let word = &rest[..identifier_length(rest)];
                // Reserved words are in lower case, so a capital saves the search.
                let is_reserved = word.as_bytes()[0].is_ascii_lowercase() && RESERVED.contains(&word);
                self.push(if is_reserved { TokenKind::Reserved } else { TokenKind::Identifier }, word.len(), false);
            }
            _ => match symbol_length(rest) {
                0 => self.unknown(rest),
                length => self.push(TokenKind::Symbol, length, false),
            },
        }
    }

    fn push(&mut self, kind: TokenKind, length: usize, malformed: bool) {
        let span = Span::new(self.at, self.at + length);
        self.lexed.tokens.push(Token { kind, span, starts_line: self.starts_line, malformed });
        (self.at, self.starts_line, self.only_blanks) = (self.at + length, false, false);
    }

    fn error(&self, rule: Rule, from: usize, length: usize, message: impl Into<String>) -> Diagnostic {
        rule.at(Span::new(self.at + from, self.at + from + length).in_file(self.path), message)
    }

    fn comment(&mut self, length: usize) {
        self.lexed.comments.push(Span::new(self.at, self.at + length));
        (self.at, self.only_blanks) = (self.at + length, false);
    }

    fn block_comment(&mut self, rest: &str) {
        let length = rest[2..].find("*/").map_or_else(
            || {
                self.lexed.diagnostics.push(self.error(codes::UNCLOSED_COMMENT, 0, 2, "this comment has no `*/`"));
                rest.len()
            },
            |end| end + 4,
        );
        self.starts_line |= rest[..length].contains(['\n', '\r']);
        self.comment(length);
    }

    fn directive(&mut self, line: &str) {
        let code = without_comment(line);
        let trimmed = trim_blanks(code).len();
        self.push(TokenKind::Directive, trimmed, false);
        self.at += code.len() - trimmed;
        if code.len() < line.len() {
            self.comment(line.len() - code.len());
        }
    }

    fn string(&mut self, rest: &str) {
        // A path that is imported may be written the Windows way.
        let has_escapes = self.lexed.tokens.last().is_none_or(|token| &self.text[token.span.range()] != "import");
        let reported = self.lexed.diagnostics.len();
        let mut characters = rest.char_indices().skip(1).take_while(|(_, next)| !matches!(next, '\n' | '\r'));
        let length = loop {
            match characters.next() {
                Some((at, '"')) => break at + 1,
                Some((at, '\\')) if has_escapes => {
                    if let Some((_, escaped)) = characters.next().filter(|(_, next)| !"\\\"nrt0".contains(*next)) {
                        let message = format!("`\\{escaped}` is not an escape");
                        let error = self.error(codes::UNKNOWN_ESCAPE, at, 1 + escaped.len_utf8(), message);
                        self.lexed.diagnostics.push(error.with_help("write `/` in a path, or `\\\\` for a backslash"));
                    }
                }
                Some(_) => {}
                None => break self.unclosed_string(&rest[..line_length(rest)], reported),
            }
        };
        self.push(TokenKind::String, length, self.lexed.diagnostics.len() > reported);
    }

    fn unclosed_string(&mut self, line: &str, place: usize) -> usize {
        let mut error = self.error(codes::UNCLOSED_STRING, 0, 1, "this string has no closing `\"` on its line");
        if let Some((at, quote)) = line.char_indices().find(|(_, next)| ascii_lookalike(*next) == Some('"')) {
            let span = Span::new(self.at + at, self.at + at + quote.len_utf8());
            error = error
                .with_help(format!("`{quote}` does not close a string: use `\"`"))
                .with_fix("Change to `\"`", vec![TextEdit { span, text: "\"".into() }]);
        }
        self.lexed.diagnostics.insert(place, error);
        line.len()
    }

    fn number(&mut self, rest: &str) {
        let text = &rest[..number_length(rest)];
        let malformed = number_value(text).is_none();
        if malformed {
            let message = format!("`{text}` is not a number that the language can read");
            self.lexed.diagnostics.push(self.error(codes::BAD_NUMBER, 0, text.len(), message));
        }
        self.push(TokenKind::Number, text.len(), malformed);
    }

    fn unknown(&mut self, rest: &str) {
        let character = rest.chars().next().unwrap_or_default();
        let length = character.len_utf8();
        let error = match (character, ascii_lookalike(character)) {
            ('#', _) => self.error(codes::MISPLACED_HASH, 0, 1, "`#` must be the first thing on its line"),
            // The language has no single quotes, so the ASCII character would be an error too.
            ('\'', _) | (_, Some('\'')) => {
                self.error(codes::STRAY_CHARACTER, 0, length, format!("`{character}` starts no string: use `\"`"))
            }
            (_, Some(lookalike)) => self
                .error(codes::STRAY_CHARACTER, 0, length, lookalike_message(character, lookalike))
                .with_replacement(&lookalike.to_string()),
            (_, None) => {
                let message = format!("{} can only stand in a comment or a string", describe_character(character));
                self.error(codes::STRAY_CHARACTER, 0, length, message)
            }
        };
        self.lexed.diagnostics.push(error);
        self.push(TokenKind::Unknown, length, false);
    }
}

pub(super) fn lookalike_message(character: char, lookalike: char) -> String {
    let wanted = if lookalike == ' ' { "a plain space".to_owned() } else { format!("`{lookalike}`") };
    format!("{} is not ASCII: use {wanted}", describe_character(character))
}

fn describe_character(character: char) -> String {
    match character {
        '!'..='~' => format!("`{character}`"),
        _ if character.is_control() || character.is_whitespace() => format!("U+{:04X}", character as u32),
        _ => format!("`{character}` (U+{:04X})", character as u32),
    }
}

pub(crate) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0B | 0x0C)
}

pub(crate) fn trim_blanks(text: &str) -> &str {
    text.trim_matches(|character| u8::try_from(character).is_ok_and(is_blank))
}

/// The length of `text` up to its first line terminator.
pub(crate) fn line_length(text: &str) -> usize {
    text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(text.len())
}

/// Where the line that holds `offset` begins.
pub(crate) fn line_start(text: &str, offset: u32) -> usize {
    text[..offset as usize].rfind(['\n', '\r']).map_or(0, |end| end + 1)
}

/// The length of the identifier or reserved word that `text` starts with, or 0.
pub(crate) fn identifier_length(text: &str) -> usize {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return 0;
    }
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}

/// Whether `text` is one identifier or reserved word.
pub(crate) fn is_word(text: &str) -> bool {
    !text.is_empty() && identifier_length(text) == text.len()
}

/// Whether `text` can be written as a name.
pub fn is_identifier(text: &str) -> bool {
    is_word(text) && !RESERVED.contains(&text)
}

/// Returns a line up to its `//` comment. Slashes inside a string start no comment.
pub(super) fn without_comment(line: &str) -> &str {
    let (mut quoted, mut escaped) = (false, false);
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            b'"' if !escaped => quoted = !quoted,
            b'/' if !quoted && line[at..].starts_with("//") => return &line[..at],
            _ => {}
        }
        escaped = quoted && byte == b'\\' && !escaped;
    }
    line
}

fn symbol_length(text: &str) -> usize {
    match *text.as_bytes() {
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => 3,
        [first @ (b'<' | b'>' | b'+' | b'-' | b'&' | b'|'), second, ..] if first == second => 2,
        [b'<' | b'>' | b'=' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => 2,
        [b'<' | b'>' | b'=' | b'!' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', ..] => 1,
        [b'(' | b')' | b'{' | b'}' | b'[' | b']' | b',' | b';' | b':' | b'.' | b'?' | b'~', ..] => 1,
        _ => 0,
    }
}

/// Includes any letters that follow the digits, so that a misspelt number is one token.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => {
            !is_hex && matches!(bytes[at - 1], b'e' | b'E') && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
        }
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'),
    };
    (0..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

pub(super) fn number_value(text: &str) -> Option<ExprKind> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let integer = |value| ExprKind::Integer { value, unsigned: text.contains(['u', 'U']) };
    if let Some(hex) = digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
        return u64::from_str_radix(hex, 16).ok().map(integer);
    }
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return digits.parse().ok().map(integer);
    }
    let value = text.strip_suffix(['f', 'F', 'h', 'H']).unwrap_or(text).parse().ok()?;
    Some(ExprKind::Float { value, half: text.ends_with(['h', 'H']) })
}

/// The content of a string token. An unknown escape stays as written.
pub fn unescape(token: &str) -> String {
    let mut content = String::with_capacity(token.len());
    let mut characters = token.chars().skip(1);
    while let Some(character) = characters.next().filter(|next| *next != '"') {
        match (character, if character == '\\' { characters.next() } else { None }) {
            (_, Some('n')) => content.push('\n'),
            (_, Some('r')) => content.push('\r'),
            (_, Some('t')) => content.push('\t'),
            (_, Some('0')) => {}
            (_, Some(literal @ ('\\' | '"'))) => content.push(literal),
            (_, unknown) => content.extend(std::iter::once(character).chain(unknown)),
        }
    }
    content
}

/// The string token that has this content.
pub fn quote(content: &str) -> String {
    let escaped = content.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t"))
}

/// The index of the `}` that closes the `{` at index `open`.
pub(crate) fn closing_brace(text: &str, tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    let length = tokens[open..].iter().position(|token| {
        match &text[token.span.range()] {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        depth == 0
    })?;
    Some(open + length)
}
