//! The string values of a scene file, found from its tokens so that a syntax error hides none.

use passlab_model::source::Span;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::read::without_lone_returns;

/// No value that a scene reads is nested deeper.
const DEPTH: usize = 3;

pub(crate) struct StringValue {
    /// The keys that lead to it from the root, such as `object`, `parameters`, `Albedo`.
    pub keys: Vec<String>,
    pub value: String,
    /// It includes the quotes.
    pub span: Span,
}

pub(crate) fn strings(text: &str) -> Vec<StringValue> {
    use TokenKind::*;
    let text = without_lone_returns(text);
    let tokens = Source::new(&text).lex().filter(|token| !matches!(token.kind(), Whitespace | Comment));
    let tokens: Vec<_> = tokens.map(|token| (token.kind(), token.span().start()..token.span().end())).collect();
    let mut found = Vec::new();
    // `keys` leads to the current token. `open` holds each open bracket, with the length that `keys` had there.
    let (mut keys, mut open) = (Vec::new(), Vec::<(TokenKind, usize)>::new());
    let (mut header_length, mut in_header, mut key) = (0, false, Vec::new());
    for (index, (kind, range)) in tokens.iter().enumerate() {
        let previous = index.checked_sub(1).map_or(Newline, |previous| tokens[previous].0);
        match kind {
            LeftSquareBracket if previous == Newline && starts_header(&text[range.start..]) => {
                (keys, open, header_length, in_header) = (Vec::new(), Vec::new(), 0, true);
            }
            Newline if in_header => (keys, header_length, in_header) = (key.clone(), key.len(), false),
            LeftSquareBracket | RightSquareBracket if in_header => {}
            LeftSquareBracket | LeftCurlyBracket => open.push((*kind, keys.len())),
            RightSquareBracket | RightCurlyBracket => keys.truncate(open.pop().map_or(header_length, |(_, at)| at)),
            Equals => {
                // An array holds no keys, so one that is still open lacks its `]`.
                while open.pop_if(|(bracket, _)| *bracket == LeftSquareBracket).is_some() {}
                keys.truncate(open.last().map_or(header_length, |(_, length)| *length));
                keys.append(&mut key);
            }
            Atom | BasicString | LiteralString | MlBasicString | MlLiteralString => {
                let written = &text[range.clone()];
                let value = if *kind == Atom { None } else { decode(written) };
                if previous == Equals
                    && keys.len() <= DEPTH
                    && let Some(value) = value.clone()
                {
                    found.push(StringValue { keys: keys.clone(), value, span: Span::new(range.start, range.end) });
                }
                if previous != Dot {
                    key.clear();
                }
                key.push(value.unwrap_or_else(|| written.to_owned()));
            }
            _ => {}
        }
        if *kind == Newline {
            key.clear();
        }
    }
    found
}

/// A row of numbers in an array also starts a line with `[`.
fn starts_header(line: &str) -> bool {
    line.trim_start_matches(['[', ' ', '\t', '"', '\'']).starts_with(char::is_alphabetic)
}

fn decode(written: &str) -> Option<String> {
    written.parse::<toml_edit::Value>().ok()?.as_str().map(str::to_owned)
}
