//! `disable_warning` and `disable_error`, as pragmas for a file and as comments for a line.

use passlab_model::diagnostic::{Code, Diagnostic, Severity};
use passlab_model::source::{FilePath, Location, Span};
use rustc_hash::FxHashMap;

use super::lexer::{Lexed, TokenKind, identifier_length, line_length, line_start, trim_blanks};
use crate::codes;

/// The diagnostics that one file suppresses.
#[derive(Clone, Debug)]
pub struct Suppressions {
    path: FilePath,
    /// For each code and severity, the ranges of text in which it is suppressed, in order.
    silenced: FxHashMap<(Code, Severity), Vec<Span>>,
}

impl Suppressions {
    /// Whether the file silences this diagnostic. One that lies in another file is never silenced.
    pub fn covers(&self, diagnostic: &Diagnostic) -> bool {
        let Location { path, span } = &diagnostic.location;
        let Some(ranges) = self.silenced.get(&(diagnostic.code, diagnostic.severity)) else { return false };
        let nearest = ranges.get(ranges.partition_point(|range| range.end < span.start));
        *path == self.path && nearest.is_some_and(|range| range.touches(span.start))
    }

    /// `lexed` holds the tokens from before preprocessing, so that a suppression under `#if 0` counts too.
    pub(super) fn read(path: &FilePath, text: &str, lexed: &Lexed, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut suppressions = Self { path: path.clone(), silenced: FxHashMap::default() };
        let mut depth = 0usize;
        for token in &lexed.tokens {
            let written = &text[token.span.range()];
            match written {
                "{" => depth += 1,
                "}" => depth = depth.saturating_sub(1),
                _ if token.kind == TokenKind::Directive && depth == 0 => {
                    if let Some((severity, rest)) = trim_blanks(&written[1..]).strip_prefix("pragma").and_then(request)
                    {
                        let list = rest.strip_prefix('(').and_then(|list| list.strip_suffix(')')).unwrap_or_default();
                        diagnostics.extend(suppressions.add(severity, list, Span::new(0, text.len()), token.span));
                    }
                }
                _ => {}
            }
        }
        for &comment in &lexed.comments {
            if let Some((severity, list)) = text[comment.range()].strip_prefix("//").and_then(request) {
                diagnostics.extend(suppressions.add(severity, list, target_line(text, lexed, comment), comment));
            }
        }
        suppressions
    }

    fn add(&mut self, severity: Severity, list: &str, range: Span, span: Span) -> Option<Diagnostic> {
        let words: Vec<&str> = list.split([',', ' ', '\t']).filter(|word| !word.is_empty()).collect();
        for code in words.iter().filter_map(|word| code(word)) {
            // Pragmas are read first and cover the whole file, so a later comment adds nothing to one.
            let ranges = self.silenced.entry((code, severity)).or_default();
            if ranges.last().is_none_or(|last| last.end < range.end) {
                ranges.push(range);
            }
        }
        let message = match words.iter().find(|word| code(word).is_none()) {
            Some(word) => format!("`{word}` is not a code such as `DSH7356`, so it is ignored"),
            None if words.is_empty() => "this lists no codes, so it silences nothing".to_owned(),
            None => return None,
        };
        Some(codes::BAD_SUPPRESSION.at(span.in_file(&self.path), message))
    }
}

/// Splits off a leading `disable_warning` or `disable_error`.
fn request(text: &str) -> Option<(Severity, &str)> {
    let text = trim_blanks(text);
    match text.split_at(identifier_length(text)) {
        ("disable_warning", rest) => Some((Severity::Warning, trim_blanks(rest))),
        ("disable_error", rest) => Some((Severity::Error, trim_blanks(rest))),
        _ => None,
    }
}

fn code(word: &str) -> Option<Code> {
    let (family, digits) = word.split_at_checked(word.len().checked_sub(4)?)?;
    let number = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    match family.to_ascii_uppercase().as_str() {
        "DSH" => Some(Code::Dsh(number)),
        "PL" => Some(Code::Pl(number)),
        _ => None,
    }
}

/// The line that a comment applies to: its own if code precedes it there, and otherwise the next line with code.
fn target_line(text: &str, lexed: &Lexed, comment: Span) -> Span {
    let next = lexed.tokens.partition_point(|token| token.span.start < comment.start);
    let follows_code = next > 0 && lexed.tokens[next - 1].span.start as usize >= line_start(text, comment.start);
    let start = line_start(text, if follows_code { comment.start } else { lexed.tokens[next].span.start });
    Span::new(start, start + line_length(&text[start..]))
}
