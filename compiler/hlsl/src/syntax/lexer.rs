//! Cuts text into the preprocessor's tokens. It reports nothing, as the text may lie under an `#if 0`.

use passlab_model::diagnostic::ascii_lookalike;
use passlab_model::source::Span;

use super::Names;
use super::token::{ChunkSpan, Kind, Token};

pub(super) fn lex(text: &str, chunk: u32, names: &mut Names) -> Vec<Token> {
    lex_parts(text, &[Span::new(0, text.len())], chunk, names)
}

/// Each part starts at the start of the text or at the end of a token.
pub(super) fn lex_parts(text: &str, parts: &[Span], chunk: u32, names: &mut Names) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(parts.iter().map(|part| part.range().len()).sum::<usize>() / 4);
    for part in parts {
        let (text, at) = (&text[..part.end as usize], part.start as usize);
        let mut lexer = Lexer { text, bytes: text.as_bytes(), at, starts_line: at == 0, follows_space: false };
        while lexer.skip_blanks() {
            tokens.push(lexer.token(chunk, names));
        }
    }
    tokens
}

struct Lexer<'a> {
    text: &'a str,
    bytes: &'a [u8],
    at: usize,
    starts_line: bool,
    follows_space: bool,
}

impl Lexer<'_> {
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    /// Where the next line starts, if a backslash at `at` joins it to this one.
    fn splice(&self, at: usize) -> Option<usize> {
        let rest = self.bytes.get(at..)?.strip_prefix(b"\\")?;
        let blanks = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        match rest[blanks..] {
            [b'\r', b'\n', ..] => Some(at + blanks + 3),
            [b'\r' | b'\n', ..] => Some(at + blanks + 2),
            _ => None,
        }
    }

    /// Returns whether there is another token.
    fn skip_blanks(&mut self) -> bool {
        loop {
            match self.bytes[self.at..] {
                [] => return false,
                [b' ' | b'\t' | 0x0B | 0x0C, ..] => self.at += 1,
                [b'\n' | b'\r', ..] => {
                    self.starts_line = true;
                    self.at += 1;
                }
                [b'/', b'/', ..] => self.skip_line(),
                [b'/', b'*', ..] => match self.text[self.at + 2..].find("*/") {
                    Some(length) => self.at += length + 4,
                    None => return true,
                },
                // A byte order mark.
                [0xEF, 0xBB, 0xBF, ..] => self.at += 3,
                [b'\\', ..] => match self.splice(self.at) {
                    Some(next) => {
                        self.at = next;
                        continue;
                    }
                    None => return true,
                },
                _ => return true,
            }
            self.follows_space = true;
        }
    }

    fn skip_line(&mut self) {
        loop {
            let rest = &self.bytes[self.at..];
            self.at += rest.iter().position(|byte| matches!(byte, b'\n' | b'\r' | b'\\')).unwrap_or(rest.len());
            if self.byte(self.at) != b'\\' {
                return;
            }
            self.at = self.splice(self.at).unwrap_or(self.at + 1);
        }
    }

    fn token(&mut self, chunk: u32, names: &mut Names) -> Token {
        let start = self.at;
        let is_plain_word = self.plain_word();
        let kind = if is_plain_word { Kind::Word } else { self.scan() };
        let text = &self.text[start..self.at];
        let mut token = Token::new(kind, ChunkSpan { chunk, start: start as u32, end: self.at as u32 });
        token.starts_line = std::mem::take(&mut self.starts_line);
        token.follows_space = std::mem::take(&mut self.follows_space);
        match kind {
            Kind::Word if !is_plain_word && !text.bytes().all(is_word_byte) => {
                token.foreign = text.chars().any(|letter| !letter.is_ascii() && ascii_lookalike(letter).is_some());
                token.symbol = names.intern(&text.replace(['\\', '\r', '\n', ' ', '\t'], ""));
            }
            Kind::Word | Kind::Number | Kind::String | Kind::Character => token.symbol = names.intern(text),
            Kind::Stray => {
                // A wide space must not hide the directive after it.
                self.starts_line = token.starts_line && text.chars().all(char::is_whitespace);
                token.symbol = names.intern(text);
            }
            Kind::Unclosed => token.symbol = names.intern(if text.starts_with('"') { "\"" } else { "/*" }),
            _ => {}
        }
        token
    }

    /// Takes a word that has no backslash and no foreign letter, as nearly all do, and so needs no second look.
    fn plain_word(&mut self) -> bool {
        let rest = &self.bytes[self.at..];
        if !matches!(rest, [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]) {
            return false;
        }
        let length = rest.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(rest.len());
        let is_plain = !matches!(rest.get(length), Some(b'\\' | 0x80..));
        if is_plain {
            self.at += length;
        }
        is_plain
    }

    fn scan(&mut self) -> Kind {
        match self.bytes[self.at..] {
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => self.word(),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [b'"', ..] => self.string(),
            [b'\'', b'\\', 0x20..0x7F, b'\'', ..] => self.take(4, Kind::Character),
            [b'\'', 0x20..0x7F, b'\'', ..] => self.take(3, Kind::Character),
            [b'/', b'*', ..] => self.take(self.bytes.len() - self.at, Kind::Unclosed),
            _ => match Kind::punctuator(&self.bytes[self.at..]) {
                Some((kind, length)) => self.take(length, kind),
                None if self.foreign_letter().is_some() => self.word(),
                None => self.take(self.text[self.at..].chars().next().map_or(1, char::len_utf8), Kind::Stray),
            },
        }
    }

    fn take(&mut self, length: usize, kind: Kind) -> Kind {
        self.at += length;
        kind
    }

    fn foreign_letter(&self) -> Option<char> {
        let is_letter = |letter: &char| letter.is_alphanumeric() || ascii_lookalike(*letter) == Some('_');
        self.text[self.at..].chars().next().filter(is_letter)
    }

    fn word(&mut self) -> Kind {
        loop {
            self.at += self.bytes[self.at..].iter().take_while(|&&byte| is_word_byte(byte)).count();
            let next = match self.byte(self.at) {
                b'\\' => self.splice(self.at).filter(|&next| is_word_byte(self.byte(next))),
                0x80.. => self.foreign_letter().map(|letter| self.at + letter.len_utf8()),
                _ => None,
            };
            match next {
                Some(next) => self.at = next,
                None => return Kind::Word,
            }
        }
    }

    /// As in C, letters and dots run on, so `2px` is one bad number. But the dot of `1.xxx` starts a swizzle.
    fn number(&mut self) -> Kind {
        let hexadecimal = matches!(self.bytes[self.at..], [b'0', b'x' | b'X', ..]);
        loop {
            self.at += match self.bytes[self.at..] {
                [b'.', b'#', b'I', b'N', b'F', ..] => 5,
                [b'.', b'x' | b'r', ..] => return Kind::Number,
                [b'e' | b'E', b'+' | b'-', ..] if !hexadecimal => 2,
                [b'p' | b'P', b'+' | b'-', ..] if hexadecimal => 2,
                [byte, ..] if byte == b'.' || is_word_byte(byte) => 1,
                _ => return Kind::Number,
            };
        }
    }

    fn string(&mut self) -> Kind {
        self.at += 1;
        loop {
            match self.bytes[self.at..] {
                [] | [b'\n' | b'\r', ..] => return Kind::Unclosed,
                [b'"', ..] => return self.take(1, Kind::String),
                [b'\\', b'"' | b'\\', ..] => self.at += 2,
                _ => self.at = self.splice(self.at).unwrap_or(self.at + 1),
            }
        }
    }
}

fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
